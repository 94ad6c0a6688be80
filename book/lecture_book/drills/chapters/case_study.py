"""Practice on the case study, with made-up numbers."""

from typing import TYPE_CHECKING

import numpy as np

import lecture_lib as ll

from ..questions import Choice, Derivation, Drill, Figure, Steps, Sum, drill, worth
from ..slipped_code import Line, find_the_slip

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@drill(minutes=2, level=range(320, 370, 10), rise=range(2, 7), ahead=range(3, 9))
def forecast(level: int, rise: int, ahead: int) -> Sum:
    return Sum(
        f"A made-up record reads ${level}$ in year 0 and ${level + rise}$ in year 2. What does the line through "
        f"these forecast for year {2 + ahead}?",
        ll.with_bias([2 + ahead]) @ ll.least_squares(ll.with_bias([0, 2]), [level, level + rise]),
        rf"The slope is ${rise / 2:g}$ a year, which gives ${level} + {rise / 2:g} \cdot {2 + ahead}$.",
        {
            "The rise took two years, not one.": level + rise * (2 + ahead),
            "The intercept belongs to year 0, so count the years from there.": level + rise / 2 * ahead,
        },
    )


@drill(minutes=2, tests=["a2_bases"], p=range(1, 9), k=range(2, 11))
def columns(p: int, k: int) -> Sum:
    return Sum(
        f"A model has a polynomial trend of degree {p}, bias included, and {k} harmonics of the year, each with "
        f"a free phase. How many weights has it?",
        ll.polynomial_basis([0], p).size + ll.periodic_basis([0], range(1, k + 1)).size,
        f"The trend has {p + 1} columns. Each of the {k} harmonics has a sine and a cosine.",
        {"A free phase takes two columns.": p + 1 + k, worth(0.5, "Count the bias too."): p + 2 * k},
    )


@drill(minutes=3, a=range(1, 10), b=range(1, 10))
def amplitude(a: int, b: int) -> Sum:
    return Sum(
        rf"A yearly cycle is $w_1\sin 2\pi x + w_2\cos 2\pi x$, with $w_1 = {a}$ and $w_2 = -{b}$. "
        "How far is its peak above its trough? Give the square of that distance.",
        4 * (a * a + b * b),
        rf"The two terms make one wave of amplitude $\sqrt{{{a * a} + {b * b}}}$. Peak to trough is twice that, "
        rf"and its square is $4 \cdot {a * a + b * b}$.",
        {
            worth(0.5, "That squares the amplitude, which runs only from the middle to the peak."): a * a + b * b,
            "The sine and the cosine do not peak together.": 4 * (a + b) ** 2,
        },
    )


@drill(minutes=3, variance=range(2, 22, 2), tenths=range(1, 10))
def correlated(variance: int, tenths: int) -> Sum:
    rho = tenths / 10
    return Sum(
        f"Two errors each have variance ${variance}$, and their correlation is ${rho}$. Find the variance of "
        f"their mean.",
        variance * (1 + rho) / 2,
        rf"Their sum has variance $2\sigma^2 + 2\rho\sigma^2$, or ${2 * variance * (1 + rho):g}$. Halving the "
        rf"sum divides that by $4$.",
        {
            worth(0, "That holds only for uncorrelated errors."): variance / 2,
            worth(0.5, "The covariance counts twice in the variance of a sum."): variance * (2 + rho) / 4,
        },
    )


@drill(minutes=1, tests=["a3_validation"])
def second_look() -> Choice:
    return Choice(
        "The test error disappoints you, so you add a harmonic, and it improves. What is the new figure?",
        "A validation error, likely to flatter the model",
        "The test rows have now helped to choose the model. An honest test needs rows that you have not looked at.",
        {
            "An unbiased test error": "No weight was fitted to those rows, but your choice of basis was.",
            "A training error": "The weights were still fitted to other rows.",
        },
    )


@drill(minutes=6, tests=["a3_validation"], start=range(10, 60, 10), a=range(2, 6), b=range(7, 10), c=range(1, 6))
def backtest(start: int, a: int, b: int, c: int) -> Steps:
    t = start + np.cumsum([0, a, b, c])
    line = ll.least_squares(ll.with_bias([0, 1, 2]), t[:3])
    errors = np.array([b - a, c - b])
    return Steps(
        f"A made-up record reads ${t[0]}$, ${t[1]}$, ${t[2]}$ and ${t[3]}$ in years 0, 1, 2 and 3. A baseline "
        "forecasts that the latest rise will be repeated: it adds that rise to the latest reading.",
        [
            Sum(
                "Backtest the baseline on years 2 and 3, each forecast from the years before it. Find the mean "
                "squared error.",
                np.mean(errors**2),
                f"The forecasts are ${t[1] + a}$ and ${t[2] + b}$, so the errors are ${b - a}$ and ${c - b}$.",
                {
                    worth(0.5, "That is the sum, not the mean."): errors @ errors,
                    "Square before you average.": errors.mean() ** 2,
                },
            ),
            Sum(
                "A rival fits a line, with a bias, to years 0, 1 and 2 by least squares. Find its slope.",
                line[1],
                f"The centred years are $(-1, 0, 1)$, so the slope is $({t[2]} - {t[0]})/2$.",
                {"That is the rise over two years.": a + b, worth(0, "That uses only the last two years."): b},
            ),
            Sum(
                "What does that line forecast for year 3?",
                line @ [1, 3],
                rf"The line passes through the mean, ${t[:3].sum()}/3$, at year 1. Add $2 \cdot {(a + b) / 2:g}$.",
                {
                    "The line need not pass through the last point.": t[2] + line[1],
                    worth(0.5, "The mean belongs to year 1, not year 0."): t[:3].mean() + 3 * line[1],
                },
            ),
        ],
    )


@drill(minutes=4, first=(5, 6, 7), second=range(1, 5), variance=range(9, 63, 9))
def read_correlation(first: int, second: int, variance: int) -> Sum:
    one, two = first / 10, second / 10

    def draw(ax: "Axes") -> None:
        ax.bar(range(3), [1, one, two], width=0.4, color="grey", zorder=2)
        ax.set(xlabel="lag (weeks)", ylabel="autocorrelation", xticks=range(3), yticks=np.arange(11) / 10)
        ax.grid(axis="y")

    return Sum(
        f"Weekly errors each have variance ${variance}$. The figure shows their autocorrelation, in whole tenths. "
        "Find the variance of the mean of three successive errors.",
        variance * (3 + 4 * one + 2 * two) / 9,
        f"Two pairs are one week apart, and one pair is two. Each pair counts twice, so the sum has the variance "
        rf"${variance}(3 + 4 \cdot {one} + 2 \cdot {two})$. Divide by $3^2$.",
        {
            worth(0, "That holds only for uncorrelated errors."): variance / 3,
            worth(0.5, "Each covariance counts twice."): variance * (3 + 2 * one + two) / 9,
            worth(0.5, "The first and third errors are correlated too."): variance * (3 + 4 * one) / 9,
        },
        figure=Figure(draw, f"Bars of heights 1, {one} and {two} at the lags 0, 1 and 2."),
    )


@drill(minutes=4, tests=["a3_validation"], origin=range(1970, 1990), span=range(2, 6), slip=range(3))
def backtest_slip(origin: int, span: int, slip: int) -> Steps:
    end, rows = origin + span, 4 * (origin - 1960)
    return find_the_slip(
        "A record has the design matrix Phi, the targets t and the dates x, in years. This code should fit a model "
        f"to the rows before {origin}, and forecast the {span} years that start then.",
        ["x = np.arange(1960, 2000, 0.25)"],
        [
            Line(f"past = x < {origin}", f"past = x < {end}", f"The past ends before {origin}."),
            Line(
                f"ahead = (x >= {origin}) & (x < {end})",
                f"ahead = (x >= {origin}) | (x < {end})",
                "A row is forecast only if it meets both conditions on its date.",
            ),
            Line(
                "forecast = Phi[ahead] @ least_squares(Phi[past], t[past])",
                "forecast = Phi[ahead] @ least_squares(Phi[~ahead], t[~ahead])",
                "The fit uses the past alone, and no row after the years that it forecasts.",
            ),
        ],
        slip,
        Sum(
            "To how many rows is the model fitted once the code is mended?",
            rows,
            f"There are four rows in each of the {origin - 1960} years before {origin}.",
            {
                worth(0.5, f"The row at {origin} itself is forecast, not fitted."): rows + 1,
                worth(0, "A forecast cannot use the rows that come after it."): 160 - 4 * span,
            },
        ),
    )


@drill(minutes=6, tests=["a2_bases"], period=(7, 12, 24, 52), a=range(2, 7), b=range(2, 7))
def free_phase(period: int, a: int, b: int) -> Derivation:
    angle = rf"2\pi x/{period}"
    return Derivation(
        rf"A cycle is $A\sin({angle} + \theta)$, where $A > 0$ and $\theta$ are unknown. Show that it is a linear "
        rf"model with two fixed basis functions. Its two weights are fitted as ${a}$ and ${b}$. Derive $A$. "
        r"You may use $\sin(u + v) = \sin u\cos v + \cos u\sin v$.",
        rf"The cycle is $w_1\sin({angle}) + w_2\cos({angle})$, with $w_1 = A\cos\theta$ and $w_2 = A\sin\theta$. "
        r"Neither basis function involves an unknown. Since $\cos^2\theta + \sin^2\theta = 1$, we have "
        rf"$A^2 = w_1^2 + w_2^2$, and $A = \sqrt{{{a * a + b * b}}}$.",
        [
            "Expands the cycle, and names a sine and a cosine with no unknown in them as the basis.",
            r"Identifies the weights as $A\cos\theta$ and $A\sin\theta$.",
            rf"Adds their squares to find $A = \sqrt{{{a * a + b * b}}}$.",
        ],
    )


DRILLS: list[Drill] = [
    forecast,
    columns,
    amplitude,
    correlated,
    backtest,
    read_correlation,
    backtest_slip,
    free_phase,
    second_look,
]
