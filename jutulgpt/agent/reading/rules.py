"""The reader that needs no language model."""

from jutulgpt.agent.reading.analysis import analyse
from jutulgpt.agent.reading.claims import Claim, Reading
from jutulgpt.agent.reading.grounding import ground
from jutulgpt.agent.reading.statements import Analysis
from jutulgpt.ledger.findings import error


def propose(text: str, analysis: Analysis | None = None) -> list[Claim]:
    """What the rules are sure of. Another reader can start from these claims and add its own."""
    claims = (
        Claim(key=s.key, value=s.value, quote=text[s.start : s.end], variant=s.variant)
        for s in (analysis or analyse(text)).statements
    )
    return list({(claim.key, repr(claim.value), claim.variant): claim for claim in reversed(list(claims))}.values())[
        ::-1
    ]


def read_words(text: str, analysis: Analysis | None = None) -> Reading:
    analysis = analysis or analyse(text)
    return ground(text, propose(text, analysis), analysis=analysis)


def read_request(text: str) -> Reading:
    """A request for a new case."""
    analysis = analyse(text)
    return require_simulation(text, analysis, read_words(text, analysis))


def require_simulation(text: str, analysis: Analysis, reading: Reading) -> Reading:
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
