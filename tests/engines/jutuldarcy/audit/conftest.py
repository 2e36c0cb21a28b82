"""A test that takes `engine` runs twice: on its recordings, and on the real simulator, which must still match them.

A test that is itself marked `jutuldarcy` is about Julia's side, and runs only on the real simulator.
"""

import shutil
from pathlib import Path

import pytest

from jutulgpt.engines.jutuldarcy.engine import JutulDarcy
from tests.engines.jutuldarcy.audit.recordings import Archive, Recorded, Replayed
from tests.engines.solving import attempt

SCRIPTS = Path(__file__).parents[3] / "cases" / "scripts"


def pytest_addoption(parser):
    parser.addoption("--renew-recordings", action="store_true", help="record the tracer's messages on JutulDarcy again")


def pytest_generate_tests(metafunc):
    if "engine" in metafunc.fixturenames and not metafunc.definition.get_closest_marker("jutuldarcy"):
        still_current = pytest.param("still_current", marks=pytest.mark.jutuldarcy)
        is_renewing = metafunc.config.getoption("renew_recordings", False)
        metafunc.parametrize("engine", [still_current] if is_renewing else ["replayed", still_current], indirect=True)


@pytest.fixture(scope="session")
def archive(pytestconfig):
    """The recordings. A renewal of the whole folder also drops those that no test uses any more."""
    archive, is_renewing = Archive(), pytestconfig.getoption("renew_recordings", False)
    is_whole = not pytestconfig.option.keyword and all(Path(path).is_dir() for path in pytestconfig.args)
    if is_renewing and is_whole:
        archive.lines.clear()
    yield archive
    if is_renewing and archive.lines:
        archive.save()


@pytest.fixture
def scripts():
    return SCRIPTS


@pytest.fixture
def engine(request, settings, archive):
    match getattr(request, "param", None):
        case "replayed":
            return Replayed(archive)
        case "still_current":
            return Recorded(settings, archive, renew=request.config.getoption("renew_recordings", False))
    return JutulDarcy(settings)


@pytest.fixture
def run(engine, tmp_path):
    """Runs Julia code after the pieces of a small waterflood, which take its first line."""
    shutil.copytree(SCRIPTS / "parts", tmp_path / "parts")

    def run_code(code, **job):
        (tmp_path / "case.jl").write_text(f'include("parts/flood.jl")\n{code}\n')
        return attempt(engine, tmp_path / "case.jl", **job)

    return run_code
