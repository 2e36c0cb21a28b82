"""What a material balance says before the solve: how far the pressure of a closed model can rise."""

import math
from collections.abc import Iterator

import numpy as np

from jutulgpt.checks.scales import RUNAWAY, WATER_GRADIENT
from jutulgpt.checks.wells import injected_phase, open_controls, provisional_wells
from jutulgpt.checks.wording import pressure_text
from jutulgpt.engines.case import SURFACE_RATES, Case, Control
from jutulgpt.ledger.entries import by_key
from jutulgpt.ledger.findings import Finding, error


def _is_closed(case: Case) -> bool:
    """Return whether all that enters and leaves is known before the solve."""
    return not (case.thermal or case.has_sources or case.has_open_boundary or provisional_wells(case))


def _pressure_rise(case: Case) -> tuple[float, float] | None:
    """Return the least and the most that the mean pressure would rise with no production, or None if unknown."""
    ledger = by_key(case.ledger)
    volume = 0.0
    for period in case.periods:
        for control in period.controls.values():
            if control.kind != "injector":
                continue
            phase = injected_phase(case, control)
            if control.target not in SURFACE_RATES or not control.value or phase is None or phase.density is None:
                return None
            mass = control.value * (control.density or phase.surface_density) * (period.end - period.start)
            volume += mass / float(phase.density.mean())
    if volume == 0:
        return 0.0, 0.0
    keys = ["rock.compressibility", *(f"fluid.{phase.name}.compressibility" for phase in case.phases)]
    rock, *fluids = (ledger[key].value if key in ledger else None for key in keys)
    if case.physics not in ("single_phase", "immiscible") or not all(isinstance(c, float) and c > 0 for c in fluids):
        return None
    if not isinstance(rock := rock or 0.0, float):
        return None
    strain = math.log1p(volume / float(case.pore_volume.sum()))
    return strain / (rock + max(c for c in fluids if c)), strain / (rock + min(c for c in fluids if c))


def pressure_can_be_held(case: Case) -> Iterator[Finding]:
    """Report injection at a fixed rate that would over-compress a closed model with no producer and no limit."""
    controls = [control for _, control in open_controls(case)]
    if not _is_closed(case) or any(c.kind == "producer" or "bhp" in c.limits | c.inherited_limits for c in controls):
        return
    if (rise := _pressure_rise(case)) and rise[0] > RUNAWAY:
        yield error(
            "runaway_pressure",
            f"The pressure would run away, by at least {pressure_text(case, rise[0])}: the model is closed, "
            "nothing is produced and the injectors have no pressure limit.",
            "Add a producer, an open boundary or a bottom-hole pressure limit, or inject less.",
        )


def _held_at(controls: list[Control], kind: str) -> list[float]:
    """Return the pressure that bounds each control of that kind. One with no bound can reach any."""
    unbounded = math.inf if kind == "injector" else 0.0
    held = [c.value if c.target == "bhp" else c.limits.get("bhp") for c in controls if c.kind == kind]
    return [unbounded if pressure is None else pressure for pressure in held]


def pressure_control_can_flow(case: Case) -> Iterator[Finding]:
    """Report a producer held above any pressure that the reservoir can reach, or an injector held below."""
    if not _is_closed(case):
        return
    controls = list(open_controls(case))
    every = [control for _, control in controls]
    datums = [well.reference_depth for well in case.wells if well.reference_depth is not None]
    head = WATER_GRADIENT * float(np.ptp(np.append(case.grid.centroids[:, 2], datums)))
    least = min([float(case.pressure.min()), *_held_at(every, "producer")]) - head
    most = max([float(case.pressure.max()), *_held_at(every, "injector")]) + head
    if (rise := _pressure_rise(case)) and _injection_spreads(case, rise[1]):
        most = min(most, float(case.pressure.max()) + head + 3 * rise[1])
    for well in case.wells:
        own = [control for name, control in controls if name == well.name]
        producing, injecting = _held_at(own, "producer"), _held_at(own, "injector")
        if producing and not injecting and min(producing) > most:
            yield _never_flows(case, f"Producer {well.name}", min(producing), most)
        elif injecting and not producing and max(injecting) < least:
            yield _never_flows(case, f"Injector {well.name}", max(injecting), least)


def _injection_spreads(case: Case, rise: float) -> bool:
    """Return whether the mean pressure speaks for the whole model. In tight rock, injected fluid stays nearby."""
    viscosity = max((float(p.viscosity.max()) for p in case.phases if p.viscosity is not None), default=math.inf)
    span = float(np.ptp(case.grid.centroids, axis=0).max())
    return rise == 0 or case.permeability[:, 0].min() * case.duration > viscosity * 1e-9 * span**2


def _never_flows(case: Case, well: str, pressure: float, bound: float) -> Finding:
    side, verb = ("below", "Lower") if pressure > bound else ("above", "Raise")
    return error(
        "well_never_flows",
        f"{well} is held at a bottom-hole pressure of {pressure_text(case, pressure)}, while the reservoir "
        f"stays {side} {pressure_text(case, bound)}, so it can never flow.",
        f"{verb} its bottom-hole pressure.",
    )
