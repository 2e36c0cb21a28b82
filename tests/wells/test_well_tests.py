"""Well tests against the line source, its images, and van Everdingen and Hurst's well with storage."""

import itertools
import math
from pathlib import Path

import numpy as np
import pytest
from scipy.special import exp1, k0, k1

from jutulgpt.checks import well_tests as checks
from jutulgpt.engines.registry import engine_named
from jutulgpt.errors import UnclearError
from jutulgpt.ledger.entries import by_key
from jutulgpt.planning.planner import plan
from jutulgpt.reporting import well_test_words
from jutulgpt.reporting.drawing.style import png
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.well_tests import figure
from jutulgpt.runs.exports import well_columns
from jutulgpt.runs.metrics import metrics
from jutulgpt.runs.transients import transients
from jutulgpt.runs.well_tests import interpret, measure
from jutulgpt.spec.assignments import parse_block, write_block
from jutulgpt.spec.timeline import timeline
from tests.engines import solving
from tests.spec.planned import BAR, DAY, MD, entries, planned

CASES = Path(__file__).parents[1] / "cases" / "work"
ENGINES = [pytest.param("opm", marks=pytest.mark.opm), pytest.param("jutuldarcy", marks=pytest.mark.jutuldarcy)]
HOUR, FOOT, PSI, BARREL = 3600.0, 0.3048, 6894.757, 0.158987295

# The values of well_test.yaml.
RATE, RADIUS, SKIN, INITIAL = 500 * 1.25 * BARREL / DAY, 0.35 * FOOT, 3.0, 4000 * PSI
SLOPE = RATE * 1.2e-3 / (4 * math.pi * 50 * MD * 40 * FOOT)
DIFFUSIVITY = 50 * MD / (0.2 * 1.2e-3 * 1.5e-5 / PSI)


def case(name, **values):
    return solving.planned(CASES / f"{name}.yaml", {key.replace("__", "."): value for key, value in values.items()})


def line_source(times, distance=RADIUS, skin=SKIN):
    return np.where(times > 0, SLOPE * (exp1(distance**2 / (4 * DIFFUSIVITY * np.maximum(times, 1e-9))) + 2 * skin), 0)


def with_storage(times, storage):
    """The drawdown of a well of finite radius with skin and storage, inverted from Laplace space by Stehfest's rule."""
    f = math.factorial
    weights = [
        (-1) ** i
        * sum(
            j**6 * f(2 * j) / (f(6 - j) * f(j) * f(j - 1) * f(i - j) * f(2 * j - i))
            for j in range((i + 1) // 2, min(i, 6) + 1)
        )
        for i in range(1, 13)
    ]
    s = np.arange(1, 13) * math.log(2) / np.maximum(times, 1e-3)[:, None]
    x = RADIUS * np.sqrt(s / DIFFUSIVITY)
    sandface = 2 * SLOPE / RATE * (k0(x) / (x * k1(x)) + SKIN)
    return np.where(times > 1e-3, RATE * s[:, 0] * ((sandface / (s * (1 + storage * s * sandface))) @ weights), 0)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_build_up_follows_the_line_source_and_gives_back_the_rock(solve, engine):
    test = case("well_test")
    solved = solve(test, engine)
    times, drawdown = solved.result.times, INITIAL - solved.result.wells["PROD"].bhp
    exact = line_source(times) - line_source(times - 2 * DAY - 1e-3)
    flowing, shut = (times > 120) & (times < 2.00001 * DAY), times > 2 * DAY + 300
    assert drawdown[flowing] == pytest.approx(exact[flowing], rel=0.01)
    assert drawdown[shut] == pytest.approx(exact[shut], abs=0.01 * exact.max())

    found = measure(solved)
    assert found["test_permeability"] == pytest.approx(50 * MD, rel=0.01, abs=0)
    assert found["test_skin"] == pytest.approx(SKIN, abs=0.15)
    assert found["test_slope"] == pytest.approx(162.6 * 500 * 1.25 * 1.2 / (50 * 40) * PSI, rel=0.01)
    assert "test_boundary_distance" not in found
    assert found["test_extrapolated_pressure"] == pytest.approx(INITIAL, abs=0.2 * BAR)
    table = well_columns(solved.case, solved.result)
    assert np.isfinite(table["bhp (bar)"]).all()
    assert ((table["time (day)"] > 2.0002) & (table["time (day)"] < 2.01)).sum() > 3

    assert "permeability of 50" in next(well_test_words.sentences(solved, Units(test.ledger)))
    drawn = figure(solved, Units(test.ledger))
    assert [axes.get_title("left") for axes in drawn.axes] == ["Log-log plot", "Horner plot"]
    assert png(drawn)

    solved.result.wells["PROD"].control[-1] = "shut"
    assert [finding.check for finding in checks.gauge_reads(test.spec, solved.result)] == ["shut_in_pressure"]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_sealing_fault_doubles_the_derivative(solve, engine):
    test = case(
        "well_test",
        well_test__boundary="sealing fault",
        well_test__boundary_distance="60 m",
        well_test__flow_time="20 days",
        well_test__shut_in_time="none",
    )
    solved = solve(test, engine)
    analysis = interpret(solved)
    period = analysis.analysed
    exact = line_source(period.elapsed) + line_source(period.elapsed, 120.0, 0.0)
    assert period.change[3:] == pytest.approx(exact[3:], rel=0.015)
    assert period.derivative[-2] == pytest.approx(2 * SLOPE, rel=0.03)
    assert measure(solved)["test_permeability"] == pytest.approx(50 * MD, rel=0.03, abs=0)
    assert measure(solved)["test_boundary_distance"] == pytest.approx(60, rel=0.08)
    assert "One sealing boundary would double it" in list(well_test_words.sentences(solved, Units()))[-1]


@pytest.mark.opm
def test_the_doubled_level_beside_a_fault_is_not_read_as_radial_flow(solve):
    solved = solve(case("well_test", well_test__boundary="sealing fault", well_test__boundary_distance="3 m"))
    assert list(measure(solved)) == ["test_flowing_pressure"]
    assert interpret(solved).look_alike.permeability == pytest.approx(25 * MD, rel=0.05, abs=0)
    assert "halves the reading" in next(well_test_words.sentences(solved, Units()))
    assert not {"oil_in_place", "recovery_factor"} & set(metrics(solved.case, solved.result, solved.ledger.values()))


@pytest.mark.opm
def test_a_fall_off_gives_back_a_negative_skin(solve):
    found = measure(solve(case("w49")))
    assert found["test_permeability"] == pytest.approx(90 * MD, rel=0.03, abs=0)
    assert found["test_skin"] == pytest.approx(-1.5, abs=0.15)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_multi_rate_gas_test_is_read_in_pseudo_pressure(solve, engine):
    test = planned(
        "fluid.phase = gas; well_test.rates = 4, 8, 12 MMscf/d; well_test.flow_time = 8 h; grid.thickness = 12 m;"
        "rock.permeability = 8 mD; rock.porosity = 0.15; initial.pressure = 200 bar; producer.skin = 2;"
        "well_test.shut_in_time = 1 day"
    )
    solved = solve(test, engine)
    found = measure(solved)
    assert found["test_flowing_pressure"] < 160 * BAR
    assert found["test_permeability"] == pytest.approx(8 * MD, rel=0.03, abs=0)
    assert found["test_skin"] == pytest.approx(2, abs=0.4)


@pytest.mark.opm
def test_a_test_above_connate_water_reads_the_effective_permeability_and_says_so(solve):
    test = planned(
        "fluid.system = water_gas; well_test.rate = 2 MMscf/d; well_test.flow_time = 8 h; grid.thickness = 12 m;"
        "rock.permeability = 10 mD; initial.water_saturation = 0.3; curves.gas.endpoint = 0.7; grid.nz = 1"
    )
    solved = solve(test)
    assert measure(solved)["test_permeability"] == pytest.approx(7 * MD, rel=0.03, abs=0)
    assert next(well_test_words.sentences(solved, Units())).endswith("relative permeability of 0.7 from `curves`.")


@pytest.mark.opm
def test_a_build_up_in_live_oil_counts_the_dissolved_gas_in_the_volume_factor(solve):
    test = planned(
        "well_test.rate = 60 m3/d; well_test.flow_time = 6 h; well_test.shut_in_time = 6 h; grid.nz = 1;"
        "well_test.step_growth = 0.25; fluid.system = black_oil; fluid.oil.bubble_point = 120 bar;"
        "initial.pressure = 250 bar; rock.permeability = 30 mD; grid.thickness = 20 m"
    )
    assert test.spec.wells["PROD"].radius == 0.1
    found = measure(solve(test))
    assert found["test_permeability"] == pytest.approx(30 * MD, rel=0.03, abs=0)
    assert found["test_skin"] == pytest.approx(0, abs=0.2)


@pytest.mark.jutuldarcy
def test_wellbore_storage_follows_the_solution_in_laplace_space(solve):
    storage, test = 0.01 * BARREL / PSI, case("well_test", well_test__wellbore_storage="0.01 bbl/psi")
    solved = solve(test, "jutuldarcy")
    times, drawdown = solved.result.times, INITIAL - solved.result.wells["PROD"].bhp
    exact = with_storage(times, storage) - with_storage(times - 2 * DAY, storage)
    assert drawdown[:3] == pytest.approx(exact[:3], rel=0.03)
    assert drawdown == pytest.approx(exact, abs=0.03 * exact.max())
    assert measure(solved)["test_permeability"] == pytest.approx(50 * MD, rel=0.03, abs=0)

    assert list(checks.storage_as_stated(test.spec, solved.case, solved.result)) == []
    other = case("well_test", well_test__wellbore_storage="0.012 bbl/psi").spec
    assert [finding.severity for finding in checks.storage_as_stated(other, solved.case, solved.result)] == ["error"]


def test_flow_refuses_wellbore_storage_by_name(settings):
    (finding,) = engine_named("opm", settings).unsupported(
        case("well_test", well_test__wellbore_storage="0.01 bbl/psi").spec
    )
    assert "well_test.wellbore_storage" in finding.message


@pytest.mark.opm
def test_a_small_closed_reservoir_has_no_radial_flow_to_read(solve):
    test = case(
        "well_test",
        well_test__boundary="none",
        grid__area="400 m^2",
        well_test__rate="5 stb/d",
        well_test__flow_time="1 hour",
        well_test__shut_in_time="1 hour",
    )
    solved = solve(test)
    assert list(measure(solved)) == ["test_flowing_pressure"]
    assert "no radial flow" in next(well_test_words.sentences(solved, Units()))
    assert "no radial flow" in figure(solved, Units()).get_label()
    assert "oil_in_place" in metrics(solved.case, solved.result, solved.ledger.values())


@pytest.mark.parametrize("seed", range(20))
def test_superposition_makes_every_period_of_a_line_source_one_straight_line(seed):
    random = np.random.default_rng(seed)
    rates = [1.0, *random.permutation([0.0, 0.4, 1.7, 2.5])[: random.integers(1, 5)]]
    starts = np.cumsum([0, *random.uniform(2, 50, len(rates)) * HOUR])
    times = np.concatenate([a + np.geomspace(60, b - a, 40) for a, b in itertools.pairwise(starts)])
    changes = zip(starts, np.diff(rates, prepend=0), strict=False)
    pressures = INITIAL - sum(change * line_source(times - start - 1e-6) for start, change in changes)
    periods = transients(times, np.repeat(rates, 40), pressures, INITIAL)
    assert len(periods) == len(rates)
    for period in periods:
        slope, intercept = period.line(period.level_stretches()[0])
        assert slope == pytest.approx(SLOPE * abs(period.rate_change), rel=2e-3)
        assert intercept / slope == pytest.approx(math.log(4 * DIFFUSIVITY / RADIUS**2) - 0.5772 + 2 * SKIN, abs=0.03)


def test_a_test_is_written_out_as_periods_and_replays():
    test = planned("well_test.rates = 100, 0, 200 m3/d; well_test.flow_times = 2, 3, 4 h; well_test.kind = Build-up")
    stages = [(stage.end / HOUR, stage.controls["PROD"].rate) for stage in timeline(test.spec)]
    assert stages == [(2, pytest.approx(100 / DAY)), (5, None), (9, pytest.approx(200 / DAY)), (18, None)]
    assert by_key(test.ledger)["well_test.shut_in_time"].source == "assumed"
    assert plan(parse_block(write_block(test.spec))[0], Path()).spec == test.spec


def test_boundaries_lie_at_their_distances_from_the_centre_of_the_well_cell():
    test = planned("well_test.boundary_distances = 40, 90, 150 m; well_test.boundary = constant pressure")
    x, y, _ = test.arrays.centroids[test.arrays.wells["PROD"][0]]
    assert (x, test.spec.grid.size[0] - x, y) == pytest.approx((40, 90, 150), abs=0.01)
    assert test.spec.boundaries.open_sides == ["xmin", "xmax", "ymin"]


def test_an_observation_well_has_a_narrow_cell_at_its_distance():
    test = planned(
        "well_test.kind = drawdown; wells.T.rate = 100 m3/d; wells.O.control = shut; wells.O.distance_from = T;"
        "wells.O.distance = 70 m; wells.O.side = north"
    )
    tested, observer = (test.arrays.centroids[test.arrays.wells[name][0]] for name in "TO")
    assert observer - tested == pytest.approx([0, 70, 0], abs=0.01)


def test_stated_cells_that_are_too_wide_are_reported():
    test = planned("well_test.flow_time = 2 h; grid.cells = 11, 11, 1; grid.size = 2000, 2000, 10 m")
    assert "coarse_well_cell" in [finding.check for finding in test.findings]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("well_test.kind = fall-off; producer.rate = 10 m3/d", "test of an injector"),
        ("well_test.rates = 1, 2 m3/d; well_test.flow_times = 1, 2, 3 h", "one time for each"),
        ("well_test.boundary = infinite; well_test.boundary_distance = 50 m", "contradicts"),
        ("well_test.boundary = infinite; grid.size = 500, 500, 10 m", "where the reservoir ends"),
        ("well_test.boundary_distance = 50 m; grid.cells = 9, 9, 1", "shapes the grid"),
        ("well_test.boundary_distance = 3 m; producer.skin = -4", "twice that far"),
        ("well_test.flow_time = 1 day; schedule.periods.a.duration = 1 day", "both give the test's periods"),
        ("well_test.flow_time = 1 day; wells.A.kind = producer; wells.B.kind = producer", "one well that flows"),
        ("well_test.flow_time = 1 day; producer.length = 300 m", "needs stated cells"),
        ("well_test.wellbore_storage = 0.01 bbl/psi; fluid.system = water_oil", "single_phase"),
    ],
)
def test_what_cannot_be_meant_is_refused(text, cause):
    with pytest.raises(UnclearError, match=cause):
        planned(text)


def test_a_member_of_a_study_gets_a_wider_box_only_if_it_would_feel_the_sides():
    first = case("well_test")
    sizes = [
        plan([*first.ledger, *entries(f"--set rock.permeability={k} mD")], Path()).spec.grid.size for k in (90, 900)
    ]
    assert sizes[0] == first.spec.grid.size
    assert sizes[1][0] > 4 * sizes[0][0]
