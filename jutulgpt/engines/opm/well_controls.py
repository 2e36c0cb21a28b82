"""Each well's control through a deck's schedule, as OPM's parser resolves it before the solve."""

import bisect
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any, Literal

from jutulgpt.engines.case import Control, Phase, PhaseName, Target
from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.schedule import (
    HISTORIES,
    Schedule,
    Setting,
    names_connections,
    quantity_of,
    unconditional,
    well_records,
)
from jutulgpt.engines.decks.writing.actions import SHUT_LIST
from jutulgpt.engines.opm import actions
from jutulgpt.engines.opm.dates import when
from jutulgpt.engines.opm.lifted_limits import LiftedLimits
from jutulgpt.engines.opm.parsed import Parsed
from jutulgpt.engines.opm.support import is_rendered
from jutulgpt.formats.keywords import Keyword
from jutulgpt.ledger.findings import Finding, warning
from jutulgpt.units.constants import ATMOSPHERE

PRESSURES: tuple[Target, ...] = ("bhp", "thp")
_PARSER_NAMES: dict[str, Target] = {
    "oil_rate": "oil_rate",
    "water_rate": "water_rate",
    "gas_rate": "gas_rate",
    "liquid_rate": "liquid_rate",
    "resv_rate": "reservoir_rate",
    "surf_inj_rate": "rate",
    "resv_inj_rate": "reservoir_rate",
    "bhp_target": "bhp",
    "thp_target": "thp",
}
_MODES: dict[str, Target] = {
    "ORAT": "oil_rate",
    "WRAT": "water_rate",
    "GRAT": "gas_rate",
    "LRAT": "liquid_rate",
    "RESV": "reservoir_rate",
    "BHP": "bhp",
    "THP": "thp",
    "GRUP": "group",
}
_STATUS_ITEM = {"WELOPEN": 1, "WCONPROD": 1, "WCONHIST": 1, "WCONINJE": 2, "WCONINJH": 2}
_OBSERVED: tuple[Target, ...] = ("oil_rate", "water_rate", "gas_rate", "rate")


def is_default_limit(kind: str, pressure: float) -> bool:
    """Return whether a bottom-hole pressure limit is Flow's own: 1 atm, or 100,000 psi for an injector."""
    return pressure > 6.89e8 if kind == "injector" else pressure < 101330


def on_history(control: Control, observed: dict[Target, float]) -> Control:
    """Return the control with these observed rates, and the one that it is to keep as its value."""
    liquid = observed.get("oil_rate", 0.0) + observed.get("water_rate", 0.0)
    values: dict[Target | None, float | None] = {"liquid_rate": liquid, "bhp": control.value}
    values.update(observed.items())
    return control.model_copy(update={"observed": observed, "value": values.get(control.target)})


class WellControls:
    def __init__(self, deck: Deck, parsed: Parsed, schedule: Schedule) -> None:
        self._deck, self._parsed, self._schedule = deck, parsed, schedule
        self._names = list(parsed.wells(max(schedule.stages)))
        self._rendered = is_rendered(deck)
        self._blocks: dict[int, list[Keyword]] = {}
        """These keywords come just before each report step."""
        self._by_name: dict[str, list[tuple[int, Keyword]]] = {}
        step = 0
        for keyword in unconditional(deck):
            if keyword in schedule.clocks:
                step = bisect.bisect_right(schedule.times, schedule.clocks[keyword])
            else:
                self._blocks.setdefault(step, []).append(keyword)
                self._by_name.setdefault(keyword.name, []).append((step, keyword))
        self.lifted = LiftedLimits(deck, schedule, self._blocks)

    def records(self, name: str, until: int | None = None) -> Iterator[tuple[Keyword, int]]:
        """Yield each record of a schedule keyword that is in the deck by a report step."""
        for step, keyword in self._by_name.get(name, []):
            if until is None or step <= until:
                yield from ((keyword, record) for record, items in enumerate(keyword.records) if items)

    def named(self, keyword: Keyword, record: int) -> list[str]:
        """Return the wells that a record's name, pattern or list stands for."""
        pattern = keyword.item(0, record) or ""
        if pattern == SHUT_LIST:
            return []
        return [pattern] if pattern in self._names else list(self._parsed.schedule.well_names(pattern))

    def self_steered(self) -> set[str]:
        """Return the wells that open and shut without an action: cycled wells and follow-on wells."""
        cycled = {well for keyword, record in self.records("WCYCLE") for well in self.named(keyword, record)}
        return cycled | {keyword.item(8, record) or "" for keyword, record in self.records("WECON")}

    def stops(self) -> dict[int, list[str]]:
        """Return the wells that the schedule stops at each report step after they have been there."""
        stops: dict[int, list[str]] = {}
        before: dict[str, str] = {}
        for step in self._schedule.stages:
            now = {name: well.status() for name, well in self._parsed.wells(step).items()}
            ordered = self._ordered(step, "STOP")
            for name, status in now.items():
                if status == "STOP" and name in before and (before[name] == "OPEN" or self._may_be_open(name, ordered)):
                    stops.setdefault(step, []).append(name)
            before = now
        return stops

    def by_step(self, phases: dict[PhaseName, Phase]) -> Iterator[tuple[int, dict[str, Control]]]:
        """Yield each report step at which controls may change, with every well's control."""
        provisional = self._provisional()
        for step, settings in self._schedule.stages.items():
            wells, efficiencies = self._parsed.wells(step), self._efficiencies(step)
            controls = {}
            for name in self._names:
                control = Control(kind="shut")
                if name in wells and wells[name].status() == "OPEN":
                    control = self._open(wells[name], step, settings.get(name), phases, efficiencies[name])
                control.provisional = name in provisional
                controls[name] = control
            yield step, controls

    def opened_without_connections(self) -> Iterator[Finding]:
        """Report the wells that the deck opens while all their connections are shut, which Flow leaves shut."""
        found: dict[str, str] = {}
        for step, settings in self._schedule.stages.items():
            wells = self._parsed.wells(step)
            for name, keyword in self._ordered(step, "OPEN").items():
                setting, connections = settings.get(name), wells[name].connections() if name in wells else []
                is_idle = setting is not None and any(stated.value == 0 for stated in setting.values.values())
                if connections and not is_idle and all(connection.state != "OPEN" for connection in connections):
                    date = when(self._deck, self._schedule, [0.0, *self._schedule.times][step])
                    found.setdefault(name, f"{name} ({keyword.name}, {keyword.place}) {date}")
        if found:
            yield warning(
                "well_connections_shut",
                f"The deck opens a well whose connections are all shut, so it stays shut: {'; '.join(found.values())}.",
                "Open the connections too, in COMPDAT or with zeros in items 3 to 5 of WELOPEN.",
            )

    def _may_be_open(self, name: str, ordered: dict[str, Keyword]) -> bool:
        return name in ordered and name in self._provisional()

    def _provisional(self) -> set[str]:
        steered = (actions.wells_steered(body, self._names, self._names) for _, body in actions.bodies(self._deck))
        return self.self_steered().union(*steered)

    def _ordered(self, step: int, status: str) -> dict[str, Keyword]:
        """Return the wells that the keywords before a report step leave with a status, and the keyword that does."""
        ordered: dict[str, Keyword] = {}
        for keyword in self._blocks.get(step, []):
            for record, _ in well_records(keyword) if keyword.name in _STATUS_ITEM else []:
                if names_connections(keyword, record):
                    continue
                for name in self.named(keyword, record):
                    ordered.pop(name, None)
                    if keyword.word(_STATUS_ITEM[keyword.name], record, "OPEN") == status:
                        ordered[name] = keyword
        return ordered

    def _efficiencies(self, step: int) -> dict[str, float]:
        """Return each well's share of the time, with that of every group above it."""
        own: dict[str, float] = {}
        groups, parents = {}, {}
        for keyword, record in self.records("WEFAC", step):
            own |= dict.fromkeys(self.named(keyword, record), _share(keyword, record))
        for keyword, record in self.records("GEFAC", step):
            groups[keyword.item(0, record) or ""] = _share(keyword, record)
        for keyword, record in self.records("GRUPTREE", step):
            parents[keyword.item(0, record) or ""] = keyword.item(1, record) or ""
        shares = {}
        for name, well in self._parsed.wells(step).items():
            shares[name], group, above = own.get(name, 1.0), well.group(), dict(parents)
            while group:
                matching = [share for pattern, share in groups.items() if fnmatchcase(group, pattern)]
                shares[name] *= matching[-1] if matching else 1.0
                group = above.pop(group, "")
        return shares

    def _open(
        self, well: Any, step: int, setting: Setting | None, phases: dict[PhaseName, Phase], efficiency: float
    ) -> Control:
        kind: Literal["injector", "producer"] = "injector" if well.isinjector() else "producer"
        setting = setting if setting and setting.kind == kind else None
        phase = phases.get(setting.phase) if setting and setting.phase else None
        values = self._values(well, step, setting, efficiency)
        lifted = self.lifted.at(well.name, step) if kind == "injector" else {}
        values = {target: value for target, value in values.items() if target not in lifted}
        target = self._target(setting, step)
        is_history = setting is not None and setting.keyword.name in HISTORIES
        observed = {rate: values.get(rate, 0.0) for rate in _OBSERVED if (rate == "rate") == (kind == "injector")}
        if is_history:
            values = {"bhp": values["bhp"]} if "bhp" in values else {}
        inherited: dict[Target, float] = {}
        is_stated = setting is not None and "bhp" in setting.values
        if "bhp" in values and not is_stated and is_default_limit(kind, values["bhp"]):
            inherited["bhp"] = values["bhp"]
        control = Control(
            kind=kind,
            target=target if target in values or target == "group" or is_history else "other",
            value=values.get(target),
            limits={limit: value for limit, value in values.items() if limit != target and limit not in inherited},
            inherited_limits=inherited,
            uptime=efficiency,
            mix={phase.name: 1.0} if phase else {},
            density=phase.surface_density if phase else None,
            keyword=None if self._rendered else setting.keyword.name if setting else f"WCON{kind[:4].upper()}",
            later_keywords={} if self._rendered or setting is None else setting.later_keywords,
        )
        return on_history(control, observed) if is_history else control

    def _values(self, well: Any, step: int, setting: Setting | None, efficiency: float) -> dict[Target, float]:
        """Return the targets and limits. The parser gives zero for what is not set, and for user-defined values."""
        schedule = self._parsed.schedule
        read = schedule.get_injection_properties if well.isinjector() else schedule.get_production_properties
        values = {}
        for name, number in read(well.name, step).items():
            target = _PARSER_NAMES.get(name)
            if target and (number > 0 or (setting and target in setting.values)):
                quantity = (
                    "pressure" if target in PRESSURES else quantity_of(target, setting.phase if setting else None)
                )
                values[target] = number * self._deck.units[quantity].factor * (1 if target in PRESSURES else efficiency)
        if setting and setting.keyword.name in HISTORIES and setting.target != "bhp":
            # The parser keeps a history's pressure limit apart, and only the solve reports it.
            values["bhp"] = 6.8912e8 if well.isinjector() else ATMOSPHERE
        return values

    def _target(self, setting: Setting | None, step: int) -> Target:
        if setting is None:
            return "other"
        keyword = setting.keyword
        if keyword.name == "WCONHIST":
            modes = [other.word(0) for other, _ in self.records("WHISTCTL", step)]
            return _MODES.get(modes[-1], setting.target) if modes else setting.target
        mode = keyword.word(3 if keyword.name == "WCONINJE" else 2, setting.record)
        return _MODES.get(mode, "other") if setting.target == "other" else setting.target


def _share(keyword: Keyword, record: int) -> float:
    stated = keyword.item(1, record)
    return keyword.to_number(stated) if stated and not stated[0].isalpha() else 1.0
