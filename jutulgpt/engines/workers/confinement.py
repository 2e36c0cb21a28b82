"""Confining this process and all that it starts: Landlock for files, seccomp for what Landlock lets through."""

import ctypes
import os
import platform
import site
import struct
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path

import jutulgpt
from jutulgpt.engines.workers import seccomp

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1
_PR_SET_NO_NEW_PRIVS = 38
_CAPABILITY_VERSION = 0x20080522

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_MAKE_DEVICE = 1 << 6 | 1 << 11
_TRUNCATE, _IOCTL_DEVICE = 1 << 14, 1 << 15
_READ = _EXECUTE | _READ_FILE | _READ_DIR
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE | _IOCTL_DEVICE
_RIGHTS_BY_VERSION = {1: 13, 2: 14, 3: 15, 4: 15, 5: 16}
"""How many kinds of file access each version of Landlock knows."""
_SCOPED_VERSION = 6
"""From here on, Landlock keeps signals and abstract sockets inside the confinement."""

_SYSTEM = [
    *(f"{root}/{name}" for root in ("", "/usr") for name in ("bin", "lib", "lib64", "libexec")),
    "/usr/local/lib",
    "/usr/share",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/sys/devices/system/cpu",
    "/dev/urandom",
    "/dev/random",
    "/dev/zero",
]


def obstacle() -> str | None:
    """Return why confinement cannot be enforced on this machine, or None if it can."""
    if sys.platform != "linux":
        return "only Linux has Landlock"
    if platform.machine() not in seccomp.MACHINES:
        return f"there is no system-call filter for {platform.machine()} processors"
    if landlock_version() < 1:
        return "Landlock is not available (it needs Linux 5.13 or later, and a container that permits it)"
    return None if seccomp.available() else "the kernel has no seccomp filters"


def landlock_version() -> int:
    return int(ctypes.CDLL(None).syscall(_CREATE_RULESET, None, ctypes.c_size_t(0), _ASK_VERSION))


def confine(readable: Iterable[Path], writable: Path) -> None:
    """Confine this thread and all later ones for good, or raise. Threads that already run are not bound."""
    version = landlock_version()
    _checked("prctl", _PR_SET_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    _restrict_files([*map(Path, _SYSTEM), *_python(), *readable], writable, version)
    # Root's powers reach past both Landlock and file permissions.
    _checked("capset", struct.pack("Ii", _CAPABILITY_VERSION, 0), bytes(24))
    seccomp.install(guard_signals=version < _SCOPED_VERSION)


def _python() -> list[Path]:
    """Return the folders that Python needs. A whole prefix or checkout could hold the user's own files."""
    prefixes = [Path(sys.prefix), Path(sys.base_prefix)]
    libraries = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    return [
        *(prefix / name for prefix in prefixes for name in ("bin", "lib", "lib64", "pyvenv.cfg")),
        *map(Path, libraries),
        Path(jutulgpt.__file__).parent,
    ]


def _restrict_files(readable: list[Path], writable: Path, version: int) -> None:
    handled = (1 << _RIGHTS_BY_VERSION[min(version, max(_RIGHTS_BY_VERSION))]) - 1
    attributes = struct.pack("QQQ", handled, 0, 0b11 if version >= _SCOPED_VERSION else 0)
    ruleset = _checked("syscall", _CREATE_RULESET, attributes, ctypes.c_size_t(len(attributes)), 0)
    for path in readable:
        _allow(ruleset, path, _READ)
    _allow(ruleset, Path(os.devnull), handled & (_READ_FILE | _WRITE_FILE | _TRUNCATE))
    _allow(ruleset, writable, handled & ~_MAKE_DEVICE)
    _checked("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _allow(ruleset: int, path: Path, rights: int) -> None:
    try:
        descriptor = os.open(path, os.O_PATH)
    except OSError:
        return
    rule = struct.pack("=Qi", rights if path.is_dir() else rights & _FILE_RIGHTS, descriptor)
    _checked("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)
    os.close(descriptor)


def _checked(function: str, *arguments: object) -> int:
    if (result := int(getattr(ctypes.CDLL(None, use_errno=True), function)(*arguments))) < 0:
        raise OSError(ctypes.get_errno(), f"Confinement failed in {function}: {os.strerror(ctypes.get_errno())}")
    return result
