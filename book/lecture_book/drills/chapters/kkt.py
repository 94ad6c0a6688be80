"""Practice on multipliers and KKT."""

from numpy.typing import ArrayLike

import lecture_lib as ll

from ..questions import Choice, Drill, Sum, drill


@drill(a=range(2, 5), c=range(3, 11))
def equality(a: int, c: int) -> Sum:
    return Sum(
        f"Minimise $x_1^2 + x_2^2$ subject to ${a}x_1 - x_2 = {c}$. Give $x_1$, then $x_2$.",
        ll.least_squares([[a, -1]], [c]),
        f"The two gradients are parallel at the solution, so $x = k({a}, -1)$. The constraint gives "
        f"${a * a + 1}k = {c}$.",
        {
            "That is feasible, but the gradients are not parallel there.": [c / a, 0],
            "Check the sign of $x_2$ in the constraint.": [a * c / (a * a + 1), c / (a * a + 1)],
        },
    )


@drill(t=range(2, 10), radius=range(2, 7))
def kkt_point(t: int, radius: int) -> Sum:
    w, lam = ll.ridge_budget([1], [t], radius**2)
    mistakes: dict[str, ArrayLike] = {
        "The minimiser lies on the same side of zero as the target.": [-min(t, radius), lam]
    }
    if t > radius:
        working = (
            rf"The free minimiser, ${t}$, breaks the budget, so the constraint is active and $w = {radius}$. "
            rf"Stationarity says $w - {t} = -\lambda w$."
        )
        mistakes["That point breaks the budget."] = [t, 0]
        mistakes[r"The derivative of $g$ is $-w$, not $-1$."] = [radius, t - radius]
    else:
        working = (
            rf"The free minimiser, ${t}$, is within the budget, so it is the solution. Stationarity then gives "
            rf"$\lambda = 0$."
        )
        mistakes["A multiplier cannot be negative. Is the constraint active?"] = [radius, t / radius - 1]
    return Sum(
        rf"Minimise $f = \frac12 (w - {t})^2$ subject to $g = \frac12 ({radius**2} - w^2) \ge 0$, with the "
        r"Lagrangian $f - \lambda g$. Give $w$, then $\lambda$.",
        [w[0], lam],
        working,
        mistakes,
    )


@drill(t=range(6, 13), lam=range(1, 5))
def budget(t: int, lam: int) -> Sum:
    return Sum(
        rf"Which budget $w^2 \le \eta$ on $\frac12 (w - {t})^2$ has the same solution as the penalty "
        rf"$\frac{{{lam}}}{{2}} w^2$?",
        ll.ridge([1], [t], lam) ** 2,
        f"The penalised solution is $w = {t}/{1 + lam}$. The matching budget is its square.",
        {
            "That is $w$. The budget is on its square.": t / (1 + lam),
            "That is the square of the unpenalised solution.": t * t,
        },
    )


@drill(best=range(10, 20), lam=range(2, 8))
def price(best: int, lam: int) -> Sum:
    return Sum(
        rf"Under $g(x) \ge 0$ the least $f$ is ${best}$, with multiplier $\lambda = {lam}$ in "
        rf"$f - \lambda g$. To first order, what is the least $f$ under $g(x) + 0.1 \ge 0$?",
        best - lam / 10,
        rf"The multiplier is the shadow price: relaxing the constraint by $u$ lowers the minimum by about "
        rf"$\lambda u$. That gives ${best} - 0.1 \cdot {lam}$.",
        {
            "A looser constraint cannot raise the minimum.": best + lam / 10,
            "That is the size of the change. Give the new minimum.": lam / 10,
        },
    )


sufficient = Choice(
    "A point meets the KKT conditions of a problem that is not convex. What follows?",
    "It is feasible, but may not be a minimum",
    r"Minimise $-x^2$ subject to $1 - x^2 \ge 0$. The point $0$ meets every condition with $\lambda = 0$, and "
    r"is the maximum.",
    {
        "It is a global minimum": "That needs more, such as convexity.",
        "It is at least a local minimum": "Gradients also vanish at maxima and saddles.",
    },
)

DRILLS: list[Drill] = [equality, kkt_point, budget, price, [sufficient]]
