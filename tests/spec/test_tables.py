import numpy as np
import pytest

from jutulgpt.spec import fluids
from jutulgpt.spec.tables import curve_tables, pvt_table
from tests.spec.planned import BAR, planned

TABLE = "curves.table.saturation = 0.1, 0.5, 0.8; curves.table.water = 0, 0.1, 0.4; curves.table.nonwetting = 1, 0.3, 0"


def test_corey_curves():
    (table,) = curve_tables(planned("curves.water.exponent = 3; curves.water.endpoint = 0.4").spec)
    at = [np.interp([0.2, 0.5, 0.8], table.saturation, column) for column in (table.water, table.nonwetting)]
    assert np.array(at) == pytest.approx(np.array([[0, 0.05, 0.4], [1, 0.25, 0]]))
    assert not table.capillary_pressure.any() and table.imbibition is None


def test_imbibition_ends_at_the_trapped_saturation():
    (table,) = curve_tables(planned("fluid.system = co2_brine; curves.trapped_saturation = 0.33").spec)
    assert table.saturation[table.imbibition == 0].min() == pytest.approx(0.67)
    assert table.imbibition[0] == table.nonwetting[0]
    assert (table.imbibition <= table.nonwetting + 1e-12).all()


def test_a_region_takes_the_models_table_with_its_own_entry_pressure():
    spec = planned(f"{TABLE}; regions.tight.i = 1, 2; regions.tight.entry_pressure = 2 bar").spec
    shared, own = curve_tables(spec)
    assert shared.saturation.tolist() == [0.1, 0.5, 0.8, 1.0]
    assert np.interp(0.5, own.saturation, own.water) == pytest.approx(0.1)
    assert own.capillary_pressure[-1] == pytest.approx(2 * BAR)
    assert (np.diff(own.capillary_pressure) < 0).all() and np.isfinite(own.capillary_pressure).all()


def test_constant_compressibility_as_a_table():
    table = pvt_table(planned("initial.pressure = 200 bar").spec, "oil")
    assert np.interp(300 * BAR, table.pressure, table.density) == pytest.approx(850 * np.exp(0.01), rel=1e-6)


def test_correlations_are_near_measured_values():
    """Water at 20 °C and 1 atm, CO2 at 60 °C and 150 bar, and methane at 50 °C and 100 bar."""
    assert fluids.brine_density(np.array(101325.0), np.array(293.15), 0) == pytest.approx(998.2, rel=0.002)
    assert fluids.water_viscosity(293.15) == pytest.approx(1.002e-3, rel=0.01)
    density, viscosity = fluids.natural_gas(np.array([100 * BAR]), 323.15, 0.554)
    assert (density[0], viscosity[0]) == (pytest.approx(66.6, rel=0.03), pytest.approx(1.43e-5, rel=0.05))
