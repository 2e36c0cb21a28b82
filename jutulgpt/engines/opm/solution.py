"""The neutral result, from Flow's summary and restart files."""

from collections.abc import Iterator

import numpy as np

from jutulgpt.engines.case import Case, Phase, PhaseName
from jutulgpt.engines.decks.schedule import Schedule
from jutulgpt.engines.decks.units import Quantity
from jutulgpt.engines.opm.boundaries import source_masses
from jutulgpt.engines.opm.boundary_flow import BoundaryFlow
from jutulgpt.engines.opm.outputs import Arrays, Outputs, volume_of
from jutulgpt.engines.opm.phases import absent_phases
from jutulgpt.engines.opm.summary import Summary
from jutulgpt.engines.opm.trapping import inventory
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import Balance, Effort, Result, WellHistory
from jutulgpt.ledger.findings import Finding, error

_MODES = {0: "shut", 1: "oil_rate", 2: "water_rate", 3: "gas_rate", 4: "liquid_rate", 5: "reservoir_rate", 7: "bhp"}


class Solution:
    """As much as Flow solved, which may be nothing."""

    def __init__(self, outputs: Outputs, case: Case, schedule: Schedule) -> None:
        self._outputs, self._deck, self._case, self._schedule = outputs, outputs.deck, case, schedule
        self._summary = Summary(outputs, [well.name for well in case.wells])
        self._steps = self._summary.field("TIMESTEP", "time")

    def result(self, effort: Effort) -> Result:
        reached = next(
            (step for step in range(len(self._schedule.times)) if not self._outputs.path(f"X{step + 1:04}").exists()),
            len(self._schedule.times),
        )
        field_times = self._case.report_times[:reached]
        times, wells = self._times(field_times), {well.name: self._well(well.name) for well in self._case.wells}
        states = (self._outputs.arrays(f"X{step + 1:04}") for step in range(reached))
        fields, offsets = self._fields(states, reached)
        return Result(
            times=times,
            wells=wells,
            mean_pressure=self._summary.field("FPRP", "pressure") - np.interp(times, [0, *field_times], offsets),
            balances=self._balances(wells),
            field_times=field_times,
            fields=fields,
            effort=effort,
        )

    def findings(self, result: Result) -> Iterator[Finding]:
        if result.times.size and not np.isclose(solved := self._steps.sum(), result.times[-1], rtol=1e-3, atol=0):
            yield error(
                "steps_too_short",
                f"OPM Flow counts whole milliseconds, and solved {solved:.6g} s in place of {result.times[-1]:.6g} s.",
                "Ask for fewer report steps.",
            )
        for phase in absent_phases(self._deck):
            in_place = self._summary.field(f"F{phase[0].upper()}IP", volume_of(phase))
            if in_place.size and np.abs(in_place).max() > 1e-4 * self._case.pore_volume.sum():
                yield error(
                    "absent_phase",
                    f"The deck has no {phase}, but OPM Flow, which needs three phases for it, ended up with some.",
                    f"Check that no well, boundary or initial state gives {phase}.",
                )

    def _times(self, reports: Floats) -> Floats:
        """Flow writes single precision. Steps keep theirs better than times do, and report times are known exactly."""
        times = np.cumsum(self._steps)
        if not times.size:
            return times
        nearest = np.rint(np.interp(reports, times, np.arange(times.size))).astype(int)
        drift = np.interp(times, [0, *times[nearest]], [0, *(reports - times[nearest])])
        times += drift
        times[nearest] = reports
        return times

    def _well(self, name: str) -> WellHistory:
        uptime = self._summary.well("WEFFG", name)

        def net(letter: str, quantity: Quantity) -> Floats:
            injected, produced = (self._summary.well(f"W{letter}{way}R", name, quantity) for way in "IP")
            return (injected - produced) * uptime

        rates: dict[PhaseName, Floats] = {
            phase.name: net(phase.name[0].upper(), "gas_rate" if phase.name == "gas" else "liquid_rate")
            for phase in self._case.phases
        }
        mass_rate = np.sum([rates[phase.name] * phase.surface_density for phase in self._case.phases], axis=0)
        codes = self._summary.well("WMCTL", name).astype(int)
        # Flow has no code for an injector's rate, and names the phase.
        control = [
            "rate" if code in (1, 2, 3) and flow > 0 else _MODES.get(code, "other")
            for code, flow in zip(codes.tolist(), mass_rate.tolist(), strict=True)
        ]
        return WellHistory(
            bhp=self._summary.well("WBHP", name, "pressure"),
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
        if "co2" in fields:
            mass = fields.pop("co2")
            fields |= inventory(self._outputs, mass, fields["gas_saturation"])
        return fields, offsets

    def _state(self, state: Arrays) -> dict[str, Floats]:
        saturations = self._outputs.saturations(state)
        fields = {"pressure": self._outputs.pressure(state)}
        fields |= {f"{phase}_saturation": values for phase, values in saturations.items()}
        if self._case.physics == "co2_brine":
            fields["co2"] = state.get("FIPGAS", "gas_volume") * self._case.phases[-1].surface_density
        return fields

    def _balances(self, wells: dict[str, WellHistory]) -> dict[str, Balance]:
        boundary = {}
        if self._steps.size and self._deck.last("BCPROP"):
            boundary = BoundaryFlow(self._outputs, self._summary, self._case, self._schedule).mass_rates(self._steps)
        closed = (np.zeros((self._steps.size, 0)), 0.0)
        return {
            phase.name: self._balance(phase, wells, *boundary.get(phase.name, closed)) for phase in self._case.phases
        }

    def _balance(self, phase: Phase, wells: dict[str, WellHistory], boundary: Floats, doubt: float) -> Balance:
        density, volume = phase.surface_density, volume_of(phase.name)
        initial = self._outputs.initial.get(f"FIP{phase.name[:3].upper()}", volume).sum()
        final = np.append(initial, self._summary.field(f"F{phase.name[0].upper()}IP", volume))[-1]
        through_wells = np.ravel([well.rates[phase.name] * self._steps for well in wells.values()]) * density
        aquifers = self._summary.every("AAQR", "liquid_rate") * density * (phase.name == "water")
        sources = source_masses(self._deck, self._schedule, self._steps.sum())
        otherwise = np.append(
            np.hstack([boundary, aquifers]) * self._steps[:, None],
            [mass for component, mass in sources if component == phase.name],
        )
        return Balance(
            initial=max(initial * density, 0.0),
            final=max(final * density, 0.0),
            injected=through_wells.clip(min=0).sum(),
            produced=(-through_wells).clip(min=0).sum(),
            inflow=otherwise.clip(min=0).sum(),
            outflow=(-otherwise).clip(min=0).sum(),
            rounding=doubt,
        )
