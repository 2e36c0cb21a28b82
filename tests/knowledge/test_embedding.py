import numpy as np
import pytest

from jutulgpt.knowledge.embedding import DEFAULT_MODEL, TorchEmbedder, embed_once

TEXTS = ["A producer on bottom-hole pressure.", "setup_well(domain, cells; dir = :x)", "CO₂ in brine. " * 200]


def test_onnx_gives_the_vectors_of_sentence_transformers(embedder):
    pytest.importorskip("sentence_transformers")
    expected = TorchEmbedder(f"sentence-transformers/{DEFAULT_MODEL}").embed(TEXTS)
    np.testing.assert_allclose(embedder.embed(TEXTS), expected, atol=1e-5)


def test_each_text_is_embedded_once(tmp_path, embedder):
    class Counting:
        name, seen = embedder.name, []

        def embed(self, texts):
            self.seen += texts
            return embedder.embed(texts)

    counting = Counting()
    embed_once(counting, TEXTS[:2], tmp_path, lambda _: None)
    vectors = embed_once(counting, TEXTS[::-1], tmp_path, lambda _: None)
    assert sorted(counting.seen) == sorted(TEXTS)
    np.testing.assert_allclose(vectors, embedder.embed(TEXTS[::-1]), atol=1e-5)
