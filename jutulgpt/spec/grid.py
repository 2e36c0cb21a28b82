"""The grid of a spec, and what lies outside its sides."""

from typing import Literal

from jutulgpt.grids.corner_points import Index
from jutulgpt.spec.fields import DataFile, Part, about
from jutulgpt.spec.ranges import between, times

Side = Literal["xmin", "xmax", "ymin", "ymax", "top", "bottom"]
Boundary = Literal["closed", "open"]

SIDES: tuple[Side, ...] = ("xmin", "xmax", "ymin", "ymax", "top", "bottom")
CLOSED_OR_OPEN = between("from no flow to a constant pressure outside", "closed", "open")
_TELLS_THE_DEPTH = ("initial.pressure", "initial.temperature", "initial.*_depth", "*.bhp", "*.bhp_limit")


class Grid(Part):
    file: DataFile | None = about("", "A corner-point GRDECL file; none for a box.")
    file_unit: Literal["metres", "feet", "centimetres"] | None = about("", "The grid file's unit of length.")
    cells: Index = about("1", "Cells along x, y and z.", "positive", glossary="explained")
    size: tuple[float, float, float] = about(
        "m",
        "Length, width and thickness of the model.",
        "positive",
        plausible=times(0.5, 2, "an eighth to eight times the volume"),
        glossary="explained",
    )
    top_depth: float = about(
        "m",
        "Depth of the shallowest point.",
        plausible=[
            times(0.85, 1.05, "depths that suit the stated pressures, temperature and contact").given(
                *_TELLS_THE_DEPTH
            ),
            between("the depths of most fields", 1000.0, 3500.0),
        ],
    )
    dx: list[float] | None = about(
        "m", "Width of each column along x; none for even cells.", "positive", glossary="hidden"
    )
    dy: list[float] | None = about(
        "m", "Width of each row along y; none for even cells.", "positive", glossary="hidden"
    )
    dz: list[float] | None = about(
        "m", "Thickness of each cell from the top; none for even cells.", "positive", glossary="hidden"
    )
    layer_cells: list[int] = about(
        "1", "Cells through each geological layer, from the top.", "positive", role="numerical", glossary="hidden"
    )
    structure: Literal["flat", "dip", "dome", "anticline"] = about(
        "", "Shape of the layers. A dip deepens along x; an anticline's axis runs along y."
    )
    relief: float = about(
        "m",
        "Depth from the top surface's highest point to its lowest.",
        "not_negative",
        plausible=times(0.3, 3, "gentle to steep structures"),
        glossary="explained",
    )
    refinement: Index = about(
        "1",
        "Parts that each cell is split into along x, y and z, geology kept.",
        "positive",
        assumed=([1, 1, 1], "the cells are not split"),
        role="numerical",
        glossary="hidden",
    )
    base_cells: Index | None = about(
        "1", "Cells before refinement; none without refinement.", "positive", glossary="hidden"
    )

    @property
    def is_box(self) -> bool:
        """Whether the grid is flat and rectangular, though its cells may be graded."""
        return self.file is None and self.structure == "flat"

    @property
    def unrefined(self) -> Index:
        return self.base_cells or self.cells


class Boundaries(Part):
    """An open side holds each of its cells' initial pressure and temperature outside."""

    xmin: Boundary = about("", "The side at the lowest x (west, left).", plausible=CLOSED_OR_OPEN, glossary="hidden")
    xmax: Boundary = about("", "The side at the highest x (east, right).", plausible=CLOSED_OR_OPEN, glossary="hidden")
    ymin: Boundary = about("", "The side at the lowest y (south, front).", plausible=CLOSED_OR_OPEN, glossary="hidden")
    ymax: Boundary = about("", "The side at the highest y (north, back).", plausible=CLOSED_OR_OPEN, glossary="hidden")
    top: Boundary = about("", "The top.", plausible=between("a reservoir is sealed above"))
    bottom: Boundary = about("", "The bottom.", plausible=CLOSED_OR_OPEN)

    @property
    def open_sides(self) -> list[Side]:
        return [side for side in SIDES if getattr(self, side) == "open"]
