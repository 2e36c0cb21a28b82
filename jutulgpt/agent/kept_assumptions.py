"""Which of an earlier run's assumptions a change keeps, and the warning about those that it cannot keep."""

import re
from collections.abc import Collection

from jutulgpt.ledger.comparison import compare
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.findings import Finding, warning
from jutulgpt.ledger.origins import Study
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import entry_text

FITTED = re.compile(
    r"(.*\.)?wells\.[^.]+\.(rate|bhp)|schedule\.(periods\.[^.]+\.)?duration|rock\.permeability"
    r"|fluid\.(dissolution|salinity|oil\.(viscosity|(surface_)?density|compressibility))"
    r"|grid\.(size|length|width|thickness|top_depth)|well_spacing|initial\.(pressure|water_saturation)"
)
"""Assumptions that planning chooses to fit the other values, so that any change would move them."""
FOLLOWERS = {
    r"curves\..*": r"initial\.water_saturation",
    r"initial\.pressure": r".*\.bhp",
    r"grid\.top_depth": r"initial\.pressure|.*\.bhp",
    r"schedule\.duration": r".*\.duration",
    r"schedule\.(cycles|seasonal|\w+_time|periods\..*)": r"schedule\.duration",
    r"fluid\.oil\.(grade|\w*_gravity|\w*density|formation_volume_factor|pvt\..*)": r"fluid\.oil\..*",
    r"fluid\.total_compressibility": r"fluid\.oil\.compressibility",
    r"initial\.temperature.*": r"fluid\.oil\.viscosity",
    r"regions\.[^.]+\.(kind|thickness)": r"grid\.(size|thickness|top_depth)",
    r"fluid\.(system|phase)|(.*\.)?(injector|wells\.[^.]+)\.(phase|kind)|grid\.(file|dimensions)": r".*",
}
"""For a changed key, the assumptions that would be wrong if they stayed as they are."""
DESCRIPTIONS = {
    r"fluid\.oil\.(grade|\w*_gravity)": r"fluid\.oil\..*",
    r"curves\.wettability": r"curves\.(water|oil)\..*|initial\.water_saturation",
}
"""Keys that act only through assumptions. A study that kept those would vary nothing."""
TIME_STEPPING = ("solver.", "schedule.steps", "schedule.report")
MOST_NAMED = 8


def _follows(entry: Entry, changed: Collection[str], followers: dict[str, str]) -> bool:
    """Return whether the entry is an assumption that one of the changed keys takes along."""
    causes = [cause for cause, following in followers.items() if re.fullmatch(following, entry.key)]
    return entry.source == "assumed" and any(re.fullmatch(cause, key) for cause in causes for key in changed)


def kept_in_study(earlier: list[Entry], varied: Collection[str]) -> list[Entry]:
    """Return the earlier plan whole, but for the assumptions through which a varied key acts."""
    return [e for e in earlier if isinstance(e.origin, Study) or not _follows(e, varied, DESCRIPTIONS)]


def kept_assumptions(earlier: list[Entry], changed: Collection[str]) -> list[Entry]:
    """Return the earlier plan's assumptions that stay, so that a change shows its own effect."""
    return [
        entry
        for entry in earlier
        if entry.source == "assumed" and entry.value is not None and FITTED.fullmatch(entry.key)
        if not _follows(entry, changed, FOLLOWERS)
    ]


def assumed_anew(earlier: list[Entry], now: list[Entry]) -> list[Finding]:
    """Return a warning that names each value of the earlier plan that is now assumed otherwise, if there is any."""
    units, moved = Units(now), []
    for difference in compare(earlier, now):
        key, before, after = difference.key, difference.before, difference.after
        if after is None or after.source != "assumed" or key.startswith(TIME_STEPPING):
            continue
        if before is not None:
            moved.append((key, f"`{key}` from {entry_text(before, units)} to {entry_text(after, units)}"))
        elif after.value is not None and FITTED.fullmatch(key) and key.startswith(("wells.", "schedule.")):
            moved.append((key, f"`{key}` as {entry_text(after, units)}"))
    if not moved:
        return []
    texts = [text for _, text in sorted(moved, key=lambda pair: not FITTED.fullmatch(pair[0]))]
    more = f"; and {len(texts) - MOST_NAMED} more, which `jutulgpt diff` lists" if texts[MOST_NAMED:] else ""
    message = f"To suit the change, these values were assumed anew: {'; '.join(texts[:MOST_NAMED])}{more}."
    return [warning("assumed_anew", message, "To keep one, state it with the change.")]
