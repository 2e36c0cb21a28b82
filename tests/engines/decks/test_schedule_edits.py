"""Wells, events and regions that `--set` adds to a deck, against the same deck edited by hand."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jutulgpt.agent.overrides import parse_override
from jutulgpt.engines.decks import program
from jutulgpt.engines.decks.cells import boxes_of
from jutulgpt.engines.decks.changes import apply_changes
from jutulgpt.engines.decks.deck import read_deck
from jutulgpt.engines.decks.schedule import read_schedule
from jutulgpt.engines.opm.engine import OpmFlow
from jutulgpt.errors import UnclearError
from jutulgpt.interfaces import api
from jutulgpt.ledger.entries import by_key
from tests.engines.small_deck import before, write
from tests.engines.solving import attempt

DAY, BARREL = 86400, 0.158987294928
STEPS = "TSTEP\n  4*50 /"
ROOMY = ("3 2 1 3 /", "4 2 2 4 /\nACTDIMS\n 4 /")
RESTATED = (STEPS, "TSTEP\n  2*50 /\nWCONPROD\n  'O*' OPEN BHP 5* 135 /\n/\nWELTARG\n IN WRAT 25 /\n/\nTSTEP\n  2*50 /")
DATED = (STEPS, "DATES\n 1 APR 2030 /\n 1 JUN 2030 /\n 1 SEP 2030 /\n/")
NEW = "wells.P2.kind=producer; wells.P2.cell=4,1; wells.P2.layers=2; wells.P2.rate=5 m3/d"
DEFINED = "WELSPECS\n P2 G 4 1 1* OIL /\n/\nCOMPDAT\n P2 2* 2 2 OPEN 2* 0.2 /\n/\n"


def changes(text):
    return {entry.key: entry.value for entry in map(parse_override, text.split("; "))}


def edited(tmp_path, text, *replacements):
    deck, entries = apply_changes(read_deck(write(tmp_path, *replacements)), changes(text))
    return read_deck(deck.save(tmp_path / "edited")), by_key(entries)


def run(path, text, **options):
    overrides = dict(each.split("=", 1) for each in text.split("; "))
    (found,) = api.run(path, model="none", out=path.parent / "runs", set=overrides, **{"engine": "opm"} | options)
    return found


def faults(found):
    return [each.message for each in found.findings if each.severity == "error" or each.check == "edit_as_asked"]


def midway(keywords):
    return STEPS, f"TSTEP\n 50 25 /\n{keywords}\nTSTEP\n 25 2*50 /"


def action(condition, body):
    return before("TSTEP", f"ACTIONX\n A 1 /\n {condition} /\n/\n{body}\nENDACTIO")


BY_HAND = {
    "a new well": (
        f"{NEW}; wells.P2.start=75 days; wells.P2.uptime=80 %",
        [],
        [midway(f"{DEFINED}WCONPROD\n P2 OPEN ORAT 5 4* 140 /\n/\nWEFAC\n P2 0.8 /\n/")],
    ),
    "a move, a skin and a layer": (
        "wells.OUT.cell=5,1; wells.IN.skin=-2; regions.low.layers=2; regions.low.permeability_multiplier=3",
        [],
        [
            ("'G' 6 1", "'G' 5 1"),
            ("'IN'  2* 1 2 'OPEN' 2* 0.2", "'IN' 2* 1 2 'OPEN' 2* 0.2 1* -2"),
            ("6*300 6*100", "12*300"),
        ],
    ),
    "a conversion on a date": (
        "events.a.at=2030-05-15; events.a.wells=OUT; events.a.action=convert; events.a.rate=10 m3/d; "
        "events.b.at=75 days; events.b.wells=in; events.b.kind=producer; events.b.bhp=145 bar",
        [],
        [midway("WCONINJE\n OUT WATER OPEN RATE 10 1* 400 /\n/\nWCONPROD\n IN OPEN BHP 5* 145 /\n/")],
    ),
    "a rate that later records would undo": (
        "events.a.at=50 days; events.a.wells=injectors; events.a.rate=12 m3/d",
        [RESTATED],
        [("2*50 /\nWCONPROD", "50 /\nWELTARG\n IN WRAT 12 /\n/\nTSTEP\n 50 /\nWCONPROD"), ("WRAT 25", "WRAT 12")],
    ),
    "a workover": (
        "events.a.at=75 days; events.a.wells=OUT; events.a.perforations=2; events.a.skin=3",
        [("'OUT' 2* 1 2", "'OUT' 2* 1 1")],
        [midway("COMPDAT\n OUT 2* 2 2 OPEN 2* 0.2 1* 3 /\n OUT 2* 1 1 SHUT 2* 0.2 /\n/")],
    ),
    "field targets": (
        "groups.FIELD.oil_rate=8 m3/d; groups.FIELD.voidage_replacement=1",
        [],
        [before("TSTEP", "GCONPROD\n FIELD ORAT 8 3* RATE /\n/\nGCONINJE\n FIELD WATER VREP 3* 1 /\n/")],
    ),
    "an economic limit": (
        "producer.max_water_cut=3 %; wells.IN.bhp_limit=230 bar",
        [],
        [before("TSTEP", "WECON\n OUT 2* 0.03 2* WELL /\n/"), ("20 1* 400", "20 1* 230")],
    ),
    "a conditional workover": (
        "events.a.when=OUT water cut > 1 %; events.a.perforations=2; events.a.bhp=120 bar",
        [],
        [action("WWCT OUT > 0.01", "WELOPEN\n OUT SHUT 0 0 1 /\n/\nWELTARG\n OUT BHP 120 /\n/")],
    ),
}


@pytest.mark.opm
@pytest.mark.parametrize("name", BY_HAND)
def test_an_edit_gives_what_the_deck_does_when_edited_by_hand(tmp_path, settings, name):
    text, start, by_hand = BY_HAND[name]
    found = run(write(tmp_path / "set", *start), text)
    assert (found.header.verdict, faults(found)) == ("valid", [])
    (expected,) = attempt(OpmFlow(settings), write(tmp_path / "hand", ROOMY, *start, *by_hand)).simulations
    assert found.result.times == pytest.approx(expected.result.times, rel=1e-4)
    for well, history in expected.result.wells.items():
        assert found.result.wells[well].bhp == pytest.approx(history.bhp, rel=1e-4)
        for phase, rates in history.rates.items():
            assert found.result.wells[well].rates[phase] == pytest.approx(rates, rel=1e-3, abs=1e-8)


@pytest.mark.opm
def test_a_well_that_a_condition_shuts_stays_shut_through_later_records(tmp_path):
    text = "events.a.when=oil rate < 16 m3/d; events.a.action=shut; events.b.when=mean pressure > 390 bar"
    found = run(write(tmp_path, RESTATED), f"{text}; events.b.action=stop; wells.IN.rate=5 m3/d")
    assert faults(found) == [each for each in faults(found) if "only where it had its first value" in each]
    result = found.result
    assert not result.wells["OUT"].total_rate[result.times > result.fired["a.OUT"]].any()
    assert 100 * DAY < result.times[-1] == result.fired["b"] < 200 * DAY


@pytest.mark.opm
@pytest.mark.parametrize(
    ("asked", "made", "fault"),
    [
        (f"{NEW}; wells.P2.start=60 days", f"{NEW}; wells.P2.start=70 days", "well P2 is shut"),
        (NEW, NEW.replace("4,1", "3,1"), "well P2 is not in layers 2 to 2 of cell (4, 1)"),
        (NEW, NEW.replace("5 m3", "6 m3"), "well P2 has a rate of"),
        ("wells.OUT.skin=4", "wells.OUT.skin=3", "well OUT has the index of a skin of 3"),
        ("wells.OUT.layers=1", "wells.OUT.layers=2", "well OUT is open in layers [2]"),
        ("wells.OUT.stop=100 days", "wells.IN.stop=100 days", "well IN has another control"),
        ("regions.a.i=2; regions.a.porosity=0.1", "regions.a.i=3; regions.a.porosity=0.1", "the porosity is"),
        ("groups.G.oil_rate=8 m3/d", "groups.G.oil_rate=9 m3/d", "group G does not have its target"),
        ("wells.OUT.max_water_cut=1 %", "wells.OUT.max_water_cut=90 %", "well OUT flowed on past its limit"),
        ("events.a.when=wc > 1 %; events.a.bhp=99 bar", "events.a.when=wc > 1 %; events.a.bhp=90 bar", "has a bhp of"),
        ("events.a.when=wc > 1 %; events.a.skin=1", "events.a.when=wc > 90 %; events.a.skin=1", "never happened"),
    ],
)
def test_an_edit_that_misses_is_an_error(tmp_path, monkeypatch, asked, made, fault):
    monkeypatch.setattr(program, "apply_changes", lambda deck, _: apply_changes(deck, changes(made)))
    found = run(write(tmp_path), asked, dry_run="when" not in asked and "max_" not in asked)
    assert found.header.verdict == "invalid" and fault in " ".join(faults(found))


@pytest.mark.opm
@pytest.mark.parametrize(("unit", "verdict"), [("Mscf/d", "invalid"), ("stb/d", "planned")])
def test_a_rate_must_be_of_the_phase_that_its_unit_names(tmp_path, unit, verdict):
    found = run(write(tmp_path), NEW.replace("m3/d", unit), dry_run=True)
    assert found.header.verdict == verdict
    assert ("that rate of P2 is of oil" in " ".join(faults(found))) == (verdict == "invalid")


@pytest.mark.parametrize(
    "text",
    [
        "events.a.at=9 days; events.a.wells=OUT; events.a.action=shut",
        "events.a.when=wc > 50 %; events.a.action=shut",
        "regions.a.layers=1; regions.a.porosity_multiplier=1.1",
    ],
)
def test_an_edited_copy_does_not_take_the_same_edit_on_top(tmp_path, text):
    deck, _ = edited(tmp_path, text)
    apply_changes(deck, changes(text.replace(".a.", ".ab.")))
    with pytest.raises(UnclearError, match="already written into this copy"):
        apply_changes(deck, changes(text))


def test_what_a_new_well_leaves_open_is_assumed_from_the_other_wells(tmp_path):
    deck, entries = edited(tmp_path, NEW, ("3 2 1 3 /", "2 2 1 2 /"))
    assumed = {
        key.removeprefix("wells.P2."): entry.value for key, entry in entries.items() if entry.source == "assumed"
    }
    assert assumed == {"radius": 0.1, "skin": 0, "group": "G", "phase": "oil", "bhp_limit": 140e5}
    assert deck.last("WELLDIMS").records == [["3", "2", "1", "3"]]


@pytest.mark.parametrize(("at", "days"), [("1 May 2030", 61), ("1 June 2030", 92), ("45.5 days", 45.5)])
def test_dates_stay_dates_around_an_event(tmp_path, at, days):
    deck, _ = edited(tmp_path, f"wells.OUT.stop={at}", DATED)
    schedule = read_schedule(deck)
    assert [time / DAY for time in schedule.times] == sorted({31, 92, 184, days})
    assert len(deck.all("TSTEP")) == (days == 45.5)
    assert [[0, *schedule.times][step] / DAY for step, each in schedule.stages.items() if not each["OUT"].is_open] == [
        days
    ]


def test_an_event_goes_into_the_included_schedule_in_the_decks_units(tmp_path):
    (tmp_path / "steps.inc").write_text(f"{STEPS}\n")
    replacements = ("METRIC", "FIELD"), (STEPS, "INCLUDE\n 'steps.inc' /")
    edited(tmp_path, "events.a.at=60 days; events.a.wells=OUT; events.a.liquid_rate=100 m3/d", *replacements)
    assert f"'OUT' 'OPEN' 'LRAT' 1* 1* 1* {100 / BARREL:.6f}" in (tmp_path / "edited" / "steps.inc").read_text()


def test_a_group_keeps_its_limits_beside_a_new_target(tmp_path):
    own = before("TSTEP", "GCONPROD\n G ORAT 15 8 2* WELL /\n/")
    deck, _ = edited(tmp_path, "groups.G.liquid_rate=12 m3/d", own)
    assert deck.last("GCONPROD").records[0] == ["G", "LRAT", None, "8", None, "12", "WELL"]


@pytest.mark.opm
@pytest.mark.parametrize("more", ["events.a.action=drill", "events.a.action=open; wells.P2.control=shut"])
def test_a_new_well_waits_for_its_condition(tmp_path, more):
    found = run(write(tmp_path), f"{NEW}; events.a.when=OUT water cut > 1 %; events.a.wells=P2; {more}")
    assert found.header.verdict == "valid", faults(found)
    is_open = found.result.times > found.result.fired["a.P2"]
    assert -found.result.wells["P2"].rates["oil"][~is_open] == pytest.approx(0)
    assert -found.result.wells["P2"].rates["oil"][is_open][0] * DAY == pytest.approx(5, rel=1e-3)


def test_a_forecast_replaces_a_history_from_its_date(tmp_path):
    history = "WCONHIST\n OUT OPEN ORAT {} /\n/\nTSTEP\n 50 /\n"
    text = "events.a.at=50 days; events.a.wells=OUT; events.a.bhp=120 bar"
    deck, _ = edited(tmp_path, text, (STEPS, "".join(history.format(rate) for rate in (9, 8, 7))))
    assert [each.target for each in read_schedule(deck).settings("OUT")] == ["oil_rate", "bhp", "bhp"]


def test_a_new_rate_leaves_the_decks_own_shut_in_and_conversion(tmp_path):
    later = "TSTEP\n 50 /\nWELOPEN\n IN SHUT /\n/\nTSTEP\n 50 /\nWCONPROD\n IN OPEN ORAT 3 /\n/\nTSTEP\n 50 /"
    deck, _ = edited(tmp_path, "events.a.at=20 days; events.a.wells=IN; events.a.rate=7 m3/d", (STEPS, later))
    held = [(each.is_open, each.values[each.target].value * DAY) for each in read_schedule(deck).settings("IN")]
    assert held == [
        (True, pytest.approx(20)),
        (True, pytest.approx(7)),
        (False, pytest.approx(7)),
        (True, pytest.approx(3)),
    ]


@pytest.mark.opm
def test_stated_connection_factors_follow_a_skin_and_a_region(tmp_path):
    stated = "'OUT' 2* 1 2 'OPEN' 2* 0.2", "'OUT' 2* 1 2 'OPEN' 1* 9 0.2"
    regions = before("SOLUTION", "REGIONS\nFIPNUM\n 3*1 3*2 5*1 2 /"), ("TABDIMS\n/", "TABDIMS\n 4* 2 /")
    path = write(tmp_path, stated, *regions)
    plain, tight = (run(path, text, dry_run=True) for text in ("wells.IN.skin=0", "regions.FIPNUM_2.permeability=x0.5"))
    assert faults(tight) == []
    assert tight.case.wells[1].well_index == pytest.approx(plain.case.wells[1].well_index / 2)
    damaged = run(path, "wells.OUT.skin=5", dry_run=True)
    assert damaged.header.verdict == "planned"
    assert (damaged.case.wells[1].well_index < 0.8 * plain.case.wells[1].well_index).all()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("wells.P2.rate=5 m3/d", "give its `kind` and its `cell`"),
        (NEW.replace("P2", "out"), "has no well out"),
        (NEW.replace("4,1", "7,1"), "an i up to 6"),
        (NEW.replace("layers=2", "layers=3"), "from 1 to 2"),
        (f"{NEW}; wells.P2.length=100 m", "is vertical"),
        (f"{NEW}; wells.P2.start=3 years", "outside the run, which lasts 200 days from 2030-03-01"),
        ("wells.OUT.kind=injector", "without a target"),
        ("wells.IN.phase=gas; wells.IN.rate=5 m3/d", "needs gas"),
        ("wells.OUT.thp=20 bar", "has no lift table"),
        ("wells.OUT.max_water_cut=95", "percentage"),
        ("wells.IN.min_rate=5 m3/d", "never produces"),
        ("events.a.wells=OUT; events.a.action=shut", "either a time or a date"),
        ("events.a.at=9 days; events.a.wells=Q; events.a.action=shut", "no well Q"),
        ("events.a.at=9 days; events.a.wells=OUT", "say what changes"),
        ("events.a.when=wc > 50 %; events.a.bhp=90 bar", r"WCONPROD \(SMALL.DATA:\d+\) would undo"),
        ("wells.IN.stop=9 days; events.a.at=20 days; events.a.wells=IN; events.a.rate=1 m3/d", "is shut from then on"),
        ("events.a.at=9 days; events.a.wells=OUT; events.a.action=open", "which nothing shuts before"),
        ("groups.NORTH.oil_rate=5 m3/d", "The groups are FIELD, G"),
        ("regions.a.permeability_multiplier=2", "Say where region a lies"),
        ("regions.FIPNUM_2.porosity=0.1", "does not state FIPNUM"),
    ],
)
def test_what_a_deck_cannot_take_is_refused(tmp_path, text, words):
    with pytest.raises(UnclearError, match=words):
        edited(tmp_path, text, RESTATED)


@given(st.lists(st.booleans(), min_size=24, max_size=24))
def test_boxes_cover_each_marked_cell_once(marks):
    cells, covered = np.reshape(marks, (2, 3, 4)), np.zeros((2, 3, 4), dtype=int)
    for i1, i2, j1, j2, k1, k2 in boxes_of(cells):
        covered[k1 - 1 : k2, j1 - 1 : j2, i1 - 1 : i2] += 1
    assert (covered == cells).all()


@settings(max_examples=40)
@given(st.dictionaries(st.integers(0, 199), st.sampled_from(["shut", "open", 110, 120, 130]), min_size=1, max_size=4))
def test_a_well_follows_its_events_whatever_the_deck_restates(tmp_path_factory, orders):
    orders |= {199.2: "shut", 199.5: "open"}
    text = "; ".join(
        f"events.e{index}.at={day} days; events.e{index}.wells=OUT; events.e{index}."
        + (f"action={order}" if isinstance(order, str) else f"bhp={order} bar")
        for index, (day, order) in enumerate(orders.items())
    )
    schedule = read_schedule(edited(tmp_path_factory.mktemp("deck"), text, RESTATED)[0])
    for step, stage in schedule.stages.items():
        now = [0, *schedule.times][step] / DAY
        done = [orders[day] for day in sorted(orders) if day < now + 1e-6]
        pressures = [135 if now > 99.9 else 140, *(order for order in done if not isinstance(order, str))]
        assert stage["OUT"].is_open == ([order for order in done if isinstance(order, str)][-1:] != ["shut"])
        assert stage["OUT"].values["bhp"].value == pytest.approx(pressures[-1] * 1e5)


@pytest.mark.opm
def test_spe1_takes_a_second_producer_after_two_years(decks, tmp_path):
    overrides = {"kind": "producer", "cell": "10,1", "layers": "3", "rate": "5000 stb/d", "start": "2 years"}
    overrides = {f"wells.PROD2.{name}": value for name, value in overrides.items()}
    (found,) = api.run(decks / "SPE1" / "SPE1CASE2.DATA", engine="opm", model="none", out=tmp_path, set=overrides)
    assert (found.header.verdict, faults(found)) == ("valid", [])
    days, oil = found.result.times / DAY, -found.result.wells["PROD2"].rates["oil"] * DAY / BARREL
    assert not oil[days < 730.6].any()
    assert oil[(days > 730.6) & (days < 800)] == pytest.approx(5000, rel=1e-3)


@pytest.mark.opm
def test_spe1_injects_water_in_the_place_of_gas(decks, tmp_path, settings):
    overrides = {"wells.INJ.phase": "water", "wells.INJ.rate": "30000 stb/d"}
    (found,) = api.run(decks / "SPE1" / "SPE1CASE2.DATA", engine="opm", model="none", out=tmp_path, set=overrides)
    assert (found.header.verdict, faults(found)) == ("valid", [])
    rates = found.result.wells["INJ"].rates
    text = (decks / "SPE1" / "SPE1CASE2.DATA").read_text()
    (by_hand := tmp_path / "HAND.DATA").write_text(
        text.replace("'GAS'\t'OPEN'\t'RATE'\t100000", "WATER OPEN RATE 30000")
    )
    expected = attempt(OpmFlow(settings), by_hand).simulations[0].result
    assert not rates["gas"].any()
    assert rates["water"] @ found.result.steps == pytest.approx(
        expected.wells["INJ"].rates["water"] @ expected.steps, rel=1e-4
    )
