"""Values as Julia source. Whatever a user wrote passes through here, so that text stays text."""

import itertools
import re
import textwrap
from collections.abc import Iterable, Sequence

from jutulgpt.units.constants import BAR, CENTIPOISE, DAY, MILLIDARCY, YEAR

UNITS = {
    "": 1.0,
    "*millidarcy": MILLIDARCY,
    "*centipoise": CENTIPOISE,
    "*bar": BAR,
    "/bar": 1 / BAR,
    "*day": DAY,
    "/day": 1 / DAY,
    "*tonne/year": 1000 / YEAR,
}
"""What each suffix multiplies by, as the script's head defines it."""

WIDTH = 100


def in_unit(value: float, unit: str) -> float:
    return value / UNITS[unit]


def number(value: float, unit: str = "") -> str:
    """Return a Float64 in a unit. Thirteen digits hide the round-off of the conversion."""
    return f"{float(f'{in_unit(value, unit):.13g}')!r}{unit}"


def vector(values: Iterable[float], unit: str = "") -> str:
    items = ", ".join(number(in_unit(value, unit)) for value in values)
    if len(items) > WIDTH - 20:
        items = "\n" + textwrap.fill(items, WIDTH, initial_indent="    ", subsequent_indent="    ") + "\n"
    return f"[{items}]{unit}"


def repeating(values: Iterable[float], unit: str = "") -> str:
    """Return a vector in which equal neighbours are written once."""
    runs = [(text, len(list(run))) for text, run in itertools.groupby(number(value, unit) for value in values)]
    if len(runs) == 1:
        return f"fill({runs[0][0]}, {runs[0][1]})"
    parts = [text if count == 1 else f"fill({text}, {count})" for text, count in runs]
    if len(line := "; ".join(parts)) <= WIDTH - 20:
        return f"[{line}]"
    return "[\n" + "".join(f"    {part}\n" for part in parts) + "]"


def matrix(columns: Sequence[Iterable[float]]) -> str:
    """Return the rows of a table, in aligned columns."""
    cells = [[number(value) for value in column] for column in columns]
    widths = [max(map(len, column)) for column in cells]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in zip(*cells, strict=True))


def quoted(text: str) -> str:
    """Return a string literal. All but plain characters are escaped, so it is also safe in a comment."""
    return '"' + re.sub(r"[^A-Za-z0-9_ ./-]", lambda found: f"\\U{ord(found[0]):08x}", text) + '"'


def symbol(name: str) -> str:
    # :true and :false are Booleans, not symbols.
    plain = re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name) and name not in ("true", "false")
    return f":{name}" if plain else f"Symbol({quoted(name)})"
