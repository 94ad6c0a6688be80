"""Practice on validation."""

import numpy as np
from matplotlib.axes import Axes

import lecture_lib as ll

from ..questions import Choice, Derivation, Drill, Figure, Steps, Sum, drill, worth
from ..slipped_code import Line, find_the_slip


@drill(minutes=2, points=2, easy_after=["a3_validation"], a=range(1, 7), gap=range(2, 6), c=range(8, 14))
def held_out(a: int, gap: int, c: int) -> Sum:
    b = a + 2 * gap
    mean = ll.least_squares([1, 1], [a, b])[0]
    return Sum(
        f"A constant is fitted by least squares to the targets ${a}$ and ${b}$. Find its mean squared error on "
        f"the held-out targets ${c}$ and ${c + 2}$.",
        np.mean((np.array([c, c + 2]) - mean) ** 2),
        f"The constant is ${mean:g}$. Average the squares of ${c - mean:g}$ and ${c + 2 - mean:g}$.",
        {
            worth(0, "That refits the constant to the held-out targets."): 1,
            worth(0, "That is the training error."): (a - b) ** 2 / 4,
        },
    )


@drill(minutes=2, points=2, easy_after=["a3_validation"], k=(4, 5, 10), n=range(40, 201, 20), settings=range(3, 10))
def folds(k: int, n: int, settings: int) -> Sum:
    return Sum(
        f"You compare {settings} models by {k}-fold cross-validation on {n} rows. How many fits is that, before "
        f"any final refit, and how many rows does each train on?",
        [settings * k, n - len(ll.k_folds(n, k, seed=0)[0])],
        f"Each of the {settings} models is fitted once for each of the {k} folds, to all but that fold's "
        f"{n // k} rows.",
        {
            worth(0.5, "One fold is held out, and all the others train."): [settings * k, n // k],
            worth(0.5, "Every model needs a fit for every fold."): [k, n - n // k],
        },
    )


@drill(minutes=4, points=4, tests=["a3_validation"], a=range(0, 5), b=range(5, 9), c=range(9, 14))
def leave_one_out(a: int, b: int, c: int) -> Sum:
    t = np.array([a, b, c])
    left_out = np.array([t[n] - ll.least_squares([1, 1], np.delete(t, n))[0] for n in range(3)])
    return Sum(
        f"Find the leave-one-out mean squared error of a constant fitted by least squares to the "
        f"targets $({a}, {b}, {c})$.",
        np.mean(left_out**2),
        f"Each target less the mean of the other two gives ${a - (b + c) / 2:g}$, ${b - (a + c) / 2:g}$ and "
        f"${c - (a + b) / 2:g}$. Average their squares.",
        {
            worth(0, "That is the training error: each target helped to predict itself."): t.var(),
            worth(0.75, "That is the sum. Divide by the number of rows."): left_out @ left_out,
        },
    )


@drill(minutes=1, points=1, r=range(2, 20), tenths=(2, 4, 6, 8))
def shortcut(r: int, tenths: int) -> Sum:
    h = tenths / 10
    return Sum(
        f"In a least-squares fit, a row has residual ${r}$ and leverage $H_{{nn}} = {h}$. "
        "What is its residual when it is left out of the fit?",
        r / (1 - h),
        f"It is $r_n/(1 - H_{{nn}})$, or ${r}/{1 - h:g}$.",
        {
            worth(0, "Leaving a row out moves the fit away from it, so divide."): r * (1 - h),
            "Divide by one minus the leverage.": r / h,
        },
    )


@drill(minutes=1, points=1, tests=["a3_validation"])
def winner() -> Choice:
    return Choice(
        "You try 200 models and keep the one with the least validation error. As an estimate of its error on "
        "new data, that figure tends to be:",
        "Too low",
        "The least of many noisy estimates is probably a lucky one. Report the error on rows that played no "
        "part in the choice.",
        {
            "Unbiased": "That holds for a model chosen before seeing those rows.",
            "Too high": "Taking the least favours errors that fell short by luck.",
        },
    )


@drill(minutes=2, points=2, easy_after=["a3_validation"], a=range(2, 8), b=range(3, 9), s=(2, 4, 5), other=(1, 3))
def bump(a: int, b: int, s: int, other: int) -> Sum:
    squared = a * a + b * b
    return Sum(
        rf"Each centre $x_j$ has its own width $s_j$, and $Z_{{ij}} = \exp(-\|x_i - x_j\|^2 / (2s_j^2))$. The row "
        rf"$x_1 = (1, 2)$ has $s_1 = {other}$, and $x_2 = ({1 + a}, {2 + b})$ has $s_2 = {s}$. Find $-\ln Z_{{12}}$.",
        -np.log(ll.gaussian_basis(np.array([[1, 2]]), np.array([[1 + a, 2 + b]]), s)[0]),
        f"The squared distance is ${a}^2 + {b}^2 = {squared}$. Divide by $2s_2^2 = {2 * s * s}$.",
        {
            worth(0.5, "The width is that of the centre, which is the column."): squared / (2 * other**2),
            worth(0.5, "Square the width."): squared / (2 * s),
            worth(0.25, "The distance is squared."): np.sqrt(squared) / (2 * s * s),
        },
    )


@drill(minutes=5, points=6, easy_after=["a3_validation"], a=range(1, 6), gap=(1, 3), c=range(9, 17))
def two_folds(a: int, gap: int, c: int) -> Steps:
    first, second = np.array([a, a + 2 * gap]), np.array([c, c + 4])
    low, high = (ll.least_squares([1, 1], fold)[0] for fold in (first, second))
    on_first, on_second = np.mean((first - high) ** 2), np.mean((second - low) ** 2)
    return Steps(
        f"A constant is fitted by least squares, and judged by 2-fold cross-validation. Fold 1 has the targets "
        f"${first[0]}$ and ${first[1]}$. Fold 2 has ${second[0]}$ and ${second[1]}$.",
        [
            Sum(
                "Find the mean squared error on fold 1 when it is held out.",
                on_first,
                f"Fold 2 gives the constant ${high:g}$. Average the squares of ${first[0] - high:g}$ and "
                f"${first[1] - high:g}$.",
                {
                    worth(0, "Fit to fold 2, and not to the fold that is held out."): first.var(),
                    worth(0.75, "That is the sum. Divide by the number of rows."): 2 * on_first,
                },
            ),
            Sum(
                "Find the cross-validation error: the mean squared error of all four held-out predictions.",
                (on_first + on_second) / 2,
                f"Fold 1 gives the constant ${low:g}$, whose error on fold 2 is ${on_second:g}$. Average that with "
                f"${on_first:g}$.",
                {
                    worth(0.25, "That is fold 2 alone. Every fold counts."): on_second,
                    worth(0.75, "Average the two folds' errors."): on_first + on_second,
                },
            ),
            Sum(
                "Cross-validation is over, and you make the final fit. Which constant do you put to use?",
                ll.least_squares(np.ones(4), [*first, *second]),
                f"Refit to all four rows, whose targets add up to ${first.sum() + second.sum()}$.",
                {worth(0, "That uses fold 1 alone."): low, worth(0, "That uses fold 2 alone."): high},
            ),
        ],
    )


@drill(minutes=2, points=2, easy_after=["a3_validation"], best=range(3, 7), least=range(3, 7), gap=(1, 2), unit=(1, 2))
def error_curves(best: int, least: int, gap: int, unit: int) -> Sum:
    steps = np.arange(1, 8)
    widths, validation = unit * steps, least + abs(steps - best)
    training = np.where(steps < best, (least - gap) * steps / best, validation - gap)

    def draw(ax: Axes) -> None:
        ax.plot(widths, training, "s--", color="grey", label="training")
        ax.plot(widths, validation, "o-", color="black", label="validation")
        ax.set(xlabel="width", ylabel="mean squared error", xticks=widths, yticks=range(13), ylim=(0, 12))
        ax.grid()
        ax.legend(loc="upper center", ncols=2)

    return Sum(
        "The figure shows the errors of an RBF model at seven widths. Give the width that you should choose, then by "
        "how much its training error falls short of its validation error.",
        [widths[validation.argmin()], gap],
        f"The validation error is least at the width ${unit * best}$. It is ${least}$ there, and the training error "
        f"is ${least - gap}$.",
        {
            worth(0, "Training error cannot choose a width."): [unit, validation[0] - training[0]],
            worth(0.5, "That is the validation error. Take off the training error."): [unit * best, least],
        },
        figure=Figure(
            draw,
            f"At the widths {widths.tolist()}, the training errors are {training.round(1).tolist()} and the "
            f"validation errors are {validation.tolist()}.",
        ),
    )


@drill(minutes=3, points=3, tests=["a3_validation"], n=range(20, 101, 10), m=range(3, 11))
def brackets(n: int, m: int) -> Sum:
    return Sum(
        rf"$\Phi$ is ${n} \times {m}$, and $w$ is a vector. Count the multiplications in $(\Phi^\top\Phi)w$, then in "
        r"$\Phi^\top(\Phi w)$. Use the usual matrix product, and make no use of symmetry.",
        [n * m * m + m * m, 2 * n * m],
        rf"An $a \times b$ matrix times a $b \times c$ matrix takes $abc$. So the first takes ${n * m * m} + {m * m}$, "
        rf"and the second ${n * m} + {n * m}$.",
        {
            worth(0.75, "The first also multiplies by $w$."): [n * m * m, 2 * n * m],
            worth(0.5, rf"$\Phi^\top\Phi$ is ${m} \times {m}$."): [n * n * m + n * n, 2 * n * m],
            worth(0.5, "The second has two products."): [n * m * m + m * m, n * m],
        },
    )


@drill(minutes=6, points=6, n=range(5, 61))
def left_out_mean(n: int) -> Derivation:
    return Derivation(
        rf"A constant fitted by least squares to ${n}$ targets is their mean, $m$. Write the mean of the targets other "
        r"than $t_n$ in terms of $m$ and $t_n$. Hence derive the ratio of the leave-one-out mean squared error to the "
        r"training mean squared error, which is not zero.",
        rf"The others have the mean $({n}m - t_n)/{n - 1}$. Taking that from $t_n$ leaves "
        rf"$\frac{{{n}}}{{{n - 1}}}(t_n - m)$. Every residual grows by this factor, so the ratio is $({n}/{n - 1})^2$.",
        [
            f"Writes the mean of the others as $({n}m - t_n)/{n - 1}$.",
            f"Shows that each residual grows by the factor ${n}/{n - 1}$.",
            f"Squares and averages, to get $({n}/{n - 1})^2$.",
        ],
    )


@drill(minutes=4, points=4, easy_after=["a3_validation"], d=range(2, 10), k=(10, 20, 25), slip=range(4))
def baseline_slip(d: int, k: int, slip: int) -> Steps:
    n = 4 * k
    return find_the_slip(
        f"The NumPy array t holds {n} sorted targets, and rng is a random generator. This code should hold out {k} "
        "rows at random, fit a constant to the others, and find its mean squared error on the held-out rows.",
        [],
        [
            Line(f"order = rng.permutation({n})", f"order = np.arange({n})", "Sorted rows must be shuffled."),
            Line(
                f"held, kept = order[:{k}], order[{k}:]",
                f"held, kept = order[:{k}], order[:-{k}]",
                "No row may be both held out and kept.",
            ),
            Line("constant = t[kept].mean()", "constant = t.mean()", "The fit may see only the rows that are kept."),
            Line(
                "error = np.mean((t[held] - constant) ** 2)",
                "error = np.mean(t[held] - constant) ** 2",
                "Each residual is squared before the mean is taken.",
            ),
        ],
        slip,
        Sum(
            f"Suppose that the kept targets have the mean 30. Five held-out targets are {30 + d}, and the rest are 30. "
            "What error does the mended code find?",
            5 * d * d / k,
            f"Five residuals are ${d}$ and the rest are 0, so it is ${5 * d * d}/{k}$.",
            {"Square before taking the mean.": (5 * d / k) ** 2, worth(0.5, "That is the sum."): 5 * d * d},
        ),
    )


DRILLS: list[Drill] = [
    held_out,
    folds,
    leave_one_out,
    shortcut,
    bump,
    two_folds,
    error_curves,
    brackets,
    left_out_mean,
    baseline_slip,
    winner,
]
