"""Answers our Julia package while it runs one script, and passes each case and result on to the caller."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from jutulgpt.engines.case import Case
from jutulgpt.engines.jutuldarcy.audit import endings
from jutulgpt.engines.jutuldarcy.audit.built_case import read_case
from jutulgpt.engines.jutuldarcy.audit.capture import Capture
from jutulgpt.engines.jutuldarcy.audit.changes import Changes
from jutulgpt.engines.jutuldarcy.audit.faults import case_faults, left_out_faults, trace_faults, unreadable
from jutulgpt.engines.jutuldarcy.audit.history import History
from jutulgpt.engines.jutuldarcy.audit.ledger import read_ledger
from jutulgpt.engines.jutuldarcy.audit.management import with_management
from jutulgpt.engines.jutuldarcy.audit.messages import MISREADINGS, Node, UnreadableError, decode
from jutulgpt.engines.jutuldarcy.audit.omissions import Omissions
from jutulgpt.engines.jutuldarcy.audit.provenance import Provenance
from jutulgpt.engines.jutuldarcy.audit.stalls import Convergence
from jutulgpt.engines.jutuldarcy.audit.trace import Trace
from jutulgpt.engines.jutuldarcy.versions import activated_too_late, untested_versions
from jutulgpt.engines.protocol import Attempt, Failure, Job, Progress
from jutulgpt.engines.workers.link import Link
from jutulgpt.errors import UsageError, read_text
from jutulgpt.ledger.findings import Finding, error, errors, not_checked
from jutulgpt.limits import MAX_CELLS, MAX_NESTING, MAX_REQUEST_BYTES, MAX_STEPS, MAX_WELLS

_DECK_SCRIPT = "using JutulDarcy; simulate_data_file(@__FILE__, info_level = -1)"
_GO_ON, _STOP, _CHANGE = "", "stop", "change"


class _Solve:
    def __init__(self, capture: Capture) -> None:
        self.history, self.convergence = History(capture), Convergence(capture)
        self.duration = float(capture.dt.sum())


class Host:
    def __init__(
        self, job: Job, link: Link, request_edit: Callable[[str, str, Any], None], versions: dict[str, str]
    ) -> None:
        self.program = job.program.absolute()
        self._job, self._link, self._request_edit = job, link, request_edit
        self._started = time.time()
        self._trace = Trace(self.program)
        self._changes: Changes | None = None
        self._solve: _Solve | None = None
        self._solved = 0
        self._left_out: list[Finding] = []
        """Faults of every solve so far. They stand only if the script ends without a solve that is free of them."""
        self._attempt = Attempt(versions=versions, findings=list(untested_versions(versions)))
        self._bug: BaseException | None = None
        link.progress(Progress(stage="building the case"))

    def __call__(self, topic: str, text: str, values: Any) -> str:
        listeners = {
            "source": self._source,
            "case": self._case,
            "other": self._other_model,
            "step": self._step,
            "solved": self._finished,
            "end": self._end,
        }
        try:
            message = decode(text, np.array(values))
            if "trace" in message:
                self._trace.update(message["trace"])
            return self._listen(listeners[topic], message)
        except BaseException as bug:
            # Thrown into Julia, it would look like the script's own fault, and the script could catch it.
            self._bug = self._bug or bug
            return _STOP

    def _listen(self, listener: Callable[[Node], str], message: Node) -> str:
        try:
            return listener(message)
        except MISREADINGS as problem:
            causes = [f"{what}: {why}" for what, why in message.get("unread", [])]
            self._attempt.findings.append(unreadable("this simulation", "; ".join([str(problem), *causes[:2]])))
            return _STOP

    def attempt(self) -> Attempt:
        if self._bug:
            raise self._bug
        return self._attempt

    def _source(self, message: Node) -> str:
        path = Path(message["path"])
        if message["depth"] == 0 and path.suffix.lower() == ".data":
            return f"+{_DECK_SCRIPT}"
        if message["depth"] >= MAX_NESTING:
            return f"-Files are included more than {MAX_NESTING} deep. Does {path.name} include itself?"
        try:
            self._trace.sources[path] = read_text(path, MAX_REQUEST_BYTES)
        except UsageError as problem:
            return f"-{problem}"
        return f"+{self._trace.sources[path]}"

    def _case(self, message: Node) -> str:
        self._close_solve()
        capture = Capture(message, self._trace)
        if excess := _beyond_limits(capture):
            self._attempt.findings.append(excess)
            return _STOP
        provenance = Provenance(capture)
        case, ledger = with_management(read_case(capture), capture), read_ledger(capture, provenance)
        if self._changes:
            changes, self._changes = self._changes, None
            return self._admit(capture, changes.account(case, ledger))
        findings = [*case_faults(capture, provenance), *ledger.findings]
        if self._left_out or not self._solved:
            found = left_out_faults(capture, provenance)
            self._left_out = [fault for fault in found if fault in self._left_out or not self._solved]
        if self._trace.is_surely_the_last_solve(capture.handover):
            findings, self._left_out = [*findings, *self._left_out], []
        case = case.model_copy(update={"ledger": ledger.entries, "changeable": ledger.changeable, "findings": findings})
        if self._job.changes:
            changes = Changes(self._job.changes, capture, ledger, findings)
            if errors(changes.refusals):
                self._link.admit(case.model_copy(update={"findings": [*findings, *changes.refusals]}))
                return _STOP
            for edit in changes.edits:
                self._request_edit(edit.operation, "\n".join(map(str, edit.path)), edit.flat_values)
            self._changes = changes
            return _CHANGE
        return self._admit(capture, case)

    def _admit(self, capture: Capture, case: Case) -> str:
        if not self._link.admit(case) or not self._job.solve:
            return _STOP
        self._solve = _Solve(capture)
        self._link.progress(Progress(stage="solving", duration=self._solve.duration))
        return _GO_ON

    def _other_model(self, message: Node) -> str:
        call = self._trace.calls[message["call"] - 1]
        text = f"The model that {call} solves is not a reservoir, so it is unchecked."
        self._attempt.findings.append(not_checked("unaudited_simulation", text))
        return _GO_ON

    def _step(self, message: Node) -> str:
        solve = self._solve
        assert solve
        solve.history.add(message)
        solve.convergence.add(message)
        if message["unread"]:
            raise UnreadableError("a step of the solve is incomplete")
        cuts = solve.history.effort.cuts
        self._link.progress(Progress(stage="solving", time=solve.history.time, duration=solve.duration, cuts=cuts))
        return _STOP if solve.convergence.is_stalled() else _GO_ON

    def _finished(self, message: Node) -> str:
        assert self._solve
        self._solve.history.add_reloaded(message["reloaded"])
        self._solved += 1
        self._close_solve()
        return _GO_ON

    def _close_solve(self) -> None:
        """Hand over what was solved, however the solve ended."""
        if solve := self._solve:
            self._solve = None
            result = solve.history.result()
            if not result.ended_by and (not result.times.size or result.times[-1] < solve.duration * (1 - 1e-9)):
                stalled = "The solve was stopped, as it did little but cut its steps. " * solve.convergence.is_stalled()
                result.effort.diagnosis = stalled + (solve.convergence.diagnosis() or "") or None
            self._link.solved(result)

    def _end(self, message: Node) -> str:
        self._close_solve()
        if reason := endings.taint(message):
            self._link.taint(reason)
        attempt = self._attempt
        attempt.files = endings.files_read(message, self._trace, self._started)
        attempt.findings += endings.script_findings(message, self._trace)
        omissions = Omissions(message, self._trace)
        attempt.findings += omissions.findings()
        for folder in omissions.activated:
            attempt.findings += activated_too_late(folder, attempt.versions)
        if thrown := message["failure"]:
            failure = endings.failure(thrown, self._trace, omissions)
            if self._solved and endings.is_harmless(thrown):
                attempt.findings.append(endings.ended_early(failure))
            else:
                attempt.failure = failure
        if attempt.failure:
            attempt.findings += trace_faults(self._trace)
        elif self._solved and self._left_out:
            attempt.findings += self._left_out
        elif (code := message["exit_code"]) is not None and (code or not self._solved):
            attempt.failure = Failure(kind="exit", message=f"The script ended itself by calling exit({code}).")
        return _GO_ON


def _beyond_limits(capture: Capture) -> Finding | None:
    sizes = {
        "cells": (len(capture.initial("Pressure")), MAX_CELLS),
        "report steps": (len(capture.dt), MAX_STEPS),
        "wells": (len(capture.wells), MAX_WELLS),
    }
    for name, (count, limit) in sizes.items():
        if count > limit:
            return error("too_large", f"The case has {count:,} {name}; the limit is {limit:,}.", f"Use fewer {name}.")
    return None
