"""The Julia worker's service: it embeds Julia, hands each job to the audited session, and keeps the process lean."""

import ctypes
import functools
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from juliacall import CONFIG, Main

if TYPE_CHECKING:
    from jutulgpt.engines.protocol import Attempt, Job
    from jutulgpt.engines.workers.link import Link

_COLLECT_ABOVE = 1.5e9
_COLLECT_AFTER_GROWTH = 1e8
_COLLECT_AT_REST_AFTER = 3e8

# This goes through Julia's C interface, because the first `seval` spends two seconds on compilation that the workload
# saves.
CONFIG["lib"].jl_eval_string(
    b"""
    GC.enable(false)  # loading frees almost nothing, and collecting would take a fifth of its time
    try
        for workload in Base.identify_package.(("JutulGPTAuditWorkload", "JutulGPTWorkload"))
            try
                Base.isprecompiled(workload) && (Base.require(workload); break)
            catch  # It went out of date in that moment, and only `setup` can build it.
            end
        end
    finally
        GC.enable(true)
    end
    """
)
_julia = Main.seval(
    """
    module JutulGPTWorker
    # Compiling these few lines would take longer than they ever run.
    Base.Experimental.@compiler_options compile=min optimize=0 infer=false

    # The entry files of loaded packages that can be edited in place, unlike Julia's own and the depot's.
    function editable_packages()
        fixed = [Sys.STDLIB; map(depot -> joinpath(depot, "packages"), DEPOT_PATH)]
        paths = [origin.path for origin in values(Base.pkgorigins) if !isnothing(origin.path)]
        return join(filter(path -> isfile(path) && !any(folder -> startswith(path, folder), fixed), paths), '\\0')
    end

    package_count() = length(Base.pkgorigins)
    allocated_bytes() = Base.gc_bytes()

    function resident_bytes()
        bytes = Ref{Csize_t}(0)
        ccall(:uv_resident_set_memory, Cint, (Ptr{Csize_t},), bytes)
        return Int(bytes[])
    end
    end
    """
)
_resident_when_collected = _allocated_when_collected = 0


def start() -> None:
    # Our own modules come last: they bring Python's OpenSSL, and Julia's must be loaded first.
    Main.seval("import JutulDarcy")

    from jutulgpt.engines.jutuldarcy import service

    service.start()


def serve(job: "Job", link: "Link") -> "Attempt":
    from jutulgpt.engines.jutuldarcy import service

    return service.serve(job, link)


def sources() -> list[str]:
    """Return the files of our Julia package and of any under development, whose edits make a warm worker stale."""
    return _editable_files(_julia.package_count())


def tidy() -> None:
    """Collect garbage after the caller has its answer, but only once memory has grown, since that takes a while."""
    sources()  # lists each package's files now, and not while the next job waits
    if _julia.resident_bytes() > max(_COLLECT_ABOVE, _resident_when_collected + _COLLECT_AFTER_GROWTH):
        _collect()


def rest() -> None:
    """Collect garbage while idle. Otherwise Julia does so in about every second solve, and it outlasts a small one."""
    if _julia.allocated_bytes() > _allocated_when_collected + _COLLECT_AT_REST_AFTER:
        _collect()


def _collect() -> None:
    global _resident_when_collected, _allocated_when_collected
    Main.GC.gc()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
    _resident_when_collected, _allocated_when_collected = _julia.resident_bytes(), _julia.allocated_bytes()


@functools.lru_cache(maxsize=1)
def _editable_files(package_count: int) -> list[str]:
    """Return the files of editable packages. None is ever unloaded, so their count tells when to look again."""
    entries = filter(None, str(_julia.editable_packages()).split("\0"))
    return [file for entry in entries for file in _package_files(entry)]


@functools.cache
def _package_files(entry: str) -> list[str]:
    source = Path(entry).parent
    if source.name != "src":
        return [entry]
    return [str(file) for folder in (source, source.with_name("ext")) for file in folder.rglob("*.jl") if file.exists()]
