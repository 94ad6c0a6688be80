"""Practice on robust and brittle regression."""

from typing import TYPE_CHECKING

import numpy as np

import lecture_lib as ll

from ..questions import Choice, Derivation, Drill, Figure, Steps, Sum, drill, worth

if TYPE_CHECKING:
    from matplotlib.axes import Axes

A4 = ["a4_robust"]


@drill(minutes=2, easy_after=A4, a=range(1, 6), b=range(6, 12), c=range(15, 40, 3))
def centres(a: int, b: int, c: int) -> Sum:
    t, ones = [b, c, a], np.ones(3)
    return Sum(
        f"Fit a constant to the targets $({b}, {c}, {a})$ by least absolute error, then by minimax. "
        "Give the two constants in that order.",
        [ll.least_absolute(ones, t)[0], ll.minimax(ones, t)[0]],
        f"In order the targets are $({a}, {b}, {c})$. The first fit is their median. The second is halfway "
        f"between the extremes.",
        {
            worth(0.5, "Sort the targets before taking the middle one."): [c, (a + c) / 2],
            worth(0.5, "Minimax looks only at the extremes, so it is not the mean."): [b, (a + b + c) / 3],
        },
    )


@drill(minutes=4, tests=A4, a=range(1, 4), b=range(4, 7), c=range(28, 68, 4))
def slope(a: int, b: int, c: int) -> Sum:
    return Sum(
        f"Fit $y = wx$ to $(1, {a})$, $(1, {b})$ and $(4, {c})$ by least absolute error. Find $w$.",
        ll.least_absolute([1, 1, 4], [a, b, c]),
        f"The error is $|w - {a}| + |w - {b}|$ plus $4|w - {c // 4}|$. The last term's slope, $4$, outweighs "
        f"the other two together, so the minimum is at its corner.",
        {
            "That is the plain median of the slopes, but a row counts in proportion to its input.": b,
            worth(0, "That is least squares."): (a + b + 4 * c) / 18,
        },
    )


@drill(minutes=4, tests=A4, a=range(1, 6), b=range(7, 13), c=range(1, 6))
def band(a: int, b: int, c: int) -> Sum:
    Phi, t = ll.with_bias([-1, 0, 1]), np.array([a, b, c])
    gap = b - (a + c) / 2
    return Sum(
        f"A line is fitted to $(-1, {a})$, $(0, {b})$ and $(1, {c})$ by minimax, with a free slope and bias. "
        "What is the largest absolute value of its residuals?",
        np.abs(t - Phi @ ll.minimax(Phi, t)).max(),
        f"The middle point is ${gap:g}$ above the line through the outer two. Raise that line by half the gap, "
        f"and the three residuals are equal in size and alternate in sign.",
        {
            "That is for the line through the outer points. Raising it does better.": gap,
            worth(0, "That is the largest residual of least squares."): 2 * gap / 3,
        },
    )


@drill(minutes=2, a=range(1, 5), b=range(5, 10), c=range(10, 18))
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


@drill(minutes=1, tests=A4)
def side() -> Choice:
    return Choice(
        "A point lies above a least-absolute-error line. You raise its target by 1000. What happens?",
        "The same line is still optimal",
        "The optimality conditions use only the sign of that residual, which has not changed.",
        {
            "The line rises a little": "A row's influence does not grow with its residual.",
            "The line must pass through that point": "A far input can capture the line, but a far target cannot.",
        },
    )


@drill(minutes=3, easy_after=A4, n=range(20, 100, 5), d=range(2, 10))
def program_size(n: int, d: int) -> Steps:
    return Steps(
        f"A linear model with a bias is fitted to {n} rows of {d} inputs, by a linear program. Each residual is "
        "bounded on both sides by an auxiliary variable, and the program has as few of those as it can.",
        [
            Sum(
                "How many variables has the program for least absolute error, the weights included?",
                d + 1 + n,
                f"It has {d} weights, the bias, and one auxiliary variable for each of the {n} rows.",
                {worth(0.5, "Count the bias too."): d + n, "A row's two inequalities share a variable.": d + 1 + 2 * n},
            ),
            Sum(
                "How many variables has the program for minimax, the weights included?",
                d + 2,
                f"It has {d} weights, the bias, and one auxiliary variable that all rows share.",
                {"Count both the bias and the auxiliary variable.": d + 1, worth(0, "All rows share one."): d + 1 + n},
            ),
            Sum(
                "How many inequalities bound the residuals in the program for minimax?",
                2 * n,
                f"Each of the {n} residuals is bounded from above and from below.",
                {"A residual needs a bound on each side.": n, worth(0, "Every row has its own pair."): 2},
            ),
        ],
    )


@drill(minutes=6, easy_after=A4, a=(1, 2), b=(1, 2, 3), c=(4, 5, 6), bias=(2, 3, 4), order=range(3))
def read_errors(a: int, b: int, c: int, bias: int, order: int) -> Steps:
    x, r = np.arange(1, 5), np.roll([a, -b, c, 0], order)
    t = bias + x + r
    listed = ", ".join(map(str, r))

    def draw(ax: "Axes") -> None:
        ax.plot([0, 5], [bias, bias + 5], color="black")
        ax.plot(x, t, "o", color="black")
        ax.set(xlabel="$x$", ylabel="$t$", xticks=range(6), yticks=range(15), ylim=(-0.5, 14.5))
        ax.grid()

    return Steps(
        "The figure shows four points, whose coordinates are whole numbers, and a line.",
        [
            Sum(
                "Find the line's total absolute error.",
                np.abs(r).sum(),
                f"From left to right the residuals are $({listed})$. Add their absolute values.",
                {
                    "A point below the line adds to the error too.": r.sum(),
                    worth(0.5, "That is the mean."): abs(r).mean(),
                },
            ),
            Sum(
                "Keep the slope. How far must the line be raised to make its largest absolute residual least?",
                ll.minimax(np.ones(4), r),
                f"Raise it by the midrange of the residuals, which is halfway between ${-b}$ and ${c}$.",
                {
                    worth(0, "The mean residual is best for squared error."): r.mean(),
                    "Keep the sign of the lowest residual.": (c + b) / 2,
                },
            ),
            Sum(
                "What is the largest absolute residual after that move?",
                (c + b) / 2,
                f"The highest and lowest residuals are ${c + b}$ apart, and the line is now midway between them.",
                {"That is the largest before the move.": c, worth(0.5, "That is the whole height of the band."): c + b},
            ),
        ],
        figure=Figure(
            draw,
            f"The line from (0, {bias}) to (5, {bias + 5}), and points of heights {', '.join(map(str, t))} "
            "at x = 1, 2, 3, 4.",
        ),
    )


@drill(minutes=6, easy_after=A4, a=range(1, 9), b=range(10, 21))
def program_slip(a: int, b: int) -> Steps:
    t = np.array([-a, -b])
    w = ll.minimax(np.ones(2), t)[0]
    return Steps(
        f"This code should fit a constant $w$ to the targets ${-a}$ and ${-b}$ by minimax, and find the largest "
        r"absolute residual $h$. SciPy's linprog minimises $c^\top z$ subject to $Az \le b$, and here $z = (w, h)$. "
        "The code runs, but one line has a slip.",
        [
            Choice(
                "Which line has the slip?",
                "Line 4",
                "Unless it is given bounds, linprog keeps every variable at zero or above. Here $w$ must be negative.",
                {
                    "Line 1": "The objective is $h$ alone, as it should be.",
                    "Line 2": "Each row of $A$ gives $w - h$ or $-w - h$, as it should.",
                    "Line 3": r"The bounds are right for $w - h \le t_n$ and $-w - h \le -t_n$.",
                },
            ),
            Sum(
                "Which $h$ does the code find as it stands?",
                b,
                f"The best $w$ that is not negative is $0$, which misses the further target by ${b}$.",
                {
                    "The further target decides the largest residual.": a,
                    worth(0, "That is the mended code's."): (b - a) / 2,
                },
            ),
            Sum(
                "Which $h$ does it find once it is mended?",
                np.abs(t - w).max(),
                f"The midrange is $w = {w:g}$, which misses each target by half of ${b - a}$.",
                {worth(0.5, "That is $w$, not $h$."): w, "That is the total error, not the largest.": b - a},
            ),
        ],
        code=(
            "c = [0, 1]\n"
            "A = [[1, -1], [1, -1], [-1, -1], [-1, -1]]\n"
            f"b = [{-a}, {-b}, {a}, {b}]\n"
            "w, h = linprog(c, A_ub=A, b_ub=b).x"
        ),
    )


@drill(minutes=6, tests=A4, a=range(1, 6), b=range(7, 13), c=range(1, 6))
def no_thinner_band(a: int, b: int, c: int) -> Derivation:
    total = 2 * b - a - c
    return Derivation(
        f"The line $y = w_0 + w_1 x$ has the residuals $r_1$, $r_2$ and $r_3$ (target minus prediction) at "
        f"$(0, {a})$, $(1, {b})$ and $(2, {c})$. Show that $2r_2 - r_1 - r_3$ is the same for every line. Deduce that "
        f"every line misses one of the points by at least ${total / 4:g}$.",
        f"The residuals are ${a} - w_0$, ${b} - w_0 - w_1$ and ${c} - w_0 - 2w_1$. Both weights cancel from "
        f"$2r_2 - r_1 - r_3$, which leaves ${total}$. If $h$ is the largest $|r_n|$, that sum is at most "
        rf"$2h + h + h$. So $h \ge {total}/4$.",
        [
            f"Writes the residuals, and cancels both weights to leave ${total}$.",
            "Bounds the sum by four times the largest absolute residual.",
            "Joins the two facts to bound the largest absolute residual from below.",
        ],
    )


DRILLS: list[Drill] = [
    centres,
    slope,
    band,
    certificate,
    program_size,
    read_errors,
    program_slip,
    no_thinner_band,
    side,
]
