"""What words state without a number: patterns, places, boundaries, files, and what is switched on or off."""

import re
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import Any

from jutulgpt.agent.reading.clauses import WELLS, Clause
from jutulgpt.agent.reading.grouping import PHASES, PROPERTIES
from jutulgpt.agent.reading.statements import Analysis
from jutulgpt.agent.reading.tokens import Quantity, Term
from jutulgpt.units.constants import DAY

SWITCHES = {"capillary": "curves.capillary", "hysteresis": "curves.hysteresis", "dissolution": "fluid.dissolution"}
COMPASS = ("southwest", "southeast", "northwest", "northeast", "west", "east", "south", "north", "centre")
PLACES = (*COMPASS, "middle", "opposite", "corner", "end")
SIDES = {"west": "xmin", "east": "xmax", "south": "ymin", "north": "ymax", "top": "top", "bottom": "bottom"}
REPORT_DAYS = {"report_week": 7, "report_month": 365.25 / 12, "report_quarter": 365.25 / 4, "report_year": 365.25}
PROCESSES = ("flood", "depletion", "injector", "producer")
SOUGHT = ("needed", "required", "should", "must", "gives")
SHOWN = {"result", "snapshot", "saturation", "pressure", "bhp", "rate", "temperature", "permeability", "porosity"}
SHOWN |= {"total", "time", "top", "section"}


def join_idioms(terms: list[Term]) -> None:
    """Words whose sense another word sets: "do not let the injector exceed", "under water injection"."""
    tagged = [term for term in terms if term.tags]
    for index, term in enumerate(tagged):
        ahead = tagged[index + 1 : index + 6]
        bound = next((t for t in ahead if not t.has("injector", "producer", "well", "pressure", "bhp", "rate")), None)
        process = next((t for t in ahead if t.has("flood") or not t.tags & PHASES), None)
        if term.has("no") and not term.has("ignore") and bound and bound.has("above", "under"):
            bound.tags = frozenset({"highest" if bound.has("above") else "lowest"})
            bound.unused = set(bound.tags)
        elif not _is_idle(term, tagged[index - 1] if index else None, process):
            continue
        term.tags, term.unused = frozenset(), set()


def _is_idle(term: Term, before: Term | None, process: Term | None) -> bool:
    if term.text == "down":
        return before is not None and before.has("producer") and before.has("well")
    return term.text == "under" and process is not None and process.has(*PROCESSES) and not process.has("well")


def negate(analysis: Analysis, terms: list[Term]) -> None:
    """Honour "no capillary pressure or hysteresis" and "dissolution: off". Any other negation stays unused."""
    tagged = [term for term in terms if term.tags - {"label", "bracket"}]
    for index, negation in enumerate(tagged):
        if "no" not in negation.unused:
            continue
        targets: list[Term] = []
        joins: list[Term] = []
        for term in tagged[index + 1 :]:
            if term.has(*SWITCHES, "beyond", "impossible") and len(joins) >= len(targets):
                targets.append(term)
            elif targets and (term.has("and", "or") or term.has("comma")):
                joins.append(term)
            else:
                break
        joins = joins[: max(len(targets) - 1, 0)]
        if joins and not negation.has("ignore") and not joins[-1].has("or"):
            continue
        if not targets and index and tagged[index - 1].has(*SWITCHES) and tagged[index - 1].unused:
            is_last = index + 1 == len(tagged) or tagged[index + 1].has("link")
            targets = [tagged[index - 1]] if is_last else []
        for target in targets:
            for tag in target.tags & set(SWITCHES):
                analysis.state(SWITCHES[tag], False, negation, target)
            for term in (negation, target, *joins):
                term.unused.clear()


def _place(tags: set[str]) -> str | None:
    """A point of the compass, or a place that depends on the other well's; None for "the left corner" and the like."""
    named = [tag for tag in COMPASS if tag in tags or (tag == "centre" and "middle" in tags)]
    if "plural" in tags:
        return "corners" if "corner" in tags and not named else None
    if not named:
        return next((tag for tag in ("corner", "end") if tag in tags), "opposite")
    is_corner = named[0] in COMPASS[:4]
    is_at_odds = ("corner" in tags and not is_corner) or ("end" in tags and named[0] == "centre")
    return named[0] if len(named) == 1 and not is_at_odds else None


@dataclass
class Wording:
    """Reads the tags of one clause that no quantity has used."""

    analysis: Analysis
    clause: Clause
    carried_well: str | None
    is_shown: bool
    is_wished: bool

    def read(self) -> None:
        steps = (self._outright, self._boundaries, self._rock, self._fluids, self._wells, self._singles)
        for step in (*steps, self._completions, self._places, self._files, self._outputs, self._inclusions):
            step()

    def _inclusions(self) -> None:
        """ "Include the pump" asks for something, though each of its words is harmless."""
        tokens = self.clause.tokens
        for term in self._open("include"):
            if any(isinstance(t, Quantity) or t.tags - {"reservoir", "rock"} for t in tokens if t is not term):
                term.unused.clear()

    def _open(self, *tags: str) -> list[Term]:
        return [term for term in self.clause.terms if not term.unused.isdisjoint(tags)]

    def _has(self, *tags: str) -> bool:
        return any(term.has(*tags) for term in self.clause.terms)

    def _use(self, *tags: str) -> None:
        for term in self.clause.terms:
            term.unused -= set(tags)

    def _state(self, key: str, value: Any, *terms: Term, reason: str | None = None) -> None:
        self.analysis.state(key, value, *terms, reason=reason)
        self._use("add")

    def _outright(self) -> None:
        for term in self._open("dissolution") if self._has("rock") or self._follows_rock() else []:
            term.unused = {"impossible"}
        for term in self.clause.terms:
            for tag in [tag for tag in term.unused if "=" in tag]:
                key, _, value = tag.partition("=")
                self._state(key, int(value) if value.isdigit() else value, term)
                term.unused.discard(tag)
                self._use(*{"initial.state": ("initial", "pressure"), "grid.dimensions": ("horizontal",)}.get(key, ()))
        for term in self._open("inverted"):
            self._state("injector.count", 1, term)
        for tag, key in SWITCHES.items():
            for term in self._open(tag):
                self._state(key, True, term)
        self._use("inverted", *SWITCHES)

    def _follows_rock(self) -> bool:
        """In "carbonate dissolution" and "dissolution of the chalk", it is not CO2 that dissolves."""
        terms = [term for term in self.clause.terms if term.text not in ("of", "the")]
        return any(
            a.has("dissolution", "reservoir") and (a.tags | b.tags) >= {"dissolution", "reservoir"}
            for a, b in pairwise(terms)
        )

    def _boundaries(self) -> None:
        states = self._open("closed", "open")
        if len(states) != 1 or not (self._has("boundary", "reservoir", *SIDES) or "pressure" in states[0].text):
            return
        state = "open" if states[0].has("open") else "closed"
        sides = [] if self._has("well", "depth") else self._open(*SIDES)
        keys = [SIDES[tag] for term in sides for tag in term.tags & set(SIDES)]
        is_lateral = state == "open" or self._has("lateral") or self._open("horizontal")
        for key in keys or ["sides" if is_lateral else "all"]:
            self._state(
                f"boundaries.{key}", state, *states, *sides, *(t for t in self.clause.terms if t.has("boundary"))
            )
        self._use("boundary", "closed", "open", "lateral", "horizontal", *((*SIDES, "end") if sides else ()))

    def _rock(self) -> None:
        for term in self._open("lognormal"):
            fields = {tag for other in self.clause.terms for tag in other.tags & {"permeability", "porosity"}}
            self._state("_lognormal", sorted(fields), term)
            self._use("lognormal", "permeability", "porosity")
        for term in self._open("homogeneous") + (
            [] if self._has("pressure", "grid", "cell") else self._open("uniform")
        ):
            self._state("_homogeneous", True, term)
            self._use("homogeneous", "uniform")
        for term in self._open("isotropic"):
            self._state("rock.kv_kh", 1.0, term)
            self._use("isotropic", "permeability")
        for term in self._open("dip"):
            self._state("grid.structure", "dip", term)
        for term in self.clause.terms:
            if term.has("caprock"):
                self._state("regions.caprock.kind", "caprock", term)
                self._use("caprock", "under")
        self._use("dip", *(["uniform"] if self._has("grid", "cell") else []))

    def _fluids(self) -> None:
        phases = [tag for term in self.clause.terms for tag in term.tags & {"water", "oil", "gas"}]
        for term in self._open("incompressible"):
            keys = [f"fluid.{phase}.compressibility" for phase in phases] + ["rock.compressibility"] * self._has("rock")
            for key in keys + ["_phases.compressibility"] * (self._has("fluids") or not keys):
                self._state(key, 0.0, term)
        self._use("incompressible")
        if (phases or self._has("has_oil", "single_phase")) and not self._has("injector", "producer", "well"):
            self._use("only")
        for term in self._open("linear", "quadratic"):
            if self._has("curves"):
                for key in [f"curves.{phase}.exponent" for phase in phases] or ["curves.exponent"]:
                    self._state(key, 2.0 if term.has("quadratic") else 1.0, term)
            elif term.has("linear") and self._has("flood", "reservoir"):
                self._state("grid.dimensions", 1, term)
            else:
                continue
            term.unused.clear()
        if (uniform := self._open("uniform")) and self._has("pressure"):
            self._state("initial.state", "uniform", *uniform)
            self._use("uniform", "pressure", "initial")

    def _well_of(self, term: Term) -> str | None:
        """The well that a word describes: the one that it stands in front of, else the one before it."""
        terms = self.clause.terms
        index = terms.index(term)
        after = terms[index + 1 :]
        described = list(takewhile(lambda other: other.tags, after))
        earlier = list(reversed(terms[:index]))
        is_placed = (
            term.has(*PLACES) and any(t.tags & WELLS for t in earlier) and terms[index - 1].text in ("the", "in", "at")
        )
        for other in [*([] if is_placed else described), *earlier, *after]:
            if kinds := other.tags & WELLS:
                return min(kinds)
        # In "one producer, and water at the edge", the place is the water's.
        return None if any(other.tags & PHASES for other in terms) else self.carried_well

    def _wells(self) -> None:
        terms = self.clause.terms
        for term, following in pairwise(terms):
            phase = (
                following
                if term.has("injector") and not term.has("well")
                else term
                if following.has("injector")
                else None
            )
            if phase and (named := phase.tags & PHASES - {"rock", "liquid"}):
                self._state("injector.phase", min(named), term, following)
            if term.text == "other" and following.tags & WELLS and not following.has("well"):
                term.unused.clear()

    def _singles(self) -> None:
        """Read "a single layer" and "a single vertical producer" as counts."""
        for term in self._open("single"):
            after = self.clause.terms[self.clause.terms.index(term) + 1 :]
            noun = next((other for other in after[:3] if other.has("well", "layer")), None)
            if noun is None:
                continue
            kinds = noun.tags & WELLS
            key = "grid.layers" if noun.has("layer") else f"{min(kinds)}.count" if kinds else "_wells"
            self._state(key, 1, term, noun)
            term.unused.clear()

    def _completions(self) -> None:
        if not self._has("well") and not self._open("by_rate", "by_pressure", "perforated"):
            return
        values = {"horizontal": ("direction", "x"), "vertical": ("direction", "z")}
        values |= {"by_rate": ("control", "rate"), "by_pressure": ("control", "bhp")}
        for tag, (name, value) in values.items():
            for term in self._open(tag):
                if (well := self._well_of(term)) or name == "direction":
                    self._state(f"{well or '_both'}.{name}", value, term)
                    term.unused.discard(tag)
        if not any(isinstance(token, Quantity) and token.shape != "count" for token in self.clause.tokens):
            self._use("between")
        for term in self._open("numbered", "first"):
            if term.layer and (well := self._well_of(term)):
                self._state(f"{well}.layers", [term.layer, term.layer], term)
                self._use("numbered", "first", "perforated")
        if self._open("all_layers"):
            self._use("all_layers", "perforated")
        for term in self._open("only"):
            if not self._has("perforated", "layer"):
                self._state("_only", self._well_of(term), term)
            self._use("only")

    def _places(self) -> None:
        places: dict[str, list[Term]] = {}
        for term in self._open(*PLACES):
            if well := self._well_of(term) or ("_both" if self._has("well") else None):
                places.setdefault(well, []).append(term)
        for well, terms in places.items():
            tags = {tag for term in terms for tag in term.tags}
            if "corner" in tags and any({well, "plural"} <= term.tags for term in self.clause.terms):
                tags.add("plural")  # "Four corner producers" are not in one corner.
            if place := _place(tags):
                self._state(f"_place.{well}", place, *terms)
                for term in terms:
                    term.unused -= set(PLACES)

    def _files(self) -> None:
        for path in self._open("path"):
            fields = self._open("permeability", "porosity")
            if len(fields) == 1:
                self._state(f"rock.{min(fields[0].tags & PROPERTIES)}_file", path.text, path)
            elif not fields and path.text.casefold().endswith(".grdecl"):
                self._state("grid.file", path.text, path)
            else:
                continue
            self._use("path", "file", "permeability", "porosity")

    def _outputs(self) -> None:
        for tag, days in REPORT_DAYS.items():
            for term in self._open(tag):
                if self.is_shown or self._has("step", "show"):
                    self._state("schedule.report_step", days * DAY, term)
                    self._use("step", tag)
                elif tag == "report_year" and self._has("cycle"):
                    self._use(tag)
        # "Find the rate that keeps the pressure constant" asks for a search, which a report does not make.
        is_sought = self._has("held") or any(term.text in SOUGHT for term in self.clause.terms)
        if self.is_shown and not is_sought:
            # Rock does not change here, so to show that it does is to ask for physics.
            is_changing = any(re.search("chang|evol|time|fall|ris|grow|declin", t.text) for t in self.clause.terms)
            self._use(*SHOWN - ({"porosity", "permeability"} if is_changing else set()))
        elif self.is_shown or self.is_wished:
            self._use("result")
        if self.is_shown and self._has("question"):
            self._use("outcome")
        if self._has("run", "show") and not any(term.has("injector", "producer") for term in self.clause.terms):
            self._use(*(["then"] if len(self.clause.terms) == len(self.clause.tokens) else []))
