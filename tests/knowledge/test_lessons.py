import json

import pytest
from click.testing import CliRunner

from jutulgpt.errors import UsageError
from jutulgpt.interfaces.cli import cli
from jutulgpt.knowledge.lessons import Lessons
from jutulgpt.settings import load_settings

ERROR = "model.jl:12: `setup_well` has no keyword `perforations`."
FIX = "# Fix\n- setup_well(domain, perforations = cells)\n+ setup_well(domain, cells)"


@pytest.fixture
def lessons(tmp_path, monkeypatch):
    monkeypatch.setenv("JUTULGPT_LESSONS", str(tmp_path / "lessons"))
    return Lessons(load_settings())


def test_a_lesson_is_recalled_by_its_error_from_another_file_and_line(lessons):
    lesson = lessons.add(ERROR, FIX)
    lessons.add("BoundsError: attempt to access 3-element Vector at index [4]", "Count the phases.")
    assert lessons.recall(ERROR.replace("model.jl:12", "flood.jl:7")) == [lesson]
    assert lessons.recall("model.jl:12: `reservoir_domain` has no keyword `perforations`.") == []
    assert lessons.recall("") == []


def test_a_later_fix_replaces_the_earlier(lessons):
    lessons.add(ERROR, "old")
    lessons.add(ERROR.replace("12", "13"), "new")
    assert [lesson.fix for lesson in lessons.all()] == ["new"]


def test_an_edited_lesson_is_read_and_a_broken_one_named(lessons):
    file = lessons.folder / f"{lessons.add(ERROR, 'old').name}.md"
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"old", b"edited").replace(b"\n", b" \r\n"))
    (lessons.folder / "broken.md").write_text("no headings")
    (lesson,), (problem,) = lessons.read()
    assert lesson.fix == "edited"
    assert "broken.md" in problem


def test_the_command_lists_and_deletes(lessons):
    lesson = lessons.add(ERROR, FIX)
    assert json.loads(CliRunner().invoke(cli, ["lessons", "--json"]).stdout)["lessons"] == [lesson.model_dump()]
    assert CliRunner().invoke(cli, ["lessons", "--delete", lesson.name]).exit_code == 0
    assert list(lessons.folder.iterdir()) == []


def test_only_a_lesson_can_be_deleted(lessons, tmp_path):
    lessons.add(ERROR, FIX)
    (tmp_path / "mine.md").write_text("# Error\n\na\n\n# Fix\n\nb")
    with pytest.raises(UsageError, match="no lesson"):
        lessons.delete("../mine")
    assert (tmp_path / "mine.md").exists()
