"""A forecast after recorded rates, and events on many wells whose lives differ."""

import pytest

from jutulgpt.errors import UnclearError
from jutulgpt.planning.planner import plan
from jutulgpt.spec.timeline import event_schedule, timeline
from jutulgpt.spec.yaml_files import read_spec, write_spec
from tests.spec.planned import BAR, DAY, YEAR

FIELD = """
grid: {size: 500 x 500 x 20 m, cells: 5 x 5 x 1}
initial.pressure: 200 bar
wells:
  I1: {kind: injector, cell: [1, 1], rate: 300 m3/d, bhp_limit: 290 bar}
  P1: {kind: producer, cell: [5, 5]}
  P2: {kind: producer, cell: [5, 1], rate: 80 m3/d}
producer.bhp_limit: 100 bar
schedule.duration: 10 years
"""
HISTORY = "wells.P1.history: {times: '0, 1 years', rates: '270, 90 m3/d'}\n"
ON_RATE = "wells.P1.rate: 50 m3/d\n"
TURNAROUND = (
    "events.off: {at: 3 years, wells: all, action: shut}\nevents.back: {at: 4 years, wells: all, action: open}\n"
)


@pytest.fixture
def field(tmp_path):
    def planned_field(more, base=FIELD):
        (path := tmp_path / "case.yaml").write_text(base + more)
        made = plan(read_spec(path)[0].entries, tmp_path)
        path.write_text(write_spec(made.spec, made.ledger))
        assert plan(read_spec(path)[0].entries, tmp_path).spec == made.spec
        return made.spec

    return planned_field


def controls(spec, well):
    return {round(stage.start / YEAR): stage.controls[well] for stage in timeline(spec)}


def open_years(spec, well):
    return [year for year, control in controls(spec, well).items() if control.control != "shut"]


def test_uptime_does_not_cut_a_recorded_rate(field):
    found = controls(field(HISTORY + "producer.uptime: 90 %"), "P1")
    assert [control.rate * control.uptime * DAY for control in found.values()] == pytest.approx([270, 90])


def test_a_field_target_takes_over_from_the_last_recorded_rate(field):
    spec = field(HISTORY + "events.plateau: {at: 2 years, group: field, oil_rate: 400 m3/d}")
    found = controls(spec, "P1")
    assert (found[1].rate * DAY, found[2].control, found[2].bhp / BAR) == (pytest.approx(90), "bhp", 100)
    assert controls(spec, "P2")[2].rate * DAY == pytest.approx(80)


def test_a_target_for_the_injectors_leaves_a_producer_on_its_history(field):
    assert controls(field(HISTORY + "field.voidage_replacement: 1"), "P1")[1].rate * DAY == pytest.approx(90)


def test_an_economic_limit_starts_with_the_last_recorded_rate(field):
    triggers = event_schedule(field(HISTORY + "producer.max_water_cut: 50 %")).triggers
    assert {trigger.threshold.well: trigger.start / YEAR for trigger in triggers} == {"P1": 1, "P2": 0}


@pytest.mark.parametrize(
    ("more", "years"),
    [
        ("wells.P2.start: 5 years", [5]),
        ("wells.P2.start: 4 years", [4]),
        ("events.first: {at: 5 years, well: P2, action: open}", [5]),
        ("wells.P2.stop: 2 years", [0]),
        ("events.dead: {at: 2 years, well: P2, action: shut}", [0]),
        ("", [0, 4]),
    ],
)
def test_a_turnaround_passes_over_a_well_that_is_not_flowing(field, more, years):
    spec = field(ON_RATE + TURNAROUND + more)
    assert open_years(spec, "P2") == years
    assert 3 not in open_years(spec, "P1") and 4 in open_years(spec, "P1")


def test_a_later_well_takes_the_producers_new_limit_and_keeps_its_own_target(field):
    more = "wells.P2.start: 5 years\nevents:\n- {at: 2 years, wells: producers, bhp_limit: 60 bar}\n"
    last = controls(field(ON_RATE + more + "- {at: 3 years, wells: producers, rate: 10 m3/d}"), "P2")[5]
    assert (last.rate * DAY, last.bhp_limit / BAR) == pytest.approx((80, 60))


def test_a_converted_well_counts_among_the_injectors(field):
    more = "events:\n- {at: 2 years, well: P2, action: convert, rate: 70 m3/d}\n"
    more += "- {at: 3 years, wells: producers, action: shut}\n- {at: 4 years, wells: injectors, rate: 20 m3/d}"
    spec = field(ON_RATE + more)
    assert (open_years(spec, "P1"), open_years(spec, "P2")) == ([0, 2], [0, 2, 3, 4])
    assert controls(spec, "P2")[4].rate * DAY == pytest.approx(20)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (HISTORY + "field.oil_rate: 100 m3/d", "would override the recorded rates of P1"),
        (ON_RATE + TURNAROUND + "wells.P2.start: 3.5 years", "before the start of P2"),
        (ON_RATE + "producer.start: 5 years\nevents.x: {at: 1 year, wells: P*, skin: 2}", "of all of its wells"),
    ],
)
def test_what_cannot_happen_as_stated_is_refused(field, more, cause):
    with pytest.raises(UnclearError, match=cause):
        field(more)


def test_a_forecast_on_a_field_target_needs_a_pressure_limit(field):
    more = HISTORY + "events.plateau: {at: 2 years, group: field, oil_rate: 400 m3/d}"
    with pytest.raises(UnclearError, match=r"Give `producer\.bhp_limit`"):
        field(more, FIELD.replace("producer.bhp_limit: 100 bar\n", ""))


def test_an_event_changes_the_pressure_limit_of_a_well_that_follows_a_group(field):
    compression = "events.compress: {at: 4 years, well: P1, bhp_limit: 60 bar}\n"
    found = controls(field("field.oil_rate: 200 m3/d\n" + compression), "P1")
    assert [control.bhp / BAR for control in found.values()] == pytest.approx([100, 60])
    with pytest.raises(UnclearError, match="does not fit"):
        field(
            "field.voidage_replacement: 1\nwells.P1.bhp: 150 bar\n" + compression,
            FIELD.replace("producer.", "wells.P2."),
        )
