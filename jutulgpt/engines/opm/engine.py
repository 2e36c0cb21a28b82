"""OPM Flow as an engine. Nothing of OPM is imported outside its worker."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from jutulgpt.engines.opm import installation
from jutulgpt.engines.protocol import Attempt, Engine, Failure, Job, Observer, Progress, Requirement
from jutulgpt.engines.workers.launch import Launch
from jutulgpt.engines.workers.supervisor import Supervisor
from jutulgpt.errors import UsageError
from jutulgpt.ledger.findings import Finding, error
from jutulgpt.settings import Settings

if TYPE_CHECKING:
    from jutulgpt.spec.model import Spec


class OpmFlow(Engine):
    name = "opm"
    program_name = "MODEL.DATA"

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def requirements(self) -> list[Requirement]:
        return installation.requirements(self.settings.flow)

    def install(self, progress: Callable[[Progress], None], retry: bool = False) -> None:
        """Install nothing: Flow comes with JutulGPT's own installation or not at all."""
        if shortfall := self._shortfall():
            raise UsageError(shortfall)

    def unsupported(self, spec: "Spec") -> list[Finding]:
        from jutulgpt.engines.opm.support import unsupported

        return unsupported(spec)

    def unsupported_in_deck(self, deck: Path) -> list[Finding]:
        """Ask Flow itself, where it is installed. A deck that cannot be read is left for `lint` and `run` to report."""
        from jutulgpt.engines.decks.deck import read_deck
        from jutulgpt.engines.opm.support import CHECK, unsupported_keywords

        try:
            if (known := unsupported_keywords(read_deck(deck))) or self._shortfall():
                return known
        except UsageError:
            return []
        with tempfile.TemporaryDirectory() as scratch:
            attempt = self.run(Job(program=deck, scratch=Path(scratch), solve=False), Observer())
        findings = [*attempt.findings, *(found for run in attempt.simulations for found in run.case.findings)]
        return [finding for finding in findings if finding.check == CHECK]

    def render(self, spec: "Spec", folder: Path) -> Path:
        from jutulgpt.engines.opm.rendering.deck import render

        return render(spec, folder, self.program_name)

    def lint(self, program: Path, confined: bool = False, observer: Observer | None = None) -> list[Finding]:
        from jutulgpt.engines.decks.deck import read_deck
        from jutulgpt.engines.decks.ledger import deck_ledger

        try:
            deck_ledger(read_deck(program))
        except UsageError as fault:
            return [error("deck_syntax", str(fault))]
        return []

    def run(self, job: Job, observer: Observer) -> Attempt:
        if shortfall := self._shortfall():
            return Attempt(failure=Failure(kind="unavailable", message=shortfall))
        return self._supervisor().run(job, observer)

    def warm(self, confined: bool = False) -> None:
        if not self._shortfall():
            self._supervisor().warm(confined)

    def end_session(self, session: str) -> None:
        self._supervisor().end_session(session)

    def side_by_side(self) -> int:
        return self._supervisor().side_by_side()

    def _shortfall(self) -> str | None:
        unmet = [f"{item.detail}. {item.fix}" for item in self.requirements() if not item.met]
        return f"OPM Flow cannot be used: {' '.join(unmet)}" if unmet else None

    def _supervisor(self) -> Supervisor:
        flow = installation.executable(self.settings.flow)
        launch = Launch(
            name=self.name,
            title="OPM Flow",
            service="jutulgpt.engines.opm.service",
            # One thread keeps reruns identical.
            environment={"OMP_NUM_THREADS": "1"} | ({installation.FLOW_VARIABLE: str(flow)} if flow else {}),
            readable=[flow, flow.parents[1] / "lib"] if flow else [],
            versions={name: installation.version_of(name) or "" for name in ("opm", "opm-simulators")},
        )
        return Supervisor(launch, self.settings)
