"""What Flow prints: its progress, what it will not read, and why it stopped."""

import re
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from jutulgpt.engines.opm.events import Events
from jutulgpt.engines.opm.ignored import Complaint
from jutulgpt.engines.opm.working_copy import WorkingCopy
from jutulgpt.ledger.findings import Finding, warning
from jutulgpt.units.constants import DAY

_STEP = re.compile(r"(?:Starting time|Time) step (\d+), stepsize (\S+) days, at day ([^/]+)/")
_REPORT = re.compile(r"Report step +(\d+)/")
_ITERATIONS = re.compile(r"Newton its= *(\d+)")
_VERSION = re.compile(r"This is flow (\S+)")
_MESSAGE = re.compile(r"(Error|Problem|Warning|Bug):|terminate called|Simulation aborted|Traceback|.*Assertion")
_ROUTINE = re.compile(r" *\d+ Reading |(Initializing|Complete) report step|Processing keyword|Restart file")
_UNSUPPORTED = re.compile(r"^ +(\S+): (keyword not supported|invalid value .*)\n +In file: .*, line (\d+)\n(.*)", re.M)
_GAVE_UP = re.compile(r"Solver failed to converge|Time step.* too small|failed to converge", re.I)
_HARMLESS = re.compile(
    r"Unsupported keywords|OMP_NUM_THREADS|summary|RPTRST|restart|8 char|missing \w+DIMS|Tuning item"
    r"|keyword (FILEUNIT|EXTRAPMS)|missing NUMRES",
    re.I,
)
_INTERNAL = re.compile(
    r"Assertion|terminate called|std::|::\w+\(|_M_range_check|\w::at\b|\bst(od|oi)\b|bad.(optional|variant|alloc)"
    r"|Segmentation|Traceback|basic_string"
)
"""These are the signs of a message that was meant for Flow's programmers."""
_PREAMBLE = re.compile(
    r"^(Error|Problem|Warning): *|\[\S+:\d+\] *|Simulation aborted as .*? exception: (Could not \w+ the problem: )?"
)
_ASSERTION = re.compile(r".*Assertion [`'](.*)' failed\.?")
_STALL_WINDOW = 300


@dataclass
class FlowLog:
    copy: WorkingCopy
    version: str = "unknown"
    time: float = 0.0
    cuts: int = 0
    iterations: int = 0
    steps: int = 0
    """Flow has begun this many of its own steps, not counting repeats."""
    report_step: int = 0
    events: Events = field(default_factory=Events)
    solving: bool = False
    """Flow has built the case and written its initial state."""
    _setup: list[str] = field(default_factory=list)
    _solve: deque[str] = field(default_factory=lambda: deque(maxlen=2000))
    _attempts: deque[tuple[float, int]] = field(default_factory=lambda: deque(maxlen=_STALL_WINDOW))
    _step: str | None = None

    def read(self, line: str) -> None:
        if step := _STEP.match(line):
            self.cuts += step[1] == self._step
            self.steps += step[1] != self._step
            self.solving, self._step, self.time = True, step[1], float(step[3]) * DAY
            self._attempts.append((self.time, self.cuts))
        elif report := _REPORT.match(line):
            self._step, self.report_step = None, int(report[1])
        elif iterations := _ITERATIONS.search(line):
            self.iterations += int(iterations[1])
        elif version := _VERSION.search(line):
            self.version = version[1]
        elif not _ROUTINE.match(line):
            (self._solve if self.solving else self._setup).append(line)
            self.events.read(line, self.steps - 1)

    def stalled(self, duration: float) -> bool:
        """Return whether Flow has cut many steps, and goes at a pace that would take millions more."""
        time, cuts = self._attempts[0] if len(self._attempts) == _STALL_WINDOW else (-duration, 0)
        return self.cuts - cuts > _STALL_WINDOW / 5 and self.time - time < 1e-4 * duration

    @property
    def gave_up(self) -> bool:
        return self.solving and bool(_GAVE_UP.search(self.cause()))

    def complaints(self) -> list[Complaint]:
        """Return Flow's own list of what it would ignore."""
        lesser, _, critical = "".join(self._setup).partition("unsupported critical keywords")
        return [
            Complaint(self.copy.origin(int(line))[0], problem, detail.strip(), is_critical)
            for text, is_critical in ((lesser, False), (critical, True))
            for _, problem, line, detail in _UNSUPPORTED.findall(text)
        ]

    def setup_warnings(self) -> list[Finding]:
        texts = [text for text in self._messages(self._setup, "Warning") if not _HARMLESS.search(text)]
        return [warning("simulator_warning", f"OPM Flow says: {text}") for text in list(dict.fromkeys(texts))[:10]]

    def cause(self) -> str:
        """Return Flow's errors, with their places in the user's own files."""
        lines = [*self._setup, *self._solve]
        errors = list(dict.fromkeys(self._messages(lines, "Error|Bug|terminate called|Simulation aborted|.*Assertion")))
        errors = [text for text in errors if not text.startswith("Unrecoverable errors")] or errors
        cause = " ".join(errors[:3] or "".join(lines).strip().rpartition("\n\n")[2][-400:].split())[:2000]
        if ", line " in cause:
            return cause
        if not errors or _INTERNAL.search(cause):
            return self._internal_fault(cause)
        # Flow names some keywords without their place.
        words = set(re.findall(r"\w+", cause))
        named = next((keyword for keyword in self.copy.keywords if keyword.file and keyword.name in words), None)
        return f"{cause} In {named.file}, line {named.line} ({named.name})" if named else cause

    def _internal_fault(self, said: str) -> str:
        """Say how far Flow had got, and what to look at, where its own message explains nothing."""
        if self.solving:
            stage = f"in the step from day {self.time / DAY:.6g}"
            advice = "Check the controls that hold then, and that the tables cover the pressures that the run reaches."
        else:
            stage = "while it built the model"
            advice = (
                "Check that each phase in RUNSPEC has its PVT and saturation tables, for as many regions as TABDIMS "
                "and the REGIONS section name, and that the initial state covers every cell."
            )
        said = _ASSERTION.sub(r"the condition `\1` did not hold", said)[:300]
        return f"It stopped {stage}. {advice} Its own words: {said}"

    def line_of_cause(self) -> int | None:
        places = re.findall(r", line (\d+) \(", self.cause())
        return int(places[0]) if places else None

    def diagnosis(self) -> str | None:
        problems = Counter(re.sub(r" Timestep chopped.*", "", text) for text in self._messages(self._solve, "Problem"))
        return "; ".join(f"{text} ({count} times)" for text, count in problems.most_common(3)) or None

    def _messages(self, lines: "list[str] | deque[str]", kinds: str) -> Iterator[str]:
        for paragraph in re.split(rf"\n\s*\n|\n(?={_MESSAGE.pattern.replace('(', '(?:')})", "".join(lines)):
            if re.match(kinds, paragraph.strip()):
                text = _PREAMBLE.sub("", " ".join(paragraph.split()))
                if text:
                    yield self.copy.with_places(text)
