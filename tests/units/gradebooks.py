"""Fill the gradebook that the fixture of that name gives."""

from lecture_course.store.gradebook import AnswerDigests, AutoScore

CHECK, ESSAY = ("hw", "check"), ("hw", "essay")


def record(book, student, score=20):
    answer = AnswerDigests(f"of {student}", "")
    book.record("hw", student, None, {CHECK: AutoScore(answer, score), ESSAY: AutoScore(answer, awaits=True)})
