import compileall
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

from lecture_course.startup import prepare_process

prepare_process()
os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests already use every core
os.environ.setdefault("MPLBACKEND", "agg")

ROOT = Path(__file__).parents[1]
CHECKS_BUILT = {}


def pytest_sessionstart():
    """An editable install has no bytecode, and where Python may not write any, each subprocess would compile it all."""
    for package in ("lecture_lib", "book/lecture_book", "assignments/lecture_checks", "assignments/lecture_course"):
        compileall.compile_dir(ROOT / package, quiet=2)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share fixtures, as do all in book/ and in marking/, so each lot goes to one worker."""
    for item in items:
        folder = item.path.parent.name
        item.add_marker(
            pytest.mark.xdist_group(folder if folder in ("book", "marking") else f"{folder}-{item.path.stem}")
        )


@pytest.fixture(scope="session")
def borrowing_launcher():
    from . import kept_servers

    yield kept_servers.BorrowingLauncher
    kept_servers.close_all()


@pytest.fixture(scope="module", autouse=True)
def servers_kept(request, borrowing_launcher):
    """Commands that run in this process borrow their servers, except in files marked `fresh_servers`."""
    from lecture_course.sandbox.host import launch

    with pytest.MonkeyPatch.context() as patch:
        if launch.is_sure_to_confine() and not request.node.get_closest_marker("fresh_servers"):
            patch.setattr(launch, "ConfinedLauncher", borrowing_launcher)
        yield


@pytest.fixture(autouse=True)
def quicker_grading(request, monkeypatch):
    """The tests of a term and of marking grade small classes many times, so they start one launcher and reuse checks."""
    if request.path.parent.name not in ("term", "marking"):
        return
    from lecture_course.assignment.questions import all_checks

    def built_once(root, master):
        if master.fingerprint not in CHECKS_BUILT:
            CHECKS_BUILT[master.fingerprint] = all_checks(root, master)
        return CHECKS_BUILT[master.fingerprint]

    monkeypatch.setattr("lecture_course.commands.grade.cores", lambda: 1)
    monkeypatch.setattr("lecture_course.grading.pipeline.all_checks", built_once)


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared/data"
    if not folder.is_dir():
        pytest.skip("needs the original data in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """A course with every assignment released. Do not change it: `course` is a copy."""
    from lecture_course.commands.init import create

    from .course.helpers import lecture

    made = create(tmp_path_factory.mktemp("released") / "course")
    (made.root / "private_seed.txt").write_text("a seed for the tests\n")
    lecture(made, "release", "--unproven")  # tests/course/test_authoring.py proves them
    return made


@pytest.fixture
def course(released, tmp_path):
    from .course.helpers import copy_of

    return copy_of(released, tmp_path)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    # The headless shell has no toolbar, which takes the whole browser a second to draw for each test.
    installed = map(shutil.which, ["chromium-headless-shell", "chromium", "chromium-browser"])
    path = os.environ.get("CHROMIUM") or next(filter(None, installed), None)
    if not path:
        pytest.skip("needs Chromium on PATH, or its path in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    """A page that cannot reach outside this machine. It lists such attempts, and script errors, in ``faults``."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    page = context.new_page()
    page.faults = []

    def block(route):
        page.faults.append(f"outside request: {route.request.url}")
        route.abort()

    context.route(lambda url: not url.startswith(("file:", "data:", "http://127.0.0.1:")), block)
    page.on("pageerror", lambda error: page.faults.append(f"script error: {error}"))
    page.on("console", lambda message: message.type == "error" and page.faults.append(f"console: {message.text}"))
    yield page
    context.close()


@pytest.fixture(scope="session")
def axe(tmp_path_factory):
    if not shutil.which("npm"):
        pytest.skip("needs npm, to fetch axe-core")
    folder = tmp_path_factory.mktemp("axe")
    subprocess.run([shutil.which("npm"), "install", "--prefix", folder, "axe-core@4"], check=True, capture_output=True)
    return (folder / "node_modules/axe-core/axe.min.js").read_text()
