"""What a well test shows, in sentences."""

import math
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
    if test.look_alike:
        apparent = test.look_alike.permeability
        share = percentage(apparent / test.effective_permeability)
        return (
            f"No permeability or skin can be read from the {name} of {test.well}: it shows no radial flow. Its level "
            f"stretch would give {quantity(apparent, units['permeability'], 3)}, which is {share} of the model's even "
            "rock. A sealing boundary that is felt before storage ends halves the reading, and a well through part of "
            "the pay may need a longer test."
        )
    if not radial:
        return (
            f"No permeability or skin can be read from the {name} of {test.well}: its derivative is nowhere level for "
            "half a decade of time, so it shows no radial flow. Storage hides it in a test that is too short, and so "
            "can a boundary or wide cells. The log-log plot shows which."
        )
    first, last = test.analysed.elapsed[radial.window][[0, -1]]
    skin = "" if radial.skin is None else f" and a skin of {round(radial.skin, 1) + 0.0:g}"
    said = (
        f"The {name} of {test.well} gives a permeability of {quantity(radial.permeability, units['permeability'], 3)}"
        f"{skin}, from radial flow between {_time(first)} and {_time(last)}."
    )
    return " ".join([said, *_against_the_model(test, radial.permeability, units)])


def _against_the_model(test: Interpretation, permeability: float, units: Units) -> Iterator[str]:
    """Yield why the reading is not the permeability that the model was given."""
    rock = quantity(test.built_permeability, units["permeability"], 3)
    effective = test.effective_permeability
    expected = f"the model's {rock} at the well"
    if test.relative_permeability < 1 - _AGREES / 5:
        expected = f"the effective {quantity(effective, units['permeability'], 3)}"
        yield (
            f"A test reads the effective permeability, which is the rock's {rock} times a relative permeability of "
            f"{number(test.relative_permeability, 2)} from `curves`."
        )
    if effective and abs(permeability / effective - 1) > _AGREES:
        yield (
            f"The reading is {percentage(permeability / effective)} of {expected}, so a boundary, other rock, other "
            "phases or partial penetration shape that stretch."
        )


def _line(test: Interpretation, units: Units) -> str | None:
    if not (radial := test.radial):
        return None
    slope = quantity(radial.slope * math.log(10), units["pressure_difference"], 3)
    capacity = quantity(radial.permeability * units["length"].of(test.net_thickness), units["permeability"], 3)
    scale = " of scaled pseudo-pressure" if test.is_pseudo else ""
    said = f"The semilog slope is {slope}{scale} a log cycle"
    extrapolated = "" if radial.extrapolated is None else f", p* is {quantity(radial.extrapolated, units['pressure'])}"
    return f"{said}{extrapolated}, and kh is {capacity}·{units['length'].label}."


def _boundary(test: Interpretation, units: Units) -> str | None:
    late = test.late_derivative()
    if late is None or 1 / _BENDS < (ratio := late[1][-1]) < _BENDS:
        return None
    cause = "One sealing boundary would double it" if ratio > 1 else "A constant pressure draws it to zero"
    if distance := test.boundary_distance:
        cause += f", and the time of the rise puts that {quantity(distance, units['length'], 2)} from the well"
    return f"The derivative of the {period_name(test.periods[0])} ends at {number(ratio, 2)} times its level. {cause}."


def sentences(solved: Solved, units: Units) -> Iterator[str]:
    if test := interpret(solved):
        yield from filter(None, (_reading(test, units), _line(test, units), _boundary(test, units)))


def _tell_reading(asked: Asked) -> str | None:
    test = interpret(asked.solved)
    return _reading(test, asked.units) if test else None


def _tell_line(asked: Asked) -> str | None:
    test = interpret(asked.solved)
    return _line(test, asked.units) or _reading(test, asked.units) if test else None


def _tell_boundary(asked: Asked) -> str | None:
    if not (test := interpret(asked.solved)):
        return None
    if not test.radial:
        return _reading(test, asked.units)
    return _boundary(test, asked.units) or "The derivative of the first flow shows no boundary after radial flow."


def _tell_flowing_pressure(asked: Asked) -> str | None:
    if not asked.has("test_flowing_pressure") or asked.time is not None:
        return None
    return f"The bottom-hole pressure is {asked.text('test_flowing_pressure')} at the end of the last flow."


ANSWERS = [
    Answer(r"fault|boundar|barrier", _tell_boundary),
    Answer(r"slope|\bp\s?\*|p.star|extrapolat|\bkh\b|horner", _tell_line),
    Answer(r"flowing|\bpwf\b", _tell_flowing_pressure),
    Answer(r"permeab|skin|log-log|derivative|build-?up|fall-?off", _tell_reading, is_headline=True),
]
