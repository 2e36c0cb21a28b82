"""The fluid system, its densities and viscosities, and how the pores yield to its pressure."""

from collections.abc import Iterable, Iterator

from jutulgpt.engines.jutuldarcy.audit.capture import RESERVOIR, Capture
from jutulgpt.engines.jutuldarcy.audit.messages import Node, Path, condensed, described, floats, leaves
from jutulgpt.engines.jutuldarcy.audit.provenance import Provenance
from jutulgpt.engines.jutuldarcy.audit.readings import (
    Editor,
    JuliaEdit,
    Reading,
    number,
    only_value,
    require_factor,
    setter,
    together,
    unit_of,
)
from jutulgpt.engines.jutuldarcy.audit.trace import Call, Credit, credit_in, inherited, stated_in
from jutulgpt.ledger.edits import Edit
from jutulgpt.ledger.entries import Role, array_summary

_SYSTEM_NUMERICS = ("saturated_chop", "keep_bubble_flag", "rs_eps", "rv_eps", "s_eps", "reference_phase_index")


def in_every_part(capture: Capture, name: str, inner: Path, row: int | None = None) -> Editor:
    """Return an editor of a variable in the reservoir and in the wells, which have their own copies of it."""
    editors = []
    for part in capture.parts:
        group = capture.group(name, part)
        old = dict(leaves(capture.definition(name, part))).get(inner)
        if group and old is not None:
            editors.append(setter(("parts", part, group, name, *inner), old, row))
    return together(*editors)


def by_factor(editors: list[Editor]) -> Editor | None:
    """Return an editor that scales a table's columns and refuses to set them, or None if there are none."""

    def scale(edit: Edit) -> Iterable[JuliaEdit]:
        require_factor(edit)
        return together(*editors)(edit)

    return scale if editors else None


def system_readings(capture: Capture, provenance: Provenance) -> Iterator[Reading]:
    """Yield the fluid system. With a label such as :co2brine the simulator builds it, unseen by the script."""
    system, builder = capture.message["fluid"]["system"], provenance.model_builder
    preset = builder if builder and any(isinstance(one, str) for one in builder.arguments[1:]) else None
    maker = None if preset or capture.case_reader else capture.trace.maker(system, system.type)
    stated = stated_in(maker or builder)

    def credit(*keywords: str, position: int | None = None) -> Credit:
        if maker:
            return maker.credit(*keywords, position=position)
        return inherited(f"{system.type}, chosen by {preset}") if preset else stated

    yield Reading("fluid.model", system.type, "", stated)
    yield Reading("fluid.phases", list(capture.phases), "", credit("phases", position=int(capture.is_compositional)))
    yield Reading("model.thermal", capture.thermal, "", stated if capture.thermal else credit_in(builder, "thermal"))
    used = capture.wells or capture.physics == "black_oil" or any(f.on_reservoir("sources") for f in capture.forces)
    for phase, density in zip(capture.phases, capture.surface_densities.tolist(), strict=True):
        supplier = credit("reference_densities", "reference_density")
        yield Reading(f"fluid.{phase}.surface_density", density, "kg/m^3", supplier, "physics" if used else "unused")
    for name, field in system.items():
        if name not in ("phases", "phase", "rho_ref", "phase_indices"):
            value, position = described(field), 0 if name in ("equation_of_state", "components") else None
            role: Role = "numerical" if name in _SYSTEM_NUMERICS else "physics"
            yield Reading(f"fluid.{name}", value, unit_of(value), credit(name, position=position), role)
    if (form := system.get("equation_of_state", {}).get("type")) is not None:
        yield Reading("fluid.equation_of_state_form", described(form), "", credit(position=0))
    yield from _mixture_options(capture, provenance, preset)


def _mixture_options(capture: Capture, provenance: Provenance, preset: Call | None) -> Iterator[Reading]:
    if preset:
        names, fractions = (preset.keywords.get(keyword, []) for keyword in ("salt_names", "salt_mole_fractions"))
        salts = dict(zip(names, floats(fractions).tolist(), strict=True)) or None
        yield Reading("fluid.salts", salts, "", preset.credit("salt_names"))
    if preset and preset.gives("temperature"):
        yield number("fluid.table_temperature", preset.keywords["temperature"], "K", preset.credit("temperature"))
    if capture.physics == "co2_brine":
        credit = credit_in(provenance.model_builder, "co2_physics")
        yield Reading("fluid.dissolution", capture.is_compositional, "", credit)
    if capture.is_compositional and not capture.group("Diffusivities"):
        yield Reading("fluid.diffusion", None, "m^2/s", credit_in(provenance.domain_builder, "diffusion"))


def density_readings(capture: Capture, provenance: Provenance) -> Iterator[Reading]:
    name = "PhaseMassDensities"
    definition, supplier = capture.variable(name), provenance.variable(name)
    if definition.type != "ConstantCompressibilityDensities":
        yield from _from_a_model(capture, provenance, name, "density", "kg/m^3")
        return
    for field, key, unit in (
        ("reference_densities", "density", "kg/m^3"),
        ("compressibility", "compressibility", "1/Pa"),
    ):
        for row, phase in enumerate(capture.phases):
            credit, editor = supplier.field(field, definition[field]), in_every_part(capture, name, (field,), row)
            yield Reading(f"fluid.{phase}.{key}", float(definition[field][row]), unit, credit, editor=editor)
    pressures = definition["reference_pressure"]
    credit = supplier.field("reference_pressure", pressures)
    editor = in_every_part(capture, name, ("reference_pressure",))
    yield Reading("fluid.reference_pressure", condensed(pressures), "Pa", credit, editor=editor)


def viscosity_readings(capture: Capture, provenance: Provenance) -> Iterator[Reading]:
    name = "PhaseViscosities"
    if capture.group(name) != "parameters":
        yield from _from_a_model(capture, provenance, name, "viscosity", "Pa*s")
        return
    parts = [part for part in capture.parts if capture.group(name, part) == "parameters"]
    for row, phase in enumerate(capture.phases):
        editor = together(*(setter(("parameters", part, name), capture.initial(name, part), row) for part in parts))
        value, credit = condensed(capture.initial(name)[row]), provenance.parameter(name, row=row)
        yield Reading(f"fluid.{phase}.viscosity", value, "Pa*s", credit, editor=editor)


def _from_a_model(capture: Capture, provenance: Provenance, name: str, quantity: str, unit: str) -> Iterator[Reading]:
    """Yield a property that follows the state: its range at the start, and the model that computes it."""
    definition, supplier = capture.variable(name), provenance.variable(name)
    credit = supplier.credit.worded(f"{supplier.credit.evidence}; the values are those at the start")
    for row, phase in enumerate(capture.phases):
        editor = by_factor(list(_table_editors(capture, name, definition, row)))
        yield Reading(
            f"fluid.{phase}.{quantity}", array_summary(capture.initial(name)[row]), unit, credit, editor=editor
        )
    yield Reading(f"fluid.{quantity}_model", described(definition), "", supplier.credit)


def _table_editors(capture: Capture, name: str, definition: Node, row: int) -> Iterator[Editor]:
    """Yield an editor for each set of numbers to which one phase's property is proportional."""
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

        def add(edit: Edit) -> list[JuliaEdit]:
            return [JuliaEdit((), [capture.initial("Pressure").mean(), only_value(edit)], "rock_compressibility")]

        credit = inherited("FluidVolume is a constant parameter: the rock is rigid")
        yield Reading("rock.compressibility", None, "1/Pa", credit, editor=add)
    elif "expansion" in definition:
        supplier = provenance.variable(name)
        for field, key, unit in (
            ("expansion", "compressibility", "1/Pa"),
            ("reference_pressure", "reference_pressure", "Pa"),
        ):
            credit = supplier.field(field, definition[field])
            path = ("parts", RESERVOIR, "secondary_variables", name, field)
            yield number(f"rock.{key}", definition[field], unit, credit, at=path)
        if definition["regions"] is not None:
            yield number("rock.compressibility_regions", definition["regions"], "1", supplier.credit)
    else:
        yield Reading("rock.compaction", described(definition), "", provenance.variable(name).credit)
