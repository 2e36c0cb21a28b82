"""Text files as Windows and spreadsheets save them."""

import codecs

import pytest

from jutulgpt.agent.inputs import file_tasks
from jutulgpt.errors import UsageError, read_text

TEXTS = ["80 °C", "µ = 5 cP", "Inject 100 m³/day\ninto Brønn Å – 10 × 10 m², ±½ ‰.\n"]
SAVED = {
    "UTF-8": lambda text: text.encode(),
    "UTF-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "ANSI": lambda text: text.encode("cp1252"),
    "UTF-16 LE": lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
    "UTF-16 BE": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
}


@pytest.mark.parametrize("form", SAVED)
@pytest.mark.parametrize("text", TEXTS)
def test_each_of_notepads_encodings_gives_the_same_request(tmp_path, settings, form, text):
    (path := tmp_path / "request.txt").write_bytes(SAVED[form](text.replace("\n", "\r\n")))
    assert file_tasks(str(path), settings)[0].text == text.strip()


def test_a_byte_that_windows_does_not_define_is_kept_apart(tmp_path):
    (path := tmp_path / "deck.inc").write_bytes(b"-- \x81\xb0\nPORO\n")
    assert read_text(path, 100) == "-- \x81°\nPORO\n"


@pytest.mark.parametrize("content", [b"PK\x03\x04\x14\x00\x06\x00", "80 °C".encode("utf-16-le")])
def test_what_is_not_text_is_named(tmp_path, content):
    (path := tmp_path / "wells.csv").write_bytes(content)
    with pytest.raises(UsageError, match="binary file, or UTF-16"):
        read_text(path, 100)
