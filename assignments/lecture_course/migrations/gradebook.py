"""Migrate the tables that we keep beside nbgrader's."""

from ..store.gradebook import Gradebook, schema

UNNUMBERED = 2  # format 2 had our tables, but no version. Format 1 had none of them.
# By schema version: the SQL that leads to it. A new table needs no step, since each write adds those that are missing.
STEPS: dict[int, list[str]] = {3: []}


def migrate_gradebook(gradebook: Gradebook) -> None:
    """Run the steps that the gradebook lacks, in one transaction."""
    if not gradebook.path.exists():
        return
    with gradebook.transaction() as db:
        version = schema.stored_version(db) or UNNUMBERED
        if version == schema.VERSION or not schema.has_table(db, "lecture_answer"):
            return
    with gradebook.transaction(writing=True) as db:
        for later in range(version + 1, schema.VERSION + 1):
            for statement in STEPS[later]:
                db.execute(statement)
        schema.write_version(db)
