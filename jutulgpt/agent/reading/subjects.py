"""What a quantity is about: the part of the model and the phase, named beside it or carried over from earlier words.

A subject that is carried over a comma or a full stop is "weak": the roles for which it could be the wrong one, such
as a pressure that may be a well's or the reservoir's, do not accept it.
"""

from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from jutulgpt.agent.reading.clauses import WELLS, Clause, Window
from jutulgpt.agent.reading.grouping import OWNERS, PHASES, PROPERTIES, UNITLESS
from jutulgpt.agent.reading.layout import Sentence
from jutulgpt.agent.reading.roles import cues_of
from jutulgpt.agent.reading.tokens import Term

FLOWS = ("m^3/s", "kg/s", "PV/s", "PV", "kg", "m^3")
STATES = ("Pa", "K")
SUBJECTS = OWNERS | {"flood", "depletion"}
OF_SUBJECT = SUBJECTS | {"plural", "numbered", "first", "second", "third", "last"}
RESERVOIR = Term(0, 0, "", frozenset({"reservoir"}))
TIGHTEST_RESERVOIR, LOOSEST_SEAL = 1e-16, 9e-15
"""m², about 0.1 and 10 mD. Only between them may a permeability be either's."""
PLACES = ("corner", "centre", "end", "middle", "top", "bottom")
ANOTHER_WELL = ("the other well", "the second well")


def well_kind(term: Term) -> set[str]:
    return set(term.tags & WELLS) or ({"injector"} if term.has("flood") else set())


@dataclass
class Thread:
    """What the words so far were about."""

    only_well: str | None
    """The kind of well, where the whole request names one kind."""
    owner: Term | None = None
    link: str = "none"
    """The loosest step since the owner was named: none, with, and, comma or stop."""
    is_topic: bool = False
    """Whether the owner heads a list, as in "Injector: 100 m3/d, 300 bar"."""
    well: Term | None = None
    phase: Term | None = None
    phase_holds: bool = False
    phase_is_topic: bool = False
    """Whether the phase heads a list, as in "Oil: 5 cP, exponent 3"."""
    follows_comma: bool = False
    idle: set[str] = field(default_factory=set)
    """The kinds of well that were named and have no control yet."""
    announced: list[Term] = field(default_factory=list)
    """Properties that the next numbers may belong to."""
    is_measured: bool = False
    owners_seen: int = 0
    is_horizontal: bool = False

    def begin(self, sentence: Sentence) -> None:
        first = next((token for token in sentence.tokens if not isinstance(token, Term) or token.tags), None)
        if isinstance(first, Term) and first.has("pronoun") and len(self.idle) < 2:
            self.link, self.announced = "with", []
            return
        self.idle = set() if len(self.idle) > 1 else self.idle
        self.well = self.well if self.well and well_kind(self.well) & self.idle else None
        is_awaited = self.owner is not None and self.owner.has("well") and bool(well_kind(self.owner) & self.idle)
        self.owner = self.owner if is_awaited else None
        self.link, self.is_topic, self.phase, self.owners_seen = "stop", False, None, 0
        self.idle = set()
        self._under(sentence.heading)

    def _under(self, heading: list[Term]) -> None:
        self.announced = [term for term in heading if term.tags & PROPERTIES or term.has("initial")]
        tagged = [term for term in heading if term.tags - {"label", "bracket", "plural"}]
        owners = [term for term in tagged if term.tags & SUBJECTS]
        if owners and len({kind for term in owners for kind in well_kind(term)}) < 2:
            self.owner, self.well = owners[-1], owners[-1] if well_kind(owners[-1]) else None
            self.is_topic = tagged[-1] is owners[-1] and (len(tagged) == 1 or not owners[-1].tags <= WELLS | {"flood"})
        if tagged and tagged[-1].tags & PHASES:
            self.phase, self.phase_holds, self.phase_is_topic = tagged[-1], True, True

    def enter(self, clause: Clause) -> None:
        self.follows_comma = clause.link is not None and clause.link.has("comma")
        if clause.link:
            order = ["none", "with", "and", "comma", "stop"]
            step = next((name for name in ("with", "and") if clause.link.has(name)), "comma")
            self.link = max(self.link, step, key=order.index)
            if not self.phase_holds and step != "with":
                self.phase = None

    def hear(self, terms: list[Term], is_measured: bool = False) -> None:
        """Take note of words, once any quantity that they belong to has its role."""
        for term, following in zip(terms, [*terms[1:], None], strict=False):
            is_label = following is not None and following.has("label", "bracket")
            if term.tags & SUBJECTS and not self._is_place(term, terms):
                self.owner, self.link, self.is_topic, self.is_measured = term, "none", is_label, is_measured
                self.owners_seen += 1
                if kinds := well_kind(term):
                    self.well, self.is_horizontal = term, any(other.has("horizontal") for other in terms)
                    self.idle |= kinds
            if term.tags & PHASES:
                is_alone = not any(t.tags & (WELLS | PHASES | {"flood"}) for t in terms if t is not term)
                self.phase, self.phase_holds = term, is_label or (is_alone and not is_measured)
                self.phase_is_topic = is_label
            if term.tags & PROPERTIES:
                self.announced = [other for other in self.announced[-3:] if other.unused] + [term]

    def assigned(self, key: str, window: Window) -> None:
        kind, _, name = key.partition(".")
        if kind in WELLS and ("rate" in name or "bhp" in name):
            self.idle.discard(kind)
        self.is_measured = self.is_measured or kind == "regions"
        self.phase_holds = key.startswith("fluid.") or (self.phase_holds and kind in ("curves", "initial"))
        is_own_part = self.owner is not None and self.owner.has("layer", "cell")
        if kind in ("rock", "initial", "grid") and not (is_own_part and key != "grid.top_depth"):
            is_beside_well = any(term.tags & WELLS for term in window.terms)
            self.owner, self.link, self.is_topic = RESERVOIR, "stop" if is_beside_well else "none", False

    @staticmethod
    def _is_place(term: Term, terms: list[Term]) -> bool:
        """In "the corner of the reservoir", the reservoir is not what is being spoken of."""
        index = terms.index(term)
        return (
            term.has("reservoir", "cell")
            and any(t.has(*PLACES) for t in terms[max(index - 3, 0) : index])
            and any(t.tags & WELLS for t in terms[:index])
        )

    def context(self, window: Window) -> tuple[set[str], list[Term]]:
        """The tags that hold for a quantity, and the terms from outside its window that gave some of them."""
        tags = {tag for term in window.terms for tag in term.tags} - OF_SUBJECT - PHASES
        tags |= self._phase(window) | self._subject(window)
        is_named = any(tag in cues_of(window.kind) for tag in tags & PROPERTIES)
        is_item = any(term.tags & PHASES or term.layer or term.has("top", "middle", "bottom") for term in window.terms)
        carried = [
            term
            for term in self.announced
            if term.tags & cues_of(window.kind) - OF_SUBJECT - PHASES
            and (term.has("initial") or not is_named)
            and (term.unused or self.link == "stop" or (is_item and term.tags & UNITLESS))
        ]
        carried = [term for term in carried if not term.tags & PROPERTIES] + [
            t for t in carried if t.tags & PROPERTIES
        ][:1]
        return tags | {tag for term in carried for tag in term.tags - OF_SUBJECT - PHASES}, carried

    def _phase(self, window: Window) -> set[str]:
        # In "water (1010 kg/m3, 0.6 cP) displaces oil", the oil comes too late.
        after = takewhile(lambda term: term.text != ")" and not term.has("flood"), window.after)
        terms = [term for term in (*window.before, *after) if term.text not in ("of", "the", "is", "for")]
        named = [term for term in terms if term.tags & PHASES]
        if len({term.tags & PHASES for term in named}) > 1:
            cues = [n for n, term in enumerate(terms) if term.tags & PROPERTIES]
            beside = [term for n, term in enumerate(terms) if term in named and {n - 1, n, n + 1} & set(cues)]
            named = beside or [term for term in window.described if term in named]
            if len({term.tags & PHASES for term in named}) != 1:
                return {"water", "oil", "gas"}
        if not named and any(term.has("fluids", "both") for term in terms):
            return set()
        # In "water 0.5 cP, oil 2 cP, Corey exponents of 3", the exponents are not the oil's alone.
        is_of_both = any(t.has("exponent", "residual", "endpoint") and t.text.endswith("s") for t in terms)
        is_of_both |= any(t.has("exponent") for t in terms) and self.follows_comma and not self.phase_is_topic
        phase = named[0] if named else None if window.kind in STATES or is_of_both else self.phase
        return set(phase.tags & PHASES) if phase else set()

    def _subject(self, window: Window) -> set[str]:
        """Return the tags of the part of the model that a quantity is about."""
        own = [term for term in window.terms if term.tags & SUBJECTS and not self._is_place(term, window.terms)]
        kinds = {kind for term in own for kind in term.tags & WELLS}
        is_bhp = any(term.has("bhp", "by_pressure") for term in window.terms)
        if window.kind == "Pa" and not kinds and self._is_another_well(window):
            return {"well", "weak"}
        is_of_rock = any(term.has("reservoir", "rock") for term in [*window.terms, self.owner or RESERVOIR])
        if window.kind in ("m^3", "kg") and is_of_rock and not kinds:
            return set()
        if window.kind in FLOWS or window.kind in ("bare cell", "bare span") or is_bhp:
            return kinds or self._well_of_control(window, own, is_bhp)
        if window.kind not in STATES and any(term.text in ("a", "an") for term in window.before[-1:]):
            # In "two wells in a 600 m square", the size is not the wells'.
            own = [t for t in own if not (t.has("well") and t in window.before)]
            if not own and not any(term.has("length") for term in window.terms):
                return set()
        # In "one producer at 150 bar in an oil reservoir", the count has taken the well's name.
        is_wells = window.kind in STATES and self.link == "none" and self.owner is not None and self.owner.has("well")
        if not own or (is_wells and not any(t.tags & WELLS or t in window.before + window.described for t in own)):
            return self._carried(window)
        return self._named_subject(window, own, kinds)

    def _well_of_control(self, window: Window, own: list[Term], is_bhp: bool) -> set[str]:
        """Return the kinds of well that a rate, a cell or a bottom-hole pressure is for, where it names none."""
        carried = self._carried_well(own, is_bhp)
        is_oil_rate = any(a.has("oil") and b.has("rate") for a, b in pairwise(window.before))
        if is_oil_rate and not carried:
            return {"producer"}
        is_water = any(term.has("water") for term in window.terms) and self.link not in ("none", "with")
        return set() if is_water and carried == {"producer"} and not self.is_topic else carried

    def _named_subject(self, window: Window, own: list[Term], kinds: set[str]) -> set[str]:
        """Return the tags of the nearest of the subjects `own` that are named beside a quantity."""
        chosen = window.without([t for t in window.terms if t.tags & SUBJECTS and t not in own], window.quantity)
        term = chosen.nearest(OWNERS) or own[0]
        tags = set(term.tags & OF_SUBJECT)
        if term.has("well") and not term.tags & WELLS:
            tags |= kinds or (set() if window.kind not in STATES else self._carried_well(own, True))
        if window.kind not in STATES:
            return tags
        tags |= self._clashes(window, own, term)
        return (tags - {"depletion"}) | ({"flood"} if "depletion" in tags else set())

    @staticmethod
    def _clashes(window: Window, own: list[Term], term: Term) -> set[str]:
        """Return the tags that mark a pressure or a temperature which may belong to another subject than `term`."""
        earlier = [other for other in own if other in window.before and other is not term and other.tags & OWNERS]
        is_new = term.has("reservoir") and any(t.text in ("a", "an") and t.start < term.start for t in window.before)
        differs = any(other.tags & WELLS != term.tags & WELLS for other in earlier) and not is_new
        if differs or (term.has("reservoir") and term.tags & WELLS):
            return {"clash"} | ({"clash_noun"} if any(other.has("well") for other in earlier) else set())
        return set()

    def _is_another_well(self, window: Window) -> bool:
        """In "inject 60 m3/day in one corner and hold the far one at 170 bar", the pressure is not the injector's."""
        has_control = self.well is not None and not well_kind(self.well) & self.idle
        return has_control and any(term.has("opposite") or term.text in ANOTHER_WELL for term in window.terms)

    def _carried_well(self, own: list[Term], is_bhp: bool) -> set[str]:
        if not is_bhp and any(term.has("flood") for term in own):
            return {"injector"}
        if self.well is None or (is_bhp and self.well.has("flood")):
            return {self.only_well} if self.only_well else set()
        kinds = well_kind(self.well)
        is_loose = self.owner is not self.well or (self.link in ("comma", "stop") and not self.is_topic)
        others = self.idle - kinds
        return set() if is_loose and others and (is_bhp or kinds == {"producer"}) else kinds

    def _carried(self, window: Window) -> set[str]:
        owner, words = self.owner, {tag for term in window.terms for tag in term.tags}
        if owner is None:
            return set()
        tags = set(owner.tags & OF_SUBJECT)
        if owner.has("cell"):
            return tags if self._is_of_cells(window, words) else set()
        if self.is_topic:
            return tags
        if owner.has("caprock"):
            return (
                tags
                if self.link == "none" or (self.owners_seen == 1 and self.is_measured)
                else self._past_caprock(window)
            )
        if owner.has("layer"):
            is_firm = self.link in ("none", "with") or "each" in words or owner.layer or window.quantity.shape == "list"
            return tags if is_firm else tags | {"weak"}
        if owner.has("reservoir"):
            is_awaited = self.well is not None and self.well.has("well") and bool(self.idle) and owner is RESERVOIR
            return {"reservoir"} | ({"weak"} if self.link == "stop" or is_awaited else set())
        return self._carried_from_well(owner, window, words)

    def _past_caprock(self, window: Window) -> set[str]:
        """After "under a 20 m caprock," a porosity may be the seal's or the reservoir's."""
        if not self.is_measured and self.link != "with":
            return set()
        permeability = window.quantity.numbers[0].value if window.kind == "m^2" else None
        if any(term.has("entry_pressure") for term in window.terms) or (permeability or 1) < TIGHTEST_RESERVOIR:
            return {"caprock"}
        return set() if (permeability or 0) > LOOSEST_SEAL else {"caprock_or_not"}

    def _carried_from_well(self, owner: Term, window: Window, words: set[str]) -> set[str]:
        tags = set(owner.tags & OF_SUBJECT)
        if window.kind not in STATES:
            is_its = (
                self.link == "none"
                or words & {"radius", "diameter", "skin"}
                or (self.link == "with" and "length" in words)
            )
            if "length" in words and owner.has("well") and not is_its and self.link != "stop":
                return tags | (set() if self.is_horizontal else {"weak"})
            return tags - (set() if window.kind == "m" else {"well"}) if is_its else set()
        if "initial" in words or not owner.tags & OWNERS:
            return (
                {"weak"}
                if self.link in ("none", "with") and "initial" not in words and not words & PROPERTIES
                else set()
            )
        if window.kind == "K" and not owner.has("injector"):
            return set()
        is_named = bool(words & PROPERTIES)
        is_alone = owner.has("well") and not self.idle - well_kind(owner)
        is_firm = self.link in ("none", "with") or (
            not is_named and (self.link == "and" or (self.link == "comma" and is_alone))
        )
        if not tags & WELLS and self.only_well:
            tags.add(self.only_well)
        return tags if is_firm else tags | {"weak"}

    def _is_of_cells(self, window: Window, words: set[str]) -> bool:
        if self.owner is not None and self.owner.has("x", "y", "z"):
            return False
        if "each" in words:
            return True
        joins = {term.text for term in window.before} - {"a", "the"}
        return (
            self.link == "none" and bool(joins) and joins <= {"of", "size", "sized", "measuring", "are", "that", "is"}
        )

    def layer(self, window: Window) -> int | None:
        """The one layer that a quantity is for."""
        term = window.nearest(frozenset({"layer"})) or (None if window.nearest(OWNERS | {"everywhere"}) else self.owner)
        if term is None or term.layer is None:
            return None
        term.unused.clear()
        return term.layer
