"""The script as a text, and on its own."""

import os
import re
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jutulgpt.engines.jutuldarcy.installation import Installation
from jutulgpt.engines.jutuldarcy.rendering import literals
from jutulgpt.engines.jutuldarcy.rendering.script import render
from jutulgpt.engines.jutuldarcy.rendering.support import unsupported
from jutulgpt.spec.arrays import write_arrays
from tests.engines.solving import planned

SYSTEMS = ["single_phase", "water_oil", "water_gas", "co2_brine", "geothermal"]
FLOOD = {"grid.cells": [4, 4, 2], "schedule.steps": 2}


def rendered(values, folder):
    plan = planned(values=values)
    write_arrays(plan.arrays, folder)
    return render(plan.spec, folder)


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_script_reads_in_a_modellers_order_and_names_only_its_own_files(tmp_path, system):
    text = rendered({"fluid.system": system, "boundaries.xmax": "open"}, tmp_path).read_text()
    headings = [heading for heading in re.findall(r"^# ---- (\w+)", text, re.MULTILINE) if heading != "Relative"]
    assert headings == ["Grid", "Rock", "Wells", "Fluid", "Initial", "Boundaries", "Schedule", "Run"]
    assert str(tmp_path) not in text
    for name in re.findall(r'read_values\("(\w+)"\)', text):
        assert (tmp_path / "arrays" / f"{name}.f64").is_file()
    assert max(map(len, text.splitlines())) <= 120


def test_layered_rock_is_spelt_out_with_its_unit(tmp_path):
    text = rendered(FLOOD | {"rock.permeability": "[500, 50] mD"}, tmp_path).read_text()
    assert "horizontal = by_layer([500.0, 50.0]*millidarcy)" in text


def test_more_cycles_make_no_longer_script(tmp_path):
    few, many = (
        rendered({"schedule.seasonal": True, "schedule.cycles": cycles}, tmp_path / str(cycles)).read_text()
        for cycles in (3, 60)
    )
    assert "for cycle in 1:60" in many
    assert len(many.splitlines()) == len(few.splitlines())


@given(st.text())
def test_text_can_neither_end_its_quotes_nor_interpolate(text):
    literal = literals.quoted(text)
    assert re.fullmatch(r'"([\w ./-]|\\U[0-9a-f]{8})*"', literal, re.ASCII)
    assert literal[1:-1].encode().decode("unicode_escape") == text


@given(st.floats(1e-30, 1e30), st.sampled_from(list(literals.UNITS)))
def test_a_number_keeps_its_value_in_any_unit(value, unit):
    written = float(literals.number(value, unit).removesuffix(unit))
    assert written * literals.UNITS[unit] == pytest.approx(value, rel=1e-12, abs=0)


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_usual_model_of_each_kind_is_supported(system):
    assert unsupported(planned(values={"fluid.system": system}).spec) == []


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"wells.Reservoir.kind": "producer"}, "name Reservoir"),
        ({"fluid.system": "geothermal", "initial.temperature": "250 °C"}, "250 °C"),
        ({"fluid.system": "co2_brine", "injector.bhp": "1200 bar"}, "1200 bar"),
        ({"fluid.system": "co2_brine", "producer.rate": 0.01, "producer.phase": "total"}, "together"),
    ],
)
def test_what_jutuldarcy_cannot_do_is_refused_by_name(values, words):
    (finding,) = unsupported(planned(values=values).spec)
    assert finding.severity == "error" and words in finding.message


@pytest.mark.jutuldarcy
def test_names_that_mean_something_in_julia_stay_names(solve):
    names = {"true": [1, 1], "end": [4, 1], "P-1": [1, 4], "control": [4, 4]}
    wells = {
        f"wells.{name}.{key}": value for name in names for key, value in (("cell", names[name]), ("kind", "producer"))
    }
    simulation = solve(FLOOD | wells | {"wells.control.kind": "injector", "schedule.injection_time": "1 year"})
    assert set(simulation.result.wells) == set(names)


@pytest.mark.jutuldarcy
def test_plain_julia_runs_a_moved_script_and_throws_when_the_solver_gives_up(tmp_path, settings):
    rendered(FLOOD | {"schedule.duration": "100 day"}, tmp_path / "first")
    sound = shutil.move(tmp_path / "first", tmp_path / 'a "$(moved)" folder') / "model.jl"
    hopeless = rendered(FLOOD | {"solver.max_iterations": 1, "solver.max_cuts": 0}, tmp_path / "hopeless")
    installation = Installation(settings)
    julia = [installation.julia, "--startup-file=no", f"--project={installation.project.folder}"]
    done = subprocess.run(
        [*julia, "-e", "foreach(script -> Base.include(Module(), script), ARGS)", sound, hopeless],
        capture_output=True,
        text=True,
        env=os.environ | {"JULIA_LOAD_PATH": "@:@stdlib"},
    )
    assert done.stdout.count("Simulated") == 1 and "Simulated 100.0 days." in done.stdout, done.stderr
    assert done.returncode == 1 and "did not complete" in done.stderr
