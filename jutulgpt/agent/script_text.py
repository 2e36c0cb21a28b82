"""What a script's text shows of the files and the variables that it needs, without running it."""

import os
import re
from collections.abc import Container
from pathlib import Path

from jutulgpt.engines.workers.launch import reaches_workers
from jutulgpt.errors import UsageError, read_text
from jutulgpt.limits import MAX_REQUEST_BYTES
from jutulgpt.runs.programs import beside

ENVIRONMENT = "environment"
"""The name under which the refusal of a script that reads a withheld variable is waived."""
_STRINGS = re.compile(r'"[^"\n$\\]*"(?:\s*,\s*"[^"\n$\\]*")*')
_COMMENTS = re.compile(r"(?m)^[ \t]*#.*")
_LOOKS_AROUND = re.compile(r"\b(isfile|isdir|ispath|readdir|walkdir|glob|filesize|try)\b")
_VARIABLE = re.compile(r'\bENV\s*[\[,]\s*"(\w+)"\s*(\]\s*=(?!=))?')
_OF_THE_SESSION = frozenset({"CI", "DISPLAY", "HOSTNAME", "LOGNAME", "PWD", "SHELL", "TERM", "TMPDIR", "USER"})


def named_files(script: Path) -> dict[Path, str]:
    """Return the files that strings name in a script and in the Julia files so named, each with such a string."""
    found, unread = {script: script.name}, [script]
    while unread:
        source = unread.pop()
        for name in _possible_names(_code(source)):
            for path in {beside(source, name), beside(script, name)} - found.keys():
                if os.path.isfile(path):  # noqa: PTH113 (Path raises on a long name)
                    found[path] = name
                    if path.suffix == ".jl":
                        unread.append(path)
    return found


def _possible_names(code: str) -> set[str]:
    """Strings in a row may be the arguments of joinpath."""
    rows = [strings.split('"')[1::2][:8] for strings in _STRINGS.findall(code)]
    return {str(Path(*row[start:end])) for row in rows for end in range(len(row) + 1) for start in range(end)}


def _code(source: Path) -> str:
    return _COMMENTS.sub("", read_text(source, MAX_REQUEST_BYTES))


def _all_code(script: Path) -> str:
    return "\n".join(_code(path) for path in named_files(script) if path == script or path.suffix == ".jl")


def may_do_without_a_file(script: Path) -> bool:
    """Say whether a script looks for files or catches errors, and so might go on in silence where one is absent."""
    return bool(_LOOKS_AROUND.search(_all_code(script)))


def require_no_withheld_variable(script: Path, waivers: Container[str]) -> None:
    """Refuse a script that would take its default for a variable that the user has set, and give another case."""
    uses = _VARIABLE.findall(_all_code(script))
    read = {name for name, _ in uses} - {name for name, is_assigned in uses if is_assigned} - _OF_THE_SESSION
    withheld = sorted(name for name in read if name in os.environ and not reaches_workers(name))
    if withheld and ENVIRONMENT not in waivers:
        raise UsageError(
            f"{script.name} reads the variable {withheld[0]}, which is set here but is kept from scripts, as it could "
            "be a key. The script would run as if it were unset. Write the value in the script, or unset the "
            f"variable. If it does not affect the model, give --waive '{ENVIRONMENT}=REASON'."
        )
