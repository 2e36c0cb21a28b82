"""What an answer is made from, and how one is declared. `answers.ANSWERS` lists them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from jutulgpt.reporting.units import Units, shown
from jutulgpt.reporting.values import metric_text, quantity
from jutulgpt.runs.exports import date_at
from jutulgpt.runs.solved import Solved
from jutulgpt.units.registry import NUMBER, UnitError, parse_quantity

_NUMBER_AND_WORD = re.compile(rf"({NUMBER})[\s-]*(%|°?\s?[A-Za-z]+)")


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

    def amount(self, si: str) -> float | None:
        """Return the SI value of the question's first quantity in a unit of one word, such as 80 bar for "Pa"."""
        question = re.sub(r"\byear (\d+)\b", r"\1 years", re.sub(r"(?<=\d),(?=\d{3})", "", self.question))
        for number, word in _NUMBER_AND_WORD.findall(question):
            try:
                value, unit = parse_quantity(f"{number} {word}")
            except UnitError:
                continue
            if unit.si == si and word != "a":
                return abs(value)
        return None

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
