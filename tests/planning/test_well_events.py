import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jutulgpt.errors import UnclearError
from jutulgpt.ledger.entries import by_key
from jutulgpt.planning.planner import plan
from jutulgpt.spec.assignments import parse_assignment, parse_block, write_block
from jutulgpt.spec.events import Perforate, SetControl, SetSkin, SetTargets, ShutWell, StopRun, Threshold
from jutulgpt.spec.timeline import event_schedule, timeline
from jutulgpt.spec.yaml_files import read_spec, write_spec
from tests.spec.planned import BAR, DAY, YEAR, planned

BARREL = 0.158987294928
FLOOD = """
grid: {size: 500 x 500 x 20 m, cells: 5 x 5 x 4}
initial.pressure: 200 bar
wells:
  I1: {kind: injector, cell: [1, 1], rate: 300 m3/d, bhp_limit: 290 bar}
  P1: {kind: producer, cell: [5, 5], bhp: 170 bar, perforations: [2, 3]}
schedule.duration: 10 years
"""
P2 = "wells.P2: {kind: producer, cell: [5, 1], bhp: 160 bar}\n"
CYCLES = "schedule.periods: {push: {duration: 1 year}, rest: {duration: 1 year, wells.P1.bhp: 190 bar}}\n"


@pytest.fixture
def flood(tmp_path):
    def planned_flood(more, *overrides):
        """Return the plan of the flood with more lines, having checked that its stored spec plans to the same."""
        (path := tmp_path / "case.yaml").write_text(FLOOD + more)
        made = plan([*read_spec(path)[0].entries, *map(parse_assignment, overrides)], tmp_path)
        path.write_text(write_spec(made.spec, made.ledger))
        assert plan(read_spec(path)[0].entries, tmp_path).spec == made.spec
        assert plan(made.ledger, tmp_path).spec == made.spec
        return made

    return planned_flood


def changes(made, well):
    """Return the year, the kind and the mode of each timed control of the well."""
    events = [e for e in event_schedule(made.spec).events if isinstance(e, SetControl) and e.well == well]
    return [(round(e.time / YEAR, 3), "shut" if e.control.control == "shut" else e.control.kind) for e in events]


@pytest.mark.parametrize(
    "text",
    [
        P2 + "wells.P2.start: 3 years",
        P2 + "events: [{at: 3 years, action: Drill, well: p2}]",
        P2 + "events.infill: {time: 36 months, action: open, wells: [P2]}",
        "events: [{at: 3 years, well: P2, kind: producer, cell: [5, 1], bhp: 160 bar}]",
    ],
)
def test_a_well_is_shut_until_it_is_drilled_and_its_first_target_is_its_own(flood, text):
    made = flood(text)
    assert changes(made, "P2") == [(0, "shut"), (3, "producer")]
    assert made.spec.wells["P2"].bhp == timeline(made.spec)[-1].controls["P2"].bhp == 160 * BAR


def test_dates_count_from_the_start_date(flood):
    made = flood(
        "schedule.start_date: 1 Jan 2024\nwells.I1: {start: March 2024, stop: 31.12.2025}\n"
        "events: [{at: 2025-01-01, well: P1, bhp: 150 bar}]"
    )
    assert [stage.start / DAY for stage in timeline(made.spec)] == [0, 60, 366, 730]
    assert planned("schedule.start = 2024; schedule.end = 2025-01-01").spec.schedule.duration == 366 * DAY


def test_a_change_keeps_the_limits_and_a_conversion_starts_afresh(flood):
    made = flood(
        "events:\n- {at: 1 year, well: I1, rate: 100 RB/d}\n- {at: 2 years, well: P1, rate: 500 BOPD, uptime: 90 %}\n"
        "- {at: 4 years, well: P1, action: convert, rate: 1000 bwpd}"
    )
    _, second, third, last = (stage.controls for stage in timeline(made.spec))
    assert (second["I1"].rate, second["I1"].bhp_limit) == (None, 290 * BAR)
    assert second["I1"].reservoir_rate == pytest.approx(100 * BARREL / DAY)
    assert (third["P1"].phase, third["P1"].bhp, third["P1"].uptime) == ("oil", None, 0.9)
    assert (last["P1"].kind, last["P1"].phase, last["P1"].uptime) == ("injector", "water", 0.9)


def test_a_rate_says_by_its_key_or_its_unit_what_it_is_of():
    assert planned("producer.oil_rate = 50 m3/d").spec.wells["PROD"].phase == "oil"
    well = planned("producer.rate = 50 BOPD; producer.min_bhp = 50 bar").spec.wells["PROD"]
    assert (well.phase, well.bhp_limit) == ("oil", 50 * BAR)
    spec = planned("fluid.system = co2_brine; injector.rate = 1 Mt/year").spec
    assert spec.wells["INJ"].rate * spec.fluid.phases["gas"].surface_density * YEAR == pytest.approx(1e9)


def test_a_total_to_inject_allows_for_uptime():
    spec = planned("targets.injected_volume = 9e4 m3; schedule.duration = 1000 day; injector.uptime = 90 %").spec
    assert spec.wells["INJ"].rate * DAY == pytest.approx(100)


@pytest.mark.parametrize(
    ("when", "threshold"),
    [
        ("P1 water cut > 95 %", Threshold("water_cut", True, 0.95, well="P1")),
        ("the water-cut of p1 exceeds 0.95", Threshold("water_cut", True, 0.95, well="P1")),
        ("P1.WCT reaches 95%", Threshold("water_cut", True, 0.95, well="P1")),
        ("field oil rate falls below 86400 m3/d", Threshold("oil_rate", False, 1, group="FIELD")),
        ("rate < 86400 m3/d", Threshold("oil_rate", False, 1, group="FIELD")),
        ("I1 rate <= 86400 m3/d", Threshold("injection_rate", False, 1, well="I1")),
        ("I1 pressure above 280 bar", Threshold("bhp", True, 280 * BAR, well="I1")),
        ("reservoir pressure < 15 MPa", Threshold("mean_pressure", False, 150 * BAR)),
    ],
)
def test_conditions_are_read_as_engineers_write_them(flood, when, threshold):
    (trigger,) = event_schedule(flood(f"events.end: {{when: '{when}', action: stop}}").spec).triggers
    assert vars(trigger.threshold) == pytest.approx(vars(threshold)) and trigger.actions == (StopRun(0),)


def test_cooling_is_a_difference_of_temperature():
    spec = planned("fluid.system = geothermal; events.end.when = cooling > 2 °C; events.end.action = stop").spec
    assert event_schedule(spec).triggers[0].threshold == Threshold("cooling", True, 2, well="PROD")


def test_an_override_moves_the_value_of_a_condition(flood):
    made = flood("events.wet: {when: water cut > 90 %, action: shut}", "events.wet.condition.water_cut=0.8")
    (trigger,) = event_schedule(made.spec).triggers
    assert (trigger.threshold.value, trigger.actions) == (0.8, (ShutWell(0, "P1"),))


def test_periods_reopen_no_well_and_a_limit_holds_again_after_an_event_does(flood):
    made = flood(CYCLES + "producer.max_water_cut: 90 %\nevents: [{at: 4.5 years, well: P1, action: reopen}]")
    schedule = event_schedule(made.spec)
    assert [event.time / YEAR for event in schedule.control_events if event.reopens] == [4.5]
    assert [trigger.start / YEAR for trigger in schedule.triggers] == [0, 4.5]
    assert made.spec.solver.max_step <= 10 * YEAR / 250
    assert changes(flood(CYCLES + "events: [{at: 1.5 years, well: P1, action: shut}]"), "P1")[2:] == [
        (year, "shut") for year in (1.5, *range(2, 10))
    ]


def test_a_well_is_lengthened_to_the_cells_that_events_open(flood):
    made = flood("grid.refinement: 1, 1, 2\nevents: [{at: 2 years, well: P1, perforations: 4, skin: -1}]")
    assert [stage.workovers for stage in timeline(made.spec)] == [
        [Perforate(0, "P1", (3, 6))],
        [Perforate(2 * YEAR, "P1", (7, 8)), SetSkin(2 * YEAR, "P1", -1)],
    ]
    assert (made.arrays.ijk[made.arrays.wells["P1"], 2] + 1).tolist() == [3, 4, 5, 6, 7, 8]


def test_a_well_without_a_target_follows_its_group_as_far_as_its_limit_allows(flood):
    made = flood(
        "wells.I2: {kind: injector, cell: [1, 5], bhp_limit: 280 bar}\nfield: {vrr: 1.1, oil_rate: 86400 m3/d}\n"
        "events: [{at: 3 years, liquid_rate: 43200 m3/d}]"
    )
    assert not made.findings and timeline(made.spec)[0].controls["I2"].bhp == 280 * BAR
    targets = [stage.new_targets[0].targets for stage in timeline(made.spec)]
    assert [{(each.mode, each.phase): each.value for each in stage} for stage in targets] == [
        pytest.approx({("rate", "oil"): 1, ("voidage_replacement", "water"): 1.1}),
        pytest.approx({("rate", "liquid"): 0.5, ("voidage_replacement", "water"): 1.1}),
    ]


def test_voidage_is_replaced_by_whatever_alternating_wells_inject():
    spec = planned(
        "field.voidage_replacement = 1; schedule.duration = 2 years; schedule.periods.w.duration = 1 year;"
        "schedule.periods.w.injector.phase = water; schedule.periods.g.injector.phase = gas"
    ).spec
    targets = [event for event in event_schedule(spec).events if isinstance(event, SetTargets)]
    assert [change.targets[0].phase for change in targets] == ["water", "gas"]


def test_a_condition_that_reopens_a_well_is_watched_once_it_is_shut(flood):
    made = flood("events: [{at: 2 years, well: P1, action: shut}, {when: fpr > 220 bar, well: P1, action: open}]")
    assert [trigger.start for trigger in event_schedule(made.spec).triggers] == [2 * YEAR]


def test_in_black_oil_a_rate_that_may_be_of_gas_needs_its_phase():
    oil = "fluid.system = black_oil; grid.cells = 3, 3, 1; pattern = quarter_five_spot; "
    for text in ("injector.rate = 2 MMscf/d", "field.gas_injection_rate = 6e4 m3/d"):
        assert planned(oil + text).spec.wells["INJ"].phase == "gas"
    for text in ("injector.rate = 6e4 m3/d", "field.reinjection = 1"):
        with pytest.raises(UnclearError, match="phase`"):
            planned(oil + text)


def test_an_injector_gets_a_pressure_limit_only_where_its_producers_can_be_shut():
    flood = "initial.pressure = 200 bar; injector.rate = 100 m3/d;"
    assert planned(flood).spec.wells["INJ"].bhp_limit is None
    assert 250 * BAR < planned(flood + "producer.max_water_cut = 0.9").spec.wells["INJ"].bhp_limit < 400 * BAR
    assert not planned(flood + "producer.max_water_cut = 0.9; injector.bhp_limit = none").spec.wells["INJ"].bhp_limit


@pytest.mark.parametrize("limit", ["", ", bhp_limit: none"])
def test_a_new_injector_replays_with_or_without_an_assumed_limit(flood, limit):
    made = flood(f"events.flip: {{when: water cut > 0.8, action: convert, rate: 50 m3/d{limit}}}")
    assert (made.spec.events["flip"].bhp_limit is None) == bool(limit)


def test_the_fracture_limit_caps_a_converted_well(flood):
    text = "grid.top_depth: 2000 m\nfracture: {gradient: 0.17 bar/m, limit: 90 %}\n"
    made = flood(text + "events: [{at: 1 year, well: P1, action: convert, rate: 50 m3/d}]")
    assert by_key(made.ledger)["events.event1.bhp_limit"].value == pytest.approx(0.9 * 0.17 * 2005 * BAR, rel=2e-3)
    with pytest.raises(UnclearError, match="lets I1 pass"):
        flood(text + "events: [{at: 1 year, well: I1, bhp: 400 bar}]")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("events: [{at: 11 years, well: P1, action: shut}]", "not before the end of the run"),
        ("events: [{at: 2030-01-01, well: P1, action: shut}]", "give `schedule.start_date`"),
        ("schedule.start_date: 01/02/2030", "day or the month first"),
        ("events: [{well: P1, action: shut}]", "either a time"),
        ("events: [{at: 1 year, well: P9, action: shut}]", "no well P9"),
        ("events: [{at: 1 year, well: P1, action: stop}]", "stops the whole run"),
        ("events: [{at: 1 year, well: P1, action: convert}]", "new `rate` or `bhp`"),
        ("events: [{at: 1 year, well: P1, action: shut, rate: 5 m3/d}]", "has no effect"),
        ("events: [{at: 1 year, well: P1, bhp_limit: 50 bar}]", "does not fit"),
        ("events: [{when: water cut > 95, action: shut}]", "percentage with %"),
        ("events: [{when: water cut > 0.9 and gor > 200, action: shut}]", "one quantity"),
        ("events: [{when: gor > 200, action: shut}]", "needs a model with gas"),
        ("events: [{when: P7 water cut > 0.9, action: shut}]", "no well and no group"),
        ("events: [{when: water cut > 0.9, well: I1, action: shut}]", "never an open producer"),
        (P2 + "events: [{when: P2 oil rate < 5 m3/d, action: drill}]", "a shut well does nothing"),
        (P2 + "wells.P2.start: 3 years\nevents: [{at: 1 year, well: P2, skin: 1}]", "before the start of P2"),
        (CYCLES + "events: [{at: 0.5 years, well: P1, bhp: 150 bar}]", "later periods"),
        (CYCLES + "events: [{when: water cut > 0.5, bhp: 180 bar}]", "also changes in time"),
        (
            "events: [{when: fpr < 150 bar, well: P1, action: shut}, {when: fpr > 180 bar, well: P1, action: open}]",
            "could be spent",
        ),
        ("events: [{at: 1 year, well: I1, min_bhp: 100 bar}]", "fits no injector"),
        ("wells.P2: {kind: producer, cell: [5, 1], rate: 5 m3/d, max_bhp: 300 bar}", "fits no producer"),
        ("wells.I1.max_water_cut: 90 %", "has no effect"),
        ("wells.P1.thp_limit: 20 bar", "lift_table"),
        ("field: {oil_rate: 5 m3/d, liquid_rate: 9 m3/d}", "both given"),
        ("field.oil_rate: 9 m3/d\ngroups.N: {wells: P1, oil_rate: 5 m3/d}", "both have a target"),
        ("groups: {N.wells: P1, S.wells: producers}", "in the groups N and S"),
        ("groups.N: {wells: I1, voidage_replacement: 1}", "has no producer"),
    ],
)
def test_what_cannot_happen_as_stated_is_refused(flood, text, cause):
    with pytest.raises(UnclearError, match=cause):
        flood(text)


@settings(max_examples=25)
@given(st.dictionaries(st.integers(1, 9), st.sampled_from(["shut", "reopen", 120, 150]), min_size=1))
def test_any_timed_events_leave_a_well_as_the_last_of_each_kind_says(steps):
    lines = [
        f"events.e{year}.at = {year} year; events.e{year}.wells = PROD; events.e{year}."
        + (f"action = {step}" if isinstance(step, str) else f"bhp = {step} bar")
        for year, step in steps.items()
    ]
    made = planned(";".join(["grid.cells = 3, 3, 1; producer.bhp = 100 bar; schedule.duration = 10 year", *lines]))
    for stage in timeline(made.spec):
        past = ["reopen", 100, *(step for year, step in sorted(steps.items()) if year * YEAR <= stage.start)]
        control = stage.controls["PROD"]
        assert (control.control == "shut") == ([step for step in past if isinstance(step, str)][-1] == "shut")
        assert control.bhp == [step for step in past if isinstance(step, int)][-1] * BAR
    assert plan(parse_block(write_block(made.spec))[0], None).spec == made.spec
