"""Which of an earlier run's assumptions a change keeps, and the warning about those that it cannot keep."""

from collections.abc import Collection

from jutulgpt.ledger.comparison import compare
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.findings import Finding, warning
from jutulgpt.ledger.origins import StudyChoice
from jutulgpt.planning.rulebook import declaration_of, outlasts_study
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import entry_text

TIME_STEPPING = ("solver.", "schedule.steps", "schedule.report")
MOST_NAMED = 8


def kept_in_study(earlier: list[Entry], varied: Collection[str]) -> list[Entry]:
    """Return the earlier plan whole, but for the assumptions through which a varied key acts."""
    return [
        e
        for e in earlier
        if e.source != "assumed" or isinstance(e.origin, StudyChoice) or outlasts_study(e.key, varied)
    ]


def kept_assumptions(earlier: list[Entry], changed: Collection[str]) -> list[Entry]:
    """Return the earlier plan's assumptions that stay, so that a change shows its own effect.

    The rules say what each depends on, and not its entry, which names only the inputs that the earlier plan had.
    """
    assumed = [(e, declaration_of(e.key)) for e in earlier if e.source == "assumed" and e.value is not None]
    return [entry for entry, assumes in assumed if assumes and assumes.outlasts_follow_up(changed)]


def _is_usually_kept(key: str) -> bool:
    assumes = declaration_of(key)
    return assumes is not None and assumes.outlasts_follow_up(())


def assumed_anew(earlier: list[Entry], now: list[Entry]) -> list[Finding]:
    """Return a warning that names each value of the earlier plan that is now assumed otherwise, if there is any."""
    units, moved = Units(now), []
    for difference in compare(earlier, now):
        key, before, after = difference.key, difference.before, difference.after
        if after is None or after.source != "assumed" or key.startswith(TIME_STEPPING):
            continue
        if before is not None:
            moved.append((key, f"`{key}` from {entry_text(before, units)} to {entry_text(after, units)}"))
        elif after.value is not None and _is_usually_kept(key) and key.startswith(("wells.", "schedule.")):
            moved.append((key, f"`{key}` as {entry_text(after, units)}"))
    if not moved:
        return []
    texts = [text for _, text in sorted(moved, key=lambda pair: not _is_usually_kept(pair[0]))]
    more = f"; and {len(texts) - MOST_NAMED} more, which `jutulgpt diff` lists" if texts[MOST_NAMED:] else ""
    message = f"To suit the change, these values were assumed anew: {'; '.join(texts[:MOST_NAMED])}{more}."
    return [warning("assumed_anew", message, "To keep one, state it with the change.")]
