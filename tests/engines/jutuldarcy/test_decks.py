import pytest

from jutulgpt.engines.jutuldarcy.decks import unsupported_in_deck

DECK = """RUNSPEC
DIMENS
 2 1 2 /
OIL
WATER
METRIC
GRID
DX
 4*10 /
DY
 4*10 /
DZ
 4*5 /
TOPS
 2*1000 /
EQUALS
 'PORO' 0.2 /
 'PERMX' 100 /
/
COPY
 'PERMX' 'PERMY' /
 'PERMX' 'PERMZ' /
/
PROPS
DENSITY
 800 1000 1 /
PVTW
 100 1 4e-5 0.5 0 /
PVCDO
 100 1.1 1e-4 2 0 /
SWOF
 0.2 0 1 0
 1 1 0 0 /
SOLUTION
EQUIL
 1000 100 2000 0 /
SUMMARY
FOPR
SCHEDULE
WELSPECS
 'INJ' 'G' 1 1 1* 'WATER' /
 'PROD' 'G' 2 1 1* 'OIL' /
/
COMPDAT
 'INJ' 2* 1 2 'OPEN' 2* 0.2 /
 'PROD' 2* 1 2 'OPEN' 0 1* 0.2 1* 0 0.0 /
/
WCONINJE
 'INJ' 'WATER' 'OPEN' 'RATE' 1 1* 300 /
/
WCONPROD
 'P*' 'OPEN' 'BHP' 5* 90 /
/
TSTEP
 3*10 /
END
"""


def findings_of(text, folder):
    (folder / "CASE.DATA").write_text(text)
    return unsupported_in_deck(folder / "CASE.DATA")


def test_a_plain_deck_is_supported(tmp_path):
    assert findings_of(DECK, tmp_path) == []


def test_a_deck_as_windows_saves_it_gives_the_same_finding(tmp_path):
    text = DECK.replace("TSTEP", "DRSDT\n 0 /\nTSTEP")
    assert findings_of("\ufeff" + text.replace("\n", "\r\n"), tmp_path) == findings_of(text, tmp_path) != []


@pytest.mark.parametrize(
    ("edits", "keyword", "cause"),
    [
        ({"TSTEP": "WECON\n 'PROD' 1 /\n/\nTSTEP"}, "WECON", "another model"),
        ({"PROPS": "MADEUP\n 4*1 /\nPROPS"}, "MADEUP", "not known"),
        ({"PROPS": "MULTX-\n 4*0 /\nPROPS"}, "MULTX-", "not known"),
        ({"TSTEP": "MULTX\n 4*0 /\nTSTEP"}, "MULTX", "SCHEDULE"),
        ({"TSTEP": "NEXTSTEP\n 1 /\nTSTEP"}, "NEXTSTEP", "does not affect the physics"),
        ({"'BHP' 5* 90": "'BHP' 4* 50 90"}, "WCONPROD", "reservoir rate"),
        ({"'P*' 'OPEN'": "'P*' 'STOP'"}, "WCONPROD", "STOP"),
        ({"1* 'OIL'": "1* 'OIL' 3* 'NO'"}, "WELSPECS", "crossflow"),
        ({"'PORO' 0.2 /": "'PORO' 0.2 /\n 'MULTZ' 0 1 1 1 1 1 1 /"}, "EQUALS", "MULTZ"),
        ({"'INJ' 'G'": "'INJ ' 'G'"}, "WELSPECS", "space"),
        ({"'G' 1 1": "'G' 2*1"}, "WELSPECS", "2*1"),
        ({"'INJ'": "'UPDIP'"}, "WCONPROD", "UPDIP"),
        ({"METRIC": "FIELD", "1* 'WATER'": "1* 'GAS'"}, "WCONINJE", "unit"),
        ({"PROPS": "GRIDUNIT\n 'FEET' /\nPROPS"}, "GRIDUNIT", "units"),
        ({" 4*5 /": " 5 6 5 6 /"}, "DZ", "own axis"),
        ({"2*1000": "1000 1003"}, "TOPS", "uneven"),
        ({"2*1000": "2*1000 2*1020"}, "TOPS", "gaps"),
        ({"\nOIL\n": "\nGAS\n", "SOLUTION": "SWFN\n 0.2 0 1\n 1 1 0 /\nSOLUTION"}, "SWFN", "capillary"),
        ({" 800 1000 1 /": " 800 1000 1 /\n 850 1000 1 /"}, "DENSITY", "PVT regions"),
    ],
)
def test_what_jutuldarcy_would_get_wrong_is_named_with_its_line(tmp_path, edits, keyword, cause):
    text = DECK
    for old, new in edits.items():
        text = text.replace(old, new)
    (finding,) = findings_of(text, tmp_path)
    assert finding.severity == "error"
    assert finding.message.startswith(keyword) and cause in finding.message
    assert text.splitlines()[finding.line - 1] == keyword


@pytest.mark.parametrize(
    ("deck", "keywords"),
    [
        ("SPE1/SPE1CASE1.DATA", ["DRSDT"]),
        ("SPE1/SPE1CASE2.DATA", []),
        ("SPE1/SPE1CASE2_2P.DATA", []),
        ("SPE9/SPE9_CP.DATA", ["WELSPECS"]),
    ],
)
def test_the_spe_decks(decks, deck, keywords):
    assert [finding.message.split()[0] for finding in unsupported_in_deck(decks / deck)] == keywords
