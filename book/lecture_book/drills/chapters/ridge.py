"""Practice on ridge."""

import numpy as np
from matplotlib.axes import Axes

import lecture_lib as ll

from ..questions import Choice, Derivation, Drill, Figure, Steps, Sum, drill, worth
from ..slipped_code import Line, find_the_slip

RIDGE = r"Ridge minimises $\frac12\|t - \Phi w\|^2 + \frac\lambda2\|w\|^2$."


@drill(
    minutes=2, points=2, easy_after=["a5_map"], tests=["a6_sparsity"], a=range(2, 10), b=range(3, 10), lam=(3, 5, 15)
)
def one_weight(a: int, b: int, lam: int) -> Sum:
    return Sum(
        rf"{RIDGE} $\Phi$ is the single column $(1, 2)$, and $t = ({a}, {b})$. Find the ridge weight at "
        rf"$\lambda = {lam}$.",
        ll.ridge([1, 2], [a, b], lam),
        rf"$\Phi^\top\Phi = 5$ and $\Phi^\top t = {a + 2 * b}$, so $(5 + {lam})w = {a + 2 * b}$.",
        {
            worth(0, "That is least squares, with no penalty."): (a + 2 * b) / 5,
            worth(0.5, r"The penalty is $\frac\lambda2 w^2$, so it adds $\lambda$, not $2\lambda$."): (a + 2 * b)
            / (5 + 2 * lam),
        },
    )


@drill(minutes=3, points=3, easy_after=["a5_map"], a=range(1, 6), b=range(6, 13), lam=(2, 3, 6, 8))
def free_bias(a: int, b: int, lam: int) -> Sum:
    return Sum(
        rf"Fit the line $w_0 + w_1 x$ to the points $(x, t) = (-1, {a})$ and $(1, {b})$. Minimise half the sum of "
        rf"squared residuals plus $\frac\lambda2 w_1^2$, with $\lambda = {lam}$. Give $w_0$, then $w_1$.",
        ll.ridge(ll.with_bias([-1, 1]), [a, b], [0, lam]),
        f"The inputs are centred, so the equations separate: $2w_0 = {a + b}$ and $(2 + {lam})w_1 = {b - a}$.",
        {
            worth(0.5, "A free bias is not shrunk."): [(a + b) / (2 + lam), (b - a) / (2 + lam)],
            worth(0.5, "The slope is penalised."): [(a + b) / 2, (b - a) / 2],
        },
    )


@drill(minutes=2, points=2, d=range(2, 8), lam=range(1, 13))
def shrinkage(d: int, lam: int) -> Sum:
    return Sum(
        rf"{RIDGE} By what factor does $\lambda = {lam}$ multiply the least-squares weight along a direction "
        rf"in which $\Phi$ has the singular value ${d}$?",
        ll.ridge([d], [1], lam) / ll.least_squares([d], [1]),
        rf"The factor is $d^2/(d^2 + \lambda)$, or ${d * d}/{d * d + lam}$.",
        {
            worth(0.5, "Square the singular value."): d / (d + lam),
            worth(0.5, "That is the share that is taken away."): lam / (d * d + lam),
        },
    )


@drill(minutes=1, points=1, a=range(2, 8), b=range(2, 8), lam=(4, 6, 8))
def lq_penalty(a: int, b: int, lam: int) -> Sum:
    return Sum(
        rf"Find the penalty $\frac\lambda2 \sum_j |w_j|^q$ of $w = ({a * a}, -{b * b})$, with $q = \frac12$ and "
        rf"$\lambda = {lam}$.",
        lam / 2 * np.sqrt([a * a, b * b]).sum(),
        f"Take the square root of each size, which gives ${lam // 2}({a} + {b})$.",
        {
            worth(0.5, r"The factor in front is $\lambda/2$."): lam * (a + b),
            "The penalty is the sum itself, not its power $1/q$.": lam / 2 * (a + b) ** 2,
        },
    )


@drill(minutes=1, points=1, tests=["a5_map"])
def twins() -> Choice:
    return Choice(
        rf"{RIDGE} Two columns of $\Phi$ are identical, and $\lambda > 0$. What weights do they get?",
        "Equal ones",
        "The fit depends only on the sum of the two weights. For a given sum, their squares add up to least when "
        "they are equal.",
        {
            "Any pair with the right sum": "That is true of least squares. The penalty breaks the tie.",
            "One gets it all, and the other zero": "Halving a weight quarters its penalty, so sharing is cheaper.",
        },
    )


@drill(minutes=6, points=6, easy_after=["a5_map"], tests=["a6_sparsity"], a=range(1, 8), b=range(2, 9), lam=(1, 2, 3))
def two_weights(a: int, b: int, lam: int) -> Steps:
    Phi, t = np.array([[1, 0], [1, 1], [0, 1]]), np.array([a, b, -a])
    w, d = ll.ridge(Phi, t, lam), 2 + lam
    return Steps(
        rf"{RIDGE} $\Phi$ has columns $(1, 1, 0)$ and $(0, 1, 1)$, with $t = ({a}, {b}, -{a})$ and $\lambda = {lam}$. "
        r"Setting the gradient to zero gives $Aw = \Phi^\top t$.",
        [
            Sum(
                "Give the first row of $A$.",
                [d, 1],
                rf"$A = \Phi^\top\Phi + \lambda I$, and the first row of $\Phi^\top\Phi$ is $(2, 1)$. Add ${lam}$ to "
                "its first entry.",
                {"The penalty adds to the diagonal only.": [d, 1 + lam], worth(0, "That has no penalty."): [2, 1]},
            ),
            Sum(
                "Find the first weight, $w_1$.",
                w[0],
                f"The equations are ${d}w_1 + w_2 = {a + b}$ and $w_1 + {d}w_2 = {b - a}$. Eliminating $w_2$ gives "
                f"${d * d - 1}w_1 = {d * (a + b) - (b - a)}$.",
                {
                    "The columns are not perpendicular, so solve both equations together.": (a + b) / d,
                    "That is least squares, with no penalty.": ll.least_squares(Phi, t)[0],
                    worth(0.75, "That is the second weight."): w[1],
                },
            ),
        ],
    )


@drill(minutes=3, points=3, w=range(4, 21, 2), d=range(2, 7))
def path_figure(w: int, d: int) -> Sum:
    lams = np.linspace(0, 2 * d * d, 41)

    def draw(ax: Axes) -> None:
        ax.plot(lams, [ll.ridge([d], [d * w], lam)[0] for lam in lams], color="black")
        ax.plot([0, d * d], [w, w / 2], "o", color="black", clip_on=False)
        ax.set(xlabel=r"$\lambda$", ylabel="ridge weight", xlim=(0, lams[-1]), ylim=(0, 1.1 * w))
        ax.set(xticks=[0, d * d, 2 * d * d], yticks=[0, w / 2, w])
        ax.grid()

    return Sum(
        rf"{RIDGE} $\Phi$ is a single column. The figure shows its weight against $\lambda$. Use the two dots to find "
        r"$\Phi^\top t$.",
        w * d * d,
        rf"The weight is $\Phi^\top t/(\Phi^\top\Phi + \lambda)$. It has halved at $\lambda = {d * d}$, so "
        rf"$\Phi^\top\Phi = {d * d}$. Multiply that by the weight at $\lambda = 0$, which is ${w}$.",
        {
            worth(0, "That is the least-squares weight."): w,
            worth(0.5, r"At the second dot, the denominator includes $\lambda$."): w * d * d / 2,
        },
        figure=Figure(
            draw, f"A falling curve, with dots at lambda 0, weight {w}, and lambda {d * d}, weight {w // 2}."
        ),
    )


@drill(minutes=6, points=6, tests=["a5_map"], lam=range(2, 10), m=range(2, 10))
def shifted_penalty(lam: int, m: int) -> Derivation:
    return Derivation(
        rf"For a single column $\phi$, let $J(w) = \frac12\|t - \phi w\|^2 + \frac{{{lam}}}{{2}}(w - {m})^2$. Derive "
        r"the $w$ that minimises $J$, and show that it is the only one, even if $\phi = 0$.",
        rf"$J'(w) = \phi^\top(\phi w - t) + {lam}(w - {m})$, which vanishes at "
        rf"$w = (\phi^\top t + {lam * m})/(\phi^\top\phi + {lam})$. Since $J'' = \phi^\top\phi + {lam} > 0$, "
        "$J$ is strictly convex, and this is its only minimiser.",
        [
            "Differentiates both terms correctly.",
            rf"Solves for $w = (\phi^\top t + {lam * m})/(\phi^\top\phi + {lam})$.",
            rf"Shows that it is the only minimiser, as from $J'' \ge {lam} > 0$.",
        ],
    )


@drill(minutes=4, points=4, tests=["a5_map"], lam=range(2, 10), alpha=(0.05, 0.1, 0.2), slip=range(4))
def decay_slip(lam: int, alpha: float, slip: int) -> Steps:
    return find_the_slip(
        rf"{RIDGE} This NumPy code should take one step of gradient descent on that objective, with "
        rf"$\lambda = {lam}$ and the step size ${alpha}$.",
        [],
        [
            Line("residual = t - Phi @ w", "residual = t - Phi * w", "The predictions are a matrix product."),
            Line(
                "error_gradient = -Phi.T @ residual",
                "error_gradient = Phi.T @ residual",
                r"The error's gradient is $-\Phi^\top(t - \Phi w)$.",
            ),
            Line(
                f"penalty_gradient = {lam} * w",
                f"penalty_gradient = 2 * {lam} * w",
                r"The penalty's gradient is $\lambda w$, since the half cancels the 2.",
            ),
            Line(
                f"w = w - {alpha} * (error_gradient + penalty_gradient)",
                f"w = w - {alpha} * error_gradient + penalty_gradient",
                "The step goes against the whole gradient.",
            ),
        ],
        slip,
        Sum(
            r"What is $w$ after the mended step, if $\Phi$ has the single entry 2, $t = 8$ and $w = 1$?",
            1 - alpha * (lam - 12),
            f"The residual is 6, so the gradient is $-12 + {lam}$. Take ${alpha}$ times that from 1.",
            {"That leaves out the penalty.": 1 + 12 * alpha, "That step goes uphill.": 1 + alpha * (lam - 12)},
        ),
    )


DRILLS: list[Drill] = [
    one_weight,
    free_bias,
    shrinkage,
    lq_penalty,
    two_weights,
    path_figure,
    shifted_penalty,
    decay_slip,
    twins,
]
