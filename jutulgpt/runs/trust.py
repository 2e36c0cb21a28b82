"""The user's own record of what they made. It lies outside every run, so nothing in a received folder can add to it."""

import errno
import functools
import hashlib
import json
import logging
from pathlib import Path

from jutulgpt.runs.record import Run
from jutulgpt.settings import Settings


class OwnRecord:
    """Lines that this user noted about some content. They are filed under its hash, so other content has none."""

    def __init__(self, content: bytes, settings: Settings) -> None:
        self._path = settings.own_record / hashlib.sha256(content).hexdigest()

    def exists(self) -> bool:
        try:
            return self._path.is_file()
        except OSError:
            return False

    def lines(self) -> list[str]:
        return self._path.read_text(encoding="utf-8", errors="replace").split("\n") if self.exists() else []

    def add(self, *lines: str) -> None:
        """Note the content as the user's own. Where no record can be kept, it stays as unknown as a stranger's."""
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self._path.open("a", encoding="utf-8", errors="replace") as file:
                file.write("".join(f"\n{line}" for line in lines))
        except OSError as problem:
            if problem.errno in (errno.ENOSPC, errno.EDQUOT):
                raise
            _warn_once(self._path.parent, problem.strerror)

    def remove(self) -> None:
        if self.exists():
            self._path.unlink(missing_ok=True)


@functools.cache
def _warn_once(folder: Path, cause: str | None) -> None:
    logging.getLogger(__name__).warning(
        "Cannot write in %s (%s), so this work cannot be resumed, and a stored script of it will run confined. "
        "Set JUTULGPT_OWN_RECORD to a folder that only you can write.",
        folder,
        cause,
    )


def remember_run(run: Run, origin: Path | None, settings: Settings) -> None:
    """Note a finished run of a script or a deck as the user's own, with the place of the original script.

    The record is of run.json, which holds the hash of every other file.
    """
    if run.header.program and run.header.author != "renderer":
        OwnRecord(run.stored_header, settings).add(*([json.dumps(str(origin))] if origin else []))


def is_own(run: Run, settings: Settings) -> bool:
    return OwnRecord(run.stored_header, settings).exists()


def origin_of(run: Run, settings: Settings) -> Path | None:
    """Return where the script lay that one of the user's own runs comes from. A received run has no such place."""
    try:
        return Path(json.loads(OwnRecord(run.stored_header, settings).lines()[-1]))
    except (IndexError, ValueError, TypeError):
        return None
