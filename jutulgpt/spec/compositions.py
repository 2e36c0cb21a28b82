"""The gases that can be named, and compositions as engineers write them."""

import functools
import math
import re

from jutulgpt.errors import UnclearError
from jutulgpt.units.registry import NUMBER

Composition = tuple[tuple[str, float], ...]
"""Each component that is present with its mole fraction, in the order of `COMPONENTS`."""

COMPONENTS = {
    "hydrogen": ("Hydrogen", "h2"),
    "methane": ("Methane", "ch4", "c1"),
    "ethane": ("Ethane", "c2h6", "c2"),
    "propane": ("n-Propane", "c3h8", "c3", "npropane"),
    "isobutane": ("IsoButane", "ic4", "ibutane"),
    "butane": ("n-Butane", "c4h10", "c4", "nc4", "nbutane"),
    "isopentane": ("Isopentane", "ic5", "ipentane"),
    "pentane": ("n-Pentane", "c5h12", "c5", "nc5", "npentane"),
    "hexane": ("n-Hexane", "c6h14", "c6", "nc6", "nhexane"),
    "co2": ("CarbonDioxide", "carbondioxide"),
    "nitrogen": ("Nitrogen", "n2"),
    "h2s": ("HydrogenSulfide", "hydrogensulfide", "hydrogensulphide"),
    "helium": ("Helium", "he"),
    "oxygen": ("Oxygen", "o2"),
    "argon": ("Argon", "ar"),
}
"""CoolProp's name for each component, and then its other spellings."""
AIR = {"nitrogen": 0.7812, "oxygen": 0.2096, "argon": 0.0092}

_SPELLINGS = {word: name for name, (_, *others) in COMPONENTS.items() for word in (name, *others)}
_SHARE = rf"(?P<number>{NUMBER})\s*(?P<unit>(?:mole?\s*)?%|ppm)?"
_NAME = r"(?P<name>[a-z][a-z0-9 _-]*?)"
_ITEMS = (rf"{_NAME}(?:\s*[:=]\s*|\s+){_SHARE}", rf"{_SHARE}\s*{_NAME}", _NAME)
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_ROUNDING = 0.005
"""A gas analysis may miss its total by this share."""
_LONGEST = 1000
_EXAMPLE = "Write a name, or mole fractions as in 'methane 92 %, ethane 5 %, nitrogen 3 %'."


@functools.lru_cache(maxsize=256)
def parse_composition(text: str) -> Composition:
    """Return the mole fractions in text such as `H2` or `85 % methane, 15 % hydrogen`. Raises UnclearError."""
    if len(text) > _LONGEST or re.search(r"(?<![a-z\d.])\d+,\d", text.lower()):
        raise UnclearError(f"This is no composition. Use a decimal point, and a space after each comma. {_EXAMPLE}")
    items = re.split(r"[,;]|\s\+\s|\sand\s", text.lower().translate(_SUBSCRIPTS).strip("[]{} "))
    shares: dict[str, float | None] = {}
    for name, share in map(_item, items):
        if name in shares:
            raise UnclearError(f"It names {name} twice.")
        shares[name] = share
    fractions = _whole(shares)
    air = fractions.pop("air", 0.0)
    fractions = {name: fractions.get(name, 0.0) + air * AIR.get(name, 0.0) for name in COMPONENTS}
    return tuple((name, fraction) for name, fraction in fractions.items() if fraction > 0)


def _item(text: str) -> tuple[str, float | None]:
    """Return one component, with its share where that is written."""
    match = next(filter(None, (re.fullmatch(pattern, text.strip()) for pattern in _ITEMS)), None)
    if match is None:
        raise UnclearError(f"'{text.strip():.40}' is not a component with its share. {_EXAMPLE}")
    word = re.sub(r"^pure\s|[ _-]", "", match["name"])
    if word != "air" and word not in _SPELLINGS:
        raise UnclearError(
            f"'{match['name']:.40}' is not a known gas. The components are {', '.join(COMPONENTS)} and air. "
            "Water is a phase of its own, and oil needs black_oil."
        )
    number, unit = match.groupdict().get("number"), match.groupdict().get("unit")
    scale = 1e-6 if unit == "ppm" else 0.01 if unit else 1.0
    return _SPELLINGS.get(word, word), None if number is None else float(number) * scale


def _whole(shares: dict[str, float | None]) -> dict[str, float]:
    """Return fractions that add up to one. One component without a share takes the rest."""
    stated = {name: share for name, share in shares.items() if share is not None}
    rest = [name for name in shares if name not in stated]
    total = math.fsum(stated.values())
    if any(share < 0 for share in stated.values()):
        raise UnclearError("A mole fraction cannot be negative.")
    if len(rest) > 1:
        raise UnclearError(f"It gives no shares for {' and '.join(rest)}. {_EXAMPLE}")
    if rest and total < 1:
        return stated | {rest[0]: 1 - total}
    if rest or min(abs(total - 1), abs(total / 100 - 1)) > _ROUNDING:
        raise UnclearError(f"Its shares add up to {total:.6g}, and must come to 1, or to 100 %.")
    return {name: share / total for name, share in stated.items()}


def label(component: str) -> str:
    """Return a component's name as it is written in a sentence."""
    return component.upper() if component in ("co2", "h2s") else component


def in_words(composition: Composition) -> str:
    """Return a composition for a sentence, such as `85 % methane and 15 % hydrogen`."""
    if len(composition) == 1:
        return label(composition[0][0])
    *most, last = (f"{100 * share:.4g} % {label(name)}" for name, share in sorted(composition, key=lambda c: -c[1]))
    return f"{', '.join(most)} and {last}"
