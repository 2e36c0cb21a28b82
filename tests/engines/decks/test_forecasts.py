"""Changes to a deck whose forecast follows a history, against the same deck edited by hand."""

import pandas
import pytest

from jutulgpt.engines.decks.deck import read_deck
from jutulgpt.engines.decks.schedule import read_schedule
from jutulgpt.engines.opm.engine import OpmFlow
from jutulgpt.errors import UnclearError
from tests.engines.decks.test_schedule_edits import DAY, DEFINED, NEW, ROOMY, STEPS, edited, faults, run
from tests.engines.small_deck import write
from tests.engines.solving import attempt

PRODUCES, INJECTS = (
    "WCONPROD\n  'OUT' 'OPEN' 'BHP' 5* 140 /\n/",
    "WCONINJE\n  'IN' 'WATER' 'OPEN' 'RATE' 20 1* 400 /\n/",
)
HISTORY = "WCONHIST\n OUT OPEN ORAT {} /\n/\nWCONINJH\n IN WATER OPEN 20 /\n/\nTSTEP\n 25 /\n"
FORECAST = "WCONPROD\n OUT OPEN LRAT 3* 18 1* 130 /\n/\nWCONINJE\n IN WATER OPEN RATE 19 1* 300 /\n/\n"
LATER = "WELTARG\n OUT BHP 110 /\n/\n"
MATCHED = [
    (INJECTS, ""),
    (PRODUCES, ""),
    (STEPS, f"{HISTORY.format(16)}{HISTORY.format(17)}{FORECAST}TSTEP\n 2*40 /\n{LATER}TSTEP\n 2*40 /"),
]


def then(keywords):
    return FORECAST, f"{FORECAST}{keywords}\n"


BY_HAND = {
    "numbers of the forecast": (
        "wells.IN.rate=x1.5; wells.OUT.rate=25 m3/d; wells.IN.bhp_limit=200 bar",
        [("RATE 19 1* 300", "RATE 28.5 1* 200"), ("3* 18", "3* 25")],
    ),
    "another target": ("wells.OUT.oil_rate=9 m3/d", [("LRAT 3* 18 1*", "ORAT 9 4*")]),
    "a new well, with the others' limit": (
        NEW.replace("5 m3/d", "500 m3/d"),
        [
            then(f"{DEFINED}WCONPROD\n P2 OPEN LRAT 3* 500 1* 130 /\n/"),
            ("OUT BHP 110 /", "OUT BHP 110 /\nP2 BHP 110 /"),
        ],
    ),
    "a field cap and a limit for all": (
        "field.liquid_rate=12 m3/d; injector.bhp_limit=170 bar",
        [then("GCONPROD\n FIELD LRAT 3* 12 RATE /\n/"), ("19 1* 300", "19 1* 170")],
    ),
    "an economic limit that the history passes": ("producer.min_rate=16.5 m3/d", [then("WECON\n OUT 16.5 /\n/")]),
    "a condition that the history meets": (
        "events.a.when=field oil rate > 10 m3/d; events.a.wells=IN; events.a.rate=5 m3/d",
        [then("ACTIONX\n A 1 /\n FOPR > 10 /\n/\nWELTARG\n IN WRAT 5 /\n/\nENDACTIO")],
    ),
}


@pytest.mark.opm
@pytest.mark.parametrize("name", BY_HAND)
def test_a_change_without_a_time_leaves_the_history_as_it_is(tmp_path, settings, name):
    text, by_hand = BY_HAND[name]
    found = run(write(tmp_path / "set", *MATCHED), text)
    assert faults(found) == []
    (expected,) = attempt(OpmFlow(settings), write(tmp_path / "hand", ROOMY, *MATCHED, *by_hand)).simulations
    assert found.result.times == pytest.approx(expected.result.times, rel=1e-4)
    for well, history in expected.result.wells.items():
        for phase, rates in history.rates.items():
            assert found.result.wells[well].rates[phase] == pytest.approx(rates, rel=1e-3, abs=1e-6)


def test_the_ledger_says_when_the_changes_begin_and_which_limit_a_converted_well_takes(tmp_path):
    _, ledger = edited(tmp_path, "wells.OUT.kind=injector; wells.OUT.rate=5 m3/d", *MATCHED)
    assert ledger["schedule.forecast_start"].value == "2030-04-20"
    assert ledger["wells.OUT.bhp_limit"].value == pytest.approx(300e5)


@pytest.mark.parametrize(
    ("schedule", "day"),
    [
        (HISTORY.format(16) * 2, 0),
        (f"{HISTORY.format(16)}{FORECAST}TSTEP\n 9 /\n{HISTORY.format(16)}", 0),
        (f"{HISTORY.format(16)}WCONHIST\n OUT OPEN ORAT 9 /\n/\n{INJECTS}\nTSTEP\n 9 /\n{PRODUCES}\nTSTEP\n 9 /", 34),
        (f"{HISTORY.format(16)}{PRODUCES}\nTSTEP\n 9 /\n{INJECTS}\nTSTEP\n 9 /", 25),
    ],
    ids=["no forecast", "more history", "an injector goes first", "an injector is late"],
)
def test_a_forecast_starts_after_the_last_observed_rates(tmp_path, schedule, day):
    assert read_schedule(read_deck(write(tmp_path, *MATCHED[:2], (STEPS, schedule)))).forecast_start == day * DAY


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("wells.P2.kind=producer; wells.P2.cell=3,1", "needs a target"),
        ("wells.P2.kind=producer; wells.P2.heel=2,1,1; wells.P2.rate=5 m3/d", "vertical"),
        ("events.a.at=75 days; events.a.wells=OUT; events.a.max_water_cut=90 %", "under `producer`"),
        ("schedule.end_date=2040-01-01", "schedule.duration"),
    ],
)
def test_a_refusal_names_what_to_do(tmp_path, text, cause):
    with pytest.raises(UnclearError, match=cause):
        edited(tmp_path, text)


@pytest.mark.opm
@pytest.mark.parametrize(("stated", "day", "wells"), [("", 50, 1), ("; economics.valuation_time=0 days", 0, 3)])
def test_prices_value_the_forecast_unless_told_otherwise(tmp_path, stated, day, wells):
    found = run(write(tmp_path, *MATCHED), f"{NEW}; economics.oil_price=100 USD/m3; economics.well_cost=$1MM{stated}")
    table = pandas.read_csv(found.folder / "wells.csv").groupby("time (day)")["oil produced (m3)"].sum()
    past = table[table.index < day + 0.01].to_numpy().max(initial=0)
    assert found.header.metrics["revenue"] == pytest.approx(100 * (table.iloc[-1] - past), rel=1e-5)
    assert found.header.metrics["capital_cost"] == pytest.approx(wells * 1e6)


LIFT_TABLE = (
    "VFPPROD\n 2 1500 LIQ WCT GOR THP '' METRIC BHP /\n 1 600 /\n 10 50 /\n 0 /\n 0 /\n 0 /\n"
    " 1 1 1 1 120 130 /\n 2 1 1 1 160 170 /\n"
)
LIFTED = [
    *MATCHED,
    ("TABDIMS", "VFPPDIMS\n 2 2 1 1 1 2 /\nTABDIMS"),
    ("WELSPECS", f"{LIFT_TABLE}WELSPECS"),
    ("18 1* 130 /", "18 1* 130 25 2 /"),
]


@pytest.mark.opm
@pytest.mark.parametrize(
    ("stated", "heads"), [("", [25, 15]), ("; wells.P2.thp_limit=22 bar", [22]), ("; wells.P2.bhp_limit=130 bar", [])]
)
def test_a_new_well_has_the_lift_table_and_the_tubing_head_limit_of_the_others(tmp_path, stated, heads):
    deck = write(tmp_path, *LIFTED, ("OUT BHP 110 /", "OUT BHP 110 /\n OUT THP 15 /"))
    found = run(deck, NEW.replace("5 m3/d", "500 m3/d") + stated)
    assert faults(found) == []
    well = found.result.wells["P2"]
    held = [round(thp / 1e5) for thp, control in zip(well.thp, well.control, strict=True) if control == "thp"]
    assert list(dict.fromkeys(held)) == heads


@pytest.mark.opm
@pytest.mark.parametrize("retry", ["", "WTEST\n '*' 1 P /\n/\n"])
def test_a_well_that_dies_and_is_never_tried_again_is_reported(tmp_path, retry):
    """The pressure is below the producer's limit until the injector, which idles for 80 days, raises it."""
    idle = [("RATE 19", "RATE 0.01"), ("OUT BHP 110", "IN WRAT 19")]
    found = run(write(tmp_path, *LIFTED, *idle, ("130 25 2 /\n/\n", f"270 25 2 /\n/\n{retry}")), "wells.IN.skin=0")
    flows_again = found.result.wells["OUT"].total_rate[-1] < 0
    assert flows_again == bool(retry)
    assert any("stays shut" in each.message for each in found.findings) != flows_again
