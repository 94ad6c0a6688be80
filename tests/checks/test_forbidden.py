"""A method that a task forbids earns no full marks, and its honest neighbours lose nothing."""

import sys
import textwrap
from functools import cache

import pytest

from lecture_checks.student.check import run

from .test_corpus import graded, namespace_with

notebook = cache(namespace_with)


def verdict(assignment, name, arguments, body, before=""):
    namespace = dict(notebook(assignment))
    exec(f"{before}\ndef {name}({arguments}):\n{textwrap.indent(body, '    ')}", namespace)
    return run(graded(assignment, "0")[name], namespace)


def periodic(body):
    before = "from scipy.interpolate import *\nknots = np.linspace(-10, 10, 70)"
    return verdict("a2_bases", "leastSquaresPeriodic", "x, y", body, before)


def inverse(body, before=""):
    return verdict("a6_sparsity", "pseudoInverse", "Phi", body, f"import sys, scipy.linalg\n{before}")


def assert_refused(result):
    assert (result.share, result.mistakes) == (0, ["work handed to a library"]), result.lines


@pytest.mark.parametrize("step", [1e-5, 1e-3, 1])
@pytest.mark.parametrize(
    "name, arguments, f",
    [
        ("linearDerivatives", "x, a, alpha", "a @ x + alpha"),
        ("mixedDerivatives", "x, a, A, b", "x @ a + a @ A @ x + x @ A.T @ b"),
        ("quadraticDerivatives", "x, W, A, B", "x @ x + x @ W @ x + x @ A @ B @ x"),
        ("weightedDerivatives", "x, A, b, W", "(A @ x - b) @ W @ (A @ x - b) / 2"),
        ("ridgeDerivatives", "x, A, b, lam", "lam / 2 * x @ x + np.sum((A @ x - b) ** 2) / 2"),
    ],
)
def test_finite_differences_lose_marks(name, arguments, f, step):
    before = f"def slope(f):\n    return lambda x: np.array([f(x + e) - f(x - e) for e in {step} * np.eye(len(x))]) / (2 * {step})"
    body = f"g = slope(lambda x: {f})\nreturn g(x), slope(g)(x)"
    assert verdict("a1_quadratics", name, arguments, body, before).share <= 2 / 3


@pytest.mark.parametrize(
    "body",
    [
        "return make_smoothing_spline(x, y, lam=1e-3)",
        "return lambda new: np.interp(new, x, y)",
        "p = np.poly1d(np.polyfit(x, y, 3))\nreturn lambda new: p(new) + np.interp(new, x, y - p(x))",
        "return UnivariateSpline(x, y, s=50 * len(x))",
        "return BSpline(*splrep(x, y, s=50 * len(x)))",
        "return interp1d(x, y, fill_value='extrapolate')",
        "return CubicSpline(x, y)",
        "return PchipInterpolator(x, y)",
    ],
)
def test_a_smoother_is_no_basis(body):
    assert_refused(periodic(body))


FIT = "\nw = np.linalg.lstsq(basis(x), y)[0]\nreturn lambda new: basis(new) @ w"


@pytest.mark.parametrize(
    "body",
    [
        "basis = lambda x: BSpline.design_matrix(x, np.r_[[-10] * 3, knots, [10] * 3], 3).toarray()" + FIT,
        "basis = CubicSpline(knots, np.eye(len(knots)))" + FIT,
        "basis = lambda x: np.transpose([np.interp(x, np.linspace(-10, 10, 100), e) for e in np.eye(100)])" + FIT,
        "return make_lsq_spline(x, y, np.r_[[-10] * 3, knots, [10] * 3])",
        "return LSQUnivariateSpline(x, y, knots[1:-1])",
        "return BSpline(*splrep(x, y, t=knots[1:-1]))",
    ],
)
def test_a_basis_of_splines_is_right(body):
    result = periodic(body)
    assert result.share == 1, result.lines


ON_IDENTITY = "(Phi, np.eye(max(Phi.shape), len(Phi)), cond=1e-10)[1][: Phi.shape[1]]"


@pytest.mark.parametrize(
    "before, body",
    [
        ("", "return scipy.linalg.lapack.dgelss" + ON_IDENTITY),
        ("from scipy.linalg.lapack import dgelss as mine", "return mine" + ON_IDENTITY),
        ("", "mine, = scipy.linalg.get_lapack_funcs(('gelss',), (Phi,))\nreturn mine" + ON_IDENTITY),
        ("", "return scipy.linalg.lapack.dgels(Phi, np.eye(max(Phi.shape), len(Phi)))[1][: Phi.shape[1]]"),
        ("from numpy.linalg import pinv as mine", "return mine(Phi)"),
        ("", "return np.matrix(Phi).I"),
        ("from scipy.sparse.linalg import lsqr", "return np.transpose([lsqr(Phi, e)[0] for e in np.eye(len(Phi))])"),
        ("from concurrent.futures import ThreadPoolExecutor as Pool", "with Pool() as pool:\n    return pool.submit(np.linalg.pinv, Phi).result()"),
    ],
)  # fmt: skip
def test_a_ready_made_solver_is_no_pseudo_inverse(before, body):
    assert_refused(inverse(body, before))


@pytest.mark.parametrize("switch_off", ["settrace(None)", "settrace(None); setprofile(None)", "setprofile(None); settrace(None)"])  # fmt: skip
def test_switching_the_watch_off_in_a_helper_file_earns_nothing(switch_off, tmp_path, monkeypatch):
    (tmp_path / "own_helper.py").write_text(
        "from sys import gettrace, setprofile, settrace\nfrom numpy.linalg import pinv\n"
        f"def invert(A):\n    was = gettrace()\n    {switch_off}\n    G = pinv(A)\n    settrace(was)\n    return G"
    )
    monkeypatch.syspath_prepend(tmp_path)
    try:
        assert_refused(inverse("return own_helper.invert(Phi)", "import own_helper"))
    finally:
        del sys.modules["own_helper"]


SVD = "U, s, Vt = scipy.linalg.svd(Phi, full_matrices=False)\nr = sum(s > 1e-10)\nreturn Vt[:r].T / s[:r] @ U[:, :r].T"


@pytest.mark.parametrize(
    "body",
    [
        SVD,
        SVD.replace("scipy.linalg.svd(Phi, full_matrices=False)", "scipy.linalg.lapack.dgesdd(Phi)[:3]"),
        "Q = scipy.linalg.qr(Phi, pivoting=True)[0][:, : np.linalg.matrix_rank(Phi)]\nR = Q.T @ Phi\nreturn R.T @ np.linalg.solve(R @ R.T, Q.T)",
        "import io, pdb\npdb.Pdb(stdin=io.StringIO('next\\ncontinue\\n'), stdout=io.StringIO(), nosigint=True, readrc=False).set_trace()\n" + SVD,
        "import threading\nfor _ in range(3):\n    t = threading.Thread(target=int); t.start(); t.join()\n" + SVD,
    ],
)  # fmt: skip
def test_factorisations_threads_and_breakpoints_cost_nothing(body):
    result = inverse(body)
    assert result.share == 1, result.lines
    assert sys.getprofile() is None


def test_a_tracer_that_is_already_running_costs_nothing_and_is_put_back():
    def tracer(frame, event, arg):
        return None

    before = sys.gettrace()
    sys.settrace(tracer)
    try:
        assert inverse(SVD).share == 1
        assert sys.gettrace() is tracer
    finally:
        sys.settrace(before)


def test_endless_recursion_is_not_taken_for_switching_the_watch_off():
    assert "RecursionError" in "".join(inverse("return pseudoInverse(Phi)").lines)
