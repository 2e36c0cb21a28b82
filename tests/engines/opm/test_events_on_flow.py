"""A spec's events, targets and lift tables, read back from what OPM Flow did."""

import itertools

import numpy as np
import pytest
from scipy.interpolate import RegularGridInterpolator

from jutulgpt.engines.opm.rendering import lift as lift_keywords
from jutulgpt.errors import UsageError
from jutulgpt.interfaces import api
from jutulgpt.spec.lift import read_lift_tables

DAY, BAR, PSI, BARREL = 86400, 1e5, 6894.757293168361, 0.158987294928
FLOOD = """
grid: {size: 250 x 250 x 12 m, cells: 5 x 5 x 3, top_depth: 2000 m}
rock: {porosity: 0.2, permeability: 200 mD}
initial.pressure: 200 bar
wells:
  INJECTOR-1: {kind: injector, cell: [1, 1], rate: 200 m3/d, bhp_limit: 290 bar}
  PRODUCER-1: {kind: producer, cell: [5, 5], bhp: 180 bar}
  PRODUCER-2: {kind: producer, cell: [4, 1], bhp: 185 bar}
schedule: {duration: 600 days, steps: 12}
solver.max_step: 10 days
"""
RATES, HEADS, CUTS = [10, 100, 200, 600], [10, 30], [0, 1]


def lift(rate, head, cut):
    """Return a made-up bottom-hole pressure in bar."""
    return head + 150 + 15 * cut + 2e-4 * rate**2


ROWS = [(*each, lift(*each)) for each in itertools.product(RATES, HEADS, CUTS)]
CSV = "Liquid rate (m3/d),THP (bar),Water cut,BHP (bar)\n" + "".join(",".join(map(str, row)) + "\n" for row in ROWS)


def run(tmp_path, more, verdict="valid"):
    (path := tmp_path / "case.yaml").write_text(FLOOD + more)
    (found,) = api.run(path, engine="opm", model="none", out=tmp_path / "runs")
    messages = [each.message for each in found.findings if each.severity == "error"]
    assert found.header.verdict == verdict, messages
    assert not [each.message for each in found.findings if each.not_checked]
    return found.result if verdict == "valid" else " ".join(messages)


def daily(result, well, *phases):
    return np.abs(sum(result.wells[well].rates[phase] for phase in phases)) * DAY


@pytest.mark.opm
def test_timed_events_act_from_their_dates(tmp_path):
    result = run(
        tmp_path,
        """
schedule.start_date: 2030-01-01
wells.PRODUCER-2.start: 2030-02-01
wells.INJECTOR-1.uptime: 80 %
events:
  squeeze: {at: 100 days, wells: PRODUCER-1, perforations: [1, 2], skin: 4}
  choke: {at: 200 days, wells: PRODUCER-1, reservoir_rate: 50 m3/d}
  convert: {at: 300 days, wells: PRODUCER-2, action: convert, rate: 40 m3/d}
  rest: {at: 300 days, wells: INJECTOR-1, action: shut}
""",
    )
    days = result.times / DAY
    assert not daily(result, "PRODUCER-2", "oil")[days < 31.1].any()
    assert daily(result, "INJECTOR-1", "water") == pytest.approx(np.where(days < 300.1, 160, 0), rel=1e-4)
    assert result.wells["PRODUCER-1"].reservoir_rate[days > 200.1] * DAY == pytest.approx(-50, rel=2e-3)
    assert result.wells["PRODUCER-2"].rates["water"][days > 300.1] * DAY == pytest.approx(40, rel=1e-4)


@pytest.mark.opm
def test_a_limit_shuts_a_well_for_good_and_a_condition_stops_the_run(tmp_path):
    result = run(
        tmp_path,
        """
wells.PRODUCER-2.max_water_cut: 30 %
events:
  deeper: {at: 200 days, wells: PRODUCER-2, bhp: 170 bar}
  acid: {when: PRODUCER-1 water cut > 5 %, skin: -2}
  end: {when: field oil rate < 90 m3/d, action: stop}
""",
    )
    shut = result.fired["max_water_cut.PRODUCER-2"]
    cut = (
        daily(result, "PRODUCER-2", "water")[result.times <= shut]
        / daily(result, "PRODUCER-2", "water", "oil")[result.times <= shut]
    )
    assert cut[-2] < 0.3 < cut[-1] and shut < 200 * DAY < result.times[-1] == result.fired["end"] < 600 * DAY
    assert not daily(result, "PRODUCER-2", "oil")[result.times > shut].any()
    first, treated = result.wells["PRODUCER-1"].well_indices.values()
    resistance = np.log(0.14 * np.hypot(50, 50) / 0.1)
    assert treated / first == pytest.approx(resistance / (resistance - 2), rel=1e-4)


@pytest.mark.opm
def test_a_field_target_is_shared_and_its_voidage_replaced(tmp_path):
    result = run(
        tmp_path,
        """
groups.FIELD: {liquid_rate: 120 m3/d, voidage_replacement: 1}
wells.PRODUCER-1.uptime: 90 %
events.cut: {at: 300 days, group: FIELD, oil_rate: 20 m3/d}
""",
    )
    early = result.times < 300.1 * DAY
    for well in ("PRODUCER-1", "PRODUCER-2"):
        assert daily(result, well, "oil", "water")[early] == pytest.approx(60, rel=5e-3)
        assert daily(result, well, "oil")[~early] == pytest.approx(10, rel=5e-3)
    assert result.mean_pressure == pytest.approx(result.mean_pressure[0], abs=BAR)


@pytest.mark.opm
@pytest.mark.parametrize(
    ("more", "wells", "phases", "rate"),
    [
        ("groups.FIELD.voidage_replacement: 1\nevents.a.water_injection_rate: 90 m3/d", ["INJECTOR-1"], ["water"], 90),
        (
            "groups.FIELD.oil_rate: 100 m3/d\nevents.a: {group: FIELD, liquid_rate: 130 m3/d}",
            ["PRODUCER-1", "PRODUCER-2"],
            ["oil", "water"],
            130,
        ),
        ("events.a: {wells: PRODUCER-1, liquid_rate: 30 m3/d, uptime: 50 %}", ["PRODUCER-1"], ["oil", "water"], 15),
    ],
)
def test_another_kind_of_target_holds_from_the_step_after_its_condition(tmp_path, more, wells, phases, rate):
    result = run(tmp_path, f"{more}\nevents.a.when: field water cut > 10 %")
    (fired,) = result.fired.values()
    assert sum(daily(result, well, *phases) for well in wells)[result.times > fired] == pytest.approx(rate, rel=0.01)


@pytest.mark.opm
def test_a_well_on_tubing_head_pressure_follows_its_lift_table(tmp_path):
    (tmp_path / "lift.csv").write_text(CSV)
    result = run(
        tmp_path, "wells.PRODUCER-1.lift_table: lift.csv\nevents.a: {at: 50 days, wells: PRODUCER-1, thp: 20 bar}"
    )
    late, well = result.times > 50.1 * DAY, result.wells["PRODUCER-1"]
    liquid, water = daily(result, "PRODUCER-1", "oil", "water"), daily(result, "PRODUCER-1", "water")
    table = RegularGridInterpolator((RATES, HEADS, CUTS), np.reshape([row[-1] for row in ROWS], (4, 2, 2)))
    assert well.thp[late] / BAR == pytest.approx(20, rel=1e-3)
    assert well.bhp / BAR == pytest.approx(table((liquid, well.thp / BAR, water / liquid)), abs=0.1)
    assert (water / liquid).max() > 0.3


@pytest.mark.opm
@pytest.mark.parametrize(
    ("more", "words"),
    [("", "lift_table"), ("wells.PRODUCER-1.lift_table: lift.csv", "its lift table covers 10 to 30 bar")],
)
def test_a_tubing_head_pressure_needs_a_table_that_covers_it(tmp_path, more, words):
    (tmp_path / "lift.csv").write_text(CSV)
    assert words in run(tmp_path, f"wells.PRODUCER-1.thp_limit: 40 bar\n{more}", "unclear")


@pytest.mark.opm
@pytest.mark.parametrize(("factor", "said"), [(1.1, "off its lift table"), (1, "outside its lift table")])
def test_a_well_that_leaves_its_lift_table_is_reported(tmp_path, monkeypatch, factor, said):
    (tmp_path / "lift.csv").write_text(CSV if factor > 1 else CSV.replace("\n10,", "\n90,"))
    monkeypatch.setattr(lift_keywords, "BAR", BAR / factor)
    (path := tmp_path / "case.yaml").write_text(FLOOD + "wells.PRODUCER-1: {lift_table: lift.csv, thp_limit: 29 bar}")
    (found,) = api.run(path, engine="opm", model="none", out=tmp_path / "runs")
    assert said in " ".join(each.message for each in found.findings if each.check == "lift_table")


@pytest.mark.opm
def test_a_skin_whose_perforations_a_condition_decides_is_refused(tmp_path):
    events = "events: [{at: 99 days, wells: PRODUCER-1, skin: 2}, {when: PRODUCER-1 wc > 9 %, perforations: 1}]"
    assert "a new skin and new perforations for one well" in run(tmp_path, events, "unclear")


def test_a_keyword_file_in_field_units_is_the_same_table(tmp_path):
    body = "".join(
        f"{t} {w} 1 1 {' '.join(str(lift(rate, head, cut) * BAR / PSI) for rate in RATES)} /\n"
        for (t, head), (w, cut) in itertools.product(enumerate(HEADS, 1), enumerate(CUTS, 1))
    )
    rates, heads = " ".join(str(rate / BARREL) for rate in RATES), " ".join(str(head * BAR / PSI) for head in HEADS)
    top = f"VFPPROD\n 7 1000 LIQ WCT GOR THP ' ' FIELD BHP /\n{rates} /\n{heads} /\n0 1 /\n1 /\n0 /\n"
    (tmp_path / "lift.inc").write_text(f"-- From a lift program\n{top}{body}")
    (tmp_path / "lift.csv").write_text("Well 7\n\n" + CSV.replace(",", ";").replace(".", ","))
    (keyword,), (plain,) = (read_lift_tables(tmp_path / name) for name in ("lift.inc", "lift.csv"))
    for name in ("rates", "thp", "water", "bhp"):
        assert getattr(keyword, name) == pytest.approx(getattr(plain, name))
    assert (keyword.datum, keyword.gas[0]) == pytest.approx((304.8, 178.1076))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CSV.replace("THP (bar)", "THP"), "'THP' needs a unit"),
        (CSV.rpartition("600,30,1")[0], "15 rows for 4 rates"),
        (CSV.replace("Water cut", "Choke"), "'Choke' is unknown"),
        ("rate,pressure\n1,2\n", "neither VFPPROD or VFPINJ, nor a table"),
        ("VFPINJ\n 1 2000 WAT /\n 1 2 /\n 10 /\n 1 200 190 /\n", "does not state its units"),
        ("VFPINJ\n 1 2000 WAT THP METRIC /\n 1 2 /\n 10 20 /\n 1 200 190 /\n", "its axes call for 2"),
    ],
)
def test_a_faulty_lift_table_is_refused_with_the_cause(tmp_path, text, words):
    (tmp_path / "lift.txt").write_text(text)
    with pytest.raises(UsageError, match=words):
        read_lift_tables(tmp_path / "lift.txt")
