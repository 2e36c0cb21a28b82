import pytest
from hypothesis import given
from hypothesis import strategies as st

from jutulgpt.spec.timeline import timeline
from tests.spec.planned import BAR, DAY, planned

pressures = st.floats(2, 900).map(round)


@given(pressures, st.sampled_from(["", "grid.top_depth = 500 m", "initial.temperature = 120 degC"]))
def test_a_stated_well_pressure_can_flow(bar, more):
    assert planned(f"producer.bhp = {bar} bar; {more}").spec.initial.pressure > bar * BAR
    spec = planned(f"injector.bhp = {bar} bar; {more}").spec
    assert spec.wells["PROD"].bhp < spec.initial.pressure < bar * BAR


@given(pressures)
def test_depth_and_temperature_agree_with_a_stated_pressure(bar):
    spec = planned(f"initial.pressure = {bar} bar; injector.control = bhp").spec
    assert spec.grid.top_depth == pytest.approx(10 * (bar - 1), abs=1)
    assert spec.initial.temperature == pytest.approx(288.15 + 0.03 * spec.grid.top_depth, abs=1)
    assert spec.wells["PROD"].bhp < bar * BAR < spec.wells["INJ"].bhp


@given(st.floats(0.01, 5000), st.integers(2, 40))
def test_an_assumed_well_fits_its_cells(length, cells):
    spec = planned(f"grid.length = {length} m; grid.cells = {cells}, {cells}, 1").spec
    assert spec.wells["INJ"].radius < 0.1 * length / cells


def test_tight_rock_gets_a_lower_rate():
    tight, good = (planned(f"rock.permeability = {k} mD").spec.wells["INJ"].rate for k in (0.1, 10))
    assert good / tight == pytest.approx(100, rel=0.1)


def test_a_high_rate_gets_more_rock():
    usual, busy = planned(), planned("injector.rate = 5000 m3/d")
    assert busy.arrays.pore_volume.sum() > 10 * usual.arrays.pore_volume.sum()
    assert (
        busy.spec.grid.size[2] * busy.spec.rock.permeability
        > 20 * usual.spec.grid.size[2] * usual.spec.rock.permeability
    )


def test_injection_alone_opens_the_sides_or_fits_what_a_closed_model_holds():
    assert planned("producer.count = 0").spec.boundaries.open_sides == ["xmin", "xmax", "ymin", "ymax"]
    made = planned("fluid.system = co2_brine; boundaries.all = closed")
    stored = made.spec.wells["INJ"].rate * 1.87 / 600 * made.spec.schedule.duration
    assert stored / made.arrays.pore_volume.sum() / 8e-10 < 0.5 * made.spec.initial.pressure


@pytest.mark.parametrize(
    ("text", "injectors", "producers"),
    [
        ("pattern = quarter_five_spot", [(1, 1)], [(9, 9)]),
        ("pattern = five_spot", [(1, 1), (9, 1), (9, 9), (1, 9)], [(5, 5)]),
        ("pattern = five_spot; injector.count = 1", [(5, 5)], [(1, 1), (9, 1), (9, 9), (1, 9)]),
        (
            "pattern = five_spot; producer.count = 4; producer.place = northeast",
            [(5, 5)],
            [(1, 1), (9, 1), (9, 9), (1, 9)],
        ),
        ("pattern = line_drive", [(1, 2), (1, 5), (1, 8)], [(9, 2), (9, 5), (9, 8)]),
        ("injector.count = 8", [(1, 1), (5, 1), (9, 1), (9, 5), (9, 9), (5, 9), (1, 9), (1, 5)], [(5, 5)]),
        ("pattern = doublet; well_spacing = 400 m", [(3, 5)], [(7, 5)]),
        ("injector.count = 0", [], [(5, 5)]),
        ("injector.place = centre; producer.position = 850, 120 m", [(5, 5)], [(9, 2)]),
        ("wells.A.kind = injector; wells.B.kind = producer; wells.B.cell = 2, 7", [(1, 1)], [(2, 7)]),
        ("pattern = quarter_five_spot; wells.X.kind = producer; wells.X.cell = 2, 7", [(1, 1)], [(9, 9), (2, 7)]),
    ],
)
def test_where_wells_go(text, injectors, producers):
    wells = planned(f"grid.cells = 9, 9, 1; grid.size = 900, 900, 9 m; {text}").spec.wells.values()
    assert [[w.heel[:2] for w in wells if w.kind == kind] for kind in ("injector", "producer")] == [
        injectors,
        producers,
    ]


@pytest.mark.parametrize(
    ("text", "heel", "toe"),
    [
        ("producer.length = 300 m", (7, 9, 2), (9, 9, 2)),
        ("producer.cell = 2, 4; producer.direction = y; producer.length = 400 m", (2, 4, 2), (2, 7, 2)),
        ("producer.perforations = 2, 3", (9, 9, 2), (9, 9, 3)),
    ],
)
def test_well_paths(text, heel, toe):
    well = planned(f"grid.cells = 9, 9, 3; grid.size = 900, 900, 9 m; {text}").spec.wells["PROD"]
    assert (well.heel, well.toe) == (heel, toe)


def test_layers_of_their_own_thickness_end_between_cells():
    made = planned("grid.nz = 4; grid.layer_thickness = 2, 10 m; rock.porosity = 0.1, 0.3")
    by_porosity = [made.arrays.volumes[made.arrays.porosity == value].sum() for value in (0.1, 0.3)]
    assert by_porosity == pytest.approx([2 * 500**2, 10 * 500**2])


def test_a_gas_table_in_formation_volume_factors():
    gas = planned(
        "initial.pressure = 150 bar; fluid.gas.surface_density = 0.8 kg/m3; fluid.gas.pvt.pressure = 100, 200 bar;"
        "fluid.gas.pvt.formation_volume_factor = 0.01, 0.005; fluid.gas.pvt.viscosity = 0.01, 0.02 cP"
    ).spec.fluid.gas
    assert (gas.pvt.density, gas.density, gas.viscosity) == ([80, 160], pytest.approx(120), pytest.approx(1.5e-5))


PERIODS = "schedule.periods.a.duration = 1 year; schedule.periods.b.duration = 1 year"


@pytest.mark.parametrize(("later", "rate"), [("schedule.periods.b.wells.INJ.rate = 80 m3/d", 80), ("", 50)])
def test_a_control_of_the_first_period_holds_until_another_is_given(later, rate):
    spec = planned(f"{PERIODS}; schedule.periods.a.wells.INJ.rate = 50 m3/d; {later}").spec
    assert [stage.controls["INJ"].rate * DAY for stage in timeline(spec)] == pytest.approx([50, rate])


@pytest.mark.parametrize("bar", [100, 140, 155])
def test_an_assumed_injection_pressure_is_short_of_fracturing(bar):
    spec = planned(f"grid.top_depth = 1000 m; initial.pressure = {bar} bar; producer.rate = 5000 m3/d").spec
    eaton = bar + (230 - bar) * 6 / 13
    assert bar < spec.wells["INJ"].bhp / BAR < eaton


def test_a_side_with_a_well_on_it_is_not_assumed_open():
    spec = planned("producer.count = 0; grid.dimensions = 1; injector.place = west").spec
    assert spec.boundaries.open_sides == ["xmax"]


def test_an_assumed_depth_holds_a_stated_injection_pressure():
    assert 0.16 * planned("injector.bhp = 400 bar").spec.grid.top_depth > 400
