"""Assignment 6: bases, the pseudo-inverse, constraints and the lasso."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from lecture_checks.questions.kit import (
    HUGE,
    LEAST_SQUARES_SOLVERS,
    UNSHRUNK,
    Call,
    Case,
    Generator,
    Mistake,
    example,
    expect,
    question,
)
from lecture_lib import gaussian_basis, lasso, least_squares, ridge, ridge_budget, sigmoid_basis, soft_threshold

from . import a2_bases
from .gaussians import gaussian_slips
from .penalties import penalty_slips

BASES, KKT, LASSO = "Linear models and bases", "Lagrange multipliers and KKT", "The lasso"
HARD = "hard thresholding", "The entries that you keep have not shrunk. What does the penalty do to them?"
ORDINARY_PENALTY = 13.7  # within any range that a search for λ would try
SHORTER = 200  # the factor by which one lasso problem's columns are shortened

polyBasis = a2_bases.polyBasis


def shape_slips(Phi: np.ndarray) -> list[Mistake]:
    with_ones = np.column_stack([np.ones(len(Phi)), Phi])
    return [
        Mistake("rows and columns swapped", "One row for each input, and one column for each centre.", gives=Phi.T),
        Mistake("bias column added", "This basis has one column for each centre, and no other.", gives=with_ones),
    ]


@question(see=BASES, forbid=["sklearn.metrics.pairwise:rbf_kernel"])
def gaussianBasis(rng: Generator) -> list[Case]:
    def plain(title: str, X: np.ndarray, centers: np.ndarray, s: float) -> Case:
        return expect(title, Call([X, centers, s]), gaussian_basis(X, centers, s))

    def case(title: str, n: int, m: int, d: int) -> Case:
        X, centers, s = rng.uniform(-2, 2, (n, d)), rng.uniform(-2, 2, (m, d)), rng.uniform(1.3, 1.8)
        Phi, squares = gaussian_basis(X, centers, s), cdist(X, centers, "sqeuclidean")
        density = "This is a density, whose area is 1. What is a basis function's value at its centre?"
        mistakes = [
            *gaussian_slips(lambda kernel: kernel(squares), s),
            Mistake("minus sign missing", "Your values grow with the distance. Should they?", gives=1 / Phi),
            *(
                Mistake(
                    "differences not squared",
                    f"Your exponent adds up the entries of x − μ {how}.",
                    gives=np.exp(-factor * (X[:, None] - centers).sum(axis=2) / (2 * s**2)),
                )
                for factor, how in [(1, "as they are"), (2, "times 2")]
            ),
            Mistake("only ones", "Every value is 1. Print your exponent.", gives=np.ones(Phi.shape)),
            Mistake("exponential missing", "This is the exponent alone.", gives=-squares / (2 * s**2)),
            Mistake("density's constant kept", density, gives=Phi / (s * (2 * np.pi) ** 0.5)),
            Mistake("centres taken from X", "These distances are from X to X.", gives=gaussian_basis(X, X, s)),
            Mistake("centres added", "These distances are to −μ. Do you add μ?", gives=gaussian_basis(X, -centers, s)),
            *shape_slips(Phi),
        ]
        if d > 1:
            one = "It is right on the first feature alone, and not on all three. How do you combine the features?"
            first, whole = plain(title, X[:, :1], centers[:, :1], s), plain(title, X, centers, s)
            mistakes.insert(0, Mistake("works for one feature only", one, passes=first, fails=whole))
        return expect(title, Call([X, centers, s]), Phi, mistakes=mistakes)

    return [
        case("one feature", 9, 4, 1),
        case("as many centres as rows", 6, 6, 1),
        case("three features", 8, 5, 3),
        example(plain("3 rows, 2 centres", np.array([[0.0, 0], [1, 0], [1, 2]]), np.array([[0.0, 0], [3, 1]]), 3.0)),
    ]


@question(see=BASES)
def sigmoidBasis(rng: Generator) -> list[Case]:
    def case(n: int, m: int) -> Case:
        x, centers, s = rng.uniform(-3, 3, n), rng.uniform(-3, 3, m), rng.uniform(0.3, 0.7)
        Phi = sigmoid_basis(x, centers, s)
        mistakes = [
            Mistake(
                "sign reversed",
                "Your functions fall as x grows. Check each sign on the way from x to the result.",
                gives=1 - Phi,
            ),
            Mistake(
                "scale multiplied", "This is the basis for a scale of 1/s.", gives=sigmoid_basis(x, centers, 1 / s)
            ),
            Mistake("scale squared", "This is the basis for a scale of s².", gives=sigmoid_basis(x, centers, s**2)),
            Mistake("scale halved", "This is the basis for a scale of s/2.", gives=sigmoid_basis(x, centers, s / 2)),
            Mistake("scale doubled", "This is the basis for a scale of 2s.", gives=sigmoid_basis(x, centers, 2 * s)),
            Mistake("scale ignored", "This is the basis for a scale of 1.", gives=sigmoid_basis(x, centers, 1)),
            Mistake(
                "x not scaled",
                "Only μ is divided by s here. Check your brackets.",
                gives=sigmoid_basis(x, centers / s, 1),
            ),
            Mistake("centres added", "Your functions are centred on −μ.", gives=sigmoid_basis(x, -centers, s)),
            Mistake("logistic function missing", "This is (x − μ)/s alone.", gives=(x[:, None] - centers) / s),
            Mistake(
                "exponential missing",
                "This is 1/(1 − a). Compare it with sig(a).",
                gives=1 / (1 - (x[:, None] - centers) / s),
            ),
            Mistake("1 missing", "This is 1/e⁻ᵃ. Compare it with sig(a).", gives=Phi / (1 - Phi)),
            Mistake("fraction upside down", "This is 1 over the logistic function.", gives=1 / Phi),
            Mistake("wrong denominator", "This is 1/(1 − e⁻ᵃ). Compare it with sig(a).", gives=Phi / (2 * Phi - 1)),
            Mistake("tanh for the logistic", "tanh runs from −1 to 1.", gives=2 * sigmoid_basis(x, centers, s / 2) - 1),
            *shape_slips(Phi),
        ]
        return expect(f"{n} inputs, {m} centres", Call([x, centers, s]), Phi, mistakes=mistakes)

    return [case(9, 4), case(6, 6)]


@question(see="Least squares and the pseudo-inverse", forbid=LEAST_SQUARES_SOLVERS)
def pseudoInverse(rng: Generator) -> list[Case]:
    def plain(A: np.ndarray, title: str = "") -> Case:
        return Case(title, Call([A]), "penrose", {"A": A})

    def case(title: str, n: int, m: int, rank: int) -> Case:
        # The rounding error in a zero singular value decides which cut-offs work. So a matrix that has one
        # differs between seeds only in the signs of its rows and columns, which leave that error alone.
        source = rng if rank == min(n, m) else np.random.default_rng(rank)
        U, V = (np.linalg.qr(source.normal(size=(size, min(n, m))))[0] for size in (n, m))
        U, V = U * rng.choice([-1, 1], (n, 1)), V * rng.choice([-1, 1], (m, 1))
        s = np.geomspace(9, 0.03, rank)
        A = U[:, :rank] * s @ V[:, :rank].T
        mistakes = [
            Mistake(
                name,
                f"Your G has {power} where 1/d belongs, for each singular value d.",
                gives=V[:, :rank] * wrong @ U[:, :rank].T,
            )
            for name, power, wrong in [
                ("singular values not inverted", "d", s),
                ("singular values squared", "1/d²", s**-2),
                ("singular values left out", "1", s**0),
            ]
        ]
        if rank < min(n, m):
            full_rank = plain(U * np.r_[s, np.ones(min(n, m) - rank)] @ V.T)
            observed = (
                "It is right for a matrix of this shape and full rank, and not once some singular values are zero."
            )
            tiny = f"{observed} Rounding leaves those at about 1e-16. Do you divide by them?"
            mistakes += [
                Mistake("tiny singular values inverted", tiny, seen=HUGE, passes=full_rank, fails=plain(A)),
                Mistake(
                    "works at full rank only",
                    f"{observed} What should become of those?",
                    passes=full_rank,
                    fails=plain(A),
                ),
            ]
        elif n != m:
            shape, gram = ("tall", "ΦᵀΦ") if n < m else ("wide", "ΦΦᵀ")
            text = (
                f"It is right for this matrix's transpose, which is {shape}. Follow the shapes through your steps"
                f" for both. Here {gram} has eigenvalues of 0, and there it has none."
            )
            mistakes.append(Mistake("right for the transpose", text, passes=plain(A.T), fails=plain(A)))
        factors = (
            "It is right for an invertible matrix, and here two shapes do not fit. Print the shape of each factor."
            " Check the axis of each index, and the `full_matrices` that `svd` gets."
        )
        mistakes.insert(  # before the experiments, which a wrong shape passes wherever two sizes happen to agree
            0,
            Mistake(
                "factors of the wrong shape",
                factors,
                raises="mismatch in its core dimension|not aligned|could not be broadcast|boolean index did not match",
                uses="svd",
                passes=plain(np.array([[2.0, 1, 0], [-1, 3, 1], [4, 0, 5]])),
            ),
        )
        return Case(title, Call([A]), "penrose", {"A": A}, mistakes)

    return [
        case("8×3, full column rank", 8, 3, 3),
        case("4×4, invertible", 4, 4, 4),
        case("3×7, full row rank", 3, 7, 3),
        case("9×6, rank 2", 9, 6, 2),
        case("5×8, rank 1", 5, 8, 1),
        example(plain(np.array([[1.0, 2], [3, 4], [5, 7]]), "3×2, full column rank")),
        example(plain(np.array([[1.0, 2, 3], [3, 6, 9]]), "2×3, rank 1")),
    ]


def projection_case(rng: Generator, title: str, d: int, inside: bool, equality: bool, gap: float) -> Case:
    """Return a case on the point nearest to c with aᵀx − b = 0, or ≥ 0. If ``inside``, aᵀc − b is about +``gap``."""
    c, a = rng.normal(size=d), rng.choice([-1, 1], d) * rng.uniform(1.2, 2, d)
    gap *= rng.uniform(0.8, 1.2)
    b = a @ c - gap if inside else a @ c + gap
    on_plane = (b - a @ c) / (a @ a)
    lam = on_plane if equality else max(on_plane, 0)
    substitute = "Put your x back into the constraint. Does it hold?"
    unit = "a taken as a unit vector", f"Your λ would be right only if ‖a‖ were 1. {substitute}"
    half = "factor of 2", "Your λ is out by a factor of 2. Did you keep the objective's ½?"
    entrywise = (
        "entry-by-entry product",
        "Your λ is a vector. An inner product multiplies the entries, and then adds them up.",
    )
    no_product = "inner product missing", "Your λ is a vector. Which number does the constraint compare with b?"
    mistakes = [Mistake("pair swapped", "Return the point first.", gives=[lam, c + lam * a])]
    if lam != 0:
        swapped = (b - a @ c) / (c @ c)  # a wrong denominator gives this λ too, so the point has to tell them apart
        mistakes += [
            Mistake(
                "c and a swapped",
                "This is the point nearest to a on the plane cᵀx = b. Check where you use or pass c, and where a.",
                gives=[a + swapped * c, swapped],
            ),
            *(Mistake(*unit, gives=[None, lam * (a @ a) ** power]) for power in (0.5, 1)),
            *(Mistake(*half, gives=[None, lam * factor]) for factor in (2, 0.5)),
            Mistake(
                "multiplier's sign reversed",
                "Your λ has the opposite sign. Is your Lagrangian f − λg?",
                gives=[None, -lam],
            ),
            Mistake(
                "multiplied by aᵀa", f"Your λ has aᵀa above the line. {substitute}", gives=[None, lam * (a @ a) ** 2]
            ),
            Mistake(
                "step reversed",
                f"Your λ is right, but x moves away from the plane. {substitute}",
                gives=[c - lam * a, lam],
            ),
            Mistake("c left out", "Your λ is right, but x is only the step from c.", gives=[lam * a, lam]),
            Mistake(
                "constraint broken", "Your point is c itself, which does not meet the constraint.", gives=[c, None]
            ),
            *(Mistake(*no_product, gives=[None, (b - wrong) / (a @ a)]) for wrong in (a, c)),
            Mistake("λ left out of the step", "Your λ is right, but x is c + a.", gives=[c + a, lam]),
            Mistake("a left out of the step", "Your λ is right, but x is c + λ.", gives=[c + lam, lam]),
            Mistake("divided by a", "Your λ is right, but your step is λ/a, entry by entry.", gives=[c + lam / a, lam]),
            Mistake("λ added to a", "Your λ is right, but your step is λ + a.", gives=[c + lam + a, lam]),
            Mistake("step along c", "Your λ is right, but your step is along c.", gives=[c + lam * c, lam]),
            *(Mistake(*entrywise, gives=[None, wrong]) for wrong in ((b - a * c) / (a @ a), (b - a @ c) / a**2)),
        ]
    else:
        enforced = "You move c to the plane, though it meets the constraint already. What does λg = 0 say?"
        mistakes.append(Mistake("inactive constraint enforced", enforced, gives=[c + on_plane * a, None]))
        floor = "c meets the constraint already, and you move it by a fixed step. What is the least that λ can be?"
        steps = (1, -1, 1 / (a @ a), -1 / (a @ a))
        mistakes += [Mistake("λ not 0 inside", floor, gives=[c + step * a, step], uses="max") for step in steps]
    added = "sign of one term", f"Your λ has b and aᵀc with the same sign. {substitute}"
    divisor = "wrong denominator", f"Your λ has the right numerator. What is it divided by? {substitute}"
    numerator = "wrong numerator", f"Your λ has the right denominator. What does the constraint lack at c? {substitute}"
    multipliers = [
        *((added, sign * (b + a @ c) / (a @ a)) for sign in (1, -1)),
        (("fraction upside down", f"Your λ is the reciprocal of the right one. {substitute}"), 1 / on_plane),
        *((divisor, (b - a @ c) / wrong) for wrong in (a @ c, c @ c, a.sum(), np.sum(a**3), np.mean(a**2))),
        *((numerator, wrong / (a @ a)) for wrong in (b, b - c @ c, b - a @ a)),
    ]
    for slip, wrong in multipliers:
        if equality or (wrong > 0 and lam > 0):  # otherwise the answer's own test of the constraint decides
            mistakes.append(Mistake(*slip, gives=[None, wrong]))
    key = {"names": ["point", "multiplier"], "wanted": [c + lam * a, np.array(lam, float)], "tolerance": 1e-5}
    return Case(title, Call([c, a, b], idle=[1, 2] if lam == 0 else []), "pair", key, mistakes)


@question(see=KKT)
def nearestOnPlane(rng: Generator) -> list[Case]:
    return [
        projection_case(rng, f"{d} dimensions, aᵀc {'>' if above else '<'} b", d, above, equality=True, gap=3)
        for d, above in [(2, False), (3, True), (6, False)]
    ]


@question(see=KKT)
def nearestInHalfSpace(rng: Generator) -> list[Case]:
    sides = [(2, False, 4), (3, True, 4), (6, False, 0.2), (5, True, 0.2)]
    return [
        projection_case(
            rng, f"{d} dimensions, c {'inside' if inside else 'outside'}", d, inside, equality=False, gap=gap
        )
        for d, inside, gap in sides
    ]


def regression(rng: Generator, n: int, m: int, shared: float = 0) -> tuple[np.ndarray, np.ndarray]:
    """Draw columns of different lengths, correlated through ``shared``. Every other true weight is zero."""
    Phi = (rng.normal(size=(n, m)) + shared * rng.normal(size=(n, 1))) * rng.uniform(0.7, 1.5, m)
    return Phi, Phi @ (rng.uniform(2, 4, m) * np.resize([1, 0, -1, 0], m)) + rng.normal(0, 0.5, n)


@question(see=KKT)
def ridgeForBudget(rng: Generator) -> list[Case]:
    """Return cases with the same λ and η on every seed, since those decide which searches work."""

    def plain(Phi: np.ndarray, t: np.ndarray, eta: float, title: str = "") -> Case:
        w, lam = ridge_budget(Phi, t, eta)
        key = {"names": ["weights", "multiplier"], "wanted": [w, np.array(lam)], "tolerance": 1e-3}
        # Any budget that is not used up gives the same result, so a result that η does not move proves nothing.
        return Case(title, Call([Phi, t, eta], idle=[2]), "pair", key)

    def case(title: str, lam: float, spent: float, spare: float = 0, suspect: tuple[str, str] | None = None) -> Case:
        Phi, t = regression(rng, 32, 5)
        t *= spent**0.5 / np.linalg.norm(ridge(Phi, t, lam))
        w, eta = ridge(Phi, t, lam), spent + spare
        made = plain(Phi, t, eta, title)
        ordinary = plain(Phi, t, float(np.sum(ridge(Phi, t, ORDINARY_PENALTY) ** 2)))
        if lam != 0:
            norm = "budget on the norm", "Your weights have ‖w‖ = η. What is the budget on?"
            half = "factor of 2", "Your weights are right, and λ is out by a factor of 2. It is the one in ΦᵀΦ + λI."
            free = (
                "weights not shrunk",
                "These are the least-squares weights, which overspend. Which λ do you end with, and does it reach"
                " your solve?",
            )
            made.mistakes += [Mistake(*half, gives=[w, lam * factor]) for factor in (2, 0.5)]
            made.mistakes.append(Mistake(*free, gives=[least_squares(Phi, t), None]))
            if eta**2 < np.sum(least_squares(Phi, t) ** 2):
                made.mistakes.append(Mistake(*norm, gives=[ridge_budget(Phi, t, eta**2)[0], None]))
            mean = "budget on the mean", "The mean of your squared weights is η. What is the budget on?"
            if len(w) * eta < np.sum(least_squares(Phi, t) ** 2):
                made.mistakes.append(Mistake(*mean, gives=[ridge_budget(Phi, t, len(w) * eta)[0], None]))
            made.mistakes.append(Mistake("pair swapped", "Return the weights first.", gives=[None, w]))
            made.mistakes.append(Mistake("η for λ", "Your weights are right, and your λ is η itself.", gives=[w, eta]))
        else:
            swapped = "pair swapped for an ample budget", "Return the weights first in this case too."
            made.mistakes.append(Mistake(*swapped, gives=[None, w], passes=ordinary))
        if suspect:
            name, text = suspect
            hint = f"On this data it is right for a middling budget, and not for this one. {text}"
            made.mistakes.append(Mistake(name, hint, passes=ordinary, fails=plain(Phi, t, eta)))
        multiplier = replace(plain(Phi, t, eta), key=made.key | {"wanted": [None, made.key["wanted"][1]]})
        other = "Your λ is right, and the first item of your pair is not. It should hold ridge's weights for that λ."
        if lam != 0:  # an answer that finds no λ at all is right about a λ of 0
            made.mistakes.append(Mistake("only λ is right", other, passes=multiplier, fails=plain(Phi, t, eta)))
        bracket = (
            "Your function has one sign at both ends of your range. Print both. Common causes are a slip in that"
            " function, a range that is too short, and a case that has no root."
        )
        made.mistakes += [
            Mistake("root not bracketed", bracket, raises="must have different signs"),
        ]
        return made

    tiny = (
        "fails for a tiny budget",
        "It needs a huge λ. Does your search reach that far, and stop only when λ is accurate?",
    )
    nearly = (
        "fails for a small λ",
        "It needs a λ below 1. Check where your search starts and stops, and your test of the budget.",
    )
    ample = "fails for an inactive constraint", "Least squares is within this budget. What are the weights and λ then?"
    Phi, t = np.array([[1.0, 0], [0, 2], [1, 1]]), np.array([3.0, 4, 5])
    return [
        case("a budget of about half of what least squares spends", ORDINARY_PENALTY, 12),
        case("a tiny budget", 31_400, 3e-5, suspect=tiny),
        case("a budget just below what least squares spends", 0.37, 25, suspect=nearly),
        case("a budget larger than least squares needs", 0, 25, spare=5, suspect=ample),
        *(example(plain(Phi, t, eta, f"3×2, η = {eta:g}")) for eta in (4.0, 20.0, 1e-7)),
    ]


AMBIGUOUS, BUILT_IN, BRANCH = "truth value of an array", r"(?<![\w.])(max|min)\(", r"\b(if|elif)\b"
ONE_NUMBER_ONLY = [
    Mistake(
        f"{culprit} for a whole array",
        f"{why} Is each value there the one that you meant? If so, which NumPy function works entry by entry?",
        raises=AMBIGUOUS,
        at=f"^(?!.*{other}).*{pattern}",
    )
    for culprit, why, pattern, other in [
        ("built-in max or min", "Python's own `max` and `min` compare single numbers.", BUILT_IN, BRANCH),
        ("if", "`if` needs one truth value, and got an array of them.", BRANCH, BUILT_IN),
    ]
]


def threshold_slips(beta: np.ndarray, gamma: float, n: int) -> list[Mistake]:
    right, sign, excess = soft_threshold(beta, gamma), np.sign(beta), np.abs(beta) - gamma
    slips: list[tuple[str, str, Any]] = [
        (*HARD, np.where(excess > 0, beta, 0)),
        ("sign lost", "None of your weights is negative. What should a negative β give?", np.abs(right)),
        ("negative side missing", "Every negative β gives you 0. Work through that case too.", np.maximum(right, 0)),
        (
            "rounded to integers",
            "Your weights have lost their fractions. Does an array hold integers?",
            np.trunc(right),
        ),
        (
            "max for maximum",
            "Every entry has the size of the largest. `np.max(a, 0)` reduces along axis 0.",
            sign * excess.max(),
        ),
        ("shrunk past zero", "Your small entries change sign. Where should shrinking stop?", sign * excess),
        ("minimum for maximum", "The large entries vanish and the small ones stay.", sign * np.minimum(excess, 0)),
        ("difference reversed", "Your sizes are γ − |β|. Which is taken from which?", sign * np.maximum(-excess, 0)),
        (
            "squared for its size",
            "Your sizes are β² − γ. What does the penalty measure?",
            sign * np.maximum(beta**2 - gamma, 0),
        ),
        *(
            (
                "β in place of its sign",
                "Your sizes are multiplied by a power of β. What gives ±1 alone?",
                factor * np.abs(right),
            )
            for factor in (beta, np.abs(beta), beta**2)
        ),
        ("sign added", "The sign of β is added to each size. How does a size get its sign?", sign + np.abs(right)),
        ("only zeros", "Every entry is 0, even where |β| is far above γ.", np.zeros(len(beta))),
        ("β and γ swapped", "This is γ, shrunk by β. Check the order of the arguments.", np.maximum(gamma - beta, 0)),
        ("γ added", "Your entries move away from zero by γ.", beta + gamma * sign),
        ("γ multiplied", "Your entries are γβ. Does the penalty scale a weight, or shift it?", beta * gamma),
        (
            "floor of 1",
            "No entry of yours is smaller than 1 in size. Where should shrinking stop?",
            sign * np.maximum(excess, 1),
        ),
    ]
    return [
        *(Mistake(name, hint, gives=wrong) for name, hint, wrong in slips),
        *penalty_slips(lambda gamma: soft_threshold(beta, gamma), gamma, n, "γ"),
        *ONE_NUMBER_ONLY,
        Mistake("works for one number only", "That line needs one number, and got an array.", raises=AMBIGUOUS),
    ]


def spread(rng: Generator, m: int, gamma: float) -> np.ndarray:
    """Draw values of both signs, on both sides of the threshold."""
    return rng.permutation(np.resize([20, -4.5, 0.7, -0.7, 1.3, -1.3], m) * rng.uniform(0.9, 1.1, m)) * gamma


@question(see=LASSO)
def softThreshold(rng: Generator) -> list[Case]:
    def case(title: str, m: int, low: float) -> Case:
        gamma = rng.uniform(low, 1.2 * low)
        beta = spread(rng, m, gamma)

        def only(chosen: np.ndarray) -> Case:
            return expect(title, Call([beta[chosen], gamma]), soft_threshold(beta[chosen], gamma))

        mistakes = threshold_slips(beta, gamma, m)
        regions = {"above γ": beta > gamma, "below −γ": beta < -gamma, "within ±γ": abs(beta) < gamma}
        for region, inside in regions.items():
            hint = f"It is wrong for β {region}, and right for the rest. Work through that case again."
            mistakes.append(Mistake(f"wrong for β {region}", hint, passes=only(~inside), fails=only(inside)))
        for region in ("above γ", "below −γ"):  # any answer that gives 0 is right within ±γ
            hint = f"It is right for β {region}, and not for all of the rest. Work through the other two cases again."
            inside = regions[region]
            mistakes.append(Mistake(f"right only for β {region}", hint, passes=only(inside), fails=only(~inside)))
        return expect(title, Call([beta, gamma]), soft_threshold(beta, gamma), mistakes=mistakes)

    return [case("8 values, a large γ", 8, 2.5), case("13 values, a small γ", 13, 0.3)]


@question(see=LASSO)
def orthonormalLasso(rng: Generator) -> list[Case]:
    def case(n: int, m: int) -> Case:
        gamma, Q = rng.uniform(2.5, 3), np.linalg.qr(rng.normal(size=(n, n)))[0]
        Phi, t = Q[:, :m], Q @ np.r_[spread(rng, m, gamma), rng.normal(size=n - m)]
        return expect(
            f"Φ is {n}×{m}",
            Call([Phi, t, gamma]),
            lasso(Phi, t, gamma),
            mistakes=[
                *threshold_slips(t @ Phi, gamma, n),
                Mistake(
                    "targets thresholded",
                    "You threshold t itself. What plays the part of β?",
                    gives=soft_threshold(t, gamma) @ Phi,
                ),
            ],
        )

    Phi, t = np.array([[0.6, 0], [0.8, 0], [0, 1]]), np.array([-5.0, -5, 1])
    return [case(12, 5), case(8, 8), example(expect("Φ is 3×2", Call([Phi, t, 2.5]), lasso(Phi, t, 2.5)))]


@question(see=LASSO)
def lassoWeights(rng: Generator) -> list[Case]:
    def plain(Phi: np.ndarray, t: np.ndarray, gamma: float, title: str = "") -> Case:
        key = {"Phi": Phi, "t": t, "gamma": gamma, "best": lasso(Phi, t, gamma)}
        return Case(title, Call([Phi, t, gamma]), "lasso_conditions", key)

    def problem(n: int, m: int, shared: float, share: float) -> tuple[np.ndarray, np.ndarray, float]:
        """Draw a problem whose angles between columns and zero weights, which set the sweeps needed, never change."""
        Phi, t = regression(np.random.default_rng(m), n, m, shared)
        gamma = share * np.abs(t @ Phi).max()
        t += Phi @ (lasso(Phi, t, gamma) * rng.uniform(-0.2, 0.2, m))
        rotation = np.linalg.qr(rng.normal(size=(n, n)))[0]
        return rotation @ Phi * rng.choice([-1, 1], m), rotation @ t, gamma

    def case(title: str, n: int, m: int, shared: float, share: float) -> Case:
        Phi, t, gamma = problem(n, m, shared, share)
        made, squares = plain(Phi, t, gamma, title), (Phi**2).sum(axis=0)
        once = "This is one threshold of Φᵀt, which is exact only where ΦᵀΦ = I. Here you must iterate."
        made.mistakes += [
            Mistake("columns taken as orthonormal", once, gives=soft_threshold(t @ Phi, gamma)),
            Mistake(
                "all weights zero",
                "Every weight is 0, and the best weights are not all 0.",
                gives=np.zeros(m),
            ),
            Mistake(*HARD, seen=UNSHRUNK),
        ]
        if n < m:  # a wrong penalty may have many solutions here, and the columns cannot be made perpendicular
            return made
        unscaled = "This is the result with γ times each column's squared length. Do you divide β by it, and not γ?"
        lengths = "It is right once these columns are made orthonormal, and not if each is then made longer."
        undivided = (
            "For perpendicular columns you give the threshold of Φᵀt, whatever their lengths."
            " Where does a column's squared length enter your step?"
        )
        angles = (
            "It is right once these columns are made perpendicular, with the same lengths. Common causes"
            " are a step that is too long, stopping too soon, and a residual that is not kept up to date."
        )
        by_rows = (
            "It is right once these columns are scaled to a squared length of n, the number of rows."
            " Does n stand in for a squared length in your code?"
        )
        Q = np.linalg.qr(Phi)[0]
        orthonormal, perpendicular = plain(Q, t, gamma / n**0.5), plain(Q * squares**0.5, t, gamma / n**0.5)
        longer = plain(Q * squares.max() ** 0.5, t, gamma)  # all alike, since uneven lengths also slow a search
        thresholded = expect("", perpendicular.call, soft_threshold(t @ Q * squares**0.5, gamma / n**0.5))
        made.mistakes += [
            Mistake("threshold not scaled", unscaled, gives=lasso(Phi, t, gamma * squares)),
            *penalty_slips(lambda gamma: lasso(Phi, t, gamma), gamma, n, "γ"),
            Mistake("columns taken to be of unit length", undivided, passes=thresholded),
            Mistake("fails for longer columns", lengths, passes=orthonormal, fails=longer),
            Mistake(
                "right for columns of squared length n",
                by_rows,
                passes=plain(Phi * (n / squares) ** 0.5, t, gamma),
                fails=orthonormal,  # the easiest problem, so that a search which merely stalls is not blamed
            ),
            Mistake(
                "works for perpendicular columns only",
                angles,
                passes=plain(Q * squares**0.5, t, gamma),
                fails=plain(Phi, t, gamma),
            ),
        ]
        return made

    def shortened(title: str, Phi: np.ndarray, t: np.ndarray, gamma: float) -> Case:
        """Return the problem in other units, in which a step that does not follow the columns' lengths stalls."""
        short = plain(Phi / SHORTER, t, gamma / SHORTER, title)
        hint = f"It is right once Φ and γ are both {SHORTER} times larger, which only changes the weights' units."
        return replace(short, mistakes=[Mistake("fails for short columns", hint, passes=plain(Phi, t, gamma))])

    Phi, t = np.array([[2.0, 1, 1], [1, 2, 1], [1, 1, 2], [1, 1, 1]]), np.array([9.0, 8, 6, 5])
    return [
        case("40×6", 40, 6, shared=0, share=0.008),
        case("30×8, correlated columns", 30, 8, shared=1, share=0.15),
        case("10×14", 10, 14, shared=0, share=0.15),
        shortened("20×5, short columns", *problem(20, 5, shared=0, share=0.15)),
        example(plain(Phi, t, 3.0, "4×3, correlated columns")),
        example(shortened("4×3, short columns", Phi, t, 3.0)),
    ]
