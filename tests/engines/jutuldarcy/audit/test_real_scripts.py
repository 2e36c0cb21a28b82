"""Scripts as people write them: with plots, with calls of Pkg, and with input that JutulDarcy drops."""

import numpy as np
import pytest

from tests.engines.solving import produced

OPEN_SIDE = """model = flood()
side = flow_boundary_condition([5, 10], reservoir_domain(model), 110bar)
open_flood(bc) = solve(model, forces = setup_reservoir_forces(model; control = controls(), bc))
"""
PLOTTED = """using Pkg; Pkg.instantiate()
using GLMakie, JLD2
fig, ax, _ = plot_mesh(box())
lines!(ax, steps; label = L"t"); save("mesh.png", fig)
wells, states = solve(flood())
plot_well_results(wells)
save("kept.jld2", "steps", steps); @assert load("kept.jld2")["steps"] == steps"""


def case_findings(outcome):
    assert outcome.failure is None, outcome.failure.message
    return {finding.check: finding for finding in outcome.simulations[-1].case.findings if finding.severity != "note"}


def test_plotting_without_its_package_is_skipped_and_changes_nothing(run):
    plain, plotted = run("solve(flood())"), run(PLOTTED)
    assert plotted.failure is None, plotted.failure.message
    assert produced(plotted.simulations[0].result, "oil") == produced(plain.simulations[0].result, "oil")
    skipped, installing = plotted.findings
    assert skipped.message == "case.jl:3: the package GLMakie is not installed, so the plotting is skipped."
    assert "Pkg.instantiate (case.jl:2)" in installing.message


@pytest.mark.jutuldarcy
def test_skipped_plotting_writes_no_file_and_the_linter_words_it_as_the_run_does(run, engine, tmp_path):
    skipped, _ = run(PLOTTED).findings
    assert engine.lint(tmp_path / "case.jl") == [skipped]
    assert not (tmp_path / "mesh.png").exists()


@pytest.mark.jutuldarcy
def test_no_stand_in_hides_a_name_of_the_simulator_or_of_julia(run):
    code = """import GeoEnergyIO, MultiComponentFlash, LinearAlgebra, Statistics, Dates
        ours = Base.require(Base.identify_package("JutulGPT")).VOCABULARIES
        owners = (Base, Core, Jutul, JutulDarcy, GeoEnergyIO, MultiComponentFlash, LinearAlgebra, Statistics, Dates)
        print("both: ", join(intersect(union(values(ours)...), union(names.(owners)...)), " "), ".")"""
    assert run(code).output == "both: ."


def test_a_value_from_skipped_plotting_never_reaches_a_case(run):
    outcome = run("using Plots\nsolve(flood(rock(net_to_gross = histogram(steps).weights[1])))")
    assert "needs a value from the plotting, which was skipped for want of Plots" in outcome.failure.message
    assert not outcome.simulations


def test_an_absent_package_ends_a_script_only_where_no_solve_is_lost(run):
    code = 'using CSV\nresult = solve(flood())\nCSV.write("rates.csv", result)\n'
    ended = run(code)
    assert ended.failure is None
    assert "case.jl:4: UndefVarError: `CSV` not defined. It may come from CSV" in ended.findings[-1].message
    assert "It may come from CSV" in run(f"{code}solve(flood())").failure.message


def test_a_residual_that_the_capillary_curve_ignores_is_an_error(run):
    code = "JutulDarcy.brooks_corey_pc.([0.3, 0.6]; p_entry = 0.2bar, residual = {})\nsolve(flood())"
    assert "ignores the residual" in case_findings(run(code.format(0.2), solve=False))["ignored_keyword"].message
    assert not case_findings(run(code.format(0.0), solve=False))


def test_boundaries_in_an_untyped_list_are_an_error_because_nothing_flows_through_them(run):
    outcome = run(OPEN_SIDE + "open_flood(Any[side...])")
    assert list(case_findings(outcome)) == ["ignored_force"]
    assert outcome.simulations[0].result.balances["oil"].outflow == 0


def test_what_leaves_through_a_boundary_is_booked_to_its_cells(run):
    outcome = run(OPEN_SIDE + "open_flood(side)")
    assert not case_findings(outcome)
    result = outcome.simulations[0].result
    oil, left = result.balances["oil"], result.boundary_outflow["oil"]
    assert np.flatnonzero(left).tolist() == [4, 9]
    assert left.sum() == pytest.approx(oil.initial + oil.inflow - oil.produced - oil.final, rel=1e-3)


@pytest.mark.parametrize(("direction", "checks"), [("", ["boundary_direction"]), (", dir = :y", [])])
def test_a_boundary_on_a_y_side_needs_its_direction(run, direction, checks):
    code = OPEN_SIDE.replace("[5, 10]", "[2, 3]").replace("110bar", f"110bar{direction}") + "open_flood(side)"
    assert list(case_findings(run(code, solve=False))) == checks


@pytest.mark.parametrize(("option", "is_lost"), [("", True), (", update_reservoir = false", False)])
def test_a_conductivity_that_the_geothermal_model_overwrites_is_an_error(run, option, is_lost):
    code = f"""domain = rock(fluid_thermal_conductivity = 0.9)
        model = setup_reservoir_model(domain, :geothermal, wells = corner_wells(domain){option})
        state0 = setup_reservoir_state(model, Pressure = 150bar, Temperature = 350.0)
        simulate_reservoir(state0, model, steps)"""
    assert ("ignored_keyword" in case_findings(run(code, solve=False))) == is_lost


def test_what_every_solve_leaves_out_is_reported(run):
    code = "kr = BrooksCoreyRelativePermeabilities(fluids(), 2.0)\nfor _ in 1:2; solve(flood()) end"
    assert [finding.check for finding in run(code).findings] == ["left_out"]


def test_a_copy_of_one_of_several_models_is_not_taken_as_checked(run):
    code = "one = flood()\nother = setup_reservoir_model(rock(), fluids())\nsolve(deepcopy(one))"
    findings = run(code, solve=False).simulations[0].case.findings
    assert [finding.check for finding in findings if finding.not_checked] == ["ignored_keyword"]


def test_a_project_that_is_activated_too_late_is_reported(run, tmp_path):
    (tmp_path / "env").mkdir()
    (tmp_path / "env/Project.toml").touch()
    (tmp_path / "env/Manifest.toml").write_text('manifest_format = "2.0"\n[[deps.JutulDarcy]]\nversion = "0.4.1"\n')
    (finding,) = run('import Pkg; Pkg.activate("env")').findings
    assert "JutulDarcy 0.4.1, but 0.3.7 was already loaded" in finding.message


@pytest.mark.parametrize(("layers", "is_swollen"), [(1, True), (2, False)])
def test_a_single_row_of_corner_point_cells_that_the_simulator_swells_is_an_error(run, layers, is_swollen):
    code = f"""nx, nz = 4, {layers}
        coord = [v for y in (0.0, 50.0) for x in 0.0:50:200 for v in (x, y, 0.0, x, y, 3000.0)]
        zcorn = [2000.0 + 3*(i + di) + 10*(k + dk) for k in 1:nz for dk in 0:1 for _ in 1:2 for i in 1:nx for di in 0:1]
        section = Dict{{String, Any}}(
            "cartDims" => (nx, 1, nz), "COORD" => coord, "ZCORN" => zcorn, "ACTNUM" => fill(true, nx, 1, nz))
        model = flood(rock(JutulDarcy.mesh_from_grid_section(section)), wells = [])
        solve(model, forces = setup_reservoir_forces(model))"""
    assert ("misbuilt_mesh" in case_findings(run(code, solve=False))) == is_swollen
