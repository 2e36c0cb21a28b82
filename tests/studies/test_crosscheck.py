import pytest

from jutulgpt.engines.opm.engine import OpmFlow
from jutulgpt.interfaces import api
from tests.conftest import ROOT
from tests.engines import small_deck

pytestmark = [pytest.mark.opm, pytest.mark.jutuldarcy]
EXAMPLES = ROOT / "examples"


@pytest.mark.parametrize("example", ["waterflood.yaml", "buckley_leverett.yaml", "quarter_five_spot.txt"])
def test_the_waterflood_examples_agree(example, tmp_path):
    (run,) = api.run(EXAMPLES / example, engine="opm", out=tmp_path)
    found = api.crosscheck(run)
    assert found.agree and found.differences["oil_produced"] < 0.01
    assert found.ledger_differences == []


def test_a_difference_planted_in_one_rendered_program_is_named(tmp_path, monkeypatch):
    render = OpmFlow.render

    def with_thicker_oil(engine, spec, folder):
        deck = render(engine, spec, folder)
        deck.write_text(deck.read_text().replace("200 1 0.0001 5 0", "200 1 0.0001 15 0"))
        return deck

    monkeypatch.setattr(OpmFlow, "render", with_thicker_oil)
    (run,) = api.run(EXAMPLES / "waterflood.yaml", engine="jutuldarcy", out=tmp_path)
    found = api.crosscheck(run)
    assert not found.agree
    assert [difference.key for difference in found.ledger_differences] == ["fluid.oil.viscosity", "built.oil.viscosity"]


def test_a_difference_planted_in_one_deck_is_named(tmp_path):
    (run,) = api.run(small_deck.write(tmp_path / "a"), engine="jutuldarcy", out=tmp_path)
    assert api.crosscheck(run).ledger_differences == []
    (planted,) = api.run(small_deck.write(tmp_path / "b", ("12*0.2", "12*0.1")), engine="opm", out=tmp_path)
    found = api.crosscheck(run, against=planted)
    assert not found.agree and found.ledger_differences[0].key == "rock.porosity"


def test_a_trace_of_water_from_a_gas_well_is_no_disagreement(tmp_path):
    request = "Dry gas reservoir at 3000 psi, one producer at 10 MMscf/day with a minimum BHP of 500 psi, for 5 years."
    (run,) = api.run(prompt=request, engine="opm", out=tmp_path)
    assert api.crosscheck(run).agree


def test_a_well_that_runs_part_time_is_the_same_well_on_both_engines(tmp_path):
    spec = "grid.cells: [4, 4, 1]\ninjector: {rate: 50 m3/d, uptime: 80 %}\nschedule.duration: 1 year\n"
    (tmp_path / "spec.yaml").write_text(spec)
    (run,) = api.run(tmp_path / "spec.yaml", engine="opm", out=tmp_path)
    found = api.crosscheck(run)
    assert found.agree and found.ledger_differences == []
