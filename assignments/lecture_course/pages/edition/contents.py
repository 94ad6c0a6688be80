"""Choose and order the pages of a course's edition."""

import itertools
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from ... import CourseError, one_of
from ...store import settings
from ...store.book_parts import Part, chapters_left_out, shipped_parts

PAGES = "book/pages"
WELCOME, ASSIGNMENTS = "index", "assignments"


@dataclass(frozen=True)
class Contents:
    """The parts of an edition, and the book's chapters that it leaves out."""

    parts: list[Part]
    left_out: list[str]

    def as_toc(self) -> dict[str, Any]:
        """Return the contents as `_toc.yml` states them."""
        parts = [
            {
                "caption": part.caption,
                "numbered": 1 if part.numbered else False,
                "chapters": [{"file": f"{PAGES}/{page}"} for page in part.pages],
            }
            for part in self.parts
        ]
        return {"format": "jb-book", "root": f"{PAGES}/{WELCOME}", "parts": parts}


def choose_contents(chosen: list[str] | None, own: Collection[str], in_print: bool = False) -> Contents:
    """Return the contents for the chapters that a course has chosen, and the pages that it has written."""
    shipped = shipped_parts()
    captions = {page: part.caption for part in shipped if part.numbered for page in part.pages}
    known = {WELCOME, *(page for part in shipped for page in part.pages)}
    new = [page for page in own if page not in known]
    chapters = list(captions) if chosen is None else chosen
    for chapter in chapters:
        one_of(chapter, [*captions, *new], f"chapter, as {settings.FILE} has it under [book], called")
        if chapters.count(chapter) > 1:
            raise CourseError(f"{settings.FILE} lists the chapter {chapter!r} twice under [book].")
    course = Part("This course", [*(page for page in new if page not in chapters), ASSIGNMENTS])
    reference = [
        Part(part.caption, [page for page in part.pages if page != ASSIGNMENTS])
        for part in shipped
        if not part.numbered
    ]
    numbered = _in_parts(chapters, captions)
    # LaTeX numbers every page as a chapter, so in print the chapters come first, to keep the numbers of the site.
    parts = [*numbered, course] if in_print else [course, *numbered]
    return Contents([*parts, *reference], chapters_left_out(chosen))


def _in_parts(chapters: list[str], captions: dict[str, str]) -> list[Part]:
    """Return the chapters under the book's own headings, or under one heading if their order would split a part."""
    runs = itertools.groupby(chapters, lambda chapter: captions.get(chapter, "Further chapters"))
    parts = [Part(caption, list(pages), numbered=True) for caption, pages in runs]
    if len({part.caption for part in parts}) < len(parts):
        return [Part("Chapters", chapters, numbered=True)]
    return parts
