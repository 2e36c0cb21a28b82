"""The language model as a reader. It only proposes: the grounding check decides what is the user's."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage
from pydantic import BaseModel

from jutulgpt.agent.models.calls import Models
from jutulgpt.agent.models.delegation import Delegation, Span, around, delegate
from jutulgpt.agent.models.glossary import glossary
from jutulgpt.agent.models.prompts import prompt
from jutulgpt.agent.reading.analysis import analyse
from jutulgpt.agent.reading.claims import Claim, ParsedRequest
from jutulgpt.agent.reading.grounding import TOLERANCE, ground, spans_of
from jutulgpt.agent.reading.rules import as_new_case, propose, require_simulation
from jutulgpt.agent.reading.statements import Analysis
from jutulgpt.errors import UnclearError
from jutulgpt.ledger.comparison import same_value
from jutulgpt.ledger.entries import by_key
from jutulgpt.ledger.findings import Finding, error, note
from jutulgpt.ledger.origins import Assumption
from jutulgpt.spec.assignments import make_entry


class Proposal(BaseModel):
    key: str
    value: Any = None
    quote: str = ""
    variant: str | None = None


class Objection(BaseModel):
    quote: str
    reason: str


class ReadReply(BaseModel):
    values: list[Proposal]
    needs_program: list[str] = []
    impossible: list[Objection] = []
    idle: list[str] = []


def question_on(text: str, *, document: bool = False, change: bool = False) -> list[BaseMessage]:
    return [SystemMessage(prompt("read", keys=glossary(), document=document, change=change)), HumanMessage(text)]


def ask_reader(models: Models, name: str, text: str, *, document: bool = False, change: bool = False) -> ReadReply:
    return models.typed("read", name, question_on(text, document=document, change=change), ReadReply)


def claims_in(reply: ReadReply) -> Iterator[Claim]:
    """Yield a reply's claims. The model only copies numbers with their units, and code converts them."""
    has_variants = len({proposal.variant for proposal in reply.values if proposal.variant}) > 1
    for proposal in reply.values:
        raw = ", ".join(map(str, proposal.value)) if isinstance(proposal.value, list) else str(proposal.value)
        try:
            value = make_entry(proposal.key, raw, "assumed", Assumption("")).value
        except UnclearError:
            value = proposal.value  # The grounding check refuses it, and says why.
        variant = (proposal.variant or None) if has_variants else None
        yield Claim(key=proposal.key, value=value, quote=proposal.quote, variant=variant)


def read_with_model(models: Models, text: str, *, change: bool = False) -> ParsedRequest:
    whole = analyse(text)
    unplaced = dict.fromkeys(text[doubt.start : doubt.end] for doubt in whole.doubts)
    question = prompt("read_request", request=text, taken=propose(text, whole), open=unplaced)
    reply = ask_reader(models, "read", question, change=change)
    return reading_from(reply, text, can_write=models.has("write"), change=change)


def _with_answers(text: str, analysis: Analysis, claims: list[Claim]) -> tuple[Analysis, list[Span]]:
    """A claim that the words bear out answers for those around it that the rules do not know, as in "plugs gave 90 mD".

    Also returns where the claims are that gave a number its key.
    """
    keyed: list[Span] = []
    worded: list[Span] = []
    for claim in claims:
        for entry in ground(text, [claim], analysis=analysis).entries:
            (keyed if entry.source == "user" else worded).append(spans_of(text, claim.quote)[0])
    beside = [(doubt.start, doubt.end) for doubt in analysis.doubts if doubt.numbers and around(doubt, keyed)]
    doubts = []
    for doubt in analysis.doubts:
        if doubt.numbers:
            doubts.append(doubt)
        elif doubt.check == "ambiguous" and around(doubt, worded):
            doubts.append(replace(doubt, check="not_understood"))
        elif not (doubt.check in ("not_understood", "not_used") and around(doubt, beside) and around(doubt, keyed)):
            doubts.append(doubt)
    return replace(analysis, doubts=doubts), keyed


def _disputed_times(reading: ParsedRequest, proposed: list[Claim]) -> Iterator[Finding]:
    """Yield a finding where the rules may have taken a first stage's time for the whole, which the model did not."""
    stated = by_key(reading.entries)
    whole = stated.get("schedule.duration")
    first = [claim for claim in proposed if claim.key == "schedule.injection_time" and claim.key not in stated]
    if (
        whole
        and "schedule.monitoring_time" in stated
        and any(same_value(c.value, whole.value, TOLERANCE) for c in first)
    ):
        message = f"'{whole.evidence}' may be the whole run or the injection alone."
        yield error("ambiguous", message, "Write 'inject for ..., then monitor for ...'.")


def reading_from(reply: ReadReply, text: str, *, can_write: bool, change: bool = False) -> ParsedRequest:
    """Return a reply's reading. Its `beyond_spec` demands are left to a written script, and are errors without one."""
    proposed = list(claims_in(reply))
    whole, keyed = _with_answers(text, analyse(text), proposed)
    left = delegate(text, whole, reply.needs_program, keyed, change) if can_write else Delegation(whole, [], [])
    sure = propose(text, left.rest)
    taken = {(claim.key, claim.variant) for claim in sure}
    claims = [*sure, *(claim for claim in proposed if (claim.key, claim.variant) not in taken)]
    reading = ground(text, claims, idle=reply.idle, analysis=left.rest)
    reading.entries += left.entries
    reading.beyond_spec = left.demands
    reading.findings += [
        error("unsupported_physics", f"'{objection.quote}' cannot be done: {objection.reason}")
        for objection in reply.impossible
        if spans_of(text, objection.quote)
    ]
    reading.findings += _disputed_times(reading, proposed)
    if left.demands:
        quoted = "; ".join(f"'{demand}'" for demand in left.demands)
        reading.findings.append(
            note("beyond_spec", f"The language model writes this script, as a spec cannot state {quoted}.")
        )
    if change and reading.clear and not reading.entries and not reading.variants:
        reading.findings.append(error("empty_request", f"'{text.strip():.80}' does not ask for a change."))
    return (require_simulation if change or left.demands else as_new_case)(text, whole, reading)
