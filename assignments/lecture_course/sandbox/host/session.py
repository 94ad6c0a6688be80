"""Send requests to one kernel and read its replies, while holding it to its limits."""

import contextlib
import errno
import os
import queue
import secrets
import threading
import time
from collections.abc import Iterator
from typing import IO, Any

from lecture_checks import serialise
from lecture_checks.exception_info import Raised

from .resource_usage import Meter
from .stops import Reason, Stopped

MOST_REPLY_BYTES = 64 * 2**20  # in answer to one request
POLL_SECONDS = 0.1


class Session:
    """A session is the grader's connection to one running kernel."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes], meter: Meter, cancelled: threading.Event) -> None:
        self.meter, self.cancelled, self.closed = meter, cancelled, False
        self.outbox: queue.Queue[bytes | None] = queue.Queue()
        self.inbox: queue.Queue[bytes] = queue.Queue(2)
        # A kernel that neither reads nor writes must not be able to block the thread that times it.
        threading.Thread(target=self._write, args=(requests,), daemon=True).start()
        threading.Thread(target=self._read, args=(replies,), daemon=True).start()

    def ask(self, **request: Any) -> Iterator[dict[str, Any]]:
        """Send a request, and yields the replies up to the one that says "done".

        Raises Stopped at a limit or a crash.
        """
        tag, since, received = secrets.token_hex(8), self.meter.seconds(), 0
        self.outbox.put(serialise.dumps(request | {"id": tag}).encode() + b"\n")
        while True:
            line = self._next_line(since)
            if not line:
                raise Stopped(Reason.CRASH)
            received += len(line)
            if received > MOST_REPLY_BYTES:
                raise Stopped(Reason.OUTPUT)
            reply = _decoded(line)
            if reply.get("id") != tag:
                continue
            if reply.get("exhausted"):
                raise Stopped(Reason.MEMORY)
            if "done" in reply and self.meter.disk_is_full():
                raise Stopped(Reason.DISK)
            if "done" in reply and self.meter.machine_has_no_space():  # a shell command or a `try` may have hidden it
                yield {"raised": vars(Raised.of(OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))))}
            yield reply
            if "done" in reply:
                return

    def close(self) -> None:
        self.closed = True
        self.outbox.put(None)

    def _next_line(self, since: float) -> bytes:
        """Wait for the kernel's next line, holding it to its limits meanwhile."""
        while True:
            if self.cancelled.is_set():
                raise KeyboardInterrupt
            if time.monotonic() > self.meter.last_look + POLL_SECONDS:
                reason = self.meter.excess(since, kept_waiting=not self.inbox.empty())
                if reason:
                    raise Stopped(reason)
            with contextlib.suppress(queue.Empty):
                return self.inbox.get(timeout=POLL_SECONDS)

    def _write(self, requests: IO[bytes]) -> None:
        with contextlib.suppress(OSError), requests:
            for line in iter(self.outbox.get, None):
                requests.write(line)
                requests.flush()

    def _read(self, replies: IO[bytes]) -> None:
        with replies:
            while not self.closed:
                line = replies.readline(MOST_REPLY_BYTES + 1)
                while not self.closed:
                    with contextlib.suppress(queue.Full):
                        self.inbox.put(line, timeout=POLL_SECONDS)
                        break
                if not line:
                    return


def _decoded(line: bytes) -> dict[str, Any]:
    try:
        reply = serialise.loads(line)
    except Exception:
        return {}
    return reply if isinstance(reply, dict) else {}
