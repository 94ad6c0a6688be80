"""Try calls on the master's own solutions. They run in another process, in a copy of the master's folder."""

import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .. import serialise
from ..notebook.cells import CALLS_A_CHECK, Cell, read_cells
from ..outcome import Outcome
from ..probe.attempt import attempt

MOST_SECONDS = 600  # for a master's cells and all the calls
MAGIC = re.compile(r"(?m)^([ \t]*)(?:%{1,2}|!)[A-Za-z].*$")
Requests = dict[str, list[dict[str, Any]]]  # the fields of each call, by the answer's name


class Solved(NamedTuple):
    outcome: Outcome
    with_other_draws: Outcome  # of the same call, from other random numbers
    is_tuple: bool


def solve(folder: Path, requests: Requests) -> dict[str, list[Solved]]:
    """An answer that the master does not check is left out."""
    if not folder.is_dir():
        return {}
    with tempfile.TemporaryDirectory() as scratch:
        copy, exchange = Path(scratch, "master"), Path(scratch, "exchange.json")
        shutil.copytree(folder, copy)
        exchange.write_text(serialise.dumps(requests), encoding="utf-8")
        environment = {name: value for name, value in os.environ.items() if not name.startswith("NBGRADER_")}
        search = os.pathsep.join(os.path.abspath(entry) for entry in sys.path if entry)
        environment |= {"MPLBACKEND": "agg", "PYTHONPATH": search, "PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
        code = f"from {__name__} import serve; serve({str(exchange)!r})"
        try:
            done = subprocess.run(
                [sys.executable, "-c", code],
                cwd=copy,
                env=environment,
                input=b"",
                capture_output=True,
                timeout=MOST_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise ValueError(f"the master in source/{folder.name} ran for over {MOST_SECONDS} seconds") from None
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip().splitlines() or ["the master's process crashed"]
            raise ValueError(said[-1])
        replies = serialise.loads(exchange.read_bytes())
    return {
        name: [
            Solved(Outcome.from_plain(first), Outcome.from_plain(second), is_tuple) for first, second, is_tuple in tries
        ]
        for name, tries in replies.items()
    }


def serve(exchange: str) -> None:
    """Each answer is tried where its check stands, as a student's is."""
    requests = serialise.loads(Path(exchange).read_bytes(), with_tables=True)
    replies = {}
    for notebook in sorted(Path.cwd().glob("*.ipynb")):
        namespace: dict[str, Any] = {"__name__": "__main__", "display": print}
        waiting: list[tuple[Cell, str]] = []
        for number, cell in enumerate(read_cells(notebook), start=1):
            if cell.is_test and CALLS_A_CHECK.search(cell.source):
                for name in requests.keys() & re.findall(r"""["'](\w+)["']""", cell.source)[-1:]:
                    while waiting:
                        _run(*waiting.pop(0), namespace)
                    replies[name] = [_try_twice(namespace, name, call) for call in requests[name]]
            elif cell.is_code and not cell.is_test and not CALLS_A_CHECK.search(cell.source):
                waiting.append((cell, f"cell {number} of the master {notebook.name}"))
    Path(exchange).write_text(serialise.dumps(replies), encoding="utf-8")


def _try_twice(namespace: dict[str, Any], name: str, call: dict[str, Any]) -> list[Any]:
    """The fields of a ``Solved``."""
    results = [namespace.get(name)]

    def with_other_draws(*args: Any) -> Any:
        np.random.seed(1)
        random.seed(1)
        np.random.default_rng()  # takes the seed that the answer's own would have had
        results.append(namespace[name](*args))
        return results[-1]

    first = second = attempt(namespace, name, call, [])
    if call["args"] is not None:
        second = attempt(namespace | {name: with_other_draws}, name, call, [])
    return [first, second, isinstance(results[-1], tuple) and call["predict"] is None]


def _run(cell: Cell, where: str, namespace: dict[str, Any]) -> None:
    try:
        try:
            code = compile(cell.source, where, "exec", dont_inherit=True)
        except SyntaxError:
            code = compile(MAGIC.sub(r"\1pass", cell.source), where, "exec", dont_inherit=True)
        exec(code, namespace)
    except (Exception, SystemExit) as error:
        sys.exit(" ".join(f"{where} raised {type(error).__name__}: {error}".split()))
