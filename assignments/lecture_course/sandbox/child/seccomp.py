"""Allow only the system calls that computing needs. Landlock alone leaves sockets, chmod and much else open."""

import ctypes
import errno
import os
import struct
from functools import cache

from . import libc

ALLOWED = """
read write readv writev pread64 pwrite64 preadv pwritev lseek close close_range dup dup2 dup3 pipe pipe2 creat
stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat getdents getdents64
getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 link linkat symlink symlinkat umask
ftruncate fsync fdatasync fadvise64 flock sendfile
mmap munmap mremap mprotect madvise msync mincore brk mbind get_mempolicy membarrier
rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending rt_sigtimedwait sigaltstack restart_syscall pause
select pselect6 poll ppoll epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
sendto recvfrom getsockname getsockopt shutdown
futex sched_yield sched_getaffinity getcpu nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time
alarm setitimer getitimer times getrusage getrlimit sysinfo uname getrandom
getpid gettid getppid getpgrp getuid geteuid getgid getegid getgroups getresuid getresgid
execve wait4 waitid exit exit_group arch_prctl set_tid_address set_robust_list rseq
""".split()  # noqa: SIM905
# Landlock cannot keep these to the scratch folder. They report success and do nothing, so that shutil.copy works.
IGNORED = ["chmod", "fchmod", "fchmodat", "fchmodat2", "utimensat"]
# Refused as by a file system without extended attributes, which shutil.copy2 and the like take in their stride.
UNSUPPORTED = [f"{on}{verb}xattr" for on in ("", "l", "f") for verb in ("list", "get", "set", "remove")]

ALLOW, NOTIFY, ERRNO = 0x7FFF0000, 0x7FC00000, 0x00050000
NAMESPACES_OR_SIBLING, CLONE_THREAD = 0x7E028000, 0x10000
WORD = 0xFFFFFFFF
MASKED_EQUAL, LET_CALL_CONTINUE, MODE_FILTER, INSTRUCTION_BYTES = 7, 1, 2, 8  # from seccomp.h and linux/filter.h
AF_UNIX, SOCK_STREAM, SOCKET_TYPE = 1, 1, 0xF
FCNTL_COMMANDS = [*range(8), 1030]  # F_DUPFD to F_SETLKW, and F_DUPFD_CLOEXEC. Not F_SETOWN, which signals.
IOCTL_REQUESTS = [0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451]  # TCGETS TIOCGWINSZ FIONREAD FIONBIO FIO(N)CLEX

Rule = tuple[str, int, list[tuple[int, int, int]]]  # a call, what to do, and conditions: argument & mask == value


class _Comparison(ctypes.Structure):
    _fields_ = [("arg", ctypes.c_uint), ("op", ctypes.c_int), ("mask", ctypes.c_uint64), ("value", ctypes.c_uint64)]


class _Response(ctypes.Structure):
    _fields_ = [("id", ctypes.c_uint64), ("val", ctypes.c_int64), ("error", ctypes.c_int32), ("flags", ctypes.c_uint32)]


@cache
def library() -> ctypes.CDLL:
    lib = ctypes.CDLL("libseccomp.so.2")
    lib.seccomp_init.restype = ctypes.c_void_p
    lib.seccomp_api_get()  # until it has looked at the kernel, it refuses to receive notifications
    return lib


def available() -> bool:
    """Return whether libseccomp 2.5 or later is installed."""
    try:
        return hasattr(library(), "seccomp_notify_fd")
    except (OSError, AttributeError):
        return False


def count_forks() -> int | None:
    """Make each new process or thread wait for ``answer_fork``. Returns the descriptor to pass to that.

    A process can have one such listener, and some hosts (WSL) have taken it. There, no process may be started.
    """
    try:
        context = _load(ALLOW, [(name, NOTIFY, []) for name in ("clone", "fork", "vfork")])
        return int(library().seccomp_notify_fd(context))
    except OSError:
        refuse = ERRNO | errno.EAGAIN
        _load(ALLOW, [("fork", refuse, []), ("vfork", refuse, []), ("clone", refuse, [(0, CLONE_THREAD, 0)])])
        return None


def answer_fork(listener: int, allow: bool) -> None:
    """Allows or refuses the new process or thread that is waiting."""
    request = (ctypes.c_uint64 * 32)()  # begins with the id
    if library().seccomp_notify_receive(listener, request) == 0:
        if allow:
            response = _Response(id=request[0], flags=LET_CALL_CONTINUE)
        else:
            response = _Response(id=request[0], error=-errno.EAGAIN)
        library().seccomp_notify_respond(listener, ctypes.byref(response))


def restrict(signals_scoped: bool) -> None:
    """Install the filter. Unless Landlock keeps signals inside the sandbox, this process may signal only itself."""
    code = program(None if signals_scoped else os.getpid())
    instructions = ctypes.create_string_buffer(code)
    header = struct.pack("HP", len(code) // INSTRUCTION_BYTES, ctypes.addressof(instructions))  # a sock_fprog
    libc.call("prctl", libc.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    libc.call("prctl", libc.PR_SET_SECCOMP, MODE_FILTER, header, 0, 0)


@cache
def program(only_signal: int | None) -> bytes:
    """Return the compiled filter.

    It lets nothing leave the process group, so killing the group leaves nothing behind.
    """
    target = [] if only_signal is None else [(0, WORD, only_signal)]
    rules: list[Rule] = [
        *((name, ALLOW, []) for name in [*ALLOWED, "fork", "vfork"]),
        *((name, ERRNO, []) for name in IGNORED),
        *((name, ERRNO | errno.ENOTSUP, []) for name in UNSUPPORTED),
        ("clone", ALLOW, [(0, NAMESPACES_OR_SIBLING, 0)]),
        ("clone3", ERRNO | errno.ENOSYS, []),  # its flags cannot be inspected; libc then falls back on clone
        ("kill", ALLOW, target),
        ("tgkill", ALLOW, target),
        ("prlimit64", ALLOW, [(0, WORD, 0)]),
        # A Unix stream pair, which asyncio needs, reaches only itself.
        ("socketpair", ALLOW, [(0, WORD, AF_UNIX), (1, SOCKET_TYPE, SOCK_STREAM)]),
        *(("fcntl", ALLOW, [(1, WORD, command)]) for command in FCNTL_COMMANDS),
        *(("ioctl", ALLOW, [(1, WORD, request)]) for request in IOCTL_REQUESTS),
    ]
    for name, flags in (("open", 1), ("openat", 2)):  # before Linux 6.2, Landlock lets a reader truncate
        modes = [(os.O_TRUNC, 0), (os.O_ACCMODE, os.O_WRONLY), (os.O_ACCMODE, os.O_RDWR)]
        rules += [(name, ALLOW, [(flags, mask, value)]) for mask, value in modes]
    with open(libc.call("memfd_create", b"filter", 0), "rb") as file:  # conda's Python has no os.memfd_create
        _check(library().seccomp_export_bpf(_context(ERRNO | errno.EPERM, rules), file.fileno()))
        file.seek(0)
        return file.read()


def _load(default: int, rules: list[Rule]) -> ctypes.c_void_p:
    context = _context(default, rules)
    _check(library().seccomp_load(context))
    return context


def _context(default: int, rules: list[Rule]) -> ctypes.c_void_p:
    lib = library()
    context = ctypes.c_void_p(lib.seccomp_init(ctypes.c_uint32(default)))
    for name, action, conditions in rules:
        number = lib.seccomp_syscall_resolve_name(name.encode())
        if number < 0:  # this architecture has no such call
            continue
        comparisons = [_Comparison(argument, MASKED_EQUAL, mask, value) for argument, mask, value in conditions]
        array = (_Comparison * len(comparisons))(*comparisons)
        if lib.seccomp_rule_add_array(context, ctypes.c_uint32(action), number, len(comparisons), array):
            raise OSError(f"libseccomp refused a rule for {name}")
    return context


def _check(status: int) -> None:
    if status:
        raise OSError(-status, f"seccomp: {os.strerror(-status)}")
