"""What Flow prints: its progress, what it will not read, and why it stopped."""

import re
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from jutulgpt.engines.decks.keywords import Keyword
from jutulgpt.engines.decks.units import DAY
from jutulgpt.engines.opm.support import refusal
from jutulgpt.engines.opm.working_copy import NAME, WorkingCopy
from jutulgpt.ledger.findings import Finding, warning

_STEP = re.compile(r"(?:Starting time|Time) step (\d+), stepsize (\S+) days, at day ([^/]+)/")
_REPORT = re.compile(r"Report step +(\d+)/")
_ITERATIONS = re.compile(r"Newton its= *(\d+)")
_VERSION = re.compile(r"This is flow (\S+)")
_MESSAGE = re.compile(r"(Error|Problem|Warning|Bug)\b|terminate called|Traceback|.*Assertion")
_ROUTINE = re.compile(r" *\d+ Reading |(Initializing|Complete) report step|Processing keyword|Restart file")
_UNSUPPORTED = re.compile(r"^ +(\S+): (keyword not supported|invalid value .*)\n +In file: .*, line (\d+)\n(.*)", re.M)
_PLACE = re.compile(rf"(?:\S*/)?{NAME}\.DATA'?,? (?:at )?line:? ?(\d+)")
_GAVE_UP = re.compile(r"Solver failed to converge|Time step.* too small|failed to converge", re.I)
_HARMLESS = re.compile(
    r"Unsupported keywords|OMP_NUM_THREADS|summary|RPTRST|restart|8 char|missing \w+DIMS|Tuning item", re.I
)
_SIZES_ONLY = ("WELSPECS", "GRUPTREE", "WELSEGS", "ENDSCALE", "TRACERS", "UDQPARAM", "NETWORK", "NETBALAN")
"""Flow's lesser complaints about items of these are about long names, array sizes and iteration counts."""
_STALL_WINDOW = 300


def _matters(keyword: Keyword, problem: str) -> bool:
    """Of Flow's lesser complaints."""
    if keyword.name == "EHYSTR" and problem.endswith("item 3"):
        # Only the models with Killough's curve for the wetting phase read it.
        return keyword.integer(1) in (4, 7)
    return keyword.affects_physics and keyword.name not in _SIZES_ONLY


@dataclass
class FlowLog:
    copy: WorkingCopy
    version: str = "unknown"
    time: float = 0.0
    cuts: int = 0
    iterations: int = 0
    solving: bool = False
    """Flow has built the case and written its initial state."""
    _setup: list[str] = field(default_factory=list)
    _solve: deque[str] = field(default_factory=lambda: deque(maxlen=2000))
    _attempts: deque[tuple[float, int]] = field(default_factory=lambda: deque(maxlen=_STALL_WINDOW))
    _step: str | None = None

    def read(self, line: str) -> None:
        if step := _STEP.match(line):
            self.cuts += step[1] == self._step
            self.solving, self._step, self.time = True, step[1], float(step[3]) * DAY
            self._attempts.append((self.time, self.cuts))
        elif _REPORT.match(line):
            self._step = None
        elif iterations := _ITERATIONS.search(line):
            self.iterations += int(iterations[1])
        elif version := _VERSION.search(line):
            self.version = version[1]
        elif not _ROUTINE.match(line):
            (self._solve if self.solving else self._setup).append(line)

    def stalled(self, duration: float) -> bool:
        """Many cuts, at a pace that would take millions of steps."""
        time, cuts = self._attempts[0] if len(self._attempts) == _STALL_WINDOW else (-duration, 0)
        return self.cuts - cuts > _STALL_WINDOW / 5 and self.time - time < 1e-4 * duration

    @property
    def gave_up(self) -> bool:
        return self.solving and bool(_GAVE_UP.search(self.cause()))

    def refusals(self) -> list[Finding]:
        """Flow's own list of what it would ignore, less what cannot change the result."""
        lesser, _, critical = "".join(self._setup).partition("unsupported critical keywords")
        findings: dict[str, Finding] = {}
        for text in (lesser, critical):
            for name, problem, line, detail in _UNSUPPORTED.findall(text):
                keyword, _ = self.copy.origin(int(line))
                if text is critical or _matters(keyword, problem):
                    reason = "it" if problem.startswith("keyword") else f"its {problem.removeprefix('invalid ')}"
                    reason += f" ({detail.strip()})" if detail.strip() else ""
                    findings.setdefault(name, refusal(keyword, f"OPM Flow does not support {reason}"))
        return list(findings.values())

    def setup_warnings(self) -> list[Finding]:
        texts = [text for text in self._messages(self._setup, "Warning") if not _HARMLESS.search(text)]
        return [warning("simulator_warning", f"OPM Flow says: {text}") for text in list(dict.fromkeys(texts))[:10]]

    def cause(self) -> str:
        """Flow's errors, with places in the user's own files."""
        lines = [*self._setup, *self._solve]
        errors = list(dict.fromkeys(self._messages(lines, "Error|Bug|terminate called|.*Assertion")))
        errors = [text for text in errors if not text.startswith("Unrecoverable errors")] or errors
        cause = " ".join(errors[:3] or [line.strip() for line in lines if line.strip()][-1:])[:2000]
        if ", line " in cause:
            return cause
        # Flow names some keywords without their place.
        words = set(re.findall(r"\w+", cause))
        named = next((keyword for keyword in self.copy.keywords if keyword.file and keyword.name in words), None)
        return f"{cause} In {named.file}, line {named.line} ({named.name})" if named else cause

    def line_of_cause(self) -> int | None:
        places = re.findall(r", line (\d+) \(", self.cause())
        return int(places[0]) if places else None

    def diagnosis(self) -> str | None:
        problems = Counter(re.sub(r" Timestep chopped.*", "", text) for text in self._messages(self._solve, "Problem"))
        return "; ".join(f"{text} ({count} times)" for text, count in problems.most_common(3)) or None

    def _messages(self, lines: "list[str] | deque[str]", kinds: str) -> Iterator[str]:
        for paragraph in re.split(rf"\n\s*\n|\n(?={_MESSAGE.pattern.replace('(', '(?:')})", "".join(lines)):
            if re.match(kinds, paragraph.strip()):
                text = re.sub(r"^(Error|Problem|Warning): *|\[\S+:\d+\] *", "", " ".join(paragraph.split()))
                if text:
                    yield _PLACE.sub(self._place, text)

    def _place(self, match: re.Match[str]) -> str:
        keyword, line = self.copy.origin(int(match[1]))
        return f"{keyword.file}, line {line} ({keyword.name})" if keyword.file else keyword.place
