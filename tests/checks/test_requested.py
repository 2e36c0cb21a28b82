"""What the user stated, against the case that a model's script built."""

import numpy as np
import pytest

from jutulgpt.checks.requested import as_requested, has_stated_substance, repair_is_honest, substance
from jutulgpt.engines.case import Features, Period
from jutulgpt.ledger.entries import Entry
from tests.checks.sound import BAR, CASE, DAY, GAS, IJK, INJECT, PRODUCE, RATE, WATER, changed, entry, periods, well


def stated(key, value, unit="1", source="user"):
    return Entry(key=key, value=value, unit=unit, source=source, evidence="the words")


def having(**features):
    return changed(CASE, features=Features(**features))


def demand(words):
    return stated("request.demands.1", words)


def severities(case, *entries):
    return [finding.severity for finding in as_requested(list(entries), case)]


def holding(*entries, case=CASE):
    return changed(case, ledger=[*case.ledger, *entries])


def in_two_periods(later):
    spans = ((0, DAY, INJECT), (DAY, 400 * DAY, later))
    return changed(CASE, periods=[Period(start=a, end=b, controls={"INJ": c, "PROD": PRODUCE}) for a, b, c in spans])


@pytest.mark.parametrize(
    ("key", "built", "other"),
    [
        ("grid.cells", [4, 4, 3], [4, 3, 4]),
        ("grid.nz", 3, 4),
        ("grid.size", [400, 400, 30], [400, 400, 10]),
        ("grid.thickness", 30, 10),
        ("grid.area", 160_000, 10_000),
        ("grid.cell_size", [100, 100], [50, 50]),
        ("grid.top_depth", 2000.0, 1500.0),
        ("grid.structure", "flat", "dome"),
        ("rock.porosity", 0.25, 0.26),
        ("rock.permeability", 2e-13, 1e-13),
        ("rock.permeability", [2e-13] * 3, [2e-13, 5e-14, 2e-13]),
        ("rock.kv_kh", 1, 0.1),
        ("fluid.system", "water_oil", "water_gas"),
        ("fluid.system", "water_oil", "geothermal"),
        ("fluid.oil.viscosity", 5e-3, 2e-3),
        ("fluid.viscosity_ratio", 5, 0.2),
        ("fluid.oil.compressibility", 1e-9, 4e-10),
        ("curves.capillary", False, True),
        ("curves.hysteresis", False, True),
        ("boundaries.sides", "closed", "open"),
        ("initial.state", "hydrostatic", "uniform"),
        ("initial.pressure", 201 * BAR, 250 * BAR),
        ("initial.water_saturation", 0.2, 0.3),
        ("injector.rate", RATE, 2 * RATE),
        ("injector.mass_rate", 1000 * RATE, RATE),
        ("injector.total_rate", RATE, 4 * RATE),
        ("injector.count", 1, 4),
        ("injector.direction", "z", "x"),
        ("producer.bhp", 180 * BAR, 150 * BAR),
        ("producer.cell", [4, 4], [4, 1]),
        ("producer.place", "northeast", "centre"),
        ("wells.PROD.radius", 0.1, 0.2),
        ("schedule.duration", 400 * DAY, 800 * DAY),
        ("schedule.injection_time", 400 * DAY, 200 * DAY),
        ("targets.injected_volume", 40_000, 50_000),
        ("targets.pore_volumes_injected", 1 / 30, 1),
    ],
)
def test_a_stated_value_must_be_the_one_that_was_built(key, built, other):
    assert severities(CASE, stated(key, built)) == []
    assert severities(CASE, stated(key, other)) == ["error"]


def test_derived_values_are_held_and_assumed_ones_are_not():
    assert severities(CASE, stated("grid.thickness", 70, source="derived")) == ["error"]
    assert severities(CASE, stated("grid.thickness", 70, source="assumed")) == []


def test_what_is_absent_does_not_pass_for_a_stated_value():
    rigid = holding(entry("rock.compressibility", None, "inherited"))
    for absent in (
        stated("rock.compressibility", 1e-9),
        stated("injector.bhp_limit", 300 * BAR),
        stated("wells.OTHER.rate", RATE),
        stated("rock.lognormal", "permeability"),
    ):
        assert severities(rigid, absent) == ["error"]


def test_permeability_holds_along_y_too():
    case = changed(CASE, permeability=CASE.permeability * [1, 0.1, 1])
    assert severities(case, stated("rock.permeability", 2e-13)) == ["error"]


def test_a_limit_passes_for_a_stated_pressure_only_beside_a_stated_rate():
    case = changed(CASE, periods=periods(inject=changed(INJECT, limits={"bhp": 300 * BAR})))
    assert severities(case, stated("injector.bhp", 300 * BAR)) == ["error"]
    assert severities(case, stated("injector.bhp", 300 * BAR), stated("injector.rate", RATE)) == []


def test_a_rate_that_holds_for_a_day_is_not_the_stated_rate():
    case, rate = in_two_periods(changed(INJECT, value=RATE / 2)), stated("injector.rate", RATE)
    assert severities(case, rate) == ["error"]
    assert severities(case, rate, demand("then halve it")) == ["warning"]
    assert severities(case, rate, demand("then 50 m3/day"), stated("request.quantities.1", RATE / 2, "m^3/s")) == []


@pytest.mark.parametrize(
    ("words", "case"),
    [
        ("Compositional flow", changed(CASE, physics="compositional")),
        ("a black-oil model", changed(CASE, physics="black_oil")),
        ("add a tracer", having(tracers=True)),
        ("multi-segment wells", having(multisegment_wells=True)),
        ("Instead of a well, use a source term", changed(CASE, periods=periods(has_sources=True))),
        ("one fracture", changed(CASE, permeability=CASE.permeability * np.where(IJK[:, 1:2] == 1, 1e4, 1))),
        ("a deviated well", changed(CASE, wells=[changed(well("INJ", 0), cells=[0, 17, 34])])),
    ],
)
def test_physics_that_was_demanded_must_be_there(words, case):
    assert severities(case, demand(words)) == []
    assert severities(CASE, demand(words)) == ["error"]


@pytest.mark.parametrize("known", [False, None])
def test_physics_that_the_engine_does_not_confirm_is_absent_whatever_the_ledger_says(known):
    case = changed(having(tracers=known), ledger=[entry("wells.INJ.tracers", 1.0)])
    assert severities(case, demand("add a tracer")) == ["error"]


@pytest.mark.parametrize("words", ["remove the tracer", "stay below the fracture pressure", "without diffusion"])
def test_words_that_only_mention_physics_demand_none(words):
    assert severities(CASE, demand(words)) == []


def test_a_number_in_a_demand_is_looked_for_among_those_of_its_unit():
    assert severities(CASE, stated("request.quantities.1", 2e-13, "m^2")) == []
    assert severities(CASE, stated("request.quantities.1", 1e-11, "m^2")) == ["error"]
    assert severities(CASE, stated("request.quantities.1", 120 * DAY, "s")) == ["error"]
    assert severities(CASE, stated("request.quantities.1", 0.7)) == ["warning"]


CAPILLARY = having(capillary_pressure=True)


@pytest.mark.parametrize(
    ("repaired", "lost"),
    [
        (changed(CAPILLARY, report_times=[200 * DAY]), "50% of the schedule"),
        (changed(CAPILLARY, wells=CASE.wells[:1]), "a well"),
        (changed(CAPILLARY, phases=[WATER, GAS]), "the oil phase"),
        (CASE, "capillary pressure"),
    ],
)
def test_a_repair_may_not_ask_less_of_the_solver(repaired, lost):
    (refusal,) = repair_is_honest(substance(CAPILLARY), repaired)
    assert refusal.severity == "error" and lost in refusal.message
    assert not list(repair_is_honest(substance(CASE), CAPILLARY))


def test_a_wrong_viscosity_does_not_free_a_repair_to_drop_physics():
    assert has_stated_substance([stated("fluid.oil.viscosity", 1.0)], CAPILLARY)
    assert not has_stated_substance([stated("curves.capillary", False)], CAPILLARY)
