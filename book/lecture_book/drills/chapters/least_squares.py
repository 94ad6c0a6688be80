"""Practice on least squares and the pseudo-inverse."""

import numpy as np

import lecture_lib as ll

from ..questions import Choice, Drill, Sum, drill


@drill(a=range(1, 6), b=range(2, 7), c=range(5, 10))
def line(a: int, b: int, c: int) -> Sum:
    return Sum(
        f"Fit a line to $(-1, {a})$, $(0, {b})$ and $(1, {c})$ by least squares. Give the bias, then the slope.",
        ll.least_squares(ll.with_bias([-1, 0, 1]), [a, b, c]),
        f"The inputs sum to zero, so the normal equations separate: $3w_0 = {a + b + c}$ and $2w_1 = {c - a}$.",
        {
            r"That is $\Phi^\top t$. Now solve with $\Phi^\top\Phi$.": [a + b + c, c - a],
            "The line need not pass through the middle point.": [b, (c - a) / 2],
        },
    )


@drill(a=range(1, 4), b=range(1, 5))
def pseudo_inverse(a: int, b: int) -> Sum:
    v = np.array([a, b])
    return Sum(
        rf"$\Phi$ is the single column $({a}, {b})$. Find the two entries of $\Phi^\dagger$.",
        ll.pseudo_inverse(v),
        rf"$\Phi^\dagger = (\Phi^\top\Phi)^{{-1}}\Phi^\top$, and $\Phi^\top\Phi = {v @ v}$. Divide each entry by "
        rf"that.",
        {
            "A pseudo-inverse is not taken entry by entry.": 1 / v,
            "Divide by the squared length, not by the length.": v / np.linalg.norm(v),
        },
    )


@drill(a=range(2, 5), t=range(3, 11))
def shortest(a: int, t: int) -> Sum:
    return Sum(
        f"Find the shortest $w$ with $w_1 + {a}w_2 = {t}$.",
        ll.least_squares([[1, a]], [t]),
        f"The shortest solution is a multiple of the row: $w = c(1, {a})$. The equation then says "
        f"${1 + a * a}c = {t}$.",
        {
            "That solves it, but sharing between both weights is shorter.": [0, t / a],
            "That solves it, but the larger coefficient should get the larger weight.": [t / (1 + a)] * 2,
        },
    )


@drill(a=range(1, 5), b=range(6, 12), k=range(2, 5))
def weighted(a: int, b: int, k: int) -> Sum:
    return Sum(
        f"Fit a constant to the targets ${a}$ and ${b}$, when their squared errors have weights $1$ and ${k}$.",
        ll.weighted_least_squares([1, 1], [a, b], [1, k]),
        rf"The weighted normal equation is $(1 + {k})w = {a} + {k} \cdot {b}$.",
        {
            "Divide by the sum of the weights, not by the number of rows.": (a + k * b) / 2,
            "The weights multiply the squared errors, so do not square them.": (a + k * k * b) / (1 + k * k),
        },
    )


@drill(a=range(2, 8), b=range(3, 8), tenths=(1, 2))
def descent_step(a: int, b: int, tenths: int) -> Sum:
    Phi, w, alpha = np.diag([1, 2]), np.ones(2), tenths / 10
    errors = Phi @ w - [a, b]
    gradient = Phi.T @ errors
    return Sum(
        rf"$\Phi$ has columns $(1, 0)$ and $(0, 2)$, and $t = ({a}, {b})$. From $w = (1, 1)$, take one step of "
        rf"gradient descent on $\frac12 \|t - \Phi w\|^2$ with step size $\alpha = {alpha}$. Give the new weights.",
        w - alpha * gradient,
        rf"$\Phi w - t = ({1 - a}, {2 - b})$, and $\Phi^\top$ times that is the gradient, "
        rf"$({gradient[0]:g}, {gradient[1]:g})$. Subtract ${alpha}$ times the gradient from $w$.",
        {
            "That goes uphill. Step against the gradient.": w + alpha * gradient,
            r"Multiply $\Phi w - t$ by $\Phi^\top$ to get the gradient.": w - alpha * errors,
            "The half cancels the 2 from the square.": w - 2 * alpha * gradient,
        },
    )


@drill(large=(2, 3, 4, 5), tenths=(5, 10, 15))
def step_limit(large: int, tenths: int) -> Sum:
    small = tenths / 10
    return Sum(
        rf"$\Phi$ has two columns, and singular values ${large}$ and ${small:g}$. Gradient descent on "
        r"$\frac12 \|t - \Phi w\|^2$ converges from every start just when the step size is below what?",
        2 / large**2,
        r"Along a direction with singular value $d$, a step multiplies the distance to the solution by "
        rf"$|1 - \alpha d^2|$. That is below $1$ in both directions when $\alpha < 2/{large}^2$.",
        {
            "Square the singular value.": 2 / large,
            "The steepest direction diverges first, so use the largest singular value.": 2 / small**2,
            "That step lands on the minimum of the steepest direction. A longer one can still converge.": 1 / large**2,
        },
    )


copy = Choice(
    r"You add a copy of one column to $\Phi$. What happens to the least-squares fit?",
    "The fitted values stay, but many weights give them",
    "The fitted values are the projection of $t$ on the span of the columns, which has not changed. The "
    "twins can share their weight in any way.",
    {
        "No minimiser exists": "The normal equations always have a solution, even when their matrix is singular.",
        "The training error falls": "A copy adds nothing to the span.",
    },
)

DRILLS: list[Drill] = [line, pseudo_inverse, shortest, weighted, descent_step, step_limit, [copy]]
