"""How much of the machine the workers may use."""

import os
from pathlib import Path

import psutil

from jutulgpt.engines.workers.launch import Launch
from jutulgpt.settings import Settings

GIGABYTE = 1e9
_SHARE = 0.85
"""The share of the machine's memory that workers may use. The rest is for the caller and the system."""


def memory_limit(settings: Settings) -> float:
    """Return the bytes that one worker may hold."""
    return settings.memory_limit * GIGABYTE if settings.memory_limit else _SHARE * _memory()


def side_by_side(launch: Launch, settings: Settings) -> int:
    """Return how many cases may run at once: the user's `jobs`, or what the cores and the memory allow."""
    fitting = min(_cores() / settings.threads, _SHARE * _memory() / (launch.memory * GIGABYTE))
    return settings.jobs or max(1, int(fitting))


def has_room(launch: Launch) -> bool:
    return psutil.virtual_memory().available > launch.memory * GIGABYTE


def _cores() -> float:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quota = _container_limit("cpu.max")
    return min(cores, quota[0] / quota[1]) if quota else cores


def _memory() -> int:
    return min([psutil.virtual_memory().total, *_container_limit("memory.max")])


def _container_limit(name: str) -> list[int]:
    try:
        return [int(word) for word in Path("/sys/fs/cgroup", name).read_text().split()]
    except (OSError, ValueError):
        return []
