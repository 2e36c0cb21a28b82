"""From entries to a spec. What is not given is derived or assumed, and the ledger says which and why."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from jutulgpt.errors import UnclearError
from jutulgpt.ledger.entries import Entry, Source, by_key
from jutulgpt.ledger.findings import Finding
from jutulgpt.ledger.origins import Override, StudyChoice
from jutulgpt.planning.conflicts import Conflict, ImpossibleError
from jutulgpt.planning.final_ledger import final_ledger
from jutulgpt.planning.model import Model
from jutulgpt.planning.periods import PERIODS
from jutulgpt.planning.rulebook import RULES, SHORTHANDS, declaration_of
from jutulgpt.planning.stored import with_stored_meaning
from jutulgpt.planning.validation import impossible_values, unused_statement
from jutulgpt.planning.worksheet import Worksheet
from jutulgpt.spec.arrays import Arrays, make_arrays
from jutulgpt.spec.fields import DataFile
from jutulgpt.spec.files import copy_name
from jutulgpt.spec.keys import generic
from jutulgpt.spec.model import Spec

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
    """Return the plan for the entries. Later entries override earlier ones, and files are found from `base`.

    The `overriding` keys, and those from `--set` or a study, also replace entries that say the same in another way.
    Raises UnclearError for a contradiction, an unknown key or one that the model has no use for, and UsageError for a
    file that cannot be read.
    """
    entries = with_stored_meaning(_with_varied_as("user", given))
    marked = {key for key, entry in by_key(entries).items() if isinstance(entry.origin, Override | StudyChoice)}
    outcome = _with_overrides(entries, base, {*overriding, *marked})
    if isinstance(outcome, Conflict) and overriding and not marked <= set(overriding):
        # An override that came with an earlier run gives way to one that is made now.
        outcome = _with_overrides(entries, base, set(overriding))
    if isinstance(outcome, Conflict):
        raise UnclearError(outcome.message)
    return replace(outcome, ledger=_with_varied_as("assumed", outcome.ledger))


def plan_variants(variants: Sequence[list[Entry]], base: Path, overriding: Collection[str] = ()) -> list[Plan]:
    """Return plans to compare. They share an assumed rate, permeability and duration, so only the variation differs."""
    plans = [plan(given, base, overriding) for given in variants]
    ledgers, shared = [by_key(each.ledger) for each in plans], []
    for key in ledgers[0] if plans else ():
        entries = [ledger.get(key) for ledger in ledgers]
        assumed = [entry for entry in entries if entry and entry.source == "assumed" and entry.value is not None]
        differ = len(assumed) == len(plans) and len({str(entry.value) for entry in assumed}) > 1
        if differ and (choose := _SHARED.get(generic(key))):
            shared.append(choose(assumed, key=lambda entry: np.max(entry.value)))
    return [plan([*shared, *given], base, overriding) for given in variants] if shared else plans


def _with_varied_as(source: Source, entries: Iterable[Entry]) -> list[Entry]:
    """Return the entries with this source for a study's values, which are planned as if the user had stated them."""
    return [e.model_copy(update={"source": source}) if isinstance(e.origin, StudyChoice) else e for e in entries]


def _with_overrides(entries: list[Entry], base: Path, overriding: set[str]) -> Plan | Conflict:
    """Return the plan of the entries that no override replaces, or a conflict that none settles.

    What is left after a replacement is planned on its own, since earlier rules were sized to the replaced values.
    """
    outcome, notes = _three_passes(entries, base, overriding), []
    while isinstance(outcome, Conflict) and (replacement := outcome.replacement(by_key(entries), overriding)):
        entries = [entry for entry in entries if entry.key not in replacement.replaced]
        notes += replacement.notes
        outcome = _three_passes(entries, base, overriding)
    if isinstance(outcome, Plan) and outcome.spec:
        return replace(outcome, findings=[*notes, *outcome.findings])
    return outcome


def _three_passes(entries: list[Entry], base: Path, overriding: set[str]) -> Plan | Conflict:
    """Expand the shorthands, apply the rules and validate. Return the plan, or the first conflict."""
    sheet, model = Worksheet(entries, overriding, declaration_of), Model(base)
    if impossible := impossible_values(sheet):
        return Plan(None, list(sheet.given.values()), impossible)
    try:
        for rule in (*SHORTHANDS, *RULES):
            rule(sheet, model)
            if sheet.conflicts:
                return sheet.conflicts[0]
        return unused_statement(sheet, model) or _finished(sheet, model)
    except UnclearError as refusal:
        return sheet.conflicts[0] if sheet.conflicts else Conflict(str(refusal))
    except ImpossibleError as error:
        known = list((sheet.ledger | sheet.given).values())
        return sheet.conflicts[0] if sheet.conflicts else Plan(None, known, [*sheet.findings, error.finding])


def _finished(sheet: Worksheet, model: Model) -> Plan:
    # What is stated of a well in the first period has become the well's own control.
    spec = sheet.part(Spec, without=tuple(f"{PERIODS}.{name}.wells." for name in model.periods[:1]))
    inputs = {copy_name(DataFile(**sheet.value(key))): path for key, path in model.files.items()}
    return Plan(spec, final_ledger(sheet, spec), sheet.findings, make_arrays(spec, model.geology, inputs))
