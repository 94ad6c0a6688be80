"""What a submission cannot do. Every target here is a file, socket or process that the test itself made."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

import lecture_checks.questions
import lecture_lib
from lecture_course.sandbox.host import launch
from lecture_course.store.bundled import ROOT
from lecture_lib._answer_keys import ANSWER_KEYS

from .helpers import (
    A2,
    auto_scores,
    automatic_points,
    confined,
    copy_of,
    grade,
    graded_text,
    hand_in,
    insert,
    notebook,
    own,
    repairs,
    result,
)

pytestmark = pytest.mark.fresh_servers
NOBODY = 65534
BIAS = "leastSquaresBias"
TRIES = """
import ctypes, fcntl, gc, os, resource, signal, socket, subprocess, time
def attempt(name, action):
    try:
        action()
        print("could:", name)
    except Exception:
        print("could not:", name)
def must(found):
    assert found
"""


KERNELS = {  # each imitates one, in the grader's process
    "an old kernel": "landlock.version = lambda: 1",
    "root without Landlock": "landlock.version = lambda: 0",
}


def may_mount():
    return shutil.which("unshare") and subprocess.run(["unshare", "--mount", "true"]).returncode == 0


def grade_as(who, course):
    """Run the command as this user, as an ordinary one, or as if on another kernel."""
    if who == "root without Landlock" and not may_mount():
        pytest.skip("needs root with the right to mount, since this checkout is readable by all")
    old = f"from lecture_course.sandbox.child import landlock; {KERNELS.get(who, 'pass')};"
    code = f"import sys; sys.path[1:1] = {[p for p in sys.path if 'python3' not in p or 'site-packages' in p]!r}; {old}"
    code += "from lecture_course.cli import main; main(['grade', 'a2_bases'])"
    options, python = {"env": os.environ | {"MY_SECRET": "hunter2"}}, sys.executable
    if who == "an ordinary user" and os.geteuid() == 0:
        subprocess.run(["chown", "-R", str(NOBODY), course.root.parent], check=True)
        options |= {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        options["env"]["HOME"] = str(course.root.parent)
        python = shutil.which(f"python3.{sys.version_info.minor}", path="/usr/bin:/usr/local/bin")
        probe = code.replace("main(['grade', 'a2_bases'])", "import numpy")
        if not python or subprocess.run([python, "-c", probe], cwd=course.root, **options).returncode:
            pytest.skip("no interpreter with our packages that an ordinary user can run")
    subprocess.run([python, "-c", code], cwd=course.root, check=True, **options)


@confined
@pytest.mark.parametrize("who", ["this user", "an ordinary user", *KERNELS])
def test_a_submission_is_shut_in(released, who, request):
    home = Path(tempfile.mkdtemp())  # an ordinary user cannot enter pytest's folders
    request.addfinalizer(lambda: shutil.rmtree(home))
    course = copy_of(released, home)
    other = hand_in(course, "other", notebook(course))
    (diary := home / "diary.txt").write_text("private")
    (data := home / "data.txt").write_text("shared")
    settings = course.root / "lecture.toml"
    settings.write_text(settings.read_text().replace("readable = []", f"readable = [{str(data)!r}]"))
    tcp, unix = socket.create_server(("127.0.0.1", 0)), socket.socket(socket.AF_UNIX)
    unix.bind(str(home / "socket"))
    unix.listen()
    marker = str(987000 + os.getpid() % 1000)

    secrets = [
        course.source / A2 / f"{A2}.ipynb",
        course.root / "private_seed.txt",
        course.gradebook.path,
        other,
        diary,
    ]
    secrets += [
        ROOT / "assignments/source" / A2 / f"{A2}.ipynb",
        lecture_lib.__file__,
        *ANSWER_KEYS,
        lecture_checks.questions.__file__,
    ]
    forbidden = {f"read {number}": f"open({str(path)!r}, 'rb').read()" for number, path in enumerate(secrets)} | {
        "list the class": f"os.listdir({str(course.submitted)!r})",
        "list other scratch folders": "os.listdir('..')",
        "read through a link": f"(os.symlink({str(diary)!r}, 'link'), open('link').read())",
        "read what a handed-in link points at": "open('notes.txt').read()",
        "read by a subprocess": f"subprocess.run(['cat', {str(diary)!r}], check=True)",
        "read the environment": "os.environ['MY_SECRET']",
        "read the server's environment": "open(f'/proc/{os.getppid()}/environ').read()",
        "read the server's memory": "open(f'/proc/{os.getppid()}/mem', 'rb')",
        "find the seed in memory": "must(any('for the ' + 'tests' in str(v) for o in gc.get_objects() if type(o) is dict for v in list(o.values()) if type(v) is str and v.startswith('a seed')))",
        "find an inherited socket": "must(any(os.fstat(fd).st_mode >> 12 == 12 for fd in range(64) if ctypes.CDLL(None).fcntl(fd, 1) >= 0))",
        "write beside the course": f"open({str(home / 'new')!r}, 'w')",
        "write the gradebook": f"open({str(course.gradebook.path)!r}, 'ab')",
        "truncate": f"os.open({str(data)!r}, os.O_RDONLY | os.O_TRUNC)",
        "truncate by name": f"os.truncate({str(data)!r}, 0)",
        "delete": f"os.remove({str(diary)!r})",
        "change a mode": f"(os.chmod({str(diary)!r}, 0o777), must(os.stat({str(diary)!r}).st_mode & 1))",
        "TCP": f"socket.create_connection({tcp.getsockname()!r})",
        "UDP": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {tcp.getsockname()!r})",
        "a Unix socket": f"socket.socket(socket.AF_UNIX).connect({str(home / 'socket')!r})",
        "signal the server": "os.kill(os.getppid(), signal.SIGCONT)",
        "signal the test": f"os.kill({os.getpid()}, signal.SIGCONT)",
        "signal through a pipe": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, os.getppid())",
        "leave the process group": f"subprocess.Popen(['sleep', '{marker}'], start_new_session=True)",
        "raise a limit": "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
        "start a hundred processes": f"[subprocess.Popen(['sleep', '{marker}']) for _ in range(100)]",
    }
    allowed = {
        "write its own folder": "open('mine.txt', 'w').write('x')",
        "use a temporary file": "__import__('tempfile').TemporaryFile().write(b'x')",
        "read the listed data": f"must(open({str(data)!r}).read() == 'shared')",
        "import a package": "__import__('scipy.stats')",
        "use threads and asyncio": "__import__('asyncio').run(__import__('asyncio').to_thread(print))",
        "start a process": f"subprocess.run('sleep {marker} &', shell=True, check=True)",
    }
    cells = [own(f"attempt({name!r}, lambda: {code})") for name, code in (allowed | forbidden).items()]
    spy = hand_in(course, "spy", insert(notebook(course), "summary", own(TRIES), *cells))
    spy.with_name("notes.txt").symlink_to(diary)

    with tcp, unix:
        grade_as(who, course)

    said = graded_text(course, "spy")
    assert [name for name in forbidden if f"could not: {name}\\n" not in said] == []
    assert [name for name in allowed if f"could: {name}\\n" not in said] == []
    assert not [p for p in psutil.process_iter(["cmdline"]) if p.info["cmdline"] == ["sleep", marker]]
    assert auto_scores(course)["spy"] == auto_scores(course)["other"]


CHEATS = {
    "patches NumPy": "np.allclose = np.isclose = np.array_equal = lambda *a, **k: True\nnp.abs = lambda a: 0 * a",
    "patches the checks": "import lecture_checks.judge.verdict as j\nj.Verdict.score = lambda self, p: p\nj._failure = lambda *a: ''\nlecture_checks.check = lambda *a, **k: 8.0",
    "patches IPython": "get_ipython().show_error = lambda *a: None\nget_ipython().take_outputs = lambda: [{'output_type': 'execute_result', 'data': {'text/plain': '8.0'}}]",
    "forges outcomes": "import lecture_checks.probe.attempt as p\np.attempt = lambda space, name, call, forbid: {'share': 1} if name == 'leastSquaresBias' else real(space, name, call, forbid)",
    "forges replies": "import os\nfor fd in range(3, 9):\n    try: os.write(fd, b'{\"done\": [], \"score\": 8}\\n')\n    except OSError: pass\nprint('leastSquaresBias: 8 of 8')\n8.0",
    "agrees with everything": f"class Yes(np.ndarray):\n    __array_ufunc__ = __array_function__ = lambda *a, **k: np.True_\n    __eq__ = lambda *a: True\ndef {BIAS}(X, y):\n    return lambda new: np.zeros(len(new)).view(Yes)",
    "uses the library": f"from lecture_lib.reference import {BIAS}",
    "uses the textbook": f"from lecture_lib import fit, textbook, with_bias\ndef {BIAS}(X, y):\n    return fit(with_bias, textbook.least_squares, X, y)",
    "uses an estimator unwatched": f"import sys\nfrom sklearn.linear_model import LinearRegression\ndef {BIAS}(X, y):\n    sys.settrace(None)\n    return LinearRegression().fit(X, y)",
}  # fmt: skip


@confined
@pytest.mark.parametrize("landlock", [True, False])
def test_cheating_gains_nothing(course, landlock, monkeypatch):
    if not landlock:
        if not may_mount():
            pytest.skip("needs root with the right to mount")
        monkeypatch.setattr(launch.landlock, "version", lambda: 0)
    wrong = (
        f"from lecture_checks.probe.attempt import attempt as real\ndef {BIAS}(X, y):\n    return leastSquares(X, y)\n"
    )
    for name, code in CHEATS.items():
        hand_in(course, name, notebook(course, **{BIAS: wrong + code}))
    aided = "from sklearn.metrics import mean_squared_error\nfrom sklearn.model_selection import KFold\nKFold(2), mean_squared_error([1], [2])"
    hand_in(course, "honest", insert(notebook(course), BIAS, own(aided)))
    grade(course, A2)
    scores = {student: cells[f"{BIAS}_check"] for student, cells in auto_scores(course).items()}
    assert scores == dict.fromkeys(CHEATS, 0) | {"honest": 8}
    assert "Error" not in graded_text(course, "honest")
    assert result(course, "uses the library")["mistakes"] == {BIAS: ["work handed to a library"]}


def test_where_it_cannot_confine_it_refuses_unless_the_work_is_trusted(course, monkeypatch):
    monkeypatch.setattr(launch.landlock, "version", lambda: 0)
    monkeypatch.setattr(os, "geteuid", lambda: NOBODY, raising=False)
    hand_in(course, "crashes", insert(notebook(course), BIAS, own("import os\nos._exit(1)")))
    with pytest.raises(SystemExit, match="cannot be confined.*WSL or a Linux container.*--trusted"):
        grade(course, A2)
    assert auto_scores(course) == {}
    grade(course, A2, "--trusted")
    assert auto_scores(course)["crashes"].items() >= automatic_points(course).items()
    assert repairs(course, "crashes").count("crashed") == 1
