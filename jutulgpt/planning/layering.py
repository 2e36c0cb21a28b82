"""Assumed cells along z: thin under a seal, where gas gathers, and ending at a fluid contact."""

from dataclasses import dataclass

import numpy as np

from jutulgpt.ledger.findings import warning
from jutulgpt.planning.cell_widths import cells_from_the_top, widths_from_the_top
from jutulgpt.planning.flow_distances import FlowDistances
from jutulgpt.planning.regions import region_kind
from jutulgpt.planning.worksheet import Values, Worksheet, rounded

TOP_CELL = "grid.top_cell"
_GROWTH = 2.0
_CELLS_IN_A_PLUME = 8
_CAPROCK_SHARE = 0.05
"""Of the thickness, where a caprock's own is not given."""


@dataclass(frozen=True)
class Bed:
    """A geological layer, or the caprock on top of the only one."""

    thickness: float
    is_seal: bool
    is_under_seal: bool


@dataclass(frozen=True)
class Layering:
    beds: list[Bed]
    top_cell: float

    def count(self) -> int:
        """Return the number of cells along z."""
        sealed = [bed for bed in self.beds if bed.is_under_seal]
        growth = _GROWTH if len(sealed) == 1 else 1.5 * _GROWTH
        return self._plain_cells() + sum(max(3, cells_from_the_top(b.thickness, self.top_cell, growth)) for b in sealed)

    def widths(self, count: int) -> list[list[float]] | None:
        """Return the thicknesses of each bed's cells, or None where `count` cells are too few."""
        sealed = sum(bed.is_under_seal for bed in self.beds)
        each, extra = divmod(count - self._plain_cells(), sealed)
        if each < 1:
            return None
        counts = iter([each + 1] * extra + [each] * (sealed - extra))
        return [
            widths_from_the_top(bed.thickness, self.top_cell, next(counts)) if bed.is_under_seal else [bed.thickness]
            for bed in self.beds
        ]

    def _plain_cells(self) -> int:
        return sum(not bed.is_under_seal for bed in self.beds)


def is_free(sheet: Values) -> bool:
    """Return whether the cells along z are the planner's to choose, and nothing is placed by counting them."""
    is_chosen = any(map(sheet.stated, ("grid.dz", "grid.layer_cells", "grid.grading")))
    is_chosen |= bool(sheet.absent.keys() & {"grid.dz", TOP_CELL})
    is_counted = sheet.every("k", "perforations", "heel", "toe", "porosity_file", "permeability_file")
    return not (is_chosen or is_counted)


def plan_layering(sheet: Worksheet, distances: FlowDistances, layers: int, thickness: float) -> Layering | None:
    """Return the layering for a plume, or None where the regions leave no bed to grade."""
    beds = _beds(sheet, layers, thickness)
    if not any(bed.is_under_seal for bed in beds):
        return None
    top_cell = min(max(distances.plume_thickness() / _CELLS_IN_A_PLUME, thickness / 400), thickness / 20)
    reason = "thin enough for the gas that spreads under the seal"
    return Layering(beds, sheet.assume(TOP_CELL, rounded(top_cell), reason))


def _beds(sheet: Values, layers: int, thickness: float) -> list[Bed]:
    regions = {f"regions.{name}": region_kind(sheet, name) for name in sheet.names("regions")}
    caprocks = [region for region, kind in regions.items() if kind == "caprock"]
    tops = [sheet.get(f"{region}.thickness") for region in regions if sheet.stated(f"{region}.thickness")]
    if layers == 1 and caprocks:
        cap = sheet.get(f"{caprocks[0]}.thickness") or _CAPROCK_SHARE * thickness
        is_plain = cap < thickness and tops in ([], [cap])
        return [Bed(cap, True, False), Bed(thickness - cap, False, True)] if is_plain else []
    if tops:
        return []
    thicknesses = np.broadcast_to(sheet.get("grid.layer_thickness") or thickness / layers, layers)
    permeability = np.broadcast_to(sheet.get("rock.permeability") or 1.0, layers)
    is_seal = permeability < 0.01 * permeability.max()
    for caprock in caprocks:
        first, last = sheet.get(f"{caprock}.layers") or (1, 1)
        is_seal[first - 1 : last] = True
    is_roofed = np.append(True, is_seal[:-1] | (permeability[:-1] < 0.1 * permeability[1:])) & ~is_seal
    return [Bed(float(h), bool(s), bool(r)) for h, s, r in zip(thicknesses, is_seal, is_roofed, strict=True)]


def split_at(boundary: float, thickness: float, count: int) -> list[float]:
    """Return `count` thicknesses, about even, of which some add up to `boundary`."""
    above = min(max(1, round(count * boundary / thickness)), count - 1)
    return [boundary / above] * above + [(thickness - boundary) / (count - above)] * (count - above)


def warn_of_thick_cells(sheet: Worksheet, distances: FlowDistances, thinnest: float) -> None:
    """Warn where cells that the user chose are much thicker than the plume that spreads through them."""
    if thinnest > 2 * (plume := distances.plume_thickness()):
        message = (
            f"The cells are at least {thinnest:.3g} m thick, and the gas will spread to about {plume:.2g} m. "
            "In such cells a plume stalls, so its extent comes out too small."
        )
        sheet.report(warning("thick_cells", message, "Leave the number of cells open, or grade `grid.dz`."))
