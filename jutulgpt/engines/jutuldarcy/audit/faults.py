"""What only the trace and the live objects show: input that the simulator ignored or misread."""

from collections.abc import Callable, Iterable, Iterator

from jutulgpt.engines.jutuldarcy.audit import (
    ignored_input,
    ignored_physics,
    left_out,
    lost_edits,
    misbuilt_mesh,
    misread_input,
    unconverted_units,
)
from jutulgpt.engines.jutuldarcy.audit.capture import Capture
from jutulgpt.engines.jutuldarcy.audit.loaded_decks import deck_faults
from jutulgpt.engines.jutuldarcy.audit.messages import MISREADINGS
from jutulgpt.engines.jutuldarcy.audit.provenance import BUILDS_A_MODEL, Provenance
from jutulgpt.engines.jutuldarcy.audit.trace import Trace
from jutulgpt.ledger.findings import Finding, error, not_checked

_CHECKS = (
    *ignored_input.CHECKS,
    *ignored_physics.CHECKS,
    *lost_edits.CHECKS,
    *misbuilt_mesh.CHECKS,
    *misread_input.CHECKS,
    *unconverted_units.CHECKS,
)


def unreadable(what: str, why: str) -> Finding:
    """Return an error that also counts as a check not made, so that a waiver cannot turn it into one that passed."""
    finding = error(
        "audit_unreadable",
        f"The audit could not read {what} ({why}), so it cannot vouch for the run.",
        "Use the JutulDarcy version that `jutulgpt doctor` names.",
    )
    return finding.model_copy(update={"not_checked": True})


def case_faults(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    # A copy of a case cannot be traced to the call that read it, so any such call counts.
    if any(call.reads_a_case for call in capture.trace.calls):
        yield from deck_faults(capture.trace)
    yield from _untraced(capture, provenance)
    yield from _found_by(_CHECKS, capture, provenance)


def _untraced(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report a model whose builder is unknown. The checks for ignored input compare it with that call."""
    if capture.case_reader or capture.trace.maker(capture.message["model"]):
        return
    builders = {call.place for call in capture.trace.named(*BUILDS_A_MODEL)}
    if len(builders) > 1:
        why = f"is a copy of one of several, and was taken for the latest, from {provenance.model_builder}"
    elif not builders:
        why = "was copied, loaded or built inside a package"
    else:
        return
    yield not_checked(
        "ignored_keyword",
        f"The model of {capture.handover} {why}. Input that the simulator ignored may have been missed, and the "
        "ledger may not tell rightly who supplied each value.",
    )


def left_out_faults(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    return _found_by(left_out.CHECKS, capture, provenance)


def _found_by(
    checks: Iterable[Callable[[Capture, Provenance], Iterator[Finding]]], capture: Capture, provenance: Provenance
) -> Iterator[Finding]:
    for check in checks:
        try:
            yield from dict.fromkeys(check(capture, provenance))
        except MISREADINGS as problem:
            yield unreadable(f"what the check {check.__name__} needs", str(problem))


def trace_faults(trace: Trace) -> Iterator[Finding]:
    """Yield the causes that the trace shows for a call that threw before there was a case."""
    for call in trace.calls[-1:]:
        if call.result is None:
            yield from misread_input.outside_the_mesh(call)
