"""Answers to questions: from the documentation, and from a run's ledger and results."""

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from langchain_core.messages import HumanMessage, SystemMessage

from jutulgpt.agent.models.calls import ModelError, Models
from jutulgpt.agent.models.prompts import prompt
from jutulgpt.reporting.statements import statements
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import entry_text, metric_text
from jutulgpt.runs.metrics import metric
from jutulgpt.runs.record import Run

if TYPE_CHECKING:
    from jutulgpt.knowledge.answers import Answer

_ABOUT_RUN = re.compile(
    r"\b(did|was|were|happened|assumed?|you|so (early|late|low|high|small|large)|how much|when|"
    r"(this|the|that|last|my) (run|case|results?|model))\b",
    re.I,
)
_ABOUT_DOCS = re.compile(r"\b(how (do|can|to|would)|can i|jutul\w*|simulator|function|keyword)\b", re.I)
_ARRIVAL = re.compile(r"arriv|breakthrough|broke|break through|early|late|sweep|recover", re.I)


def is_about(question: str, run: Run) -> bool:
    """Return whether a question is about a run and not about the simulator. A model is shown both anyway."""
    return not _ABOUT_DOCS.search(question) and bool(_ABOUT_RUN.search(question) or _named_values(question, run))


def _stems(text: str) -> set[str]:
    text = re.sub(r"(?i)\b(ooip|sto?oii?p|oii?p)\b", "original oil in place", text)
    text = re.sub(r"(?i)\b(ogip|gii?p)\b", "original gas in place", text)
    return {word[:6] for word in re.findall(r"[a-z0-9]{3,}", text.lower())} - {"the", "and", "what", "fluid"}


def _named_values(question: str, run: Run) -> list[str]:
    """Return the results and ledger entries whose names share the most words with the question."""
    units, asked = Units(run.ledger), _stems(question)
    lines = {metric(name).title: metric_text(name, value, units) for name, value in run.header.metrics.items()}
    lines |= {e.key: f"{entry_text(e, units)} ({e.source}: {e.evidence})" for e in run.ledger if e.role != "unused"}
    shared = {name: len(asked & _stems(name)) for name in lines}
    best = max(shared.values(), default=0)
    return [f"{name}: {lines[name]}" for name, count in shared.items() if count == best > 0][:6]


def _drivers(run: Run) -> list[str]:
    """Return sentences on what decides how soon injected fluid arrives."""
    if (case := run.case) is None:
        return []
    lines = []
    viscosity = {str(phase.name): float(phase.viscosity.mean()) for phase in case.phases if phase.viscosity is not None}
    if len(viscosity) == 2 and "water" in viscosity:
        injected, displaced = ("water", "oil") if "oil" in viscosity else ("gas", "water")
        ratio = viscosity[displaced] / viscosity[injected]
        effect = "runs ahead, arrives early and leaves much behind" if ratio > 1.5 else "moves as an even front"
        lines.append(f"The {displaced} is {ratio:.3g} times as viscous as the {injected}, so the {injected} {effect}.")
    horizontal = case.permeability[:, 0]
    if (contrast := float(horizontal.max() / horizontal.mean())) > 1.2:
        lines.append(f"The best rock is {contrast:.3g} times as permeable as the mean, and carries the front ahead.")
    return lines


def facts_about(question: str, run: Run) -> str:
    """Return an answer that needs no model: what was computed, and the values that the question names."""
    named = _drivers(run) if _ARRIVAL.search(question) else _named_values(question, run)
    problems = [finding.message for finding in run.findings if finding.severity != "note"]
    lines = [*named, *problems, *statements(run)]
    return "\n".join([f"From the last run, which is {run.header.verdict}:", "", *(f"- {line}" for line in lines)])


def answer_question(
    question: str,
    found: "Answer",
    models: Models,
    run: Run | None = None,
    earlier: Sequence[str] = (),
    stream: Callable[[str], None] | None = None,
) -> "Answer":
    """Return the model's answer from the passages that were found or, without a model, those passages."""
    if not models.has("summarise"):
        return found
    units = Units(run.ledger if run else ())
    brief = prompt(
        "answer_question",
        question=question,
        passages=found.sources,
        earlier=earlier,
        run=run and facts_about(question, run),
        ledger=[
            f"{e.key} = {entry_text(e, units)} [{e.source}]" for e in (run.ledger if run else ()) if e.role == "physics"
        ],
    )
    try:
        messages = [SystemMessage(prompt("answer")), HumanMessage(brief)]
        reply = models.call("summarise", f"answer {len(models.calls) + 1}", messages, stream=stream)
    except ModelError as problem:
        caveat = f"These are the passages alone. {problem}"
        return found.model_copy(update={"answer": f"> {caveat}\n\n{found.answer}", "caveats": [*found.caveats, caveat]})
    cited = {int(number) for group in re.findall(r"\[([\d, ]+)\]", reply.text) for number in re.findall(r"\d+", group)}
    sources = [f"- [{n}] {p.title} ({p.source})" for n, p in enumerate(found.sources, start=1) if n in cited]
    caveats = [f"> {caveat}" for caveat in found.caveats]
    return found.model_copy(update={"answer": "\n\n".join([*caveats, reply.text, "\n".join(sources)])})
