"""Shorthands for where wells lie."""

from typing import Literal

from jutulgpt.spec import wells
from jutulgpt.spec.fields import DataFile, Interval, Part, Span, about
from jutulgpt.spec.inputs.controls import Dates, Rates, Shared

Pattern = Literal[
    "quarter_five_spot",
    "five_spot",
    "inverted_five_spot",
    "seven_spot",
    "inverted_seven_spot",
    "nine_spot",
    "inverted_nine_spot",
    "line_drive",
    "staggered_line_drive",
    "peripheral",
    "doublet",
    "single_well",
    "none",
]
Side = Literal["southwest", "southeast", "northwest", "northeast", "west", "east", "south", "north"]
Flank = Literal["flanks", "north_flank", "south_flank", "east_flank", "west_flank"]
Place = Literal["centre", Side, "corners", "edges", "crest", Flank]

PATTERN_SPELLINGS = {
    f"{prefix}{number}{joint}spot": f"{meant}{word}_spot"
    for word, digit in (("five", "5"), ("seven", "7"), ("nine", "9"))
    for number in (word, digit)
    for joint in ("", "_")
    for prefix, meant in (("", ""), ("normal_", ""), ("regular_", ""), ("inverted_", "inverted_"))
} | {"direct_line_drive": "line_drive", "quarter_5_spot": "quarter_five_spot"}
_WAYS = ("north", "south", "east", "west")
_SIDES = {name: way for way in _WAYS for name in (way, way[0], f"{way}ern")}
_SIDES |= {
    name: first + second
    for first in _WAYS[:2]
    for second in _WAYS[2:]
    for name in (first + second, f"{first}_{second}", first[0] + second[0])
}
PLACE_SPELLINGS = {
    **_SIDES,
    **{f"{name}_{noun}": side for name, side in _SIDES.items() for noun in ("edge", "side") if side in _WAYS},
    **{f"{name}_corner": side for name, side in _SIDES.items() if side not in _WAYS},
    **{f"{name}_flank": f"{side}_flank" for name, side in _SIDES.items() if side in _WAYS},
    **dict.fromkeys(("middle", "central"), "centre"),
    **dict.fromkeys(("crestal", "apex", "summit", "top_of_structure", "updip", "up_dip"), "crest"),
    **dict.fromkeys(("flank", "opposite_flanks", "downdip", "down_dip"), "flanks"),
    **dict.fromkeys(("corner", "opposite_corners"), "corners"),
}
DEPTHS = ("depth", "below_top", "above_bottom", "above_contact", "below_gas_contact")
"""The ways to say how deep a horizontal well is."""
DOWN_FLANK = 0.6, "well down the flank, and clear of the model's side"


class Survey(Part):
    file: DataFile | None = about("", "A CSV or xlsx table of measured depth, inclination and azimuth.")
    measured_depth: list[float] = about("m", "Measured depth of each station.", "not_negative")
    inclination: list[float] = about("rad", "Angle from the vertical at each station.", "not_negative")
    azimuth: list[float] = about("rad", "Angle clockwise from north, which is y, at each station.")
    start_depth: float = about("m", "True vertical depth of the first station, on the scale of the grid's depths.")


class Well(Rates, Dates):
    cell: Span = about("1", "i, j of the well; of the heel where it is horizontal.", "positive", glossary="explained")
    position: Interval = about("m", "x, y of the well, measured from the grid's corner.", glossary="explained")
    place: Place = about("", "Where on the map the well is. Wells with one place share it.", spellings=PLACE_SPELLINGS)
    down_flank: float = about("1", "Share of the way from the crest to the model's side.", "share", glossary="hidden")
    distance_from: str = about("", "The well, fault, contact or edge that `distance` is from.", glossary="hidden")
    distance: float = about("m", "Distance on the map. From a contact it is measured up-dip.", glossary="hidden")
    side: Side = about("", "The side of `distance_from` that the well is on.", spellings=_SIDES, glossary="hidden")
    perforations: Span = about("1", "First and last perforated cell from the top.", "positive", glossary="explained")
    layers: Span = about("1", "First and last perforated geological layer.", "positive", glossary="explained")
    length: float = about("m", "Length of a horizontal well.", "positive")
    azimuth: float = about("rad", "Heading from heel to toe, clockwise from north, which is y.", glossary="hidden")
    inclination: float = about("rad", "Angle of a slanted well from the vertical.", "not_negative", glossary="hidden")
    depth: float = about("m", "Depth of a horizontal well, or of a slanted one's heel.", glossary="hidden")
    below_top: float = about("m", "Distance of a horizontal well below the top.", "not_negative", glossary="hidden")
    above_bottom: float = about("m", "Distance of it above the bottom.", "not_negative", glossary="hidden")
    above_contact: float = about("m", "Distance of it above the water contact.", glossary="hidden")
    below_gas_contact: float = about("m", "Distance of it below the gas-oil contact.", glossary="hidden")
    survey: Survey = about("", "The deviation survey, which starts at the well's place.", glossary="hidden")
    completion: Interval = about(
        "m", "First and last measured depth at which a surveyed well is open.", "not_negative", glossary="hidden"
    )
    diameter: float = about("m", "Diameter of the wellbore.", "positive")


class Role(wells.Well, Well, Shared):
    """What holds for every injector, or for every producer, that does not say otherwise."""

    count: int = about("1", "How many there are.", "not_negative")
