"""Black oil as it is planned. Figures marked as pyrestoolbox's come from its version 3.8.9."""

import numpy as np
import pytest
from CoolProp.CoolProp import PropsSI
from hypothesis import given, settings
from hypothesis import strategies as st

from jutulgpt.errors import UnclearError
from jutulgpt.ledger.entries import by_key
from jutulgpt.planning.planner import plan
from jutulgpt.spec import fluids
from jutulgpt.spec.live_oil import oil_properties, whole_table
from jutulgpt.spec.oil_correlations import PSI, SCF_PER_STB, saturated_viscosity
from jutulgpt.spec.yaml_files import read_spec, write_spec
from tests.spec.planned import BAR, planned

BOX = "grid.cells = 3, 3, 1; "
CRUDE = (
    BOX + "fluid.oil.api_gravity = 35; fluid.gas.specific_gravity = 0.75; "
    "initial.temperature = 180 degF; initial.pressure = 3500 psia; "
)
RATIO = "fluid.oil.gas_oil_ratio = 600 scf/STB; "
TABLE = (
    BOX + "initial.pressure = 200 bar; fluid.oil.pvt.pressure = 1, 50, 150, 300 bar; "
    "fluid.oil.pvt.gas_oil_ratio = 0, 30, 90, 90; fluid.oil.pvt.formation_volume_factor = 1.05, 1.13, 1.3, 1.27; "
    "fluid.oil.pvt.viscosity = 2, 1.4, 0.8, 0.95 cP; "
)
RIM = (
    "grid.cells = 1, 1, 70; grid.size = 100, 100, 70 m; grid.top_depth = 1550 m; pattern = none; "
    "initial.gas_oil_contact_depth = 1575 m; initial.contact_depth = 1590 m; fluid.oil.gas_oil_ratio = 70 Sm3/Sm3; "
)


def oil_at(made, pressure):
    return oil_properties(made.spec.fluid, np.array(float(pressure)))


def said(made, severity="warning"):
    return {finding.check: finding.message for finding in made.findings if finding.severity == severity}


def test_z_follows_standing_and_katz():
    pressure, kelvin = PSI * np.arange(500, 5001, 500), (220 + 459.67) / 1.8
    ideal = fluids.AIR_MOLAR_MASS * 0.65 * pressure / (fluids.GAS_CONSTANT * kelvin)
    pyrestoolbox = [0.9666, 0.9395, 0.9204, 0.9107, 0.9105, 0.9192, 0.9355, 0.9579, 0.9849, 1.0155]
    assert ideal / fluids.natural_gas(pressure, kelvin, 0.65)[0] == pytest.approx(pyrestoolbox, abs=2e-4)


@pytest.mark.parametrize("kelvin", [310, 350, 400])
def test_a_gas_of_methanes_gravity_is_like_methane(kelvin):
    pressure = BAR * np.array([20, 100, 200, 300, 500])
    density, viscosity = fluids.natural_gas(pressure, kelvin, 0.5539)
    assert density == pytest.approx(PropsSI("D", "P", pressure, "T", kelvin, "Methane"), rel=0.015)
    assert viscosity == pytest.approx(PropsSI("V", "P", pressure, "T", kelvin, "Methane"), rel=0.07)


def test_standings_oil_is_pyrestoolboxs():
    made = planned(CRUDE + RATIO)
    assert made.spec.fluid.system == "black_oil"
    assert made.spec.fluid.oil.bubble_point / PSI == pytest.approx(2463.0, rel=1e-3)
    assert oil_at(made, 2463 * PSI).volume_factor == pytest.approx(1.3445, rel=0.01)
    other_way = planned(CRUDE + "fluid.oil.bubble_point = 2463 psia")
    assert other_way.spec.fluid.oil.gas_oil_ratio / SCF_PER_STB == pytest.approx(600, rel=1e-3)


def test_dissolved_gas_thins_oil_as_pyrestoolbox_has_it():
    assert saturated_viscosity(2.1833e-3, 600 * SCF_PER_STB) == pytest.approx(0.5776e-3, rel=1e-3)


@settings(max_examples=25)
@given(
    degrees=st.integers(15, 45),
    celsius=st.integers(40, 140),
    bubble_point=st.integers(30, 280),
    ratio=st.floats(0.4, 1.0),
    swelling=st.floats(0.002, 0.0035),
    viscosity=st.floats(0.3, 50),
)
def test_every_stated_value_is_honoured_and_replays(
    tmp_path_factory, degrees, celsius, bubble_point, ratio, swelling, viscosity
):
    ratio, factor = ratio * bubble_point, 1.05 + swelling * ratio * bubble_point
    made = planned(
        f"{BOX} fluid.oil.api_gravity = {degrees}; initial.temperature = {celsius} degC; initial.pressure = 300 bar; "
        f"fluid.oil.bubble_point = {bubble_point} bar; fluid.oil.gas_oil_ratio = {ratio}; "
        f"fluid.oil.formation_volume_factor = {factor}; fluid.oil.viscosity = {viscosity} cP"
    )
    start = oil_at(made, 300 * BAR)
    assert [start.gas_oil_ratio, start.volume_factor] == pytest.approx([ratio, factor], rel=1e-5)
    assert start.viscosity == pytest.approx(viscosity * 1e-3, rel=1e-4)
    assert oil_at(made, bubble_point * BAR).gas_oil_ratio == pytest.approx(ratio)
    assert oil_at(made, 0.99 * bubble_point * BAR).gas_oil_ratio < 0.995 * ratio
    table = whole_table(made.spec.fluid)
    assert (np.diff([oil.gas_oil_ratio[0] for oil in table]) > 0).all()
    assert all((np.diff(oil.volume_factor) < 0).all() and (oil.viscosity > 0).all() for oil in table)
    (path := tmp_path_factory.mktemp("stored") / "spec.yaml").write_text(write_spec(made.spec, made.ledger))
    assert plan(read_spec(path)[0].entries, path.parent).spec == made.spec


def test_a_table_gives_the_bubble_point_and_the_initial_oil():
    made = planned(TABLE)
    oil = made.spec.fluid.oil
    assert (oil.bubble_point, oil.gas_oil_ratio, oil.viscosibility) == (150 * BAR, 90, None)
    assert by_key(made.ledger)["fluid.oil.formation_volume_factor"].value == pytest.approx(1.29, abs=2e-4)
    assert oil_at(made, 300 * BAR).viscosity == pytest.approx(0.95e-3)
    assert planned(TABLE + "fluid.oil.gas_oil_ratio = 60").spec.fluid.oil.bubble_point == pytest.approx(100 * BAR)


def test_stated_gas_properties_scale_its_table():
    fluid = planned(CRUDE + RATIO + "fluid.gas.formation_volume_factor = 0.9 rb/Mscf").spec.fluid
    density = fluids.density_at(fluid, "gas", [500 * PSI, 3500 * PSI], 355.0)
    assert fluid.gas.surface_density / density[1] == pytest.approx(0.9 * 5.614583e-3, rel=1e-3)
    assert density[0] < density[1] / 7


@pytest.mark.parametrize(
    "text",
    [
        "fluid.oil.bubble_point = 300 bar",
        "fluid.oil.api_gravity = 30; fluid.gas.specific_gravity = 0.7",
        "fluid.oil.api_gravity = 30; injector.phase = gas",
        "schedule.periods.a.injector.phase = water; schedule.periods.b.injector.phase = gas; "
        "schedule.periods.a.duration = 1 year; schedule.periods.b.duration = 1 year",
    ],
)
def test_black_oil_is_inferred_and_starts_above_its_bubble_point(text):
    spec = planned(BOX + text).spec
    assert spec.fluid.system == "black_oil"
    assert spec.fluid.oil.bubble_point < spec.initial.pressure


@pytest.mark.parametrize("datum", [1555, 1575, 1582, 1610])
def test_an_oil_rim_is_at_rest_and_saturated_at_its_contact(datum):
    made = planned(RIM + f"initial.pressure = 158 bar; initial.datum_depth = {datum} m")
    arrays, fluid = made.arrays, made.spec.fluid
    depth, pressure = arrays.centroids[:, 2], arrays.pressure
    # A straight line between two cells' centres misses the kink at the contact by 1,500 Pa.
    assert np.interp([datum, 1575], depth, pressure) == pytest.approx([158 * BAR, fluid.oil.bubble_point], abs=1600)
    assert arrays.gas_saturation == pytest.approx(np.where(depth < 1575, 0.8, 0))
    assert arrays.water_saturation == pytest.approx(np.where(depth < 1590, 0.2, 1))
    assert arrays.gas_oil_ratio[depth > 1575] == pytest.approx(70, rel=1e-4)
    for phase, cell in (("gas", 10), ("oil", 32), ("water", 55)):
        weight = 9.80665 * fluids.density_at(fluid, phase, pressure[cell], 0.0)
        assert pressure[cell + 1] - pressure[cell] == pytest.approx(weight, rel=1e-3)


def test_capillary_pressure_spreads_the_gas_oil_contact():
    made = planned(
        RIM + "initial.pressure = 158 bar; curves.gas_table.saturation = 0, 0.8; curves.gas_table.gas = 0, 1; "
        "curves.gas_table.oil = 1, 0; curves.gas_table.capillary_pressure = 0, 1 bar"
    )
    gas, oil = (fluids.density_at(made.spec.fluid, phase, 158 * BAR, 0.0) for phase in ("gas", "oil"))
    height = np.maximum(1575 - made.arrays.centroids[:, 2], 0)
    assert made.arrays.gas_saturation == pytest.approx(
        np.minimum(0.8 * (oil - gas) * 9.80665 * height / BAR, 0.8), abs=5e-3
    )


@pytest.mark.parametrize(
    ("text", "check", "words"),
    [
        (CRUDE + "fluid.oil.gas_oil_ratio = 1200 scf/STB", "bubble_point", "start at its bubble point"),
        (CRUDE + "fluid.oil.bubble_point = 4000 psia", "bubble_point", "less gas than"),
        (CRUDE + "fluid.oil.gas_oil_ratio = 60 scf/STB; fluid.oil.bubble_point = 2500 psia", "unusual_oil", "usually"),
        (BOX + "fluid.oil.density = 800 kg/m3; fluid.oil.bubble_point = 90 bar", "oil_density", "in the reservoir"),
        (TABLE.replace("1.13, 1.3, 1.27", "1.13, 2.3, 2.27"), "oil_swelling", "Above 50 bar"),
        (RIM.replace("1, 1, 70", "1, 1, 8"), "contact_in_cell", "17% too large"),
    ],
)
def test_doubtful_oils_are_questioned(text, check, words):
    assert words in said(planned(text))[check]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CRUDE + "fluid.oil.gas_oil_ratio = 600", "has no unit"),
        (RIM + "initial.pressure = 158 bar; fluid.oil.bubble_point = 100 bar", "needs saturated oil"),
        (RIM.replace("1, 1, 70", "1, 1, 2"), "No cell has its centre in the oil"),
        (TABLE + "fluid.oil.viscosity = 3 cP", "contradicts"),
        (TABLE + "fluid.oil.gas_oil_ratio = 90; fluid.oil.bubble_point = 100 bar", "contradicts"),
        (BOX + "fluid.system = water_oil; fluid.oil.bubble_point = 100 bar", "has no effect"),
    ],
)
def test_contradictions_are_unclear(text, words):
    with pytest.raises(UnclearError, match=words):
        planned(text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (BOX + "fluid.oil.gas_oil_ratio = 800", "more gas than a black oil holds"),
        (CRUDE + RATIO + "fluid.oil.formation_volume_factor = 0.9", "leaves no room for the gas"),
        (RIM.replace("1590", "1570"), "so there is no oil"),
        (TABLE + "fluid.oil.gas_oil_ratio = 120", "outside the saturated rows"),
        (TABLE.replace("1.3, 1.27", "1.3, 1.33"), "expands under pressure"),
        (CRUDE + RATIO + "curves.gas.residual = 0.4; curves.oil_in_gas.residual = 0.5", "nothing that can flow"),
        (
            CRUDE + "curves.gas_table.saturation = 0, 0.7; curves.gas_table.gas = 0, 1; curves.gas_table.oil = 0.6, 0",
            "the same state",
        ),
    ],
)
def test_impossible_oils_are_refused(text, words):
    assert words in "".join(said(planned(text), "error").values())
