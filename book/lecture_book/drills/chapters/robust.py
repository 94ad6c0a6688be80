"""Practice on robust and brittle regression."""

import numpy as np

import lecture_lib as ll

from ..questions import Choice, Drill, Sum, drill


@drill(a=range(1, 4), b=range(4, 8), c=range(15, 40, 3))
def centres(a: int, b: int, c: int) -> Sum:
    t, ones = [b, c, a], np.ones(3)
    return Sum(
        f"Fit a constant to the targets $({b}, {c}, {a})$ by least absolute error, then by minimax.",
        [ll.least_absolute(ones, t)[0], ll.minimax(ones, t)[0]],
        f"In order the targets are $({a}, {b}, {c})$. The first fit is their median. The second is halfway "
        f"between the extremes.",
        {
            "Sort the targets before taking the middle one.": [c, (a + c) / 2],
            "Minimax looks only at the extremes, so it is not the mean.": [b, (a + b + c) / 3],
        },
    )


@drill(a=range(1, 4), b=range(4, 7), c=range(28, 48, 4))
def slope(a: int, b: int, c: int) -> Sum:
    return Sum(
        f"Fit $y = wx$ to $(1, {a})$, $(1, {b})$ and $(4, {c})$ by least absolute error.",
        ll.least_absolute([1, 1, 4], [a, b, c]),
        f"The error is $|w - {a}| + |w - {b}|$ plus $4|w - {c // 4}|$. The last term's slope, $4$, outweighs "
        f"the other two together, so the minimum is at its corner.",
        {
            "That is the plain median of the slopes, but a row counts in proportion to its input.": b,
            "That is least squares.": (a + b + 4 * c) / 18,
        },
    )


@drill(a=range(1, 5), b=range(7, 13), c=range(1, 6))
def band(a: int, b: int, c: int) -> Sum:
    Phi, t = ll.with_bias([-1, 0, 1]), np.array([a, b, c])
    gap = b - (a + c) / 2
    return Sum(
        f"A line is fitted to $(-1, {a})$, $(0, {b})$ and $(1, {c})$ by minimax. How large is its largest residual?",
        np.abs(t - Phi @ ll.minimax(Phi, t)).max(),
        f"The middle point is ${gap:g}$ above the line through the outer two. Raise that line by half the gap, "
        f"and the three residuals are equal in size and alternate in sign.",
        {
            "That is for the line through the outer points. Raising it does better.": gap,
            "That is the largest residual of least squares.": 2 * gap / 3,
        },
    )


@drill(a=range(1, 5), b=range(5, 9), c=range(10, 16))
def certificate(a: int, b: int, c: int) -> Sum:
    t = np.array([a, b, c])
    return Sum(
        f"A constant is fitted to $t = ({a}, {b}, {c})$ by least absolute error. What lower bound on the total "
        f"error does the dual point $u = (-1, 0, 1)$ prove?",
        t @ [-1, 0, 1],
        rf"$u$ sums to zero and no entry exceeds $1$ in size, so every fit has "
        rf"$\|r\|_1 \ge u^\top r = u^\top t$, which is ${c} - {a}$.",
        {r"Keep the signs in $u^\top t$.": a + c, "That is the least largest error, not the least total.": (c - a) / 2},
    )


side = Choice(
    "A point lies above a least-absolute-error line. You raise its target by 1000. What happens?",
    "The same line is still optimal",
    "The optimality conditions use only the sign of that residual, which has not changed.",
    {
        "The line rises a little": "A row's influence does not grow with its residual.",
        "The line must pass through that point": "A far input can capture the line, but a far target cannot.",
    },
)

DRILLS: list[Drill] = [centres, slope, band, certificate, [side]]
