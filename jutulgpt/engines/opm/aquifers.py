"""The aquifers that Flow built, from its INIT file and its first report step, and what they supplied."""

import numpy as np
from opm.io.ecl import EclFile

from jutulgpt.engines.aquifers import joined_aquifers
from jutulgpt.engines.case import Aquifer, AquiferKind
from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.schedule import well_records
from jutulgpt.engines.opm.grid import active_cells, cell_numbers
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
_SINGLES, _DOUBLES, _CONNECTIONS = 43, 44, 45
"""At these places INTEHEAD gives how many values an aquifer has in SAAQ and XAAQ, and a connection in ICAQ."""


def built_aquifers(outputs: Outputs, is_solved: bool = False) -> list[Aquifer] | None:
    """Return the deck's aquifers with the cells that Flow joined them to, or None if its output cannot tell."""
    kinds = {
        keyword.integer(0, record): _KINDS[keyword.name]
        for keyword in outputs.deck.all(*_KINDS)
        for record, _ in well_records(keyword)
    }
    init, names, aquifers = outputs.arrays("INIT"), _names(outputs.deck), []
    constants = _constants(outputs, kinds) if is_solved else {}
    listed = _listed_cells(outputs, is_solved) if names and len(kinds) > _BITS else None
    for number, kind in sorted(kinds.items()):
        array = "AQUIFERN" if kind == "numerical" else "AQUIFERA"
        if listed is not None:
            connected, own = np.unique(listed.get(number, [])), np.zeros(0, dtype=int)
        elif array not in init or not 1 <= number <= _BITS:
            return None
        else:
            marks, bit = init.get(array).astype(int), 1 << (number - 1)
            # A numerical aquifer's own cells have its bit with a minus sign.
            connected, own = np.flatnonzero(marks.clip(min=0) & bit), np.flatnonzero(marks == -bit)
        aquifer = Aquifer(name=names.get(number, str(number)), kind=kind, connected_cells=connected, own_cells=own)
        aquifer.storage, aquifer.time_constant = constants.get(number, (None, None))
        aquifers.append(aquifer)
    return joined_aquifers(aquifers)


def _listed_cells(outputs: Outputs, is_solved: bool) -> dict[int, list[int]]:
    """Return the cells of each of a rendered deck's aquifers: as Flow lists them or, until it has, as the deck does."""
    numbers, cells = cell_numbers(active_cells(outputs)), dict[int, list[int]]()
    if is_solved:
        file = EclFile(str(outputs.path("X0001")))
        width = file["INTEHEAD"][_CONNECTIONS]
        for index in (index for index, (name, *_) in enumerate(file.arrays) if name == "ICAQNUM"):
            ijk = np.reshape(file[index + 1], (-1, width))[:, :3]
            cells[int(file[index][0])] = numbers[tuple(ijk[ijk[:, 0] > 0].T - 1)].tolist()
        return cells
    for keyword in outputs.deck.all("AQUANCON"):
        for record, _ in well_records(keyword):
            i, j, k = (keyword.integer(item, record) - 1 for item in (1, 3, 5))
            cells.setdefault(keyword.integer(0, record), []).append(int(numbers[i, j, k]))
    return cells


def _names(deck: Deck) -> dict[int, str]:
    """Return the names that a rendered deck gives its aquifers in comments. The parts of one share its name."""
    lines = (line.split() for keyword in deck.all("AQUDIMS") for line in keyword.text.splitlines())
    comments = (words for words in lines if len(words) == 5 and words[:2] + words[3:4] == ["--", "aquifer", "is"])
    return {int(words[2]): words[4] for words in comments if words[2].isdecimal()}


def _constants(outputs: Outputs, kinds: dict[int, AquiferKind]) -> dict[int, tuple[float, float]]:
    """Return the storage and the time constant of each analytical aquifer, which Flow writes with each report step."""
    if not kinds or "SAAQ" not in (state := outputs.state(0)):
        return {}
    sizes, units = state.get("INTEHEAD").astype(int), outputs.deck.units
    singles, doubles = state.get("SAAQ").reshape(-1, sizes[_SINGLES]), state.get("XAAQ").reshape(-1, sizes[_DOUBLES])
    found = {}
    for number, (single, double) in enumerate(zip(singles, doubles, strict=True), start=1):
        if kinds.get(number) == "fetkovich":
            found[number] = single[0] * single[1], single[3]
        elif kinds.get(number) == "carter_tracy" and double[4]:
            found[number] = double[5], 1 / double[4]
    per_pascal, seconds = units["liquid_volume"].factor / units["pressure"].factor, units["time"].factor
    return {number: (float(storage * per_pascal), float(time * seconds)) for number, (storage, time) in found.items()}


def aquifer_influx(deck: Deck, summary: Summary) -> dict[str, Floats]:
    """Return each analytical aquifer's surface m³ of water a second, for each of the solver's steps."""
    names, influx = _names(deck), dict[str, Floats]()
    for number, rates in zip(summary.numbers("AAQR"), summary.every("AAQR", "liquid_rate").T, strict=True):
        name = names.get(number, str(number))
        influx[name] = influx.get(name, 0.0) + rates
    return influx
