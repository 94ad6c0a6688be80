"""Practice on least squares and the pseudo-inverse."""

import numpy as np
from matplotlib.axes import Axes

import lecture_lib as ll

from ..questions import Choice, Derivation, Drill, Figure, Steps, Sum, drill, worth
from ..slipped_code import Line, find_the_slip

A1, A2, A6 = ["a1_quadratics"], ["a2_bases"], ["a6_sparsity"]


@drill(minutes=3, tests=A2, a=range(1, 6), b=range(2, 9), c=range(6, 12))
def line(a: int, b: int, c: int) -> Sum:
    return Sum(
        f"Fit a line to $(-1, {a})$, $(0, {b})$ and $(1, {c})$ by least squares. Give the bias, then the slope.",
        ll.least_squares(ll.with_bias([-1, 0, 1]), [a, b, c]),
        f"The inputs sum to zero, so the normal equations separate: $3w_0 = {a + b + c}$ and $2w_1 = {c - a}$.",
        {
            r"That is $\Phi^\top t$. Now solve with $\Phi^\top\Phi$.": [a + b + c, c - a],
            worth(0.5, "The line need not pass through the middle point."): [b, (c - a) / 2],
        },
    )


@drill(minutes=2, tests=A6, a=range(1, 10), b=range(1, 10))
def pseudo_inverse(a: int, b: int) -> Sum:
    v = np.array([a, b])
    return Sum(
        rf"$\Phi$ is the single column $({a}, {b})$. Find the two entries of its pseudo-inverse $\Phi^\dagger$.",
        ll.pseudo_inverse(v),
        rf"$\Phi^\dagger = (\Phi^\top\Phi)^{{-1}}\Phi^\top$, and $\Phi^\top\Phi = {v @ v}$. Divide each entry by "
        rf"that.",
        {
            worth(0, "A pseudo-inverse is not taken entry by entry."): 1 / v,
            "Divide by the squared length, not by the length.": v / np.linalg.norm(v),
        },
    )


@drill(minutes=3, tests=A6, a=range(2, 6), t=range(3, 25))
def shortest(a: int, t: int) -> Sum:
    return Sum(
        f"Find the $w = (w_1, w_2)$ of least Euclidean length with $w_1 + {a}w_2 = {t}$.",
        ll.least_squares([[1, a]], [t]),
        f"The shortest solution is a multiple of the row: $w = c(1, {a})$. The equation then says "
        f"${1 + a * a}c = {t}$.",
        {
            "That solves it, but sharing between both weights is shorter.": [0, t / a],
            "That solves it, but the larger coefficient should get the larger weight.": [t / (1 + a)] * 2,
        },
    )


@drill(minutes=2, easy_after=A1, a=range(1, 6), b=range(6, 14), k=range(2, 5))
def weighted(a: int, b: int, k: int) -> Sum:
    return Sum(
        f"Fit a constant to the targets ${a}$ and ${b}$, when their squared errors have weights $1$ and ${k}$, "
        "in that order. Which constant minimises the weighted sum?",
        ll.weighted_least_squares([1, 1], [a, b], [1, k]),
        rf"The weighted normal equation is $(1 + {k})w = {a} + {k} \cdot {b}$.",
        {
            "Divide by the sum of the weights, not by the number of rows.": (a + k * b) / 2,
            worth(0.5, "The weights multiply the squared errors, so do not square them."): (a + k * k * b)
            / (1 + k * k),
        },
    )


@drill(minutes=4, a=range(2, 10), b=range(3, 10), tenths=(1, 2))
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
            worth(0.5, "That goes uphill. Step against the gradient."): w + alpha * gradient,
            r"Multiply $\Phi w - t$ by $\Phi^\top$ to get the gradient.": w - alpha * errors,
            worth(0.5, "The half cancels the 2 from the square."): w - 2 * alpha * gradient,
        },
    )


@drill(minutes=2, large=range(2, 7), tenths=range(5, 20))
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


@drill(minutes=1, tests=A6)
def copy() -> Choice:
    return Choice(
        r"You add a copy of one column to $\Phi$. What happens to the least-squares fit?",
        "The fitted values stay, but many weights give them",
        "The fitted values are the projection of $t$ on the span of the columns, which has not changed. The "
        "twins can share their weight in any way.",
        {
            "No minimiser exists": "The normal equations always have a solution, even when their matrix is singular.",
            "The training error falls": "A copy adds nothing to the span.",
        },
    )


@drill(minutes=6, tests=A2, level=range(5, 15), slope=range(2, 6), bend=(-2, -1, 1, 2))
def score(level: int, slope: int, bend: int) -> Steps:
    t = np.array([level - slope + bend, level - 2 * bend, level + slope + bend])
    Phi = ll.with_bias([-1, 0, 1])
    w = ll.least_squares(Phi, t)
    left, total = np.sum((t - Phi @ w) ** 2), np.sum((t - level) ** 2)
    weights = Sum(
        "Give the bias, then the slope.",
        w,
        f"The inputs sum to zero, so the normal equations are $3w_0 = {3 * level}$ and $2w_1 = {2 * slope}$.",
        {
            r"That is $\Phi^\top t$. Now solve with $\Phi^\top\Phi$.": Phi.T @ t,
            worth(0.5, "The line need not pass through the middle point."): [t[1], slope],
        },
    )
    squares = Sum(
        "Find the sum of the squared residuals.",
        left,
        f"The residuals are $({bend}, {-2 * bend}, {bend})$.",
        {worth(0.5, "That is their mean."): left / 3, worth(0, "Square the residuals before adding them."): 0},
    )
    share = Sum(
        "Find $R^2$.",
        1 - left / total,
        f"The targets' squared distances from their mean sum to ${total}$, so $R^2 = 1 - {left:.0f}/{total}$.",
        {worth(0.5, "That share is left unexplained."): left / total, "Centre the targets.": 1 - left / (t @ t)},
    )
    return Steps(
        f"A line is fitted by least squares to $(-1, {t[0]})$, $(0, {t[1]})$ and $(1, {t[2]})$.",
        [weights, squares, share],
    )


@drill(minutes=6, tests=A2, k=range(2, 11), c=range(2, 11))
def change_targets(k: int, c: int) -> Derivation:
    return Derivation(
        r"$\Phi$ has full column rank, and its first column is all ones. The least-squares weights for the targets "
        f"$t$ are $w$. Each target $t_n$ is now replaced by ${k}t_n + {c}$. From the normal equations, derive the new "
        "weights in terms of $w$, and the factor by which the sum of squared residuals grows.",
        rf"Let $e = (1, 0, \dots, 0)$, so that $\Phi e$ is all ones. The new targets are ${k}t + {c}\Phi e$. The "
        rf"weights ${k}w + {c}e$ leave the residuals ${k}(t - \Phi w)$. Since $\Phi^\top(t - \Phi w) = 0$, they meet "
        f"the new normal equations, whose solution is unique at full column rank. The factor is ${k * k}$.",
        [
            r"Writes the normal equations for the new targets, with the ones as $\Phi$'s first column.",
            f"Shows that every weight is multiplied by ${k}$, and that the first alone then gains ${c}$.",
            f"Shows that the residuals are multiplied by ${k}$, and so their sum of squares by ${k * k}$.",
        ],
    )


@drill(minutes=3, tests=A2, a=range(1, 8), b=range(1, 8), c=range(1, 8))
def plotted_slope(a: int, b: int, c: int) -> Sum:
    def draw(ax: Axes) -> None:
        ax.plot([1, 2, 3], [a, b, c], "ko")
        ax.set(xlabel="$x$", ylabel="$t$", xlim=(0, 4), ylim=(0, 8), xticks=range(5), yticks=range(9))
        ax.grid(alpha=0.4)

    inner = a + 2 * b + 3 * c
    return Sum(
        "The three points in the figure have whole coordinates. Find the least-squares $w$ for the model $y = wx$.",
        ll.least_squares([1, 2, 3], [a, b, c]),
        rf"The targets are $({a}, {b}, {c})$, so $w = \sum_n x_nt_n / \sum_n x_n^2 = {inner}/14$.",
        {
            "That is the slope of a line with a bias.": (c - a) / 2,
            "That makes the residuals sum to zero, but they must be perpendicular to the inputs.": (a + b + c) / 6,
        },
        figure=Figure(draw, f"Three points, at (1, {a}), (2, {b}) and (3, {c})."),
    )


@drill(minutes=4, a=range(4, 11), b=range(2, 9), slip=range(3))
def descent_code(a: int, b: int, slip: int) -> Steps:
    Phi, w = np.array([[1, 2], [0, 1]]), np.ones(2)
    errors = Phi @ w - [a, b]
    gradient = Phi.T @ errors
    return find_the_slip(
        r"This code should take one step of gradient descent on $\frac12 \|t - \Phi w\|^2$, with step size $0.1$.",
        ["Phi = np.array([[1, 2], [0, 1]])", f"t, w = np.array([{a}, {b}]), np.ones(2)"],
        [
            Line("errors = Phi @ w - t", "errors = Phi * w - t", r"The predictions are the matrix product $\Phi w$."),
            Line("gradient = Phi.T @ errors", "gradient = Phi @ errors", r"The gradient is $\Phi^\top(\Phi w - t)$."),
            Line("w = w - 0.1 * gradient", "w = w + 0.1 * gradient", "The step goes against the gradient."),
        ],
        slip,
        Sum(
            "What are the two new weights once the slip is mended?",
            w - 0.1 * gradient,
            f"The errors are $({3 - a}, {1 - b})$, and the gradient is $({gradient[0]:g}, {gradient[1]:g})$.",
            {"That goes uphill.": w + 0.1 * gradient, r"Transpose $\Phi$ for the gradient.": w - 0.1 * Phi @ errors},
        ),
    )


DRILLS: list[Drill] = [
    line,
    plotted_slope,
    score,
    change_targets,
    pseudo_inverse,
    shortest,
    weighted,
    descent_step,
    descent_code,
    step_limit,
    copy,
]
