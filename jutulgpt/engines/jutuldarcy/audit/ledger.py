"""The ledger of a captured case."""

from dataclasses import dataclass, field, replace

from jutulgpt.engines.jutuldarcy.audit import fluid_readings, model_readings, schedule_readings
from jutulgpt.engines.jutuldarcy.audit.capture import Capture
from jutulgpt.engines.jutuldarcy.audit.curve_readings import curve_readings
from jutulgpt.engines.jutuldarcy.audit.faults import unreadable
from jutulgpt.engines.jutuldarcy.audit.initial_readings import initial_readings
from jutulgpt.engines.jutuldarcy.audit.management import is_managed
from jutulgpt.engines.jutuldarcy.audit.messages import MISREADINGS
from jutulgpt.engines.jutuldarcy.audit.provenance import Provenance
from jutulgpt.engines.jutuldarcy.audit.readings import Reading
from jutulgpt.engines.jutuldarcy.audit.rock_readings import grid_readings, rock_readings
from jutulgpt.engines.jutuldarcy.audit.well_readings import well_readings
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.findings import Finding
from jutulgpt.ledger.keys import Key

_SECTIONS = {
    "the grid": grid_readings,
    "the rock": rock_readings,
    "the rock's compressibility": fluid_readings.pore_compressibility,
    "the fluid system": fluid_readings.system_readings,
    "the densities": fluid_readings.density_readings,
    "the viscosities": fluid_readings.viscosity_readings,
    "the saturation curves": curve_readings,
    "the initial state": initial_readings,
    "the boundaries": schedule_readings.boundary_readings,
    "the heat from outside": schedule_readings.heat_readings,
    "the wells": well_readings,
    "the time steps": schedule_readings.time_readings,
    "the parameters": model_readings.parameter_readings,
    "the model's variables": model_readings.variable_readings,
    "the model": model_readings.model_readings,
    "the solver's settings": schedule_readings.solver_readings,
}
_MOST_CONSEQUENTIAL = (
    ("fluid.*.density",),
    ("fluid.*.viscosity",),
    ("curves.relative_permeability",),
    ("curves.*.exponent", "curves.*.residual", "curves.*.endpoint"),
    ("rock.permeability", "rock.porosity", "grid.size", "initial.temperature", "wells.*.density"),
    ("fluid.*.compressibility", "fluid.*.surface_density"),
    ("curves.entry_pressure", "rock.compressibility", "rock.kv_kh", "boundaries.**"),
)
"""Inherited physical values lead the ledger in this order."""


@dataclass
class Ledger:
    readings: dict[str, Reading] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)

    @property
    def entries(self) -> list[Entry]:
        return [reading.entry for reading in sorted(self.readings.values(), key=_rank)]

    @property
    def changeable(self) -> list[str]:
        return [key for key, reading in self.readings.items() if reading.editor]


def _rank(reading: Reading) -> tuple[int, int]:
    if reading.role != "physics" or reading.credit.source != "inherited":
        return 1 + ("physics", "numerical", "unused").index(reading.role), 0
    matches = (rank for rank, patterns in enumerate(_MOST_CONSEQUENTIAL) if Key(reading.key).matches(*patterns))
    return 0, next(matches, len(_MOST_CONSEQUENTIAL))


def read_ledger(capture: Capture, provenance: Provenance) -> Ledger:
    ledger = Ledger(findings=[unreadable(what, why) for what, why in capture.message["unread"]])
    for what, section in _SECTIONS.items():
        try:
            ledger.readings |= {reading.key: reading for reading in section(capture, provenance)}
        except MISREADINGS as problem:
            ledger.findings.append(unreadable(what, str(problem)))
    if is_managed(capture):
        # An edit hands the solver a copy of the case, and the script's manager would go on setting the original.
        ledger.readings = {key: replace(reading, editor=None) for key, reading in ledger.readings.items()}
    return ledger
