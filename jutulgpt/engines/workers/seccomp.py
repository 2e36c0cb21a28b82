"""A system-call filter for what Landlock does not govern: sockets, file metadata and other processes.

It is assembled here because libseccomp is not on every machine, and has no wheel.
"""

import ctypes
import errno
import os
import platform
import socket
import struct
from collections.abc import Iterator
from typing import NamedTuple

MACHINES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
"""With the kernel's audit number for each."""

# Each call has its number on each of MACHINES, or None where that machine lacks it.
_Numbers = tuple[int | None, int | None]
_REFUSED: dict[str, _Numbers] = {
    "socket": (41, 198),
    "connect": (42, 203),
    "bind": (49, 200),
    "ptrace": (101, 117),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    "pidfd_getfd": (438, 438),
    "truncate": (76, 45),
    "chown": (92, None),
    "fchown": (93, 55),
    "lchown": (94, None),
    "fchownat": (260, 54),
    "setxattr": (188, 5),
    "lsetxattr": (189, 6),
    "fsetxattr": (190, 7),
    "removexattr": (197, 14),
    "lremovexattr": (198, 15),
    "fremovexattr": (199, 16),
    "shmget": (29, 194),
    "shmat": (30, 196),
    "shmctl": (31, 195),
    "semget": (64, 190),
    "semop": (65, 193),
    "semctl": (66, 191),
    "semtimedop": (220, 192),
    "msgget": (68, 186),
    "msgsnd": (69, 189),
    "msgrcv": (70, 188),
    "msgctl": (71, 187),
    "mq_open": (240, 180),
    "mq_unlink": (241, 181),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "unshare": (272, 97),
    "setns": (308, 268),
    "setpriority": (141, 140),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
    "syslog": (103, 116),
}
_IGNORED: dict[str, _Numbers] = {
    "chmod": (90, None),
    "fchmod": (91, 52),
    "fchmodat": (268, 53),
    "utime": (132, None),
    "utimes": (235, None),
    "futimesat": (261, None),
    "utimensat": (280, 88),
}
"""These succeed and do nothing. A filter cannot see the path, and Julia cannot copy or compile if they fail."""
_ABSENT: dict[str, _Numbers] = {"io_uring_setup": (425, 425), "openat2": (437, 437)}
"""Their arguments are out of a filter's sight. Libraries fall back on older calls."""
_FIRST_UNKNOWN = 452
"""Newer calls, such as fchmodat2, and the whole x32 interface are absent too."""
_SIGNALLING: dict[str, _Numbers] = {
    "kill": (62, 129),
    "tkill": (200, 130),
    "tgkill": (234, 131),
    "rt_sigqueueinfo": (129, 138),
    "rt_tgsigqueueinfo": (297, 240),
    "pidfd_send_signal": (424, 424),
}
_SOCKETPAIR, _PRLIMIT, _IOCTL, _FCNTL = (53, 199), (302, 261), (16, 29), (72, 25)
_OPEN, _OPENAT = (2, None), (257, 56)
_SET_FILE_ATTRIBUTES = (0x40086602, 0x401C5820)
_SET_OWNER_BY_IOCTL, _SET_OWNER_BY_FCNTL = (0x8901, 0x8902), (8, 15)

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_ALLOW, _ERRNO, _KILL = 0x7FFF0000, 0x00050000, 0x80000000
_PR_SET_SECCOMP, _MODE_FILTER = 22, 2


class _Condition(NamedTuple):
    """Holds when the masked argument equals the value or, with `equal` false, differs from it."""

    argument: int
    value: int
    equal: bool = True
    mask: int = 0xFFFFFFFF


class _Rule(NamedTuple):
    call: _Numbers
    when: _Condition | None = None
    error: int = errno.EPERM


def available() -> bool:
    """Return whether the kernel has filters. If so it complains of the missing program, and if not of the mode."""
    _set_filter(None)
    return ctypes.get_errno() == errno.EFAULT


def install(guard_signals: bool) -> None:
    program = ctypes.create_string_buffer(code := b"".join(_program(guard_signals)), len(code))
    if _set_filter(struct.pack("HP", len(code) // 8, ctypes.addressof(program))) != 0:
        raise OSError(ctypes.get_errno(), "The system-call filter could not be installed")


def _set_filter(program: bytes | None) -> int:
    return int(ctypes.CDLL(None, use_errno=True).prctl(_PR_SET_SECCOMP, ctypes.c_ulong(_MODE_FILTER), program))


def _rules(guard_signals: bool) -> Iterator[_Rule]:
    yield from (_Rule(call) for call in _REFUSED.values())
    yield from (_Rule(call, error=0) for call in _IGNORED.values())
    yield from (_Rule(call, error=errno.ENOSYS) for call in _ABSENT.values())
    # Pipes to child processes are stream pairs. A datagram pair could send to any address.
    yield _Rule(_SOCKETPAIR, _Condition(1, socket.SOCK_STREAM, equal=False, mask=0xF))
    yield _Rule(_PRLIMIT, _Condition(0, 0, equal=False))
    yield from (_Rule(_IOCTL, _Condition(1, request)) for request in _SET_FILE_ATTRIBUTES)
    # Before its third version, Landlock lets a file be emptied by opening it without write access.
    for call, flags in ((_OPEN, 1), (_OPENAT, 2)):
        for mode in (os.O_RDONLY, os.O_ACCMODE):
            yield _Rule(call, _Condition(flags, mode | os.O_TRUNC, mask=os.O_ACCMODE | os.O_TRUNC))
    if guard_signals:
        yield from (_Rule(call, _Condition(0, os.getpid(), equal=False)) for call in _SIGNALLING.values())
        yield from (_Rule(_IOCTL, _Condition(1, request)) for request in _SET_OWNER_BY_IOCTL)
        yield from (_Rule(_FCNTL, _Condition(1, command)) for command in _SET_OWNER_BY_FCNTL)


def _program(guard_signals: bool) -> Iterator[bytes]:
    """Yield the filter's instructions. It sees the call's number at byte 0, the machine at 4, arguments from 16."""
    machine = platform.machine()
    yield from (_step(_LOAD, 4), _step(_IF_EQUAL, MACHINES[machine], 1, 0), _step(_RETURN, _KILL))
    yield from (_step(_LOAD, 0), _step(_IF_AT_LEAST, _FIRST_UNKNOWN, 0, 1), _step(_RETURN, _ERRNO | errno.ENOSYS))
    for call, when, error in _rules(guard_signals):
        if (number := call[list(MACHINES).index(machine)]) is None:
            continue
        body = [_step(_RETURN, _ERRNO | error)]
        if when:
            test = _step(_IF_EQUAL, when.value, int(not when.equal), int(when.equal))
            body = [_step(_LOAD, 16 + 8 * when.argument), _step(_AND, when.mask), test, *body]
        yield from (_step(_LOAD, 0), _step(_IF_EQUAL, number, 0, len(body)), *body)
    yield _step(_RETURN, _ALLOW)


def _step(operation: int, operand: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", operation, skip_if_true, skip_if_false, operand)
