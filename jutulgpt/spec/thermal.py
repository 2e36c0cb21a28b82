"""How the rock of a geothermal model holds and conducts heat."""

from typing import Literal

from jutulgpt.spec.fields import Part, about
from jutulgpt.spec.ranges import between


class Thermal(Part):
    density: float = about(
        "kg/m^3",
        "Density of the rock grains.",
        "positive",
        label="density",
        assumed=(2650.0, "quartz grains"),
        plausible=between("the span of minerals", 2500.0, 2850.0),
    )
    heat_capacity: float = about(
        "J/kg/K",
        "Specific heat capacity of the rock.",
        "positive",
        label="heat capacity",
        assumed=(900.0, "a typical sandstone"),
        plausible=between("the span of sedimentary rock", 750.0, 1100.0),
    )
    conductivity: float = about(
        "W/m/K",
        "Thermal conductivity of the rock.",
        "positive",
        label="conductivity",
        assumed=(3.0, "a typical sandstone"),
        plausible=between("shale to quartz sandstone", 1.5, 5.0),
    )
    confining_beds: bool = about(
        "",
        "Whether the rock above and below the model conducts heat to it. If not, its top and bottom are insulated.",
        default=False,
        assumed=(True, "the rock above and below warms the cooled reservoir"),
        glossary="explained",
    )
    bed_conductivity: float | None = about(
        "W/m/K",
        "Thermal conductivity of the beds above and below, with their water.",
        "positive",
        plausible=between("claystone to carbonate", 1.3, 3.0),
        glossary="hidden",
    )
    bed_heat_capacity: float | None = about(
        "J/kg/K",
        "Specific heat capacity of the beds above and below, with their water.",
        "positive",
        plausible=between("tight to porous shale", 850.0, 1200.0),
        glossary="hidden",
    )
    bed_density: float | None = about(
        "kg/m^3",
        "Bulk density of the beds above and below, with their water.",
        "positive",
        plausible=between("porous to tight shale", 2200.0, 2650.0),
        glossary="hidden",
    )
    advection: Literal["weno", "upwind"] = about(
        "",
        "The scheme that carries heat between cells: second-order `weno`, or first-order `upwind`.",
        default="upwind",
        role="numerical",
        glossary="hidden",
    )
    cooling_threshold: float | None = about(
        "K",
        "Fall of the produced temperature whose time is reported as `cooling_time`.",
        "positive",
        shown_in="K",
        role="numerical",
        glossary="explained",
    )
