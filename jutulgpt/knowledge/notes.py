"""Our own notes: in docs_index/, each `##` section is one topic."""

import re
from pathlib import Path

from jutulgpt import bundled
from jutulgpt.knowledge.passages import Passage, sections

_NOTE = re.compile(r"\s*Symbols:(?P<symbols>.*)\nWords:(?P<words>.*?)\n\n(?P<text>.+)", re.DOTALL)


def note_files() -> list[Path]:
    return sorted(bundled.NOTES.glob("*.md"))


def read_notes() -> list[Passage]:
    notes = []
    for file in note_files():
        for line, title, body in sections(file.read_text(encoding="utf-8")):
            if not body.strip():
                continue
            if not (parts := _NOTE.match(body)):
                raise ValueError(f"{file}:{line}: a note starts with a `Symbols:` line and a `Words:` line.")
            note = Passage(
                kind="note",
                title=title,
                text=parts["text"].strip(),
                source=f"JutulGPT docs_index/{file.name}:{line}",
                symbols=re.findall(r"[\w@!]+", parts["symbols"]),
                aliases=" ".join(parts["words"].split()),
                weight=1.1,
            )
            notes.append(note)
    return notes
