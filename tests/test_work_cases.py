"""Engineers' weekly work. Each request in `cases/work` has a spec of the same name, which states what it says."""

import csv
import json
import math
import re
from pathlib import Path

import pytest

from jutulgpt.ledger.entries import by_key
from jutulgpt.ledger.findings import errors
from jutulgpt.planning.planner import plan
from jutulgpt.spec.yaml_files import read_spec
from tests.commands import jutulgpt, lines

WORK = Path(__file__).parent / "cases" / "work"
ENGINES = [pytest.param(name, marks=getattr(pytest.mark, name)) for name in ("opm", "jutuldarcy")]


def cases(name):
    found = [json.loads(line) for line in (WORK / name).read_text("utf-8").splitlines()]
    return [pytest.param(case, id=case["id"]) for case in found]


def keys_meant(key, ledger):
    """Return the key itself, or for `producer.rate` and its like that key of each well of the kind."""
    kind, _, rest = key.partition(".")
    if kind not in ("injector", "producer"):
        return [key]
    return [
        name.removesuffix("kind") + rest for name in ledger if name.endswith(".kind") and ledger[name].value == kind
    ]


@pytest.mark.parametrize("case", cases("requests.jsonl"))
def test_a_request_can_be_stated_as_a_spec(case):
    (variant,) = read_spec(WORK / f"{case['id']}.yaml")
    planned = plan(variant.entries, WORK)
    assert planned.spec and not errors(planned.findings)
    ledger = by_key(planned.ledger)
    for key, wanted in case["stated"].items():
        entries = [ledger[name] for name in keys_meant(key, ledger) if name in ledger]
        stated = [entry.value for entry in entries if entry.source in ("user", "derived")]
        assert pytest.approx(wanted, rel=0.005, abs=0) in stated, key


def column(folder, rule):
    first, last = rule.get("days", (0, math.inf))
    with (folder / "wells.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if re.fullmatch(rule["well"], row["well"])]
    (heading,) = (name for name in rows[0] if name.startswith(rule["column"]))
    return [float(row[heading] or 0) for row in rows if first <= float(row["time (day)"]) <= last]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("case", cases("jobs.jsonl"))
def test_a_job_has_its_expected_outcome(case, engine, tmp_path):
    done = jutulgpt("run", WORK / f"{case['id']}.yaml", "--engine", engine, "--out", tmp_path, "--json")
    (run,) = lines(done)
    assert run["verdict"] == "valid", run["findings"]
    assert re.search(case.get("answer", r"\d"), run["answer"])
    for name, (low, high) in case.get("metrics", {}).items():
        assert low <= run["metrics"][name] <= high, name
    for rule in case.get("wells", []):
        quantifier, (low, high) = (all, rule["every"]) if "every" in rule else (any, rule["some"])
        values = column(Path(run["run"]), rule)
        assert values and quantifier(low <= value <= high for value in values), rule
