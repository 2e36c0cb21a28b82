"""The tools `crosscheck`, `refine` and `impact`."""

from typing import Literal, cast

from mcp.server.mcpserver import Context as Call

from jutulgpt.interfaces.mcp.studying import Metric, StudyTools
from jutulgpt.studies.crosscheck import Crosscheck
from jutulgpt.studies.impact import Impact
from jutulgpt.studies.refine import Refinement


class TrustTools(StudyTools):
    """The studies that say how far a result can be trusted."""

    async def crosscheck(
        self, call: Call, run: str, metric: Metric = None, tolerance: float | None = None, against: str | None = None
    ) -> Crosscheck:
        """Run a valid spec or deck on the other simulator, or compare with its run `against`. Names what differs."""
        other = self._folder(against) if against else None
        options = {"metric": metric, "tolerance": tolerance, "against": other}
        return cast(Crosscheck, await self._study(call, "crosscheck", run, **options))

    async def refine(
        self,
        call: Call,
        run: str,
        metric: Metric = None,
        only: Literal["grid", "time"] | None = None,
        max_cells: int | None = None,
    ) -> Refinement:
        """Estimate a valid run's numerical error, from finer cells (specs only) and shorter time steps."""
        return cast(Refinement, await self._study(call, "refine", run, metric=metric, only=only, max_cells=max_cells))

    async def impact(self, call: Call, run: str, metric: Metric = None, keys: list[str] | None = None) -> Impact:
        """Rank a valid run's assumed and inherited values, or those with the prefixes `keys`, by their effect."""
        return cast(Impact, await self._study(call, "impact", run, metric=metric, keys=keys))
