"""New keywords for a schedule, each with a comment that says what it is."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from jutulgpt.formats.keywords import Item, Keyword, format_array, format_records
from jutulgpt.units.systems import Units

Record = list[Item | float]


def listed(name: str, about: str, records: Iterable[Sequence[Item | float]]) -> Iterator[Keyword]:
    """Yield a keyword whose records are closed by an empty one, unless it would have no others."""
    if rows := [_without_last_defaults(record) for record in records]:
        yield Keyword(name, f"{name}\n-- {about}\n{format_records([*rows, []], columns=14)}\n", section="SCHEDULE")


def _without_last_defaults(record: Sequence[Item | float]) -> Sequence[Item | float]:
    return record[: max(index for index, item in enumerate(record) if item is not None) + 1]


def report_steps(steps: Sequence[float], units: Units) -> Keyword:
    """Return a TSTEP with steps that are given in seconds."""
    unit = units["time"]
    values = format_array(np.round(np.divide(steps, unit.factor), 14))
    return Keyword("TSTEP", f"TSTEP\n-- Report steps, {unit.shown}s\n{values}\n", section="SCHEDULE")


def rate_units(units: Units) -> str:
    """Return a deck's units of surface rate in words, such as "stb/day or Mscf/day"."""
    return " or ".join(dict.fromkeys(units[name].shown.replace("^", "") for name in ("liquid_rate", "gas_rate")))
