"""What Flow does not support refuses a deck only where it is physics, and its faults are explained."""

import pytest

from jutulgpt.engines.protocol import Observer
from jutulgpt.ledger.findings import errors
from tests.engines.small_deck import TEXT, before, write
from tests.engines.solving import attempt, produced, solved

pytestmark = pytest.mark.opm

SWOF = TEXT[TEXT.index("SWOF") : TEXT.index("\nSOLUTION")]


def findings(flow, path):
    outcome = attempt(flow, path, solve=False)
    assert outcome.failure is None, outcome.failure.message
    return [*outcome.findings, *(finding for run in outcome.simulations for finding in run.case.findings)]


def test_keywords_that_change_nothing_leave_the_result_as_it_is(flow, tmp_path):
    idle = before("GRID", "CART\nNOHYST\nNUMRES\n 1 /\nOPTIONS\n 77*0 /\nIMPLICIT\nEQLDIMS\n 3* 5 /")
    simulation = solved(flow, write(tmp_path, idle))
    assert simulation.case.findings == []
    assert produced(simulation.result, "oil") == produced(solved(flow, write(tmp_path)).result, "oil")


def test_faults_with_long_names_that_begin_alike_stay_apart(flow, tmp_path):
    def pressure(north, south):
        faults = f"FAULTS\n {north} 2 2 1 1 1 2 X /\n {south} 4 4 1 1 1 2 X /\n/\nMULTFLT\n {north} 0.01 /\n/"
        simulation = solved(flow, write(tmp_path, before("PROPS", faults)))
        assert simulation.case.findings == []
        return simulation.result.wells["IN"].bhp[-1]

    assert pressure("MAIN_FAULT_N", "MAIN_FAULT_S") == pressure("N", "S")


@pytest.mark.parametrize(
    ("replacement", "severity"),
    [
        (before("GRID", "OPTIONS\n 77* 1 /"), "warning"),
        (before("GRID", "HWELLS"), "warning"),
        (before("TSTEP", "TUNING\n 1 1 /\n/\n/"), "note"),
        (before("GRID", "NUMRES\n 2 /"), "error"),
        (before("GRID", "NINEPOIN"), "error"),
        (("5* 140 /", "5* 140 3* 1000 /"), "error"),
    ],
)
def test_what_flow_leaves_out_is_named(flow, tmp_path, replacement, severity):
    assert [finding.severity for finding in findings(flow, write(tmp_path, replacement))] == [severity]


def test_a_case_that_is_admitted_despite_a_refused_keyword_is_solved_without_it(flow, tmp_path):
    path = write(tmp_path, before("TSTEP", "WELDRAW\n 'OUT' 5 /\n/"))
    (simulation,) = attempt(flow, path, Observer(admit=lambda case: True)).simulations
    assert "WELDRAW" in errors(simulation.case.findings)[0].message
    assert produced(simulation.result, "oil") == produced(solved(flow, write(tmp_path)).result, "oil")


def test_a_misspelt_well_is_a_fault_beside_a_keyword_that_is_passed_over(flow, tmp_path):
    failure = attempt(flow, write(tmp_path, before("GRID", "CART"), before("TSTEP", "WEFAC\n OUTT 0.5 /\n/"))).failure
    assert "OUTT" in failure.message
    assert "SMALL.DATA, line" in failure.message


def test_tuning_leaves_the_steps_to_flow_unless_its_comment_switches_it_on(flow, tmp_path):
    def longest_step(comment):
        return solved(flow, write(tmp_path, before("TSTEP", f"TUNING\n{comment} 1 5 /\n/\n/"))).result.steps.max()

    assert longest_step("") == solved(flow, write(tmp_path)).result.steps.max()
    assert longest_step("-- solver.max_cuts 10\n") == pytest.approx(5 * 86400, rel=1e-4)


@pytest.mark.parametrize(("name", "saturations"), [("CASE1", [0.690, 0.088, 0.0]), ("CASE2", [0.201, 0.394, 0.148])])
def test_nohyst_switches_off_the_hysteresis_of_the_punq_s3_plume(flow, decks, name, saturations):
    simulation = solved(flow, decks / f"PUNQ-S3/{name}.DATA")
    cells = simulation.case.grid.ijk.tolist()
    watched = [cells.index(cell) for cell in ([12, 17, 0], [6, 20, 0], [10, 10, 0])]
    assert simulation.result.fields["gas_saturation"][-1, watched] == pytest.approx(saturations, abs=0.005)


@pytest.mark.parametrize(
    ("replacement", "said"),
    [
        (("PVTW\n  150 1.01 4e-5 0.6 0 /", ""), "has no PVT data for its water. Put PVTW in its PROPS section"),
        ((SWOF, ""), "has no saturation tables"),
        ((SWOF, "SWOF\n 0.2 0 1 0 /\n"), "while it built the model. Check that each phase"),
        (before("SOLUTION", "REGIONS\nSATNUM\n 12*2 /"), "SMALL.DATA. Invalid region numbers"),
    ],
)
def test_a_deck_that_flow_cannot_build_gets_a_cause_in_plain_words(flow, tmp_path, replacement, said):
    message = attempt(flow, write(tmp_path, replacement)).failure.message
    assert said in message
    assert "::" not in message
