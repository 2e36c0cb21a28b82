"""The figure of a spec's fluid tables: its black oil with the curves of gas and oil, or its gas."""

import numpy as np
from matplotlib.figure import Figure

from jutulgpt.engines.packing import Floats
from jutulgpt.reporting.drawing.charts import POINTS, Chart, PlottedLine, chart_figure
from jutulgpt.reporting.drawing.style import INK, PHASE_COLOURS
from jutulgpt.reporting.units import Shown, Units, shown
from jutulgpt.runs.solved import Solved
from jutulgpt.spec.curves import Curves
from jutulgpt.spec.fluid_systems import BlackOil, Fluid
from jutulgpt.spec.fluids import AIR_DENSITY, AIR_MOLAR_MASS, GAS_CONSTANT
from jutulgpt.spec.keys import CATALOGUE, nest
from jutulgpt.spec.live_oil import along, oil_properties, saturated_ratio
from jutulgpt.spec.tables import sample
from jutulgpt.units.constants import ATMOSPHERE

_OIL, _GAS = PHASE_COLOURS["oil"], PHASE_COLOURS["gas"]


def figure(solved: Solved, units: Units) -> Figure | None:
    """Return the properties of the oil and the gas over the pressures of the run."""
    if not solved.value("fluid.gas.pvt.density") or not solved.result.times.size:
        return None
    fluid = Fluid.model_validate(_part(solved, "fluid"))
    highest = max(solved.case.pressure.max(), solved.result.fields["pressure"].max(initial=0.0))
    pressure = np.linspace(ATMOSPHERE, 1.15 * highest, 200)
    if not isinstance(fluid, BlackOil):
        return chart_figure("The gas, from the table that the simulator had", _gas(solved, fluid, pressure, units))
    charts = [*_oil(fluid, pressure, units), *_gas(solved, fluid, pressure, units), _curves(solved)]
    return chart_figure("The oil and the gas, from the tables that the simulator had", charts)


def _part(solved: Solved, prefix: str) -> dict[str, object]:
    """Return the spec's own values under a prefix, without those that an engine added to the ledger."""
    keys = {name: CATALOGUE.get(f"{prefix}.{name}") for name in solved.under(prefix)}
    own = [name for name, key in keys.items() if key and not key.input_only]
    return nest({name: solved.value(f"{prefix}.{name}") for name in own})


def _against_pressure(title: str, lines: list[PlottedLine], unit: Shown, units: Units) -> Chart:
    for line in lines:
        line.x, line.y = units["pressure"].of(line.x), unit.of(line.y)
    return Chart(unit.titled(title), units["pressure"].titled("Pressure"), lines)


def _oil(fluid: BlackOil, pressure: Floats, units: Units) -> list[Chart]:
    bubble_point = np.array([fluid.oil.bubble_point])
    pressure = np.union1d(pressure, bubble_point)
    richer = pressure[pressure >= bubble_point]
    states = [
        ("The initial oil", oil_properties(fluid, pressure), _OIL, "-"),
        ("Saturated", oil_properties(fluid, richer, saturated_ratio(fluid, richer)), _OIL, ":"),
        ("Bubble point", oil_properties(fluid, bubble_point), INK, POINTS),
    ]
    quantities = [
        ("Solution gas-oil ratio", "gas_oil_ratio", units["gas_oil_ratio"]),
        ("Oil formation volume factor", "volume_factor", units["fraction"]),
        ("Oil viscosity", "viscosity", units["viscosity"]),
    ]
    return [
        _against_pressure(
            title,
            [PlottedLine(label, oil.pressure, getattr(oil, name), ink, dashes) for label, oil, ink, dashes in states],
            unit,
            units,
        )
        for title, name, unit in quantities
    ]


def _gas(solved: Solved, fluid: Fluid, pressure: Floats, units: Units) -> list[Chart]:
    gas = fluid.stated_phases["gas"]
    assert gas.pvt
    molar_mass = gas.surface_density / AIR_DENSITY * AIR_MOLAR_MASS
    rows = np.array(gas.pvt.pressure)
    z = molar_mass * rows / (np.array(gas.pvt.density) * GAS_CONSTANT * solved.value("initial.temperature"))
    quantities = [("Gas z factor", z, shown("1")), ("Gas viscosity", np.array(gas.pvt.viscosity), units["viscosity"])]
    return [
        _against_pressure(title, [PlottedLine("", pressure, along(pressure, rows, column), _GAS)], unit, units)
        for title, column, unit in quantities
    ]


def _curves(solved: Solved) -> Chart:
    curves = sample(Curves.model_validate(_part(solved, "curves"))).with_gas
    assert curves
    lines = [
        PlottedLine("Oil", curves.saturation, curves.oil, _OIL),
        PlottedLine("Gas", curves.saturation, curves.gas, _GAS),
    ]
    if curves.imbibition is not None:
        lines.append(PlottedLine("Gas, on imbibition", curves.saturation, curves.imbibition, _GAS, "--"))
    return Chart("Relative permeability at connate water", "Gas saturation", lines, from_zero=True)
