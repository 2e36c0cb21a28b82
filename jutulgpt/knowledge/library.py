"""The installed simulator's documentation and our notes, ready to be searched. The index builds itself."""

import difflib
import hashlib
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from jutulgpt.engines.protocol import Progress
from jutulgpt.engines.registry import documented_engine
from jutulgpt.errors import UsageError
from jutulgpt.knowledge.catalogue import Catalogue, Symbol, load_catalogue
from jutulgpt.knowledge.embedding import Embedder, ModelUnavailableError, load_embedder
from jutulgpt.knowledge.index import Index
from jutulgpt.knowledge.installed import installed_passages
from jutulgpt.knowledge.notes import note_files, read_notes
from jutulgpt.knowledge.passages import Passage
from jutulgpt.knowledge.ranking import rank
from jutulgpt.limits import MAX_QUESTION_LENGTH
from jutulgpt.settings import Settings

_MAX_SOURCE_LINES = 400
_INDEXERS = ("passages.py", "notes.py", "installed.py", "index.py")
_open_indexes: dict[Path, Index] = {}


class Library:
    def __init__(self, settings: Settings, progress: Callable[[Progress], None]) -> None:
        self._settings, self._progress = settings, progress
        self._cache = settings.cache / "knowledge"
        engine = documented_engine()
        documentation = engine.load(settings).documentation()
        assert documentation is not None
        self._title, self._documentation, self._shortfall = engine.title, documentation, documentation.shortfall
        self._state = None if self._shortfall else documentation.state()

    @property
    def caveats(self) -> list[str]:
        """What a reader of the results must know."""
        caveats = []
        if self._shortfall:
            caveats.append(f"{self._title} is not installed, so only JutulGPT's notes were searched. {self._shortfall}")
        if isinstance(self._embedder, str):
            caveats.append(f"Only keywords were matched, since {self._embedder}.")
        return caveats

    def search(self, question: str, limit: int = 8) -> list[Passage]:
        """Return the passages that best answer a question, best first and one for each symbol."""
        if not question.strip():
            raise UsageError("The question is empty.")
        if len(question) > MAX_QUESTION_LENGTH:
            raise UsageError(f"The question has {len(question):,} characters; the limit is {MAX_QUESTION_LENGTH:,}.")
        question = question.encode(errors="replace").decode()
        return rank(question, self._index.passages, self._index.scores(question), limit)

    def symbol(self, name: str) -> Symbol:
        """Return a symbol with its docstring and real signatures. `name` may be qualified by its module."""
        if self._shortfall:
            raise UsageError(f"{self._title} is not installed, so {name} cannot be looked up. {self._shortfall}")
        module, _, bare = name.strip().strip("`").rpartition(".")
        qualified = (symbol for symbol in self.catalogue.symbols if (symbol.module, symbol.name) == (module, bare))
        if found := next(qualified, self.symbols.get(bare)):
            return found
        nearest = difflib.get_close_matches(bare, self.symbols)
        hint = f" The nearest names are {', '.join(nearest)}." if nearest else ""
        raise UsageError(f"The installed simulator has no {name}.{hint}")

    def source_code(self, name: str) -> str:
        """Return each definition under its citation. Past a few hundred lines, only the citations are given."""
        symbol = self.symbol(name)
        parts, room = [], _MAX_SOURCE_LINES
        for file, first, last in dict.fromkeys((each.file, each.line, each.last_line) for each in symbol.methods):
            parts.append(f"# {self.catalogue.cite(file, first)}")
            if room > 0 and Path(file).is_file():
                parts += Path(file).read_text(encoding="utf-8").split("\n")[first - 1 : last]
                room -= last - first + 1
        return "\n".join(parts) or f"# {symbol.spelling} has no methods in the packages that are loaded."

    @cached_property
    def catalogue(self) -> Catalogue:
        if self._state is None:
            return Catalogue()
        file, reading = self._cache / f"catalogue-{self._state}.json", f"reading {self._title}'s docstrings"
        return load_catalogue(self._documentation, file, lambda: self._progress(Progress(stage=reading)))

    @cached_property
    def symbols(self) -> dict[str, Symbol]:
        return self.catalogue.by_name()

    @cached_property
    def _embedder(self) -> Embedder | str:
        """The model, or the reason why there is none."""
        if self._settings.embedding_model == "none":
            return "the setting embedding_model is `none`"
        try:
            return load_embedder(self._settings.embedding_model, self._cache)
        except ModelUnavailableError as reason:
            return str(reason)

    @cached_property
    def _index(self) -> Index:
        if self._shortfall and not self._settings.use_notes:
            raise UsageError(f"There is nothing to search without {self._title} and the notes. {self._shortfall}")
        embedder = None if isinstance(self._embedder, str) else self._embedder
        files = [Path(__file__).with_name(name) for name in _INDEXERS]
        files += note_files() if self._settings.use_notes else []
        identity = repr([self._state, embedder and embedder.name, [file.read_bytes() for file in files]])
        folder = self._cache / f"index-{hashlib.sha256(identity.encode()).hexdigest()[:16]}"
        if folder not in _open_indexes:
            try:
                _open_indexes[folder] = Index(folder, embedder, self._passages, self._progress)
            except OSError as error:
                fix = "Delete it, or set JUTULGPT_CACHE to a folder that you can write to."
                raise UsageError(f"The index in {self._cache} cannot be used: {error.strerror}. {fix}") from error
        return _open_indexes[folder]

    def _passages(self) -> list[Passage]:
        return (read_notes() if self._settings.use_notes else []) + installed_passages(self.catalogue)


def open_library(settings: Settings, progress: Callable[[Progress], None] | None = None) -> Library:
    return Library(settings, progress or (lambda _: None))
