"""Answers about a field whose wells pause, and whose gas has more than one source."""

import numpy as np
import pytest

from jutulgpt.engines.case import Phase
from jutulgpt.engines.result import Balance
from jutulgpt.reporting.outline import headlines
from jutulgpt.reporting.units import Units
from jutulgpt.runs.metrics import metrics
from tests.built_runs import entry, flood_case, flood_result, history
from tests.reporting.test_answers import answered


def gas_cap_case(saturation=0.1):
    """The pore volume is that of `flood_case`, and the gas is 200 times as dense as at the surface."""
    case = flood_case(physics="black_oil")
    ones = np.ones_like(case.pore_volume)
    gas = Phase(name="gas", surface_density=1, saturation=saturation * ones, density=200 * ones)
    return case.model_copy(update={"phases": [*case.phases, gas]})


def gas_flood(injected):
    producer = history(90, oil=[-4] * 4, gas=[-400, -800, -800, -800])
    return {"wells": {"INJ": history(120, gas=injected), "PROD": producer}}


def test_a_workover_does_not_end_the_plateau_and_is_told():
    wells = {"PROD": history(90, oil=[-4, 0, -4, -2])}
    said = answered("How long is the plateau? When is PROD shut in?", wells=wells)
    assert "until 70 days, and is lower by 100 days. In between it is lower from 10 days to 50 days." in said
    assert "PROD flows from the start to the end of the run, but stops from 10 days to 50 days." in said


def test_the_rate_in_a_month_is_its_mean():
    case = flood_case().model_copy(update={"start_date": "2027-01-01"})
    assert f"averages {94 / 28:.4g} m³/day" in answered("What is the oil rate in February 2027?", case)


@pytest.mark.parametrize(
    ("saturation", "injected", "ending", "is_metric"),
    [
        (0.0, [500] * 4, "after 18.4 days.", True),
        (0.1, [500] * 4, "does not tell from the injected gas.", True),
        (0.1, [0, 0, 500, 500], "so it is the reservoir's own.", False),
        (0.1, [0] * 4, "so it is the reservoir's own.", False),
    ],
)
def test_the_reservoirs_own_gas_is_not_called_injected(saturation, injected, ending, is_metric):
    case, flood = gas_cap_case(saturation), gas_flood(injected)
    assert answered("When does gas break through?", case, **flood).endswith(ending)
    assert ("gas_breakthrough_time" in metrics(case, flood_result(case, **flood))) == is_metric


def test_gas_that_is_sold_is_net_of_the_injected():
    assert "that leaves 26,000 m³" in answered("How much gas is sold?", gas_cap_case(), **gas_flood([500] * 4))


def test_the_gas_cap_is_counted_apart():
    case, balances = gas_cap_case(), {"gas": Balance(initial=1e6, final=1e6, injected=0, produced=0)}
    free = case.pore_volume.sum() * 0.1 * 200
    assert f"{free:,.0f} m³ is free" in answered("What is the gas in place?", case, balances=balances)


@pytest.mark.parametrize(
    ("written", "kind", "rate", "volume"),
    [
        ("bwpd", "liquid", "stb/day", "stb"),
        ("RB/day", "liquid", "stb/day", "stb"),
        ("Rm3/day", "liquid", "Sm³/day", "Sm³"),
        ("MMscfd", "gas", "MMscf/day", "MMscf"),
    ],
)
def test_a_unit_that_names_a_fluid_is_not_used_for_others(written, kind, rate, volume):
    units = Units([entry("wells.W.rate", 1.0, "m^3/s", shown_in=written)])
    assert (units[f"{kind}_rate"].label, units[kind].label) == (rate, volume)


def test_production_comes_before_the_aquifers_influx():
    found = {"oil_produced": 2.0, "recovery_factor": 0.1, "aquifer_influx": 1.0}
    assert list(headlines(found, Units())) == ["Oil produced", "Water influx from aquifers", "Recovery factor"]
