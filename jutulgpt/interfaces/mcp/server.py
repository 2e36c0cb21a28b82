"""The tools that `jutulgpt mcp` serves over stdio."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import Context as Call
from mcp.server.mcpserver import Image, MCPServer
from pydantic import BaseModel, Field

from jutulgpt.agent.inputs import file_tasks, request_task
from jutulgpt.agent.running import run_task
from jutulgpt.agent.state import Context
from jutulgpt.engines.choice import engine_named
from jutulgpt.errors import UsageError
from jutulgpt.interfaces import api
from jutulgpt.interfaces.mcp.calls import in_thread
from jutulgpt.interfaces.mcp.studies import TrustTools
from jutulgpt.interfaces.mcp.uncertainty import UncertaintyTools
from jutulgpt.knowledge.answers import Answer, answer
from jutulgpt.knowledge.library import open_library
from jutulgpt.ledger.entries import Entry, Source
from jutulgpt.ledger.findings import CheckStatus, Finding, Verdict
from jutulgpt.runs.record import Run
from jutulgpt.settings import Settings

INSTRUCTIONS = (
    "Reservoir simulation on JutulDarcy and OPM Flow. A run that ends without an error is often wrong, so trust a "
    "result only where its verdict is `valid`, and read its inherited values: the simulator supplied those unasked. "
    "All numbers are SI. Code that you send runs with no network and can read no file of the user's."
)
Kind = Annotated[
    Literal["request", "spec", "script", "file", "run"],
    Field(
        description="What `content` is: plain words, spec YAML, Julia code, the path of an input file, or a run's name."
    ),
]
Overrides = Annotated[dict[str, str] | None, Field(description='Ledger keys to set: {"fluid.oil.viscosity": "20 cP"}.')]
SUFFIXES = {"spec": ".yaml", "script": ".jl"}


class RunSummary(BaseModel):
    run: str = Field(description="The name by which other tools take this run.")
    label: str | None
    engine: str | None
    verdict: Verdict | None
    findings: list[Finding]
    checks: list[CheckStatus] = Field(description="Each check that applies. One that is `not_checked` proves nothing.")
    metrics: dict[str, float]
    inherited: list[Entry] = Field(description="The values that the simulator supplied and that affect the physics.")

    @classmethod
    def of(cls, run: Run) -> "RunSummary":
        inherited = [entry for entry in run.ledger if entry.source == "inherited" and entry.role == "physics"]
        known = run.header.model_dump(include={"label", "engine", "verdict", "checks", "metrics"})
        return cls(run=run.folder.name, findings=run.findings, inherited=inherited, **known)


@contextmanager
def _as_file(content: str, suffix: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, f"sent{suffix}")).write_text(content, encoding="utf-8")
        yield path


class Tools:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def _named(self, run: str) -> Run:
        return Run(self.settings.out / Path(run).name)

    def _cases(self, context: Context, kind: str, content: str, **options: Any) -> list[RunSummary]:
        options["untrusted"] = True
        with _as_file(content, SUFFIXES.get(kind, ".txt")) as sent:
            if kind == "request":
                tasks = [request_task(content, self.settings, **options)]
            else:
                path = sent if kind in SUFFIXES else self._named(content).folder if kind == "run" else content
                tasks = file_tasks(str(path), self.settings, **options)
            if kind in SUFFIXES:
                tasks = [task.model_copy(update={"input": sent.name, "base": Path.cwd()}) for task in tasks]
            return [RunSummary.of(run) for task in tasks for run in run_task(task, context)]

    async def plan(self, call: Call, kind: Kind, content: str, set: Overrides = None) -> list[RunSummary]:
        """Understand a case and check it without solving. `read_ledger` and `read_file` then show the plan."""
        return await in_thread(
            call, self.settings, lambda job: self._cases(job, kind, content, edits=api.edits_from(set), dry_run=True)
        )

    async def run(self, call: Call, kind: Kind, content: str, set: Overrides = None) -> list[RunSummary]:
        """Run a case and check it. Gives one summary for each variant or simulation."""
        return await in_thread(
            call, self.settings, lambda job: self._cases(job, kind, content, edits=api.edits_from(set))
        )

    async def lint(self, call: Call, code: str) -> list[Finding]:
        """Check Julia code against the installed JutulDarcy without running it."""

        def work(_: Context) -> list[Finding]:
            with _as_file(code, ".jl") as script:
                return engine_named("jutuldarcy", self.settings).lint(script, confined=True)

        return await in_thread(call, self.settings, work)

    async def search_docs(self, call: Call, question: str) -> Answer:
        """Search the installed JutulDarcy's docstrings, signatures, manual and examples. Best passages first."""
        return await in_thread(call, self.settings, lambda _: answer(question, open_library(self.settings), 6))

    async def read_ledger(self, call: Call, run: str, prefix: str = "", source: Source | None = None) -> list[Entry]:
        """The values that shaped a run, or those with a key prefix such as `fluid.` or from one source."""
        ledger = await in_thread(call, self.settings, lambda _: self._named(run).ledger)
        return [entry for entry in ledger if entry.key.startswith(prefix) and source in (None, entry.source)]

    async def read_file(self, call: Call, run: str, part: Literal["wells", "program", "spec", "output"]) -> str:
        """A run's well results as CSV, its program, its spec, or what the simulator printed."""

        def work(_: Context) -> str:
            opened = self._named(run)
            names = {
                "wells": "wells.csv",
                "program": opened.header.program,
                "spec": "spec.yaml",
                "output": "output.txt",
            }
            if (text := opened.text(names[part])) is None:
                raise UsageError(f"This run is {opened.header.verdict}, and has no {part}.")
            return text

        return await in_thread(call, self.settings, work)

    async def read_figures(self, call: Call, run: str) -> list[Image]:
        """A run's well curves and maps, as images."""

        def work(_: Context) -> list[Image]:
            images = []
            for figure in api.figures(self._named(run)).values():
                figure.savefig(png := io.BytesIO(), format="png")
                images.append(Image(data=png.getvalue(), format="png"))
            return images

        return await in_thread(call, self.settings, work)


def build_server(settings: Settings) -> MCPServer:
    server = MCPServer("jutulgpt", instructions=INSTRUCTIONS, log_level="WARNING")
    tools = Tools(settings)
    for tool in (tools.search_docs, tools.plan, tools.run, tools.lint, tools.read_ledger, tools.read_file):
        server.add_tool(tool)
    trust, moving = TrustTools(settings), UncertaintyTools(settings)
    for study in (trust.crosscheck, trust.refine, trust.impact, moving.ensemble, moving.match, moving.optimize):
        server.add_tool(study)
    server.add_tool(tools.read_figures, structured_output=False)
    return server
