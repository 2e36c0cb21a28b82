"""What every study gives: its members and its outcome."""

from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, PlainSerializer, SerializationInfo

from jutulgpt.ledger.edits import Value
from jutulgpt.ledger.findings import Verdict
from jutulgpt.reporting.page import Table
from jutulgpt.reporting.units import Units
from jutulgpt.runs.record import Run


def _portable(path: Path, info: SerializationInfo) -> str:
    return path.relative_to(info.context["run"]).as_posix() if info.context else str(path)


InRun = Annotated[Path, PlainSerializer(_portable, when_used="json")]
"""A path in the run's folder. It is stored relative to that, so that the folder can be moved."""


class Member(BaseModel):
    """One run of a study. It holds no arrays: `Run(member.folder)` reads those."""

    label: str
    folder: InRun
    values: dict[str, Value]
    verdict: Verdict
    problem: str | None = None
    """The reason why the member's results cannot be used, if there is one."""
    metrics: dict[str, float] = {}
    """The member's results, which are empty where there is a problem."""

    @property
    def usable(self) -> bool:
        return self.problem is None

    def open(self) -> Run:
        return Run(self.folder)


class Outcome(BaseModel):
    """`Study.conclude` fills in the fields of this base, except for the summary."""

    study: str = ""
    run: InRun = Path()
    report: InRun = Path()
    metric: str = ""
    summary: list[str] = []
    """The answer in sentences, the main one first."""
    failed: int = 0
    """How many members could not be used."""
    members: list[Member] = []

    @property
    def succeeded(self) -> bool:
        """Whether the command exits 0, and not 1."""
        return True

    def tables(self, units: Units) -> list[Table]:
        """Return the study's own tables, for the report and, unless they are folded, the screen."""
        return []

    def filled_tables(self, units: Units) -> list[Table]:
        """Return the study's own tables and that of the failed members, without those that have no rows."""
        rows = [(member.label, member.verdict, member.problem) for member in self.members if member.problem]
        failures = Table("Members that could not be used", ("Member", "Verdict", "Cause"), rows, keyed=True)
        return [table for table in (*self.tables(units), failures) if table.rows]
