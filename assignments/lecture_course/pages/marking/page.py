"""Write the marking page's HTML. It is the same page whether it is served, or shared as one file."""

import base64
import hashlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from markupsafe import Markup

from ...grading.display.sanitise import ATTACHED
from ...intake.saved_marks import FORMAT
from ...marks.load import Classwork
from ...marks.marker_shares import Share
from ...store import files
from ...store.settings import MB
from ...store.typed_files import as_json
from ..render import render
from .notebook_html import load_work
from .queue import CellToMark, work_id

SCRIPTS = [
    Path(__file__).with_name(name)
    for name in ("marks.js", "saving.js", "view.js", "rubric.js", "sheet.js", "conflicts.js", "keys.js", "repeat.js")
]
LARGEST_SHARED = 20 * MB  # of an attached file


@dataclass
class _Data:
    format: int
    assignment: str
    marker: str
    is_live: bool
    storage: str  # the name under which the browser keeps this marker's work
    questions: list[CellToMark]


def live_page(classwork: Classwork, questions: list[CellToMark], marker: str, token: str) -> str:
    """Return the page that `lecture mark` serves, which fetches each notebook when it is needed."""
    return _page(classwork, questions, marker, None, token)


def shared_page(classwork: Classwork, questions: list[CellToMark], share: Share, marker: str) -> str:
    """Return one marker's page as a single file, with the notebooks that they need and nothing else of the course."""
    own = [replace(questions[at], groups=[questions[at].groups[k] for k in share[at]]) for at in sorted(share)]
    keys_of: dict[str, set] = {}
    for question in own:
        for answer in (answer for group in question.groups for answer in group):
            keys_of.setdefault(answer.student, set()).add((question.notebook, question.cell))
    embedded: dict[str, Any] = {}
    for author, keys in keys_of.items():
        work = load_work(classwork, author, scores_shown=keys)
        embedded |= {f"piece-{name}": piece for name, piece in work.pieces.items()}
        embedded[f"work-{work_id(author)}"] = as_json(replace(work, pieces={}))
        for number, name in enumerate(work.attached):
            path = classwork.course.autograded / author / classwork.name / ATTACHED / name
            if path.stat().st_size <= LARGEST_SHARED:
                embedded[f"file-{work_id(author)}-{number}"] = base64.b64encode(path.read_bytes()).decode()
    return _page(classwork, own, marker, embedded)


def inline_script(paths: list[Path]) -> dict[str, str]:
    """Return a template's ``script``, with the ``script_hash`` by which the page's policy lets it run."""
    script = "\n".join(path.read_text(encoding="utf-8") for path in paths)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return {"script": Markup(script), "script_hash": digest}


def _page(
    classwork: Classwork, questions: list[CellToMark], marker: str, embedded: dict[str, Any] | None, token: str = ""
) -> str:
    is_live = embedded is None
    storage = files.digest(str(classwork.course.root), classwork.name, marker, str(is_live))
    return render(
        "marking.html",
        course_name=classwork.course.settings.name,
        title=classwork.master.title,
        marker=marker,
        is_live=is_live,
        data=as_json(_Data(FORMAT, classwork.name, marker, is_live, storage, questions)),
        embedded=embedded or {},
        token=token,
        **inline_script(SCRIPTS),
    )
