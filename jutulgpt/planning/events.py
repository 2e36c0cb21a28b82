"""Events: what each does, to which wells, and when."""

from jutulgpt.errors import UnclearError
from jutulgpt.ledger.findings import note
from jutulgpt.ledger.keys import Key
from jutulgpt.planning.conditions import plan_condition
from jutulgpt.planning.groups import enter_targets, first_kinds, members
from jutulgpt.planning.model import Model
from jutulgpt.planning.well_periods import AMOUNTS, OPTIONS, PHASE_RATES
from jutulgpt.planning.worksheet import Values, Worksheet
from jutulgpt.spec.conditions import OF_ONE_WELL
from jutulgpt.spec.controls import Kind
from jutulgpt.spec.events import FIELD
from jutulgpt.spec.groups import INJECTION_TARGETS, PRODUCTION_TARGETS
from jutulgpt.spec.selection import named_wells, names_a_kind
from jutulgpt.spec.stated_events import implied_action

CONTROL_KEYS = ("control", *AMOUNTS, *OPTIONS)
_PLACES = ("cell", "position")
_OF_GROUPS = (*PRODUCTION_TARGETS, *INJECTION_TARGETS)


def prefixes(sheet: Values) -> list[str]:
    """Return `events.NAME` for each event."""
    return [f"events.{name}" for name in sheet.names("events")]


def actions(sheet: Worksheet, _model: Model) -> None:
    """Tell each event's action from its keys, and state for a well what is said in the event that drills it."""
    for event in prefixes(sheet):
        if not sheet.stated(key := f"{event}.action"):
            implied = implied_action([each.removeprefix(f"{event}.") for each in sheet.under(event)])
            if implied is None:
                raise UnclearError(f"`{key}` is not given: drill, open, shut, convert, change, perforate or stop.")
            sheet.imply(key, implied[0], f"{event}.{implied[1]} is given", using=[f"{event}.{implied[1]}"])
        sheet.accept(key)
        if sheet.get(key) == "drill":
            _describe_new_wells(sheet, event)


def _describe_new_wells(sheet: Worksheet, event: str) -> None:
    """Make the event's place and control those of the wells that it drills."""
    known = {name.lower(): name for name in sheet.names("wells")}
    is_placed = sheet.first([event], *_PLACES)
    for name in sheet.get(f"{event}.wells") or ():
        if name.lower() not in known and not is_placed:
            continue
        well = f"wells.{known.get(name.lower(), name)}"
        if is_placed and not sheet.first([event, well], "kind"):
            raise UnclearError(f"`{event}` drills a new well, so give its `kind`: producer or injector.")
        is_shut = sheet.get(f"{well}.control") == "shut"
        own, new = (sheet.first([prefix], *AMOUNTS) for prefix in (well, event))
        if own and new and not is_shut and Key(own).name != Key(new).name:
            sheet.conflict(f"{sheet.cite(own)} and {sheet.cite(new)} are both its first target. Keep one.", own, [new])
        for each in ("kind", *_PLACES, "perforations", "layers", *(() if is_shut else CONTROL_KEYS)):
            if sheet.stated(key := f"{event}.{each}"):
                sheet.expand(key, f"{well}.{each}", sheet.get(key), key)


def wells_of(sheet: Values, model: Model, event: str) -> list[str]:
    """Return the wells that an event acts on."""
    names = sheet.get(key := f"{event}.wells")
    if names is None:
        return []
    kinds = kinds_before(sheet, model, event) if names_a_kind(names) else first_kinds(model)
    return named_wells(key, names, kinds, members(sheet, model))


def kinds_before(sheet: Values, model: Model, event: str) -> dict[str, str]:
    """Return what each well is when the event comes: what it starts as, or what an earlier event made it."""
    time, kinds, groups = sheet.get(f"{event}.at") or 0.0, first_kinds(model), members(sheet, model)
    conversions = [other for other in prefixes(sheet) if sheet.get(f"{other}.action") == "convert"]
    times = {other: at for other in conversions if (at := sheet.get(f"{other}.at")) is not None and at < time}
    for other in sorted(times, key=times.__getitem__):
        key = sheet.first([other], "wells", "group") or f"{other}.wells"
        names = [sheet.get(key)] if key.endswith(".group") else sheet.get(key) or ()
        for well in named_wells(key, names, kinds, groups):
            kinds[well] = sheet.get(f"{other}.kind") or converted_kind(kinds[well], sheet.get(f"{other}.phase"))
    return kinds


def converted_kind(before: str, phase: str | None) -> Kind:
    """Return what a conversion that states no kind makes of a well. An injector that is given a fluid stays one."""
    return "injector" if before == "producer" or phase in ("water", "gas") else "producer"


def times_and_subjects(sheet: Worksheet, model: Model) -> None:
    """Give each event its time or its condition, and the wells or the group that it acts on."""
    for event in prefixes(sheet):
        is_conditional = sheet.stated(f"{event}.when") or sheet.mentions(f"{event}.condition")
        if is_conditional == sheet.stated(f"{event}.at"):
            raise UnclearError(f"`{event}` takes either a time or a date in `at`, or a condition in `when`.")
        sheet.accept(f"{event}.at")
        if sheet.get(f"{event}.action") == "stop":
            _refuse_other_stops(sheet, event)
        elif _sets_targets(sheet, event):
            _plan_targets(sheet, model, event)
        elif sheet.stated(group := f"{event}.group"):
            sheet.derive(f"{event}.wells", [sheet.get(group)], group, group)
        if is_conditional:
            plan_condition(sheet, model, event, wells_of(sheet, model, event), first_kinds(model))
            _match_condition(sheet, model, event)
        if sheet.get(f"{event}.action") != "stop" and not sheet.mentions(f"{event}.targets"):
            if not wells_of(sheet, model, event):
                raise UnclearError(f"`{event}.wells` is not given. Name the wells, or the `group`.")
            sheet.accept(f"{event}.wells")


def _refuse_other_stops(sheet: Values, event: str) -> None:
    if key := sheet.first([event], "wells", "group"):
        raise UnclearError(f"`{event}` stops the whole run, so has no use for {sheet.cite(key)}. A well is `shut`.")
    if sheet.stated(key := f"{event}.at"):
        raise UnclearError(f"To stop the run at {sheet.cite(key)}, give that as `schedule.duration`.")


def _sets_targets(sheet: Values, event: str) -> bool:
    if sheet.mentions(f"{event}.targets") or sheet.first([event], *INJECTION_TARGETS):
        return True
    # A condition that names no group may be that of the very wells whose rate is to change.
    is_of_group = sheet.first([event], "group", "at")
    return (
        not sheet.stated(f"{event}.wells")
        and bool(is_of_group)
        and bool(sheet.first([event], *PHASE_RATES, "reservoir_rate"))
    )


def _plan_targets(sheet: Worksheet, model: Model, event: str) -> None:
    if sheet.get(f"{event}.action") != "change" or sheet.stated(f"{event}.wells"):
        raise UnclearError(f"`{event}` sets a group's target, so its action is `change` and it takes no `wells`.")
    for name in _OF_GROUPS:
        key, target = f"{event}.{name}", f"{event}.targets.{name}"
        if sheet.is_override(target) and not sheet.is_override(key):
            sheet.withdraw(key)
        elif sheet.stated(key):
            sheet.rename(key, target)
    enter_targets(sheet, model, f"{event}.targets")
    group = sheet.derive(key := f"{event}.group", FIELD, "no group is named", unless_stated=True)
    if group.lower() not in map(str.lower, known := members(sheet, model)):
        raise UnclearError(f"{sheet.cite(key)} is no group. The groups are {', '.join(known):.300}.")


def _match_condition(sheet: Worksheet, model: Model, event: str) -> None:
    """Find what the condition watches from what the event acts on, or the other way round."""
    action, of, wells = sheet.get(f"{event}.action"), f"{event}.condition.of", f"{event}.wells"
    is_on_wells = action != "stop" and not sheet.mentions(f"{event}.targets")
    is_opening = action in ("drill", "open", "reopen")
    if not sheet.stated(f"{event}.condition.mean_pressure") and not sheet.stated(of):
        if is_on_wells and not is_opening:
            kind = "injectors" if sheet.stated(f"{event}.condition.injection_rate") else "producers"
            if not sheet.stated(f"{event}.condition.bhp"):
                sheet.derive(wells, [kind], "the wells that have what the condition watches", unless_stated=True)
        elif key := sheet.first([f"{event}.condition"], *OF_ONE_WELL):
            producers = [name for name, kind in first_kinds(model).items() if kind == "producer"]
            if len(producers) != 1 or not key.endswith(("temperature", "cooling")):
                raise UnclearError(f"The condition of `{event}` must name the well that it watches.")
            sheet.derive(of, producers[0], "the only producer")
        else:
            sheet.derive(of, sheet.get(f"{event}.group") or FIELD, "no well is named", using=[f"{event}.group"])
    watched = [name for name in first_kinds(model) if name.lower() == (sheet.get(of) or "").lower()]
    if is_on_wells and watched:
        sheet.derive(wells, watched, of, using=[of], unless_stated=True)
        if is_opening and watched[0] in wells_of(sheet, model, event):
            raise UnclearError(f"`{event}` opens {watched[0]} on what that well does, but a shut well does nothing.")


def note_late_opening(sheet: Worksheet, event: str, well: str) -> None:
    message = (
        f"`events.{event}` opens {well}, which no event shuts before, so {well} is shut from the start until then."
    )
    sheet.report(note("shut_until_opened", message, "To open it again after a limit shut it, write `action: reopen`."))
