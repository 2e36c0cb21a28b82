"""The planner's shorthands and rules, in the order in which they are applied."""

from collections.abc import Collection

from jutulgpt.ledger.entries import Entry
from jutulgpt.planning import (
    aquifers,
    boundaries,
    box,
    curves,
    dates,
    economics,
    event_controls,
    event_tables,
    events,
    faults,
    fluid,
    gases,
    grid,
    groups,
    in_place,
    initial_conditions,
    periods,
    permits,
    rate_histories,
    regions,
    reservoir,
    rock,
    scenarios,
    seals,
    shorthands,
    time_steps,
    tracers,
    well_controls,
    well_fractions,
    well_life,
    well_paths,
    well_periods,
    well_rates,
    well_test_grid,
    well_tests,
    workovers,
)
from jutulgpt.planning.rules import Assumes, Rule, declarations
from jutulgpt.planning.worksheet import is_read_between_lines
from jutulgpt.spec.keys import generic

SHORTHANDS: tuple[Rule, ...] = (
    shorthands.files,
    event_tables.listed_events,
    dates.calendar,
    events.actions,
    well_tests.well_and_periods,
    gases.system_of_gases,
    scenarios.fluid_system,
    gases.gas_in_place,
    shorthands.pattern_places,
    shorthands.single_phase,
    shorthands.unrefined_cells,
    shorthands.layer_count,
    shorthands.cell_lists,
    shorthands.gravities,
    shorthands.two_phase_keys,
    shorthands.boundary_groups,
    well_fractions.seven_spot_box,
)
"""The first pass. A shorthand that needs the grid, the fluid or the wells is expanded by the rule for those."""

RULES: tuple[Rule, ...] = (
    in_place.size_to_volume,
    box.flow_demand,
    well_test_grid.cells_around_well,
    box.cells_and_size,
    grid.structure,
    grid.top_depth,
    grid.cell_widths,
    grid.geometry,
    initial_conditions.pressure_and_temperature,
    rock.rock_files,
    rock.porosity_and_permeability,
    rock.heterogeneity,
    rock.whole_rock,
    regions.region_places,
    seals.entry_pressures,
    curves.saturation_curves,
    fluid.correlated_fluid,
    fluid.viscosity_ratios,
    gases.gas_properties,
    fluid.phase_properties,
    regions.geology,
    faults.fault_places,
    well_paths.well_sites,
    well_paths.paths_and_bores,
    events.times_and_subjects,
    workovers.new_perforations,
    rate_histories.recorded_rates,
    periods.period_names,
    well_periods.targets_and_limits,
    well_periods.keys_of_each_well,
    groups.group_targets,
    well_fractions.fractions,
    gases.water_with_named_gas,
    initial_conditions.initial_saturation,
    fluid.total_compressibility,
    reservoir.whole_reservoir,
    in_place.holds_volume,
    faults.faults_beside_wells,
    aquifers.aquifers,
    boundaries.open_sides,
    boundaries.insulation,
    well_controls.stated_controls,
    permits.fracture_limit,
    well_rates.duration,
    well_rates.assumed_controls,
    well_controls.limits_and_temperatures,
    permits.limited_injectors,
    event_controls.controls_of_events,
    well_life.starts_and_limits,
    economics.prices_and_costs,
    well_rates.snapshots,
    well_tests.first_step,
    time_steps.report_and_time_steps,
    tracers.tracers,
    well_controls.changed_controls_only,
    well_life.whole_schedule,
)
"""The second pass. Each rule may read what those before it have entered in the worksheet or built in the model."""

_DECLARED = {key: assumes for rule in (*SHORTHANDS, *RULES) for assumes in declarations(rule) for key in assumes.keys}


def declaration_of(key: str) -> Assumes | None:
    """Return what a rule declares about assuming the key, or None where no rule does."""
    return _DECLARED.get(generic(key))


def outlasts_study(key: str, varied: Collection[str]) -> bool:
    """Return whether a study keeps an assumed value: not if a varied key describes it, or is a rival description."""
    described = (assumes for assumes in _DECLARED.values() if not set(assumes.described_by).isdisjoint(varied))
    return not any(generic(key) in assumes.keys or key in assumes.described_by for assumes in described)


def is_assumed_input(entry: Entry) -> bool:
    """Return whether a reader assumed the value, so that planning could not assume it again."""
    return is_read_between_lines(entry, declaration_of)
