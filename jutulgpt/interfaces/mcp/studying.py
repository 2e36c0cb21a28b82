"""What the tools of all studies share."""

from pathlib import Path
from typing import Annotated, Any

from mcp.server.mcpserver import Context as Call
from pydantic import Field

from jutulgpt.interfaces.mcp.calls import in_thread
from jutulgpt.runs.record import Run
from jutulgpt.settings import Settings
from jutulgpt.studies.catalogue import perform

Metric = Annotated[str | None, Field(description="One of the run's metrics; by default, its headline result.")]


class StudyTools:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def _folder(self, run: str) -> Path:
        return self.settings.out.absolute() / Path(run).name

    async def _study(self, call: Call, name: str, run: str, **options: Any) -> Any:
        return await in_thread(call, self.settings, lambda job: perform(name, Run(self._folder(run)), options, job))
