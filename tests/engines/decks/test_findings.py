import pytest

from jutulgpt.engines.decks.deck import read_deck
from jutulgpt.engines.decks.findings import deck_checks, deck_findings
from tests.engines.small_deck import before, line_of, write

SWOF = "0.2 0    0.9  0\n  0.5 0.15 0.25 0\n  0.8 0.6  0    0\n  1   1    0    0 /"
OIL = "PVCDO\n  150 1.2 1e-4 2.5 0 /"
SCALED = before("GRID", "ENDSCALE\n/")
ON_OIL_RATE = ("'BHP' 5* 140", "'ORAT' 10 4* 140")


def end_points(text):
    return [SCALED, before("SOLUTION", text)]


@pytest.mark.parametrize(
    "edits",
    [
        [],
        [("0.15 0.25", "1* 1*")],
        [("METRIC", "FIELD"), ("820 1020", "51 63.7")],
        [(OIL, "PVTO\n 10 50 1.1 2 /\n 30 150 1.2 1.5\n 300 1.18 1.6 /\n/")],
        end_points("SWL\n 12*0.1 /\nCOPY\n SWL SWCR /\n/"),
        [("150 1600", "150 1502"), ON_OIL_RATE],
    ],
)
def test_a_sound_deck_has_no_finding(tmp_path, edits):
    assert deck_findings(read_deck(write(tmp_path, *edits))) == []


@pytest.mark.parametrize(
    ("edits", "keyword", "severity", "words"),
    [
        ([(SWOF, "0.2 0.9 0 0\n 1 0 1 0 /")], "SWOF", "error", "krw and krow look swapped"),
        ([("0.8 0.6 ", "0.8 0.1 ")], "SWOF", "error", "krw goes from 0.15 to 0.1 in row 3"),
        ([("0.8 0.6 ", "0.5 0.6 ")], "SWOF", "error", "Sw goes from 0.5 to 0.5 in row 3, and must rise"),
        ([(SWOF, "20 0 1 0\n 100 1 0 0 /")], "SWOF", "error", "Sw is 20 in row 1, which is above 1"),
        ([("0.25 0", "0.25 1")], "SWOF", "error", "Pcow goes from 0 to 1"),
        ([(OIL, "PVDO\n 100 2 1.2\n 200 2.1 1.19 /")], "PVDO", "error", "Bo and the viscosity look swapped"),
        ([(OIL, "PVTO\n 30 50 1.1 2 /\n 10 150 1.2 1.5\n 300 1.18 1.6 /\n/")], "PVTO", "error", "Rs goes from 30"),
        ([("150 1.01 4e-5", "150 4e-5 1.01")], "PVTW", "error", "volume factor is 4e-05"),
        (end_points("SWL\n 12*0.6 /\nSWCR\n 12*0.6 /\nSWU\n 12*0.5 /"), "SWL", "error", "SWL = 0.6 and SWU = 0.5"),
        (end_points("SWU\n 11*1 0.1 /"), "SWU", "error", "at (6, 1, 2), SWL = 0.2 and SWU = 0.1"),
        (end_points("EQUALS\n SWCR 0.85 /\n/"), "EQUALS", "error", "SOWCR = 0.2 add up to more than 1"),
        ([("150 1600", "150 1400")], "EQUIL", "warning", "contact at 1400 m"),
        ([("150 1600", "150"), ON_OIL_RATE], "EQUIL", "error", "without oil, yet"),
        ([("METRIC", "FIELD")], "DENSITY", "error", "right under METRIC"),
        ([("METRIC\n", ""), ("820 1020", "51 63.7")], "DENSITY", "error", "right under FIELD"),
        ([("METRIC", "FIELD"), ("DENSITY\n  820 1020", "GRAVITY\n 35 1")], "EQUIL", "warning", "match under METRIC"),
    ],
)
def test_a_fault_is_named_with_its_keyword_and_line(tmp_path, edits, keyword, severity, words):
    deck = read_deck(path := write(tmp_path, *edits))
    finding = deck_findings(deck)[0]
    assert finding.message.startswith(keyword) and words in finding.message
    assert (finding.severity, finding.file, finding.line) == (severity, path.name, line_of(path, keyword))
    assert finding.check in deck_checks(deck)


@pytest.mark.parametrize(
    ("edit", "severity", "words"),
    [
        (before("TSTEP", "WEFAC\n 'OUT' 90 /\n/"), "error", "OUT an efficiency factor of 90"),
        (before("TSTEP", "WECON\n 'OUT' 2* 80 2* 'WELL' /\n/"), "error", "water-cut limit of 80"),
        (before("PORO", "NTG\n 6*80 6*50 /"), "error", "net-to-gross of up to 80"),
        (before("PORO", "NTG\n 12*0.8 /\nMULTIPLY\n NTG 1.5 /\n/"), "warning", "net-to-gross of up to 1.2"),
        (("'OPEN' 2* 0.2", "'OPEN' 2* 8.5"), "warning", "8.5 m across"),
        (("6 1 1* 'OIL'", "6 1 457 'OIL'"), "warning", "datum for OUT at 457 m"),
        (("1500 150 1600", "1500 2175 1600"), "warning", "more than the rock above weighs"),
    ],
)
def test_an_item_in_another_unit_or_place_is_named(tmp_path, edit, severity, words):
    (finding,) = deck_findings(read_deck(write(tmp_path, edit)))
    assert (finding.check, finding.severity) == ("deck_item", severity)
    assert words in finding.message


def test_a_limit_that_is_switched_off_or_computed_is_no_percentage(tmp_path):
    limits = before("TSTEP", "WECON\n 'OUT' 2* 1e20 /\n 'IN' 2* 'WUCUT' /\n/\nWEFAC\n 'OUT' 1 /\n/")
    assert deck_findings(read_deck(write(tmp_path, limits))) == []


def test_nosim_is_said_to_be_ignored(tmp_path):
    (finding,) = deck_findings(read_deck(write(tmp_path, before("METRIC", "NOSIM"))))
    assert finding.severity == "note" and "NOSIM" in finding.message
