"""Passages on disk, searched by keywords and by meaning. An index is written once and never changed."""

import re
import shutil
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import bm25s
import numpy as np
import Stemmer
from bm25s.stopwords import STOPWORDS_EN_PLUS
from filelock import FileLock
from numpy.typing import NDArray
from pydantic import TypeAdapter

from jutulgpt.engines.protocol import Progress
from jutulgpt.engines.registry import documented_engine
from jutulgpt.knowledge.embedding import Embedder, embed_once
from jutulgpt.knowledge.passages import Passage, spelt_out
from jutulgpt.units.constants import DAY

if TYPE_CHECKING:
    from chromadb.api import ClientAPI

_PASSAGES = TypeAdapter(list[Passage])
_FILLERS = {"use", "using", "want", "need", "like", "please", "possible", "simulator", documented_engine().name}
_STOP_WORDS = {*STOPWORDS_EN_PLUS, *_FILLERS} - {"down", "off", "above", "below", "between"}
_KEYWORD_SHARE = 0.35
_NEIGHBOURS = 150
_KEPT_SECONDS = 14 * DAY


class Index:
    def __init__(
        self,
        folder: Path,
        embedder: Embedder | None,
        collect: Callable[[], list[Passage]],
        progress: Callable[[Progress], None],
    ) -> None:
        """Open the index in a folder, after building it from `collect()` if the folder holds no whole one."""
        self._embedder = embedder
        self._turn = threading.Lock()
        listing = folder / "passages.json"
        # chromadb writes to its files when it opens them, so opening takes the lock too.
        with FileLock(folder.with_suffix(".lock")):
            if not listing.exists():
                _build(folder, embedder, collect(), progress)
            folder.touch()
            self.passages = _PASSAGES.validate_json(listing.read_bytes())
            self._keywords = bm25s.BM25.load(folder / "keywords", show_progress=False)
            self._vectors = _chroma(folder).get_collection("passages", embedding_function=None) if embedder else None

    def scores(self, question: str) -> NDArray[np.float64]:
        """Return how well each passage matches a question, from 0 to 1."""
        words = keywords_in(question)
        by_keywords = self._keywords.get_scores(words) if words else np.zeros(len(self.passages))
        by_keywords = np.asarray(by_keywords / (by_keywords.max() or 1), dtype=np.float64)
        if not self._embedder or not self._vectors:
            return by_keywords
        with self._turn:
            found = self._vectors.query(self._embedder.embed([question]), n_results=_NEIGHBOURS, include=["distances"])
        likeness = np.maximum(1 - np.array((found["distances"] or [[]])[0]), 0)
        by_meaning = np.full(len(self.passages), 0.8 * likeness.min())
        np.maximum.at(by_meaning, [int(key.partition(".")[0]) for key in found["ids"][0]], likeness)
        return np.asarray(_KEYWORD_SHARE * by_keywords + (1 - _KEYWORD_SHARE) * by_meaning / (by_meaning.max() or 1))


def keywords_in(text: str) -> list[str]:
    """Return the stems of a text's words, and of the parts of each name in it."""
    words: list[str] = []
    for word in re.findall(r"\w\w+", text):
        parts = spelt_out(word).lower().split()
        words += [word.lower(), *parts] if len(parts) > 1 else parts
    return list(Stemmer.Stemmer("english").stemWords([word for word in words if word not in _STOP_WORDS]))


def _build(
    folder: Path, embedder: Embedder | None, passages: Sequence[Passage], progress: Callable[[Progress], None]
) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    _remove_unused(folder.parent)
    keywords = bm25s.BM25()
    texts = (f"{passage.title} {passage.title} {passage.aliases} {passage.text}" for passage in passages)
    keywords.index([keywords_in(text) for text in texts], show_progress=False)
    keywords.save(folder / "keywords", show_progress=False)
    if embedder:
        _store_vectors(folder, embedder, passages, progress)
    # Last and by renaming, since it marks the index as whole.
    partial = folder / "passages.partial"
    partial.write_bytes(_PASSAGES.dump_json(list(passages)))
    partial.replace(folder / "passages.json")


def _store_vectors(
    folder: Path, embedder: Embedder, passages: Sequence[Passage], progress: Callable[[Progress], None]
) -> None:
    views = {f"{row}.{n}": view for row, passage in enumerate(passages) for n, view in enumerate(_views(passage))}

    def report(done: int) -> None:
        progress(Progress(stage=f"indexing the documentation, {done} of {len(views)} passages"))

    vectors = embed_once(embedder, list(views.values()), folder.parent, report)
    client = _chroma(folder)
    collection = client.create_collection(
        "passages", configuration={"hnsw": {"space": "cosine", "ef_search": 400}}, embedding_function=None
    )
    keys, step = list(views), client.get_max_batch_size()
    for start in range(0, len(keys), step):
        collection.add(keys[start : start + step], embeddings=vectors[start : start + step])


def _views(passage: Passage) -> list[str]:
    """Return a passage's texts to embed. The model reads prose far better than code, and short texts best."""
    prose = re.sub(r"(?m)^    .*$", "", re.sub(r"(?s)```.*?```", "", passage.text))
    title = spelt_out(passage.title.rpartition(".")[2] if passage.kind == "docstring" else passage.title)
    body = " ".join(spelt_out(prose if passage.kind == "docstring" or len(prose) > 80 else passage.text).split())
    phrases = [group.strip() for group in passage.aliases.split(";") if group.strip()]
    return [f"{title}. {body.replace('`', '')[:600]}", *(f"{title}: {group}" for group in phrases)]


def _chroma(folder: Path) -> "ClientAPI":
    import chromadb
    from chromadb.config import Settings

    # Its settings would otherwise be read from a .env file in the working folder.
    settings = Settings(anonymized_telemetry=False, _env_file=None)
    return chromadb.PersistentClient(folder / "vectors", settings)


def _remove_unused(cache: Path) -> None:
    for folder in cache.glob("index-*/"):
        if folder.is_dir() and time.time() - folder.stat().st_mtime > _KEPT_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
