"""Assignment 5: regularisation, and MAP estimation."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from lecture_checks.questions.kit import (
    NOT_FINITE,
    UNBALANCED,
    WRONG_SHAPE,
    Call,
    Case,
    Generator,
    Mistake,
    Outcome,
    Wrong,
    choice_form,
    example,
    expect,
    question,
)
from lecture_lib import data, ridge, with_bias

from .linear import LinearProblem, linear_cases, prediction_slips
from .penalties import penalty_slips

SEE = "Likelihoods, priors and MAP"
ROWS, VALIDATION_ROWS = 105, 100  # in the notebook's data files
RATIO = "Only the ratio of your two terms counts, so the factor may be wrong in either."
GAUSSIAN = "Gaussian likelihood", "Squared errors come from Gaussian noise. Take the logarithm of this density."


def data_files() -> dict[str, tuple[np.ndarray, np.ndarray, str]]:
    """Return the inputs, targets and number format of each file that the notebook loads."""
    X, y, Xval, yval = data.prime_data(ROWS, VALIDATION_ROWS, seed=4)
    return {"train.csv": (X, y, "%.3f"), "validation.csv": (Xval, yval, "%.3f")}


def system_slips(Phi: np.ndarray, y: np.ndarray, lams: np.ndarray, result: Callable[..., Any]) -> list[Mistake]:
    """Return the mistakes of miswriting the penalised normal equations, each with its ``result(w)``."""
    gram, penalty, right = Phi.T @ Phi, np.diag(lams), Phi.T @ y
    everywhere = "λ not on the diagonal", "Adding a number or a vector to a matrix changes every entry."
    matrices = [
        (("penalty subtracted", "That is what −λ gives. Which sign has the penalty's gradient?"), gram - penalty),
        (
            ("penalty multiplied in", "The matrix is multiplied by the penalty. How do two terms combine?"),
            gram * penalty,
        ),
    ]
    if len(Phi) >= len(gram):  # otherwise these are singular, and what they give is rounding error
        added = (lams, lams[:, None], lams + np.eye(len(lams)), lams * len(lams))
        matrices += [(everywhere, gram + wrong) for wrong in added]
    if lams.all():
        matrices.append((("squared error's matrix missing", "That is the right side over λ, and no more."), penalty))
    unsolved = "system not solved", "The right side is multiplied by the matrix. What undoes a matrix?"
    return [
        *(Mistake(*slip, gives=result(np.linalg.lstsq(matrix, right)[0])) for slip, matrix in matrices),
        Mistake(*unsolved, gives=result((gram + penalty) @ right)),
    ]


@question(see="Ridge and Lq")
def leastSquaresReg(rng: Generator) -> list[Case]:
    def case(problem: LinearProblem) -> Case:
        Phi, lam = with_bias(problem.X), problem.settings[0]
        all_weights, all_but_bias = np.ones(Phi.shape[1]), np.sign(np.arange(Phi.shape[1]))
        mistakes = list(problem.mistakes)

        def predict(is_penalised: np.ndarray, lam: float) -> np.ndarray:
            return problem.predictions(ridge(Phi, problem.y, lam * is_penalised))

        for is_penalised in (all_weights, all_but_bias):
            mistakes += penalty_slips(partial(predict, is_penalised), lam, len(Phi))
            mistakes += system_slips(Phi, problem.y, lam * is_penalised, problem.predictions)
        mistakes += prediction_slips(problem.rows, ridge(Phi, problem.y, lam * all_but_bias))
        accepted = [predict(all_weights, lam), predict(all_but_bias, lam)]
        return expect(problem.title, problem.call, *accepted, mistakes=mistakes)

    return linear_cases(rng, ridge, case, notebook_rows=ROWS, settings=lambda: [rng.uniform(5, 9)])


@question(see=SEE)
def mapEstimate(rng: Generator) -> list[Case]:
    def case(n: int, d: int) -> Case:
        X, y = rng.normal(size=(n, d)), rng.normal(size=n)
        lams = rng.permutation(np.geomspace(0.3, 20, d)) * rng.uniform(1, 2)
        mistakes = [
            *penalty_slips(lambda lams: ridge(X, y, lams), lams, n),
            *system_slips(X, y, lams, np.asarray),
            *(
                Mistake("one λ for all", "Each weight has its own λⱼ.", gives=ridge(X, y, one))
                for one in (lams[0], lams.mean())
            ),
        ]
        unit = expect("", Call([X, y, lams**0]), ridge(X, y, 1))
        hint = "It is right when every λⱼ is 1. Check each place where `lams` enters, or should."
        mistakes.append(Mistake("right when λ is 1", hint, passes=unit))
        return expect(f"{n} rows, {d} features", Call([X, y, lams]), ridge(X, y, lams), mistakes=mistakes)

    tiny = [np.array([[1.0, 0], [1, 1], [0, 2]]), np.array([1.0, 2, 3]), np.array([3.0, 5])]
    small = example(expect("3 rows, 2 features", Call(tiny), ridge(*tiny)))
    return [case(int(rng.integers(20, 40)), 3), case(6, 6), case(5, 9), small]


def objective_case(
    rng: Generator,
    n: int,
    d: int,
    loss: Callable[..., Any],
    extra: list[float],
    wrong: dict[tuple[str, str], Callable[..., Any]],
) -> Case:
    """Return a case on Σ loss(r) + (λ/2)‖w‖² at ten weight vectors, with a mistake for each ``wrong`` loss."""
    X, lam = rng.normal(size=(n, d)), rng.uniform(5, 7)
    y, points = X @ rng.normal(size=d) + rng.normal(size=n), rng.normal(size=(10, d)) * rng.uniform(0.3, 2, (10, 1))
    R, squares = y - points @ X.T, (points**2).sum(axis=1)
    fit, prior = loss(R).sum(axis=1), lam / 2 * squares
    right = fit + prior
    signs = "The {}'s term has the wrong sign. Both terms are negative logarithms."
    mistakes = [
        Mistake("sign reversed", "Return the negative log posterior: smaller is better.", gives=-right),
        *(
            Mistake("L1 prior", "A Gaussian prior gives squared weights.", gives=fit + k * np.abs(points).sum(axis=1))
            for k in (lam / 2, lam)
        ),
        Mistake("norm cubed", "A Gaussian prior gives the squared norm.", gives=fit + lam / 2 * squares**1.5),
        Mistake("norm not squared", "A Gaussian prior gives the squared norm.", gives=fit + lam / 2 * squares**0.5),
        Mistake(*GAUSSIAN, gives=(R**2).sum(axis=1) + prior),
        *(Mistake(*name, gives=other(R).sum(axis=1) + prior) for name, other in wrong.items()),
        Mistake(
            "rows combined too early",
            "That takes the Euclidean norm of the errors. Each row has its own term, and those are added up last.",
            gives=loss(np.linalg.norm(R, axis=1)) + prior,
        ),
        Mistake(
            "only the likelihood's term varies",
            "Your values change with w as the likelihood's term does. Is the prior's there, and does it vary with w?",
            gives=fit,
        ),
        *penalty_slips(lambda lam: fit + lam / 2 * squares, lam, n, with_ignored=False, on_factors=RATIO),
        Mistake("sign of the prior", signs.format("prior"), gives=fit - prior),
        Mistake("sign of the likelihood", signs.format("likelihood"), gives=prior - fit),
        Mistake(
            "only the prior's term varies",
            "Your values change with w as the prior's term does. Is the likelihood's there, and does it vary with w?",
            gives=prior,
        ),
        Mistake("terms multiplied", "What does a logarithm do to a product?", gives=fit * prior),
        Mistake(
            "targets added",
            "That is the objective for −y. An error is a difference.",
            gives=loss(y + points @ X.T).sum(axis=1) + prior,
        ),
        Mistake(
            "errors added too early",
            "The errors are added up first, so they cancel. Each row has its own term.",
            gives=loss(R.sum(axis=1)) + prior,
        ),
        Mistake(
            "weights not squared",
            "Your penalty is the plain sum of the weights. What is in a Gaussian's exponent?",
            gives=fit + lam / 2 * points.sum(axis=1),
        ),
        Mistake(
            "terms out of proportion",
            "Both terms have the right form, but not the right sizes beside each other. Follow each one's factor.",
            seen=UNBALANCED,
        ),
        Mistake(
            "not finite, with a logarithm",
            "Your values are not finite, and your code takes a logarithm. Is what is inside it always positive?",
            seen=NOT_FINITE,
            uses=r"\blog(?:1p)?\b",
        ),
        Mistake(
            "not one number",
            "An objective is one number. Print the shape of each term and factor, to find where the array enters.",
            seen=WRONG_SHAPE,
        ),
    ]
    title = f"{n} rows, {d} features" + "".join(f", ν = {nu:.2g}" for nu in extra)
    key = {"wanted": right, "terms": np.c_[fit, prior]}
    return Case(title, Call([X, y, lam, *extra], each=list(points)), "same_but_for_scale", key, mistakes)


@question(see=SEE)
def laplaceObjective(rng: Generator) -> list[Case]:
    wrong = {
        GAUSSIAN: lambda r: r**2 / 2,
        ("λ doubled, or the errors halved", "Which ½ is in an exponent, and which is a mere factor?"): lambda r: (
            np.abs(r) / 2
        ),
        ("absolute value missing", "Errors of either sign make the density smaller."): lambda r: r,
        ("absolute value missing", "Errors of either sign make the density smaller. Yours cancel."): lambda r: -r,
        ("sign for absolute value", "You add up the signs of y − Xw. Their sizes count."): lambda r: np.sign(r),
        ("sign for absolute value", "You add up the signs of Xw − y. Their sizes count."): lambda r: -np.sign(r),
    }
    cases = [objective_case(rng, n, d, np.abs, [], wrong) for n, d in [(12, 2), (7, 7), (30, 4)]]
    return [*cases, example(objective_case(rng, 3, 2, np.abs, [], wrong))]


@question(see=SEE)
def laplaceProgram(rng: Generator) -> list[Case]:
    options = {
        "linear system": r"system|least.squares",
        "linear program": r"linear\s*(prog|optim|$)|\bl\.?p\b",
        "quadratic program": r"quadratic|\bq\.?p\b",
        "non-convex problem": r"non.?convex",
    }

    def is_right(outcome: Outcome) -> None:
        choice = choice_form(outcome, options)
        if choice != "quadratic program":
            advice = "Replace the absolute values by slack variables: what are the objective and constraints?"
            raise Wrong(f"no. {advice}", choice)

    mistakes = [
        Mistake("prior overlooked", "That would be right with no prior. Is its term linear?", seen="linear program"),
        Mistake(
            "taken as smooth",
            "An absolute value has a kink, so no linear system sets the gradient to zero.",
            seen="linear system",
        ),
        Mistake(
            "kink taken as non-convex",
            "A kink does not spoil convexity. Is each term convex?",
            seen="non-convex problem",
        ),
    ]
    return [Case("the class of program", Call(), is_right, {}, mistakes, form=("choice_form", {"options": options}))]


@question(see=SEE)
def studentObjective(rng: Generator) -> list[Case]:
    def case(n: int, d: int, nu: float) -> Case:
        power = "The density's exponent comes down in front of the logarithm."
        inside = "Inside the logarithm, ν divides the squared error and nothing else."
        wrong = {
            GAUSSIAN: lambda r: r**2 / 2,
            ("exponent dropped", power): lambda r: np.log1p(r**2 / nu),
            ("exponent miscopied", power): lambda r: nu / 2 * np.log1p(r**2 / nu),
            ("wrong inside the logarithm", inside): lambda r: (nu + 1) / 2 * np.log1p(r**2),
            ("ν misplaced inside", inside): lambda r: (nu + 1) / 2 * np.log1p(r**2 * nu),
            ("fraction upside down", inside): lambda r: (nu + 1) / 2 * np.log1p(nu / r**2),
            ("1 missing inside", "Compare what is inside your logarithm with the density."): lambda r: (
                (nu + 1) / 2 * np.log(r**2 / nu)
            ),
            ("1 added twice", "There is a 2 inside your logarithm. Does `log1p` add a 1 already?"): lambda r: (
                (nu + 1) / 2 * np.log(2 + r**2 / nu)
            ),
            ("1 added twice", "There is a 1 too many inside your logarithm. Does `log1p` add it?"): lambda r: (
                (nu + 1) / 2 * np.log1p(nu + r**2)
            ),
            ("logarithm missing", "Each row's term is the logarithm of its density."): lambda r: (
                (nu + 1) / 2 * (1 + r**2 / nu)
            ),
        }
        return objective_case(rng, n, d, lambda r: (nu + 1) / 2 * np.log1p(r**2 / nu), [nu], wrong)

    cases = [case(12, 2, rng.uniform(0.4, 0.7)), case(7, 7, rng.uniform(4, 5)), case(30, 4, rng.uniform(8, 12))]
    return [*cases, example(case(3, 2, 4.0))]
