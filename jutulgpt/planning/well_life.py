"""What holds for a well's whole life: its start and stop, its economic limits, its lift table and its history."""

from jutulgpt.errors import UnclearError
from jutulgpt.planning.conditions import refuse_idle_conditions, refuse_missing_quantity
from jutulgpt.planning.events import note_late_opening, prefixes, wells_of
from jutulgpt.planning.model import Model
from jutulgpt.planning.periods import DURATION, PERIODS, refuse_many_steps
from jutulgpt.planning.permits import LIMIT, allowed_pressure
from jutulgpt.planning.rules import Assumes, in_any_period
from jutulgpt.planning.worksheet import Values, Worksheet, rounded, show
from jutulgpt.spec.events import SAME_TIME, EventSchedule
from jutulgpt.spec.group_timelines import refuse_unfit_targets
from jutulgpt.spec.groups import PRODUCTION_TARGETS
from jutulgpt.spec.model import Spec
from jutulgpt.spec.timeline import event_schedule, well_timelines
from jutulgpt.units.constants import BAR

_ECONOMIC_LIMITS = {"max_water_cut": "water_cut", "max_gas_oil_ratio": "gas_oil_ratio", "min_rate": ""}
_TOTALS = ("targets", "schedule.snapshot_pore_volumes")


@Assumes(
    *in_any_period("wells.*.bhp_limit"),
    "events.*.bhp_limit",
    needs=["initial.pressure", "grid.top_depth", "rock.permeability", "injector.**", "producer.**", "wells.**"],
)
def starts_and_limits(sheet: Worksheet, model: Model) -> None:
    """Give each well what is stated for it, or for all of its kind. A limit holds for every well that ever produces."""
    producers = {well.name for well in model.well_periods if well.kind == "producer"}
    for event in prefixes(sheet):
        if sheet.value(f"{event}.kind") == "producer":
            producers.update(wells_of(sheet, model, event))
    for site in model.sites:
        own = f"wells.{site.name}"
        for name in ("start", "stop"):
            if f"{own}.{name}" not in sheet.absent:
                sheet.copy(f"{own}.{name}", site.stated_key(sheet, name))
        if key := site.stated_key(sheet, "lift_table"):
            sheet.derive(f"{own}.lift_table", sheet.value(key), key, using=[key], unless_stated=True)
        for name, quantity in _ECONOMIC_LIMITS.items():
            key = sheet.first([own, "producer"], name)
            if key and site.name in producers and f"{own}.{name}" not in sheet.absent:
                refuse_missing_quantity(sheet, model, key, quantity)
                sheet.copy(f"{own}.{name}", key)
    if _may_be_choked(sheet):
        _limit_injectors(sheet, model)


def _may_be_choked(sheet: Values) -> bool:
    """Return whether the run itself may shut producers or hold them back."""
    shuts = [event for event in prefixes(sheet) if sheet.get(f"{event}.action") in ("shut", "convert")]
    has_target = any(key.startswith("groups.") or ".targets." in key for key in sheet.ending_in(*PRODUCTION_TARGETS))
    is_watched = any(sheet.mentions(f"{event}.condition") for event in shuts)
    return bool(has_target or is_watched or sheet.ending_in(*_ECONOMIC_LIMITS))


def _limit_injectors(sheet: Worksheet, model: Model) -> None:
    """Give each injector on rate a pressure limit, without which it would pump into a closed reservoir without end."""
    rates, reason = (
        model.rates,
        "short of fracturing unless its rate needs more, for when producers are shut or held back",
    )
    highest = []
    for well in rates.flowing("injector"):
        capacity, rise = rates.capacity(well.period), rates.allowed_rise([well])
        needed = 1.25 * (rates.rate(well) or 0.0) / capacity if capacity else 0.0
        highest.append(rounded(model.reservoir.pressure_at(well.name) + rise * max(needed, 1.0), BAR))
        is_declined = any(f"{level}.bhp_limit" in sheet.absent for level in well.levels)
        if rates.rate(well) and not is_declined and not sheet.value(well.key("thp_limit")):
            sheet.assume(well.key("bhp_limit"), highest[-1], reason)
    for event in prefixes(sheet):
        is_new_injector = sheet.get(f"{event}.action") == "convert" and sheet.value(f"{event}.kind") == "injector"
        is_free = not sheet.value(f"{event}.thp_limit") and "injector.bhp_limit" not in sheet.absent
        if is_new_injector and is_free and sheet.value(f"{event}.control") in ("rate", "reservoir_rate"):
            well_name = wells_of(sheet, model, event)[0]
            own = model.reservoir.pressure_at(well_name) + model.reservoir.allowed_rise(well_name)
            sheet.assume(f"{event}.bhp_limit", max([rounded(own, BAR), *highest]), reason, using=["initial.pressure"])


def whole_schedule(sheet: Worksheet, model: Model) -> None:
    """Refuse events, limits and targets that cannot all happen as they are stated."""
    timed = [key for key in sheet.ending_in("at", "start", "stop") if key.startswith(("events.", "wells."))]
    for key in timed:
        is_allowed_at_end = key.endswith(".stop")
        if sheet.value(key) > sheet.value(DURATION) * (1 + SAME_TIME if is_allowed_at_end else 1 - SAME_TIME):
            raise UnclearError(f"{sheet.cite(key)} is not before the end of the run, {sheet.cite(DURATION)}.")
    others = sheet.ending_in("times", "thp", "thp_limit", *_ECONOMIC_LIMITS)
    if sheet.conflicts or not (timed or others or sheet.mentions("events") or sheet.mentions("groups")):
        return
    spec = sheet.part(Spec, without=tuple(f"{PERIODS}.{name}.wells." for name in model.periods[:1]))
    schedule = event_schedule(spec)
    refuse_many_steps("events", len({event.time for event in schedule.events}))
    refuse_idle_conditions(schedule)
    refuse_unfit_targets(schedule)
    _refuse_totals(sheet, spec)
    _refuse_unfit_pressures(sheet, model, spec, schedule)
    for well in well_timelines(spec):
        name = well.first_opening
        if name and spec.events[name].action == "open" and well.well.control != "shut":
            note_late_opening(sheet, name, well.name)


def _refuse_totals(sheet: Values, spec: Spec) -> None:
    """Refuse a total to inject where events make the injectors' time, by which it was shared, unknown."""
    keys = [key for key in sheet.ledger if key.startswith(_TOTALS) and sheet.value(key)]
    for well in well_timelines(spec) if keys else ():
        injects = well.well.kind == "injector" or any(event.kind == "injector" for event in well.events.values())
        if injects and (well.events or well.well.start or well.well.stop or well.well.history):
            raise UnclearError(
                f"{sheet.cite(keys[0])} cannot be planned for, since events change the injector {well.name}. "
                "Give rates and times, or state the changes as periods."
            )


def _refuse_unfit_pressures(sheet: Worksheet, model: Model, spec: Spec, schedule: EventSchedule) -> None:
    for well, control in dict.fromkeys((event.well, event.control) for event in schedule.control_events):
        if control.control == "shut":
            continue
        if (control.thp or control.thp_limit) and not spec.wells[well].lift_table:
            raise UnclearError(f"{well} has a tubing-head pressure, so give `wells.{well}.lift_table` too.")
        if control.kind == "injector" and sheet.value(LIMIT):
            allowed = allowed_pressure(sheet, model, well, control.phase)
            if (control.bhp or control.bhp_limit or 2 * allowed) > allowed * (1 + 1e-6):
                raise UnclearError(
                    f"An event lets {well} pass the {show('wells.W.bhp', allowed)} that {sheet.cite(LIMIT)} allows. "
                    "Give the event a lower `bhp` or `bhp_limit`."
                )
