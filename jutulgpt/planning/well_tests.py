"""A well test's well, fluid and periods, which `well_test` stands for, and its time steps."""

import numpy as np

from jutulgpt.errors import UnclearError
from jutulgpt.ledger.findings import warning
from jutulgpt.planning.model import Model
from jutulgpt.planning.periods import DURATION, PERIODS, refuse_many_steps
from jutulgpt.planning.rules import Assumes
from jutulgpt.planning.worksheet import Values, Worksheet, rounded, show
from jutulgpt.spec.controls import Kind
from jutulgpt.spec.fluids import viscosity_at
from jutulgpt.spec.well_tests import WellTest
from jutulgpt.units.constants import DAY

KIND, FLOW_TIME, SHUT_IN_TIME = "well_test.kind", "well_test.flow_time", "well_test.shut_in_time"
STORAGE = "well_test.wellbore_storage"
_RATE, _RATES, _FLOW_TIMES = "well_test.rate", "well_test.rates", "well_test.flow_times"
_INJECTING = ("injection", "fall_off")
_ONE_PHASE_KEYS = (
    *("viscosity", "density", "surface_density", "compressibility", "formation_volume_factor"),
    *("api_gravity", "specific_gravity", "grade"),
)
"""What can be said of a phase that flows alone."""
_MOST_RATES = 50
_SHORTEST_STEP = 1.0


@Assumes(FLOW_TIME, SHUT_IN_TIME, needs=["well_test.**", DURATION, f"{PERIODS}.**"])
def well_and_periods(sheet: Worksheet, model: Model) -> None:
    """Write a well test out as one well, one phase and periods, as far as those are not stated themselves."""
    if not sheet.mentions("well_test"):
        return
    sheet.accept(KIND)
    kind = _role(sheet)
    _one_well(sheet, kind)
    _one_phase(sheet, kind)
    owner = tested_prefix(sheet)
    sheet.copy(f"{owner}.rate", _RATE if sheet.stated(_RATE) else None)
    own_periods = [key for key in sheet.under("schedule") if key.startswith(PERIODS) or key.endswith("_time")]
    if own := next(filter(sheet.stated, own_periods), None):
        if timed := next(filter(sheet.stated, (FLOW_TIME, SHUT_IN_TIME, _RATES, _FLOW_TIMES)), None):
            raise UnclearError(f"{sheet.cite(timed)} and {sheet.cite(own)} both give the test's periods. Keep one.")
        return
    for key in own_periods:
        sheet.withdraw(key)
    _periods(sheet, owner, kind)


def _role(sheet: Values) -> Kind:
    """Return whether the tested well injects or produces."""
    described = [kind for kind in ("injector", "producer") if sheet.mentions(kind) and sheet.get(f"{kind}.count") != 0]
    described += [sheet.get(f"wells.{name}.kind") for name in _flowing_names(sheet)]
    named = sheet.get(KIND)
    if named in _INJECTING and "producer" in described:
        raise UnclearError(f"{sheet.cite(KIND)} is a test of an injector, but a producer is described.")
    if named in ("drawdown", "build_up") and "injector" in described:
        raise UnclearError(f"{sheet.cite(KIND)} is a test of a producer, but an injector is described.")
    return "injector" if named in _INJECTING or "injector" in described else "producer"


def _flowing_names(sheet: Values) -> list[str]:
    return [name for name in sheet.names("wells") if sheet.get(f"wells.{name}.control") != "shut"]


def _one_well(sheet: Worksheet, kind: Kind) -> None:
    """Give the test its well, and each named well a kind."""
    names, flowing = sheet.names("wells"), _flowing_names(sheet)
    if len(flowing) > 1 or (names and not flowing):
        raise UnclearError(
            f"A well test has one well that flows, and `wells` has {len(flowing)}. Name the tested well, and give "
            "`control: shut` to each well that only observes."
        )
    formula, inputs = "a well test has one flowing well", [KIND]
    for name in names:
        sheet.derive(f"wells.{name}.kind", kind, "the kind of the well test", using=inputs, unless_stated=True)
    for role in () if names else ("injector", "producer"):
        sheet.derive(f"{role}.count", int(role == kind), formula, using=inputs)


def tested_prefix(sheet: Values) -> str:
    """Return the prefix of the tested well's keys: that of its name or, if it has none, of its kind."""
    return next((f"wells.{name}" for name in _flowing_names(sheet)), _role(sheet))


def _one_phase(sheet: Worksheet, kind: Kind) -> None:
    """Let the phase that is described flow alone, unless something is said that needs a second one."""
    described = [phase for phase in ("oil", "gas", "water") if sheet.mentions(f"fluid.{phase}")]
    plain = {f"fluid.{phase}.{name}" for phase in described for name in _ONE_PHASE_KEYS}
    plain |= {"fluid.total_compressibility", "fluid.reference_pressure"}
    others = [key for key in sheet.under("fluid") if key not in plain and ".pvt." not in key]
    others += [key for key in sheet.under("initial") if key.endswith("saturation") or "contact" in key]
    others += [*sheet.under("curves"), *sheet.under("rock.thermal"), "injector.temperature"]
    if len(described) > 1 or any(map(sheet.stated, others)):
        return
    key = sheet.first([tested_prefix(sheet), kind], "phase")
    stated = [sheet.get(key)] if key and sheet.get(key) in ("oil", "gas", "water") else []
    phase = [*described, *stated, "water" if kind == "injector" else "oil"][0]
    sheet.derive("fluid.phase", phase, "a well test is of one phase: that which is described, or else the usual one")


def _periods(sheet: Worksheet, owner: str, kind: Kind) -> None:
    rates = _rates(sheet, owner)
    lengths = _flow_lengths(sheet, len(rates))
    if sheet.get(KIND) in ("build_up", "fall_off") and rates[-1] != 0:
        sheet.assume(SHUT_IN_TIME, sum(time for time, _ in lengths), "as long again as the flow")
    elif not sheet.stated(SHUT_IN_TIME):
        sheet.withdraw(SHUT_IN_TIME)
    if shut_in := sheet.value(SHUT_IN_TIME):
        rates, lengths = [*rates, 0.0], [*lengths, (shut_in, SHUT_IN_TIME)]
    if len(rates) == 1:
        sheet.derive(DURATION, lengths[0][0], lengths[0][1], lengths[0][1])
        return
    is_numbered = len(rates) > 2 or rates[-1] != 0
    for number, (rate, (length, key)) in enumerate(zip(rates, lengths, strict=True), start=1):
        period = f"{PERIODS}.{'shut_in' if rate == 0 else 'flow'}" + (f"_{number}" if is_numbered else "")
        sheet.derive(f"{period}.duration", length, key, key)
        if rate == 0:
            sheet.derive(f"{period}.kind", "shut", "the well is shut in", using=[key])
        elif number > 1:
            sheet.derive(f"{period}.{owner}.rate", rate, _RATES, _RATES)


def _rates(sheet: Worksheet, owner: str) -> list[float | None]:
    """Return the rate of each period before the last shut-in. None is the rate that the well has anyway."""
    if not (rates := sheet.get(_RATES)):
        if sheet.get(KIND) == "multi_rate":
            raise UnclearError(f"{sheet.cite(KIND)} needs `{_RATES}`, and `{_FLOW_TIMES}` or one `{FLOW_TIME}`.")
        return [None]
    if not rates[0] or len(rates) > _MOST_RATES:
        raise UnclearError(f"{sheet.cite(_RATES)} must start with a rate above zero, and may have {_MOST_RATES} rates.")
    sheet.derive(f"{owner}.rate", rates[0], f"the first of {_RATES}", _RATES)
    return list(rates)


def _flow_lengths(sheet: Worksheet, count: int) -> list[tuple[float, str]]:
    """Return the length of each of that many periods, with the key that gives it."""
    if times := sheet.get(_FLOW_TIMES):
        if len(times) != count:
            raise UnclearError(f"{sheet.cite(_FLOW_TIMES)} needs one time for each of `{_RATES}`, which has {count}.")
        return [(time, _FLOW_TIMES) for time in times]
    if (duration := sheet.get(DURATION)) and not sheet.stated(FLOW_TIME):
        is_halved = sheet.get(KIND) in ("build_up", "fall_off")
        rest = duration - (sheet.get(SHUT_IN_TIME) or is_halved * duration / 2)
        if rest <= 0:
            raise UnclearError(f"{sheet.cite(DURATION)} leaves no time to flow before {sheet.cite(SHUT_IN_TIME)}.")
        sheet.derive(FLOW_TIME, rest / count, f"what the shut-in leaves of {DURATION}", using=[DURATION, SHUT_IN_TIME])
    elif duration and not sheet.stated(SHUT_IN_TIME) and duration > 1.000001 * count * sheet.get(FLOW_TIME):
        rest = duration - count * sheet.get(FLOW_TIME)
        sheet.derive(SHUT_IN_TIME, rest, f"what the flow leaves of {DURATION}", using=[DURATION, FLOW_TIME])
    return [(sheet.assume(FLOW_TIME, DAY, "usual for a well test"), FLOW_TIME)] * count


def first_step(sheet: Worksheet, model: Model) -> None:
    """Give a well test a first step in which the pressure crosses the well's cell, and that shows any storage."""
    if not sheet.mentions("well_test"):
        return
    sheet.assume_defaults("well_test")
    test, reservoir = sheet.part(WellTest, "well_test"), model.reservoir
    name = next(well.name for well in model.well_periods if not well.is_shut)
    phases = list(reservoir.fluid.phases)
    if test.wellbore_storage and (len(phases) > 1 or model.system != "single_phase"):
        raise UnclearError(f"{sheet.cite(STORAGE)} needs a single_phase model, and this one is {model.system}.")
    if test.wellbore_storage and not sheet.value(f"fluid.{phases[0]}.compressibility"):
        raise UnclearError(f"{sheet.cite(STORAGE)} needs a fluid with a compressibility above zero.")
    if not reservoir.storage:
        raise UnclearError("A well test needs a compressibility above zero. Give `fluid.total_compressibility`.")
    cells, geology = model.paths[name], model.geology
    viscosity = viscosity_at(reservoir.fluid, phases[0], reservoir.initial.temperature)
    conductance = float(geology.flow_capacity[cells].sum()) / (viscosity if len(phases) == 1 else reservoir.viscosity)
    stored = float(geology.pore_volumes[cells].sum()) * reservoir.storage / reservoir.pore_volume
    if not conductance:
        raise UnclearError(f"Well {name} lies in rock without permeability, so it cannot be tested.")
    crossing, shortest = stored / conductance, min(end - start for _, start, end in model.spans)
    if crossing > shortest / 30:
        message = (
            f"The pressure takes {show(DURATION, crossing, 'hour')} to cross the cells of well {name}, and its "
            "pressure is right only after a few times as long. That is much of the test's shortest period."
        )
        sheet.report(warning("coarse_well_cell", message, "Leave the cells to the planner, or lengthen the test."))
    if not sheet.stated("schedule.report_step"):
        sheet.derive("schedule.steps", 1, "a well test's report steps follow well_test.step_growth", unless_stated=True)
    first = min(crossing, shortest / 100, test.wellbore_storage / conductance / 20 or np.inf)
    formula = "the time in which the pressure crosses the well's cells, or less with wellbore storage"
    first = max(rounded(first), min(_SHORTEST_STEP, shortest / 100))
    first = sheet.derive("solver.first_step", first, formula, using=["grid.dx", STORAGE], unless_stated=True)
    refuse_many_steps(
        "well_test.step_growth", sum(test.step_count(end - start, first) for _, start, end in model.spans)
    )
