"""What the speed benchmarks share: clocks, our command, and JutulDarcy with none of our work around it."""

import contextlib
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from jutulgpt.engines.jutuldarcy.installation import Installation
from jutulgpt.engines.jutuldarcy.launching import julia_launch
from jutulgpt.interfaces import api
from jutulgpt.settings import load_settings

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"
COMMAND = str(Path(sys.executable).with_name("jutulgpt"))
SETTINGS = load_settings(model="none")
# Like our worker, it lets go of a script's values. Otherwise each collection would have more to walk.
_BARE = """
from juliacall import CONFIG, Main
CONFIG["lib"].jl_eval_string(b"using JutulGPTWorkload")
while script := Main.Base.readline():
    Main.Base.include(scope := Main.Module(Main.Symbol("Script")), script)
    print("\\nincluded", flush=True)
    Main.JutulGPTWorkload.forget_values(scope)
"""


def seconds(action, repeats=1, typical=statistics.median):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return typical(times)


def call(*arguments, **options):
    return subprocess.run(list(map(str, arguments)), check=True, capture_output=True, text=True, **options)


def row(what, taken, remark=""):
    print(f"{what:<58}{taken:8.2f} s  {remark}", flush=True)


def script_of(*inputs, **options):
    return (run := api.run(*inputs, engine="jutuldarcy", dry_run=True, **options)[0]).folder / run.header.program


def fresh_julia(script):
    installation = Installation(SETTINGS)
    return seconds(lambda: call(installation.julia, f"--project={installation.project.folder}", script))


@contextlib.contextmanager
def precompiled_process():
    """Python with juliacall and our PrecompileTools workload. Gives a function that includes a script there."""
    environment = os.environ | julia_launch(Installation(SETTINGS)).environment
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", _BARE], env=environment, **pipes) as process:

        def include(script):
            print(script, file=process.stdin, flush=True)
            assert "included\n" in process.stdout, f"{script} failed"

        try:
            yield include
        finally:
            process.kill()
