"""Migrate the nbgrader_config.py that the first release wrote."""

from ..store import files
from ..store.course import CONFIG, Course

FIRST_RELEASES = """if "nbgrader.apps.api" in sys.modules:
    sys.modules["nbgrader.apps.api"].NbGraderAPI.autograde = autograde_confined"""
TODAYS = """from lecture_course.formgrader import take_over_buttons

take_over_buttons()"""


def migrate_config(course: Course) -> None:
    """Take over both of the formgrader's buttons, not Autograde alone. The instructor's own lines stay."""
    path = course.root / CONFIG
    text = path.read_text(encoding="utf-8") if path.exists() else ""
    if FIRST_RELEASES in text:
        files.write(path, text.replace(FIRST_RELEASES, TODAYS))
