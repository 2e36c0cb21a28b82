"""Wells are judged one by one, against the controls in force, and reported together."""

import numpy as np

from jutulgpt.checks.controls import controls_met
from jutulgpt.engines.case import Control
from tests.checks.sound import BAR, CASE, INJECT, RATE, RESULT, changed, history, periods, well


def judged(case=None, **wells):
    return list(controls_met(changed(CASE, **case or {}), changed(RESULT, wells=RESULT.wells | wells)))


def test_a_control_of_unknown_value_leaves_that_well_alone_not_checked():
    unknown = {"periods": periods(produce=Control(kind="producer", target="other"))}
    found = judged(unknown, INJ=history(220 * BAR, "rate", water=0.9 * RATE))
    assert [(f.message.split()[1], f.severity, f.not_checked) for f in found] == [
        ("INJ", "error", False),
        ("PROD", "note", True),
    ]


def test_the_controls_that_the_simulator_reports_hold_over_the_periods():
    halved = history(220 * BAR, "rate", water=[RATE, RATE, RATE / 2, RATE / 2])
    assert [finding.severity for finding in judged(INJ=halved)] == ["error"]
    assert judged(INJ=changed(halved, in_force={0: INJECT, 2: changed(INJECT, value=RATE / 2)})) == []


def test_many_wells_with_one_fault_make_one_finding_that_names_them():
    names = [f"I{number}" for number in range(30)]
    period = changed(periods()[0], controls=periods()[0].controls | dict.fromkeys(names, INJECT))
    case = {"wells": [*CASE.wells, *(well(name, 1) for name in names)], "periods": [period]}
    (finding,) = judged(case, **dict.fromkeys(names, history(220 * BAR, "rate", water=RATE / 2)))
    assert all(f"{name} (" in finding.message for name in names)


def test_a_tubing_head_pressure_below_its_limit_is_a_warning():
    limited = {"periods": periods(produce=Control(kind="producer", target="bhp", value=180 * BAR, limits={"thp": 3e6}))}
    for thp, severities in ((35 * BAR, []), (20 * BAR, ["warning"])):
        found = judged(limited, PROD=changed(RESULT.wells["PROD"], thp=np.full(4, thp)))
        assert [finding.severity for finding in found] == severities


def test_a_history_that_is_kept_but_for_its_water_is_a_note():
    observed = Control(kind="producer", target="oil_rate", value=RATE, observed={"oil_rate": RATE, "water_rate": RATE})
    wet = history(180 * BAR, "oil_rate", oil=-RATE, water=-RATE / 4)
    (finding,) = judged({"periods": periods(produce=observed)}, PROD=wet)
    assert (finding.check, finding.severity) == ("history_missed", "note")
    assert "25% of the observed water" in finding.message
