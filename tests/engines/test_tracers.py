"""Tracers on each engine, against the residence time of a reservoir and the symmetry of a pattern."""

import numpy as np
import pytest
from CoolProp.CoolProp import PropsSI

from jutulgpt.checks.tracers import tracer_balance, tracers_injected
from jutulgpt.engines.registry import engine_named
from jutulgpt.reporting import tracers as report
from jutulgpt.reporting.answers import answer
from jutulgpt.reporting.units import Units
from jutulgpt.runs.exports import write_streams
from jutulgpt.runs.metrics import metrics
from jutulgpt.runs.solved import Solved
from jutulgpt.runs.tracers import arrivals
from jutulgpt.settings import load_settings
from tests.engines.solving import planned, solved_plan

ENGINES = [pytest.param(name, marks=getattr(pytest.mark, name)) for name in ("jutuldarcy", "opm")]
DAY = 86400.0
PORE_VOLUME = 400 * 50 * 10 * 0.2
CHANNEL = {
    "grid.cells": [20, 1, 1],
    "grid.size": [400, 50, 10],
    "rock.porosity": 0.2,
    "pattern": "line_drive",
    "injector.count": 1,
    "producer.count": 1,
    "injector.rate": "100 m3/day",
    "schedule.duration": "1200 days",
    "schedule.steps": 12,
    "tracers.Dye.start": "50 days",
    "tracers.Dye.duration": "10 days",
    "tracers.Dye.mass": "5 kg",
}


def solve(engine, values, folder):
    plan = planned(values=values)
    simulation = solved_plan(engine_named(engine, load_settings(out=folder, model="none")), plan, folder)
    assert list(tracers_injected(plan.spec, simulation.case, simulation.result)) == []
    return plan.spec, Solved.of(simulation.case, simulation.result, plan.ledger)


def measured(solved):
    return metrics(solved.case, solved.result, solved.ledger.values())


@pytest.fixture(scope="module", params=ENGINES)
def channel(request, tmp_path_factory):
    return solve(request.param, CHANNEL | {"fluid.phase": "water"}, tmp_path_factory.mktemp("channel"))


def test_the_mean_residence_time_is_the_pore_volume_over_the_rate(channel):
    found = measured(channel[1])
    assert found["tracer_residence_time.Dye"] == pytest.approx(PORE_VOLUME / 100 * DAY, rel=0.01)
    assert found["tracer_recovered.Dye"] == pytest.approx(1, abs=1e-3)
    assert 60 * DAY < found["tracer_breakthrough_time.Dye"] < 450 * DAY


def test_the_concentrations_carry_the_stated_mass_out(channel):
    result = channel[1].result
    (arrival,) = arrivals(channel[1])
    assert arrival.concentration @ (-result.wells["PROD"].mass_rate * result.steps) == pytest.approx(5, rel=2e-3)


def test_a_tracer_is_reported_and_exported(channel, tmp_path):
    solved, units = channel[1], Units(channel[1].ledger.values())
    write_streams(tmp_path, solved)
    assert (tmp_path / "tracers.csv").read_text().startswith("tracer,well,time (day),concentration (ppm),recovered")
    assert [chart.title for chart in report.charts(solved, units)] == ["Tracer Dye (ppm)"]
    assert next(report.tables(solved, units)).rows[0][::4] == ["Dye", "100 %"]
    found = measured(solved)
    told = answer(solved, found)
    assert told.startswith("The tracer Dye reaches PROD after")
    assert f"{found['tracer_breakthrough_time.Dye'] / DAY - 50:.3g} days after it first goes in" in told
    assert "highest concentration" in told


def test_a_lost_tracer_fails_its_balance(channel):
    result = channel[1].result.model_copy(deep=True)
    result.tracer_balances["Dye"].produced *= 0.9
    (finding,) = tracer_balance(channel[1].case, result)
    assert "10.0% of it is missing" in finding.message


def test_a_tracer_at_an_open_side_fails_its_balance(channel):
    result = channel[1].result.model_copy(update={"boundary_outflow": {"water": np.full(20, 1e6)}})
    (finding,) = tracer_balance(channel[1].case, result)
    assert "reaches an open side" in finding.message


@pytest.mark.parametrize(
    ("change", "words"),
    [({"start": 100 * DAY}, "differs by"), ({"well": "PROD"}, "injects no water"), ({"phase": "gas"}, "not built")],
)
def test_a_tracer_that_went_in_otherwise_is_found(channel, change, words):
    spec, solved = channel
    other = spec.model_copy(update={"tracers": {"Dye": spec.tracers["Dye"].model_copy(update=change)}})
    (finding,) = tracers_injected(other, solved.case, solved.result)
    assert words in finding.message


@pytest.mark.parametrize("engine", ENGINES)
def test_each_of_four_injectors_gives_its_tracer_alike_to_the_producer_of_a_flood(engine, tmp_path):
    values = {"pattern": "peripheral", "grid.cells": [7, 7, 1], "targets.pore_volumes_injected": 2, "schedule.steps": 5}
    values |= {"tracers.west.well": "INJ1", "tracers.east.well": "INJ3"}
    periods = {"flood.duration": "8 years", "rest.duration": "1 month", "rest.kind": "shut"}
    values |= {f"schedule.periods.{key}": value for key, value in periods.items()}
    solved = solve(engine, values, tmp_path)[1]
    found = measured(solved)
    assert found["tracer_recovered.west"] == pytest.approx(found["tracer_recovered.east"], rel=1e-3)
    assert 0.3 < found["tracer_recovered.west"] < 0.9
    # Connate water is pushed ahead of what is injected.
    assert found["tracer_breakthrough_time.west"] > found["breakthrough_time"] * 0.9
    assert solved.result.fields["tracer_west"].max() == pytest.approx(1, abs=1e-3)


@pytest.mark.opm
def test_a_gas_tracer_stays_for_the_gas_in_place_over_the_rate(tmp_path):
    gas = {"fluid.gas.name": "nitrogen", "initial.water_saturation": 0.2, "injector.rate": "10000 m3/day"}
    conditions = {"initial.pressure": "100 bar", "initial.temperature": "50 degC", "producer.rate": "10000 m3/day"}
    found = measured(solve("opm", CHANNEL | gas | conditions, tmp_path)[1])
    expansion = PropsSI("D", "P", 1e7, "T", 323.15, "Nitrogen") / PropsSI("D", "P", 101325, "T", 288.15, "Nitrogen")
    assert found["tracer_residence_time.Dye"] == pytest.approx(0.8 * PORE_VOLUME * expansion / 1e4 * DAY, rel=0.01)


@pytest.mark.opm
def test_uptime_lengthens_the_residence_time(tmp_path):
    idle = {"fluid.phase": "water", "injector.uptime": 0.8, "producer.uptime": 0.6}
    found = measured(solve("opm", CHANNEL | idle, tmp_path)[1])
    assert found["tracer_residence_time.Dye"] == pytest.approx(PORE_VOLUME / 80 * DAY, rel=0.01)
    assert found["tracer_recovered.Dye"] == pytest.approx(1, abs=2e-3)
