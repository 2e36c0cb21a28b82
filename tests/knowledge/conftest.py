import pytest

from jutulgpt.knowledge.embedding import DEFAULT_MODEL, ModelUnavailableError, load_embedder
from jutulgpt.knowledge.library import open_library
from jutulgpt.settings import load_settings


@pytest.fixture
def bare(tmp_path):
    """Settings with no JutulDarcy, no embedding model and an empty cache."""
    return load_settings(cache=tmp_path / "cache", julia_project=tmp_path, embedding_model="none")


@pytest.fixture(scope="session")
def embedder():
    try:
        return load_embedder(DEFAULT_MODEL, load_settings().cache / "knowledge")
    except ModelUnavailableError as reason:
        pytest.skip(str(reason))


@pytest.fixture(scope="session")
def library():
    """The installed JutulDarcy's, from the user's cache."""
    return open_library(load_settings())
