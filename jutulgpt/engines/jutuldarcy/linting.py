"""Lints a Julia script inside the warm worker, where JutulDarcy's method tables are."""

from pathlib import Path

from juliacall import Main

from jutulgpt.errors import read_text
from jutulgpt.limits import MAX_NESTING, MAX_REQUEST_BYTES

_FIELDS = ("check", "severity", "message", "fix", "file", "line")

_report = Main.seval("import JutulGPT; JutulGPT.Lint.report")


def lint(program: str, confined: bool = False) -> list[dict[str, str]]:
    """Return a script's findings. For a script that will be `confined`, no file outside its folder is read."""
    text = read_text(Path(program), MAX_REQUEST_BYTES)
    values = str(_report(program, text, confined, MAX_REQUEST_BYTES, MAX_NESTING)).split("\0")[:-1]
    size = len(_FIELDS)
    return [dict(zip(_FIELDS, values[start : start + size], strict=True)) for start in range(0, len(values), size)]
