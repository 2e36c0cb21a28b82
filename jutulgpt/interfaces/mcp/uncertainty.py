"""The tools `ensemble`, `match` and `optimize`."""

import asyncio
import hashlib
from pathlib import Path
from typing import Annotated, Literal, cast

from mcp.server.mcpserver import Context as Call
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from jutulgpt.interfaces.mcp.studying import Metric, StudyTools
from jutulgpt.runs.record import write_whole
from jutulgpt.studies.controls.outcome import Optimum
from jutulgpt.studies.ensembles.outcome import Ensemble
from jutulgpt.studies.matching.outcome import Match

Keys = Annotated[
    list[str] | None,
    Field(description="Ledger keys, each with an optional range: 'rock.permeability[2]=50..500 mD', 'wells.*.rate'."),
]


def _without_files(texts: list[str] | None) -> list[str] | None:
    if any("file" in text.partition("=")[0].rpartition(".")[2] for text in texts or ()):
        raise ToolError("A client cannot name the user's files. Use the command line for files of realisations.")
    return texts


class UncertaintyTools(StudyTools):
    """The studies that move a run's values."""

    async def ensemble(
        self, call: Call, run: str, vary: Keys = None, members: int | None = None, seed: int = 0, metric: Metric = None
    ) -> Ensemble:
        """Sweep ('KEY=2, 5, 10 cP') or sample ('KEY=loguniform(x0.5, x2)') a valid run's values, for P90, P50, P10."""
        options = {"vary": _without_files(vary), "members": members, "seed": seed, "metric": metric}
        return cast(Ensemble, await self._study(call, "ensemble", run, **options))

    async def match(
        self,
        call: Call,
        run: str,
        observations: Annotated[str, Field(description="CSV text: well, time or date, and quantities with units.")],
        fit: Keys = None,
        noise: float | None = None,
        start: Annotated[str | None, Field(description="The run's first day, as YYYY-MM-DD.")] = None,
        dates: Literal["dmy", "mdy"] | None = None,
        decimal: Literal["point", "comma"] | None = None,
        members: int | None = None,
        iterations: int | None = None,
        metric: Metric = None,
    ) -> Match:
        """Fit a valid run's values to observed well data. Gives the misfits, and what the data leave undetermined."""
        data = await asyncio.to_thread(self._kept, run, observations.encode(errors="replace"))
        reading = {"data": data, "start": start, "dates": dates, "decimal": decimal}
        fitting = {
            "fit": _without_files(fit),
            "noise": noise,
            "members": members,
            "iterations": iterations,
            "metric": metric,
        }
        return cast(Match, await self._study(call, "match", run, **reading, **fitting))

    def _kept(self, run: str, content: bytes) -> Path:
        if not ((folder := self._folder(run)) / "run.json").is_file():
            raise ToolError(f"There is no run {run}.")
        if (folder / "studies").is_symlink():
            raise ToolError(f"{run}/studies is a link, and a run holds none.")
        path = folder / "studies" / f"observations-{hashlib.sha256(content).hexdigest()[:10]}.csv"
        write_whole(path, content)
        return path

    async def optimize(
        self,
        call: Call,
        run: str,
        objective: Literal["npv", "recovery"] | None = None,
        metric: Annotated[str | None, Field(description="A metric to raise, in place of the objective.")] = None,
        minimize: bool = False,
        controls: Keys = None,
        limits: Annotated[list[str] | None, Field(description="Such as 'peak_pressure<=300 bar'.")] = None,
        prices: Annotated[list[str] | None, Field(description="Such as 'oil=70/bbl', 'water_injection=3/bbl'.")] = None,
        discount: float | None = None,
        max_runs: int | None = None,
    ) -> Optimum:
        """Choose a valid run's well controls within limits, and confirm them with a validated run."""
        goal = {"objective": objective, "metric": metric, "minimize": minimize, "prices": prices, "discount": discount}
        search = {"controls": _without_files(controls), "limits": limits, "max_runs": max_runs}
        return cast(Optimum, await self._study(call, "optimize", run, **goal, **search))
