"""The connections, features and densities of the neutral case and result, on which the engines must agree."""

import shutil

import numpy as np
import pytest
from CoolProp.CoolProp import PropsSI

from jutulgpt.engines.case import Case, Connections, Features
from jutulgpt.engines.registry import engine_named
from jutulgpt.engines.result import Result, density_reports
from jutulgpt.spec.arrays import write_arrays
from tests.conftest import ROOT
from tests.engines.small_deck import before, write
from tests.engines.solving import attempt, planned, solved_plan

ENGINES = ("jutuldarcy", "opm")
EACH_ENGINE = [pytest.param(name, marks=getattr(pytest.mark, name)) for name in ENGINES]
DARCY = 9.869233e-13


def built(engine, program):
    outcome = attempt(engine, program, solve=False)
    assert outcome.simulations, (outcome.failure, outcome.findings)
    return outcome.simulations[0].case


def corner_points(throw):
    """Return a replacement that gives the small deck its cells as corner points, with the eastern half lower."""
    pillars = " ".join(f"{x} {y} 1500 {x} {y} 1600" for y in (0, 40) for x in range(0, 301, 50))
    surfaces = " ".join(f"6*{depth} 6*{depth + throw} " * 2 for depth in (1500, 1504, 1504, 1510))
    box = "DX\n  12*50 /\nDY\n  12*40 /\nDZ\n  6*4 6*6 /\nTOPS\n  6*1500 /"
    return box, f"COORD\n {pillars} /\nZCORN\n {surfaces} /"


def present(features):
    return {name for name, is_present in features if is_present}


def test_connections_are_summed_by_pair_and_sorted_without_zeros():
    merged = Connections.merged(np.array([[5, 2], [0, 1], [2, 5], [3, 4]]), np.array([1.0, 4.0, 2.0, 0.0]))
    assert (merged.cells.tolist(), merged.transmissibility.tolist()) == ([[0, 1], [2, 5]], [4, 3])
    assert Connections.merged(np.empty((0, 2), dtype=int), np.empty(0)).cells.shape == (0, 2)


def test_a_large_model_keeps_its_densities_at_fewer_times_and_always_at_the_last():
    assert density_reports(4, 2 * 1000) == [0, 1, 2, 3]
    assert density_reports(30, 2 * 300_000) == [9, 19, 29]
    assert density_reports(30, 3 * 5_000_000) == [29]
    assert density_reports(0, 10) == []


def test_what_an_older_stored_run_lacks_is_unknown():
    folder = ROOT / "tests/runs/format_1"
    case = Case.from_bytes((folder / "case.npz").read_bytes())
    assert (case.features, case.connections, case.groups, case.aquifers) == (Features(), None, None, None)
    assert Result.from_bytes((folder / "result.npz").read_bytes()).densities is None


@pytest.mark.jutuldarcy
@pytest.mark.opm
def test_the_engines_build_the_same_connections_from_a_faulted_deck(settings, tmp_path):
    faults = "FAULTS\n F 2 2 1 1 1 1 X /\n/\nMULTFLT\n F 0.5 /\n/"
    deck = write(tmp_path, corner_points(throw=5), before("PROPS", faults))
    ours, theirs = (built(engine_named(name, settings), deck).connections for name in ENGINES)
    assert ours.cells.tolist() == theirs.cells.tolist()
    assert [3, 8] in ours.cells.tolist()
    # Cells 8 and 9 share only a metre of their faces. JutulDarcy measures to the middle of that, 2.5 m off Flow's.
    slant = np.where((ours.cells == [8, 9]).all(axis=1), 1 + (2.5 / 25) ** 2, 1)
    assert ours.transmissibility * slant == pytest.approx(theirs.transmissibility, rel=1e-4, abs=0)


@pytest.mark.parametrize("engine", EACH_ENGINE)
@pytest.mark.parametrize(
    ("values", "more"),
    [
        ({}, set()),
        ({"curves.entry_pressure": "0.2 bar"}, {"capillary_pressure"}),
        ({"curves.hysteresis": True}, {"hysteresis"}),
    ],
)
def test_a_spec_is_built_with_the_physics_that_it_asks_for(settings, tmp_path, engine, values, more):
    plain = {"grid.cells": [4, 4, 2], "rock.compressibility": "4e-5 1/bar"}
    plan, simulator = planned(values=plain | values), engine_named(engine, settings)
    write_arrays(plan.arrays, tmp_path)
    case = built(simulator, simulator.render(plan.spec, tmp_path))
    assert present(case.features) - {"multisegment_wells"} == {"gravity", "rock_compressibility"} | more


@pytest.mark.parametrize("engine", EACH_ENGINE)
def test_the_densities_of_a_result_are_coolprops_at_its_pressures(settings, tmp_path, engine):
    filling = {
        "fluid.system": "co2_brine",
        "fluid.dissolution": False,
        "fluid.salinity": 0,
        "curves.capillary": False,
        "grid.cells": [6, 1, 1],
        "grid.size": [600, 100, 10],
        "grid.structure": "flat",
        "boundaries.all": "closed",
        "initial.pressure": "150 bar",
        "initial.temperature": "60 °C",
        "wells.INJ.kind": "injector",
        "wells.INJ.cell": [1, 1],
        "wells.INJ.bhp": "190 bar",
        "schedule.duration": "200 days",
    }
    simulation = solved_plan(engine_named(engine, settings), planned(values=filling), tmp_path)
    densities, pressure = simulation.result.densities, simulation.result.fields["pressure"][-1]
    assert densities.reports.tolist() == list(range(simulation.result.field_times.size))
    water, gas = (PropsSI("D", "P", pressure, "T", 333.15, fluid) for fluid in ("Water", "CO2"))
    assert densities.phases["water"][-1] == pytest.approx(water, rel=0.001)
    assert densities.phases["gas"][-1] == pytest.approx(gas, rel=0.01)
    assert (gas > 1.1 * simulation.case.phase("gas").density).all()


@pytest.fixture
def script(settings, tmp_path):
    """Return a function that builds the case of some Julia code, which follows the pieces of a small waterflood."""
    shutil.copytree(ROOT / "tests/cases/scripts/parts", tmp_path / "parts")

    def build(code):
        (tmp_path / "case.jl").write_text(f'include("parts/flood.jl")\n{code}\n')
        return built(engine_named("jutuldarcy", settings), tmp_path / "case.jl")

    return build


@pytest.mark.jutuldarcy
def test_a_scripts_connections_are_those_of_darcys_law(script):
    case = script("solve(flood())")
    found = dict(zip(map(tuple, case.connections.cells.tolist()), case.connections.transmissibility, strict=True))
    assert (len(found), case.groups, case.aquifers) == (2 * 40 + 25, [], [])
    expected = [0.3 * DARCY * area / distance for area, distance in ((50 * 5, 50), (50 * 5, 50), (50 * 50, 5))]
    assert [found[0, 1], found[0, 5], found[0, 25]] == pytest.approx(expected, rel=1e-5, abs=0)


TRACED = "model = flood(); add_tracers_to_model!(model, SinglePhaseTracer(fluids(), 1))\n"
TRACED += "inject() = InjectorControl(TotalRateTarget(50/day), [1.0, 0.0], density = 1000.0, tracers = [{}])\n"
TRACED += "solve(model, state0 = start(model, TracerConcentrations = 0.0))"
WEIGHTLESS = "model = flood(); parameters = setup_parameters(model)\n"
WEIGHTLESS += "parameters[:Reservoir][:TwoPointGravityDifference] .= 0; solve(model; parameters)"
SEGMENTED = "solve(flood(wells = [setup_vertical_well(rock(), i, i; name, simple_well = false) "
SEGMENTED += "for (i, name) in ((1, :INJ), (5, :PROD))]))"


@pytest.mark.jutuldarcy
@pytest.mark.parametrize(
    ("code", "features"),
    [
        ("solve(flood())", {"gravity"}),
        (WEIGHTLESS, set()),
        (TRACED.format(1.0), {"gravity", "tracers"}),
        (TRACED.format(0.0), {"gravity"}),
        (SEGMENTED, {"gravity", "multisegment_wells"}),
        ("solve(flood(rock(diffusion = 1e-9)))", {"gravity"}),
    ],
    ids=["plain", "no gravity", "a tracer", "a tracer that is not injected", "segments", "diffusion without mixing"],
)
def test_a_script_has_only_the_physics_that_the_solver_applies(script, code, features):
    assert present(script(code).features) == features


@pytest.mark.jutuldarcy
def test_a_numerical_aquifer_in_a_deck_that_a_script_loads(script, tmp_path):
    aquifer = "ACTNUM\n 6*1 0 5*1 /\nAQUNUM\n 3 1 1 2 1000 500 0.3 200 1508 150 /\n/\nAQUCON\n 3 1 1 1 1 1 1 I- /\n/"
    shallower_injector = ("1 2 'OPEN'", "1 1 'OPEN'")
    write(tmp_path, corner_points(0), before("GRID", "AQUDIMS\n 1 1 /"), before("PROPS", aquifer), shallower_injector)
    case = script('simulate_reservoir(setup_case_from_data_file(joinpath(@__DIR__, "SMALL.DATA")))')
    (found,) = case.aquifers
    places = case.grid.ijk[[*found.connected_cells, *found.own_cells]].tolist()
    assert (found.name, found.kind, places) == ("3", "numerical", [[0, 0, 0], [0, 0, 1]])
