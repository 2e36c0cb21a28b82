"""What the heading of a column says: a well, a quantity and a unit."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from jutulgpt.units.registry import Unit, UnitError, parse_unit

_SYNONYMS = {
    "oil": "o",
    "water": "wat wtr brine",
    "gas": "co2",
    "liquid": "liq fluid",
    "production": "prod produced producer",
    "injection": "inj injected injector wi",
    "rate": "rates flow flowrate q daily",
    "total": "cumulative cum cumul",
    "pressure": "press pres p",
    "bhp": "bottomhole downhole pwf pbh fbhp bh",
    "mean": "average avg reservoir",
    "temperature": "temp",
    "time": "t elapsed days day years year months month hours hour",
    "date": "dates datetime timestamp dateprd datum dato",
    "well": "wells wellname wellbore",
    "quantity": "variable parameter vector property",
    "value": "values",
    "unit": "units uom",
}
_WORDS = {word: meaning for meaning, words in _SYNONYMS.items() for word in (meaning, *words.split())}
_FILLER = {"observed", "measured", "obs", "history", "surface", "flowing", "of", "in", "at", "the", "name", "id", "vol"}
_SHORT = {
    **{f"q{phase[0]}": f"{phase} rate" for phase in ("oil", "water", "gas", "liquid")},
    **{f"{phase[0]}pr": f"{phase} production rate" for phase in ("oil", "water", "gas", "liquid")},
    **{f"{phase[0]}pt": f"{phase} production total" for phase in ("oil", "water", "gas", "liquid")},
    **{f"{phase[0]}ir": f"{phase} injection rate" for phase in ("water", "gas")},
    **{f"{phase[0]}it": f"{phase} injection total" for phase in ("water", "gas")},
    **dict.fromkeys(("wct", "wc", "watercut", "wcut", "bsw"), "water cut"),
    "gor": "gas oil ratio",
    "bhp": "bhp",
    "pr": "mean pressure",
}
_RATIOS = {("cut", "water"): "water_cut", ("gas", "oil", "ratio"): "gas_oil_ratio"}
_ROLES = ("time", "date", "well", "quantity", "value", "unit")


@dataclass(frozen=True)
class Heading:
    text: str
    well: str | None = None
    is_field: bool = False
    words: frozenset[str] = frozenset()
    unit: Unit | None = None
    unknown_unit: str | None = None

    @property
    def role(self) -> str | None:
        """The role of a column that holds no quantity of its own, such as `date` or `well`."""
        words = self.words - {"production", "time"} if "date" in self.words else self.words
        return next((role for role in _ROLES if words == {role}), None)

    def quantity(self, injects: bool) -> str | None:
        """Return the column's name in QUANTITIES. `injects` settles a rate that does not say which way it flows."""
        words = self.words - {"well", "value", "volume"}
        if ratio := _RATIOS.get(tuple(sorted(words))):
            return ratio
        plain = words - {"production", "injection"}
        if plain == {"temperature"}:
            return "temperature"
        if plain and plain <= {"bhp", "pressure"}:
            return "mean_pressure" if self.is_field and "bhp" not in words else "bhp"
        if plain == {"mean", "pressure"} and not self.well:
            return "mean_pressure"
        phases = plain & {"oil", "water", "gas", "liquid"}
        if len(phases) != 1 or plain - phases - {"rate", "total"} or {"production", "injection"} <= words:
            return None
        (phase,), is_injected = phases, "injection" in words or (injects and "production" not in words)
        if is_injected and phase in ("oil", "liquid"):
            return None
        if "rate" in words or (self.unit and self.unit.si != "m^3"):
            return f"{phase}_{'injection' if is_injected else 'production'}_rate"
        return f"{phase}_{'injected' if is_injected else 'produced'}"


def read_heading(text: str, wells: Sequence[str]) -> Heading:
    # A name as the run spells it goes first, since `prod` and `inj` are words too.
    rest, well = _without_well(text, wells, re.NOFLAG)
    if well is None:
        rest, well = _without_well(text, [name for name in wells if name.lower() not in _WORDS], re.IGNORECASE)
    rest, unit = without_unit(rest)
    unknown = None if unit else re.search(r"[(\[]([^()\[\]]*(?:/|[A-Za-z]\d)[^()\[\]]*)[)\]]", rest)
    rest = rest.replace(unknown[0], " ") if unknown else rest
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", rest).lower()
    words: set[str] = set()
    for word in re.findall(r"[^\W_]+", re.sub(r"(bottom|down)[\W_]*hole", "bhp", spaced)):
        words.update(_expanded(word))
        if unit is None and _WORDS.get(word) == "time" and word not in ("t", "time", "elapsed"):
            unit = parse_unit(word)
    return Heading(text, well, "field" in words, frozenset(words - {"field"}), unit, unknown[1] if unknown else None)


def _expanded(word: str) -> list[str]:
    """Return the words for an abbreviation. Eclipse's start with W or F for the field, and end in H for history."""
    for scope, short in (("", word), (word[0], word[1:]), (word[0], word[1:].removesuffix("h"))):
        if scope in ("", "w", "f") and short in _SHORT:
            words = _SHORT[short].split()
            return [*words, "field"] if scope == "f" else words
    return [] if word in _FILLER else [_WORDS.get(word, word)]


def _without_well(text: str, wells: Sequence[str], flags: re.RegexFlag) -> tuple[str, str | None]:
    for name in sorted(wells, key=len, reverse=True):
        if found := re.search(rf"(?<![^\W_]){re.escape(name)}(?![^\W_]|[-_]\d)", text, flags):
            return f"{text[: found.start()]} {text[found.end() :]}", name
    return text, None


def without_unit(text: str) -> tuple[str, Unit | None]:
    """Split off the unit, which is in brackets or else the longest ending that is a unit."""
    spans = [(found.span(), found[1]) for found in re.finditer(r"[(\[{]([^()\[\]{}]*)[)\]}]", text)]
    spans += [((found.end(), len(text)), text[found.end() :]) for found in re.finditer(r"(?<=\S)[\s_,:/]+", text[:200])]
    for (start, end), written in spans:
        with suppress(UnitError):
            if re.search(r"[^\W\d_]", text[:start] + text[end:]) and written.strip():
                return f"{text[:start]} {text[end:]}", read_unit(written)
    return text, None


def read_unit(text: str) -> Unit:
    """Return a column's unit. Names that must be identifiers spell m3/d as m3_d or m3_per_day."""
    text = re.sub(r"(?<![A-Za-z])M3", "m3", re.sub(r"(?i)^in\s+", "", text.strip()))
    if text.lower() in ("fraction", "frac", "v/v", "pct", "m3d", "sm3d"):
        text = {"pct": "%", "m3d": "m3/d", "sm3d": "m3/d"}.get(text.lower(), "1")
    return parse_unit(re.sub(r"(?i)_(per_)?", "/", re.sub(r"(?i)^deg_", "deg", text)))
