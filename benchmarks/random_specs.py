"""Seeded random specs on both engines. Each spec prints one line of JSON, and the last line sums them up.

From the top of a checkout:
python -m benchmarks.random_specs [COUNT] [--first SEED] [--field] [--engine opm] [--out DIR]

Two valid runs disagree where `jutulgpt crosscheck` would say so: by over 1 % in the headline result, in an amount that
was produced, injected or stored, or in the mean pressure. Both are then run again with ever shorter time steps, and
then with finer cells too, until they agree.
"""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

from jutulgpt.agent.running import run_task
from jutulgpt.agent.state import Context
from jutulgpt.interfaces.service import Service, assignments
from jutulgpt.ledger.entries import by_key
from jutulgpt.ledger.findings import errors
from jutulgpt.settings import load_settings
from jutulgpt.studies.chosen_metric import chosen_metric, relative_change
from jutulgpt.studies.crosscheck.curves import curve_gaps
from jutulgpt.studies.crosscheck.discrepancies import discrepancies, is_physical
from tests.random_field_specs import FieldDrawing
from tests.random_specs import write_spec

TOLERANCE = 0.01
LEVELS = ((100, 1), (400, 1), (1600, 1), (400, 3))
"""Each finer pair of runs: its time steps in the whole schedule, and the parts of a cell along each axis."""


def solve(spec, engine, out, values=None):
    settings = load_settings(engine=engine, out=out, model="none")
    (task,) = Service(settings).tasks([spec], None, assignments(values))
    (run,) = run_task(task.model_copy(update={"report": False}), Context(settings))
    return run


def outcome(run):
    checks = {finding.check for finding in errors(run.findings)}
    return "unsupported" if checks == {"unsupported_physics"} else run.header.verdict


def largest_gap(first, second):
    """Return the result in which two runs are furthest apart, and by what share."""
    headline = chosen_metric(first, None)
    apart = abs(relative_change(second.header.metrics.get(headline, 0.0), first.header.metrics[headline]))
    name, gap = max((curve_gaps(first, second) | {headline: apart}).items(), key=lambda item: item[1])
    return {"result": name, "gap": round(gap, 5)}


def finer_gaps(spec, runs, out):
    plan = by_key(runs[0].plan)
    for steps, parts in LEVELS:
        step = min(plan["schedule.duration"].value / steps, plan["solver.max_step"].value)
        first = min(step, plan["solver.first_step"].value)
        values = {"solver.max_step": f"{step} s", "solver.first_step": f"{first} s"}
        values["grid.refinement"] = [parts if count > 1 else 1 for count in plan["grid.cells"].value]
        finer = [solve(spec, run.header.engine, out, values) for run in runs]
        found = largest_gap(*finer) if all(outcome(run) == "valid" for run in finer) else {"gap": None}
        yield {"steps": steps, "parts": parts, **found}
        if found["gap"] is not None and found["gap"] <= TOLERANCE:
            return


def examine(seed, engines, out, drawing=None):
    folder = out / str(seed)
    spec = write_spec(seed, folder, drawing)
    runs = {engine: solve(spec, engine, folder) for engine in engines}
    line = {"seed": seed, **{engine: outcome(run) for engine, run in runs.items()}}
    unexpected = {engine: run for engine, run in runs.items() if outcome(run) not in ("valid", "unsupported")}
    if unexpected:
        line["errors"] = {
            engine: [f"{finding.check}: {finding.message}" for finding in errors(run.findings)]
            for engine, run in unexpected.items()
        }
    if [outcome(run) for run in runs.values()] == ["valid", "valid"]:
        pair = list(runs.values())
        line |= largest_gap(*pair) | {"differ": [found.key for found in discrepancies(*pair) if is_physical(found)]}
        if line["gap"] > TOLERANCE:
            line["finer"] = list(finer_gaps(spec, pair, folder))
    return line


def summary(lines, engines):
    compared = [line for line in lines if "gap" in line]
    refined = [line for line in compared if "finer" in line]
    apart = [line["seed"] for line in refined if (gap := line["finer"][-1]["gap"]) is None or gap > TOLERANCE]
    return {
        **{engine: Counter(line[engine] for line in lines) for engine in engines},
        "compared": len(compared),
        "agree at once": len(compared) - len(refined),
        "agree when refined": len(refined) - len(apart),
        "still apart": apart,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("count", type=int, nargs="?", default=300)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--field", action="store_true", help="black oil, aquifers, faults, events and groups")
    parser.add_argument("--engine", choices=["jutuldarcy", "opm"])
    parser.add_argument("--out", type=Path)
    arguments = parser.parse_args()
    engines = [arguments.engine] if arguments.engine else ["jutuldarcy", "opm"]
    out = arguments.out or Path(tempfile.mkdtemp(prefix="random-specs-"))
    lines = []
    for seed in range(arguments.first, arguments.first + arguments.count):
        lines.append(examine(seed, engines, out.absolute(), FieldDrawing if arguments.field else None))
        print(json.dumps(lines[-1]), flush=True)
    print(json.dumps(summary(lines, engines)))


if __name__ == "__main__":
    main()
