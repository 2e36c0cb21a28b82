"""A run's stored program, laid out to run again, with the files that it read from outside its folder."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from jutulgpt.engines.program import beside
from jutulgpt.errors import UsageError
from jutulgpt.hashing import file_hash
from jutulgpt.runs.record import Run


def copy_in_layout(files: Mapping[Path, Path], folder: Path) -> dict[Path, Path]:
    """Copy files, given by the places where a program expects them, so that they lie to each other as those do.

    Return the copy for each place.
    """
    top = Path(os.path.commonpath([place.parent for place in files]))
    copies = {place: folder / place.relative_to(top) for place in files}
    shutil.rmtree(folder, ignore_errors=True)
    for place, file in files.items():
        copies[place].parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copies[place])
    return copies


def lacking_outside_files(run: Run, origin: Path | None) -> list[str]:
    """Return a sentence for each file that the run holds only the hash of, and that is not here with that hash."""
    sentences = []
    for name, digest in run.outside_files.items():
        if origin is None:
            sentences.append(
                f"The script read {name}, and the run holds only its hash ({digest[:12]}). The file is taken only on "
                "the machine that made the run. Ask for a run that was made with --keep-outside-files."
            )
        elif not (file := beside(origin, name)).is_file():
            sentences.append(f"The script read {file}, which is no longer there. The run holds only its hash.")
        elif file_hash(file) != digest:
            sentences.append(f"The script read {file}, which has changed since. The run holds only its hash.")
    return sentences


def require_own_includes(run: Run) -> None:
    """Refuse a received run whose program would have this process read a file that the run does not record."""
    folder = run.folder.resolve()
    kind, recorded = run.header.program_kind, {folder / name for name in run.header.hashes}
    try:
        is_whole = recorded.issuperset(kind.open(folder / str(run.header.program)).unconfined_files())
    except UsageError:
        is_whole = False  # The reason could quote a file of the user's.
    if not is_whole:
        raise UsageError(
            f"The {kind.name} in {run.folder} cannot be read from that run's files alone. If you have read it and "
            f"trust it, run it yourself: `jutulgpt run {run.folder / str(run.header.program)}`."
        )


def copy_program(run: Run, origin: Path | None, folder: Path) -> Path:
    """Copy the program and the recorded files that it may read into a folder, and return the program's copy.

    A file that was put in the run afterwards is left behind, and each copy is checked against its hash.
    """
    program, hashes = run.header.program, run.header.hashes
    if program is None or program not in hashes:
        raise UsageError(f"{run.folder} does not hold the program that its run.json names.")
    if lacking := lacking_outside_files(run, origin):
        raise UsageError(lacking[0])
    stored = run.folder.absolute() / program
    script = origin.with_name(stored.name) if origin and run.outside_files else Path(os.path.normpath(stored))
    names = [name for name in hashes if name == program or name.startswith(_inputs_prefix(program))]
    kept = {beside(script, os.path.relpath(name, Path(program).parent)): name for name in names}
    outside = {beside(script, name): digest for name, digest in run.outside_files.items()}
    sources = {place: run.folder / name for place, name in kept.items()} | {place: place for place in outside}
    digests = {place: hashes[name] for place, name in kept.items()} | outside
    try:
        copies = copy_in_layout(sources, folder)
    except (FileNotFoundError, IsADirectoryError) as problem:
        raise UsageError(f"{problem.filename} is missing, and the stored program needs it.") from None
    for place, copy in copies.items():
        if file_hash(copy) != digests[place]:
            raise UsageError(f"{sources[place]} was edited after the run: its hash has changed.")
    return copies[script]


def _inputs_prefix(program: str) -> tuple[str, ...]:
    """Return how the names of a program's inputs start. The spec beside a rendered program tells it from a user's."""
    return ("program/",) if program.startswith("program/") else ("arrays/", "spec.yaml")
