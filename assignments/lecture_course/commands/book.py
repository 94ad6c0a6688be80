"""Build the book as a site or a PDF, or serve it with live cells. In a course, build its own edition."""

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import webbrowser
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import click
from traitlets.config import Config

from .. import CourseError
from ..assignment.practice import write_practice_editions
from ..pages.edition.contents import PAGES
from ..pages.edition.staging import OWN, copy_to_edit, stage_edition
from ..store.bundled import ROOT
from ..store.course import course_folder
from ._course import held

INSTALL_LATEX = """Install TeX Live or MacTeX with latexmk and XeTeX. On Debian or Ubuntu:
  apt-get install latexmk texlive-xetex texlive-latex-extra texlive-fonts-recommended fonts-freefont-otf tex-gyre"""


@click.command()
@click.option("--live", is_flag=True, help="Then serve it, with cells that you can edit and run.")
@click.option("--pdf", is_flag=True, help="Make a PDF (needs LaTeX).")
@click.option("--edit", metavar="PAGE", help="Build nothing, but copy a page or slides/DECK into the course to edit.")
def book(live: bool, pdf: bool, edit: str | None) -> None:
    here = Path.cwd()
    if edit is not None:
        with held(here) as course:
            print(f"Edit {copy_to_edit(course, edit)}. `lecture book` will use it in place of the book's own.")
        return
    if pdf:
        with _sources(here, "latex") as (source, output):
            print(f"The PDF is {build_pdf(source, output)}")
    if live or not pdf:
        first_page = build_site(here)
        if live:
            serve(first_page.parent)
        else:
            print(f"The book is at {first_page.as_uri()}")


def build_site(here: Path) -> Path:
    """Build the site of the course around this folder, or else the whole book, and return the first page."""
    with _sources(here, "html") as (source, output):
        return build(source, output, practice=not course_folder(here))


@contextmanager
def _sources(here: Path, builder: str) -> Iterator[tuple[Path, Path]]:
    """Yield the folder to build from, and the folder that gets `_build`."""
    if not course_folder(here):
        yield here if (here / "_toc.yml").exists() and (here / "book/pages").is_dir() else ROOT, here
        return
    # The pages are built outside the course, so that no relative path in one leads to a private file.
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch).resolve()
        with held(here) as course:
            stage_edition(course, source, in_print=builder == "latex")
        # Sphinx deletes nothing, so a page or hand-out that was withdrawn would stay. Only the cells' outputs are kept.
        for earlier in (course.root / "_build" / name for name in (builder, ".doctrees", "jupyter_execute")):
            if earlier.exists():
                shutil.rmtree(earlier)
        try:
            yield source, course.root
        except CourseError as error:
            message = str(error).replace(str(source / PAGES), OWN).replace(f"{source}{os.sep}", "")
            raise CourseError(message) from None


def build(source: Path, output: Path, builder: str = "html", practice: bool = False) -> Path:
    """Build into ``output``/_build, and return the first page. ``practice`` adds the practice editions."""
    print("Building the book. The first build runs every chapter, which takes up to a minute.", flush=True)
    program = "from lecture_course.startup import prepare_process; prepare_process(); "
    # Jupyter Book ends a failed build with a long traceback of its own, which would bury the cause.
    program += "import sys; sys.tracebacklimit = 0; from jupyter_book.cli.main import main; main()"
    command = [sys.executable, "-c", program, "build", str(source)]
    options = ["-W", "--keep-going", "-q", "--builder", builder, "--path-output", str(output)]
    # Under a backend of the reader's own, the figures would not reach the pages.
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    environment["LECTURE_PRACTICE"] = "1" if practice else ""
    with ThreadPoolExecutor() as pool:
        editions = pool.submit(write_practice_editions, output / "_build" / builder) if practice else None
        done = subprocess.run([*command, *options], env=environment, capture_output=True, text=True, errors="replace")
    if editions:
        editions.result()
    if done.returncode:
        # Sphinx warns only about the pages that it reads, so the next build must read them all again.
        shutil.rmtree(output / "_build/.doctrees", ignore_errors=True)
        raise CourseError(f"the book did not build:\n{click.unstyle(done.stderr).strip()}")
    return output.resolve() / "_build" / builder / "index.html"


def build_pdf(source: Path, output: Path) -> Path:
    """Build the book as a PDF, and return its path."""
    for program in ("latexmk", "xelatex"):
        if not shutil.which(program):
            raise CourseError(f"a PDF needs LaTeX, and {program} was not found. {INSTALL_LATEX}")
    tex = build(source, output, "latex").with_name("linear-regression.tex")
    command = ["latexmk", "-g", "-pdfxe", "-interaction=nonstopmode", "-halt-on-error", tex.name]
    done = subprocess.run(command, cwd=tex.parent, capture_output=True, text=True, errors="replace")
    if done.returncode:
        errors = "\n".join(line for line in done.stdout.splitlines() if line.startswith("!"))
        raise CourseError(
            f"LaTeX failed; see {tex.with_suffix('.log')}.\n{errors}\nIs a package missing? {INSTALL_LATEX}"
        )
    return tex.with_suffix(".pdf")


def serve(site: Path) -> None:
    """Serve the built site with live cells.

    A Jupyter server on loopback hands out the site, and runs cells only for a page that has its token.
    """
    from jupyter_server.serverapp import ServerApp  # slow to import, and only --live needs it

    token = secrets.token_urlsafe(24)

    class BookServer(ServerApp):
        def load_config_file(self, *args: object, **options: object) -> None:
            """The reader's own Jupyter settings may open the server to the network, or drop the token."""

    with tempfile.TemporaryDirectory() as scratch:
        config = Config(
            IdentityProvider={"token": token},
            MappingKernelManager={"cull_idle_timeout": 3600},
            KernelManager={"shutdown_wait_time": 1.0},  # how long code that ignores Stop may go on
        )
        server = BookServer.instance(
            config=config,
            ip="127.0.0.1",
            root_dir=scratch,
            extra_static_paths=[str(site)],
            allow_root=True,
            open_browser=False,
            log_level="ERROR",
        )
        server.answer_yes = True
        server.initialize([], find_extensions=False)
        url = f"http://127.0.0.1:{server.port}/static/book/pages/index.html#token={token}"
        print(f"The live book is at {url}\nPress Ctrl+C to stop.", flush=True)
        if sys.stdout.isatty():
            server.io_loop.run_in_executor(None, webbrowser.open, url)
        server.start()
