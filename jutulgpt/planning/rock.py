"""Porosity, permeability and their variation."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from jutulgpt.errors import UnclearError
from jutulgpt.formats.grdecl import Grdecl, read_properties
from jutulgpt.grids.corner_points import Floats
from jutulgpt.planning.draft import ConflictError, Draft, ImpossibleError, rounded
from jutulgpt.planning.scenarios import Demand, Scenario, needed_kh
from jutulgpt.spec.model import Grid, Rock, System
from jutulgpt.units.constants import BAR, MILLIDARCY

_KEYWORDS = {"porosity": ("PORO",), "permeability": ("PERMX", "PERMY", "PERMZ")}
_BEST_SAND = 5000 * MILLIDARCY
_SPREADS = ("rock.lognormal", "rock.permeability_std", "rock.porosity_std", "rock.dykstra_parsons")


def read_rock_files(draft: Draft, grid: Grid, grid_file: Grdecl | None, paths: dict[str, Path]) -> dict[str, Floats]:
    """PORO, PERMX, PERMY and PERMZ in SI. A stated value or a file of its own goes before the grid file's."""
    if grid_file and (ntg := grid_file.array("NTG", np.prod(grid.unrefined).item())) is not None and (ntg != 1).any():
        raise UnclearError(f"{grid_file.name} has NTG, which a spec cannot hold. Multiply PORO, PERMX and PERMY by it.")
    found: dict[str, Floats] = {}
    for name, keywords in _KEYWORDS.items():
        key, file_key = f"rock.{name}", f"rock.{name}_file"
        if draft.stated(key) and file_key in paths:
            raise ConflictError(
                f"{draft.cite(key)} and {draft.cite(file_key)} are both given. Keep one.", key, [file_key]
            )
        if grid_file and keywords[0] in grid_file.records and not draft.stated(key) and file_key not in paths:
            draft.derive(file_key, draft.keep("grid.file"), f"{keywords[0]} of grid.file")
            paths[file_key] = paths["grid.file"]
        if file_key in paths:
            is_grid = grid_file and paths[file_key] == paths["grid.file"]
            found |= read_properties(grid_file if grid_file and is_grid else paths[file_key], keywords, grid.unrefined)
    return {keyword: values if keyword == "PORO" else values * MILLIDARCY for keyword, values in found.items()}


def settle_rock(
    draft: Draft, system: System, grid: Grid, files: dict[str, Floats], scenario: Scenario, demand: Demand
) -> Rock:
    if "PORO" not in files:
        draft.assume("rock.porosity", scenario.porosity, "a typical sandstone")
    if "PERMX" not in files:
        _assume_permeability(draft, grid, scenario, demand)
    if (vertical := draft.take("rock.vertical_permeability")) is not None:
        key = "rock.vertical_permeability"
        ratio = _over(draft, key, vertical, "rock.permeability")
        draft.derive("rock.kv_kh", ratio.tolist(), f"{key} / rock.permeability", key)
    elif "PERMZ" not in files or draft.stated("rock.kv_kh"):
        draft.assume("rock.kv_kh", 1.0, "isotropic, since no vertical permeability was given")
    draft.assume("rock.compressibility", 4e-5 / BAR, "a consolidated sandstone")
    if (draft.under("rock.heterogeneity") and "rock.heterogeneity" not in draft.absent) or any(
        map(draft.stated, _SPREADS)
    ):
        _settle_heterogeneity(draft, grid)
    if system == "geothermal":
        draft.assume("rock.thermal.density", 2650.0, "quartz grains")
        draft.assume("rock.thermal.heat_capacity", 900.0, "a typical sandstone")
        draft.assume("rock.thermal.conductivity", 3.0, "a typical sandstone")
    return draft.part(Rock, "rock")


def _assume_permeability(draft: Draft, grid: Grid, scenario: Scenario, demand: Demand) -> None:
    length, width, thickness = grid.size
    pore_volume = length * width * thickness * np.mean(draft.keep("rock.porosity") or scenario.porosity)
    rate = max(demand.rate, demand.pore_volume_rate * pore_volume)
    slenderness = max(length / width, width / length)
    needed = needed_kh(rate, demand, draft.keep("initial.pressure"), slenderness) / thickness
    vertical = float(np.max(draft.peek("rock.vertical_permeability") or 0.0))
    if vertical > max(needed, scenario.permeability):
        draft.assume("rock.permeability", vertical, "no less than rock.vertical_permeability")
    elif needed > _BEST_SAND:
        draft.assume(
            "rock.permeability", _BEST_SAND, "about the best sand there is, since the stated flow asks for more"
        )
    elif needed > scenario.permeability:
        draft.assume(
            "rock.permeability", rounded(needed, MILLIDARCY), "a sandstone good enough to take the stated flow"
        )
    else:
        draft.assume("rock.permeability", scenario.permeability, "a typical sandstone")


def _over(draft: Draft, key: str, value: Any, mean_key: str) -> Floats:
    mean = draft.keep(mean_key)
    if mean is None or not np.all(mean):
        raise UnclearError(f"{draft.cite(key)} needs `{mean_key}` as numbers above zero, not from a file.")
    return np.asarray(np.divide(value, mean))


def _settle_heterogeneity(draft: Draft, grid: Grid) -> None:
    prefix, chosen = "rock.heterogeneity", draft.take("rock.lognormal")
    if prefix in draft.absent:
        rivals = list(filter(draft.stated, _SPREADS))
        raise ConflictError(f"`{prefix}` is none, which contradicts {draft.cite(rivals[0])}.", prefix, rivals)
    if (coefficient := draft.take(key := "rock.dykstra_parsons")) is not None:
        draft.derive(f"{prefix}.permeability", (-np.log1p(-np.asarray(coefficient))).tolist(), f"-ln(1 - {key})", key)
    for name in _KEYWORDS:
        if (deviation := draft.take(key := f"rock.{name}_std")) is not None:
            sigma = np.sqrt(np.log1p(_over(draft, key, deviation, f"rock.{name}") ** 2))
            draft.derive(f"{prefix}.{name}", sigma.tolist(), f"sqrt(ln(1 + ({key} / rock.{name})²))", key)
    chosen = chosen or ("porosity" if draft.stated(f"{prefix}.porosity") else "permeability")
    for name, usual in (("permeability", 1.0), ("porosity", 0.15)):
        key = f"{prefix}.{name}"
        if chosen in (name, "both"):
            sigma = draft.assume(key, usual, "a moderately heterogeneous sandstone")
        else:
            sigma = draft.assume(key, 0.0, f"no variation of {name} was asked for")
        if np.any(sigma) and draft.keep(f"rock.{name}") is None:
            raise UnclearError(f"{draft.cite(key)} cannot vary a {name} that comes from a file. Give its mean instead.")
        if np.max(sigma) > 10:
            raise ImpossibleError("impossible_value", f"{draft.cite(key)} is of the logarithm, and at most 10.")
    reach = draft.keep("grid.reach") or math.inf
    lateral, vertical = (
        rounded(min(max(grid.size[:2]), 4 * reach) / 5),
        rounded(grid.size[2] / len(grid.layer_cells) / 2),
    )
    reason = "a fifth of the area in play on the map, and half a layer downwards"
    draft.assume(f"{prefix}.correlation_length", [lateral, lateral, vertical], reason)
    draft.assume(f"{prefix}.correlation", 0.8, "porous rock tends to be permeable")
    draft.assume(f"{prefix}.seed", 1, "any fixed seed makes the fields repeatable")
