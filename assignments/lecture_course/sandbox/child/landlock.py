"""Shut this process in with Landlock, and give up root's privileges. The constants are from linux/landlock.h."""

import os
import stat
import struct

from . import libc

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446  # the same on every architecture
ASK_VERSION, RULE_PATH_BENEATH = 1, 1
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR, TRUNCATE = 1, 2, 4, 8, 1 << 14
MAKE_DEVICE = 1 << 6 | 1 << 11
RIGHTS_OF_A_FILE = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE  # the others apply only to folders
BIND_AND_CONNECT, ABSTRACT_SOCKETS_AND_SIGNALS = 3, 3

# What each ABI can restrict.
RIGHTS_KNOWN, RIGHTS_KNOWN_LATER = {1: 13, 2: 14, 3: 15, 4: 15}, 16
TCP_HANDLED = 4
SIGNALS_SCOPED = 6  # from here a process can be kept from signalling outside its sandbox

CAPABILITY_VERSION_3, NO_CAPABILITIES = 0x20080522, bytes(24)

WSL_ADVICE = (
    "In WSL, Landlock does not work on Windows drives such as /mnt/c: keep Python, the course and the temporary folder"
    " in Linux's own file system, such as under ~."
)


def version() -> int:
    """Return the version of Landlock's ABI that Linux reports, or 0."""
    try:
        return libc.call("syscall", CREATE_RULESET, None, 0, ASK_VERSION)
    except OSError:
        return 0


def usable_version() -> int:
    """Return the highest ABI whose ruleset Linux accepts, or 0. RHEL 9.7 reports 6, and rejects its signal scope."""
    for abi in range(version(), 0, -1):
        try:
            os.close(_create_ruleset(abi))
        except OSError:
            continue
        return abi
    return 0


def _all_rights(abi: int) -> int:
    return (1 << RIGHTS_KNOWN.get(abi, RIGHTS_KNOWN_LATER)) - 1


def _create_ruleset(abi: int) -> int:
    network = BIND_AND_CONNECT if abi >= TCP_HANDLED else 0
    scopes = ABSTRACT_SOCKETS_AND_SIGNALS if abi >= SIGNALS_SCOPED else 0
    attributes = struct.pack("QQQ", _all_rights(abi), network, scopes)
    return libc.call("syscall", CREATE_RULESET, attributes, len(attributes), 0)


def restrict(abi: int, readable: list[str], listable: list[str], scratch: str) -> None:
    """Confines this process to these paths, and drops its capabilities.

    Each kernel builds its own ruleset. An inherited one is shared, so it would gather every run's folder.
    """
    ruleset = _create_ruleset(abi)
    for path in readable:
        _allow(ruleset, path, EXECUTE | READ_FILE | READ_DIR)
    for path in listable:
        _allow(ruleset, path, READ_DIR)
    for path in (scratch, os.devnull):
        _allow(ruleset, path, _all_rights(abi) & ~MAKE_DEVICE)
    libc.call("prctl", libc.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    libc.call("syscall", RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
    libc.call("capset", struct.pack("Ii", CAPABILITY_VERSION_3, 0), NO_CAPABILITIES)


def _allow(ruleset: int, path: str, rights: int) -> None:
    try:
        fd = os.open(path, os.O_PATH)
    except OSError:  # not every system has every path
        return
    if not stat.S_ISDIR(os.fstat(fd).st_mode):
        rights &= RIGHTS_OF_A_FILE
    try:
        libc.call("syscall", ADD_RULE, ruleset, RULE_PATH_BENEATH, struct.pack("=Qi", rights, fd), 0)
    except OSError as error:
        raise OSError(f"Landlock refused a rule for {path} ({error.strerror}). {WSL_ADVICE}") from None
    os.close(fd)
