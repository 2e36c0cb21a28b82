import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jutulgpt.errors import UsageError
from jutulgpt.formats.scanner import scan
from jutulgpt.formats.shapes import LIST, NO_DATA, ONE_RECORD, SHAPES
from tests.formats.opm_parser import parsed_by_opm


def keywords(text):
    return [piece for piece in scan(text, "file") if piece.name]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("RPTSCHED\nFIP\nWELLS /\nTSTEP\n1 /", "RPTSCHED TSTEP"),
        ("WELSPECS\nP1 G\n 1 1 1* OIL /\nP2\nG 2 2 1* OIL /\n/\nEND", "WELSPECS END"),
        ("GCONPROD\nFIELD\n ORAT 100 /\n/\nOIL", "GCONPROD OIL"),
        ("FIELD /\nOIL\n/\nWATER", "FIELD OIL WATER"),
        ("TITLE\nGRID\nOIL", "TITLE OIL"),
        ("GRID =======\n  poro -- lower case\n 1 / 2 / a remark\nINIT", "GRID PORO INIT"),
        ("OIL\nSKIP\nGAS\nENDSKIP\nWATER", "OIL WATER"),
        ("SUMMARY\nFOPR\nWOPR\nOIL\n/\nCOFR\nGAS /\n/\nALL\nGOPR\nFIELD\n/", "SUMMARY FOPR WOPR COFR ALL GOPR"),
        ("PYINPUT\nOIL = 1 / 2\nPYEND\nGAS", "PYINPUT GAS"),
        ("END\nanything at all", "END"),
    ],
)
def test_words_in_data_are_not_keywords(text, names):
    pieces = list(scan(text, "file"))
    assert [piece.name for piece in pieces if piece.name] == names.split()
    assert "".join(piece.text for piece in pieces).count("\n") == text.count("\n") + 1


def test_records_have_their_repeats_defaults_and_quotes_resolved():
    (keyword,) = scan("X\n 'A B/--' 2* 2*'Q' -- it's / ignored\n 1.5D2,3 * / rest\n/", "file")
    assert keyword.records == [["A B/--", None, None, "Q", "Q", "1.5D2", "3", None], []]
    assert keyword.number(5) == 150


def test_a_formula_ends_at_its_last_slash():
    (keyword,) = scan("UDQ\n DEFINE FUHALF FOPR / 2 / -- half / of it\n/", "file")
    assert keyword.records == [["DEFINE", "FUHALF", "FOPR", "/", "2"], []]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("OIL\n=====\nWATER\nDIMENS\n 1 1 1 /", "line 2: '=====' is neither"),
        ("DIMENS\n 1 1 1 /\n# units\nFIELD\nSTART\n 1 JAN 2000 /", "line 3: '# units' is neither"),
        ("WELSPECS\n P G 1 1 /\nCOMPDAT\n P 1 1 1 1 /\n/", "line 1: WELSPECS is not closed before COMPDAT"),
        ("DATES\n 1 JAN 2000 /", "DATES is not closed before the end"),
        ("PORO 12*0.2 /\nINIT", "PORO has its data on its own line"),
    ],
)
def test_what_would_swallow_a_keyword_is_refused(text, problem):
    with pytest.raises(UsageError, match=problem):
        keywords(text)


# What follows compares us with OPM's parser.

NAMES = st.sampled_from(["FIELD", "METRIC", "OIL", "GAS", "P1", "PORO", "'A/B'", "'X--Y'", "'TSTEP'"])
NUMBERS = st.sampled_from(["1", "2", "1*"])
TEMPLATES = {
    "RUNSPEC": {"OIL": [], "FIELD": [], "NOHYST": [], "DIMENS": ["###"], "EQLOPTS": ["NN"], "START": ["#N#"]},
    "GRID": {"INIT": [], "PINCH": ["#N"], "MAPUNITS": ["N"], "GRIDUNIT": ["N"], "MULTFLT": "N#", "EQUALS": "N###"},
    "PROPS": {"PVTW": ["####"], "ROCK": ["##"], "SCALECRS": ["N"], "FILLEPS": []},
    "SUMMARY": {"FOPR": [], "TCPU": [], "WOPR": ["N"], "GOPR": ["N"], "BPR": "###", "COFR": "N###", "WOPRL": "N#"},
    "SCHEDULE": {"GRUPTREE": "NN", "GCONPROD": "NN", "WEFAC": "N", "WLIST": "NNN", "TUNING": ["#", "#", "#"]},
}
"""The items of each record, N for a name and # for a number. A list has one pattern for any number of records."""


@st.composite
def decks(draw):
    gaps = st.sampled_from([" ", "\t", "\n", "\n\n  ", " -- GAS / it's\n"])
    remarks = st.sampled_from(["", " -- OIL", " /", " ======"])
    lines = []
    for section, templates in TEMPLATES.items():
        lines.append(section + draw(remarks))
        for name in draw(st.lists(st.sampled_from(list(templates)), max_size=4)):
            lines.append(draw(st.sampled_from([name, name.lower(), f"  {name}"])) + draw(remarks))
            is_list = isinstance(records := templates[name], str)
            for record in [records] * draw(st.integers(0, 2)) if is_list else records:
                items = [draw(NAMES if kind == "N" else NUMBERS) + draw(gaps) for kind in record]
                lines.append(
                    "".join(items) + draw(st.sampled_from(["/", "/ FIELD", "/ -- remark", "/\nSKIP\nWATER /\nENDSKIP"]))
                )
            lines += ["/"] * (is_list + draw(st.integers(0, 1)))
    return "\n".join(lines) + "\n"


def stated_by_opm(keyword):
    def stated(item):
        if item.is_string():
            return item.get_data_list()
        return [f"{value:g}" for value in (item.get_data_list() if item.is_int() else item.get_raw_data_list())]

    records = [
        [value for item in record if len(item) and not item.defaulted for value in stated(item)] for record in keyword
    ]
    return keyword.name, [record for record in records if record]


@pytest.mark.opm
@settings(max_examples=150)
@given(decks())
def test_generated_decks_read_as_in_opm(text):
    ours = [
        (keyword.name, [[item for item in record if item] for record in keyword.records if any(record)])
        for keyword in keywords(text)
    ]
    assert ours == [stated_by_opm(keyword) for keyword in parsed_by_opm(text)]


@pytest.mark.opm
def test_the_table_of_shapes_agrees_with_opm():
    """OPM reads the next keyword after the data that the shape asks for, and not after one slash less."""

    def reads_oil_after(name, data):
        try:
            return "OIL" in [keyword.name for keyword in parsed_by_opm(f"{name}\n{data}OIL\n")]
        except (RuntimeError, ValueError, IndexError):
            return False

    # These open a file or end the input, but for the last two, which OPM takes to have no data and Eclipse does not.
    apart = {"INCLUDE", "IMPORT", "PATHS", "END", "ENDINC", "OUTSOL", "WCONINJ"}
    # OPM 2026.4 lacks these, and knows WAPI only as a summary vector.
    apart |= {"PRCORR", "EOSS", "WECONCMF", "WSEGHEAT", "WSEGPULL", "WAPI"}
    complete = {NO_DATA: "", ONE_RECORD: "/\n", LIST: "/\n"}
    short = {ONE_RECORD: "", LIST: "1* /\n"}
    wrong = [
        name
        for name, shape in SHAPES.items()
        if shape in complete and name not in apart
        if not reads_oil_after(name, complete[shape]) or (shape in short and reads_oil_after(name, short[shape]))
    ]
    assert not wrong, " ".join(wrong)


def test_an_empty_string_is_an_item():
    (keyword,) = keywords("WELSPECS\n P '' \"\" 2*'' ' ' 7 /\n/")
    assert keyword.records[0] == ["P", None, None, None, None, None, "7"]
