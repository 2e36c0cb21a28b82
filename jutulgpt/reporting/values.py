"""Values as people read them, on screen, in HTML and in prose."""

import math
from collections.abc import Sequence
from typing import Any

from jutulgpt.ledger.edits import Scale
from jutulgpt.ledger.entries import Entry, is_array_summary
from jutulgpt.reporting.units import Shown, Units, shown
from jutulgpt.runs.metrics import metric

LONGEST_LIST = 12
_TIMES = ("grid.cells", "grid.size", "grid.base_cells", "grid.cell_size", "grid.refinement")
_COUNTED = ("day", "year", "month", "week", "hour", "minute", "second", "acre", "tonne")


def number(value: float, digits: int = 4) -> str:
    """Return the number to this many digits. Short of a billion, whole digits are never rounded away."""
    if value == 0 or not math.isfinite(value):
        return f"{abs(value) if value == 0 else value:g}"
    if not 1e-3 <= abs(value) < 1e9:
        return f"{value:.{digits}g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")
    text = f"{value:,.{max(0, digits - 1 - math.floor(math.log10(abs(value))))}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def _with_unit(text: str, unit: Shown) -> str:
    return f"{text} {unit.label}{'s' if unit.label in _COUNTED and text != '1' else ''}".rstrip()


def quantity(value: float, unit: Shown, digits: int = 4) -> str:
    """Return an SI value as text in a unit."""
    return _with_unit(number(unit.of(value), digits), unit)


def percentage(fraction: float) -> str:
    return f"{number(100 * fraction, 3)} %"


def metric_text(name: str, value: float, units: Units) -> str:
    if metric(name).kind == "percent":
        return percentage(value if abs(value) >= 1e-5 else 0)
    if metric(name).unit == "USD":
        return dollars(value)
    if metric(name).unit == "kg":
        return mass(value)
    if metric(name).unit == "m^2" and value >= 1e6:
        return quantity(value, units["large_area"])
    return quantity(value, metric_unit(name, units))


def dollars(amount: float) -> str:
    sizes = ((1e9, " billion"), (1e6, " million"))
    size, word = next((pair for pair in sizes if abs(amount) >= pair[0]), (1.0, ""))
    return f"{'-' if amount < 0 else ''}${number(abs(amount) / size)}{word}"


def mass(kilograms: float) -> str:
    """Return a mass in Mt, or in tonnes under a tenth of one, or in kg under a tonne."""
    return quantity(kilograms, shown("Mt" if abs(kilograms) >= 1e8 else "kg" if 0 < abs(kilograms) < 1e3 else "t"))


def metric_unit(name: str, units: Units) -> Shown:
    known = metric(name)
    if known.kind and known.kind != "percent":
        return units[known.kind]
    return units.for_key(name.partition(".")[0], known.unit)


def entry_text(entry: Entry, units: Units, longest: int = LONGEST_LIST) -> str:
    """Return a ledger value in the user's units. A list of more than `longest` numbers gives its range."""
    return _text(entry.value, units.for_entry(entry), " × " if entry.key in _TIMES else ", ", longest)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _text(value: Any, unit: Shown, separator: str, longest: int) -> str:
    if value is None or value == [] or value == {}:
        return "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if _is_number(value):
        return quantity(value, unit, 6)
    if isinstance(value, Scale):
        return _text(vars(value), unit, separator, longest)
    if is_array_summary(value):
        return _spread(math.prod(value["shape"]), value.get("min"), value.get("mean"), value.get("max"), unit)
    if isinstance(value, dict) and value.keys() == {"file", "sha256"}:
        return f"{value['file']} (SHA-256 {value['sha256'][:12]})"
    if isinstance(value, dict):
        return "; ".join(f"{name}: {_text(item, unit, separator, longest)}" for name, item in value.items())
    return _list_text(value, unit, separator, longest) if isinstance(value, list | tuple) else str(value)


def _list_text(value: Sequence[Any], unit: Shown, separator: str, longest: int) -> str:
    if not all(map(_is_number, value)):
        items = [_text(item, unit, separator, longest) for item in value[:longest]]
        return "; ".join(items) + (f"; and {len(value) - longest:,} more" if len(value) > longest else "")
    if len(value) > longest:
        return _spread(len(value), min(value), sum(value) / len(value), max(value), unit)
    texts = [number(unit.of(item), 6) for item in value]
    # Beside the commas of a list, a thousands separator would read as one more item.
    return _with_unit(separator.join(text.replace(",", "") for text in texts), unit)


def _spread(count: int, low: Any, mean: Any, high: Any, unit: Shown) -> str:
    if not all(map(_is_number, (low, mean, high))):
        return f"{count:,} values, none finite"
    if math.isclose(low, high, rel_tol=1e-6):
        return quantity(low, unit, 6) + (f" ({count:,} equal values)" if count > 1 else "")
    return f"{number(unit.of(low))} to {quantity(high, unit)} (mean {number(unit.of(mean))}; {count:,} values)"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
