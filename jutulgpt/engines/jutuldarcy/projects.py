"""Julia projects, read from their files without starting Julia."""

import json
import os
import re
import subprocess
import tomllib
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from jutulgpt import bundled, limits
from jutulgpt.errors import UsageError, read_text

_LOCAL_SOURCE = re.compile(r'^(path|repo-url) = "(?:file://)?/(?:.*/)?([^/"]+)/?"$', re.MULTILINE)
_PASSWORD = re.compile(r'(?<=://)[^/@"\s]*@')


@dataclass
class Project:
    folder: Path
    julia: Path | None = None
    """Chooses among manifests that are named for a Julia version."""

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
        """The folder of a package that is used in place, outside the depot."""
        path = self.packages[name].get("path")
        return (self.folder / str(path)).resolve() if path else None

    def is_downloaded(self, name: str) -> bool:
        if name not in self.packages:
            return False
        if source := self.source_of(name):
            return source.is_dir()
        return any((depot / "packages" / name).is_dir() for depot in depots())

    def portable_manifest(self) -> str | None:
        """The manifest without this machine's paths, and without passwords in addresses."""
        if not self.manifest_file:
            return None
        text = read_text(self.manifest_file, limits.MAX_DATA_BYTES)
        return _PASSWORD.sub("", _LOCAL_SOURCE.sub(r'\1 = "dev/\2"', text))

    def _first(self, names: list[str]) -> Path | None:
        return next((path for name in names if (path := self.folder / name).is_file()), None)


def project_of(script: Path, julia: Path) -> Project | None:
    """The nearest project above a script, as `julia --project=@.` finds it. Our own list of pins is none."""
    for folder in script.resolve().parents:
        if (project := Project(folder, julia)).file:
            return None if project.file.read_bytes() == (bundled.ROOT / "Project.toml").read_bytes() else project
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
    """The user's depots. Those that ship with Julia are inside its installation."""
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
