"""What Flow says it did to wells during a solve: closures, reopenings and actions."""

import re
from dataclasses import dataclass, field
from typing import Literal

Cause = Literal["rate", "ratio", "last_connection", "connection", "group_economics", "group_limit", "physical"]

_WELL_CLOSURES: dict[Cause, re.Pattern[str]] = {
    "rate": re.compile(r"well (?P<well>.+) will be (?:shut|stopped) due to rate economic limit"),
    "ratio": re.compile(r"(?P<well>.+) will be (?:shut|stopped) due to ratio economic limit"),
    "last_connection": re.compile(r"(?P<well>.+) will be (?:shut|stopped) due to last completion closed"),
    "connection": re.compile(r"(?P<detail>(?:Connection|Completion) \d+) for well (?P<well>.+) will be closed due to"),
    "group_limit": re.compile(r"Procedure on exceeding (?P<detail>.+) limit is WELL for group (?P<group>.+)\. "
                              r"Well (?P<well>.+) is shut"),
    "physical": re.compile(r"Well (?P<well>.+) will be (?:shut|stopped) (?:as it can not operate|because it fails)"),
}  # fmt: skip
_GROUP = re.compile(r"At time = .*: Group (.+) will close because")
_GROUP_REASON = re.compile(r" +(.+) = (.+) which is (lower|greater) than the \w+ economic value = (.+)")
_GROUP_WELL = re.compile(r" *Closing well (.+)")
_REOPENED = re.compile(r"well (.+) is re-opened$")
_ACTION = re.compile(r"Action (.+) triggered at .*?\)\.(?: Wells?: (.*))?$")


@dataclass(frozen=True)
class Closure:
    step: int
    """It happened at the end of this step of the solver."""
    cause: Cause
    well: str
    group: str = ""
    detail: str = ""


@dataclass(frozen=True)
class Trigger:
    step: int
    action: str
    wells: list[str]
    """These wells met the action's condition."""


@dataclass
class Events:
    closures: list[Closure] = field(default_factory=list)
    triggers: list[Trigger] = field(default_factory=list)
    reopened: list[str] = field(default_factory=list)
    exited: bool = False
    """An EXIT in an action has ended the run."""
    _group: str = ""
    _reason: str = ""

    def read(self, line: str, step: int) -> None:
        """Note what one line of the log says, if anything."""
        line = line.rstrip()
        for cause, pattern in _WELL_CLOSURES.items():
            if match := pattern.match(line):
                self.closures.append(Closure(step, cause, **match.groupdict()))
                return
        if match := _GROUP.match(line):
            self._group = match[1]
        elif match := _GROUP_REASON.match(line):
            side = "below" if match[3] == "lower" else "above"
            self._reason = f"its {match[1].lower()} of {match[2].strip()} was {side} {match[4].strip()}"
        elif match := _GROUP_WELL.match(line):
            self.closures.append(Closure(step, "group_economics", match[1], self._group, self._reason))
        elif match := _REOPENED.match(line):
            self.reopened.append(match[1])
        elif match := _ACTION.match(line):
            self.triggers.append(Trigger(step, match[1], match[2].split(", ") if match[2] else []))
        elif line.startswith("Stopping simulation since EXIT"):
            self.exited = True
