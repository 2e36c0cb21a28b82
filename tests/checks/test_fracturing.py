import numpy as np
import pytest

from jutulgpt.checks.fracturing import fracture_pressure
from jutulgpt.checks.verdict import after_solve
from jutulgpt.ledger.entries import Entry
from tests.checks.sound import BAR, CASE, RATE, RESULT, cells, changed, entry, grid, history

PSI, FOOT = 6894.757, 0.3048


def found(bhp, case=CASE, language="spec"):
    injector = changed(history(220 * BAR, "rate", water=RATE), bhp=np.array([220 * BAR, bhp, 220 * BAR, 220 * BAR]))
    result = changed(RESULT, wells=RESULT.wells | {"INJ": injector})
    return [finding for finding in after_solve(case, result, {}, language) if finding.check == "fracture_pressure"]


def at_depth(source):
    return changed(CASE, ledger=[*CASE.ledger, entry("grid.top_depth", 2000.0, source)])


def test_hydrostatic_rock_fractures_at_the_usual_seven_tenths_of_a_psi_a_foot():
    assert fracture_pressure(CASE)[0] / PSI / (2005 / FOOT) == pytest.approx(0.7, rel=0.02)


def test_overpressured_rock_fractures_between_its_pressure_and_its_overburden():
    assert 400 * BAR < fracture_pressure(changed(CASE, pressure=cells(400 * BAR)))[0] < 460 * BAR


def test_one_solver_step_between_report_times_is_enough():
    assert found(315 * BAR) == []
    (finding,) = found(330 * BAR)
    assert finding.severity == "warning"
    assert "INJ reaches 330 bar" in finding.message and "100 days" in finding.message


@pytest.mark.parametrize(
    ("source", "language", "severity"),
    [("user", "spec", "error"), ("assumed", "spec", "warning"), ("user", "deck", "warning")],
)
def test_lifting_the_overburden_of_a_stated_site_is_an_error(source, language, severity):
    assert [finding.severity for finding in found(611 * BAR, at_depth(source), language)] == [severity]


def test_the_pressure_is_carried_from_the_wells_datum_to_its_perforation():
    wells = [changed(CASE.wells[0], reference_depth=1005.0), CASE.wells[1]]
    (finding,) = found(250 * BAR, changed(CASE, wells=wells))
    assert "348 bar" in finding.message


def test_a_model_that_starts_at_depth_zero_is_not_checked():
    (finding,) = found(611 * BAR, changed(CASE, grid=grid(top=0)))
    assert finding.not_checked


def test_a_field_deck_is_told_in_psi_feet_and_keywords():
    written = [
        Entry(key="initial.pressure", value=200 * BAR, unit="Pa", source="user", evidence="", shown_in="psi"),
        Entry(key="grid.top_depth", value=2000.0, unit="m", source="user", evidence="", shown_in="ft"),
    ]
    (finding,) = found(5000 * PSI, changed(CASE, ledger=written), "deck")
    assert "5,000 psi" in finding.message and "6,578 ft" in finding.message
    assert "WCONINJE" in finding.fix
