"""Sentences that are computed from a run's results."""

from collections.abc import Iterator

from jutulgpt.checks.boundaries import PLUME_SATURATION
from jutulgpt.engines.case import Case
from jutulgpt.engines.result import Result
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import counted, listed, metric_text, number, percentage, quantity
from jutulgpt.runs import flows
from jutulgpt.runs.exports import date_at
from jutulgpt.runs.metrics import BREAKTHROUGHS, recovered_component
from jutulgpt.runs.record import Run
from jutulgpt.runs.states import initial_mean_pressure

_ARRIVALS: dict[flows.Breakthrough, tuple[str, str]] = {
    "water": ("Water", f"the water cut has risen by {flows.WATER_CUT_RISE * 100:g} percentage point"),
    "gas": ("Gas", f"the gas-liquid ratio has risen by {flows.GAS_RATIO_RISE * 100:g} %"),
    "thermal": ("Cooled water", f"the produced water has cooled by {flows.COOLING:g} K"),
}


def statements(run: Run) -> list[str]:
    if run.case is None or run.result is None or not run.result.times.size:
        return []
    return list(_Account(run.case, run.result, run.header.metrics, Units(run.ledger)).sentences())


class _Account:
    def __init__(self, case: Case, result: Result, metrics: dict[str, float], units: Units) -> None:
        self.case, self.result, self.metrics, self.units = case, result, metrics, units

    def sentences(self) -> Iterator[str]:
        for part in (self.extent, self.storage, self.volumes, self.arrivals, self.heat, self.pressure):
            yield from part()

    def text(self, name: str) -> str:
        return metric_text(name, self.metrics[name], self.units)

    def has(self, *names: str) -> bool:
        return all(name in self.metrics for name in names)

    def when(self, time: float) -> str:
        date = date_at(self.case, time)
        return quantity(time, self.units["time"], 3) + (f" ({date.date().isoformat()})" if date else "")

    def extent(self) -> Iterator[str]:
        if (end := float(self.result.times[-1])) < self.case.duration * (1 - 1e-6):
            yield f"Only {self.when(end)} of {self.when(self.case.duration)} were solved; all below stops there."

    def volumes(self) -> Iterator[str]:
        duration = quantity(self.result.times[-1], self.units["time"], 3)
        component = recovered_component(self.result)
        if self.has("recovery_factor", produced := f"{component}_produced"):
            recovery = f"a recovery factor of {self.text('recovery_factor')}"
            yield f"The wells produce {self.text(produced)} of {component} in {duration}: {recovery}."
        fluids = [phase for phase in flows.PHASES if self.metrics.get(f"{phase}_injected")]
        if fluids and not self.has("co2_injected"):
            amounts = listed([f"{self.text(f'{phase}_injected')} of {phase}" for phase in fluids])
            volumes = self.metrics.get("pore_volumes_injected")
            share = "" if volumes is None else f": {percentage(volumes)} of the pore volume at reservoir conditions"
            yield f"The wells inject {amounts}{share}."
        if (cycled := self.metrics.get("gas_produced")) and fluids == ["gas"] and not self.metrics.get("oil_produced"):
            returned = percentage(cycled / self.metrics["gas_injected"])
            yield f"They produce {self.text('gas_produced')} of gas, which is {returned} of the gas injected."

    def arrivals(self) -> Iterator[str]:
        for kind, name in BREAKTHROUGHS.items():
            if self.has(name) and (times := flows.breakthroughs(self.result, kind)):
                first, (what, sign) = min(times, key=times.__getitem__), _ARRIVALS[kind]
                others = f" It reaches {counted(len(times) - 1, 'other well')} later." if len(times) > 1 else ""
                yield f"{what} breaks through at {first} after {self.when(times[first])}, when {sign}.{others}"
        if self.has("water_cut") and (self.metrics.get("water_injected") or self.metrics["water_cut"] > 1e-4):
            yield f"The field's water cut ends at {self.text('water_cut')}."

    def heat(self) -> Iterator[str]:
        if self.has("heat_produced", "production_temperature"):
            reference = quantity(flows.reference_temperature(self.case), self.units["temperature"])
            yield (
                f"The wells produce {self.text('heat_produced')} of heat above {reference}, counted at "
                f"{number(flows.heat_capacity(self.case))} J/kg/K. "
                f"Production ends at {self.text('production_temperature')}."
            )

    def storage(self) -> Iterator[str]:
        if not self.has("co2_injected", "co2_escaped"):
            return
        fates = ("mobile", "trapped", "dissolved", *(["produced"] if self.metrics.get("co2_produced") else []))
        parts = [f"{self.text(f'co2_{fate}')} {fate}" for fate in fates if self.has(f"co2_{fate}")]
        parts.append(f"{self.text('co2_escaped')} escaped through the boundaries")
        yield f"Of {self.text('co2_injected')} of CO2 injected, the run ends with {listed(parts)}."
        if self.has("co2_in_place.above_seal"):
            yield f"At the end, {self.text('co2_in_place.above_seal')} of CO2 lie above the seal."
        if self.metrics.get("co2_escaped.above_seal"):
            gone = self.text("co2_escaped.above_seal")
            yield f"Another {gone} left the model from there, so {self.text('co2_leaked')} have leaked in all."
        if self.has("plume_extent"):
            area = f" and covers {self.text('plume_area')}" if self.has("plume_area") else ""
            edge = f"gas saturation above {PLUME_SATURATION:g}"
            yield f"The plume ({edge}) reaches {self.text('plume_extent')} from the nearest injector{area}."

    def pressure(self) -> Iterator[str]:
        if self.has("mean_pressure", "peak_pressure", "peak_pressure_rise"):
            start = quantity(initial_mean_pressure(self.case), self.units["pressure"])
            rise = f", and the greatest rise in a cell is {self.text('peak_pressure_rise')}"
            yield (
                f"The mean pressure goes from {start} to {self.text('mean_pressure')}. The highest in any cell or "
                f"well is {self.text('peak_pressure')}{rise if self.metrics['peak_pressure_rise'] else ''}."
            )
