"""The data files that a spec names: where they are, and their copies in a run's folder."""

import hashlib
import os
import re
from pathlib import Path

from jutulgpt.errors import UsageError
from jutulgpt.formats.includes import has_includes, with_includes
from jutulgpt.hashing import file_hash
from jutulgpt.limits import MAX_DATA_BYTES
from jutulgpt.spec.fields import DataFile

ARRAYS = "arrays"


def stored_content(path: Path) -> bytes:
    """Return what a run keeps of a file. A GRDECL file is kept as one, with the files that it includes written in."""
    return with_includes(path) if has_includes(path) else path.read_bytes()


def sha256_of(path: Path) -> str:
    """Return the hash of what a run keeps of the file."""
    try:
        if (size := path.stat().st_size) > MAX_DATA_BYTES:
            raise UsageError(f"{path} is {size:,} bytes; the limit for a data file is {MAX_DATA_BYTES:,}.")
        return hashlib.sha256(with_includes(path)).hexdigest() if has_includes(path) else file_hash(path)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error


def copy_name(data: DataFile) -> str:
    return f"input-{data.sha256[:16]}{re.sub(r'[^.a-z0-9]', '', Path(data.file).suffix.lower())}"


def _is_intact(path: Path, data: DataFile) -> bool:
    try:
        return path.is_file() and sha256_of(path) == data.sha256
    except UsageError:  # A file that it includes has gone.
        return False


def locate(key: str, data: DataFile, base: Path) -> tuple[DataFile, Path]:
    """Find the file by its name or, where its hash is known, as a copy in a run folder at or just under `base`."""
    named = base / os.path.expanduser(data.file)  # noqa: PTH111 (Path.expanduser raises on an unknown user)
    if not data.sha256:
        if not named.is_file():
            raise UsageError(f"`{key}`: there is no file {named}. A relative path starts at {base}.")
        name = os.path.relpath(named, base) if Path(data.file).is_absolute() else data.file
        return DataFile(file=name, sha256=sha256_of(named)), named
    for pattern in (None, ARRAYS, f"*/{ARRAYS}", f"*/*/{ARRAYS}"):
        for path in base.glob(f"{pattern}/{copy_name(data)}") if pattern else [named]:
            if _is_intact(path, data):
                return data, path
    cause = "has changed since the spec was written" if named.is_file() else "is missing"
    raise UsageError(
        f"`{key}`: {named} {cause}, and there is no intact copy {base / ARRAYS / copy_name(data)}. "
        "Put the run's arrays folder there, or name the file without its hash."
    )
