"""The tools that `jutulgpt mcp` serves over stdio."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from mcp.server.mcpserver import Context as Call
from mcp.server.mcpserver import Image, MCPServer
from pydantic import BaseModel, Field

from jutulgpt.agent.state import Task
from jutulgpt.engines.registry import ENGINES, script_engine, written_kind
from jutulgpt.errors import UsageError
from jutulgpt.interfaces import api
from jutulgpt.interfaces.mcp.calls import follow, in_thread, run_folder
from jutulgpt.interfaces.mcp.studies import study_tool
from jutulgpt.interfaces.service import Service, assignments
from jutulgpt.knowledge.answers import Answer, answer
from jutulgpt.knowledge.library import open_library
from jutulgpt.ledger.entries import Entry, Source
from jutulgpt.ledger.findings import CheckStatus, Finding, Verdict
from jutulgpt.runs.record import Run
from jutulgpt.settings import Settings
from jutulgpt.studies.catalogue import STUDIES

if TYPE_CHECKING:
    from matplotlib.figure import Figure

INSTRUCTIONS = (
    f"Reservoir simulation on {' and '.join(engine.title for engine in ENGINES.values())}. "
    "A run that ends without an error is often wrong, so trust a result only where its verdict is `valid`, and "
    "read its inherited values: the simulator supplied those unasked. "
    "All numbers are SI. Code that you send runs with no network and can read no file of the user's."
)
Kind = Annotated[
    Literal["request", "spec", "script", "file", "run"],
    Field(
        description=f"What `content` is: plain words, spec YAML, the code of {written_kind().title}, the path of an "
        "input file, or a run's name."
    ),
]
Overrides = Annotated[dict[str, str] | None, Field(description='Ledger keys to set: {"fluid.oil.viscosity": "20 cP"}.')]
SUFFIXES = {"spec": ".yaml", "script": written_kind().suffix}
FILES = {"wells": "wells.csv", "spec": "spec.yaml", "output": "output.txt"}


class RunSummary(BaseModel):
    run: str = Field(description="The name by which other tools take this run.")
    label: str | None
    engine: str | None
    verdict: Verdict | None
    answer: str | None = Field(description="The answer to the spec's `question`, or the headline result.")
    findings: list[Finding]
    checks: list[CheckStatus] = Field(description="Each check that applies. One that is `not_checked` proves nothing.")
    metrics: dict[str, float]
    inherited: list[Entry] = Field(description="The values that the simulator supplied and that affect the physics.")

    @classmethod
    def of(cls, run: Run) -> "RunSummary":
        inherited = [entry for entry in run.ledger if entry.source == "inherited" and entry.role == "physics"]
        known = run.header.model_dump(include={"label", "engine", "verdict", "checks", "metrics"})
        return cls(run=run.folder.name, answer=run.answer, findings=run.findings, inherited=inherited, **known)


@contextmanager
def _as_file(content: str, suffix: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, f"sent{suffix}")).write_text(content, encoding="utf-8")
        yield path


class Tools:
    def __init__(self, service: Service) -> None:
        self.service, self.settings = service, service.settings

    def _named(self, run: str) -> Run:
        return Run(run_folder(run, self.settings))

    def _tasks(self, kind: str, content: str, **options: Any) -> Iterator[Task]:
        """Yield the tasks for what a client sent. A sent file exists until the last of them has run."""
        if kind == "request":
            yield from self.service.tasks([], content, **options)
        elif kind in SUFFIXES:
            with _as_file(content, SUFFIXES[kind]) as sent:
                for task in self.service.tasks([sent], **options):
                    yield task.model_copy(update={"input": sent.name, "base": Path.cwd()})
        else:
            yield from self.service.tasks([self._named(content).folder if kind == "run" else content], **options)

    async def _summaries(self, call: Call, tasks: Iterator[Task]) -> list[RunSummary]:
        results = await follow(call, self.service.start(tasks))
        return await in_thread(lambda: [RunSummary.of(run) for runs in results for run in runs])

    async def plan(self, call: Call, kind: Kind, content: str, set: Overrides = None) -> list[RunSummary]:
        """Understand a case and check it without solving. `read_ledger` and `read_file` then show the plan."""
        return await self._summaries(call, self._tasks(kind, content, overrides=assignments(set), dry_run=True))

    async def run(self, call: Call, kind: Kind, content: str, set: Overrides = None) -> list[RunSummary]:
        """Run a case and check it. Gives one summary for each variant or simulation."""
        return await self._summaries(call, self._tasks(kind, content, overrides=assignments(set)))

    async def lint(self, code: str) -> list[Finding]:
        """Check Julia code against the installed JutulDarcy without running it."""

        def work() -> list[Finding]:
            with _as_file(code, SUFFIXES["script"]) as script:
                return script_engine().load(self.settings).lint(script, confined=True)

        return await in_thread(work)

    async def search_docs(self, question: str) -> Answer:
        """Search the installed JutulDarcy's docstrings, signatures, manual and examples. Best passages first."""
        return await in_thread(lambda: answer(question, open_library(self.settings), 6))

    async def read_ledger(self, run: str, prefix: str = "", source: Source | None = None) -> list[Entry]:
        """The values that shaped a run, or those with a key prefix such as `fluid.` or from one source."""
        ledger = await in_thread(lambda: self._named(run).ledger)
        return [entry for entry in ledger if entry.key.startswith(prefix) and source in (None, entry.source)]

    async def read_file(self, run: str, part: Literal["wells", "program", "spec", "output"]) -> str:
        """A run's well results as CSV, its program, its spec, or what the simulator printed."""

        def work() -> str:
            opened = self._named(run)
            name = opened.header.program if part == "program" else FILES[part]
            if (text := opened.text(name)) is None:
                raise UsageError(f"This run is {opened.header.verdict}, and has no {part}.")
            return text

        return await in_thread(work)

    async def read_figures(self, run: str) -> list[Image]:
        """A run's well curves and maps, as images."""
        return await in_thread(lambda: [_image(figure) for figure in api.figures(self._named(run)).values()])


def _image(figure: "Figure") -> Image:
    png = io.BytesIO()
    figure.savefig(png, format="png")
    return Image(data=png.getvalue(), format="png")


def build_server(settings: Settings) -> MCPServer:
    server = MCPServer("jutulgpt", instructions=INSTRUCTIONS, log_level="WARNING")
    service = Service(settings, untrusted=True)
    tools = Tools(service)
    for tool in (tools.search_docs, tools.plan, tools.run, tools.lint, tools.read_ledger, tools.read_file):
        server.add_tool(tool)
    for name in STUDIES:
        server.add_tool(study_tool(name, service))
    server.add_tool(tools.read_figures, structured_output=False)
    return server
