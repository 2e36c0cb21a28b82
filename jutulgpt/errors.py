"""Errors that users are meant to read. Each says what is wrong, where, and what to do."""

from pathlib import Path


class UsageError(Exception):
    """A wrong call or a file that cannot be used. The command exits 2."""


class UnclearError(Exception):
    """A request or spec that is contradictory, incomplete or cannot be done. The verdict is `unclear`."""


def read_text(path: Path, limit: int) -> str:
    """A user's text file of at most `limit` bytes, without its byte-order mark and with plain line ends."""
    try:
        if (size := path.stat().st_size) > limit:
            raise UsageError(f"{path} is {size:,} bytes; the limit for such a file is {limit:,}.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise UsageError(f"{path} is not UTF-8 text (byte {error.start}). Save it as UTF-8.") from error
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
