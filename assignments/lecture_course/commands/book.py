"""Build the book as a site or a PDF, or serve it with live cells."""

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import webbrowser
from pathlib import Path

import click
from traitlets.config import Config

from .. import CourseError
from ..store.bundled import ROOT

INSTALL_LATEX = """Install TeX Live or MacTeX with latexmk and XeTeX. On Debian or Ubuntu:
  apt-get install latexmk texlive-xetex texlive-latex-extra texlive-fonts-recommended fonts-freefont-otf tex-gyre"""


@click.command()
@click.option("--live", is_flag=True, help="Then serve it, with cells that you can edit and run.")
@click.option("--pdf", is_flag=True, help="Make a PDF (needs LaTeX).")
def book(live: bool, pdf: bool) -> None:
    here = Path.cwd()
    source = here if (here / "_toc.yml").exists() and (here / "book/pages").is_dir() else ROOT
    if pdf:
        print(f"The PDF is {build_pdf(source, here)}")
    if live:
        serve(build(source, here).parent)
    elif not pdf:
        print(f"The book is at {build(source, here).as_uri()}")


def build(source: Path, output: Path, builder: str = "html") -> Path:
    """Build into ``output``/_build, and return the first page."""
    print("Building the book. The first build runs every chapter, which takes about a minute.", flush=True)
    # Jupyter Book ends a failed build with a long traceback of its own, which would bury the cause.
    program = "import sys; sys.tracebacklimit = 0; from jupyter_book.cli.main import main; main()"
    command = [sys.executable, "-c", program, "build", str(source)]
    options = ["-W", "--keep-going", "-q", "--builder", builder, "--path-output", str(output)]
    # Under a backend of the reader's own, the figures would not reach the pages.
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    done = subprocess.run([*command, *options], env=environment, capture_output=True, text=True, errors="replace")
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
