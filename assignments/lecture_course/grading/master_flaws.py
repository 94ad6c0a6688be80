"""Read from a graded master why it loses marks, and which of its checks cannot fail."""

from pathlib import Path

from lecture_checks import questions
from lecture_checks.notebook.cells import Cell
from lecture_checks.questions.spoiling import unnoticed

from .display import notes
from .facts import Cause, Flaw, Where
from .graded import Graded

# These show no fault of this machine: a master's code and saved outputs may be long out of date.
OUT_OF_DATE = (Cause.FAILS_ONLY_HERE, Cause.DIFFERS_FROM_HOME, Cause.REMOVED_NAME)


def lost_marks(graded: Graded) -> list[Flaw]:
    """Return a flaw for each cell of the master that raises, and each test in which it loses marks."""
    flaws = []
    for notebook in graded.notebooks:
        for step in notebook.rebuilt.steps:
            label = step.cell.label
            if step.cell.is_test and (notebook.scores[label] or 0) >= step.cell.points:
                continue
            doubt = notebook.doubts.get(label)
            if step.mishaps and not is_meant_to_raise(step.cell):
                first = step.mishaps[0]
                flaws.append(Flaw(Where.MASTER, label, first.line, str(first.raised), first.stop))
            elif step.cell.is_test and doubt and doubt.cause not in OUT_OF_DATE:
                flaws.append(Flaw(Where.MASTER, label, failure=doubt))
            elif label in notebook.tried and notebook.tried[label].verdict.library:
                flaws.append(Flaw(Where.FORBIDDEN, label, detail=notebook.tried[label].verdict.library))
            elif label in notebook.tried:
                lines = notebook.tried[label].verdict.describe(with_passes=False)
                flaws.append(Flaw(Where.MASTER, label, detail="\n".join(["its check fails.", *lines])))
            elif step.cell.is_test:
                flaws.append(Flaw(Where.MASTER, label, detail=notes.kind_of_failure(step.outputs)))
    return flaws


def lenient_checks(root: Path, graded: Graded) -> list[Flaw]:
    """Return a flaw for each check that gives full marks to a spoilt version of the master's result."""
    flaws = []
    for notebook in graded.notebooks:
        for label, tried in notebook.tried.items():
            if tried.verdict.share < 1:
                continue
            module, name = notebook.template.checks[label]
            check, outcomes = tried.verdict.check, [judged.outcome for judged in tried.verdict.judged_cases]
            spoilt = unnoticed(check, outcomes)
            if spoilt:  # only then is the module loaded again
                spoilt = unnoticed(check, outcomes, questions.also_right(module, root, name))
            if spoilt:
                flaws.append(Flaw(Where.CHECK, name, detail=module, spoilt=spoilt))
    return flaws


def is_meant_to_raise(cell: Cell) -> bool:
    return "raises-exception" in cell.metadata.get("tags", [])
