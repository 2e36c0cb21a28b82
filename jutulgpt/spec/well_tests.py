"""A well test: one well's pressure against time, on steps that start short after each change of rate."""

import itertools
import math
from collections.abc import Iterable, Iterator

from jutulgpt.spec.fields import Part, about
from jutulgpt.spec.ranges import times


class WellTest(Part):
    """The one well that flows at the start is tested. Every well is shut at the surface, so its pressure is known."""

    wellbore_storage: float = about(
        "m^3/Pa",
        "Reservoir volume that the tested well's bore takes up for each unit of pressure, at the initial pressure.",
        "not_negative",
        label="wellbore storage",
        assumed=(0.0, "the rate at the sandface is that at the surface"),
        plausible=times(0.1, 10, "a shut-in downhole to one at the surface"),
    )
    step_growth: float = about(
        "1",
        "Share by which each report step is longer than the last. They start anew at each change of rate.",
        "share",
        assumed=(0.15, "about 16 points in each decade of time"),
        role="numerical",
        glossary="hidden",
    )

    def report_times(self, changes: Iterable[float], duration: float, first_step: float) -> Iterator[float]:
        """Yield the ends of the report steps that lie between the changes of rate, in s."""
        for start, end in itertools.pairwise(sorted({0.0, *changes, duration})):
            count = self.step_count(end - start, first_step)
            whole = math.expm1(count * math.log1p(self.step_growth))
            for step in range(1, count):
                yield start + (end - start) * math.expm1(step * math.log1p(self.step_growth)) / whole

    def step_count(self, length: float, first_step: float) -> int:
        """Return how many growing steps fill a period of this length, if the first is at most `first_step`."""
        return math.ceil(math.log1p(length / first_step * self.step_growth) / math.log1p(self.step_growth))
