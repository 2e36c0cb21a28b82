"""What the agent asks of a program, which is a file that an engine runs. Each kind of program subclasses `Program`."""

import os
from abc import ABC, abstractmethod
from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from jutulgpt.engines.protocol import Engine
from jutulgpt.engines.schedule_edits import ScheduleEdits
from jutulgpt.ledger.edits import Value
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.findings import Finding, error


class NotPortableError(Exception):
    """A task or a program cannot run on another machine. The message is the reason, as a clause."""


@dataclass
class PreparedProgram:
    """A program that is ready for an engine, with what its text shows."""

    path: Path
    ledger: list[Entry] = field(default_factory=list)
    edited: list[Entry] = field(default_factory=list)
    """An entry for each edit that was made in the text."""
    findings: list[Finding] = field(default_factory=list)
    checks: list[str] = field(default_factory=list)
    """The names of the checks that were made on the text."""


class Program(ABC):
    """A script or a deck. The defaults suit a deck, which states its values and names all its files."""

    fixes: ClassVar[Mapping[str, str]] = {}
    """The usual fix for each check that has one, in terms that can be typed into this kind of program."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @abstractmethod
    def ledger(self) -> list[Entry] | None:
        """Return the values that the text states, or None where only an engine can find them."""

    @abstractmethod
    def prepare(self, edits: Mapping[str, Value], folder: Path) -> PreparedProgram:
        """Copy the program and its includes into a folder, make the edits there, and check the copy.

        Code stays where it is. An edit that cannot be made raises UnclearError.
        """

    @abstractmethod
    def unconfined_files(self) -> list[Path]:
        """Return the resolved paths of the files that the other methods open, which no confinement restricts."""

    @abstractmethod
    def files_to_send(self) -> list[Path]:
        """Return the files that another machine needs to run the program, or raise NotPortableError."""

    def asked_of_schedule(self, edits: Mapping[str, Value]) -> ScheduleEdits:
        """Return the wells and events that the edits add, for a check to read back from the built case."""
        return ScheduleEdits()

    def copy(self, folder: Path) -> Path:
        """Return the path of the program as `prepare` leaves it without edits."""
        return self.prepare({}, folder).path

    def unsupported_by(self, engine: Engine) -> list[Finding]:
        """Return an error for each part of the text whose physics an engine would ignore or fail on."""
        return engine.unsupported_in_deck(self.path)

    def no_simulation(self, by_user: bool) -> Finding:
        """Return the finding for a program that ended with no error and no simulation."""
        return error("no_simulation", "The simulator did not start this deck, so there is no result to check.")

    @property
    def origin(self) -> Path | None:
        """The place in which a copy must look for the program's files, or None where a copy holds them all."""
        return None

    def require_runnable(self, waivers: Container[str], trusted: bool) -> None:
        """Raise UsageError for a program that must be refused before a run is begun."""
        return

    def may_do_without_a_file(self) -> bool:
        """Return whether the program might go on in silence where one of its files is absent."""
        return False

    def environment_files(self) -> list[Path]:
        """Return the files that fix the versions of the packages that the program uses."""
        return []

    def link_environment(self, origin: Path | None, folder: Path) -> None:
        """Give this copy, which lies under a private folder, the packages of the program at `origin` and no others."""
        return

    def mpi_launcher(self, name: str) -> str | None:
        """Return a shell script that starts the program under MPI by a relative name, or None if it uses no MPI."""
        return None


def resolved_place(program: Path) -> Path:
    """Return a program's path as an engine is given it: with the links in its folders resolved, and not its own."""
    return program.parent.resolve() / program.name


def beside(program: Path, name: str) -> Path:
    """Return the place of a file that is named from a program's folder."""
    return Path(os.path.normpath(program.parent / name))


def is_absolute(name: str) -> bool:
    """Return whether a file's name starts at the root or at a home folder."""
    return Path(name).is_absolute() or name.startswith("~")
