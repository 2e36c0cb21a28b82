"""Shorthands for where wells lie."""

from typing import Literal

from jutulgpt.spec import wells
from jutulgpt.spec.fields import Interval, Span, about
from jutulgpt.spec.inputs.controls import Dates, Rates, Shared

Pattern = Literal["quarter_five_spot", "five_spot", "line_drive", "peripheral", "doublet", "single_well", "none"]
Place = Literal["centre", "southwest", "southeast", "northwest", "northeast", "west", "east", "south", "north"]


class Well(Rates, Dates):
    cell: Span = about("1", "i, j of the well; of the heel where it is horizontal.", "positive", glossary="explained")
    position: Interval = about("m", "x, y of the well, measured from the grid's corner.", glossary="explained")
    place: Place = about("", "Where on the map the well is.")
    perforations: Span = about("1", "First and last perforated cell from the top.", "positive", glossary="explained")
    layers: Span = about("1", "First and last perforated geological layer.", "positive", glossary="explained")
    length: float = about("m", "Length of a horizontal well.", "positive")
    diameter: float = about("m", "Diameter of the wellbore.", "positive")


class Role(wells.Well, Well, Shared):
    """What holds for every injector, or for every producer, that does not say otherwise."""

    count: int = about("1", "How many there are.", "not_negative")
