"""The case that a spec describes, so that it can be checked before any engine starts."""

import numpy as np

from jutulgpt.engines.case import SURFACE_RATES, Case, Control, Grid, Period, Phase, Target, Well
from jutulgpt.ledger.comparison import same_value
from jutulgpt.ledger.entries import Entry
from jutulgpt.spec import controls
from jutulgpt.spec.arrays import Arrays
from jutulgpt.spec.events import FIELD, SetTargets, StopRun
from jutulgpt.spec.model import Spec
from jutulgpt.spec.timeline import event_schedule, report_times, timeline

RATE_OF: dict[str, Target] = {"water": "water_rate", "oil": "oil_rate", "gas": "gas_rate", "total": "rate"}
RATE_OF["liquid"] = "liquid_rate"
_TOLERANCE = 1e-3


def planned_control(control: controls.Control, is_provisional: bool = False) -> Control:
    if control.control == "shut":
        return Control(kind="shut", provisional=is_provisional)
    rate = RATE_OF[control.phase]
    # A case's rates are means over time.
    uptime = control.uptime or 1.0
    most = control.rate_limit and control.rate_limit * uptime
    limits: dict[Target, float | None] = {"bhp": control.bhp_limit, "thp": control.thp_limit, rate: most}
    return Control(
        kind=control.kind,
        target=rate if control.control == "rate" else control.control,
        value=getattr(control, control.control) * (1.0 if control.control in ("bhp", "thp") else uptime),
        limits={target: limit for target, limit in limits.items() if limit is not None},
        mix={control.phase: 1.0} if control.kind == "injector" else {},
        temperature=control.temperature,
        uptime=uptime,
        provisional=is_provisional,
    )


def is_built_as(planned: controls.Control, found: Control, phases: int) -> bool:
    """Return whether an engine's control has the planned target and limits, in a model with this many phases."""
    wanted = planned_control(planned)
    if wanted.kind == "shut" or found.kind != wanted.kind:
        return wanted.kind == found.kind
    # Engines have several names for a rate that counts all that flows, but only one for a producer's oil or gas.
    is_of_one_phase = planned.kind == "producer" and planned.phase in ("oil", "gas") and phases > 1

    def named(target: Target | None) -> Target | None:
        return "rate" if target in SURFACE_RATES and not is_of_one_phase else target

    stated, built = (
        {named(target): value for target, value in (*each.limits.items(), (each.target, each.value)) if value}
        for each in (wanted, found)
    )
    if found.target not in ("group", wanted.target) and named(found.target) != named(wanted.target):
        return False
    return stated.keys() == built.keys() and all(same_value(stated[name], built[name], _TOLERANCE) for name in stated)


def _provisional_wells(spec: Spec) -> set[str]:
    """Return the wells whose flow a trigger or a group's target may change or end."""
    schedule, wells = event_schedule(spec), set[str]()
    targets = [event for event in schedule.events if isinstance(event, SetTargets)]
    for action in (*targets, *(action for trigger in schedule.triggers for action in trigger.actions)):
        if isinstance(action, SetTargets | StopRun):
            wells.update(schedule.members(action.group if isinstance(action, SetTargets) else FIELD))
        else:
            wells.add(action.well)
    return wells


def planned_case(spec: Spec, arrays: Arrays, ledger: list[Entry]) -> Case:
    count, provisional = len(arrays.volumes), _provisional_wells(spec)
    phases, stated = spec.fluid.phases, spec.fluid.stated_phases
    outside = [arrays.water_pressure[cells] for cells in arrays.boundaries.values()]
    return Case(
        physics="other" if spec.fluid.has_tables else "immiscible",
        thermal=spec.rock.thermal is not None,
        grid=Grid(
            dims=spec.grid.cells,
            ijk=arrays.ijk,
            centroids=arrays.centroids,
            extents=arrays.extents,
            volumes=arrays.volumes,
        ),
        porosity=arrays.porosity,
        permeability=arrays.permeability,
        pore_volume=arrays.pore_volume,
        phases=[
            Phase(
                name=name,
                surface_density=phases[name].surface_density,
                saturation=saturation,
                density=np.full(count, stated[name].density) if name in stated else None,
                viscosity=np.full(count, stated[name].viscosity) if name in stated else None,
            )
            for name, saturation in spec.fluid.saturations(arrays.water_saturation, arrays.gas_saturation).items()
        ],
        components=list(phases),
        pressure=arrays.water_pressure,
        temperature=arrays.temperature,
        wells=[
            Well(
                name=name,
                cells=cells,
                radius=np.full(len(cells), spec.wells[name].radius),
                direction=[spec.wells[name].direction] * len(cells),
            )
            for name, cells in arrays.wells.items()
        ],
        periods=[
            Period(
                start=stage.start,
                end=stage.end,
                controls={name: planned_control(each, name in provisional) for name, each in stage.controls.items()},
                boundary_pressures=np.concatenate(outside) if outside else None,
                has_sources=bool(spec.aquifers),
            )
            for stage in timeline(spec)
        ],
        report_times=np.array(report_times(spec)),
        regions=arrays.regions,
        ledger=ledger,
    )
