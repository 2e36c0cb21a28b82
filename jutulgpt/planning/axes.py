"""The number of cells and the size of a box along each axis, from whichever of them were given."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from jutulgpt.errors import UnclearError
from jutulgpt.ledger.findings import warning
from jutulgpt.limits import MAX_CELLS
from jutulgpt.planning.draft import ConflictError, Draft, ImpossibleError, rounded
from jutulgpt.planning.focus import Spread, kind_of_flow
from jutulgpt.planning.grading import (
    Grading,
    can_grade,
    is_boundless,
    project_area,
    room_for,
    settle_grading,
    settle_margin,
)
from jutulgpt.planning.layering import TOP_CELL, Layering, is_free, settle_layering
from jutulgpt.planning.patterns import Outline, Site, settle_sites
from jutulgpt.planning.regions import region_kind
from jutulgpt.planning.scenarios import Demand, Scenario, needed_kh, phases_of

COUNTS = ("grid.nx", "grid.ny", "grid.nz")
LENGTHS = ("grid.length", "grid.width", "grid.thickness")
WIDTHS = ("grid.dx", "grid.dy", "grid.dz")

_LISTS = (*WIDTHS, "grid.layer_cells", "grid.layer_thickness", "grid.cell_size")
_CELLS_IN_A_ROW = 200


def refuse_large(cells: Sequence[int]) -> None:
    if math.prod(cells) > MAX_CELLS:
        raise ImpossibleError(
            "too_large", f"`grid.cells` comes to {math.prod(cells):,} cells; the limit is {MAX_CELLS:,}.", "Use fewer."
        )


@dataclass(frozen=True)
class Box:
    """The cells and the size along each axis, and how the planner grades those that it chose."""

    cells: list[int]
    size: list[float]
    spread: Spread | None = None
    grading: Grading | None = None
    layering: Layering | None = None
    owns_nz: bool = False
    """Whether the planner chose the cells along z."""
    project_share: float = 1.0
    """The share of the map that is the project's, and not a margin around it."""


def settle_axes(draft: Draft, cells_key: str, layers: int, scenario: Scenario, demand: Demand, pressure: float) -> Box:
    _read_lists(draft, layers)
    cell_size = _cell_size(draft)
    lengths = _known(draft, "grid.size", LENGTHS)
    _read_area(draft, lengths, _known(draft, cells_key, COUNTS))
    for axis, width in enumerate(cell_size):
        if width and lengths[axis]:
            _count_cells(draft, axis, lengths[axis], width)
    counts = _known(draft, cells_key, COUNTS)
    _read_dimensions(draft, counts, cells_key)
    usual = _usual_counts(draft, counts, lengths, layers, scenario)
    owns_nz = not counts[2] and not cell_size[2] and is_free(draft)
    even = _whole(draft.trial(), cells_key, COUNTS, counts, usual, "")
    refuse_large(even)
    for axis, width in enumerate(cell_size):
        if width and not lengths[axis]:
            lengths[axis] = draft.derive(LENGTHS[axis], width * even[axis], f"grid.cell_size × {cells_key}")
    shape = [count or default for count, default in zip(counts, usual, strict=True)]
    usual_size, reason = _usual_size(draft, shape, lengths, scenario, demand, pressure)
    project = [length or default for length, default in zip(lengths, usual_size, strict=True)]
    phases, sites = phases_of(draft, draft.keep("fluid.system")), _likely_sites(draft, scenario, shape)
    if not (flow := kind_of_flow(draft, sites, phases)):
        size = _whole(draft, "grid.size", LENGTHS, lengths, project, reason)
        cells = _whole(draft, cells_key, COUNTS, counts, usual, f"a modest grid for {scenario.title}")
        return Box(cells, size, owns_nz=owns_nz)
    spread = Spread(draft, flow, scenario, demand, phases, pressure, project)
    # Stated numbers of cells are meant to be even. Only a doublet, which needs a wide box, grades them.
    is_free_map = not any(counts[:2]) or (flow == "doublet" and not any(lengths[:2]) and min(shape[:2]) > 10)
    is_graded = is_free_map and min(shape[:2]) > 1 and can_grade(draft, sites)
    size, has_margin = _settle_size(draft, spread, lengths, reason, is_graded, is_row=min(shape[:2]) == 1)
    grading = settle_grading(draft, spread, size) if is_graded and (has_margin or not any(counts[:2])) else None
    is_layered = owns_nz and flow == "plume" and _is_first_choice(draft, cells_key)
    layering = settle_layering(draft, spread, layers, size[2]) if is_layered else None
    usual = [*(grading.counts(size) if grading else usual[:2]), layering.count() if layering else usual[2]]
    quality = "graded to the flow of" if grading or layering else "a modest grid for"
    cells = _whole(draft, cells_key, COUNTS, counts, usual, f"{quality} {scenario.title}")
    share = project_area(draft, spread) / (size[0] * size[1]) if flow == "doublet" or not any(lengths[:2]) else 1.0
    return Box(cells, size, spread, grading, layering, owns_nz, min(share, 1.0))


def _settle_size(
    draft: Draft, spread: Spread, lengths: list[Any], reason: str, is_graded: bool, is_row: bool
) -> tuple[list[float], bool]:
    """Return the size of a box around wells, and whether it has a margin of wide cells."""
    if any(lengths[:2]) or is_row:
        return _whole(draft, "grid.size", LENGTHS, lengths, spread.size, reason), False
    if is_graded and is_boundless(draft, spread):
        margin = settle_margin(draft, spread)
        sides = [draft.derive(key, 2 * margin, "twice grid.margin") for key in LENGTHS[:2]]
        return _whole(draft, "grid.size", LENGTHS, [*sides, lengths[2]], spread.size, reason), True
    if (roomy := room_for(draft, spread)) != spread.size[:2]:
        reason = f"{reason}, and wide enough for the flow around the wells"
    return _whole(draft, "grid.size", LENGTHS, lengths, [*roomy, spread.size[2]], reason), False


def _likely_sites(draft: Draft, scenario: Scenario, cells: list[int]) -> list[Site]:
    """Return the wells as they would lie on a map so large that any spacing fits."""
    return settle_sites(draft.trial(), scenario, Outline(1e9, cells[1], draft.peek("grid.structure") == "anticline"))


def _is_first_choice(draft: Draft, cells_key: str) -> bool:
    """Return False where an earlier plan chose the cells along z without grading them."""
    return TOP_CELL in draft.given or not draft.given.keys() & {cells_key, "grid.nz"}


def _read_lists(draft: Draft, layers: int) -> None:
    for widths, count, length in zip(WIDTHS, COUNTS, LENGTHS, strict=True):
        if values := draft.take(widths):
            draft.derive(count, len(values), f"the number of {widths}", widths)
            draft.derive(length, math.fsum(values), f"the sum of {widths}", widths)
    if cells := draft.take("grid.layer_cells"):
        draft.derive("grid.nz", sum(cells), "the sum of grid.layer_cells", "grid.layer_cells")
    if thickness := draft.take("grid.layer_thickness"):
        total = math.fsum(thickness) if isinstance(thickness, list) else layers * thickness
        draft.derive("grid.thickness", total, "the sum of grid.layer_thickness", "grid.layer_thickness")


def _cell_size(draft: Draft) -> list[float | None]:
    sizes = draft.take("grid.cell_size") or []
    if len(sizes) > 3:
        raise UnclearError(f"{draft.cite('grid.cell_size')} has more than three sizes.")
    return [*(sizes * 2 if len(sizes) == 1 else sizes), None, None, None][:3]


def _known(draft: Draft, whole: str, parts: Sequence[str]) -> list[Any]:
    """Along each axis: the stated value, or None."""
    known = [draft.take(part) for part in parts]
    for part, alone, together in zip(parts, known, draft.take(whole) or (), strict=False):
        if alone is None or math.isclose(alone, together, rel_tol=1e-6):
            continue
        causes = [part, *(key for key in _LISTS if key in draft.given[part].evidence)]
        if draft.is_override(whole) or not any(map(draft.is_override, causes)):
            raise ConflictError(f"{draft.cite(whole)} contradicts {draft.cite(part)}. Keep one.", whole, causes)
        # An override of one axis leaves the other two as they were stated.
        entry = draft.ledger.pop(whole)
        del draft.given[whole]
        for other, value in zip(parts, entry.value, strict=True):
            if not draft.stated(other):
                draft.given[other] = entry.model_copy(update={"key": other, "value": value})
        return [draft.take(other) for other in parts]
    return list(draft.take(whole) or known)


def _read_area(draft: Draft, lengths: list[Any], counts: list[Any]) -> None:
    if not (area := draft.take(key := "grid.area")):
        return
    if draft.stated("grid.size"):
        draft.derive(key, lengths[0] * lengths[1], "the length × the width", "grid.size", tolerance=0.01)
        return
    if not lengths[0]:
        aspect = counts[0] / counts[1] if counts[0] and counts[1] else 1.0
        length = area / lengths[1] if lengths[1] else math.sqrt(area * aspect)
        lengths[0] = draft.derive(LENGTHS[0], length, f"{key} over the width, or else with square cells", key)
    lengths[1] = draft.derive(LENGTHS[1], area / lengths[0], f"{key} over the length", key, tolerance=0.01)


def _read_dimensions(draft: Draft, counts: list[Any], cells_key: str) -> None:
    if not (dimensions := draft.take("grid.dimensions")):
        return
    spanned = [axis for axis, count in enumerate(counts) if count and count > 1]
    if dimensions > 3 or len(spanned) > dimensions:
        culprit = cells_key if draft.stated(cells_key) else COUNTS[spanned[-1]] if spanned else "grid.dimensions"
        message = f"{draft.cite('grid.dimensions')} must be 1, 2 or 3 and agree with {draft.cite(culprit)}."
        raise ConflictError(message, "grid.dimensions", [culprit])
    free = [axis for axis, count in enumerate(counts) if not count]
    if draft.keep("grid.layers") or draft.mentions("regions"):
        free.sort(key=lambda axis: axis == 1)
    for axis in free[dimensions - len(spanned) :]:
        counts[axis] = draft.derive(COUNTS[axis], 1, "grid.dimensions", "grid.dimensions")


def _count_cells(draft: Draft, axis: int, length: float, width: float) -> None:
    count = max(1, round(min(length / width, 1e12)))
    if not math.isclose(count * width, length, rel_tol=0.01):
        message = f"Cells of {width:g} m do not fill {length:g} m, so there are {count} of {length / count:.4g} m."
        draft.findings.append(warning("cell_size", message))
    draft.derive(COUNTS[axis], count, f"{LENGTHS[axis]} / grid.cell_size, rounded", "grid.cell_size")


def _whole(draft: Draft, key: str, parts: Sequence[str], known: list[Any], usual: list[Any], reason: str) -> list[Any]:
    """A value for each axis. Where only some were given, the others are assumed under their own keys."""
    if draft.stated(key):
        return list(draft.take(key))
    if not any(known):
        return list(draft.assume(key, usual, reason))
    earlier = draft.given[key].value if key in draft.given else usual
    values = [
        value or draft.assume(part, other, reason) for part, value, other in zip(parts, known, earlier, strict=True)
    ]
    return list(draft.derive(key, values, ", ".join(parts), *parts))


def _usual_counts(draft: Draft, counts: list[Any], lengths: list[Any], layers: int, scenario: Scenario) -> list[int]:
    nx, ny, nz = scenario.cells
    if draft.peek("pattern") == "five_spot":
        nx, ny = nx | 1, ny | 1
    if counts[1] == 1:
        nx = _CELLS_IN_A_ROW if counts[2] == 1 else 2 * nx + nx % 2
    elif lengths[0] and lengths[1]:
        aspect = math.sqrt(lengths[0] / lengths[1])
        nx, ny = (min(max(1, round(nx * scale)), _CELLS_IN_A_ROW) | nx % 2 for scale in (aspect, 1 / aspect))
        ny = 1 if aspect > 4 else ny
    if bool(counts[0]) != bool(counts[1]) and counts[1] != 1:
        nx = ny = counts[0] or counts[1]
    keys = ("grid.relief", "grid.dip", "initial.contact_depth", "rock.kv_kh", "rock.vertical_permeability")
    is_shaped = draft.peek("grid.structure") not in (None, "flat") or _has_caprock(draft)
    if is_shaped or any(map(draft.peek, keys)) or draft.peek("grid.dimensions") == 3 or _is_section(draft, counts):
        nz = max(nz, 5)
    if draft.peek("initial.contact_depth"):
        nz = max(nz, 8)
    if layers > 1:
        nz = layers * math.ceil(nz / layers)
    indices = [[*cell, 1] for cell in draft.every("cell")] + draft.every("heel", "toe")
    indices += [[1, 1, last] for _, last in draft.every("perforations", "k")]
    return [max(along) for along in zip((nx, ny, nz), *indices, strict=True)]


def _has_caprock(draft: Draft) -> bool:
    return any(region_kind(draft, name) == "caprock" for name in draft.names("regions"))


def _is_section(draft: Draft, counts: list[Any]) -> bool:
    return bool(draft.peek("grid.dimensions") == 2 and counts[1] == 1)


def _usual_size(
    draft: Draft, cells: list[int], lengths: list[Any], scenario: Scenario, demand: Demand, pressure: float
) -> tuple[list[float], str]:
    nx, ny, nz = cells
    length, width, thickness = scenario.size
    if (nx, ny) != scenario.cells[:2]:
        length, width = (length * max(count / max(nx, ny), 0.05) for count in (nx, ny))
    if side := lengths[0] or lengths[1]:
        scale = side / (length if lengths[0] else width)
        length, width = lengths[0] or scale * length, lengths[1] or scale * width
    reaches = [[1.1 * x, 1.1 * y] for x, y in draft.every("position")] + [
        [2 * x, 0] for x in draft.every("well_spacing")
    ]
    length, width = (max(along) for along in zip((length, width), *reaches, strict=True))
    thickness = min(max(thickness, 2.0 * nz), length, 10 * width) + (draft.peek("regions.caprock.thickness") or 0)
    permeability = draft.peek("rock.permeability") or scenario.permeability
    permeability = sum(permeability) / len(permeability) if isinstance(permeability, list) else permeability
    needed = needed_kh(demand.rate, demand, pressure, length / width) / (permeability or scenario.permeability)
    thick_enough = lengths[2] or max(thickness, min(needed, 100.0, length))
    room = demand.most_pore_volumes * scenario.porosity * length * width * thick_enough
    scale = 1.0 if side else max(1.0, math.sqrt(demand.volume / room))
    enlarged = (
        ", enlarged to take the stated flow" if scale > 1 or (not lengths[2] and thick_enough > thickness) else ""
    )
    size = [rounded(scale * length), rounded(scale * width), rounded(thick_enough)]
    return size, f"a usual size for {scenario.title}{enlarged}"
