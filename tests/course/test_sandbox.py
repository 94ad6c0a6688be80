"""The sandbox on its own: what a kernel draws, what it loads, and why it is stopped."""

import base64
import contextlib
import io
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from PIL import Image

from lecture_course.sandbox.child import plot_digest
from lecture_course.sandbox.host import launch, resource_usage
from lecture_course.sandbox.host.stops import Reason, Stopped

from .helpers import confined

pytestmark = pytest.mark.fresh_servers
PLOT = "import matplotlib.pyplot as plt\nfigure = plt.figure(figsize=(6, {}))\nplt.plot([1, 3, 2], 'o-');"


@pytest.fixture(scope="module")
def launcher(tmp_path_factory):
    """It preloads nothing, as for a master that draws nothing."""
    limits = launch.Limits(cell_seconds=3, memory_mb=500, disk_mb=1)
    with contextlib.closing(launch.ConfinedLauncher(limits, tmp_path_factory.mktemp("course")).load([], [])) as started:
        yield started


def run(session, source, draw=True):
    replies = session.ask(cell={"source": source, "name": "cell 1", "whole": False, "skip": [], "draw": draw})
    return [output for reply in replies for output in reply.get("outputs", [])]


def images(outputs):
    assert [output for output in outputs if output["output_type"] == "error"] == []
    encoded = [output["data"]["image/png"] for output in outputs if "image/png" in output.get("data", {})]
    return [Image.open(io.BytesIO(base64.b64decode(text))) for text in encoded]


@confined
@pytest.mark.parametrize(("height", "crop"), [(5, None), (2, "tight")])
def test_a_plot_has_the_pixels_that_matplotlib_would_save(launcher, height, crop):
    with launcher.session({}) as session:
        [shown] = images(run(session, PLOT.format(height)))
        run(session, f"figure.savefig('saved.png', dpi=100, bbox_inches={crop!r})")
        with Image.open(Path(session.meter.folder, "saved.png")) as saved:
            assert np.array_equal(shown, saved)


@confined
def test_a_cell_that_does_not_draw_still_runs_and_leaves_no_figure_open(launcher):
    with launcher.session({}) as session:
        outputs = run(
            session, PLOT.format(5) + "\ndisplay(figure)\nplt.show()\nplt.plot([1])\nprint('ran')", draw=False
        )
        assert images(outputs) == []
        assert outputs[-1]["text"] == "ran\n"
        assert images(run(session, "pass")) == []
        assert len(images(run(session, "figure"))) == 1


@confined
@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("while True: pass", Reason.TIME),
        ("bytearray(2**30)", Reason.MEMORY),
        ("for name in 'abc': open(name, 'wb').write(bytes(2**19))", Reason.DISK),
        ("import os; os._exit(1)", Reason.CRASH),
    ],
)
def test_a_stop_gives_its_reason(launcher, source, reason):
    with launcher.session({}) as session, pytest.raises(Stopped) as stop:
        run(session, source)
    assert stop.value.reason is reason


def test_the_child_loads_nothing_of_the_grader():
    code = "import sys; from lecture_course.sandbox.child import server, figures; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    ours = {name for name in loaded if name.startswith("lecture_course.") and ".sandbox.child" not in name}
    assert ours == {"lecture_course.sandbox", "lecture_course.sandbox.scratch"}


def replies_to(session, source, whole=False):
    return list(session.ask(cell={"source": source, "name": "cell 1", "whole": whole, "skip": []}))


def raised(replies):
    return [reply["raised"] for reply in replies if "raised" in reply]


@confined
@pytest.mark.parametrize(
    "source",
    [
        "from matplotlib import pyplot as plt\nplt.plot([1, 2]);",
        "import matplotlib\nmatplotlib.use('TkAgg')\nimport pylab\npylab.plot([1, 2])\npylab.show()",
        "%matplotlib notebook\nimport matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.gcf().show()",
        "from matplotlib.figure import Figure\nfigure = Figure()\nfigure.subplots().plot([1, 2])\nfigure",
        "import pandas\npandas.Series([1, 2]).plot();",
    ],
)
def test_a_plot_is_shown_with_its_digest_however_it_is_made(launcher, source):
    with launcher.session({}) as session:
        [shown] = [output for output in run(session, source) if output.get("name") != "stdout"]
    assert len(images([shown])) == 1
    assert shown["metadata"] == {"plotted": digest(lambda axes: axes.plot([1, 2]))}


def digest(draw, **options):
    figure = Figure()
    draw(figure.add_subplot(**options))
    return plot_digest.digest(figure)


GRID = np.meshgrid(np.arange(4.0), np.arange(4.0))
DRAWINGS = {
    "line": lambda axes, y, **style: axes.plot(y, **style),
    "log line": lambda axes, y, **style: axes.semilogy([1e9, *y], **style),
    "scatter": lambda axes, y, **style: axes.scatter(range(4), y, **style),
    "bars": lambda axes, y, **style: axes.bar(list("abcd"), y, **style),
    "band": lambda axes, y, **style: axes.fill_between(range(4), y, **style),
    "stems": lambda axes, y, **style: axes.vlines(range(4), 0, y, **style),
    "circle": lambda axes, y, **style: axes.add_patch(Circle((0, 0), y[1], **style)),
    "arrows": lambda axes, y, **style: axes.quiver(y, y, **style),
    "image": lambda axes, y, **style: axes.imshow(np.outer(y, y), **style),
    "mesh": lambda axes, y, **style: axes.pcolormesh(np.outer(y, y), **style),
    "contours": lambda axes, y, **style: axes.contour(np.outer(y, y), [0.7, 3.3], **style),
    "3d line": lambda axes, y, **style: axes.plot(range(4), range(4), y, **style),
    "3d scatter": lambda axes, y, **style: axes.scatter(range(4), range(4), y, **style),
    "3d surface": lambda axes, y, **style: axes.plot_surface(*GRID, np.outer(y, y), **style),
    "3d contours": lambda axes, y, **style: axes.contour(*GRID, np.outer(y, y), [0.7, 3.3], **style),
}


@pytest.mark.parametrize("name", DRAWINGS)
def test_a_digest_follows_the_data_and_not_style_or_rounding(name):
    draw, y = DRAWINGS[name], np.array([0.1, 1, 2.00005, 10])
    options = {"projection": "3d"} if name.startswith("3d") else {}
    first = digest(lambda axes: draw(axes, y), **options)
    assert digest(lambda axes: (draw(axes, y * (1 - 1e-13), alpha=0.5), axes.set_title("fit")), **options) == first
    assert digest(lambda axes: draw(axes, y + [0, 0.1, 0, 0]), **options) != first


def test_a_digest_ignores_the_order_of_drawing_and_noise_about_zero():
    first = digest(lambda axes: (axes.plot([1, 2]), axes.plot([1e-16, -3e-15]), axes.bar([0, 1], [3, 4])))
    assert digest(lambda axes: (axes.bar([1, 0], [4, 3]), axes.plot([0, 2e-16]), axes.plot([1, 2]))) == first


@confined
def test_tables_and_drawings_are_sent_whole(launcher):
    with launcher.session({}) as session:
        run(session, "import pandas\nfrom IPython.display import HTML, SVG")
        [styled] = run(session, "pandas.DataFrame([[0] * 9 + [61.5]] * 50).style.background_gradient()")
        [drawing] = run(session, "SVG('<svg><circle r=\"3\"/></svg>')")
        note, huge = run(session, "HTML('x' * 10**6)")
    assert styled["data"]["text/html"].count("61.5") == 50
    assert "<circle" in drawing["data"]["image/svg+xml"]
    assert (note["name"], list(huge["data"])) == ("stdout", ["text/plain"])


@confined
def test_each_import_stands_alone_except_in_a_test(launcher):
    with launcher.session({}) as session:
        replies = replies_to(session, "import absent as a, json as b")
        assert [reply["binds"] for reply in replies if reply.get("binds")] == [["a"], ["b"]]
        assert [error["package"] for error in raised(replies)] == ["absent"]
        replies_to(session, "import absent, json as c", whole=True)
        assert [error["unbound"] for error in raised(replies_to(session, "b\nc"))] == ["c"]


FULL = "import matplotlib.pyplot as plt, threading\ndef full(*args): raise OSError(28, 'No space left on device')"


@confined
@pytest.mark.parametrize(
    "source",
    [
        "%%capture\nfull()",
        "%time full()",
        "try: full()\nexcept OSError: raise ValueError('not saved')",
        "thread = threading.Thread(target=full)\nthread.start()\nthread.join()",
        "plt.gca().draw = full",
        "plt.gca().draw = full\ndisplay(plt.gcf())\nplt.close()",
    ],
)
def test_a_refusal_is_reported_wherever_it_happens(launcher, source):
    with launcher.session({}) as session:
        run(session, FULL)
        assert [error["refused"] for error in raised(replies_to(session, source))] == [True]


@confined
def test_a_full_disk_is_reported_though_nothing_raises(launcher, monkeypatch):
    monkeypatch.setattr(resource_usage.shutil, "disk_usage", lambda folder: SimpleNamespace(free=0))
    with launcher.session({}) as session:
        assert [error["refused"] for error in raised(replies_to(session, "!echo 1 > file"))] == [True]


@confined
def test_a_figure_that_runs_out_of_memory_stops_the_kernel(launcher):
    with launcher.session({}) as session, pytest.raises(Stopped) as stop:
        run(session, "import matplotlib.pyplot as plt\nplt.subplots(figsize=(300, 300));")
    assert stop.value.reason is Reason.MEMORY


@confined
def test_a_file_can_be_moved_under_the_first_landlock(tmp_path, monkeypatch):
    monkeypatch.setattr(launch.landlock, "version", lambda: 1)
    source = "import os, shutil\nos.mkdir('to')\nopen('a', 'w').close()\nshutil.move('a', 'to')\nos.listdir('to')"
    with (
        contextlib.closing(launch.ConfinedLauncher(launch.Limits(), tmp_path).load([], [])) as old,
        old.session({}) as session,
    ):
        assert run(session, source) == [{"output_type": "execute_result", "data": {"text/plain": "['a']"}}]


@confined
@pytest.mark.parametrize(
    "source",
    [
        "import threading\ndef spin():\n    while True: pass\nthreading.Thread(target=spin).start()",
        "import subprocess\nworker = subprocess.Popen('while :; do :; done', shell=True)",
    ],
)
def test_a_kernel_whose_worker_wants_a_processor_is_not_asleep(launcher, source):
    """Linux gives one state to a thread that runs and to one that waits its turn, so this needs no load."""

    def looks_asleep():
        before = session.meter.asleep
        time.sleep(0.02)
        session.meter.excess(since=0)
        return session.meter.asleep > before

    with launcher.session({}) as session:
        run(session, "pass")
        assert any(looks_asleep() for _ in range(500))
        run(session, source)
        assert not any(looks_asleep() for _ in range(5))


def test_a_launcher_that_is_closed_before_it_is_loaded_says_nothing_and_leaves_nothing(tmp_path, capfd):
    unused = launch.ConfinedLauncher(launch.Limits(), tmp_path)
    unused.close()
    assert not Path(unused.base).exists() and capfd.readouterr().err == ""
