"""Relative permeability, capillary pressure and hysteresis, as a spec states them."""

from typing import Any

from jutulgpt.spec.fields import Part, about
from jutulgpt.spec.ranges import Range, Reservoir, around, between, times
from jutulgpt.units.constants import BAR

SEAL_ENTRY_PRESSURES = times(0.1, 10, "seals and faults of one permeability").of("regions")


def _of_the_wettability(step: float) -> Range:
    return around(step, "the scatter of core floods of the stated wettability").given("curves.wettability")


def _water_endpoint(_key: str, value: Any, reservoir: Reservoir) -> list[Any]:
    """Return the end points of water against oil. Against gas, water starts by filling the pores, so it has one."""
    return [0.1, 1.0] if "fluid.oil.viscosity" in reservoir.values else [value]


def _trapping(key: str, _value: Any, reservoir: Reservoir) -> list[Any]:
    curves = key.rpartition(".")[0]
    residuals = [reservoir.number(f"{curves}.{phase}.residual") for phase in ("oil", "gas")]
    return [round(residual + 0.15, 12) for residual in residuals if residual is not None][-1:]


class Corey(Part):
    exponent: float = about(
        "1",
        "Corey exponent of the phase's relative permeability.",
        "positive",
        label="exponent",
        plausible=[_of_the_wettability(1), between("the span of Corey exponents in core floods", 1.5, 5.0)],
    )
    residual: float = about(
        "1",
        "Saturation below which the phase does not flow.",
        "saturation",
        label="residual saturation",
        plausible=[
            _of_the_wettability(0.08),
            between("the span of critical gas saturations", 0.0, 0.2).of("gas"),
            between("the span of residual saturations in core floods", 0.1, 0.4),
        ],
    )
    endpoint: float = about(
        "1",
        "Relative permeability at the other phase's residual saturation.",
        "share",
        label="end point",
        plausible=[
            _of_the_wettability(0.2),
            Range("strongly water-wet to oil-wet rock", _water_endpoint).of("water"),
            between("oil-wet to water-wet rock", 0.6, 1.0).of("oil"),
            between("the span of end points in core floods", 0.3, 1.0).of("gas"),
        ],
    )


class CurveTable(Part):
    saturation: list[float] = about("1", "Rising water saturations of the table.", "fraction")
    water: list[float] = about("1", "Relative permeability of water at each saturation.", "fraction")
    nonwetting: list[float] = about("1", "Relative permeability of oil or gas at each saturation.", "fraction")
    capillary_pressure: list[float] | None = about("Pa", "Oil or gas pressure less water's at each saturation.")


class OilInGas(Part):
    """The Corey curve of oil as gas displaces it at connate water. Its end point is that of oil against water."""

    exponent: float = about(
        "1",
        "Corey exponent of oil against gas.",
        "positive",
        label="exponent",
        plausible=between("the span of Corey exponents in gas floods", 2.0, 5.0),
    )
    residual: float = about(
        "1",
        "Oil saturation that gas leaves behind (Sorg).",
        "saturation",
        label="residual saturation",
        plausible=between("gravity drainage to a viscous gas flood", 0.05, 0.3),
    )


class GasTable(Part):
    """The curves of gas and oil at connate water, as in SGOF."""

    saturation: list[float] = about("1", "Rising gas saturations of the table, from zero.", "fraction")
    gas: list[float] = about("1", "Relative permeability of gas at each saturation.", "fraction")
    oil: list[float] = about("1", "Relative permeability of oil at each saturation.", "fraction")
    capillary_pressure: list[float] | None = about("Pa", "Gas pressure less oil's at each saturation.", "not_negative")


class Curves(Part):
    """Corey curves or a table for two phases and, in black oil, for gas and oil too. `tables.sample` samples them."""

    water: Corey | None = about("", "Corey curve of water.")
    oil: Corey | None = about("", "Corey curve of oil.")
    gas: Corey | None = about("", "Corey curve of gas.")
    table: CurveTable | None = about("", "Tabulated curves; none for Corey curves.", glossary="hidden")
    oil_in_gas: OilInGas | None = about("", "Corey curve of oil against gas, for black_oil.", glossary="hidden")
    gas_table: GasTable | None = about("", "Tabulated curves of gas and oil, for black_oil.", glossary="hidden")
    entry_pressure: float | None = about(
        "Pa",
        "Brooks-Corey capillary entry pressure.",
        "not_negative",
        label="Brooks-Corey entry pressure",
        absence="no Brooks-Corey capillary pressure: none was asked for",
        plausible=[
            between("the capillary entry pressure of a fair sandstone", 0.2 * BAR).if_absent(),
            SEAL_ENTRY_PRESSURES,
            times(0.3, 3, "sandstones of one permeability"),
        ],
    )
    pore_size_index: float | None = about(
        "1",
        "Brooks-Corey lambda of the capillary pressure.",
        "positive",
        label="pore-size index",
        plausible=between("poorly to well sorted rock", 0.7, 4.0),
    )
    trapped_saturation: float | None = about(
        "1",
        "Most oil or gas that imbibition traps (Killough), which in black_oil is gas; none without hysteresis.",
        "saturation",
        absence="no hysteresis: drainage curves hold in both directions",
        plausible=[
            Range("hysteresis that traps 0.15 more than the residual", _trapping).if_absent(),
            between("the span of trapped saturations in core floods", 0.15, 0.45),
        ],
        glossary="explained",
    )
