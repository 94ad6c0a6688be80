"""The guides' own commands and examples, run as they are printed."""

import re
import subprocess
import textwrap
from datetime import UTC, datetime

import pytest

from lecture_course.store.bundled import ROOT
from lecture_course.store.course import Course

from ..course.helpers import A2, confined
from .helpers import give_full_manual_marks, signed
from .systems import Upload, canvas_download, canvas_export, people, zipped

pytestmark = confined

LAST_DEADLINE = datetime(2027, 2, 5, 7, tzinfo=UTC)  # the extension in the guide, on its clock


def blocks(page):
    found = re.findall(r"(?ms)^ *```(\w+)\n(.*?)^ *```", (ROOT / "docs" / page).read_text())
    return [(language, textwrap.dedent(text)) for language, text in found]


@pytest.mark.long
def test_the_instructors_guide(released, tmp_path):
    everyone, folder = people(6), tmp_path / "my-course"
    (tmp_path / "gradebook.csv").write_text(canvas_export(everyone))
    uploads = [Upload(person, f"{A2}.ipynb", signed(released)) for person in everyone[:5]]
    (tmp_path / "submissions.zip").write_bytes(zipped(canvas_download(uploads)))
    settings = ""
    for language, text in blocks("instructors.md"):
        if "--solutions" in text:
            done = subprocess.run(["bash", "-ec", text], cwd=folder, capture_output=True, text=True)
            assert ("cannot be released yet" in done.stderr) == (datetime.now(UTC) < LAST_DEADLINE)
        elif language == "sh":
            subprocess.run(["bash", "-ec", text], cwd=folder if folder.exists() else tmp_path, check=True)
        elif "submitted at" in text:
            (tmp_path / "times.csv").write_text(text)
        elif language == "csv":
            (folder / "marks.csv").write_text(text)
        elif text.startswith(f"[{A2}]"):
            (folder / "decisions.toml").write_text(text)
            give_full_manual_marks(Course(folder))
        else:
            (folder / "lecture.toml").write_text(settings := settings + text)
    marks = [line.rpartition(",")[2] for line in (folder / "import.csv").read_text().splitlines()[2:]]
    assert marks == ["EX", "60", "55", "60", "60", "60"]
    assert (folder / "grades.csv").read_text().splitlines()[3].endswith("89.33,A-")  # 18 + 50 × 27.5/30 + 25.5
    subprocess.run(["lecture", "export", A2, "-o", "late.csv"], cwd=folder, check=True)
    assert ",3,27,30,graded,1 day(s) late" in (folder / "late.csv").read_text().splitlines()[4]  # after its extension
