"""Porosity, permeability and their variation."""

import math

import numpy as np

from jutulgpt.errors import UnclearError
from jutulgpt.formats.grdecl import MULTIPLIERS, read_properties
from jutulgpt.grids.corner_points import Floats
from jutulgpt.planning.conflicts import ImpossibleError
from jutulgpt.planning.heat import assume_heat
from jutulgpt.planning.model import Model
from jutulgpt.planning.rules import Assumes
from jutulgpt.planning.scenarios import STATED_FLOW, Demand, Scenario, needed_kh
from jutulgpt.planning.worksheet import Values, Worksheet, rounded
from jutulgpt.spec.geology import net_share
from jutulgpt.spec.grid import Grid
from jutulgpt.spec.keys import declared_assumptions
from jutulgpt.spec.rock import Rock
from jutulgpt.units.constants import MILLIDARCY

_KEYWORDS = {"porosity": ("PORO",), "permeability": ("PERMX", "PERMY", "PERMZ"), "net_to_gross": ("NTG",)}
_BEST_SAND = 5000 * MILLIDARCY
_RANDOM = "rock.heterogeneity"
_SPREADS = ("rock.lognormal", "rock.permeability_std", "rock.porosity_std", "rock.dykstra_parsons")


def rock_files(sheet: Worksheet, model: Model) -> None:
    """Read the rock's arrays. A stated value or a file of its own goes before the grid file's."""
    grid_file, paths, cells = model.grid_file, model.files, model.grid.unrefined
    in_grid = grid_file.cell_arrays(cells) if grid_file else {}
    found = {name: values for name, values in in_grid.items() if name in MULTIPLIERS}
    for name, keywords in _KEYWORDS.items():
        key, file_key = f"rock.{name}", f"rock.{name}_file"
        if sheet.stated(key) and file_key in paths:
            sheet.conflict(f"{sheet.cite(key)} and {sheet.cite(file_key)} are both given. Keep one.", key, [file_key])
            return
        if keywords[0] in in_grid and not sheet.stated(key) and file_key not in paths:
            sheet.derive(file_key, sheet.value("grid.file"), f"{keywords[0]} of grid.file", using=["grid.file"])
            paths[file_key] = paths["grid.file"]
        if file_key in paths:
            is_grid = paths[file_key] == paths.get("grid.file")
            found |= read_properties(grid_file if grid_file and is_grid else paths[file_key], keywords, cells)
    if "NTG" in found and not 0 <= found["NTG"].min() <= found["NTG"].max() <= 1 + 1e-6:
        message = f"{sheet.cite('rock.net_to_gross_file')} has values from {found['NTG'].min():.3g} to "
        raise ImpossibleError(f"{message}{found['NTG'].max():.3g}.", "Net-to-gross is a fraction from 0 to 1.")
    model.rock_arrays = {name: values * (MILLIDARCY if "PERM" in name else 1.0) for name, values in found.items()}


@Assumes("rock.permeability", sized_to=[*STATED_FLOW, "grid.size", "rock.**", "initial.pressure"])
def porosity_and_permeability(sheet: Worksheet, model: Model) -> None:
    """Give the rock the porosity and the permeabilities that no file gives."""
    if "PORO" not in model.rock_arrays:
        sheet.assume("rock.porosity", model.scenario.porosity, "a typical sandstone")
    if "PERMX" not in model.rock_arrays:
        sheet.assume("rock.permeability", *_usual_permeability(sheet, model.grid, model.scenario, model.demand))
    if sheet.stated(key := "rock.permeability_y"):
        ratio = _over(sheet, key, "rock.permeability").tolist()
        sheet.derive("rock.ky_kx", ratio, f"{key} / rock.permeability", key, using=["rock.permeability"])
    sheet.accept("rock.ky_kx")
    if sheet.stated(key := "rock.vertical_permeability"):
        ratio = _over(sheet, key, "rock.permeability").tolist()
        sheet.derive("rock.kv_kh", ratio, f"{key} / rock.permeability", key, using=["rock.permeability"])
    elif "PERMZ" not in model.rock_arrays or sheet.stated("rock.kv_kh"):
        sheet.assume("rock.kv_kh", 1.0, "isotropic, since no vertical permeability was given")


def _usual_permeability(sheet: Values, grid: Grid, scenario: Scenario, demand: Demand) -> tuple[float, str]:
    """Return the permeability to assume, in m², with the reason."""
    length, width, thickness = *grid.size[:2], grid.size[2] * net_share(sheet.get)
    pore_volume = length * width * thickness * np.mean(sheet.value("rock.porosity") or scenario.porosity)
    rate = max(demand.rate, demand.pore_volume_rate * pore_volume)
    slenderness = max(length / width, width / length)
    needed = needed_kh(rate, demand, sheet.value("initial.pressure"), slenderness) / thickness
    vertical = float(np.max(sheet.get("rock.vertical_permeability") or 0.0))
    if vertical > max(needed, scenario.permeability):
        return vertical, "no less than rock.vertical_permeability"
    if needed > _BEST_SAND:
        return _BEST_SAND, "about the best sand there is, since the stated flow asks for more"
    if needed > scenario.permeability:
        return rounded(needed, MILLIDARCY), "a sandstone good enough to take the stated flow"
    return scenario.permeability, "a typical sandstone"


def _over(sheet: Values, key: str, mean_key: str) -> Floats:
    """Return a key's stated value over the mean that another key gives."""
    mean = sheet.value(mean_key)
    if mean is None or not np.all(mean):
        raise UnclearError(f"{sheet.cite(key)} needs `{mean_key}` as numbers above zero, not from a file.")
    return np.asarray(np.divide(sheet.get(key), mean))


@Assumes(f"{_RANDOM}.permeability", f"{_RANDOM}.porosity", needs=["rock.lognormal", f"{_RANDOM}.porosity"])
@Assumes(f"{_RANDOM}.correlation_length", needs=["grid.size", "grid.reach", "grid.layer_cells"])
def heterogeneity(sheet: Worksheet, model: Model) -> None:
    """Describe the random fields of porosity and permeability, where any are asked for."""
    prefix, grid, spreads = _RANDOM, model.grid, list(filter(sheet.stated, _SPREADS))
    if prefix in sheet.absent and spreads:
        sheet.conflict(f"`{prefix}` is none, which contradicts {sheet.cite(spreads[0])}.", prefix, spreads)
    if prefix in sheet.absent or not (spreads or sheet.under(prefix)):
        return
    sheet.accept("rock.lognormal", "grid.reach")
    _derive_sigmas(sheet)
    chosen = sheet.get("rock.lognormal") or ("porosity" if sheet.stated(f"{prefix}.porosity") else "permeability")
    for name, usual in (("permeability", 1.0), ("porosity", 0.15)):
        key = f"{prefix}.{name}"
        if chosen in (name, "both"):
            sigma = sheet.assume(key, usual, "a moderately heterogeneous sandstone")
        else:
            sigma = sheet.assume(key, 0.0, f"no variation of {name} was asked for")
        if np.any(sigma) and sheet.value(f"rock.{name}") is None:
            raise UnclearError(f"{sheet.cite(key)} cannot vary a {name} that comes from a file. Give its mean instead.")
        if np.max(sigma) > 10:
            raise ImpossibleError(f"{sheet.cite(key)} is of the logarithm, and at most 10.")
    reach = sheet.value("grid.reach") or math.inf
    lateral = rounded(min(max(grid.size[:2]), 4 * reach) / 5)
    vertical = rounded(grid.size[2] / len(grid.layer_cells) / 2)
    reason = "a fifth of the area in play on the map, and half a layer downwards"
    sheet.assume(f"{prefix}.correlation_length", [lateral, lateral, vertical], reason)
    sheet.assume_defaults(prefix)


def _derive_sigmas(sheet: Worksheet) -> None:
    """Turn a Dykstra-Parsons coefficient and plain standard deviations into those of the logarithms."""
    if sheet.stated(key := "rock.dykstra_parsons"):
        sigma = -np.log1p(-np.asarray(sheet.get(key)))
        sheet.derive(f"{_RANDOM}.permeability", sigma.tolist(), f"-ln(1 - {key})", key)
    for name in ("porosity", "permeability"):
        key, mean = f"rock.{name}_std", f"rock.{name}"
        if sheet.stated(key):
            sigma = np.sqrt(np.log1p(_over(sheet, key, mean) ** 2))
            sheet.derive(f"{_RANDOM}.{name}", sigma.tolist(), f"sqrt(ln(1 + ({key} / {mean})²))", key, using=[mean])


@Assumes("rock.thermal.advection", needs=["grid.structure", "grid.file"])
def whole_rock(sheet: Worksheet, model: Model) -> None:
    """Assume the rock's other properties, with the thermal ones where the model carries heat, and build the rock."""
    for key, (value, reason) in declared_assumptions("rock").items():
        if not (key == "rock.net_to_gross" and "NTG" in model.rock_arrays):
            sheet.assume(key, value, reason)
    if model.system == "geothermal":
        assume_heat(sheet, model.grid)
    model.rock = sheet.part(Rock, "rock")
