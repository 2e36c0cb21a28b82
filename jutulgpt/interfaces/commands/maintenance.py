"""Commands that look after the installation and its workers, and the one that starts the MCP server."""

import sys
from typing import Any

import click

from jutulgpt.engines.registry import ENGINES
from jutulgpt.interfaces.commands.options import SETTINGS, command, print_json, settings_from


@command
def setup(as_json: bool, **flags: Any) -> None:
    """Install and precompile Julia and JutulDarcy ahead of need."""
    from jutulgpt.engines.protocol import Progress
    from jutulgpt.interfaces.progress import live_progress
    from jutulgpt.knowledge.library import open_library

    settings = settings_from(flags)
    engines = {engine.title: engine.load(settings) for engine in ENGINES.values() if engine.downloads}
    titles = " and ".join(engines)
    stages = set()
    with live_progress() as show:

        def tell(progress: Progress) -> None:
            show(titles, progress)
            # A log has no bars, and would otherwise stay empty for minutes.
            if not sys.stderr.isatty() and (stage := progress.stage.partition(":")[0]) not in stages:
                stages.add(stage)
                click.echo(stage, err=True)

        for engine in engines.values():
            engine.install(tell, retry=True)
        tell(Progress(stage="indexing the documentation"))
        open_library(settings).search("wells")
    if as_json:
        print_json({"requirements": [item for engine in engines.values() for item in engine.requirements()]})
    else:
        click.echo("\n".join(f"{title} is ready." for title in engines))


@command
def doctor(as_json: bool, **flags: Any) -> None:
    """Say what is missing and how to mend it. Exits 1 if no engine can run."""
    from jutulgpt.engines.protocol import Requirement
    from jutulgpt.engines.workers.confinement import obstacle
    from jutulgpt.engines.workers.registry import list_workers
    from jutulgpt.settings import settings_file

    settings = settings_from(flags)
    engines = {engine.title: engine.load(settings).requirements() for engine in ENGINES.values()}
    hindrance = obstacle()
    model = "none, so requests are read by rules" if settings.model == "none" else settings.model
    own = [
        Requirement(
            name="settings",
            met=True,
            detail=f"{settings_file()}{'' if settings_file().exists() else ' (not there; defaults hold)'}",
        ),
        Requirement(name="language model", met=True, detail=model),
        Requirement(
            name="confinement",
            met=hindrance is None,
            detail=hindrance or "enforced by the operating system",
            fix="Replay and model-written code need Linux with Landlock, or --allow-unconfined." if hindrance else None,
        ),
    ]
    workers = list_workers(settings)
    if as_json:
        print_json({"requirements": engines | {"JutulGPT": own}, "workers": workers})
    else:
        for title, requirements in (engines | {"JutulGPT": own}).items():
            click.secho(title, bold=True)
            for item in requirements:
                mark = click.style("ok     ", fg="green") if item.met else click.style("missing", fg="red")
                click.echo(f"  {mark} {item.name}: {item.detail}" + (f"\n          {item.fix}" if item.fix else ""))
        click.secho(f"Warm workers: {len(workers)}" + (" (`jutulgpt stop` ends them)" if workers else ""), bold=True)
        for worker in workers:
            kind = "confined" if worker.confined else "shared"
            click.echo(f"  {worker.name}, {kind}, {worker.state}: process {worker.pid}, {worker.memory:.1f} GB")
    sys.exit(0 if any(all(item.met for item in requirements) for requirements in engines.values()) else 1)


@command
def stop(as_json: bool, **flags: Any) -> None:
    """Stop the warm workers."""
    from jutulgpt.engines.workers.registry import stop_workers

    stopped = stop_workers(settings_from(flags))
    if as_json:
        print_json({"stopped": stopped})
    else:
        click.echo(f"Workers stopped: {stopped}.")


@click.command(params=[*SETTINGS])
def mcp(**flags: Any) -> None:
    """Serve JutulGPT's tools to another agent, over stdio."""
    from jutulgpt.interfaces.mcp.server import build_server

    build_server(settings_from(flags)).run("stdio")
