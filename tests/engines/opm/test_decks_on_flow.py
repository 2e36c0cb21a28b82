import re
import sys

import numpy as np
import psutil
import pytest

from jutulgpt.checks.verdict import after_solve
from jutulgpt.engines.opm.engine import OpmFlow
from jutulgpt.engines.packing import pack
from jutulgpt.engines.protocol import Job, Observer
from jutulgpt.engines.workers.confinement import obstacle
from jutulgpt.ledger.edits import Scale
from jutulgpt.ledger.entries import by_key
from jutulgpt.ledger.findings import errors
from tests.engines import small_deck
from tests.engines.small_deck import before, line_of, write
from tests.engines.solving import attempt, produced, solved

pytestmark = pytest.mark.opm

DAY, STB = 86400, 0.158987294928
SWOF = small_deck.TEXT[small_deck.TEXT.index("SWOF") : small_deck.TEXT.index("\nSOLUTION")]


def numbers(result):
    return pack(result.model_copy(update={"effort": None}))


def gap(balance):
    """As a share of what crossed the boundaries."""
    entered = balance.injected - balance.produced + balance.inflow - balance.outflow
    return abs(balance.final - balance.initial - entered) / (balance.inflow + balance.outflow)


@pytest.mark.parametrize(
    ("name", "barrels"),
    [
        ("SPE1/SPE1CASE1", 45_873_600),
        ("SPE1/SPE1CASE2", 51_619_600),
        ("SPE1/SPE1CASE2_2P", 21_602_200),
        ("SPE9/SPE9_CP", 19_821_950),
    ],
)
def test_benchmarks_give_eclipses_oil(flow, decks, name, barrels):
    simulation = solved(flow, decks / f"{name}.DATA")
    assert produced(simulation.result, "oil") / STB == pytest.approx(barrels, rel=0.005)


def test_the_case_and_result_are_neutral_and_nothing_is_written_beside_the_deck(flow, tmp_path):
    path = write(tmp_path / "own")
    simulation = solved(flow, path)
    case, result = simulation.case, simulation.result
    assert list(path.parent.iterdir()) == [path]
    assert (case.physics, case.components, case.start_date) == ("immiscible", ["water", "oil"], "2030-03-01")
    assert case.pore_volume.sum() == pytest.approx(300 * 40 * 10 * 0.2)
    assert case.grid.centroids[7] == pytest.approx([75, 20, 1507])
    assert case.grid.nodes[case.grid.hexahedra[7]].mean(axis=0) == pytest.approx([75, 20, 1507])
    assert [well.cells.tolist() for well in case.wells] == [[0, 6], [5, 11]]
    assert case.periods[0].controls["IN"].limits == {"bhp": 400e5}
    assert result.field_times.tolist() == [50 * DAY, 100 * DAY, 150 * DAY, 200 * DAY]
    assert set(result.field_times) < set(result.times)
    assert result.wells["IN"].rates["water"] == pytest.approx(20 / DAY, rel=1e-4)
    assert (set(result.wells["IN"].control), set(result.wells["OUT"].control)) == ({"rate"}, {"bhp"})
    mean = np.average(result.fields["pressure"][-1], weights=case.pore_volume)
    assert result.mean_pressure[-1] == pytest.approx(mean, rel=1e-4)


def test_reruns_are_identical_however_the_deck_is_saved_and_whatever_it_reports(flow, tmp_path):
    reports = "SUMMARY\nRPTONLY\nWOPR\n 'NOBODY' /"
    text = small_deck.text_with(
        before("GRID", "UNIFOUT\nFMTOUT"),
        before("SCHEDULE", reports),
        before("TSTEP", "RPTRST\n BASIC=0 /"),
        ("PORO\n  12*0.2 /", "INCLUDE\n 'données du puits/porosité.inc' /"),
    )
    text = re.sub(r"(?m)^[A-Z]+$", lambda word: word[0].lower(), text).replace("  ", "\t").replace("\n", "\r\n")
    (tmp_path / "données du puits").mkdir()
    (tmp_path / "données du puits/porosité.inc").write_bytes("\ufeffPORO -- é\r\n12*0.2 /".encode())
    (other := tmp_path / "modèle un.data").write_bytes(f"\ufeff{text}".encode())
    assert numbers(solved(flow, other).result) == numbers(solved(flow, write(tmp_path)).result)


def test_laboratory_units_give_the_same_flood(flow, tmp_path):
    atm = 1 / 1.01325
    laboratory = [
        ("METRIC", "LAB"),
        *[("12*50", "12*5000"), ("12*40", "12*4000"), ("6*4 6*6", "6*400 6*600"), ("6*1500", "6*150000")],
        *[("820 1020", "0.82 1.02"), ("150 1.01 4e-5", f"{150 * atm} 1.01 {4e-5 / atm}")],
        *[("150 1.2 1e-4", f"{150 * atm} 1.2 {1e-4 / atm}"), ("150 5e-5", f"{150 * atm} {5e-5 / atm}")],
        *[("1500 150 1600", f"150000 {150 * atm} 160000"), ("2* 0.2", "2* 20"), ("2* 0.2", "2* 20")],
        *[("20 1* 400", f"{20e6 / 24} 1* {400 * atm}"), ("5* 140", f"5* {140 * atm}"), ("4*50", "4*1200")],
    ]
    metric, other = (solved(flow, write(tmp_path, *units)).result for units in ([], laboratory))
    assert other.wells["IN"].bhp == pytest.approx(metric.wells["IN"].bhp, rel=1e-4)
    assert other.balances["oil"].produced == pytest.approx(metric.balances["oil"].produced, rel=1e-4)


def test_atmospheres_give_the_same_flood_as_bar(flow, tmp_path):
    atm = 1 / 1.01325
    atmospheres = [
        *[("METRIC", "PVT-M"), ("150 1.01 4e-5", f"{150 * atm} 1.01 {4e-5 / atm}")],
        *[("150 1.2 1e-4", f"{150 * atm} 1.2 {1e-4 / atm}"), ("150 5e-5", f"{150 * atm} {5e-5 / atm}")],
        *[("1500 150", f"1500 {150 * atm}"), ("1* 400", f"1* {400 * atm}"), ("5* 140", f"5* {140 * atm}")],
    ]
    metric, other = (solved(flow, write(tmp_path, *units)) for units in ([], atmospheres))
    assert other.case.grid.centroids == pytest.approx(metric.case.grid.centroids)
    assert other.result.wells["IN"].bhp == pytest.approx(metric.result.wells["IN"].bhp, rel=1e-4)


@pytest.mark.parametrize(
    "form",
    [
        (SWOF, "SWFN\n 0.2 0 0  0.5 0.15 0  0.8 0.6 0  1 1 0 /\nSOF2\n 0 0  0.2 0  0.5 0.25  0.8 0.9 /\n"),
        before("GRID", "ENDSCALE\n/"),
        ("EQUIL\n  1500 150 1600 /", "PRESSURE\n 6*150.134 6*150.469 /\nSWAT\n 12*0.2 /"),
    ],
)
def test_other_forms_of_an_oil_water_deck_give_the_same_flood(flow, tmp_path, form):
    plain, other = solved(flow, write(tmp_path)).result, solved(flow, write(tmp_path, form)).result
    assert other.wells["IN"].bhp[-1] == pytest.approx(plain.wells["IN"].bhp[-1], rel=1e-4)


def test_an_oil_gas_deck_runs_without_water(flow, tmp_path):
    gas = [("WATER\n", "GAS\n"), ("820 1020", "820 1* 0.9"), ("'WATER' 'OPEN' 'RATE' 20", "'GAS' 'OPEN' 'RATE' 2000")]
    gas += [("PVTW\n  150 1.01 4e-5 0.6 0 /", "PVDG\n 10 0.1 0.015  400 0.003 0.03 /"), ("'WATER' /", "'GAS' /")]
    gas += [(SWOF, "SGOF\n 0 0 1 0  0.5 0.3 0.2 0  1 1 0 0 /\n"), ("1500 150 1600", "1500 150 2* 1400")]
    simulation = solved(flow, write(tmp_path, *gas))
    assert simulation.case.components == ["oil", "gas"]
    assert simulation.result.balances["gas"].injected == pytest.approx(2000 * 200 * 0.9, rel=1e-4)


FACES = before("PROPS", "BCCON\n 1 6 6 1 1 1 2 X /\n 2 1 6 1 1 2 2 Z /\n/")


@pytest.mark.parametrize(
    "supply",
    [
        [FACES, before("TSTEP", "BCPROP\n 1 DIRICHLET WATER 1* 155 /\n 2 NONE /\n/")],
        [
            FACES,
            before("PROPS", "MULTX\n 12*0.1 /"),
            before("TSTEP", "BCPROP\n 1 DIRICHLET WATER 1* 155 /\n 2 NONE /\n/"),
        ],
        [FACES, before("TSTEP", "BCPROP\n 1 FREE /\n 2 RATE WATER -0.5 /\n/")],
        [before("TSTEP", "SOURCE\n 3 1 1 WATER 4000 /\n/\nTSTEP\n 20 /\nSOURCE\n 3 1 1 WATER 1000 /\n/")],
        [
            before("GRID", "AQUDIMS\n 4* 1 12 /"),
            before("SCHEDULE", "AQUFETP\n 1 1510 170 1e8 1e-4 2 1 /\n/\nAQUANCON\n 1 1 6 1 1 2 2 K+ /\n/"),
        ],
    ],
)
def test_water_from_outside_is_in_the_balance(flow, tmp_path, supply):
    assert gap(solved(flow, write(tmp_path, *supply)).result.balances["water"]) < 1e-3


def test_what_leaves_through_an_open_face_is_booked_to_its_cells(flow, tmp_path):
    outlet = before("TSTEP", "BCPROP\n 1 DIRICHLET WATER 1* 141 /\n 2 NONE /\n/")
    result = solved(flow, write(tmp_path, FACES, outlet, ("'OUT' 'OPEN'", "'OUT' 'SHUT'"))).result
    assert np.flatnonzero(result.boundary_outflow["oil"]).tolist() == [5, 11]
    assert result.boundary_outflow["oil"].sum() == pytest.approx(result.balances["oil"].outflow)


def test_a_boundary_flow_that_cannot_be_worked_out_leaves_the_balance_not_checked(flow, tmp_path):
    scaled = [before("GRID", "ENDSCALE\n/"), before("SOLUTION", "KRW\n 12*0.3 /")]
    supply = before("TSTEP", "BCPROP\n 1 DIRICHLET WATER 1* 155 /\n 2 NONE /\n/")
    outcome = attempt(flow, write(tmp_path, FACES, supply, *scaled))
    assert [(f.check, f.not_checked, "ENDSCALE" in f.message) for f in outcome.findings] == [
        ("mass_balance", True, True)
    ]


def test_wells_with_long_names_that_begin_alike_stay_apart(flow, tmp_path):
    text = small_deck.TEXT.replace("'IN'", "'NORTH_PAD_WELL_2'").replace("'OUT'", "'NORTH_PAD_WELL_1'")
    (path := tmp_path / "LONG.DATA").write_text(text)
    wells = solved(flow, path).result.wells
    assert (set(wells["NORTH_PAD_WELL_2"].control), set(wells["NORTH_PAD_WELL_1"].control)) == ({"rate"}, {"bhp"})


def test_wells_that_come_late_are_shut_or_run_part_time_are_followed(flow, tmp_path):
    late = "WELSPECS\n LATE G 3 1 1* OIL /\n/\nCOMPDAT\n LATE 2* 1 1 OPEN /\n/\nWCONHIST\n LATE OPEN ORAT 4 /\n/"
    simulation = solved(flow, write(tmp_path, before("END", f"{late}\nWELOPEN\n OUT SHUT /\n/\nTSTEP\n 2 /")))
    kinds = [[control.kind for control in period.controls.values()] for period in simulation.case.periods]
    assert kinds == [["injector", "producer", "shut"], ["injector", "shut", "producer"]]
    assert simulation.result.wells["LATE"].rates["oil"] @ simulation.result.steps == pytest.approx(-8, rel=1e-3)
    part_time = solved(flow, write(tmp_path, before("TSTEP", "WEFAC\n IN 0.5 /\n/"))).result
    assert part_time.balances["water"].injected == pytest.approx(10 * 200 * 1020, rel=1e-4)


def test_what_the_parser_defaulted_is_inherited_and_what_the_deck_states_is_not(flow, tmp_path):
    def ledger(*replacements):
        return by_key(attempt(flow, write(tmp_path, *replacements), solve=False).simulations[0].case.ledger)

    stated = ledger(("'OPEN' 2* 0.2 /", "'OPEN' 2* 0.2 1* 0 /"), ("'OPEN' 2* 0.2 /", "'OPEN' 2* 0.2 1* 0 /"))
    left = ledger(("820 1020", "820"), ("'OPEN' 2* 0.2 /", "'OPEN' /"), ("20 1* 400", "20"))
    assert (stated["wells.IN.skin"].source, "deck.COMPDAT.SKIN" in stated) == ("user", False)
    inherited = {
        key: entry.value for key, entry in left.items() if (entry.source, entry.role) == ("inherited", "physics")
    }
    assert inherited["deck.COMPDAT.SKIN"] == 0
    assert inherited["fluid.water.surface_density"] == pytest.approx(999.014)
    assert inherited["wells.IN.radius"] == pytest.approx(0.1524)
    assert inherited["wells.IN.default_bhp_limit"] == pytest.approx(6895e5, rel=1e-3)
    assert not [key for key in inherited if "GAS" in key or "SGOF" in key]


def test_a_refused_case_has_no_result_and_an_admitted_one_shows_progress(flow, tmp_path):
    refused = attempt(flow, write(tmp_path), Observer(admit=lambda case: False))
    assert (refused.failure, [simulation.result for simulation in refused.simulations]) == (None, [None])
    seen = []
    attempt(flow, write(tmp_path), Observer(progress=seen.append))
    assert (seen[-1].time, seen[-1].duration) == (200 * DAY, 200 * DAY)


def test_a_change_reaches_the_solve_and_the_ledger(flow, tmp_path):
    simulation = solved(flow, write(tmp_path), changes={"wells.IN.rate": Scale(1.2), "rock.porosity": 0.3})
    assert simulation.result.wells["IN"].rates["water"] == pytest.approx(24 / DAY, rel=1e-4)
    assert simulation.case.porosity == pytest.approx(0.3)
    assert "times 1.2" in by_key(simulation.case.ledger)["wells.IN.rate"].evidence
    assert "grid.size cannot be changed" in attempt(flow, write(tmp_path), changes={"grid.size": 1}).findings[0].message


@pytest.mark.parametrize(
    ("section", "text"),
    [("GRID", "THERMAL"), ("GRID", "DIFFUSE"), ("TSTEP", "WELDRAW\n 'OUT' 5 /\n/"), ("GRID", "NINEPOIN")],
)
def test_physics_that_flow_would_ignore_is_an_error_that_names_it(flow, tmp_path, section, text):
    path, keyword = write(tmp_path, before(section, text)), text.split()[0]
    outcome = attempt(flow, path)
    found = [*outcome.findings, *(finding for run in outcome.simulations for finding in run.case.findings)]
    assert errors(found) == flow.unsupported_in_deck(path)
    assert [(keyword in f.message, f.line) for f in errors(found)] == [(True, line_of(path, keyword))]


def test_keywords_for_output_and_speed_are_no_fault(flow, tmp_path):
    path = write(
        tmp_path,
        before("GRID", "NSTACK\n 20 /\nNOECHO"),
        before("TSTEP", "WSEGITER\n/"),
        before("SOLUTION", "EHYSTR\n 0.1 0 0.1 /"),
    )
    assert flow.unsupported_in_deck(path) == []


@pytest.mark.parametrize(
    ("text", "keyword"),
    [("NTGG\n 12*1 /", "NTGG"), ("NTG\n 11*1 /", "NTG"), ("MULTPV\n 12*one /", "MULTPV")],
)
def test_flows_own_parser_failures_name_the_included_file_line_and_keyword(flow, tmp_path, text, keyword):
    (tmp_path / "more.inc").write_text(f"-- more\n\n{text}\n")
    failure = attempt(flow, write(tmp_path, before("PROPS", "INCLUDE\n 'more.inc' /"))).failure
    assert f"more.inc, line 3 ({keyword})" in failure.message
    assert failure.line == 3


def test_a_solver_that_gives_up_leaves_a_short_result_with_the_cause(flow, tmp_path):
    hopeless = (
        "WCONINJE\n IN WATER OPEN RATE 5000 /\n/\nTUNING\n-- solver.max_cuts 1\n 500 500 /\n/\n 2 /\nTSTEP\n 500 /"
    )
    outcome = attempt(flow, write(tmp_path, before("END", hopeless), before("TSTEP", "TUNING\n/\n/\n/")))
    case, result = outcome.simulations[0].case, outcome.simulations[0].result
    assert (outcome.failure, result.times[-1], len(result.fields["pressure"])) == (None, 200 * DAY, 4)
    assert result.effort.cuts > 0
    assert "onvergence" in result.effort.diagnosis
    assert [finding.check for finding in errors(after_solve(case, result, {}))] == ["schedule_incomplete"]


def test_a_named_flow_is_used_in_place_of_the_wheel(settings, tmp_path):
    (own := tmp_path / "bin/flow").parent.mkdir()
    own.write_text(
        f'#!/bin/sh\necho own flow\nexec "{sys.executable}" -m jutulgpt.engines.opm.wheel BlackOilSimulator "$@"'
    )
    own.chmod(0o755)
    outcome = attempt(OpmFlow(settings.model_copy(update={"flow": own, "idle_time": 0})), write(tmp_path))
    assert outcome.simulations[0].result.times[-1] == 200 * DAY
    assert "own flow" in outcome.output
    missing = attempt(OpmFlow(settings.model_copy(update={"flow": tmp_path / "none"})), write(tmp_path))
    assert missing.failure.kind == "unavailable"


def test_a_confined_run_gives_the_same_result(flow, tmp_path):
    if reason := obstacle():
        pytest.skip(reason)
    path = write(tmp_path)
    assert numbers(solved(flow, path, confined=True).result) == numbers(solved(flow, path).result)


def test_cancelling_a_solve_leaves_no_flow_behind(flow, tmp_path):
    def solvers():
        processes = psutil.process_iter(["cwd", "cmdline"])
        return [p for p in processes if p.info["cwd"] == str(scratch) and "CASE.DATA" in (p.info["cmdline"] or [])]

    def cancel_once_solving(progress):
        if progress.stage == "solving":
            running.extend(solvers())
            observer.cancel.set()

    running, observer = [], Observer(progress=cancel_once_solving)
    (scratch := tmp_path / "scratch").mkdir()
    outcome = flow.run(Job(program=write(tmp_path, ("4*50", "9000*1")), scratch=scratch), observer)
    assert outcome.failure.kind == "cancelled"
    assert running
    assert solvers() == []


def test_a_well_that_could_not_flow_at_first_is_tried_again(flow, tmp_path):
    oil = solved(flow, write(tmp_path, ("5* 140", "5* 200"))).result.wells["OUT"].rates["oil"]
    assert oil[0] == pytest.approx(0, abs=1e-9)
    assert oil[-1] < -10 / DAY
