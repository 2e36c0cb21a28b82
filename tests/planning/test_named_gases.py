"""Planning of named gases, compositional models and tracers."""

import numpy as np
import pytest
from CoolProp.CoolProp import PropsSI

from jutulgpt.engines.jutuldarcy.rendering.support import unsupported as beyond_jutuldarcy
from jutulgpt.engines.opm.support import unsupported as beyond_flow
from jutulgpt.errors import UnclearError
from jutulgpt.ledger.entries import by_key
from jutulgpt.planning.planner import plan
from jutulgpt.spec.timeline import event_schedule
from jutulgpt.spec.yaml_files import read_spec, write_spec
from tests.spec.planned import DAY, entries, planned

SMALL = "grid.cells = 5, 5, 2; "
STORE = SMALL + "schedule.seasonal = true; "
FIELD = SMALL + "initial.composition = methane; injector.composition = CO2; initial.temperature = 80 degC; "
FLOOD = "grid.cells = 5, 5, 1; schedule.duration = 1000 days; "


@pytest.mark.parametrize("key", ["fluid.gas.name", "fluid.composition", "injector.composition"])
def test_hydrogen_alone_is_stored_in_an_aquifer_with_coolprops_table(key):
    spec = planned(STORE + f"{key} = H2; initial.temperature = 50 degC").spec
    table = spec.fluid.gas.pvt
    assert (spec.fluid.system, spec.initial.water_saturation) == ("water_gas", 1)
    assert spec.fluid.gas.surface_density == pytest.approx(0.0852, rel=1e-3)
    assert table.density == pytest.approx(PropsSI("D", "P", table.pressure, "T", 323.15, "Hydrogen"), rel=1e-4)
    assert table.viscosity == pytest.approx(PropsSI("V", "P", table.pressure, "T", 323.15, "Hydrogen"), rel=1e-4)
    assert beyond_flow(spec) == beyond_jutuldarcy(spec) == []


def test_a_stated_viscosity_holds_beside_a_name():
    gas = planned(STORE + "fluid.gas.name = hydrogen; fluid.gas.viscosity = 0.0095 cP").spec.fluid.gas
    assert np.allclose(gas.pvt.viscosity, 9.5e-6)


def test_two_gases_make_a_closed_compositional_field_that_flow_refuses():
    spec = planned(FIELD).spec
    assert (spec.fluid.system, spec.initial.water_saturation) == ("compositional", 0.2)
    assert not spec.boundaries.open_sides
    assert "compositional" in beyond_flow(spec)[0].message


def test_a_mass_rate_becomes_a_volume_of_the_gas_that_is_injected():
    (well,) = planned(FIELD + "injector.mass_rate = 10 kg/s").spec.wells.values()
    assert well.rate == pytest.approx(10 / PropsSI("D", "P", 101325, "T", 288.15, "CO2"))


def test_each_period_injects_its_own_gas():
    cushion = "schedule.periods.cushion"
    text = FIELD + f"{cushion}.duration = 1 year; {cushion}.injector.composition = N2; "
    schedule = event_schedule(planned(text + "schedule.periods.fill.duration = 1 year").spec)
    assert [event.control.composition for event in schedule.control_events] == ["N2", "CO2"]


@pytest.mark.parametrize(
    "text",
    [
        STORE + "fluid.gas.name = Hydrogen",
        FIELD + "injector.rate = 1 MSm3/day",
        FLOOD + "tracers.Dye.mass = 5 kg; tracers.B.start = 10 days; tracers.B.end = 30 days",
    ],
)
def test_a_stored_spec_plans_to_itself(text, tmp_path):
    first = planned(text)
    (tmp_path / "spec.yaml").write_text(write_spec(first.spec, first.ledger))
    assert plan(read_spec(tmp_path / "spec.yaml")[0].entries, tmp_path).spec == first.spec


def test_another_name_never_runs_with_the_table_of_a_stored_spec(tmp_path):
    first = planned(STORE + "fluid.gas.name = hydrogen")
    (tmp_path / "spec.yaml").write_text(write_spec(first.spec, first.ledger))
    stored = read_spec(tmp_path / "spec.yaml")[0].entries
    with pytest.raises(UnclearError, match=r"fluid\.gas"):
        plan([*stored, *entries("--set fluid.composition=nitrogen")], tmp_path)


def test_a_composition_can_be_a_yaml_mapping(tmp_path):
    (tmp_path / "a.yaml").write_text("initial.composition: {CH4: 0.9, CO2: 10 %}\ninjector.composition: H2\n")
    assert plan(read_spec(tmp_path / "a.yaml")[0].entries, tmp_path).spec.fluid.gas.surface_density == pytest.approx(
        PropsSI("D", "P", 101325, "T", 288.15, "Methane[0.9]&CO2[0.1]"), rel=1e-3
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (FIELD + "fluid.system = water_gas", "has only one gas"),
        (FIELD + "fluid.system = co2_brine", "names a gas"),
        (FIELD + "fluid.gas.viscosity = 0.02 cP", "follow its composition"),
        (FIELD + "initial.temperature = 20 degC", "a liquid can condense"),
        (FIELD + "targets.pore_volumes_injected = 1", "counts pore volumes"),
        (FIELD + "pattern = doublet; producer.mass_rate = 1 kg/s", "a mass does not fix its rate"),
        (FIELD + "pattern = doublet; producer.composition = H2", "has no effect"),
        (SMALL + "injector.composition = methane 0.9", "injector.composition.*add up to 0.9"),
        (FLOOD + "tracers.A.well = I9", "no well of this model"),
        (FLOOD + "tracers.A.start = 1000 days", "no tracer would be injected"),
        (FLOOD + "tracers.A.start = 20 days; tracers.A.end = 10 days", "no tracer would be injected"),
        (FLOOD + "tracers.A.phase = gas", "one of the model's phases"),
        (FLOOD + "tracers.A.mass = 1 kg; tracers.A.concentration = 5 ppm", "both given"),
        (FLOOD + "pattern = peripheral; tracers.A.mass = 1 kg", "Name the well"),
    ],
)
def test_what_cannot_be_modelled_is_refused(text, words):
    with pytest.raises(UnclearError, match=words):
        planned(text)


def test_a_tracer_takes_dates_and_its_assumptions_are_in_the_ledger():
    dates = "schedule.start_date = 2030-01-01; tracers.A.start_date = 2030-02-01; tracers.A.end_date = 2030-02-11"
    result = planned(FLOOD + dates)
    tracer = result.spec.tracers["A"]
    assert (tracer.well, tracer.phase, tracer.start, tracer.duration) == ("INJ", "water", 31 * DAY, 10 * DAY)
    assert by_key(result.ledger)["tracers.A.concentration"].source == "assumed"
