"""What a well test shows, in sentences."""

from collections.abc import Iterator

from jutulgpt.reporting.asked import Answer, Asked
from jutulgpt.reporting.units import Units, shown, time_unit
from jutulgpt.reporting.values import number, percentage, quantity
from jutulgpt.runs.solved import Solved
from jutulgpt.runs.transients import Transient
from jutulgpt.runs.well_tests import Interpretation, interpret

_AGREES = 0.1
_BENDS = 1.15


def period_name(period: Transient) -> str:
    """Return an engineer's word for a period of a test."""
    if period.rate == 0:
        return "build-up" if period.rate_change < 0 else "fall-off"
    return "drawdown" if period.rate > 0 else "injection"


def _time(seconds: float) -> str:
    return quantity(seconds, shown("hour" if seconds >= 360 else time_unit(seconds)), 2)


def _reading(test: Interpretation, units: Units) -> str:
    if not test.is_vertical:
        return f"No permeability or skin is read from the test of {test.well}, since the well is not vertical."
    if not test.analysed:
        return f"No permeability or skin can be read from the test of {test.well}: it held no rate for long enough."
    name, radial = period_name(test.analysed), test.radial
    if not radial:
        return (
            f"No permeability or skin can be read from the {name} of {test.well}: its derivative is nowhere level for "
            "half a decade of time, so it shows no radial flow. Storage, a boundary or wide cells can hide that."
        )
    first, last = test.analysed.elapsed[radial.window][[0, -1]]
    skin = "" if radial.skin is None else f" and a skin of {round(radial.skin, 1) + 0.0:g}"
    said = (
        f"The {name} of {test.well} gives a permeability of {quantity(radial.permeability, units['permeability'], 3)}"
        f"{skin}, from radial flow between {_time(first)} and {_time(last)}."
    )
    if abs((share := radial.permeability / test.built_permeability) - 1) > _AGREES:
        built = quantity(test.built_permeability, units["permeability"], 3)
        said += (
            f" That is {percentage(share)} of the model's {built} at the well, so a boundary, other rock, other phases "
            "or partial penetration shape that stretch."
        )
    return said


def sentences(solved: Solved, units: Units) -> Iterator[str]:
    if not (test := interpret(solved)):
        return
    yield _reading(test, units)
    if test.analysed and test.radial and test.periods and test.periods[0].rate:
        # The first flow shows a boundary plainly, where a shut-in's derivative also depends on the flow's length.
        first = test.periods[0]
        ratio = first.derivative[-1] / test.radial.slope * abs(test.analysed.rate_change / first.rate_change)
        is_late = first.elapsed[-1] > test.analysed.elapsed[test.radial.window][-1]
        if is_late and not 1 / _BENDS < ratio < _BENDS:
            cause = "One sealing boundary would double it." if ratio > 1 else "A constant pressure draws it to zero."
            yield f"The derivative of the {period_name(first)} ends at {number(ratio, 2)} times its level. {cause}"


def _tell(asked: Asked) -> str | None:
    test = interpret(asked.solved)
    return _reading(test, asked.units) if test else None


ANSWER = Answer(r"permeab|skin|\bkh\b|horner|log-log|derivative|build-?up|fall-?off", _tell, is_headline=True)
