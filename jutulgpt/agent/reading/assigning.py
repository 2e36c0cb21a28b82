"""A statement, or a doubt, for each quantity."""

import math
import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from jutulgpt.agent.reading.clauses import PAIRED, Window
from jutulgpt.agent.reading.grouping import PHASES, PROPERTIES, UNITLESS
from jutulgpt.agent.reading.roles import Role, cues_of, find_role
from jutulgpt.agent.reading.statements import Analysis, Doubt, Statement
from jutulgpt.agent.reading.subjects import OF_SUBJECT, Thread
from jutulgpt.agent.reading.tokens import Quantity, Term
from jutulgpt.agent.reading.whole_request import SHALLOWEST

BY_LAYER = frozenset({"rock.porosity", "rock.permeability", "rock.vertical_permeability", "grid.layer_thickness"})
BY_LAYER |= {
    "rock.kv_kh",
    "rock.net_to_gross",
    "rock.permeability_std",
    "rock.porosity_std",
    "rock.heterogeneity.permeability",
}
LEVELS = {"top": 1, "middle": 2, "bottom": -1}
SPANNING = ("over", "cover", "covers", "covering", "spanning", "spans", "in", "on", "for", "model", "representing")
FOR_A_TIME = re.compile(r"(?: of \w+)? for ")
SIDE = re.compile(r"\b(?:side|edge)s?\b")
OF_THE_FIELD = re.compile(
    r"(?i)\b(?:field|pattern|project)(?:'s)?(?: water| oil| gas| liquid| co2)?"
    r" (?:injection|production|rate|target|total)\b"
    r"|\b(?:field|pattern|model|system|project) (?:injects|produces|takes|makes)\b"
    r"|\b(?:for|across|over|into) the (?:field|pattern)\b|\b(?:whole|entire|full) (?:field|pattern|reservoir|model)\b"
)
LARGEST_CELL = 100.0
"""Metres. A smaller size that follows "20 x 20 x 1 cells" may well be each cell's."""
MAY_BE_CONSTANT = re.compile(r"rate$|bhp$|viscosity$|^rock\.(porosity|permeability)$|^injector\.temperature$")
"""A constant density or reservoir pressure, unlike these, asks for more than a value."""
OF_NO_FLUID = re.compile(r"^grid\.(\w*thickness|top_depth|length|width|area)|^rock\.|_ratio$|total_compressibility")
MOODS = ("favourable", "unfavourable")


@dataclass
class Assigner:
    text: str
    analysis: Analysis
    thread: Thread
    is_layered: bool
    """Whether the request speaks of layers at all."""
    is_lognormal: bool
    is_doublet: bool
    """Whether one rate holds for both wells."""
    sentence: list[Term]
    previous: Quantity | None = None

    def assign(self, window: Window) -> None:
        quantity = window.quantity
        if complaint := self._misleading(window):
            self.analysis.doubts.append(Doubt(*_span(window), "ambiguous", complaint, "Write one plain value."))
        elif parts := self._paired(window):
            for part in parts:
                self._assign(part)
        elif not self._restates(window):
            self._assign(window)
        self.previous = quantity

    def _misleading(self, window: Window) -> str | None:
        """Why the number is not simply the value."""
        if doubt := next((number.doubt for number in window.quantity.numbers if number.doubt), None):
            return f"{doubt}: a comma or a point may mark decimals, thousands or a list"
        worded = " ".join(term.text for term in window.terms)
        if "anisotropy" in worded and "kv" not in worded and window.quantity.numbers[0].value > 1:
            return "may be kv/kh or kh/kv"
        if re.search(r"\bmobilit(y|ies)\b(?! ratio)", worded) and window.kind == "bare" and "favo" not in worded:
            return "may be one phase's mobility or the mobility ratio"
        tags, last = (
            {tag for term in window.terms for tag in term.tags},
            window.before[-1].text if window.before else "",
        )
        is_bound = last == "over" and window.quantity.kind not in ("s", "m", "area", "bare")
        is_bound |= (
            last == "over"
            and bool(tags & PROPERTIES - {"time"})
            and window.kind != "s"
            and window.quantity.shape == "one"
        )
        is_change = (
            last == "by"
            and self.previous is None
            and not (tags & {"spacing", "caprock"} or (window.kind == "Pa*s" and "flood" in tags))
            and window.quantity.shape == "one"
        )
        is_change |= last == "from" and "initial" not in tags and window.quantity.shape == "one"
        # "Deplete the reservoir to 100 bar" gives neither the initial pressure nor a well's.
        is_goal = last == "to" and window.kind == "Pa" and not tags & {"well", "bhp", "initial", "limit"}
        is_change |= is_goal and bool(tags & {"depletion", "flood"} or ("reservoir" in tags and "pressure" not in tags))
        if is_bound or is_change:
            return "gives a bound or a change, not a value"
        return None

    def _restates(self, window: Window) -> bool:
        """The same value again in brackets, in another unit: "3000 psi (207 bar)"."""
        first, second = self.previous, window.quantity
        if first is None or first.kind != second.kind or len(first.numbers) != len(second.numbers):
            return False
        is_aside = re.fullmatch(r" ?\((?:about |approx\.? |[~≈=] ?)?", self.text[first.end : second.start])
        pairs = zip(first.numbers, second.numbers, strict=True)
        return bool(is_aside) and all(math.isclose(a.value, b.value, rel_tol=0.02) for a, b in pairs)

    def _paired(self, window: Window) -> list[Window]:
        """One window each for "oil and water viscosities of 5 and 1 cP", or of "5 cP for both oil and water"."""
        numbers, terms = window.quantity.numbers, window.terms
        if not any(term.has("and", "stroke") for term in terms):
            return []
        for family in PAIRED:
            named = [
                term
                for term in terms
                if term.tags & family and (family is not PROPERTIES or term.tags & cues_of(window.kind))
            ]
            if len({term.tags & family for term in named}) != len(named) or len(named) < 2:
                continue
            is_shared = any(t.has("both") or t.text.endswith("ies") for t in terms) or (
                family is PHASES and named[0] is terms[0]
            )
            if window.quantity.shape == "list" and len(numbers) == len(named):
                members = [Quantity([number]) for number in numbers]
            elif window.quantity.shape == "one" and is_shared:
                members = [window.quantity] * len(named)
            else:
                continue
            return [
                window.without([t for t in named if t is not term], q) for term, q in zip(named, members, strict=True)
            ]
        return []

    def _tags(self, window: Window) -> tuple[set[str], list[Term]]:
        tags, carried = self.thread.context(window)
        start = window.quantity.start
        showing = [
            term for term in self.sentence if term.has("show", "run", "injector", "flood") and term.start < start
        ]
        is_shown = (showing and showing[-1].has("show")) or "snapshot" in tags
        size, before = window.quantity.numbers[0].value, window.before[-1].text if window.before else ""
        last = self.analysis.statements[-1].key if self.analysis.statements else ""
        is_named = any(t.has("reservoir", "size", "total") or t.text in SPANNING for t in window.terms)
        facts = {
            "after_cells": last in ("grid.cells", "grid.ny"),
            "cell_sized": last in ("grid.cells", "grid.ny") and size <= LARGEST_CELL and not is_named,
            "after_pressure": last == "initial.pressure" and self.previous is not None and self.previous.kind == "Pa",
            "buried": before == "at" and size >= SHALLOWEST and tags & {"reservoir", "injector"},
            "point": before == "(" and len(window.quantity.numbers) == 2 and not tags & PROPERTIES,
            "a_side": SIDE.search(self.text, max(start - 12, 0), window.quantity.end + 17) and self._is_square(),
            "moment": before in ("at", "after"),
            "as_rate": before == "at" or FOR_A_TIME.match(self.text, window.quantity.end),
            "shown": is_shown or any(term.has("compare") and term.start < start for term in window.before),
            "listed": window.quantity.shape == "list",
            "labelled": window.before and window.before[-1].has("label"),
            "structure": any(tag.startswith("grid.structure=") for tag in tags),
            "total": window.kind in ("m^3/s", "kg/s") and "each" not in tags and self._is_of_the_field(window),
            "doublet": self.is_doublet,
            "lognormal_field": self.is_lognormal,
            "named_reservoir": any(term.has("reservoir") for term in window.described + window.before[-2:]),
            "counting": last in ("grid.nx", "grid.ny"),
        }
        return tags | {name for name, holds in facts.items() if holds}, carried

    def _is_of_the_field(self, window: Window) -> bool:
        """Whether the words from the quantity before this one to the next, within the clause, speak of all wells."""
        start = min([window.quantity.start, *(term.start for term in window.before)])
        after = re.split(r"[\d,;.\n]|\b(?:and|with)\b", self.text[window.quantity.end : window.quantity.end + 60])[0]
        return bool(OF_THE_FIELD.search(" ".join((self.text[start : window.quantity.end] + after).split())))

    def _is_square(self) -> bool:
        return any(term.text == "square" for term in self.sentence)

    def _assign(self, window: Window) -> None:
        tags, carried = self._tags(window)
        found = find_role(window.kind, tags)
        if found and "caprock_or_not" in tags and found[1][0] in (*BY_LAYER, "grid.thickness", "curves.entry_pressure"):
            found = None
        if not found or _is_of_a_fluid(window, found[1][0]):
            self._decline(window, tags)
            return
        role, keys = found
        for term in window.terms + carried:
            term.unused -= role.names | ({"constant"} if MAY_BE_CONSTANT.search(keys[0]) else set())
        if window.before and window.before[-1].text == "only" and window.quantity.shape == "one":
            window.before[-1].unused.clear()
        layer = self._layer(window) if keys[0] in BY_LAYER else None
        for key, value in _values(keys, window).items():
            statement = Statement(key, value, *_span(window, role), window.quantity.numbers, window.terms, layer)
            if window.quantity.shape == "list":
                self._state_list(statement, window)
            else:
                self._state(statement, window)
            self._state_phase(statement, window)
        is_address = window.quantity.shape in ("cell", "span")
        self.thread.hear([t for t in window.terms if not (is_address and t.has("cell", "layer"))], is_measured=True)
        self.thread.assigned(keys[0], window)

    def _layer(self, window: Window) -> int | None:
        level = window.nearest(frozenset(LEVELS)) if self.is_layered else None
        if window.quantity.shape == "list":
            return None
        if level is None:
            return self.thread.layer(window)
        (name,) = level.tags & set(LEVELS)
        level.unused.discard(name)
        return LEVELS[name]

    def _state(self, statement: Statement, window: Window) -> None:
        mood = window.nearest(frozenset(MOODS))
        if mood and statement.key in ("fluid.mobility_ratio", "fluid.viscosity_ratio", "fluid.oil.viscosity"):
            (statement.variant,) = mood.tags & set(MOODS)
            mood.unused.clear()
        if statement.key == "schedule.snapshot_pore_volumes":
            statement.value = [statement.value]
        self.analysis.statements.append(statement)

    def _state_phase(self, statement: Statement, window: Window) -> None:
        well, _, name = statement.key.partition(".")
        phase = window.nearest(PHASES - {"rock"})
        if well == "producer" and "rate" in name and phase:
            (named,) = phase.tags & PHASES
            phase.unused.discard("liquid")
            self.analysis.state("producer.phase", "total" if named == "liquid" else named, phase, statement)
        elif well == "injector" and "rate" in name and phase and not phase.has("liquid"):
            self.analysis.state("injector.phase", min(phase.tags & PHASES), phase, statement)
        elif (
            well in ("injector", "producer") and "rate" in name and "scf" in self.text[statement.start : statement.end]
        ):
            self.analysis.state(f"{well}.phase", "gas", statement)

    def _state_list(self, statement: Statement, window: Window) -> None:
        written = self.text[window.quantity.start : window.quantity.end].casefold()
        is_compared = re.search(r"vs|versus|against", written) or any(
            term.has("compare", "trial") for term in self.sentence
        )
        has_variants = re.search(r"viscosity|_ratio|rate$|bhp$", statement.key) and " and " in written
        has_variants = has_variants and any(term.tags & PROPERTIES for term in window.terms) and not self.is_layered
        orders = [term for term in self.sentence if term.has("downward", "upward")]
        if statement.key.startswith("schedule.snapshot") or statement.key.endswith(".position"):
            self.analysis.statements.append(statement)
        elif statement.key in BY_LAYER and (self.is_layered or orders) and not is_compared and " or " not in written:
            for term in orders:
                term.unused.clear()
            statement.value = statement.value[::-1] if any(term.has("upward") for term in orders) else statement.value
            self.analysis.statements.append(statement)
        elif (is_compared or (has_variants and not statement.has("plural"))) and statement.key != "_time":
            for number, value in zip(statement.numbers, statement.value, strict=True):
                label = f"{number.written:g} {number.measure.name if number.measure else ''}".strip()
                one = Statement(statement.key, value, statement.start, statement.end, [number], statement.terms)
                one.variant = (
                    f"{statement.key.removeprefix('fluid.').replace('.', ' ').replace('_', ' ').strip()} {label}"
                )
                self.analysis.statements.append(one)
        else:
            fix = "Give one value, or say that they are for layers or for cases to compare."
            self.analysis.decline(statement, "gives several values for one thing", fix)

    def _decline(self, window: Window, tags: set[str]) -> None:
        start, end = _span(window)
        own = frozenset(tag for term in window.terms for tag in term.tags)
        if window.kind.startswith("bare x") and "named_reservoir" in tags:
            check, complaint, fix = "missing_unit", "may be cells or a size", "Write 'cells' or a unit after it."
        elif window.quantity.kind in ("bare", "mixed") and not own & UNITLESS and window.quantity.shape != "count":
            check, complaint, fix = "missing_unit", "has a number without a unit or a role", "Write its unit after it."
        elif "cell_sized" in tags and window.kind.startswith("m x"):
            check, complaint, fix = "no_role", "may be the size of a cell or of the model", "Add 'each' or 'in total'."
        else:
            check, complaint, fix = "no_role", "does not say what the quantity belongs to", ""
            fix = "Name the property and its owner, as in 'oil viscosity 5 cP' or 'initial pressure 200 bar'."
        self.analysis.doubts.append(Doubt(start, end, check, complaint, fix, window.quantity.numbers, own))
        for term in window.terms:
            term.unused -= PROPERTIES | OF_SUBJECT
        self.thread.hear(window.terms, is_measured=True)


def _is_of_a_fluid(window: Window, key: str) -> bool:
    """Whether a size or a rock's property is said of a fluid, as in "20 m of oil" and "oil permeability 80 mD"."""
    fluids = [term for term in window.terms if term.has("water", "oil", "gas", "liquid") or term.tags == {"has_oil"}]
    if not fluids or not OF_NO_FLUID.search(key):
        return False
    is_named = any(term in fluids and following.tags & PROPERTIES for term, following in pairwise(window.terms))
    return is_named or (key.startswith("grid.") and not any(term.has("reservoir") for term in window.terms))


def _values(keys: list[str], window: Window) -> dict[str, Any]:
    values = [number.value for number in window.quantity.numbers]
    if keys[-1].endswith(".direction"):
        return {keys[0]: values[0], keys[1]: "x"}
    if window.quantity.shape == "product" and len(keys) > 1:
        return dict(zip(keys, values, strict=True))
    return dict.fromkeys(keys, values if len(values) > 1 else values[0])


def _span(window: Window, role: Role | None = None) -> tuple[int, int]:
    """The quantity and the words that gave it its role; without a role, all its words."""
    telling = PROPERTIES | PHASES | {"injector", "producer", "layer", "grid"}
    used = [term for term in window.terms if term.tags & (role.names | telling if role else term.tags - {"stop"})]
    start, end = window.quantity.start, window.quantity.end
    near = [term for term in used if start - 80 < term.start < end + 80]
    return min([start, *(term.start for term in near)]), max([end, *(term.end for term in near)])
