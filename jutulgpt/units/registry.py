"""Units as reservoir engineers write them.

The general libraries for units are slow to load, and read `md` as a milliday and `Mscf` as a million cubic feet. The
tests hold the sizes here to pint's.
"""

import functools
import math
import re
from collections import Counter
from dataclasses import dataclass
from typing import TypeVar

from jutulgpt.units.names import BASE_UNITS, DEFINED, OFFSETS, SI_UNITS

Values = TypeVar("Values")

NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_FACTOR = re.compile(r"([*/]?)\s*(%|[A-Za-z_µ°]+)(?:\^?(-?\d))?\s*")
_SYMBOLS = str.maketrans("²³¹⁻−·⋅μº˚", "231--**µ°°")
_PHRASES = [
    (r"\*\*", "^"),
    (r"(?<=[A-Za-z])\.(?=[A-Za-z])|(?<=Pa)-(?=s)", "*"),
    (r"(?i)\bper\s*cent\b", "%"),
    (r"(?i)(?:°|\bdeg(?:rees?)?)\s*API\b", "API"),
    (r"(?i)(?:°|\bdeg(?:rees?)?)\s*(C|F)(?:elsius|entigrade|ahrenheit)?\b", r"deg\1"),
    (r"(?i)\b(?:standard|std)\s+(?:cubic\s+met(?:re|er)s?|m\^?3)", "Sm3"),
    (r"(?i)\b(?:standard|std)\s+cubic\s+f(?:ee|oo)?t", "scf"),
    (r"(?i)\bstock[- ]tank\s+barrels?", "STB"),
    (r"(?i)\bmetric\s+ton(?:ne)?s?", "t"),
    (r"(?i)\b(?:cubic|cu)\s+(\w+)", r"\g<1>^3"),
    (r"(?i)\b(?:square|sq)\s+(\w+)", r"\g<1>^2"),
    (r"(?i)(?<![a-z])(k|M|MM|G)?([SRN])m\^?3", r"\1\2cm"),
    (r"(?i)\b(milli|micro|nano|centi|kilo|mega)[- ]", r"\1"),
    (r"(?i)\bper\b|(?<=\s)an?(?=\s)", "/"),
    (r"(?<=/)\s*D\b", "day"),
    (r"^1\s*(?=/)", ""),
    (r"/\s*\(([^()]*)\)", lambda match: "/" + re.sub(r"[*\s]+", "/", match[1].strip())),
    (r"\bmpa(?=[* ]s)", "mPa"),
]


class UnitError(ValueError):
    """Text that is not a unit or a quantity."""


@dataclass(frozen=True)
class Unit:
    name: str
    """A spelling that `parse_unit` reads back."""
    si: str
    """The SI unit of the same dimension, as the ledger spells it."""
    factor: float = 1.0
    offset: float = 0.0

    def to_si(self, values: Values) -> Values:
        return values * self.factor + self.offset  # type: ignore[operator, return-value]

    def from_si(self, values: Values) -> Values:
        return (values - self.offset) / self.factor  # type: ignore[operator, return-value]


@functools.lru_cache(maxsize=4096)
def parse_unit(text: str) -> Unit:
    """Return the unit that a text names, or raise UnitError.

    Gauge pressures and temperatures have their offset only when they stand alone, so °C/km is a gradient.
    """
    text = text.strip()
    if text in ("", "1", "-"):
        return Unit("1", "1")
    if text in SI_UNITS:
        return Unit(text, text)
    factors = _factors(text)
    scale, dimension = _in_base_units(factors)
    offset = OFFSETS.get(factors[0][0], 0.0) if len(factors) == 1 and factors[0][1] == 1 else 0.0
    # Rounding makes 1 km/m exactly 1000, in whatever order the sizes were multiplied.
    return Unit(_spelling(factors), _si_names().get(dimension, dimension), float(f"{scale:.15g}"), offset)


def parse_quantity(text: str) -> tuple[float, Unit]:
    """Return the SI value of text such as "200 mD", and the unit that it was in."""
    if not (match := re.fullmatch(rf"\s*({NUMBER})(.*)", text, re.DOTALL)):
        raise UnitError(f"'{text}' does not start with a number.")
    unit = parse_unit(match[2])
    return unit.to_si(float(match[1])), unit


def to_si(values: Values, unit: str) -> Values:
    return parse_unit(unit).to_si(values)


def from_si(values: Values, unit: str) -> Values:
    return parse_unit(unit).from_si(values)


def size_of(unit: str) -> float:
    """Return the SI value of one unit, unrounded, as a simulator converts it."""
    return _in_base_units(_factors(unit))[0]


def _factors(text: str) -> list[tuple[str, int]]:
    """Return each named unit in the text, with its power."""
    plain = text.translate(_SYMBOLS).replace("℃", "degC").replace("℉", "degF")
    for pattern, replacement in _PHRASES:
        plain = re.sub(pattern, replacement, plain)  # type: ignore[call-overload]
    plain, position = plain.strip(), 0
    factors: list[tuple[str, int]] = []
    while position < len(plain) or not factors:
        match = _FACTOR.match(plain, position)
        name = match and (_spellings().get(match[2]) or _spellings().get(match[2].lower()))
        if not match or not name or match[2] in ("mt", "MT", "Mm", "k", "S", "T", "M", "mW", "mJ", "ML"):
            raise UnitError(f"'{text}' is not a known unit. Units are written as in mD, cP, bar, m3/day or Mt/year.")
        factors.append((name, _power(match)))
        position = match.end()
    return factors


def _power(factor: re.Match[str]) -> int:
    return int(factor[3] or 1) * (-1 if factor[1] == "/" else 1)


def _spelling(factors: list[tuple[str, int]]) -> str:
    parts = (
        ("/" if power < 0 else "*") + re.sub("(?<=[SR])cm$", "m3", name) + (f"^{abs(power)}" if abs(power) != 1 else "")
        for name, power in factors
    )
    joined = "".join(parts).replace("percent", "%")
    return joined[1:] if joined[0] == "*" else f"1{joined}"


def _in_base_units(factors: list[tuple[str, int]]) -> tuple[float, str]:
    """Return the size of a product of units, and its dimension as a product of base units."""
    numbers: Counter[float] = Counter()
    dimension: Counter[str] = Counter()

    def expand(name: str, power: int) -> None:
        if name in BASE_UNITS:
            dimension[name] += power
            return
        number, units, _ = DEFINED[name]
        numbers[number] += power
        for match in _FACTOR.finditer(units):
            expand(match[2], power * _power(match))

    for name, power in factors:
        expand(name, power)
    # A number that stands both above and below the line has cancelled, and so adds no rounding error.
    above_first = sorted(numbers.items(), key=lambda item: item[1] < 0)
    size = math.prod(number**power for number, power in above_first)
    base_units = sorted((item for item in dimension.items() if item[1]), key=lambda item: (item[1] < 0, item[0]))
    return size, _spelling(base_units) if base_units else "1"


@functools.cache
def _spellings() -> dict[str, str]:
    exact = {name: name for name in (*BASE_UNITS, *DEFINED)}
    loose = {name.lower(): name for name in exact if name not in ("mPa", "D")}
    written = {alias: name for name, (_, _, aliases) in DEFINED.items() for alias in aliases.split()}
    written |= {alias: name for name, aliases in BASE_UNITS.items() for alias in aliases.split()}
    return loose | written | exact


@functools.cache
def _si_names() -> dict[str, str]:
    return {_in_base_units(_factors(name))[1]: name for name in SI_UNITS}
