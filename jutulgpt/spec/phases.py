"""The properties of one phase of a fluid: constants, a table against pressure, or those of live oil."""

from typing import Any, Literal

from pydantic import model_serializer

from jutulgpt.spec.fields import Part, about
from jutulgpt.spec.ranges import Range, between, times
from jutulgpt.units.constants import CENTIPOISE

PhaseName = Literal["water", "oil", "gas"]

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
