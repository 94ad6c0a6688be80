"""Questions that show a few lines of code with one slip. Its place varies, so that nobody can learn it by heart."""

from dataclasses import dataclass

from .questions import Choice, Steps, Sum


@dataclass(frozen=True)
class Line:
    """A line of code, the slip that may stand in its place, and a sentence on what the line must do."""

    right: str
    slipped: str
    duty: str


def find_the_slip(goal: str, given: list[str], lines: list[Line], slip: int, mended: Sum) -> Steps:
    """Return a question on the code ``given`` and then ``lines``, of which the one at index ``slip`` is wrong."""
    names = [f"Line {len(given) + index + 1}" for index in range(len(lines))]
    shown = [line.slipped if index == slip else line.right for index, line in enumerate(lines)]
    where = Choice(
        "Which line has the slip?",
        names[slip],
        f"{lines[slip].duty} It should read `{lines[slip].right}`.",
        {name: f"{name} is right. {line.duty}" for name, line in zip(names, lines) if name != names[slip]},
    )
    return Steps(f"{goal} Exactly one line has a slip.", [where, mended], code="\n".join([*given, *shown]))
