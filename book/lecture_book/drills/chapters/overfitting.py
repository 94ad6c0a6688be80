"""Practice on overfitting."""

import numpy as np
from matplotlib.axes import Axes

import lecture_lib as ll

from ..questions import Choice, Derivation, Drill, Figure, Steps, Sum, drill, worth
from ..slipped_code import Line, find_the_slip

A2 = ["a2_bases"]


@drill(minutes=2, tests=A2, a=range(1, 10), b=range(2, 11))
def mean_square(a: int, b: int) -> Sum:
    return Sum(
        f"The residuals are $({a}, -{b}, 1, 0)$. Find the mean squared error.",
        np.mean(np.square([a, b, 1, 0])),
        f"The squares sum to ${a * a + b * b + 1}$. Divide by $4$.",
        {
            worth(0.5, "The residual of zero counts as a row too."): (a * a + b * b + 1) / 3,
            "That is the sum. Divide by the number of rows.": a * a + b * b + 1,
        },
    )


@drill(minutes=4, tests=A2, a=range(1, 7), b=range(2, 8), c=range(1, 7))
def interpolate(a: int, b: int, c: int) -> Sum:
    return Sum(
        f"A quadratic passes through $(-1, {a})$, $(0, {b})$ and $(1, {c})$. What does it predict at $x = 2$?",
        ll.polynomial_basis([2], 2) @ ll.least_squares(ll.polynomial_basis([-1, 0, 1], 2), [a, b, c]),
        f"The middle point gives $w_0 = {b}$. The other two give $w_1 = {(c - a) / 2:g}$ and "
        f"$w_2 = {(a + c) / 2 - b:g}$. The prediction is $w_0 + 2w_1 + 4w_2$.",
        {
            "That continues the last two points in a straight line.": 2 * c - b,
            "That is the least-squares line's prediction.": (a + b + c) / 3 + c - a,
        },
    )


@drill(minutes=2, n=(10, 20, 40, 50), m=range(2, 9), variance=(2, 4, 5, 10, 20))
def optimism(n: int, m: int, variance: int) -> Sum:
    return Sum(
        rf"Least squares fits {m} independent columns to {n} rows. Their span holds the true function, and the "
        rf"noise is independent with variance $\sigma^2 = {variance}$. Find the expected mean squared error on the "
        r"training targets, then on fresh targets at the same inputs.",
        [variance * (1 - m / n), variance * (1 + m / n)],
        rf"They are $\sigma^2(1 - M/N)$ and $\sigma^2(1 + M/N)$, with $M/N = {m / n:g}$.",
        {
            worth(0.5, "The fit absorbs some of the training noise, so the first is the smaller."): [
                variance * (1 + m / n),
                variance * (1 - m / n),
            ],
            worth(0.5, "The noise that the fit absorbed adds to its error on fresh targets."): [
                variance * (1 - m / n),
                variance,
            ],
        },
    )


@drill(minutes=2, bias=range(2, 7), spread=range(2, 8), noise=range(1, 6))
def decomposition(bias: int, spread: int, noise: int) -> Sum:
    return Sum(
        f"The truth at some input is $10$. Over training sets, the prediction there has mean ${10 + bias}$ and "
        f"variance ${spread}$. The noise has variance ${noise}$. Find the expected squared error on a new "
        f"target.",
        bias**2 + spread + noise,
        f"Add the squared bias, the variance and the noise: ${bias}^2 + {spread} + {noise}$.",
        {"Square the bias.": bias + spread + noise, worth(0.5, "A new target brings its own noise."): bias**2 + spread},
    )


@drill(minutes=1)
def more_data() -> Choice:
    return Choice(
        "You keep the basis and collect far more rows. Which part of the expected error goes to zero?",
        "The variance",
        "With more rows the fit depends less on which ones were drawn. It settles on the best function in the "
        "span, which may still be wrong.",
        {
            "The squared bias": "No number of rows lets a line follow a curve.",
            "The noise": "A new target is as noisy as ever.",
        },
    )


@drill(minutes=2, easy_after=A2, best=range(2, 7), floor=range(4, 8), gap=range(2, 6))
def error_curves(best: int, floor: int, gap: int) -> Steps:
    degrees = np.arange(9)
    before, after = np.maximum(best - degrees, 0), np.maximum(degrees - best, 0)
    training = floor + before - after / 2
    test = floor + gap + before + after
    solid, dashed = (training, test) if (best + floor + gap) % 2 else (test, training)

    def draw(ax: Axes) -> None:
        ax.plot(degrees, solid, "ko-", label="A", markersize=4)
        ax.plot(degrees, dashed, "ks--", label="B", markersize=4, markerfacecolor="white")
        ax.set(xlabel="degree", ylabel="mean squared error", xticks=degrees, ylim=(0, 22))
        ax.grid(alpha=0.4)
        ax.legend(loc="upper center", ncols=2)

    falling, turning = "AB" if solid is training else "BA"
    which = Choice(
        "Which curve is the training error?",
        f"Curve {falling}",
        "Each basis contains the one before, so the training error cannot rise with the degree.",
        {
            f"Curve {turning}": "That curve rises.",
            "It could be either": "One of them rises, and training error cannot.",
        },
    )
    size = Sum(
        "How many weights has the polynomial that predicts the test rows best?",
        best + 1,
        f"The test error is least at degree {best}. There is a weight for each power from $0$ to ${best}$.",
        {worth(0.5, "That is the degree. Count the bias too."): best, worth(0, "That has least training error."): 9},
    )
    listed = [", ".join(f"{error:g}" for error in curve) for curve in (solid, dashed)]
    return Steps(
        "Polynomials of degree 0 to 8 are fitted by least squares to the same rows. The figure shows their training "
        "error and their test error.",
        [which, size],
        figure=Figure(draw, f"Errors at degrees 0 to 8. Curve A: {listed[0]}. Curve B: {listed[1]}."),
    )


@drill(minutes=6, tests=A2, p=range(1, 8), more=range(1, 4), spare=range(2, 8))
def nested(p: int, more: int, spare: int) -> Derivation:
    q = p + more
    n = q + spare + 1
    return Derivation(
        f"Polynomials are fitted by least squares to {n} points with distinct inputs. Prove that degree {q} has no "
        f"more training error than degree {p}. Then give the lowest degree that has no training error whatever the "
        "targets are, with a reason. Say why that degree may still predict badly.",
        f"Give the best polynomial of degree {p} a weight of zero for each higher power. It is then a candidate at "
        f"degree {q}, whose minimum is therefore no larger. Degree {n - 1} has {n} weights, and its square design "
        "matrix is invertible at distinct inputs, so it fits any targets. With fewer columns the span misses some "
        "targets. That fit follows the noise too, which new rows do not share.",
        [
            f"Argues that the fit of degree {p} is among the candidates at degree {q}, whose fit is the best of them.",
            f"Gives degree {n - 1}, because it has {n} independent columns for {n} points.",
            "Says that the fit follows the noise in the training targets.",
        ],
    )


@drill(minutes=4, easy_after=A2, mean=range(4, 12), below=range(1, 4), above=range(4, 8), slip=range(3))
def error_code(mean: int, below: int, above: int, slip: int) -> Steps:
    t, t_test = [mean - 2, mean + 2], np.array([mean - below, mean + above])
    residuals = t_test - ll.least_squares([1, 1], t)
    return find_the_slip(
        "This code should fit a constant to the training targets by least squares, and find its mean squared error on "
        "the test targets.",
        [f"t_train = np.array({t})", f"t_test = np.array({t_test.tolist()})"],
        [
            Line("w = np.mean(t_train)", "w = np.mean(t_test)", "The fit uses the training targets alone."),
            Line("r = t_test - w", "r = t_train - w", "The residuals are those of the test targets."),
            Line("error = np.mean(r ** 2)", "error = np.mean(r) ** 2", "We square first, and then average."),
        ],
        slip,
        Sum(
            "What is `error` once the slip is mended?",
            np.mean(residuals**2),
            f"The constant is ${mean}$, so the test residuals are $-{below}$ and ${above}$. Average their squares.",
            {
                "That constant was fitted to the test targets.": np.var(t_test),
                worth(0.5, "That is the sum. Divide by the number of rows."): np.sum(residuals**2),
            },
        ),
    )


DRILLS: list[Drill] = [mean_square, error_code, error_curves, nested, interpolate, optimism, decomposition, more_data]
