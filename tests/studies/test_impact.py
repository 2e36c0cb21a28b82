import pytest

from jutulgpt.agent.reading.rules import read_request
from jutulgpt.checks.planned import planned_case
from jutulgpt.checks.verdict import before_solve
from jutulgpt.interfaces import api
from jutulgpt.ledger.entries import by_key
from jutulgpt.ledger.findings import errors
from jutulgpt.planning.planner import plan
from jutulgpt.studies.impact.ranges import plausible_range
from jutulgpt.studies.impact.surroundings import Surroundings
from jutulgpt.studies.impact.unknowns import unknowns
from tests.conftest import ROOT
from tests.studies.flooded import flooded_row


@pytest.mark.opm
def test_absences_are_varied_and_what_the_user_gave_is_not(tmp_path):
    run = flooded_row(tmp_path)
    assert not {unknown.entry.key for unknown in unknowns(run)} & {e.key for e in run.ledger if e.source == "user"}
    found = api.impact(run, keys=["boundaries.s", "boundaries.top", "curves.entry"])
    assert [effect.key for effect in found.ranking] == ["boundaries.sides", "curves.entry_pressure"]
    assert [value.key for value in found.not_varied] == ["boundaries.top"]
    assert found.summary[0].startswith("Of 3 values") and (found.report.with_suffix("") / "tornado.png").exists()


@pytest.mark.jutuldarcy
def test_the_inherited_fluid_decides_a_script_that_reads_as_fully_specified(tmp_path):
    (run,) = api.run(ROOT / "tests" / "cases" / "scripts" / "fully_specified.jl", out=tmp_path)
    found = api.impact(run)
    assert all(effect.key.startswith("fluid.") and effect.source == "inherited" for effect in found.ranking[:2])
    assert "that you did not give, these three decide the answer" in found.summary[0]


def tried(words, key):
    """Return what `impact` would set for each end of a key's range, in a case that is only planned."""
    ledger = plan(read_request(words).entries, ROOT).ledger
    entry = by_key(ledger)[key]
    case = Surroundings.of(ledger, by_key(ledger)["initial.pressure"].value)
    ends = plausible_range(entry, case).ends(key, entry.value, case)
    return entry.value, [case.with_followers(key, case.bounded(key, end)) for end in ends]


def test_an_unstated_oil_spans_real_oils_and_a_stated_gravity_narrows_it():
    key = "fluid.oil.viscosity"
    assert tried("A waterflood.", key)[1] == [{key: 0.5e-3}, {key: 50e-3}]
    present, (low, high) = tried("A waterflood of 12 API oil at 50 C.", key)
    assert 0.05 < low[key] < present < high[key] < 20 * low[key]


def test_a_depth_takes_its_pressures_along_and_a_stated_well_still_flows():
    _, (shallow, _) = tried("A waterflood.", "grid.top_depth")
    assert shallow["initial.pressure"] == pytest.approx(101e5, rel=0.01)
    assert shallow["wells.PROD.bhp"] < shallow["initial.pressure"]
    _, (low, high) = tried("A waterflood with the injector at 240 bar and the producer at 190 bar.", "initial.pressure")
    assert 190e5 < low["initial.pressure"] < high["initial.pressure"] < 240e5


@pytest.mark.parametrize(
    ("words", "key"),
    [
        ("A waterflood with Sor = 0.55.", "curves.water.residual"),
        ("A waterflood with Swi = 0.65.", "curves.oil.residual"),
        ("A waterflood with Swi = 0.15.", "curves.water.residual"),
        ("A waterflood with hysteresis.", "curves.oil.residual"),
        ("A waterflood with hysteresis and Sor = 0.3.", "curves.trapped_saturation"),
        ("A geothermal doublet, initially at 45 C.", "wells.INJ.temperature"),
    ],
)
def test_a_moved_value_stays_possible_beside_the_others(words, key):
    before = plan(read_request(words).entries, ROOT).ledger
    for values in tried(words, key)[1]:
        moved = [by_key(before)[name].model_copy(update={"value": value}) for name, value in values.items()]
        after = plan([*before, *moved], ROOT)
        assert after.spec, after.findings
        assert not errors(before_solve(planned_case(after.spec, after.arrays, after.ledger), {}, "spec"))
