import pytest

from jutulgpt.interfaces import api
from jutulgpt.studies.unknowns import unknowns
from tests.conftest import ROOT
from tests.studies.flooded import flooded_row


@pytest.mark.opm
def test_absences_are_varied_and_what_the_user_gave_is_not(tmp_path):
    run = flooded_row(tmp_path)
    assert not {unknown.entry.key for unknown in unknowns(run)} & {e.key for e in run.ledger if e.source == "user"}
    found = api.impact(run, keys=["boundaries.s", "boundaries.top", "curves.entry"])
    assert [effect.key for effect in found.ranking] == ["boundaries.sides", "curves.entry_pressure"]
    assert [value.key for value in found.not_varied] == ["boundaries.top"]
    assert found.summary[0].startswith("Of 3 values") and (found.report.with_suffix("") / "tornado.png").exists()


@pytest.mark.jutuldarcy
def test_the_inherited_fluid_decides_a_script_that_reads_as_fully_specified(tmp_path):
    (run,) = api.run(ROOT / "tests" / "cases" / "scripts" / "fully_specified.jl", out=tmp_path)
    found = api.impact(run)
    assert all(effect.key.startswith("fluid.") and effect.source == "inherited" for effect in found.ranking[:2])
    assert "that you did not give, these three decide the answer" in found.summary[0]
