"""The worker's side of JutulDarcy: each job runs in our Julia package, with a `Host` listening."""

from functools import cache
from typing import Any

from juliacall import Main

from jutulgpt.engines.jutuldarcy.audit.host import Host
from jutulgpt.engines.protocol import Attempt, Job
from jutulgpt.engines.workers.link import Link


@cache
def _package() -> Any:
    return Main.seval("import JutulDarcy, JutulGPT; JutulGPT")


@cache
def _versions() -> dict[str, str]:
    versions = {"julia": "VERSION", "JutulDarcy": "pkgversion(JutulDarcy)", "Jutul": "pkgversion(JutulDarcy.Jutul)"}
    return {name: str(Main.seval(f"string({code})")) for name, code in versions.items()}


def start() -> None:
    if not Main.seval("package -> Base.get_extension(package, :JutulGPTJutulDarcyExt) !== nothing")(_package()):
        raise RuntimeError("The audit could not be loaded beside this JutulDarcy, so no script can be checked.")
    _versions()


def serve(job: Job, link: Link) -> Attempt:
    host = Host(job, link, _package().request_edit, _versions())
    _package().run_script(host, str(host.program))
    return host.attempt()
