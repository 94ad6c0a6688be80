"""Every question that a course's quizzes can ask: the book's, and the instructor's own."""

from lecture_book.drills import CHAPTERS, bank_of
from lecture_book.drills.questions import Drill

from .. import CourseError, one_of
from ..store.book_parts import shipped_parts
from ..store.course import Course
from . import own_questions


def load_bank(course: Course) -> dict[str, Drill]:
    """Return the drills by id, in the order of the book's chapters. The course's own topics come last."""
    chapters = [page for part in shipped_parts() for page in part.pages if page in CHAPTERS]
    by_chapter = {chapter: list(bank_of(chapter)) for chapter in chapters}
    for path in sorted(course.quizzes.glob("[!._]*.py")):
        where = f"quizzes/{path.name}"
        if not path.stem.isidentifier():
            raise CourseError(f"the name of {where} is part of its questions' ids, so use only letters, digits and _.")
        drills = by_chapter.setdefault(path.stem, [])
        for drill in own_questions.load(path):
            if any(drill.id == other.id for other in drills):
                raise CourseError(f"{where}: there is a question {drill.id} already. Rename your function.")
            for name in drill.tests:
                one_of(name, course.assignments(), f"assignment, as {drill.id} in {where} has it, called")
            drills.append(drill)
    return {drill.id: drill for drills in by_chapter.values() for drill in drills}
