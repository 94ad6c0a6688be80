"""Practice on vectors, gradients and quadratics."""

import numpy as np
from matplotlib.axes import Axes

import lecture_lib as ll

from ..questions import Choice, Derivation, Drill, Figure, Steps, Sum, drill, worth
from ..slipped_code import Line, find_the_slip

A1 = ["a1_quadratics"]


@drill(minutes=1, a=range(3, 13), b=range(3, 13))
def norms(a: int, b: int) -> Sum:
    v = [a, -b, 2]
    return Sum(
        rf"For $v = ({a}, -{b}, 2)$, find $\|v\|_1$ and then $\|v\|_\infty$.",
        [np.linalg.norm(v, 1), np.linalg.norm(v, np.inf)],
        rf"The sizes of the entries are ${a}$, ${b}$ and $2$. The first norm is their sum, and the second is the "
        rf"largest.",
        {
            "A norm uses each entry's size, so drop the minus sign first.": [a - b + 2, max(a, 2)],
            worth(0.5, "Those are in the other order."): [max(a, b), a + b + 2],
        },
    )


@drill(minutes=3, easy_after=A1, a=range(2, 7), b=range(2, 7), c=range(2, 6))
def gradient(a: int, b: int, c: int) -> Sum:
    A, w = np.array([[a, b], [0, 1]]), np.array([1, c])
    return Sum(
        rf"The rows of $A$ are $({a}, {b})$ and $(0, 1)$. Find the two entries of the gradient of $w^\top A w$ "
        rf"at $w = (1, {c})$.",
        (A + A.T) @ w,
        rf"The gradient is $(A + A^\top)w$. That matrix has rows $({2 * a}, {b})$ and $({b}, 2)$. Multiply each "
        rf"by $(1, {c})$.",
        {
            "$2Aw$ is the gradient only when $A$ is symmetric.": 2 * A @ w,
            "That is $Aw$, but $w$ appears twice in the function.": A @ w,
        },
    )


@drill(minutes=2, tests=A1, a=range(2, 10), b=range(1, 13))
def chain_rule(a: int, b: int) -> Sum:
    return Sum(
        rf"Find the two entries of the gradient of $\frac12 ({a}w_1 - w_2 - {b})^2$ at $w = (2, 1)$.",
        (2 * a - 1 - b) * np.array([a, -1]),
        rf"The bracket is ${2 * a - 1 - b}$ there. Multiply it by the bracket's own gradient, $({a}, -1)$.",
        {
            worth(0.5, "The half cancels the 2 from the square."): 2 * (2 * a - 1 - b) * np.array([a, -1]),
            "Multiply by the gradient of the bracket too.": [2 * a - 1 - b] * 2,
        },
    )


@drill(minutes=2, easy_after=A1, a=range(1, 11), b=range(2, 12))
def minimiser(a: int, b: int) -> Sum:
    return Sum(
        rf"Which number $w$ minimises $\frac12 (w - {b})^2 + \frac12 (2w - {a})^2$?",
        ll.least_squares([1, 2], [b, a]),
        rf"The derivative is $(w - {b}) + 2(2w - {a})$. It is zero where $5w = {b + 2 * a}$, and the second "
        rf"derivative, $5$, is positive.",
        {
            "The chain rule brings a factor 2 out of the second bracket.": (a + b) / 3,
            "That averages the two terms' minimisers, but the second term is steeper.": (b + a / 2) / 2,
        },
    )


@drill(minutes=2)
def flat() -> Choice:
    return Choice(
        r"$A$ is a symmetric $2 \times 2$ matrix with eigenvalues $3$ and $0$. How many minimisers has "
        r"$\frac12 w^\top A w - b^\top w$?",
        "None or infinitely many, depending on $b$",
        "Along the eigenvector of $0$ the function is linear. If $b$ has a part in that direction, it falls "
        "for ever. If not, it is level, and a whole line of points ties.",
        {
            "Exactly one": "That needs every eigenvalue to be positive.",
            "Infinitely many, whatever $b$ is": "The linear term can tilt the flat direction.",
        },
    )


@drill(minutes=3, easy_after=A1, a=range(2, 7), b=range(2, 7), c=range(2, 6))
def products(a: int, b: int, c: int) -> Steps:
    A, x = np.array([[a, b], [1, c]]), np.array([1, 2])
    form = Sum(
        r"Find $x^\top Ax$.",
        x @ A @ x,
        rf"$Ax = ({a + 2 * b}, {1 + 2 * c})$. Take its inner product with $x$.",
        {"The entries off the diagonal count too.": a + 4 * c, r"That sums $Ax$. Multiply by $x^\top$.": sum(A @ x)},
    )
    trace = Sum(
        r"Find $\operatorname{Tr}(A^\top A)$.",
        np.trace(A.T @ A),
        rf"The diagonal of $A^\top A$ holds the columns' squared lengths, ${a * a + 1}$ and ${b * b + c * c}$.",
        {
            r"That is $\operatorname{Tr}(AA)$, with no transpose.": np.trace(A @ A),
            worth(0, "A matrix product is not taken entry by entry."): a * a + c * c,
        },
    )
    return Steps(f"The rows of $A$ are $({a}, {b})$ and $(1, {c})$, and $x$ is the column $(1, 2)$.", [form, trace])


@drill(minutes=6, easy_after=A1, d=range(4, 8), c=(2, 3), p=range(2, 6), q=range(-3, 0))
def bowl(d: int, c: int, p: int, q: int) -> Steps:
    A, Q = np.array([[d, 2 * c], [0, d]]), np.array([[d, c], [c, d]])
    b = Q @ [p, q]
    lowest = np.linalg.solve(Q, b)
    hessian = Sum(
        "Find the entry in row 1 and column 2 of the Hessian of $f$.",
        Q[0, 1],
        rf"The Hessian is $Q = \frac12(A + A^\top)$, with rows $({d}, {c})$ and $({c}, {d})$.",
        {r"The Hessian is $\frac12(A + A^\top)$, not $A$ or $A + A^\top$.": 2 * c, worth(0, "That is $A_{21}$."): 0},
    )
    place = Sum(
        "Find the two entries of the minimiser.",
        lowest,
        f"The gradient $Qx - b$ is zero where ${d}x_1 + {c}x_2 = {b[0]}$ and ${c}x_1 + {d}x_2 = {b[1]}$.",
        {
            "That solves $Ax = b$, but $A$ is not symmetric.": np.linalg.solve(A, b),
            worth(0.5, "The gradient is $Qx - b$, so solve $Qx = b$."): -lowest,
        },
    )
    height = Sum(
        "Find the least value of $f$.",
        -b @ lowest / 2,
        rf"At the minimiser $x^\top Ax = x^\top Qx = b^\top x = {b @ [p, q]}$, so $f = -\frac12 b^\top x$.",
        {"The quadratic term counts too.": -b @ lowest, worth(0.5, "The linear term is subtracted."): 1.5 * b @ lowest},
    )
    return Steps(
        rf"Let $f(x) = \frac12 x^\top Ax - b^\top x$, where the rows of $A$ are $({d}, {2 * c})$ and $(0, {d})$, and "
        f"$b = ({b[0]}, {b[1]})$.",
        [hessian, place, height],
    )


@drill(minutes=6, easy_after=A1, k=range(2, 11), m=range(2, 11))
def derive_minimiser(k: int, m: int) -> Derivation:
    return Derivation(
        rf"Let $f(x) = \|x - {m}u\|^2 + {k}\|Bx\|^2$, where $u$ is a fixed vector and $B$ a fixed matrix. Derive the "
        "gradient and the Hessian in matrix notation. Show that $f$ has exactly one minimiser, and give it.",
        rf"Multiplying out, $f = x^\top(I + {k}B^\top B)x - {2 * m}u^\top x$ plus a constant. The matrix is symmetric, "
        rf"so the gradient is $2(I + {k}B^\top B)x - {2 * m}u$ and the Hessian is $H = 2I + {2 * k}B^\top B$. For "
        rf"$z \ne 0$, $z^\top Hz = 2\|z\|^2 + {2 * k}\|Bz\|^2 > 0$. So $H$ is positive definite, and the one minimiser "
        rf"is where the gradient is zero: $x = {m}(I + {k}B^\top B)^{{-1}}u$.",
        [
            rf"Finds the gradient $2(x - {m}u) + {2 * k}B^\top Bx$ and the Hessian $2I + {2 * k}B^\top B$.",
            "Shows that the Hessian is positive definite, whatever $B$ is.",
            "Sets their gradient to zero and solves for $x$, with the inverse on the left.",
        ],
    )


@drill(minutes=3, tests=A1, p=range(-2, 3), q=range(-2, 3), across=(-2, -1, 1, 2), up=(-2, -1, 1, 2))
def contours(p: int, q: int, across: int, up: int) -> Sum:
    def draw(ax: Axes) -> None:
        x1, x2 = np.meshgrid(*2 * [np.linspace(-5, 5, 101)])
        ax.contour(x1, x2, (x1 - p) ** 2 + 3 * (x2 - q) ** 2, [1, 4, 9, 16], colors="0.4")
        ax.plot(p, q, "k+", p + across, q + up, "ko", markersize=8)
        ax.set(xlabel="$x_1$", ylabel="$x_2$", xticks=range(-5, 6), yticks=range(-5, 6))
        ax.grid(alpha=0.4)

    return Sum(
        "The figure shows contours of $f(x) = (x_1 - p)^2 + 3(x_2 - q)^2$. The cross marks their centre. Both it and "
        "the dot have whole coordinates. Find the two entries of the gradient of $f$ at the dot.",
        [2 * across, 6 * up],
        f"The centre is $(p, q) = ({p}, {q})$, and the dot is at $({p + across}, {q + up})$. The gradient is "
        "$(2(x_1 - p), 6(x_2 - q))$.",
        {
            worth(0.5, "The gradient points uphill, away from the centre."): [-2 * across, -6 * up],
            worth(0.5, "Each square brings down a factor 2."): [across, 3 * up],
            "The second direction is three times as steep.": [2 * across, 2 * up],
        },
        figure=Figure(draw, f"Ellipses around a cross at ({p}, {q}), and a dot at ({p + across}, {q + up})."),
    )


@drill(minutes=4, tests=A1, a=range(2, 8), b=range(2, 8), slip=range(3))
def difference_code(a: int, b: int, slip: int) -> Steps:
    return find_the_slip(
        r"This code should estimate $\partial f/\partial x_1$ at $x$ by a central difference with step $h$, where "
        r"$x_1$ is the first entry of $x$.",
        ["f = lambda x: x[0] ** 2 * x[1]", f"x, h = np.array([{a}.0, {b}.0]), 0.5"],
        [
            Line("step = h * np.array([1, 0])", "step = h * np.array([1, 1])", "The step moves the first entry alone."),
            Line("rise = f(x + step) - f(x - step)", "rise = f(x + step) - f(x)", "We step to both sides of $x$."),
            Line("slope = rise / (2 * h)", "slope = rise / 2 * h", "We divide by the whole distance, $2h$."),
        ],
        slip,
        Sum(
            "What is `slope` once the slip is mended?",
            2 * a * b,
            rf"It is ${b}({a + 0.5}^2 - {a - 0.5}^2)/1$. As $f$ is quadratic in $x_1$, that is exactly $2x_1x_2$.",
            {"That is the slope along the second entry.": a * a, "That difference is one-sided.": b * (2 * a + 0.5)},
        ),
    )


DRILLS: list[Drill] = [
    norms,
    products,
    gradient,
    chain_rule,
    contours,
    difference_code,
    minimiser,
    bowl,
    derive_minimiser,
    flat,
]
