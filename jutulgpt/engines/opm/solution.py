"""The neutral result, from Flow's summary and restart files."""

from collections.abc import Iterator

import numpy as np

from jutulgpt.engines.case import Case, Phase
from jutulgpt.engines.decks.schedule import Schedule
from jutulgpt.engines.opm.actions import fired_events, stopping_event
from jutulgpt.engines.opm.aquifers import aquifer_influx, built_aquifers
from jutulgpt.engines.opm.boundaries import source_masses
from jutulgpt.engines.opm.boundary_flow import BoundaryFlow, left_out
from jutulgpt.engines.opm.events import Events
from jutulgpt.engines.opm.groups import group_findings
from jutulgpt.engines.opm.lifted_limits import lifted_limit_kept
from jutulgpt.engines.opm.outputs import Arrays, Outputs, volume_of
from jutulgpt.engines.opm.phases import absent_phases
from jutulgpt.engines.opm.shut_ins import ShutIns
from jutulgpt.engines.opm.summary import Summary
from jutulgpt.engines.opm.support import is_rendered
from jutulgpt.engines.opm.tracer_results import with_tracers
from jutulgpt.engines.opm.trapping import inventory
from jutulgpt.engines.opm.well_controls import WellControls
from jutulgpt.engines.opm.well_histories import WellReport, first_steered
from jutulgpt.engines.opm.working_copy import retries_wells
from jutulgpt.engines.packing import Floats
from jutulgpt.engines.result import Balance, Densities, Effort, Result, WellHistory, density_reports
from jutulgpt.ledger.findings import Finding, error, not_checked, note


class Solution:
    """Flow's output for as much as it solved of the first `reports` report steps, which may be nothing."""

    def __init__(
        self, outputs: Outputs, case: Case, schedule: Schedule, controls: WellControls, events: Events, reports: int
    ) -> None:
        self._outputs, self._deck, self._case, self._schedule = outputs, outputs.deck, case, schedule
        self._controls, self._events, self._reports = controls, events, reports
        self._stop = stopping_event(self._deck, events.triggers)
        steps = self._stop[1] + 1 if self._stop else None
        self._summary = Summary(outputs, [well.name for well in case.wells], reports, steps)
        self._steps = self._summary.field("TIMESTEP", "time")
        if self._stop:
            self._reports = int(np.searchsorted(case.report_times, self._steps.sum() * (1 + 1e-6)))

    def result(self, effort: Effort) -> Result:
        missing = (step for step in range(self._reports) if not self._outputs.path(f"X{step + 1:04}").exists())
        reached = next(missing, self._reports)
        field_times = self._case.report_times[:reached]
        times = self._times(field_times)
        wells = self._wells(times)
        fields, offsets = self._fields(reached)
        balances, outflow = self._balances(wells)
        fired = fired_events(self._deck, self._events.triggers)
        result = Result(
            times=times,
            wells=wells,
            mean_pressure=self._summary.field("FPRP", "pressure") - np.interp(times, [0, *field_times], offsets),
            balances=balances,
            boundary_outflow=outflow,
            aquifers=built_aquifers(self._outputs, is_solved=reached > 0),
            aquifer_influx=aquifer_influx(self._deck, self._summary),
            field_times=field_times,
            fields=fields,
            densities=self._densities(reached),
            effort=effort,
            fired={name: float(times[step]) for name, step in fired.items() if step < times.size},
            ended_by=f"The event {self._stop[0]}" if self._stop else None,
        )
        return with_tracers(result, self._outputs, self._summary)

    def findings(self, result: Result) -> Iterator[Finding]:
        if result.times.size and not np.isclose(solved := self._steps.sum(), result.times[-1], rtol=1e-3, atol=0):
            yield error(
                "steps_too_short",
                f"OPM Flow counts whole milliseconds, and solved {solved:.6g} s in place of {result.times[-1]:.6g} s.",
                "Ask for fewer report steps.",
            )
        shut_ins = ShutIns(self._deck, self._schedule, self._controls, self._summary, result.times)
        yield from shut_ins.findings(self._events)
        if not retries_wells(self._deck) and not self._deck.last("WTEST"):
            yield from shut_ins.dead_wells(self._events, result)
        for name, history in result.wells.items() if self._events.triggers else []:
            lifted = self._controls.lifted.by_solver_step(name, result.times, self._events.triggers)
            yield from lifted_limit_kept(name, history.control, lifted)
        if not is_rendered(self._deck):
            yield from group_findings(self._deck, self._case.groups or [], self._summary, result)
        if keyword := left_out(self._deck):
            yield not_checked(
                "mass_balance",
                f"OPM Flow does not report the flow through BCPROP faces, and with {keyword.name} ({keyword.place}) "
                "it cannot be worked out. It is taken from the change in the fluids in place.",
            )
        if (reopened := self._events.reopened) and retries_wells(self._deck) and not is_rendered(self._deck):
            yield note(
                "well_control",
                f"For a time {', '.join(dict.fromkeys(reopened))} could not flow, and then flowed again. OPM Flow on "
                "its own leaves such a well shut for good; here it is tried at every step, as the deck has no WTEST.",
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
        """Return the end of each step. Flow writes single precision, so steps are summed and tied to report times."""
        times = np.cumsum(self._steps)
        if not times.size:
            return times
        nearest = np.rint(np.interp(reports, times, np.arange(times.size))).astype(int)
        drift = np.interp(times, [0, *times[nearest]], [0, *(reports - times[nearest])])
        times += drift
        times[nearest] = reports
        return times

    def _wells(self, times: Floats) -> dict[str, WellHistory]:
        names = [well.name for well in self._case.wells]
        steered = first_steered(self._deck, names, self._events, self._controls.self_steered())
        histories = {}
        for name in names:
            lifted = self._controls.lifted.by_solver_step(name, times, self._events.triggers)
            ordered = self._controls.lifted.set_by_actions(name, times, self._events.triggers)
            report = WellReport(name, self._summary, self._case, times, self._events, steered.get(name), lifted)
            histories[name] = report.history(self._deck, ordered)
        return histories

    def _fields(self, count: int) -> tuple[dict[str, Floats], list[float]]:
        """Return the fields, and the mean of `pressure_offset` at the start and at each report time."""
        weights = self._case.pore_volume / self._case.pore_volume.sum()
        offsets = [float((self._outputs.pressure_offset(self._outputs.initial) * weights).sum())]
        fields = {name: np.empty((count, weights.size)) for name in self._state(self._outputs.initial)}
        for step in range(count):
            state = self._outputs.state(step)
            offsets.append(float((self._outputs.pressure_offset(state) * weights).sum()))
            for name, values in self._state(state).items():
                fields[name][step] = values
        if "co2" in fields:
            mass = fields.pop("co2")
            fields |= inventory(self._outputs, mass, fields["gas_saturation"])
        return fields, offsets

    def _densities(self, count: int) -> Densities | None:
        names = [phase.name for phase in self._case.phases]
        reports = density_reports(count, len(names) * self._case.porosity.size)
        phases = {name: [self._outputs.state(step).density(name) for step in reports] for name in names}
        return Densities(reports=reports, phases=phases) if reports else None

    def _state(self, state: Arrays) -> dict[str, Floats]:
        saturations = self._outputs.saturations(state)
        fields = {"pressure": self._outputs.pressure(state)}
        fields |= {f"{phase}_saturation": values for phase, values in saturations.items()}
        if self._case.physics == "co2_brine":
            fields["co2"] = state.get("FIPGAS", "gas_volume") * self._case.phases[-1].surface_density
        return fields

    def _balances(self, wells: dict[str, WellHistory]) -> tuple[dict[str, Balance], dict[str, Floats]]:
        """Return each component's balance, and the kilograms of it that left each cell through open boundaries."""
        boundary, outflow = {}, {}
        if self._steps.size and self._deck.last("BCPROP"):
            flow = BoundaryFlow(self._outputs, self._summary, self._case, self._schedule)
            boundary = flow.mass_rates(self._steps)
            outflow = {str(name): flow.outflow(rates, self._steps) for name, (rates, _) in boundary.items()}
        closed = (np.zeros((self._steps.size, 0)), 0.0)
        phases = self._case.phases
        return {phase.name: self._balance(phase, wells, *boundary.get(phase.name, closed)) for phase in phases}, outflow

    def _balance(self, phase: Phase, wells: dict[str, WellHistory], boundary: Floats, doubt: float) -> Balance:
        density, volume = phase.surface_density, volume_of(phase.name)
        initial = self._outputs.initial.get(f"FIP{phase.name[:3].upper()}", volume).sum()
        final = np.append(initial, self._summary.field(f"F{phase.name[0].upper()}IP", volume))[-1]
        through_wells = np.ravel([well.rates[phase.name] * self._steps for well in wells.values()]) * density
        if phase.name == "water":
            boundary = np.hstack([boundary, self._summary.every("AAQR", "liquid_rate") * density])
        sources = source_masses(self._deck, self._schedule, self._steps.sum())
        from_sources = [mass for component, mass in sources if component == phase.name]
        otherwise = np.append(boundary * self._steps[:, None], from_sources)
        if left_out(self._deck):
            otherwise = np.array([(final - initial) * density - through_wells.sum()])
        return Balance(
            initial=max(initial * density, 0.0),
            final=max(final * density, 0.0),
            injected=through_wells.clip(min=0).sum(),
            produced=(-through_wells).clip(min=0).sum(),
            inflow=otherwise.clip(min=0).sum(),
            outflow=(-otherwise).clip(min=0).sum(),
            rounding=doubt,
        )
