"""A result, put together from the solver's own steps as they are made."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from jutulgpt.engines.jutuldarcy.audit import mixtures
from jutulgpt.engines.jutuldarcy.audit.aquifers import AquiferInflux
from jutulgpt.engines.jutuldarcy.audit.capture import RESERVOIR, Capture
from jutulgpt.engines.jutuldarcy.audit.controls import holding, kind_of
from jutulgpt.engines.jutuldarcy.audit.management import ManagedWells, is_managed
from jutulgpt.engines.jutuldarcy.audit.messages import Node, floats
from jutulgpt.engines.packing import Floats, Singles
from jutulgpt.engines.result import Balance, Densities, Effort, Result, WellHistory, density_reports

_CO2 = 1
"""This is the row of CO2 among the components, and of its own phase among the phases."""
_LIGHTEST_LIQUID = 100.0
_SEALED = 1e-6
"""A mask up to this closes a perforation."""


@dataclass
class _WellStep:
    bhp: float
    rates: Floats
    mass_rate: float
    temperature: float | None
    control: str


@dataclass
class _Step:
    dt: float
    wells: dict[str, _WellStep]
    mean_pressure: float
    fields: dict[str, Floats] | None
    densities: Singles | None


class History:
    def __init__(self, capture: Capture) -> None:
        self._capture = capture
        self._started = time.perf_counter()
        self._steps: list[_Step] = []
        self._masses: dict[str, Floats] = {}
        self._flows = {
            name: np.zeros(len(capture.components)) for name in ("injected", "produced", "inflow", "outflow")
        }
        self._boundary_outflow = np.zeros((len(capture.components), len(capture.initial("Pressure"))))
        self._reloaded = False
        self._reports = 0
        self._streams = mixtures.Streams(capture)
        self._influx = AquiferInflux(capture)
        self._managed = ManagedWells(capture) if is_managed(capture) else None
        self.effort = Effort()
        self.time = 0.0

    def add(self, step: Node) -> None:
        self.effort.iterations += step["iterations"]
        if "initial_masses" in step:
            self._masses = dict.fromkeys(("initial", "final"), floats(step["initial_masses"]).copy())
        if not step["done"]:
            self.effort.cuts += 1
            return
        if self._managed:
            self._managed.add(step)
        self.time += step["dt"]
        self._steps.append(self._read_step(step))
        for name in self._stopped_wells(step):
            self._steps[-1].wells[name].control = "stopped"
        self._reports += "fields" in step
        self._masses["final"] = floats(step["masses"]).copy()
        for name, well in step["wells"].items():
            self._streams.add_well(name, well, _component_rates(well), self._steps[-1].wells[name].rates)
        self._streams.end_step(step)
        for well in step["wells"].values():
            flow = _component_rates(well) * step["dt"]
            self._flows["injected"] += np.maximum(flow, 0)
            self._flows["produced"] += np.maximum(-flow, 0)
        self._influx.add(step["flows"])
        for force in step["flows"]:
            self._add_external_flow(force, step["dt"])

    def _stopped_wells(self, step: Node) -> Iterator[str]:
        """Yield the wells that are shut at the surface, with a mask that keeps their perforations open."""
        forces = self._capture.forces_of_steps[min(self._reports, len(self._capture.dt) - 1)]
        for name in step["wells"]:
            live = step.get("in_force", {}).get(name)
            control, mask = (live["control"], live["mask"]) if live else (forces.control(name), forces.mask(name))
            if kind_of(control) == "shut" and mask is not None and floats(mask).max() > _SEALED:
                yield name

    def _add_external_flow(self, force: Node, dt: float) -> None:
        """Add what one kind of boundary or source took from its cells, or gave them, in one step."""
        leaving = floats(force["leaving"]) * dt
        outflow = np.maximum(leaving, 0)
        self._flows["inflow"] += np.maximum(-leaving, 0).sum(axis=1)
        self._flows["outflow"] += outflow.sum(axis=1)
        if force["part"] == RESERVOIR and force["kind"] == "bc":
            self._boundary_outflow[:, floats(force["cells"]).astype(int) - 1] += outflow

    def add_reloaded(self, steps: list[Node]) -> None:
        """Report steps from an earlier run, which come before the solved ones and have no part in the balance."""
        self._reloaded = bool(steps)
        self._steps[:0] = map(self._read_step, steps)
        if steps and not self._masses:
            self._masses = dict.fromkeys(("initial", "final"), self._capture.initial("TotalMasses").sum(axis=1))

    def result(self) -> Result:
        steps, capture = self._steps, self._capture
        reports = [step.fields for step in steps if step.fields is not None]
        times = np.cumsum([step.dt for step in steps])
        is_open = any(forces.open_faces for forces in capture.forces)
        self.effort.seconds = time.perf_counter() - self._started
        result = Result(
            times=times,
            wells={name: self._well_history([step.wells[name] for step in steps]) for name in capture.wells},
            mean_pressure=[step.mean_pressure for step in steps],
            balances={
                name: Balance(**{term: float(values[row]) for term, values in (self._masses | self._flows).items()})
                for row, name in enumerate(capture.components if self._masses else [])
            },
            field_times=times[[step.fields is not None for step in steps]] if steps else times,
            fields={
                name: np.array([report[name] for report in reports])
                for name in (reports[0] if reports else [])
                if all(name in report for report in reports)
            },
            densities=self._densities([step.densities for step in steps if step.fields is not None]),
            boundary_outflow=dict(zip(capture.components, self._boundary_outflow, strict=True)) if is_open else {},
            aquifer_influx=self._influx.rates,
            effort=self.effort,
            reloaded=self._reloaded,
        )
        if self._reloaded:
            return result
        return self._streams.added_to(self._managed.added_to(result) if self._managed else result)

    def _densities(self, of_reports: list[Singles | None]) -> Densities | None:
        """Return those of the densities that a result keeps. A reloaded step has none."""
        phases = self._capture.phases
        wanted = density_reports(len(of_reports), len(phases) * len(self._capture.grid.volumes))
        kept = {report: values for report in wanted if (values := of_reports[report]) is not None}
        by_phase = {name: [values[row] for values in kept.values()] for row, name in enumerate(phases)}
        return Densities(reports=list(kept), phases=by_phase) if kept else None

    def _well_history(self, steps: list[_WellStep]) -> WellHistory:
        return WellHistory(
            bhp=[step.bhp for step in steps],
            rates={phase: [step.rates[row] for step in steps] for row, phase in enumerate(self._capture.phases)},
            mass_rate=[step.mass_rate for step in steps],
            temperature=[step.temperature for step in steps] if self._capture.thermal else None,
            control=[step.control for step in steps],
        )

    def _read_step(self, step: Node) -> _Step:
        mean = step["mean_pressure"]
        if mean is None:
            mean = np.average(step["fields"]["Pressure"], weights=self._capture.initial("FluidVolume"))
        wells = {
            name: _WellStep(
                well["bhp"],
                self._phase_rates(well),
                _mass_rate(well),
                well["temperature"],
                holding(well["control"], self._capture),
            )
            for name, well in step["wells"].items()
        }
        if "fields" not in step:
            return _Step(step["dt"], wells, float(mean), None, None)
        densities = step["fields"].get("PhaseMassDensities")
        densities = None if densities is None else np.array(densities, dtype=np.float32)
        return _Step(step["dt"], wells, float(mean), self._fields(step), densities)

    def _phase_rates(self, well: Node) -> Floats:
        """Return a well's phase rates. An injector's go by its mixture, as the simulator books all to one phase."""
        capture, control = self._capture, well["control"]
        if capture.has_water_apart and kind_of(control) == "injector":
            return mixtures.water_and_gas_rates(_mass_rate(well), _mixture(well), control["mixture_density"])
        by_component = capture.physics != "compositional"
        if kind_of(control) == "injector":
            shares = _mixture(well) / capture.surface_densities if by_component else floats(well["surface_fractions"])
            rates: Floats = _mass_rate(well) / control["mixture_density"] * shares / shares.sum()
        elif capture.physics == "co2_brine":
            # Its surface flash for K-values takes mole fractions for volume fractions.
            rates = _component_rates(well) / capture.surface_densities
        elif well["phase_rates"] is not None:
            rates = floats(well["phase_rates"]) * control.get("factor", 1.0)
        else:
            shares = floats(well["surface_fractions"])
            rates = _mass_rate(well) * shares / (shares @ floats(well["surface_densities"]))
        return rates if by_component or capture.has_water_apart else self._light_liquid_as_gas(rates, well)

    def _light_liquid_as_gas(self, rates: Floats, well: Node) -> Floats:
        """Return the rates with a liquid that is as thin as a gas counted as gas. A surface flash calls CO2 liquid."""
        oil, gas = self._capture.phases.index("oil"), self._capture.phases.index("gas")
        if well["surface_densities"][oil] < _LIGHTEST_LIQUID:
            rates = rates.copy()
            rates[gas], rates[oil] = rates[gas] + rates[oil], 0.0
        return rates

    def _fields(self, step: Node) -> dict[str, Floats]:
        capture = self._capture
        state = {name: floats(values) for name, values in step["fields"].items() if values is not None}
        fields = {"pressure": state["Pressure"]}
        if len(capture.phases) == 1:
            fields[f"{capture.phases[0]}_saturation"] = np.ones_like(state["Pressure"])
        elif "Saturations" in state:
            fields |= {f"{name}_saturation": state["Saturations"][row] for row, name in enumerate(capture.phases)}
        if capture.thermal:
            fields["temperature"] = state["Temperature"]
        if capture.physics == "compositional" and "OverallMoleFractions" in state:
            fields |= mixtures.mole_fraction_fields(capture, state["OverallMoleFractions"])
        if "TracerConcentrations" in state:
            fields |= mixtures.tracer_fields(capture, state["TracerConcentrations"])
        if "immobile_gas" in step:
            fields |= _co2_inventory(state, floats(step["immobile_gas"]))
        # A view would keep the whole message alive.
        return {name: values.copy() for name, values in fields.items()}


def _mass_rate(well: Node) -> float:
    return float(well["mass_rate"] * well["control"].get("factor", 1.0))


def _mixture(well: Node) -> Floats:
    mixture = floats(well["control"].get("injection_mixture", well["mixture"]))
    shares: Floats = mixture / (mixture.sum() or 1.0)
    return shares


def _component_rates(well: Node) -> Floats:
    return _mass_rate(well) * _mixture(well)


def _co2_inventory(state: dict[str, Floats], immobile: Floats) -> dict[str, Floats]:
    in_full_pores = state["PhaseMassDensities"][_CO2] * state["FluidVolume"]
    if "VaporMassFractions" in state:
        in_full_pores = in_full_pores * state["VaporMassFractions"][_CO2]
    total = state["TotalMasses"][_CO2]
    free = np.clip(in_full_pores * state["Saturations"][_CO2], 0, total)
    trapped = np.minimum(in_full_pores * immobile, free)
    return {"co2_mobile": free - trapped, "co2_trapped": trapped, "co2_dissolved": total - free}
