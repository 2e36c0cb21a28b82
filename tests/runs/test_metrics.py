import numpy as np
import pytest

from jutulgpt.engines.case import Control, Period
from jutulgpt.engines.result import Balance
from jutulgpt.runs.metrics import METRICS, metric, metrics
from tests.built_runs import DAY, box_grid, flood_case, flood_result, history

FIXED = {"oil_produced", "water_produced", "gas_produced", "water_injected", "gas_injected", "pore_volume"}


def test_volumes_are_summed_over_the_solvers_own_steps():
    case = flood_case()
    found = metrics(case, flood_result(case))
    expected = {
        "oil_produced": 300,
        "water_produced": 100,
        "water_injected": 400,
        "gas_produced": 0,
        "gas_injected": 0,
        "pore_volume": 800,
        "mean_pressure": 104e5,
        "peak_pressure": 120e5,
        "max_injector_bhp": 120e5,
        "peak_pressure_rise": 15e5,
        "recovery_factor": 300 / 640,
        "water_cut": 0.5,
        "pore_volumes_injected": 400 * 1000 / 1250 / 800,
        "breakthrough_time": (50 + 20 * 0.01 / 0.5) * DAY,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_a_model_without_wells_has_the_fixed_metrics_and_no_well_metric():
    case = flood_case(wells=())
    found = metrics(case, flood_result(case))
    assert FIXED | {"mean_pressure"} <= found.keys()
    assert not {"recovery_factor", "breakthrough_time", "pore_volumes_injected"} & found.keys()


def test_a_well_that_changes_role_counts_on_both_sides_and_has_no_breakthrough():
    case = flood_case(wells=("STORE",), other="gas")
    wells = {"STORE": history(100, gas=[10, -1, -1, -1], water=[0, 0, -1, -1])}
    found = metrics(case, flood_result(case, wells=wells))
    assert (found["gas_injected"], found["gas_produced"]) == pytest.approx((100, 90))
    assert not any("breakthrough" in name for name in found)


def test_water_that_was_mobile_from_the_start_is_no_breakthrough():
    case = flood_case()
    wells = {"PROD": history(90, oil=[-3, -3, -3, -3], water=[-1, -1, -1, -1])}
    assert "breakthrough_time" not in metrics(case, flood_result(case, wells=wells))


def test_heat_counts_from_the_injection_temperature():
    controls = {"INJ": Control(kind="injector", temperature=300), "PROD": Control(kind="producer")}
    case = flood_case(thermal=True, periods=[Period(start=0, end=100 * DAY, controls=controls)])
    wells = {"INJ": history(120, [300] * 4, water=[4] * 4), "PROD": history(90, [350, 350, 348, 340], water=[-4] * 4)}
    found = metrics(case, flood_result(case, wells=wells))
    assert found["heat_produced"] == pytest.approx(4000 * 4184 * (50 * 50 + 20 * 48 + 30 * 40))
    assert found["production_temperature"] == pytest.approx(340)
    assert found["thermal_breakthrough_time"] == pytest.approx(60 * DAY)


def test_co2_is_counted_by_state_by_region_and_above_the_seal():
    regions = {"caprock": np.arange(4, 8)}
    case = flood_case(box_grid((4, 1, 3)), wells=("INJ",), other="gas", physics="co2_brine", regions=regions)
    mass = np.tile(np.repeat([1.0, 10, 100], 4), (2, 1))
    saturation = np.tile([0.5, 0.5, 0.5, 0.001], (2, 3))
    fields = {"co2_mobile": mass, "co2_trapped": 2 * mass, "co2_dissolved": 3 * mass, "gas_saturation": saturation}
    balances = {"CO2": Balance(initial=0, final=2664, injected=2700, produced=0, outflow=36)}
    found = metrics(case, flood_result(case, fields=fields, balances=balances, wells={"INJ": history(9, gas=[1] * 4)}))
    expected = {
        "co2_mobile": 444,
        "co2_trapped.caprock": 80,
        "co2_in_place.above_seal": 24,
        "co2_in_place.below_seal": 2400,
        "co2_escaped": 36,
        "plume_extent": 20,
        "plume_area": 300,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert all(name.partition(".")[0] in METRICS for name in found)
    assert metric("co2_in_place.above_seal")[:2] == ("CO2 in place (above seal)", "kg")


def test_what_is_not_finite_is_left_out_so_that_the_record_stays_readable():
    case = flood_case()
    found = metrics(case, flood_result(case, mean_pressure=np.full(4, np.nan)))
    assert "mean_pressure" not in found
    assert np.isfinite(list(found.values())).all()


def test_oil_from_outside_the_model_is_not_recovered_from_it():
    case, fed = (
        flood_case(),
        Balance(initial=800 * 640, final=800 * 540, injected=0, produced=800 * 300, inflow=800 * 200),
    )
    found = metrics(case, flood_result(case, balances={"oil": fed}))
    assert (found["oil_in_place"], found["recovery_factor"]) == pytest.approx((640, 100 / 640))


def test_a_plume_in_the_wells_own_column_has_no_extent():
    case = flood_case(box_grid((4, 1, 3)), wells=("INJ",), other="gas", physics="co2_brine")
    case.grid.centroids[4, 0] += 4e-15
    fields = {"gas_saturation": np.tile([0.5, 0, 0, 0], (2, 3))}
    balances = {"CO2": Balance(initial=0, final=1, injected=1, produced=0)}
    found = metrics(case, flood_result(case, fields=fields, balances=balances, wells={"INJ": history(9, gas=[1] * 4)}))
    assert found["plume_extent"] == 0
