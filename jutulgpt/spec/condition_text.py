"""A condition as an engineer writes it, such as `P1 water cut > 95 %`."""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from jutulgpt.errors import UnclearError
from jutulgpt.spec.conditions import RISING, Condition, economic_rate
from jutulgpt.spec.fields import BOUNDS
from jutulgpt.spec.keys import lookup
from jutulgpt.spec.values import parse_value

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
_ANY_WELL = ("any", "each", "every", "producer", "producers", "injector", "injectors")
_EXAMPLES = "Write one such as 'P1 water cut > 95 %', 'field oil rate < 50 m3/day' or 'mean pressure < 150 bar'."


class _Parts(NamedTuple):
    subject: str | None
    quantity: str
    """It is a field of `Condition`, or `rate` or `pressure`, whose meaning depends on the subject."""
    side: str | None
    value: str


def read_condition(
    key: str, text: str, wells: Collection[str], kinds: Mapping[str, str], phases: Collection[str]
) -> tuple[Condition, str | None]:
    """Return the condition in the text of `events.NAME.when`, and the unit that its value was written in.

    `wells` are those that the event names, and `kinds` has what every well of the model starts as.
    """
    parts, cited = _parts(key, text), f"`{key}` = {text:.80}"
    subject, quantity = (parts.subject or "").lower(), parts.quantity
    named = [well for well in kinds if well.lower() == subject]
    is_any_well = subject in _ANY_WELL and not named
    watched = named or ([] if subject and not is_any_well else wells)
    if quantity == "pressure" and not subject and wells:
        raise UnclearError(f"{cited} may be of the well or of the reservoir. Write bhp or mean pressure.")
    if quantity == "pressure":
        quantity = "bhp" if named or is_any_well else "mean_pressure"
    elif quantity == "rate":
        injects = subject.startswith("injector") or (watched and all(kinds[well] == "injector" for well in watched))
        quantity = "injection_rate" if injects else economic_rate(phases)
    if is_any_well and not wells and subject != "producers":
        raise UnclearError(f"{cited} must name one well or the field, or the event its `wells`.")
    if not parts.side and quantity in ("bhp", "mean_pressure"):
        raise UnclearError(f"{cited} must say whether the pressure is above or below its value.")
    try:
        value, shown_in = parse_value(value_key := f"{key.removesuffix('when')}condition.{quantity}", parts.value)
    except UnclearError as problem:
        raise UnclearError(f"{cited}: {problem}") from None
    low, high, words = BOUNDS[lookup(value_key).bounds]
    if value is None or not low <= value <= high:
        raise UnclearError(f"The value in {cited} must be {words}. Write a percentage with %.")
    of = None if is_any_well or subject == "reservoir" else next(iter(named), parts.subject)
    side = parts.side or ("above" if quantity in RISING else "below")
    return Condition.model_validate({"of": of, "side": side, quantity: value}), shown_in


def _parts(key: str, text: str) -> _Parts:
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
            return _Parts(subject, quantity, comparison.lastgroup, text[comparison.end() :].strip())
    known = ", ".join(names.partition(",")[0] for names in list(_NAMES.values())[:-2])
    raise UnclearError(f"`{key}`: '{text:.80}' names none of these: {known}. {_EXAMPLES}")
