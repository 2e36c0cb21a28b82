import shutil
from pathlib import Path

import pytest

from jutulgpt.engines.jutuldarcy.engine import JutulDarcy
from tests.engines.solving import attempt

SCRIPTS = Path(__file__).parents[3] / "cases" / "scripts"


@pytest.fixture
def scripts():
    return SCRIPTS


@pytest.fixture
def engine(settings):
    return JutulDarcy(settings)


@pytest.fixture
def run(engine, tmp_path):
    """Runs Julia code after the pieces of a small waterflood, which take its first line."""
    shutil.copytree(SCRIPTS / "parts", tmp_path / "parts")

    def run_code(code, **job):
        (tmp_path / "case.jl").write_text(f'include("parts/flood.jl")\n{code}\n')
        return attempt(engine, tmp_path / "case.jl", **job)

    return run_code
