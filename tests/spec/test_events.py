from dataclasses import replace

import pytest

from jutulgpt.engines.decks.changes import apply_changes
from jutulgpt.engines.decks.deck import read_deck
from jutulgpt.engines.opm.engine import OpmFlow
from jutulgpt.spec.controls import Control
from jutulgpt.spec.events import SetControl, Snapshot, StartPeriod
from jutulgpt.spec.timeline import event_schedule
from tests.engines.solving import solved, solved_plan
from tests.spec.planned import BAR, DAY, planned

BARREL, PSI = 0.158987294928, 6894.757293168
SPEC = """
fluid.system = single_phase; grid.cells = 5, 1, 1; grid.size = 1000, 200, 30 ft; grid.top_depth = 6000 ft;
rock.porosity = 0.2; rock.permeability = 100 mD; rock.compressibility = 3e-6 1/psi; initial.pressure = 3000 psi;
initial.state = uniform; fluid.water.viscosity = 1 cP; fluid.water.compressibility = 3e-6 1/psi;
wells.I.kind = injector; wells.I.cell = 1, 1; wells.I.rate = 200 stb/day; wells.I.radius = 0.25 ft;
wells.P.kind = producer; wells.P.cell = 5, 1; wells.P.bhp = 2900 psi; wells.P.radius = 0.25 ft;
schedule.duration = 90 day; schedule.steps = 3;
"""
PERIODS = """
schedule.periods.before.duration = 40 day; schedule.periods.after.duration = 50 day;
schedule.periods.after.wells.I.rate = 500 stb/day; schedule.periods.after.wells.I.bhp_limit = 6000 psi
"""
# The same model without the change, as its owner would write it.
DECK = """
RUNSPEC
DIMENS
 5 1 1 /
WATER
FIELD
START
 1 JAN 2001 /
WELLDIMS
 2 1 1 2 /
GRID
DX
 5*200 /
DY
 5*200 /
DZ
 5*30 /
TOPS
 5*6000 /
PORO
 5*0.2 /
PERMX
 5*100 /
PERMY
 5*100 /
PERMZ
 5*100 /
PROPS
PVTW
 3000 1 3e-6 1 0 /
DENSITY
 1* 62.428 1* /
ROCK
 3000 3e-6 /
SOLUTION
PRESSURE
 5*3000 /
SCHEDULE
WELSPECS
 I G 1 1 1* WATER /
 P G 5 1 1* WATER /
/
COMPDAT
 I 1 1 1 1 OPEN 2* 0.5 /
 P 5 1 1 1 OPEN 2* 0.5 /
/
WCONINJE
 I WATER OPEN RATE 200 /
/
WCONPROD
 P OPEN BHP 5* 2900 /
/
DATES
 31 JAN 2001 /
/
DATES
 2 MAR 2001 /
 1 APR 2001 /
/
END
"""
SHUT = Control.model_validate({"kind": "producer", "control": "shut", "phase": "total"})


@pytest.fixture
def deck(tmp_path):
    (tmp_path / "OWN.DATA").write_text(DECK)
    return read_deck(tmp_path / "OWN.DATA")


def test_periods_and_cycles_come_to_an_event_for_each_change_and_no_more():
    schedule = event_schedule(
        planned(SPEC.replace("90 day", "180 day") + PERIODS + "; schedule.snapshots = 9 day").spec
    )
    controls = [(event.time / DAY, event.well) for event in schedule.control_events]
    assert controls == [(0, "I"), (0, "P"), (40, "I"), (90, "I"), (130, "I")]
    assert StartPeriod(90 * DAY, "before", is_cyclic=True) in schedule.events
    assert Snapshot(9 * DAY) in schedule.events and schedule.cycle_length == 2


def test_an_event_within_a_period_starts_a_stage_and_holds_from_then_on():
    schedule = event_schedule(planned(SPEC + PERIODS).spec)
    stages = replace(schedule, events=[*schedule.events, SetControl(10 * DAY, "P", SHUT)]).stages()
    assert [(stage.name, stage.end / DAY, stage.controls["P"].control) for stage in stages] == [
        ("before", 10, "bhp"),
        ("before", 40, "shut"),
        ("after", 90, "shut"),
    ]


@pytest.mark.opm
def test_the_same_event_changes_a_spec_and_a_deck(deck, settings, tmp_path):
    flow, plan = OpmFlow(settings), planned(SPEC + PERIODS)
    (event,) = [event for event in event_schedule(plan.spec).control_events if event.time]
    stated = {"at": event.time, "wells": [event.well], "rate": event.control.rate, "bhp_limit": event.control.bhp_limit}
    changes = {f"events.more.{name}": value for name, value in stated.items()}
    from_spec = solved_plan(flow, plan, tmp_path / "spec")
    from_deck = solved(flow, apply_changes(deck, changes)[0].save(tmp_path / "deck"))
    for simulation in (from_spec, from_deck):
        times, well = simulation.result.times, simulation.result.wells["I"]
        wanted = [(200 if time < 40.001 * DAY else 500) * BARREL / DAY for time in times]
        assert well.rates["water"] == pytest.approx(wanted, rel=1e-4)
        assert simulation.case.periods[-1].start == pytest.approx(40 * DAY)
        assert simulation.case.periods[-1].controls["I"].limits["bhp"] == pytest.approx(6000 * PSI)
    assert from_deck.result.wells["I"].bhp[-1] == pytest.approx(from_spec.result.wells["I"].bhp[-1], abs=0.05 * BAR)
