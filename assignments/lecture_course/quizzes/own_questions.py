"""Load and check the questions that an instructor keeps in quizzes/TOPIC.py. Every error names its line."""

import dataclasses
import runpy
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from lecture_book.drills.questions import Choice, Derivation, Drill, Part, Question, Steps, Sum

from .. import CourseError


def load(path: Path) -> list[Drill]:
    """Return a file's drills. None of them is in the book, so all their variants are reserved for quizzes."""
    with _blaming(path):
        names = runpy.run_path(str(path), run_name=f"lecture_quizzes.{path.stem}")
    drills = [value for value in names.values() if isinstance(value, Drill) and _file_of(value) == path]
    if not drills:
        raise CourseError(f"{_shown(path)} holds no question. Put @drill(...) above a function that returns one.")
    return [_checked(drill, path) for drill in drills]


def _file_of(drill: Drill) -> Path:
    return Path(drill.ask.__code__.co_filename)


def _shown(path: Path) -> str:
    return f"{path.parent.name}/{path.name}"


@contextmanager
def _blaming(path: Path, line: int = 1, values: str = "") -> Iterator[None]:
    """Report any error at the last line of this file that ran, or else at the given line."""
    try:
        yield
    except Exception as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        cause = str(error) if isinstance(error, CourseError) else f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError):
            lines, cause = [error.lineno], error.msg
        where = f"{_shown(path)}, line {lines[-1] if lines else line}"
        raise CourseError(f"{where}{f', with {values}' if values else ''}: {cause}") from None


def _checked(drill: Drill, path: Path) -> Drill:
    line = drill.ask.__code__.co_firstlineno

    def ask(**values: Any) -> Question:
        with _blaming(path, line, ", ".join(f"{name}={value}" for name, value in values.items())):
            question = drill.ask(**values)
            _check(question)
        return question

    checked = dataclasses.replace(drill, id=f"{path.stem}.{drill.ask.__name__}", ask=ask, in_book=False)
    variants = checked.reserved("")
    first, second = next(variants, None), next(variants, None)
    with _blaming(path, line):
        if first is None:
            raise CourseError("in every variant, a usual mistake gives the right answer, or two give the same one.")
        if second is None and any(len(values) > 1 for values in drill.ranges.values()):
            raise CourseError("its ranges give only one variant. Is there an f before the quotes of its prompt?")
        for asked in [first, *(first.parts if isinstance(first, Steps) else [])]:
            if asked.figure:
                asked.figure.png()
    return checked


def _check(question: object) -> None:
    if not isinstance(question, Question):
        raise CourseError(f"the function must return a Sum, Choice, Derivation or Steps, not {question!r}.")
    _check_texts(question.prompt)
    if isinstance(question, Steps):
        if not question.parts or not all(isinstance(part, Part) for part in question.parts):
            raise CourseError("Steps needs a list of parts, each a Sum, Choice or Derivation.")
        for part in question.parts:
            _check(part)
    elif isinstance(question, Derivation):
        if isinstance(question.rubric, str) or not question.rubric:
            raise CourseError("a Derivation needs a rubric, which is a list of texts.")
        _check_texts(question.working, *question.rubric)
    elif not isinstance(question.mistakes, dict):
        raise CourseError("the mistakes must be a dict, and come after the working.")
    elif isinstance(question, Choice):
        if not question.mistakes:
            raise CourseError("a Choice needs a wrong option.")
        _check_texts(question.answer, question.working, *question.mistakes, *question.mistakes.values())
    else:
        _check_numbers(question)
        _check_texts(question.working, *question.mistakes)


def _check_numbers(question: Sum) -> None:
    for value in [question.answer, *question.mistakes.values()]:
        numbers = np.ravel(value)
        if numbers.dtype.kind not in "iuf" or not numbers.size or not np.isfinite(numbers).all():
            raise CourseError(f"a Sum's answer and its mistakes' values must be finite numbers, not {value!r}.")
        if numbers.size != np.size(question.answer):
            raise CourseError(f"the mistake {value!r} must have as many numbers as the answer, {question.answer!r}.")


def _check_texts(*texts: object) -> None:
    for text in texts:
        if not isinstance(text, str):
            raise CourseError(f"{text!r} stands where a text in quotes belongs.")
        if text.count("$") % 2:
            raise CourseError(f"a $ opens maths that no $ closes in {text!r}.")
        maths = "".join(text.split("$")[1::2])
        if set(text) & set("\a\b\f\v\t\r") or "\n" in maths:
            raise CourseError(f"Python took a backslash as an escape in {text!r}. Put an r before the quotes.")
