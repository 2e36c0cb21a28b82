import math

import numpy as np
import pytest

from jutulgpt.engines.registry import engine_named
from jutulgpt.ledger.entries import by_key
from jutulgpt.planning.planner import plan
from jutulgpt.spec.arrays import load_arrays, write_arrays
from jutulgpt.spec.assignments import parse_block, write_block
from tests.engines.solving import solved, solved_plan
from tests.spec.planned import BAR, DAY, MD, grdecl, planned

ENGINES = [pytest.param(name, marks=getattr(pytest.mark, name)) for name in ("opm", "jutuldarcy")]
ROW = """
fluid.system = single_phase; grid.cells = 5, 1, 2; grid.size = 500, 100, 20 m; grid.top_depth = 2000 m;
rock.porosity = 0.2; rock.permeability = 100 mD; rock.compressibility = 4e-5 1/bar; initial.pressure = 200 bar;
initial.state = uniform; fluid.water.viscosity = 1 cP; fluid.water.compressibility = 4e-5 1/bar;
schedule.duration = 100 day; wells.I.kind = injector; wells.I.cell = 1, 1; wells.I.rate = 50 m3/day;
rock.net_to_gross = 0.3, 0.6;
"""
PRODUCER = "wells.P.kind = producer; wells.P.cell = 5, 1; wells.P.bhp = 190 bar"
# The row with its producer, as a modeller would write it.
DECK = """
RUNSPEC
DIMENS
 5 1 2 /
WATER
METRIC
WELLDIMS
 2 2 1 2 /
GRID
DX
 10*100 /
DY
 10*100 /
DZ
 10*10 /
TOPS
 5*2000 /
PORO
 10*0.2 /
NTG
 5*0.3 5*0.6 /
PERMX
 10*100 /
PERMY
 10*100 /
PERMZ
 10*100 /
PROPS
PVTW
 200 1 4e-5 1 0 /
DENSITY
 1* 1000 1* /
ROCK
 200 4e-5 /
SOLUTION
PRESSURE
 10*200 /
SCHEDULE
WELSPECS
 I G 1 1 1* WATER /
 P G 5 1 1* WATER /
/
COMPDAT
 I 1 1 1 2 OPEN 2* 0.2 /
 P 5 1 1 2 OPEN 2* 0.2 /
/
WCONINJE
 I WATER OPEN RATE 50 /
/
WCONPROD
 P OPEN BHP 5* 190 /
/
TSTEP
 10*10 /
END
"""
NET_KH = 100 * MD * (0.3 + 0.6) * 10
FLOW = 50 / DAY * 1e-3
"""The rate times the viscosity."""
AT_A_WELL = FLOW * math.log(0.14 * math.hypot(100, 100) / 0.1) / (2 * math.pi * NET_KH)


def along_the_row(length):
    return FLOW * length / (100 * NET_KH)


@pytest.mark.parametrize("engine", ENGINES)
def test_pore_volume_transmissibility_and_well_index_are_those_of_a_hand_calculation(engine, settings, tmp_path):
    simulation = solved_plan(engine_named(engine, settings), planned(ROW + PRODUCER), tmp_path)
    case = simulation.case
    assert case.pore_volume == pytest.approx(np.repeat([0.3, 0.6], 5) * 0.2 * 1e5, rel=1e-4)
    assert (case.porosity, case.permeability) == (pytest.approx(0.2), pytest.approx(100 * MD, rel=1e-5, abs=0))
    between = dict(
        zip(map(tuple, case.connections.cells.tolist()), case.connections.transmissibility / MD, strict=True)
    )
    assert [between[0, 1], between[5, 6], between[0, 5]] == pytest.approx([300, 600, 1e5], rel=1e-4)
    drop = simulation.result.wells["I"].bhp[-1] - 190 * BAR
    assert drop == pytest.approx(2 * AT_A_WELL + along_the_row(400), rel=3e-3)


@pytest.mark.parametrize("engine", ENGINES)
def test_only_the_net_rock_of_an_open_side_lets_fluid_out(engine, settings, tmp_path):
    made = planned(ROW.replace("uniform", "hydrostatic") + "boundaries.sides = closed; boundaries.xmax = open")
    result = solved_plan(engine_named(engine, settings), made, tmp_path).result
    rise = result.wells["I"].bhp[-1] - made.arrays.pressure[0]
    assert rise == pytest.approx(AT_A_WELL + along_the_row(450), rel=3e-3)


@pytest.mark.opm
def test_a_spec_gives_what_a_deck_with_ntg_gives(settings, tmp_path):
    flow = engine_named("opm", settings)
    (deck := tmp_path / "OWN.DATA").write_text(DECK)
    ours, theirs = solved_plan(flow, planned(ROW + PRODUCER), tmp_path / "spec"), solved(flow, deck)
    assert ours.case.pore_volume == pytest.approx(theirs.case.pore_volume)
    assert ours.result.fields["pressure"][-1] == pytest.approx(theirs.result.fields["pressure"][-1], abs=0.005 * BAR)


@pytest.mark.opm
@pytest.mark.jutuldarcy
def test_the_engines_agree_on_a_dome_with_open_sides_and_a_horizontal_well(settings, tmp_path):
    made = planned(
        "grid.cells = 7, 7, 3; grid.size = 700, 700, 30 m; grid.structure = dome; grid.relief = 30 m;"
        "rock.net_to_gross = 0.2, 0.9, 0.5; fluid.system = single_phase; boundaries.sides = open;"
        "wells.H.kind = producer; wells.H.heel = 3, 4, 1; wells.H.toe = 5, 4, 1; wells.H.bhp = 180 bar;"
        "initial.pressure = 200 bar; schedule.duration = 30 day"
    )
    flow, jutul = (solved_plan(engine_named(name, settings), made, tmp_path / name) for name in ("opm", "jutuldarcy"))
    assert jutul.case.connections.transmissibility / MD == pytest.approx(
        flow.case.connections.transmissibility / MD, rel=0.03
    )
    assert jutul.result.wells["H"].rates["water"][-1] == pytest.approx(
        flow.result.wells["H"].rates["water"][-1], rel=0.01
    )


@pytest.mark.opm
@pytest.mark.parametrize(
    "text",
    [
        "wells.H.kind = producer; wells.H.heel = 2, 2, 1; wells.H.toe = 4, 2, 1",
        "pattern = five_spot; grid.refinement = 1, 1, 2; grid.structure = dip",
        "fluid.system = water_gas; boundaries.all = open",
    ],
)
def test_flow_builds_the_planned_wells_and_cells(text, settings, tmp_path):
    made = planned(f"grid.cells = 5, 5, 4; grid.size = 500, 500, 20 m; rock.net_to_gross = 0.3, 0.6; {text}")
    solved_plan(engine_named("opm", settings), made, tmp_path)


@pytest.mark.parametrize(
    "text", ["targets.pore_volumes_injected = 1; schedule.duration = 10 years", "pattern = line_drive"]
)
def test_an_assumed_rate_follows_the_net_pore_volume(text):
    box = f"grid.size = 500, 500, 10 m; grid.cells = 10, 10, 1; {text}"
    gross, net = (
        next(iter(planned(f"{box}; rock.net_to_gross = {share}").spec.wells.values())).rate for share in (1, 0.25)
    )
    assert net == pytest.approx(gross / 4, rel=0.05)


def test_an_assumed_permeability_takes_a_stated_rate_through_the_net_rock():
    text = "grid.size = 500, 500, 10 m; injector.rate = 500 m3/day"
    gross, net = (planned(f"{text}; rock.net_to_gross = {share}").spec.rock.permeability / MD for share in (1, 0.25))
    assert net == pytest.approx(4 * gross, rel=0.05)


def test_a_prompt_without_the_key_is_all_net_and_writes_no_array_for_it(tmp_path):
    made = planned("pattern = five_spot")
    lines = [line for line in write_block(made.spec).splitlines() if "net_to_gross" not in line]
    again = plan(parse_block("\n".join(lines))[0], tmp_path)
    assert again.spec == made.spec and by_key(again.ledger)["rock.net_to_gross"].source == "assumed"
    assert "arrays/net_to_gross.f64" not in write_arrays(again.arrays, tmp_path)
    assert load_arrays(tmp_path).pore_volume == pytest.approx(made.arrays.porosity * made.arrays.volumes)


@pytest.mark.parametrize("share", [0, 70])
def test_a_share_that_is_none_of_the_rock_or_more_than_all_is_impossible(share):
    assert [finding.check for finding in planned(f"rock.net_to_gross = {share}").findings] == ["impossible_value"]


@pytest.mark.parametrize(("share", "refusals"), [(1, 0), (0.5, 1)])
def test_flow_refuses_what_it_cannot_honour_on_a_grid_file(share, refusals, settings, tmp_path):
    (tmp_path / "block.grdecl").write_text(grdecl())
    spec = planned(f"grid.file = block.grdecl; boundaries.sides = open; rock.net_to_gross = {share}", tmp_path).spec
    assert ["net_to_gross" in each.message for each in engine_named("opm", settings).unsupported(spec)] == [
        True
    ] * refusals
