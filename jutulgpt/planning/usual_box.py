"""The cells and the size that are assumed for a box, fitted to what must lie in it."""

import math
from typing import Any

from jutulgpt.planning.aquifers import named_side
from jutulgpt.planning.levels import well_depth_keys
from jutulgpt.planning.patterns import SPOTS
from jutulgpt.planning.regions import region_kind
from jutulgpt.planning.scenarios import Demand, Scenario, needed_kh
from jutulgpt.planning.worksheet import Values, rounded
from jutulgpt.spec.geology import net_share

_CELLS_IN_A_ROW = 200


def usual_counts(sheet: Values, counts: list[Any], lengths: list[Any], layers: int, scenario: Scenario) -> list[int]:
    """Return the cells to assume along each axis: the scenario's, fitted to the shape and to what is placed."""
    nx, ny, nz = scenario.cells
    if sheet.get("pattern") in (*SPOTS, "staggered_line_drive"):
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
    has_caprock = any(region_kind(sheet, name) == "caprock" for name in sheet.names("regions"))
    is_section = sheet.get("grid.dimensions") == 2 and counts[1] == 1
    is_shaped = sheet.get("grid.structure") not in (None, "flat") or has_caprock
    if is_shaped or any(map(sheet.get, keys)) or sheet.get("grid.dimensions") == 3 or is_section:
        nz = max(nz, 5)
    if well_depth_keys(sheet) or sheet.every("path", "inclination", "measured_depth"):
        nz = max(nz, 7)
    if sheet.get("initial.contact_depth"):
        nz = max(nz, 8)
    if sheet.get("initial.gas_oil_contact_depth"):
        nz = max(nz, 12)
    if any(named_side(sheet, name) == "bottom" for name in sheet.names("aquifers")):
        nz = max(nz, 5)
    if layers > 1:
        nz = layers * math.ceil(nz / layers)
    indices = [[*cell, 1] for cell in sheet.every("cell")] + sheet.every("heel", "toe")
    indices += [[1, 1, last] for _, last in sheet.every("perforations", "k")]
    return [max(along) for along in zip((nx, ny, nz), *indices, strict=True)]


def usual_size(
    sheet: Values, cells: list[int], lengths: list[Any], scenario: Scenario, demand: Demand, pressure: float
) -> tuple[list[float], str]:
    """Return the size to assume, with the reason: the scenario's, enlarged for the wells and the stated flow."""
    nx, ny, nz = cells
    length, width, thickness = scenario.size
    if (nx, ny) != scenario.cells[:2]:
        length, width = (length * max(count / max(nx, ny), 0.05) for count in (nx, ny))
    if side := lengths[0] or lengths[1]:
        scale = side / (length if lengths[0] else width)
        length, width = lengths[0] or scale * length, lengths[1] or scale * width
    reaches = [[1.1 * x, 1.1 * y] for x, y in sheet.every("position")]
    reaches += [[2 * x, 0] for x in sheet.every("well_spacing")]
    length, width = (max(along) for along in zip((length, width), *reaches, strict=True))
    thickness = min(max(thickness, 2.0 * nz), length, 10 * width) + (sheet.get("regions.caprock.thickness") or 0)
    permeability = sheet.get("rock.permeability") or scenario.permeability
    permeability = sum(permeability) / len(permeability) if isinstance(permeability, list) else permeability
    needed = needed_kh(demand.rate, demand, pressure, length / width) / (permeability or scenario.permeability)
    needed /= net_share(sheet.get)
    thick_enough = lengths[2] or max(thickness, min(needed, 100.0, length))
    room = demand.most_pore_volumes * scenario.porosity * length * width * thick_enough * net_share(sheet.get)
    scale = 1.0 if side else max(1.0, math.sqrt(demand.volume / room))
    enlarged = (
        ", enlarged to take the stated flow" if scale > 1 or (not lengths[2] and thick_enough > thickness) else ""
    )
    size = [rounded(scale * length), rounded(scale * width), rounded(thick_enough)]
    return size, f"a usual size for {scenario.title}{enlarged}"
