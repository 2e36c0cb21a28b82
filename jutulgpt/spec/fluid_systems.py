"""The fluid systems that a spec can have. Each is one member of the union `AnyFluid`, with only its own fields."""

from typing import Any, ClassVar, Literal, get_args

import numpy as np
from pydantic import model_serializer, model_validator

from jutulgpt.grids.corner_points import Floats
from jutulgpt.spec.fields import Part, about
from jutulgpt.spec.ranges import Range, between, times
from jutulgpt.units.constants import CENTIPOISE

PhaseName = Literal["water", "oil", "gas"]
System = Literal["single_phase", "water_oil", "water_gas", "black_oil", "compositional", "co2_brine", "geothermal"]

_OIL_GRAVITY = ("fluid.oil.*_gravity", "fluid.oil.surface_density", "fluid.oil.density")
_LIKE_THE_OIL = (
    times(0.9, 1.05, "oils as thick as the stated one").of("oil").given("fluid.oil.grade", "fluid.oil.viscosity")
)


class PvtTable(Part):
    pressure: list[float] = about("Pa", "Rising pressures of the table.", "positive")
    density: list[float] = about("kg/m^3", "Density at each pressure.", "positive")
    viscosity: list[float] = about("Pa*s", "Viscosity at each pressure.", "positive")


class CorrelatedPhase(Part):
    """A phase whose density and viscosity in the reservoir come from the engine's own correlations."""

    surface_density: float = about(
        "kg/m^3",
        "Density at the surface, where rates are measured.",
        "positive",
        label="surface density",
        plausible=[
            _LIKE_THE_OIL,
            between("fresh water to brine", 1000.0, 1170.0).of("water"),
            between("45 to 15 °API", 800.0, 965.0).of("oil"),
            between("lean to rich natural gas", 0.7, 1.1).of("gas"),
        ],
    )

    @model_serializer(mode="wrap")
    def _with_the_keys_of_every_phase(self, dump: Any) -> Any:
        return dict.fromkeys(Phase.model_fields) | dump(self)


class Phase(CorrelatedPhase):
    """Density is `density * exp(compressibility * (p - reference_pressure))`, unless there is a table.

    With a table, the three constants are its values at the reference pressure.
    """

    density: float = about(
        "kg/m^3",
        "Density in the reservoir at fluid.reference_pressure.",
        "positive",
        label="reservoir density",
        plausible=[
            _LIKE_THE_OIL,
            times(0.8, 1.25, "gases like the stated one").of("gas").given("fluid.gas.*"),
            between("hot fresh water to brine", 960.0, 1150.0).of("water"),
            between("light to heavy oil", 700.0, 950.0).of("oil"),
            between("natural gas to dense CO2", 100.0, 700.0).of("gas"),
        ],
        glossary="explained",
    )
    viscosity: float = about(
        "Pa*s",
        "Viscosity in the reservoir.",
        "positive",
        label="viscosity",
        plausible=[
            times(0.2, 3, "oils of the stated gravity, with much gas and with none").of("oil").given(*_OIL_GRAVITY),
            times(0.1, 10, "oils of the stated grade").of("oil").given("fluid.oil.grade"),
            times(1, 1.7, "fresh water to brine at that temperature").of("water").given("initial.temperature"),
            times(0.7, 1.5, "gases like the stated one").of("gas").given("fluid.gas.*"),
            between("hot water to cold brine", 0.25 * CENTIPOISE, 1.2 * CENTIPOISE).of("water"),
            between("light oil to the heaviest that is commonly flooded", 0.5 * CENTIPOISE, 0.05).of("oil"),
            between("natural gas to dense CO2", 0.015 * CENTIPOISE, 0.06 * CENTIPOISE).of("gas"),
        ],
    )
    compressibility: float = about(
        "1/Pa",
        "Compressibility in the reservoir.",
        "not_negative",
        label="compressibility",
        plausible=[
            between("brine to hot fresh water", 3e-10, 6e-10).of("water"),
            between("dead to live oil", 5e-10, 3e-9).of("oil"),
            Range("a third to all of an ideal gas's", lambda _k, _v, at: [0.3 / at.pressure, 1 / at.pressure]).of(
                "gas"
            ),
        ],
    )
    pvt: PvtTable | None = about(
        "", "Density and viscosity against pressure; none for constant properties.", glossary="hidden"
    )


class LiveOilTable(PvtTable):
    """The rows of a PVTO table. The first row of each gas-oil ratio is saturated, and any others are undersaturated."""

    gas_oil_ratio: list[float] = about(
        "1", "Dissolved gas in each row, as surface volumes of gas over oil.", "not_negative", shown_in="Sm3/Sm3"
    )


class LiveOil(Phase):
    """Oil with gas dissolved in it. Its three constants are those of the initial oil at the reference pressure.

    Where the table has no undersaturated rows, the compressibility and the viscosibility hold above each bubble point.
    """

    pvt: LiveOilTable
    gas_oil_ratio: float = about(
        "1",
        "Gas dissolved in the oil at its bubble point (Rs), as surface volumes.",
        "positive",
        label="solution gas-oil ratio",
        shown_in="Sm3/Sm3",
        plausible=times(0.7, 1.4, "the scatter of oils about Standing's correlation"),
    )
    bubble_point: float = about(
        "Pa",
        "Pressure below which gas comes out of the initial oil.",
        "positive",
        label="bubble point",
        plausible=times(0.7, 1.3, "the scatter of oils about Standing's correlation"),
    )
    viscosibility: float | None = about(
        "1/Pa",
        "Rise of viscosity with pressure above the bubble point, over the viscosity there.",
        "not_negative",
        plausible=times(0.3, 2, "the scatter of oils about Vasquez and Beggs's correlation"),
        glossary="hidden",
    )


class Fluid(Part):
    """What every system has. Validating this class gives the member that `system` names."""

    nonwetting: ClassVar[PhaseName | None] = None
    """The phase that shares the pores with water, and None where there is only one phase."""
    is_correlated: ClassVar[bool] = False
    """Whether the engine's correlations give the properties in the reservoir."""

    system: System = about(
        "", "The fluids and their physics. In co2_brine the gas is CO2 and the water is brine.", glossary="explained"
    )
    reference_pressure: float = about(
        "Pa",
        "Pressure at which densities and porosity are stated.",
        "positive",
        plausible=Range("densities stated in the reservoir", lambda _k, _v, at: [at.pressure]),
    )

    @model_validator(mode="wrap")
    @classmethod
    def _as_its_member(cls, values: Any, validate: Any) -> Any:
        is_undecided = cls is Fluid and isinstance(values, dict)
        return FLUIDS[values["system"]].model_validate(values) if is_undecided else validate(values)

    @model_serializer(mode="wrap")
    def _with_the_keys_of_every_system(self, dump: Any) -> Any:
        """A ledger lists the same keys for every system, so those of the others are there as None."""
        return {name: None for member in FLUIDS.values() for name in member.model_fields} | dump(self)

    @property
    def phases(self) -> dict[PhaseName, CorrelatedPhase]:
        """The phases that are present, in the order water, oil, gas."""
        return {name: phase for name in get_args(PhaseName) if (phase := vars(self).get(name))}

    @property
    def stated_phases(self) -> dict[PhaseName, Phase]:
        """The phases whose properties in the reservoir the spec states."""
        return {name: phase for name, phase in self.phases.items() if isinstance(phase, Phase)}

    @property
    def has_tables(self) -> bool:
        """Whether any phase takes its properties from a table, the spec's or the engine's."""
        return self.is_correlated or any(phase.pvt for phase in self.stated_phases.values())

    @property
    def wetting(self) -> PhaseName:
        """The phase that wets the rock, and that lies outside an open side."""
        return "water"

    @property
    def reference_phase(self) -> PhaseName:
        """The phase whose pressure an engine holds for cells and wells."""
        return self.nonwetting or self.wetting

    def saturations(self, water_saturation: Floats, gas_saturation: Floats | None = None) -> dict[PhaseName, Floats]:
        """Return the saturation of each phase in cells that hold this much water and, beside oil, this much gas."""
        if self.nonwetting is None:
            return {self.wetting: np.ones_like(water_saturation)}
        return {"water": water_saturation, self.nonwetting: 1 - water_saturation}


class NamedGas(Fluid):
    """What the systems share whose gas can be named."""

    composition: str | None = about(
        "",
        "The reservoir's gas: a name such as hydrogen, or mole fractions as in 'methane 95 %, co2 5 %'.",
        glossary="explained",
    )


class SinglePhase(NamedGas):
    """Water, oil or gas alone."""

    system: Literal["single_phase"]
    water: Phase | None
    oil: Phase | None
    gas: Phase | None

    @property
    def wetting(self) -> PhaseName:
        (only,) = self.phases
        return only


class DeadOil(Fluid):
    """Water, and oil that holds no gas."""

    nonwetting = "oil"

    system: Literal["water_oil"]
    water: Phase
    oil: Phase


class GasWater(NamedGas):
    """Water, and a gas that does not dissolve in it."""

    nonwetting = "gas"

    system: Literal["water_gas"]
    water: Phase
    gas: Phase


class BlackOil(Fluid):
    """Water, oil, and a dry gas that dissolves in the oil."""

    nonwetting = "oil"

    system: Literal["black_oil"]
    water: Phase
    oil: LiveOil
    gas: Phase
    redissolution: bool = about(
        "",
        "Whether free gas dissolves in undersaturated oil, for black_oil.",
        plausible=between("gas that dissolves at once, and gas that never does", False, True),
        glossary="explained",
    )
    three_phase_model: Literal["saturation_weighted", "stone1", "stone2"] = about(
        "", "How oil's curves against water and against gas are combined, for black_oil.", glossary="hidden"
    )

    def saturations(self, water_saturation: Floats, gas_saturation: Floats | None = None) -> dict[PhaseName, Floats]:
        gas = np.zeros_like(water_saturation) if gas_saturation is None else gas_saturation
        return {"water": water_saturation, "oil": np.maximum(1 - water_saturation - gas, 0.0), "gas": gas}


class Compositional(NamedGas):
    """Water, and a gas of named components that mix. Its properties follow its composition, cell by cell."""

    nonwetting = "gas"

    system: Literal["compositional"]
    water: Phase
    gas: CorrelatedPhase

    @property
    def has_tables(self) -> bool:
        return True


class Brine(Fluid):
    """What the systems share whose water is a brine with the engine's correlations."""

    is_correlated = True

    water: CorrelatedPhase
    salinity: float = about(
        "1",
        "Mass fraction of NaCl, for co2_brine and geothermal.",
        "saturation",
        label="salinity (NaCl, by mass)",
        plausible=[
            between("a strong formation brine", 0.2).if_absent(),
            between("brackish water to strong brine", 0.01, 0.25),
        ],
        glossary="explained",
    )


class Co2Brine(Brine):
    """Brine, and CO2 as the gas."""

    nonwetting = "gas"

    system: Literal["co2_brine"]
    gas: CorrelatedPhase
    dissolution: bool = about(
        "",
        "Whether CO2 dissolves in the brine, for co2_brine.",
        plausible=between("with and without dissolution", False, True),
    )


class Geothermal(Brine):
    """Brine that carries heat."""

    system: Literal["geothermal"]


AnyFluid = SinglePhase | DeadOil | GasWater | BlackOil | Compositional | Co2Brine | Geothermal
FLUIDS: dict[System, type[Fluid]] = {
    get_args(member.model_fields["system"].annotation)[0]: member for member in get_args(AnyFluid)
}
