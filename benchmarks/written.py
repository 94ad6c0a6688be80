"""Made-up a2 notebooks with their own code, labels and written answers, and the marks that they deserve."""

import random
import textwrap

from lecture_course.commands._made_up import completed
from tests.checks.corpus import ANSWERS

A2 = "a2_bases"
RIGHT, MAKES_A_POINT = 0.8, 0.8  # the chances that a function is right, and that a text earns a given rubric item
POINTS = {
    "explain_degrees": [
        [
            "The training error cannot rise, since each basis contains the one before.",
            "A polynomial of degree $p + 1$ can set $w_{p+1} = 0$, so the training error never grows.",
            "More columns only enlarge the span of $Z$, so $\\|y - Zw\\|^2$ can only fall.",
        ],
        [
            "Past degree 3 the test error stalls, because the new terms fit noise.",
            "The test error creeps back up at high degrees: that is *overfitting*.",
            "High powers follow the noise of the training rows, which does not help on new ones.",
        ],
    ],
    "explain_basis": [
        [
            "My basis is $1, x, x^2, x^3, \\sin 5x, \\cos 5x$.",
            "I used a cubic, and a sine and a cosine with $\\omega = 5$.",
            "The columns are the powers up to 3, then $\\sin(5x)$ and $\\cos(5x)$.",
        ],
        [
            "The residuals of a cubic have about 16 peaks in a range of 20.",
            "I searched over frequencies, and kept the one with the least training error.",
            "A plot of the residuals shows a period near $1.26$.",
        ],
    ],
}
PADDING = ["Both errors fall at first.", "I tried several things.", "The table shows this.", "It took a few runs."]
# The corpus's models may be objects, dicts or functions, so the reports begin by finding their predict.
AS_MODEL = """fit = {}
m = SimpleNamespace(predict=fit["predict"] if isinstance(fit, dict) else getattr(fit, "predict", fit))"""
ERRORS = [
    'a, b = meanSquaredError(m, {0}, y), meanSquaredError(m, {1}, ytest)\nprint(f"{3} {{a:.{2}f}}, {4} {{b:.{2}f}}")',
    'print("{3}", round(meanSquaredError(m, {0}, y), {2}))\nprint("{4}", round(meanSquaredError(m, {1}, ytest), {2}))',
    'for name, rows, t in [("{3}", {0}, y), ("{4}", {1}, ytest)]:\n'
    "    print(name, np.mean((np.ravel(m.predict(rows)) - t) ** 2))",
]
OWN_PLOT = """grid = np.linspace({0}.min(), {0}.max(), {2}).reshape(-1, *{0}.shape[1:])
plt.scatter({0}, y, color="{3}")
plt.plot(grid, np.ravel(m.predict(grid)), "k")
plt.gca().set(title="{1}", xlabel="{4}", ylabel="{5}")
plt.show()"""
TABLE = """print("{3}", "{4}", "{5}")
for d in range(11):
{2}
    print({0}d, round(meanSquaredError(m, x, y), {1}), round(meanSquaredError(m, xtest, ytest), {1}))"""
# Each student words a label or a title by choosing one part from each list.
ROWS = [("train", "test"), ("Train", "Test"), ("training", "test"), ("Training", "Testing"), ("In-sample", "Held-out")]
LABEL = [["{}", "{} error", "{} MSE", "{} loss", "MSE on {}", "{} set error"], ["", ":", " =", " is"]]
TITLE = [
    ["", "My ", "The ", "Q2: ", "Plot of the ", "Final "],
    ["fit", "model", "least squares fit", "regression", "prediction", "fitted curve", "result"],
    ["", " and data", " on the training set", " vs. x", " (training rows)", " over the points"],
]
AXES = [("", ""), ("x", "y"), ("X", "y"), ("input", "target"), ("feature", "response")]
COMMENTS = ["fit the model", "errors, then the plot", "report", "as in the lecture", "not sure that this is right"]


def submission(course, number):
    """The notebook, and for each hand-marked cell the numbers of the rubric items that it earns."""
    rng, changes, is_right = random.Random(number), {}, {}
    for name in ("leastSquaresBias", "polyBasis", "leastSquaresBasis", "leastSquaresPeriodic"):
        is_right[name] = rng.random() < RIGHT
        pool = [a for a in ANSWERS if (a.assignment, a.name) == (A2, name) and (a.hint is None) == is_right[name]]
        changes[name] = rng.choice([answer.code for answer in pool if answer.hint != "library"])
    label = _worded(rng, LABEL)
    labels = [label.format(rows) for rows in rng.choice(ROWS)]
    changes["report_bias"] = _report(rng, labels, "leastSquaresBias", "X", "Xtest")
    changes["report_periodic"] = _report(rng, labels, "leastSquaresPeriodic", "x", "xtest")
    fit = textwrap.indent(AS_MODEL.format("leastSquaresBasis(x, y, d)"), "    ")
    heading = [rng.choice(["degree", "Degree", "deg", "p"]), *labels]
    changes["table_degrees"] = TABLE.format(rng.choice(["", '"degree", ']), rng.choice([1, 2, 3]), fit, *heading)
    earned = {}
    for name, points in POINTS.items():
        earned[name] = [item for item in (1, 2) if rng.random() < MAKES_A_POINT]
        sentences = [rng.choice(points[item - 1]) for item in earned[name]]
        changes[name] = " ".join([rng.choice(PADDING), *sentences, f"(This is made-up answer {number}.)"])
    return completed(course, A2, changes), earned


def _worded(rng, parts):
    return "".join(map(rng.choice, parts))


def _report(rng, labels, function, train, test):
    title = _worded(rng, TITLE)
    plot = f'plotFit(m, {train}, y, "{title}")'
    if rng.random() < 0.3:
        colour = rng.choice(["red", "blue", "grey"])
        plot = OWN_PLOT.format(train, title, rng.choice([200, 1000]), colour, *rng.choice(AXES))
    return "\n".join(
        [
            f"# {rng.choice(COMMENTS)}" if rng.random() < 0.3 else "",
            AS_MODEL.format(f"{function}({train}, y)"),
            rng.choice(ERRORS).format(train, test, rng.choice([1, 2, 4]), *labels),
            plot,
        ]
    )
