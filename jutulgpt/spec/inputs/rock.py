"""Shorthands for the rock, its regions and the sides of the model."""

from typing import Literal

from jutulgpt.spec.curves import SEAL_ENTRY_PRESSURES
from jutulgpt.spec.fields import Interval, Part, PerLayer, Span, about
from jutulgpt.spec.grid import CLOSED_OR_OPEN, Boundary


class Rock(Part):
    vertical_permeability: PerLayer = about("m^2", "Vertical permeability, or one a layer.", "not_negative")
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


class Boundaries(Part):
    sides: Boundary = about("", "The four lateral sides.", plausible=CLOSED_OR_OPEN)
    all: Boundary = about("", "All six sides.", plausible=CLOSED_OR_OPEN)
