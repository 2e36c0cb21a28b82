"""A quick sample of the specs that benchmarks/random_specs.py runs by the hundred."""

import pytest

from benchmarks.random_specs import TOLERANCE, examine
from jutulgpt.engines.registry import ENGINES, engine_named
from jutulgpt.ledger.findings import errors
from jutulgpt.planning.planner import plan
from jutulgpt.spec.arrays import write_arrays
from jutulgpt.spec.yaml_files import read_spec
from tests.random_field_specs import FieldDrawing
from tests.random_specs import write_spec


@pytest.mark.parametrize(
    ("seed", "drawing"), [*((seed, None) for seed in range(100)), *((seed, FieldDrawing) for seed in range(30))]
)
def test_a_random_spec_is_planned_and_an_engine_renders_it(seed, drawing, settings, tmp_path):
    (variant,) = read_spec(write_spec(seed, tmp_path, drawing))
    planned = plan(variant.entries, tmp_path)
    assert planned.spec and not errors(planned.findings)
    write_arrays(planned.arrays, tmp_path)
    able = [engine for name in ENGINES if not (engine := engine_named(name, settings)).unsupported(planned.spec)]
    assert able
    for engine in able:
        program = engine.render(planned.spec, tmp_path).read_text(encoding="utf-8")
        assert all(name in program for name in planned.spec.wells)


@pytest.mark.opm
@pytest.mark.parametrize("drawing", [None, FieldDrawing], ids=["screening", "field"])
@pytest.mark.parametrize("seed", range(6))
def test_flow_gives_a_valid_run_or_names_the_physics_that_it_lacks(seed, drawing, tmp_path):
    line = examine(seed, ["opm"], tmp_path, drawing)
    assert line["opm"] in ("valid", "unsupported"), line


@pytest.mark.opm
@pytest.mark.parametrize("seed", [66, 271], ids=["producer", "injector"])
def test_a_well_with_segments_keeps_to_its_limit_on_flow(seed, tmp_path):
    assert examine(seed, ["opm"], tmp_path) == {"seed": seed, "opm": "valid"}


@pytest.mark.opm
@pytest.mark.jutuldarcy
@pytest.mark.parametrize(("seed", "drawing"), [(1, None), (3, None), (4, None), (3, FieldDrawing), (10, FieldDrawing)])
def test_both_engines_build_the_same_case_and_agree(seed, drawing, tmp_path):
    line = examine(seed, ["jutuldarcy", "opm"], tmp_path, drawing)
    assert (line["jutuldarcy"], line["opm"]) == ("valid", "valid"), line
    assert line["differ"] == []
    assert line.get("finer", [line])[-1]["gap"] <= TOLERANCE
