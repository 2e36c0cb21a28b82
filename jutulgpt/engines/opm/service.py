"""The worker's side: read a deck, have Flow build and solve it, and hand over the case and the result."""

import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from jutulgpt.engines.case import Case
from jutulgpt.engines.decks.changes import apply_changes, changeable_keys
from jutulgpt.engines.decks.deck import Deck, read_deck
from jutulgpt.engines.decks.ledger import deck_ledger
from jutulgpt.engines.opm import actions
from jutulgpt.engines.opm.built_case import built_case
from jutulgpt.engines.opm.dates import when
from jutulgpt.engines.opm.defaults import flow_entries
from jutulgpt.engines.opm.ignored import judged
from jutulgpt.engines.opm.log import FlowLog
from jutulgpt.engines.opm.outputs import Outputs
from jutulgpt.engines.opm.parsed import Parsed
from jutulgpt.engines.opm.process import started_flow
from jutulgpt.engines.opm.required_keywords import solvable_schedule
from jutulgpt.engines.opm.shut_ins import ends_the_run
from jutulgpt.engines.opm.solution import Solution
from jutulgpt.engines.opm.support import unsupported_keywords, unused_tuning, wellbore_storage
from jutulgpt.engines.opm.well_controls import WellControls
from jutulgpt.engines.opm.workarounds import as_meant
from jutulgpt.engines.opm.working_copy import NAME, lacks_grid_file, write_working_copy
from jutulgpt.engines.protocol import Attempt, Failure, Job, Progress
from jutulgpt.engines.result import Effort, Result
from jutulgpt.engines.workers.link import Link
from jutulgpt.errors import UnclearError, UsageError
from jutulgpt.formats.keywords import Keyword, added
from jutulgpt.ledger.entries import Entry, by_key
from jutulgpt.ledger.findings import Finding, error, errors, warning


def start() -> None:
    """Warm the worker, which takes no more than this module's imports."""


def serve(job: Job, link: Link) -> Attempt:
    attempt = Attempt()
    link.progress(Progress(stage="reading the deck"))
    try:
        deck = read_deck(job.program)
        attempt.files = list(deck.files.values())[1:]
        deck, changed = apply_changes(as_meant(deck), job.changes)
        attempt.findings = unsupported_keywords(deck)
        if not attempt.findings:
            _Run(job, link, deck, changed, attempt).carry_out()
    except UsageError as fault:
        line = re.match(r".*?, line (\d+):", str(fault))
        attempt.failure = Failure(kind="exception", message=str(fault), line=int(line[1]) if line else None)
    except UnclearError as fault:
        attempt.findings.append(error("change_refused", str(fault)))
    return attempt


class _Run:
    """One deck on Flow, which is started anew if it must pass over a keyword or be made to stop a well."""

    _log: FlowLog
    _flow: "subprocess.Popen[str]"

    def __init__(self, job: Job, link: Link, deck: Deck, changed: list[Entry], attempt: Attempt) -> None:
        self._job, self._link, self._deck, self._attempt = job, link, deck, attempt
        self._schedule = solvable_schedule(deck)
        self._stated = list(by_key([*deck_ledger(deck), *changed]).values())
        self._outputs = Outputs(job.scratch, deck)
        self._ignored: list[Finding] = []
        self._lenient = False
        self._ended_by: Keyword | None = None
        self._reports = len(self._schedule.times)

    def carry_out(self) -> None:
        started = time.monotonic()
        if lacks_grid_file(self._deck):
            # Its lengths are metric, so the same deck in metric units has the same grid.
            with self._built(self._deck.replaced({units: [added("METRIC")] for units in self._deck.all("PVT-M")})):
                pass
        with self._built(self._deck):
            if not self._log.solving:
                return self._not_built()
            parsed = Parsed(self._log.copy)
            controls = WellControls(self._deck, parsed, self._schedule)
            # Flow goes on while the case is judged, but only until its pipe is full; a refusal ends it.
            case = self._case(parsed, controls)
            if not self._link.admit(case) or not self._job.solve:
                return None
            if not (stops := controls.stops()):
                return self._solve(case, controls, started)
        with self._built(actions.with_stops(self._deck, self._schedule, stops)):
            return self._solve(case, controls, started) if self._log.solving else self._not_built()

    @contextmanager
    def _built(self, deck: Deck) -> Iterator[None]:
        """Keep Flow at the start of its first step, or at its end if it could not build the case."""
        for earlier in self._job.scratch.glob(f"{NAME}.[SX][0-9]*"):
            earlier.unlink()
        self._log = log = FlowLog(write_working_copy(deck, self._job.scratch))
        with started_flow(deck, log.copy.path, self._lenient) as self._flow:
            any(log.solving for _ in self._lines())
            self._attempt.versions = {"OPM Flow": log.version}
            complaints = [] if self._lenient else log.complaints()
            self._ignored = self._ignored or judged(self._deck, complaints)
            if log.solving or not any(complaint.critical for complaint in complaints):
                yield
                return
        # Whether such a keyword refuses the deck is for its finding to say, which the user may waive.
        self._lenient = True
        with self._built(deck):
            yield

    def _lines(self) -> Iterator[str]:
        log = self._log
        for line in self._flow.stdout or []:
            sys.stdout.write(line)
            log.read(line)
            if log.solving:
                duration = self._schedule.duration
                self._link.progress(Progress(stage="solving", time=log.time, duration=duration, cuts=log.cuts))
            yield line
        sys.stdout.flush()

    def _not_built(self) -> None:
        self._attempt.findings = self._ignored
        if not errors(self._ignored):
            self._attempt.failure = self._failure(self._flow.wait(), "read")

    def _case(self, parsed: Parsed, controls: WellControls) -> Case:
        if f"FIP{self._deck.phases[0][:3].upper()}" not in self._outputs.initial:
            raise UsageError(
                f"flow {self._log.version} does not write the initial fluids in place, so its runs cannot be checked. "
                "Use a newer one, or `pip install opm-simulators`."
            )
        case = built_case(self._outputs, parsed, self._schedule, controls)
        case.ledger = flow_entries(self._outputs, parsed, case, self._stated)
        case.changeable = changeable_keys(self._deck)
        case.findings = [
            *self._ignored,
            *unused_tuning(self._deck),
            *self._log.setup_warnings(),
            *wellbore_storage(self._deck, case),
            *controls.opened_without_connections(),
        ]
        return case

    def _solve(self, case: Case, controls: WellControls, started: float) -> None:
        log, closures_seen, status = self._log, 0, 0
        for _ in self._lines():
            for closure in log.events.closures[closures_seen:]:
                if not self._ended_by and (wecon := ends_the_run(controls, closure, log.report_step)):
                    self._ended_by, self._reports = wecon, log.report_step + 1
            closures_seen = len(log.events.closures)
            # A report step's files are whole once Flow announces the next.
            if log.stalled(case.duration) or log.report_step >= self._reports:
                break
        else:
            status = self._flow.wait()
        self._hand_over(case, controls, time.monotonic() - started)
        if status and not log.gave_up and not log.events.exited:
            self._attempt.failure = self._failure(status, "solve")

    def _hand_over(self, case: Case, controls: WellControls, seconds: float) -> None:
        log = self._log
        effort = Effort(iterations=log.iterations, cuts=log.cuts, seconds=seconds, diagnosis=log.diagnosis())
        solution = Solution(self._outputs, case, self._schedule, controls, log.events, self._reports)
        result = solution.result(effort)
        reached = float(result.times[-1]) if result.times.size else 0.0
        self._attempt.findings += [*solution.findings(result), *self._early_end(result, reached)]
        self._link.progress(Progress(stage="solving", time=reached, duration=case.duration, cuts=log.cuts))
        self._link.solved(result)

    def _early_end(self, result: Result, reached: float) -> Iterator[Finding]:
        """Mark a result that the deck itself cut short. An EXIT with a status other than zero declares a fault."""
        if result.ended_by:
            return
        if self._log.events.exited:
            triggered = {trigger.action for trigger in self._log.events.triggers}
            action, end = next(
                (action, keyword)
                for action, body in actions.bodies(self._deck)
                for keyword in body
                if keyword.name == "EXIT" and action.item(0) in triggered
            )
            result.ended_by, status = f"EXIT ({end.place}) in action {action.item(0)}", end.integer(0)
        elif self._ended_by and result.field_times.size == self._reports < len(self._schedule.times):
            result.ended_by, status = f"The end-run flag of WECON ({self._ended_by.place})", 0
        else:
            return
        date, planned = (when(self._deck, self._schedule, seconds) for seconds in (reached, self._schedule.duration))
        yield (error if status else warning)(
            "run_ended_early",
            f"{result.ended_by} ended the run {date}{f' with status {status}' if status else ''}. "
            f"The schedule would have ended {planned}.",
        )

    def _failure(self, status: int, verb: str) -> Failure:
        crashed = status < 0
        how = f"crashed (signal {-status}) and could" if crashed else "could"
        message = f"OPM Flow {how} not {verb} {self._deck.name}. {self._log.cause()}"
        return Failure(kind="crash" if crashed else "exception", message=message, line=self._log.line_of_cause())
