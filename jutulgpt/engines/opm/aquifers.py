"""The aquifers that Flow built, from its INIT file and its first report step, and what they supplied."""

import numpy as np

from jutulgpt.engines.aquifers import joined_aquifers
from jutulgpt.engines.case import Aquifer, AquiferKind
from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.schedule import well_records
from jutulgpt.engines.opm.outputs import Outputs
from jutulgpt.engines.opm.summary import Summary
from jutulgpt.engines.packing import Floats

_KINDS: dict[str, AquiferKind] = {
    "AQUFETP": "fetkovich",
    "AQUCT": "carter_tracy",
    "AQUFLUX": "constant_flux",
    "AQUNUM": "numerical",
}
_BITS = 31
"""Flow marks a cell with one bit of an integer for each aquifer, so it cannot mark those with higher numbers."""
_SINGLES, _DOUBLES = 43, 44
"""At these places INTEHEAD gives how many values each aquifer has in the arrays SAAQ and XAAQ."""


def built_aquifers(outputs: Outputs, is_solved: bool = False) -> list[Aquifer] | None:
    """Return the deck's aquifers with the cells that Flow joined them to, or None if its output cannot tell."""
    kinds = {
        keyword.integer(0, record): _KINDS[keyword.name]
        for keyword in outputs.deck.all(*_KINDS)
        for record, _ in well_records(keyword)
    }
    init, names, aquifers = outputs.arrays("INIT"), _names(outputs.deck), []
    for number, kind in sorted(kinds.items()):
        array = "AQUIFERN" if kind == "numerical" else "AQUIFERA"
        if array not in init or not 1 <= number <= _BITS:
            return None
        marks, bit = init.get(array).astype(int), 1 << (number - 1)
        # A numerical aquifer's own cells have its bit with a minus sign.
        connected, own = np.flatnonzero(marks.clip(min=0) & bit), np.flatnonzero(marks == -bit)
        aquifer = Aquifer(name=names.get(number, str(number)), kind=kind, connected_cells=connected, own_cells=own)
        aquifer.storage, aquifer.time_constant = _constants(outputs, number, kind, is_solved)
        aquifers.append(aquifer)
    return joined_aquifers(aquifers)


def _names(deck: Deck) -> dict[int, str]:
    """Return the names that a rendered deck gives its aquifers in comments. The parts of one share its name."""
    lines = (line.split() for keyword in deck.all("AQUDIMS") for line in keyword.text.splitlines())
    comments = (words for words in lines if len(words) == 5 and words[:2] + words[3:4] == ["--", "aquifer", "is"])
    return {int(words[2]): words[4] for words in comments if words[2].isdecimal()}


def _constants(outputs: Outputs, number: int, kind: AquiferKind, is_solved: bool) -> tuple[float | None, float | None]:
    """Return the storage and the time constant that Flow holds for an analytical aquifer.

    Flow writes them with each report step, so they are None before the solve.
    """
    if kind not in ("fetkovich", "carter_tracy") or not is_solved or "SAAQ" not in (state := outputs.state(0)):
        return None, None
    units = outputs.deck.units
    sizes = state.get("INTEHEAD").astype(int)
    single, double = (
        state.get(name).reshape(-1, sizes[at])[number - 1] for name, at in (("SAAQ", _SINGLES), ("XAAQ", _DOUBLES))
    )
    storage, time = (
        (single[0] * single[1], single[3]) if kind == "fetkovich" else (double[5], 1 / double[4] if double[4] else 0)
    )
    if not time:
        return None, None
    return float(storage * units["liquid_volume"].factor / units["pressure"].factor), float(time * units["time"].factor)


def aquifer_influx(deck: Deck, summary: Summary) -> dict[str, Floats]:
    """Return each analytical aquifer's surface m³ of water a second, for each of the solver's steps."""
    names, influx = _names(deck), dict[str, Floats]()
    for number, rates in zip(summary.numbers("AAQR"), summary.every("AAQR", "liquid_rate").T, strict=True):
        name = names.get(number, str(number))
        influx[name] = influx.get(name, 0.0) + rates
    return influx
