"""A ledger in sentences, with a record of which entries the sentences fix."""

from collections.abc import Iterable
from typing import Any

from jutulgpt.ledger.entries import Entry, by_key, is_array_summary
from jutulgpt.ledger.keys import Key
from jutulgpt.reporting.declared import declared_sentences, event_sentences
from jutulgpt.reporting.outline import Row, grouped, merged
from jutulgpt.reporting.phrases import BEDS, BORE, COMPLETION, GRID, HYSTERESIS, PATTERNS, SECTIONS, Phrases
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import LONGEST_LIST, counted, entry_text, listed
from jutulgpt.spec.grid import SIDES
from jutulgpt.spec.keys import keys_in


def _labelled(group: str, *absent: str) -> dict[str, str]:
    """Return a phrase for each key of the group that declares a label. Those in `absent` are mentioned if none too."""
    return {
        name: f"{'an' if key.label[0] in 'aeiou' else 'a'} {key.label} of {{}}"
        + (f"|no {key.label}" if name in absent else "")
        for name, key in keys_in(group).items()
        if key.label
    }


def is_spelt_out(value: Any, longest: int) -> bool:
    """Return whether `entry_text` gives all of a value, and not just its range, its start or its hash."""
    if isinstance(value, dict):
        whole = not is_array_summary(value) and "sha256" not in value
        return whole and all(is_spelt_out(item, longest) for item in value.values())
    if isinstance(value, list):
        return len(value) <= longest and all(is_spelt_out(item, longest) for item in value)
    return not (isinstance(value, str) and "sha256" in value)


class Narrative:
    def __init__(self, ledger: Iterable[Entry], units: Units, brief: bool = False) -> None:
        self.entries = {key: entry for key, entry in by_key(ledger).items() if entry.role != "unused"}
        self.units, self.brief = units, brief
        self.fixed: set[str] = set()
        self._mentioned: set[str] = set()

    @property
    def said(self) -> set[str]:
        """The keys that the sentences so far give, in full or in outline."""
        return self.fixed | self._mentioned

    def value(self, key: str) -> Any:
        return self.entries[key].value if key in self.entries else None

    def take(self, key: str) -> Any:
        """Return a value that the caller puts into words of its own, and count it as said."""
        self.fixed.add(key)
        return self.value(key)

    def text(self, key: str, longest: int = LONGEST_LIST) -> str:
        entry = self.entries[key]
        self._mentioned.add(key)
        if is_spelt_out(entry.value, longest):
            self.fixed.add(key)
        text = " ".join(entry_text(entry, self.units, longest).split())
        is_by_layer = key.startswith("rock.") and isinstance(entry.value, list) and "length" not in key
        return f"{text} (by layer)" if is_by_layer else text

    def clauses(self, prefix: str, phrases: Phrases) -> list[str]:
        found = []
        for name, phrase in phrases.items():
            present, _, absent = phrase.partition("|")
            key = f"{prefix}.{name}"
            words = absent if self.value(key) is None else present
            if key in self.entries and words:
                found.append(words.replace("{}", self.text(key)))
        return found

    def sentence(self, lead: str, prefix: str, phrases: Phrases) -> list[str]:
        clauses = self.clauses(prefix, phrases)
        return [f"{lead} {listed(clauses)}."] if clauses else []

    def names(self, prefix: str) -> list[str]:
        """Return the names of the wells, regions, phases or periods under a key."""
        rests = (key.removeprefix(f"{prefix}.") for key in self.entries if key.startswith(f"{prefix}."))
        return list(dict.fromkeys(rest.partition(".")[0] for rest in rests if "." in rest))

    def paragraphs(self) -> dict[str, str]:
        """Return the text under each heading. What has no sentence of its own is told from its declaration."""
        parts = {
            "Grid and rock": self._grid() + self._rock(),
            "Fluids": self._fluids() + self._curves(),
            "Initial and boundary conditions": self._initial() + self._boundaries(),
            "Wells and schedule": self._wells() + self._schedule() + event_sentences(self),
        }
        uncounted = self._uncounted()
        placed = {"events", *(section for sections in SECTIONS.values() for section in sections)}
        others = {Key(key).section for key in self.entries} - placed
        for title, sections in (SECTIONS | {"Further settings": others}).items():
            parts[title] = parts.get(title, []) + declared_sentences(self, sections)
        parts["Permit and economics"] += uncounted
        if self.value("question"):
            parts = {"Question": [f"The question is: {self.text('question')}"]} | parts
        return {title: " ".join(sentences) for title, sentences in parts.items() if sentences}

    def _uncounted(self) -> list[str]:
        """Return a sentence that names the prices and costs which are zero, and count them as said."""
        zeros = {f"economics.{name}": key.label for name, key in keys_in("economics").items() if key.label}
        zeros = {key: label for key, label in zeros.items() if self.value(key) == 0}
        self.fixed |= set(zeros)
        return [f"These are zero: the {listed(list(map(str, zeros.values())))}."] if zeros else []

    def inherited(self, most: int) -> list[str]:
        """Return a sentence with the inherited physical values that are not yet said, the weightiest first."""
        left = [e for e in grouped(self.entries.values()).get("inherited", []) if e.key not in self.fixed]
        rows = merged((Row(entry.key, self.text(entry.key), "", "") for entry in left[:most]), most_unlike=most)
        values = "; ".join(f"{row.key}: {row.value}" for row in rows)
        return [f"The simulator also supplied {values}{'; and more' if len(left) > most else ''}."] if rows else []

    def _grid(self) -> list[str]:
        said = self.sentence("The grid", "grid", GRID)
        if (structure := self.value("grid.structure")) in ("dip", "dome", "anticline"):
            shape = {"dip": "dip along x", "dome": "form a dome", "anticline": "form an anticline"}[structure]
            said += self.sentence(f"Its layers {shape}", "grid", {"relief": "with a relief of {}"})
            self.take("grid.structure")
        elif structure == "flat" and self.value("grid.file") is None:
            self.fixed |= {"grid.structure", "grid.relief"}
            said.append("Its layers are flat.")
        if isinstance(layers := self.value("grid.layer_cells"), list) and len(layers) > 1:
            said.append(f"From the top, its {len(layers)} layers are {self.text('grid.layer_cells')} cells thick.")
        return said

    def _rock(self) -> list[str]:
        said = self.sentence("The rock has", "rock", _labelled("rock", "compressibility"))
        random = _labelled("rock.heterogeneity") | {"correlation_length": "correlation lengths of {}"}
        said += self.sentence("These are the means of lognormal fields with", "rock.heterogeneity", random)
        said += self.sentence("It does not vary", "rock", {"heterogeneity": "|at random within a layer"})
        said += self.sentence("Its grains have", "rock.thermal", _labelled("rock.thermal"))
        if self.take("rock.thermal.confining_beds"):
            said += self.sentence("The beds above and below conduct heat to it, and have", "rock.thermal", BEDS)
        for name in self.names("regions"):
            span = {axis: f"first and last {axis} ({{}})" for axis in "ijk"}
            said += self.sentence(f"The region {name} has", f"regions.{name}", span | _labelled("rock"))
            said += self.sentence(
                "It has", f"regions.{name}.curves", {"entry_pressure": _labelled("curves")["entry_pressure"]}
            )
        return said

    def _fluids(self) -> list[str]:
        said = []
        for phase in (name for name in self.names("fluid") if name in ("water", "oil", "gas")):
            said += self.sentence(f"The {phase} has", f"fluid.{phase}", _labelled(f"fluid.{phase}"))
            if self.value(f"fluid.{phase}.pvt.pressure"):
                said.append("A table gives its density and viscosity at other pressures.")
            if self.value(f"fluid.{phase}.compressibility") is None:
                said.append(f"The compressibility of the {phase} is not one number: tables or correlations give it.")
        said += self.sentence("The", "fluid", {"reference_pressure": "reference pressure for these is {}"})
        if (redissolves := self.take("fluid.redissolution")) is not None:
            said.append(f"Free gas {'can' if redissolves else 'cannot'} dissolve in the oil again.")
        return said + self.sentence("The water has", "fluid", _labelled("fluid"))

    def _curves(self) -> list[str]:
        parameters = {name: f"{key.label} {{}}" for name, key in keys_in("curves.water").items()}
        corey = [
            f"{listed(clauses)} for {phase.replace('_in_', ' against ')}"
            for phase in ("water", "oil", "gas", "oil_in_gas")
            if (clauses := self.clauses(f"curves.{phase}", parameters))
        ]
        said = [f"The relative permeabilities are Corey curves, with {'; '.join(corey)}."] if corey else []
        tables = ("curves.table.", "deck.SWOF", "deck.SWFN")
        if not corey and any(key.startswith(tables) and entry.value for key, entry in self.entries.items()):
            said.append("The relative permeabilities are tabulated.")
        if any(key.startswith("curves.gas_table.") and entry.value for key, entry in self.entries.items()):
            said.append("The relative permeabilities of gas and oil against each other are tabulated.")
        if model := self.take("fluid.three_phase_model"):
            said.append(f"Where three phases flow, the oil's follows the model '{model}'.")
        phrases = _labelled("curves") | HYSTERESIS
        if corey and self.value("curves.capillary_pressure") is None:
            phrases["entry_pressure"] += "|no capillary pressure"
        clauses = list(dict.fromkeys(self.clauses("curves", phrases)))
        return said + ([f"The model has {listed(clauses)}."] if clauses else [])

    def _initial(self) -> list[str]:
        phrases = _labelled("initial") | {"contact_depth": "a water contact at {}"}
        if (state := self.take("initial.state")) == "hydrostatic" and self.value("initial.datum_depth") is not None:
            phrases["pressure"] = f"a hydrostatic pressure of {{}} at a depth of {self.text('initial.datum_depth')}"
        elif state in ("hydrostatic", "uniform"):
            phrases["pressure"] = f"a {state} pressure of {{}}"
        if self.value("initial.temperature_gradient"):
            phrases["temperature_gradient"] = "a temperature gradient of {}"
        return self.sentence("The model starts with", "initial", phrases)

    def _boundaries(self) -> list[str]:
        keys = [f"boundaries.{side}" for side in SIDES]
        states = [self.value(key) for key in keys]
        if None in states and self.value("boundaries.sides") == "closed" and "open" not in states:
            self.take("boundaries.sides")
            return ["All boundaries are closed."]
        if None in states:
            return self.sentence(
                "The model has", "boundaries", {"open": "|no open boundary", "aquifers": "|no aquifer"}
            )
        self.fixed.update(keys)
        if opened := [side for side, state in zip(SIDES, states, strict=True) if state == "open"]:
            others = "; the others are closed" if "closed" in states else ""
            return [f"The boundaries at {listed(opened)} are open{others}."]
        self.fixed |= {f"boundaries.{name}" for name in ("open", "aquifers") if not self.value(f"boundaries.{name}")}
        return ["All boundaries are closed."]

    def _control(self, prefix: str) -> str:
        kind, control = self.take(f"{prefix}.kind"), self.take(f"{prefix}.control")
        phase = self.take(f"{prefix}.phase")
        if "shut" in (kind, control) or kind is None:
            return "shut" if kind or control else "controlled as the program states"
        fluid = f" {phase}" if phase in ("water", "oil", "gas") else ""
        phrases = _labelled("wells.*", "bhp_limit")
        if control == "bhp":
            del phrases["bhp_limit"]
        if control == "rate":
            self.take(f"{prefix}.bhp")  # It only repeats the limit.
            del phrases["bhp"]
        clauses = self.clauses(prefix, phrases)
        doing = f"injecting{fluid}" if kind == "injector" else f"producing{fluid if control == 'rate' else ''}"
        return f"{doing} with {listed(clauses)}" if clauses else doing

    def _grouped_controls(self, prefix: str) -> list[str]:
        alike: dict[str, list[str]] = {}
        for name in self.names(prefix):
            alike.setdefault(self._control(f"{prefix}.{name}"), []).append(name)
        return [
            f"{listed(names) if len(names) <= 6 or not self.brief else counted(len(names), 'well')} "
            f"{'is' if len(names) == 1 else 'are each'} {doing}"
            for doing, names in alike.items()
        ]

    def _wells(self) -> list[str]:
        if not (wells := self.names("wells")):
            return ["There are no wells."] if "schedule.duration" in self.entries else []
        pattern = self.take("pattern")
        article = "an" if str(pattern).startswith("inverted") else "a"
        layout = f", in {article} {PATTERNS[pattern]} pattern" if pattern in PATTERNS else ""
        said = [f"The model has {counted(len(wells), 'well')}{layout}."]
        is_staged = any(self.value(f"wells.{name}.start") for name in wells)
        said.append(f"{'Once drilled' if is_staged else 'At the start'}, {'; '.join(self._grouped_controls('wells'))}.")
        for name in () if self.brief else wells:
            if self.value(f"wells.{name}.heel") and self.value(f"wells.{name}.toe"):
                phrases = COMPLETION
                if self.value(f"wells.{name}.path"):
                    phrases = {"path": "along a path whose points have the x, y and depth {},"} | BORE
                    self.take(f"wells.{name}.direction")
                said.append(f"{name} is perforated {' '.join(self.clauses(f'wells.{name}', phrases))}.")
        return said

    def _schedule(self) -> list[str]:
        said = []
        for name in self.names("schedule.periods"):
            prefix = f"schedule.periods.{name}"
            if self.value(f"{prefix}.duration") is not None:
                changes = "; ".join(self._grouped_controls(f"{prefix}.wells")) or "the wells are as at the start"
                repeats = ", which repeats," if self.take(f"{prefix}.cyclic") else ""
                said.append(
                    f"The period '{name}'{repeats} lasts {self.text(f'{prefix}.duration')}, in which {changes}."
                )
        cycles = {"cycles": "in {} cycles"} if self.value("schedule.cycles") != 1 else {}
        if not cycles:
            self.take("schedule.cycles")
        clauses = self.clauses("schedule", {"duration": "{}", **cycles})
        said += [f"The simulation covers {' '.join(clauses)}."] if clauses else []
        return said + self.sentence("In all,", "targets", {"pore_volumes_injected": "the pore volumes injected are {}"})
