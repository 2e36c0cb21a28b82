"""`ensemble`, `match` and `optimize`."""

from pathlib import Path
from typing import Any

import click

from jutulgpt.interfaces.commands.studying import run_study, study_command

_seed_option = click.option("--seed", type=int, metavar="N", help="Of the sampling [0].")


def _run(name: str, given: dict[str, Any], *own: str) -> None:
    options = {option: given.pop(option) for option in own}
    run_study(name, given, **{option: list(v) if isinstance(v, tuple) else v for option, v in options.items()})


@study_command
@click.option("--vary", multiple=True, metavar="KEY[=VALUES]", help="A ledger key with a list, a range or files.")
@click.option("--members", type=int, metavar="N", help="How many to sample [16, or every combination of lists].")
@_seed_option
def ensemble(**given: Any) -> None:
    """Sweep or sample ledger keys, seeds and files, for P90, P50 and P10, maps and a NetCDF data set.

    \b
    --vary 'fluid.oil.viscosity=2, 5, 10 cP'
    --vary 'rock.porosity=0.15..0.25'
    --vary 'rock.permeability[2]=loguniform(x0.5, x2)'
    --vary 'rock.heterogeneity.seed=1..50'
    --vary 'rock.permeability_file=fields/*.grdecl'
    """
    _run("ensemble", given, "vary", "members", "seed")


@study_command
@click.option("--data", type=click.Path(path_type=Path, resolve_path=True), metavar="CSV", help="Observed well data.")
@click.option("--fit", multiple=True, metavar="KEY[=RANGE]", help="What to fit [permeability and porosity].")
@click.option("--noise", type=float, metavar="FRACTION", help="Of each observation [0.05 on rates, 0.01 on pressures].")
@click.option("--start", metavar="YYYY-MM-DD", help="The run's first day, where the data have dates.")
@click.option("--dates", type=click.Choice(["dmy", "mdy"]), help="The order in dates, where the file leaves it open.")
@click.option("--decimal", type=click.Choice(["point", "comma"]), help="The decimal mark, likewise.")
@click.option("--members", type=int, metavar="N", help="Runs in each round of the smoother [16].")
@click.option("--iterations", type=int, metavar="N", help="Rounds of the smoother [4].")
@_seed_option
def match(**given: Any) -> None:
    """Fit ledger keys to observed well data. Exits 1 unless the fitted run is valid and matches them.

    \b
    --fit 'rock.permeability[*]'
    --fit 'regions.north.permeability_multiplier'
    --fit 'fluid.oil.viscosity=2..10 cP'
    """
    _run("match", given, "data", "fit", "noise", "start", "dates", "decimal", "members", "iterations", "seed")


@study_command
@click.option("--objective", type=click.Choice(["npv", "recovery"]), help="What to raise, unless --metric says [npv].")
@click.option("--minimize", is_flag=True, help="Lower the --metric.")
@click.option("--control", "controls", multiple=True, metavar="KEY[=LOW..HIGH]", help="What may change [every well].")
@click.option("--limit", "limits", multiple=True, metavar="METRIC<=VALUE", help="A limit on a result.")
@click.option("--price", "prices", multiple=True, metavar="NAME=AMOUNT/UNIT", help="Such as oil=70/bbl.")
@click.option("--discount", type=float, metavar="FRACTION", help="A year [0.1].")
@click.option("--max-runs", type=int, metavar="N", help="For the search [enough for six steps].")
def optimize(**given: Any) -> None:
    """Choose well controls for net present value or recovery, and confirm them with a validated run.

    \b
    --control 'wells.INJ*.rate=50..400 m3/day'
    --limit 'water_injected<=1e6 m3'
    """
    _run("optimize", given, "objective", "minimize", "controls", "limits", "prices", "discount", "max_runs")


COMMANDS = (ensemble, match, optimize)
