"""The neutral result, from Flow's summary and restart files."""

from collections.abc import Iterator

import numpy as np
from opm.io.ecl import ESmry

from jutulgpt.engines.case import Case, Phase, PhaseName
from jutulgpt.engines.decks.ledger import AQUIFERS
from jutulgpt.engines.decks.schedule import Schedule
from jutulgpt.engines.decks.units import Quantity
from jutulgpt.engines.opm.boundaries import outer_faces, source_masses
from jutulgpt.engines.opm.grid import active_cells
from jutulgpt.engines.opm.outputs import Arrays, Outputs, volume_of
from jutulgpt.engines.opm.phases import absent_phases
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import Balance, Effort, Result, WellHistory
from jutulgpt.ledger.findings import Finding, error

_MODES = {0: "shut", 1: "oil_rate", 2: "water_rate", 3: "gas_rate", 4: "liquid_rate", 5: "reservoir_rate", 7: "bhp"}


class Solution:
    """As much as Flow solved, which may be nothing."""

    def __init__(self, outputs: Outputs, case: Case, schedule: Schedule) -> None:
        self._outputs, self._deck, self._case, self._schedule = outputs, outputs.deck, case, schedule
        self._summary = ESmry(str(outputs.path("SMSPEC"))) if outputs.path("S0001").exists() else None
        self._steps = self._vector("TIMESTEP", "time")

    def result(self, effort: Effort) -> Result:
        reached = next(
            (step for step in range(len(self._schedule.times)) if not self._outputs.path(f"X{step + 1:04}").exists()),
            len(self._schedule.times),
        )
        field_times = self._case.report_times[:reached]
        times, wells = self._times(), {well.name: self._well(well.name) for well in self._case.wells}
        states = (self._outputs.arrays(f"X{step + 1:04}") for step in range(reached))
        fields, offsets = self._fields(states, reached)
        return Result(
            times=times,
            wells=wells,
            mean_pressure=self._vector("FPRP", "pressure") - np.interp(times, [0, *field_times], offsets),
            balances={phase.name: self._balance(phase, wells) for phase in self._case.phases},
            field_times=field_times,
            fields=fields,
            effort=effort,
        )

    def findings(self) -> Iterator[Finding]:
        for phase in absent_phases(self._deck):
            in_place = self._vector(f"F{phase[0].upper()}IP", volume_of(phase))
            if in_place.size and np.abs(in_place).max() > 1e-4 * self._case.pore_volume.sum():
                yield error(
                    "absent_phase",
                    f"The deck has no {phase}, but OPM Flow, which needs three phases for it, ended up with some.",
                    f"Check that no well, boundary or initial state gives {phase}.",
                )

    def _vector(self, key: str, quantity: Quantity = "ratio") -> Floats:
        values = [] if self._summary is None else self._summary[key]
        return np.asarray(values, dtype=np.float64) * self._deck.units[quantity].factor

    def _times(self) -> Floats:
        """Flow writes single precision. Steps keep theirs better than times do, and report times are known exactly."""
        times = np.cumsum(self._steps)
        reports = self._case.report_times
        if not times.size:
            return times
        reports = reports[reports <= times[-1] * (1 + 2e-7)]
        nearest = np.rint(np.interp(reports, times, np.arange(times.size))).astype(int)
        drift = np.interp(times, [0, *times[nearest]], [0, *(reports - times[nearest])])
        times += drift
        times[nearest] = reports
        return times

    def _well(self, name: str) -> WellHistory:
        uptime = self._vector(f"WEFFG:{name}")

        def net(letter: str, quantity: Quantity) -> Floats:
            injected, produced = (self._vector(f"W{letter}{way}R:{name}", quantity) for way in "IP")
            return (injected - produced) * uptime

        rates: dict[PhaseName, Floats] = {
            phase.name: net(phase.name[0].upper(), "gas_rate" if phase.name == "gas" else "liquid_rate")
            for phase in self._case.phases
        }
        mass_rate = np.sum([rates[phase.name] * phase.surface_density for phase in self._case.phases], axis=0)
        codes = self._vector(f"WMCTL:{name}").astype(int)
        # Flow has no code for an injector's rate, and names the phase.
        control = [
            "rate" if code in (1, 2, 3) and flow > 0 else _MODES.get(code, "other")
            for code, flow in zip(codes.tolist(), mass_rate.tolist(), strict=True)
        ]
        return WellHistory(
            bhp=self._vector(f"WBHP:{name}", "pressure"),
            rates=rates,
            mass_rate=mass_rate,
            reservoir_rate=net("V", "reservoir_rate"),
            control=control,
        )

    def _fields(self, states: Iterator[Arrays], count: int) -> tuple[dict[str, Floats], list[float]]:
        """Also the mean of `pressure_offset` at the start and at each report time."""
        weights = self._case.pore_volume / self._case.pore_volume.sum()
        offsets = [float((self._outputs.pressure_offset(self._outputs.initial) * weights).sum())]
        fields = {name: np.empty((count, weights.size)) for name in self._state(self._outputs.initial)}
        for step, state in enumerate(states):
            offsets.append(float((self._outputs.pressure_offset(state) * weights).sum()))
            for name, values in self._state(state).items():
                fields[name][step] = values
        return fields, offsets

    def _state(self, state: Arrays) -> dict[str, Floats]:
        saturations = self._outputs.saturations(state)
        fields = {"pressure": self._outputs.pressure(state)}
        fields |= {f"{phase}_saturation": values for phase, values in saturations.items()}
        if self._case.physics == "co2_brine":
            mass = state.get("FIPGAS", "gas_volume") * self._case.phases[-1].surface_density
            trapped = np.where(state.get("GASKR") > 0, 0.0, mass)
            fields |= {"co2_mobile": mass - trapped, "co2_trapped": trapped, "co2_dissolved": np.zeros_like(mass)}
        return fields

    def _balance(self, phase: Phase, wells: dict[str, WellHistory]) -> Balance:
        density, volume = phase.surface_density, volume_of(phase.name)
        initial = self._outputs.initial.get(f"FIP{phase.name[:3].upper()}", volume).sum()
        final = np.append(initial, self._vector(f"F{phase.name[0].upper()}IP", volume))[-1]
        through_wells = np.ravel([well.rates[phase.name] * self._steps for well in wells.values()]) * density
        sources = source_masses(self._deck, self._schedule, self._steps.sum())
        otherwise = np.append(
            np.ravel([rate * self._steps for rate in self._inflow_rates(phase.name)]) * density,
            [mass for component, mass in sources if component == phase.name],
        )
        return Balance(
            initial=max(initial * density, 0.0),
            final=max(final * density, 0.0),
            injected=through_wells.clip(min=0).sum(),
            produced=(-through_wells).clip(min=0).sum(),
            inflow=otherwise.clip(min=0).sum(),
            outflow=(-otherwise).clip(min=0).sum(),
        )

    def _inflow_rates(self, phase: PhaseName) -> Iterator[Floats]:
        """Surface volumes a second, for each aquifer and each boundary face."""
        if self._summary is not None and phase == "water" and self._deck.last(*AQUIFERS):
            yield from (self._vector(key, "liquid_rate") for key in self._summary.keys("AAQR:*"))
        if self._summary is not None and self._deck.last("BCPROP"):
            keys = {
                f"BFLO{phase[0].upper()}{faces.direction}:{i},{j},{k}": None
                for faces in outer_faces(self._deck, active_cells(self._outputs))
                for i, j, k in (faces.ijk + 1).tolist()
            }
            yield from (-self._vector(key, "gas_rate" if phase == "gas" else "liquid_rate") for key in keys)
