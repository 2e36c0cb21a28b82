"""`optimize` never recommends controls that break a limit, in the wells or in the rock."""

import pytest

from jutulgpt.errors import UsageError
from jutulgpt.interfaces import api
from jutulgpt.runs.record import Run
from jutulgpt.studies.ensemble.statistics import metric_percentiles
from jutulgpt.studies.optimize.controls import read_controls
from jutulgpt.studies.outcome import Member
from tests.commands import checks, entry
from tests.engines.small_deck import write as write_deck
from tests.studies.floods import TINY, solved

BAR = 1e5
TIGHT = TINY | {"rock.permeability": "20 mD", "injector.rate": "20 m3/day"}


@pytest.fixture(scope="module")
def tight(tmp_path_factory):
    """A flood whose injector runs far above the pressure of any cell."""
    return solved(TIGHT, tmp_path_factory.mktemp("tight"))


def highest_bhp(run):
    return run.result.wells["INJ"].bhp.max()


@pytest.mark.opm
def test_a_wells_own_limit_is_no_control_and_stays_in_force(tmp_path):
    start = solved(TIGHT | {"injector.bhp_limit": "300 bar"}, tmp_path)
    found = api.optimize(start, max_runs=6)
    assert [setting.key for setting in found.controls] == ["wells.INJ.rate", "wells.PROD.bhp"]
    assert (found.failed, found.after > found.before) == (0, True)
    assert highest_bhp(Run(found.optimised_run)) <= 300.01 * BAR
    with pytest.raises(UsageError, match="that well's limit"):
        read_controls(["wells.INJ.bhp"], start)


@pytest.mark.opm
def test_a_decks_limits_are_no_controls(tmp_path):
    (deck,) = api.run(write_deck(tmp_path), out=tmp_path / "runs", engine="opm")
    wells = [parameter.name.split(".")[1] for parameter in read_controls([], deck).parameters]
    assert sorted(wells) == sorted(well.name for well in deck.case.wells)


@pytest.mark.opm
@pytest.mark.parametrize("metric", ["peak_pressure", "peak_pressure_rise", "max_injector_bhp"])
def test_a_limit_on_pressure_holds_in_the_well(tight, metric):
    ceiling = highest_bhp(tight) - 10 * BAR
    bound = ceiling - 200 * BAR if "rise" in metric else ceiling
    assert tight.result.fields["pressure"].max() < ceiling
    found = api.optimize(tight, controls=["wells.INJ.rate"], limits=[f"{metric}<={bound} Pa"], max_runs=8)
    assert ceiling - 5 * BAR < highest_bhp(Run(found.optimised_run)) <= ceiling + BAR * ("rise" in metric)


@pytest.mark.opm
def test_no_generous_limit_lets_the_rock_fracture(tight):
    options = {"controls": ["wells.INJ.rate=x1..x2.5"], "limits": ["peak_pressure<=900 bar"], "max_runs": 10}
    found = api.optimize(tight, objective="recovery", **options)
    best = Run(found.optimised_run)
    assert 305 * BAR < highest_bhp(best) <= 0.16 * BAR * 2010 + BAR
    assert "fracture_pressure" not in checks(best, "warning")


@pytest.mark.opm
def test_a_varied_gravity_takes_the_assumed_viscosity_along(tmp_path):
    stated = {key: value for key, value in TINY.items() if key != "fluid.oil.viscosity"}
    start = solved(stated | {"fluid.oil.api_gravity": 35}, tmp_path)
    (member,) = api.ensemble(start, vary=["fluid.oil.api_gravity=22"]).members
    assert entry(member.open(), "fluid.oil.viscosity").value > 3 * entry(start, "fluid.oil.viscosity").value


def test_a_breakthrough_that_never_came_is_later_than_all_others(tmp_path):
    times = [{"breakthrough_time": 100.0 * n} for n in range(1, 8)] + [{"oil_produced": 1.0}] * 4
    members = [Member(label="", folder=tmp_path, values={}, verdict="valid", metrics=metrics) for metrics in times]
    assert metric_percentiles(members)["breakthrough_time"] == {"P90": 200, "P50": 600}
