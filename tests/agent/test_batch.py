"""A batch under kills, and two commands at once."""

import random
import subprocess
import time
from pathlib import Path

import pytest

from jutulgpt.runs.events import read_events
from jutulgpt.runs.record import Run
from jutulgpt.runs.sealing import altered_files
from tests.commands import COMMAND, jutulgpt, lines

pytestmark = pytest.mark.opm


def prompts(path, count):
    requests = (f"Waterflood in 1D with 6 cells, {100 + number} mD, for 1 year." for number in range(count))
    path.write_text("\n---\n".join(requests))
    return path


def progress(out):
    """Kills follow the count of events and not the clock, so that a fast machine does not finish first."""
    return sum(log.read_text().count("\n") for log in out.glob("*/events.jsonl"))


def solved(out):
    """The runs whose solve is on record, each with its number of attempts."""
    logs = {log.parent: log.read_text() for log in out.glob("*/events.jsonl")}
    return {folder: text.count('"attempt_started"') for folder, text in logs.items() if '"attempt_judged"' in text}


def test_a_batch_of_50_survives_20_kills(tmp_path):
    out, moments, finished = tmp_path / "runs", random.Random(1), {}
    arguments = ["run", prompts(tmp_path / "many.txt", 50), "--out", out]
    for _ in range(20):
        moment = progress(out) + moments.randint(1, 12)
        running = subprocess.Popen(
            [*COMMAND, *arguments, "--engine", "opm"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        while running.poll() is None and progress(out) < moment:
            time.sleep(0.01)
        time.sleep(moments.uniform(0, 0.03))
        assert running.poll() is None, "the batch ended before all the kills"
        running.kill()
        running.wait()
        finished = solved(out) | finished
        for header in out.glob("*/run.json"):
            assert Run(header.parent).header.format == 1
        arguments = ["resume", next(out.glob("*/batch.json")).parent]
    results = lines(jutulgpt(*arguments, "--engine", "opm", "--json"))
    assert [line["verdict"] for line in results] == ["valid"] * 50
    assert [
        entry["evidence"] for line in results for entry in line["ledger"] if entry["key"] == "rock.permeability"
    ] == [f"{100 + number} mD" for number in range(50)]
    assert finished and finished.items() <= solved(out).items()
    for line in results:
        assert altered_files(run := Run(line["run"])) == []
        assert read_events(run.folder)[-1]["event"] == "finished"


def test_two_commands_in_one_folder_do_not_disturb_each_other(tmp_path):
    command = [*COMMAND, "run", prompts(tmp_path / "same.txt", 3), "--engine", "opm", "--json"]
    both = [subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    first, second = (lines(subprocess.CompletedProcess(command, 0, each.communicate()[0])) for each in both)
    assert len({Path(line["run"]) for line in first + second}) == 6
    assert [line["metrics"] for line in first] == [line["metrics"] for line in second]
    assert {line["verdict"] for line in first + second} == {"valid"}
