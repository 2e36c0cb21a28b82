"""Shorthands for the grid."""

from typing import Literal

from jutulgpt.spec.fields import Part, PerLayer, about
from jutulgpt.spec.ranges import times

_UNMAPPED = times(0.5, 2, "a reservoir that was not mapped")


class Grid(Part):
    length: float = about("m", "Size along x alone.", "positive", plausible=_UNMAPPED)
    width: float = about("m", "Size along y alone.", "positive", plausible=_UNMAPPED)
    thickness: float = about(
        "m",
        "Size along z alone.",
        "positive",
        plausible=times(0.3, 3, "a reservoir that was not logged"),
        glossary="explained",
    )
    area: float = about("m^2", "Area on the map; a square unless one side is given.", "positive", shown_in="m^2")
    pore_volume: float = about(
        "m^3", "Pore volume that the model is sized to.", "positive", plausible=_UNMAPPED, glossary="hidden"
    )
    nx: int = about("1", "Cells along x alone.", "positive")
    ny: int = about("1", "Cells along y alone.", "positive")
    nz: int = about("1", "Cells along z alone.", "positive")
    dimensions: int = about("1", "1 for a row of cells, 2 for a map, 3 for a volume.", "positive", glossary="explained")
    cell_size: list[float] = about("m", "Size of a cell along x, y and perhaps z.", "positive")
    layers: int = about("1", "Number of geological layers.", "positive", glossary="explained")
    layer_thickness: PerLayer = about(
        "m", "Thickness of every geological layer, or one a layer.", "positive", glossary="explained"
    )
    grading: tuple[float, float, float] = about(
        "1", "Growth from one cell to the next along x, y and z.", "positive", glossary="hidden"
    )
    graded_from: Literal["corner", "centre"] = about(
        "", "Where on the map graded cells start to grow.", glossary="hidden"
    )
    well_cell: float = about(
        "m",
        "Width of the cells at the wells, where the planner grades the grid.",
        "positive",
        role="numerical",
        glossary="explained",
    )
    reach: float = about(
        "m", "Distance from the wells within which graded cells stay narrow.", "positive", role="numerical"
    )
    margin: float = about(
        "m", "Distance from the middle to the sides, in a formation without end.", "positive", role="numerical"
    )
    top_cell: float = about(
        "m",
        "Thickness of the cells under a seal, where the planner grades them.",
        "positive",
        role="numerical",
        glossary="explained",
    )
    dip: float = about("rad", "Angle at which the layers deepen along x.", "not_negative")
