"""What an answer is made from, and how one is declared. `answers.ANSWERS` lists them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from jutulgpt.reporting.named_dates import named_dates
from jutulgpt.reporting.units import Units, shown
from jutulgpt.reporting.values import listed, metric_text, quantity
from jutulgpt.runs.exports import date_at
from jutulgpt.runs.flows import Flows
from jutulgpt.runs.solved import Solved
from jutulgpt.units.registry import NUMBER, UnitError, parse_quantity

_NUMBER_AND_WORD = re.compile(rf"({NUMBER})[\s-]*(%|°?\s?[A-Za-z]+)")
_NUMBER_AND_RATIO = re.compile(rf"({NUMBER})\s*([A-Za-z][\w³]*(?:/[\w³]+)?)")
_PLAIN_WORDS = ("oil", "gas", "water", "well", "field", "producer", "injector", "a", "i")


@dataclass(frozen=True)
class Asked:
    """A question about a solved run. It is empty where the headline result is wanted."""

    question: str
    solved: Solved
    metrics: dict[str, float]
    units: Units

    def has(self, *names: str) -> bool:
        return all(name in self.metrics for name in names)

    def mentions(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.question, re.IGNORECASE))

    def amount(self, si: str, pattern: re.Pattern[str] = _NUMBER_AND_WORD) -> float | None:
        """Return the SI value of the question's first quantity in a unit of one word, such as 80 bar for "Pa"."""
        question = re.sub(r"\byear (\d{1,3})\b", r"\1 years", re.sub(r"(?<=\d),(?=\d{3})", "", self.question))
        for number, word in pattern.findall(question):
            try:
                value, unit = parse_quantity(f"{number} {word}")
            except UnitError:
                continue
            if unit.si == si and word != "a":
                return abs(value)
        return None

    @property
    def rate(self) -> float | None:
        """The question's first rate, such as 200 STB/day."""
        return self.amount("m^3/s", _NUMBER_AND_RATIO)

    @property
    def ratio(self) -> float | None:
        """The question's first ratio of volumes, such as 5000 scf/STB."""
        return self.amount("1", _NUMBER_AND_RATIO)

    @property
    def wells(self) -> list[str]:
        """The wells that the question names. One whose name is also a word must be spelt as the run spells it."""

        def is_named(name: str) -> bool:
            flags = re.IGNORECASE if re.search(r"\d", name) else re.NOFLAG
            return bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", self.question, flags))

        return [name for name in self.solved.result.wells if name.lower() not in _PLAIN_WORDS and is_named(name)]

    @property
    def flows(self) -> Flows:
        """The rates of the wells that are named, or else of all."""
        return Flows.of(self.solved.result, self.wells or None)

    @property
    def whose(self) -> str:
        return f"{listed(self.wells)}'s" if self.wells else "The field's"

    def _since_start(self, date: datetime | None) -> float | None:
        start = date_at(self.solved.case, 0.0)
        return (date - start).total_seconds() if date and start else None

    @property
    def time(self) -> float | None:
        """The time since the start that the question names, as such or as a date."""
        dates = named_dates(self.question)
        return self._since_start(dates.moment) if dates else self.amount("s")

    @property
    def since(self) -> float | None:
        """The start of the calendar year or month that the question is about, or of the run if that is later."""
        dates = named_dates(self.question)
        since = self._since_start(dates.since) if dates else None
        return since if since is None else max(since, 0.0)

    @property
    def earlier_time(self) -> float | None:
        """The time that the question names, if that lies well within the run."""
        time = self.time
        return time if time and 0 < time < 0.99 * self.solved.result.times[-1] else None

    def text(self, name: str) -> str:
        """Return a metric with its unit."""
        return metric_text(name, self.metrics[name], self.units)

    def when(self, time: float) -> str:
        """Return a time since the start with its unit, and its date where the run has a calendar."""
        date = date_at(self.solved.case, time)
        wanted = re.search(r"how many (hour|day|week|month|year)s", self.question.lower())
        return quantity(time, shown(wanted[1]) if wanted else self.units["time"], 3) + (
            f" ({date.date().isoformat()})" if date else ""
        )

    @property
    def duration(self) -> str:
        """The time that was solved, with its unit."""
        return quantity(float(self.solved.result.times[-1]), self.units["time"], 3)


class Answer(NamedTuple):
    asks: str
    """A regular expression that is found, in any letter case, in the questions that this answers."""
    tell: Callable[[Asked], str | None]
    """It gives one or two full sentences, or None for a run that it does not concern."""
    is_headline: bool = False
    """Whether it is also given where nothing was asked."""
