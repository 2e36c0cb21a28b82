"""What a task may take from the earlier run that it starts from, which could be a stranger's."""

from typing import Any

from jutulgpt.errors import UsageError
from jutulgpt.runs.programs import lacking_outside_files, require_own_includes
from jutulgpt.runs.record import OUTSIDE_FILES, Run
from jutulgpt.runs.sealing import EXPORTS, altered_files, require_no_links
from jutulgpt.runs.trust import is_own, origin_of
from jutulgpt.settings import Settings

_INPUTS = ("spec.yaml", "plan.json", "ledger.json", "request.txt", OUTSIDE_FILES)


def inheritance(parent: Run, settings: Settings) -> dict[str, Any]:
    """Return the fields of a task that follow from its parent, or refuse a parent that is not as it was recorded.

    A stored script or deck is trusted only if this user's own record holds the run. Its run.json can only take
    trust away.
    """
    header = parent.header
    if header.verdict is None or (header.program is None and not parent.plan):
        raise UsageError(f"{parent.folder} is {header.verdict or 'unfinished'}, and has no case to start from.")
    require_as_recorded(parent)
    _require_own_data_files(parent)
    if parent.plan and header.author != "model":
        return {"parent": parent.folder.absolute()}
    origin, is_trusted = origin_of(parent, settings), is_own(parent, settings) and not header.untrusted
    if lacking := lacking_outside_files(parent, origin):
        raise UsageError(f"{parent.folder} cannot be run again. {lacking[0]}")
    if not is_trusted:
        require_own_includes(parent)
    return {
        "parent": parent.folder.absolute(),
        "parent_hash": parent.header_hash,
        "origin": origin,
        "outside_files": list(parent.outside_files),
        "untrusted": not is_trusted,
    }


def require_as_recorded(parent: Run) -> None:
    """Refuse a run with an edited file, since the edit would have no effect. Exports may have been deleted."""
    require_no_links(parent.folder)
    folder, hashes = parent.folder, parent.header.hashes
    deleted = [name for name in hashes if name.startswith(EXPORTS) and not (folder / name).exists()]
    added = [f"{name} was added." for name in _INPUTS if name not in hashes and (folder / name).exists()]
    if altered := [*altered_files(parent, leave_out=deleted), *added]:
        editable = folder / ("spec.yaml" if "spec.yaml" in hashes else str(parent.header.program))
        raise UsageError(
            f"{parent.folder} is not as it was recorded: {altered[0]} A run is taken up only as it was. "
            f"To run its input as that now stands, give the file itself: `jutulgpt run {editable}`."
        )


def _require_own_data_files(parent: Run) -> None:
    """Refuse a plan that names a file without its hash, which would be read from wherever the name points."""
    for entry in parent.plan:
        if isinstance(entry.value, dict) and "file" in entry.value and not entry.value.get("sha256"):
            raise UsageError(f"{parent.folder / 'plan.json'} is damaged: `{entry.key}` names a file without its hash.")
