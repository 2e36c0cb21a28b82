import pytest

from jutulgpt.knowledge.index import Index
from jutulgpt.knowledge.passages import PIECE_LENGTH, Passage, pieces, sections

PASSAGES = [
    Passage(kind="manual", title=title, text=text, source="here", symbols=[])
    for title, text in [("Heat", "Rock warms slowly."), ("Money", "Revenue and costs."), ("Faults", "Slip and throw.")]
]


def open_index(folder, embedder, collect=lambda: PASSAGES):
    return Index(folder / "index-1", embedder, collect, lambda _: None)


def test_meaning_finds_what_keywords_cannot(tmp_path, embedder):
    assert open_index(tmp_path / "a", None).scores("profit").max() == 0
    assert open_index(tmp_path / "b", embedder).scores("profit").argmax() == 1


def test_a_whole_index_is_reused_and_a_broken_off_one_rebuilt(tmp_path):
    open_index(tmp_path, None)
    assert open_index(tmp_path, None, pytest.fail).passages == PASSAGES
    (tmp_path / "index-1" / "passages.json").unlink()
    assert open_index(tmp_path, None, lambda: PASSAGES[:2]).passages == PASSAGES[:2]


def test_a_comment_in_code_is_no_heading():
    found = list(sections("# One\n```julia\n# comment\n```\n## Two\ntext"))
    assert [(line, heading) for line, heading, _ in found[1:]] == [(1, "One"), (5, "Two")]


def test_long_code_is_cut_into_fenced_pieces_and_none_is_lost():
    lines = [f"x{number} = {number}" for number in range(400)]
    cut = [piece for _, piece in pieces("\n".join(["```julia", *lines, "```"]))]
    assert len(cut) > 1
    assert all(piece.count("```") == 2 and len(piece) < 2 * PIECE_LENGTH for piece in cut)
    assert [line for piece in cut for line in piece.split("\n") if "```" not in line] == lines
