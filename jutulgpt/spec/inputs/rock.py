"""Shorthands for the rock, its regions, its faults and the sides of the model."""

from typing import Literal

from jutulgpt.spec.aquifers import SIDE_SPELLINGS
from jutulgpt.spec.curves import SEAL_ENTRY_PRESSURES
from jutulgpt.spec.fields import Interval, Name, Part, PerLayer, Span, about
from jutulgpt.spec.grid import CLOSED_OR_OPEN, SIDES, Boundary
from jutulgpt.spec.ranges import times

_LATERAL_SPELLINGS = {word: side for word, side in SIDE_SPELLINGS.items() if side in SIDES[:4]}


class Rock(Part):
    vertical_permeability: PerLayer = about("m^2", "Vertical permeability, or one a layer.", "not_negative")
    permeability_y: PerLayer = about("m^2", "Permeability along y, or one a layer.", "not_negative", glossary="hidden")
    lognormal: Literal["permeability", "porosity", "both"] = about("", "Which properties are random fields.")
    permeability_std: PerLayer = about("m^2", "Standard deviation of a lognormal permeability.", "not_negative")
    porosity_std: PerLayer = about("1", "Standard deviation of a lognormal porosity.", "not_negative")
    dykstra_parsons: PerLayer = about("1", "Dykstra-Parsons coefficient of a lognormal permeability.", "saturation")


class Region(Part):
    layers: Span = about("1", "First and last geological layer.", "positive", glossary="explained")
    x: Interval = about("m", "From and to along x, measured from the grid's corner.", glossary="hidden")
    y: Interval = about("m", "From and to along y, measured from the grid's corner.", glossary="hidden")
    thickness: float = about(
        "m", "Thickness from the top of the model, as of a caprock.", "positive", glossary="explained"
    )
    entry_pressure: float = about(
        "Pa", "The region's own capillary entry pressure.", "not_negative", plausible=SEAL_ENTRY_PRESSURES
    )


class Fault(Part):
    x: float | Interval = about("m", "Where the fault crosses x, or from where to where it runs along x.")
    y: float | Interval = about("m", "Where the fault crosses y, or from where to where it runs along y.")
    layers: Span = about("1", "First and last geological layer that it cuts.", "positive")
    sealing: bool = about("", "Whether nothing crosses it, which is a multiplier of 0.")
    distance: float = about(
        "m", "Distance of a straight fault from a well.", "positive", plausible=times(0.7, 1.4, "a seismic pick")
    )
    well: Name = about("", "The well that the distance is from, where there are several.")
    side: Literal["xmin", "xmax", "ymin", "ymax"] = about(
        "", "The side of that well on which the fault lies.", spellings=_LATERAL_SPELLINGS
    )


class Boundaries(Part):
    sides: Boundary = about("", "The four lateral sides.", plausible=CLOSED_OR_OPEN)
    all: Boundary = about("", "All six sides.", plausible=CLOSED_OR_OPEN)
