"""A deck's groups of wells, and whether each gave the surface rate that Flow was holding it to."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

import numpy as np

from jutulgpt.engines.case import Group, GroupControl, GroupTarget, PhaseName
from jutulgpt.engines.decks.deck import PHASES, Deck
from jutulgpt.engines.decks.schedule import Schedule, quantity_of, well_records
from jutulgpt.engines.decks.writing.controls import OUT_OF_REACH
from jutulgpt.engines.group_tree import wells_under
from jutulgpt.engines.opm.boundaries import statements
from jutulgpt.engines.opm.parsed import Parsed
from jutulgpt.engines.opm.summary import Summary
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import Result
from jutulgpt.formats.keywords import Keyword, format_item
from jutulgpt.ledger.findings import Finding, not_checked, note, warning
from jutulgpt.units.systems import Quantity

CHECK = "group_control"
_FIELD = "FIELD"
_TOLERANCE = 0.02
_MODES: dict[str, GroupTarget] = {
    "ORAT": "oil_rate",
    "WRAT": "water_rate",
    "GRAT": "gas_rate",
    "LRAT": "liquid_rate",
    "RATE": "rate",
    "RESV": "reservoir_rate",
    "REIN": "reinjection",
    "VREP": "voidage_replacement",
    "FLD": "group",
}
_ITEMS: dict[str, dict[GroupTarget, int]] = {
    "GCONPROD": {"oil_rate": 2, "water_rate": 3, "gas_rate": 4, "liquid_rate": 5, "reservoir_rate": 13},
    "GCONINJE": {"rate": 3, "reservoir_rate": 4, "reinjection": 5, "voidage_replacement": 6},
    "GCONSALE": {"sales_rate": 1},
}
_NOT_COMPARED: dict[GroupTarget | None, str] = {
    "reservoir_rate": "reservoir-volume rate (RESV)",
    "reinjection": "reinjection target (REIN)",
    "voidage_replacement": "voidage replacement target (VREP)",
    "sales_rate": "gas sales target (GCONSALE)",
}


class _SurfaceRate(NamedTuple):
    """A target that Flow reports. Its vectors are named without their first letter, which is F or G."""

    keyword: str
    title: str
    target: GroupTarget
    injected: PhaseName | None
    mode_vector: str
    mode_code: int
    rate_vector: str


_SURFACE_RATES = (
    _SurfaceRate("GCONPROD", "ORAT", "oil_rate", None, "MCTP", 1, "OPR"),
    _SurfaceRate("GCONPROD", "WRAT", "water_rate", None, "MCTP", 2, "WPR"),
    _SurfaceRate("GCONPROD", "GRAT", "gas_rate", None, "MCTP", 3, "GPR"),
    _SurfaceRate("GCONPROD", "LRAT", "liquid_rate", None, "MCTP", 4, "LPR"),
    _SurfaceRate("GCONINJE", "water RATE", "rate", "water", "MCTW", 1, "WIR"),
    _SurfaceRate("GCONINJE", "gas RATE", "rate", "gas", "MCTG", 1, "GIR"),
)


def built_groups(deck: Deck, parsed: Parsed, schedule: Schedule) -> list[Group]:
    """Return the field and its groups. OPM's parser tells only each well's group, so the rest is as the deck states."""
    groups = {_FIELD: Group(name=_FIELD, parent=None)}

    def named(name: str) -> Group:
        return groups.setdefault(name, Group(name=name, parent=_FIELD))

    for name, well in parsed.wells(max(schedule.stages)).items():
        named(well.group()).wells.append(name)
    for _, keyword, record in statements(deck, schedule, "GRUPTREE"):
        named(keyword.item(0, record) or "").parent = named(keyword.item(1, record) or _FIELD).name
    starts = {keyword: start for name in _ITEMS for start, keyword, _ in statements(deck, schedule, name)}
    for keyword in deck.all(*_ITEMS):
        for record, pattern in well_records(keyword):
            matching = [name for name in groups if fnmatchcase(name, pattern)]
            for name in matching or [pattern]:
                named(name).controls.append(_control(deck, keyword, record, starts.get(keyword)))
    return list(groups.values())


def _control(deck: Deck, keyword: Keyword, record: int, start: float | None) -> GroupControl:
    injects = keyword.name == "GCONINJE"
    phase = next((name for name in PHASES if injects and keyword.word(1, record)[:1] == name[0].upper()), None)
    mode = keyword.word(2 if injects else 1, record, "NONE")
    values: dict[GroupTarget, float | None] = {}
    for target, item in _ITEMS[keyword.name].items():
        if (stated := keyword.item(item, record)) and stated != format_item(OUT_OF_REACH):
            unit = deck.units[_quantity(target, phase)].factor
            values[target] = None if stated[0].isalpha() else keyword.to_number(stated) * unit
    held: GroupTarget | None = None if mode == "NONE" else _MODES.get(mode, "other")
    if keyword.name == "GCONSALE":
        held = "sales_rate"
    return GroupControl(
        start=start,
        kind="injector" if injects else "producer",
        phase=phase,
        target=held,
        value=values.pop(held, None) if held else None,
        limits=values,
    )


def _quantity(target: GroupTarget, injected: PhaseName | None) -> Quantity:
    if target == "reinjection" or target == "voidage_replacement":
        return "ratio"
    return "gas_rate" if target == "sales_rate" else quantity_of(target, injected)


def group_findings(deck: Deck, groups: list[Group], summary: Summary, result: Result) -> Iterator[Finding]:
    """Report the groups that missed a target, and those whose targets are of a kind that is not compared.

    A group falls short where its wells are at their own limits, which is a note. It should never give more.
    """
    short: list[str] = []
    over: list[str] = []
    steps = result.steps
    for rate in _SURFACE_RATES:
        if not deck.last(rate.keyword) or not steps.size:
            continue
        for name, share in _shares_of_target(rate, groups, summary, steps):
            if not np.isclose(share, 1, rtol=_TOLERANCE):
                text = f"{name} gave {share:.0%} of its {rate.title} target in {rate.keyword}"
                (short if share < 1 else over).append(text)
    compared = [control for group in groups for control in _following_wells(deck, group)]
    for text, share in _shares_from_wells(groups, compared, result):
        if not np.isclose(share, 1, rtol=_TOLERANCE):
            (short if share < 1 else over).append(text)
    if short:
        yield note(CHECK, f"A group's wells could not meet its target: {'; '.join(dict.fromkeys(short))}.")
    if over:
        yield warning(
            CHECK,
            f"A group passed its target: {'; '.join(dict.fromkeys(over))}.",
            "Check that its wells are open to group control (WGRUPCON) and are not on a history.",
        )
    if uncompared := dict.fromkeys(_uncompared_targets(groups, compared)):
        yield not_checked(CHECK, f"The result was not compared with {'; '.join(uncompared)}.")


def _shares_of_target(
    rate: _SurfaceRate, groups: list[Group], summary: Summary, steps: Floats
) -> Iterator[tuple[str, float]]:
    """Yield each group that was held to this rate, with what it gave over what it was asked for."""
    quantity: Quantity = "gas_rate" if rate.rate_vector.startswith("G") else "liquid_rate"
    # The summary keeps eight letters of a name.
    always_held = {group.name[:8] for group in groups if _is_only_target(rate, group)}
    # Flow lets go of a group whose wells are all at their own limits.
    all_free = ~np.hstack([summary.every(f"{level}{rate.mode_vector}") for level in "FG"]).any(axis=1)
    for level, names in (("F", [_FIELD]), ("G", summary.names(f"G{rate.rate_vector}"))):
        given = summary.every(f"{level}{rate.rate_vector}", quantity)
        # Flow writes a group's targets in the unit of reservoir rates, whatever their phase.
        targets = summary.every(f"{level}{rate.rate_vector}T", "reservoir_rate")
        modes = summary.every(f"{level}{rate.mode_vector}")
        for column, name in enumerate(names):
            is_held = (modes[:, column] == rate.mode_code) | (all_free & (name in always_held))
            seconds = steps * (is_held & (targets[:, column] > 0))
            if seconds.any():
                yield name, (seconds @ given[:, column]) / (seconds @ targets[:, column])


def _is_only_target(rate: _SurfaceRate, group: Group) -> bool:
    """Return whether the group has this target, and never another for its production or for the same injected phase."""
    targets = {control.target for control in group.controls if control.phase == rate.injected}
    return targets - {"sales_rate"} == {rate.target}


def _following_wells(deck: Deck, group: Group) -> list[GroupControl]:
    """Return a group's targets that follow from its own wells' rates, and whose times and values the deck states."""
    keywords = deck.all("GCONINJE")
    names_others = any(
        each.item(item, record) for each in keywords for record, _ in well_records(each) for item in (10, 11)
    )
    if names_others or deck.last("GCONSALE", "GCONSUMP") or any(control.start is None for control in group.controls):
        return []
    return [control for control in group.controls if control.target in _NOT_COMPARED and control.value]


def _shares_from_wells(
    groups: list[Group], compared: list[GroupControl], result: Result
) -> Iterator[tuple[str, float]]:
    """Yield what a group gave of each such target while it held, in words and as a share."""
    middles = result.times - result.steps / 2
    for group in groups:
        histories = [result.wells[well] for well in wells_under(group.name, groups)]
        volumes = np.array([history.reservoir_rate for history in histories]).reshape(len(histories), middles.size)
        for index, control in enumerate(group.controls):
            if not any(control is each for each in compared):
                continue
            ends = [each.start or 0.0 for each in group.controls[index + 1 :] if each.phase == control.phase]
            seconds = result.steps * (middles > (control.start or 0.0)) * (middles < min(ends, default=np.inf))
            rates = np.array([each.rates[control.phase] for each in histories]) if control.phase else volumes
            flows = rates.reshape(volumes.shape) if control.target == "reinjection" else volumes
            injected, produced = (float((sign * flows).clip(min=0).sum(axis=0) @ seconds) for sign in (1, -1))
            wanted = (control.value or 0.0) * (seconds.sum() if control.target == "reservoir_rate" else produced)
            if wanted:
                share = (injected if control.phase else produced) / wanted
                yield f"{group.name} gave {share:.0%} of its {_NOT_COMPARED[control.target]}", share


def _uncompared_targets(groups: list[Group], compared: list[GroupControl]) -> Iterator[str]:
    for group in groups:
        for control in group.controls:
            stream = f"{control.phase} injection" if control.phase else "production"
            is_compared = any(control is each for each in compared)
            for target in (None if is_compared else control.target, *control.limits):
                if target in _NOT_COMPARED:
                    yield f"the {_NOT_COMPARED[target]} of {group.name}'s {stream}"
