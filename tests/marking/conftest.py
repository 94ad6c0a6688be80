"""One graded, made-up class of six, of which each test gets a copy."""

import pytest

from ..course.helpers import copy_of, grade, hand_in, lecture
from ..course.test_formgrader import CODE, MARKDOWN
from ..term.helpers import save
from .helpers import STUDENTS, work_of

OTHER_CODE = """m = leastSquaresBias(X, y)
print("Errors:", round(meanSquaredError(m, X, y), 3), meanSquaredError(m, Xtest, ytest))
grid = np.linspace(X.min(), X.max(), 1000)
plt.plot(grid, m.predict(grid[:, None]), "r")
plt.scatter(X, y, color="green")
plt.title("Mine")"""


@pytest.fixture(scope="session")
def graded(released, tmp_path_factory):
    course = copy_of(released, tmp_path_factory.mktemp("marking"))
    names = "".join(f"{student},Made Up{letter}\n" for student, letter in zip(STUDENTS, "abcdef"))
    lecture(course, "roster", save(course, "class.csv", f"id,name\n{names}"))
    changes = {
        "s2": {"report_bias": OTHER_CODE},
        "s5": {"polyBasis": "def polyBasis(x, deg):\n    import absent_package"},
        "s6": {"explain_basis": MARKDOWN + "</script><!--", "report_bias": CODE},
    }
    for student in STUDENTS:
        hand_in(course, student, work_of(course, student, **changes.get(student, {})))
    hand_in(course, "s4", b"%PDF mine", name="<b>notes.pdf")
    grade(course)
    return course


@pytest.fixture
def course(graded, tmp_path):
    return copy_of(graded, tmp_path)
