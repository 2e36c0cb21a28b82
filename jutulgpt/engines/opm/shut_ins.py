"""Findings on the wells, connections and groups that Flow shuts, and on a run that the deck ends early."""

import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from jutulgpt.engines.case import PhaseName
from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.schedule import Schedule
from jutulgpt.engines.opm.dates import when
from jutulgpt.engines.opm.events import Closure, Events
from jutulgpt.engines.opm.summary import Summary
from jutulgpt.engines.opm.well_controls import WellControls
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import Result
from jutulgpt.formats.keywords import Keyword
from jutulgpt.ledger.findings import Finding, warning

_MOST_LISTED = 12
_BY_WECON = ("rate", "ratio", "last_connection")


class _Limit(NamedTuple):
    """A limit of WECON: a least rate, or a greatest ratio of two rates."""

    name: str
    item: int
    of: tuple[PhaseName, ...]
    to: tuple[PhaseName, ...] = ()


_LIMITS = (
    _Limit("oil rate", 1, ("oil",)),
    _Limit("gas rate", 2, ("gas",)),
    _Limit("liquid rate", 13, ("oil", "water")),
    _Limit("water cut", 3, ("water",), ("oil", "water")),
    _Limit("gas-oil ratio", 4, ("gas",), ("oil",)),
    _Limit("water-gas ratio", 5, ("water",), ("gas",)),
    _Limit("gas-liquid ratio", 12, ("gas",), ("oil", "water")),
)


def wecon_record(controls: WellControls, well: str, report_step: int) -> tuple[Keyword, int] | None:
    """Return the WECON record that holds for a well, unless an action gave it."""
    found = [record for record in controls.records("WECON", report_step) if well in controls.named(*record)]
    return found[-1] if found else None


def ends_the_run(controls: WellControls, closure: Closure, report_step: int) -> Keyword | None:
    """Return the WECON that asks for the run to end with this closure. Flow itself would go on."""
    found = wecon_record(controls, closure.well, report_step) if closure.cause in _BY_WECON else None
    return found[0] if found and found[0].word(7, found[1]).startswith("Y") else None


@dataclass
class ShutIns:
    deck: Deck
    schedule: Schedule
    controls: WellControls
    summary: Summary
    times: Floats

    def findings(self, events: Events) -> Iterator[Finding]:
        """Yield one finding each for wells, connections and groups, with every cause and date."""
        kinds: dict[str, dict[str, list[str]]] = {}
        for closure in events.closures:
            if closure.cause != "physical" and closure.step < self.times.size:
                kind, text = self._described(closure)
                kinds.setdefault(kind, {}).setdefault(text, []).append(closure.well)
        for kind, cases in kinds.items():
            texts = [text.replace("{wells}", ", ".join(wells)) for text, wells in cases.items()]
            more = f"; and {len(texts) - _MOST_LISTED} more" if len(texts) > _MOST_LISTED else ""
            finding = warning("economic_limit", f"{kind}: {'; '.join(texts[:_MOST_LISTED])}{more}.")
            yield finding.model_copy(update={"repeats": tuple(f"{kind}: {text}." for text in texts[_MOST_LISTED:])})

    def dead_wells(self, events: Events, result: Result) -> Iterator[Finding]:
        """Warn of the wells that were shut because they could not flow, in a deck that never tries them again."""
        last_steps = {closure.well: closure.step for closure in events.closures if closure.cause == "physical"}
        dead = [
            f"{well} {when(self.deck, self.schedule, float(self.times[step]))}"
            for well, step in last_steps.items()
            if step + 1 < self.times.size and not result.wells[well].total_rate[step + 1 :].any()
        ]
        if dead:
            more = f"; and {len(dead) - _MOST_LISTED} more" if len(dead) > _MOST_LISTED else ""
            yield warning(
                "well_control",
                "In a deck with lift tables and no WTEST, a well that once cannot flow stays shut, even if the "
                f"reservoir's pressure recovers. That shut {'; '.join(dead[:_MOST_LISTED])}{more}.",
                "To try such wells again, add WTEST with a record such as `'*' 30 'P' /` after their WELSPECS.",
            )

    def _described(self, closure: Closure) -> tuple[str, str]:
        date = when(self.deck, self.schedule, float(self.times[closure.step]))
        if closure.cause == "group_economics":
            text = f"{closure.group} ({{wells}}) {date}, as {closure.detail}"
            return "A group's economic limit (GECON) shut its wells", text
        if closure.cause == "group_limit":
            text = f"{closure.well} {date}, as group {closure.group} passed its {closure.detail} limit"
            return "A group's limit (GCONPROD) shut its worst well", text
        if closure.cause == "connection":
            text = f"{closure.detail.lower()} of {closure.well} {date}, as {self._cause(closure)}"
            return "An economic limit (WECON) shut a connection", text
        cause = "its last connection was shut" if closure.cause == "last_connection" else self._cause(closure)
        return "An economic limit (WECON) shut a well", f"{closure.well} {date}, as {cause}"

    def _cause(self, closure: Closure) -> str:
        """Name the limit that the well's rates break, in the deck's units. Flow only says which kind it was."""
        report_step = bisect.bisect_left(self.schedule.times, float(self.times[closure.step]))
        found = wecon_record(self.controls, closure.well, report_step)
        for limit in _LIMITS if found else ():
            assert found is not None
            keyword, record = found
            stated = keyword.item(limit.item, record)
            if not stated or stated[0].isalpha() or bool(limit.to) == (closure.cause == "rate"):
                continue
            bound, amount = keyword.to_number(stated), self._rate(closure, limit.of)
            if not limit.to and amount < bound:
                unit = self.deck.units["gas_rate" if limit.of == ("gas",) else "liquid_rate"].shown
                return f"its {limit.name} of {amount:.4g} {unit} was below {bound:g} ({keyword.place})"
            if limit.to and amount > bound * (base := self._rate(closure, limit.to)) and bound > 0:
                ratio = f" of {amount / base:.4g}" if base else ""
                return f"the well's {limit.name}{ratio} was above {bound:g} ({keyword.place})"
        return "a rate fell below its limit" if closure.cause == "rate" else "a ratio rose above its limit"

    def _rate(self, closure: Closure, phases: tuple[PhaseName, ...]) -> float:
        return sum(float(self.summary.well(f"W{phase[0].upper()}PR", closure.well)[closure.step]) for phase in phases)
