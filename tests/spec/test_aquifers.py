import math

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.special import jv, yv

from jutulgpt.checks.aquifers import solved_as_planned, takes_only_mobile_water
from jutulgpt.engines.registry import engine_named
from jutulgpt.errors import UnclearError
from jutulgpt.ledger.entries import by_key
from jutulgpt.planning.planner import plan
from jutulgpt.reporting.aquifers import charts
from jutulgpt.reporting.drawing.views import map_view
from jutulgpt.reporting.units import Units
from jutulgpt.runs.metrics import metrics
from jutulgpt.runs.solved import Solved
from jutulgpt.spec.aquifer_cells import aquifer_parts
from jutulgpt.spec.assignments import parse_block, write_block
from jutulgpt.spec.influence import linear_pressure, radial_pressure
from tests.engines.solving import solved_plan
from tests.spec.planned import BAR, DAY, MD, entries, grdecl, planned

ENGINES = [pytest.param(name, marks=getattr(pytest.mark, name)) for name in ("opm", "jutuldarcy")]
# So permeable that the reservoir is a tank, which is what the analytic solutions are for.
TANK = """
fluid.system = water_oil; grid.cells = 5, 3, 1; grid.size = 500, 300, 20 m; grid.top_depth = 2000 m;
rock.porosity = 0.2; rock.permeability = 100 D; rock.compressibility = 5e-5 1/bar; initial.pressure = 250 bar;
initial.water_saturation = 0.2; fluid.water.viscosity = 0.5 cP; fluid.water.compressibility = 5e-5 1/bar;
fluid.water.density = 980 kg/m3; fluid.water.surface_density = 1020 kg/m3; fluid.oil.viscosity = 1 cP;
fluid.oil.density = 800 kg/m3; fluid.oil.surface_density = 800 kg/m3; fluid.oil.compressibility = 1.5e-4 1/bar;
wells.P.kind = producer; wells.P.cell = 1, 2; wells.P.rate = 100 m3/day; wells.P.phase = oil;
schedule.duration = 200 day; schedule.steps = 20; solver.max_step = 2 day;
"""
PORE_VOLUME, RATE, SWELLING = 6e5, 100 / DAY, 1020 / 980
TANK_STORAGE = PORE_VOLUME * (5e-5 + 0.2 * 5e-5 + 0.8 * 1.5e-4) / BAR
BOX = "grid.cells = 6, 4, 3; grid.size = 600, 400, 30 m; grid.top_depth = 2000 m; rock.porosity = 0.25;"
BOX += "rock.permeability = 200 mD; fluid.water.viscosity = 0.5 cP; initial.pressure = 200 bar;"


def run(engine, text, settings, folder):
    simulation = solved_plan(engine_named(engine, settings), made := planned(text), folder)
    assert not list(solved_as_planned(made.spec, made.arrays, simulation.case, simulation.result))
    return simulation


def influx(result):
    """Reservoir m³ up to each step."""
    return SWELLING * np.cumsum(result.aquifer_influx["A"] * result.steps)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_finite_aquifer_follows_fetkovich(engine, settings, tmp_path):
    text = "aquifers.A.side = east; aquifers.A.volume = 4e6 m3; aquifers.A.productivity_index = 8 m3/day/bar"
    simulation = run(engine, TANK + text, settings, tmp_path)
    result, index, storage = simulation.result, 8 / DAY / BAR, 4e6 * 1e-4 / BAR

    def fetkovich(_, water_and_time):
        water, time = water_and_time
        return [index * ((RATE * time - water) / TANK_STORAGE - water / storage), 1]

    exact = solve_ivp(fetkovich, (0, 201 * DAY), [0, 0], t_eval=result.times, rtol=1e-9).y[0]
    late = result.times >= 30 * DAY
    assert influx(result)[late] == pytest.approx(exact[late], rel=0.03)
    fall = (RATE * result.times - exact) / TANK_STORAGE
    assert 250 * BAR - result.mean_pressure[late] == pytest.approx(fall[late], rel=0.03)
    water = result.balances["water"]
    assert (water.inflow - water.outflow) / 980 == pytest.approx(influx(result)[-1], rel=1e-4)
    assert metrics(simulation.case, result)["aquifer_influx"] == pytest.approx(exact[-1] / SWELLING, rel=0.03)
    total = list(charts(Solved.of(simulation.case, result), Units()))[1].lines[0]
    assert total.y[-1] == pytest.approx(exact[-1] / SWELLING, rel=0.03)


def eigenfunction_series(time, outer):
    """Van Everdingen and Hurst's series for the pressure of a closed ring at a constant rate."""
    from scipy.optimize import brentq

    def crossed(root):
        return jv(1, root * outer) * yv(1, root) - jv(1, root) * yv(1, root * outer)

    grid = np.linspace(0.01, 60, 6000)
    roots = np.array([brentq(crossed, *grid[n : n + 2]) for n in np.flatnonzero(np.diff(np.sign(crossed(grid))))])
    far, near = jv(1, roots * outer) ** 2, jv(1, roots) ** 2
    steady = (3 * outer**4 - 4 * outer**4 * math.log(outer) - 2 * outer**2 - 1) / (4 * (outer**2 - 1) ** 2)
    fading = 2 * np.exp(-np.outer(time, roots**2)) @ (far / (roots**2 * (far - near)))
    return 2 / (outer**2 - 1) * (0.25 + time) - steady + fading


def test_the_influence_functions_are_van_everdingen_and_hursts():
    # Their table for an infinite aquifer at a constant terminal rate.
    assert radial_pressure(np.array([0.1, 1, 10, 100, 1000]), math.inf) == pytest.approx(
        [0.3144, 0.8019, 1.6509, 2.7233, 3.8584], rel=1e-3
    )
    times = np.logspace(-1, 5, 13)
    for outer in (1.5, 3, 8):
        assert radial_pressure(times, outer) == pytest.approx(eigenfunction_series(times, outer), rel=1e-5)
    assert linear_pressure(np.array([1e-4, 50]), 1) == pytest.approx([2 * math.sqrt(1e-4 / math.pi), 50 + 1 / 3])


@pytest.mark.parametrize("engine", ENGINES)
def test_carter_tracy_follows_the_superposition_of_the_exact_solution(engine, settings, tmp_path):
    text = "aquifers.A.kind = Carter-Tracy; aquifers.A.side = east; aquifers.A.radius_ratio = 8;"
    result = run(engine, TANK + text + "aquifers.A.permeability = 20 mD", settings, tmp_path).result
    radius = math.sqrt(4 * 500 * 300 / math.pi)
    constant, time_constant = 2 * PORE_VOLUME * 1e-9, 0.2 * 5e-4 * 1e-9 * radius**2 / (20 * MD)
    # Each day's change of rate adds its own response, and the tank's balance gives the rate.
    response = time_constant / constant * eigenfunction_series(np.arange(1, 201) * DAY / time_constant, 8)
    changes = np.zeros(200)
    for day in range(200):
        ages = np.arange(day + 1, 0, -1)
        weights = response[ages - 1] + ages * DAY / TANK_STORAGE
        changes[day] = (RATE * (day + 1) * DAY / TANK_STORAGE - changes[:day] @ weights[:-1]) / weights[-1]
    exact = np.cumsum(changes).sum() * DAY
    assert influx(result)[-1] == pytest.approx(exact, rel=0.01)
    assert 250 * BAR - result.mean_pressure[-1] == pytest.approx((RATE * 200 * DAY - exact) / TANK_STORAGE, rel=0.05)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_constant_pressure_aquifer_gives_darcys_steady_drop(engine, settings, tmp_path):
    text = """fluid.system = single_phase; grid.cells = 5, 1, 1; grid.size = 500, 100, 10 m; rock.permeability = 100 mD;
    rock.net_to_gross = 0.5; fluid.water.viscosity = 1 cP; initial.pressure = 200 bar; schedule.duration = 100 day;
    wells.P.kind = producer; wells.P.cell = 1, 1; wells.P.rate = 10 m3/day; aquifers.A.side = east;
    aquifers.A.kind = constant pressure; fluid.water.density = 1000 kg/m3; fluid.water.surface_density = 1000 kg/m3"""
    result = run(engine, text, settings, tmp_path).result
    fall = 10 / DAY * 1e-3 * np.array([450, 350, 250, 150, 50]) / (100 * MD * 500)
    assert 200 * BAR - result.fields["pressure"][-1] == pytest.approx(fall, rel=2e-3)


SYSTEMS = {
    "oil": "fluid.system = water_oil",
    "gas": "fluid.system = water_gas; initial.water_saturation = 0.2; curves.water.residual = 0.2",
    "black_oil": "fluid.system = black_oil; fluid.oil.bubble_point = 150 bar",
}
TWO = "aquifers.edge.side = west; aquifers.edge.kind = carter_tracy; aquifers.bottom.volume_ratio = 50;"


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    "text",
    [
        SYSTEMS["gas"],
        "initial.contact_depth = 2020 m; curves.entry_pressure = 0.1 bar",
        "grid.structure = dome; grid.relief = 80 m; grid.cells = 12, 11, 3",
    ],
    ids=["beside_gas", "under_a_contact", "dome_of_oil"],
)
def test_aquifers_start_in_equilibrium(engine, text, settings, tmp_path):
    text = f"{BOX}{TWO}{text}; aquifers.north.kind = constant_pressure; pattern = none; schedule.duration = 1 year"
    simulation = run(engine, text, settings, tmp_path)
    moved = sum(np.abs(rates) @ simulation.result.steps for rates in simulation.result.aquifer_influx.values())
    assert moved < 1e-5 * simulation.case.pore_volume.sum()
    assert simulation.result.fields["pressure"][-1] == pytest.approx(simulation.case.pressure, abs=0.01 * BAR)


@pytest.mark.opm
@pytest.mark.jutuldarcy
@pytest.mark.parametrize("system", SYSTEMS)
def test_the_engines_agree_on_the_influx_into_each_fluid(system, settings, tmp_path):
    text = f"{BOX}{SYSTEMS[system]}; aquifers.A.side = west; aquifers.A.volume_ratio = 50;"
    text += "wells.P.kind = producer; wells.P.cell = 5, 2; wells.P.bhp = 120 bar;"
    text += "wells.P.perforations = 1, 1; schedule.duration = 200 day; solver.max_step = 2 day"
    flow, jutul = (run(name, text, settings, tmp_path / name).result for name in ("opm", "jutuldarcy"))
    for name, rates in flow.aquifer_influx.items():
        assert jutul.aquifer_influx[name] @ jutul.steps == pytest.approx(rates @ flow.steps, rel=0.01)
        assert rates @ flow.steps > 1000


@pytest.mark.opm
@pytest.mark.parametrize("system", SYSTEMS)
def test_on_flow_each_fluid_takes_in_water_and_keeps_its_balance(system, settings, tmp_path):
    text = f"{BOX}{SYSTEMS[system]}; aquifers.A.kind = carter_tracy; pattern = single_well; producer.bhp = 120 bar;"
    result = run("opm", text + "schedule.duration = 100 day", settings, tmp_path).result
    water = result.balances["water"]
    assert water.final - water.initial + water.produced == pytest.approx(water.inflow - water.outflow, rel=1e-3)
    assert water.inflow > 0.01 * water.initial


@pytest.mark.opm
def test_the_check_sees_an_aquifer_that_was_built_otherwise_and_the_map_shows_it(settings, tmp_path):
    text = f"{BOX} aquifers.A.side = north; schedule.duration = 10 day; aquifers.A.volume = 1e7 m3;"
    simulation = run("opm", text, settings, tmp_path)
    case = simulation.case
    for change, words in [
        ("aquifers.A.volume = 2e7 m3", "storage"),
        ("aquifers.A.permeability = 10 mD", "time constant"),
        ("aquifers.A.side = south", "other cells"),
        ("aquifers.A.kind = carter_tracy", "not built"),
    ]:
        other = planned(text + change)
        assert words in next(solved_as_planned(other.spec, other.arrays, case, simulation.result)).message
    (outline,) = map_view(case).outlines
    assert (outline.name, len(outline.segments)) == ("A", 6) and outline.segments[..., 1] == pytest.approx(400)


@pytest.mark.parametrize(
    ("engine", "contact", "findings"),
    [
        pytest.param("opm", "none", 1, marks=pytest.mark.opm),
        pytest.param("opm", "2020 m", 0, marks=pytest.mark.opm),
        pytest.param("jutuldarcy", "none", 0, marks=pytest.mark.jutuldarcy),
    ],
)
def test_an_aquifer_may_not_take_connate_water(engine, contact, findings, settings, tmp_path):
    made = planned(
        f"{BOX} aquifers.A.side = east; aquifers.A.volume_ratio = 100; wells.I.kind = injector; wells.I.cell = 1, 1;"
        f"wells.I.rate = 10 m3/day; schedule.duration = 600 day; initial.contact_depth = {contact}"
    )
    simulation = solved_plan(engine_named(engine, settings), made, tmp_path)
    case = simulation.case.model_copy(update={"ledger": made.ledger})
    assert len(list(takes_only_mobile_water(case, simulation.result))) == findings


@pytest.mark.parametrize(
    "size",
    [
        "volume = 43.2e6 m3",
        "volume_ratio = 24",
        "radius_ratio = 5",
        f"outer_radius = {5 * math.sqrt(96e4 / math.pi)} m",
    ],
)
def test_each_way_to_give_the_size_comes_to_fetkovichs_index(size):
    aquifer = planned(f"{BOX} aquifers.A.side = east; aquifers.A.{size}").spec.aquifers["A"]
    assert aquifer.volume == pytest.approx(43.2e6)
    assert aquifer.productivity_index == pytest.approx(math.pi / 2 * 200 * MD * 30 / (5e-4 * (math.log(5) - 0.75)))


def test_a_bottom_aquifer_is_linear_and_takes_the_vertical_permeability():
    aquifer = planned(f"{BOX} rock.kv_kh = 0.1; aquifers.bottom.thickness = 100 m").spec.aquifers["bottom"]
    assert (aquifer.side, aquifer.volume) == ("bottom", pytest.approx(600 * 400 * 100 * 0.25))
    assert aquifer.productivity_index == pytest.approx(3 * 20 * MD * 600 * 400 / (5e-4 * 100))


def test_an_edge_aquifer_adjoins_the_water_leg_and_is_measured_by_the_oil_zone():
    made = planned(f"{BOX} initial.contact_depth = 2020 m; aquifers.west.volume_ratio = 10")
    (part,) = aquifer_parts(made.spec, made.arrays)
    assert made.arrays.ijk[part.cells].tolist() == [[0, j, 2] for j in range(4)]
    assert made.spec.aquifers["west"].volume == pytest.approx(10 * 600 * 400 * 20 * 0.25)


def test_a_face_that_is_thrown_against_active_cells_takes_no_water(tmp_path):
    # The last column lies a whole layer lower and has only its top active, so it covers its neighbours' lower cells.
    text = grdecl(actnum="1 1 1 1 1 1 1 1 0 1 1 0").replace("1012", "1015").replace("1007", "1010")
    (tmp_path / "block.grdecl").write_text(text.replace("1002", "1005"))
    arrays = planned("grid.file = block.grdecl; aquifers.east.volume_ratio = 5", tmp_path).arrays
    assert arrays.ijk[arrays.aquifers["east"] // 6].tolist() == [[2, 0, 0], [2, 1, 0]]


@pytest.mark.parametrize("seed", range(12))
def test_a_random_aquifer_replays_and_keeps_its_water_under_refinement(seed, tmp_path):
    pick = np.random.default_rng(seed).choice
    kind = pick(["fetkovich", "carter_tracy", "constant_pressure"])
    text = f"{BOX} grid.structure = {pick(['flat', 'dip', 'dome'])}; aquifers.A.kind = {kind};"
    text += f"aquifers.A.side = {pick(['north', 'bottom', 'flanks', 'all'])};"
    text += "" if kind == "constant_pressure" else f"aquifers.A.{pick(['volume_ratio = 7', 'strength = weak'])};"
    made, finer = planned(text), planned(text + "grid.refinement = 2, 2, 2")
    assert plan(parse_block(write_block(made.spec))[0], tmp_path).spec == made.spec == plan(made.ledger, tmp_path).spec
    coarse, fine = (aquifer_parts(each.spec, each.arrays) for each in (made, finer))
    assert all(part.shares.sum() == pytest.approx(1) for part in fine)
    if kind != "constant_pressure":
        assert sum(part.storage for part in fine) == pytest.approx(sum(part.storage for part in coarse), rel=1e-3)


@pytest.mark.parametrize("size", ["volume_ratio = 24", "volume = 43.2e6 m3"])
def test_an_override_of_the_size_replaces_another_way_to_give_it(size):
    made = planned(f"{BOX} aquifers.A.radius_ratio = 3; aquifers.B.side = west; --set aquifers.A.{size}")
    assert made.spec.aquifers["A"].volume == pytest.approx(43.2e6)
    assert by_key(made.ledger)["aquifers.B.volume_ratio"].source == "assumed"


@pytest.mark.parametrize(("size", "ratio"), [("volume = 36e6 m3", 20), ("strength = strong", 100)])
def test_a_stated_size_replaces_one_that_an_earlier_plan_assumed(size, ratio, tmp_path):
    again = plan([*planned(f"{BOX} aquifers.A.side = east").ledger, *entries(f"--set aquifers.A.{size}")], tmp_path)
    assert again.spec.aquifers["A"].volume == pytest.approx(ratio * 1.8e6)


def test_an_override_reaches_the_constants_of_a_stored_spec(tmp_path):
    spec = planned(f"{BOX} aquifers.A.radius_ratio = 5").spec
    again = plan([*parse_block(write_block(spec))[0], *entries("--set aquifers.A.permeability = 20 mD")], tmp_path)
    assert again.spec.aquifers["A"].productivity_index == pytest.approx(spec.aquifers["A"].productivity_index / 10)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("aquifers.A.volume_ratio = 5; aquifers.A.radius_ratio = 8", "contradicts"),
        ("aquifers.A.kind = constant_pressure; aquifers.A.volume_ratio = 5", "no effect"),
        ("aquifers.A.side = east; boundaries.xmax = open", "contradicts"),
        ("aquifers.A.side = east; aquifers.B.side = all", "both adjoin"),
        ("aquifers.A.side = bottom; aquifers.A.radius_ratio = 5", "does not size"),
        ("aquifers.A.side = east; fluid.system = single_phase; fluid.phase = oil", "supplies water"),
        ("aquifers.A.side = east; fluid.system = geothermal", "no heat"),
    ],
)
def test_what_cannot_hold_is_named(text, cause):
    with pytest.raises(UnclearError, match=cause):
        planned("grid.cells = 6, 4, 3;" + text)
