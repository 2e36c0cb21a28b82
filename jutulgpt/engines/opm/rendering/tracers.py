"""Tracers. Flow takes names of three letters, so each has a code, and a comment gives its name."""

from collections.abc import Iterator

import numpy as np

from jutulgpt.engines.opm.rendering.text import Record, array, keyword, listing
from jutulgpt.spec.events import Stage
from jutulgpt.spec.model import Spec


def _codes(spec: Spec) -> dict[str, str]:
    return {name: f"T{number}" for number, name in enumerate(spec.tracers, start=1)}


def dimensions(spec: Spec) -> Iterator[str]:
    if phases := [tracer.phase for tracer in spec.tracers.values()]:
        yield keyword("TRACERS", "Tracers of oil, water and gas", [0, phases.count("water"), phases.count("gas")])


def properties(spec: Spec) -> Iterator[str]:
    if codes := _codes(spec):
        names = "".join(f"\n-- {code} is {name}" for name, code in codes.items())
        records: list[Record] = [[code, spec.tracers[name].phase[:3].upper()] for name, code in codes.items()]
        yield listing("TRACER", f"Code, and the phase that carries it{names}", records)


def initial_state(spec: Spec) -> Iterator[str]:
    for code in _codes(spec).values():
        yield array(f"TBLKF{code}", "No tracer at the start", np.zeros(spec.grid.cells))


def doses(spec: Spec, stage: Stage) -> Iterator[str]:
    codes = _codes(spec)
    records: list[Record] = [[dose.well, codes[dose.tracer], float(dose.is_on)] for dose in stage.doses]
    if records:
        yield listing("WTRACER", "Well, tracer, share of the injected fluid that is marked", records)
