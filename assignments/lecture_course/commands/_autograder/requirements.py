"""List the packages that an assignment needs on Gradescope."""

import importlib.metadata
import sys
import tokenize
from pathlib import Path

from ...assignment.master import Master, imported_by
from ...assignment.source import model_answers, question_files
from ...store.course import Course

OF_THE_GRADER = """numpy scipy matplotlib ipython psutil nbformat python-dateutil pydantic filelock nh3 markdown-it-py
    math-core"""
BUNDLED = {"lecture_lib", "lecture_checks", "lecture_course"}
COLAB = "google.colab"  # a hand-out imports it only when it runs there


def imported_modules(course: Course, master: Master) -> set[str]:
    """Return the top-level names that the master, its solutions, the modules beside it and its questions import."""
    sources = [cell.source for cell in model_answers(course, master).values() if cell.is_code]
    for path in [*master.files.values(), *question_files(course, master)]:
        if path.suffix == ".py":
            with tokenize.open(path) as file:
                sources.append(file.read())
    names = [*master.imports, *(name for source in sources for name in imported_by(source))]
    return {name.partition(".")[0] for name in names if not name.startswith(COLAB)} - BUNDLED - sys.stdlib_module_names


def requirements(modules: set[str]) -> str:
    """Return a requirements file that pins the versions installed here, so that the cases and scores are the same."""
    providers = importlib.metadata.packages_distributions()
    needed = set(OF_THE_GRADER.split())
    for module in modules:
        needed.update(name.lower() for name in providers.get(module, []))
    # PyPI has no local versions, such as 2.1.0+cpu.
    return "".join(f"{name}=={importlib.metadata.version(name).partition('+')[0]}\n" for name in sorted(needed))


def unprovided(modules: set[str], course: Course, master: Master) -> list[str]:
    """Return the modules that neither an installed package nor a file of the bundle provides."""
    paths = [*map(Path, master.files), *(path.relative_to(course.root) for path in question_files(course, master))]
    local = {part for path in paths if path.suffix == ".py" for part in path.with_suffix("").parts}
    return sorted(modules - local - set(importlib.metadata.packages_distributions()))
