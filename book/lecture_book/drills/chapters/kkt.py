"""Practice on multipliers and KKT."""

import numpy as np
from matplotlib.axes import Axes

import lecture_lib as ll

from ..questions import Choice, Derivation, Drill, Figure, Steps, Sum, drill, worth
from ..slipped_code import Line, find_the_slip


@drill(minutes=3, points=3, easy_after=["a6_sparsity"], a=(2, 3, 7), c=range(3, 31))
def equality(a: int, c: int) -> Sum:
    return Sum(
        f"Minimise $x_1^2 + x_2^2$ subject to ${a}x_1 - x_2 = {c}$. Give $x_1$, then $x_2$.",
        ll.least_squares([[a, -1]], [c]),
        f"The two gradients are parallel at the solution, so $x = k({a}, -1)$. The constraint gives "
        f"${a * a + 1}k = {c}$.",
        {
            worth(0, "That is feasible, but the gradients are not parallel there."): [c / a, 0],
            worth(0.75, "Check the sign of $x_2$ in the constraint."): [a * c / (a * a + 1), c / (a * a + 1)],
        },
    )


@drill(minutes=3, points=3, tests=["a6_sparsity"], t=range(7, 25), radius=range(2, 7))
def kkt_point(t: int, radius: int) -> Sum:
    w, lam = ll.ridge_budget([1], [t], radius**2)
    return Sum(
        rf"Minimise $f = \frac12 (w - {t})^2$ subject to $g = \frac12 ({radius**2} - w^2) \ge 0$, with the "
        r"Lagrangian $f - \lambda g$. Give $w$, then $\lambda$.",
        [w[0], lam],
        rf"The free minimiser, ${t}$, breaks the constraint, so it is active and $w = {radius}$. Stationarity says "
        rf"$w - {t} = -\lambda w$.",
        {
            worth(0.5, "Here the multiplier cannot be negative. Check the signs."): [radius, -lam],
            worth(0, "That point breaks the constraint."): [t, 0],
            worth(0.5, "The derivative of $g$ is $-w$, not $-1$."): [radius, t - radius],
        },
    )


@drill(minutes=2, points=2, easy_after=["a6_sparsity"], w=range(2, 13), lam=range(1, 8))
def budget(w: int, lam: int) -> Sum:
    t = w * (1 + lam)
    return Sum(
        rf"For which $\eta$ does minimising $\frac12 (w - {t})^2$ subject to $w^2 \le \eta$ give the same $w$ as "
        rf"minimising $\frac12 (w - {t})^2 + \frac{{{lam}}}{{2}} w^2$?",
        ll.ridge([1], [t], lam) ** 2,
        f"The penalised solution is $w = {t}/{1 + lam}$. The matching budget is its square.",
        {
            worth(0.5, "That is $w$. The budget is on its square."): t / (1 + lam),
            worth(0, "That is the square of the unpenalised solution."): t * t,
        },
    )


@drill(minutes=1, points=1, best=range(10, 30), lam=range(2, 10))
def price(best: int, lam: int) -> Sum:
    return Sum(
        rf"Under $g(x) \ge 0$ the least $f$ is ${best}$, with multiplier $\lambda = {lam}$ in "
        rf"$f - \lambda g$. To first order, what is the least $f$ under $g(x) + 0.1 \ge 0$?",
        best - lam / 10,
        rf"The multiplier is the shadow price: relaxing the constraint by $u$ lowers the minimum by about "
        rf"$\lambda u$. That gives ${best} - 0.1 \cdot {lam}$.",
        {
            "A looser constraint cannot raise the minimum.": best + lam / 10,
            worth(0.5, "That is the size of the change. Give the new minimum."): lam / 10,
        },
    )


@drill(minutes=1, points=1)
def sufficient() -> Choice:
    return Choice(
        "A point meets the KKT conditions of a problem that is not convex. What follows?",
        "It is feasible, but may not be a minimum",
        r"Minimise $-x^2$ subject to $1 - x^2 \ge 0$. The point $0$ meets every condition with $\lambda = 0$, and "
        r"is the maximum.",
        {
            "It is a global minimum": "That needs more, such as convexity.",
            "It is at least a local minimum": "Gradients also vanish at maxima and saddles.",
        },
    )


@drill(minutes=5, points=6, easy_after=["a6_sparsity"], in_book=False, p=range(1, 7), q=range(1, 7), k=range(2, 6))
def half_plane(p: int, q: int, k: int) -> Steps:
    b = p + 2 * q + 5 * k
    step = ll.least_squares([[1, 2]], [b - p - 2 * q])
    return Steps(
        rf"Minimise $f = \frac12 (x_1 - {p})^2 + \frac12 (x_2 - {q})^2$ subject to $g = x_1 + 2x_2 - b \ge 0$, with "
        r"the Lagrangian $f - \lambda g$.",
        [
            Sum(
                rf"Find $\lambda$ when $b = {b}$.",
                step[0],
                rf"The free minimiser has $g = {-5 * k}$, so the constraint is active. Stationarity gives "
                rf"$x = ({p} + \lambda, {q} + 2\lambda)$, and then $g = 0$ gives $5\lambda = {5 * k}$.",
                {worth(0.5, "Check the sign in the Lagrangian."): -k, r"$\nabla g$ has the squared length 5.": 5 * k},
            ),
            Sum(
                "Find $x_2$ for the same $b$.",
                q + step[1],
                rf"It is ${q} + 2\lambda$.",
                {
                    worth(0, "The free minimiser is not feasible."): q,
                    r"Move along $\nabla g$, not against it.": q - 2 * k,
                },
            ),
            Sum(
                rf"Find $\lambda$ when $b = {b - 10 * k}$ instead.",
                0,
                rf"The free minimiser has $g = {5 * k} > 0$, so it is the solution. Slackness gives $\lambda = 0$.",
                {"That treats the constraint as an equality.": -k, worth(0, "Is the constraint active?"): k},
            ),
        ],
    )


@drill(minutes=2, points=2, at=range(2, 6), lam=range(2, 7), least=range(2, 7))
def price_figure(at: int, lam: int, least: int) -> Sum:
    u, start = np.linspace(0, at + 0.3, 50), least + lam * at

    def draw(ax: Axes) -> None:
        ax.plot(u, least - lam * (u - at) + lam * (u - at) ** 2 / (2 * at), color="black", label="least $f$")
        ax.plot(u, start - lam * u, "--", color="grey", label="tangent")
        ax.plot([0, at], [start, least], "o", color="black", clip_on=False)
        ax.set(xlabel="$u$", xlim=(0, u[-1]), ylim=(0, None), xticks=range(at + 1), yticks=[0, least, start])
        ax.grid()
        ax.legend(loc="upper right")

    return Sum(
        r"We minimise $f(x)$ subject to $g(x) + u \ge 0$, with the Lagrangian $f - \lambda (g + u)$. The figure shows "
        rf"the least $f$ against $u$, and its tangent at $u = {at}$. Find $\lambda$ at $u = {at}$.",
        lam,
        rf"The multiplier is the minimum's rate of fall. The tangent falls by ${lam * at}$ over a run of ${at}$.",
        {
            worth(0.5, "That is the slope. The multiplier is its negative."): -lam,
            "Divide the fall by the run.": lam * at,
            worth(0, "That is the minimum itself."): least,
        },
        figure=Figure(draw, f"A falling curve. Its tangent at ({at}, {least}) meets the vertical axis at {start}."),
    )


@drill(minutes=6, points=6, tests=["a6_sparsity"], a=range(2, 8), k=range(1, 11))
def weighted_split(a: int, k: int) -> Derivation:
    c = k * (a + 1)
    return Derivation(
        rf"Minimise $f = \frac12 (x_1^2 + {a}x_2^2)$ subject to $g = x_1 + x_2 - {c} \ge 0$, with the Lagrangian "
        r"$f - \lambda g$. Derive $x$ and $\lambda$ from the KKT conditions, and say why $x$ is a global minimum.",
        rf"Stationarity gives $x_1 = \lambda$ and ${a}x_2 = \lambda$. If $\lambda = 0$ then $x = 0$, which is not "
        rf"feasible. So slackness gives $g = 0$, whence $\lambda = {a * k}$ and $x = ({a * k}, {k})$. As $f$ is convex "
        "and $g$ is linear, the conditions are sufficient.",
        [
            rf"Finds $x_1 = \lambda$ and ${a}x_2 = \lambda$ from stationarity.",
            rf"Rules out $\lambda = 0$, and solves $g = 0$ for $\lambda = {a * k}$ and $x = ({a * k}, {k})$.",
            "Says that the conditions suffice because $f$ is convex and $g$ is linear.",
        ],
    )


@drill(minutes=4, points=4, tests=["a6_sparsity"], c=range(8, 15), b=range(2, 7), slip=range(4))
def conditions_slip(c: int, b: int, slip: int) -> Steps:
    return find_the_slip(
        rf"We minimise $f = \frac12 (x - {c})^2$ subject to $g = {b} - x \ge 0$, with the Lagrangian $f - \lambda g$. "
        "Each line should test one KKT condition at the numbers x and lam. Ignore rounding.",
        [],
        [
            Line(
                f"stationary = x - {c} + lam == 0",
                f"stationary = x - {c} - lam == 0",
                r"The derivative of $g$ is $-1$, so that of $-\lambda g$ is $\lambda$.",
            ),
            Line(f"feasible = x <= {b}", f"feasible = x < {b}", "A point with $g = 0$ is feasible."),
            Line("right_sign = lam >= 0", "right_sign = lam > 0", "The multiplier may be zero, but not negative."),
            Line(
                f"slackness = lam == 0 or x == {b}",
                f"slackness = lam == 0 and x == {b}",
                r"For $\lambda g = 0$, one factor of zero is enough.",
            ),
        ],
        slip,
        Sum(
            r"Which $\lambda$ passes all four mended tests, with the right $x$?",
            c - b,
            rf"The free minimiser, ${c}$, is not feasible, so $x = {b}$. Stationarity gives $\lambda = {c} - {b}$.",
            {"The multiplier cannot be negative.": b - c, worth(0, "The constraint is active."): 0},
        ),
    )


DRILLS: list[Drill] = [
    equality,
    kkt_point,
    budget,
    price,
    half_plane,
    price_figure,
    weighted_split,
    conditions_slip,
    sufficient,
]
