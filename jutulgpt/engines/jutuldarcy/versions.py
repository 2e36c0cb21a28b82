"""Findings about the versions that a script asks for, and those that it gets."""

from collections.abc import Iterator
from pathlib import Path

from jutulgpt.engines.jutuldarcy.installation import tested_version
from jutulgpt.engines.jutuldarcy.projects import Project, version_numbers
from jutulgpt.errors import UsageError
from jutulgpt.ledger.findings import Finding, warning


def untested_versions(versions: dict[str, str]) -> Iterator[Finding]:
    """Report the first of the simulator's packages that ran in another version than the tested one."""
    for name in ("JutulDarcy", "Jutul"):
        tested = tested_version(name)
        used = versions.get(name, tested)
        if version_numbers(used) != version_numbers(tested):
            age = "a newer" if version_numbers(used) > version_numbers(tested) else "an older"
            yield warning(
                "untested_version",
                f"This run used {age} {name}, {used}, than the {tested} that JutulGPT was tested with. The audit "
                "knows only of the input that the tested version ignores or misreads.",
                f"To rule that out, run it with {name} {tested}.",
            )
            return


def activated_too_late(folder: Path, versions: dict[str, str]) -> Iterator[Finding]:
    """Report that a project which the script activated pins another simulator than the one that was already loaded."""
    try:
        pinned = Project(folder).packages.get("JutulDarcy", {}).get("version")
    except (UsageError, OSError):
        return
    if pinned and pinned != versions["JutulDarcy"]:
        yield warning(
            "project_not_used",
            f"The script activates the project {folder.name}, which has JutulDarcy {pinned}, but "
            f"{versions['JutulDarcy']} was already loaded and ran it.",
            "Move the script into that project's folder, or name the project in JUTULGPT_JULIA_PROJECT.",
        )


def project_set_aside(own: Project, simulator: Project) -> Iterator[Finding]:
    """Report that a script's project cannot be loaded, and whether it asks for a newer JutulDarcy than it gets."""
    absent = own.absent_packages
    cause = f"lacks {', '.join(absent[:3])}{' and others' if len(absent) > 3 else ''}"
    yield warning(
        "project_not_instantiated",
        f"The script's project, {own.folder.name}, is not instantiated (it "
        f"{cause if own.manifest_file else 'has no Manifest.toml'}), so JutulGPT's packages and versions are used.",
        "In that project, run `import Pkg; Pkg.instantiate()`.",
    )
    wanted, installed = own.least_version("JutulDarcy"), simulator.least_version("JutulDarcy")
    if wanted and installed and version_numbers(wanted) > version_numbers(installed):
        yield warning(
            "newer_version",
            f"The script's project asks for a newer JutulDarcy, {wanted}, than the {installed} that is used. Its "
            "names and defaults may differ.",
            "Instantiate that project.",
        )
