"""A case as it was handed to the solver, with the trace that led to it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from jutulgpt.engines.case import Grid, PhaseName, Physics
from jutulgpt.engines.jutuldarcy.audit.geometry import read_grid
from jutulgpt.engines.jutuldarcy.audit.messages import Node, UnreadableError, as_data, floats
from jutulgpt.engines.jutuldarcy.audit.trace import Call, Trace
from jutulgpt.engines.packing import Floats

RESERVOIR = "Reservoir"
GROUPS = ("primary_variables", "secondary_variables", "parameters")

_PHASES: dict[str, PhaseName] = {"AqueousPhase": "water", "LiquidPhase": "oil", "VaporPhase": "gas"}
_SYSTEMS: dict[str, Physics] = {
    "SinglePhaseSystem": "single_phase",
    "ImmiscibleSystem": "immiscible",
    "BlackOilSystem": "black_oil",
    "CompositionalSystem": "compositional",
}


@dataclass(frozen=True)
class Forces:
    """One of the distinct sets of controls, limits, boundary conditions and sources."""

    number: int
    """This is its position among the case's sets, counted from one."""
    parts: Node
    default_limits: Node
    unapplied: list[str]
    """The solver has no method for these kinds of force on the reservoir."""

    @cached_property
    def facilities(self) -> dict[str, str]:
        """The part of the model that holds the control of each well."""
        return {
            well: name
            for name, part in self.parts.items()
            if isinstance(part, Node) and "control" in part
            for well in part["control"]
        }

    def control(self, well: str) -> Node:
        control: Node = self.parts[self.facilities[well]]["control"][well]
        return control

    def limits(self, well: str) -> dict[str, Any]:
        return dict(self.parts[self.facilities[well]]["limits"].get(well) or {})

    def mask(self, well: str) -> Floats | None:
        mask = (self.parts.get(well) or {}).get("mask")
        return None if mask is None else floats(mask["values"])

    def on_reservoir(self, kind: str) -> list[Node]:
        forces = (self.parts.get(RESERVOIR) or {}).get(kind)
        return [forces] if isinstance(forces, Node) else [] if forces is None else list(forces)

    @cached_property
    def open_faces(self) -> list[Node]:
        """The boundary conditions through which fluid can flow."""
        return [condition for condition in self.on_reservoir("bc") if condition.get("trans_flow") != 0]

    @cached_property
    def heated_faces(self) -> list[Node]:
        """The boundary conditions that only conduct heat."""
        return [condition for condition in self.on_reservoir("bc") if condition.get("trans_flow") == 0]

    @cached_property
    def content(self) -> Any:
        return as_data(self.parts)


@dataclass
class Stretch:
    start: float
    end: float
    forces: Forces


class Capture:
    def __init__(self, message: Node, trace: Trace) -> None:
        self.message, self.trace = message, trace
        self.parts: Node = message["parts"]
        self.dt = floats(message["dt"])
        # A definition that several parts share is sent in full only the first time.
        first: dict[int, Node] = {}
        for held in (held for part in self.parts.values() for group in GROUPS for held in part[group].values()):
            held["definition"] = first.setdefault(held["definition"].id, held["definition"])

    @property
    def reservoir(self) -> Node:
        part: Node = self.parts[RESERVOIR]
        return part

    @cached_property
    def wells(self) -> dict[str, Node]:
        return {name: part for name, part in self.parts.items() if "well" in part}

    @cached_property
    def grid(self) -> Grid:
        return read_grid(self.message["mesh"], self.reservoir["data"])

    @property
    def dimensions(self) -> int:
        return int(self.reservoir["data"]["cell_centroids"].shape[0])

    def definition(self, name: str, part: str = RESERVOIR) -> Node | None:
        group = self.group(name, part)
        return self.parts[part][group][name]["definition"] if group else None

    def variable(self, name: str) -> Node:
        """Return the definition of a variable that every such reservoir has."""
        if (definition := self.definition(name)) is None:
            raise UnreadableError(f"the reservoir has no variable {name}")
        return definition

    def group(self, name: str, part: str = RESERVOIR) -> str | None:
        return next((group for group in GROUPS if name in self.parts[part][group]), None)

    def initial(self, name: str, part: str = RESERVOIR) -> Floats:
        return floats(self.parts[part]["initial"][name])

    @cached_property
    def physics(self) -> Physics:
        densities = self.definition("PhaseMassDensities")
        if densities is not None and densities.type == "BrineCO2MixingDensities":
            return "co2_brine"
        return next((_SYSTEMS[kind] for kind in self.message["fluid"]["kinds"] if kind in _SYSTEMS), "other")

    @property
    def thermal(self) -> bool:
        return "energy_conservation" in self.reservoir["equations"]

    @cached_property
    def phases(self) -> list[PhaseName]:
        """The phases, named as the simulator names its well rates, except that the liquid of a CO2 model is brine."""
        kinds = self.message["fluid"]["phases"]
        if len(set(kinds) & set(_PHASES)) != len(kinds):
            raise UnreadableError(f"the phases {', '.join(kinds)} are not one each of water, oil and gas")
        is_liquid_water = self.physics == "co2_brine" or self.has_water_apart
        return ["water", "gas"] if is_liquid_water else [_PHASES[kind] for kind in kinds]

    @property
    def has_water_apart(self) -> bool:
        """Whether it is a spec's compositional model, whose liquid is its first component, water, and nothing else."""
        densities = self.definition("PhaseMassDensities")
        return self.is_compositional and densities is not None and densities.type == "WaterAndGasDensities"

    @property
    def is_compositional(self) -> bool:
        return "CompositionalSystem" in self.message["fluid"]["kinds"]

    @cached_property
    def components(self) -> list[str]:
        return list(self.message["fluid"]["components"]) if self.is_compositional else list(self.phases)

    @cached_property
    def surface_densities(self) -> Floats:
        return floats(self.message["fluid"]["surface_densities"])

    @cached_property
    def forces(self) -> list[Forces]:
        sets = self.message["forces"]["sets"]
        return [Forces(n, one["parts"], one["default_limits"], one["unapplied"]) for n, one in enumerate(sets, 1)]

    @cached_property
    def forces_of_steps(self) -> list[Forces]:
        numbers = self.message["forces"]["of_steps"]
        if len(numbers) != len(self.dt):
            raise UnreadableError(f"there are {len(self.dt)} time steps but {len(numbers)} sets of forces")
        return [self.forces[int(number) - 1] for number in numbers]

    @cached_property
    def stretches(self) -> list[Stretch]:
        stretches: list[Stretch] = []
        for forces, end in zip(self.forces_of_steps, np.cumsum(self.dt).tolist(), strict=True):
            if stretches and (stretches[-1].forces is forces or stretches[-1].forces.content == forces.content):
                stretches[-1].end = end
            else:
                stretches.append(Stretch(stretches[-1].end if stretches else 0.0, end, forces))
        return stretches

    @cached_property
    def handover(self) -> Call:
        """The call that asked for this solve."""
        return self.trace.calls[int(self.message["call"]) - 1]

    @cached_property
    def chain(self) -> list[Call]:
        return list(self.trace.behind(self.handover))

    @cached_property
    def case_reader(self) -> Call | None:
        """The call that read the model from a deck or another file, if one did."""
        maker = self.handover if self.handover.reads_a_case else self.trace.maker(self.message["model"])
        return maker if maker and maker.reads_a_case else None
