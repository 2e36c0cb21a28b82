"""The planner's seam: reading changes nothing, and the inputs that rules declare are the ones that move values."""

import copy
import json
from pathlib import Path

import pytest

from jutulgpt.agent.kept_assumptions import kept_assumptions, kept_in_study
from jutulgpt.ledger.comparison import compare
from jutulgpt.ledger.entries import Entry, by_key
from jutulgpt.ledger.keys import Key
from jutulgpt.ledger.origins import Assumption, Formula, Inference
from jutulgpt.planning import planner, rulebook
from jutulgpt.planning.conflicts import Conflict
from jutulgpt.planning.rulebook import RULES, SHORTHANDS, declaration_of
from jutulgpt.planning.rules import KIND_OF_MODEL, Assumes, declarations
from jutulgpt.planning.validation import unused_statement
from jutulgpt.planning.worksheet import Values, Worksheet
from jutulgpt.spec.keys import CATALOGUE, generic
from jutulgpt.spec.model import Solver
from tests.spec.planned import entries, ledger, planned

FLOOD = "grid.cells = 6, 6, 2"
CO2 = "fluid.system = co2_brine; injector.mass_rate = 0.2 Mt/year"
STORAGE = "schedule.seasonal = true; grid.cells = 7, 7, 3"


def keys_of(found):
    return {entry.key for entry in found if entry.value is not None}


def test_reading_a_value_changes_nothing():
    sheet = Worksheet(entries("injector.rate = 5 m3/d; wells.A.rate = 6 m3/d"), (), declaration_of)
    before = copy.deepcopy(vars(sheet))
    reads = {name: ["injector.rate"] for name in ("stated", "get", "value", "is_override", "cite")}
    reads |= {name: ["wells"] for name in ("under", "mentions", "names")} | {"first": [["wells.A", "injector"], "rate"]}
    reads |= {"every": ["rate"], "ending_in": ["rate"]}
    assert {*reads, "part"} == {name for name in vars(Values) if not name.startswith("_")}
    assert all(getattr(sheet, name)(*arguments) is not None for name, arguments in reads.items())
    with pytest.raises(ValueError, match="max_step"):
        sheet.part(Solver, "solver")
    assert vars(sheet) == before


def test_a_contradiction_is_recorded_and_an_override_settles_it():
    given = entries("grid.nx = 3; grid.dx = 10, 20 m")
    sheet = Worksheet(given, (), declaration_of)
    assert sheet.derive("grid.nx", 2, "the number of grid.dx", "grid.dx") == 3
    (conflict,) = sheet.conflicts
    assert conflict.replacement(by_key(given), ["grid.nx"]).replaced == ["grid.dx"]
    assert conflict.replacement(by_key(given), ["grid.dx"]).replaced == ["grid.nx"]
    assert conflict.replacement(by_key(given), ["grid.nx", "grid.dx"]) is None


def test_validation_finds_a_stated_value_that_rules_only_read(monkeypatch):
    found = []

    def reading(sheet, model):
        sheet.get("well_spacing")
        found.append(unused_statement(sheet, model))
        sheet.accept("well_spacing")

    monkeypatch.setattr(planner, "RULES", (*RULES, reading))
    assert ledger("well_spacing = 100 m")["well_spacing"].value == 100
    assert isinstance(found[0], Conflict) and "only a doublet has a spacing" in found[0].message


def test_a_new_rule_gives_its_entry_inputs_and_decides_what_is_assumed_anew(monkeypatch):
    key = "initial.contact_depth"
    assumes = Assumes(key, sized_to=["rock.porosity"], needs=["grid.top_depth"], described_by=["fluid.oil.grade"])

    @assumes
    def contact(sheet, model):
        sheet.assume(key, model.grid.top_depth + 8, "near the base")

    monkeypatch.setattr(planner, "RULES", (*RULES, contact))
    monkeypatch.setitem(rulebook._DECLARED, key, assumes)
    made = planned(FLOOD)
    assert made.spec.initial.contact_depth == 2008
    assert set(by_key(made.ledger)[key].origin.inputs) == {"rock.porosity", "grid.top_depth"}
    changes = ["rock.porosity", "grid.top_depth", "fluid.oil.grade"]
    assert [key in keys_of(kept_assumptions(made.ledger, [change])) for change in changes] == [True, False, False]
    assert [key in keys_of(kept_in_study(made.ledger, [change])) for change in changes] == [True, True, False]


def test_every_declared_key_exists_and_one_rule_assumes_it():
    declared = [assumes for each in (*SHORTHANDS, *RULES) for assumes in declarations(each)]
    assumed = [key for assumes in declared for key in assumes.keys]
    assert len(set(assumed)) == len(assumed) and set(assumed) <= CATALOGUE.keys()
    inputs = {name for assumes in declared for name in (*assumes.sized_to, *assumes.needs, *assumes.described_by)}
    patterns = {*inputs, *KIND_OF_MODEL} - CATALOGUE.keys()
    assert [name for name in patterns if not any(Key(key).matches(name) for key in CATALOGUE)] == []


def test_every_value_that_a_field_declares_is_assumed():
    text = "fluid.system = geothermal; rock.lognormal = both; schedule.injection_time = 2 years; regions.top.k = 1, 1"
    cases = (text, FLOOD, CO2, "well_test.kind = drawdown")
    found = {generic(e.key): e for each in cases for e in planned(each).ledger if e.source == "assumed"}
    declared = {name: key.assumed for name, key in CATALOGUE.items() if key.assumed and not key.input_only}
    assert len(declared) > 10
    assert {name: found[name].evidence for name in declared} == {name: reason for name, (_, reason) in declared.items()}


@pytest.mark.parametrize(
    ("case", "changes"),
    [
        (FLOOD, "rock.porosity = 0.1; rock.permeability = 1 mD; grid.top_depth = 900 m; grid.thickness = 30 m"),
        (FLOOD, "fluid.oil.api_gravity = 14; curves.wettability = oil_wet; fluid.mobility_ratio = 9"),
        (FLOOD, "injector.rate = 4000 m3/d; producer.bhp = 300 bar; schedule.duration = 1 year; grid.dip = 5 deg"),
        (f"{FLOOD}; targets.pore_volumes_injected = 1", "rock.porosity = 0.1; schedule.duration = 3 years"),
        (f"{FLOOD}; curves.capillary = true; rock.lognormal = both", "rock.permeability = 5 mD; grid.length = 2 km"),
        (CO2, "rock.permeability = 20 mD; fluid.salinity = 0.2; schedule.duration = 3 years; grid.thickness = 9 m"),
        (STORAGE, "initial.pressure = 60 bar; schedule.cycles = 2; fluid.gas.specific_gravity = 0.8"),
        ("fluid.system = geothermal", "initial.temperature = 40 degC; well_spacing = 1500 m; injector.rate = 90 l/s"),
    ],
)
def test_a_value_moves_only_if_one_of_its_inputs_does(case, changes):
    before = planned(case).ledger
    for change in changes.split(";"):
        differences = compare(before, planned(f"{case}; {change}").ledger)
        moved = {difference.key for difference in differences}
        followed = [d for d in differences if d.before and d.after and isinstance(d.after.origin, Formula | Assumption)]
        followed = [d for d in followed if None not in (d.before.value, d.after.value)]
        assert followed, change
        assert [d.key for d in followed if moved.isdisjoint(d.after.origin.inputs)] == [], change


def test_a_follow_up_on_a_stored_plan_takes_the_inputs_from_the_rules():
    stored = [Entry(**entry) for entry in json.loads((Path(__file__).parent / "stored" / "plan.json").read_text())]
    pressure = by_key(stored)["initial.pressure"]
    assert pressure.source == "assumed" and pressure.origin.inputs == ()
    assert pressure in kept_assumptions(stored, ["rock.porosity"])
    assert pressure not in kept_assumptions(stored, ["grid.top_depth"])
    assert kept_assumptions(stored, ["injector.phase"]) == []


def test_a_study_of_the_gravity_drops_a_gravity_that_was_only_inferred():
    degrees = Entry(key="fluid.oil.api_gravity", value=30.0, source="assumed", origin=Inference("Read from 'light'."))
    assert kept_in_study([degrees], ["fluid.oil.specific_gravity"]) == []
    assert kept_in_study([degrees], ["rock.porosity"]) == [degrees]


@pytest.mark.parametrize(
    ("text", "role"),
    [
        ("fluid.oil.viscosity = 3 cP", "unused"),
        ("fluid.oil.api_gravity = 20", "physics"),
        ("fluid.oil.grade = heavy", "physics"),
    ],
)
def test_the_temperature_counts_where_a_fluid_property_has_it_as_an_input(text, role):
    assert ledger(f"fluid.phase = oil; {text}")["initial.temperature"].role == role
