"""Each model beside its fastest Python peer, at equal objective: `python -m benchmarks.solvers [WORD ...]`.

A time is the best of several runs, input checks included. A peer counts only if its objective is within 1e-7 of ours.
Iterative peers are tried at several tolerances, and the quickest that gets there is shown. With words,
only the rows whose title (model and data) holds one of them are run: `lasso`, `wide`, `300×10000`. The word `growth`
shows how time and memory grow with the rows.
"""

import itertools
import sys
import timeit
import tracemalloc
import warnings

import numpy as np
from threadpoolctl import threadpool_limits

import lecture_lib as ll

from .peers import CONTESTS, features, selection

TALL = [(500, 10), (100_000, 20)]
WIDE = dict.fromkeys(["ridge", "lasso path", "posterior"], ((100, 2000),)) | {
    name: ((500, 2000), (300, 10_000)) for name in CONTESTS if name.startswith("lasso, ")
}
BUDGET = 0.15  # seconds for the runs of one call
GROWTH_BUDGET = 2  # seconds, so that the slowest fit of a million rows still runs several times
MAX_RUNS = 200
HOPELESS = 20  # times our time, after which a peer is tried at no tighter tolerance
COLD = 2  # a first run may take this many times as long as the best


def data(N, M, correlation, seed=20270102):
    rng = np.random.default_rng(seed)
    Phi = (1 - correlation) ** 0.5 * rng.normal(size=(N, M)) + correlation**0.5 * rng.normal(size=(N, 1))
    w = rng.normal(size=M) * (np.arange(M) % 2 == 0) * (np.arange(M) < 60)
    return Phi, Phi @ w + rng.standard_t(3, N)


def timed(function, budget=BUDGET):
    """Return the result, and the least time of as many runs as fit in the budget."""
    start = timeit.default_timer()
    result = function()
    times = [timeit.default_timer() - start]
    while sum(times) < budget and len(times) < MAX_RUNS:
        times.append(timeit.timeit(function, number=1))
    return result, min(times)


def row(name, size, ours, peers, agrees):
    """``peers`` maps a name to its settings, loosest first."""
    answer, seconds = timed(ours)
    finished = []
    for peer, attempts in peers.items():
        if peer == "skglm":
            attempts[0]()  # its first call compiles it
        for attempt in attempts:
            theirs, their_seconds = timed(attempt, budget=0)
            if agrees(answer, theirs):
                finished.append((timed(attempt)[1] if their_seconds < BUDGET else their_seconds, peer))
                break
            if finished and their_seconds > COLD * min(finished)[0]:
                break
            if their_seconds > max(HOPELESS * seconds, BUDGET):  # a tighter tolerance can only take longer
                finished.append((their_seconds, f"{peer}, at least: it had not reached the objective"))
                break
    best, peer = min(finished, default=(np.nan, "none reached the objective"))
    print(f"| {name} | {size} | {seconds * 1e3:.3g} | {best * 1e3:.3g} | {peer} | {best / seconds:.1f}× |", flush=True)


def against_peers(wanted):
    print("| Model | Data | Ours, ms | Peer, ms | Fastest peer | Ratio |\n|---|---|---|---|---|---|")
    for name, contest in CONTESTS.items():
        for (N, M), correlation in itertools.product([*TALL, *WIDE.get(name, ())], (0, 0.9)):
            size = f"{N}×{M}"
            if M > N:
                size += ", wide"
            if correlation:
                size += ", correlated"
            if not wanted(f"{name} {size}"):
                continue
            ours, peers, objective = contest(*data(N, M, correlation))
            agrees = lambda mine, theirs, f=objective: f(theirs) <= f(mine) * (1 + 1e-7)
            row(name, size, ours, peers, agrees)
    for name, size, ours, peers in [*selection(data), *features(data)]:
        if wanted(f"{name} {size}"):
            row(name, size, ours, peers, lambda mine, theirs: np.allclose(mine, theirs, rtol=1e-6))
    if wanted("least squares, careful path 100000×20, degree 19"):
        x = np.random.default_rng(0).uniform(-1, 1, 100_000)
        Phi, t = np.vander(x, 20), np.sin(6 * x)
        peers = {"NumPy lstsq": [lambda: np.linalg.lstsq(Phi, t)[0]]}
        row(
            "least squares, careful path",
            "100000×20, degree 19",
            lambda: ll.least_squares(Phi, t),
            peers,
            lambda a, b: np.allclose(Phi @ a, Phi @ b),
        )


def growth():
    """100,000×20 fits in the processor's cache and 1,000,000×20 does not. Ten blocks in turn take that effect away."""
    print("\n| Model | Time | Time, both out of cache | Peak memory | Peak memory ÷ Φ |\n|---|---|---|---|---|")
    Phi, t = data(1_000_000, 20, 0)
    for name, contest in CONTESTS.items():
        whole, blocks = contest(Phi, t)[0], [contest(*block)[0] for block in zip(np.split(Phi, 10), np.split(t, 10))]
        runs = (whole, blocks[0], lambda b=blocks: [f() for f in b])
        large, small, in_turn = (timed(f, GROWTH_BUDGET)[1] for f in runs)
        print(
            f"| {name} | {large / small:.1f}× | {10 * large / in_turn:.1f}× "
            f"| {peak(whole) / peak(blocks[0]):.1f}× | {peak(whole) / Phi.nbytes:.2f} |"
        )


def peak(function):
    tracemalloc.start()
    function()
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    wanted = lambda name: len(sys.argv) == 1 or any(word in name for word in sys.argv[1:])
    with threadpool_limits(1):
        against_peers(wanted)
        if "growth" in sys.argv:
            growth()
