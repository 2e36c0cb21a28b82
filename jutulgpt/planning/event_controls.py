"""The controls that events give to wells."""

from jutulgpt.errors import UnclearError
from jutulgpt.ledger.keys import Key
from jutulgpt.planning import gases
from jutulgpt.planning.events import CONTROL_KEYS, converted_kind, kinds_before, prefixes, wells_of
from jutulgpt.planning.model import Model
from jutulgpt.planning.permits import LIMIT, allowed_pressure
from jutulgpt.planning.well_controls import phase_in_key, refuse_gas_as_liquid, usual_phase
from jutulgpt.planning.well_periods import PHASE_RATES, refuse_wrong_side
from jutulgpt.planning.worksheet import Values, Worksheet
from jutulgpt.spec.controls import FITTING_LIMITS, LIMITS, TARGETS, Kind

_OWN_AMOUNTS = (*TARGETS, *PHASE_RATES, "mass_rate")
"""An event cannot give a rate that wells share. A group's target does that."""


def controls_of_events(sheet: Worksheet, model: Model) -> None:
    """Enter what each event changes of its wells' controls and skins. A conversion gets a whole new control."""
    for event in prefixes(sheet):
        action, wells = sheet.get(f"{event}.action"), wells_of(sheet, model, event)
        if not wells or action == "shut":
            continue
        sheet.accept(f"{event}.skin")
        if action == "convert":
            _plan_conversion(sheet, model, event, wells)
        elif sheet.first([event], "kind", *CONTROL_KEYS):
            _plan_change(sheet, model, event, wells)
        elif action in ("drill", "open", "reopen") and _never_flows(model, wells[0]):
            _plan_opening(sheet, model, event, wells)
        elif action == "change" and not sheet.first([event], "skin", "perforations"):
            raise UnclearError(f"`{event}` does not say what changes. Give a rate, a pressure, a limit or a skin.")


def _never_flows(model: Model, well: str) -> bool:
    return all(each.is_shut for each in model.well_periods if each.name == well)


def kind_before(sheet: Values, model: Model, event: str, wells: list[str]) -> Kind:
    """Return what the wells all are when the event comes."""
    kinds = kinds_before(sheet, model, event)
    if len({kinds[well] for well in wells}) > 1:
        raise UnclearError(f"`{event}` gives one control to producers and injectors. Write an event for each.")
    return "injector" if kinds[wells[0]] == "injector" else "producer"


def _plan_conversion(sheet: Worksheet, model: Model, event: str, wells: list[str]) -> None:
    """Give the wells a new kind or fluid. What the event leaves open is as stated for all wells of that kind."""
    kind_key, phase_key = f"{event}.kind", f"{event}.phase"
    if not sheet.stated(kind_key):
        before = kind_before(sheet, model, event, wells)
        after = converted_kind(before, sheet.get(phase_key))
        formula = "an injector of another fluid" if after == before else f"the other kind than {before}"
        sheet.derive(kind_key, after, formula, using=[f"{event}.wells"])
    sheet.accept(kind_key)
    kind = sheet.value(kind_key)
    if not (amount := sheet.first([event, kind], *_OWN_AMOUNTS)):
        raise UnclearError(f"`{event}` converts {wells[0]}, so give it the new `rate` or `bhp`.")
    if not amount.startswith(event) and sheet.stated(phase_key) and not amount.endswith(("bhp", "thp")):
        raise UnclearError(f"{sheet.cite(phase_key)} needs its own `rate` or `bhp` in the event.")
    named = phase_in_key(sheet, amount, model.phases)
    if not named and not sheet.stated(phase_key):
        sheet.copy(phase_key, f"{kind}.phase")
    if not named and not sheet.stated(phase_key):
        refuse_gas_as_liquid(sheet, kind, amount, model.phases)
    usual, formula = (named, f"what {amount} is of") if named else usual_phase(sheet, kind, wells[0], model.reservoir)
    sheet.derive(phase_key, usual, formula, using=[amount], unless_stated=not amount.endswith(PHASE_RATES))
    _plan_options(sheet, model, event, kind, wells, amount)
    if kind == "injector":
        gases.injected_gas(sheet, event, sheet.first([event, kind], "composition"))
    _plan_target(sheet, model, event, amount, event)
    if kind == "injector" and model.system == "geothermal":
        sheet.copy(f"{event}.temperature", sheet.first([event, kind], "temperature"))
        if not sheet.stated(f"{event}.temperature"):
            raise UnclearError(f"`{event}` makes an injector, so give the `temperature` of its water.")


def _plan_opening(sheet: Worksheet, model: Model, event: str, wells: list[str]) -> None:
    """Open wells whose first control is `shut` on the target that was stated for them."""
    kind = kind_before(sheet, model, event, wells)
    levels = [f"wells.{wells[0]}", kind] if len(wells) == 1 else [kind]
    if amount := sheet.first(levels, *_OWN_AMOUNTS):
        _plan_change(sheet, model, event, wells, amount)


def _plan_change(sheet: Worksheet, model: Model, event: str, wells: list[str], amount: str | None = None) -> None:
    amount = amount or sheet.first([event], *_OWN_AMOUNTS)
    sheet.accept(f"{event}.kind", f"{event}.phase", f"{event}.composition")
    if not amount and sheet.stated(key := f"{event}.control"):
        raise UnclearError(f"{sheet.cite(key)} needs the value to hold. To shut a well, write `action: shut`.")
    needs_kind = amount or sheet.first([event], "phase", "bhp_limit")
    kind = kind_before(sheet, model, event, wells) if needs_kind else "producer"
    if amount and (named := phase_in_key(sheet, amount, model.phases)):
        is_only_a_unit = not amount.endswith(PHASE_RATES)
        sheet.derive(f"{event}.phase", named, f"what {amount} is of", using=[amount], unless_stated=is_only_a_unit)
    _plan_options(sheet, model, event, kind, wells, amount)
    if amount:
        _plan_target(sheet, model, event, amount, event if sheet.value(f"{event}.phase") else f"wells.{wells[0]}")
    if model.system == "geothermal":
        sheet.accept(f"{event}.temperature")


def _mode(amount: str) -> str:
    return Key(amount).name if Key(amount).name in TARGETS else "rate"


def _plan_options(sheet: Worksheet, model: Model, event: str, kind: Kind, wells: list[str], amount: str | None) -> None:
    """Enter the event's limits. Wells that take another kind of control also get those stated for all of their kind."""
    phase = sheet.value(key := f"{event}.phase")
    if phase and phase not in model.phases and (kind == "injector" or phase not in _totals(model)):
        raise UnclearError(f"{sheet.cite(key)} must be one of the model's phases: {', '.join(model.phases)}.")
    sheet.accept(*(f"{event}.{name}" for name in (*LIMITS, "uptime")))
    refuse_wrong_side(sheet, event, kind)
    if amount is None:
        return
    is_new = sheet.get(f"{event}.action") == "convert"
    for limit in FITTING_LIMITS[_mode(amount)]:
        is_unset = is_new or all(sheet.value(f"wells.{well}.{limit}") is None for well in wells)
        if is_unset and not sheet.stated(f"{event}.{limit}"):
            sheet.copy(f"{event}.{limit}", f"{kind}.{limit}")
            if limit == "bhp_limit" and kind == "injector" and sheet.value(LIMIT):
                _cap_pressure(sheet, model, event, wells)


def _totals(model: Model) -> tuple[str, ...]:
    return ("total", "liquid") if {"water", "oil"} <= set(model.phases) else ("total",)


def _cap_pressure(sheet: Worksheet, model: Model, event: str, wells: list[str]) -> None:
    phase = sheet.value(f"{event}.phase") or sheet.value(f"wells.{wells[0]}.phase")
    allowed = min(allowed_pressure(sheet, model, well, phase) for well in wells)
    formula = f"what {LIMIT} allows at the top of the perforations"
    sheet.derive(f"{event}.bhp_limit", allowed, formula, using=[LIMIT], unless_stated=True)


def _plan_target(sheet: Worksheet, model: Model, event: str, amount: str, fluid_of: str) -> None:
    """Derive the event's target from the amount. `fluid_of` is the prefix of the control whose phase a mass is of."""
    mode = _mode(amount)
    if rivals := [key for name in _OWN_AMOUNTS if sheet.stated(key := f"{event}.{name}") and key != amount]:
        sheet.conflict(f"{sheet.cite(amount)} and {sheet.cite(rivals[0])} are both given. Keep one.", amount, rivals)
        return
    sheet.derive(f"{event}.control", mode, f"{amount} is given", amount)
    if Key(amount).name != "mass_rate":
        sheet.copy(f"{event}.{mode}", amount)
        return
    if (phase := sheet.value(f"{fluid_of}.phase")) not in model.phases and len(model.phases) > 1:
        raise UnclearError(f"{sheet.cite(amount)} needs `{event}.phase`, to say whose mass it is.")
    phase = phase if phase in model.phases else model.phases[0]
    density = gases.surface_density_of(sheet, fluid_of, model.fluid.phases[phase].surface_density)
    key = f"fluid.{phase}.surface_density"
    sheet.derive(f"{event}.rate", sheet.get(amount) / density, f"{amount} / {key}", amount, using=[key])
