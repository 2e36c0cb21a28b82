"""The tiny models that the precompile workload runs."""

import hashlib
import shutil
from pathlib import Path

from jutulgpt import bundled
from jutulgpt.engines.jutuldarcy.installation import WORKLOAD
from jutulgpt.engines.jutuldarcy.rendering.script import render
from jutulgpt.spec.arrays import write_arrays
from jutulgpt.spec.planning import plan
from jutulgpt.spec.yaml_files import read_spec

_PACKAGE = bundled.JULIA / WORKLOAD

BUILD = f"""
workload = Base.identify_package("{WORKLOAD}")
was_built = Base.isprecompiled(workload)
using {WORKLOAD}: DIGEST, SKIPPED
is_current = DIGEST == ENV["JUTULGPT_WORKLOAD_DIGEST"] && isempty(SKIPPED)
was_built && !is_current && Base.compilecache(workload)
"""


def lay_out(folder: Path) -> dict[str, str]:
    """Write each model, and return the variables that lead the build to them.

    Specs go through the real renderer, so that the compiled types are those that a run will meet.
    """
    for script in _PACKAGE.glob("scripts/*.jl"):
        (folder / script.stem).mkdir()
        shutil.copyfile(script, folder / script.stem / "model.jl")
    for file in _PACKAGE.glob("specs/*.yaml"):
        [variant] = read_spec(file)
        planned = plan(variant.entries, file.parent)
        assert planned.spec and planned.arrays, planned.findings
        (folder / file.stem).mkdir()
        write_arrays(planned.arrays, folder / file.stem)
        render(planned.spec, folder / file.stem)
    scripts = b"".join(script.read_bytes() for script in sorted(folder.glob("*/model.jl")))
    return {"JUTULGPT_WORKLOAD": str(folder), "JUTULGPT_WORKLOAD_DIGEST": hashlib.sha256(scripts).hexdigest()}
