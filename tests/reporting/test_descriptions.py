from pathlib import Path

import numpy as np
import pytest

from jutulgpt.agent.reading.rules import read_request
from jutulgpt.errors import UsageError
from jutulgpt.ledger.entries import array_summary
from jutulgpt.ledger.origins import Quote
from jutulgpt.planning.planner import plan
from jutulgpt.reporting.descriptions import describe
from jutulgpt.reporting.differences import diff
from jutulgpt.runs.sealing import write_ledger
from jutulgpt.spec.arrays import write_arrays
from jutulgpt.spec.assignments import make_entry, parse_block
from jutulgpt.spec.yaml_files import read_spec
from tests.built_runs import entry, flood_case, flood_run, saved_run

EXAMPLES = Path(__file__).parents[2] / "examples"
# The example of cells narrower than their well is there to be refused.
SOUND_EXAMPLES = [
    p for p in sorted(EXAMPLES.rglob("*")) if p.suffix in (".yaml", ".txt") and p.stem not in ("narrow_cells", "prompt")
]
LEVELS = ["prompt", "report", "journal"]
SCRIPT_LEDGER = [
    entry("grid.cells", [4, 4, 1]),
    entry("rock.permeability", array_summary([1e-13, 2e-13]), "m^2"),
    entry("fluid.oil.compressibility", 1e-10, "1/Pa", source="inherited"),
    entry("fluid.oil.diffusion", 2e-9, "m^2/s", source="inherited"),
    entry("solver.tolerance", 1e-3, source="inherited", role="numerical"),
    entry("rock.heat_capacity", 900, "J/kg/K", source="inherited", role="unused"),
]


def planned_run(folder, planned):
    write_ledger(folder, planned.ledger, "plan.json")
    write_arrays(planned.arrays, folder)
    return saved_run(folder, ledger=planned.ledger, verdict="planned", kind="spec", author="renderer")


def flowing(text):
    return " ".join(text.split())


def variants_of(example):
    if example.suffix == ".yaml":
        return [variant.entries for variant in read_spec(example)]
    reading = read_request(example.read_text(encoding="utf-8"))
    assert reading.clear
    return [reading.entries + own for own in reading.variants.values()] or [reading.entries]


@pytest.mark.parametrize("example", SOUND_EXAMPLES, ids=lambda path: path.stem)
def test_the_prompt_rebuilds_every_example(tmp_path, example):
    for number, entries in enumerate(variants_of(example)):
        planned = plan(entries, example.parent)
        run = planned_run(tmp_path / str(number), planned)
        prompt = describe(run, "prompt")
        block, _ = parse_block(prompt)
        again = plan(block, example.parent)
        assert again.spec == planned.spec
        assert [item.key for item in again.ledger if item.source == "assumed"] == []
        assert prompt.endswith(f"{block[-1].evidence}\n")
        assert all("compressibility of" in flowing(describe(run, level)) for level in LEVELS)


def test_the_prompt_names_a_file_by_its_hash(tmp_path):
    np.save(tmp_path / "k.npy", np.linspace(50, 500, 9))
    values = {"grid.cells": "3, 3, 1", "fluid.system": "water_oil", "rock.permeability_file": "k.npy"}
    planned = plan([make_entry(key, text, "user", Quote(text)) for key, text in values.items()], tmp_path)
    prompt = describe(planned_run(tmp_path / "run", planned), "prompt")
    assert f"sha256:{planned.spec.rock.permeability_file.sha256}" in prompt
    assert plan(parse_block(prompt)[0], tmp_path).spec == planned.spec


@pytest.mark.parametrize("level", LEVELS)
def test_every_level_has_the_inherited_compressibility_and_names_what_it_leaves_open(tmp_path, level):
    text = flowing(describe(flood_run(tmp_path, ledger=SCRIPT_LEDGER), level))
    said, _, left = text.partition("Left undetermined:")
    left = left.partition(". ")[0]
    assert "The oil has a compressibility of 1e-5 1/bar" in said
    assert "rock.permeability" in left
    assert "compressibility" not in left
    assert "heat_capacity" not in text
    assert "2e-9 m²/s" in said
    assert ("fluid.oil.diffusion" in left) == (level == "prompt")
    assert ("solver.tolerance" in left) == (level != "report")


def test_a_scripts_block_holds_only_what_a_spec_can_express(tmp_path):
    prompt = describe(flood_run(tmp_path, ledger=SCRIPT_LEDGER), "prompt")
    block, words = parse_block(prompt)
    assert {item.key: item.value for item in block} == {"grid.cells": [4, 4, 1], "fluid.oil.compressibility": 1e-10}
    assert "do not rebuild it alone" in flowing(words)


@pytest.mark.parametrize(
    ("changes", "present", "absent"),
    [
        ({"physics": "immiscible"}, "ρ_α S_α", "R_s"),
        ({"physics": "black_oil"}, "R_s", "∇T"),
        ({"physics": "co2_brine"}, "K_c(p, T)", "R_s"),
        ({"physics": "single_phase", "thermal": True}, "∇T", "p_c"),
        ({"physics": "other"}, "does not say which equations", "∂"),
    ],
)
def test_the_report_has_the_equations_of_its_own_physics(tmp_path, changes, present, absent):
    text = describe(saved_run(tmp_path, flood_case(**changes), ledger=SCRIPT_LEDGER), "report")
    assert present in text
    assert absent not in text


def test_a_run_that_is_not_valid_says_so_and_gives_the_journal_no_result(tmp_path):
    text = flowing(describe(flood_run(tmp_path, ledger=SCRIPT_LEDGER, verdict="invalid"), "journal"))
    assert "The run is invalid" in text
    assert "recovery factor" not in text


def test_an_unclear_run_has_nothing_to_describe(tmp_path):
    with pytest.raises(UsageError, match="no model to describe"):
        describe(saved_run(tmp_path, verdict="unclear"), "report")


def test_a_rebuild_does_not_differ_for_being_worded_otherwise(tmp_path):
    values = {"pattern": "five_spot", "grid.cells": "5, 5, 1", "injector.rate": "10 m3/day"}
    first = planned_run(
        tmp_path / "a", plan([make_entry(*item, "user", Quote("said")) for item in values.items()], tmp_path)
    )
    second = planned_run(tmp_path / "b", plan(parse_block(describe(first, "prompt"))[0], tmp_path))
    assert [change.key for change in diff(first, second).ledger] == []
