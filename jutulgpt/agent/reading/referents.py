"""Which of an existing case's keys the words of a change refer to."""

import re

import numpy as np

from jutulgpt.agent.reading.changes import RelativeChange
from jutulgpt.agent.reading.rules import without_absent_wells
from jutulgpt.agent.reading.whole_request import KINDS
from jutulgpt.errors import UnclearError
from jutulgpt.ledger.entries import Entry, by_key
from jutulgpt.ledger.keys import Key
from jutulgpt.ledger.origins import Formula, Quote
from jutulgpt.planning.periods import DURATION
from jutulgpt.units.constants import YEAR

Ledger = dict[str, Entry]
PHASES = ("water", "oil", "gas")
AXES = ("grid.length", "grid.width", "grid.thickness")
STAGES = {
    r"shut|build.?up|fall.?off|monitor|post.injection": ("monitoring", "shut_in"),
    r"(?<!post.)inject": ("injection", "flow"),
    r"produc|withdraw|flow": ("withdrawal", "flow"),
}
"""Words for a stage of the schedule, and the names that such a period has."""


def wells_in(ledger: Ledger) -> dict[str, str]:
    """Return each well's kind, by its name."""
    return {key.parts[1]: ledger[key.text].value for key in map(Key, ledger) if key.matches("wells.*.kind")}


def only_kind_on_rate(ledger: Ledger) -> str | None:
    """Return the kind of the wells on rate, or None unless they are all of one kind and one phase."""
    rates = {key: kind for kind in KINDS for key in _well_keys(ledger, f"{kind}.rate", [], None)}
    phases = {entry.value for key in rates if (entry := ledger.get(f"{key.removesuffix('rate')}phase"))}
    return min(rates.values()) if len(set(rates.values())) == 1 and len(phases) < 2 else None


def _well_keys(ledger: Ledger, key: str, names: list[str], phase: str | None) -> list[str]:
    """Return the ledger's keys for `injector.rate` and the like, in every period."""
    kind, _, field = key.partition(".")

    def sibling(own: Key, name: str) -> object:
        entry = ledger.get(f"{own.owner}.{name}") or ledger.get(f"wells.{own.parts[-2]}.{name}")
        return entry.value if entry else None

    candidates = [own for own in map(Key, ledger) if own.name == field and own.parts[-3:-2] == ["wells"]]
    return [
        own.text
        for own in candidates
        if ledger[own.text].value is not None
        and sibling(own, "kind") == kind
        and (not names or own.parts[-2] in names)
        and (phase is None or sibling(own, "phase") in (phase, None))
    ]


def changed_keys(change: RelativeChange, ledger: Ledger, names: list[str]) -> list[str]:
    """Return the keys that a change refers to: the wells' own, and not a key such as `injector.rate` as well."""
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
    """Return whether a rate may be meant for several wells together, as the earlier one was."""
    kind, _, field = key.partition(".")
    is_shared = f"{kind}.total_{field}" in ledger and len(_well_keys(ledger, f"{kind}.kind", [], None)) > 1
    return is_shared and not names and not re.search(r"(?i)\b(each|every|per (well|injector|producer))\b", words)


def in_ledger_terms(entries: list[Entry], ledger: Ledger, names: list[str]) -> list[Entry]:
    """Return the entries under the keys of the case's own wells.

    What only picks out a value, as "oil" does in "make the oil 20 cP", is left out.
    """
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
    """Return the key of the period whose length the words give, or else that of the duration."""
    periods = [key for key in ledger if Key(key).matches("schedule.periods.*.duration")]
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


def resized(change: RelativeChange, quote: str, ledger: Ledger) -> Entry:
    size = (old := ledger["grid.size"]).value[AXES.index(change.key)] * change.times + change.plus
    if size <= 0:
        raise UnclearError("would leave nothing, or less")
    return old.model_copy(update={"key": change.key, "value": size, "source": "user", "origin": Quote(quote)})


def evened(text: str, ledger: Ledger) -> list[Entry]:
    """Return the entries that take back a random field, where a change asks for "uniform" rock."""
    if not re.search(r"(?i)\b(uniform|homogene?ous|constant)\b(?! (initial )?(pressure|rate|bhp))", text):
        return []
    named = [name for name in ("permeability", "porosity") if name[:4] in text.casefold()]
    whole = ["permeability", "porosity"] if re.search(r"(?i)homogene?ous|\b(rock|reservoir)\b", text) else []
    spreads = [ledger.get(f"rock.heterogeneity.{name}") for name in named or whole]
    changed = {"value": 0.0, "source": "user", "origin": Quote(text.strip())}
    return [entry.model_copy(update=changed) for entry in spreads if entry and entry.value]


def with_layers_in_proportion(entries: list[Entry], ledger: Ledger) -> list[Entry]:
    """Return the entries with the layers scaled to a new thickness, which would otherwise make them equal."""
    layers, new = ledger.get("grid.layer_thickness"), by_key(entries)
    whole = new.get("grid.thickness") or new.get("grid.size")
    if not (layers and whole and isinstance(layers.value, list)) or layers.key in new:
        return entries
    scaled = np.multiply(layers.value, np.ravel(whole.value)[-1] / sum(layers.value))
    return [*entries, whole.model_copy(update={"key": layers.key, "value": scaled.tolist()})]
