import pytest

from jutulgpt.engines.decks.changes import apply_changes, changeable_keys
from jutulgpt.engines.decks.deck import read_deck
from jutulgpt.engines.decks.ledger import deck_ledger
from jutulgpt.engines.decks.schedule import read_schedule
from jutulgpt.errors import UnclearError
from jutulgpt.ledger.comparison import compare, same_value
from jutulgpt.ledger.edits import Scale
from jutulgpt.ledger.entries import by_key, is_array_summary
from jutulgpt.units.registry import parse_unit
from tests.engines.small_deck import before, line_of, write

DAY, MILLIDARCY = 86400, 9.869233e-16


def ledger_of(path):
    return by_key(deck_ledger(read_deck(path)))


def changed(path, changes):
    """Saved and read again, as an engine would."""
    return read_deck(apply_changes(read_deck(path), changes)[0].save(path.parent / "changed"))


def test_the_ledger_is_in_si_with_file_and_line(tmp_path):
    ledger = ledger_of(path := write(tmp_path))
    expected = {
        "grid.cells": [6, 1, 2],
        "grid.size": [300, 40, 10],
        "grid.top_depth": 1500,
        "rock.porosity": 0.2,
        "rock.permeability": [300 * MILLIDARCY, 100 * MILLIDARCY],
        "rock.kv_kh": 0.1,
        "fluid.oil.density": 820 / 1.2,
        "fluid.oil.viscosity": 2.5e-3,
        "fluid.water.compressibility": 4e-10,
        "initial.pressure": 150e5,
        "wells.IN.kind": "injector",
        "wells.IN.rate": 20 / DAY,
        "wells.IN.bhp_limit": 400e5,
        "wells.OUT.bhp": 140e5,
        "wells.OUT.radius": 0.1,
        "schedule.duration": 200 * DAY,
    }
    assert [key for key, value in expected.items() if not same_value(ledger[key].value, value, 1e-6)] == []
    assert {ledger[key].source for key in expected} == {"user"}
    assert ledger["rock.porosity"].evidence == f"SMALL.DATA:{line_of(path, 'PORO')}"
    absent = {key for key, entry in ledger.items() if entry.value is None}
    assert {"curves.capillary_pressure", "boundaries.open", "wells.OUT.rate_limit"} <= absent


@pytest.mark.parametrize("system", ["METRIC", "FIELD", "LAB", "PVT-M"])
def test_values_are_shown_as_the_deck_wrote_them(tmp_path, system):
    ledger = ledger_of(write(tmp_path, ("METRIC", system)))
    written = {"grid.top_depth": 1500, "initial.pressure": 150, "wells.IN.rate": 20, "schedule.duration": 200}
    written |= {"fluid.oil.surface_density": 820, "rock.compressibility": 5e-5, "fluid.oil.viscosity": 2.5}
    for key, number in written.items():
        unit = parse_unit(ledger[key].shown_in)
        assert (unit.from_si(ledger[key].value), unit.si) == (pytest.approx(number), ledger[key].unit)


def test_an_uneven_array_is_summarised(tmp_path):
    entry = ledger_of(write(tmp_path, before("PROPS", "BOX\n 1 2 1 1 1 1 /\nPORO\n 0.1 0.3 /\nENDBOX")))[
        "rock.porosity"
    ]
    assert is_array_summary(entry.value)
    assert (entry.value["min"], entry.value["max"]) == (0.1, 0.3)


def test_a_keyword_without_a_key_of_its_own_still_shows(tmp_path):
    plain, other = ledger_of(write(tmp_path)), ledger_of(write(tmp_path, ("0.5 0.15", "0.5 0.16")))
    assert [difference.key for difference in compare(plain.values(), other.values())] == ["deck.SWOF"]


def test_every_changeable_key_changes_as_asked_and_alone(tmp_path):
    path = write(tmp_path)
    original = ledger_of(path)
    follows = {"schedule.duration": {"schedule.report_steps"}}
    follows |= {f"fluid.{phase}.surface_density": {f"fluid.{phase}.density"} for phase in ("oil", "water")}
    keys = set(changeable_keys(read_deck(path))) - {"solver.max_step", "wells.IN.skin", "wells.OUT.skin"}
    assert {"wells.IN.rate", "wells.OUT.bhp", "rock.porosity", "rock.permeability", "fluid.oil.viscosity"} <= keys
    for key in keys:
        value = original[key].value
        doubled = [2 * layer for layer in value] if isinstance(value, list) else 2 * value
        for change in (Scale(2), doubled):
            after = by_key(deck_ledger(changed(path, {key: change})))
            assert same_value(after[key].value, doubled), key
            moved = {d.key for d in compare(original.values(), after.values()) if not d.key.startswith("deck.")}
            assert moved == {key, *follows.get(key, ())}


def test_a_factor_holds_in_every_period_and_spares_wells_that_share_a_record(tmp_path):
    later = "WCONPROD\n '*' OPEN ORAT 10 4* 50 /\n/\nTSTEP\n 5 /\nWCONPROD\n OUT OPEN ORAT 30 4* 50 /\n/\nTSTEP\n 5 /"
    schedule = read_schedule(changed(write(tmp_path, before("END", later)), {"wells.OUT.rate": Scale(1.2)}))
    rates = {well: [s.values["oil_rate"].value * DAY for s in schedule.settings(well)[1:]] for well in schedule.wells}
    assert rates == {"IN": pytest.approx([10, 10]), "OUT": pytest.approx([12, 36])}


@pytest.mark.parametrize(
    ("changes", "days"),
    [
        ({"schedule.duration": 120 * DAY}, [50, 100, 120]),
        ({"schedule.duration": 300 * DAY}, [50, 100, 150, 200, 250, 300]),
        ({"solver.max_step": 30 * DAY}, [25, 50, 75, 100, 125, 150, 175, 200]),
    ],
)
def test_new_times_keep_the_controls_where_they_were(tmp_path, changes, days):
    path = write(tmp_path, ("4*50 /", "2*50 /\nWELOPEN\n IN SHUT /\n/\nDATES\n 29 JUL 2030 /\n 17 SEP 2030 /\n/"))
    schedule = read_schedule(changed(path, changes))
    assert [time / DAY for time in schedule.times] == pytest.approx(days)
    assert [step for step, stage in schedule.stages.items() if not stage["IN"].is_open] == [days.index(100) + 1]


def test_a_change_is_recorded_in_the_deck_and_the_ledger(tmp_path):
    deck, (entry,) = apply_changes(read_deck(write(tmp_path)), {"wells.IN.rate": Scale(1.2)})
    assert entry.value == pytest.approx(24 / DAY)
    assert "times 1.2" in entry.evidence
    assert "-- Changed: wells.IN.rate times 1.2" in deck.last("WCONINJE").text


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"grid.cells": [2, 2, 2]}, "grid.cells cannot be changed"),
        ({"wells.IN.bhp": 1e7}, "These can: wells.IN.rate, wells.IN.bhp_limit"),
        ({"wells.IN.rate": "a lot"}, "Give a number"),
        ({"rock.porosity": [0.1, 0.2, 0.3]}, "2 layers"),
        ({"solver.max_step": 1e-3}, "limit"),
    ],
)
def test_what_cannot_be_changed_is_refused(tmp_path, changes, message):
    with pytest.raises(UnclearError, match=message):
        apply_changes(read_deck(write(tmp_path)), changes)


def test_porosity_is_not_changed_where_stated_pore_volumes_would_override_it(tmp_path):
    with pytest.raises(UnclearError, match="cannot be changed"):
        apply_changes(read_deck(write(tmp_path, before("PROPS", "EDIT\nPORV\n 12*100 /"))), {"rock.porosity": 0.3})


@pytest.mark.parametrize(("key", "value"), [("rock.compressibility", 3e-10), ("wells.IN.bhp_limit", 250e5)])
def test_an_absence_takes_a_value_but_not_a_factor(tmp_path, key, value):
    path = write(tmp_path, ("ROCK\n  150 5e-5 /", ""), ("20 1* 400", "20"))
    assert ledger_of(path)[key].value is None
    assert by_key(deck_ledger(changed(path, {key: value})))[key].value == pytest.approx(value)
    with pytest.raises(UnclearError, match="to multiply"):
        changed(path, {key: Scale(2)})


def action(body):
    return before("TSTEP", f"ACTIONX\n A /\n WWCT 'OUT' > 0.5 /\n/\n{body}\n/\nENDACTIO")


@pytest.mark.parametrize(
    ("body", "records"),
    [
        ("WCONINJE\n IN WATER OPEN RATE 5 /", [["IN", "WATER", "OPEN", "RATE", "10"], []]),
        ("WELTARG\n 'I*' WRAT 5 /", [["I*", "WRAT", "5"], ["IN", "WRAT", "10"], []]),
        ("WELTARG\n '?' BHP 5 /", [["?", "BHP", "5"], []]),
        ("WTMULT\n '?' WRAT 0.5 /", [["?", "WRAT", "0.5"], []]),
    ],
)
def test_a_factor_reaches_into_actions(tmp_path, body, records):
    deck = changed(write(tmp_path, action(body)), {"wells.IN.rate": Scale(2)})
    assert deck.last(body.split()[0]).records == records


def test_a_factor_holds_while_an_injector_alternates_its_phase(tmp_path):
    gas = before("END", "WCONINJE\n IN GAS OPEN RATE 1000 /\n/\nTSTEP\n 5 /")
    settings = read_schedule(changed(write(tmp_path, gas), {"wells.IN.rate": Scale(2)})).settings("IN")
    assert [setting.values["rate"].value * DAY for setting in settings] == pytest.approx([40, 2000])


def test_a_value_holds_after_a_multiplier(tmp_path):
    path = write(tmp_path, before("TSTEP", "WTMULT\n IN WRAT 0.5 /\n/"))
    assert ledger_of(path)["wells.IN.rate"].value * DAY == pytest.approx(10)
    assert changed(path, {"wells.IN.rate": 30 / DAY}).last("WCONINJE").number(4) == pytest.approx(60)


def test_a_porosity_leaves_cells_without_pores_inactive(tmp_path):
    deck = changed(write(tmp_path, ("12*0.2", "0 11*0.2")), {"rock.porosity": 0.3})
    assert deck.last("PORO").numbers().tolist() == [0] + [0.3] * 11


TWICE = Scale(2)


@pytest.mark.parametrize(
    ("edit", "changes", "reason"),
    [
        (action("WELTARG\n '?' WRAT 5 /"), {"wells.IN.rate": TWICE}, "an action sets it"),
        (before("END", "WELTARG\n IN WRAT WUINJ /\n/\nTSTEP\n 1 /"), {"wells.IN.rate": TWICE}, "user-defined"),
        (before("END", "WCONINJH\n IN WATER OPEN 5 /\n/\nTSTEP\n 1 /"), {"wells.IN.rate": TWICE}, "history"),
        (before("END", "WTADD\n IN WRAT 5 /\n/\nTSTEP\n 1 /"), {"wells.IN.rate": TWICE}, "WTADD"),
        (before("PROPS", "EDIT\nEQUALS\n PORV 9 1 1 1 1 1 1 /\n/"), {"rock.porosity": TWICE}, "sets PORV"),
        (before("PROPS", "EDIT\nADD\n TRANX 1 /\n/"), {"rock.permeability": TWICE}, "sets TRANX"),
        (before("PROPS", "MULTIREG\n PORO 2 1 /\n/"), {"rock.porosity": 0.3}, "Give a factor"),
        (("150 1600 /", "150 1600 /\n 1700 170 1800 /"), {"initial.pressure": 160e5}, "differs between the regions"),
    ],
)
def test_a_change_that_would_miss_or_spill_is_refused(tmp_path, edit, changes, reason):
    with pytest.raises(UnclearError, match=reason):
        apply_changes(read_deck(write(tmp_path, edit)), changes)


@pytest.mark.parametrize("start", ["EQUIL\n  1500 150 1600 /", "PRESSURE\n 6*149 6*151 /\nSWAT\n 12*0.2 /"])
def test_tables_are_read_at_the_reservoirs_pressure(tmp_path, start):
    table = "PVCDO\n  150 1.2 1e-4 2.5 0 /", "PVDO\n 1 1.3 2\n 150 1.2 2.5\n 300 1.1 3 /"
    ledger = ledger_of(write(tmp_path, table, ("150 1.01", "1 1.01"), ("EQUIL\n  1500 150 1600 /", start)))
    assert ledger["fluid.reference_pressure"].value == pytest.approx(150e5)
    assert ledger["fluid.oil.viscosity"].value == pytest.approx(2.5e-3)


@pytest.mark.parametrize(
    ("replacement", "key", "cause"),
    [
        (("'OPEN' 2* 0.2 /", "'OPEN' 1* 4 0.2 3* X /"), "rock.kv_kh", "COMPDAT"),
        (before("TSTEP", "WELPI\n OUT 5 /\n/"), "rock.permeability", "WELPI"),
    ],
)
def test_a_permeability_that_a_stated_connection_cannot_follow_is_refused(tmp_path, replacement, key, cause):
    with pytest.raises(UnclearError, match=cause):
        changed(write(tmp_path, replacement), {key: Scale(2)})


def test_a_vertical_wells_connection_factor_does_not_follow_the_vertical_permeability(tmp_path):
    deck = changed(write(tmp_path, ("'OPEN' 2* 0.2 /", "'OPEN' 1* 4 0.2 /")), {"rock.kv_kh": Scale(2)})
    assert deck.last("COMPDAT").number(7) == 4
