"""Wells under efficiency factors, histories, groups, actions and economic limits, judged from Flow's own reports."""

import re

import numpy as np
import pytest

from jutulgpt.checks.verdict import after_solve, before_solve, statuses
from jutulgpt.interfaces import api
from jutulgpt.ledger.findings import errors
from tests.engines.small_deck import before, write
from tests.engines.solving import attempt, produced

pytestmark = pytest.mark.opm

DAY = 86400
PRODUCER = "WCONPROD\n  'OUT' 'OPEN' 'BHP' 5* 140 /"
FLOODED = ("'RATE' 20 1* 400", "'RATE' 60 1* 400")


def run(flow, folder, *replacements):
    """Return the case, the result and all findings by check, but for those on pressure."""
    outcome = attempt(flow, write(folder, *replacements))
    assert outcome.failure is None, outcome.failure.message
    (simulation,) = outcome.simulations
    case, result = simulation.case, simulation.result
    found = {}
    for finding in (*outcome.findings, *case.findings, *after_solve(case, result, {}, "deck")):
        if finding.check != "fracture_pressure":
            found.setdefault(finding.check, []).append(finding)
    return case, result, found


def action(condition, body):
    return before("TSTEP", f"ACTIONX\n ACT 1 /\n {condition} /\n/\n{body}\nENDACTIO")


@pytest.mark.parametrize(
    "steering",
    [
        before("TSTEP", "WEFAC\n OUT 0.9 /\n/"),
        before("TSTEP", "WECON\n OUT 2* 0.99 2* WELL /\n/"),
        before("TSTEP", "WLIST\n '*ALL' NEW OUT /\n/"),
        before("TSTEP", "GCONPROD\n G ORAT 1000 /\n/"),
        action("FOPT > 1e9", "WELOPEN\n IN SHUT /\n/"),
    ],
)
def test_a_dead_injector_is_found_whatever_else_steers_the_wells(flow, tmp_path, steering):
    _, _, found = run(flow, tmp_path, ("'RATE' 20 1* 400", "'BHP' 2* 100"), steering)
    assert [(finding.severity, "Well IN " in finding.message) for finding in found["well_never_flows"]] == [
        ("error", True)
    ]


def test_efficiency_factors_of_a_well_and_its_groups_are_in_its_target(flow, tmp_path):
    factors = "GRUPTREE\n G TOP /\n/\nWEFAC\n 'I*' 0.5 /\n/\nGEFAC\n TOP 0.8 /\n/"
    case, result, found = run(flow, tmp_path, before("TSTEP", factors), ("3 2 1 3", "3 2 2 3"))
    assert case.periods[0].controls["IN"].value == pytest.approx(8 / DAY)
    assert result.wells["IN"].rates["water"] == pytest.approx(8 / DAY, rel=1e-4)
    assert found == {}


def test_a_limit_that_nobody_stated_is_an_error_in_the_decks_words(flow, tmp_path):
    greedy = (PRODUCER, "WLIST\n '*P' NEW OUT /\n/\nWCONPROD\n '*P' OPEN ORAT 5000 /")
    (finding,) = run(flow, tmp_path, greedy)[2]["well_control"]
    assert finding.severity == "error"
    assert "its target in WCONPROD, and ran at a BHP limit that nobody stated" in finding.message


def test_a_target_that_an_action_sets_is_the_one_that_counts(flow, tmp_path):
    case, result, found = run(flow, tmp_path, action("TIME > 99", "WCONINJE\n IN WATER OPEN RATE 5 1* 400 /\n/"))
    assert [control.provisional for control in case.periods[0].controls.values()] == [True, False]
    assert [control.value * DAY for control in result.wells["IN"].in_force.values()] == pytest.approx([20, 5])
    assert found == {}


def test_a_well_that_only_an_action_opens_is_judged_from_then_on(flow, tmp_path):
    late = action("TIME > 49", "WCONPROD\n OUT OPEN ORAT 5000 /\n/")
    _, _, found = run(flow, tmp_path, ("'OUT' 'OPEN' 'BHP'", "'OUT' 'SHUT' 'BHP'"), late)
    assert "for 150 days of 150 days" in errors(found["well_control"])[0].message


def test_a_well_that_an_action_drills_is_refused(flow, tmp_path):
    drill = action("TIME > 49", "WELSPECS\n NEW G 3 1 1* OIL /\n/\nCOMPDAT\n NEW 2* 1 1 OPEN /\n/")
    (finding,) = attempt(flow, write(tmp_path, drill)).findings
    assert (finding.check, "NEW" in finding.message) == ("unsupported_keyword", True)


@pytest.mark.parametrize(("rate", "severities"), [(10, []), (5000, ["warning"])])
def test_a_missed_history_is_reported_with_the_share_that_was_met(flow, tmp_path, rate, severities):
    case, result, found = run(flow, tmp_path, (PRODUCER, f"WCONHIST\n OUT OPEN ORAT {rate} 0 0 /"))
    assert case.periods[0].controls["OUT"].observed["oil_rate"] == pytest.approx(rate / DAY)
    assert [finding.severity for finding in found.get("history_missed", [])] == severities
    share = produced(result, "oil") / (rate * 200)
    assert all(f"OUT ({share:.0%} of the observed oil)" in f.message for f in found.get("history_missed", []))


def test_a_group_holds_its_wells_and_a_shortfall_is_reported(flow, tmp_path):
    grouped = (PRODUCER, "WCONPROD\n OUT OPEN GRUP 5* 140 /")
    case, result, found = run(flow, tmp_path, grouped, before("TSTEP", "GCONPROD\n G ORAT 15 3* RATE /\n/"))
    assert (case.periods[0].controls["OUT"].target, set(result.wells["OUT"].control), found) == ("group", {"group"}, {})
    assert produced(result, "oil") == pytest.approx(15 * 200, rel=1e-3)
    _, result, found = run(flow, tmp_path, grouped, before("TSTEP", "GCONPROD\n G ORAT 100 3* RATE /\n/"))
    assert f"G gave {produced(result, 'oil') / 20_000:.0%} of its ORAT target" in found["group_control"][0].message


@pytest.mark.parametrize(
    ("control", "said"),
    [
        ("GCONINJE\n G WATER VREP 3* 0.8 /\n/\nWCONPROD\n OUT OPEN ORAT 2 4* 50 /\n/", None),
        ("GCONPROD\n G RESV 4* RATE 6* 15 /\n/", None),
        ("GCONINJE\n FIELD WATER VREP 3* 2 /\n/", r"FIELD gave 5\d% of its voidage replacement target"),
        ("GCONPROD\n G RESV 4* RATE 6* 40 /\n/", r"G gave 5\d% of its reservoir-volume rate"),
    ],
)
def test_a_target_in_reservoir_volumes_is_compared_with_the_wells(flow, tmp_path, control, said):
    _, _, found = run(flow, tmp_path, before("TSTEP", control))
    messages = " ".join(finding.message for finding in found.get("group_control", []))
    assert re.search(said, messages) if said else not messages


@pytest.mark.parametrize(
    ("control", "named"),
    [
        ("GCONINJE\n G WATER VREP 3* 1 4* FIELD /\n/", "voidage replacement target (VREP) of G's water injection"),
        ("GCONINJE\n G WATER RATE 20 2* 1.5 /\n/", "voidage replacement target (VREP) of G's water injection"),
        ("GCONSALE\n G 100 200 0 RATE /\n/", "gas sales target (GCONSALE) of G's production"),
    ],
)
def test_a_group_target_that_is_not_compared_is_shown_as_not_checked(flow, tmp_path, control, named):
    _, _, found = run(flow, tmp_path, before("TSTEP", control))
    (finding,) = (finding for finding in found["group_control"] if finding.not_checked)
    assert finding.message == f"The result was not compared with the {named}."
    assert [state.status for state in statuses([], found["group_control"])] == ["not_checked"]


@pytest.mark.parametrize(
    ("limit", "said"),
    [
        (
            "WECON\n OUT 2* 0.2 2* WELL /\n/",
            r"\(WECON\) shut a well: OUT on .*, as the well's water cut of 0\.\d+ was above 0.2",
        ),
        ("WECON\n OUT 30 /\n/", r"shut a well: OUT on .*, as its oil rate of [\d.]+ m\^3/day was below 30 "),
        ("WECON\n OUT 2* 0.2 2* CON /\n/", r"\(WECON\) shut a connection: completion 1 of OUT on "),
        ("GECON\n G 30 /\n/", r"\(GECON\) shut its wells: G \(.*OUT.*\) on .*, as its oil rate of .* was below 30"),
    ],
)
def test_each_economic_shut_in_has_its_cause_and_date(flow, tmp_path, limit, said):
    _, result, found = run(flow, tmp_path, FLOODED, before("TSTEP", limit))
    messages = " ".join(finding.message for finding in found["economic_limit"])
    assert re.search(said, messages)
    if "shut" in result.wells["OUT"].control:
        last_day = result.times[result.wells["OUT"].control.index("shut") - 1] / DAY
        assert float(re.search(r"shut (?:a|its) well.*? 2030 \(day ([\d.]+)\)", messages)[1]) == pytest.approx(
            last_day, rel=1e-5
        )
    assert not errors(found.get("well_control", []))


@pytest.mark.parametrize(
    ("ending", "days"),
    [
        ([action("TIME > 60", "EXIT\n 0 /")], 100),
        ([before("TSTEP", "WECON\n OUT 1000 4* WELL YES /\n/")], 50),
    ],
)
def test_a_deck_may_end_its_own_run(flow, tmp_path, ending, days):
    _, result, found = run(flow, tmp_path, *ending)
    assert (result.times[-1], result.field_times[-1]) == (days * DAY, days * DAY)
    assert [finding.severity for finding in found["run_ended_early"]] == ["warning"]
    assert "schedule_incomplete" not in found


def test_an_exit_that_declares_a_fault_is_an_error(flow, tmp_path):
    assert run(flow, tmp_path, action("TIME > 60", "EXIT\n 3 /"))[2]["run_ended_early"][0].severity == "error"


def test_an_exit_in_the_plain_schedule_is_its_end(flow, tmp_path):
    case, result, found = run(flow, tmp_path, before("END", "EXIT\n 0 /\nTSTEP\n 100 /"))
    assert (case.duration, result.times[-1], found) == (200 * DAY, 200 * DAY, {})


@pytest.mark.parametrize("stop", ["WELOPEN\n 'O*' STOP /\n/", "WCONPROD\n OUT STOP BHP 5* 140 /\n/"])
def test_a_stopped_well_gives_nothing_and_builds_up_until_it_is_opened(flow, tmp_path, stop):
    later = f"WELOPEN\n IN SHUT /\n/\n{stop}\nTSTEP\n 2*50 /\nWELOPEN\n OUT OPEN /\n/\nTSTEP\n 10 /"
    _, result, found = run(flow, tmp_path, before("END", later))
    well, stopped = result.wells["OUT"], (result.times > 200 * DAY) & (result.times <= 300 * DAY)
    assert set(np.array(well.control)[stopped]) == {"stopped"}
    assert well.rates["oil"][stopped] == pytest.approx(0, abs=1e-12)
    assert well.bhp[stopped][-1] == pytest.approx(result.fields["pressure"][-2][5], rel=1e-3)
    assert well.rates["oil"][result.times > 300 * DAY][0] < -0.1 / DAY
    assert not errors(found.get("well_control", []))


def test_a_well_opened_with_all_its_connections_shut_is_reported(flow, tmp_path):
    shut = "WELOPEN\n OUT SHUT 0 0 0 /\n/\nTSTEP\n 1 /"
    assert "well_connections_shut" not in run(flow, tmp_path, before("END", shut))[2]
    _, _, found = run(flow, tmp_path, before("END", f"{shut}\nWCONPROD\n OUT OPEN BHP 5* 130 /\n/\nTSTEP\n 1 /"))
    assert re.search(r"OUT \(WCONPROD, SMALL.DATA:\d+\) on 18 Sep 2030", found["well_connections_shut"][0].message)


INJECTOR = "WCONINJE\n  'IN' 'WATER' 'OPEN' 'RATE' 20 1* 400 /"
ON_PRESSURE = "WCONINJE\n IN WATER OPEN BHP 2* 190 /\n/"


def halfway(text):
    return "TSTEP\n  4*50 /", f"TSTEP\n 2*50 /\n{text}\nTSTEP\n 2*50 /"


@pytest.mark.parametrize(
    "replacements",
    [
        [halfway(ON_PRESSURE)],
        [halfway("WCONINJE\n IN WATER OPEN RESV 1* 40 400 /\n/")],
        [halfway("WCONINJE\n IN WATER OPEN GRUP 2* 400 /\n/\nGCONINJE\n G WATER RATE 40 /\n/")],
        [halfway("WLIST\n '*I' NEW IN /\n/\nWCONINJE\n '*I' WATER OPEN BHP 2* 190 /\n/")],
        [("'RATE' 20 1*", "'RESV' 1* 20"), halfway("WCONINJE\n IN WATER OPEN RATE 40 1* 400 /\n/")],
        [(INJECTOR, "WCONINJH\n IN WATER OPEN 20 /"), halfway(ON_PRESSURE)],
        [action("TIME > 99", ON_PRESSURE), ("'RATE' 20 1* 400", "'BHP' 25 1* 160")],
    ],
)
def test_a_rate_that_is_later_defaulted_is_no_limit_on_an_injector(flow, tmp_path, replacements):
    case, result, found = run(flow, tmp_path, *replacements)
    assert result.wells["IN"].rates["water"][-1] > 30 / DAY
    assert found == {}
    planned = case.periods[-1].controls["IN"]
    assert planned.provisional or set(planned.limits) <= {"bhp"}


@pytest.mark.parametrize(
    "first",
    [
        "WCONPROD\n OUT OPEN ORAT 5 4* 100 /",
        "WCONPROD\n OUT OPEN LRAT 3* 5 1* 100 /",
        "WCONPROD\n OUT OPEN RESV 4* 5 100 /",
        "WCONHIST\n OUT OPEN ORAT 5 0 0 /",
        "WCONHIST\n OUT OPEN RESV 5 0 0 /",
    ],
)
def test_a_rate_that_is_later_defaulted_is_no_limit_on_a_producer(flow, tmp_path, first):
    injecting = ("'RATE' 20 1* 400", "'BHP' 2* 170")
    case, result, found = run(flow, tmp_path, injecting, (PRODUCER, first), halfway(f"{PRODUCER}\n/"))
    assert -result.wells["OUT"].total_rate[-1] > 10 / DAY
    assert (found, case.periods[-1].controls["OUT"].limits) == ({}, {})


@pytest.mark.parametrize(
    ("first", "body", "is_obeyed"),
    [
        (PRODUCER, ON_PRESSURE, False),
        (PRODUCER, "WCONINJE\n IN WATER OPEN BHP 1000 1* 190 /\n/", True),
        ("WCONPROD\n OUT OPEN ORAT 18 4* 50 /", f"{PRODUCER}\n/", False),
        ("WCONPROD\n OUT OPEN ORAT 18 4* 50 /", "WCONPROD\n OUT OPEN BHP 1000 4* 100 /\n/", True),
        ("WCONPROD\n OUT OPEN ORAT 18 4* 50 /", "WCONPROD\n OUT STOP BHP 5* 100 /\n/", True),
    ],
)
def test_a_well_that_flow_keeps_on_a_rate_which_an_action_lifted_is_an_error(flow, tmp_path, first, body, is_obeyed):
    found = run(flow, tmp_path, (PRODUCER, first), action("TIME > 99", body))[2].get("well_control", [])
    assert ["kept the well" in finding.message for finding in errors(found)] == ([] if is_obeyed else [True])


def test_a_rate_that_is_stated_again_is_a_limit_again(flow, tmp_path):
    again = halfway(f"{ON_PRESSURE}\nTSTEP\n 10 /\nWCONINJE\n IN WATER OPEN BHP 10 1* 190 /\n/")
    _, result, found = run(flow, tmp_path, again)
    assert result.wells["IN"].rates["water"][-1] == pytest.approx(10 / DAY, rel=1e-4)
    assert ["stated RATE limit" in finding.message for finding in found["well_control"]] == [True]


def test_an_injector_that_a_later_limit_blocks_is_a_warning_that_names_the_keyword(flow, tmp_path):
    found = run(flow, tmp_path, halfway("WELTARG\n IN BHP 14 /\n/"))[2]["well_control"]
    (finding,) = (finding for finding in found if "Well IN " in finding.message)
    assert finding.severity == "warning" and "in WELTARG is far below" in finding.message


def edited(folder, changes, *replacements):
    (made,) = api.run(write(folder, *replacements), engine="opm", model="none", out=folder / "runs", set=changes)
    assert made.header.verdict == "valid", made.findings
    return made


def test_a_factor_on_a_rate_holds_while_it_is_a_reservoir_rate(tmp_path):
    made = edited(tmp_path, {"wells.IN.rate": "x0.5"}, halfway("WCONINJE\n IN WATER OPEN RESV 1* 30 400 /\n/"))
    assert [period.controls["IN"].value * DAY for period in made.case.periods] == pytest.approx([10, 15])


@pytest.mark.parametrize(("changes", "warnings"), [({"wells.IN.rate": "x1.5"}, 1), ({"rock.porosity": "x1.1"}, 0)])
def test_a_changed_rate_that_a_group_overrules_is_a_warning(tmp_path, changes, warnings):
    made = edited(tmp_path, changes, before("TSTEP", "GCONINJE\n G WATER RATE 15 /\n/"))
    assert [finding.severity for finding in made.findings if finding.check == "well_control"].count(
        "warning"
    ) == warnings


@pytest.mark.parametrize(("value", "factors"), [("x2", [2, 2]), ("600 mD", [2, 6])])
def test_stated_connection_factors_follow_the_permeability(tmp_path, value, factors):
    stated = ("'IN'  2* 1 2 'OPEN' 2* 0.2", "'I*' 2* 1 2 'OPEN' 1* 4 0.2")
    thickness = ("'OUT' 2* 1 2 'OPEN' 2* 0.2", "'OUT' 6 1 1 2 'OPEN' 2* 0.2 500")
    old = edited(tmp_path / "old", {}, stated, thickness).case
    new = edited(tmp_path / "new", {"rock.permeability": value}, stated, thickness).case
    for was, well in zip(old.wells, new.wells, strict=True):
        assert well.well_index / was.well_index == pytest.approx(factors, rel=1e-5)


@pytest.mark.parametrize(("water", "is_reported"), [(0.82, True), (1, True), (0.78, False)])
def test_a_flood_without_mobile_oil_is_reported(flow, tmp_path, water, is_reported):
    start = ("EQUIL\n  1500 150 1600 /", f"PRESSURE\n 12*150 /\nSWAT\n 12*{water} /")
    (simulation,) = attempt(flow, write(tmp_path, start), solve=False).simulations
    assert ("no_oil" in {finding.check for finding in before_solve(simulation.case, {}, "deck")}) == is_reported
