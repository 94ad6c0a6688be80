"""Practice on likelihoods, priors and MAP."""

import numpy as np

import lecture_lib as ll

from ..questions import Choice, Drill, Sum, drill


@drill(prior=(1, 2, 4), a=range(5, 10), b=range(1, 5))
def bayes(prior: int, a: int, b: int) -> Sum:
    joint = np.array([prior * a, (10 - prior) * b]) / 100
    return Sum(
        f"A weight is either $0$ or $1$, and is $1$ with prior probability ${prior / 10}$. The data have "
        f"probability ${a / 10}$ if it is $1$, and ${b / 10}$ if not. Find the posterior probability that it is "
        f"$1$.",
        joint[0] / joint.sum(),
        f"Prior times likelihood is ${joint[0]:g}$ for $1$, and ${joint[1]:g}$ for $0$. Divide the first by their sum.",
        {"Divide by the probability of the data.": joint[0], "That ignores the prior.": a / (a + b)},
    )


@drill(sigma=range(2, 7), tau=range(2, 6))
def strength(sigma: int, tau: int) -> Sum:
    return Sum(
        rf"The noise is Gaussian with deviation ${sigma}$. Each weight's prior is Gaussian with mean zero and "
        rf"deviation ${tau}$. Which $\lambda$ makes ridge the MAP estimate?",
        sigma**2 / tau**2,
        rf"$\lambda$ is the noise's variance over the prior's, ${sigma**2}/{tau**2}$.",
        {
            "Use variances, not deviations.": sigma / tau,
            "That is upside down: a wider prior is a weaker penalty.": tau**2 / sigma**2,
        },
    )


@drill(t=range(4, 10), w=(1, 2, 3), variance=(2, 4))
def objective(t: int, w: int, variance: int) -> Sum:
    return Sum(
        rf"One target, $t = {t}$, is Gaussian with mean $w$ and variance ${variance}$. The prior is "
        rf"$p(w) = \frac12 e^{{-|w|}}$. Find the negative log posterior at $w = {w}$, "
        "leaving out only the logarithms of the normalising constants.",
        (t - w) ** 2 / (2 * variance) + w,
        rf"The likelihood gives $(t - w)^2/2\sigma^2$, or ${(t - w) ** 2}/{2 * variance}$. The prior adds "
        rf"$|w| = {w}$.",
        {
            "A Gaussian's exponent has a half in it.": (t - w) ** 2 / variance + w,
            "The prior's term is missing.": (t - w) ** 2 / (2 * variance),
        },
    )


@drill(t=range(7, 14), sigma=(2, 3), b=(2, 3, 4))
def estimate(t: int, sigma: int, b: int) -> Sum:
    return Sum(
        f"One target, $t = {t}$, is Gaussian with mean $w$ and deviation ${sigma}$. The prior is proportional "
        f"to $e^{{-|w|/{b}}}$. Find the MAP estimate of $w$.",
        ll.lasso([1], [t], sigma**2 / b),
        rf"Multiplying the negative log posterior by $\sigma^2$ gives a lasso with $\gamma = {sigma**2}/{b}$. "
        rf"Soft-threshold ${t}$ at that.",
        {"That is maximum likelihood, with no prior.": t, "The threshold grows with the noise's variance.": t - 1 / b},
    )


@drill(x=range(2, 6), lam=(1, 3, 5), variance=(2, 3, 4))
def predictive_variance(x: int, lam: int, variance: int) -> Sum:
    spread = variance / (5 + lam)
    return Sum(
        rf"The model $y = wx$ is fitted at the inputs $1$ and $2$. The noise is Gaussian with variance ${variance}$, "
        rf"and a Gaussian prior gives $\lambda = {lam}$. Find the predictive variance at $x = {x}$.",
        ll.gaussian_posterior([1, 2], [0, 0], lam, variance).predictive_variance([[x]]),  # whatever the targets are
        rf"$\Phi^\top\Phi = 5$, so the weight has variance $S = {variance}/(5 + {lam})$. The predictive variance is "
        rf"$\sigma^2 + x^2 S$, or ${variance} + {x * x} \cdot {variance}/{5 + lam}$.",
        {
            "That is the variance of the fitted line. A new target adds its own noise.": x * x * spread,
            "Multiplying the weight by $x$ multiplies its variance by $x^2$.": variance + x * spread,
            r"The prior narrows the posterior: add $\lambda$ to $\Phi^\top\Phi$.": variance * (1 + x * x / 5),
        },
    )


@drill(nu=range(1, 6), near=(1, 2, 3), far=(6, 10))
def student_pull(nu: int, near: int, far: int) -> Sum:
    r = np.array([near, far])
    return Sum(
        rf"The noise is Student-t with $\nu = {nu}$ and scale $1$. Find the influence of a row with residual ${near}$, "
        f"then of a row with residual ${far}$.",
        (nu + 1) * r / (nu + r**2),
        rf"The influence function is $(\nu + 1)r/(\nu + r^2)$, which gives ${(nu + 1) * near}/{nu + near**2}$ and "
        rf"${(nu + 1) * far}/{nu + far**2}$. The distant row has less influence.",
        {
            "That is the influence under Gaussian noise, which never fades.": r,
            "Those are the sample weights. Multiply each by its residual.": (nu + 1) / (nu + r**2),
            r"The factor on top is $\nu + 1$, not $\nu$.": nu * r / (nu + r**2),
        },
    )


evidence = Choice(
    "Why can MAP estimation ignore $p(t)$, the denominator in Bayes' rule?",
    "It does not depend on $w$",
    "Dividing by a positive constant changes the height of the posterior's peak, but not its place.",
    {
        "It equals 1": "The posterior integrates to 1, and $p(t)$ is whatever makes it do so.",
        "It cancels the prior": "The prior stays, and becomes the penalty.",
    },
)

DRILLS: list[Drill] = [bayes, strength, objective, estimate, predictive_variance, student_pull, [evidence]]
