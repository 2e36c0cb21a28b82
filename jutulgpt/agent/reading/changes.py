"""Relative changes: "double the permeability", "raise the injection rate by a fifth"."""

import re
from dataclasses import dataclass

from jutulgpt.agent.reading.clauses import Clause
from jutulgpt.agent.reading.grouping import PROPERTIES
from jutulgpt.agent.reading.roles import find_role
from jutulgpt.agent.reading.tokens import Quantity, Term
from jutulgpt.errors import UnclearError

FACTORS = {"doubled": 2.0, "tripled": 3.0, "halved": 0.5}
PARTS = {"third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
KINDS = {"permeability": "m^2", "viscosity": "Pa*s", "density": "kg/m^3", "compressibility": "1/Pa", "rate": "m^3/s"}
KINDS |= {"pressure": "Pa", "entry_pressure": "Pa", "time": "s", "thickness": "m", "radius": "m", "depth": "m"}


@dataclass
class RelativeChange:
    key: str
    """A spec's key, or one such as `injector.rate` for every well of a kind."""
    tags: set[str]
    times: float = 1.0
    plus: float = 0.0


def _amount(clause: Clause, tags: set[str], kind: str) -> tuple[float, float]:
    """The factor, and what is added."""
    quantities = [token for token in clause.tokens if isinstance(token, Quantity)]
    part = next((term for term in clause.terms if term.text.removesuffix("s") in PARTS), None)
    fixed = [FACTORS[tag] for tag in tags & set(FACTORS)]
    sign = ("up" in tags) - ("down" in tags)
    if len(fixed) == 1 and not quantities and not part and not (sign < 0 and fixed[0] > 1):
        return fixed[0], 0.0
    if fixed or len(quantities) > 1 or not (quantities or part) or any(q.shape != "one" for q in quantities):
        raise UnclearError("does not say by how much")
    number = quantities[0].numbers[0] if quantities else None
    size, is_by = number.value if number else 1.0, any(term.text == "by" for term in clause.terms)
    if size <= 0 or (number and number.doubt):
        raise UnclearError("has a number that can be read in two ways")
    if part and is_by and sign and (number is None or number.kind == "bare"):
        part.unused.clear()
        return 1 + sign * size / PARTS[part.text.removesuffix("s")], 0.0
    if number and number.kind == "bare" and tags & {"scale", "divide"}:
        return (1 / size if "divide" in tags or sign < 0 else size), 0.0
    is_spoken_half = number is not None and number.kind == "bare" and size == 0.5 and number.end - number.start > 3
    if number and sign and (number.kind == "1" or is_spoken_half):
        if kind == "bare" and not is_spoken_half:
            raise UnclearError("may mean per cent of the value, or percentage points")
        return 1 + sign * size, 0.0
    if number and sign and number.kind == kind and (is_by or kind != "bare"):
        return 1.0, sign * number.written * (number.measure.unit.factor if number.measure else 1)
    raise UnclearError("does not say by how much, in a unit that fits")


def _is_stray(term: Term, key: str, tags: set[str]) -> bool:
    """Whether the word names a fluid, a well or a part that the key is not of: "make the oil twice as thick"."""
    is_of_wells = key.startswith(("injector.", "producer.", "_both."))
    if term.has("water", "oil", "gas") and not is_of_wells:
        return term.tags.isdisjoint(re.split(r"[._]", key))
    if term.has("injector", "producer", "flood") and not is_of_wells:
        return key != "_time"
    return term.has("layer", "cell") and (is_of_wells or not tags & {"plural", "each"})


def read_change(clause: Clause) -> RelativeChange:
    """Raises UnclearError with a complaint about the clause's words."""
    terms: list[Term] = clause.terms
    tags = {tag for term in terms for tag in term.tags}
    if "run" in tags and tags & PROPERTIES <= {"length"}:
        tags |= {"time"}
    kinds = {KINDS.get(tag, "bare") for tag in tags & PROPERTIES - ({"length"} if "time" in tags else set())}
    is_vague = "pressure" in tags and not tags & {"initial", "reservoir", "injector", "producer"}
    found = find_role(kind := min(kinds), tags) if len(kinds) == 1 and not is_vague else None
    if not found or len(found[1]) > 1 or found[1][0].startswith("_phase"):
        raise UnclearError("does not say which value is to change")
    role, (key,) = found
    times, plus = _amount(clause, tags, kind)
    left = [term for term in terms if term.unused - role.names and not term.has("change")]
    if left := left + [term for term in terms if _is_stray(term, key, tags)]:
        raise UnclearError(f"was not understood, because of '{left[0].text}'")
    if times <= 0:
        raise UnclearError("would leave nothing, or less")
    return RelativeChange("schedule.duration" if key == "_time" else key, tags, times, plus)
