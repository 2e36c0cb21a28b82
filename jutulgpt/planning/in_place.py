"""A model that is sized by what it holds: its oil or gas initially in place, or its pore volume."""

import copy
import math

from jutulgpt.errors import UnclearError
from jutulgpt.ledger.findings import note
from jutulgpt.planning.box import LENGTHS, split_axes
from jutulgpt.planning.conflicts import ImpossibleError, OutsideGridError
from jutulgpt.planning.model import Model
from jutulgpt.planning.reservoir import whole_reservoir
from jutulgpt.planning.worksheet import Values, Worksheet, show
from jutulgpt.spec.equilibrium import in_place
from jutulgpt.spec.geology import net_share
from jutulgpt.spec.rock import IN_PLACE, IN_PLACE_TOLERANCE

_TRIALS = 14
_CLOSE = 1e-5
_PORES_EACH = {"oil": 1.5, "gas": 0.01, None: 1.0}
"""The pore volume that a surface volume takes, roughly, for the first trial."""
_MAP = ("grid.size", "grid.area", "grid.file")
_POROSITIES = (0.02, 0.45)


def size_to_volume(sheet: Worksheet, model: Model) -> None:
    """Find the area, or else the thickness or the porosity, at which the model holds the stated volume.

    What it holds depends on contacts, curves and fluids, so the later rules are tried on copies until it does.
    """
    if not (key := next(filter(sheet.stated, IN_PLACE), None)):
        return
    if (phase := IN_PLACE[key]) and phase not in model.phases:
        raise UnclearError(f"{sheet.cite(key)} has no effect: this {model.system} model has no {phase}.")
    _release_thickness(sheet, key)
    if not (free := _free_key(sheet)):
        return
    value, tried = _first_guess(sheet, model, key, free), dict[float, float]()
    for _ in range(_TRIALS):
        try:
            tried[value] = _held_in_trial(sheet, model, key, free, value) / sheet.get(key)
        except OutsideGridError:
            if tried or free == "rock.porosity":
                break
            value *= 2
            continue
        except (UnclearError, ImpossibleError):
            break  # The rule at fault says so again when it is applied in earnest.
        if not tried[value] or abs(tried[value] - 1) < _CLOSE:
            break
        value = _next_guess(tried, value)
    value = min(tried, key=lambda each: abs(tried[each] - 1), default=value)
    if free == "rock.porosity" and not _POROSITIES[0] <= value <= _POROSITIES[1]:
        return
    _state(sheet, key, free, value)


def _release_thickness(sheet: Worksheet, key: str) -> None:
    """Let an override of the volume change a stated thickness, which keeps the map and the wells as they are."""
    fixed = ("grid.dz", "grid.layer_thickness", "grid.thickness", "grid.file")
    gives_way = sheet.is_override(key) and sheet.stated("grid.size") and not sheet.is_override("grid.size")
    if gives_way and not any(map(sheet.stated, fixed)):
        split_axes(sheet, "grid.size", LENGTHS)
        sheet.withdraw("grid.thickness")
        sheet.report(note("overridden", f"`{key}` replaces the thickness of `grid.size`."))


def _free_key(sheet: Values) -> str | None:
    """Return the first of the area, the thickness and the porosity that nothing stated fixes."""
    cell_size = sheet.get("grid.cell_size") or []
    is_counted = any(map(sheet.stated, ("grid.cells", "grid.base_cells", "grid.nx")))
    if not (any(map(sheet.stated, _MAP)) or all(map(sheet.stated, LENGTHS[:2])) or (cell_size and is_counted)):
        return "grid.area"
    if not (any(map(sheet.stated, ("grid.size", "grid.thickness", "grid.file"))) or len(cell_size) == 3):
        return "grid.thickness"
    if not any(map(sheet.stated, ("rock.porosity", "rock.porosity_file", "grid.file"))):
        return "rock.porosity"
    return None


def _first_guess(sheet: Values, model: Model, key: str, free: str) -> float:
    thickness, porosity = sheet.get("grid.thickness") or model.scenario.size[2], model.scenario.porosity
    if free == "grid.area":
        return float(sheet.get(key) * _PORES_EACH[IN_PLACE[key]] / (thickness * porosity * net_share(sheet.get)))
    return float(thickness if free == "grid.thickness" else porosity)


def _next_guess(tried: dict[float, float], last: float) -> float:
    """Return the value between the nearest that held too little and too much or, failing those, in proportion."""
    low = max((value for value, held in tried.items() if held < 1), default=None)
    high = min((value for value, held in tried.items() if held > 1), default=None)
    if low is None or high is None:
        return last / tried[last]
    return low + (high - low) * (1 - tried[low]) / (tried[high] - tried[low])


def _state(sheet: Worksheet, key: str, free: str, value: float) -> None:
    sheet.derive(free, value, f"that at which the model holds {key}", key)


def _held_in_trial(sheet: Worksheet, model: Model, key: str, free: str, value: float) -> float:
    from jutulgpt.planning.rulebook import RULES  # That module lists this one's rules.

    sheet, model = sheet.scratch(), copy.copy(model)
    model.files = dict(model.files)
    _state(sheet, key, free, min(value, 1.0) if free == "rock.porosity" else value)
    for rule in RULES[RULES.index(size_to_volume) + 1 : RULES.index(whole_reservoir) + 1]:
        rule(sheet, model)
        if sheet.conflicts:
            raise UnclearError(sheet.conflicts[0].message)
    return _held(model, key)


def _held(model: Model, key: str) -> float:
    reservoir, phase = model.reservoir, IN_PLACE[key]
    if phase is None:
        return reservoir.pore_volume
    return in_place(reservoir.fluid, reservoir.state, reservoir.geology.pore_volumes)[phase]


def holds_volume(sheet: Worksheet, model: Model) -> None:
    """Refuse a model that does not hold the volumes that were stated."""
    for key in filter(sheet.stated, IN_PLACE):
        if IN_PLACE[key] not in (None, *model.phases):
            continue
        sheet.accept(key)
        if not math.isclose(held := _held(model, key), sheet.get(key), rel_tol=IN_PLACE_TOLERANCE):
            message = (
                f"{sheet.cite(key)} contradicts the {show(key, held, sheet.given[key].shown_in)} that the model holds "
                "with its size, rock, saturations and contacts. Leave the area, the thickness or the porosity open, or "
                "leave the volume out."
            )
            sheet.conflict(message, key, [], causes=[*_MAP, *LENGTHS, "rock.porosity"])
