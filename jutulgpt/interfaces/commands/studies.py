"""`crosscheck`, `refine` and `impact`."""

from typing import Any

import click

from jutulgpt.interfaces.commands.studying import run_study, study_command


@study_command
@click.option("--tolerance", type=float, metavar="FRACTION", help="The largest difference that is agreement [0.01].")
@click.option("--against", type=click.Path(resolve_path=True), metavar="RUN", help="The other simulator's run.")
def crosscheck(tolerance: float | None, against: str | None, **shared: Any) -> None:
    """Run the same spec or deck on the other simulator, and compare. Exits 1 unless they agree."""
    run_study("crosscheck", shared, tolerance=tolerance, against=against)


@study_command
@click.option("--only", type=click.Choice(["grid", "time"]), help="Refine the cells alone, or the time steps alone.")
@click.option("--max-cells", type=int, metavar="N", help="The largest grid [30000, or what halving the cells takes].")
def refine(only: str | None, max_cells: int | None, **shared: Any) -> None:
    """Estimate the numerical error, from finer grids and shorter time steps."""
    run_study("refine", shared, only=only, max_cells=max_cells)


@study_command
@click.option("--key", "keys", multiple=True, metavar="PREFIX", help="Vary only the keys that start like this.")
def impact(keys: tuple[str, ...], **shared: Any) -> None:
    """Rank the values that you did not give by their effect on the result."""
    run_study("impact", shared, keys=list(keys))


COMMANDS = (crosscheck, refine, impact)
