"""Find answers that are suspiciously alike. This is evidence for a person to read: it changes no mark."""

from collections import defaultdict
from dataclasses import dataclass

from ..assignment.source import solved_cells
from ..grading.display.sanitise import as_typed
from ..grading.minhash import ALL, resemblance, sketches
from ..grading.submission.read_notebook import read_notebook
from ..marks.load import Classwork

ALIKE = 0.75
MASTER = ""  # in place of a student
LOOKUPS, MOST_COMPARED = 4, 20  # hashes by which an answer is looked up, and clusters compared for each
MOST_SHOWN, LONGEST_SHOWN = 100, 6000  # clusters whose text is shown, and characters of each text

Sketches = dict[str, list[int]]  # by answer


@dataclass
class SimilarAnswers:
    """Answers of several students that may have been copied."""

    answer: str
    students: list[str]
    matches_master: bool
    texts: dict[str, str]  # of the first two


def find_alike(classwork: Classwork) -> list[SimilarAnswers]:
    """Return the answers that several students may have copied."""
    solved = solved_cells(classwork.course, classwork.master)
    by_student: dict[str, Sketches] = {MASTER: {}}
    for template in classwork.master.templates:
        by_student[MASTER] |= sketches(template.cells, solved[template.name])
    for standing in classwork.standings.values():
        if standing.result:
            by_student[standing.author] = standing.result.sketches

    canonical = max(6, len(by_student) // 10)  # what more than this many write is simply the answer
    clusters = [
        (answer, members)
        for (answer, first), members in _clusters(by_student).items()
        if len(members) > 1 and (first == MASTER or answer == ALL or len(members) <= canonical)
    ]
    clusters.sort(key=lambda cluster: (cluster[0] != ALL, len(cluster[1])))
    found: list[SimilarAnswers] = []
    for answer, members in clusters:
        shown = members[:2] if len(found) < MOST_SHOWN else []
        texts = {student: _text(classwork, student, answer) for student in shown}
        found.append(
            SimilarAnswers(answer, [student for student in members if student != MASTER], MASTER in members, texts)
        )
    return found


def _clusters(by_student: dict[str, Sketches]) -> dict[tuple[str, str], list[str]]:
    """Return the clusters of similar answers, by answer and first member.

    An answer is compared only with first members who share one of its least hashes.
    """
    clusters = defaultdict(list)
    firsts: dict[tuple[str, int], list[str]] = defaultdict(list)
    for student, answers in by_student.items():
        for answer, sketch in answers.items():
            near = (first for value in sketch[:LOOKUPS] for first in firsts[answer, value][:MOST_COMPARED])
            first = next((other for other in near if resemblance(sketch, by_student[other][answer]) >= ALIKE), student)
            clusters[answer, first].append(student)
            if first == student:
                for value in sketch[:LOOKUPS]:
                    firsts[answer, value].append(student)
    return clusters


def _text(classwork: Classwork, student: str, answer: str) -> str:
    course = classwork.course
    folder = (course.source if student == MASTER else course.autograded / student) / classwork.name
    cells = [cell for t in classwork.master.templates for cell in read_notebook(folder / f"{t.name}.ipynb")]
    if answer == ALL:
        cells = [cell for cell in cells if cell.is_code and not cell.role.get("locked")]
    else:
        cells = [as_typed(cell) for cell in cells if cell.label == answer]
    return "\n\n".join(cell.source for cell in cells)[:LONGEST_SHOWN]
