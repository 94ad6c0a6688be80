import shutil

import pytest

from lecture_course.store.gradebook import Gradebook


@pytest.fixture(scope="session")
def empty_gradebook(tmp_path_factory):
    """One assignment, hw, with a check worth 20 and an essay worth 4."""
    from nbgrader import api

    path = tmp_path_factory.mktemp("book") / "gradebook.db"
    with api.Gradebook(f"sqlite:///{path}") as stock:
        stock.add_assignment("hw")
        stock.add_notebook("hw", "hw")
        stock.add_grade_cell("check", "hw", "hw", max_score=20, cell_type="code")
        stock.add_grade_cell("essay", "hw", "hw", max_score=4, cell_type="markdown")
        stock.add_solution_cell("essay", "hw", "hw")
    return path


@pytest.fixture
def gradebook(empty_gradebook, tmp_path):
    return Gradebook(shutil.copy(empty_gradebook, tmp_path / "gradebook.db"))
