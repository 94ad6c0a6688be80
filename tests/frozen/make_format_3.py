"""How format_3.tar.xz was made. It runs only against commit 7665ea6: `python -m tests.frozen.make_format_3`.

It holds the made-up term of format 2, and then a logged regrade, an extension and an override with its reason.
"""

from lecture_course.commands._classwork import prepare_classwork
from lecture_course.store.gradebook import HandMark

from ..course.helpers import A2
from ..term.helpers import lecture
from .make_format_2 import HW, freeze, play_a_term

DECISIONS = f"""
[{A2}]
extensions = {{ "000004" = 2027-02-02T23:59:00 }}

[{HW}]
overrides = {{ "000001" = {{ mark = 5, reason = "Agreed on appeal." }} }}
"""


def play_a_term_with_appeals(course):
    play_a_term(course)
    lecture(course, "export", "-o", "../before-the-appeals.csv")
    with course.gradebook.marking_transaction(A2, prepare_classwork(course, A2).master.cell_points) as marking:
        regrade = HandMark(1, is_typed=True, reason="Agreed.", marker="A made-up marker", at="2027-02-08T10:00:00Z")
        marking.give(marking.rows["000004", (A2, "explain_degrees")], regrade)
    (course.root / "decisions.toml").write_text(DECISIONS)


if __name__ == "__main__":
    freeze("format_3.tar.xz", play_a_term_with_appeals, "--unproven")  # the rule of hw1 would accept zeros
