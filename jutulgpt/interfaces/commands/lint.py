"""The command that checks a script without running it."""

import sys
from pathlib import Path
from typing import Any

import click

from jutulgpt.engines.registry import linter_of
from jutulgpt.errors import read_text
from jutulgpt.interfaces.commands.options import PATH, command, print_json, settings_from
from jutulgpt.limits import MAX_REQUEST_BYTES


@command
@click.argument("script", type=PATH)
def lint(script: Path, as_json: bool, **flags: Any) -> None:
    """Check a Julia script against the installed JutulDarcy, without running it. Exits 1 on an error."""
    from jutulgpt.ledger.findings import errors

    linter = linter_of(script)
    read_text(script, MAX_REQUEST_BYTES)
    findings = linter.load(settings_from(flags)).lint(script)
    if as_json:
        print_json({"findings": findings})
    elif findings:
        from rich.console import Console

        from jutulgpt.reporting.terminal import findings_table

        Console().print(findings_table(findings))
    else:
        click.echo(f"Lint found nothing in {script}. Its units and physics are checked by `jutulgpt run`.")
    sys.exit(1 if errors(findings) else 0)
