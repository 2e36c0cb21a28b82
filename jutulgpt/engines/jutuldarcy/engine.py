"""JutulDarcy as an engine. What a command does not need is not imported."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jutulgpt.engines.jutuldarcy.installation import Installation
from jutulgpt.engines.jutuldarcy.launching import confined_launch, julia_launch
from jutulgpt.engines.jutuldarcy.projects import Project, project_of
from jutulgpt.engines.jutuldarcy.versions import project_set_aside
from jutulgpt.engines.protocol import Attempt, Documentation, Engine, Failure, Job, Observer, Progress, Requirement
from jutulgpt.engines.workers import confinement
from jutulgpt.engines.workers.supervisor import Supervisor, WorkerError
from jutulgpt.errors import UsageError
from jutulgpt.ledger.findings import Finding, error
from jutulgpt.settings import Settings

if TYPE_CHECKING:
    from jutulgpt.spec.model import Spec


class JutulDarcy(Engine):
    name = "jutuldarcy"
    program_name = "model.jl"

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._installation = Installation(settings)

    def requirements(self) -> list[Requirement]:
        return self._installation.requirements()

    def install(self, progress: Callable[[Progress], None], retry: bool = False) -> None:
        """Install what is missing. A download that failed within the last hour is tried again only with `retry`."""
        from jutulgpt.engines.jutuldarcy.installer import install

        try:
            install(self.settings, progress, retry)
        finally:
            self._installation = Installation(self.settings)

    def unsupported(self, spec: "Spec") -> list[Finding]:
        from jutulgpt.engines.jutuldarcy.rendering.support import unsupported

        return unsupported(spec)

    def unsupported_in_deck(self, deck: Path) -> list[Finding]:
        from jutulgpt.engines.jutuldarcy.decks import unsupported_in_deck

        return unsupported_in_deck(deck)

    def render(self, spec: "Spec", folder: Path) -> Path:
        from jutulgpt.engines.jutuldarcy.rendering.script import render

        return render(spec, folder)

    def lint(self, program: Path, confined: bool = False, observer: Observer | None = None) -> list[Finding]:
        """Lint a script. The project beside one that will be `confined` is a stranger's, and is not loaded."""
        if program.suffix.lower() != ".jl":
            return []
        try:
            own = None if confined else self._own_project(program)
            supervisor = self._supervisor(_resolved(own))
            arguments = {"program": str(program.absolute()), "confined": confined}
            found = supervisor.call("jutulgpt.engines.jutuldarcy.linting:lint", arguments, observer)
        except (WorkerError, UsageError) as failure:
            return [error("lint_failed", f"{program.name} could not be linted. {failure}")]
        return [*map(Finding.model_validate, found), *self._project_findings(own)]

    def run(self, job: Job, observer: Observer) -> Attempt:
        try:
            own = None if job.confined else self._own_project(job.program)
            active = _resolved(own)
            simulator = active if active and "JutulDarcy" in active.packages else self._installation.project
            manifest = simulator.portable_manifest()
            supervisor = self._supervisor(active, job.confined)
            if job.program.suffix.lower() == ".data":
                from jutulgpt.engines.jutuldarcy.deck_copy import write_working_copy

                job = job.model_copy(update={"program": write_working_copy(job.program, job.scratch)})
        except (UsageError, OSError) as failure:
            return Attempt(failure=Failure(kind="unavailable", message=str(failure)))
        attempt = supervisor.run(job, observer)
        attempt.manifest, attempt.threads = manifest, self.settings.threads
        attempt.findings += self._project_findings(own)
        return attempt

    def call(self, target: str, arguments: dict[str, Any], observer: Observer | None = None) -> Any:
        """Return the value of `module:function` in a warm Julia worker. Raises UsageError or WorkerError."""
        return self._supervisor().call(target, arguments, observer)

    def warm(self, confined: bool = False) -> None:
        """Start Julia in the background, if it is installed."""
        with suppress(UsageError, OSError):
            self._supervisor(confined=confined).warm(confined)

    def end_session(self, session: str) -> None:
        Supervisor(julia_launch(self._installation), self.settings).end_session(session)

    def side_by_side(self) -> int:
        return Supervisor(julia_launch(self._installation), self.settings).side_by_side()

    def with_packages(self, manifest: str, progress: Callable[[Progress], None]) -> "JutulDarcy":
        from jutulgpt.engines.jutuldarcy.installer import instantiate

        places = {"julia_project": instantiate(manifest, self.settings, progress)}
        return JutulDarcy(self.settings.model_copy(update=places | {"julia": Installation(self.settings).julia}))

    def documentation(self) -> Documentation:
        from jutulgpt.engines.jutuldarcy.documentation import JuliaDocumentation

        return JuliaDocumentation(self._installation, self.call)

    def _supervisor(self, active: Project | None = None, confined: bool = False) -> Supervisor:
        if shortfall := self._installation.shortfall():
            raise UsageError(f"JutulDarcy cannot be used. {shortfall}")
        if confined and not confinement.obstacle():
            return Supervisor(confined_launch(self._installation), self.settings)
        return Supervisor(julia_launch(self._installation, active), self.settings)

    def _own_project(self, program: Path) -> Project | None:
        """Return the Julia project of a user's script. A deck has none, and neither has a script that we rendered."""
        julia = self._installation.julia
        is_ours = program.name == self.program_name and program.with_name("spec.yaml").exists()
        if not julia or program.suffix.lower() != ".jl" or is_ours:
            return None
        project = project_of(program, julia)
        return project if project and project.dependencies else None

    def _project_findings(self, own: Project | None) -> list[Finding]:
        return list(project_set_aside(own, self._installation.project)) if own and not _resolved(own) else []


def _resolved(project: Project | None) -> Project | None:
    return project if project and project.manifest_file and not project.absent_packages else None
