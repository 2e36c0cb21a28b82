"""Writing a run's record, and the hashes that vouch for it."""

import os
from collections.abc import Container, Iterable
from pathlib import Path

from jutulgpt.errors import UsageError
from jutulgpt.hashing import file_hash
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.findings import Finding
from jutulgpt.runs.record import FINDINGS, Header, Run, write_whole

REBUILT = ("run.json", "report.html", "comparison.html", "figures", "comparison", "studies")
"""The files that are not hashed, because they are made from the record or added to it later."""
EXPORTS = ("fields/", "wells.csv", "economics.csv", "components.csv", "tracers.csv")
"""The files that are recorded for other programs to read. JutulGPT itself reads none of them."""


def write_header(folder: Path, header: Header) -> None:
    write_whole(folder / "run.json", header.model_dump_json(indent=1))


def write_ledger(folder: Path, ledger: Iterable[Entry], name: str = "ledger.json") -> None:
    """Write a ledger with one entry on each line, so that plain tools can read and compare it."""
    write_whole(folder / name, "[\n" + ",\n".join(entry.model_dump_json() for entry in ledger) + "\n]\n")


def write_findings(folder: Path, findings: Iterable[Finding]) -> None:
    write_whole(folder / "findings.json", FINDINGS.dump_json(list(findings), indent=1, exclude_none=True))


def _recorded_files(folder: Path) -> list[str]:
    tops = [top for top in folder.iterdir() if top.name not in REBUILT and not top.name.startswith(".")]
    paths = (path for top in tops for path in (top, *top.rglob("*")) if path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def seal(folder: Path, header: Header) -> Run:
    """Finish a run whose other files are all written."""
    for partial in folder.rglob(".*.partial"):
        partial.unlink()
    hashes = {name: file_hash(folder / name) for name in _recorded_files(folder)}
    write_header(folder, header.model_copy(update={"hashes": hashes}))
    return Run(folder)


def altered_files(run: Run, leave_out: Container[str] = ()) -> list[str]:
    """Return a sentence for each recorded file that is missing or no longer has its hash."""
    faults = {name: _fault(run.folder / name, old) for name, old in run.header.hashes.items() if name not in leave_out}
    return [f"{name} {fault}." for name, fault in faults.items() if fault]


def _fault(path: Path, digest: str) -> str | None:
    try:
        if not path.is_file():
            return "is missing"
        return None if file_hash(path) == digest else "was edited after the run: its hash has changed"
    except OSError as problem:
        return f"cannot be read: {problem.strerror}"


def require_no_links(folder: Path) -> None:
    """Refuse a link in a run. Through one, a received folder could have the user's files read or overwritten."""
    for directory, folders, files in os.walk(folder):
        for name in (*folders, *files):
            if (path := Path(directory, name)).is_symlink():
                raise UsageError(f"{path} is a link, and a run holds none. Put the file or the folder itself there.")
        if Path(directory).name == ".progress":
            folders.clear()  # A simulator's scratch folder may hold links, and is made anew before it is used.
