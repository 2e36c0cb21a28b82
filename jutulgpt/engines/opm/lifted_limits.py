"""The limits that a later WCONINJE or WCONPROD lifts by defaulting them.

Flow goes on reporting an injector's lifted limit. Where an action lifts the one that holds a well, Flow also keeps the
well on it: an injector at its earlier rate, and a producer at none.
"""

import bisect
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from jutulgpt.engines.case import Target
from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.schedule import CONTROLS, Schedule, change_lists, well_records
from jutulgpt.engines.opm import actions
from jutulgpt.engines.opm.events import Trigger
from jutulgpt.engines.packing import Floats
from jutulgpt.formats.keywords import Keyword
from jutulgpt.ledger.findings import Finding

_ITEMS: dict[str, dict[Target, int]] = {
    "WCONINJE": {"rate": 4, "reservoir_rate": 5, "thp": 7},
    "WCONPROD": {"oil_rate": 3, "water_rate": 4, "gas_rate": 5, "liquid_rate": 6, "reservoir_rate": 7},
}
_MODES: dict[str, set[Target]] = {
    "RATE": {"rate"},
    "ORAT": {"rate", "oil_rate"},
    "WRAT": {"rate", "water_rate"},
    "GRAT": {"rate", "gas_rate"},
    "LRAT": {"liquid_rate"},
    "RESV": {"reservoir_rate"},
    "THP": {"thp"},
}
"""Each mode stands for these targets, of an injector or of a producer."""

Lifted = dict[Target, Keyword]
"""Each limit that a well is without has the keyword that lifted it."""


class _Order(NamedTuple):
    """One record that sets a well's control."""

    keyword: Keyword
    record: int

    def applied_to(self, lifted: Lifted) -> Lifted:
        keyword, record = self
        if keyword.name == "WELTARG":
            restored = _MODES.get(keyword.word(1, record), set())
            return {target: by for target, by in lifted.items() if target not in restored}
        if keyword.name == "WCONINJH":
            return {"thp": keyword}
        held = _MODES.get(keyword.word(3 if keyword.name == "WCONINJE" else 2, record), set())
        items = _ITEMS.get(keyword.name, {})
        defaulted = (target for target, item in items.items() if keyword.item(item, record) is None)
        return {target: keyword for target in defaulted if target not in held}


class LiftedLimits:
    def __init__(self, deck: Deck, schedule: Schedule, blocks: dict[int, list[Keyword]]) -> None:
        """`blocks` has the keywords that come just before each report step, without those of actions."""
        self._schedule = schedule
        self._bodies = {action.item(0): body for action, body in actions.bodies(deck)}
        self._orders: dict[tuple[str, int], list[_Order]] = defaultdict(list)
        self._planned: dict[str, list[tuple[int, Lifted]]] = defaultdict(lambda: [(-1, {})])
        members = Schedule(schedule.start, wells=schedule.wells)
        for step, keywords in blocks.items():
            for keyword in keywords:
                if keyword.name == "WLIST":
                    change_lists(members, keyword)
                for well, order in _orders_in(keyword, members, []):
                    self._orders[well, step].append(order)
                    self._planned[well].append((step, order.applied_to(self._planned[well][-1][1])))

    def at(self, well: str, report_step: int) -> Lifted:
        """Return the limits that the plain schedule leaves a well without."""
        planned = self._planned[well]
        return planned[bisect.bisect_right(planned, report_step, key=lambda change: change[0]) - 1][1]

    def by_solver_step(self, well: str, times: Floats, triggers: list[Trigger]) -> list[Lifted]:
        """Return the limits that a well was without in each step of a solve, with the actions that ran."""
        by_step: list[Lifted] = []
        lifted: Lifted = {}
        for by_actions, scheduled in self._orders_by_step(well, times, triggers):
            for order in (*by_actions, *scheduled):
                lifted = order.applied_to(lifted)
            by_step.append(lifted)
        return by_step

    def set_by_actions(self, well: str, times: Floats, triggers: list[Trigger]) -> list[tuple[Keyword, int] | None]:
        """Return, for each step, the record of an action that gave a well its whole control, if that still holds."""
        by_step: list[tuple[Keyword, int] | None] = []
        latest = None
        for by_actions, scheduled in self._orders_by_step(well, times, triggers):
            for order in by_actions:
                latest = order if order.keyword.name in _ITEMS else None
            latest = None if scheduled else latest
            by_step.append(latest)
        return by_step

    def _orders_by_step(
        self, well: str, times: Floats, triggers: list[Trigger]
    ) -> Iterator[tuple[list[_Order], list[_Order]]]:
        """Yield what the actions and then the schedule order of a well just before each step of a solve."""
        by_actions: dict[int, list[_Order]] = defaultdict(list)
        for trigger in triggers:
            for keyword in self._bodies.get(trigger.action, []):
                orders = _orders_in(keyword, self._schedule, trigger.wells)
                by_actions[trigger.step + 1] += [order for name, order in orders if name == well]
        reports = np.searchsorted(self._schedule.times, times - np.diff(times, prepend=0.0) / 2).tolist()
        for step, report in enumerate(reports):
            starts_a_report_step = step == 0 or report != reports[step - 1]
            yield by_actions.get(step, []), self._orders.get((well, report), []) if starts_a_report_step else []


def _orders_in(keyword: Keyword, members: Schedule, triggering: list[str]) -> Iterator[tuple[str, _Order]]:
    for record, pattern in well_records(keyword) if keyword.name in CONTROLS else []:
        for well in triggering if pattern == "?" else members.matching(pattern):
            yield well, _Order(keyword, record)


def lifted_limit_kept(well: str, held: list[str], lifted: list[Lifted]) -> Iterator[Finding]:
    """Report a well that Flow held on a limit which had been lifted, given what held it in each step."""
    kept = (
        by for control, limits in zip(held, lifted, strict=True) for target, by in limits.items() if target == control
    )
    if keyword := next(kept, None):
        yield keyword.finding(
            "well_control",
            "error",
            f"gives {well} a new control, but OPM Flow kept the well on the earlier one, which the record defaults",
            "State that rate in the record too, so high that the well cannot reach it.",
        )
