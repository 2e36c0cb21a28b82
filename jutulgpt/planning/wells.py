"""Each well's path through the cells, and its bore."""

import numpy as np

from jutulgpt.errors import UnclearError
from jutulgpt.ledger.findings import warning
from jutulgpt.planning.draft import Draft, ImpossibleError, rounded
from jutulgpt.planning.patterns import LOCATIONS, PLACES, Point, Site
from jutulgpt.planning.regions import cells_of_layers
from jutulgpt.spec.geology import Geology, Mask
from jutulgpt.spec.model import Grid

Cells = tuple[slice, slice, slice]
"""Along z, y and x, to index the geology with."""


def settle_paths(draft: Draft, sites: list[Site], grid: Grid, geology: Geology, reservoir: Mask) -> dict[str, Cells]:
    """`reservoir` holds the cells that a well perforates unless it is told otherwise."""
    paths: dict[str, Cells] = {}
    owners: dict[tuple[int, ...], str] = {}
    for site in sites:
        prefix = f"wells.{site.name}"
        heel, toe = _settle_ends(draft, site, grid, geology, reservoir)
        along_z, along_y, along_x = (
            slice(min(ends) - 1, max(ends)) for ends in zip(heel[::-1], toe[::-1], strict=True)
        )
        paths[site.name] = cells = along_z, along_y, along_x
        if not geology.active[cells].any():
            raise ImpossibleError(
                "outside_grid", f"{draft.cite(f'{prefix}.heel')} puts the well in inactive cells only."
            )
        if (other := owners.setdefault(tuple(heel), site.name)) != site.name:
            draft.findings.append(warning("shared_cell", f"Wells {other} and {site.name} start in the same cell."))
        _settle_bore(draft, site, grid, geology.geometry.extents[cells][geology.active[cells]])
    return paths


def _own(draft: Draft, site: Site, *names: str) -> str | None:
    return draft.first([f"wells.{site.name}", site.kind], *names)


def _settle_ends(
    draft: Draft, site: Site, grid: Grid, geology: Geology, reservoir: Mask
) -> tuple[list[int], list[int]]:
    prefix = f"wells.{site.name}"
    for end in ("heel", "toe"):
        if key := _own(draft, site, end):
            _refuse_outside(draft, key, draft.copy(f"{prefix}.{end}", key), grid)
    direction = _settle_direction(draft, site)
    axis, heel = "xyz".index(direction), draft.take(f"{prefix}.heel")
    place_key = _own(draft, site, *LOCATIONS)
    i, j = heel[:2] if heel else _column(draft, site, place_key, grid, geology, reservoir)
    top, bottom, depth_key = _perforations(draft, site, grid, reservoir[:, j - 1, i - 1])
    formula = f"{place_key or 'its place in the pattern'}; {depth_key or 'the reservoir cells there'}"
    if not heel:
        heel = [i, j, top if axis == 2 else _middle(draft, top, bottom)]
        toe = [i, j, bottom] if axis == 2 else list(heel)
        if axis < 2:
            heel[axis], toe[axis] = _lateral(
                draft, site, heel, axis, geology, is_centred=not place_key or place_key.endswith("place")
            )
        draft.derive(f"{prefix}.heel", heel, formula)
    else:
        toe = [i, j, max(bottom, heel[2])] if axis == 2 else list(heel)
        if axis < 2 and not draft.stated(f"{prefix}.toe"):
            toe[axis] = _lateral(draft, site, heel, axis, geology, is_centred=False)[1]
        if depth_key:
            draft.derive(f"{prefix}.heel", [i, j, top], depth_key, depth_key)
    toe = (draft.derive if depth_key else draft.follow)(f"{prefix}.toe", toe, formula)
    if any(heel[n] != toe[n] for n in range(3) if n != axis):
        ends = " and ".join(draft.cite(f"{prefix}.{end}") for end in ("heel", "toe"))
        raise UnclearError(f"{ends} are not in a line along {direction}. A well runs along one axis.")
    return heel, toe


def _middle(draft: Draft, top: int, bottom: int) -> int:
    """Return the k halfway between two, by depth where the planner made the top cells thin."""
    if "grid.top_cell" not in draft.ledger or not draft.keep("grid.dz"):
        return (top + bottom) // 2
    bottoms = np.cumsum(draft.keep("grid.dz")[top - 1 : bottom])
    return top + int(np.searchsorted(bottoms, bottoms[-1] / 2))


def _settle_direction(draft: Draft, site: Site) -> str:
    key = f"wells.{site.name}.direction"
    heel, toe = (draft.peek(f"wells.{site.name}.{end}") for end in ("heel", "toe"))
    if stated := _own(draft, site, "direction"):
        return str(draft.copy(key, stated))
    if heel and toe and heel != toe:
        return str(draft.derive(key, "xyz"[np.flatnonzero(np.subtract(heel, toe))[0]], "from the heel to the toe"))
    if length := _own(draft, site, "length"):
        return str(draft.derive(key, "x", f"a well with {length} is horizontal"))
    return str(draft.assume(key, "z", "vertical"))


def _refuse_outside(draft: Draft, key: str, index: list[int], grid: Grid) -> None:
    if any(n > count for n, count in zip(index, grid.unrefined, strict=False)):
        message = f"{draft.cite(key)} puts the well outside the grid of {' × '.join(map(str, grid.unrefined))} cells."
        raise ImpossibleError("outside_grid", message, "Cells are counted from 1.")


def _column(draft: Draft, site: Site, key: str | None, grid: Grid, geology: Geology, reservoir: Mask) -> list[int]:
    if not key:
        if not site.point:
            raise UnclearError(f"Well {site.name} has no place. Give `wells.{site.name}.cell` or its `position`.")
        return _column_of(draft, site.point, grid, geology, reservoir)
    value = draft.take(key)
    if key.endswith("place"):
        return _column_of(draft, PLACES[value], grid, geology, reservoir)
    if key.endswith("cell"):
        _refuse_outside(draft, key, value, grid)
        return list(value)
    if not all(-1e-9 <= along / size <= 1 + 1e-9 for along, size in zip(value, grid.size, strict=False)):
        message = f"{draft.cite(key)} puts the well outside the grid of {grid.size[0]:g} m × {grid.size[1]:g} m."
        raise ImpossibleError("outside_grid", message)
    return _column_at(value, geology)


def _column_of(draft: Draft, point: Point, grid: Grid, geology: Geology, reservoir: Mask) -> list[int]:
    """Return the column at a fraction of the map. Where the planner graded the grid, a cell is centred there."""
    if "grid.reach" in draft.ledger:
        return _column_at([point[0] * grid.size[0], point[1] * grid.size[1]], geology)
    return _nearest_column(point, reservoir)


def _column_at(position: list[float], geology: Geology) -> list[int]:
    geometry = geology.geometry
    away = np.abs(geometry.centroids[0, ..., :2] - geometry.origin - position) / (geometry.extents[0, ..., :2] + 1e-30)
    j, i = np.unravel_index(np.round((np.maximum(away, 0.5) ** 2).sum(axis=-1), 9).argmin(), away.shape[:2])
    return [int(i) + 1, int(j) + 1]


def _nearest_column(point: Point, reservoir: Mask) -> list[int]:
    """By index, so that the centre is the middle cell of a graded grid too."""
    _, ny, nx = reservoir.shape
    i, j = (min(int(part * count), count - 1) for part, count in zip(point, (nx, ny), strict=True))
    if not reservoir[:, j, i].any():
        columns = np.argwhere(reservoir.any(axis=0))
        j, i = columns[((columns - [j, i]) ** 2).sum(axis=1).argmin()].tolist()
    return [i + 1, j + 1]


def _perforations(draft: Draft, site: Site, grid: Grid, column: Mask) -> tuple[int, int, str | None]:
    """The first and last k, and the key that states them."""
    if key := _own(draft, site, "perforations", "layers"):
        top, bottom = cells_of_layers(draft, key, grid) if key.endswith("layers") else sorted(draft.take(key))
        _refuse_outside(draft, key, [1, 1, bottom], grid)
        return top, bottom, key
    open_cells = (np.flatnonzero(column) if column.any() else np.arange(len(column))) + 1
    if grid.unrefined[:2] == (1, 1):
        # In a single column of cells the flow is vertical, from the bottom upwards.
        open_cells = open_cells[-1:] if site.kind == "injector" else open_cells[:1]
    return int(open_cells[0]), int(open_cells[-1]), None


def _lateral(
    draft: Draft, site: Site, start: list[int], axis: int, geology: Geology, is_centred: bool
) -> tuple[int, int]:
    """The heel's and the toe's index along a horizontal well."""
    row = geology.geometry.extents[start[2] - 1, ..., axis]
    widths = row[start[1] - 1] if axis == 0 else row[:, start[0] - 1]
    centres, key = np.cumsum(widths) - widths / 2, _own(draft, site, "length")
    length, total = draft.take(key) if key else widths.sum() / 3, widths.sum()
    here = start[axis] - 1
    if is_centred:
        low = np.clip(centres[here] - length / 2, 0, max(total - length, 0))
    else:
        low = centres[here] - widths[here] / 2
        low = low if low + length <= total * (1 + 1e-9) or centres[here] < total / 2 else low + widths[here] - length
    if key and (low < -1e-9 * total or low + length > total * (1 + 1e-9)):
        raise ImpossibleError("outside_grid", f"{draft.cite(key)} takes well {site.name} outside the grid.")
    inside = np.flatnonzero((centres >= low) & (centres < low + length)).tolist() or [here]
    first, last = inside[0] + 1, inside[-1] + 1
    return (last, first) if last == here + 1 and not is_centred else (first, last)


def _settle_bore(draft: Draft, site: Site, grid: Grid, extents: np.ndarray) -> None:
    prefix = f"wells.{site.name}"
    if (key := _own(draft, site, "radius", "diameter")) and key.endswith("diameter"):
        draft.derive(f"{prefix}.radius", draft.take(key) / 2, f"{key} / 2", key)
    elif key:
        draft.copy(f"{prefix}.radius", key)
    across = np.delete(extents / grid.refinement, "xyz".index(draft.keep(f"{prefix}.direction")), axis=1).min()
    if across >= 2.5:
        draft.assume(f"{prefix}.radius", 0.1, "a usual wellbore")
    else:
        draft.assume(f"{prefix}.radius", rounded(0.04 * across), "narrow enough for its cells")
    draft.copy(f"{prefix}.skin", _own(draft, site, "skin") or f"{prefix}.skin")
    draft.assume(f"{prefix}.skin", 0.0, "neither damaged nor stimulated")
