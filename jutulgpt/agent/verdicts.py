"""From an attempt to a verdict for each of its simulations."""

from functools import cached_property

from jutulgpt.agent.run_ledger import fluid_entries, full_ledger
from jutulgpt.agent.state import Outcome, State
from jutulgpt.agent.writing.mpi import NOT_RUN
from jutulgpt.checks.against_spec import SpecRun, against_spec, checks_of
from jutulgpt.checks.requested import as_requested, repair_is_honest
from jutulgpt.checks.stated import built_as_planned
from jutulgpt.checks.verdict import after_solve, before_solve, checks_made, made, waive
from jutulgpt.checks.wording import SPEC, Language
from jutulgpt.engines.case import Case
from jutulgpt.engines.protocol import Attempt, Failure, Simulation
from jutulgpt.engines.registry import kind_of_file
from jutulgpt.ledger.findings import CheckStatus, Finding, Verdict, errors
from jutulgpt.planning.planner import Plan
from jutulgpt.runs.doublets import front_is_resolved
from jutulgpt.runs.solved import Solved
from jutulgpt.runs.valuation_check import prices_fit


class AttemptChecks:
    """The checks on the current draft's cases, before and after their solves."""

    def __init__(self, state: State) -> None:
        self.task, self.draft = state.task, state.draft
        self._unsolved = state.task.dry_run or state.is_for_mpi

    @cached_property
    def _plan(self) -> Plan | None:
        return self.draft.plan() if self.draft.author == "renderer" else None

    @property
    def _language(self) -> Language:
        """The language in which fixes are worded."""
        return SPEC if self.draft.author == "renderer" else self.draft.kind

    def admit(self, case: Case) -> bool:
        """Return whether a built case may be solved."""
        return not errors(self._before_solve(case))

    def _with_full_ledger(self, built: Case) -> Case:
        return built.model_copy(update={"ledger": full_ledger(self.draft, built.ledger)})

    def _before_solve(self, built: Case) -> list[Finding]:
        found = before_solve(self._with_full_ledger(built), self.task.waivers, self._language)
        if (plan := self._plan) and plan.spec and plan.arrays:
            found += waive(built_as_planned(plan.spec, plan.ledger, plan.arrays, built), self.task.waivers)
        if writing := self.draft.writing:
            found += waive(as_requested(self.draft.ledger, built), self.task.waivers)
            if writing.substance:
                found += repair_is_honest(writing.substance, built)
        return found

    def _findings(self, simulation: Simulation) -> list[Finding]:
        found = self._before_solve(simulation.case)
        case, result, plan, waivers = simulation.case, simulation.result, self._plan, self.task.waivers
        if result is None:
            return found
        found += after_solve(whole := self._with_full_ledger(case), result, waivers, self._language)
        if not errors(found):
            found += waive(prices_fit(Solved.of(case, result, whole.ledger)), waivers)
        if plan and plan.spec and plan.arrays and not errors(found):
            found += waive(against_spec(SpecRun(plan.spec, plan.arrays, case, result)), waivers)
            if rock := plan.spec.rock.thermal:
                found += waive(front_is_resolved(case, result, rock), waivers)
        return found

    def _checks(self, simulation: Simulation | None, findings: list[Finding]) -> list[CheckStatus]:
        if simulation is None:
            return [*self.draft.checks, made("schedule_incomplete", whole=False)]
        whole = self._with_full_ledger(simulation.case)
        checks = [*self.draft.checks, *checks_made(whole, simulation.result, findings)]
        if self.draft.runs_as_copy and self.draft.edits:
            checks.append(made("edit_as_asked"))
        if self._plan or self.draft.writing:
            checks.append(made("stated_value"))
        spec = self._plan.spec if self._plan else None
        is_sound = simulation.result is not None and not errors(findings)
        checks += [made(check.name, is_sound) for check in checks_of(spec)] if spec else []
        return checks

    def outcomes(self, attempt: Attempt) -> list[Outcome]:
        """Return an outcome for each simulation. A failure goes to the last, and the program's findings to all."""
        shared = [*self.draft.findings, *waive(attempt.findings, self.task.waivers)]
        if not attempt.simulations:
            if not attempt.failure and not errors(shared) and NOT_RUN not in attempt.findings:
                shared.append(self._no_simulation())
            return [self._outcome(shared, attempt.failure, None)]
        return [
            self._outcome(
                [*shared, *self._findings(simulation)],
                attempt.failure if simulation is attempt.simulations[-1] else None,
                simulation,
            )
            for simulation in attempt.simulations
        ]

    def _no_simulation(self) -> Finding:
        program = self.draft.program
        kind = kind_of_file(program or "") or self.draft.program_kind
        assert program is not None and kind is not None
        return kind.open(program).no_simulation(by_user=self.draft.author == "user")

    def _outcome(self, findings: list[Finding], failure: Failure | None, simulation: Simulation | None) -> Outcome:
        is_unsolved = self._unsolved or simulation is None
        verdict: Verdict = "invalid" if errors(findings) else "planned" if is_unsolved else "valid"
        if verdict == "valid" and not failure and simulation and simulation.result is None:
            failure = Failure(kind="crash", message="The simulator returned no result for the case that it was given.")
        if any(finding.check == "lint_failed" for finding in errors(findings)):
            verdict = "failed"
        if failure:
            verdict = "failed"
            cause = Finding(check=failure.kind, severity="error", message=failure.message, line=failure.line)
            findings = [*findings, cause]
        ledger = full_ledger(self.draft, simulation.case.ledger if simulation else [])
        ledger += fluid_entries(simulation.case) if simulation else []
        checks = self._checks(simulation, findings)
        return Outcome(verdict=verdict, findings=list(dict.fromkeys(findings)), ledger=ledger, checks=checks)
