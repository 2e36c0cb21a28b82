"""Checks on wells and their controls that need no solve."""

from collections.abc import Iterator

import numpy as np

from jutulgpt.checks.scales import VACUUM
from jutulgpt.checks.wording import length_text, pressure_text
from jutulgpt.engines.case import SURFACE_RATES, Case, Control, Phase
from jutulgpt.ledger.entries import by_key
from jutulgpt.ledger.findings import Finding, error, warning
from jutulgpt.units.constants import DAY

PEACEMAN = 0.14


def open_controls(case: Case) -> Iterator[tuple[str, Control]]:
    for period in case.periods:
        yield from ((name, control) for name, control in period.controls.items() if control.kind != "shut")


def provisional_wells(case: Case) -> set[str]:
    """Return the wells that an action may open, perforate or give another control while the run goes on."""
    return {name for period in case.periods for name, control in period.controls.items() if control.provisional}


def injected_phase(case: Case, control: Control) -> Phase | None:
    """Return the phase that an injector delivers, where it delivers just one and each component has its own."""
    pure = [component for component, fraction in control.mix.items() if fraction > 0.99]
    if not pure or case.physics == "compositional":
        return None
    name = {"h2o": "water", "co2": "gas"}.get(pure[0].lower(), pure[0])
    return case.phases[0] if len(case.phases) == 1 else case.phase(name)


def well_fits_cell(case: Case) -> Iterator[Finding]:
    """Report a well that is wider than its cell's equivalent radius, which is about a fifth of the cell's width."""
    for well in case.wells:
        across = np.array([[axis for axis in range(3) if axis != "xyz".index(d)] for d in well.direction], dtype=int)
        if not well.cells.size:
            if well.name not in provisional_wells(case):
                yield error("well_fits_cell", f"Well {well.name} perforates no active cell.")
            continue
        widths = np.take_along_axis(case.grid.extents[well.cells], across, axis=1)
        equivalent = PEACEMAN * np.hypot(*widths.T)
        largest = np.minimum(equivalent, widths.min(axis=1) / 2)
        worst = int(np.argmax(well.radius / largest))
        if well.radius[worst] < largest[worst]:
            continue
        # A positive index cannot have come from Peaceman's formula here, so the modeller supplied it.
        supplied = well.well_index is not None and well.well_index[worst] > 0 and equivalent[worst] < well.radius[worst]
        radius, cell = well.radius[worst], " by ".join(length_text(case, width) for width in widths[worst])
        yield (warning if supplied else error)(
            "well_fits_cell",
            f"Well {well.name} has a radius of {length_text(case, radius)}, a diameter of "
            f"{length_text(case, 2 * radius)}, but its cell is only {cell}. That is too narrow: the well model needs "
            "the well to be small beside its cell.",
            f"Use a radius of {length_text(case, largest.min() / 4)}, or cells at least "
            f"{length_text(case, 6 * radius)} wide.",
        )


def well_is_used(case: Case) -> Iterator[Finding]:
    """Report a well that can never flow. One that is always shut was usually left out of the controls."""
    opened = {name for name, _ in open_controls(case)}
    ledger, provisional = by_key(case.ledger), provisional_wells(case)
    for well in case.wells:
        if well.name in provisional:
            continue
        if well.name in opened:
            if well.well_index is not None and well.cells.size and not (well.well_index > 0).any():
                yield error("well_never_flows", f"Well {well.name} can never flow: no well index of it is positive.")
            continue
        entry = ledger.get(f"wells.{well.name}.kind")
        meant = entry is not None and entry.source != "inherited"
        message = f"Well {well.name} is shut for the whole run, so it never flows."
        yield (warning if meant else error)("well_never_flows", message)


def injector_density(case: Case) -> Iterator[Finding]:
    """Report an injector whose density is not its phase's. It injects the wrong mass, and still meets its volume."""
    for name, control in open_controls(case):
        phase = injected_phase(case, control)
        if control.kind != "injector" or control.density is None or control.target == "mass_rate":
            continue
        if phase is None:
            if control.density == 1 and min(p.surface_density for p in case.phases) > 2:
                yield error("injector_density", f"Injector {name} has a density of 1 kg/m³, unlike any phase in it.")
            continue
        ratio = control.density / phase.surface_density
        if abs(ratio - 1) <= 0.02:
            continue
        by_volume = any(target in SURFACE_RATES for target in (control.target, *control.limits))
        harmless = not by_volume or abs(ratio - 1) <= 0.05 or _is_downhole_density(case, phase, control.density)
        yield (warning if harmless else error)(
            "injector_density",
            f"Injector {name} has a density of {control.density:.4g} kg/m³, but {phase.name} has "
            f"{phase.surface_density:.4g} kg/m³ at the surface, so each m³ of its rate carries {ratio:.3g} m³.",
            f"Give the injector's control density = {phase.surface_density:.6g}.",
        )


def _is_downhole_density(case: Case, phase: Phase, density: float) -> bool:
    """Return whether a gas has its dense, downhole value, by which modellers state a rate as a reservoir volume."""
    anothers = any(np.isclose(density, other.surface_density, rtol=0.01) for other in case.phases)
    return phase.name == "gas" and density > 10 * phase.surface_density and not anothers


def well_pressures(case: Case) -> Iterator[Finding]:
    """Report a bottom-hole pressure target or limit near a vacuum, whose unit was not converted."""
    for name, control in open_controls(case):
        stated = {"target": control.value if control.target == "bhp" else None, "limit": control.limits.get("bhp")}
        for role, pressure in stated.items():
            if pressure is not None and (role == "target" or pressure > 0) and pressure < VACUUM:
                yield error(
                    "pressure_range",
                    f"The bottom-hole pressure {role} of {name} is {pressure:.6g} Pa, which is "
                    f"{pressure_text(case, pressure)}.",
                )


def rate_can_be_met(case: Case) -> Iterator[Finding]:
    """Report a rate that would take tens of thousands of bar, as a daily rate does when it is read per second."""
    wells = {well.name: well for well in case.wells}
    for name, control in open_controls(case):
        well = wells[name]
        if control.target not in SURFACE_RATES or not control.value or well.well_index is None:
            continue
        phase = injected_phase(case, control)
        # A producer's phase is not known yet, so the one that flows most easily gives a lower bound.
        resistance = [
            float(p.viscosity[well.cells].min() * p.surface_density / p.density[well.cells].max())
            for p in case.phases
            if p.viscosity is not None and p.density is not None and (phase is None or p is phase) and well.cells.size
        ]
        if not resistance or (index := float(well.well_index.sum())) <= 0:
            continue
        if (needed := control.value * min(resistance) / index) > 1e9:
            # An outsized rate beside a pressure limit is an idiom, unless it is a round number of m³ a second.
            idiom = "bhp" in control.limits and not (control.value >= 1 and control.value == round(control.value, 2))
            yield (warning if idiom else error)(
                "rate_range",
                f"The rate of {name}, {control.value:.4g} m³ a second ({control.value * DAY:,.0f} m³ a day), would "
                f"need a pressure difference of about {pressure_text(case, needed)} at the well.",
            )
