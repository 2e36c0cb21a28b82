"""The rock of a spec, and the regions that differ from it."""

import math
from typing import Any, Literal

from jutulgpt.spec.curves import Curves
from jutulgpt.spec.fields import DataFile, Part, PerLayer, Span, about
from jutulgpt.spec.ranges import Range, Reservoir, between, times
from jutulgpt.spec.thermal import Thermal
from jutulgpt.units.constants import BAR, MILLIDARCY

FRACTURE_GRADIENT = 1.6e4
"""Pa/m, which is 0.7 psi/ft: the assumed pressure at which normally pressured rock fractures, over its depth."""
IN_PLACE: dict[str, Literal["oil", "gas"] | None] = {
    "initial.oil_in_place": "oil",
    "initial.gas_in_place": "gas",
    "grid.pore_volume": None,
}
"""The keys that size a model by what it holds, with the phase that each one counts."""
IN_PLACE_TOLERANCE = 0.01
_POROSITY_AT_ONE_MILLIDARCY, _POROSITY_A_DECADE = 0.09, 0.05
"""A sandstone's trend of porosity against permeability: 0.19 at 100 mD, and 0.24 at a darcy."""

_AS_AROUND = "as the rock around the region"
_STAYS_EVEN = between("it was not asked for").if_absent()
_COMPRESSIBILITY = between("well cemented to loose sandstone", 1.5e-10, 3e-9)
_ANISOTROPY = between("laminated to uniform rock", 0.01, 1.0)
_SEALS = times(0.01, 100, "the span of seals and faults")


def _porosity_on_trend(_key: str, _value: Any, reservoir: Reservoir) -> list[Any]:
    decades = math.log10(max((reservoir.number("rock.permeability") or 0.0) / MILLIDARCY, 1.0))
    return [round(_POROSITY_AT_ONE_MILLIDARCY + _POROSITY_A_DECADE * decades + step, 2) for step in (-0.06, 0.08)]


def _permeability_on_trend(key: str, _value: Any, reservoir: Reservoir) -> list[Any]:
    """Return a tenth and ten times the trend, widened to hold a value that was chosen to take the stated flow."""
    on_trend = ((reservoir.number("rock.porosity") or 0.0) - _POROSITY_AT_ONE_MILLIDARCY) / _POROSITY_A_DECADE
    decades = min(max(on_trend, 1.0), 2.7)
    low, high = (float(f"{10 ** (decades + step):.2g}") * MILLIDARCY for step in (-1, 1))
    present = reservoir.number(key) or low
    return [min(low, present), max(high, present)]


class Heterogeneity(Part):
    """Correlated lognormal fields, drawn layer by layer and scaled so that each layer's mean is the stated one."""

    permeability: PerLayer = about(
        "1",
        "Standard deviation of ln permeability, or one a layer.",
        "not_negative",
        label="standard deviation of ln permeability",
        plausible=[_STAYS_EVEN, between("Dykstra-Parsons coefficients of 0.4 to 0.86", 0.5, 2.0)],
        glossary="explained",
    )
    porosity: PerLayer = about(
        "1",
        "Standard deviation of ln porosity, or one a layer.",
        "not_negative",
        label="standard deviation of ln porosity",
        plausible=[_STAYS_EVEN, between("uniform to variable sandstone", 0.05, 0.3)],
        glossary="explained",
    )
    correlation_length: tuple[float, float, float] = about(
        "m",
        "Correlation length along x, y and z.",
        "positive",
        plausible=times(0.2, 5, "lenses to sheets"),
        glossary="explained",
    )
    correlation: float = about(
        "1",
        "Correlation between ln porosity and ln permeability.",
        "fraction",
        assumed=(0.8, "porous rock tends to be permeable"),
        plausible=between("the span among core plugs", 0.4, 0.95),
        glossary="hidden",
    )
    seed: int = about(
        "1",
        "Seed of the random fields.",
        "not_negative",
        assumed=(1, "any fixed seed makes the fields repeatable"),
        plausible=Range("two other realisations", lambda _key, seed, _: [seed + 1, seed + 2]),
        glossary="hidden",
    )


class Rock(Part):
    porosity: PerLayer | None = about(
        "1",
        "Porosity, or one a layer; none where a file gives it.",
        "share",
        label="porosity",
        plausible=[
            Range("sandstones of the stated permeability", _porosity_on_trend).given("rock.permeability"),
            between("tight to loose sandstone", 0.1, 0.33),
        ],
    )
    permeability: PerLayer | None = about(
        "m^2",
        "Horizontal permeability, or one a layer; none where a file gives it. It is the one along x.",
        "not_negative",
        label="horizontal permeability",
        plausible=[
            Range("sandstones of the stated porosity", _permeability_on_trend).given("rock.porosity"),
            between("poor to excellent sandstone", 10 * MILLIDARCY, 2000 * MILLIDARCY),
        ],
    )
    porosity_file: DataFile | None = about("", "Porosity of each cell: GRDECL, .npy or text, with x fastest.")
    permeability_file: DataFile | None = about("", "Permeability of each cell in mD: GRDECL, .npy or text.")
    net_to_gross_file: DataFile | None = about(
        "", "Net-to-gross of each cell: GRDECL, .npy or text.", glossary="hidden"
    )
    ky_kx: PerLayer | None = about(
        "1",
        "Permeability along y over that along x, or one a layer; none where they are equal or a file has PERMY.",
        "not_negative",
        label="ratio of the permeability along y to that along x",
        plausible=times(0.3, 3, "the span of directional permeability"),
        glossary="hidden",
    )
    kv_kh: PerLayer | None = about(
        "1",
        "Vertical over horizontal permeability, or one a layer; none where a file has PERMZ.",
        "not_negative",
        label="ratio of vertical to horizontal permeability",
        plausible=_ANISOTROPY,
    )
    net_to_gross: PerLayer | None = about(
        "1",
        "Share of the thickness that is reservoir, or one a layer. Porosity and permeability are that share's.",
        "share",
        label="net-to-gross ratio",
        assumed=(1.0, "all of the thickness is reservoir"),
        plausible=between("shaly to clean sand", 0.4, 1.0),
    )
    compressibility: float = about(
        "1/Pa",
        "Pore compressibility, from fluid.reference_pressure.",
        "not_negative",
        label="pore compressibility",
        assumed=(4e-5 / BAR, "a consolidated sandstone"),
        plausible=[_COMPRESSIBILITY.if_absent(), _COMPRESSIBILITY],
    )
    heterogeneity: Heterogeneity | None = about(
        "", "Lognormal fields; none for even layers.", absence="no random variation within a layer was asked for"
    )
    thermal: Thermal | None = about("", "Thermal properties; none for an isothermal model.")


class Region(Part):
    """The cells in a box of indices and, with a trace, near that line. A later region overrides an earlier one."""

    kind: Literal["zone", "caprock", "fault"] = about(
        "", "What the region is. A caprock or a fault seals by default.", glossary="hidden"
    )
    i: Span = about("1", "First and last cell along x.", "positive", glossary="hidden")
    j: Span = about("1", "First and last cell along y.", "positive", glossary="hidden")
    k: Span = about("1", "First and last cell from the top.", "positive")
    trace: tuple[float, float, float, float] | None = about(
        "m", "x, y, x, y of the ends of a fault's line on the map.", glossary="hidden"
    )
    width: float | None = about(
        "m",
        "Width of the zone along the trace.",
        "positive",
        plausible=times(0.3, 3, "narrow to wide fault zones"),
        glossary="hidden",
    )
    cuts_through: bool | None = about("", "Whether a fault overrides the regions that are written after it too.")
    porosity: float | None = about(
        "1",
        "The region's own porosity.",
        "share",
        absence=_AS_AROUND,
        plausible=times(0.3, 2, "the span of shales and fault rock"),
    )
    permeability: float | None = about(
        "m^2", "The region's own horizontal permeability.", "not_negative", absence=_AS_AROUND, plausible=_SEALS
    )
    kv_kh: float | None = about(
        "1", "The region's own vertical over horizontal permeability.", "not_negative", plausible=_ANISOTROPY
    )
    porosity_multiplier: float | None = about("1", "Factor on the porosity of the region's cells.", "positive")
    permeability_multiplier: float | None = about(
        "1", "Factor on their permeability along every axis.", "positive", plausible=_SEALS
    )
    curves: Curves | None = about(
        "", "The region's own curves and entry pressure.", absence=_AS_AROUND, glossary="hidden"
    )
