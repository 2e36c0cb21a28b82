"""Faults that act on the faces between cells, as transmissibility multipliers."""

from jutulgpt.spec.fields import Part, Span, about
from jutulgpt.spec.ranges import Range, times


def _tighter_and_leakier(_key: str, multiplier: float, _: object) -> list[float]:
    return [multiplier / 10, min(10 * multiplier, 1.0)] if multiplier else [0.01]


class Fault(Part):
    """An upright fault without throw. One that has no place of its own is the grid file's fault of that name."""

    trace: list[float] | None = about(
        "m", "x, y, x, y and so on of the fault's line, from the grid's corner.", glossary="hidden"
    )
    i: Span | None = about(
        "1", "The cell along x that the fault follows, or the first and last that it passes.", "positive"
    )
    j: Span | None = about(
        "1", "The cell along y that the fault follows, or the first and last that it passes.", "positive"
    )
    k: Span | None = about("1", "First and last cell from the top that the fault cuts.", "positive")
    multiplier: float | None = about(
        "1",
        "Factor on the transmissibility across the fault; 0 seals.",
        "not_negative",
        label="transmissibility multiplier",
        plausible=Range("ten times tighter to ten times leakier", _tighter_and_leakier),
    )
    permeability: float | None = about(
        "m^2",
        "Permeability of the fault rock, in place of a multiplier.",
        "not_negative",
        label="permeability of the fault rock",
        plausible=times(0.1, 10, "the span of fault rock"),
    )
    thickness: float | None = about(
        "m",
        "Thickness of the fault rock.",
        "positive",
        label="thickness of the fault rock",
        plausible=times(0.3, 3, "narrow to wide fault cores"),
    )
