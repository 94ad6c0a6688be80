"""Make a course folder."""

import json
import secrets
from pathlib import Path

import click

from lecture_checks import questions

from .. import CourseError, __version__
from ..marks import decisions
from ..store import files, settings
from ..store.bundled import STARTER
from ..store.course import Course
from ..store.installed import Installed, digest, shipped_files
from ._course import PATH


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--name", default="", help="The course's name, which its pages show.")
@click.option("--book-url", default="", metavar="URL", help="Where your students can read the book.")
def init(folder: Path, name: str, book_url: str) -> None:
    if (folder / questions.SEED_FILE).exists():
        print(f"{folder} is a course folder already. Nothing was changed.")
        return
    create(folder, book_url, name)
    print(f"Made a course in {folder}. Next: go there, look at {settings.FILE}, and run `lecture release`.")


def create(folder: Path, book_url: str = "", name: str = "") -> Course:
    """Make a course folder, and return the course."""
    if folder.exists() and (not folder.is_dir() or any(path.name[0] != "." for path in folder.iterdir())):
        raise CourseError(f"{folder} exists and is not an empty folder. Name a new one.")
    shipped = shipped_files()
    for path, content in shipped.items():
        files.write(folder / path, content)
    Installed(__version__, {path: digest(content) for path, content in shipped.items()}).save(folder)
    (folder / "submitted").mkdir()
    files.write(folder / decisions.FILE, STARTER / decisions.FILE)
    text = (STARTER / settings.FILE).read_text(encoding="utf-8")
    for key, value in [("name", name), ("book_url", book_url)]:
        text = text.replace(f'\n{key} = ""', f"\n{key} = {json.dumps(value, ensure_ascii=False)}")
    files.write(folder / settings.FILE, text)
    seed = folder / questions.SEED_FILE
    seed.touch(mode=0o600)
    seed.write_text(secrets.token_hex(16) + "\n", encoding="utf-8")
    return Course(folder)
