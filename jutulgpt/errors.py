"""Errors that users are meant to read. Each says what is wrong, where, and what to do."""

import logging
from pathlib import Path

ENCODINGS = ("utf-8", "cp1252", "latin-1")
"""A fixed order. Detectors that go by statistics take a lone ° or ³ for a Chinese or Japanese character."""
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # It takes an empty file for one that it could not decode.


class UsageError(Exception):
    """A wrong call or a file that cannot be used. The command exits 2."""


class UnclearError(Exception):
    """A request or spec that is contradictory, incomplete or cannot be done. The verdict is `unclear`."""


def decoded(content: bytes) -> str:
    """Return bytes as text, without a byte-order mark and with plain line ends.

    The encoding is the one that a byte-order mark names, or else the first of ENCODINGS that fits every byte.
    """
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(content, user_encodings=ENCODINGS).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int) -> str:
    """Return a user's text file of at most `limit` bytes."""
    try:
        if (size := path.stat().st_size) > limit:
            raise UsageError(f"{path} is {size:,} bytes; the limit for such a file is {limit:,}.")
        text = decoded(path.read_bytes())
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    if "\0" in text[:1000]:
        raise UsageError(
            f"{path} holds zero bytes, so it is a binary file, or UTF-16 without a byte-order mark. "
            "Save it as plain text or CSV, in UTF-8."
        )
    return text
