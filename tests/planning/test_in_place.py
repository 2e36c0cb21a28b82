import pytest

from jutulgpt.checks.in_place import holds_stated_volume
from jutulgpt.engines.registry import engine_named
from jutulgpt.errors import UnclearError
from jutulgpt.planning.planner import plan
from tests.engines.solving import solved_plan
from tests.spec.planned import planned

STB = 0.158987294928
OIL = """grid.cells = 6, 4, 1; initial.water_saturation = 0.25; fluid.oil.density = 700 kg/m3;
fluid.oil.surface_density = 840 kg/m3; rock.net_to_gross = 0.5; initial.oil_in_place = 10 MMSTB;"""
BULK = 10e6 * STB * 1.2 / (0.2 * 0.5 * 0.75)


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("rock.porosity = 0.2; grid.thickness = 20 m; grid.width = 500 m", [BULK / 1e4, 500, 20]),
        ("rock.porosity = 0.2; grid.length = 2 km; grid.width = 500 m", [2000, 500, BULK / 1e6]),
        (f"grid.size = 2000, 500, {BULK / 1e6} m", [2000, 500, BULK / 1e6]),
        (
            "rock.porosity = 0.2; grid.size = 2000, 500, 5 m; --set initial.oil_in_place = 10 MMSTB",
            [2000, 500, BULK / 1e6],
        ),
    ],
)
def test_the_open_dimension_is_that_of_the_volumetric_formula(text, size, tmp_path):
    made = planned(OIL + text)
    assert made.spec.grid.size == pytest.approx(size, rel=1e-4)
    assert made.spec.rock.porosity == pytest.approx(0.2, rel=1e-4)
    assert plan(made.ledger, tmp_path).spec.grid.size == pytest.approx(made.spec.grid.size, rel=1e-4)


@pytest.mark.parametrize(
    "engine", [pytest.param(name, marks=getattr(pytest.mark, name)) for name in ("opm", "jutuldarcy")]
)
@pytest.mark.parametrize(
    "text",
    [
        "grid.pore_volume = 5e6 m3; rock.net_to_gross = 0.7",
        "fluid.system = water_gas; initial.gas_in_place = 100 Bcf; pattern = single_well; producer.bhp = 100 bar",
        "fluid.system = black_oil; initial.oil_in_place = 48 MMSTB; grid.top_depth = 2000 m; grid.thickness = 40 m;"
        "initial.gas_oil_contact_depth = 2010 m; initial.contact_depth = 2030 m",
    ],
    ids=["pores", "gas", "oil_rim"],
)
def test_the_engine_counts_the_stated_volume_and_the_check_sees_another(engine, text, settings, tmp_path):
    made = planned(f"grid.cells = 5, 5, 4; schedule.duration = 1 day; schedule.steps = 1; {text}")
    simulation = solved_plan(engine_named(engine, settings), made, tmp_path)
    for factor, findings in ((1.01, 0), (0.99, 0), (1.05, 1)):
        ledger = [e.model_copy(update={"value": e.value * factor}) for e in made.ledger if isinstance(e.value, float)]
        case = simulation.case.model_copy(update={"ledger": ledger})
        assert len(list(holds_stated_volume(case, simulation.result))) == findings


def test_a_volume_that_the_stated_model_does_not_hold_is_refused_with_what_it_holds():
    with pytest.raises(UnclearError, match=r"contradicts the 1\.96\d* MMSTB"):
        planned(OIL + "rock.porosity = 0.2; grid.size = 1000, 500, 10 m")


def test_a_phase_that_the_model_lacks_is_refused():
    with pytest.raises(UnclearError, match="has no oil"):
        planned("fluid.system = water_gas; initial.oil_in_place = 1 MMSTB")
