"""One key's value, to and from text such as `500, 50, 200 mD`."""

import math
import re
from typing import Any

from pydantic import ValidationError

from jutulgpt.errors import UnclearError
from jutulgpt.spec.brine import plain_salinity
from jutulgpt.spec.dates import iso_date
from jutulgpt.spec.economics import plain_amount
from jutulgpt.spec.fields import Span
from jutulgpt.spec.keys import SpecKey, lookup
from jutulgpt.units.constants import YEAR
from jutulgpt.units.registry import NUMBER, Unit, UnitError, parse_unit

_WORDS = {"none": None, "null": None, "~": None}
_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_SEPARATOR = re.compile(r"\s*[,;×]\s*|\s*(?<![A-Za-z])x\s*(?=[-+.\d])|\s+(?:by|to)\s+|(?<=\d)\s+(?=[-+.\d])(?!1\s*/)")
_NAME_SEPARATOR = re.compile(r"\s+and\s+|[\s,;]+")
_SPAN = re.compile(r"\[?(\d{1,9})(?:\s*[-–:]\s*(\d{1,9}))?\]?")
_FILE = re.compile(r"(.*?)(?:\s+sha256:([0-9a-f]{64}))?", re.DOTALL)

# A bare number is SI. Outside these ranges it is far more likely that a unit was left out.
_BARE = {
    "m^2": (0, 1e-8),
    "Pa": (2e4, math.inf),
    "Pa*s": (0, 0.15),
    "1/Pa": (0, 1e-6),
    "m^3/s": (0, 0.5),
    "s": (2e4, math.inf),
    "K": (250, math.inf),
    "K/m": (0, 0.5),
    "1/s": (0, 1e-3),
    "rad": (0, 0),
    "kg/s": (0, 0),
    "kg": (0, 0),
    "m^3/s/Pa": (0, 0),
    "Pa/m": (100, math.inf),
    "USD": (1e4, math.inf),
    **dict.fromkeys(("USD/m^3", "USD/kg", "USD/J", "USD/s"), (0, 0)),
    "m^3/Pa": (0, 0),
}


def checked(name: str, value: Any) -> Any:
    """Return SI data in the shape of its key. None fits every key: it takes back what was given before."""
    key = lookup(name)
    if key.is_file and isinstance(value, str):
        file, sha256 = _FILE.fullmatch(value.strip()).groups()  # type: ignore[union-attr]
        value = {"file": file, "sha256": sha256 or ""}
    try:
        if isinstance(value, bool) and bool not in key.alternatives:
            raise ValueError
        return None if value is None else key.validated(value)
    except (ValidationError, ValueError):
        if key.is_group:
            raise UnclearError(f"`{name}` holds other keys. Give each by itself, as `{name}.KEY`.") from None
        raise UnclearError(f"`{name}` must be {key.shape}, not {value!r:.80}.") from None


def parse_value(name: str, text: str) -> tuple[Any, str | None]:
    """Return the SI value, and the unit that it was written in."""
    key, text = lookup(name), text.strip()
    word = re.sub(r"[\s-]+", "_", text.lower()).replace("center", "centre")
    word = key.spellings.get(word, word)
    if word in key.choices:
        return word, None
    if word in _WORDS:
        return None, None
    if not text:
        raise UnclearError(f"`{name}` has no value. Give {key.shape}.")
    if list[str] in key.alternatives:
        return checked(name, [item for item in _NAME_SEPARATOR.split(text.strip("[]")) if item]), None
    if str in key.alternatives and name.endswith((".date", "_date")):
        return iso_date(name, text), None
    if str in key.alternatives:
        return " ".join(text.split()), None
    if Span in key.alternatives and not name.endswith("cell") and (span := _SPAN.fullmatch(text)):
        return [int(span[1]), int(span[2] or span[1])], None
    if not key.unit:
        return checked(name, text if key.is_file else _SWITCHES.get(word, text)), None
    try:
        text = plain_amount(name, text) if name.startswith("economics.") or key.unit == "USD" else text
    except UnitError as error:
        raise UnclearError(f"`{name}`: {error}") from None
    numbers, unit = _numbers(name, key, plain_salinity(text) if name == "fluid.salinity" else text)
    is_single = len(numbers) == 1 and not text.startswith("[") and bool({float, int} & set(key.alternatives))
    return checked(name, numbers[0] if is_single else numbers), None if unit.name == "1" else unit.name


def _numbers(name: str, key: SpecKey, text: str) -> tuple[list[float], Unit]:
    """Return the text's numbers in SI, and their first unit. A unit holds for the bare numbers before it."""
    if re.search(r"(?<![.\d])\d+,\d", text) and _may_be_one_number(key, text):
        raise UnclearError(
            f"`{name}`: the comma in '{text}' is ambiguous. Write a decimal point, no thousands separator, "
            "and a space after each comma of a list."
        )
    numbers, units = [], [parse_unit("1")]
    for item in reversed(_SEPARATOR.split(re.sub(r"[\[\]]|^\(|(?<=\d)\)", " ", text).strip())):
        if not (match := re.fullmatch(rf"({NUMBER})(.*)", item.strip(), re.DOTALL)):
            raise UnclearError(f"`{name}` must be {key.shape}, not '{text:.80}'.")
        units.append(_unit(name, key, match[2]) if match[2].strip() else units[-1])
        is_whole = units[-1].name == "1" and match[1].isdigit() and len(match[1]) < 30
        numbers.append(int(match[1]) if is_whole else units[-1].to_si(float(match[1])))
        _refuse_bare(name, key, numbers[-1], units[-1])
    return numbers[::-1], units[-1]


def _may_be_one_number(key: SpecKey, text: str) -> bool:
    """Return False only if all separators are commas without spaces, in brackets or where the count is fixed."""
    if set(_SEPARATOR.findall(text.strip("[]() "))) != {","}:
        return True
    return not text.startswith("[") and bool({float, int, list[float]} & set(key.alternatives))


def _unit(name: str, key: SpecKey, text: str) -> Unit:
    try:
        unit = parse_unit(text)
    except UnitError as error:
        raise UnclearError(f"`{name}`: {error}") from None
    if unit.si != key.unit:
        wanted = "no unit" if key.unit == "1" else f"a unit such as {key.usual_unit}"
        raise UnclearError(f"`{name}` takes {wanted}, not {unit.name}.")
    if name.endswith((".cooling", ".cooling_threshold")):
        # It is a difference, so 2 °C is 2 K.
        return Unit("degR" if unit.factor < 1 else "K", "K", unit.factor)
    return unit


def _refuse_bare(name: str, key: SpecKey, number: float, unit: Unit) -> None:
    low, high = _BARE.get(key.unit, (-math.inf, math.inf))
    if unit.name == "1" and number > 0 and not low <= number <= high and key.usual_unit != key.unit:
        raise UnclearError(f"`{name}` = {number:g} has no unit. Add one, such as {key.usual_unit} or {key.unit}.")


def usual_unit(key: SpecKey, value: float = 0.0) -> str:
    """Return the unit to show a value in, which is years for a time that is a whole number of them."""
    return "year" if key.unit == "s" and value and value % YEAR == 0 else key.usual_unit


def tidied(name: str, value: Any) -> Any:
    """Return the value or, if only rounding keeps it from a short decimal in the usual unit, that decimal's value."""
    if isinstance(value, list):
        return [tidied(name, number) for number in value]
    if not isinstance(value, float):
        return value
    unit = parse_unit(lookup(name).usual_unit)
    short = unit.to_si(float(f"{unit.from_si(value):.8g}"))
    return short if math.isclose(short, value, rel_tol=1e-13) else value


def format_value(name: str, value: Any, shown_in: str | None = None) -> str:
    """Return text that `parse_value` reads back to exactly this value."""
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):
        return " ".join(value.split())
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return f"[{', '.join(value)}]"
    if isinstance(value, dict):
        return f"{value['file']} sha256:{value['sha256']}"
    key, numbers = lookup(name), value if isinstance(value, list) else [value]
    for spelling in (shown_in or usual_unit(key, numbers[0]), key.usual_unit, key.unit):
        unit = parse_unit(spelling)
        texts = [_shortest(number, unit) for number in numbers]
        if unit.si == key.unit and all(texts):
            break
    text = f"[{', '.join(texts)}]" if isinstance(value, list) else texts[0]
    return text if unit.name == "1" else f"{text} {unit.name}"


def _shortest(number: float, unit: Unit) -> str:
    """Return the shortest decimal in this unit that converts back exactly, or "" where there is none."""
    if isinstance(number, int) and unit.name == "1":
        return str(number)
    texts = (repr(float(f"{unit.from_si(number):.{digits}g}")).removesuffix(".0") for digits in (12, 15, 16, 17))
    return next((text for text in texts if unit.to_si(float(text)) == number), "")
