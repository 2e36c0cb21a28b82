"""A model's edit of the user's script: shown as a diff, with each line credited to whoever wrote it."""

import difflib
from collections.abc import Iterator

from jutulgpt.agent.state import Draft
from jutulgpt.ledger.comparison import Difference, compare, same_value
from jutulgpt.ledger.entries import Entry, by_key
from jutulgpt.ledger.findings import note
from jutulgpt.ledger.origins import Assumption

TOLERANCE = 1e-6


def diff_of(original: str, edited: str, name: str) -> str:
    old, new = (text.rstrip("\n").splitlines() for text in (original, edited))
    return "".join(f"{line}\n" for line in difflib.unified_diff(old, new, f"a/{name}", f"b/{name}", lineterm=""))


def changed_lines(original: str, edited: str) -> list[int]:
    """Return the numbers of the edited script's lines that the original does not have."""
    matcher = difflib.SequenceMatcher(None, original.splitlines(), edited.splitlines(), autojunk=False)
    return [line + 1 for tag, _, _, start, end in matcher.get_opcodes() if tag != "equal" for line in range(start, end)]


def original_values(built: list[Entry], earlier: list[Entry] | None) -> list[Entry]:
    """Return the ledger before an edit. An earlier run knows better than the script who chose each value."""
    if earlier is None:
        return built
    known = by_key(earlier)
    return [
        known[e.key]
        if e.key in known and same_value(known[e.key].value, e.value, TOLERANCE)
        else e.model_copy(update={"source": "assumed" if e.source == "user" else e.source})
        for e in built
    ]


def with_revisions(draft: Draft, built: list[Entry]) -> Draft:
    """Say what the edit did to the case. A line that it left alone may take its value from one that it changed."""
    assert draft.writing is not None
    before, stated = by_key(draft.writing.original_ledger), by_key(draft.ledger)
    changes = compare(before.values(), built, TOLERANCE)
    changed = {change.key for change in changes}

    def credited(entry: Entry) -> Entry:
        if entry.key in stated:
            return entry
        if entry.key in changed and entry.source == "user":
            evidence = f"changed by the language model's edit, at {entry.evidence}"
            return entry.model_copy(update={"source": "assumed", "origin": Assumption(evidence)})
        was_users = entry.key not in changed and entry.key in before and before[entry.key].source == "user"
        return before[entry.key] if was_users and entry.source != "user" else entry

    first, *others = draft.outcomes
    told = note("edit", f"The edit changes these values: {'; '.join(_in_words(changes)) or 'none'}.")
    update = {"ledger": list(map(credited, first.ledger)), "findings": [*first.findings, told]}
    return draft.updated(outcomes=[first.model_copy(update=update), *others])


def _in_words(changes: list[Difference]) -> Iterator[str]:
    for change in changes:
        entry = change.after or change.before
        if entry and entry.role == "physics" and entry.source != "derived":
            if change.before and change.after:
                yield f"{change.key} from {change.before.value!s:.60} to {change.after.value!s:.60}"
            elif change.before or entry.source == "user":
                yield f"{change.key} is {'new' if change.after else 'gone'}"
