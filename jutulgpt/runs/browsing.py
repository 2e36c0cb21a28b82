"""Finding the runs in a folder."""

from pathlib import Path

from jutulgpt.errors import UsageError
from jutulgpt.runs.record import Run


def list_runs(out: Path) -> tuple[list[Run], list[str]]:
    """Return the runs, oldest first, and a sentence for each folder that cannot be opened."""
    runs, problems = [], []
    for header in out.glob("*/run.json"):
        try:
            runs.append(Run(header.parent))
        except UsageError as problem:
            problems.append(str(problem))
    return sorted(runs, key=lambda run: (run.header.created, run.header.case)), problems
