import numpy as np
import pytest

from jutulgpt.checks.boundaries import front_stays_inside
from jutulgpt.engines.result import Balance
from jutulgpt.runs.metrics import metrics
from tests.checks.sound import CASE, IJK, RESULT, N, cells, changed, phase

EDGE = (IJK[:, 0] == 3).astype(float)
TOP_CORNER, BOTTOM_CORNER = 3, N - 1
STORAGE = changed(
    CASE,
    physics="co2_brine",
    phases=[phase("water", 1000.0, 1.0), phase("gas", 1.87, 0.0)],
    regions={"caprock": np.flatnonzero(IJK[:, 2] == 1)},
)


def only(values):
    return np.array([values.get(cell, 0.0) for cell in range(N)])


def stored(saturation, left):
    gas = Balance(initial=0, final=1000 - sum(left.values()), injected=1000, produced=0, outflow=sum(left.values()))
    fields = {"gas_saturation": np.array([cells(0), only(saturation)]), "co2_mobile": np.full((2, N), 10.0)}
    return changed(RESULT, balances={"gas": gas}, fields=fields, boundary_outflow={"water": EDGE, "gas": only(left)})


def test_a_plume_is_reported_when_it_reaches_an_open_side_and_not_before():
    assert not list(front_stays_inside(STORAGE, stored({0: 0.5, 2: 0.3}, {})))
    (finding,) = front_stays_inside(STORAGE, stored({TOP_CORNER: 0.3}, {TOP_CORNER: 120.0}))
    assert "CO2 plume reaches an open side" in finding.message
    assert "400 days" in finding.message and "12.00%" in finding.message


def test_what_left_from_above_the_seal_has_leaked_and_what_left_below_it_has_not():
    found = metrics(STORAGE, stored({}, {TOP_CORNER: 120.0, BOTTOM_CORNER: 400.0}))
    assert (found["co2_in_place.above_seal"], found["co2_escaped"]) == (160, 520)
    assert found["co2_leaked"] == pytest.approx(280)


def test_cooled_water_at_an_open_side_is_reported():
    case = changed(CASE, thermal=True, temperature=cells(350))
    for cell, count in ((2, 0), (3, 1)):
        fields = {"temperature": np.array([cells(350), 350 - only({cell: 5.0})])}
        result = changed(RESULT, fields=fields, boundary_outflow={"water": EDGE})
        assert len(list(front_stays_inside(case, result))) == count


def test_oil_that_is_pushed_out_of_the_model_is_reported():
    result = changed(RESULT, boundary_outflow={"oil": only({3: RESULT.balances["oil"].initial / 10})})
    (finding,) = front_stays_inside(CASE, result)
    assert "10.0% of the oil left" in finding.message


def test_a_seal_that_has_no_name_is_found_by_its_rock():
    permeability = np.where(IJK[:, 2:] == 1, 1e-19, CASE.permeability)
    permeability[16] = 5e-14
    wells = [changed(well, cells=well.cells + 32) for well in CASE.wells]
    unnamed = changed(STORAGE, regions={}, permeability=permeability, wells=wells)
    assert metrics(unnamed, stored({}, {}))["co2_leaked"] == 160
    assert "co2_leaked" not in metrics(changed(unnamed, permeability=CASE.permeability), stored({}, {}))


def test_an_open_side_that_is_the_only_outlet_may_pass_oil():
    unproduced = {name: changed(balance, produced=0) for name, balance in RESULT.balances.items()}
    outflow = {"oil": only({3: RESULT.balances["oil"].initial / 10})}
    results = [changed(RESULT, boundary_outflow=outflow, balances=both) for both in (RESULT.balances, unproduced)]
    assert [next(front_stays_inside(CASE, result)).severity for result in results] == ["warning", "note"]
