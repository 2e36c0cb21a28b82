"""The public interface, through the command itself."""

import json
import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest

from tests.commands import COMMAND, SMALL, heed_ctrl_c, jutulgpt, lines
from tests.conftest import ROOT


@pytest.fixture(autouse=True)
def elsewhere(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def ledger(line):
    return {entry["key"]: entry for entry in line["ledger"]}


@pytest.mark.opm
def test_the_example_is_validated_and_recorded_without_jutuldarcy(monkeypatch, tmp_path):
    monkeypatch.setenv("JUTULGPT_JULIA_PROJECT", str(tmp_path / "no-such-project"))
    done = jutulgpt("run", ROOT / "examples/quarter_five_spot.txt", "--json")
    (line,) = lines(done)
    assert (done.returncode, line["verdict"], line["engine"], line["case"]) == (0, "valid", "opm", 1)
    assert "JutulDarcy" in ledger(line)["engine"]["evidence"]
    assert "engine" in {finding["check"] for finding in line["findings"]}
    assert {entry["source"] for entry in line["ledger"]} == {"user", "assumed", "derived", "inherited"}
    assert line["metrics"]["water_injected"] == pytest.approx(150 * 5 * 365.25, rel=1e-3)
    folder = Path(line["run"])
    for name in ("request.txt", "spec.yaml", "MODEL.DATA", "ledger.json", "events.jsonl", "wells.csv", "report.html"):
        assert (folder / name).stat().st_size
    assert (
        list(folder.glob("figures/*.png")) and list(folder.glob("fields/*.vtu")) and not (folder / ".progress").exists()
    )
    assert "Oil produced" in jutulgpt("show", folder).stdout
    assert [Path(run["run"]).name for run in lines(jutulgpt("runs", "--json"))] == [folder.name]


def test_keys_are_found_by_section_or_by_topic():
    assert "aquifers.NAME.side (one of xmin" in jutulgpt("keys", "aquifers").stdout
    (line,) = lines(jutulgpt("keys", "Water", "cut", "--json"))
    found = {row["key"]: (row["takes"], row["unit"]) for row in line["keys"]}
    assert (found["producer.max_water_cut"], found["events.NAME.when"]) == (("a number or none", "%"), ("text", ""))
    assert "rock.porosity" not in found
    assert "No key matches" in jutulgpt("keys", "choke").stdout


def test_a_dry_run_shows_the_ledger_and_the_program():
    done = jutulgpt("run", "-p", SMALL, "--dry-run", "--set", "fluid.oil.viscosity=20 cP", "--engine", "jutuldarcy")
    assert done.returncode == 0
    assert re.search(r"fluid.oil.viscosity +20 cP +user", done.stdout) and "simulate_reservoir" in done.stdout


def test_a_batch_keeps_its_order_and_exits_with_its_highest_code():
    Path("two ré.txt").write_bytes(f"\ufeff{SMALL}\r\n---\r\nQuarter five-spot with in-situ combustion.\r\n".encode())
    Path("narrow.md").write_text("Quarter five-spot in a 1 m x 1 m x 1 m box, 20 x 20 x 1 cells, well radius 0.1 m.")
    done = jutulgpt("run", "two ré.txt", "absent.txt", "narrow.md", "--dry-run", "--json")
    assert [line["verdict"] for line in lines(done)] == ["planned", "unclear", "failed", "invalid"]
    assert done.returncode == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run"], "Give a prompt file"),
        (["run", "absent.txt"], "no file absent.txt"),
        (["run", "-p", " "], "empty"),
        (["run", "-p", SMALL, "--set", "rock.porosty=0.2"], "rock.porosity"),
        (["run", "-p", SMALL, "--set", "rock.permeability=200"], "no unit"),
        (["run", "-p", SMALL, "--waive", "well_control"], "reason"),
        (["run", "-p", SMALL, "--jobs", "0"], "jobs"),
        (["show", "."], "not a run's folder"),
    ],
)
def test_a_wrong_call_exits_2_with_its_cause(arguments, cause):
    done = jutulgpt(*arguments, "--json")
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr and "Traceback" not in done.stderr


def test_a_waiver_is_in_the_ledger():
    narrow = "Quarter five-spot in a 1 m x 1 m x 1 m box, 20 x 20 x 1 cells, well radius 0.1 m."
    (line,) = lines(jutulgpt("run", "-p", narrow, "--dry-run", "--waive", "well_fits_cell=a slot", "--json"))
    assert (line["verdict"], ledger(line)["waivers.well_fits_cell"]["value"]) == ("planned", "a slot")


def test_a_newer_format_and_a_truncated_log_get_clear_messages():
    folder = Path(lines(jutulgpt("run", "-p", SMALL, "--dry-run", "--json"))[0]["run"])
    log = folder / "events.jsonl"
    log.write_bytes(log.read_bytes()[:-10])
    done = jutulgpt("show", folder)
    assert "events.jsonl is truncated" in done.stderr and "planned" in done.stdout
    header = json.loads((folder / "run.json").read_text())
    (folder / "run.json").write_text(json.dumps(header | {"format": 99}))
    done = jutulgpt("show", folder)
    assert done.returncode == 2 and "format 99" in done.stderr and "Upgrade" in done.stderr


@pytest.mark.opm
def test_ctrl_c_leaves_a_whole_record_that_resumes():
    request = "Quarter five-spot on a 50 x 50 x 2 grid for 3 years."
    running = subprocess.Popen(
        [*COMMAND, "run", "-p", request, "--engine", "opm", "--json"],
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=heed_ctrl_c,
    )
    while running.poll() is None and not any(
        "attempt_started" in log.read_text() for log in Path().glob("logs/*/events.jsonl")
    ):
        time.sleep(0.02)
    os.kill(running.pid, signal.SIGINT)
    line = json.loads(running.communicate()[0])
    assert (running.returncode, line["verdict"], line["findings"][0]["check"]) == (1, "failed", "cancelled")
    assert lines(jutulgpt("resume", line["run"], "--json"))[0]["verdict"] == "valid"


def test_help_loads_nothing_slow():
    done = subprocess.run([COMMAND[0], "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True)
    assert "replay" in done.stdout
    assert not re.search(r"\b(numpy|pydantic|langgraph|rich)\b", done.stderr)


def test_doctor_says_how_to_mend_what_is_missing(tmp_path):
    done = jutulgpt("doctor", "--json", "--julia-project", tmp_path / "no-such-project")
    unmet = [item for item in lines(done)[0]["requirements"]["JutulDarcy"] if not item["met"]]
    assert unmet and all(item["fix"] for item in unmet)
