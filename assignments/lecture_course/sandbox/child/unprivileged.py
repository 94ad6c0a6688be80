"""Confine this process where there is no Landlock, by changing from root to a user who owns nothing else.

If it may mount, it first gives the process a file system with only what the policy allows. In an ordinary container it
may not, and the files' own permissions decide. The constants are from linux/sched.h and linux/mount.h.
"""

import contextlib
import os
from pathlib import Path
from typing import Any

from . import libc

NEW_MOUNT_NAMESPACE = 0x20000
READ_ONLY, REMOUNT, BIND, RECURSIVE, PRIVATE = 1, 1 << 5, 1 << 12, 1 << 14, 1 << 18
CLOSED, ENTER_ONLY, ENTER_AND_LIST = 0o700, 0o711, 0o755


def restrict(policy: dict[str, Any], scratch: str) -> None:
    """Give the scratch folder to the policy's user, and becomes that user."""
    user = policy["user"]
    for path in (Path(scratch), *Path(scratch).rglob("*")):
        os.chown(path, user, user)
    with contextlib.suppress(OSError):  # the host's probe tells whether permissions alone are enough
        _enter_view(policy, os.path.realpath(scratch))
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)


def _enter_view(policy: dict[str, Any], scratch: str) -> None:
    """Changes this process's root to a file system that holds only what the policy allows."""
    # From here, what this process mounts is seen by no other, and goes when it does.
    libc.call("unshare", NEW_MOUNT_NAMESPACE)
    libc.call("mount", None, b"/", None, RECURSIVE | PRIVATE, None)
    view = Path(policy["base"], "view")
    view.mkdir(exist_ok=True)
    libc.call("mount", b"tmpfs", os.fsencode(view), b"tmpfs", 0, f"mode={ENTER_AND_LIST:o}".encode())
    read_only = [path for path in policy["readable"] if os.path.exists(path) and not path.startswith("/proc/")]
    shown = [*read_only, "/proc", os.devnull, scratch]
    # Everything is laid out before anything is mounted, so that nothing is ever created in a real folder.
    _lay_out(view, shown, policy)
    for path in shown:
        target = os.fsencode(f"{view}{path}")
        libc.call("mount", os.fsencode(path), target, None, BIND | RECURSIVE, None)
        if path in read_only:
            libc.call("mount", None, target, None, REMOUNT | BIND | READ_ONLY, None)
    os.chroot(view)
    os.chdir("/")


def _lay_out(view: Path, shown: list[str], policy: dict[str, Any]) -> None:
    """Create the empty files, folders and links on which the view is mounted."""
    umask = os.umask(0o777 & ~ENTER_AND_LIST)
    for path in [*shown, *policy["links"]]:
        Path(f"{view}{path}").parent.mkdir(parents=True, exist_ok=True)
    for path in shown:
        if os.path.isdir(path):
            Path(f"{view}{path}").mkdir(exist_ok=True)
        else:
            Path(f"{view}{path}").touch()
    Path(f"{view}{os.path.realpath(policy['base'])}").chmod(ENTER_ONLY)
    # Opening a file of the course is refused, as under Landlock, and not reported as a missing file.
    Path(f"{view}{policy['course']}").mkdir(CLOSED, parents=True, exist_ok=True)
    for path, target in policy["links"].items():
        Path(f"{view}{path}").symlink_to(target)
    os.umask(umask)
