"""The controls that were stated, as surface rates and pressures."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from jutulgpt.errors import UnclearError
from jutulgpt.ledger.findings import Finding, note, warning
from jutulgpt.ledger.keys import Key
from jutulgpt.planning import gases
from jutulgpt.planning.model import Model
from jutulgpt.planning.reservoir import PORE_VOLUME, Reservoir
from jutulgpt.planning.rules import Assumes, in_any_period
from jutulgpt.planning.well_fractions import wells_worth
from jutulgpt.planning.well_periods import OPTIONS, PHASE_RATES, WellPeriod
from jutulgpt.planning.worksheet import Values, Worksheet, show
from jutulgpt.spec.controls import FITTING_LIMITS, TARGETS, Control
from jutulgpt.spec.phases import PhaseName
from jutulgpt.units.constants import DAY, ZERO_CELSIUS

GAS_SYSTEMS = ("water_gas", "compositional")
_PHASE_OF_UNIT = {"BOPD": "oil", "BWPD": "water", "BLPD": "liquid", "scf": "gas"}
_MOST_LIKELY_LIQUID = 20_000 / DAY
_SURFACE_RATES = ("rate", "total_rate", "rate_limit")
_TOTALS = ("total_rate", "total_mass_rate", "pore_volume_rate")


def stated_controls(sheet: Worksheet, model: Model) -> None:
    """Give each well, in each period, its kind and its phase, and the rate or the pressure that was stated for it."""
    wells = model.well_periods
    sharers: dict[tuple[str, str], list[WellPeriod]] = defaultdict(list)
    for well in wells:
        for key in well.amount_keys:
            sharers[well.period, key].append(well)
    worth = {amount: wells_worth(sheet, sharing) for amount, sharing in sharers.items()}
    flowing = Counter((well.period, well.kind) for well in wells if not well.is_shut)
    for well in wells:
        _derive_role(sheet, well, model.reservoir)
        for key in well.amount_keys:
            is_total = Key(key).name in _TOTALS
            if is_total and len(sharers[well.period, key]) < flowing[well.period, well.kind]:
                raise UnclearError(f"{sheet.cite(key)} is for all {well.kind}s, but some have controls of their own.")
            _derive_amount(sheet, well, key, worth[well.period, key] if is_total else 1.0, model.reservoir)
    repeated = {key: (len(each), worth[period, key]) for (period, key), each in sharers.items() if len(each) > 1}
    for key, counts in repeated.items():
        if Key(key).name in ("rate", "mass_rate"):
            sheet.report(_in_all(sheet, key, *counts))
    _warn_of_missing_controls(sheet, wells)


def _derive_role(sheet: Worksheet, well: WellPeriod, reservoir: Reservoir) -> None:
    """Derive all of the well's control but its amount. A shut well keeps what was stated for it, though it is idle."""
    sheet.accept(well.kind_key)
    source = well.kind_key or ("pattern" if well.is_first else f"wells.{well.name}.kind")
    sheet.derive(well.key("kind"), well.kind, source, using=[source], unless_stated=True)
    _derive_phase(sheet, well, reservoir)
    if well.control_key:
        sheet.derive(well.key("control"), sheet.get(well.control_key), well.control_key, well.control_key)
    if not well.is_shut:
        sheet.copy(well.key("uptime"), well.option_keys.get("uptime"))
    gases.injected_gas(sheet, well.prefix, well.option_keys.get("composition"))
    overrides = list(filter(sheet.is_override, well.amount_keys))
    if len(overrides) == 1 and (rivals := [key for key in well.amount_keys if key not in overrides]):
        sheet.conflict(f"{sheet.cite(overrides[0])} and {sheet.cite(rivals[0])} are both given.", overrides[0], rivals)
    if well.is_shut:
        sheet.accept(*filter(sheet.stated, map(well.key, (*TARGETS, *OPTIONS))))


def _warn_of_missing_controls(sheet: Worksheet, wells: list[WellPeriod]) -> None:
    stated = {(well.period, well.kind) for well in wells if well.amount_keys}
    lacking = [well for well in wells if well.lacks_amount and not well.is_led]
    if odd := dict.fromkeys(well.name for well in lacking if (well.period, well.kind) in stated):
        message = f"No rate or pressure is given for {', '.join(odd):.200}, unlike the other wells, so one is assumed."
        sheet.report(warning("assumed_control", message, "State a control for every well."))


def _in_all(sheet: Values, key: str, count: int, worth: float) -> Finding:
    entry, (owner, _, name) = sheet.given[key], key.rpartition(".")
    total = show(key, worth * entry.value, entry.shown_in)
    where = "in all" if worth == count else "in the parts of them that the model holds"
    fix = f"For one rate that they share, say 'in total' or give `{owner}.total_{name}`."
    return note("rate_of_each_well", f"{sheet.cite(key)} holds for each of {count} wells: {total} {where}.", fix)


def _derive_phase(sheet: Worksheet, well: WellPeriod, reservoir: Reservoir) -> None:
    key, own, phases = well.key("phase"), f"wells.{well.name}", list(reservoir.fluid.phases)
    amount, stated = next(iter(well.amount_keys), ""), well.option_keys.get("phase")
    if Key(amount).name in ("", "bhp", "thp") and not stated:
        amount = well.option_keys.get("rate_limit", "")
    named = phase_in_key(sheet, amount, phases)
    is_closer = stated and amount and well.levels.index(Key(stated).owner) <= well.levels.index(Key(amount).owner)
    if named and (not is_closer or Key(amount).name in PHASE_RATES):
        is_by_key = Key(amount).name in PHASE_RATES
        rivals = [amount] if is_by_key else []
        sheet.derive(key, named, f"what {amount} is of", *rivals, using=[amount], unless_stated=not is_by_key)
    if is_closer or not named:
        sheet.copy(key, stated)
    if well.is_shut and not well.is_first and well.kind == sheet.value(f"{own}.kind"):
        phase = sheet.default_to(key, f"{own}.phase")
    else:
        usual, formula = usual_phase(sheet, well.kind, well.name, reservoir)
        if not sheet.stated(key):
            refuse_gas_as_liquid(sheet, well.kind, amount, phases)
        phase = sheet.derive(key, usual, formula, using=["fluid.system", well.key("kind")], unless_stated=True)
    totals = ("total", "liquid") if {"water", "oil"} <= set(phases) else ("total",)
    if phase not in phases and (well.kind == "injector" or phase not in totals):
        raise UnclearError(f"{sheet.cite(key)} must be one of the model's phases: {', '.join(phases)}.")


def phase_in_key(sheet: Values, amount: str, phases: Sequence[str]) -> str | None:
    """Return the phase that a stated rate names by its key, such as `oil_rate`, or by its unit, such as BOPD."""
    name = Key(amount).name
    unit = sheet.given[amount].shown_in if name in _SURFACE_RATES else None
    by_unit = next((phase for mark, phase in _PHASE_OF_UNIT.items() if mark in (unit or "")), None)
    named = name.removesuffix("_rate") if name in PHASE_RATES else by_unit
    if named == "liquid" and len(liquids := [phase for phase in phases if phase != "gas"]) == 1:
        return liquids[0]
    return named if name in PHASE_RATES or named in (*phases, "liquid") else None


def refuse_gas_as_liquid(sheet: Values, kind: str, amount: str, phases: Sequence[str]) -> None:
    """Refuse a rate with no phase that is more likely of gas than of the liquid that it would be taken for."""
    is_large = Key(amount).name in _SURFACE_RATES and sheet.get(amount) > _MOST_LIKELY_LIQUID
    if {"oil", "gas"} <= set(phases) and (is_large or (kind == "injector" and "mass" in Key(amount).name)):
        raise UnclearError(f"{sheet.cite(amount)} may be of gas or of a liquid. Give `{Key(amount).owner}.phase`.")


def usual_phase(sheet: Values, kind: str, well: str, reservoir: Reservoir) -> tuple[str, str]:
    """Return what an injector injects or a producer's rate counts where nothing says, with the formula."""
    fluid = reservoir.fluid
    has_oil_and_gas = {"oil", "gas"} <= set(fluid.phases)
    if kind == "injector":
        return "gas" if "gas" in fluid.phases and not has_oil_and_gas else fluid.wetting, "what fluid.system injects"
    is_stored = sheet.get("schedule.seasonal") or sheet.value(f"wells.{well}.kind") == "injector"
    has_gas = not reservoir.is_aquifer or (is_stored and sheet.value("fluid.composition"))
    counted = "oil" if has_oil_and_gas else "gas" if fluid.system in GAS_SYSTEMS and has_gas else "total"
    if fluid.system == "co2_brine":
        counted = "gas" if sheet.get("schedule.seasonal") else "water"
    return counted, "what a producer's rate counts in fluid.system"


def phase_of(sheet: Values, well: WellPeriod, reservoir: Reservoir) -> PhaseName:
    """Return the phase that turns a well's surface volume into mass or reservoir volume."""
    phase: PhaseName = sheet.value(well.key("phase"))
    if phase in reservoir.fluid.phases:
        return phase
    return "oil" if "oil" in reservoir.fluid.phases else reservoir.fluid.wetting


def _derive_amount(sheet: Worksheet, well: WellPeriod, key: str, sharers: float, reservoir: Reservoir) -> None:
    """Turn a stated amount, which `sharers` whole wells share, into the well's surface rate or its pressure."""
    name, phase = key.rpartition(".")[2], phase_of(sheet, well, reservoir)
    control = name if name in TARGETS else "rate"
    other = sheet.first([well.prefix], *(target for target in TARGETS if target != control))
    if well.is_first and other:
        message = f"{sheet.cite(key)} contradicts {sheet.cite(other)}, which is the first period's too."
        sheet.conflict(message, key, [other])
        return
    sheet.derive(well.key("control"), control, f"{key} is given", key)
    if name == control or name in PHASE_RATES:
        sheet.copy(well.key(control), key)
        return
    rate, formula, inputs = sheet.get(key), key, []
    if "mass" in name:
        if sheet.value(well.key("phase")) in ("total", "liquid") and len(reservoir.fluid.phases) > 1:
            raise UnclearError(f"{sheet.cite(key)} needs `{well.key('phase')}`, to say whose mass it is.")
        density = gases.surface_density_of(sheet, well.prefix, reservoir.fluid.phases[phase].surface_density)
        rate, formula = rate / density, f"{key} / fluid.{phase}.surface_density"
        inputs = [f"fluid.{phase}.surface_density"]
    elif name == "pore_volume_rate":
        rate *= reservoir.pore_volume * reservoir.surface_volume(phase)
        formula = f"{key} × the pore volume of {reservoir.pore_volume:.6g} m³, at the surface"
        inputs = [*PORE_VOLUME, "initial.pressure", "fluid.reference_pressure"]
    if sharers != 1:
        rate, formula = rate / sharers, f"{formula} / {sharers:g} wells"
        inputs += [f"{well.kind}.count", f"wells.{well.name}.fraction"]
    sheet.derive(well.key("rate"), rate, formula, key, using=inputs, tolerance=0.01)


@Assumes(*in_any_period("wells.*.temperature"), needs=["initial.temperature"])
def limits_and_temperatures(sheet: Worksheet, model: Model) -> None:
    """Give each flowing well the stated limits that fit its control, and injected hot water its temperature."""
    for well in model.well_periods:
        if well.is_shut:
            continue
        control = sheet.value(well.key("control"))
        for limit in FITTING_LIMITS[control]:
            if limit in well.option_keys:
                sheet.copy(well.key(limit), well.option_keys[limit])
        # A well that follows its group runs on the pressure that was stated as its limit.
        if well.is_led and sheet.get(key := well.key(f"{control}_limit")) == sheet.value(well.key(control)):
            sheet.accept(key)
        if model.system == "geothermal" and well.kind == "injector":
            sheet.copy(well.key("temperature"), well.option_keys.get("temperature"))
            celsius = max(min(30, round(model.initial.temperature - ZERO_CELSIUS) - 20), 5)
            sheet.assume(well.key("temperature"), ZERO_CELSIUS + celsius, "water that has given up its heat")


def changed_controls_only(sheet: Worksheet, model: Model) -> None:
    """Let a later period keep only the controls that are not as in the first, or that were stated for it."""
    values: dict[str, dict[str, object]] = {}
    for well in model.well_periods:
        keys = [key for name in Control.model_fields if (key := well.key(name)) in sheet.ledger]
        own = {key.removeprefix(well.prefix): sheet.ledger[key].value for key in keys}
        is_repeat = values.setdefault(well.name, own) == own and not well.is_first
        if is_repeat and all(sheet.ledger[key].source != "user" for key in keys):
            for key in keys:
                sheet.withdraw(key)
