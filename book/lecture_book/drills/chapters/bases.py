"""Practice on linear models and bases."""

from fractions import Fraction

import numpy as np
from matplotlib.axes import Axes

import lecture_lib as ll

from ..questions import Choice, Derivation, Drill, Figure, Steps, Sum, drill, worth
from ..slipped_code import Line, find_the_slip

A2, A6 = ["a2_bases"], ["a6_sparsity"]


@drill(minutes=2, easy_after=A2, x=range(3, 10), a=range(3, 15))
def prediction(x: int, a: int) -> Sum:
    return Sum(
        rf"The model $w_0 + w_1x + w_2x^2$ has $w = ({a}, -1, 2)$. What does it predict at $x = {x}$?",
        ll.polynomial_basis([x], 2) @ [a, -1, 2],
        rf"The row of the design matrix is $(1, {x}, {x * x})$, so the prediction is "
        rf"${a} - {x} + 2 \cdot {x * x}$.",
        {
            "$w_0$ goes with the constant, not with the highest power.": a * x * x - x + 2,
            "The bias $w_0$ is missing.": 2 * x * x - x,
        },
    )


@drill(minutes=1, easy_after=A2, n=range(20, 130, 10), p=range(2, 11))
def shape(n: int, p: int) -> Sum:
    return Sum(
        f"A polynomial of degree {p} is fitted to {n} points. Give the number of rows of the design matrix, then "
        "the number of columns.",
        ll.polynomial_basis(np.arange(n), p).shape,
        f"There is a row for each point, and a column for each power from $0$ to ${p}$.",
        {
            worth(0.5, "The constant has a column too."): [n, p],
            worth(0.5, "Points are rows, and basis functions are columns."): [p + 1, n],
        },
    )


@drill(minutes=2, tests=A6, gap=range(2, 6), s=range(3, 6), centre=range(1, 10))
def bump(gap: int, s: int, centre: int) -> Sum:
    return Sum(
        f"A Gaussian basis function has centre ${centre}$ and width $s = {s}$. Find its value at $x = {centre + gap}$ "
        "in the form $e^{-z}$, and give $z$.",
        -np.log(ll.gaussian_basis([centre + gap], [centre], s)),
        rf"It is $\exp(-(x - \mu)^2/(2s^2))$, so $z = {gap**2}/{2 * s * s}$.",
        {
            worth(0.5, "The denominator is $2s^2$, not $s^2$."): gap**2 / s**2,
            "Square the width.": gap**2 / (2 * s),
        },
    )


@drill(minutes=2, low=range(1, 7), s=(2, 4, 5), x=range(17, 24))
def standardise(low: int, s: int, x: int) -> Sum:
    return Sum(
        f"The training inputs are ${low}$ and ${low + 2 * s}$. Standardise the new input ${x}$. (The variance "
        f"divides by $N$.)",
        ll.standardizer([low, low + 2 * s])([x]),
        f"The training mean is ${low + s}$ and the deviation is ${s}$, which gives $({x} - {low + s})/{s}$.",
        {
            "Divide by the deviation, not by the variance.": (x - low - s) / s**2,
            "Subtract the training mean first.": x / s,
        },
    )


@drill(minutes=1, easy_after=A2)
def linear() -> Choice:
    return Choice(
        "Which of these models is linear in its weights?",
        "$w_0 + w_1 e^x$",
        "$e^x$ is a fixed function of the input, so it is just a column of the design matrix. Each weight only "
        "multiplies a column.",
        {
            "$w_0 + e^{w_1 x}$": "$w_1$ is inside the exponential.",
            "$w_0 + x/w_1$": "It is a line in $x$, but doubling $w_1$ halves its term.",
        },
    )


@drill(minutes=3, easy_after=A2, period=(2, 4, 5, 8, 10), cycles=range(3, 7), height=range(2, 9))
def residual_wave(period: int, cycles: int, height: int) -> Sum:
    end = period * cycles

    def draw(ax: Axes) -> None:
        x = np.linspace(0, end, 150)
        noise = np.random.default_rng(0).normal(0, 0.08, len(x))
        ax.plot(x, height * (np.sin(2 * np.pi * x / period) + noise), "k.", markersize=3)
        ax.axhline(0, color="0.6", linewidth=1)
        ax.set(xlabel="$x$", ylabel="residual", xlim=(0, end), xticks=[0, end / 2, end])

    return Sum(
        r"The figure shows the residuals of a fit, which go through a whole number of cycles. To remove the pattern, "
        r"you add the columns $\sin(k\pi x)$ and $\cos(k\pi x)$. Find $k > 0$.",
        2 / period,
        rf"There are {cycles} cycles in a range of {end}, so the period is $T = {period}$, and $k\pi = 2\pi/T$.",
        {
            worth(0.5, r"A whole cycle is $2\pi$, not $\pi$."): 1 / period,
            r"That is the period $T$. The angular frequency is $2\pi/T$.": period,
        },
        figure=Figure(draw, f"Residuals that make a wave of amplitude {height}, with {cycles} peaks from 0 to {end}."),
    )


@drill(minutes=4, easy_after=A2, t=range(7, 25), gap=range(2, 7))
def add_bias(t: int, gap: int) -> Steps:
    x, targets = [1, 2], [t, t + gap]
    inner = targets[0] + 2 * targets[1]
    bare = Sum(
        "Fit $y = wx$, with no bias. Find $w$.",
        ll.least_squares(x, targets),
        rf"$w = \sum_n x_nt_n / \sum_n x_n^2 = {inner}/5$.",
        {"Divide by the sum of the squared inputs.": inner / 3, worth(0, "That line misses the origin."): gap},
    )
    biased = Sum(
        "Fit $y = w_0 + w_1x$. What does it predict at $x = 4$?",
        ll.with_bias([4]) @ ll.least_squares(ll.with_bias(x), targets),
        f"The line goes through both points, so $w_1 = {gap}$ and $w_0 = {targets[0] - gap}$.",
        {"A new row needs its bias too.": 4 * gap, "The bias is the value at 0, not at 1.": targets[0] + 4 * gap},
    )
    return Steps(
        f"Use least squares on the points $(x, t) = (1, {targets[0]})$ and $(2, {targets[1]})$.", [bare, biased]
    )


@drill(minutes=6, tests=A2, m=range(2, 12), s=range(2, 10))
def same_span(m: int, s: int) -> Derivation:
    return Derivation(
        f"Let $z = (x - {m})/{s}$. Write $v_0 + v_1z + v_2z^2$ as $w_0 + w_1x + w_2x^2$, giving each $w_j$ in terms of "
        "$v$. Then show that least squares gives the same fitted values with the basis $1, z, z^2$ as with "
        "$1, x, x^2$.",
        f"Multiplying out gives $w_0 = v_0 - ({Fraction(m, s)})v_1 + ({Fraction(m, s) ** 2})v_2$, "
        f"$w_1 = (1/{s})v_1 - ({Fraction(2 * m, s * s)})v_2$ and $w_2 = (1/{s * s})v_2$. "
        f"Putting in $x = {s}z + {m}$ likewise turns every quadratic in $x$ into one in $z$. "
        "So the two design matrices have the same column space. The fitted values are the one point of that space "
        "that is nearest to the targets.",
        [
            "Finds all three weights.",
            "Shows that every quadratic in $x$ is one in $z$ too, or that the map from $v$ to $w$ is invertible.",
            "Concludes from the equal spans that the fitted values are equal.",
        ],
    )


@drill(minutes=4, low=range(1, 7), s=(2, 4, 5), x=range(17, 22), slip=range(3))
def standardise_code(low: int, s: int, x: int, slip: int) -> Steps:
    mean = low + s
    return find_the_slip(
        "This code should standardise new inputs for a model that was fitted to standardised training inputs. "
        "(NumPy's `std` and `var` divide by $N$.)",
        [f"train = np.array([{low}, {low + 2 * s}])", f"new = np.array([{x}, {x + 6}])"],
        [
            Line("centre = train.mean()", "centre = new.mean()", "The centre is the training mean."),
            Line("scale = train.std()", "scale = train.var()", "The scale is the training deviation."),
            Line("z = (new - centre) / scale", "z = new - centre / scale", "We subtract first, and then divide."),
        ],
        slip,
        Sum(
            "What is the first entry of `z` once the slip is mended?",
            ll.standardizer([low, low + 2 * s])([x]),
            f"The training mean is ${mean}$ and the deviation is ${s}$, which gives $({x} - {mean})/{s}$.",
            {"Divide by the deviation, not by the variance.": (x - mean) / s**2, "Use the training mean.": -3 / s},
        ),
    )


DRILLS: list[Drill] = [
    prediction,
    shape,
    add_bias,
    bump,
    residual_wave,
    same_span,
    standardise,
    standardise_code,
    linear,
]
