"""Take turns with other commands, even those on the other side of a container's shared folder.

The system's file locks, which SQLite uses too, do not cross that boundary. A lease does. It is a file that its holder
keeps touching. Another command takes it over at once if the holder was on the same machine and has died, and otherwise
once it has lain untouched for ``LEASE_SECONDS``.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import AcquireReturnProxy, BaseFileLock, FileLock, LeaseCompromise, SoftFileLease, Timeout

LEASE_SECONDS = 30.0  # filelock refuses to wait for a holder that has another value, such as another release
TOUCHES_PER_LEASE = 30
POLL_SECONDS = 0.01
QUIET_WAIT_SECONDS = 0.2


def lease(path: Path) -> SoftFileLease:
    """Return the lease that is kept in this file. A thread that holds it may take it again."""
    return SoftFileLease(
        path,
        lease_duration=LEASE_SECONDS,
        heartbeat_interval=LEASE_SECONDS / TOUCHES_PER_LEASE,
        on_compromise=_stop,
        poll_interval=POLL_SECONDS,
        is_singleton=True,
    )


@contextmanager
def turn(folder: Path, on_wait: Callable[[], None]) -> Iterator[None]:
    """Wait until no other command holds the locks in this folder, and hold them.

    The system's lock comes first. Where it works, a command that is only suspended keeps its turn.
    """
    with ExitStack() as held:
        with suppress(OSError):  # some file systems have no such locks
            held.enter_context(_acquired(FileLock(folder / "lock", fallback_to_soft=False), on_wait))
        held.enter_context(_acquired(lease(folder / "lease"), on_wait))
        yield


def _acquired(lock: BaseFileLock, on_wait: Callable[[], None]) -> AcquireReturnProxy:
    try:
        return lock.acquire(timeout=QUIET_WAIT_SECONDS)
    except Timeout:
        on_wait()
        return lock.acquire()


def _stop(loss: LeaseCompromise) -> None:
    """End this process before it writes any more. Every command can be run again after being killed."""
    print(
        f"Stopped, because {loss.lock_file} was removed, or was taken over while this command was paused."
        " Run the command again.",
        file=sys.stderr,
        flush=True,
    )
    os._exit(1)
