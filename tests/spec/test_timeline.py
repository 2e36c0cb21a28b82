import pytest

from jutulgpt.spec.timeline import report_times, timeline
from tests.spec.planned import DAY, YEAR, planned


def doings(spec, well):
    return [(s.name, s.controls[well].kind if s.controls[well].control != "shut" else "shut") for s in timeline(spec)]


def test_storage_returns_each_year_what_it_stored():
    spec = planned("schedule.seasonal = true; schedule.cycles = 2").spec
    year = [("injection", "injector"), ("autumn", "shut"), ("withdrawal", "producer"), ("spring", "shut")]
    stored, _, withdrawn, *_ = [
        (stage.controls["INJ"].rate or 0) * (stage.end - stage.start) for stage in timeline(spec)
    ]
    assert doings(spec, "INJ") == 2 * year
    assert (withdrawn, report_times(spec)[-1]) == pytest.approx((stored, 2 * YEAR))


def test_a_period_that_runs_once_before_the_cycles():
    spec = planned(
        "pattern = single_well; injector.rate = 50 m3/d; schedule.cycles = 2;"
        "schedule.periods.fill.duration = 1 year; schedule.periods.fill.cyclic = false;"
        "schedule.periods.out.duration = 10 d; schedule.periods.out.kind = producer;"
        "schedule.periods.in.duration = 20 d; schedule.periods.in.wells.INJ.rate = 5 m3/d"
    ).spec
    assert doings(spec, "INJ") == [("fill", "injector"), *2 * [("out", "producer"), ("in", "injector")]]
    assert [(stage.controls["INJ"].rate or 0) * DAY for stage in timeline(spec)] == pytest.approx([50, 0, 5, 0, 5])
    assert spec.schedule.duration == YEAR + 60 * DAY


def test_monitoring_takes_the_rest_of_the_duration():
    spec = planned("fluid.system = co2_brine; schedule.injection_time = 10 years; schedule.duration = 50 years").spec
    assert doings(spec, "INJ") == [("injection", "injector"), ("monitoring", "shut")]
    assert [stage.end / YEAR for stage in timeline(spec)] == [10, 50]


def test_snapshots_at_pore_volumes_are_report_times():
    made = planned("injector.rate = 170 m3/d; schedule.snapshot_pore_volumes = 0.2, 0.4, 0.8")
    wanted = [n * made.arrays.pore_volume.sum() / 170 * DAY for n in (0.2, 0.4, 0.8)]
    assert made.spec.schedule.snapshots == pytest.approx(wanted)
    assert all(min(abs(time - moment) for time in report_times(made.spec)) < 1e-3 for moment in wanted)
