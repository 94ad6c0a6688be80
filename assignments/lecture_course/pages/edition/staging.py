"""Lay out a course's edition as the source of a book, in a folder that holds nothing else of the course."""

import html
import re
from pathlib import Path, PurePosixPath
from typing import Any

import yaml

from ... import CourseError, one_of
from ...store import files
from ...store.bundled import ROOT, STARTER
from ...store.course import Course
from .contents import PAGES, WELCOME, choose_contents
from .privacy import refuse_private
from .schedule import HANDOUTS, HEADING, as_text, released, schedule

OWN = "book"  # the course's folder of pages
SLIDES = "slides"
SCHEDULE = "schedule.txt"
LABEL = re.compile(r"(?m)\$\$ *\(([\w-]+)\)|^\(([\w-]+)\)=|^:(?:label|name): *(\S+)")

Sources = dict[str, files.Content]  # by path, as in the course's folder of pages


def stage_edition(course: Course, folder: Path, in_print: bool = False) -> None:
    """Write the edition's pages, decks, hand-outs and settings into an empty folder."""
    own = _own_files(course)
    own_pages = [name.removesuffix(".md") for name in own if name.endswith(".md") and "/" not in name]
    contents = choose_contents(course.settings.book.chapters, own_pages, in_print)
    refuse_private(course, own)
    ours = _shipped(course)
    sources: Sources = {**ours, **own}
    left_out = {chapter: _text(sources.pop(f"{chapter}.md")) for chapter in contents.left_out}
    sources[SCHEDULE] = schedule(course, [page for part in contents.parts if part.numbered for page in part.pages])
    sources |= {f"{HANDOUTS}/{path.name}": path for path in released(course).values()}
    for name, content in sources.items():
        files.write(folder / (OWN if _is_for_slides(name) else PAGES) / name, content)
    our_decks = [PurePosixPath(name).stem for name in ours if _is_for_slides(name) and name not in own]
    files.write(folder / "_toc.yml", yaml.safe_dump(contents.as_toc()))
    files.write(folder / "_config.yml", yaml.safe_dump(_config(course, left_out, our_decks)))


def copy_to_edit(course: Course, name: str) -> Path:
    """Copy one of the book's pages or decks into the course's folder of pages, and return the copy."""
    ours = {path.removesuffix(".md"): content for path, content in _shipped(course).items() if path.endswith(".md")}
    name = one_of(name.removesuffix(".md"), ours, "page or deck")
    copy = course.root / OWN / f"{name}.md"
    if copy.exists():
        raise CourseError(f"{OWN}/{name}.md exists already. Edit it, or move it away to get a fresh copy.")
    files.write(copy, ours[name])
    return copy


def _is_for_slides(name: str) -> bool:
    return name.startswith(f"{SLIDES}/")


def _text(content: files.Content) -> str:
    return files.as_bytes(content).decode("utf-8-sig", "replace")


def _own_files(course: Course) -> dict[str, Path]:
    own = files.below(course.root / OWN)
    for name in own:
        path = PurePosixPath(name)
        if name == SCHEDULE:
            raise CourseError(f"{OWN}/{name} has the name of the schedule that the build writes. Rename it.")
        if path.suffix.lower() == ".md" and (path.suffix != ".md" or str(path.parent) not in (".", SLIDES)):
            raise CourseError(
                f"{OWN}/{name} would be left out. A page lies directly in {OWN}/, and a deck in {OWN}/{SLIDES}/."
                " Its name ends in .md, in lower case."
            )
    return own


def _shipped(course: Course) -> Sources:
    """Return the book's pages and decks. The two pages that address a reader alone give way to the course's."""
    sources: Sources = {**files.below(ROOT / PAGES)}
    sources |= {f"{SLIDES}/{name}": path for name, path in files.below(ROOT / OWN / SLIDES).items()}
    sources |= files.below(STARTER / OWN)
    welcome = _text(sources[f"{WELCOME}.md"])
    sources[f"{WELCOME}.md"] = welcome.replace("COURSE NAME", as_text(_title(course)))
    return sources


def _shipped_config() -> dict[str, Any]:
    return yaml.safe_load((ROOT / "_config.yml").read_bytes())


def _title(course: Course) -> str:
    return course.settings.name.strip() or _shipped_config()["title"]


def _config(course: Course, left_out: dict[str, str], our_decks: list[str]) -> dict[str, Any]:
    """Return the book's `_config.yml`, with the course's name and what it leaves out."""
    from sphinx.util import texescape  # slow to import, and only this command needs it

    texescape.init()
    config = _shipped_config()
    config["title"] = _title(course)
    config["latex"]["latex_documents"]["title"] = texescape.escape(_title(course), "xelatex")
    config["sphinx"]["recursive_update"] = True  # adds to Jupyter Book's theme options, in place of replacing them
    sphinx = config["sphinx"]["config"]
    # The theme escapes neither the name over the sidebar nor the link below it, which would only repeat that name.
    sphinx["html_theme_options"] = {"logo": {"text": html.escape(_title(course))}, "home_page_in_toc": False}
    sphinx["left_out"] = _titles_by_target(left_out)
    sphinx["slides_optional"] = our_decks
    return config


def _titles_by_target(chapters: dict[str, str]) -> dict[str, str]:
    """Return each chapter's title, under its name and under each label in its text."""
    titles = {}
    for chapter, text in chapters.items():
        heading = HEADING.search(text)
        for target in [chapter, *("".join(groups) for groups in LABEL.findall(text))]:
            titles[target] = heading[1].strip() if heading else chapter
    return titles
