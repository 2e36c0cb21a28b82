"""The linter against the real JutulDarcy. Its rules are tested on bare Julia, in julia/JutulGPT/test/lint_tests.jl."""

import json

import pytest
from click.testing import CliRunner

from jutulgpt.engines.jutuldarcy.engine import JutulDarcy
from jutulgpt.errors import UsageError
from jutulgpt.interfaces.cli import cli

PREAMBLE = """using Jutul, JutulDarcy
domain = reservoir_domain(CartesianMesh((3, 3, 1)))
system = ImmiscibleSystem((AqueousPhase(), LiquidPhase()))
"""


@pytest.fixture
def script(tmp_path):
    def write(text):
        path = tmp_path / "case" / "script.jl"
        path.parent.mkdir(exist_ok=True)
        path.write_text(PREAMBLE + text)
        return path

    return write


@pytest.mark.jutuldarcy
@pytest.mark.parametrize(
    ("text", "check", "words"),
    [
        ("setup_vertical_well(domain, 1, 1, nmae = :A)", "unknown_keyword", "`name`"),
        ("simulate_reservoir(domain, max_nonlinear_iteration = 3)", "unknown_keyword", "`max_nonlinear_iterations`"),
        ("BrooksCoreyRelativePermeabilities(system, exponents = [2, 2])", "keyword_for_positional", "exponents"),
        ("setup_vertical_well(domain, 1)", "argument_count", "setup_vertical_well(D, i, j"),
        ("setup_resevoir_model(domain, system)", "undefined_name", "`setup_reservoir_model`"),
        ("KilloughHysteresis()", "undefined_name", "JutulDarcy.KilloughHysteresis"),
        ("model, parameters = setup_reservoir_model(domain, system)", "older_version", "extra_out = true"),
        ("BrooksCoreyRelPerm(system)", "older_version", "BrooksCoreyRelativePermeabilities"),
        ("setup_well(domain, [1], accumulator_volume = 1.0)", "older_version", "volume_multiplier"),
        ("reservoir_mesh((2, 2, 1), (1.0, 1.0, 1.0))", "newer_version", "the release that it was written for"),
        ("WellGroupTarget(domain)", "undefined_name", "an older or a newer JutulDarcy than the installed 0.3.7"),
        ("setup_vertical_well(domain, 1, 1, completion_groups = 1)", "unknown_keyword", "or a newer JutulDarcy"),
        ("using NoSuchPlots; lines!(Axis(Figure())); plot_reservoir(domain)", "missing_package", "NoSuchPlots"),
    ],
)
def test_a_fault_has_one_error_with_its_line_and_fix(settings, script, text, check, words):
    (finding,) = JutulDarcy(settings).lint(script(text))
    assert (finding.check, finding.severity, finding.file, finding.line) == (check, "error", "script.jl", 4)
    assert words in finding.fix


@pytest.mark.jutuldarcy
def test_keywords_far_down_a_chain_are_accepted(settings, script):
    text = """
    well = setup_vertical_well(domain, 1, 1, name = :A, skin = 1.0, simple_well = false)
    model, parameters = setup_reservoir_model(domain, :co2brine, wells = [well], extra_out = true, ds_max = 0.1)
    simulate_reservoir(model, error_on_incomplete = true, linear_solver = GenericKrylov(max_iterations = 9))
    reservoir_domain(domain, temperature = 300.0, net_to_gross = 0.5)
    """
    assert JutulDarcy(settings).lint(script(text)) == []


@pytest.mark.jutuldarcy
def test_a_confined_program_cannot_have_files_outside_its_folder_quoted(settings, script, tmp_path):
    (tmp_path / "private.jl").write_text("planted_word")
    program, engine = script('include("../private.jl")'), JutulDarcy(settings)
    assert "planted_word" in str(engine.lint(program))
    (finding,) = engine.lint(program, confined=True)
    assert finding.check == "include"
    assert "planted_word" not in str(finding)


@pytest.mark.jutuldarcy
@pytest.mark.parametrize(("text", "checks"), [("", []), ("f(1,", ["syntax"])])
def test_the_command_exits_1_on_an_error(script, text, checks):
    outcome = CliRunner().invoke(cli, ["lint", str(script(text)), "--json"])
    assert [finding["check"] for finding in json.loads(outcome.stdout)["findings"]] == checks
    assert outcome.exit_code == len(checks)


def test_without_jutuldarcy_the_command_says_so_and_fails(script, tmp_path):
    outcome = CliRunner().invoke(cli, ["lint", str(script("")), "--json", "--julia-project", str(tmp_path)])
    (finding,) = json.loads(outcome.stdout)["findings"]
    assert (outcome.exit_code, finding["check"]) == (1, "lint_failed")
    assert "JutulDarcy cannot be used" in finding["message"]


@pytest.mark.parametrize("name", ["absent.jl", "MODEL.DATA"])
def test_what_is_no_readable_script_is_a_wrong_call(tmp_path, name):
    (tmp_path / "MODEL.DATA").write_text("RUNSPEC")
    assert isinstance(CliRunner().invoke(cli, ["lint", str(tmp_path / name)]).exception, UsageError)
