"""JutulGPT beside its two baselines, in one run: `python benchmarks/speed.py [PART ...]`. Use a quiet machine.

Fresh Julia is `julia script.jl`. A fresh precompiled process is Python with juliacall and our PrecompileTools
workload, running the same script. The bare solve is that script included again in that process.
"""

import asyncio
import os
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

import click
import pexpect
from timing import COMMAND, EXAMPLES, ROOT, SETTINGS, call, fresh_julia, precompiled_process, row, script_of, seconds

from jutulgpt.checks.verdict import after_solve, before_solve
from jutulgpt.engines.protocol import Job, Observer
from jutulgpt.engines.registry import engine_named
from jutulgpt.engines.workers.registry import list_workers, stop_workers
from jutulgpt.interfaces import api
from jutulgpt.knowledge.library import open_library
from jutulgpt.ledger.findings import errors
from jutulgpt.runs.replay import result_differences

FIVE_SPOT = EXAMPLES / "quarter_five_spot.txt"
ANTICLINE = EXAMPLES / "reconstructions/anticline.yaml"
PHYSICS = {
    "single phase": "Single-phase depletion with one producer on a 20 x 20 x 2 grid for 2 years.",
    "water-oil": FIVE_SPOT.read_text(),
    "water-gas": (EXAMPLES / "gas_storage.txt").read_text(),
    "CO2-brine": (EXAMPLES / "co2_storage.txt").read_text(),
    "geothermal": (EXAMPLES / "geothermal_doublet.txt").read_text(),
}


def attempt(script):
    engine = engine_named("jutuldarcy", SETTINGS)
    with tempfile.TemporaryDirectory() as scratch:
        assert not errors(engine.lint(script))
        admit = Observer(admit=lambda case: not errors(before_solve(case, {})))
        (simulation,) = engine.run(Job(program=script, scratch=Path(scratch)), admit).simulations
    assert not errors(after_solve(simulation.case, simulation.result, {}))


def fresh_precompiled(script):
    with precompiled_process() as include:
        include(script)


def repeated():
    """An attempt and a whole command against both baselines."""
    for name, given, script in (
        ("32 x 32 request", FIVE_SPOT, script_of(FIVE_SPOT)),
        ("10 x 10 x 3 script", *[ROOT / "tests/cases/scripts/sound.jl"] * 2),
    ):
        row(f"{name}: fresh Julia", fresh := fresh_julia(script))
        row(f"{name}: fresh precompiled process", compiled := seconds(partial(fresh_precompiled, script), 3))
        # Means of runs back to back, so that each side pays for its garbage collections. The sides take turns.
        with precompiled_process() as include:
            sides = partial(include, script), partial(attempt, script)
            turns = [[seconds(side, 20, statistics.mean) for side in sides] for _ in range(4)]
        bare, warm = map(statistics.mean, zip(*turns[1:], strict=True))
        row(f"{name}: bare warm solve", bare)
        row(f"{name}: warm attempt", warm, f"{fresh / warm:.0f}x fresh Julia; {warm / bare:.2f} of the bare solve")
        shell = seconds(partial(call, COMMAND, "run", given), 9)
        row(f"{name}: `jutulgpt run`", shell, f"{fresh / shell:.1f}x fresh Julia; {compiled / shell:.1f}x precompiled")


def first():
    """The first run after `setup`, with no worker, for each kind of physics."""
    for name, request in PHYSICS.items():
        stop_workers(SETTINGS)
        fresh = fresh_julia(script_of(prompt=request))
        ours = seconds(lambda r=request: call(COMMAND, "run", "-p", r, "--engine", "jutuldarcy"))
        row(f"{name}: first run", ours, f"{fresh / ours:.1f}x fresh Julia ({fresh:.0f} s)")


def chat_prompt():
    chat = pexpect.spawn(COMMAND, encoding="utf-8", env=os.environ | {"PROMPT_TOOLKIT_NO_CPR": "1"})
    chat.expect("›")
    return chat


def quick():
    """What should feel immediate."""
    row("`jutulgpt --help`", seconds(lambda: call(COMMAND, "--help"), 7))
    chats = []
    row("the chat's first prompt", seconds(lambda: chats.append(chat_prompt())))
    chats[0].close()
    sound = (ROOT / "tests/cases/scripts/sound.jl").read_text()
    Path("long.jl").write_text(sound * (200 // sound.count("\n") + 1))
    api.lint("long.jl")
    row("lint of 200 lines, warm", seconds(lambda: api.lint("long.jl"), 9))
    row("`jutulgpt lint`", seconds(lambda: call(COMMAND, "lint", "long.jl"), 3))
    (library := open_library(SETTINGS)).search("wells", 8)
    row("a docs search, warm", seconds(lambda: library.search("how do I stop a well for a month", 8), 9))
    row("`jutulgpt ask`", seconds(lambda: call(COMMAND, "ask", "How do I set capillary pressure?"), 3))


async def over_mcp(request, engine):
    from mcp import Client, StdioServerParameters

    server = StdioServerParameters(command=COMMAND, args=["mcp", "--engine", engine], env=dict(os.environ))
    async with Client(server) as client:
        for _ in range(2):
            start = time.perf_counter()
            assert not (await client.call_tool("run", {"kind": "request", "content": request})).is_error
        return time.perf_counter() - start


def interfaces():
    """Each interface on each engine, for a small case and a larger one."""
    for engine in ("jutuldarcy", "opm"):
        for cells in ("12 x 12 x 1", "40 x 40 x 3"):
            name, request = f"{engine}, {cells}", f"Quarter five-spot on a {cells} grid with 150 mD, for 4 years."
            Path("ten.txt").write_text("\n---\n".join([request] * 10))
            api.run(prompt=request, engine="jutuldarcy" if engine == "opm" else "opm")  # warm, for `crosscheck`
            call(COMMAND, "run", "ten.txt", "--engine", engine)  # starts a worker for each core
            (run,) = api.run(prompt=request, engine=engine)
            row(f"{name}: Python API", seconds(partial(api.run, prompt=request, engine=engine), 3))
            row(f"{name}: MCP", asyncio.run(over_mcp(request, engine)))
            row(f"{name}: `run`", seconds(partial(call, COMMAND, "run", "-p", request, "--engine", engine), 3))
            row(f"{name}: a batch of 10", seconds(partial(call, COMMAND, "run", "ten.txt", "--engine", engine)))
            for study in ("crosscheck", "refine", "impact"):
                row(f"{name}: `{study}`", seconds(partial(call, COMMAND, study, run.folder)))
            stop_workers(SETTINGS)
            row(f"{name}: `replay`, with no worker", seconds(partial(call, COMMAND, "replay", run.folder)))
            time.sleep(10)  # for the spare worker that a replay leaves behind to start
            row(f"{name}: `replay` again", seconds(partial(call, COMMAND, "replay", run.folder)))


def large():
    """Our own work on the anticline, beside its solve.

    Two long solves differ by more than we add. So our work is timed on a brief run, with the same cells and report
    steps and almost nothing to solve, as the time that it takes beyond its own bare script.
    """
    for cells in ("50, 50, 12", "100, 100, 30"):
        whole = {"grid.cells": cells}
        brief = whole | {"targets.pore_volumes_injected": 1e-4, "schedule.duration": "1 day"}
        with precompiled_process() as include:
            include(script := script_of(ANTICLINE, set=brief))
            sides = {
                "bare": partial(include, script),
                "lint, audit and checks": partial(attempt, script),
                "all our work in the Python API": partial(api.run, ANTICLINE, set=brief, engine="jutuldarcy"),
                "all our work in `jutulgpt run`": partial(call, COMMAND, "run", ANTICLINE, *flags(brief)),
            }
            attempt(script)
            turns = [[seconds(side) for side in sides.values()] for _ in range(3)]
            solve = seconds(partial(include, script_of(ANTICLINE, set=whole)))
        row(f"{cells}: the bare solve", solve)
        bare, *ours = map(statistics.median, zip(*turns, strict=True))
        for name, taken in zip(list(sides)[1:], ours, strict=True):
            row(f"{cells}: {name}", taken - bare, f"{(taken - bare) / solve:.1%} of the solve")
        taken = seconds(partial(call, COMMAND, "run", ANTICLINE, *flags(whole)))
        row(f"{cells}: the whole `jutulgpt run`", taken, f"{taken / solve:.2f} of the bare solve")


def flags(values):
    return ["--engine", "jutuldarcy", *(f"--set={key}={value}" for key, value in values.items())]


def solver():
    """Other linear solvers, and two threads, against what we render."""
    kept = "linear_solver_arg = Dict{Symbol, Any}(:update_interval => :ministep),"
    others = {
        "JutulDarcy's default": "",
        "ILU(0)": "precond = :ilu0,",
    }
    systems = ("water-oil", "water-gas", "CO2-brine", "geothermal")
    scripts = {name: script_of(prompt=PHYSICS[name], set={"grid.cells": "40, 40, 10"}) for name in systems}
    scripts["five-spot"] = script_of(prompt="Quarter five-spot on a 50 x 50 x 12 grid with 150 mD, for 2 years.")
    scripts["anticline"] = script_of(ANTICLINE, set={"grid.cells": "50, 50, 12"})
    with precompiled_process() as include:
        for name, script in scripts.items():
            text = script.read_text()
            assert kept in text
            row(f"{name}: ours", ours := seconds(partial(include, script), 2, min))
            for title, setting in others.items():
                script.write_text(text.replace(kept, setting))
                taken = seconds(partial(include, script), 2, min)
                row(f"{name}: {title}", taken, f"{taken / ours:.2f} of ours")
    results = []
    for threads in (1, 2):
        run = partial(api.run, ANTICLINE, set={"grid.cells": "50, 50, 12"}, engine="jutuldarcy", threads=threads)
        taken = seconds(lambda run=run: results.extend(run()), 2, min)
        same = [
            not any(result_differences(earlier.result, results[-1].result)) for earlier in (results[0], results[-2])
        ]
        row(f"threads = {threads}", taken, f"the same result as on one thread: {same[0]}; as the run before: {same[1]}")


def memory():
    """A worker after 200 small runs."""
    stop_workers(SETTINGS)
    script = script_of(prompt="Quarter five-spot on a 6 x 6 x 1 grid for 1 year in 6 steps.")
    attempt(script)
    (before,) = list_workers(SETTINGS)
    taken = seconds(lambda: [attempt(script) for _ in range(200)])
    (after,) = list_workers(SETTINGS)
    row(
        "200 small attempts",
        taken,
        f"{before.memory:.2f} to {after.memory:.2f} GB; same worker: {before.pid == after.pid}",
    )


PARTS = {part.__name__: part for part in (repeated, first, quick, interfaces, large, solver, memory)}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts):
    os.environ["JUTULGPT_MODEL"] = "none"
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for part in parts or PARTS:
            print(f"# {PARTS[part].__doc__}", flush=True)
            PARTS[part]()


if __name__ == "__main__":
    main()
