"""A spec's wells: where each lies, and its first control."""

from typing import Literal

from jutulgpt.grids.corner_points import Index
from jutulgpt.spec.controls import Operation
from jutulgpt.spec.fields import about
from jutulgpt.spec.grid import Grid
from jutulgpt.spec.ranges import between

_DIRECTIONS = {"vertical": "z", "east_west": "x", "west_east": "x", "north_south": "y", "south_north": "y"}


class Well(Operation):
    """A well that runs through whole cells along one axis or follows its own `path`, with its first control."""

    heel: Index = about("1", "i, j, k of the first perforated cell.", "positive", glossary="hidden")
    toe: Index = about("1", "i, j, k of the last perforated cell.", "positive", glossary="hidden")
    direction: Literal["x", "y", "z"] = about(
        "", "The axis that the well runs along, or mostly along; z is vertical.", spellings=_DIRECTIONS
    )
    path: list[float] | None = about(
        "m",
        "x, y and depth of each point of the completed part, from heel to toe; x and y are from the grid's corner.",
        glossary="hidden",
    )
    radius: float = about(
        "m", "Radius of the wellbore.", "positive", plausible=between("bits of 6 to 12¼ inches", 0.076, 0.156)
    )
    skin: float = about(
        "1",
        "Skin factor.",
        assumed=(0.0, "neither damaged nor stimulated"),
        plausible=between("stimulated to damaged", -2.0, 10.0),
    )
    fraction: float = about(
        "1",
        "Share of the well that is in the model: 0.5 on a side of a repeating pattern and 0.25 in its corner. Rates "
        "are the whole well's, and the model takes this share of them.",
        "share",
        default=1.0,
    )

    def mirrored_sides(self, grid: Grid) -> tuple[bool, bool]:
        """Return whether the well lies on a side of the model across x, and on one across y."""
        if self.fraction == 1 or self.direction != "z" or self.path:
            return False, False
        on_x, on_y = (count > 1 and self.heel[axis] in (1, count) for axis, count in enumerate(grid.unrefined[:2]))
        return on_x, on_y and not (on_x and self.fraction > 0.25)
