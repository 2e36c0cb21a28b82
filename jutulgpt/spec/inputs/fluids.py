"""Shorthands for the fluids, their curves and their state at the start."""

from typing import Literal

from jutulgpt.spec.fields import DataFile, Part, about
from jutulgpt.spec.phases import PhaseName
from jutulgpt.spec.ranges import between


class PvtTable(Part):
    formation_volume_factor: list[float] = about("1", "Reservoir over surface volume at each pressure.", "positive")


class OilTable(PvtTable):
    file: DataFile | None = about("", "The table as CSV, xlsx or a deck's PVTO or PVDO.")


class GasTable(PvtTable):
    file: DataFile | None = about("", "The table as CSV, xlsx or a deck's PVDG.")
    z_factor: list[float] = about("1", "Compressibility factor at each pressure.", "positive")


class Phase(Part):
    formation_volume_factor: float = about(
        "1",
        "Reservoir over surface volume.",
        "positive",
        plausible=[
            between("dead to live oil", 1.0, 1.5).of("oil"),
            between("cold to hot water", 1.0, 1.06).of("water"),
        ],
    )
    specific_gravity: float = about("1", "Surface density over that of water or, for gas, of air.", "positive")
    pvt: PvtTable = about("", "Further columns of the table.", glossary="hidden")


class Oil(Phase):
    pvt: OilTable
    api_gravity: float = about("1", "Degrees API.", "positive")
    grade: Literal["light", "medium", "heavy", "extra_heavy"] = about(
        "", "The class of oil, where no gravity is known."
    )


class Gas(Phase):
    pvt: GasTable
    name: str = about("", "The gas's name, such as hydrogen, for its properties from CoolProp.")
    composition: str = about("", "The same as fluid.composition.", glossary="hidden")


class Fluid(Part):
    phase: PhaseName = about("", "The one phase of a single_phase model.")
    mobility_ratio: float = about(
        "1", "End-point mobility of water over that of oil.", "positive", glossary="explained"
    )
    viscosity_ratio: float = about("1", "Viscosity of oil over that of water.", "positive", glossary="explained")
    total_compressibility: float = about(
        "1/Pa", "That of the pores and their fluids at the start.", "positive", glossary="explained"
    )
    water: Phase
    oil: Oil
    gas: Gas


class CurveTable(Part):
    file: DataFile | None = about("", "The table as CSV, xlsx or a deck's SWOF or SGOF.")


class Curves(Part):
    table: CurveTable = about("", "Where the table is.", glossary="hidden")
    gas_table: CurveTable = about("", "Where the table is.", glossary="hidden")
    exponent: float = about("1", "Corey exponent of both phases.", "positive")
    residual: float = about("1", "Residual saturation of both phases.", "saturation")
    wettability: Literal["water_wet", "mixed_wet", "oil_wet"] = about("", "Sets the Corey values that are not given.")
    capillary: bool = about("", "Whether there is capillary pressure.")
    hysteresis: bool = about("", "Whether imbibition traps oil or gas.")


class Initial(Part):
    oil_in_place: float = about("m^3", "Stock-tank oil that the model is sized to hold.", "positive", glossary="hidden")
    gas_in_place: float = about(
        "m^3", "Surface gas, free and dissolved, that the model is sized to hold.", "positive", glossary="hidden"
    )
    oil_saturation: float = about("1", "Initial oil saturation.", "fraction", label="oil saturation")
    gas_saturation: float = about("1", "Initial gas saturation.", "fraction", label="gas saturation")
    composition: str = about("", "The same as fluid.composition.", glossary="hidden")
