"""The search of a master's folder for solutions, and for what would miss the hand-out."""

import bz2
import gzip
import html
import io
import json
import lzma
import tarfile
import tracemalloc
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from lecture_checks.notebook.cells import Cell
from lecture_course.assignment import archives
from lecture_course.assignment.master_files import Refusal, Why, is_withheld, leak_in, left_out
from lecture_course.assignment.secret_passages import private_passages, secret_passages
from lecture_course.store import files

BODY = '    residuals = targets - design @ weights  # one a row\n    return np.mean(residuals[residuals < cap] ** 2), "\\n"\n'
HEADER = "def cappedError(design, weights, targets, cap):\n"
SOLVED = f"{HEADER}    ### BEGIN SOLUTION\n{BODY}    ### END SOLUTION"
STUB = f"{HEADER}    # YOUR CODE HERE\n    raise NotImplementedError()"
ESSAY = "The cap keeps one wild row from ruling the mean, at the price of a loss that is no longer convex."
ANSWER = {"nbgrader": {"solution": True, "grade_id": "cappedError"}}
PASSAGES = secret_passages(
    [Cell(SOLVED, metadata=ANSWER), Cell(f"**Model answer.**\n\n{ESSAY}", False, metadata=ANSWER)], [Cell(STUB)]
)
DATA = b"x,y\n1,2\n"


def zipped(content, name="inner"):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("data.csv", DATA)
        archive.writestr(name, content)
    return buffer.getvalue()


def tarred(content):
    buffer, entry = io.BytesIO(), tarfile.TarInfo("inner")
    entry.size = len(content)
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def encrypted(content):
    packed = bytearray(zipped(content))
    packed[packed.rindex(b"PK\x01\x02") + 8] |= 1  # the flag in the central directory
    return bytes(packed)


def as_pdf(text):
    figure, buffer = Figure(), io.BytesIO()
    figure.text(0, 0.5, text)
    figure.savefig(buffer, format="pdf")
    return buffer.getvalue()


def leak(folder, content, name="file"):
    files.write(folder / name, content)
    return leak_in(folder / name, PASSAGES)


PACKERS = [zipped, tarred, gzip.compress, bz2.compress, lambda content: lzma.compress(content, preset=0)]
EXPORTS = {
    "script": str.encode,
    "notebook": lambda text: json.dumps({"source": text.splitlines(keepends=True)}).encode(),
    "html": lambda text: highlight(text, PythonLexer(), HtmlFormatter()).encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "word": lambda text: zipped("".join(f"<w:t>{html.escape(part)}</w:t>" for part in text), "word/document.xml"),
    "pdf": as_pdf,
}


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PACKERS), max_size=archives.DEEPEST), st.booleans())
def test_however_a_file_is_packed_it_leaks_only_if_it_holds_a_solution(tmp_path_factory, packers, is_secret):
    content = SOLVED.encode() if is_secret else DATA
    for pack in packers:
        content = pack(content)
    found = leak(tmp_path_factory.mktemp("packed"), content)
    assert (found and found.why) == (Why.MARKER if is_secret else None)


@pytest.mark.parametrize("export", EXPORTS.values(), ids=EXPORTS)
def test_an_export_leaks_even_without_markers_but_that_of_the_handout_does_not(tmp_path, export):
    assert leak(tmp_path, export(SOLVED)).why is Why.MARKER
    for text in (HEADER + BODY, HEADER + BODY.replace("  # one a row", ""), ESSAY):
        assert leak(tmp_path, export(text)).why is Why.PASSAGE
    assert leak(tmp_path, export(STUB)) is None


def test_a_helper_that_shares_a_line_with_a_solution_is_no_leak(tmp_path):
    assert leak(tmp_path, "def plot(design, weights, targets):\n    residuals = targets - design @ weights\n") is None


def test_packed_arrays_are_no_leak(tmp_path):
    np.savez_compressed(tmp_path / "data.npz", x=np.random.default_rng(0).normal(size=10_000))
    assert leak_in(tmp_path / "data.npz", PASSAGES) is None


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("cut.zip", zipped(DATA)[:-30]),
        ("cut.csv.gz", gzip.compress(DATA)[:-9]),
        ("locked.zip", encrypted(DATA)),
        ("locked.docx", zipped(encrypted(DATA))),
        ("text.ZIP", b"not a zip"),
        ("renamed.dat", b"7z\xbc\xaf\x27\x1c" + bytes(30)),
        ("outer.tar", tarred(b"Rar!\x1a\x07\x00")),
        ("cut.pdf", b"%PDF-1.4\n"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_archive_that_cannot_be_read_counts_as_a_leak(tmp_path, name, content):
    assert leak(tmp_path, content, name) == Refusal(Why.UNREADABLE)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_marker_across_two_blocks_is_found(tmp_path, pack):
    assert leak(tmp_path, pack(bytes(archives.BLOCK - 7) + b"BEGIN SOLUTION")).why is Why.MARKER


@pytest.mark.parametrize(("limit", "value"), [("MOST_MB", 0), ("MOST_MEMBERS", 3), ("DEEPEST", 2), ("MOST_PAGES", 0)])
def test_an_archive_past_a_limit_counts_as_a_leak(tmp_path, monkeypatch, limit, value):
    content = gzip.compress(zipped(as_pdf("A plot")))
    assert leak(tmp_path, content) is None
    monkeypatch.setattr(archives, limit, value)
    assert leak(tmp_path, content) == Refusal(Why.TOO_LARGE)


def test_an_archive_is_never_held_in_memory_whole(tmp_path):
    files.write(tmp_path / "large.gz", gzip.compress(bytes(2**20)) * 100)
    tracemalloc.start()
    size = sum(len(block) for _, block in archives.blocks(tmp_path / "large.gz"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert size >= 100 * 2**20 and peak < 40 * 2**20


def test_clutter_is_passed_over_and_all_else_that_is_left_out_is_named(tmp_path):
    clutter = [
        ".ipynb_checkpoints/hw-checkpoint.ipynb",
        "data/__pycache__/a.pyc",
        ".DS_Store",
        "data/._x.csv",
        ".git/a",
    ]
    wanted = {
        "part2/more.ipynb": Why.STRAY_NOTEBOOK,
        "more.IPYNB": Why.STRAY_NOTEBOOK,
        "more.ipynb.json": Why.STRAY_NOTEBOOK,
        ".more.ipynb": Why.HIDDEN,
        "data/.env": Why.HIDDEN,
        "feedback/survey.csv": Why.IGNORED,
    }
    handed_out = ["hw.ipynb", "data/x.csv", "more.IPYNB", "more.ipynb.json", "link.csv"]
    for name in [*clutter, *wanted, "hw.ipynb", "data/x.csv"]:
        files.write(tmp_path / name, "")
    for name, target in {"link.csv": "data/x.csv", "folder": "data", "broken": "nowhere"}.items():
        (tmp_path / name).symlink_to(target)
        wanted[name] = Why.LINK
    assert {name: refusal.why for name, refusal in left_out(tmp_path, handed_out).items()} == wanted


@pytest.mark.parametrize(
    ("name", "found", "given_out", "withheld"),
    [
        ("backup.zip", Refusal(Why.MARKER, "hw.ipynb"), DATA, True),
        ("data.zip", Refusal(Why.MARKER, "hw.ipynb"), DATA, False),
        ("data.zip", Refusal(Why.MARKER, "hw.ipynb"), b"an earlier version", True),
        ("images.7z", Refusal(Why.UNREADABLE), DATA, False),
        ("images.7z", Refusal(Why.UNREADABLE), None, True),
        ("helper.py", Refusal(Why.PASSAGE), DATA, False),
        ("helper.py", Refusal(Why.MARKER), DATA, True),
        ("load.py", Refusal(Why.PASSAGE), DATA, True),
    ],
)
def test_grading_keeps_only_what_students_were_given_and_may_need(tmp_path, name, found, given_out, withheld):
    files.write(tmp_path / name, DATA)
    if given_out:
        files.write(tmp_path / "release" / name, given_out)
    code = "import helper\nload('data.zip')"
    assert is_withheld(tmp_path / name, found, tmp_path / "release" / name, code) == withheld


@pytest.mark.parametrize("pack", [bytes, *PACKERS])
def test_a_copy_of_a_questions_module_the_seed_or_the_gradebook_is_a_leak(tmp_path, pack):
    key = '@question()\ndef bestConstant(rng):\n    return [choice("b", among="abc")]\n'
    module, seed = f"import numpy as np\n\n\n{key}\n\nROWS = 3\n", "90210417733158204466"
    passages = private_passages([module, ""], f"{seed}\n".encode())
    copies = [module.encode(), key.encode(), seed.encode("utf-16"), b"\0CREATE TABLE submitted_notebook (id)"]
    for content in [*copies, DATA, b"import numpy as np"]:
        files.write(tmp_path / "file", pack(content))
        assert bool(leak_in(tmp_path / "file", passages)) == (content in copies)
