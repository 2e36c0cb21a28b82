"""Gases that are named: which the reservoir holds, which the wells inject, and their properties from CoolProp."""

from dataclasses import replace

import numpy as np

from jutulgpt.errors import UnclearError
from jutulgpt.ledger.keys import Key
from jutulgpt.planning.model import Model
from jutulgpt.planning.rules import Assumes
from jutulgpt.planning.scenarios import GEOTHERMAL_GRADIENT, SURFACE_TEMPERATURE, WATER_GRADIENT
from jutulgpt.planning.worksheet import Values, Worksheet
from jutulgpt.spec import gases
from jutulgpt.spec.compositions import Composition, in_words, parse_composition
from jutulgpt.spec.mixture_tables import TABULATED, pressure_rows, refuse_condensation

COMPOSITION = "fluid.composition"
_IN_PLACE = "initial.composition"
_ALIASES = (_IN_PLACE, "fluid.gas.composition", "fluid.gas.name")
_TABLE = "fluid.gas.pvt"
_SATURATION = "initial.water_saturation"
_CONTACT = "initial.contact_depth"
_ANOTHER_GAS = 0.2
"""A stated table that differs from CoolProp's by more than this share is another gas's."""


def composition_of(sheet: Values, key: str) -> Composition:
    """Return the composition that a key holds, or raise an error that names the key."""
    try:
        return parse_composition(sheet.value(key))
    except UnclearError as error:
        raise UnclearError(f"{sheet.cite(key)}: {error}") from None


def _injected_keys(sheet: Values) -> list[str]:
    return [key for key in sheet.ending_in("composition") if Key(key).section not in ("fluid", "initial")]


def system_of_gases(sheet: Worksheet, model: Model) -> None:
    """Make a model with one named gas a gas-water model, and one with several a compositional one."""
    keys = [*filter(sheet.stated, (COMPOSITION, *_ALIASES)), *_injected_keys(sheet)]
    named = {composition_of(sheet, key) for key in keys}
    if not named or sheet.stated("fluid.phase") or sheet.mentions("fluid.oil"):
        return
    if len(named) > 1:
        sheet.assume("fluid.system", "compositional", "different gases are named, and they mix", using=keys)
    else:
        sheet.assume("fluid.system", "water_gas", "one gas is named", using=keys)


@Assumes(COMPOSITION, sized_to=["fluid.system"])
def gas_in_place(sheet: Worksheet, model: Model) -> None:
    """Name the reservoir's gas, and size the scenario's estimates to the gas that flows."""
    injected = _injected_keys(sheet)
    if model.system not in ("water_gas", "compositional") and model.phases != ["gas"]:
        if named := [*filter(sheet.stated, (COMPOSITION, *_ALIASES)), *injected]:
            raise UnclearError(
                f"{sheet.cite(named[0])} names a gas, which {model.system} has no use for. Named gases need "
                "`fluid.system` water_gas, compositional, or single_phase with `fluid.phase: gas`."
            )
        return
    for alias in filter(sheet.stated, _ALIASES):
        is_same = sheet.stated(COMPOSITION) and composition_of(sheet, alias) == composition_of(sheet, COMPOSITION)
        sheet.derive(COMPOSITION, sheet.get(COMPOSITION if is_same else alias), alias, alias)
    if model.system == "compositional" and not (injected and sheet.get(_SATURATION) == 1):
        sheet.assume(COMPOSITION, "methane", "the main part of a natural gas")
    elif injected and not sheet.stated(COMPOSITION):
        sheet.derive(COMPOSITION, sheet.get(injected[0]), injected[0], using=injected[:1])
    if sheet.value(COMPOSITION) is None:
        return
    sheet.accept(COMPOSITION)
    own = composition_of(sheet, COMPOSITION)
    for key in injected if model.system != "compositional" else ():
        if composition_of(sheet, key) != own:
            raise UnclearError(
                f"{sheet.cite(key)} differs from {sheet.cite(COMPOSITION)}, and {model.system} has only one gas. "
                "Set `fluid.system` to compositional."
            )
    flowing = composition_of(sheet, injected[0]) if injected else own
    depth = model.scenario.depth
    usual = gases.properties(flowing, WATER_GRADIENT * depth, SURFACE_TEMPERATURE + GEOTHERMAL_GRADIENT * depth)
    model.scenario = replace(model.scenario, densities=(gases.standard_density(flowing), float(usual[0])))


def gas_properties(sheet: Worksheet, model: Model) -> None:
    """Derive from CoolProp what is not stated of a named gas. A compositional model takes all from CoolProp."""
    if sheet.value(COMPOSITION) is None:
        return
    composition, surface = composition_of(sheet, COMPOSITION), "fluid.gas.surface_density"
    formula = f"CoolProp, for {in_words(composition)} at 15 °C and one atmosphere"
    sheet.derive(surface, gases.standard_density(composition), formula, COMPOSITION, tolerance=0.01)
    if model.system == "compositional":
        if stated := [key for key in sheet.under("fluid.gas") if sheet.stated(key) and key not in (surface, *_ALIASES)]:
            raise UnclearError(f"{sheet.cite(stated[0])} has no effect: the gas's properties follow its composition.")
        if stated := sheet.ending_in("pore_volumes_injected", "pore_volume_rate", "snapshot_pore_volumes"):
            message = (
                "counts pore volumes, which gases that mix have no one measure of. Give a volume, a mass or a time."
            )
            raise UnclearError(f"{sheet.cite(stated[0])} {message}")
        named = [composition, *(composition_of(sheet, key) for key in _injected_keys(sheet))]
        refuse_condensation(named, sheet.value("initial.temperature"), TABULATED)
        return
    reference = sheet.value("fluid.reference_pressure")
    highest = max(TABULATED, 1.5 * reference, *sheet.every("bhp", "bhp_limit"))
    refuse_condensation([composition], sheet.value("initial.temperature"), highest)
    constants = ("density", "compressibility", "formation_volume_factor")
    if not sheet.mentions(_TABLE) and any(sheet.stated(f"fluid.gas.{name}") for name in constants):
        _derive_constants(sheet, composition, reference)
    else:
        _derive_table(sheet, composition, highest)


def _source(composition: Composition) -> str:
    return f"CoolProp, for {in_words(composition)} at initial.temperature"


def _derive_constants(sheet: Worksheet, composition: Composition, pressure: float) -> None:
    inputs = [COMPOSITION, "initial.temperature", "fluid.reference_pressure"]
    around = pressure * np.array([0.999, 1.0, 1.001])
    density, viscosity = gases.properties(composition, around, sheet.value("initial.temperature"))
    values = {"viscosity": viscosity[1], "compressibility": np.log(density[2] / density[0]) / np.ptp(around)}
    if not sheet.stated("fluid.gas.formation_volume_factor"):
        values["density"] = density[1]
    for name, value in values.items():
        sheet.derive(f"fluid.gas.{name}", float(value), _source(composition), using=inputs, unless_stated=True)


def _derive_table(sheet: Worksheet, composition: Composition, highest: float) -> None:
    temperature, key = sheet.value("initial.temperature"), f"{_TABLE}.pressure"
    if not sheet.mentions(_TABLE):
        inputs = ["fluid.reference_pressure", *sheet.ending_in("bhp", "bhp_limit")]
        rows = pressure_rows([composition], temperature, highest).tolist()
        sheet.derive(key, rows, "up to well above fluid.reference_pressure", using=inputs)
    if not sheet.stated(key):
        return
    density, viscosity = gases.properties(composition, sheet.get(key), temperature)
    columns = {
        "density": (density, f"{_TABLE}.formation_volume_factor"),
        "viscosity": (viscosity, "fluid.gas.viscosity"),
    }
    for name, (column, rival) in columns.items():
        own, inputs = f"{_TABLE}.{name}", [COMPOSITION, "initial.temperature", key]
        if not sheet.stated(rival) and not sheet.stated(own):
            sheet.derive(own, [float(f"{value:.6g}") for value in column], _source(composition), using=inputs)
        elif len(sheet.get(own) or ()) == len(column) and np.abs(sheet.get(own) / column - 1).max() > _ANOTHER_GAS:
            message = f"{sheet.cite(own)} is not that of {sheet.cite(COMPOSITION)}. Keep one of them."
            sheet.conflict(message, own, [COMPOSITION])


def water_with_named_gas(sheet: Worksheet, model: Model) -> None:
    """Start a gas that was said to be in place at connate water, and store one that no field holds in an aquifer."""
    if sheet.value(COMPOSITION) is None or not model.fluid.nonwetting or sheet.stated(_CONTACT):
        return
    if model.system == "compositional" or sheet.stated(_IN_PLACE):
        connate = float(model.tables[0].saturation[0])
        sheet.assume(_SATURATION, connate, "connate water, which does not flow")
    elif is_foreign_gas(sheet) and any(well.kind == "injector" for well in model.well_periods):
        sheet.assume(_SATURATION, 1.0, "an aquifer, since no field holds this gas by itself")


def is_foreign_gas(sheet: Values) -> bool:
    """Return whether the model's one gas is no natural gas, and nothing says that the reservoir holds any of it."""
    says_more = any(map(sheet.stated, (_IN_PLACE, _CONTACT, _SATURATION, "initial.gas_in_place")))
    if sheet.value("fluid.system") != "water_gas" or sheet.value(COMPOSITION) is None or says_more:
        return False
    return dict(composition_of(sheet, COMPOSITION)).get("methane", 0.0) <= 0.5


def injected_gas(sheet: Worksheet, prefix: str, stated_key: str | None) -> None:
    """Give the control under a prefix, whose kind and phase are known, the composition of the gas that it injects."""
    key = f"{prefix}.composition"
    if (sheet.value(f"{prefix}.kind"), sheet.value(f"{prefix}.phase")) != ("injector", "gas"):
        return
    sheet.copy(key, stated_key)
    if sheet.value("fluid.system") == "compositional" and sheet.value(f"{prefix}.control") != "shut":
        sheet.assume(key, sheet.value(COMPOSITION), "the reservoir's own gas, since no other was named", [COMPOSITION])


def surface_density_of(sheet: Values, prefix: str, usual: float) -> float:
    """Return the kg in a surface m³ of the control under a prefix: its own gas's if it names one, or else `usual`."""
    if sheet.value("fluid.system") != "compositional" or sheet.value(f"{prefix}.phase") != "gas":
        return usual
    if sheet.value(f"{prefix}.composition") is None:
        raise UnclearError(
            f"`{prefix}` produces a gas whose composition changes, so a mass does not fix its rate. Give a volume."
        )
    return gases.standard_density(composition_of(sheet, f"{prefix}.composition"))
