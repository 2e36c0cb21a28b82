import numpy as np
import pytest

from jutulgpt.errors import UnclearError
from jutulgpt.spec.fluids import dead_oil_viscosity
from jutulgpt.spec.tables import sample
from tests.spec.planned import BAR, ledger, planned


@pytest.mark.parametrize(("degrees", "fahrenheit"), [(20, 200), (30, 160), (30, 220), (40, 180)])
def test_dead_oil_agrees_with_glasos_correlation(degrees, fahrenheit):
    glaso = 3.141e10 * fahrenheit**-3.444 * np.log10(degrees) ** (10.313 * np.log10(fahrenheit) - 36.447)
    assert 1e3 * dead_oil_viscosity(degrees, (fahrenheit + 459.67) / 1.8) == pytest.approx(glaso, rel=0.3)


@pytest.mark.parametrize(
    "text",
    [
        "api_gravity = 12",
        "specific_gravity = 0.98",
        "surface_density = 985 kg/m3",
        "density = 980 kg/m3",
        "grade = heavy",
    ],
)
def test_a_heavy_oil_is_viscous_and_never_called_light(text):
    found = ledger(f"fluid.oil.{text}; initial.temperature = 50 degC")
    assert 0.1 < found["fluid.oil.viscosity"].value < 2
    assert found["fluid.oil.density"].value > 950
    assert not [entry for entry in found.values() if "light" in entry.evidence]


def test_a_viscous_oil_is_dense():
    assert planned("fluid.oil.viscosity = 500 cP").spec.fluid.oil.density > 970


def test_an_oil_beyond_the_correlation_is_reported():
    assert [finding.check for finding in planned("fluid.oil.api_gravity = 7").findings] == ["assumed_viscosity"]


def test_a_shrinking_oil_keeps_its_usual_density_at_the_surface():
    oil = planned("fluid.oil.formation_volume_factor = 1.25").spec.fluid.oil
    assert (oil.surface_density, oil.density) == pytest.approx((850, 680))


@pytest.mark.parametrize("total", [3e-5, 2e-4, 1e-3])
@pytest.mark.parametrize(
    "more", ["", "fluid.phase = oil", "rock.compressibility = 1e-5 1/bar", "initial.water_saturation = 0.6"]
)
def test_the_parts_add_up_to_a_stated_total_compressibility(total, more):
    spec = planned(f"fluid.total_compressibility = {total} 1/bar; {more}").spec
    water = spec.initial.water_saturation or 0.0
    fluids = (1 - water) * spec.fluid.oil.compressibility + (water and water * spec.fluid.water.compressibility)
    assert (spec.rock.compressibility + fluids) * BAR == pytest.approx(total)


def test_the_rock_of_an_aquifer_takes_what_the_brine_leaves():
    rock = planned("fluid.system = co2_brine; fluid.total_compressibility = 1e-4 1/bar").spec.rock
    assert rock.compressibility * BAR == pytest.approx(1e-4 - 4e-5, abs=5e-6)


def test_a_total_below_a_stated_part_is_a_contradiction():
    with pytest.raises(UnclearError, match=r"rock\.compressibility"):
        planned("fluid.total_compressibility = 1e-5 1/bar; rock.compressibility = 5e-5 1/bar")


@pytest.mark.parametrize("wettability", ["water_wet", "oil_wet"])
def test_assumed_curves_obey_craigs_rules(wettability):
    table = sample(planned(f"curves.wettability = {wettability}").spec.curves)
    crossing = table.saturation[np.argmax(table.water >= table.nonwetting)]
    if wettability == "water_wet":
        assert table.saturation[0] > 0.2 and crossing > 0.5 and table.water.max() <= 0.3
    else:
        assert table.saturation[0] < 0.15 and crossing < 0.5 and table.water.max() > 0.5


def test_an_end_point_of_one_is_not_called_water_wet():
    entry = ledger()["curves.water.endpoint"]
    assert entry.value == 1 and "water-wet" not in entry.evidence


def test_oil_wet_rock_takes_no_water_wet_capillary_pressure():
    with pytest.raises(UnclearError, match="Brooks-Corey"):
        planned("curves.wettability = oil_wet; curves.capillary = true")
