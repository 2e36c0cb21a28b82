"""Well and field curves against time."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from jutulgpt.engines.case import Case, PhaseName
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import Result
from jutulgpt.reporting.drawing.charts import Chart, PlottedLine, chart_figure
from jutulgpt.reporting.drawing.style import INK, PHASE_COLOURS, ROLE_COLOURS, SERIES
from jutulgpt.reporting.drawing.views import perforations, well_role
from jutulgpt.reporting.units import Units
from jutulgpt.runs.flows import PHASES, Flows, heat_rate, production_temperature, reference_temperature
from jutulgpt.runs.metrics import metric
from jutulgpt.runs.states import BELOW_SEAL, initial_mean_pressure, regions
from jutulgpt.runs.storage import CO2_STATES

_DASHES = ("-", "--", "-.", ":")


class Curve(NamedTuple):
    """Values against time, in SI units. `kind` is a kind of quantity that `Units` knows."""

    kind: str
    times: Floats
    values: Floats

    def line(self, label: str, units: Units, colour: str, dashes: str = "-") -> PlottedLine:
        x, y = units["time"].of(self.times), units[self.kind].of(self.values)
        return PlottedLine(label, x, y, colour, dashes, stepped=self.kind.endswith("rate") or self.kind == "power")


def _chart(title: str, kind: str, lines: list[PlottedLine], units: Units) -> Chart:
    from_zero = kind not in ("pressure", "temperature")
    return Chart(units[kind].titled(title), units["time"].titled("Time"), lines, from_zero)


def _fluid(phase: PhaseName) -> str:
    return "gas" if phase == "gas" else "liquid"


def _from_start(kind: str, times: Floats, values: Floats, first: float = 0.0) -> Curve:
    return Curve(kind, np.append(0.0, times), np.append(first, values))


def _flowing(flows: Flows) -> list[tuple[PhaseName, str, Floats]]:
    """Return each phase and direction that has more than a trace of flow, with its rates."""
    every = [(phase, side, getattr(flows, side)[phase]) for side in ("produced", "injected") for phase in PHASES]
    most = max(np.nanmax(rate, initial=0) for _, _, rate in every)
    return [(phase, side, rate) for phase, side, rate in every if (rate > 1e-9 * most).any()]


def _mean_pressure(case: Case, result: Result) -> Curve:
    return _from_start("pressure", result.times, result.mean_pressure, initial_mean_pressure(case))


def _shut_in_pressure(case: Case, result: Result, name: str) -> Curve | None:
    """Return the build-up or fall-off in the well's first cell, at the report times."""
    cells, history = perforations(case).get(name), result.wells[name]
    if cells is None or "pressure" not in result.fields or "shut" not in history.control:
        return None
    steps = np.searchsorted(result.times, result.field_times * (1 - 1e-9)).clip(max=result.times.size - 1)
    is_shut = np.array(history.control)[steps] == "shut"
    return Curve("pressure", result.field_times, np.where(is_shut, result.fields["pressure"][:, cells[0]], np.nan))


def _co2_curves(case: Case, result: Result) -> dict[str, Curve]:
    held = {name: result.fields[name] for name in CO2_STATES if name in result.fields and result.field_times.size}
    curves = {metric(name).title: values.sum(axis=1) for name, values in held.items()}
    # What lies below the seal would dwarf any leak.
    leaks = {region: cells for region, cells in regions(case).items() if held and region != BELOW_SEAL}
    for region, cells in leaks.items():
        curves[metric(f"co2_in_place.{region}").title] = sum(values[:, cells].sum(axis=1) for values in held.values())
    kind = "large_mass" if max((values.max() for values in curves.values()), default=0) >= 1e8 else "mass"
    return {title: Curve(kind, result.field_times, values) for title, values in curves.items()}


def field_curves(case: Case, result: Result) -> dict[str, Curve]:
    """Return the whole field's curves by title, the most important first."""
    flows, times = Flows.of(result), result.times
    flowing = _flowing(flows)
    produced = [phase for phase, side, _ in flowing if side == "produced"]
    curves = dict(list(_co2_curves(case, result).items())[:5])
    if case.thermal and produced:
        curves["Production temperature"] = Curve("temperature", times, production_temperature(result))
    for phase in produced[:1]:
        curves[f"{phase.capitalize()} production rate"] = Curve(f"{_fluid(phase)}_rate", times, flows.produced[phase])
    for phase, side, rate in flowing:
        curves[f"{phase.capitalize()} {side}"] = _from_start(_fluid(phase), times, flows.cumulative(rate))
    if "oil" in produced and "water" in produced:
        curves["Water cut"] = Curve("fraction", times, flows.water_cut)
    if "oil" in produced and "gas" in produced:
        curves["Gas-oil ratio"] = Curve("gas_oil_ratio", times, flows.gas_oil_ratio)
    return curves | {"Mean pressure": _mean_pressure(case, result)}


def overlay_figure(solved: Mapping[str, tuple[Case, Result]], units: Units) -> Figure:
    """Return a figure of several runs' field curves, in one colour for each run."""
    every = {label: field_curves(case, result) for label, (case, result) in solved.items()}
    kinds = {title: curve.kind for curves in every.values() for title, curve in curves.items()}
    charts = []
    for title, kind in kinds.items():
        lines = [
            curves[title]
            ._replace(kind=kind)
            .line(label, units, SERIES[place % len(SERIES)], _DASHES[place % len(_DASHES)])
            for place, (label, curves) in enumerate(every.items())
            if title in curves
        ]
        charts.append(_chart(title, kind, lines, units))
    return chart_figure("Field curves. Volumes and rates are at the surface.", charts)


def well_figure(
    case: Case, result: Result, units: Units, more: Iterable[Chart] = (), marks: Sequence[tuple[float, str]] = ()
) -> Figure:
    with np.errstate(all="ignore"):
        charts = [*_co2_charts(case, result, units), *_field_charts(result, units), *_well_charts(case, result, units)]
    caption = "Curves over the solver's own steps."
    if result.wells:
        caption += " Volumes and rates are at the surface."
    if marks:
        caption += " Dashed upright lines mark the times in the table of events."
    return chart_figure(caption, [*charts, *more], marks)


def _co2_charts(case: Case, result: Result, units: Units) -> list[Chart]:
    curves = list(_co2_curves(case, result).items())
    by_state = [(title.removeprefix("CO2 "), curve) for title, curve in curves if "(" not in title]
    by_region = [(title.partition("(")[2][:-1], curve) for title, curve in curves if "(" in title]
    return [
        _chart(
            title,
            part[0][1].kind,
            [c.line(name, units, hue) for (name, c), hue in zip(part, SERIES, strict=False)],
            units,
        )
        for title, part in (("CO2 in the model", by_state), ("CO2 by region", by_region))
        if part
    ]


def _field_charts(result: Result, units: Units) -> list[Chart]:
    flows, charts = Flows.of(result), []
    for fluid in ("liquid", "gas"):
        rates, totals = [], []
        for phase, side, rate in _flowing(flows):
            if _fluid(phase) == fluid:
                look = (f"{phase} {side}", units, PHASE_COLOURS[phase], "--" if side == "injected" else "-")
                rates.append(Curve(f"{fluid}_rate", result.times, rate).line(*look))
                totals.append(_from_start(fluid, result.times, flows.cumulative(rate)).line(*look))
        if rates:
            charts.append(_chart(f"Field {fluid} rates", f"{fluid}_rate", rates, units))
            charts.append(_chart(f"Cumulative {fluid}", fluid, totals, units))
    return charts


def _well_charts(case: Case, result: Result, units: Units) -> list[Chart]:
    roles = {name: well_role(case, name) for name in result.wells}
    # Injectors come first, so that the one of a pair is blue.
    flows = {name: Flows.of(result, [name]) for name in sorted(roles, key=roles.__getitem__)}
    produced = [phase for phase, side, _ in _flowing(Flows.of(result)) if side == "produced"]
    producers = [name for name in flows if flows[name].producing.any()]

    def chart(title: str, kind: str, values: Mapping[str, Floats]) -> Chart:
        lines = []
        for place, name in enumerate(flows):
            if name in values:
                # Too many wells for a legend are told apart by role alone.
                few = len(flows) <= len(SERIES)
                label, colour = (name, SERIES[place]) if few else (f"{roles[name]} wells", ROLE_COLOURS[roles[name]])
                lines.append(Curve(kind, result.times, values[name]).line(label, units, colour))
        return _chart(title, kind, lines, units)

    bhp = {name: history.while_open(history.bhp) for name, history in result.wells.items()}
    charts = [chart("Bottom-hole pressure" if bhp else "Pressure", "pressure", bhp)]
    for place, name in enumerate(flows if len(flows) <= len(SERIES) else ()):
        if curve := _shut_in_pressure(case, result, name):
            charts[0].lines.append(curve.line("rock, while shut", units, SERIES[place], "--"))
    charts[0].lines.append(_mean_pressure(case, result).line("reservoir mean", units, INK, ":"))
    if len(producers) > 1 and produced:
        rates = {name: flows[name].produced[produced[0]] for name in producers}
        charts.append(chart(f"{produced[0].capitalize()} rate by well", f"{_fluid(produced[0])}_rate", rates))
    if "oil" in produced and "water" in produced:
        charts.append(chart("Water cut", "fraction", {name: flows[name].water_cut for name in producers}))
    if "oil" in produced and "gas" in produced:
        charts.append(chart("Gas-oil ratio", "gas_oil_ratio", {name: flows[name].gas_oil_ratio for name in producers}))
    temperatures = {n: h.while_open(h.temperature) for n, h in result.wells.items() if h.temperature is not None}
    if case.thermal and temperatures:
        charts.append(chart("Well temperature", "temperature", temperatures))
    if case.thermal and temperatures and producers:
        above = f"{units['temperature'].of(reference_temperature(case)):.0f} {units['temperature'].label}"
        heat = Curve("power", result.times, heat_rate(case, result)).line("", units, SERIES[1])
        charts.append(_chart(f"Heat produced above {above}", "power", [heat], units))
    return charts
