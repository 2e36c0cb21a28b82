"""Tests that need a simulator run wherever it is installed, and are skipped with the reason elsewhere."""

import functools
import shutil
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from jutulgpt.settings import load_settings
from tests.scripted import Scripted

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]


@functools.cache
def missing(need):
    if need == "julia":
        return None if load_settings().julia or shutil.which("julia") else "Julia is not on PATH"
    from jutulgpt.engines.registry import engine_named

    unmet = [item for item in engine_named(need, load_settings()).requirements() if not item.met]
    return f"{need} is not installed: {unmet[0].name}: {unmet[0].detail}" if unmet else None


def pytest_runtest_setup(item):
    for need in ("jutuldarcy", "opm", "julia"):
        if item.get_closest_marker(need) and (reason := missing(need)):
            pytest.skip(reason)


@pytest.fixture(scope="session", autouse=True)
def own_record(tmp_path_factory):
    """The tests' runs stay out of the developer's own record."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUTULGPT_OWN_RECORD", str(tmp_path_factory.mktemp("own")))
        yield


@pytest.fixture
def settings(tmp_path):
    return load_settings(out=tmp_path / "runs", model="none")


@pytest.fixture(scope="session")
def decks():
    folder = ROOT.parent / "shared" / "decks"
    if not folder.is_dir():
        pytest.skip("the SPE decks are not beside this checkout, in ../shared/decks")
    return folder


@pytest.fixture
def server(monkeypatch, tmp_path, no_configured_model):
    """The scripted model, which `compatible:scripted` reaches, with runs going to a folder of the test's own."""
    with Scripted() as scripted:
        monkeypatch.setenv("JUTULGPT_MODEL", "compatible:scripted")
        monkeypatch.setenv("JUTULGPT_BASE_URL", f"{scripted.address}/v1")
        monkeypatch.setenv("JUTULGPT_OUT", str(tmp_path / "runs"))
        yield scripted


@pytest.fixture(autouse=True)
def no_configured_model(monkeypatch):
    """A developer's own model and its bill stay out of the tests."""
    monkeypatch.setenv("JUTULGPT_MODEL", "none")
