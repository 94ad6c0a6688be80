"""Fill the gradebook that the fixture of that name gives."""

from lecture_course.store.gradebook import Answer, Scored

CHECK, ESSAY = ("hw", "check"), ("hw", "essay")


def record(book, student, score=20):
    answer = Answer(f"of {student}", "")
    book.record("hw", student, None, {CHECK: Scored(answer, score), ESSAY: Scored(answer, awaits=True)})
