"""What each well did at each of Flow's steps, and what it was asked to do there."""

from typing import get_args

import numpy as np

from jutulgpt.engines.case import Case, Control, PhaseName, Target
from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.schedule import next_setting
from jutulgpt.engines.decks.writing.controls import stated_record
from jutulgpt.engines.opm import actions
from jutulgpt.engines.opm.events import Events
from jutulgpt.engines.opm.lifted_limits import Lifted
from jutulgpt.engines.opm.summary import Summary
from jutulgpt.engines.opm.support import is_rendered
from jutulgpt.engines.opm.well_controls import is_default_limit, on_history
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import WellHistory
from jutulgpt.formats.keywords import Keyword
from jutulgpt.units.systems import Quantity

_MODES: dict[int, str] = {
    -1: "group",
    0: "shut",
    1: "oil_rate",
    2: "water_rate",
    3: "gas_rate",
    4: "liquid_rate",
    5: "reservoir_rate",
    6: "thp",
    7: "bhp",
}
_TARGETS: dict[str, Target] = {target: target for target in get_args(Target)}
_PRODUCING, _INJECTING, _STOPPED = 1, 2, 4
"""These are the codes of WSTAT."""
_UNREACHABLE = 1e4
"""A rate of this many m³/s stands for no limit, as one that is written out of reach does."""
_PRODUCED: dict[Target, str] = {"oil_rate": "O", "water_rate": "W", "gas_rate": "G"}
_QUANTITIES: dict[str, Quantity] = {"G": "gas_rate", "V": "reservoir_rate"}


class WellReport:
    """One well's vectors in Flow's summary."""

    def __init__(
        self,
        name: str,
        summary: Summary,
        case: Case,
        times: Floats,
        events: Events,
        steered_from: int | None,
        lifted: list[Lifted],
    ) -> None:
        """Take the well's controls as the deck's own before the step `steered_from`, or throughout if it is None.

        `lifted` has, for each step, the limits that no longer hold, although Flow may still report them.
        """
        self._lifted = lifted
        self._name, self._summary, self._case, self._steered_from = name, summary, case, steered_from
        self._closures = {closure.step: closure.cause for closure in events.closures if closure.well == name}
        middles = times - np.diff(times, prepend=0.0) / 2
        self._periods = np.searchsorted([period.end for period in case.periods[:-1]], middles).tolist()
        self._last_ordered: Control | None = None
        """The well last flowed on this control from an action, which it keeps while it cannot flow."""
        self._vectors: dict[str, Floats] = {}
        self._status = summary.well("WSTAT", name).astype(int).tolist()
        self._uptime = summary.well("WEFFG", name)
        self._pressure_limit = summary.well("WBHPT", name, "pressure")

    def history(self, deck: Deck, ordered: list[tuple[Keyword, int] | None]) -> WellHistory:
        """Return the history, given each step's control where a record in an action states the whole of it."""
        phases = self._case.phases
        rates: dict[PhaseName, Floats] = {phase.name: self._net(phase.name[0].upper()) for phase in phases}
        # Flow has no code for an injector's rate, and names the phase.
        held = [
            "rate" if code in (1, 2, 3) and status == _INJECTING else _MODES.get(code, "other")
            for code, status in zip(self._summary.well("WMCTL", self._name).astype(int), self._status, strict=True)
        ]
        in_force: dict[int, Control] = {}
        control, closed = None, False
        has_network = bool(deck.last("NODEPROP", "GRUPNET"))
        by_action = {record: record and self._ordered(deck, *record) for record in set(ordered)}
        for step, status in enumerate(self._status):
            closed = closed and status not in (_PRODUCING, _INJECTING)
            before, control = control, self._control(step, held[step], closed, has_network, by_action[ordered[step]])
            if control != before:
                in_force[step] = control
            if status == _STOPPED and control.kind == "shut":
                held[step] = "stopped"
            if step in self._closures:
                closed = self._closures[step] not in ("physical", "connection")
        return WellHistory(
            bhp=self._summary.well("WBHP", self._name, "pressure"),
            thp=self._summary.well("WTHP", self._name, "pressure") if deck.last("VFPPROD", "VFPINJ") else None,
            rates=rates,
            mass_rate=np.sum([rates[phase.name] * phase.surface_density for phase in phases], axis=0),
            reservoir_rate=self._net("V"),
            control=held,
            in_force=in_force,
            well_indices=self._well_indices(deck),
        )

    def _well_indices(self, deck: Deck) -> dict[int, Floats]:
        """Return the indices from each step at which Flow reports others. It reports none while a well is shut."""
        if self._name[:8] not in self._summary.names("CTFAC") or self._case.grid.ijk is None:
            return {}
        cells = next(well.cells for well in self._case.wells if well.name == self._name)
        unit = deck.units["viscosity"].factor * deck.units["reservoir_rate"].factor / deck.units["pressure"].factor
        ijk = self._case.grid.ijk[cells]
        factors, pressures = (self._summary.connections(vector, self._name, ijk) for vector in ("CTFAC", "CPR"))
        # A shut connection keeps its factor, but has no pressure.
        indices = factors * (pressures != 0) * unit
        steps = np.flatnonzero(indices.any(axis=1))
        return {int(step): indices[step] for step in steps[np.diff(indices[steps], axis=0, prepend=0).any(axis=1)]}

    def _rate(self, vector: str) -> Floats:
        """Return a vector such as WOPR as a mean over time, or zeros for a phase that the deck lacks."""
        if vector not in self._vectors:
            values = self._summary.well(vector, self._name, _QUANTITIES.get(vector[1], "liquid_rate"))
            self._vectors[vector] = values * self._uptime
        return self._vectors[vector]

    def _net(self, letter: str) -> Floats:
        return self._rate(f"W{letter}IR") - self._rate(f"W{letter}PR")

    def _ordered(self, deck: Deck, keyword: Keyword, record: int) -> Control | None:
        """Return what Flow does not report of a record's control: its target, its fluid and its tubing-head limit."""
        setting = next_setting(None, keyword, record, deck.units)
        assert setting is not None
        stated = stated_record(setting, deck.units)
        phase = self._case.phase(stated.phase or "")
        if stated.target not in stated.values:
            return None
        thp: dict[Target, float] = {"thp": stated.values["thp"]} if stated.values.get("thp") else {}
        return Control(
            kind=stated.kind,
            target=stated.target,
            value=stated.values[stated.target],
            limits={} if stated.target == "thp" else thp,
            mix={phase.name: 1.0} if phase else {},
            density=phase.surface_density if phase else None,
            provisional=True,
            keyword=None if is_rendered(deck) else keyword.name,
        )

    def _control(self, step: int, held: str, closed: bool, has_network: bool, ordered: Control | None) -> Control:
        """Return the deck's control for a step, with the numbers that Flow was working to."""
        planned: Control = self._case.periods[self._periods[step]].controls[self._name]
        steered = self._steered_from is not None and step >= self._steered_from
        if self._status[step] not in (_PRODUCING, _INJECTING):
            failed = [cause for at, cause in self._closures.items() if at < step][-1:] == ["physical"]
            if closed or (steered and not failed):
                return Control(kind="shut")
            return self._last_ordered if ordered and self._last_ordered else planned
        if planned.kind == "shut" and not steered:
            return planned
        injects = self._status[step] == _INJECTING
        if ordered and ordered.kind == ("injector" if injects else "producer"):
            self._last_ordered = self._reported(step, ordered, held, steered, knows_thp=not has_network)
            return self._last_ordered
        if planned.kind != ("injector" if injects else "producer"):
            keyword = "WCONINJE" if injects else "WCONPROD"
            planned = Control(kind="injector" if injects else "producer", target="other", keyword=keyword)
        control = self._reported(step, planned, held, steered, knows_thp=not (steered or has_network))
        if steered:
            # An action may have changed what the well injects.
            control.mix, control.density = {}, None
        return on_history(control, self._rates(step, injects, "H")) if planned.observed else control

    def _reported(self, step: int, planned: Control, held: str, steered: bool, knows_thp: bool) -> Control:
        """Return the control that Flow reports, with each limit but the tubing-head one, and zero for an unset rate."""
        rates = {} if planned.observed else self._rates(step, planned.kind == "injector", "T")
        lifted = self._lifted[step].keys() - {held} if planned.kind == "injector" else set()
        rates = {target: rate if rate < _UNREACHABLE else 0.0 for target, rate in rates.items()}
        values = {target: rate for target, rate in rates.items() if rate and target not in lifted}
        pressure = float(self._pressure_limit[step])
        is_stated = "bhp" in planned.limits or not is_default_limit(planned.kind, pressure)
        if is_stated or planned.target == "bhp":
            values["bhp"] = pressure
        thp = planned.value if planned.target == "thp" else planned.limits.get("thp")
        if thp and knows_thp:
            values["thp"] = thp
        target = planned.target or "other"
        if target not in (*values, "group") and not planned.observed and (steered or target == "other"):
            # The run itself has set the target, and the control that holds the well stands for it.
            target = _TARGETS.get(held, "other")
            if target == "bhp" and not is_stated and values:
                target = next(iter(values))
        value = values.pop(target, pressure if target == "bhp" else 0.0 if target in rates else None)
        uptime = round(float(self._uptime[step]), 6)
        inherited = {} if is_stated else {"bhp": pressure}
        return planned.model_copy(
            update={"target": target, "value": value, "limits": values, "inherited_limits": inherited, "uptime": uptime}
        )

    def _rates(self, step: int, injects: bool, suffix: str) -> dict[Target, float]:
        """Return the rates that are targets (suffix T) or observations (H) at a step."""
        way = "I" if injects else "P"
        rates = {target: float(self._rate(f"W{letter}{way}R{suffix}")[step]) for target, letter in _PRODUCED.items()}
        if injects:
            rates = {"rate": sum(rates.values())}
        if suffix == "T":
            rates["reservoir_rate"] = float(self._rate(f"WV{way}RT")[step])
            rates["liquid_rate"] = 0.0 if injects else float(self._rate("WLPRT")[step])
        return rates


def first_steered(deck: Deck, wells: list[str], events: Events, from_the_start: set[str]) -> dict[str, int]:
    """Return the first step at which each well's controls may be other than those of the plain schedule."""
    steps = dict.fromkeys(from_the_start, 0)
    bodies = list(actions.bodies(deck))
    for trigger in events.triggers:
        for action, body in bodies:
            for well in actions.wells_steered(body, wells, trigger.wells) if action.item(0) == trigger.action else []:
                steps.setdefault(well, trigger.step + 1)
    return steps
