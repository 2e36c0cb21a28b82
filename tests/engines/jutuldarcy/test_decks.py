import pytest

from jutulgpt.engines.jutuldarcy.deck_copy import write_working_copy
from jutulgpt.engines.jutuldarcy.decks import HONOURED, SIZES, unsupported_in_deck
from jutulgpt.engines.registry import engine_named
from jutulgpt.interfaces import api
from tests.engines import small_deck
from tests.engines.solving import attempt

STB = 0.158987294928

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


HARMLESS = "\nCART\nNUMRES\n 1 /\nNOHYST\nOPTIONS\n 9* 0 /\nRPTRUNSP\nIMPLICIT\nGRID"


def test_keywords_that_change_nothing_are_left_out_and_not_refused(tmp_path):
    assert findings_of(DECK.replace("\nGRID", HARMLESS).replace("TSTEP", "NEXTSTEP\n 1 /\nTSTEP"), tmp_path) == []
    (tmp_path / "copy").mkdir()
    copy = write_working_copy(tmp_path / "CASE.DATA", tmp_path / "copy")
    assert copy.read_text().split() == DECK.replace("FOPR", "").removesuffix("END\n").split()


@pytest.mark.parametrize("contact", ["1005 0", "1003 0 4* 0"])
def test_a_contact_that_cuts_no_cell_or_is_taken_at_centres_is_supported(tmp_path, contact):
    assert findings_of(DECK.replace("2000 0", contact), tmp_path) == []


def test_a_switch_of_eclipses_own_is_a_warning(tmp_path):
    (finding,) = findings_of(DECK.replace("\nGRID", "\nOPTIONS\n 76* 1 /\nGRID"), tmp_path)
    assert (finding.severity, "item 77" in finding.message) == ("warning", True)


def test_a_deck_as_windows_saves_it_gives_the_same_finding(tmp_path):
    text = DECK.replace("TSTEP", "WEFAC\n PROD 0.5 /\n/\nTSTEP")
    assert findings_of("\ufeff" + text.replace("\n", "\r\n"), tmp_path) == findings_of(text, tmp_path) != []


@pytest.mark.parametrize(
    ("edits", "keyword", "cause"),
    [
        ({"TSTEP": "WECON\n 'PROD' 1 /\n/\nTSTEP"}, "WECON", "another model"),
        ({"PROPS": "MADEUP\n 4*1 /\nPROPS"}, "MADEUP", "not known"),
        ({"PROPS": "MULTX-\n 4*0 /\nPROPS"}, "MULTX-", "not known"),
        ({"TSTEP": "MULTX\n 4*0 /\nTSTEP"}, "MULTX", "SCHEDULE"),
        ({"\nGRID": "\nNUMRES\n 2 /\nGRID"}, "NUMRES", "not known"),
        ({"PROPS": "EQUALS\n PORO 0.3 1 1 1 1 1 1 /\n PORO 0.1 4* 2 2 /\n/\nPROPS"}, "EQUALS", "partly defaulted"),
        ({"PROPS": "EQUALS\n NTG 0.5 1 1 1 1 1 1 /\n/\nPROPS"}, "EQUALS", "NTG"),
        ({"PROPS": "EQUALS\n DZ 8 1 1 1 1 1 1 /\n/\nPROPS"}, "EQUALS", "own axis"),
        ({"PROPS": "PORO\n 2* 2*0.1 /\nPROPS"}, "PORO", "earlier value"),
        ({"PROPS": "EDIT\nMULTPV\n 4*2 /\nPROPS"}, "MULTPV", "EDIT"),
        (
            {"TSTEP": "WELOPEN\n INJ SHUT 0 0 0 /\n/\nTSTEP", "END": "WELOPEN\n INJ OPEN 0 0 1 /\n/"},
            "WELOPEN",
            "stayed",
        ),
        ({"PROPS": "MINPV\n 0.5 /\nPROPS"}, "MINPV", "block-centred"),
        ({"100 2000 0": "100 2000 0.1"}, "EQUIL", "item 4"),
        ({"1 1 1* 'WATER'": "1 1 -1 'WATER'"}, "WELSPECS", "negative"),
        ({"'OPEN' 2* 0.2": "'OPEN' 1* 0 0.2"}, "COMPDAT", "connection factor"),
        ({"4e-5 0.5": "4D-5 0.5"}, "PVTW", "4D-5"),
        ({" 2 1 2 /": " 2,1,2 /"}, "DIMENS", "commas"),
        ({"100 2000 0": "100 1003 0"}, "EQUIL", "item 9"),
        ({"TSTEP": "WELTARG\n INJ WRAT 5 /\n/\nTSTEP"}, "WELTARG", "keeps the old target"),
        ({"TSTEP": "WELOPEN\n PROD SHUT /\n/\nWELTARG\n PROD BHP 50 /\n/\nTSTEP"}, "WELTARG", "shut"),
        ({"'P*' 'OPEN'": "'P*' 'SHUT'", "TSTEP": "WELOPEN\n PROD OPEN /\n/\nTSTEP"}, "WELOPEN", "says SHUT"),
        ({"TSTEP": "WELOPEN\n INJ SHUT /\n/\nWCONINJE\n INJ WATER OPEN RATE 2 /\n/\nTSTEP"}, "WCONINJE", "before"),
        ({"END": "WELSPECS\n PROD G 2 1 900 OIL /\n/\nEND"}, "WELSPECS", "reference depth"),
        ({"'BHP' 5* 90": "'BHP' 4* 50 90"}, "WCONPROD", "reservoir rate"),
        ({"'P*' 'OPEN'": "'P*' 'STOP'"}, "WCONPROD", "STOP"),
        ({"1* 'OIL'": "1* 'OIL' 3* 'NO'"}, "WELSPECS", "crossflow"),
        ({"'PORO' 0.2 /": "'PORO' 0.2 /\n 'MULTZ' 0 1 1 1 1 1 1 /"}, "EQUALS", "MULTZ"),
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
        ("SPE9/SPE9_CP.DATA", []),
    ],
)
def test_the_spe_decks(decks, deck, keywords):
    assert [finding.message.split()[0] for finding in unsupported_in_deck(decks / deck)] == keywords


@pytest.mark.jutuldarcy
def test_the_installed_parser_agrees_with_the_lists(tmp_path, settings):
    (tmp_path / "keywords.jl").write_text("""
        import JutulDarcy
        parser = JutulDarcy.GeoEnergyIO.InputParser
        names(type::Union) = [names(type.a); names(type.b)]
        names(type) = type isa DataType && type <: Val ? [type.parameters[1]] : []
        signatures = [method.sig for method in methods(parser.parse_keyword!) if method.sig isa DataType]
        println("parsed ", join(reduce(vcat, [names(each.parameters[end]) for each in signatures]), " "))
        println("skipped ", join(first.(parser.KEYWORD_SKIP_LIST), " "))
    """)
    output = attempt(engine_named("jutuldarcy", settings), tmp_path / "keywords.jl").output
    lists = {words[0]: set(words[1:]) for words in map(str.split, output.splitlines()) if words}
    assert "DRSDT" in lists["skipped"]
    # Neither flag changes anything: NEWTRAN is how it always works, and a rule refuses NONNC where it matters.
    assert HONOURED - lists["parsed"] == {"NEWTRAN", "NONNC"}
    assert SIZES - lists["parsed"] - lists["skipped"] == set()


def test_a_corner_point_grid_of_one_layer_is_refused(tmp_path):
    text = DECK.replace(" 2 1 2 /", " 2 1 1 /").replace(" 4*", " 2*").replace("2* 1 2", "2* 1 1")
    (finding,) = findings_of(text.replace("PROPS", "ZCORN\n 8*1000 8*1005 /\nPROPS"), tmp_path)
    assert "one layer" in finding.message


@pytest.mark.jutuldarcy
def test_an_edited_deck_with_harmless_keywords_is_built_as_asked(tmp_path):
    (deck := tmp_path / "CASE.DATA").write_text(DECK.replace("\nGRID", HARMLESS))
    keys = ("rock.porosity", "rock.permeability", "fluid.oil.viscosity", "wells.INJ.rate", "wells.PROD.bhp")
    overrides = dict.fromkeys(keys, "x1.05")
    (run,) = api.run(deck, engine="jutuldarcy", model="none", out=tmp_path / "runs", set=overrides, dry_run=True)
    assert run.header.verdict == "planned", run.findings
    assert {state.check: state.status for state in run.header.checks}["edit_as_asked"] == "passed"


@pytest.mark.jutuldarcy
@pytest.mark.parametrize(("name", "barrels"), [("SPE1CASE2", 51_619_600), ("SPE1CASE2_2P", 21_602_200)])
def test_spe1_gives_eclipses_oil(decks, tmp_path, name, barrels):
    (run,) = api.run(decks / "SPE1" / f"{name}.DATA", engine="jutuldarcy", model="none", out=tmp_path)
    assert run.header.verdict == "valid", run.findings
    assert run.header.metrics["oil_produced"] / STB == pytest.approx(barrels, rel=0.01)


def test_spe1_with_drsdt_is_not_called_valid(decks, tmp_path):
    (run,) = api.run(decks / "SPE1" / "SPE1CASE1.DATA", engine="jutuldarcy", model="none", out=tmp_path)
    assert run.header.verdict == "invalid"
    assert any(finding.severity == "error" and "DRSDT" in finding.message for finding in run.findings)


NET = ("PORO", "NTG\n 0.3 0.5 0.9 0.4 0.7 0.6 6*0.5 /\nPORO")
PILLARS = " ".join(f"{x} {y} 1500 {x} {y} 1510" for y in (0, 40) for x in range(0, 301, 50))
CORNERS = (
    small_deck.TEXT[small_deck.TEXT.index("DX") : small_deck.TEXT.index("PORO")],
    f"COORD\n {PILLARS} /\nZCORN\n 24*1500 48*1504 24*1510 /\n",
)


@pytest.mark.opm
@pytest.mark.jutuldarcy
@pytest.mark.parametrize("grid", [[], [CORNERS]], ids=["blocks", "corner points"])
def test_ntg_narrows_the_same_connections_as_on_flow(settings, tmp_path, grid):
    deck = small_deck.write(tmp_path, *grid, NET)
    ours, flows = (
        attempt(engine_named(name, settings), deck, solve=False).simulations[0].case for name in ("jutuldarcy", "opm")
    )
    assert ours.connections.cells.tolist() == flows.connections.cells.tolist()
    assert ours.connections.transmissibility == pytest.approx(flows.connections.transmissibility, rel=1e-4, abs=0)
    assert ours.pore_volume == pytest.approx(flows.pore_volume, rel=1e-3)
    indices = {well.name: well.well_index for well in ours.wells}
    for well in flows.wells:
        assert indices[well.name] == pytest.approx(well.well_index, rel=1e-3, abs=0)
