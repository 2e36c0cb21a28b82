"""The worker's side. Flow runs as a child process, because a bad deck can abort it and the cause is only in its log."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from jutulgpt.engines.case import Case
from jutulgpt.engines.decks import fluids
from jutulgpt.engines.decks.changes import apply_changes, changeable_keys
from jutulgpt.engines.decks.deck import Deck, read_deck
from jutulgpt.engines.decks.ledger import deck_ledger
from jutulgpt.engines.decks.schedule import Schedule, read_schedule
from jutulgpt.engines.opm import wheel
from jutulgpt.engines.opm.built_case import built_case
from jutulgpt.engines.opm.defaults import flow_entries
from jutulgpt.engines.opm.installation import FLOW_VARIABLE
from jutulgpt.engines.opm.log import FlowLog
from jutulgpt.engines.opm.outputs import Outputs
from jutulgpt.engines.opm.parsed import Parsed
from jutulgpt.engines.opm.phases import absent_phases, simulator_for
from jutulgpt.engines.opm.solution import Solution
from jutulgpt.engines.opm.support import unsupported_keywords, wellbore_storage
from jutulgpt.engines.opm.working_copy import write_working_copy
from jutulgpt.engines.protocol import Attempt, Failure, Job, Progress
from jutulgpt.engines.result import Effort
from jutulgpt.engines.workers.link import Link
from jutulgpt.errors import UnclearError, UsageError
from jutulgpt.ledger.entries import Entry, by_key
from jutulgpt.ledger.findings import error

_OPTIONS = (
    "--output-dir=.",
    "--threads-per-process=1",
    # The initial state must be on disk when the first step is announced.
    "--enable-async-ecl-output=false",
    "--enable-esmry=false",
    # Otherwise Flow gets past a hard step by shutting a well, which is another model.
    "--min-time-step-before-shutting-problematic-wells-in-days=0",
)
_MAX_CUTS = re.compile(r"^-- solver\.max_cuts (\d{1,3})$", re.M)


def start() -> None:
    """The imports are all that there is to warm."""


def serve(job: Job, link: Link) -> Attempt:
    attempt = Attempt()
    link.progress(Progress(stage="reading the deck"))
    try:
        deck = read_deck(job.program)
        attempt.files = list(deck.files.values())[1:]
        deck, changed = apply_changes(deck, job.changes)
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
    def __init__(self, job: Job, link: Link, deck: Deck, changed: list[Entry], attempt: Attempt) -> None:
        self._job, self._link, self._deck, self._attempt = job, link, deck, attempt
        self._schedule = _solvable_schedule(deck)
        self._stated = list(by_key([*deck_ledger(deck), *changed]).values())
        self._log = FlowLog(write_working_copy(deck, job.scratch))
        self._outputs = Outputs(job.scratch, deck)

    def carry_out(self) -> None:
        log, started = self._log, time.monotonic()
        with _flow(self._deck, log.copy.path) as flow:
            lines = self._lines(flow)
            any(log.solving for _ in lines)
            self._attempt.versions = {"OPM Flow": log.version}
            if not log.solving:
                self._attempt.findings = log.refusals()
                self._attempt.failure = None if self._attempt.findings else self._failure(flow.wait(), "read")
                return
            # Flow goes on while the case is judged, but only until its pipe is full; a refusal ends it.
            case = self._case()
            if not self._link.admit(case) or not self._job.solve:
                return
            stalled = any(log.stalled(case.duration) for _ in lines)
            status = 0 if stalled else flow.wait()
        self._hand_over(case, time.monotonic() - started)
        if status and not log.gave_up:
            self._attempt.failure = self._failure(status, "solve")

    def _lines(self, flow: "subprocess.Popen[str]") -> Iterator[str]:
        log = self._log
        for line in flow.stdout or []:
            sys.stdout.write(line)
            log.read(line)
            if log.solving:
                duration = self._schedule.duration
                self._link.progress(Progress(stage="solving", time=log.time, duration=duration, cuts=log.cuts))
            yield line
        sys.stdout.flush()

    def _case(self) -> Case:
        if f"FIP{self._deck.phases[0][:3].upper()}" not in self._outputs.initial:
            raise UsageError(
                f"flow {self._log.version} does not write the initial fluids in place, so its runs cannot be checked. "
                "Use a newer one, or `pip install opm-simulators`."
            )
        parsed = Parsed(self._log.copy.path)
        case = built_case(self._outputs, parsed, self._schedule)
        case.ledger = flow_entries(self._outputs, parsed, case, self._stated)
        case.changeable = changeable_keys(self._deck)
        case.findings = [*self._log.refusals(), *self._log.setup_warnings(), *wellbore_storage(self._deck, case)]
        return case

    def _hand_over(self, case: Case, seconds: float) -> None:
        log = self._log
        effort = Effort(iterations=log.iterations, cuts=log.cuts, seconds=seconds, diagnosis=log.diagnosis())
        solution = Solution(self._outputs, case, self._schedule)
        result = solution.result(effort)
        reached = float(result.times[-1]) if result.times.size else 0.0
        self._link.progress(Progress(stage="solving", time=reached, duration=case.duration, cuts=log.cuts))
        self._link.solved(result)
        self._attempt.findings += solution.findings(result)

    def _failure(self, status: int, verb: str) -> Failure:
        crashed = status < 0
        how = f"crashed (signal {-status}) and could" if crashed else "could"
        message = f"OPM Flow {how} not {verb} {self._deck.name}. {self._log.cause()}"
        return Failure(kind="crash" if crashed else "exception", message=message, line=self._log.line_of_cause())


def _solvable_schedule(deck: Deck) -> Schedule:
    if not deck.phases:
        raise UsageError(f"{deck.name} has no phase. Put WATER, OIL or GAS in its RUNSPEC section.")
    if not (schedule := read_schedule(deck)).times:
        raise deck.all("SCHEDULE")[0].fault("has no TSTEP or DATES, so there is nothing to solve")
    return schedule


def _options(deck: Deck) -> Iterator[str]:
    yield from _OPTIONS
    if tuning := deck.last("TUNING"):
        yield "--enable-tuning=true"
        # No keyword says how often a step may be cut, so a rendered deck says it in a comment.
        yield from (f"--solver-max-restarts={cuts}" for cuts in _MAX_CUTS.findall(tuning.text)[:1])
    if all((found := fluids.properties(deck, phase)) and found.compressibility == 0 for phase in deck.phases):
        # Only the wells fix the pressure then, and the usual preconditioner's matrix is singular without them.
        yield from ("--linear-solver=ilu0", "--matrix-add-well-contributions=true", "--linear-solver-max-iter=2000")
    if absent_phases(deck) and deck.last("ENDSCALE"):
        # The added phase's table cannot follow each cell's scaled end points, and is never read away from zero.
        yield "--check-satfunc-consistency=false"


@contextmanager
def _flow(deck: Deck, path: Path) -> Iterator["subprocess.Popen[str]"]:
    own = os.environ.get(FLOW_VARIABLE)
    command = [own] if own else [sys.executable, "-P", wheel.__file__, simulator_for(deck)]
    with subprocess.Popen(
        [*command, path.name, *_options(deck)],
        cwd=path.parent,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as flow:
        try:
            yield flow
        finally:
            with suppress(PermissionError):
                flow.kill()
