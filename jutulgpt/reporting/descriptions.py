"""A run in words, from its ledger: a reproduction prompt, a technical report or a journal paragraph."""

import re
import textwrap
from collections.abc import Iterable
from typing import Literal

from jutulgpt.errors import UnclearError, UsageError
from jutulgpt.ledger.entries import Entry, by_key
from jutulgpt.limits import MAX_STEPS
from jutulgpt.planning.planner import plan
from jutulgpt.reporting import outline
from jutulgpt.reporting.differences import input_keys
from jutulgpt.reporting.equations import SYMBOLS, equations
from jutulgpt.reporting.narrative import Narrative
from jutulgpt.reporting.phrases import SYSTEMS
from jutulgpt.reporting.statements import statements
from jutulgpt.reporting.units import Units
from jutulgpt.runs.record import Run
from jutulgpt.spec.assignments import write_block
from jutulgpt.spec.keys import CATALOGUE, flatten, generic
from jutulgpt.spec.values import checked, format_value

Level = Literal["prompt", "report", "journal"]
LONGEST_FAMILY = 12


def describe(run: Run, level: Level) -> str:
    if not run.ledger or run.header.verdict == "unclear":
        raise UsageError(f"{run.folder} has no model to describe. `jutulgpt show {run.folder}` says why.")
    narrative = Narrative(outline.model_entries(run), Units(run.ledger), brief=level == "journal")
    return {"prompt": _prompt, "report": _report, "journal": _journal}[level](run, narrative)


def _physics(run: Run, narrative: Narrative) -> str:
    system = narrative.take("fluid.system")
    return system if system in SYSTEMS else run.case.physics if run.case else ""


def _subject(run: Run, narrative: Narrative) -> str:
    physics = _physics(run, narrative)
    heat = ", with heat" if run.case and run.case.thermal and physics != "geothermal" else ""
    return f"{SYSTEMS.get(physics, 'flow')}{heat} in a reservoir"


def _standing(run: Run) -> str:
    if run.header.verdict == "valid":
        return outline.fineness(run).partition(";")[0].rstrip(".") + "."
    return f"The run is {run.header.verdict or 'unfinished'}. {outline.MEANINGS[run.header.verdict]}"


def _keys(entries: list[Entry]) -> str:
    """Return the entries' keys as a list, in which a long family of numerical settings is named by its stem."""
    families: dict[str, list[str]] = {}
    for row in outline.merged(outline.Row(entry.key, "", "", "") for entry in entries):
        families.setdefault(row.key.rpartition(".")[0], []).append(row.key)
    numerical = all(entry.role == "numerical" for entry in entries)
    return ", ".join(
        f"{len(keys)} under {stem}" if numerical and stem and len(keys) > LONGEST_FAMILY else ", ".join(keys)
        for stem, keys in families.items()
    )


def _undetermined(run: Run, narrative: Narrative, fixed: set[str]) -> str:
    settled = fixed | input_keys(run)
    left = [entry for key, entry in narrative.entries.items() if key not in settled]
    kinds = {
        "physical values": [entry for entry in left if entry.role == "physics" and entry.value is not None],
        "absences": [entry for entry in left if entry.role == "physics" and entry.value is None],
        "numerical settings": [entry for entry in left if entry.role == "numerical"],
    }
    parts = [f"{kind} ({_keys(entries)})" for kind, entries in kinds.items() if entries]
    return f"Left undetermined: {'; '.join(parts) or 'no entry of the ledger'}."


def _wrapped(paragraphs: Iterable[str]) -> str:
    return "\n\n".join(textwrap.fill(text, 110, break_long_words=False, break_on_hyphens=False) for text in paragraphs)


def _journal(run: Run, narrative: Narrative) -> str:
    engine = outline.engine_title(run)
    opening = f"We model {_subject(run, narrative)}{f' with {engine}' if engine else ''}."
    results = statements(run)[:3] if run.header.verdict == "valid" else []
    results = [run.header.answer, *results[:2]] if run.header.answer and outline.question(run) else results
    text = " ".join([opening, *narrative.paragraphs().values(), *narrative.inherited(10), *results, _standing(run)])
    return _wrapped([text, _undetermined(run, narrative, narrative.fixed)]) + "\n"


def _prompt(run: Run, narrative: Narrative) -> str:
    prose = [f"Simulate {_subject(run, narrative)}.", *narrative.paragraphs().values(), *narrative.inherited(60)]
    if outline.is_from_spec(run):
        block, fixed = _spec_block(run)
        engine = f"; the original ran with --engine {run.header.engine}" if run.header.engine else ""
        closing = f"The lines below state the model exactly. The simulator supplies what they leave open{engine}."
    else:
        block, fixed = _partial_block(narrative)
        closing = (
            f"The original is a {run.header.program_kind.name}. The lines below hold only what a "
            "spec can express of it, so they do not rebuild it alone; `jutulgpt replay` does. A spec cannot express "
            "the entries that are listed next as the ledger has them."
        )
    if "sha256:" in block:
        closing += " Files are found by their hashes: keep them, or the run's folder, beside this prompt."
    # An equals sign in the prose could make a wrapped line read as one of the block's.
    words = _wrapped([*prose, closing, _undetermined(run, narrative, fixed)]).replace("=", "is")
    return f"{words}\n\n{block}"


def _spec_block(run: Run) -> tuple[str, set[str]]:
    planned = plan(run.plan, run.folder)
    if planned.spec is None:
        raise UsageError(f"{run.folder} states an impossible model. `jutulgpt show {run.folder}` says why.")
    return write_block(planned.spec, run.plan), {*flatten(planned.spec), *by_key(run.plan)}


def _partial_block(narrative: Narrative) -> tuple[str, set[str]]:
    lines = {}
    for key, entry in narrative.entries.items():
        known = CATALOGUE.get(generic(key))
        if known and (entry.unit == known.unit or entry.value is None) and (entry.value is not None or known.absence):
            try:
                lines[key] = f"{key} = {format_value(key, checked(key, entry.value), entry.shown_in)}\n"
            except UnclearError:
                continue  # A value of another shape than the spec's, such as an array, stays undetermined.
    return "".join(lines.values()), set(lines)


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*<>\[\]|])", r"\\\1", text)


def _value_table(title: str, keys: list[str], narrative: Narrative) -> list[str]:
    rows = [
        f"| {_markdown(key)} | {_markdown(narrative.text(key, MAX_STEPS))} | {narrative.entries[key].source} |"
        for key in keys
    ]
    return [f"## {title}", "\n".join(["| Entry | Value | Source |", "|---|---|---|", *rows])] if rows else []


def _equations(run: Run, narrative: Narrative) -> list[str]:
    thermal = bool(run.case and run.case.thermal)
    found = equations(_physics(run, narrative), thermal, list(narrative.entries.values()), outline.is_from_spec(run))
    parts = [f"{words}:\n\n{textwrap.indent(formula, '    ')}" for words, formula in found]
    return [*parts, SYMBOLS] if found else ["The record does not say which equations this model solves."]


def _report(run: Run, narrative: Narrative) -> str:
    engine = outline.engine_title(run)
    parts = [
        f"# {_markdown(outline.run_name(run))}",
        f"This is a model of {_subject(run, narrative)}{f', set up for {engine}' if engine else ''}. {_standing(run)}",
        "## Governing equations",
        *_equations(run, narrative),
    ]
    for title, text in narrative.paragraphs().items():
        parts += [f"## {title}", _markdown(text)]
    if inherited := [e for e in outline.grouped(run.ledger).get("inherited", []) if e.key in narrative.fixed]:
        parts.append(f"Of the values above, the simulator supplied {_markdown(_keys(inherited))}.")
    for title, role in (("Further physical values", "physics"), ("Numerical settings", "numerical")):
        keys = [key for key, entry in narrative.entries.items() if entry.role == role and key not in narrative.fixed]
        parts += _value_table(title, keys, narrative)
    remarks = [
        *filter(None, [run.header.answer]),
        *statements(run),
        *(f"{f.severity.capitalize()}: {f.message}" for f in outline.worst_first(run.findings)),
    ]
    if remarks:
        parts += ["## Results and findings", "\n".join(f"- {_markdown(' '.join(text.split()))}" for text in remarks)]
    limits = "Values have six significant digits, and an array or a file is given only by its range or its hash."
    parts += [
        "## What this report leaves open",
        f"{limits} {_markdown(_undetermined(run, narrative, narrative.fixed))}",
    ]
    return "\n\n".join(parts) + "\n"
