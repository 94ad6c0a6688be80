"""Collect a cell's outputs in the notebook format, up to a limit."""

import base64
import io
import traceback
from typing import Any

MOST_TEXT = 20_000  # characters of one stream in one cell, or of one output's text
MOST_MARKUP = 500_000  # characters. A styled table of a thousand entries has about 150,000.
MOST_ERRORS = 3  # in one cell: later ones mostly follow from the first
MOST_FRAMES, LONGEST_ERROR = 6, 2000
OUTPUT_OVERHEAD = 200  # bytes counted for each output, so that empty ones run out too
TEXTS = ("text/plain", "text/markdown", "text/latex")
MARKUP = ("text/html", "image/svg+xml")  # kept whole or not at all: its start may hold nothing but styles
KEPT = (*TEXTS, *MARKUP, "image/png", "image/jpeg")
LEFT_OUT = "[An output is left out: it is too large, or this cell has too many.]\n"

Output = dict[str, Any]


class Stream(io.TextIOBase):
    """A stream replaces stdout or stderr, and turns what is written into outputs."""

    encoding = "utf-8"

    def __init__(self, outputs: "Outputs", name: str) -> None:
        self.outputs, self.name, self.room = outputs, name, MOST_TEXT

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        if self.room > 0 and text:
            kept = text
            if len(text) >= self.room:
                kept = text[: self.room] + "\n[The rest of this output is left out.]\n"
            self.room -= len(text)
            self.outputs.add({"output_type": "stream", "name": self.name, "text": kept})
        return len(text)


class Outputs:
    """This holds the running cell's outputs until they are sent to the grader."""

    def __init__(self) -> None:
        self.stdout, self.stderr = Stream(self, "stdout"), Stream(self, "stderr")
        self.waiting: list[Output] = []
        self.begin(0)

    def begin(self, room: int) -> None:
        """Start a new cell, which may put out ``room`` bytes."""
        self.room, self.stdout.room, self.stderr.room = room, MOST_TEXT, MOST_TEXT
        self.errors: list[Output] = []
        self.clears_at_next = False

    def take(self) -> list[Output]:
        """Return the outputs that have not been sent, and forgets them."""
        taken, self.waiting = self.waiting, []
        return taken

    def clear(self, wait: bool) -> None:
        self.clears_at_next = wait
        if not wait:
            self.waiting, self.errors = [], []
            self.stdout.room = self.stderr.room = MOST_TEXT

    def add(self, output: Output) -> None:
        if self.clears_at_next:
            self.clear(wait=False)
        if "name" in output and self.waiting and self.waiting[-1].get("name") == output["name"]:
            self.waiting[-1]["text"] += output["text"]
        else:
            self.waiting.append(output)

    def show(self, kind: str, bundle: dict[str, Any], metadata: dict[str, Any] | None) -> None:
        """Add a displayed value, without the forms of it that are too large."""
        offered = {key: _as_text(key, value) for key, value in bundle.items() if key in KEPT and value is not None}
        data = {key: text for key, text in offered.items() if key not in MARKUP or len(text) <= MOST_MARKUP}
        size = OUTPUT_OVERHEAD + sum(map(len, data.values()))
        fits = size < self.room
        if fits:
            self.room -= size
        else:
            data = {"text/plain": data.get("text/plain", "")}
        if not fits or data != offered:
            self.stdout.write(LEFT_OUT)
        if fits or kind == "execute_result":  # a test's result is its score
            output: Output = {"output_type": kind, "data": data}
            if metadata and "plotted" in metadata:
                output["metadata"] = {"plotted": str(metadata["plotted"])}
            self.add(output)

    def show_error(self, error: BaseException) -> None:
        output = {"output_type": "error", "ename": type(error).__name__, "traceback": _own_traceback(error)}
        if len(self.errors) < MOST_ERRORS and output not in self.errors:
            self.add(output)
            self.errors.append(output)


def _as_text(media_type: str, value: Any) -> str:
    if media_type in TEXTS:
        return str(value)[:MOST_TEXT]
    if not isinstance(value, bytes):
        return str(value)
    if media_type in MARKUP:
        return value.decode(errors="replace")
    return base64.b64encode(value).decode()


def _own_traceback(error: BaseException) -> list[str]:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith("cell ")]
    where = [f"{frame.filename}, line {frame.lineno}: {frame.line}" for frame in frames[-MOST_FRAMES:]]
    return [*where, "".join(traceback.format_exception_only(error)).rstrip()[:LONGEST_ERROR]]
