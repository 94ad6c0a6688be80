"""Practice on likelihoods, priors and MAP."""

from typing import TYPE_CHECKING

import numpy as np

import lecture_lib as ll

from ..questions import Choice, Derivation, Drill, Figure, Steps, Sum, drill, worth
from ..slipped_code import Line, find_the_slip

if TYPE_CHECKING:
    from matplotlib.axes import Axes

A5 = ["a5_map"]


@drill(minutes=3, prior=(1, 2, 3, 4, 6), a=range(5, 10), b=range(1, 5))
def bayes(prior: int, a: int, b: int) -> Sum:
    joint = np.array([prior * a, (10 - prior) * b]) / 100
    return Sum(
        f"A weight is either $0$ or $1$, and is $1$ with prior probability ${prior / 10}$. The data have "
        f"probability ${a / 10}$ if it is $1$, and ${b / 10}$ if not. Find the posterior probability that it is "
        f"$1$.",
        joint[0] / joint.sum(),
        f"Prior times likelihood is ${joint[0]:g}$ for $1$, and ${joint[1]:g}$ for $0$. Divide the first by their sum.",
        {"Divide by the probability of the data.": joint[0], worth(0, "That ignores the prior."): a / (a + b)},
    )


@drill(minutes=2, easy_after=A5, sigma=range(2, 21), tau=(2, 4, 5, 10))
def strength(sigma: int, tau: int) -> Sum:
    return Sum(
        rf"The noise is Gaussian with standard deviation ${sigma}$. Each weight's prior is Gaussian with mean "
        rf"zero and standard deviation ${tau}$. For which $\lambda$ does the MAP estimate minimise "
        r"$\frac12\|t - \Phi w\|^2 + \frac\lambda2\|w\|^2$?",
        sigma**2 / tau**2,
        rf"$\lambda$ is the noise's variance over the prior's, ${sigma**2}/{tau**2}$.",
        {
            worth(0.5, "Use variances, not deviations."): sigma / tau,
            "That is upside down: a wider prior is a weaker penalty.": tau**2 / sigma**2,
        },
    )


@drill(minutes=3, tests=A5, t=range(4, 14), w=(1, 2, 3), variance=(2, 4, 5))
def objective(t: int, w: int, variance: int) -> Sum:
    return Sum(
        rf"One target, $t = {t}$, is Gaussian with mean $w$ and variance ${variance}$. The prior is "
        rf"$p(w) = \frac12 e^{{-|w|}}$. Find the negative logarithm of likelihood times prior at $w = {w}$, "
        "leaving out each density's constant factor.",
        (t - w) ** 2 / (2 * variance) + w,
        rf"The likelihood gives $(t - w)^2/2\sigma^2$, or ${(t - w) ** 2}/{2 * variance}$. The prior adds "
        rf"$|w| = {w}$.",
        {
            worth(0.5, "A Gaussian's exponent has a half in it."): (t - w) ** 2 / variance + w,
            "The prior's term is missing.": (t - w) ** 2 / (2 * variance),
        },
    )


@drill(minutes=4, tests=A5, t=range(10, 21), sigma=(2, 3, 4), b=(2, 4, 5))
def estimate(t: int, sigma: int, b: int) -> Sum:
    return Sum(
        f"One target, $t = {t}$, is Gaussian with mean $w$ and standard deviation ${sigma}$. The prior is "
        f"proportional to $e^{{-|w|/{b}}}$. Find the MAP estimate of $w$.",
        ll.lasso([1], [t], sigma**2 / b),
        rf"Multiplying the negative log posterior by $\sigma^2$ gives a lasso with $\gamma = {sigma**2}/{b}$. "
        rf"Soft-threshold ${t}$ at that.",
        {
            worth(0, "That is maximum likelihood, with no prior."): t,
            "The threshold grows with the noise's variance.": t - 1 / b,
        },
    )


@drill(minutes=5, x=range(2, 8), lam=(3, 5, 15), variance=range(2, 8))
def predictive_variance(x: int, lam: int, variance: int) -> Sum:
    spread = variance / (5 + lam)
    return Sum(
        rf"The model $y = wx$ is fitted at the inputs $1$ and $2$. The noise is Gaussian with variance ${variance}$, "
        rf"and a Gaussian prior gives the ridge penalty $\lambda = {lam}$. Find the predictive variance of a new "
        f"target at $x = {x}$.",
        ll.gaussian_posterior([1, 2], [0, 0], lam, variance).predictive_variance([[x]]),  # whatever the targets are
        rf"$\Phi^\top\Phi = 5$, so the weight has variance $S = {variance}/(5 + {lam})$. The predictive variance is "
        rf"$\sigma^2 + x^2 S$, or ${variance} + {x * x} \cdot {variance}/{5 + lam}$.",
        {
            worth(0.5, "That is the variance of the fitted line. A new target adds its own noise."): x * x * spread,
            "Multiplying the weight by $x$ multiplies its variance by $x^2$.": variance + x * spread,
            r"The prior narrows the posterior: add $\lambda$ to $\Phi^\top\Phi$.": variance * (1 + x * x / 5),
        },
    )


@drill(minutes=5, points=4, tests=A5, nu=range(1, 6), near=(1, 2, 3), far=range(6, 11))
def student_pull(nu: int, near: int, far: int) -> Sum:
    r = np.array([near, far])
    return Sum(
        rf"The noise is Student-t with $\nu = {nu}$ and scale $1$, so its density is proportional to "
        r"$(1 + r^2/\nu)^{-(\nu + 1)/2}$. A row's influence is the slope of the negative log density. "
        f"Find the influence of a row with residual ${near}$, then of a row with residual ${far}$.",
        (nu + 1) * r / (nu + r**2),
        rf"The influence function is $(\nu + 1)r/(\nu + r^2)$, which gives ${(nu + 1) * near}/{nu + near**2}$ and "
        rf"${(nu + 1) * far}/{nu + far**2}$. The distant row has less influence.",
        {
            worth(0, "That is the influence under Gaussian noise, which never fades."): r,
            "Those are the sample weights. Multiply each by its residual.": (nu + 1) / (nu + r**2),
            worth(0.5, r"The factor on top is $\nu + 1$, not $\nu$."): nu * r / (nu + r**2),
        },
    )


@drill(minutes=1, tests=A5)
def evidence() -> Choice:
    return Choice(
        "Why can MAP estimation ignore $p(t)$, the denominator in Bayes' rule?",
        "It does not depend on $w$",
        "Dividing by a positive constant changes the height of the posterior's peak, but not its place.",
        {
            "It equals 1": "The posterior integrates to 1, and $p(t)$ is whatever makes it do so.",
            "It cancels the prior": "The prior stays, and becomes the penalty.",
        },
    )


@drill(minutes=4, easy_after=A5, a=range(3, 13), b=range(3, 13), first=(4, 6), second=(3, 4, 9))
def two_priors(a: int, b: int, first: int, second: int) -> Steps:
    w = ll.ridge(np.diag([2, 1]), [a, b], [first, second])

    def weight(j: int, x: int, t: int, lam: int) -> Sum:
        return Sum(
            f"Find the MAP estimate of $w_{j}$.",
            w[j - 1],
            rf"Only one row involves $w_{j}$. Its input is ${x}$, and the penalty is one over the prior's variance, "
            rf"so $({x}^2 + {lam})w_{j} = {x} \cdot {t}$.",
            {
                worth(0, "That is maximum likelihood, with no prior."): t / x,
                worth(0.5, "The penalty is one over the prior's variance."): x * t / (x * x + 1 / lam),
            },
        )

    return Steps(
        f"The model $y = w_1 x_1 + w_2 x_2$ has the target ${a}$ at the input $(2, 0)$, and ${b}$ at $(0, 1)$. The "
        "noise is independent and Gaussian, with variance $1$. The priors are independent and Gaussian, with mean "
        f"zero. That of $w_1$ has variance $1/{first}$, and that of $w_2$ has variance $1/{second}$.",
        [weight(1, 2, a, first), weight(2, 1, b, second)],
    )


@drill(minutes=4, easy_after=A5, a=range(1, 4), b=range(8, 15), w=(4, 5, 6), variance=(2, 4, 5))
def laplace_terms(a: int, b: int, w: int, variance: int) -> Steps:
    r = np.array([a, b]) - w
    return Steps(
        rf"Two readings of a constant $w$ are ${a}$ and ${b}$. Their errors are independent, with the density "
        rf"$\frac14 e^{{-|r|/2}}$. The prior on $w$ is Gaussian, with mean zero and variance ${variance}$. "
        "Below, leave out each density's constant factor.",
        [
            Sum(
                f"Find the negative log likelihood at $w = {w}$.",
                np.abs(r).sum() / 2,
                f"The densities multiply, so their exponents add: $({w - a} + {b - w})/2$.",
                {
                    worth(0.5, "Divide by the scale, $2$."): np.abs(r).sum(),
                    worth(0, "Only Gaussian noise gives squares."): r @ r / 2,
                },
            ),
            Sum(
                f"Find the negative log prior at $w = {w}$.",
                w * w / (2 * variance),
                rf"It is $w^2/2\tau^2$, or ${w * w}/{2 * variance}$.",
                {
                    worth(0.5, "A Gaussian's exponent has a half in it."): w * w / variance,
                    "Divide by the variance: a wider prior is a weaker penalty.": w * w * variance / 2,
                },
            ),
        ],
    )


@drill(minutes=4, tests=A5, run=range(2, 10), rise=(2, 4, 5), sigma=range(2, 7))
def read_prior(run: int, rise: int, sigma: int) -> Steps:
    b = run / rise

    def draw(ax: "Axes") -> None:
        ax.plot([-10, 0, 10], [10 / b, 0, 10 / b], color="black")
        ax.plot(run, rise, "o", color="black")
        ax.set(xlabel="$w$", ylabel=r"$-\log p(w)$, shifted", xlim=(-4, 10), ylim=(0, 6), xticks=range(-4, 11))
        ax.grid()

    return Steps(
        "The figure shows the negative logarithm of a weight's prior, shifted to be zero at zero. The prior is "
        "proportional to $e^{-|w|/b}$. The dot's coordinates are whole numbers.",
        [
            Sum(
                "Find $b$.",
                b,
                f"The graph is $|w|/b$, and it passes through $({run}, {rise})$. So $b = {run}/{rise}$.",
                {worth(0.5, "That is the slope, which is $1/b$."): 1 / b, worth(0, "Use the dot's height too."): run},
            ),
            Sum(
                rf"The noise is Gaussian with standard deviation ${sigma}$. For which $\gamma$ does the MAP estimate "
                r"minimise $\frac12\|t - \Phi w\|^2 + \gamma|w|$?",
                sigma**2 / b,
                rf"Multiply the negative log posterior by $\sigma^2$. Then $\gamma = \sigma^2/b$, "
                f"or ${sigma**2}/{b:g}$.",
                {
                    worth(0.5, "Use the noise's variance."): sigma / b,
                    "A wider prior is a weaker penalty.": sigma**2 * b,
                },
            ),
        ],
        figure=Figure(draw, f"A V with its corner at the origin, and a dot on it at ({run}, {rise})."),
    )


@drill(minutes=6, tests=A5, mean=range(12, 20), sigma=range(2, 7), b=(2, 4, 5), slip=range(3))
def grid_slip(mean: int, sigma: int, b: int, slip: int) -> Steps:
    t = [mean - 2, mean + 2]
    return find_the_slip(
        f"Two readings of a constant $w$ have independent Gaussian noise with standard deviation ${sigma}$. The prior "
        f"is proportional to $e^{{-|w|/{b}}}$. This code should find the MAP estimate on a grid. Up to added "
        "constants, its loss should be the negative log likelihood, and its penalty the negative log prior.",
        ["grid = np.arange(-30000, 30000) / 1000", f"r = np.array({t}) - grid[:, None]"],
        [
            Line(
                f"loss = (r**2).sum(axis=1) / {2 * sigma**2}",
                f"loss = (r**2).sum(axis=1) / {2 * sigma}",
                r"The sum of squares is divided by $2\sigma^2$.",
            ),
            Line(f"penalty = np.abs(grid) / {b}", f"penalty = np.abs(grid) * {b}", f"The penalty is $|w|/{b}$."),
            Line(
                "w = grid[np.argmin(loss + penalty)]",
                "w = grid[np.argmax(loss + penalty)]",
                "The posterior is greatest where the loss plus the penalty is least.",
            ),
        ],
        slip,
        Sum(
            "Which $w$ does the code find once it is mended?",
            ll.lasso([1, 1], t, sigma**2 / b),
            f"For $w > 0$ the objective has the slope $(2w - {2 * mean})/{sigma**2} + 1/{b}$. That is zero at "
            f"$w = {mean} - {sigma**2}/{2 * b}$.",
            {
                worth(0, "That is maximum likelihood, with no prior."): mean,
                worth(0.5, "Two readings halve the prior's pull."): mean - sigma**2 / b,
            },
        ),
    )


@drill(minutes=6, easy_after=A5, a=range(1, 7), b=range(7, 13), noise=(2, 6, 10))
def derive_slope(a: int, b: int, noise: int) -> Derivation:
    prior = 2
    lam = noise // prior
    return Derivation(
        f"The model $y = wx$ is fitted to $(1, {a})$ and $(2, {b})$. The noise is independent and Gaussian, with "
        f"variance ${noise}$. The prior on $w$ is Gaussian, with mean zero and variance ${prior}$. Starting from "
        "Bayes' rule, derive the negative log posterior up to a constant, and then the MAP estimate.",
        "The posterior is proportional to the two rows' densities times the prior. So its negative logarithm is "
        f"$(({a} - w)^2 + ({b} - 2w)^2)/{2 * noise} + w^2/{2 * prior}$ plus a constant. This parabola is least where "
        f"its derivative, $(5w - {a + 2 * b})/{noise} + w/{prior}$, is zero. So $w = {a + 2 * b}/{5 + lam}$.",
        [
            "Writes the posterior as proportional to the product of the rows' densities and the prior.",
            "Takes the negative logarithm, with each variance in its place.",
            f"Sets the derivative to zero, and finds $w = {a + 2 * b}/{5 + lam}$.",
        ],
    )


DRILLS: list[Drill] = [
    bayes,
    strength,
    objective,
    estimate,
    predictive_variance,
    student_pull,
    two_priors,
    laplace_terms,
    read_prior,
    grid_slip,
    derive_slope,
    evidence,
]
