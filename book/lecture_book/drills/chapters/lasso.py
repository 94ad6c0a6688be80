"""Practice on the lasso."""

import numpy as np
from numpy.typing import ArrayLike

import lecture_lib as ll

from ..questions import Choice, Drill, Sum, drill


@drill(a=range(5, 10), b=(1, 2), gamma=(3, 4))
def threshold(a: int, b: int, gamma: int) -> Sum:
    return Sum(
        rf"Soft-threshold $(-{a}, {b})$ at $\gamma = {gamma}$.",
        ll.soft_threshold([-a, b], gamma),
        f"Take ${gamma}$ off each size, stop at zero, and keep the sign. The sizes are ${a}$ and ${b}$.",
        {
            "That is hard thresholding. The survivors shrink too.": [-a, 0],
            "An entry stops at zero, and does not cross it.": [gamma - a, b - gamma],
            "A negative entry moves up, towards zero.": [-a - gamma, 0],
        },
    )


def update_mistakes(product: int, gamma: int, squared_length: int) -> dict[str, ArrayLike]:
    """Return the usual mistakes in soft-thresholding a positive product, and dividing by a column's squared length."""
    if product <= gamma:
        return {
            "A weight stops at zero, and does not cross it.": (product - gamma) / squared_length,
            "That is least squares, with no penalty.": product / squared_length,
        }
    return {
        "Threshold before dividing by the squared length.": max(product / squared_length - gamma, 0),
        "The column's length is not 1, so divide by its square.": product - gamma,
    }


@drill(a=range(2, 7), b=range(3, 8), gamma=(1, 2, 3, 5, 12, 16, 20))
def one_weight(a: int, b: int, gamma: int) -> Sum:
    return Sum(
        rf"$\Phi$ is the single column $(2, 1)$, and $t = ({a}, {b})$. Find the lasso weight at "
        rf"$\gamma = {gamma}$.",
        ll.lasso([2, 1], [a, b], gamma),
        rf"Soft-thresholding $\Phi^\top t = {2 * a + b}$ at ${gamma}$ leaves ${max(2 * a + b - gamma, 0)}$. Divide "
        r"that by $\Phi^\top\Phi = 5$.",
        update_mistakes(2 * a + b, gamma, 5),
    )


@drill(a=range(2, 6), b=range(3, 9))
def first_knot(a: int, b: int) -> Sum:
    gammas, _ = ll.lasso_path([[1, 0], [0, 2]], [a, -b])
    return Sum(
        rf"$\Phi$ has columns $(1, 0)$ and $(0, 2)$, and $t = ({a}, -{b})$. Find the least $\gamma$ at which "
        rf"both lasso weights are zero.",
        gammas.max(),
        rf"Zero is optimal when no entry of $\Phi^\top t = ({a}, -{2 * b})$ is larger in size than $\gamma$.",
        {
            "Compare sizes: a negative correlation counts too.": a,
            "Each condition holds separately, so take the largest, not the sum.": a + 2 * b,
        },
    )


@drill(a=range(4, 9), b=range(3, 8), gamma=(1, 2, 3, 10, 14))
def coordinate(a: int, b: int, gamma: int) -> Sum:
    mistakes = update_mistakes(a + b - 2, gamma, 2)
    if a + b > gamma:
        mistakes["First take off what the other weight explains."] = (a + b - gamma) / 2
    return Sum(
        rf"$\Phi$ has columns $(1, 1)$ and $(1, 0)$, with $t = ({a}, {b})$ and $\gamma = {gamma}$. From "
        rf"$w = (0, 2)$, coordinate descent updates the first weight. To what?",
        ll.lasso([1, 1], [a - 2, b], gamma),
        f"Taking off the second column's part leaves $({a - 2}, {b})$. Its product with the first column is "
        f"${a + b - 2}$. Soft-thresholding that at ${gamma}$ leaves ${max(a + b - 2 - gamma, 0)}$. Divide by the "
        "squared length, $2$.",
        mistakes,
    )


@drill(a=range(5, 11), b=range(-4, 5), gamma=(2, 4, 6))
def proximal_step(a: int, b: int, gamma: int) -> Sum:
    Phi, w, alpha = np.diag([1, 2]), np.ones(2), 1 / 4
    downhill = Phi.T @ ([a, b] - Phi @ w)
    moved = w + alpha * downhill
    return Sum(
        rf"$\Phi$ has columns $(1, 0)$ and $(0, 2)$, with $t = ({a}, {b})$ and $\gamma = {gamma}$. From "
        r"$w = (1, 1)$, take one step of proximal gradient with step size $\alpha = 1/4$. Give the new weights.",
        ll.soft_threshold(moved, alpha * gamma),
        rf"The residuals are $r = ({a - 1}, {b - 2})$, so $\Phi^\top r = ({downhill[0]:g}, {downhill[1]:g})$. Adding "
        rf"a quarter of that to $w$ gives $({moved[0]:g}, {moved[1]:g})$. Soft-threshold it at "
        rf"$\alpha\gamma = {alpha * gamma:g}$.",
        {
            r"The threshold is $\alpha\gamma$, not $\gamma$.": ll.soft_threshold(moved, gamma),
            "That is the gradient step. Now soft-threshold it.": moved,
        },
    )


active = Choice(
    r"At a lasso solution, the weight $w_j$ is negative. What is $\Phi_j^\top r$, where $r = t - \Phi w$?",
    r"$-\gamma$",
    r"Away from zero the penalty has a derivative, and stationarity says "
    r"$\Phi_j^\top r = \gamma \operatorname{sgn}(w_j)$.",
    {"$0$": "That is the condition for least squares.", r"$\gamma$": "The correlation has the weight's own sign."},
)

DRILLS: list[Drill] = [threshold, one_weight, first_knot, coordinate, proximal_step, [active]]
