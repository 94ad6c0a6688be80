"""Serve the marking page on loopback. Every request must carry the token."""

import json
import secrets
import threading
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlencode

from ... import CourseError
from ...grading.display.sanitise import ATTACHED
from ...grading.facts import NeedsAttention
from ...intake.saved_marks import LARGEST_FILE, MarksFile, SavedMark, merge_marks
from ...marks.load import Classwork
from ...marks.regrades import Regrade
from ...store import files
from ...store.typed_files import as_json, typed
from .. import wording
from .notebook_html import load_work
from .page import live_page
from .queue import markable, questions_to_mark, work_id
from .student_view import store_regrade, student_page

TEXT, HTML, JSON = "text/plain; charset=utf-8", "text/html; charset=utf-8", "application/json"

Reply = tuple[HTTPStatus, str, files.Content]  # with the content's type


class MarkingServer(ThreadingHTTPServer):
    """The local server that hands out the marking page and stores what it saves."""

    def __init__(self, reopen: Callable[[], Classwork], marker: str, publish: Callable[[], object]) -> None:
        """Set up the server for one marker.

        ``reopen`` is called for each load of the page, which so shows the course as it is then.
        ``publish`` is called after each regrade, to bring the feedback up to date.
        """
        super().__init__(("127.0.0.1", 0), _Handler)
        self.reopen, self.marker, self.token = reopen, marker, secrets.token_urlsafe(24)
        self.publish = publish
        self.classwork: Classwork | None = None
        self.authors: dict[str, str] = {}  # by the page's id for their work
        self.loading = threading.Lock()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/?token={self.token}"

    def url_of(self, student: str) -> str:
        """Return the address of a student's view."""
        return f"http://127.0.0.1:{self.server_port}/student?{urlencode({'token': self.token, 'q': student})}"

    def _load(self) -> Classwork:
        with self.loading:
            classwork = self.classwork = self.reopen()
            self.authors |= {work_id(author): author for author in markable(classwork)}
        return classwork

    def page(self) -> Reply:
        """Reply with the marking page."""
        classwork = self._load()
        page = live_page(classwork, questions_to_mark(classwork, with_marked=True), self.marker, self.token)
        return HTTPStatus.OK, HTML, page

    def student(self, text: str) -> Reply:
        """Reply with the view of the student who matches a search, or with the list of those who do."""
        return HTTPStatus.OK, HTML, student_page(self._load(), text, self.token)

    def regrade(self, body: bytes) -> Reply:
        """Store a change of score from a student's view, and bring the feedback up to date."""
        store_regrade(self._load(), typed(Regrade, json.loads(body)), self.marker)
        with self.loading:
            self.publish()
        return HTTPStatus.OK, TEXT, ""

    def work(self, name: str) -> Reply:
        """Reply with one submission's graded notebooks."""
        assert self.classwork
        return HTTPStatus.OK, JSON, json.dumps(as_json(load_work(self.classwork, self.authors[name])))

    def attached_file(self, name: str, number: str) -> Reply:
        """Reply with a file that was handed in beside a notebook."""
        assert self.classwork
        folder = self.classwork.course.autograded / self.authors[name] / self.classwork.name / ATTACHED
        return HTTPStatus.OK, "application/octet-stream", list(files.below(folder).values())[int(number)]

    def save(self, body: bytes) -> Reply:
        """Store what the page saved, and reply with whatever was refused."""
        assert self.classwork
        saved, classwork = typed(MarksFile, json.loads(body)), self.classwork
        own: dict[str, str | None] = {author: author for author in self.authors.values()}
        taken = merge_marks(classwork.course.gradebook, classwork.master, [saved], own, is_live=True)
        refusals = [
            {"text": wording.refusal(refused), "is_mark": isinstance(refused.entry, SavedMark)} | as_json(refused.entry)
            for refused in taken.refused
        ]
        return HTTPStatus.OK, JSON, json.dumps(refusals)


class _Handler(BaseHTTPRequestHandler):
    server: MarkingServer
    timeout = 60

    def do_GET(self) -> None:
        self._answer()

    def do_POST(self) -> None:
        self._answer()

    def log_message(self, format: str, *args: Any) -> None:
        """Log nothing, because the addresses hold the token."""

    def _answer(self) -> None:
        try:
            status, kind, content = self._route()
            body = files.as_bytes(content)
        except (CourseError, OSError) as error:
            status, kind, body = HTTPStatus.INTERNAL_SERVER_ERROR, TEXT, str(error).encode(errors="replace")
        except (ValueError, LookupError, NeedsAttention):
            status, kind, body = HTTPStatus.BAD_REQUEST, TEXT, b"That could not be read. Reload the page."
        self.send_response(status)
        for name, value in [
            ("Content-Type", kind),
            ("Content-Length", str(len(body))),
            ("Cache-Control", "no-store"),
            ("Referrer-Policy", "no-referrer"),
            ("X-Content-Type-Options", "nosniff"),
        ]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def _route(self) -> Reply:
        path, _, query = self.path.partition("?")
        asked = dict(parse_qsl(query))
        if not secrets.compare_digest(asked.get("token", "").encode(), self.server.token.encode()):
            return HTTPStatus.FORBIDDEN, TEXT, "Use the whole address that `lecture mark` printed."
        size = int(self.headers.get("Content-Length", 0))
        match self.command, path.split("/")[1:]:
            case "GET", [""]:
                return self.server.page()
            case "GET", ["student"]:
                return self.server.student(asked.get("q", ""))
            case "POST", ["regrade"] if 0 <= size <= LARGEST_FILE:
                return self.server.regrade(self.rfile.read(size))
            case "GET", ["work", name] if self.server.classwork:
                return self.server.work(name)
            case "GET", ["file", name, number] if self.server.classwork:
                return self.server.attached_file(name, number)
            case "POST", ["save"] if self.server.classwork and 0 <= size <= LARGEST_FILE:
                return self.server.save(self.rfile.read(size))
        return HTTPStatus.NOT_FOUND, TEXT, "There is nothing here."
