"""The one typed edit, and the check that reads it back from a built case."""

import pytest

from jutulgpt.checks.edits import edited_as_asked
from jutulgpt.ledger.edits import Edit, Scale
from tests.checks.sound import CASE, DAY, INJECT, changed, periods


@pytest.mark.parametrize(("value", "operation", "result"), [(0.3, "set", 0.3), (Scale(3), "scale", 0.75)])
def test_an_edit_sets_or_scales_and_keeps_its_stored_form(value, operation, result):
    edit = Edit.of("rock.porosity", value)
    assert (edit.operation, edit.applied_to(0.25), edit.value) == (operation, result, value)


def test_setting_and_scaling_by_the_same_number_are_told_apart():
    halved = changed(CASE, porosity=CASE.porosity / 2, pore_volume=CASE.pore_volume / 2)
    assert edited_as_asked(CASE, halved, {"rock.porosity": Scale(0.5)}) == []
    (finding,) = edited_as_asked(CASE, halved, {"rock.porosity": 0.5})
    assert "the porosity is 0.125 in place of 0.5" in finding.message


def test_a_well_index_has_to_follow_the_permeability():
    doubled, asked = changed(CASE, permeability=2 * CASE.permeability), {"rock.permeability": Scale(2)}
    (finding,) = edited_as_asked(CASE, doubled, asked)
    assert "the index of well INJ" in finding.message
    wells = [changed(well, well_index=2 * well.well_index) for well in CASE.wells]
    assert edited_as_asked(CASE, changed(doubled, wells=wells), asked) == []


def test_a_later_rate_that_a_new_first_one_leaves_alone_is_named():
    def with_rates(first, later):
        (early,), (late,) = (periods(changed(INJECT, value=rate)) for rate in (first, later))
        return changed(CASE, periods=[changed(early, end=200 * DAY), changed(late, start=200 * DAY)])

    asked = {"wells.INJ.rate": 0.003}
    assert edited_as_asked(with_rates(0.001, 0.001), with_rates(0.003, 0.003), asked) == []
    (finding,) = edited_as_asked(with_rates(0.001, 0.002), with_rates(0.003, 0.002), asked)
    assert finding.severity == "warning" and "At 200 days the deck gives it another" in finding.message
