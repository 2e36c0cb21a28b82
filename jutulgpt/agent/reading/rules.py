"""The reader that needs no language model."""

from collections.abc import Iterator

from jutulgpt.agent.reading.analysis import analyse
from jutulgpt.agent.reading.claims import Claim, ParsedRequest
from jutulgpt.agent.reading.grounding import ground
from jutulgpt.agent.reading.statements import Analysis
from jutulgpt.agent.reading.whole_request import KINDS
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.findings import Finding, error
from jutulgpt.ledger.origins import Assumption

TWO_KINDS = ("flood", "geothermal", "co2", "storage", "cyclic_storage", "cycle", "mobility_ratio")
TWO_KINDS_KEYS = ("pattern", "targets.", "wells.", "well_spacing", "schedule.snapshot_pore")
"""Words and keys beside which the layout is left to planning."""
MANY_WELLS = ("five_spot", "line_drive", "peripheral")


def propose(text: str, analysis: Analysis | None = None) -> list[Claim]:
    """What the rules are sure of. Another reader can start from these claims and add its own."""
    claims = (
        Claim(key=s.key, value=s.value, quote=text[s.start : s.end], variant=s.variant)
        for s in (analysis or analyse(text)).statements
    )
    return list({(claim.key, repr(claim.value), claim.variant): claim for claim in reversed(list(claims))}.values())[
        ::-1
    ]


def read_words(text: str, analysis: Analysis | None = None) -> ParsedRequest:
    analysis = analysis or analyse(text)
    return ground(text, propose(text, analysis), analysis=analysis)


def read_request(text: str) -> ParsedRequest:
    """A request for a new case."""
    analysis = analyse(text)
    return as_new_case(text, analysis, read_words(text, analysis))


def as_new_case(text: str, analysis: Analysis, reading: ParsedRequest) -> ParsedRequest:
    """A request that names one kind of well gets none of the other kind, unless its process needs both."""
    is_one_phase = any(entry.key == "fluid.system" and entry.value == "single_phase" for entry in reading.entries)
    is_linear = any(entry.key == "grid.dimensions" and entry.value == 1 for entry in reading.entries)
    # Water that is injected into oil, or along a row of cells, is a flood, which has a producer without saying so.
    for named, absent in (("producer", "injector"), *[("injector", "producer")] * (is_one_phase and not is_linear)):
        own = without_absent_wells(reading.entries, absent)
        keys = [entry.key for entries in (own, *reading.variants.values()) for entry in entries]
        is_named = any(key.startswith(f"{named}.") for key in keys) or any(
            term.has(named) and term.has("well") for term in analysis.terms
        )
        is_needed = analysis.mention(absent, *TWO_KINDS) or any(k.startswith((absent, *TWO_KINDS_KEYS)) for k in keys)
        if is_named and not is_needed:
            reason = Assumption(f"The request names no {absent}.")
            reading.entries = [*own, Entry(key=f"{absent}.count", value=0, unit="1", source="assumed", origin=reason)]
    reading.findings += _uncounted_wells(analysis, reading)
    return require_simulation(text, analysis, reading)


def _uncounted_wells(analysis: Analysis, reading: ParsedRequest) -> Iterator[Finding]:
    """Planning would give "with injectors" one injector."""
    stated = {entry.key: entry.value for entry in reading.entries}
    for kind in KINDS:
        term = next((term for term in analysis.terms if {kind, "plural"} <= term.tags), None)
        if term and f"{kind}.count" not in stated and stated.get("pattern") not in MANY_WELLS:
            yield error("ambiguous", f"'{term.text}' does not say how many.", "Give their number, or a pattern.")


def without_absent_wells(entries: list[Entry], *absent: str) -> list[Entry]:
    """ "Skin 5" is read for both kinds of well, and must not call up a kind that the case lacks."""
    stated = {(entry.key, entry.evidence) for entry in entries}

    def is_spare(entry: Entry) -> bool:
        kind, _, name = entry.key.partition(".")
        other = "producer" if kind == "injector" else "injector"
        is_of_bore = name in ("skin", "radius", "diameter", "direction", "length")
        return kind in absent and other not in absent and is_of_bore and (f"{other}.{name}", entry.evidence) in stated

    return [entry for entry in entries if not is_spare(entry)]


def require_simulation(text: str, analysis: Analysis, reading: ParsedRequest) -> ParsedRequest:
    """Words that ask for nothing must not run a case of assumptions alone."""
    if (
        reading.clear
        and not reading.entries
        and not reading.variants
        and not analysis.mention("run", "reservoir", "flood")
    ):
        fix = "Describe one, as in 'a quarter five-spot waterflood for 5 years'."
        reading.findings.append(error("empty_request", f"'{text.strip():.80}' does not ask for a simulation.", fix))
    return reading
