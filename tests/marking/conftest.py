"""One graded, made-up class of six, of which each test gets a copy, and the browsers that mark it."""

import shutil
import socket

import pytest
from marionette_driver.marionette import Marionette

from ..course.helpers import copy_of, grade, hand_in, lecture
from ..course.test_formgrader import CODE, MARKDOWN
from ..term.helpers import save
from .helpers import STUDENTS, work_of
from .tabs import ChromiumTab, FirefoxTab

OTHER_CODE = """m = leastSquaresBias(X, y)
print("Errors:", round(meanSquaredError(m, X, y), 3), meanSquaredError(m, Xtest, ytest))
grid = np.linspace(X.min(), X.max(), 1000)
plt.plot(grid, m.predict(grid[:, None]), "r")
plt.scatter(X, y, color="green")
plt.title("Mine")"""


@pytest.fixture(scope="session")
def graded(released, tmp_path_factory):
    course = copy_of(released, tmp_path_factory.mktemp("marking"))
    names = "".join(f"{student},Made Up{letter}\n" for student, letter in zip(STUDENTS, "abcdef"))
    lecture(course, "roster", save(course, "class.csv", f"id,name\n{names}"))
    changes = {
        "s2": {"report_bias": OTHER_CODE},
        "s5": {"polyBasis": "def polyBasis(x, deg):\n    import absent_package"},
        "s6": {"explain_basis": MARKDOWN + "</script><!--", "report_bias": CODE},
    }
    for student in STUDENTS:
        hand_in(course, student, work_of(course, student, **changes.get(student, {})))
    hand_in(course, "s4", b"%PDF mine", name="<b>notes.pdf")
    grade(course)
    return course


@pytest.fixture
def course(graded, tmp_path):
    return copy_of(graded, tmp_path)


@pytest.fixture(scope="session")
def firefox(tmp_path_factory):
    """Stock Firefox. It looks up no names, so it cannot reach outside this machine."""
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if not path:
        pytest.skip("needs Firefox on PATH")
    folder, downloads = tmp_path_factory.mktemp("firefox"), tmp_path_factory.mktemp("downloads")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    prefs = {
        "network.dns.disabled": True,
        "network.proxy.type": 0,
        "network.trr.mode": 5,
        "network.captive-portal-service.enabled": False,
        "network.connectivity-service.enabled": False,
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
        "browser.download.alwaysOpenPanel": False,
    }
    driver = Marionette(bin=path, port=port, headless=True, prefs=prefs, workspace=str(folder), gecko_log=str(folder))
    try:
        driver.start_session()
        driver.set_window_rect(width=1280, height=1000)
        driver.downloads = downloads
        yield driver
    finally:
        driver.instance.profile.restore = False  # or it tries to tidy up while Python exits
        driver.cleanup()


@pytest.fixture
def chromium_tab(page):
    yield ChromiumTab(page)
    assert [fault for fault in page.faults if not fault.startswith("console")] == []


@pytest.fixture
def firefox_tab(firefox):
    first = firefox.window_handles[0]
    firefox.switch_to_window(first)
    yield FirefoxTab(firefox)
    for handle in set(firefox.window_handles) - {first}:
        firefox.switch_to_window(handle)
        firefox.close()


@pytest.fixture(params=["chromium", "firefox"])
def tab(request):
    """A tab in each browser."""
    return request.getfixturevalue(f"{request.param}_tab")
