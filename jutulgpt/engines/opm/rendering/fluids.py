"""Fluid properties, saturation tables and the initial state."""

from collections.abc import Iterator

import numpy as np

from jutulgpt.engines.opm.rendering.text import cell_array, keyword, tables
from jutulgpt.spec import brine
from jutulgpt.spec.arrays import Arrays
from jutulgpt.spec.fluid_systems import BlackOil
from jutulgpt.spec.live_oil import whole_table
from jutulgpt.spec.model import Spec
from jutulgpt.spec.phases import Phase, PhaseName
from jutulgpt.spec.tables import curve_tables, pvt_table
from jutulgpt.units.constants import BAR, CENTIPOISE, ZERO_CELSIUS

_SATURATIONS = {"water": "SWAT", "gas": "SGAS"}
"""Oil fills the rest of the pores."""
_ROWS_BETWEEN = 8
"""Flow interpolates 1/(B·viscosity) where a spec interpolates viscosity. More rows close the gap."""


def switches(spec: Spec) -> list[str]:
    """Return the keywords of RUNSPEC that turn the fluid's phases and physics on."""
    physics = {"co2_brine": ["CO2STORE"], "black_oil": ["DISGAS"]}.get(spec.fluid.system, [])
    return [*(name.upper() for name in spec.fluid.phases), *physics]


def table_sizes(spec: Spec) -> list[int]:
    """Return the record of TABDIMS, whose last item is the number of gas-oil ratios."""
    saturation = saturation_tables(spec)
    rows = max((len(table[0]) for table in (*saturation, *_gas_tables(spec))), default=2)
    ratios = [len(whole_table(spec.fluid))] if isinstance(spec.fluid, BlackOil) else []
    return [max(len(saturation), 1), 1, rows, 10_000, len(spec.regions) + 1, *ratios]


def dissolution(spec: Spec) -> str:
    """Return the keyword of SCHEDULE that keeps free gas out of undersaturated oil, if the spec asks for that."""
    if isinstance(spec.fluid, BlackOil) and not spec.fluid.redissolution:
        return keyword("DRSDT", "Free gas does not dissolve", [0, "ALL"])
    return ""


def properties(spec: Spec) -> Iterator[str]:
    fluid = spec.fluid
    if fluid.system == "co2_brine":
        yield from _brine(fluid.salinity, spec.initial.temperature)
    else:
        surface: dict[str, float] = {name: phase.surface_density for name, phase in fluid.phases.items()}
        densities = [surface.get(name) for name in ("oil", "water", "gas")]
        yield keyword("DENSITY", "Oil, water and gas at the surface, kg/m3", densities)
        yield from (_pvt(spec, name, phase) for name, phase in fluid.stated_phases.items())
    rock = [fluid.reference_pressure / BAR, spec.rock.compressibility * BAR]
    yield keyword("ROCK", "Reference pressure in bar, pore compressibility in 1/bar", rock)
    celsius = spec.initial.temperature - ZERO_CELSIUS
    yield keyword("RTEMP", "Temperature in degrees Celsius, which stays constant", [celsius])


def _brine(salinity: float, temperature: float) -> Iterator[str]:
    """Yield the brine's salt and what that adds to the viscosity, since Flow's own is up to a fifth too high."""
    about = f"Mole fraction of NaCl in the brine, which is a mass fraction of {salinity:g}"
    yield keyword("SALTMF", about, [brine.mole_fraction(salinity)])
    yield keyword("CNAMES", "The components that VISCAQA lists", ["H2O", "CO2", "NACL"])
    exponent = float(np.log10(brine.viscosity_factor(temperature, salinity))) / salinity if salinity else 0.0
    about = "Brine's viscosity is water's times 10^(a * mass fraction of NaCl), with a from Mao and Duan (2009)"
    yield keyword("VISCAQA", about, [0, 0, 0, 0, 0, 0, exponent, 0, 0])


def _pvt(spec: Spec, name: PhaseName, phase: Phase) -> str:
    reference = spec.fluid.reference_pressure
    if isinstance(spec.fluid, BlackOil) and name == "oil":
        return _live_oil(spec.fluid)
    if name != "gas" and phase.pvt is None:
        return keyword(
            "PVTW" if name == "water" else "PVCDO",
            f"The {name} at a reference pressure: bar, formation volume factor, 1/bar, cP, viscosibility",
            [
                reference / BAR,
                phase.surface_density / phase.density,
                phase.compressibility * BAR,
                phase.viscosity / CENTIPOISE,
                0,
            ],
        )
    table = pvt_table(spec, name)
    rows = len(table.pressure)
    fine = np.linspace(0, rows - 1, (rows - 1) * (_ROWS_BETWEEN if np.ptp(table.viscosity) else 1) + 1)
    pressure = np.interp(fine, np.arange(rows), table.pressure)
    # Two close rows state the density and compressibility at the reference pressure.
    close = reference * np.array([1, 1 + 1e-4])
    pressure = np.union1d(pressure[~np.isclose(pressure, reference, rtol=1e-3, atol=0)], close)
    density = np.interp(pressure, table.pressure, table.density)
    density[np.isin(pressure, close)] = phase.density * (1 + phase.compressibility * (close - reference))
    # Flow insists that the density rises from row to row.
    rise = 1 + 1e-11 * np.arange(pressure.size)
    density = np.maximum.accumulate(density / rise) * rise
    viscosity = np.interp(pressure, table.pressure, table.viscosity)
    columns = pressure / BAR, phase.surface_density / density, viscosity / CENTIPOISE
    about = f"The {name}: pressure in bar, formation volume factor, viscosity in cP"
    return tables("PVDG" if name == "gas" else "PVDO", about, [columns])


def _live_oil(fluid: BlackOil) -> str:
    records = []
    for oil in whole_table(fluid):
        rows = zip(oil.pressure / BAR, oil.volume_factor, oil.viscosity / CENTIPOISE, strict=True)
        lines = ("".join(f"{value:<20.12g}" for value in row).rstrip() for row in rows)
        records.append(f"  {oil.gas_oil_ratio[0]:<20.12g}" + f"\n{'':22}".join(lines) + " /\n")
    about = "The oil: dissolved gas in Sm3/Sm3, then from its bubble point up: bar, formation volume factor, cP"
    return f"PVTO\n-- {about}\n{''.join(records)}/\n"


def _gas_tables(spec: Spec) -> list[tuple[np.ndarray, ...]]:
    """Return the columns of SGOF for each table of `saturation_tables`, or nothing for fewer than three phases."""
    sampled = [table.with_gas for table in curve_tables(spec) if table.with_gas]
    gas = [(table, table.gas) for table in sampled]
    if any(table.imbibition is not None for table in sampled):
        gas += [(table, table.gas if table.imbibition is None else table.imbibition) for table in sampled]
    return [(table.saturation, column, table.oil, table.capillary_pressure / BAR) for table, column in gas]


def saturation_tables(spec: Spec) -> list[tuple[np.ndarray, ...]]:
    """Return the columns of each table: water saturation, krw, kr of oil or gas, and capillary pressure in bar.

    With hysteresis, an imbibition table for each region follows the drainage tables.
    """
    sampled = curve_tables(spec)
    nonwetting = [(table, table.nonwetting) for table in sampled]
    if any(table.has_hysteresis for table in sampled):
        nonwetting += [(table, table.nonwetting if table.imbibition is None else table.imbibition) for table in sampled]
    return [
        tuple(np.array([table.saturation, table.water, other, np.divide(table.capillary_pressure, BAR)]))
        for table, other in nonwetting
    ]


def curves(spec: Spec) -> Iterator[str]:
    each = saturation_tables(spec)
    if len(each) > len(curve_tables(spec)):
        about = "Killough's hysteresis, on the relative permeability of the oil or gas alone"
        yield keyword("EHYSTR", about, [None, 2, None, 0.1, "KR"])
    if spec.fluid.nonwetting == "oil":
        yield tables("SWOF", "Water saturation, krw, kro, capillary pressure in bar", each)
    if isinstance(spec.fluid, BlackOil):
        yield tables("SGOF", "Gas saturation, krg, kro at connate water, capillary pressure in bar", _gas_tables(spec))
        if spec.fluid.three_phase_model != "saturation_weighted":
            yield f"{spec.fluid.three_phase_model.upper()}\n"
    elif spec.fluid.nonwetting == "gas":
        by_gas = [(1 - water[::-1], krg[::-1], krw[::-1], pc[::-1]) for water, krw, krg, pc in each]
        yield tables("SGWFN", "Gas saturation, krg, krw, capillary pressure in bar", by_gas)


def initial_state(spec: Spec, arrays: Arrays) -> Iterator[str]:
    about = f"Pressure of the {spec.fluid.reference_phase}, bar ({spec.initial.state})"
    yield cell_array("PRESSURE", about, arrays.nonwetting_pressure / BAR, arrays.actnum)
    saturations = spec.fluid.saturations(arrays.water_saturation, arrays.gas_saturation)
    for name, saturation in saturations.items():
        if name in _SATURATIONS and len(saturations) > 1:
            yield cell_array(_SATURATIONS[name], f"{name.capitalize()} saturation", saturation, arrays.actnum)
    if arrays.gas_oil_ratio is not None:
        yield cell_array("RS", "Gas dissolved in the oil, Sm3/Sm3", arrays.gas_oil_ratio, arrays.actnum)
