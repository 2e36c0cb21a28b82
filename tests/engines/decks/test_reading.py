import re
import shutil

import pytest

from jutulgpt.engines.decks.deck import read_deck
from jutulgpt.engines.decks.ledger import deck_ledger
from jutulgpt.engines.decks.program import EclipseDeck
from jutulgpt.engines.decks.schedule import read_schedule
from jutulgpt.errors import UsageError
from tests.engines import small_deck
from tests.engines.small_deck import before, line_of, write

POROSITY = "PORO\n  12*0.2 /"


def including(name):
    return POROSITY, f"INCLUDE\n  {name} /"


def contents(path):
    return [(keyword.name, keyword.records) for keyword in read_deck(path).keywords if keyword.name != "TITLE"]


def test_keywords_know_their_file_line_and_section(tmp_path):
    path = write(tmp_path, including("'rock/poro.inc'"))
    (tmp_path / "rock").mkdir()
    (tmp_path / "rock/poro.inc").write_text(f"-- porosity\n\n{POROSITY}")
    deck = read_deck(path)
    assert (deck.last("PORO").place, deck.last("PORO").section) == ("rock/poro.inc:3", "GRID")
    assert deck.last("PERMX").place == f"SMALL.DATA:{line_of(path, 'PERMX')}"


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text.removeprefix("-- Water pushes oil along two layers.\n"),
        lambda text: text.replace(" ", "\t"),
        lambda text: re.sub(r"(?m)^[A-Z]+$", lambda word: word[0].lower(), text),
        lambda text: text.replace("\n", "  \n\n"),
    ],
)
def test_the_way_a_deck_is_saved_changes_nothing(tmp_path, saved):
    (other := tmp_path / "réservoir nord.DATA").write_bytes(saved(small_deck.TEXT).encode())
    assert contents(other) == contents(write(tmp_path))


def test_a_copy_stands_alone(tmp_path):
    aliases = before("GRID", f"PATHS\n 'LIB' '{tmp_path}/librairie géo' /\n/")
    path = write(
        tmp_path / "own/model", aliases, including("'$LIB\\poro.inc'"), ("PERMX\n  6*300 6*100 /", "INCLUDE\n ../k /")
    )
    (tmp_path / "librairie géo").mkdir()
    (tmp_path / "librairie géo/poro.inc").write_text(POROSITY)
    (tmp_path / "own/k").write_text("PERMX\n  6*300 6*100 /\nENDINC\nnot read")
    original = read_deck(path)
    copy = EclipseDeck(path).copy(tmp_path / "copy")
    shutil.rmtree(tmp_path / "own")
    shutil.rmtree(tmp_path / "librairie géo")
    copied = read_deck(copy)
    assert [(k.name, k.line, k.records) for k in copied.keywords] == [
        (k.name, k.line, k.records) for k in original.keywords
    ]
    assert all(file.is_relative_to(tmp_path / "copy") for file in copied.files.values())
    assert str(tmp_path) not in copy.read_text()


def test_comments_that_are_not_utf8_are_read_and_copied(tmp_path):
    (path := tmp_path / "OLD.DATA").write_bytes(small_deck.TEXT.replace("Water", "Bl\xe5 \xb0 water").encode("latin-1"))
    assert contents(path) == contents(write(tmp_path))
    assert EclipseDeck(path).copy(tmp_path / "copy").read_bytes() == path.read_bytes()


@pytest.mark.parametrize(("encoding", "cause"), [("latin-1", "line 59: .* not UTF-8"), ("utf-16", "UTF-16")])
def test_data_that_is_not_utf8_is_refused(tmp_path, encoding, cause):
    (path := tmp_path / "OLD.DATA").write_bytes(small_deck.TEXT.replace("'IN'", "'\xd8ST'").encode(encoding))
    with pytest.raises(UsageError, match=cause):
        read_deck(path)


def test_a_copy_never_overwrites_the_deck(tmp_path):
    with pytest.raises(UsageError, match="overwrite"):
        EclipseDeck(write(tmp_path)).copy(tmp_path)


@pytest.mark.parametrize(
    ("replacement", "keyword", "problem"),
    [
        (including("'gone.inc'"), "INCLUDE", "not a file"),
        (including("'SMALL.DATA'"), "INCLUDE", "includes itself"),
        (("1500 150 1600 /", "1500 150 1600"), "EQUIL", "not closed"),
        (("6 1 2 /", "6000 6000 2 /"), "DIMENS", "5,000,000"),
        (("12*0.2", "999999999999*0.2"), "PORO", "limit"),
        (("12*0.2", "13*0.2"), "PORO", "13 values for 12 cells"),
        (("12*0.2", "12*O.2"), "PORO", "where a number belongs"),
        (("4*50", "30000*1"), "TSTEP", "20,000"),
        (("4*50", "50 -1"), "TSTEP", "forward"),
        (("1 'MAR'", "31 'FEB'"), "START", "no date"),
        (("'G' 6 1", "'G' 7 1"), "WELSPECS", "OUT outside the grid, at i = 7"),
        (("150 5e-5", "150,5 5e-5"), "ROCK", "decimal comma"),
    ],
)
def test_faults_name_the_file_line_and_keyword(tmp_path, replacement, keyword, problem):
    path = write(tmp_path, replacement)
    with pytest.raises(UsageError, match=f"SMALL.DATA, line {line_of(path, keyword)}: {keyword} .*{problem}"):
        deck_ledger(read_deck(path))


def test_the_schedule_follows_dates_patterns_and_later_keywords(tmp_path):
    later = """DATES\n 1 JLY 2031 /\n/\nWELTARG\n 'O*' BHP 130 /\n/\nWELOPEN\n IN SHUT /\n/
ACTIONX\n A /\n FPR < 1 /\n/\nWELOPEN\n OUT SHUT /\n/\nENDACTIO\nDATES\n 1 JUL 2031 '12:00:00' /\n/"""
    schedule = read_schedule(read_deck(write(tmp_path, before("END", later))))
    assert [time / 86400 for time in schedule.times] == [50, 100, 150, 200, 487, 487.5]
    last = schedule.stages[5]
    assert (last["OUT"].values["bhp"].value, last["OUT"].is_open, last["IN"].is_open) == (130e5, True, False)
