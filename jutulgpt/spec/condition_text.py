"""A condition as an engineer writes it, such as `P1 water cut > 95 %`."""

import re
from dataclasses import dataclass

from jutulgpt.errors import UnclearError

_NAMES = {
    "water_cut": "water cut, watercut, wc, wct, wwct, bsw",
    "gas_oil_ratio": "gas oil ratio, gor, wgor",
    "oil_rate": "oil rate, oil production rate, oil production, oil, wopr",
    "water_rate": "water rate, water production rate, water production, water, wwpr",
    "gas_rate": "gas rate, gas production rate, gas production, gas, wgpr",
    "liquid_rate": "liquid rate, liquid production rate, liquid production, liquid, wlpr",
    "injection_rate": "injection rate, water injection rate, gas injection rate, injection, wwir, wgir",
    "bhp": "bhp, bottom hole pressure, bottomhole pressure, wbhp",
    "mean_pressure": "mean pressure, average pressure, reservoir pressure, mean reservoir pressure, "
    "average reservoir pressure, fpr",
    "temperature": "temperature, produced temperature, production temperature",
    "cooling": "cooling, temperature drop",
    "rate": "rate, production rate",
    "pressure": "pressure",
}
_QUANTITIES = {name: quantity for quantity, names in _NAMES.items() for name in names.split(", ")}
_OF_THE_FIELD = {"fwct": "wc", "fgor": "gor", "fopr": "oil", "fwpr": "water", "fgpr": "gas", "flpr": "liquid"}
_COMPARISON = re.compile(
    r"(?P<above>>=?|≥|\b(?:above|over|exceeds|(?:more|greater|higher) than)\b)"
    r"|(?P<below><=?|≤|\b(?:below|under|(?:less|lower) than)\b)|=+|\breaches\b",
    re.IGNORECASE,
)
_FILLER = {"the", "of", "in", "at", "is", "well", "group", "its", "falls", "drops", "rises", "goes", "when", "if"}
_EXAMPLES = "Write one such as 'P1 water cut > 95 %', 'field oil rate < 50 m3/day' or 'mean pressure < 150 bar'."


@dataclass(frozen=True)
class WrittenCondition:
    subject: str | None
    quantity: str
    """It is a field of `Condition`, or `rate` or `pressure`, whose meaning depends on the subject."""
    side: str | None
    value: str


def read_condition(key: str, text: str) -> WrittenCondition:
    """Return the parts of the text, which is a quantity with at most one name, a comparison and a value."""
    comparisons = list(_COMPARISON.finditer(text))
    if len(comparisons) != 1 or re.search(r"\b(and|or|for)\b", text, re.IGNORECASE):
        raise UnclearError(f"`{key}`: '{text:.80}' must compare one quantity with one value. {_EXAMPLES}")
    (comparison,) = comparisons
    before = re.sub(r"['’]s\b|^wells\.|^groups\.", "", text[: comparison.start()])
    words = [word for word in re.findall(r"[^\s.:()]+", before) if word.lower() not in _FILLER]
    if len(words) == 1 and words[0].lower() in _OF_THE_FIELD:
        words = ["field", _OF_THE_FIELD[words[0].lower()]]
    readings = [(None, words), *((words[place], words[:place] + words[place:][1:]) for place in (0, -1) if words)]
    for subject, rest in readings:
        if quantity := _QUANTITIES.get(re.sub(r"[\s_/-]+", " ", " ".join(rest).lower())):
            return WrittenCondition(subject, quantity, comparison.lastgroup, text[comparison.end() :].strip())
    known = ", ".join(names.partition(",")[0] for names in list(_NAMES.values())[:-2])
    raise UnclearError(f"`{key}`: '{text:.80}' names none of these: {known}. {_EXAMPLES}")
