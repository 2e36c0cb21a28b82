"""The fluid systems that a spec can have. Each is one member of the union `AnyFluid`, with only its own fields."""

from typing import Any, ClassVar, Literal, get_args

import numpy as np
from pydantic import model_serializer, model_validator

from jutulgpt.grids.corner_points import Floats
from jutulgpt.spec.fields import Part, about
from jutulgpt.spec.phases import CorrelatedPhase, LiveOil, Phase, PhaseName
from jutulgpt.spec.ranges import Range, between

System = Literal["single_phase", "water_oil", "water_gas", "black_oil", "compositional", "co2_brine", "geothermal"]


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
