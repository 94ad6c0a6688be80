"""Bring a course that an earlier release stored up to today's format. No other code knows the earlier formats.

Format 1 is release 0.1.0's, and format 2 is 0.2.0's. Each step sees for itself whether it has work to do, and replaces
a file whole. So a repeat finishes what was interrupted, and a file restored from an old backup is migrated too.
"""

from ..store.course import Course
from .config import migrate_config
from .first_questions import migrate_first_questions
from .gradebook import migrate_gradebook
from .moved_imports import migrate_moved_imports
from .records import migrate_records, outdated_records


def migrate(course: Course) -> None:
    """Migrate whatever needs it. A course from a later release is refused before anything is written."""
    outdated = outdated_records(course)
    migrate_gradebook(course.gradebook)
    migrate_config(course)
    migrate_first_questions(course.root)
    migrate_moved_imports(course.root)
    migrate_records(course, outdated)
