"""Which of an existing case's keys the words of a change refer to."""

import re

import numpy as np

from jutulgpt.agent.reading.changes import Change
from jutulgpt.agent.reading.rules import without_absent_wells
from jutulgpt.agent.reading.settling import KINDS
from jutulgpt.errors import UnclearError
from jutulgpt.ledger.entries import Entry, by_key
from jutulgpt.ledger.keys import Key
from jutulgpt.ledger.origins import Formula, Quote
from jutulgpt.planning.periods import DURATION
from jutulgpt.units.constants import YEAR

Ledger = dict[str, Entry]
WELL_KEY = re.compile(r"(?P<well>(?:.*\.)?wells\.(?P<name>[^.]+))\.(?P<field>\w+)")
PHASES = ("water", "oil", "gas")
AXES = ("grid.length", "grid.width", "grid.thickness")
STAGES = {
    r"shut|build.?up|fall.?off|monitor|post.injection": ("monitoring", "shut_in"),
    r"(?<!post.)inject": ("injection", "flow"),
    r"produc|withdraw|flow": ("withdrawal", "flow"),
}
"""Words for a stage of the schedule, and the names that such a period has."""


def wells_in(ledger: Ledger) -> dict[str, str]:
    """Each well's kind, by its name."""
    return {m[1]: entry.value for key, entry in ledger.items() if (m := re.fullmatch(r"wells\.([^.]+)\.kind", key))}


def only_kind_on_rate(ledger: Ledger) -> str | None:
    """None unless all the rates are of one kind of well and one phase."""
    rates = {key: kind for kind in KINDS for key in _well_keys(ledger, f"{kind}.rate", [], None)}
    phases = {entry.value for key in rates if (entry := ledger.get(f"{key.removesuffix('rate')}phase"))}
    return min(rates.values()) if len(set(rates.values())) == 1 and len(phases) < 2 else None


def _well_keys(ledger: Ledger, key: str, names: list[str], phase: str | None) -> list[str]:
    """The ledger's keys for `injector.rate` and the like, in every period."""
    kind, _, field = key.partition(".")

    def sibling(match: re.Match[str], name: str) -> object:
        entry = ledger.get(f"{match['well']}.{name}") or ledger.get(f"wells.{match['name']}.{name}")
        return entry.value if entry else None

    matches = [match for known in ledger if (match := WELL_KEY.fullmatch(known)) and match["field"] == field]
    return [
        match[0]
        for match in matches
        if ledger[match[0]].value is not None
        and sibling(match, "kind") == kind
        and (not names or match["name"] in names)
        and (phase is None or sibling(match, "phase") in (phase, None))
    ]


def changed_keys(change: Change, ledger: Ledger, names: list[str]) -> list[str]:
    """The wells' own keys, and not `injector.rate` too, from which they may follow."""
    owner, _, field = change.key.partition(".")
    if owner not in (*KINDS, "_both"):
        return [change.key] if change.key in ledger and ledger[change.key].value is not None else []
    phase = next((phase for phase in PHASES if phase in change.tags), None)
    keys = []
    for kind in KINDS if owner == "_both" else [owner]:
        # The pressure of a well on rate is its limit.
        limits = _well_keys(ledger, f"{kind}.bhp_limit", names, phase) if field == "bhp" else []
        limits = [key for key in limits if ledger[key].source != "inherited" and _is_on_rate(ledger, key)]
        own = _well_keys(ledger, f"{kind}.{field.removeprefix('total_')}", names, phase)
        keys += [key for key in own if f"{key}_limit" not in limits] + limits
    return keys


def _is_on_rate(ledger: Ledger, key: str) -> bool:
    rate = ledger.get(f"{key.rpartition('.')[0]}.rate")
    return rate is not None and rate.value is not None


def may_be_total(key: str, words: str, ledger: Ledger, names: list[str]) -> bool:
    """Whoever gave one rate for several wells may well mean the next one in the same way."""
    kind, _, field = key.partition(".")
    is_shared = f"{kind}.total_{field}" in ledger and len(_well_keys(ledger, f"{kind}.kind", [], None)) > 1
    return is_shared and not names and not re.search(r"(?i)\b(each|every|per (well|injector|producer))\b", words)


def in_ledger_terms(entries: list[Entry], ledger: Ledger, names: list[str]) -> list[Entry]:
    """Without what only picks out a value, as "oil" does in "make the oil 20 cP", and with the case's own wells."""
    phase = next((entry.value for entry in entries if entry.key == "injector.phase"), None)
    kept = []
    for entry in without_absent_wells(entries, *set(KINDS) - set(wells_in(ledger).values())):
        kind = entry.key.partition(".")[0]
        if entry.key in ("fluid.system", "fluid.phase"):  # Other fluids than the case's own are declined.
            continue
        if entry.key == "injector.phase" and _well_keys(ledger, "injector.kind", names, phase):
            continue
        keys = _well_keys(ledger, entry.key, names, phase if kind == "injector" else None) if kind in KINDS else []
        if keys and not names and common_source(keys, ledger):
            keys = [entry.key]
        if names and kind in KINDS and not keys:
            keys = [f"wells.{names[0]}.{entry.key.partition('.')[2]}"]
        kept += [entry.model_copy(update={"key": key}) for key in keys or [entry.key]]
    return kept


def common_source(keys: list[str], ledger: Ledger) -> str | None:
    """Return the one key for all wells of a kind, such as `injector.total_rate`, from which these were derived.

    That is the first input of their formulas. A change is made there, so that wells which are added later follow it.
    """
    origins = [ledger[key].origin for key in keys]
    sources = {origin.inputs[0] if isinstance(origin, Formula) and origin.inputs else "" for origin in origins}
    source = sources.pop() if len(sources) == 1 else ""
    return source if source in ledger and Key(source).section in KINDS else None


def time_key(words: str, ledger: Ledger, length: float = 0.0) -> str:
    """The period whose length the words give, or else the duration."""
    periods = [key for key in ledger if re.fullmatch(r"schedule\.periods\.[^.]+\.duration", key)]
    named = [names for cue, names in STAGES.items() if re.search(cue, words, re.I)]
    is_cyclic = "schedule.seasonal" in ledger or ("schedule.cycles" in ledger and ledger["schedule.cycles"].value > 1)
    # Elsewhere a new duration would repeat the periods, which nobody asks for in those words.
    can_stretch = (
        is_cyclic or "schedule.injection_time" in ledger or (DURATION in ledger and ledger[DURATION].source == "user")
    )
    if (len(periods) < 2 and not any("shut_in" in names for names in named)) or (can_stretch and not named):
        return DURATION
    keys = [key for names in named[:1] for name in names if (key := f"schedule.periods.{name}.duration") in periods]
    if len(named) != 1 or not keys or ("schedule.seasonal" in ledger and length >= YEAR):
        choice = f" The periods are {', '.join(key.split('.')[2] for key in periods)}" if len(periods) > 1 else ""
        raise UnclearError(f"does not say which period is to change.{choice}".rstrip("."))
    shorthand = f"schedule.{keys[0].split('.')[2]}_time"
    return shorthand if shorthand in ledger else keys[0]


def resized(change: Change, quote: str, ledger: Ledger) -> Entry:
    size = (old := ledger["grid.size"]).value[AXES.index(change.key)] * change.times + change.plus
    if size <= 0:
        raise UnclearError("would leave nothing, or less")
    return old.model_copy(update={"key": change.key, "value": size, "source": "user", "origin": Quote(quote)})


def evened(text: str, ledger: Ledger) -> list[Entry]:
    """In a request, "uniform" asks for nothing. Here it takes back a random field."""
    if not re.search(r"(?i)\b(uniform|homogene?ous|constant)\b(?! (initial )?(pressure|rate|bhp))", text):
        return []
    named = [name for name in ("permeability", "porosity") if name[:4] in text.casefold()]
    whole = ["permeability", "porosity"] if re.search(r"(?i)homogene?ous|\b(rock|reservoir)\b", text) else []
    spreads = [ledger.get(f"rock.heterogeneity.{name}") for name in named or whole]
    changed = {"value": 0.0, "source": "user", "origin": Quote(text.strip())}
    return [entry.model_copy(update=changed) for entry in spreads if entry and entry.value]


def with_layers_in_proportion(entries: list[Entry], ledger: Ledger) -> list[Entry]:
    """A new thickness would otherwise replace the layers' own, and make them equal."""
    layers, new = ledger.get("grid.layer_thickness"), by_key(entries)
    whole = new.get("grid.thickness") or new.get("grid.size")
    if not (layers and whole and isinstance(layers.value, list)) or layers.key in new:
        return entries
    scaled = np.multiply(layers.value, np.ravel(whole.value)[-1] / sum(layers.value))
    return [*entries, whole.model_copy(update={"key": layers.key, "value": scaled.tolist()})]
