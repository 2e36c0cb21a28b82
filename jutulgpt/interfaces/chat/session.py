"""What a chat remembers. It is saved after every step, so a closed chat can be resumed."""

import secrets
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel, ValidationError

from jutulgpt.errors import UsageError

FILE = "chat.json"


class Session(BaseModel):
    folder: Path
    cases: list[Path] = []
    """The runs that follow-ups build on, the latest last."""
    started: list[Path] = []
    """The first folder of every task, whatever became of it."""
    transcript: list[str] = []

    @classmethod
    def new(cls, out: Path) -> "Session":
        return cls(folder=out.absolute() / f"{datetime.now(UTC):%Y%m%d-%H%M%S}-chat-{secrets.token_hex(3)}")

    @classmethod
    def stored(cls, folder: Path) -> "Session":
        """Open a chat in the place where it now is. The runs that lay beside it are looked for beside it."""
        try:
            saved = cls.model_validate_json((folder / FILE).read_bytes())
        except (OSError, ValidationError):
            raise UsageError(f"{folder} holds no chat that can be read.") from None
        folder = folder.resolve()

        def found(run: Path) -> Path:
            beside = folder.with_name(run.name) if run.parent == saved.folder.parent and run.name else run
            return beside if beside.exists() else run

        places = {"cases": list(map(found, saved.cases)), "started": list(map(found, saved.started))}
        return saved.model_copy(update=places | {"folder": folder})

    @classmethod
    def latest(cls, out: Path) -> "Session":
        if not (saved := sorted(out.glob(f"*/{FILE}"), key=lambda path: path.stat().st_mtime)):
            raise UsageError(f"There is no chat to resume in {out}.")
        return cls.stored(saved[-1].parent)

    def save(self) -> None:
        from jutulgpt.runs.record import write_whole

        write_whole(self.folder / FILE, self.model_dump_json(indent=1))
