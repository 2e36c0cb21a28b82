"""What the screen and the report both say about a run, and in what order."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import PurePath
from typing import NamedTuple

from jutulgpt.engines.registry import ENGINES
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.findings import Finding, Verdict
from jutulgpt.ledger.keys import Key
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import entry_text, metric_text
from jutulgpt.runs.metrics import TOPICS, metric
from jutulgpt.runs.record import Run

MEANINGS: dict[Verdict | None, str] = {
    "valid": "It ran to the end, and no check found an error.",
    "planned": "It was understood and passed the checks that need no solve. Nothing was solved.",
    "invalid": "A check found an error, so no result of it should be used.",
    "failed": "The program threw an error, crashed or was stopped, so no result of it should be used.",
    "unclear": "Part of the request was not understood, is contradictory or cannot be done. Nothing ran.",
    None: "It has not finished. `jutulgpt resume` goes on with it.",
}
GROUPS = {
    "inherited": "Inherited from the simulator: nobody asked for these",
    "assumed": "Assumed",
    "user": "Given",
    "derived": "Derived",
    "numerical": "Numerical",
    "unused": "Not used by this model's physics",
}
_DECISIVE_FIRST = (
    ("fluid.*density",),
    ("fluid.*viscosity",),
    ("curves.*", "*relative_perm*"),
    ("fluid.*",),
    ("rock.*",),
    ("initial.*", "boundaries.*", "grid.*"),
)
"""Wildcard patterns for inherited keys, in the order of how often they decide a result."""
_HEADLINES = {"mean_pressure", "co2_leaked", "co2_in_place.above_seal", "co2_escaped"}
"""Metrics that are headlines wherever they apply, even at zero."""
_TOPICAL = {name for declared, _ in TOPICS for name in declared}
_DRIVES = {"aquifer_influx", "bubble_point_time"}
"""These explain a field's production, so they follow it."""


class Row(NamedTuple):
    key: str
    value: str
    source: str
    evidence: str


def run_name(run: Run) -> str:
    header = run.header
    name = PurePath(header.input).name if header.kind != "request" or " " not in header.input else header.input
    name = " ".join((run.request or name).split()) if name == "request" else name
    name = name if len(name) <= 70 else f"{name[:69]}…"
    return name + (f": {header.label}" if header.label else f", case {header.case}" if header.case > 1 else "")


def run_labels(runs: list[Run]) -> list[str]:
    """Return short names that tell some runs apart."""
    engines = [run.header.engine and ENGINES[run.header.engine].title for run in runs]
    for names in ([run.header.label for run in runs], [run_name(run) for run in runs], engines):
        if all(names) and len(set(names)) == len(runs):
            return [str(name) for name in names]
    return [f"{place}: {run.header.label or run_name(run)}" for place, run in enumerate(runs, 1)]


def engine_title(run: Run) -> str | None:
    if run.header.engine is None:
        return None
    title = ENGINES[run.header.engine].title
    return f"{title} {run.header.versions.get(title, '')}".strip()


def is_from_spec(run: Run) -> bool:
    return bool(run.plan) and run.header.author != "model"


def model_entries(run: Run) -> list[Entry]:
    """Return the ledger without what an engine read back from a rendered program, which only repeats the spec."""
    if not is_from_spec(run):
        return run.ledger
    planned = {entry.key for entry in run.plan}
    return [entry for entry in run.ledger if entry.source != "derived" or entry.key in planned]


def fineness(run: Run) -> str:
    """Return a sentence on whether the grid was refined. A study of the time steps alone does not count."""
    for study in sorted((run.folder / "studies").glob("refine*.json")):
        if re.search(rb'"refined": *"grid', study.read_bytes()):
            return f"Grid fineness was tested: see studies/{study.stem}.html."
    return "Grid fineness was not tested; `jutulgpt refine` measures the numerical error."


def verdict_meaning(run: Run) -> str:
    """Return what the verdict means and, of a valid run, what has not been checked."""
    meaning = MEANINGS[run.header.verdict]
    if run.header.verdict != "valid":
        return meaning
    unchecked = [state.check for state in run.header.checks if state.status == "not_checked"]
    left = f" Not checked: {', '.join(unchecked)}." if unchecked else ""
    return f"{meaning}{left} {fineness(run)}"


def question(run: Run) -> str:
    return next((entry.value for entry in run.ledger if entry.key == "question" and entry.value), "")


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: ("error", "warning", "note").index(finding.severity))


def finding_place(finding: Finding) -> str:
    return ", ".join(filter(None, [finding.file, f"line {finding.line}" if finding.line else None]))


def is_whole(name: str, metrics: dict[str, float]) -> bool:
    """Return whether a metric is of the whole model, or of a tracer or an injected component. A region's is not."""
    base, _, part = name.partition(".")
    is_native = f"component_in_place.{part}" in metrics and f"component_injected.{part}" not in metrics
    return not part or (base in _TOPICAL and not is_native)


def _is_leading(name: str) -> bool:
    return name == "co2_leaked" or name.partition(".")[0] in _TOPICAL - _DRIVES


def headlines(metrics: dict[str, float], units: Units, most: int = 10) -> dict[str, str]:
    """Return the results to read first, as text by title."""
    volumes = {name: value for name, value in metrics.items() if re.fullmatch(r"(oil|water|gas)_\w+ed", name)}
    minor = {name for name, value in volumes.items() if value <= 1e-7 * max(volumes.values())}
    minor |= {name for name in metrics if name not in _HEADLINES and not metric(name).is_headline}
    minor |= {"gas_injected", "pore_volumes_injected", "mean_pressure"} if "co2_injected" in metrics else set()
    minor |= {"co2_in_place.above_seal"} if "co2_leaked" in metrics else set()
    names = [
        name
        for name, value in metrics.items()
        if name not in minor
        and (name in _HEADLINES or (value and is_whole(name, metrics) and not name.startswith("mean_")))
    ]
    # Neither what a run was made to find nor a leak must be the one that there is no room for.
    names.sort(key=lambda name: (not _is_leading(name), not name.startswith("co2_"), name not in {*volumes, *_DRIVES}))
    return {metric(name).title: metric_text(name, metrics[name], units) for name in names[:most]}


def grouped(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    """Return the entries by GROUPS and in its order. The inherited values that most often decide a result lead."""
    groups: dict[str, list[Entry]] = {name: [] for name in GROUPS}
    for entry in entries:
        groups[entry.source if entry.role == "physics" else entry.role].append(entry)
    groups["inherited"].sort(key=_rank)
    return {name: found for name, found in groups.items() if found}


def _rank(entry: Entry) -> int:
    # A surface density only converts volumes, and ranks with the rest of the fluid.
    key = entry.key.removesuffix("surface_density")
    fits = [any(fnmatchcase(key, pattern) for pattern in patterns) for patterns in _DECISIVE_FIRST]
    return [*fits, True].index(True)


def ledger_rows(entries: Iterable[Entry], units: Units) -> list[Row]:
    return [Row(entry.key, entry_text(entry, units), entry.source, entry.evidence) for entry in entries]


def merged(rows: Iterable[Row], most_unlike: int = 4) -> list[Row]:
    """Return one row for keys that differ only in a well, a phase or a side, and agree in all else or are many."""
    families: dict[str, list[Row]] = {}
    for row in rows:
        families.setdefault(_without_name(row.key)[0], []).append(row)
    found = []
    for pattern, family in families.items():
        alike: dict[Row, list[Row]] = {}
        for row in family:
            alike.setdefault(row._replace(key=""), []).append(row)
        if len(alike) > most_unlike:
            alike = {family[0]._replace(value="differs from one to the next"): family}
        found += [row._replace(key=_joined_key(pattern, members)) for row, members in alike.items()]
    return found


def _without_name(text: str) -> tuple[str, str]:
    """Return a key with * in place of its well, phase or side, and that name, which is empty if it has none."""
    key = Key(text)
    parts = key.parts
    if key.matches("wells.*.**", "fluid.*.**", "curves.*.**", "boundaries.*"):
        place = 1
    elif "wells" in parts[1:-2]:
        place = parts.index("wells", 1) + 1
    else:
        return text, ""
    return ".".join([*parts[:place], "*", *parts[place + 1 :]]), parts[place]


def _joined_key(pattern: str, rows: list[Row]) -> str:
    if len(rows) == 1:
        return rows[0].key
    names = ",".join(_without_name(row.key)[1] for row in rows)
    return pattern.replace("*", f"{{{names}}}" if len(names) <= 30 else f"{{{len(rows)} of them}}", 1)
