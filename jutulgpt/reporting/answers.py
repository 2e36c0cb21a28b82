"""The sentence or two that answer a run's question, or give its headline result."""

import re

import numpy as np

from jutulgpt.reporting import economic_answers, production_answers, storage_answers, stream_answers, well_test_words
from jutulgpt.reporting.asked import Answer, Asked
from jutulgpt.reporting.units import Units
from jutulgpt.runs.solved import Solved
from jutulgpt.spec.permits import FOOTPRINT_WORDS

_HOW_MUCH_CO2 = r"how much (co2|carbon|gas|can|could|will|goes|is inj)|how many (\w+ )?(\w*tons|\w*tonnes|mt)"
_NEEDS_MANY_RUNS = (
    r"\b(optim|best\b|better|worse|beat|outperform|incremental|sensitiv|compared?\b|versus|how close|how many wells"
    r"|(minimum|fewest) (number|well)|(largest|highest|maximum|what) (\w+ ){0,2}rate (can|could|that|should))"
)
ANSWERS = [
    Answer(r"\bnpv|present value|econom|profit|cash|revenue|\birr\b|rate of return", economic_answers.worth, True),
    Answer(r"\bpay(s|back|out)?\b|break.?even|\bworth\b", economic_answers.payback),
    well_test_words.ANSWER,
    Answer(r"tracer|residence", stream_answers.tracers, True),
    Answer(r"\bpur(e|ity)|composition|mole fraction|contaminat|\bmix|comes? back", stream_answers.purity, True),
    Answer(r"plateau|hold (the|that|this|its) rate|sustain", production_answers.plateau),
    Answer(r"bubble|saturation pressure|out of solution", production_answers.bubble_point),
    Answer(r"cool|cold|thermal|temperature|degrees|°|\b(hot|warm)\b|life", production_answers.cooling),
    Answer(r"water.?cut|% (of )?water", production_answers.water_cut),
    Answer(r"br(eak|oke)\w*[ -]?through|\b(water|gas)\b.*\b(arriv|com(e|ing)|reach)", production_answers.breakthrough),
    Answer(r"cap.?rock|\bseal|leak|shale", storage_answers.seal),
    Answer(FOOTPRINT_WORDS, storage_answers.pressure_footprint),
    Answer(r"plume|how far|spread|migrat", storage_answers.plume),
    Answer(r"trapp|dissol|mobile|residual", storage_answers.trapping),
    Answer(rf"capacity|\bstor|\bfits?\b|injectivity|{_HOW_MUCH_CO2}", storage_answers.stored, True),
    Answer(r"\bfrac(tur\w*)?\b|throttl|\blimit|\bsafe|\bbhp\b|bottom.?hole", storage_answers.injection_pressure),
    Answer(r"hydrogen|\b(h2|co2)\b", stream_answers.purity),
    Answer(r"\bheat\b|energy|power", production_answers.heat, True),
    Answer(r"recover|(how much|cumulative|total) (oil|gas)|reserves|\beur\b", production_answers.recovery, True),
    Answer(r"how much water|volume|withdraw", production_answers.volumes, True),
    Answer(r"pressure", production_answers.pressure, True),
]
"""Each answer, with the words that ask for it. Those that are the more particular come first."""
_MOST_PARTS = 2


def answer(solved: Solved, metrics: dict[str, float]) -> str:
    """Return the answer to each part of the run's question or, where there is none to give, its headline result."""
    question, units = solved.value("question") or "", Units(solved.ledger.values())
    parts = [part for part in re.split(r"\?|;|,? and (?=wh|how|does|is|will|can)", question) if part.strip()]
    with np.errstate(all="ignore"):
        told = [_told(Asked(part, solved, metrics, units)) for part in parts[:_MOST_PARTS]]
        sentences = list(dict.fromkeys(filter(None, told)))
        if not sentences:
            unasked = Asked("", solved, metrics, units)
            headlines = (known.tell(unasked) for known in ANSWERS if known.is_headline)
            opening = ["The question cannot be answered from this run's results."] if parts else []
            return " ".join([*opening, next(filter(None, headlines), "The run reached its end.")])
    if len(list(filter(None, told))) < len(parts):
        sentences.append("The rest of the question is not answered here.")
    return " ".join(sentences)


def _told(asked: Asked) -> str | None:
    told = next(filter(None, (known.tell(asked) for known in ANSWERS if asked.mentions(known.asks))), None)
    if told and asked.mentions(_NEEDS_MANY_RUNS):
        return f"One run cannot settle that, which takes variants or a study. {told}"
    if told and (asked.amount("s") or 0.0) > 1.01 * asked.solved.result.times[-1]:
        return f"The run ends after {asked.duration}, before the time that is asked about. {told}"
    return told
