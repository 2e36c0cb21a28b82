"""The tiny models that the precompile workload runs."""

import hashlib
import shutil
from pathlib import Path

from jutulgpt import bundled
from jutulgpt.engines.jutuldarcy.installation import AUDIT_WORKLOAD, WORKLOAD
from jutulgpt.engines.jutuldarcy.rendering.script import render
from jutulgpt.planning.planner import plan
from jutulgpt.spec.arrays import write_arrays
from jutulgpt.spec.yaml_files import read_spec

PACKAGE = bundled.JULIA / WORKLOAD

STAGES = {
    WORKLOAD: "compiling the simulator for each kind of physics, which takes some minutes",
    AUDIT_WORKLOAD: "compiling the audit",
}


def build_code(package: str) -> str:
    """Return Julia code that builds a workload, unless it is built from these very models and skipped none."""
    return f"""
    workload = Base.identify_package("{package}")
    is_built = Base.isprecompiled(workload)
    is_built && @eval using {package}: DIGEST, SKIPPED
    is_built && DIGEST == ENV["JUTULGPT_WORKLOAD_DIGEST"] && isempty(SKIPPED) && exit()
    Base.compilecache(workload)
    """


def lay_out(folder: Path) -> dict[str, str]:
    """Write each model, and return the variables that lead the build to them.

    Specs go through the real renderer, so that the compiled types are those that a run will meet.
    """
    for script in PACKAGE.glob("scripts/*.jl"):
        shutil.copyfile(script, _model_folder(folder, script) / "model.jl")
    for file in PACKAGE.glob("specs/*.yaml"):
        [variant] = read_spec(file)
        planned = plan(variant.entries, file.parent)
        assert planned.spec and planned.arrays, planned.findings
        write_arrays(planned.arrays, model := _model_folder(folder, file))
        render(planned.spec, model)
    scripts = b"".join(script.read_bytes() for script in sorted(folder.glob("*/model.jl")))
    return {"JUTULGPT_WORKLOAD": str(folder), "JUTULGPT_WORKLOAD_DIGEST": hashlib.sha256(scripts).hexdigest()}


def _model_folder(folder: Path, source: Path) -> Path:
    """Return a model's folder. Its name becomes a Julia module's, so it must be none of the script's variables."""
    (model := folder / f"Model_{source.stem}").mkdir()
    return model
