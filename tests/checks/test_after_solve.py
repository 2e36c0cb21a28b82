import numpy as np
import pytest

from jutulgpt.checks.verdict import after_solve
from jutulgpt.engines.case import Control
from jutulgpt.engines.result import Balance
from tests.checks.sound import BAR, CASE, INJECT, RATE, RESULT, N, changed, history, periods

ON_RATE = Control(kind="producer", target="oil_rate", value=2 * RATE, inherited_limits={"bhp": 1e4})


def with_well(name, *arguments, **rates):
    return {"wells": RESULT.wells | {name: history(*arguments, **rates)}}


def with_field(name, value):
    return {"fields": RESULT.fields | {name: np.full((2, N), value)}}


def raised(result, case=None, waivers=None):
    found = after_solve(changed(CASE, **case or {}), changed(RESULT, **result), waivers or {})
    return {(finding.check, finding.severity) for finding in found}


FAULTS = {
    "nothing solved": ("schedule_incomplete", {"times": []}),
    "half solved": ("schedule_incomplete", {"times": RESULT.times / 2}),
    "reloaded": ("results_reloaded", {"reloaded": True}),
    "a minor component leaks": (
        "mass_balance",
        {"balances": RESULT.balances | {"gas": Balance(initial=0, final=900, injected=1000, produced=0)}},
    ),
    "a balance is missing": ("mass_balance", {"balances": {"oil": RESULT.balances["oil"]}}),
    "not finite": ("states_bounded", with_field("water_saturation", np.nan)),
    "oversaturated": ("states_bounded", with_field("water_saturation", 1.2)),
    "vacuum": ("states_bounded", with_field("pressure", 1e4)),
    "runaway": ("runaway_pressure", with_field("pressure", 1500 * BAR)),
    "runaway in the well": ("runaway_pressure", with_well("INJ", 5000 * BAR, "rate", water=RATE)),
    "never flows": ("well_never_flows", with_well("PROD", 180 * BAR, "shut", oil=0.0)),
    "rate missed": ("well_control", with_well("INJ", 220 * BAR, "rate", water=0.9 * RATE)),
    "pressure missed": ("well_control", with_well("PROD", 150 * BAR, "bhp", oil=-RATE)),
    "wrong way": ("well_control", with_well("PROD", 180 * BAR, "bhp", oil=RATE)),
    "shut against its rate": (
        "well_control",
        with_well("INJ", 220 * BAR, ["rate", "rate", "shut", "shut"], water=[RATE, RATE, 0, 0]),
    ),
    "no history": ("well_control", {"wells": {"INJ": RESULT.wells["INJ"]}}),
}


def test_a_sound_result_is_quiet():
    assert raised({}) == set()


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_an_error(name):
    check, result = FAULTS[name]
    assert raised(result) - {("fracture_pressure", "warning")} == {(check, "error")}


def test_a_stated_limit_is_a_note_and_an_inherited_one_an_error():
    limited = {"periods": periods(changed(INJECT, limits={"bhp": 220 * BAR}))}
    assert raised(with_well("INJ", 220 * BAR, "bhp", water=RATE / 2), limited) == {("well_control", "note")}
    floored = {"periods": periods(produce=ON_RATE)}
    assert raised(with_well("PROD", 1e4, "bhp", oil=-RATE), floored) == {("well_control", "error")}


def test_a_well_that_passes_its_stated_limit_is_an_error():
    limited = {"periods": periods(changed(INJECT, limits={"bhp": 205 * BAR}))}
    assert raised({}, limited) == {("well_control", "error")}


def test_a_shut_well_may_not_flow():
    assert raised({}, {"periods": periods(Control(kind="shut"))}) == {("well_control", "error")}


def test_an_incomplete_run_cannot_be_waived():
    assert raised({"times": []}, waivers={"schedule_incomplete": "enough"}) == {("schedule_incomplete", "error")}


def test_oil_that_comes_in_from_outside_is_a_warning():
    oil = RESULT.balances["oil"]
    fed = changed(oil, inflow=oil.produced / 2, final=oil.final + oil.produced / 2)
    assert raised({"balances": RESULT.balances | {"oil": fed}}) == {("oil_inflow", "warning")}
