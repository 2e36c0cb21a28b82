"""The checks of a finished run that need the spec that it was built from."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from jutulgpt.checks import aquifers, black_oil, compositions, operations, properties, stated, tracers, well_tests
from jutulgpt.checks.histories import recorded_rates_kept
from jutulgpt.checks.lift import lift_tables_followed
from jutulgpt.engines.case import Case
from jutulgpt.engines.result import Result
from jutulgpt.ledger.findings import Finding
from jutulgpt.spec.arrays import Arrays
from jutulgpt.spec.model import Spec


class SpecRun(NamedTuple):
    spec: Spec
    arrays: Arrays
    case: Case
    result: Result


class SpecCheck(NamedTuple):
    """A function that yields findings, with the name that users know it by and the specs that it applies to."""

    name: str
    run: Callable[[SpecRun], Iterable[Finding]]
    applies: Callable[[Spec], object]


SPEC_CHECKS = (
    SpecCheck(
        "lift_table",
        lambda run: lift_tables_followed(run.spec, run.arrays, run.result),
        lambda spec: any(well.lift_table for well in spec.wells.values()),
    ),
    SpecCheck("event_time", lambda run: operations.event_times(*run), operations.has_events),
    SpecCheck("event_effect", lambda run: operations.event_effects(*run), operations.has_events),
    SpecCheck("group_target", lambda run: operations.group_targets(*run), operations.has_group_targets),
    SpecCheck(
        "history_missed",
        lambda run: recorded_rates_kept(run.spec, run.result),
        lambda spec: any(well.history for well in spec.wells.values()),
    ),
    SpecCheck("target_missed", lambda run: stated.targets_reached(*run), lambda spec: any(dict(spec.targets).values())),
    SpecCheck(
        "beyond_table",
        lambda run: properties.within_tables(run.spec, run.result),
        lambda spec: spec.fluid.has_tables,
    ),
    SpecCheck(
        "gas_composition",
        lambda run: compositions.gases_as_named(run.spec, run.case, run.result),
        lambda spec: spec.fluid.system == "compositional",
    ),
    SpecCheck(
        "tracer_injected",
        lambda run: tracers.tracers_injected(run.spec, run.case, run.result),
        lambda spec: spec.tracers,
    ),
    SpecCheck(
        black_oil.CHECK,
        lambda run: black_oil.black_oil_as_planned(*run),
        lambda spec: spec.fluid.system == "black_oil",
    ),
    SpecCheck("aquifer_constants", lambda run: aquifers.solved_as_planned(*run), lambda spec: spec.aquifers),
    SpecCheck(
        "shut_in_pressure", lambda run: well_tests.gauge_reads(run.spec, run.result), lambda spec: spec.well_test
    ),
    SpecCheck(
        "wellbore_storage",
        lambda run: well_tests.storage_as_stated(run.spec, run.case, run.result),
        lambda spec: spec.well_test and spec.well_test.wellbore_storage,
    ),
)


def checks_of(spec: Spec) -> list[SpecCheck]:
    return [check for check in SPEC_CHECKS if check.applies(spec)]


def against_spec(run: SpecRun) -> Iterator[Finding]:
    for check in checks_of(run.spec):
        yield from check.run(run)
