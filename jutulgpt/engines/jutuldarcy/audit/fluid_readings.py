"""The fluid system, the model's variables and parameters, and the initial state."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from jutulgpt.engines.jutuldarcy.audit.built_case import perforated_cells
from jutulgpt.engines.jutuldarcy.audit.capture import GROUPS, RESERVOIR, Capture
from jutulgpt.engines.jutuldarcy.audit.messages import Node, Path, condensed, described, floats, leaves
from jutulgpt.engines.jutuldarcy.audit.provenance import BUILDS_A_STATE, Provenance
from jutulgpt.engines.jutuldarcy.audit.readings import (
    Change,
    ChangeError,
    Changer,
    Edit,
    Reading,
    number,
    setter,
    snake_case,
    together,
    unit_of,
)
from jutulgpt.engines.jutuldarcy.audit.trace import Origin, derived, inherited, origin_in
from jutulgpt.ledger.entries import Role, array_summary

_COMPUTED_PARAMETERS = {
    "Transmissibilities": ("rock.transmissibility", "m^3", "rock.permeability and grid.geometry"),
    "FluidVolume": ("rock.pore_volume", "m^3", "rock.porosity × cell volume"),
    "StaticFluidVolume": ("rock.pore_volume", "m^3", "rock.porosity × cell volume"),
    "TwoPointGravityDifference": ("", "m^2/s^2", "gravity × the difference in depth across each face"),
    "ConnateWater": ("", "1", "curves.relative_permeability"),
    "BulkVolume": ("", "m^3", "grid.geometry"),
    "Diffusivities": ("", "m^3/s", "rock.data.diffusion and grid.geometry"),
    "RockDensity": ("", "kg/m^3", "rock.thermal.density"),
    "RockHeatCapacity": ("", "J/kg/K", "rock.thermal.heat_capacity"),
    "RockThermalConductivities": ("", "W/K", "rock.thermal.conductivity and grid.geometry"),
    "FluidThermalConductivities": ("", "W/K", "fluid.thermal.conductivity and grid.geometry"),
    "ComponentHeatCapacity": ("", "J/kg/K", "fluid.thermal.heat_capacity"),
}
_READ_ELSEWHERE = ("PhaseViscosities", "Temperature", "Saturations", "RelativePermeabilities")
_SYSTEM_NUMERICS = ("saturated_chop", "keep_bubble_flag", "rs_eps", "rv_eps", "s_eps")
_NEWTON_LIMITS = {
    "Pressure": ("dp_max_abs", "dp_max_rel", "p_min", "p_max"),
    "Temperature": ("dT_max_abs", "dT_max_rel", "T_min"),
    "FlashResults": ("fast_flash", "flash_reuse_guess", "flash_stability_bypass"),
}


def in_every_part(capture: Capture, name: str, inner: Path, row: int | None = None) -> Changer:
    """Wells have their own copies of the fluid's variables, which change with the reservoir's."""
    changers = []
    for part in capture.parts:
        if (group := capture.group(name, part)) and (
            old := dict(leaves(capture.definition(name, part))).get(inner)
        ) is not None:
            changers.append(setter(("parts", part, group, name, *inner), old, row))
    return together(*changers)


def by_factor(changers: list[Changer]) -> Changer | None:
    return (lambda change: together(*changers)(Change(factor=change.only_factor))) if changers else None


def system_readings(capture: Capture, provenance: Provenance) -> Iterator[Reading]:
    system, builder = capture.message["fluid"]["system"], provenance.model_builder
    maker = None if capture.case_reader else capture.trace.maker(system)
    preset = builder if builder and any(isinstance(one, str) for one in builder.arguments[1:]) else None
    if not maker and not preset and not capture.case_reader:
        maker = capture.trace.maker(None, system.type)
    stated = (maker or builder).place.origin if maker or builder else origin_in(None)  # type: ignore[union-attr]
    from_model = inherited(f"{system.type}, chosen by {preset}") if preset else stated
    yield Reading("fluid.model", system.type, "", stated)
    yield Reading("fluid.phases", list(capture.phases), "", maker.origin("phases", position=0) if maker else stated)
    yield Reading("fluid.thermal", capture.thermal, "", stated if capture.thermal else origin_in(builder, "thermal"))
    origin = maker.origin("reference_densities", "reference_density") if maker else from_model
    used = capture.wells or capture.physics == "black_oil" or any(f.on_reservoir("sources") for f in capture.forces)
    for row, phase in enumerate(capture.phases):
        density = float(capture.surface_densities[row])
        yield Reading(f"fluid.{phase}.surface_density", density, "kg/m^3", origin, "physics" if used else "unused")
    for name, field in system.items():
        if name not in ("phases", "phase", "rho_ref", "phase_indices"):
            role: Role = "numerical" if name in _SYSTEM_NUMERICS or name == "reference_phase_index" else "physics"
            given = name in ("equation_of_state", "components")
            origin = (stated if given else maker.origin(name)) if maker else from_model
            yield Reading(f"fluid.{name}", described(field), unit_of(described(field)), origin, role)
    if preset:
        salts = {"names": preset.keywords.get("salt_names"), "fractions": preset.keywords.get("salt_mole_fractions")}
        value = described(Node(salts)) if preset.gives("salt_names") else None
        yield Reading("fluid.salts", value, "", preset.origin("salt_names"))
    if capture.physics == "co2_brine":
        yield Reading("fluid.dissolution", capture.is_compositional, "", origin_in(builder, "co2_physics"))
    if capture.is_compositional and not capture.group("Diffusivities"):
        yield Reading("fluid.diffusion", None, "m^2/s", origin_in(provenance.domain_builder, "diffusion"))


def density_readings(capture: Capture, provenance: Provenance) -> Iterator[Reading]:
    name = "PhaseMassDensities"
    definition, supplier = capture.definition(name), provenance.variable(name)
    if definition is None or definition.type != "ConstantCompressibilityDensities":
        yield from _from_a_model(capture, provenance, name, "density", "kg/m^3")
        return
    for field, key, unit in (
        ("reference_densities", "density", "kg/m^3"),
        ("compressibility", "compressibility", "1/Pa"),
    ):
        for row, phase in enumerate(capture.phases):
            origin, changer = supplier.field(field, definition[field]), in_every_part(capture, name, (field,), row)
            yield Reading(f"fluid.{phase}.{key}", float(definition[field][row]), unit, origin, changer=changer)
    pressures = definition["reference_pressure"]
    origin, changer = (
        supplier.field("reference_pressure", pressures),
        in_every_part(capture, name, ("reference_pressure",)),
    )
    yield Reading("fluid.reference_pressure", condensed(pressures), "Pa", origin, changer=changer)


def viscosity_readings(capture: Capture, provenance: Provenance) -> Iterator[Reading]:
    name = "PhaseViscosities"
    if capture.group(name) != "parameters":
        yield from _from_a_model(capture, provenance, name, "viscosity", "Pa*s")
        return
    parts = [part for part in capture.parts if capture.group(name, part) == "parameters"]
    for row, phase in enumerate(capture.phases):
        changer = together(*(setter(("parameters", part, name), capture.initial(name, part), row) for part in parts))
        value, origin = condensed(capture.initial(name)[row]), provenance.parameter(name, row=row)
        yield Reading(f"fluid.{phase}.viscosity", value, "Pa*s", origin, changer=changer)


def _from_a_model(capture: Capture, provenance: Provenance, name: str, quantity: str, unit: str) -> Iterator[Reading]:
    """A property that follows the state is given by its range at the start, and by the model that computes it."""
    definition, supplier = capture.definition(name), provenance.variable(name)
    assert definition is not None
    origin = Origin(supplier.origin.source, f"{supplier.origin.evidence}; the values are those at the start")
    for row, phase in enumerate(capture.phases):
        changer = by_factor(list(_table_changers(capture, name, definition, row)))
        yield Reading(
            f"fluid.{phase}.{quantity}", array_summary(capture.initial(name)[row]), unit, origin, changer=changer
        )
    yield Reading(f"fluid.{quantity}_model", described(definition), "", supplier.origin)


def _table_changers(capture: Capture, name: str, definition: Node, row: int) -> Iterator[Changer]:
    """The numbers to which one phase's property is proportional."""
    for path, values in leaves(definition):
        if name == "PhaseViscosities" and path[:2] == ("pvt", row + 1):
            if path[-1] in ("mu_ref", "viscosity") or path[-2:] == ("viscosity_interp", "F"):
                yield in_every_part(capture, name, path)
        elif path[0] == "tab" and path[-1] == "F" and definition.type != "BrineCO2MixingDensities":
            several = len(capture.phases) > 1 and len(values) == len(capture.phases)
            yield in_every_part(capture, name, path, row if several else None)


def pore_compressibility(capture: Capture, provenance: Provenance) -> Iterator[Reading]:
    name = "FluidVolume"
    definition = capture.definition(name)
    if definition is None or capture.group(name) == "parameters":

        def add(change: Change) -> list[Edit]:
            return [Edit((), [capture.initial("Pressure").mean(), change.only_value], "rock_compressibility")]

        origin = inherited("FluidVolume is a constant parameter: the rock is rigid")
        yield Reading("rock.compressibility", None, "1/Pa", origin, changer=add)
    elif "expansion" in definition:
        supplier = provenance.variable(name)
        for field, key, unit in (
            ("expansion", "compressibility", "1/Pa"),
            ("reference_pressure", "reference_pressure", "Pa"),
        ):
            origin, path = (
                supplier.field(field, definition[field]),
                ("parts", RESERVOIR, "secondary_variables", name, field),
            )
            yield number(f"rock.{key}", definition[field], unit, origin, at=path)
        if definition["regions"] is not None:
            yield number("rock.compressibility_regions", definition["regions"], "1", supplier.origin)
    else:
        yield Reading("rock.compaction", described(definition), "", provenance.variable(name).origin)


def other_variables(capture: Capture, provenance: Provenance) -> Iterator[Reading]:
    """Whatever has no key of its own, field by field."""
    known = ("PhaseMassDensities", "PhaseViscosities", "RelativePermeabilities", "CapillaryPressure", "FluidVolume")
    plain = {}
    for group in GROUPS:
        for name, variable in capture.reservoir[group].items():
            definition = variable["definition"]
            plain[name] = definition.type
            if name in known:
                continue
            supplier = provenance.variable(name)
            numerical = group != "secondary_variables" or name == "FlashResults"
            origin = supplier.origin
            if numerical and origin.source == "inherited" and (builder := provenance.model_builder):
                limits = _NEWTON_LIMITS.get(name, ("ds_max", "dz_max", "dr_max"))
                origin = builder.origin(*limits) if any(map(builder.gives, limits)) else origin
            if numerical and definition:
                yield Reading(f"solver.variables.{name}", described(definition), "", origin, "numerical")
            elif definition or (origin.source == "user" and not capture.case_reader and not numerical):
                yield Reading(f"variables.{name}", described(definition), "", origin)
    origin = inherited(f"selected for the fluid system by {provenance.model_builder or 'the model'}")
    yield Reading("model.variables", dict(sorted(plain.items())), "", origin, "numerical")
    yield Reading("model.equations", capture.reservoir["equations"], "", origin, "numerical")
    origin = origin_in(provenance.model_builder, "kgrad", "upwind")
    yield Reading("model.discretization", capture.reservoir["discretization"], "", origin, "numerical")
    for part in capture.parts.keys() - capture.wells.keys() - {RESERVOIR}:
        own = capture.parts[part]
        if "group" in own:
            origin = origin_in(provenance.model_builder, "can_shut_wells")
            yield Reading(f"model.{part}", described(own["group"]), "", origin, "numerical")
            continue
        for group in ("data", "initial", *GROUPS):
            yield Reading(f"model.{part}.{group}", described(own[group]), "", capture.handover.place.origin)


def parameter_readings(capture: Capture, provenance: Provenance) -> Iterator[Reading]:
    for name in capture.reservoir["parameters"]:
        if name in _READ_ELSEWHERE or name not in capture.reservoir["initial"]:
            continue
        key, unit, formula = _COMPUTED_PARAMETERS.get(name, ("", "1", None))
        origin, values = provenance.parameter(name, formula=formula), capture.initial(name)
        at = None if origin.source == "derived" else ("parameters", RESERVOIR, name)
        role: Role = "numerical" if name in ("MaxSaturations", "MinPressure", "MaxPressure") else "physics"
        yield number(key or f"parameters.{snake_case(name)}", values, unit, origin, role, at)


def initial_readings(capture: Capture, provenance: Provenance) -> Iterator[Reading]:
    state = capture.message["state0"]
    call = capture.case_reader or capture.trace.maker(state) or capture.trace.maker(None, *BUILDS_A_STATE)
    own = state.get(RESERVOIR, state) if state else Node()

    def origin(name: str) -> Origin:
        if write := capture.trace.write(own, name) or capture.trace.array_write(own.get(name)):
            return write.place.origin
        return (call.at(name) if call else capture.handover.place).origin

    primary = capture.reservoir["primary_variables"]
    yield Reading(
        "initial.pressure",
        condensed(capture.initial("Pressure")),
        "Pa",
        origin("Pressure"),
        changer=_state(capture, "Pressure"),
    )
    if "Temperature" in primary:
        temperature, changer = condensed(capture.initial("Temperature")), _state(capture, "Temperature")
        yield Reading("initial.temperature", temperature, "K", origin("Temperature"), changer=changer)
    elif capture.group("Temperature"):
        stated = provenance.parameter("Temperature")
        if stated.source == "inherited" and "temperature" in capture.reservoir["data"]:
            stated = provenance.data("temperature")
        changer = _state(capture, "Temperature", "parameters")
        yield Reading("initial.temperature", condensed(capture.initial("Temperature")), "K", stated, changer=changer)
    for row, phase in enumerate(capture.phases if len(capture.phases) > 1 else []):
        saturation = condensed(capture.initial("Saturations")[row])
        if "Saturations" in primary:
            changer = _saturation(capture, row) if len(capture.phases) == 2 else None  # type: ignore[assignment]
            yield Reading(f"initial.{phase}_saturation", saturation, "1", origin("Saturations"), changer=changer)
        else:
            stated = (
                derived("a flash of the initial composition") if capture.is_compositional else origin("Saturations")
            )
            yield Reading(f"initial.{phase}_saturation", saturation, "1", stated)
    for name, values in capture.reservoir["initial"].items():
        if (name in primary and name not in ("Pressure", "Temperature", "Saturations")) or name in ("Rs", "Rv"):
            yield number(f"initial.{snake_case(name)}", _same_in_every_cell(values), "1", origin(name))
    for region in capture.trace.named("EquilibriumRegion")[-1:] if call and len(call.arguments) > 1 else []:
        for field in ("datum_pressure", "datum_depth", "woc", "goc", "wgc") if region.result else ():
            position = {"datum_pressure": 1, "datum_depth": 2}.get(field)
            unit = "Pa" if field == "datum_pressure" else "m"
            yield number(
                f"initial.equilibrium.{field}", region.result[field], unit, region.origin(field, position=position)
            )


def _same_in_every_cell(values: Any) -> Any:
    array = floats(values)
    return array[:, 0] if array.ndim == 2 and (array == array[:, :1]).all() else array


def _state(capture: Capture, name: str, group: str = "state0") -> Changer:
    """A well starts as the first of its cells does."""

    def edits(change: Change) -> Iterator[Edit]:
        yield Edit((group, RESERVOIR, name), new := change.of(capture.initial(name)))
        for well in capture.wells:
            if capture.group(name, well):
                start = new[perforated_cells(capture, well)[0]]
                yield Edit((group, well, name), np.full(capture.initial(name, well).shape, start))

    return edits


def _saturation(capture: Capture, row: int) -> Changer:
    def edits(change: Change) -> list[Edit]:
        own = change.of(capture.initial("Saturations")[row])
        if own.min() < 0 or own.max() > 1:
            raise ChangeError("a saturation lies between 0 and 1")
        return [Edit(("state0", RESERVOIR, "Saturations"), np.array([own, 1 - own] if row == 0 else [1 - own, own]))]

    return edits
