"""Fixes that worked, each in a Markdown file that users can read, edit and delete."""

import difflib
import hashlib
import re
import textwrap

from pydantic import BaseModel

from jutulgpt.errors import UsageError, read_text
from jutulgpt.limits import MAX_REQUEST_BYTES
from jutulgpt.settings import Settings

_MAX_ERROR, _MAX_FIX = 2_000, 8_000
_ALIKE = 0.75
_LESSON = re.compile(r"# Error\n(?P<error>.*?)^# Fix\n(?P<fix>.*)", re.DOTALL | re.MULTILINE)
_PLACE = re.compile(r"\S+\.jl\b\S*")
_WORD = re.compile(r"\b[^\W\d]\w*!?")


class Lesson(BaseModel):
    name: str
    error: str
    fix: str


class Lessons:
    def __init__(self, settings: Settings) -> None:
        self.folder = settings.lessons.expanduser()

    def add(self, error: str, fix: str) -> Lesson:
        """Store a lesson. A later fix for the same error takes the place of the earlier."""
        error, fix = error.strip()[:_MAX_ERROR], fix.strip()[:_MAX_FIX]
        if not (words := _words(error)) or not fix:
            raise UsageError("A lesson needs both an error and its fix.")
        start = re.sub(r"[^a-z0-9]+", "-", " ".join(words).lower())[:40].strip("-") or "lesson"
        name = f"{start}-{hashlib.sha256(repr(words).encode()).hexdigest()[:8]}"
        # Indented, the texts show as code and cannot be taken for the headings.
        text = f"# Error\n\n{textwrap.indent(error, '    ')}\n\n# Fix\n\n{textwrap.indent(fix, '    ')}\n"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            (self.folder / f"{name}.md").write_text(text, encoding="utf-8", errors="replace")
        except OSError as problem:
            raise UsageError(f"Cannot store a lesson in {self.folder}: {problem.strerror}.") from problem
        return Lesson(name=name, error=error, fix=fix)

    def all(self) -> list[Lesson]:
        return self.read()[0]

    def read(self) -> tuple[list[Lesson], list[str]]:
        """Return the lessons, and what is wrong with each file that is not one."""
        lessons, problems = [], []
        for file in sorted(self.folder.glob("*.md")):
            try:
                text = re.sub(r"(?m)^(# \w+)[ \t]+$", r"\1", read_text(file, MAX_REQUEST_BYTES))
            except UsageError as problem:
                problems.append(str(problem))
                continue
            if parts := _LESSON.search(text):
                error, fix = (textwrap.dedent(parts[part]).strip() for part in ("error", "fix"))
                lessons.append(Lesson(name=file.stem, error=error, fix=fix))
            else:
                problems.append(f"{file} is not used: it lacks the heading `# Error` or `# Fix`.")
        return lessons, problems

    def recall(self, error: str, limit: int = 3) -> list[Lesson]:
        """Return the lessons whose errors read most like this one, whatever the file, line and numbers."""
        words = _words(error.strip()[:_MAX_ERROR])
        alike = [(_likeness(words, _words(lesson.error)), lesson) for lesson in self.all()]
        return [lesson for likeness, lesson in sorted(alike, key=lambda pair: -pair[0]) if likeness >= _ALIKE][:limit]

    def delete(self, name: str) -> None:
        if name not in {lesson.name for lesson in self.all()}:
            raise UsageError(f"There is no lesson named {name}. `jutulgpt lessons` lists them.")
        (self.folder / f"{name}.md").unlink()


def _words(error: str) -> list[str]:
    return _WORD.findall(_PLACE.sub("", error))


def _likeness(first: list[str], second: list[str]) -> float:
    """Return how alike two errors read, from 0 to 1. Errors that have names from the code must share one."""
    names = [{word for word in words if "_" in word or word[1:] != word[1:].lower()} for words in (first, second)]
    names = [{name for name in found if not name.endswith("Error")} for found in names]
    if any(names) and not names[0] & names[1]:
        return 0.0
    return difflib.SequenceMatcher(None, first, second, autojunk=False).ratio()
