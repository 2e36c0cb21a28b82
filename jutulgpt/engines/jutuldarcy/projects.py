"""Julia projects, read from their files without starting Julia."""

import json
import os
import re
import string
import subprocess
import tomllib
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any
from uuid import UUID

from jutulgpt import bundled, limits
from jutulgpt.errors import UsageError, read_text

_LOCAL_SOURCE = re.compile(r'^(path|repo-url) = "(?:file://)?/(?:.*/)?([^/"]+)/?"$', re.MULTILINE)
_BASE_62 = string.ascii_uppercase + string.ascii_lowercase + string.digits
_PASSWORD = re.compile(r'(?<=://)[^/@"\s]*@')


@dataclass
class Project:
    folder: Path
    julia: Path | None = None
    """The Julia executable, whose version chooses among manifests that are named for one."""

    @cached_property
    def file(self) -> Path | None:
        return self._first(["JuliaProject.toml", "Project.toml"])

    @cached_property
    def manifest_file(self) -> Path | None:
        endings = [""]
        if self.julia and any(self.folder.glob("*Manifest-v*.toml")):
            printed = subprocess.run([self.julia, "--version"], capture_output=True, text=True, check=False).stdout
            endings = [f"-v{version}" for version in re.findall(r"version (\d+\.\d+)", printed)] + endings
        return self._first([f"{name}{ending}.toml" for ending in endings for name in ("JuliaManifest", "Manifest")])

    @cached_property
    def dependencies(self) -> list[str]:
        return list(_toml(self.file).get("deps", {}))

    @cached_property
    def packages(self) -> dict[str, dict[str, Any]]:
        """Every package that was resolved, by name."""
        manifest = _toml(self.manifest_file)
        entries = manifest.get("deps", manifest)
        return {name: found[0] for name, found in entries.items() if found and isinstance(found, list)}

    def source_of(self, name: str) -> Path | None:
        """Return the folder of a package that is used in place, outside the depot."""
        path = self.packages[name].get("path")
        return (self.folder / str(path)).resolve() if path else None

    def is_downloaded(self, name: str) -> bool:
        if name not in self.packages:
            return False
        if source := self.source_of(name):
            return source.is_dir()
        entry = self.packages[name]
        if "git-tree-sha1" not in entry:
            return True  # It ships with Julia.
        folder = _version_folder(str(entry.get("uuid")), str(entry["git-tree-sha1"]))
        return folder is not None and any((depot / "packages" / name / folder).is_dir() for depot in depots())

    @cached_property
    def absent_packages(self) -> list[str]:
        """Return what `Pkg.instantiate()` or `Pkg.resolve()` would have to fetch before the project can be loaded."""
        return [name for name in dict.fromkeys([*self.dependencies, *self.packages]) if not self.is_downloaded(name)]

    def least_version(self, name: str) -> str | None:
        """Return the version that the manifest pins, or else the lowest that `[compat]` allows."""
        if pinned := self.packages.get(name, {}).get("version"):
            return str(pinned)
        allowed = str(_toml(self.file).get("compat", {}).get(name, ""))
        lowest = [re.match(r"[\s^~=>≥]*(\d+(?:\.\d+)*)", part) for part in allowed.split(",")]
        return min((found[1] for found in lowest if found), key=version_numbers) if all(lowest) else None

    def portable_manifest(self) -> str | None:
        """Return the manifest without this machine's paths, and without passwords in addresses."""
        if not self.manifest_file:
            return None
        text = read_text(self.manifest_file, limits.MAX_DATA_BYTES)
        return _PASSWORD.sub("", _LOCAL_SOURCE.sub(r'\1 = "dev/\2"', text))

    def _first(self, names: list[str]) -> Path | None:
        return next((path for name in names if (path := self.folder / name).is_file()), None)


def version_numbers(version: str) -> tuple[int, ...]:
    """Return the major, minor and patch numbers of a version, with 0 for any that it leaves out."""
    return (*map(int, re.findall(r"\d+", version)), 0, 0, 0)[:3]


@cache
def _version_folder(identity: str, tree_hash: str) -> str | None:
    """Return the name under which a depot keeps one version of a package: a CRC-32C in five digits of base 62."""
    try:
        data = UUID(identity).bytes[::-1] + bytes.fromhex(tree_hash)
    except ValueError:
        return None
    checksum = 0xFFFFFFFF
    for byte in data:
        checksum ^= byte
        for _ in range(8):
            checksum = (checksum >> 1) ^ (0x82F63B78 if checksum & 1 else 0)
    checksum ^= 0xFFFFFFFF
    return "".join(_BASE_62[checksum // 62**place % 62] for place in range(5))


def project_of(script: Path, julia: Path | None) -> Project | None:
    """Return the nearest project above a script, as `julia --project=@.` finds it. Our own list of pins is none."""
    for folder in script.resolve().parents:
        if (project := Project(folder, julia)).file:
            if project.file.read_bytes() == (bundled.ROOT / "Project.toml").read_bytes():
                return None
            # A copy of a script runs under a link to its own project.
            return Project(project.file.resolve().parent, julia) if project.file.is_symlink() else project
        if folder == Path.home():
            break
    return None


def write_project(folder: Path, manifest: str) -> None:
    """Make a project of a stored manifest. It may be a stranger's, so it can name registered packages only."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "Manifest.toml").write_text(manifest, encoding="utf-8")
    lines = ["[deps]"]
    for name, entry in Project(folder).packages.items():
        if not isinstance(entry, dict) or "uuid" not in entry or entry.keys() & {"path", "repo-url", "entryfile"}:
            raise UsageError(
                f"The stored manifest takes {name} from a folder or a repository, not from a registry. "
                "Make a Julia project with that package yourself, and name it in JUTULGPT_JULIA_PROJECT."
            )
        lines.append(f"{json.dumps(name)} = {json.dumps(str(entry['uuid']))}")
    (folder / "Project.toml").write_text("\n".join([*lines, ""]), encoding="utf-8")


def depots() -> list[Path]:
    """Return the user's depots. Those that ship with Julia are inside its installation."""
    listed = os.environ.get("JULIA_DEPOT_PATH", "").split(os.pathsep)
    default = [] if listed[0] else [Path.home() / ".julia"]
    return default + [Path(entry).expanduser().absolute() for entry in listed if entry]


# Every lint and run asks for the manifest, and parsing it takes longer than a lint.
_parsed = lru_cache(maxsize=8)(tomllib.loads)


def _toml(path: Path | None) -> dict[str, Any]:
    try:
        return _parsed(read_text(path, limits.MAX_DATA_BYTES)) if path else {}
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}") from error
