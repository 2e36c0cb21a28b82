"""Edited decks, as OPM's own parser reads them before and after."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jutulgpt.engines.decks.cells import CellArrays
from jutulgpt.engines.decks.changes import apply_changes
from jutulgpt.engines.decks.deck import read_deck
from jutulgpt.ledger.edits import Scale
from tests.engines.small_deck import before, write
from tests.formats.opm_parser import parsed_by_opm

pytestmark = pytest.mark.opm
ARRAYS = ("PORO", "PERMX", "PERMY", "PERMZ")
MILLIDARCY = 9.869233e-16


def text_of(deck):
    return "".join(keyword.text for keyword in deck.keywords)


def rock_by_opm(deck):
    from opm.io.ecl_state import EclipseState

    properties = EclipseState(parsed_by_opm(text_of(deck))).field_props()
    return {name: np.array(properties.get_double_array(name)) / (name == "PORO" or MILLIDARCY) for name in ARRAYS}


@st.composite
def boxes(draw):
    """Return a box of the 6 × 1 × 2 grid with some or all of its items defaulted, and its number of cells."""
    spans = [sorted(draw(st.tuples(st.integers(1, count), st.integers(1, count)))) for count in (6, 1, 2)]
    items = [draw(st.sampled_from([edge, None])) for span in spans for edge in span]
    items = draw(st.sampled_from([items, [None] * 6]))
    sizes = [
        (last or count) - (first or 1) + 1
        for first, last, count in zip(items[::2], items[1::2], (6, 1, 2), strict=True)
    ]
    return " ".join(str(item or "1*") for item in items), int(np.prod(sizes)) if any(items) else None


@st.composite
def grid_keywords(draw):
    lines, cells = [], 12
    names, numbers = st.sampled_from(ARRAYS), st.sampled_from(["0.1", "0.25", "0.5"])
    kinds = ["BOX", "ENDBOX", "array", "EQUALS", "MULTIPLY", "ADD", "MINVALUE", "MAXVALUE", "COPY"]
    for kind in draw(st.lists(st.sampled_from(kinds), min_size=1, max_size=6)):
        if kind == "BOX":
            items, count = draw(boxes())
            lines, cells = [*lines, f"BOX\n {items} /"], count or cells
        elif kind == "ENDBOX":
            lines, cells = [*lines, kind], 12
        elif kind == "array":
            lines.append(f"{draw(names)}\n {' '.join(draw(numbers | st.just('1*')) for _ in range(cells))} /")
        else:
            copies = st.sampled_from(["PERMX PERMY", "PERMZ PERMX", "PERMY PERMZ"])
            starts = copies if kind == "COPY" else st.tuples(names, numbers).map(" ".join)
            records = [f" {draw(starts)} {draw(boxes())[0]} /" for _ in range(draw(st.integers(1, 3)))]
            lines += [kind, *records, "/"]
    return "\n".join(lines)


@settings(max_examples=40)
@given(grid_keywords())
def test_rock_edits_change_what_they_name_and_no_more(tmp_path_factory, keywords):
    deck = read_deck(write(tmp_path_factory.getbasetemp() / "rock", before("PROPS", keywords)))
    old = rock_by_opm(deck)
    for name in ARRAYS:
        assert CellArrays(deck).get(name).ravel() == pytest.approx(old[name])
    permeabilities = ARRAYS[1:]
    edits = [
        ({"rock.porosity": Scale(1.5)}, {"PORO": 1.5 * old["PORO"]}),
        ({"rock.porosity": [0.1, 0.3]}, {"PORO": np.repeat([0.1, 0.3], 6)}),
        ({"rock.permeability": Scale([2, 3])}, {n: np.repeat([2, 3], 6) * old[n] for n in permeabilities}),
        ({"rock.permeability": 50 * MILLIDARCY}, {n: 50 * old[n] / old["PERMX"] for n in permeabilities}),
        ({"rock.kv_kh": 0.2}, {"PERMZ": 0.2 * old["PERMX"]}),
    ]
    for change, expected in edits:
        new = rock_by_opm(apply_changes(deck, change)[0])
        for name in ARRAYS:
            assert new[name] == pytest.approx((old | expected)[name]), (change, name)


MORE_WELLS = """WELSPECS\n OUT2 G 4 1 1* OIL /\n/\nCOMPDAT\n OUT2 2* 1 2 OPEN 2* 0.2 /\n/
WCONPROD\n 'OUT*' OPEN ORAT 10 4* 100 /\n/\nWLIST\n '*A' NEW OUT /\n '*B' NEW OUT2 /\n/"""
PRODUCERS = st.sampled_from(["OUT", "OUT2", "'OUT*'", "'*A'", "'*B'"])
RATES = st.integers(1, 9)
EVENTS = st.one_of(
    st.builds(
        "WCONPROD\n {} OPEN ORAT {} 4* 100 /\n {} OPEN ORAT {} 4* 90 /\n/".format, PRODUCERS, RATES, PRODUCERS, RATES
    ),
    st.builds("WELTARG\n {} {} {} /\n/".format, PRODUCERS, st.sampled_from(["ORAT", "WRAT", "BHP"]), RATES),
    st.builds("WTMULT\n {} ORAT 0.{} /\n/".format, PRODUCERS, RATES),
    st.builds(
        "WLIST\n {} {} {} /\n/".format,
        st.sampled_from(["'*A'", "'*B'"]),
        st.sampled_from(["NEW", "ADD"]),
        st.sampled_from(["OUT", "OUT2", "'OUT*'"]),
    ),
    st.just("WLIST\n '*A' ADD 'OUT*' /\n '*B' MOV OUT /\n/"),
    st.just("WLIST\n '*B' ADD 'OUT*' /\n '*B' DEL OUT /\n/"),
    st.just("TSTEP\n 1 /"),
)


def targets_by_opm(deck):
    from opm.io.ecl_state import EclipseState
    from opm.io.schedule import Schedule

    parsed = parsed_by_opm(text_of(deck))
    schedule = Schedule(parsed, EclipseState(parsed))
    return {
        (well, step, name): value
        for well in ("OUT", "OUT2")
        for step in range(len(schedule.reportsteps) - 1)
        for name, value in schedule.get_production_properties(well, step).items()
    }


@settings(max_examples=40)
@given(st.lists(EVENTS, min_size=2, max_size=8))
def test_a_factor_on_a_rate_follows_lists_patterns_and_later_targets(tmp_path_factory, events):
    edits = (
        ("3 2 1 3 /", "3 2 1 3 6* 2 2 /"),
        before("TSTEP", MORE_WELLS),
        before("END", "\n".join(events) + "\nTSTEP\n 1 /"),
    )
    deck = read_deck(write(tmp_path_factory.getbasetemp() / "wells", *edits))
    old = targets_by_opm(deck)
    expected = {key: value * (3 if (key[0], key[2]) == ("OUT", "oil_rate") else 1) for key, value in old.items()}
    assert targets_by_opm(apply_changes(deck, {"wells.OUT.rate": Scale(3)})[0]) == pytest.approx(expected)
