"""Text to unit vectors. The default model runs through ONNX, which spares users PyTorch."""

import functools
import hashlib
import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from jutulgpt.errors import UsageError

Vectors = NDArray[np.float32]

DEFAULT_MODEL = "all-MiniLM-L6-v2"
_ONNX_EXPORT = "Xenova/all-MiniLM-L6-v2"
_MAX_TOKENS = 256
_RETRY_SECONDS = 3600
_BATCH = 16


class ModelUnavailableError(Exception):
    """The model is not on this machine and could not be downloaded."""


class Embedder(Protocol):
    name: str

    def embed(self, texts: Sequence[str]) -> Vectors: ...


class OnnxEmbedder:
    name = DEFAULT_MODEL

    def __init__(self, cache: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        self._tokenizer = Tokenizer.from_file(_model_file("tokenizer.json", cache))
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        self._tokenizer.enable_padding()
        options = onnxruntime.SessionOptions()
        # Spinning threads would take cores from a simulation that runs beside the search.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        weights = _model_file("onnx/model.onnx", cache)
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])

    def embed(self, texts: Sequence[str]) -> Vectors:
        encoded = self._tokenizer.encode_batch(list(texts))
        tokens = np.array([text.ids for text in encoded], dtype=np.int64)
        mask = np.array([text.attention_mask for text in encoded], dtype=np.int64)
        inputs = {"input_ids": tokens, "attention_mask": mask, "token_type_ids": np.zeros_like(tokens)}
        sums = (self._session.run(None, inputs)[0] * mask[..., None]).sum(axis=1)
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True), dtype=np.float32)


class TorchEmbedder:
    def __init__(self, name: str) -> None:
        try:
            from sentence_transformers import SentenceTransformer
        except ImportError as error:
            fix = "Run `pip install 'jutulgpt[embeddings]'`."
            raise UsageError(f"The embedding model {name} needs sentence-transformers. {fix}") from error
        self.name = name
        try:
            self._model = SentenceTransformer(name)
        except OSError as error:
            raise ModelUnavailableError(f"{name} could not be loaded") from error

    def embed(self, texts: Sequence[str]) -> Vectors:
        vectors = self._model.encode(list(texts), normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(vectors, dtype=np.float32)


@functools.cache
def load_embedder(name: str, cache: Path) -> Embedder:
    return OnnxEmbedder(cache) if name.removeprefix("sentence-transformers/") == DEFAULT_MODEL else TorchEmbedder(name)


def embed_once(embedder: Embedder, texts: Sequence[str], cache: Path, done: Callable[[int], None]) -> Vectors:
    """Return the texts' vectors. They are cached by content, so that a later build embeds only what is new."""
    keys = {text: hashlib.sha256(f"{embedder.name}\n{text}".encode()).digest() for text in texts}
    with closing(sqlite3.connect(cache / "vectors.sqlite", timeout=60)) as store:
        store.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
        known = dict(store.execute("SELECT key, vector FROM vectors"))
        # Texts of like length need little padding.
        missing = sorted((text for text, key in keys.items() if key not in known), key=len)
        for start in range(0, len(missing), _BATCH):
            done(len(keys) - len(missing) + start)
            batch = missing[start : start + _BATCH]
            new = {keys[text]: vector.tobytes() for text, vector in zip(batch, embedder.embed(batch), strict=True)}
            with store:
                store.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", new.items())
            known |= new
    return np.array([np.frombuffer(known[keys[text]], dtype=np.float32) for text in texts])


def _model_file(name: str, cache: Path) -> str:
    """Return the path of one of the model's files. A download that failed is tried again only after an hour."""
    from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache

    if isinstance(path := try_to_load_from_cache(_ONNX_EXPORT, name), str):
        return path
    failure, message = cache / "download-failed", f"{_ONNX_EXPORT} could not be downloaded from Hugging Face"
    if failure.exists() and time.time() - failure.stat().st_mtime < _RETRY_SECONDS:
        raise ModelUnavailableError(message)
    constants.HF_HUB_DISABLE_TELEMETRY = True
    try:
        return str(hf_hub_download(_ONNX_EXPORT, name))
    except Exception as error:  # The hub's HTTP client changes between releases, and its errors with it.
        cache.mkdir(parents=True, exist_ok=True)
        failure.touch()
        raise ModelUnavailableError(message) from error
