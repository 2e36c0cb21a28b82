"""What a check, the linter or a reviewer found, and the verdict that follows."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, ConfigDict

Severity = Literal["error", "warning", "note"]
Verdict = Literal["valid", "planned", "invalid", "failed", "unclear"]

EXIT_CODES: dict[Verdict, int] = {"valid": 0, "planned": 0, "invalid": 1, "failed": 1, "unclear": 3}


class Finding(BaseModel):
    model_config = ConfigDict(frozen=True)

    check: str
    """A stable snake_case name, by which users waive it."""
    severity: Severity
    """An error cannot have been meant, a warning may have been, and a note is a common simplification."""
    message: str
    """What is wrong and where. It stands on its own."""
    fix: str | None = None
    file: str | None = None
    line: int | None = None
    waived: str | None = None
    """The user's reason. A waived finding is a note."""
    not_checked: bool = False
    """The check applies to this case but could not be made, wholly or in part. The message says what and why."""
    repeats: tuple[str, ...] = ()
    """The messages of the findings of the same kind that this one stands for."""


class CheckStatus(BaseModel):
    model_config = ConfigDict(frozen=True)

    check: str
    status: Literal["passed", "failed", "not_checked"]


def error(check: str, message: str, fix: str | None = None) -> Finding:
    return Finding(check=check, severity="error", message=message, fix=fix)


def warning(check: str, message: str, fix: str | None = None) -> Finding:
    return Finding(check=check, severity="warning", message=message, fix=fix)


def note(check: str, message: str, fix: str | None = None) -> Finding:
    return Finding(check=check, severity="note", message=message, fix=fix)


def not_checked(check: str, message: str, fix: str | None = None) -> Finding:
    return Finding(check=check, severity="note", message=message, fix=fix, not_checked=True)


def errors(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity == "error"]
