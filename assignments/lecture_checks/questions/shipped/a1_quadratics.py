"""Assignment 1: matrix notation, gradients and quadratics. Derivatives come from the objectives themselves."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from lecture_checks.questions.kit import (
    Call,
    Case,
    Generator,
    Mistake,
    Outcome,
    Wrong,
    array_form,
    example,
    expect,
    question,
    verdict_form,
)

from .penalties import penalty_slips

SEE = "Vectors, matrices, gradients and quadratics"
ROUNDING = 1e-9  # relative: two sides that differ by less are equal, and no counterexample
FAR = 1e15  # at this size a small step is lost in rounding, while a formula is as exact as ever
TRANSPOSE = "wrong transpose", "A matrix stands where its transpose belongs. Check the shapes as if none were square."
SYMMETRIC = "matrix taken as symmetric", "This would be right if the gradient of xᵀMx were 2Mx. For which M is it?"
HALF = "factor of 2", "Differentiating a square brings down a 2. Follow each 2 and ½ through your derivation."
TERM_SLIPS = {  # by the factor that a term has gained
    0: ("term missing", "is missing, or cancels"),
    -1: ("sign of one term", "has the opposite sign"),
    2: ("factor of 2 in one term", "is doubled"),
    0.5: ("factor of 2 in one term", "is halved"),
    1.5: ("wrong factor in one term", "is half as large again"),
}

MISPLACED = Mistake(
    "entries in the wrong places", "Your numbers are right, and their order is not. Go row by row.", seen="misplaced"
)
ONE_ENTRY = Mistake("one entry wrong", "All your entries but one are right. Work each out again.", seen="one entry")


@question(see=SEE)
def evaluations(rng: Generator) -> list[Case]:
    def equals(outcome: Outcome, right: Any) -> None:
        got = array_form(outcome).squeeze()
        if got.shape != np.shape(right):
            raise Wrong("your answer has the wrong shape. Is this a number, a vector or a matrix?")
        if not np.allclose(got, right):
            if np.allclose(np.sort(got, axis=None), np.sort(right, axis=None)):
                raise Wrong("that is not its value.", MISPLACED.seen)
            is_one_of_several = got.size > 1 and np.count_nonzero(~np.isclose(got, right)) == 1
            raise Wrong("that is not its value.", *([ONE_ENTRY.seen] if is_one_of_several else []))

    alpha, x, y, A = 10, np.array([1, 2]), np.array([3, 4]), np.array([[1, 2], [2, 3]])
    entrywise = "entry-by-entry product", "`*` multiplies entry by entry. The matrix product is `@`."
    unscaled = "α not on both terms", "α multiplies everything inside the brackets."
    half_done = "term missing", "That is one of the two terms alone."
    not_a_trace = "other entries added", "That is the sum of all the entries of AᵀA, and not of its diagonal alone."
    sums = [
        Mistake("norm not squared", "The norm is squared.", gives=x @ y + np.linalg.norm(x)),
        *(Mistake(*half_done, gives=term) for term in (x @ y, x @ x)),
        Mistake("products not added up", "An inner product is one number: a sum.", gives=x * y + x @ x),
    ]
    traces = [
        Mistake(*entrywise, gives=np.trace(A * A)),
        Mistake(*not_a_trace, gives=np.sum(A.T @ A)),
    ]
    parts = {
        "a": (alpha * (x + y), [Mistake(*unscaled, gives=wrong) for wrong in (alpha * x + y, x + alpha * y, x + y)]),
        "b": (x @ y + x @ x, sums),
        "c": (A @ x, [Mistake(*entrywise, gives=A * x)]),
        "d": (A.T @ A, [Mistake(*entrywise, gives=A * A)]),
        "e": (np.trace(A.T @ A), traces),
    }
    return [
        Case(
            f"({part})",
            Call(item=part),
            equals,
            {"right": right},
            [*mistakes, MISPLACED, ONE_ENTRY],
            form=("array_form", {}),
        )
        for part, (right, mistakes) in parts.items()
    ]


# The letters of each identity, and its two sides.
IDENTITIES: dict[str, tuple[str, Callable[..., tuple[Any, Any]]]] = {
    "a": ("xyz", lambda x, y, z: (x.T @ (y + z), z.T @ x + y.T @ x)),
    "b": ("x", lambda x: (x.T @ x, x @ x.T)),
    "c": ("xyA", lambda x, y, A: (x.T @ A @ y, y.T @ A.T @ x)),
    "d": ("xyz", lambda x, y, z: (x.T * (y.T @ z), (x.T @ y).T * z)),
    "e": ("AB", lambda A, B: (A @ B, B @ A)),
    "f": ("ABC", lambda A, B, C: (A @ (B.T @ C), (A @ B.T) @ C)),
    "g": ("ABC", lambda A, B, C: (A.T @ (B + C), A.T @ B + A.T @ C)),
    "h": ("AB", lambda A, B: ((A + B).T, A.T + B.T)),
    "i": ("AB", lambda A, B: ((A @ B).T, A.T @ B.T)),
}
TAKEN_AS_TRUE = Mistake(
    "factors reordered freely",
    "The order of a product matters for vectors and matrices. Try both sides on small ones with no symmetry.",
    seen="taken as true",
)


@question(see=SEE)
def identities(rng: Generator) -> list[Case]:
    def holds(sides: tuple[np.ndarray, np.ndarray]) -> bool:
        left, right = sides
        return left.shape == right.shape and bool(np.abs(left - right).max() <= ROUNDING * np.abs(sides).max())

    def verdict(outcome: Outcome, letters: str, sides: Callable[..., Any], is_true: bool) -> None:
        counterexample = verdict_form(outcome, letters)
        if counterexample is None and not is_true:
            raise Wrong("this does not always hold.", TAKEN_AS_TRUE.seen)
        if counterexample is not None and (is_true or holds(sides(**counterexample))):
            raise Wrong("the two sides are equal on your counterexample.")

    cases = []
    for part, (letters, sides) in IDENTITIES.items():
        is_true = holds(sides(*(rng.normal(size=(3, 3 if letter.isupper() else 1)) for letter in letters)))
        key = {"letters": letters, "sides": sides, "is_true": is_true}
        form = "verdict_form", {"letters": letters}
        cases.append(Case(f"({part})", Call(item=part), verdict, key, [TAKEN_AS_TRUE], form=form))
    return cases


def differentiate(f: Callable[[np.ndarray], Any], x: np.ndarray) -> list[np.ndarray]:
    """Return the gradient and the Hessian by central differences, which are exact for a quadratic."""
    steps = np.eye(len(x))

    def gradient(x: np.ndarray) -> np.ndarray:
        return np.array([f(x + step) - f(x - step) for step in steps]) / 2

    hessian = np.array([gradient(x + step) - gradient(x - step) for step in steps]) / 2
    return [gradient(x), hessian.round(10)]  # rounded, so that a linear function's is exactly zero


def derivative_cases(title: str, f: Callable[..., Any], args: list[Any], *mistakes: Mistake) -> list[Case]:
    """Return cases that mark the gradient and the Hessian apart, unless the Hessian is zero for all inputs."""
    g, H = differentiate(lambda x: f(x, *args[1:]), args[0])
    known = [
        *map(with_part_named, mistakes),
        *(Mistake(*HALF, gives=[g * k, None]) for k in (2, 0.5)),
        *(Mistake(*HALF, gives=[None, H * k]) for k in (2, 0.5) if H.any()),
        Mistake("sign reversed", "Does your gradient point uphill?", gives=[-g, None]),
        Mistake("pair swapped", "Return the gradient first.", gives=[None, g]),
    ]
    parts = {", gradient": [g, None], ", Hessian": [None, H]} if H.any() else {"": [g, H]}
    key = {"names": ["gradient", "Hessian"], "tolerance": 1e-6}
    idle = []
    if not H.any():
        idle = idle_arguments(args)
        gradient, hessian = (Case(title, Call(args), "pair", key | {"wanted": part}) for part in ([g, None], [None, H]))
        flat = "Your gradient is right, and your Hessian is not. Print it. Is it the matrix of that gradient's slopes?"
        known.append(Mistake("Hessian of a linear function", flat, passes=gradient, fails=hessian))
        vector = "Its zeros are right, and its shape is not. A Hessian has an entry for each pair of x's entries."
        known.append(Mistake("a vector for the Hessian", vector, gives=[None, 0 * g]))
    cases = [
        Case(
            title + part,
            Call(args, idle=idle),
            "pair",
            key | {"wanted": wanted},
            sorted(known, key=lambda m: not concerns(m, wanted)),
        )
        for part, wanted in parts.items()
    ]
    far = args[0] * FAR
    there = key | {"wanted": [g + H @ (far - args[0]), H]}
    return [
        *cases,
        Case(f"{title}, x too large for finite differences", Call([far, *args[1:]], idle=idle), "pair", there),
    ]


def with_part_named(mistake: Mistake) -> Mistake:
    """Return the mistake with a hint that says which of the pair it is about, since it may stand under the other."""
    if mistake.gives is None:
        return mistake
    part = "Hessian" if mistake.gives[0] is None else "gradient"
    return mistake if part in mistake.hint else replace(mistake, hint=f"This is about your {part}. {mistake.hint}")


def idle_arguments(args: list[Any]) -> list[int]:
    """Return the arguments that a linear function's gradient does not depend on: x, and any added constant."""
    return [0, *(position for position, value in enumerate(args) if np.ndim(value) == 0)]


def concerns(mistake: Mistake, wanted: list[Any]) -> bool:
    """Return whether the mistake is about a part of the pair that the case judges. Those are tried first."""
    if mistake.gives is None:
        return True
    return any(wrong is not None and right is not None for wrong, right in zip(mistake.gives, wanted))


def term_slips(part: str, terms: dict[str, np.ndarray]) -> list[Mistake]:
    """Return the slips in single terms. ``terms`` holds what each adds to the ``part``, "gradient" or "Hessian"."""
    mistakes = []
    for term, value in terms.items():
        for factor, (name, fault) in TERM_SLIPS.items():
            wrong = sum(terms.values()) + (factor - 1) * value
            hint = f"Your {part} is right, except that what comes from {term} {fault}."
            mistakes.append(Mistake(name, hint, gives=[wrong, None] if part == "gradient" else [None, wrong]))
    return mistakes


def confined_to(part: str, condition: str, f: Callable[..., Any], args: list[Any], simpler: dict[int, Any]) -> Mistake:
    """Return the mistake of an answer that is right once ``simpler`` replaces the arguments at its positions."""
    args = [simpler.get(position, value) for position, value in enumerate(args)]
    key = {"names": ["gradient", "Hessian"], "tolerance": 1e-6}
    case = Case("", Call(args), "pair", key | {"wanted": differentiate(lambda x: f(x, *args[1:]), args[0])})
    return Mistake(f"right when {condition}", f"Look again at {part}.", passes=case)


def symmetric(rng: Generator, n: int) -> np.ndarray:
    """Draw a symmetric matrix that is positive definite, and far from diagonal."""
    root = rng.normal(size=(n, n))
    return root @ root.T / n + np.eye(n)


@question(see=SEE)
def linearDerivatives(rng: Generator) -> list[Case]:
    cases = []
    for d in (2, 5):
        x, a, alpha = rng.normal(size=d), rng.normal(size=d), rng.uniform(1, 2)
        constant = Mistake("constant kept", "A constant has no slope.", gives=[a + alpha, None])
        cases += derivative_cases(f"d = {d}", lambda x, a, alpha: a @ x + alpha, [x, a, alpha], constant)
    return cases


@question(see=SEE)
def mixedDerivatives(rng: Generator) -> list[Case]:
    def mixed(x: np.ndarray, a: np.ndarray, A: np.ndarray, b: np.ndarray) -> Any:
        return x @ a + a @ A @ x + x @ A.T @ b

    cases = []
    for d in (2, 5):
        (x, a, b), A = rng.normal(size=(3, d)), rng.normal(size=(d, d))
        slips = [Mistake(*TRANSPOSE, gives=[a + P @ a + Q @ b, None]) for P, Q in [(A, A), (A, A.T), (A.T, A)]]
        slips += term_slips("gradient", {"xᵀa": a, "aᵀAx": a @ A, "xᵀAᵀb": b @ A})
        slips += term_slips("gradient", {"xᵀa": a, "the terms with A": (a + b) @ A})
        slips.append(confined_to("the term with b", "b = 0", mixed, [x, a, A, b], {3: 0 * b}))
        slips.append(confined_to("the terms with a", "a = 0", mixed, [x, a, A, b], {1: 0 * a}))
        cases += derivative_cases(f"d = {d}", mixed, [x, a, A, b], *slips)
    return cases


@question(see=SEE)
def quadraticDerivatives(rng: Generator) -> list[Case]:
    def quadratic(x: np.ndarray, W: np.ndarray, A: np.ndarray, B: np.ndarray) -> Any:
        return x @ x + x @ W @ x + x @ A @ B @ x

    cases = []
    for d, m in [(3, 3), (4, 6)]:
        x, W, A, B = rng.normal(size=d), symmetric(rng, d), rng.normal(size=(d, m)), rng.normal(size=(m, d))
        base, slips = 2 * np.eye(d) + 2 * W, []
        wrong = [(SYMMETRIC, base + 2 * M) for M in (A @ B, B.T @ A.T)]
        lopsided = "half of a term missing", "x appears twice in xᵀABx, and you differentiate one of the two."
        wrong += [(lopsided, base + M) for M in (A @ B, B.T @ A.T)]
        opposed = "sign of one term", "xᵀABx gives two matrices, and one of yours has the opposite sign."
        wrong += [(opposed, base + M - M.T) for M in (A @ B, B.T @ A.T)]
        if d == m:
            factor = "factor missing", "xᵀABx gives two products, and one of yours has only one of A and B."
            wrong += [(factor, base + M) for F in (A, B) for M in (A @ B + F.T, F + B.T @ A.T)]
            order = (
                "xᵀABx gives two products, and one of yours is in the wrong order. Transposing a product reverses it."
            )
            wrong += [(("factors in the wrong order", order), base + M) for M in (A @ B + A.T @ B.T, B @ A + B.T @ A.T)]
        for name, H in wrong:
            slips += [Mistake(*name, gives=[H @ x, None]), Mistake(*name, gives=[None, H])]
        lost = "The 2 from xᵀx is in every entry of your Hessian. Where does it belong?"
        slips.append(Mistake("identity matrix missing", lost, gives=[None, 2 + 2 * W + A @ B + B.T @ A.T]))
        terms = {"xᵀx": 2 * np.eye(d), "xᵀWx": 2 * W, "xᵀABx": A @ B + B.T @ A.T}
        slips += term_slips("gradient", {term: H @ x for term, H in terms.items()}) + term_slips("Hessian", terms)
        cases += derivative_cases(f"A is {d}×{m}", quadratic, [x, W, A, B], *slips)
    return cases


def weighted_error(x: np.ndarray, A: np.ndarray, b: np.ndarray, W: np.ndarray) -> Any:
    return (A @ x - b) @ W @ (A @ x - b) / 2


def ridge_error(x: np.ndarray, A: np.ndarray, b: np.ndarray, lam: Any) -> Any:
    return np.sum(lam * x**2) / 2 + np.sum((A @ x - b) ** 2) / 2


NO_INVERSE = "inverse missing", "You multiply by the equations' matrix. How do you solve for x?"
ENTRIES_INVERTED = "each entry inverted", "`M ** -1` and `1 / M` invert each entry. That is not the matrix's inverse."
ONE_OF_TWO = "half of a term missing", "x appears twice in xᵀAx, and you differentiate one of the two."
IGNORED_W = "W ignored", "That is the answer for W = I."
NO_CHAIN = "chain rule missing", "Your gradient has an entry for each row of A. How does Ax − b change with x?"
DIAGONAL_W = "W taken as diagonal", "W is symmetric, but it need not be diagonal."


@question(see=SEE)
def weightedDerivatives(rng: Generator) -> list[Case]:
    cases = []
    for n, d in [(3, 3), (7, 4)]:
        x, A, b, W = rng.normal(size=d), rng.normal(size=(n, d)), rng.normal(size=n), symmetric(rng, n)
        slips = term_slips("gradient", {"the Ax in Ax − b": A.T @ W @ A @ x, "b": -A.T @ W @ b})
        for name, V in [(IGNORED_W, np.eye(n)), (DIAGONAL_W, np.diag(np.diag(W)))]:
            slips += [Mistake(*name, gives=[A.T @ V @ (A @ x - b), None]), Mistake(*name, gives=[None, A.T @ V @ A])]
        slips += [Mistake(*NO_CHAIN, gives=[V @ (A @ x - b), None]) for V in (W, np.eye(n))]
        if n == d:
            slips += [
                Mistake(*TRANSPOSE, gives=[A @ W @ (A @ x - b), None]),
                Mistake(*TRANSPOSE, gives=[None, A @ W @ A]),
            ]
        slips.append(
            confined_to("each place where W enters, or should", "W = I", weighted_error, [x, A, b, W], {3: np.eye(n)})
        )
        cases += derivative_cases(f"A is {n}×{d}", weighted_error, [x, A, b, W], *slips)
    return cases


@question(see=SEE)
def ridgeDerivatives(rng: Generator) -> list[Case]:
    def cases(n: int, d: int) -> list[Case]:
        x, A, b, lam = rng.normal(size=d), rng.normal(size=(n, d)), rng.normal(size=n), rng.uniform(5, 6)
        slips = penalty_slips(lambda lam: [lam * x + A.T @ (A @ x - b), None], lam, n)
        lost = "λ is in every entry of your Hessian, as when a bare number is added. Where does it belong?"
        added = (lam, lam + np.eye(d), lam * d)
        slips += [Mistake("λ not on the diagonal", lost, gives=[None, A.T @ A + wrong]) for wrong in added]
        scaled = "The squared error's part of your gradient is right. How should λ and x be combined?"
        slips += [
            Mistake("penalty's gradient wrong", scaled, gives=[wrong + A.T @ (A @ x - b), None])
            for wrong in (lam + x, lam / x, lam, lam**2)
        ]
        slips += penalty_slips(lambda lam: [None, lam * np.eye(d) + A.T @ A], lam, n)
        slips += term_slips("gradient", {"the penalty": lam * x, "the squared error": A.T @ (A @ x - b)})
        slips += term_slips("gradient", {"b": -A.T @ b, "the terms without b": lam * x + A.T @ A @ x})
        slips += term_slips("Hessian", {"the penalty": lam * np.eye(d), "the squared error": A.T @ A})
        if n == d:
            slips += [Mistake(*TRANSPOSE, gives=[lam * x + P @ (Q @ x - b), None]) for P, Q in [(A, A), (A.T, A.T)]]
            slips += [Mistake(*TRANSPOSE, gives=[None, lam * np.eye(d) + M]) for M in (A @ A, A @ A.T)]
        slips.append(
            confined_to("the squared error's term", "A and b are 0", ridge_error, [x, A, b, lam], {1: 0 * A, 2: 0 * b})
        )
        return derivative_cases(f"A is {n}×{d}", ridge_error, [x, A, b, lam], *slips)

    return cases(3, 3) + cases(7, 4)


def minimiser(f: Callable[..., Any], d: int, *args: Any) -> np.ndarray:
    g, H = differentiate(lambda x: f(x, *args), np.zeros(d))
    return np.linalg.solve(H, -g)


@question(see=SEE)
def quadraticMinimizer(rng: Generator) -> list[Case]:
    def case(title: str, d: int, skew: float) -> Case:
        twist = np.triu(rng.uniform(1, 2, (d, d)), 1)
        A, b = symmetric(rng, d) + skew * (twist - twist.T), rng.normal(size=d)
        lopsided = "This would be right for a symmetric A. Strict convexity does not make A symmetric."
        right = minimiser(lambda x: x @ A @ x / 2 + b @ x, d)
        sign = "What happens to b when the gradient is set to zero?"
        both_slips = [np.linalg.solve(M, b) for M in (A, A.T)]  # they also take A as symmetric
        mistakes = [
            Mistake("sign lost", f"On this case, yours is the minimiser with the opposite sign. {sign}", gives=-right),
            *(Mistake("sign lost", f"{sign} And does your gradient hold for any A?", gives=x) for x in both_slips),
            *(Mistake(*HALF, gives=right * k) for k in (2, 0.5)),
            *(Mistake(SYMMETRIC[0], lopsided, gives=np.linalg.solve(M, -b)) for M in (A, A.T)),
            *(Mistake(*ONE_OF_TWO, gives=np.linalg.solve(M / 2, -b)) for M in (A, A.T)),
            Mistake(*NO_INVERSE, gives=-(A + A.T) @ b / 2),
            Mistake(*NO_INVERSE, gives=-2 * (A + A.T) @ b),
            Mistake(*ENTRIES_INVERTED, gives=-2 / (A + A.T) @ b),
        ]
        return expect(title, Call([A, b]), right, mistakes=mistakes)

    return [case("A is 3×3 and symmetric", 3, 0), case("A is 2×2", 2, 1), case("A is 5×5", 5, 1)]


@question(see=SEE)
def weightedMinimizer(rng: Generator) -> list[Case]:
    def case(title: str, W: np.ndarray, d: int) -> Case:
        A, b = rng.normal(size=(len(W), d)), rng.normal(size=len(W))

        def best(W: np.ndarray) -> np.ndarray:
            return minimiser(weighted_error, d, A, b, W)

        mistakes = [
            Mistake(*IGNORED_W, gives=best(np.eye(len(W)))),
            Mistake(*DIAGONAL_W, gives=best(np.diag(np.diag(W)))),
            Mistake("W squared", "Multiplying both A and b by W weights the squared error by W².", gives=best(W @ W)),
            Mistake(*NO_INVERSE, gives=A.T @ W @ A @ A.T @ W @ b),
            Mistake(*ENTRIES_INVERTED, gives=1 / (A.T @ W @ A) @ A.T @ W @ b),
            *(
                Mistake(
                    "W on one side only",
                    "This solves equations with W on one side. Where does the gradient have it?",
                    gives=wrong,
                )
                for wrong in (np.linalg.solve(A.T @ W @ A, A.T @ b), np.linalg.solve(A.T @ A, A.T @ W @ b))
            ),
        ]
        unweighted = expect("", Call([A, b, np.eye(len(W))]), best(np.eye(len(W))))
        hint = "Look again at each place where W enters, or should. Are A and b weighted alike?"
        mistakes.append(Mistake("right when W = I", hint, passes=unweighted))
        return expect(title, Call([A, b, W]), best(W), mistakes=mistakes)

    return [
        case("W is diagonal", np.diag(rng.uniform(0.2, 5, 8)), 3),
        case("A is 6×2", symmetric(rng, 6), 2),
        case("A is 12×5", symmetric(rng, 12), 5),
        example(case("A is 3×2", np.array([[2.0, 1, 0], [1, 3, 1], [0, 1, 4]]), 2)),
    ]


@question(see=SEE)
def ridgeMinimizer(rng: Generator) -> list[Case]:
    def case(n: int, d: int) -> Case:
        A, b, lams = rng.normal(size=(n, d)), rng.normal(size=n), rng.uniform(1.5, 9, d)
        mistakes = penalty_slips(lambda lams: np.linalg.lstsq(A.T @ A + np.diag(lams), A.T @ b)[0], lams, n)
        broadcast = (
            "Your λ reaches every row of the matrix, as when a vector is added to it. Where does each λⱼ belong?"
        )
        mistakes += [
            *(
                Mistake("λ not on the diagonal", broadcast, gives=np.linalg.lstsq(A.T @ A + wrong, A.T @ b)[0])
                for wrong in (lams, lams + np.eye(d), lams * d)
            ),
            Mistake(*ENTRIES_INVERTED, gives=1 / (A.T @ A + np.diag(lams)) @ A.T @ b),
            Mistake("AᵀA missing", "Your equations have the penalty alone as their matrix.", gives=A.T @ b / lams),
            Mistake(
                "penalty subtracted",
                "This is the result with −λ for λ.",
                gives=np.linalg.lstsq(A.T @ A - np.diag(lams), A.T @ b)[0],
            ),
        ]
        if n < d:  # these slips leave the equations singular, so that what they give depends on the solver
            mistakes = [mistake for mistake in mistakes if mistake.name not in ("λ ignored", "λ not on the diagonal")]
        return expect(f"A is {n}×{d}", Call([A, b, lams]), minimiser(ridge_error, d, A, b, lams), mistakes=mistakes)

    return [case(4, 4), case(9, 3), case(3, 6), example(case(3, 2))]
