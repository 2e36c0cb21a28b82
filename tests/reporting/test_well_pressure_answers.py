"""A question about a well's pressure is answered with that well's."""

import numpy as np
import pytest

from jutulgpt.runs.exports import well_columns
from tests.built_runs import flood_case, flood_result
from tests.reporting.test_answers import answered

WELLS = flood_result(flood_case()).wells
WELLS["INJ"] = WELLS["INJ"].model_copy(update={"thp": np.zeros(4)})
WELLS["PROD"] = WELLS["PROD"].model_copy(
    update={"bhp": 1e5 * np.array([95, 90, 80, 85]), "thp": 1e5 * np.array([30, 26, 20, 20])}
)


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("What is the bottom-hole pressure of PROD at the end?", "is 85 bar after 100 days, and ranges from 80 bar to"),
        ("What is the flowing pressure after 60 days?", "PROD's bottom-hole pressure is 85 bar after 60 days."),
        ("What is the pressure in INJ?", "INJ's bottom-hole pressure is 120 bar throughout."),
        ("When does the BHP of PROD fall to 82 bar?", "falls to 82 bar after 66 days"),
        ("When does the BHP of PROD fall to 50 bar?", "it gets as far as 80 bar"),
        ("What is the THP after 30 days?", "PROD's tubing-head pressure is 28 bar after 30 days."),
        ("What is the wellhead pressure of INJ?", "is not known"),
        ("What is the highest bottom-hole pressure?", "of an injector is 120 bar"),
        ("What is the mean pressure when PROD has run?", "The mean pressure goes"),
        ("What are the pore volume and the oil in place?", "pore volume is 800 m³"),
    ],
)
def test_questions_about_pressures(question, said):
    assert said in answered(question, wells=WELLS)


def test_the_table_of_wells_has_the_tubing_head_pressures_that_are_known():
    case = flood_case()
    assert "thp (bar)" not in well_columns(case, flood_result(case))
    found = well_columns(case, flood_result(case, wells=WELLS))["thp (bar)"]
    assert found == pytest.approx([*[np.nan] * 4, 30, 26, 20, 20], nan_ok=True)
