"""Moving a job's files into and out of a confined worker, which was confined before the job was known."""

import os
import secrets
import shutil
import stat
from pathlib import Path

from jutulgpt.engines.protocol import Attempt, Job
from jutulgpt.engines.workers.folder import WorkerFolder


class Staging:
    """Copies of a job's inputs, laid out as the originals are."""

    def __init__(self, job: Job, folder: WorkerFolder) -> None:
        self.name = secrets.token_hex(4)
        self._original, self._folder = job, folder
        arrays = job.program.parent / "arrays"
        self._inputs = [job.program, *job.inputs, *([arrays] if arrays.is_dir() else [])]
        self._base = Path(os.path.commonpath([path.parent for path in self._inputs]))
        self._copies: dict[Path, Path] = {}
        self.job = job.model_copy(
            update={
                "program": self._copy_of(job.program),
                "scratch": folder.home / f"{self.name}-scratch",
                "inputs": [self._copy_of(path) for path in job.inputs],
            }
        )

    def copy_in(self) -> None:
        for file in (file for path in self._inputs for file in _plain_files(path)):
            target = self._folder.inbox / self.name / file.relative_to(self._base)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
            self._copies[self._copy_of(file)] = file
        (self._folder.inbox / self.name).mkdir(exist_ok=True)

    def copy_out(self) -> None:
        """Copy the worker's output back. Links are never followed, since one could make us read for the worker."""
        shutil.rmtree(self._folder.inbox / self.name, ignore_errors=True)
        if self.job.scratch.is_symlink() or not self.job.scratch.is_dir():
            return
        for directory, _, names, descriptor in os.fwalk(self.job.scratch):
            target = self._original.scratch / Path(directory).relative_to(self.job.scratch)
            target.mkdir(parents=True, exist_ok=True)
            for name in names:
                _copy_plain_file(name, descriptor, target / name)

    def restore_paths(self, attempt: Attempt) -> None:
        """Put the original paths into an attempt. A file that was no input is dropped, or the record would copy it."""
        attempt.files = [self._copies[path] for path in attempt.files if path in self._copies]
        attempt.output = self._restored(attempt.output)
        if attempt.failure:
            attempt.failure = attempt.failure.model_copy(update={"message": self._restored(attempt.failure.message)})

    def _copy_of(self, path: Path) -> Path:
        return self._folder.home / self.name / path.relative_to(self._base)

    def _restored(self, text: str) -> str:
        text = text.replace(str(self.job.scratch), str(self._original.scratch))
        return text.replace(str(self._copy_of(self._base)), str(self._base))


def _plain_files(path: Path) -> list[Path]:
    """Return the files at or under a path, without links, which could point at any of the user's files."""
    if path.is_symlink():
        raise OSError(f"{path} is a link, and confined code is given plain files only; put the file itself there")
    if not path.is_dir():
        return [path] if stat.S_ISREG(path.stat().st_mode) else []
    return [file for entry in path.iterdir() if not entry.is_symlink() for file in _plain_files(entry)]


def _copy_plain_file(name: str, directory: int, target: Path) -> None:
    try:
        descriptor = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=directory)
    except OSError:
        return
    with os.fdopen(descriptor, "rb") as source:
        if stat.S_ISREG(os.fstat(descriptor).st_mode):
            with target.open("wb") as copy:
                shutil.copyfileobj(source, copy)
