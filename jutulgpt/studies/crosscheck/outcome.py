"""What `crosscheck` gives."""

from typing import Any

from pydantic import BaseModel, SerializerFunctionWrapHandler, model_serializer

from jutulgpt.engines.protocol import EngineName
from jutulgpt.engines.registry import ENGINES
from jutulgpt.ledger.comparison import Difference
from jutulgpt.reporting.page import Table
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import entry_text, metric_text, percentage
from jutulgpt.runs.metrics import metric
from jutulgpt.studies.crosscheck.discrepancies import is_physical
from jutulgpt.studies.outcome import Outcome


class Comparison(BaseModel):
    """The run beside that of one other engine."""

    agree: bool = False
    differences: dict[str, float] = {}
    """The relative difference of each metric. It is empty where the other engine gave no valid run."""
    curves: dict[str, float] = {}
    """The gap between two curves, at the end or on average, as a share of the largest amount of that kind."""
    ledger_differences: list[Difference] = []
    """`before` is the run's entry and `after` the other engine's. Physical ones come first."""


class Crosscheck(Comparison, Outcome):
    """With several other engines, each difference and gap is the largest of theirs."""

    tolerance: float
    engines: tuple[EngineName, ...]
    """The run's own engine comes first."""
    metrics: tuple[dict[str, float], ...]
    """The results of each engine, in the same order."""
    comparisons: dict[str, Comparison] = {}
    """The comparison with each other engine, where there are several."""

    @model_serializer(mode="wrap")
    def _without_empty_comparisons(self, serialize: SerializerFunctionWrapHandler) -> Any:
        return {name: value for name, value in serialize(self).items() if name != "comparisons" or value}

    @property
    def succeeded(self) -> bool:
        return self.agree

    def tables(self, units: Units) -> list[Table]:
        return [table for place in range(1, len(self.engines)) for table in self._tables_against(place, units)]

    def _tables_against(self, place: int, units: Units) -> list[Table]:
        found = self.comparisons.get(self.engines[place], self)
        titles = ENGINES[self.engines[0]].title, ENGINES[self.engines[place]].title
        sides = self.metrics[0], self.metrics[place]
        results = [
            (metric(name).title, *(metric_text(name, side[name], units) for side in sides), percentage(gap))
            for name, gap in found.differences.items()
            if any(side[name] for side in sides)
        ]
        entries = [
            (
                difference.key + ("" if is_physical(difference) else " (numerical)"),
                *(entry_text(entry, units) for entry in (difference.before, difference.after) if entry),
            )
            for difference in found.ledger_differences
        ]
        gaps = [(title, percentage(gap)) for title, gap in found.curves.items()]
        note = "At the end or on average, whichever is more, as a share of the largest amount of that kind."
        other = f" ({titles[1]})" if self.comparisons else ""
        return [
            Table(f"Where the two cases differ{other}", ("Key", *titles), entries, keyed=True, folded=found.agree),
            Table(f"Results{other}", ("Result", *titles, "Difference"), results),
            Table(f"Gaps between the curves{other}", ("Curve", "Gap"), gaps, note, folded=found.agree),
        ]
