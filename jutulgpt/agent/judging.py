"""From an attempt to a verdict for each of its simulations."""

from functools import cached_property

from jutulgpt.agent.accounting import full_ledger
from jutulgpt.agent.state import Outcome, State
from jutulgpt.agent.writing.mpi import NOT_RUN
from jutulgpt.checks.boundaries import inflow_is_resolved
from jutulgpt.checks.requested import as_requested, repair_is_honest
from jutulgpt.checks.stated import built_as_planned, targets_reached
from jutulgpt.checks.verdict import after_solve, before_solve, waive
from jutulgpt.engines.case import Case
from jutulgpt.engines.protocol import Attempt, Failure, Simulation
from jutulgpt.ledger.findings import Finding, Verdict, error, errors, warning
from jutulgpt.spec.planning import Plan


class Judge:
    def __init__(self, state: State) -> None:
        self.task, self.draft = state.task, state.draft
        self._unsolved = state.task.dry_run or state.is_for_mpi

    @cached_property
    def _plan(self) -> Plan | None:
        return self.draft.plan() if self.draft.author == "renderer" else None

    def admit(self, case: Case) -> bool:
        return not errors(self._before(case))

    def _before(self, built: Case) -> list[Finding]:
        accounted = built.model_copy(update={"ledger": full_ledger(self.draft, built.ledger)})
        found = before_solve(accounted, self.task.waivers, scripted=self.draft.kind != "deck" and not self._plan)
        if self._plan and self._plan.arrays:
            found += waive(built_as_planned(self._plan.ledger, self._plan.arrays, built), self.task.waivers)
        if writing := self.draft.writing:
            found += waive(as_requested(self.draft.ledger, built), self.task.waivers)
            if writing.substance:
                found += repair_is_honest(writing.substance, built)
        return found

    def _simulation(self, simulation: Simulation) -> list[Finding]:
        found = self._before(simulation.case)
        if (result := simulation.result) is not None:
            found += after_solve(simulation.case, result, self.task.waivers)
            if self._plan and self._plan.spec and self._plan.arrays and not errors(found):
                missed = targets_reached(self._plan.spec, self._plan.arrays, simulation.case, result)
                arrays = self._plan.arrays
                inflow = inflow_is_resolved(arrays.boundaries, arrays.water_saturation, result)
                found += waive([*missed, *inflow], self.task.waivers)
        return found

    def outcomes(self, attempt: Attempt) -> list[Outcome]:
        """A failure belongs to the last simulation, and findings about the program to all of them."""
        shared = [*self.draft.findings, *waive(attempt.findings, self.task.waivers)]
        if not attempt.simulations:
            if not attempt.failure and not errors(shared) and NOT_RUN not in attempt.findings:
                shared += waive([self._no_simulation()], self.task.waivers)
            return [self._outcome(shared, attempt.failure, None)]
        return [
            self._outcome(
                [*shared, *self._simulation(simulation)],
                attempt.failure if simulation is attempt.simulations[-1] else None,
                simulation,
            )
            for simulation in attempt.simulations
        ]

    def _no_simulation(self) -> Finding:
        """A user's script may only tabulate properties. One that names a solve and never gets to it has gone wrong."""
        program = self.draft.program
        may_be_meant = self.draft.author == "user" and program is not None and b"simulate" not in program.read_bytes()
        message = "The script ran, but started no simulation: there is no result to check."
        return (warning if may_be_meant else error)("no_simulation", message)

    def _outcome(self, findings: list[Finding], failure: Failure | None, simulation: Simulation | None) -> Outcome:
        verdict: Verdict = "invalid" if errors(findings) else "planned" if self._unsolved else "valid"
        if verdict == "valid" and not failure and simulation and simulation.result is None:
            failure = Failure(kind="crash", message="The simulator returned no result for the case that it was given.")
        if any(finding.check == "lint_failed" for finding in errors(findings)):
            verdict = "failed"
        if failure:
            verdict = "failed"
            findings = [
                *findings,
                Finding(check=failure.kind, severity="error", message=failure.message, line=failure.line),
            ]
        ledger = full_ledger(self.draft, simulation.case.ledger if simulation else [])
        return Outcome(verdict=verdict, findings=list(dict.fromkeys(findings)), ledger=ledger)
