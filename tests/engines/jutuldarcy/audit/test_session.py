import numpy as np
import pytest

from jutulgpt.engines.protocol import Observer
from tests.engines import small_deck
from tests.engines.solving import attempt, produced, solved

CASE = """model = flood()
forces, state0 = setup_reservoir_forces(model, control = controls()), start(model)
case = JutulCase(model, steps, forces; state0)
"""


@pytest.mark.jutuldarcy
def test_every_way_to_the_solver_is_audited_and_returns_what_it_would_have(run):
    code = """untraced(f, case; options...) = Base.invoke_in_world(Base.get_world_counter(), f, case; options...)
        plain = untraced(simulate_reservoir, case, info_level = -1).states[end][:Pressure]
        simulator, config = setup_reservoir_simulator(case, info_level = -1)
        for result in [simulate_reservoir(case; simulator, config), solve(model), map(simulate_reservoir, [case])[1]]
            @assert result.states[end][:Pressure] == plain
        end
        @assert ismissing(config[:post_ministep_hook])
        @assert simulate(state0, simulator, steps; forces, config).states[end][:Reservoir][:Pressure] ≈ plain
        @assert length(simulate!(simulator, steps[1:2]; forces, config).states) == 2"""
    outcome = run(CASE + code)
    assert outcome.failure is None, outcome.failure.message
    *alike, continued = outcome.simulations
    assert [produced(one.result, "oil") for one in alike] == pytest.approx([produced(alike[0].result, "oil")] * 4)
    assert continued.case.pressure == pytest.approx(alike[-1].result.fields["pressure"][-1])


def test_each_simulation_of_a_broadcast_has_its_own_case(engine, scripts):
    outcome = attempt(engine, scripts / "sound_two_cases.jl")
    assert outcome.failure is None
    assert [simulation.case.permeability[0, 0] for simulation in outcome.simulations] == [1e-14, 2e-14]


def test_rates_are_summed_over_the_solvers_own_steps(engine, scripts):
    result = solved(engine, scripts / "sound.jl").result
    assert len(result.times) > len(result.field_times) == 24
    assert produced(result, "oil") == pytest.approx(409_149, rel=1e-4)
    assert result.balances["water"].injected == pytest.approx(300 * 1440 * 1000)


def test_sources_and_boundaries_are_in_the_balance(engine, scripts):
    balances = solved(engine, scripts / "sound_without_wells.jl").result.balances
    assert balances["water"].inflow == pytest.approx(0.1 * 120 * 1000)
    assert balances["oil"].outflow == pytest.approx(balances["oil"].initial - balances["oil"].final, rel=1e-4)


def test_the_co2_in_place_is_what_was_injected(engine, scripts):
    result = solved(engine, scripts / "sound_co2.jl").result
    parts = np.array([result.fields[f"co2_{part}"][-1].sum() for part in ("mobile", "trapped", "dissolved")])
    assert (parts > 0).all()
    assert parts.sum() + result.balances["CO2"].outflow == pytest.approx(0.5 * 2 * 365.2425 * 86400, rel=1e-3)


def test_a_dipping_mesh_keeps_its_thickness(engine, scripts):
    grid = attempt(engine, scripts / "sound_own_simulator.jl", solve=False).simulations[0].case.grid
    assert grid.extents == pytest.approx(np.tile([100, 100, 10], (72, 1)))
    corners = grid.nodes[grid.hexahedra]
    assert corners.mean(axis=1) == pytest.approx(grid.centroids)
    assert corners[:, 4:] - corners[:, :4] == pytest.approx(np.tile([0, 0, 10], (72, 4, 1)))


@pytest.mark.jutuldarcy
def test_a_refusal_ends_the_script_even_inside_try(engine, run, tmp_path):
    run('try solve(flood()) catch end\nprintln("went on")', solve=False)
    outcome = attempt(engine, tmp_path / "case.jl", Observer(admit=lambda case: False))
    assert (outcome.failure, outcome.simulations[0].result) == (None, None)
    assert "went on" not in outcome.output


def test_an_exception_names_the_scripts_lines_and_keeps_what_was_solved(run):
    outcome = run("solve(flood())\n\nrock(porosity = -1.0)")
    assert outcome.failure.message.startswith("parts/flood.jl:7: ArgumentError")
    assert outcome.failure.message.endswith("called from case.jl:4")
    assert outcome.simulations[0].result.times.size


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("using NoSuchPlots", "case.jl:2: The Julia package NoSuchPlots is not installed"),
        ('include("absent.jl")', "Cannot read"),
        ('include("case.jl")', "include itself"),
        ("solve(flood())\nx = (1 +", "case.jl:3: ParseError"),
        ("exit(2)", "exit(2)"),
    ],
)
def test_a_script_that_cannot_go_on_says_why(run, code, words):
    outcome = run(code)
    assert words in outcome.failure.message
    assert not outcome.simulations


@pytest.mark.jutuldarcy
def test_files_that_are_read_are_recorded_and_those_written_are_not(run, tmp_path):
    outcome = run('read("parts/porosity.txt"); open(io -> print(io, 1), "out.txt", "w"); read("out.txt")')
    assert outcome.files == [tmp_path / "parts/flood.jl", tmp_path / "parts/porosity.txt"]


def test_reloaded_steps_are_flagged(run):
    first, again = run('for _ in 1:2; solve(flood(), output_path = "saved", restart = true) end').simulations
    assert (first.result.reloaded, again.result.reloaded) == (False, True)
    assert again.result.fields["pressure"] == pytest.approx(first.result.fields["pressure"])


def test_a_solve_that_the_trace_cannot_see_is_an_error(run):
    outcome = run(CASE + "hidden = Base.invoke_in_world(Base.get_world_counter(), simulate_reservoir, case)")
    assert [(finding.check, finding.severity) for finding in outcome.findings] == [("unaudited_simulation", "error")]


def test_a_solve_that_only_cuts_its_steps_is_stopped_and_diagnosed(run):
    refuse = "(done, report, _, dt, _...) -> (done && dt < 1.0, report)"
    result = run(f"solve(flood(), post_ministep_hook = {refuse}, max_timestep_cuts = 10_000)").simulations[0].result
    assert 20 <= result.effort.cuts <= 100
    assert result.effort.diagnosis.startswith("The solve was stopped")


def test_a_deck_runs_and_nothing_is_written_beside_it(engine, tmp_path):
    (deck := tmp_path / "SMALL.DATA").write_text(small_deck.TEXT)
    simulation = solved(engine, deck)
    assert produced(simulation.result, "oil") > 0
    assert simulation.case.start_date.startswith("2030-03-01")
    assert list(tmp_path.iterdir()) == [deck]


def test_a_deck_that_a_script_reads_is_searched_for_ignored_keywords(run, tmp_path):
    deck = small_deck.write(tmp_path, small_deck.before("TSTEP", "WECON\n 'OUT' 1 /\n/"))
    outcome = run('simulate_reservoir(setup_case_from_data_file("SMALL.DATA"))', solve=False)
    assert ["WECON" in finding.message for finding in outcome.simulations[0].case.findings] == [True]
    assert deck in outcome.files
