"""The physics that this engine cannot do, whatever Flow's own parser lets through."""

import math
import re
from collections.abc import Iterator

import numpy as np

from jutulgpt.engines.case import Case
from jutulgpt.engines.decks.deck import Deck
from jutulgpt.engines.decks.schedule import unconditional, well_records
from jutulgpt.engines.opm.event_support import events_beyond_flow, targets_beyond_flow
from jutulgpt.engines.opm.phases import absent_phases
from jutulgpt.formats.keywords import Keyword
from jutulgpt.ledger.findings import Finding, error, note, warning
from jutulgpt.spec import brine
from jutulgpt.spec.fluids import CO2_SURFACE_DENSITY
from jutulgpt.spec.model import Spec
from jutulgpt.spec.timeline import event_schedule

CHECK = "unsupported_keyword"
SMALL_PORE_VOLUME = 100.0
"""Below this many m³, the three litres that Flow gives each plain well begin to show in the mass balance."""

_HOTTEST_CO2 = 408.15
"""K, at which Flow's table of CO2 ends."""

_MODULES = {
    ("THERMAL", "TEMP"): "heat transport",
    ("SOLVENT", "PVTSOL", "MISCIBLE"): "solvents",
    ("POLYMER", "POLYMW"): "polymers",
    ("FOAM",): "foam",
    ("BRINE", "PRECSALT"): "salt transport",
    ("DISGASW", "CO2SOL", "H2SOL"): "gas that dissolves in water",
    ("VAPWAT",): "water that evaporates",
    ("DIFFUSE", "DISPERC"): "diffusion and dispersion",
    ("MICP", "BIOFILM", "GEOCHEM"): "microbes and chemistry",
    ("MECH", "FRAC"): "rock mechanics",
    ("COMPS", "GASWAT"): "compositional fluids",
    ("RESTART",): "a start from another run's output",
    ("PYACTION", "PYINPUT"): "Python code in a deck",
    ("CARFIN", "RADFIN", "RADFIN4"): "local grid refinement",
}
_MAX_CUTS = re.compile(r"^-- solver\.max_cuts (\d{1,3})$", re.M)


def is_rendered(deck: Deck) -> bool:
    """Return whether the deck was written from a spec, whose author need not know its keywords."""
    return deck.pieces[0].text.startswith("-- Written by JutulGPT")


def tuned_cuts(deck: Deck) -> int | None:
    """Return how often a step may be cut, where a comment in TUNING says so and thereby switches TUNING on."""
    stated = [cuts for tuning in deck.all("TUNING") for cuts in _MAX_CUTS.findall(tuning.text)]
    return int(stated[-1]) if stated else None


def unused_tuning(deck: Deck) -> list[Finding]:
    if not (tuning := deck.last("TUNING")) or tuned_cuts(deck) is not None:
        return []
    message = f"TUNING ({tuning.place}) is not used: as by default, OPM Flow chooses its own steps and tolerances."
    fix = "For shorter steps, set solver.max_step. A line `-- solver.max_cuts 10` under TUNING switches it on."
    return [note("ignored_keyword", message, fix)]


def refusal(keyword: Keyword, reason: str) -> Finding:
    return Finding(
        check=CHECK,
        severity="error",
        message=f"{keyword.name} ({keyword.place}) affects the physics, and {reason}.",
        fix="Run the deck on another engine, or take the keyword out if the model is meant to be without it.",
        file=keyword.file or None,
        line=keyword.line or None,
    )


def unsupported_keywords(deck: Deck) -> list[Finding]:
    reasons = {name: physics for names, physics in _MODULES.items() for name in names}
    if absent_phases(deck):
        reasons |= dict.fromkeys(("SWOFLET", "SGOFLET", "SLGOF", "GSF"), "such curves with these phases")
        reasons |= dict.fromkeys(("CO2STORE", "H2STORE"), "storage with other phases than WATER and GAS")
    if deck.last("CO2STORE", "H2STORE"):
        reasons["DISGAS"] = reasons["DISGASW"]
    refused = [
        refusal(keyword, f"OPM Flow, as it is run here, cannot do {physics}")
        for name, physics in reasons.items()
        for keyword in deck.all(name)[:1]
    ]
    return refused + _wells_from_actions(deck)


def _wells_from_actions(deck: Deck) -> list[Finding]:
    """Refuse a well that only an action defines, since Flow settles which wells there are before the run."""
    plain = set(unconditional(deck))
    named = [(keyword, name) for keyword in deck.all("WELSPECS") for _, name in well_records(keyword)]
    known = {name for keyword, name in named if keyword in plain}
    fix = "Define the well, shut, before the action, and let the action open it."
    return [
        keyword.finding(CHECK, "error", f"defines {name} in an action, and OPM Flow aborts on such a well", fix)
        for keyword, name in named
        if name not in known and not set(name) & set("*?")
    ]


def wellbore_storage(deck: Deck, case: Case) -> list[Finding]:
    if not case.wells or deck.last("WELSEGS") or case.pore_volume.sum() >= SMALL_PORE_VOLUME / 10:
        return []
    message = "OPM Flow gives each well a bore of three litres, which is not small beside this model's pore volume."
    return [
        warning("wellbore_storage", message, "Give the wells segments of small volume (WELSEGS), or use JutulDarcy.")
    ]


def unsupported(spec: Spec) -> list[Finding]:
    """Return an error for each part of a spec that Flow cannot do."""
    fix = "Use --engine jutuldarcy; `jutulgpt setup` installs it."
    return [error("unsupported_physics", f"OPM Flow cannot do {what}.", fix) for what in _beyond_flow(spec)]


def _beyond_flow(spec: Spec) -> Iterator[str]:
    fluid = spec.fluid
    if fluid.system == "compositional":
        yield "compositional flow (gases that mix, as fluid.composition and injector.composition name them)"
    if spec.well_test and spec.well_test.wellbore_storage:
        yield "wellbore storage (well_test.wellbore_storage)"
    if fluid.system == "geothermal":
        yield "heat transport (a geothermal model)"
    if fluid.system == "co2_brine":
        if fluid.dissolution:
            yield "CO2 that dissolves in the brine (fluid.dissolution)"
        if spec.initial.temperature > _HOTTEST_CO2:
            yield "CO2 above 135 °C, where its table ends"
        own = [(fluid.water, brine.surface_density(fluid.salinity)), (fluid.gas, CO2_SURFACE_DENSITY)]
        if not all(math.isclose(phase.surface_density, density, rel_tol=1e-3) for phase, density in own):
            yield (
                "other surface densities than its own in a CO2 model (leave out fluid.water.surface_density and "
                "fluid.gas.surface_density)"
            )
    if (water := fluid.stated_phases.get("water")) and water.pvt:
        yield "a table for the water (fluid.water.pvt)"
    is_open_sideways = set(spec.boundaries.open_sides) - {"top", "bottom"}
    if spec.grid.file and is_open_sideways and np.min(spec.rock.net_to_gross or 0.0) < 1:
        # The multiplier that narrows an open face would also narrow a fault's connections through that face.
        yield "rock.net_to_gross on the open sides of a grid file"
    yield from events_beyond_flow(schedule := event_schedule(spec))
    yield from targets_beyond_flow(schedule, fluid.phases)
    controls = [(event.well, event.control) for event in schedule.control_events]
    mixed = {name for name, control in controls if control.phase == "total" and (control.rate or control.rate_limit)}
    if mixed and fluid.nonwetting == "gas":
        yield f"a rate that adds water to gas (well {', '.join(sorted(mixed))})"
