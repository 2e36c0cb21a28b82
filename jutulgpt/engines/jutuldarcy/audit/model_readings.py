"""The variables and parameters that have no key of their own."""

from collections.abc import Iterator

from jutulgpt.engines.jutuldarcy.audit.capture import GROUPS, RESERVOIR, Capture
from jutulgpt.engines.jutuldarcy.audit.messages import described
from jutulgpt.engines.jutuldarcy.audit.provenance import Provenance
from jutulgpt.engines.jutuldarcy.audit.readings import Reading, number, snake_case, unit_of
from jutulgpt.engines.jutuldarcy.audit.trace import Credit, credit_in, inherited
from jutulgpt.ledger.entries import Role
from jutulgpt.ledger.origins import Assumption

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
_NEWTON_LIMITS = {
    "Pressure": ("dp_max_abs", "dp_max_rel", "p_min", "p_max"),
    "Temperature": ("dT_max_abs", "dT_max_rel", "T_min"),
    "FlashResults": ("fast_flash", "flash_reuse_guess", "flash_stability_bypass"),
}
_HAVE_OWN_KEYS = (
    "PhaseMassDensities",
    "PhaseViscosities",
    "RelativePermeabilities",
    "CapillaryPressure",
    "FluidVolume",
)
_ONLY_BOOKKEEPING = ("FlashResults", "LiquidMassFractions", "VaporMassFractions")


def variable_readings(capture: Capture, provenance: Provenance) -> Iterator[Reading]:
    """Yield the model's variables that have fields. The type of any other is all that `model.variables` needs."""
    for group in GROUPS:
        for name, variable in capture.reservoir[group].items():
            if name in _HAVE_OWN_KEYS:
                continue
            definition, credit = variable["definition"], provenance.variable(name).credit
            if group == "secondary_variables" and name not in _ONLY_BOOKKEEPING:
                if definition or (credit.source == "user" and not capture.case_reader):
                    yield Reading(f"variables.{name}", described(definition), "", credit)
            elif definition:
                builder, limits = provenance.model_builder, _NEWTON_LIMITS.get(name, ("ds_max", "dz_max", "dr_max"))
                if credit.source == "inherited" and builder and any(map(builder.gives, limits)):
                    credit = builder.credit(*limits)
                yield Reading(f"solver.variables.{name}", described(definition), "", credit, "numerical")


def model_readings(capture: Capture, provenance: Provenance) -> Iterator[Reading]:
    reservoir, trace, builder = capture.reservoir, capture.trace, provenance.model_builder
    types = {name: held["definition"].type for group in GROUPS for name, held in reservoir[group].items()}
    credit = inherited(f"selected for the fluid system by {builder or 'the model'}")
    yield Reading("model.variables", dict(sorted(types.items())), "", credit, "numerical")
    yield Reading("model.equations", reservoir["equations"], "", credit, "numerical")
    credit = credit_in(builder, "kgrad", "upwind")
    yield Reading("model.discretization", reservoir["discretization"], "", credit, "numerical")
    for name, part in capture.parts.items():
        if "group" in part:
            credit = credit_in(builder, "can_shut_wells")
            yield Reading(f"model.{name}", described(part["group"]), "", credit, "numerical")
        elif name != RESERVOIR and name not in capture.wells:
            for key, values in part["data"].items():
                value, credit = described(values), provenance.data_in(part["data"], trace.maker(part["data"]), key)
                yield Reading(f"model.{name}.data.{key}", value, unit_of(value), credit)
            for group in ("initial", *GROUPS):
                yield Reading(f"model.{name}.{group}", described(part[group]), "", capture.handover.place.credit)
    if trace.draws_unseeded:
        credit = Credit(
            "assumed", Assumption("the script draws random numbers without a seed, and a replay must draw the same")
        )
        yield Reading("script.random_seed", capture.message["seed"], "1", credit)


def parameter_readings(capture: Capture, provenance: Provenance) -> Iterator[Reading]:
    for name in capture.reservoir["parameters"]:
        if name in _READ_ELSEWHERE or name not in capture.reservoir["initial"]:
            continue
        key, unit, formula = _COMPUTED_PARAMETERS.get(name, ("", "1", None))
        credit, values = provenance.parameter(name, formula=formula), capture.initial(name)
        at = None if credit.source == "derived" else ("parameters", RESERVOIR, name)
        role: Role = "numerical" if name in ("MaxSaturations", "MinPressure", "MaxPressure") else "physics"
        yield number(key or f"parameters.{snake_case(name)}", values, unit, credit, role, at)
