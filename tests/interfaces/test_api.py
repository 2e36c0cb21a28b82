import asyncio

import pytest
from matplotlib.figure import Figure

from jutulgpt.errors import UsageError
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


def test_a_file_that_cannot_be_linted_is_refused_and_not_passed(tmp_path):
    (deck := tmp_path / "CASE.DATA").write_text("RUNSPEC")
    with pytest.raises(UsageError, match="is not a Julia script"):
        api.lint(deck)


def test_the_ledgers_table_gives_each_values_evidence(tmp_path):
    (run,) = api.run(prompt=SMALL, set={"rock.porosity": 0.3}, dry_run=True, out=tmp_path)
    table = api.ledger(run)
    assert list(table.columns) == ["value", "unit", "source", "evidence", "role", "shown_in"]
    assert table.loc["rock.porosity", "evidence"] == "--set rock.porosity=0.3"


def test_ctrl_c_reaches_the_caller_of_a_study_that_finishes_anyway(tmp_path, monkeypatch):
    (run,) = api.run(prompt=SMALL, dry_run=True, out=tmp_path)
    monkeypatch.setattr("jutulgpt.studies.study.perform", lambda name, run, options, context: context.cancel.set())
    with pytest.raises(KeyboardInterrupt):
        api.refine(run)
