import numpy as np

from jutulgpt.checks.verdict import after_solve, before_solve, checks_made, statuses
from jutulgpt.ledger.findings import error, warning
from jutulgpt.ledger.grouping import grouped
from tests.checks.sound import CASE, OIL, RESULT, WATER, N, changed


def states(case=CASE, result=RESULT, waivers=None):
    findings = before_solve(case, waivers or {})
    findings += after_solve(case, result, waivers or {}) if result else []
    return {state.check: state.status for state in statuses(checks_made(case, result, findings), findings)}


def test_a_sound_run_passes_the_checks_that_apply_and_lists_no_other():
    found = states()
    assert set(found.values()) == {"passed"}
    assert {"mass_balance", "well_control", "fracture_pressure", "schedule_incomplete"} <= found.keys()
    assert not {"seal_position", "temperature_range", "front_at_boundary"} & found.keys()


def test_what_an_error_kept_from_being_checked_has_not_passed():
    found = states(changed(CASE, porosity=np.full(N, 20.0)), None)
    assert (found["porosity_range"], found["permeability_range"]) == ("failed", "passed")
    assert {found[name] for name in ("rate_range", "mass_balance", "schedule_incomplete")} == {"not_checked"}


def test_a_value_that_the_engine_withheld_leaves_its_check_unmade():
    assert states(changed(CASE, phases=[WATER, changed(OIL, viscosity=None)]))["viscosity_range"] == "not_checked"


def test_a_waived_check_has_not_passed():
    found = states(changed(CASE, porosity=np.full(N, 20.0)), waivers={"porosity_range": "meant"})
    assert found["porosity_range"] == "not_checked"


def test_a_fix_is_in_the_inputs_language():
    case = changed(CASE, permeability=np.full((N, 3), 200.0))
    fixes = {language: before_solve(case, {}, language)[0].fix for language in ("script", "deck", "spec")}
    assert "si_unit" in fixes["script"] and "PERMX" in fixes["deck"] and "rock.permeability" in fixes["spec"]


def test_findings_of_one_kind_become_one_that_names_them_and_loses_none():
    wells = [f"B-{number}H" for number in range(1, 21)]
    alike = [warning("well_control", f"Well {name} stood still for {len(name)}.5 days.") for name in wells]
    other = error("well_control", "Well C-1H flowed the wrong way.")
    first, second = grouped([*alike[:5], other, *alike[5:]])
    assert second == other
    assert all(name in first.message for name in wells) and "19 more" in first.message
    assert first.repeats == tuple(finding.message for finding in alike[1:])
    assert grouped(alike[:3]) == alike[:3]
