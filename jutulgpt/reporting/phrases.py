"""The words in which a description gives the values that have sentences of their own."""

from collections.abc import Mapping

Phrases = Mapping[str, str]
"""By the end of a key: the words for a value, which stands at {}, and after | the words for its absence."""

SYSTEMS = {
    "single_phase": "single-phase flow",
    "water_oil": "immiscible flow of water and oil",
    "water_gas": "immiscible flow of water and gas",
    "immiscible": "immiscible multiphase flow",
    "black_oil": "black-oil flow",
    "compositional": "compositional flow",
    "co2_brine": "the flow of CO2 and brine",
    "geothermal": "the flow of water and heat",
}
SECTIONS: dict[str, set[str]] = {
    "Grid and rock": {"grid", "rock", "regions", "faults"},
    "Fluids": {"fluid", "curves", "tracers"},
    "Initial and boundary conditions": {"initial", "boundaries", "aquifers"},
    "Wells and schedule": {"wells", "groups", "schedule", "targets", "well_test"},
    "Permit and economics": {"fracture", "footprint", "economics"},
}
GRID = {
    "cells": "has {} cells",
    "size": "measures {}",
    "top_depth": "has its top at a depth of {}",
    "file": "is read from {}",
}
HYSTERESIS = {
    "capillary_pressure": "a capillary pressure of {}|no capillary pressure",
    "trapped_saturation": "Killough hysteresis that traps a saturation of up to {}|no hysteresis",
    "hysteresis": "|no hysteresis",
}
BORE = {"radius": "with radius {}", "skin": "and skin {}"}
COMPLETION = {
    "heel": "from cell ({})",
    "toe": "to cell ({})",
    "direction": "along {}",
    **BORE,
}
BEDS = {
    "bed_conductivity": "a conductivity of {}",
    "bed_heat_capacity": "a heat capacity of {}",
    "bed_density": "a density of {}",
}
PATTERNS = {
    "quarter_five_spot": "quarter five-spot",
    "five_spot": "five-spot",
    "inverted_five_spot": "inverted five-spot",
    "seven_spot": "seven-spot",
    "inverted_seven_spot": "inverted seven-spot",
    "nine_spot": "nine-spot",
    "inverted_nine_spot": "inverted nine-spot",
    "line_drive": "line-drive",
    "staggered_line_drive": "staggered line-drive",
    "peripheral": "peripheral",
    "doublet": "doublet",
}
