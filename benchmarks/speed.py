"""JutulGPT beside its two baselines, in one run: `python benchmarks/speed.py [PART ...]`. Use a quiet machine.

Fresh Julia is `julia script.jl`. A fresh precompiled process is Python with juliacall and our PrecompileTools
workload, running the same script. The bare solve is that script included again in that process.
"""

import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
import pexpect

from jutulgpt.checks.verdict import after_solve, before_solve
from jutulgpt.engines.choice import engine_named
from jutulgpt.engines.jutuldarcy.installation import Installation
from jutulgpt.engines.jutuldarcy.launching import julia_launch
from jutulgpt.engines.protocol import Job, Observer
from jutulgpt.engines.workers.registry import list_workers, stop_workers
from jutulgpt.interfaces import api
from jutulgpt.knowledge.library import open_library
from jutulgpt.ledger.findings import errors
from jutulgpt.settings import load_settings

ROOT = Path(__file__).parents[1]
FIVE_SPOT = ROOT / "examples/quarter_five_spot.txt"
COMMAND = str(Path(sys.executable).with_name("jutulgpt"))
PHYSICS = {
    "single phase": "Single-phase depletion with one producer on a 20 x 20 x 2 grid for 2 years.",
    "water-oil": FIVE_SPOT.read_text(),
    "water-gas": (ROOT / "examples/gas_storage.txt").read_text(),
    "CO2-brine": (ROOT / "examples/co2_storage.txt").read_text(),
    "geothermal": (ROOT / "examples/geothermal_doublet.txt").read_text(),
}
PRECOMPILED = """
import sys, time
from juliacall import CONFIG, Main
CONFIG["lib"].jl_eval_string(b"using JutulGPTWorkload")
for _ in range(int(sys.argv[2])):
    start = time.perf_counter()
    Main.Base.include(Main.Module(Main.Symbol("Script")), sys.argv[1])
    print("\\nseconds", time.perf_counter() - start, flush=True)
"""
SETTINGS = load_settings(model="none")


def seconds(action, repeats=1):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def call(*arguments, **options):
    return subprocess.run(list(map(str, arguments)), check=True, capture_output=True, text=True, **options)


def row(what, taken, remark=""):
    print(f"{what:<58}{taken:8.2f} s  {remark}", flush=True)


def script_of(request):
    return (run := api.run(prompt=request, engine="jutuldarcy", dry_run=True)[0]).folder / run.header.program


def fresh_julia(script):
    installation = Installation(SETTINGS)
    return seconds(lambda: call(installation.julia, f"--project={installation.project.folder}", script))


def precompiled(script, includes):
    environment = os.environ | julia_launch(Installation(SETTINGS)).environment
    printed = call(sys.executable, "-c", PRECOMPILED, script, includes, env=environment).stdout
    return [float(line.split()[1]) for line in printed.splitlines() if line.startswith("seconds ")]


def attempt(script):
    engine = engine_named("jutuldarcy", SETTINGS)
    with tempfile.TemporaryDirectory() as scratch:
        assert not errors(engine.lint(script))
        admit = Observer(admit=lambda case: not errors(before_solve(case, {})))
        (simulation,) = engine.run(Job(program=script, scratch=Path(scratch)), admit).simulations
    assert not errors(after_solve(simulation.case, simulation.result, {}))


def repeated():
    """An attempt and a whole command against both baselines."""
    for name, given, script in (
        ("32 x 32 request", FIVE_SPOT, script_of(FIVE_SPOT.read_text())),
        ("10 x 10 x 3 script", *[ROOT / "tests/cases/scripts/sound.jl"] * 2),
    ):
        row(f"{name}: fresh Julia", fresh := fresh_julia(script))
        row(f"{name}: fresh precompiled process", compiled := seconds(lambda s=script: precompiled(s, 1), 3))
        row(f"{name}: bare warm solve", bare := statistics.median(precompiled(script, 8)[1:]))
        call(COMMAND, "run", given)
        warm = seconds(lambda s=script: attempt(s), 7)
        row(f"{name}: warm attempt", warm, f"{fresh / warm:.0f}x fresh Julia; {warm / bare:.2f} of the bare solve")
        shell = seconds(lambda g=given: call(COMMAND, "run", g), 5)
        row(f"{name}: `jutulgpt run`", shell, f"{fresh / shell:.1f}x fresh Julia; {compiled / shell:.1f}x precompiled")


def first():
    """The first run after `setup`, with no worker, for each kind of physics."""
    for name, request in PHYSICS.items():
        stop_workers(SETTINGS)
        fresh = fresh_julia(script_of(request))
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
            (run,) = api.run(prompt=request, engine=engine)
            row(f"{name}: Python API", seconds(lambda r=request, e=engine: api.run(prompt=r, engine=e)))
            row(f"{name}: MCP", asyncio.run(over_mcp(request, engine)))
            row(f"{name}: `run`", seconds(lambda r=request, e=engine: call(COMMAND, "run", "-p", r, "--engine", e)))
            row(f"{name}: `replay`", seconds(lambda r=run: call(COMMAND, "replay", r.folder)))
            if cells.startswith("12"):
                Path("ten.txt").write_text("\n---\n".join([request] * 10))
                row(f"{name}: a batch of 10", seconds(lambda e=engine: call(COMMAND, "run", "ten.txt", "--engine", e)))
                for study in ("crosscheck", "refine", "impact"):
                    row(f"{name}: `{study}`", seconds(lambda s=study, r=run: call(COMMAND, s, r.folder)))


def large(cells="50 x 50 x 12"):
    """Our own share of a run of 30,000 cells."""
    request = f"Quarter five-spot on a {cells} grid with 150 mD, for 2 years in 24 steps."
    script = script_of(request)
    attempt(script_of("Quarter five-spot on a 5 x 5 x 2 grid."))
    bare = precompiled(script, 1)[0]
    ours = seconds(lambda: call(COMMAND, "run", "-p", request, "--engine", "jutuldarcy"))
    row(f"{cells}: `jutulgpt run`", ours, f"{ours / bare - 1:+.0%} on the bare solve ({bare:.0f} s)")


def memory():
    """A worker after 200 small runs."""
    stop_workers(SETTINGS)
    script = script_of("Quarter five-spot on a 6 x 6 x 1 grid for 1 year in 6 steps.")
    attempt(script)
    (before,) = list_workers(SETTINGS)
    taken = seconds(lambda: [attempt(script) for _ in range(200)])
    (after,) = list_workers(SETTINGS)
    row(
        "200 small attempts",
        taken,
        f"{before.memory:.2f} to {after.memory:.2f} GB; same worker: {before.pid == after.pid}",
    )


PARTS = {part.__name__: part for part in (repeated, first, quick, interfaces, large, memory)}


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
