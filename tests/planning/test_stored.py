"""A plan and a spec that the first release wrote: a five-spot, and a fault and a pipe that cross a caprock."""

import json
from pathlib import Path

import pytest

from jutulgpt.ledger.entries import Entry
from jutulgpt.planning.planner import plan
from jutulgpt.spec.yaml_files import read_spec
from tests.spec.planned import MD

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("name", ["plan.json", "spec.yaml"])
def test_it_plans_to_the_model_that_the_first_release_built(name):
    path = STORED / name
    entries = read_spec(path)[0].entries if name == "spec.yaml" else [Entry(**e) for e in json.loads(path.read_text())]
    for _ in range(2):
        made = plan(entries, STORED)
        assert made.spec.grid.cells == (21, 21, 5)
        assert {well.fraction for well in made.spec.wells.values()} == {1}
        assert made.arrays.permeability.sum() / MD == pytest.approx(962_010.126)
        assert (made.arrays.curve_index > 0).sum() == 441
        entries = made.ledger


def test_the_brine_of_a_stored_co2_spec_gets_its_own_surface_density():
    entries = read_spec(STORED / "salty.yaml")[0].entries
    # Batzle and Wang give 1,070 kg/m³ for a tenth of salt.
    assert plan(entries, STORED).spec.fluid.water.surface_density == pytest.approx(1070, rel=3e-3)
