"""What only the trace and the live objects show: input that the simulator ignored or misread."""

from collections.abc import Callable, Iterable, Iterator

from jutulgpt.engines.jutuldarcy.audit import (
    ignored_input,
    ignored_physics,
    left_out,
    lost_edits,
    misread_input,
    unconverted_units,
)
from jutulgpt.engines.jutuldarcy.audit.capture import Capture
from jutulgpt.engines.jutuldarcy.audit.loaded_decks import deck_faults
from jutulgpt.engines.jutuldarcy.audit.messages import MISREADINGS
from jutulgpt.engines.jutuldarcy.audit.provenance import Provenance
from jutulgpt.engines.jutuldarcy.audit.trace import Trace
from jutulgpt.ledger.findings import Finding, error

_CHECKS = (
    *ignored_input.CHECKS,
    *ignored_physics.CHECKS,
    *lost_edits.CHECKS,
    *misread_input.CHECKS,
    *unconverted_units.CHECKS,
)


def unreadable(what: str, why: str) -> Finding:
    return error(
        "audit_unreadable",
        f"The audit could not read {what} ({why}), so it cannot vouch for the run.",
        "Use the JutulDarcy version that `jutulgpt doctor` names.",
    )


def case_faults(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    if capture.case_reader:
        yield from deck_faults(capture.trace)
    yield from _found_by(_CHECKS, capture, provenance)


def faults_of_a_lone_solve(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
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
    """Causes that the trace shows for a call that threw before there was a case."""
    for call in trace.calls[-1:]:
        if call.result is None:
            yield from misread_input.outside_the_mesh(call)
