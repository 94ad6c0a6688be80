"""Practice on the lasso."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

import lecture_lib as ll

from ..questions import Choice, Derivation, Drill, Figure, Steps, Sum, drill, worth
from ..slipped_code import Line, find_the_slip

LASSO = r"The lasso minimises $\frac12\|t - \Phi w\|^2 + \gamma\|w\|_1$."


@drill(minutes=1, points=1, easy_after=["a6_sparsity"], a=range(7, 24), b=(2, 1), gamma=(4, 5))
def threshold(a: int, b: int, gamma: int) -> Sum:
    return Sum(
        rf"Soft-threshold $(-{a}, {b})$ at $\gamma = {gamma}$.",
        ll.soft_threshold([-a, b], gamma),
        f"Take ${gamma}$ off each size, stop at zero, and keep the sign. The sizes are ${a}$ and ${b}$.",
        {
            "That is hard thresholding. The survivors shrink too.": [-a, 0],
            worth(0.5, "An entry stops at zero, and does not cross it."): [gamma - a, b - gamma],
            worth(0.5, "A negative entry moves up, towards zero."): [-a - gamma, 0],
        },
    )


def update_mistakes(product: int, gamma: int, squared_length: int) -> dict[str, ArrayLike]:
    """Return the usual mistakes in soft-thresholding a positive product, and dividing by a column's squared length."""
    if product <= gamma:
        return {
            worth(0.5, "A weight stops at zero, and does not cross it."): (product - gamma) / squared_length,
            worth(0, "That is least squares, with no penalty."): product / squared_length,
        }
    return {
        "Threshold before dividing by the squared length.": max(product / squared_length - gamma, 0),
        worth(0.5, "The column's length is not 1, so divide by its square."): product - gamma,
    }


@drill(minutes=2, points=2, easy_after=["a6_sparsity"], a=range(2, 7), b=range(3, 8), gamma=(1, 2, 3, 5, 12, 16, 20))
def one_weight(a: int, b: int, gamma: int) -> Sum:
    return Sum(
        rf"{LASSO} "
        rf"$\Phi$ is the single column $(2, 1)$, and $t = ({a}, {b})$. Find the lasso weight at "
        rf"$\gamma = {gamma}$.",
        ll.lasso([2, 1], [a, b], gamma),
        rf"Soft-thresholding $\Phi^\top t = {2 * a + b}$ at ${gamma}$ leaves ${max(2 * a + b - gamma, 0)}$. Divide "
        r"that by $\Phi^\top\Phi = 5$.",
        update_mistakes(2 * a + b, gamma, 5),
    )


@drill(minutes=2, points=2, tests=["a6_sparsity"], a=range(2, 10), b=range(5, 14))
def first_knot(a: int, b: int) -> Sum:
    gammas, _ = ll.lasso_path([[1, 0], [0, 2]], [a, -b])
    return Sum(
        rf"{LASSO} "
        rf"$\Phi$ has columns $(1, 0)$ and $(0, 2)$, and $t = ({a}, -{b})$. Find the least $\gamma$ at which "
        rf"both lasso weights are zero.",
        gammas.max(),
        rf"Zero is optimal when no entry of $\Phi^\top t = ({a}, -{2 * b})$ is larger in size than $\gamma$.",
        {
            worth(0.5, "Compare sizes: a negative correlation counts too."): a,
            "Each condition holds separately, so take the largest, not the sum.": a + 2 * b,
        },
    )


@drill(minutes=3, points=3, easy_after=["a6_sparsity"], a=range(4, 9), b=range(3, 8), gamma=(1, 2, 3, 10, 14))
def coordinate(a: int, b: int, gamma: int) -> Sum:
    mistakes = update_mistakes(a + b - 2, gamma, 2)
    if a + b > gamma:
        mistakes[worth(0.5, "First take off what the other weight explains.")] = (a + b - gamma) / 2
    return Sum(
        rf"{LASSO} "
        rf"$\Phi$ has columns $(1, 1)$ and $(1, 0)$, with $t = ({a}, {b})$ and $\gamma = {gamma}$. From "
        rf"$w = (0, 2)$, coordinate descent updates the first weight. To what?",
        ll.lasso([1, 1], [a - 2, b], gamma),
        f"Taking off the second column's part leaves $({a - 2}, {b})$. Its product with the first column is "
        f"${a + b - 2}$. Soft-thresholding that at ${gamma}$ leaves ${max(a + b - 2 - gamma, 0)}$. Divide by the "
        "squared length, $2$.",
        mistakes,
    )


@drill(minutes=4, points=4, a=range(5, 11), b=range(-4, 5), gamma=(2, 4, 6))
def proximal_step(a: int, b: int, gamma: int) -> Sum:
    Phi, w, alpha = np.diag([1, 2]), np.ones(2), 1 / 4
    downhill = Phi.T @ ([a, b] - Phi @ w)
    moved = w + alpha * downhill
    return Sum(
        rf"{LASSO} "
        rf"$\Phi$ has columns $(1, 0)$ and $(0, 2)$, with $t = ({a}, {b})$ and $\gamma = {gamma}$. From "
        r"$w = (1, 1)$, take one step of proximal gradient with step size $\alpha = 1/4$. Give the new weights.",
        ll.soft_threshold(moved, alpha * gamma),
        rf"The residuals are $r = ({a - 1}, {b - 2})$, so $\Phi^\top r = ({downhill[0]:g}, {downhill[1]:g})$. Adding "
        rf"a quarter of that to $w$ gives $({moved[0]:g}, {moved[1]:g})$. Soft-threshold it at "
        rf"$\alpha\gamma = {alpha * gamma:g}$.",
        {
            worth(0.5, r"The threshold is $\alpha\gamma$, not $\gamma$."): ll.soft_threshold(moved, gamma),
            worth(0.5, "That is the gradient step. Now soft-threshold it."): moved,
        },
    )


@drill(minutes=1, points=1, easy_after=["a6_sparsity"])
def active() -> Choice:
    return Choice(
        rf"{LASSO} "
        r"At a solution, the weight $w_j$ is negative. What is $\Phi_j^\top r$, where $r = t - \Phi w$?",
        r"$-\gamma$",
        r"Away from zero the penalty has a derivative, and stationarity says "
        r"$\Phi_j^\top r = \gamma \operatorname{sgn}(w_j)$.",
        {"$0$": "That is the condition for least squares.", r"$\gamma$": "The correlation has the weight's own sign."},
    )


@drill(minutes=5, points=6, easy_after=["a6_sparsity"], w=range(2, 12), gamma=(4, 6, 8, 10), b=range(1, 4))
def optimality(w: int, gamma: int, b: int) -> Steps:
    Phi, t = np.array([[1, 0], [1, 1]]), np.array([w + gamma + b, w - b])
    first, second = Phi.T @ (t - Phi @ [w, 0])
    return Steps(
        rf"{LASSO} $\Phi$ has columns $\Phi_1 = (1, 1)$ and $\Phi_2 = (0, 1)$, and $t = ({t[0]}, {t[1]})$. At some "
        rf"$\gamma$, the solution is $w = ({w}, 0)$. Let $r = t - \Phi w$.",
        [
            Sum(
                r"Find $\Phi_2^\top r$.",
                second,
                f"The residuals are $r = ({gamma + b}, -{b})$, and $(0, 1)$ picks the second.",
                {
                    worth(0, "Use the residuals, not the targets."): t[1],
                    worth(0.5, "A residual is the target less the prediction."): b,
                },
            ),
            Sum(
                r"Find $\gamma$.",
                first,
                rf"As $w_1 > 0$, we have $\gamma = \Phi_1^\top r = {gamma + b} - {b}$.",
                {
                    r"A zero weight needs only $|\Phi_j^\top r| \le \gamma$. Use the other column.": b,
                    worth(0.5, "The condition does not divide by the squared length."): gamma / 2,
                },
            ),
        ],
    )


@drill(minutes=3, points=3, tests=["a6_sparsity"], a=range(6, 12), b=range(2, 6), gamma=(0.5, 1, 1.5))
def path_figure(a: int, b: int, gamma: float) -> Sum:
    def draw(ax: Axes) -> None:
        gammas = [0, b, a, 12]
        first, second = np.transpose([ll.soft_threshold([a, -b], at) for at in gammas])
        ax.plot(gammas, first, color="black", label="$w_1$")
        ax.plot(gammas, second, "--", color="black", label="$w_2$")
        ax.set(xlabel=r"$\gamma$", ylabel="weight", xlim=(0, 12), xticks=range(13), yticks=range(-6, 13, 2))
        ax.grid()
        ax.legend(loc="upper right")

    return Sum(
        rf"{LASSO} The figure shows its solution against $\gamma$, for a $\Phi$ with $\Phi^\top\Phi = I$. The knots "
        r"lie at whole numbers. Give the least $\gamma$ at which some weight is zero, then "
        rf"$\|w\|_1$ at $\gamma = {gamma}$.",
        [b, np.abs(ll.lasso(np.eye(2), [a, -b], gamma)).sum()],
        rf"$w_2$ reaches zero first, at ${b}$, and $w_1$ at ${a}$. Each size falls at the rate 1, so at "
        rf"$\gamma = {gamma}$ the weights are ${a - gamma:g}$ and ${gamma - b:g}$. Add their sizes.",
        {
            worth(0.5, "That is where both weights are zero."): [a, a + b - 2 * gamma],
            worth(0.5, "Add the sizes, not the signed weights."): [b, a - b],
        },
        figure=Figure(
            draw,
            f"The first weight falls straight from {a} to zero at gamma {a}. The second rises straight from -{b} to "
            f"zero at gamma {b}. Each then stays at zero.",
        ),
    )


@drill(minutes=6, points=6, tests=["a6_sparsity"], up=range(1, 6), down=range(6, 12), a=(2, 3))
def uneven_penalty(up: int, down: int, a: int) -> Derivation:
    return Derivation(
        rf"Let $J(w) = \frac12 ({a}w - t)^2 + p(w)$, where $p(w) = {up}w$ for $w \ge 0$ and $p(w) = -{down}w$ for "
        "$w < 0$. Derive the targets $t$ for which $w = 0$ minimises $J$.",
        rf"At zero, $J$ has the slope $-{a}t + {up}$ on the right, and $-{a}t - {down}$ on the left. As $J$ is convex, "
        rf"zero is a minimiser exactly when the first is at least 0 and the second at most 0. So "
        rf"$-{down}/{a} \le t \le {up}/{a}$.",
        [
            "Finds the slope of $J$ on each side of zero, or the subgradients at zero.",
            "States the condition for a minimum, and says that convexity makes it sufficient.",
            rf"Concludes that $-{down}/{a} \le t \le {up}/{a}$.",
        ],
    )


@drill(minutes=4, points=4, easy_after=["a6_sparsity"], gamma=range(2, 20), slip=range(4))
def check_slip(gamma: int, slip: int) -> Steps:
    return find_the_slip(
        rf"{LASSO} This NumPy code should test whether w is a solution at $\gamma = {gamma}$. It is one if both on_ok "
        "and off_ok are true. Ignore rounding.",
        [],
        [
            Line(
                "correlation = Phi.T @ (t - Phi @ w)",
                "correlation = Phi.T @ t",
                "The conditions are on the correlations with the residual.",
            ),
            Line("on = w != 0", "on = w > 0", "A negative weight is active too."),
            Line(
                f"on_ok = all(correlation[on] == {gamma} * np.sign(w[on]))",
                f"on_ok = all(correlation[on] == {gamma} * w[on])",
                r"An active column's correlation is $\gamma$ times the sign of its weight.",
            ),
            Line(
                f"off_ok = all(abs(correlation[~on]) <= {gamma})",
                f"off_ok = all(correlation[~on] <= {gamma})",
                r"Any other correlation is at most $\gamma$ in size.",
            ),
        ],
        slip,
        Sum(
            r"Let $\Phi = I$, $w = (-3, 0)$ and $t_2 = 1$. For which $t_1$ does the mended code accept $w$?",
            -3 - gamma,
            f"The first weight is negative, so its correlation, $t_1 + 3$, must be $-{gamma}$.",
            {"The correlation has the weight's own sign.": gamma - 3, worth(0, "That is least squares."): -3},
        ),
    )


DRILLS: list[Drill] = [
    threshold,
    one_weight,
    first_knot,
    coordinate,
    proximal_step,
    optimality,
    path_figure,
    uneven_penalty,
    check_slip,
    active,
]
