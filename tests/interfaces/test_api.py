import asyncio

import pytest
from matplotlib.figure import Figure

from jutulgpt.interfaces import api
from tests.commands import SMALL


@pytest.mark.opm
def test_the_api_works_inside_a_running_event_loop(tmp_path):
    async def cell():
        return api.run(prompt=SMALL, set={"fluid.oil.viscosity": 0.009}, engine="opm", out=tmp_path)

    (run,) = asyncio.run(cell())
    assert api.results([run]).loc[0, "verdict"] == "valid"
    assert api.ledger(run.folder).loc["fluid.oil.viscosity", "value"] == 0.009
    assert len(api.wells(run)) == 2 * len(run.result.times)
    assert {type(figure) for figure in api.figures(run).values()} == {Figure}
