"""The fully resolved description of one simulation, for any engine.

Units are SI and z is depth. The dotted path of a field is its ledger key. None is an absence. Cell indices start at
one, include both ends and count the grid before refinement; `arrays.Arrays` has the cells that they come to.
"""

from pydantic import Field

from jutulgpt.spec.aquifers import Aquifer
from jutulgpt.spec.curves import Curves
from jutulgpt.spec.economics import Economics
from jutulgpt.spec.faults import Fault
from jutulgpt.spec.fields import Name, Part, about
from jutulgpt.spec.fluid_systems import AnyFluid
from jutulgpt.spec.grid import Boundaries, Grid
from jutulgpt.spec.groups import Group
from jutulgpt.spec.initial import Initial
from jutulgpt.spec.permits import Footprint, Fracture
from jutulgpt.spec.rock import Region, Rock
from jutulgpt.spec.schedule import Schedule, Targets
from jutulgpt.spec.stated_events import StatedEvent
from jutulgpt.spec.tracers import Tracer
from jutulgpt.spec.well_tests import WellTest
from jutulgpt.spec.wells import Well


class Solver(Part):
    max_step: float = about("s", "Longest time step.", "positive")
    first_step: float = about("s", "First time step.", "positive")
    max_iterations: int = about(
        "1", "Newton iterations before a step is cut.", "positive", assumed=(15, "a step that needs more is better cut")
    )
    max_cuts: int = about(
        "1",
        "Cuts of one step before the solver gives up.",
        "not_negative",
        assumed=(10, "halves a failing step down to a thousandth"),
    )


class Spec(Part):
    grid: Grid
    rock: Rock
    fluid: AnyFluid = Field(discriminator="system")
    curves: Curves | None = about("", "Relative permeability and capillary pressure; none for one phase.")
    regions: dict[Name, Region] = about("", "Named parts of the model.", default={})
    faults: dict[Name, Fault] = about("", "Faults on the faces between cells.", default={}, glossary="hidden")
    initial: Initial
    boundaries: Boundaries
    aquifers: dict[Name, Aquifer] = about("", "Bodies of water outside the grid.", default={}, glossary="hidden")
    wells: dict[Name, Well] = about("", "The wells by name.", default={}, glossary="hidden")
    groups: dict[Name, Group] = about("", "Groups of wells; FIELD has them all.", default={}, glossary="hidden")
    events: dict[Name, StatedEvent] = about("", "What happens during the run.", default={}, glossary="hidden")
    tracers: dict[Name, Tracer] = about("", "The tracers by name.", default={}, glossary="hidden")
    well_test: WellTest | None = about("", "Where the run is a well test, its storage and its steps.")
    schedule: Schedule
    targets: Targets = Field(default_factory=lambda: Targets.model_validate({}))
    fracture: Fracture | None = about("", "The pressure that fractures the rock, and the share that is allowed.")
    footprint: Footprint | None = about("", "What counts as the pressure footprint.")
    economics: Economics | None = about("", "The prices and costs at which the run is valued.")
    question: str | None = about("", "What the run is to answer, in plain words.", glossary="hidden")
    solver: Solver = about("", "The limits of the time steps.", role="numerical", glossary="hidden")
