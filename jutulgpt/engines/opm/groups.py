"""Whether each group gave the surface rate that Flow was holding it to."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.schedule import well_records
from jutulgpt.engines.decks.units import Quantity
from jutulgpt.engines.opm.summary import Summary
from jutulgpt.engines.packing import Floats
from jutulgpt.ledger.findings import Finding, note, warning

_TOLERANCE = 0.02


class _Mode(NamedTuple):
    keyword: str
    name: str
    control: str
    """The vector that holds the group's mode, without its first letter, as is `rate`."""
    code: int
    rate: str


_MODES = (
    _Mode("GCONPROD", "ORAT", "MCTP", 1, "OPR"),
    _Mode("GCONPROD", "WRAT", "MCTP", 2, "WPR"),
    _Mode("GCONPROD", "GRAT", "MCTP", 3, "GPR"),
    _Mode("GCONPROD", "LRAT", "MCTP", 4, "LPR"),
    _Mode("GCONINJE", "water RATE", "MCTW", 1, "WIR"),
    _Mode("GCONINJE", "gas RATE", "MCTG", 1, "GIR"),
)


def _is_target(deck: Deck, mode: _Mode, group: str) -> bool:
    """Return whether the deck gives a group this mode, and no other of the kind."""
    records = [
        (keyword, record)
        for keyword in deck.all(mode.keyword)
        for record, name in well_records(keyword)
        if name[:8] == group
    ]
    if mode.keyword == "GCONPROD":
        return {keyword.word(1, record) for keyword, record in records} == {mode.name}
    phase = mode.rate[0]
    return {keyword.word(2, record) for keyword, record in records if keyword.word(1, record)[:1] == phase} == {"RATE"}


def group_findings(deck: Deck, summary: Summary, steps: Floats) -> Iterator[Finding]:
    """A group falls short where its wells are at their own limits, which is a note. It should never give more."""
    short: list[str] = []
    over: list[str] = []
    for mode in _MODES:
        for level in "FG" if deck.last(mode.keyword) and steps.size else "":
            quantity: Quantity = "gas_rate" if mode.rate.startswith("G") else "liquid_rate"
            rates = summary.every(f"{level}{mode.rate}", quantity)
            # Flow writes a group's targets in the unit of reservoir rates, whatever their phase.
            targets = summary.every(f"{level}{mode.rate}T", "reservoir_rate")
            codes = summary.every(f"{level}{mode.control}")
            all_free = ~np.hstack([summary.every(f"{each}{mode.control}") for each in "FG"]).any(axis=1)
            for group, name in enumerate(summary.names(f"G{mode.rate}") if level == "G" else ["FIELD"]):
                # Flow lets go of a group whose wells are all at their own limits.
                held = (codes[:, group] == mode.code) | (all_free & _is_target(deck, mode, name))
                when = steps * (held & (targets[:, group] > 0))
                share = (when @ rates[:, group]) / (when @ targets[:, group]) if when.any() else 1.0
                text = f"{name} gave {share:.0%} of its {mode.name} target in {mode.keyword}"
                if not np.isclose(share, 1, rtol=_TOLERANCE):
                    (short if share < 1 else over).append(text)
    if short:
        yield note("group_control", f"A group's wells could not meet its target: {'; '.join(dict.fromkeys(short))}.")
    if over:
        yield warning(
            "group_control",
            f"A group passed its target: {'; '.join(dict.fromkeys(over))}.",
            "Check that its wells are open to group control (WGRUPCON) and are not on a history.",
        )
