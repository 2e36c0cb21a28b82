"""What `ensemble` gives."""

from pathlib import Path

from jutulgpt.reporting.page import Table
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import metric_text
from jutulgpt.runs.metrics import metric
from jutulgpt.studies.ensemble.statistics import CONVENTION, PERCENTILES
from jutulgpt.studies.outcome import InRun, Outcome


class Ensemble(Outcome):
    varied: dict[str, str] = {}
    """Each parameter's choices or distribution."""
    convention: str = CONVENTION
    percentiles: dict[str, dict[str, float]] = {}
    """P90, P50 and P10 of each metric, over the members that have it. One of a breakthrough may lie past the end."""
    dataset: InRun = Path()

    @property
    def succeeded(self) -> bool:
        return self.metric in self.percentiles

    def tables(self, units: Units) -> list[Table]:
        rows = []
        for name, values in self.percentiles.items():
            if name == self.metric or ("." not in name and values.get("P90") != values.get("P10")):
                count = sum(name in member.metrics for member in self.members)
                texts = (metric_text(name, values[p], units) if p in values else "after the end" for p in PERCENTILES)
                rows.append((metric(name).title, *texts, f"{count:,}"))
        return [
            Table("Varied", ("Key", "Values"), list(self.varied.items()), keyed=True),
            Table("Results", ("Metric", *PERCENTILES, "Members"), rows, CONVENTION),
        ]
