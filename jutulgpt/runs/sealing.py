"""Writing a run's record, and the hashes that vouch for it."""

from collections.abc import Iterable
from pathlib import Path

from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.findings import Finding
from jutulgpt.runs.record import FINDINGS, Header, Run, file_hash, write_whole

REBUILT = ("run.json", "report.html", "comparison.html", "figures", "comparison", "studies")
"""Made from the record, or added to it later, and so not hashed."""


def write_header(folder: Path, header: Header) -> None:
    write_whole(folder / "run.json", header.model_dump_json(indent=1))


def write_ledger(folder: Path, ledger: Iterable[Entry], name: str = "ledger.json") -> None:
    """One entry a line, to be read and compared with plain tools."""
    write_whole(folder / name, "[\n" + ",\n".join(entry.model_dump_json() for entry in ledger) + "\n]\n")


def write_findings(folder: Path, findings: Iterable[Finding]) -> None:
    write_whole(folder / "findings.json", FINDINGS.dump_json(list(findings), indent=1, exclude_none=True))


def _recorded_files(folder: Path) -> list[str]:
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(p.as_posix() for p in paths if p.parts[0] not in REBUILT and not p.parts[0].startswith("."))


def seal(folder: Path, header: Header) -> Run:
    """Finish a run whose other files are all written."""
    for partial in folder.rglob(".*.partial"):
        partial.unlink()
    hashes = {name: file_hash(folder / name) for name in _recorded_files(folder)}
    write_header(folder, header.model_copy(update={"hashes": hashes}))
    return Run(folder)


def altered_files(run: Run) -> list[str]:
    """A sentence for each recorded file that is missing or no longer has its hash."""
    present = set(_recorded_files(run.folder))
    return [
        f"{name} was edited after the run: its hash has changed." if name in present else f"{name} is missing."
        for name, digest in run.header.hashes.items()
        if name not in present or file_hash(run.folder / name) != digest
    ]
