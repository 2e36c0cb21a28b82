"""The language model as a reader. It only proposes: the grounding check decides what is the user's."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from langchain_core.messages import HumanMessage, SystemMessage
from pydantic import BaseModel

from jutulgpt.agent.models.calls import Models
from jutulgpt.agent.models.prompts import prompt
from jutulgpt.agent.reading.analysis import analyse
from jutulgpt.agent.reading.claims import Claim, Reading
from jutulgpt.agent.reading.grounding import ground
from jutulgpt.agent.reading.rules import propose
from jutulgpt.agent.reading.statements import Analysis, Doubt, Statement
from jutulgpt.errors import UnclearError
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.findings import error, note
from jutulgpt.spec.assignments import make_entry
from jutulgpt.spec.keys import CATALOGUE

DELEGABLE = ("beyond_spec", "not_understood", "not_used", "no_role")
"""Doubts that a written program can settle. Physics that nobody can do, or a number that is ambiguous, it cannot."""
STATED = "request"
"""`request.N` is a quantity that the user gave for something that the spec has no key for."""


class Proposal(BaseModel):
    key: str
    value: Any
    quote: str
    variant: str | None = None


class Objection(BaseModel):
    quote: str
    reason: str


class ReadReply(BaseModel):
    values: list[Proposal]
    needs_program: list[str] = []
    impossible: list[Objection] = []
    idle: list[str] = []


def ask_reader(models: Models, name: str, text: str, *, document: bool = False, change: bool = False) -> ReadReply:
    instructions = prompt("read", keys=CATALOGUE.values(), document=document, change=change)
    return models.typed("read", name, [SystemMessage(instructions), HumanMessage(text)], ReadReply)


def claims_in(reply: ReadReply) -> Iterator[Claim]:
    """The model copies numbers with their units, and code converts them."""
    for proposal in reply.values:
        raw = ", ".join(map(str, proposal.value)) if isinstance(proposal.value, list) else str(proposal.value)
        try:
            value = make_entry(proposal.key, raw, "assumed", "").value
        except UnclearError:
            value = proposal.value  # The grounding check refuses it, and says why.
        yield Claim(key=proposal.key, value=value, quote=proposal.quote, variant=proposal.variant)


def _span(text: str, quote: str) -> tuple[int, int] | None:
    found = re.search(r"\s+".join(map(re.escape, quote.split())), text, re.I) if quote.strip() else None
    return found.span() if found else None


def _delegate(text: str, analysis: Analysis, quotes: list[str]) -> tuple[Analysis, list[str], list[Entry]]:
    """Set aside the words that a written program is to answer for, and keep their numbers to hold it to."""
    spans = [span for quote in quotes if (span := _span(text, quote))]
    spans += [
        (doubt.start, doubt.end)
        for doubt in analysis.doubts
        if doubt.check == "beyond_spec" and not any(a <= doubt.start and doubt.end <= b for a, b in spans)
    ]

    def span_of(words: Doubt | Statement) -> tuple[int, int] | None:
        first, last = (words.numbers[0], words.numbers[-1]) if words.numbers else (words, words)
        return next(((a, b) for a, b in spans if a <= first.start and last.end <= b), None)

    def is_delegable(doubt: Doubt) -> bool:
        is_count = doubt.check == "missing_unit" and not doubt.tags & {"injector", "producer", "pressure", "rate"}
        return doubt.check in DELEGABLE or is_count

    doubts = [doubt for doubt in analysis.doubts if span_of(doubt) and is_delegable(doubt)]
    # In "a fracture of 10 darcy" the rules see the rock's permeability. A quote of half the request says too little.
    statements = [s for s in analysis.statements if s.numbers and (at := span_of(s)) and at[1] - at[0] < len(text) / 2]
    set_aside: list[Doubt | Statement] = [*doubts, *statements]
    numbers = {number: span_of(words) or (0, 0) for words in set_aside for number in words.numbers}
    entries = [
        Entry(
            key=f"{STATED}.{count}",
            value=number.value,
            unit=number.measure.unit.si if number.measure else "1",
            source="user",
            evidence=text[slice(*span)],
            shown_in=number.measure.unit.name if number.measure else None,
        )
        for count, (number, span) in enumerate(numbers.items(), start=1)
    ]
    rest = replace(
        analysis,
        doubts=[doubt for doubt in analysis.doubts if doubt not in doubts],
        statements=[statement for statement in analysis.statements if statement not in statements],
    )
    return rest, [text[start:end] for start, end in spans], entries


def read_with_model(models: Models, text: str, *, change: bool = False) -> Reading:
    """`beyond_spec` holds the demands that are left to a written program; they are errors only with no writer."""
    reply = ask_reader(models, "read", text, change=change)
    analysis = analyse(text)
    demands: list[str] = []
    stated: list[Entry] = []
    if models.has("write"):
        analysis, demands, stated = _delegate(text, analysis, reply.needs_program)
    sure = propose(text, analysis)
    taken = {(claim.key, claim.variant) for claim in sure}
    claims = [*sure, *(claim for claim in claims_in(reply) if (claim.key, claim.variant) not in taken)]
    reading = ground(text, claims, idle=reply.idle, analysis=analysis)
    findings = reading.findings + [
        error("unsupported_physics", f"'{objection.quote}' cannot be done: {objection.reason}")
        for objection in reply.impossible
        if _span(text, objection.quote)
    ]
    if demands:
        quoted = "; ".join(f"'{demand}'" for demand in demands)
        findings.append(note("beyond_spec", f"The language model writes this script, as a spec cannot state {quoted}."))
    return reading.model_copy(
        update={"entries": reading.entries + stated, "findings": findings, "beyond_spec": demands}
    )
