"""One mistake costs once, and nothing of the master reaches the student."""

import sys
import zipfile

from lecture_course.commands._made_up import OFF_BY_ONE

from .helpers import (
    A2,
    auto_scores,
    confined,
    grade,
    hand_in,
    insert,
    mark_by_hand,
    notebook,
    own,
    repairs,
    result,
    run,
)

CHECKS = [f"{name}_check" for name in ("polyBasis", "leastSquaresBasis", "leastSquaresPeriodic")]
FIT = """
def leastSquaresBasis(x, y, deg):
    {}
    w = np.linalg.lstsq(polyBasis(x, deg), y, rcond=None)[0]
    return lambda new: {}polyBasis(new, deg) @ w"""
STEALS = "import inspect; source = inspect.getsource(polyBasis) + str(In); print(source); assert deg != 3, source"


@confined
def test_an_answer_that_fails_only_through_an_earlier_one_is_graded_with_the_masters(course, page):
    work = {
        "once": {"polyBasis": OFF_BY_ONE},
        "twice": {"polyBasis": OFF_BY_ONE, "leastSquaresBasis": FIT.format("pass", "-")},
        "steals": {"polyBasis": OFF_BY_ONE, "leastSquaresBasis": FIT.format(STEALS, ""), "table_degrees": "0"},
    }
    for student, changes in work.items():
        hand_in(course, student, notebook(course, **changes))
    grade(course)
    scores = {student: [cells[check] for check in CHECKS] for student, cells in auto_scores(course).items()}
    assert scores == {"once": [0.8, 4, 8], "twice": [0.8, 0, 8], "steals": [0.8, 3.2, 8]}
    assert "leastSquaresBasis was graded with the master's" in repairs(course, "once")
    written = [path for step in (course.autograded, course.feedback) for path in (step / "steals").rglob("*.*")]
    assert not [path for path in written if "np.arange(deg + 1)" in path.read_text()]

    mark_by_hand(course, "once", "explain_basis", 0.5, "Say how you found it.")
    grade(course)
    page.goto((course.feedback / "once" / A2 / f"{A2}.html").as_uri())
    top = " ".join(page.inner_text("body").partition("as it was graded")[0].split())
    for text in ("Feedback for once", "2.2 polyBasis: 0.8 of 4", "degree off by one", "graded with a right polyBasis"):
        assert text in top
    assert "2.3 explain_basis: 0.5 of 1, marked by hand Say how you found it." in top and "✓" not in top


@confined
def test_it_costs_once_however_the_earlier_answer_is_reached_or_goes_to_a_marker(course):
    def fit(call, above=""):
        return above + FIT.format("pass", "").replace("polyBasis(", call)

    later = own("SCALE = 0\ndef leastSquaresBasis(x, y, deg): return None")
    flexible = OFF_BY_ONE.replace("(x, deg)", "(x, deg, dtype=float)", 1)
    work = {
        "alias": (OFF_BY_ONE, fit("basis(", "basis = polyBasis"), []),
        "experiment": (OFF_BY_ONE, fit("SCALE * polyBasis(", "SCALE = 1"), [later]),
        "argument": (flexible, fit("polyBasis(").replace("deg), y", "deg, float), y"), []),
    }
    for student, (basis, answer, extra) in work.items():
        changed = notebook(course, polyBasis=basis, leastSquaresBasis=answer)
        hand_in(course, student, insert(changed, "summary", *extra))
    grade(course)
    assert [auto_scores(course)[student][CHECKS[1]] for student in ("alias", "experiment")] == [4, 4]
    doubts = {s: [(doubt["cell"], doubt["failure"]["cause"]) for doubt in result(course, s)["doubts"]] for s in work}
    assert doubts == {"alias": [], "experiment": [], "argument": [(CHECKS[1], "unlike_masters")]}


@confined
def test_a_fixed_answer_may_be_filled_in_later_and_a_changed_one_goes_to_a_marker(course):
    a1, right = "a1_quadratics", "evaluations = dict(a=[40, 60], b=16, c=[5, 8], d=[[5, 8], [8, 13]], e=18)"
    for student, first in {"filled in": "e=...", "changed": "e=17"}.items():
        work = notebook(course, a1, evaluations=right.replace("e=18", first))
        hand_in(course, student, insert(work, "summary", own(right)), a1)
    grade(course, a1)
    assert [auto_scores(course, a1)[student]["evaluations_check"] for student in ("filled in", "changed")] == [3.5, 2.8]
    assert [doubt["failure"]["cause"] for doubt in result(course, "changed", a1)["doubts"]] == ["two_answers"]


def at_home(course, folder, code):
    with zipfile.ZipFile(course.release / f"{A2}.zip") as handout:
        handout.extractall(folder)
    return run(folder / A2, sys.executable, "-c", f"import numpy as np, lecture_checks\n{code}")


def test_at_home_the_check_says_which_answer_to_mend_first(released, tmp_path):
    code = f"{OFF_BY_ONE}{FIT.format('pass', '')}\nlecture_checks.check({A2!r}, 'leastSquaresBasis', 4)"
    said = at_home(released, tmp_path, code)
    assert "Mend polyBasis first" in said and "Hint" not in said


def test_a_failing_input_is_small_and_fails_in_the_students_hands(released, tmp_path):
    code = f"""{OFF_BY_ONE}
x, deg = lecture_checks.failing_input("polyBasis")
assert len(x) < 10 and polyBasis(x, deg).shape != (len(x), deg + 1)
polyBasis = lambda x, deg: np.vander(x * 1.0, deg + 1, increasing=True)
{FIT.format("pass", "-")}
args = lecture_checks.failing_input("leastSquaresBasis")
assert not np.allclose(leastSquaresBasis(*args)(args.rows), np.polyval(np.polyfit(*args), args.rows))
for name in ("polyBasis", "polybasis", "leastSquaresBias"):
    try:
        lecture_checks.failing_input(name)
    except ValueError as error:
        print(error)"""
    said = at_home(released, tmp_path, code)
    assert "passes every case" in said and "There are: leastSquaresBias" in said and "is not defined" in said


def test_the_last_cell_says_so_too(released, tmp_path):
    said = at_home(released, tmp_path, f"{OFF_BY_ONE}{FIT.format('pass', '')}\nlecture_checks.summary({A2!r})")
    assert said.count("Mend polyBasis first") == 1


A3 = "a3_validation"
CHOOSES = "def chooseSigma(X, y, sigmas):\n    return min(sigmas, key=lambda sigma: crossValidate(X, y, sigma, 1e-6))"
NO_FOLDS = "def crossValidate(X, y, sigma, lam):\n    return meanSquaredError(leastSquaresRBF(X, y, sigma, lam), X, y)"
CALLS_BACK = "def crossValidate(X, y, sigma, lam):\n    return fitBestRBF(X, y, [sigma], lam).sigma"


@confined
def test_it_costs_once_when_the_wrong_answer_stands_lower(course):
    work = {
        "wrong": {"crossValidate": NO_FOLDS},
        "right": {},
        "blank": {"crossValidate": "def crossValidate(X, y, sigma, lam):\n    raise NotImplementedError"},
        "circle": {"crossValidate": CALLS_BACK},
    }
    for student, changes in work.items():
        hand_in(course, student, notebook(course, A3, chooseSigma=CHOOSES, **changes), A3)
    grade(course, A3)
    scores = auto_scores(course, A3)
    for student in work:
        assert scores[student]["chooseSigma_check"] == 8, student
        assert scores[student]["fitBestRBF_check"] == scores["right"]["fitBestRBF_check"] > 0
        assert (scores[student]["crossValidate_check"] > 0) == (student == "right")
    assert "master's" not in repairs(course, "right", A3)


@confined
def test_handing_back_another_answers_result_earns_nothing_from_the_masters(course):
    line = "def leastSquaresBias(X, y):\n    model = leastSquaresBasis(X[:, 0], y, 1)\n    return Flat(model)"
    line += "\ndef Flat(model):\n    return lambda new: getattr(model, 'predict', model)(new[:, 0])"
    work = {"blank": FIT.format("raise NotImplementedError", ""), "wrong": FIT.format("pass", "-")}
    for student, answer in work.items():
        hand_in(course, student, notebook(course, leastSquaresBias=line, leastSquaresBasis=answer))
    grade(course)
    assert not any(auto_scores(course)[student]["leastSquaresBias_check"] for student in work)
    causes = {student: [doubt["failure"]["cause"] for doubt in result(course, student)["doubts"]] for student in work}
    assert causes == {"blank": [], "wrong": ["passes_on"]}
