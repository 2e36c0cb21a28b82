"""The audit reads back from a rendered script or a deck the values that were written into it."""

import numpy as np
import pytest

from jutulgpt.engines.jutuldarcy.engine import JutulDarcy
from jutulgpt.ledger.edits import Scale
from jutulgpt.ledger.entries import by_key
from jutulgpt.spec.arrays import write_arrays
from jutulgpt.units.constants import BAR, DAY
from tests.engines import small_deck
from tests.engines.solving import attempt, planned, produced, solved

CO2 = {
    "fluid.system": "co2_brine",
    "fluid.salinity": 0.05,
    "grid.cells": [5, 1, 4],
    "grid.size": [500, 100, 40],
    "grid.structure": "flat",
    "rock.porosity": 0.22,
    "regions.caprock.kind": "caprock",
    "boundaries.xmin": "open",
    "boundaries.xmax": "open",
    "boundaries.ymin": "closed",
    "boundaries.ymax": "closed",
    "injector.perforations": [4, 4],
    "injector.mass_rate": "3000 tonne/year",
    "schedule.injection_time": "1 year",
    "schedule.duration": "3 year",
    "schedule.steps": 3,
}
DOUBLET = {
    "fluid.system": "geothermal",
    "grid.cells": [10, 1, 1],
    "grid.size": [500, 100, 20],
    "initial.temperature": "80 °C",
    "injector.temperature": "30 °C",
    "injector.rate": "150 m3/day",
    "injector.cell": [1, 1],
    "producer.cell": [10, 1],
    "boundaries.all": "closed",
    "rock.thermal.density": 2500,
    "rock.thermal.heat_capacity": 800,
    "schedule.duration": "3 year",
    "schedule.steps": 3,
}
ANTICLINE = {
    "pattern": "quarter_five_spot",
    "grid.cells": [4, 4, 2],
    "grid.size": [200, 200, 10],
    "grid.structure": "anticline",
    "grid.relief": 10,
    "rock.compressibility": 4e-10,
    "curves.entry_pressure": "0.2 bar",
    "injector.rate": "30 m3/day",
    "schedule.duration": "1 year",
    "schedule.steps": 3,
}


@pytest.fixture
def rendered(settings, tmp_path):
    """Render a spec into a folder of the given name, by which its recording goes."""

    def render(name, values):
        plan = planned(values=values)
        write_arrays(plan.arrays, tmp_path / name)
        return JutulDarcy(settings).render(plan.spec, tmp_path / name)

    return render


def values_in(case, *keys):
    ledger = by_key(case.ledger)
    return [ledger[key].value for key in keys]


def test_a_co2_store_holds_what_was_injected(engine, rendered):
    simulation = solved(engine, rendered("co2", CO2))
    case, result = simulation.case, simulation.result
    assert (case.physics, case.components) == ("co2_brine", ["H2O", "CO2"])
    assert values_in(case, "grid.cells", "fluid.dissolution") == [[5, 1, 4], True]
    assert case.porosity[-1] == 0.22
    assert [control.kind for period in case.periods for control in period.controls.values()] == ["injector", "shut"]
    in_place = sum(result.fields[f"co2_{part}"][-1].sum() for part in ("mobile", "trapped", "dissolved"))
    assert in_place + result.balances["CO2"].outflow == pytest.approx(3e6, rel=1e-3)


def test_a_doublet_has_its_temperatures_and_its_rock(engine, rendered):
    simulation = solved(engine, rendered("doublet", DOUBLET))
    keys = ("initial.temperature", "rock.thermal.density", "rock.thermal.heat_capacity", "wells.INJ.temperature")
    # The cells' centres lie 10 m below the top, at the assumed 30 K/km.
    assert values_in(simulation.case, *keys) == pytest.approx([353.45, 2500, 800, 303.15])
    temperature = simulation.result.fields["temperature"][-1]
    assert 303.15 < temperature[0] < temperature[1] < temperature[2] < 353.15


def test_a_folded_grid_keeps_its_thickness_and_its_curves(engine, rendered):
    case = solved(engine, rendered("anticline", ANTICLINE)).case
    assert case.grid.extents == pytest.approx(np.tile([50, 50, 5], (32, 1)))
    assert np.ptp(case.grid.centroids[:16, 2]) > 1
    assert values_in(case, "rock.compressibility", "wells.INJ.rate") == pytest.approx(
        [4e-10, 30 / DAY], rel=1e-9, abs=0
    )
    assert "curves.capillary_pressure" in case.changeable


def test_a_deck_is_read_back_in_si_units(engine, tmp_path):
    case = solved(engine, small_deck.write(tmp_path)).case
    keys = ("rock.porosity", "rock.kv_kh", "wells.IN.rate", "wells.OUT.bhp", "fluid.oil.surface_density")
    assert values_in(case, *keys) == pytest.approx([0.2, 0.1, 20 / DAY, 140 * BAR, 820])
    assert case.phases[1].viscosity == pytest.approx(2.5e-3)


def test_a_decks_viscosity_table_can_be_scaled_in_the_built_case(engine, tmp_path):
    outcome = attempt(engine, small_deck.write(tmp_path), changes={"fluid.oil.viscosity": Scale(2)}, solve=False)
    (simulation,) = outcome.simulations
    assert simulation.case.findings == []
    assert simulation.case.phases[1].viscosity == pytest.approx(5e-3)


def test_a_fault_joins_the_layers_that_it_brings_side_by_side(engine, tmp_path):
    """The eastern half is thrown down by one layer, so its top layer faces the bottom one of the western half."""
    pillars = " ".join(f"{x} {y} 1400 {x} {y} 1600" for y in (0, 40) for x in range(0, 301, 50))
    depths = " ".join(f"6*{top} 6*{top + 5}" for top in (1500, 1505, 1505, 1510) for _ in range(2))
    blocks = small_deck.TEXT[small_deck.TEXT.index("DX\n") : small_deck.TEXT.index("PORO\n")]
    deck = small_deck.write(tmp_path, (blocks, f"COORD\n {pillars} /\nZCORN\n {depths} /\n"))
    simulation = solved(engine, deck)
    grid = simulation.case.grid
    assert grid.extents == pytest.approx(np.tile([50, 40, 5], (12, 1)))
    assert grid.centroids[[2, 8, 3, 9], 2] == pytest.approx([1502.5, 1507.5, 1507.5, 1512.5])
    assert produced(simulation.result, "oil") > 0


LIVE_OIL = """PVDG
  50 0.02 0.013
  400 0.003 0.03 /
PVTO
  20 50 1.1 2 /
  60 150 1.2 1.5
     400 1.17 1.8 /
/
SGOF
  0 0 0.9 0
  0.8 0.9 0 0 /
"""


def test_a_black_oil_deck_gives_off_its_dissolved_gas(engine, tmp_path):
    deck = small_deck.write(
        tmp_path,
        ("WATER\nMETRIC", "WATER\nGAS\nDISGAS\nMETRIC"),
        ("820 1020 /", "820 1020 0.9 /"),
        ("PVCDO\n  150 1.2 1e-4 2.5 0 /\n", LIVE_OIL),
        ("1500 150 1600 /", "1500 150 1600 0 1400 0 1 /\nRSVD\n  1400 40\n  1600 40 /"),
    )
    simulation = solved(engine, deck)
    assert simulation.case.physics == "black_oil"
    assert produced(simulation.result, "gas") == pytest.approx(40 * produced(simulation.result, "oil"), rel=1e-3)
