import pytest

from jutulgpt.engines.opm.engine import OpmFlow


@pytest.fixture
def flow(settings):
    return OpmFlow(settings)
