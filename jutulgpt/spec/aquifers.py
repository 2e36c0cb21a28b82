"""Bodies of water outside the grid that feed it through a side or through its bottom."""

from typing import Literal

from jutulgpt.spec.fields import Part, about
from jutulgpt.spec.grid import SIDES, Side
from jutulgpt.spec.ranges import between, times

Kind = Literal["fetkovich", "carter_tracy", "constant_pressure"]
Attachment = Literal["xmin", "xmax", "ymin", "ymax", "bottom", "flanks", "sides"]

SIDE_SPELLINGS = {
    **dict.fromkeys(("west", "western", "left"), "xmin"),
    **dict.fromkeys(("east", "eastern", "right"), "xmax"),
    **dict.fromkeys(("south", "southern", "front"), "ymin"),
    **dict.fromkeys(("north", "northern", "back"), "ymax"),
    **dict.fromkeys(("base", "below"), "bottom"),
    **dict.fromkeys(("all", "edges", "around", "peripheral"), "sides"),
}
_KIND_SPELLINGS = {"finite": "fetkovich", "fetkovitch": "fetkovich", "cartertracy": "carter_tracy"}
_KIND_SPELLINGS |= {"infinite": "carter_tracy", "infinite_acting": "carter_tracy", "constant": "constant_pressure"}
_SEVERAL: dict[Attachment, tuple[Side, ...]] = {"flanks": SIDES[:2], "sides": SIDES[:4]}


def sides_of(attachment: Attachment) -> tuple[Side, ...]:
    """Return the sides of the model that an aquifer adjoins."""
    return _SEVERAL.get(attachment) or tuple(side for side in SIDES if side == attachment)


class Aquifer(Part):
    """It starts in equilibrium with the water of the cells that it feeds. Volumes are at reservoir conditions."""

    kind: Kind = about("", "How the influx is worked out.", label="model", spellings=_KIND_SPELLINGS)
    side: Attachment = about(
        "",
        "Where it adjoins the model. The flanks are xmin and xmax, and the sides are all four.",
        label="side",
        spellings=SIDE_SPELLINGS,
    )
    geometry: Literal["radial", "linear"] | None = about("", "How water flows within it; none at constant pressure.")
    volume: float | None = about(
        "m^3",
        "Volume of its water; none where it has no end.",
        "positive",
        label="volume of water",
        plausible=times(0.2, 5, "an aquifer that was not mapped"),
    )
    compressibility: float | None = about(
        "1/Pa",
        "Compressibility of its water and its pores together.",
        "positive",
        label="total compressibility",
        plausible=between("well cemented to loose sandstone", 5.5e-10, 3.5e-9),
    )
    productivity_index: float | None = about(
        "m^3/s/Pa",
        "Influx over the drop in pressure. At constant pressure, none leaves only the cells' own resistance.",
        "positive",
        label="productivity index",
        shown_in="m^3/day/bar",
        plausible=times(0.2, 5, "an aquifer that was not tested"),
    )
    influx_constant: float | None = about(
        "m^3/Pa", "Van Everdingen and Hurst's B, for carter_tracy.", "positive", label="influx constant"
    )
    time_constant: float | None = about(
        "s", "Time over dimensionless time, for carter_tracy.", "positive", label="time constant"
    )

    @property
    def sides(self) -> tuple[Side, ...]:
        return sides_of(self.side)

    @property
    def capacity(self) -> float | None:
        """The water that it yields for each pascal that its pressure falls, in m³/Pa, or None where it has no end."""
        return self.volume * self.compressibility if self.volume and self.compressibility else None
