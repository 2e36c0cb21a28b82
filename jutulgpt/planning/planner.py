"""From entries to a spec. What is not given is derived or assumed, and the ledger says which and why."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from jutulgpt.errors import UnclearError
from jutulgpt.ledger.entries import Entry, Source, by_key
from jutulgpt.ledger.findings import Finding, note
from jutulgpt.ledger.origins import Override, Study
from jutulgpt.planning import controls
from jutulgpt.planning.accounts import finish_ledger, impossible_values, refuse_impossible_cells, refuse_unused
from jutulgpt.planning.capacity import Reservoir
from jutulgpt.planning.compressibility import share_total
from jutulgpt.planning.curves import settle_curves
from jutulgpt.planning.draft import ConflictError, Draft, ImpossibleError
from jutulgpt.planning.duties import Duty, find_duties
from jutulgpt.planning.fluid import settle_fluid
from jutulgpt.planning.fractions import settle_fractions
from jutulgpt.planning.grading import outline_of
from jutulgpt.planning.grid import open_grid_file, settle_grid
from jutulgpt.planning.injection import Injection
from jutulgpt.planning.oil import likely_viscosity
from jutulgpt.planning.patterns import absorb_places, settle_sites
from jutulgpt.planning.periods import PERIODS, settle_period_names, settle_spans
from jutulgpt.planning.pressure import likely_depth, likely_temperature, settle_conditions
from jutulgpt.planning.regions import settle_regions
from jutulgpt.planning.rock import read_rock_files, settle_rock
from jutulgpt.planning.scenarios import SCENARIOS, estimate_demand, phases_of, settle_system
from jutulgpt.planning.seals import settle_entry_pressures
from jutulgpt.planning.start import note_insulation, settle_boundaries, settle_initial
from jutulgpt.planning.stepping import settle_steps
from jutulgpt.planning.stored import with_stored_meaning
from jutulgpt.planning.wells import settle_paths
from jutulgpt.spec.arrays import Arrays, make_arrays
from jutulgpt.spec.fields import DataFile
from jutulgpt.spec.files import copy_name, locate
from jutulgpt.spec.geology import build_geology
from jutulgpt.spec.keys import generic, lookup
from jutulgpt.spec.model import Fluid, Region, Rock, Spec
from jutulgpt.spec.tables import sample_all

_SHARED = {"wells.*.rate": min, "rock.permeability": max, "schedule.duration": max, "grid.top_cell": min}
_SHARED |= dict.fromkeys(("grid.margin", "grid.reach", "grid.well_cell", "well_spacing"), max)
"""Assumptions that depend on how hard a case is to flow, and which of several suits them all."""


@dataclass(frozen=True)
class Plan:
    spec: Spec | None
    """None, as are the arrays, where the findings hold an error about an impossible value."""
    ledger: list[Entry]
    findings: list[Finding]
    arrays: Arrays | None = None


def plan(given: Iterable[Entry], base: Path, overriding: Collection[str] = ()) -> Plan:
    """Later entries override earlier ones, and files are found from `base`.

    The `overriding` keys, and those from `--set` or a study, also replace entries that say the same in another way.
    Raises UnclearError for a contradiction, an unknown key or one that the model has no use for, and UsageError for a
    file that cannot be read.
    """
    entries = with_stored_meaning(_with_varied_as("user", given))
    marked = {key for key, entry in by_key(entries).items() if isinstance(entry.origin, Override | Study)}
    try:
        planned = _plan(entries, base, {*overriding, *marked})
    except UnclearError:
        if not overriding or marked <= set(overriding):
            raise
        # An override that came with an earlier run gives way to one that is made now.
        planned = _plan(entries, base, set(overriding))
    return replace(planned, ledger=_with_varied_as("assumed", planned.ledger))


def _with_varied_as(source: Source, entries: Iterable[Entry]) -> list[Entry]:
    """A study's value is planned as if the user had stated it, though nobody did."""
    return [e.model_copy(update={"source": source}) if isinstance(e.origin, Study) else e for e in entries]


def _plan(entries: list[Entry], base: Path, overriding: set[str]) -> Plan:
    notes: list[Finding] = []
    while True:
        draft = Draft(entries, overriding)
        if impossible := impossible_values(draft):
            return Plan(None, list(draft.given.values()), impossible)
        try:
            spec, arrays = _resolve(draft, base)
        except ImpossibleError as error:
            return Plan(None, list((draft.ledger | draft.given).values()), [*draft.findings, error.finding])
        except ConflictError as conflict:
            winner, losers = _decide(conflict, entries, overriding)
            entries = [entry for entry in entries if entry.key not in losers]
            notes += [note("overridden", f"`{winner.key}` ({winner.evidence}) replaces `{key}`.") for key in losers]
        else:
            return Plan(spec, finish_ledger(draft, spec), [*notes, *draft.findings], arrays)


def plan_variants(variants: Sequence[list[Entry]], base: Path, overriding: Collection[str] = ()) -> list[Plan]:
    """Plans to compare. They share an assumed rate, permeability and duration, so only what was varied differs."""
    plans = [plan(given, base, overriding) for given in variants]
    shared = []
    for key in by_key(plans[0].ledger) if plans else ():
        entries = [by_key(each.ledger).get(key) for each in plans]
        assumed = [entry for entry in entries if entry and entry.source == "assumed" and entry.value is not None]
        differ = len(assumed) == len(plans) and len({str(entry.value) for entry in assumed}) > 1
        if differ and (choose := _SHARED.get(generic(key))):
            shared.append(choose(assumed, key=lambda entry: np.max(entry.value)))
    return [plan([*shared, *given], base, overriding) for given in variants] if shared else plans


def _decide(conflict: ConflictError, entries: list[Entry], overriding: set[str]) -> tuple[Entry, list[str]]:
    """The override that settles a conflict, and the keys that it replaces."""
    latest = by_key(entries)
    overrides = overriding & latest.keys()
    sides = ([conflict.key], conflict.rivals), ([*conflict.rivals, *conflict.causes], [conflict.key])
    for winners, others in sides:
        losers = [key for key in dict.fromkeys(others) if key in latest and key not in overrides]
        if losers and (won := [key for key in winners if key in overrides]):
            return latest[won[0]], losers
    raise UnclearError(str(conflict)) from None


def _resolve(draft: Draft, base: Path) -> tuple[Spec, Arrays]:
    paths = _locate_files(draft, base)
    reservoir, duties, periods = _settle_reservoir(draft, paths)
    _settle_operation(draft, reservoir, duties, periods)
    refuse_unused(draft)
    # What is stated of a well in the first period has become the well's own control.
    spec = draft.part(Spec, without=tuple(f"{PERIODS}.{name}.wells." for name in periods[:1]))
    inputs = {copy_name(DataFile(**draft.keep(key))): path for key, path in paths.items()}
    return spec, make_arrays(spec, reservoir.geology, inputs)


def _locate_files(draft: Draft, base: Path) -> dict[str, Path]:
    paths = {}
    for key, entry in draft.given.items():
        if lookup(key).is_file:
            data, paths[key] = locate(key, DataFile(**entry.value), base)
            draft.ledger[key] = entry.model_copy(update={"value": data.model_dump()})
    return paths


def _settle_reservoir(draft: Draft, paths: dict[str, Path]) -> tuple[Reservoir, list[Duty], list[str]]:
    system = settle_system(draft)
    absorb_places(draft)
    scenario, phases = SCENARIOS[system], phases_of(draft, system)
    oil_viscosity, _ = likely_viscosity(draft, likely_temperature(draft, likely_depth(draft, scenario)[0]))
    demand = estimate_demand(draft, scenario, phases, oil_viscosity)
    grid_file = open_grid_file(paths["grid.file"]) if "grid.file" in paths else None
    grid, geometry, box = settle_grid(draft, grid_file, scenario, demand)
    settle_conditions(draft, system, grid)
    files = read_rock_files(draft, grid, grid_file, paths)
    rock = settle_rock(draft, system, grid, files, scenario, demand)
    names = settle_regions(draft, grid, geometry, rock)
    curves = None
    if len(phases) > 1:
        settle_entry_pressures(draft, names, geometry, grid, rock, files)
        curves = settle_curves(draft, phases[1], names)
    fluid = settle_fluid(draft, system, phases, curves)
    regions = {name: draft.part(Region, f"regions.{name}") for name in names}
    geology = build_geology(geometry, grid, rock, regions, files)
    refuse_impossible_cells(draft, geology)
    seals = [geology.regions[name] for name, region in regions.items() if region.kind == "caprock"]
    unsealed = geology.active & ~np.any(seals, axis=0)
    sites = settle_sites(draft, scenario, outline_of(draft, box.size, grid.unrefined[1], box.spread))
    wells = settle_paths(draft, sites, grid, geology, unsealed if unsealed.any() else geology.active)
    periods = settle_period_names(draft, sites, scenario)
    duties, tables = find_duties(draft, sites, periods), sample_all(curves, regions)
    settle_fractions(draft, sites, duties, grid)
    initial = settle_initial(draft, fluid, tables, duties, geology, wells)
    share_total(draft, fluid, initial)
    rock, fluid = draft.part(Rock, "rock"), draft.part(Fluid, "fluid")
    return Reservoir(scenario, grid, geology, rock, fluid, tables, initial, wells, box.project_share), duties, periods


def _settle_operation(draft: Draft, reservoir: Reservoir, duties: list[Duty], periods: list[str]) -> None:
    if (lowest := reservoir.state.water_pressure[reservoir.geology.active].min()) <= 0:
        message = f"{draft.cite('initial.pressure')} leaves the water at {lowest / 1e5:.3g} bar in part of the model."
        raise ImpossibleError("impossible_value", message, "Check `initial.datum_depth` and the capillary pressure.")
    boundaries = settle_boundaries(draft, reservoir.fluid, reservoir.grid, duties, reservoir.is_aquifer)
    note_insulation(draft, reservoir.fluid, reservoir.grid)
    injection = Injection(draft, reservoir, duties, is_closed=not boundaries.open_sides)
    open_duties = controls.settle_stated(draft, duties, reservoir)
    spans = settle_spans(draft, periods) if periods else injection.settle_duration()
    injection.settle_open(open_duties, spans)
    controls.settle_options(draft, duties, reservoir)
    injection.settle_snapshots(spans)
    settle_steps(draft, injection, spans)
    controls.drop_repeats(draft, duties)
