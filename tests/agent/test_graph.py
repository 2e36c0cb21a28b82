"""Whole tasks through the graph, on the real OPM Flow."""

import errno

import pytest

from jutulgpt.errors import UsageError
from jutulgpt.interfaces import api
from jutulgpt.runs import record
from jutulgpt.runs.events import read_events
from jutulgpt.runs.sealing import altered_files
from tests.commands import SMALL, checks, entry

pytestmark = pytest.mark.opm


@pytest.fixture(autouse=True)
def on_opm(monkeypatch, tmp_path):
    monkeypatch.setenv("JUTULGPT_OUT", str(tmp_path / "runs"))
    monkeypatch.setenv("JUTULGPT_ENGINE", "opm")


def test_variants_give_a_run_each_and_a_comparison():
    runs = api.run(prompt="Quarter five-spot, 5 x 5 x 1 cells, favourable against unfavourable mobility ratio.")
    assert [(run.header.case, run.header.verdict) for run in runs] == [(1, "valid"), (2, "valid")]
    assert runs[0].header.metrics["oil_produced"] > runs[1].header.metrics["oil_produced"]
    assert entry(runs[0], "wells.INJ.rate").value == entry(runs[1], "wells.INJ.rate").value
    assert (runs[0].folder / "comparison.html").exists()


def test_a_stored_spec_and_a_reproduction_prompt_rebuild_the_run(tmp_path):
    (first,) = api.run(prompt=SMALL)
    (words := tmp_path / "again.txt").write_text(api.describe(first, "prompt"))
    for again in api.run(first.folder / "spec.yaml", words):
        assert again.header.metrics == pytest.approx(first.header.metrics, rel=1e-9)


def test_a_follow_up_changes_the_last_case_and_keeps_the_rest():
    (first,) = api.run(prompt=SMALL)
    (second,) = api.run(first, prompt="make the oil 20 cP and double the permeability")
    assert entry(second, "fluid.oil.viscosity").value == pytest.approx(0.02)
    assert entry(second, "rock.permeability").value == pytest.approx(2 * entry(first, "rock.permeability").value)
    assert entry(second, "rock.porosity").evidence == entry(first, "rock.porosity").evidence
    assert entry(second, "wells.INJ.rate").value == entry(first, "wells.INJ.rate").value
    (third,) = api.run(second, prompt="put the injector at 300 bar", dry_run=True)
    assert (third.header.verdict, entry(third, "wells.INJ.bhp").value) == ("planned", 300e5)


def test_a_target_that_a_limit_prevents_is_missed():
    values = {"targets.pore_volumes_injected": 1, "injector.bhp_limit": "201 bar", "initial.pressure": "200 bar"}
    (run,) = api.run(prompt=SMALL, set=values | {"producer.bhp": "199 bar"})
    assert (run.header.verdict, checks(run)) == ("invalid", {"target_missed"})


@pytest.mark.parametrize("engine", ["opm", pytest.param("jutuldarcy", marks=pytest.mark.jutuldarcy)])
def test_solver_trouble_is_repaired_within_bounds_and_never_against_the_user(engine):
    hard = {"solver.max_iterations": 3, "solver.max_cuts": 0, "solver.first_step": "300 day", "schedule.steps": 2}
    (run,) = api.run(prompt=SMALL, set=hard, engine=engine, rounds=6)
    repairs = [event for event in read_events(run.folder) if event["event"] == "repair"]
    assert 1 <= len(repairs) <= 5
    assert entry(run, "solver.max_step").evidence.startswith("Repair after attempt")
    assert (entry(run, "solver.max_cuts").value, entry(run, "solver.max_cuts").source) == (0, "user")


def test_physics_that_the_engine_lacks_is_never_dropped():
    (run,) = api.run(prompt="A geothermal doublet for 10 years.")
    assert (run.header.verdict, run.result) == ("unclear", None)


def test_a_request_changes_a_copy_of_a_deck(decks):
    deck = decks / "SPE1/SPE1CASE2.DATA"
    (plain,), (raised,) = api.run(deck), api.run(prompt=f'In "{deck}" raise the gas injection rate by a fifth.')
    assert (plain.header.verdict, raised.header.verdict) == ("valid", "valid")
    assert entry(raised, "wells.INJ.rate").value == pytest.approx(1.2 * entry(plain, "wells.INJ.rate").value)
    assert "by a fifth" in entry(raised, "wells.INJ.rate").evidence
    assert raised.header.metrics["gas_injected"] == pytest.approx(1.2 * plain.header.metrics["gas_injected"], rel=0.02)


def test_auto_chooses_the_engine_that_supports_a_deck(decks):
    (run,) = api.run(decks / "SPE1/SPE1CASE1.DATA", engine="auto")
    assert (run.header.verdict, run.header.engine) == ("valid", "opm")
    assert "DRSDT" in entry(run, "engine").evidence


def run_until_the_disk_is_full(request, out, folder="*"):
    def fsync(descriptor):
        if any(out.glob(f"{folder}/.result.npz.*")):
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.MonkeyPatch.context() as full, pytest.raises(UsageError, match="disk is full"):
        full.setattr(record.os, "fsync", fsync)
        api.run(prompt=request)


def test_a_full_disk_is_named_and_the_solve_is_not_repeated(tmp_path):
    run_until_the_disk_is_full(SMALL, tmp_path / "runs")
    (folder,) = (tmp_path / "runs").iterdir()
    assert api.open_run(folder).header.verdict is None
    assert api.resume(folder)[0].header.verdict == "valid"
    assert [event["event"] for event in read_events(folder)].count("attempt_started") == 1


@pytest.mark.jutuldarcy
@pytest.mark.parametrize(
    ("code", "verdict"), [("println(si_unit(:bar))", "planned"), ("main(case) = simulate_reservoir(case)", "invalid")]
)
def test_a_script_without_a_simulation_says_so(tmp_path, code, verdict):
    (script := tmp_path / "none.jl").write_text(f"using Jutul, JutulDarcy\n{code}\n")
    (run,) = api.run(script, engine="jutuldarcy")
    assert (run.header.verdict, [finding.check for finding in run.findings]) == (verdict, ["no_simulation"])


@pytest.mark.parametrize("psi", [1500, 3000, 4500])
def test_a_gas_field_is_valid_wherever_its_pressure_falls_in_the_table(psi):
    (run,) = api.run(prompt=f"Dry gas reservoir at {psi} psi on a 5 x 5 x 1 grid, one producer at 500 psi, for a year.")
    assert run.header.verdict == "valid", run.findings


def test_an_assumed_reservoir_holds_what_a_lone_producer_is_to_take():
    (run,) = api.run(prompt="An oil reservoir at 280 bar on a 9 x 9 x 1 grid, one producer at 200 m3/day for 3 years.")
    assert run.header.verdict == "valid", run.findings
    assert run.header.metrics["water_injected"] == 0


def test_resuming_a_later_variant_leaves_the_sealed_one_alone(tmp_path):
    run_until_the_disk_is_full("Quarter five-spot, 5 x 5 x 1 cells, compare 50 and 500 mD.", tmp_path / "runs", "*-2")
    runs = api.resume(min((tmp_path / "runs").iterdir()))
    assert [(run.header.verdict, altered_files(run)) for run in runs] == [("valid", [])] * 2
