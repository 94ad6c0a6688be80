"""Try calls on the master's own solutions. They run in another process, in a copy of the master's folder."""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .. import serialise
from ..cases import Call
from ..notebook.cells import read_cells
from ..notebook.check_calls import read_checks
from ..outcome import Outcome
from ..probe.attempt import attempt
from ..probe.driver import load_driver
from .jitter import jitter, jitter_whole
from .kit import has_parts
from .margins import may_be_noise

MOST_SECONDS = 600  # for a master's cells and all the calls
WHOLE_SECONDS = 1  # for a call with a fraction in place of a whole number
Requests = dict[str, list[dict[str, Any]]]  # the fields of each call, by the answer's name


class Solved(NamedTuple):
    outcome: Outcome
    with_other_draws: Outcome  # of the same call, from other random numbers
    jittered: Outcome  # of the same call, with its inputs moved by a little more than rounding error
    has_parts: bool


def solve(folder: Path, requests: Requests) -> dict[str, list[Solved]]:
    """An answer that the master does not check is left out."""
    if not folder.is_dir():
        return {}
    with tempfile.TemporaryDirectory() as scratch:
        copy, exchange = Path(scratch, "master"), Path(scratch, "exchange.json")
        shutil.copytree(folder, copy)
        exchange.write_text(serialise.dumps(requests), encoding="utf-8")
        environment = {name: value for name, value in os.environ.items() if not name.startswith("NBGRADER_")}
        environment["IPYTHONDIR"] = scratch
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
    return {name: [_solved(reply) for reply in tries] for name, tries in replies.items()}


def _solved(reply: list[Any]) -> Solved:
    first, second, third = map(Outcome.from_plain, reply[:-1])
    return Solved(first, second, third, reply[-1])


def serve(exchange: str) -> None:
    """Run the master, and tries each answer where its check stands, as a student's is tried."""
    from .run_cells import first_failure, new_shell  # IPython is slow to import, and only this process needs it

    requests = serialise.loads(Path(exchange).read_bytes(), with_tables=True)
    replies = {}
    shell = new_shell(runs_commands=False)
    for notebook in sorted(Path.cwd().glob("*.ipynb")):
        shell.reset()
        cells = read_cells(notebook)
        waiting: list[tuple[str, str]] = []
        checks = read_checks(cell.source if cell.is_code else "" for cell in cells)
        for number, (cell, found) in enumerate(zip(cells, checks), start=1):
            if cell.is_test:
                for name in requests.keys() & {call.name for call in found.calls}:
                    if failure := first_failure(shell, waiting):
                        sys.exit(" ".join(f"{failure['cell']} raised {failure['detail']}".split()))
                    waiting = []
                    replies[name] = [_try_in_each_way(shell.user_ns, name, call) for call in requests[name]]
            elif cell.is_code and not found.calls:
                waiting.append((f"cell {number} of the master {notebook.name}", cell.source))
    Path(exchange).write_text(serialise.dumps(replies), encoding="utf-8")


def _try_in_each_way(namespace: dict[str, Any], name: str, call: dict[str, Any]) -> list[Any]:
    """The fields of a ``Solved``."""
    results = [namespace.get(name)]

    def with_other_draws(*args: Any) -> Any:
        np.random.seed(1)
        random.seed(1)
        np.random.default_rng()  # takes the seed that the answer's own would have had
        answer = namespace[name]
        results.append(load_driver(Call.from_plain(call))(answer, *args) if call["using"] else answer(*args))
        return results[-1]

    first = second = third = attempt(namespace, name, call, [])
    if call["args"] is not None:
        second = attempt(namespace | {name: with_other_draws}, name, call | {"using": ""}, [])
        third = attempt(namespace, name, jitter(call), [])
        value = Outcome.from_plain(first).value
        if may_be_noise(value) and _value_text(third) == _value_text(first):
            third = _with_whole_numbers_moved(namespace, name, call, first)
    return [first, second, third, has_parts(results[-1]) and call["predict"] is None]


def _value_text(reply: dict[str, Any]) -> str:
    return serialise.dumps(Outcome.from_plain(reply).value)


def _with_whole_numbers_moved(
    namespace: dict[str, Any], name: str, call: dict[str, Any], unmoved: dict[str, Any]
) -> dict[str, Any]:
    """Return the reply with all arguments jittered, or else with one. Some may be counts, which cannot be moved."""
    positions = range(len(call["args"]))
    for chosen in [positions, *([at] for at in positions)]:
        args = [jitter_whole(arg) if at in chosen else arg for at, arg in enumerate(call["args"])]
        reply = _attempt_briefly(namespace, name, call | {"args": args})
        if not Outcome.from_plain(reply).no_value and _value_text(reply) != _value_text(unmoved):
            return reply
    return unmoved


def _attempt_briefly(namespace: dict[str, Any], name: str, call: dict[str, Any]) -> dict[str, Any]:
    """Return the reply of a call that is stopped if it goes on, as a loop that counts a fraction down to 0 does."""
    deadline = time.process_time() + WHOLE_SECONDS

    def watch(frame: Any, event: str, argument: Any) -> Any:
        if time.process_time() > deadline:
            raise TimeoutError
        return watch

    def watched(*args: Any) -> Any:
        answer, tracer = namespace[name], sys.gettrace()
        sys.settrace(watch)  # only here, since `attempt` sets a tracer of its own
        try:
            return load_driver(Call.from_plain(call))(answer, *args) if call["using"] else answer(*args)
        finally:
            sys.settrace(tracer)

    return attempt(namespace | {name: watched}, name, call | {"using": ""}, [])
