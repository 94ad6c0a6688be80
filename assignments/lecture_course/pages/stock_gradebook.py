"""Show the standings in nbgrader's gradebook, which the formgrader and `nbgrader export` read."""

from ..marks.load import Classwork
from ..store.gradebook import CountedMarks


def write_stock_gradebook(classwork: Classwork) -> None:
    """Give partners, late work and overrides our marks. What stock nbgrader graded otherwise keeps its own."""
    overrides = classwork.records.decisions.overrides
    counted = {
        student: CountedMarks(standing.author, standing.mark)
        for student, standing in classwork.standings.items()
        if standing.result or student in overrides or standing.author not in ("", student)
    }
    classwork.course.gradebook.show_marks(classwork.name, counted)
