"""Runs inside the Julia worker, and writes down what the simulator's packages define."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from juliacall import Main


def reflect() -> Any:
    scope = Main.Module()
    Main.Base.include(scope, str(Path(__file__).with_suffix(".jl")))
    return _plain(scope.catalogue())


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, str):
        return [_plain(item) for item in value]
    return value
