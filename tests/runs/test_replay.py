import json
import shutil

import pytest

from jutulgpt.engines.packing import pack
from jutulgpt.errors import UsageError
from jutulgpt.interfaces import api
from jutulgpt.runs.events import read_events
from jutulgpt.runs.record import Run
from jutulgpt.runs.sealing import altered_files, seal
from tests.commands import SMALL, entry, jutulgpt
from tests.conftest import ROOT
from tests.engines import small_deck

FORMAT_1 = ROOT / "tests/runs/format_1"


@pytest.fixture(params=[pytest.param(name, marks=getattr(pytest.mark, name)) for name in ("opm", "jutuldarcy")])
def moved(request, tmp_path):
    (run,) = api.run(prompt=SMALL, engine=request.param, out=tmp_path / "runs")
    return Run(shutil.move(run.folder, tmp_path / "déjà vu"))


def test_a_moved_run_replays_identically(moved):
    done = jutulgpt("replay", moved.folder, "--json")
    assert (done.returncode, json.loads(done.stdout)["identical"], json.loads(done.stdout)["differences"]) == (
        0,
        True,
        [],
    )


@pytest.fixture
def stored(tmp_path):
    return Run(shutil.copytree(FORMAT_1, tmp_path / "copy"))


@pytest.mark.parametrize("name", ["MODEL.DATA", "arrays/porosity.f64", "ledger.json"])
def test_an_edited_file_is_named(stored, name):
    with (stored.folder / name).open("ab") as file:
        file.write(b"\n")
    outcome = api.replay(stored)
    assert not outcome.identical and outcome.differences[0].startswith(f"{name} was edited")


@pytest.mark.opm
def test_another_version_and_a_changed_default_are_named(stored):
    case = stored.case
    index = next(
        i for i, found in enumerate(case.ledger) if found.source == "inherited" and isinstance(found.value, float)
    )
    case.ledger[index] = case.ledger[index].model_copy(update={"value": 42.0})
    (stored.folder / "case.npz").write_bytes(pack(case))
    older = dict.fromkeys(stored.header.versions, "0.0.1")
    said = " ".join(api.replay(seal(stored.folder, stored.header.model_copy(update={"versions": older}))).differences)
    assert "the run had 0.0.1" in said and f"A default changed: {case.ledger[index].key} was 42.0" in said


def test_format_1_opens_whole(stored):
    assert (stored.header.format, stored.header.verdict, altered_files(stored)) == (1, "valid", [])
    assert entry(stored, "rock.porosity").value == 0.2
    assert stored.result.times[-1] == pytest.approx(stored.case.duration)
    assert read_events(stored.folder)[-1]["verdict"] == "valid"
    assert "rock.porosity = " in api.describe(stored, "prompt")
    assert api.figures(stored) and len(api.wells(stored))


@pytest.mark.opm
def test_the_spec_of_format_1_still_gives_its_result(stored, tmp_path):
    (again,) = api.run(stored.folder / "spec.yaml", engine="opm", out=tmp_path)
    assert again.header.metrics["oil_produced"] == pytest.approx(stored.header.metrics["oil_produced"], rel=1e-3)


@pytest.mark.jutuldarcy
def test_a_run_on_two_threads_is_replayed_on_two(tmp_path):
    request = "Quarter five-spot on a 36 x 36 x 4 grid for 1 year in 3 steps."
    (run,) = api.run(prompt=request, engine="jutuldarcy", threads=2, out=tmp_path)
    assert (run.header.verdict, run.header.threads) == ("valid", 2)
    assert "update_interval => :ministep" in run.program
    assert api.replay(run).identical


@pytest.mark.parametrize("name", ["result.npz", "case.npz", "ledger.json", "plan.json", "findings.json"])
@pytest.mark.parametrize("damage", ["deleted", "empty", "cut off", "overwritten"])
def test_a_damaged_file_is_named(stored, name, damage):
    content = (file := stored.folder / name).read_bytes()
    middle = len(content) // 2
    damaged = {"empty": b"", "cut off": content[:middle], "overwritten": content[:middle] + b"\0" * middle}
    file.write_bytes(damaged[damage]) if damage in damaged else file.unlink()
    with pytest.raises(UsageError, match=name):
        getattr(stored, name.partition(".")[0])


def test_a_received_deck_that_includes_a_file_from_outside_is_not_replayed(stored, tmp_path):
    (tmp_path / "private.inc").write_text("MULTX\n 12*1 /\n")
    small_deck.write(stored.folder / "program", small_deck.before("PROPS", f"INCLUDE\n '{tmp_path}/private.inc' /"))
    header = stored.header.model_copy(update={"kind": "deck", "author": "user", "program": "program/SMALL.DATA"})
    with pytest.raises(UsageError, match="from that run's files alone"):
        api.replay(seal(stored.folder, header))
