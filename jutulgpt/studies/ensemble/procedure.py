"""Running an ensemble's members, and summarising their spread."""

import contextlib
import secrets
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import h5netcdf
import numpy as np

from jutulgpt.errors import UsageError
from jutulgpt.reporting.page import Banner
from jutulgpt.reporting.values import counted, listed, metric_text
from jutulgpt.runs.metrics import BREAKTHROUGHS, metric
from jutulgpt.runs.record import Run
from jutulgpt.studies.ensemble import Options
from jutulgpt.studies.ensemble.dataset import Dataset
from jutulgpt.studies.ensemble.figures import fan_figure, map_figures, metric_figure
from jutulgpt.studies.ensemble.outcome import Ensemble
from jutulgpt.studies.ensemble.statistics import CONVENTION, Moments, metric_percentiles
from jutulgpt.studies.parameters.parameter import Parameter, ledger_values, movable_entries
from jutulgpt.studies.parameters.parsing import read_parameters
from jutulgpt.studies.parameters.sampling import sample, sweep
from jutulgpt.studies.parameters.usual import usual_spread
from jutulgpt.studies.study import Study
from jutulgpt.studies.variations import Variation, magnitude

MEMBERS = 16
SEED = "rock.heterogeneity.seed"


def conduct(study: Study, options: Options) -> Ensemble:
    texts = options.vary or _usual_keys(study.run, options.members or MEMBERS)
    parameters = read_parameters(texts, study.run, usual_spread)
    design, method = _design(parameters, options)
    path = study.folder / "ensemble.nc"
    with _written_whole(path) as file:
        dataset = Dataset(file, study.run, len(design))
        moments, other_grids = _run(study, dataset, parameters, design)
        dataset.add_inputs(parameters, design)
        dataset.add_members(study.members)
        figures = {"fans": fan_figure(dataset, study.metric, study.units)} if dataset.curves else {}
    found = metric_percentiles(study.members)
    if study.metric in found:
        figures["metric"] = metric_figure(study.metric, study.members, parameters, design, study.units)
    spread = {name: metric_text(study.metric, v, study.units) for name, v in found.get(study.metric, {}).items()}
    summary = [*_verdict(study, spread), method, *_caveats(study, options, other_grids)]
    reached = max((each.count for each in moments.values()), default=0)
    if short := sum(member.usable for member in study.members) - other_grids - reached:
        summary.append(f"The maps and the fans' ends leave out {counted(short, 'member')} that ended before the run.")
    summary.append(f"The data set is `studies/{path.parent.name}/{path.name}` in the run's folder.")
    varied = {parameter.name: parameter.wording for parameter in parameters}
    return study.conclude(
        Ensemble(summary=summary, varied=varied, percentiles=found, dataset=path),
        figures | map_figures(study.run, moments, study.units),
        Banner(headlines=spread),
    )


def _usual_keys(run: Run, members: int) -> list[str]:
    """Return the keys to vary by default: the rock's or, where that comes from files, the fluids'."""
    known = {key for key, entry in movable_entries(run).items() if magnitude(entry.value) or key == SEED}
    keys: list[str] = [key for key in ("rock.permeability", "rock.porosity") if key in known]
    keys = keys or sorted(key for key in known if key.endswith(".viscosity") or key == "rock.compressibility")
    if not keys:
        raise UsageError("Nothing in this run is varied by default. Give --vary 'KEY=LOW..HIGH'.")
    return [*keys, f"{SEED}=1..{members}"] if SEED in known else keys


def _design(parameters: Sequence[Parameter], options: Options) -> tuple[list[tuple[Any, ...]], str]:
    names = listed([f"`{parameter.name}`" for parameter in parameters])
    if options.members is None and all(parameter.choices for parameter in parameters):
        return sweep(parameters), f"The members sweep every combination of {names}, and count as equally likely."
    count = options.members or max(MEMBERS, *(len(parameter.choices) for parameter in parameters))
    method = f"The members sample {names} independently, by a scrambled Sobol sequence."
    return sample(parameters, count, options.seed), method


@contextlib.contextmanager
def _written_whole(path: Path) -> Iterator[h5netcdf.File]:
    for abandoned in path.parent.glob(f".{path.name}.*.partial"):
        abandoned.unlink(missing_ok=True)
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with h5netcdf.File(partial, "w") as file:
            yield file
        partial.replace(path)
    except OSError as problem:
        raise UsageError(f"Cannot write {path}: {problem}. The finished members are kept.") from problem
    finally:
        partial.unlink(missing_ok=True)


def _run(
    study: Study, dataset: Dataset, parameters: Sequence[Parameter], design: Sequence[Sequence[Any]]
) -> tuple[dict[str, Moments], int]:
    """Run the members. Return the moments of the last fields, and how many members have another grid."""
    variations = [
        Variation(f"member {number}", ledger_values(parameters, amounts, study.run))
        for number, amounts in enumerate(design, start=1)
    ]
    moments: dict[str, Moments] = defaultdict(Moments)
    other_grids = 0
    for place, member in enumerate(study.run_members(variations)):
        run = member.open()
        if not member.usable or run.case is None or run.result is None:
            continue
        dataset.add_curves(place, run.case, run.result)
        if not dataset.has_grid_of(run.case):
            other_grids += 1
            continue
        for name, values in dataset.add_fields(place, run.case, run.result).items():
            if np.isfinite(values).all():
                moments[name].add(values)
    return dict(moments), other_grids


def _verdict(study: Study, spread: dict[str, str]) -> list[str]:
    title, count = metric(study.metric).title, sum(study.metric in member.metrics for member in study.members)
    if count and study.metric in BREAKTHROUGHS.values():
        count = sum(member.usable for member in study.members)
        if not spread:
            return [f"{title} is after the end of the run in nearly all of the {counted(count, 'member')}."]
    if not spread:
        return [f"No usable member gave a value for {title.lower()}."]
    values = ", ".join(f"{name} {text}" for name, text in spread.items())
    own = metric_text(study.metric, study.base, study.units)
    return [f"{title} over {counted(count, 'member')}: {values}. The run itself gave {own}.", CONVENTION]


def _caveats(study: Study, options: Options, other_grids: int) -> Iterator[str]:
    if not options.vary:
        yield "No --vary was given, so the ranges are JutulGPT's usual ones, and not knowledge of this reservoir."
    lacking = sum(member.usable and study.metric not in member.metrics for member in study.members)
    if lacking and study.metric in BREAKTHROUGHS.values():
        yield (
            f"{counted(lacking, 'valid member')} had no breakthrough by the end. Those count as later than the others, "
            "and a percentile among them is left out."
        )
    elif lacking:
        yield f"{counted(lacking, 'valid member')} gave no such result, so the percentiles hold only for the others."
    if not all(member.usable for member in study.members):
        yield "Members that could not be used are not in the percentiles, which may be too narrow for it."
    if other_grids:
        yield f"The maps and the data set's fields leave out {counted(other_grids, 'member')} on another grid."
