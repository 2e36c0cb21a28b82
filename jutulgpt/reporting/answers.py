"""The sentence or two that answer a run's question, or give its headline result."""

import re

import numpy as np

from jutulgpt.reporting import (
    economic_answers,
    field_answers,
    production_answers,
    storage_answers,
    stream_answers,
    well_pressure_answers,
    well_test_words,
)
from jutulgpt.reporting.asked import Answer, Asked
from jutulgpt.reporting.named_dates import named_dates
from jutulgpt.reporting.units import Units
from jutulgpt.runs.solved import Solved
from jutulgpt.spec.permits import FOOTPRINT_WORDS

_HOW_MUCH_CO2 = r"how much (co2|carbon|gas|can|could|will|goes|is inj)|how many (\w+ )?(\w*tons|\w*tonnes|mt)"
_NEEDS_MANY_RUNS = (
    r"\b(optim|best\b|better|worse|beat|outperform|incremental|sensitiv|compared?\b|versus|how close|how many wells"
    r"|(minimum|fewest) (number|well)|(largest|highest|maximum|what) (\w+ ){0,2}rate (can|could|that|should))"
)
_WELL_LIFE = r"\bwhen\b.*\b(shut|start|open|clos|stop|die|drill|abandon|on ?(stream|line))(s|ed|d|ped)?\b"
ANSWERS = [
    Answer(r"economic (limit|life)|uneconomic|stops? paying", economic_answers.economic_limit),
    Answer(r"\bnpv|present value|econom|profit|cash|revenue|\birr\b|rate of return", economic_answers.worth, True),
    Answer(r"\bpay(s|back|out)?\b|break.?even|\bworth\b", economic_answers.payback),
    *well_test_words.ANSWERS,
    Answer(r"tracer|residence|\bpp[mb]\b|concentration", stream_answers.tracers, True),
    Answer(r"^(?!.*\b(oil|gas|water|factor)\b).*(recovered|comes? back)", stream_answers.tracers),
    Answer(r"\bpur(e|ity)|composition|mole fraction|contaminat|\bmix|comes? back", stream_answers.purity, True),
    Answer(r"plateau|hold (the|that|this|its) rate|sustain", production_answers.plateau),
    Answer(r"bubble|saturation pressure|out of solution", production_answers.bubble_point),
    Answer(r"cool|cold|thermal|temperature|degrees|°|\b(hot|warm)\b|life", production_answers.cooling),
    Answer(r"water.?cut|% (of )?water", field_answers.water_cut),
    Answer(r"\bgor\b|gas.oil.ratio", field_answers.gas_oil_ratio),
    Answer(r"br(eak|oke)\w*[ -]?through|\b(water|gas)\b.*\b(arriv|com(e|ing)|reach)", production_answers.breakthrough),
    Answer(r"cap.?rock|\bseal|leak|shale", storage_answers.seal),
    Answer(FOOTPRINT_WORDS, storage_answers.pressure_footprint),
    Answer(r"plume|how far|spread|migrat", storage_answers.plume),
    Answer(r"trapp|dissol|mobile|residual", storage_answers.trapping),
    Answer(rf"capacity|\bstor|\bfits?\b|injectivity|{_HOW_MUCH_CO2}", storage_answers.stored, True),
    Answer(rf"capacity|\bstor|\bfits?\b|{_HOW_MUCH_CO2}", stream_answers.masses),
    well_pressure_answers.ANSWER,
    Answer(r"\bfrac(tur\w*)?\b|throttl|\blimit|\bsafe|\bbhp\b|bottom.?hole", storage_answers.injection_pressure),
    Answer(r"hydrogen|\b(h2|co2)\b", stream_answers.purity),
    Answer(r"\bheat\b|energy|power", production_answers.heat, True),
    Answer(r"pore.?volume", field_answers.pore_volume),
    Answer(r"\b(stoiip|stooip|ooip|giip|ogip)\b|\bin.place", field_answers.in_place),
    Answer(r"\b(oil|gas|water|production) rate|peak (oil|gas|rate|production)", field_answers.rate),
    Answer(r"how much|cumulative|total|volume", field_answers.one_volume),
    Answer(r"recover|(how much|cumulative|total) (oil|gas)|reserves|\beur\b", field_answers.recovery, True),
    Answer(r"how much water|volume|withdraw", field_answers.volumes, True),
    Answer(r"pressure", production_answers.pressure, True),
    Answer(_WELL_LIFE, field_answers.well_life),
]
"""Each answer, with the words that ask for it. Those that are the more particular come first."""
_MOST_PARTS = 6
_OPENS_QUESTION = r"(?:wh|how\b|does\b|is\b|will\b|can\b)"
_JOINT = r"(,\s+and\s+|,\s+|\s+and\s+)"


def _has_topic(text: str) -> bool:
    return any(re.search(known.asks, text, re.IGNORECASE) for known in ANSWERS)


def _parts(question: str) -> list[str]:
    """Return each thing that is asked. "What are the NPV, the GIIP and the recovery" asks for three."""
    parts: list[str] = []
    for sentence in filter(str.strip, re.split(rf"\?|;|,? and (?={_OPENS_QUESTION})", question)):
        first, *rest = re.split(_JOINT, sentence.strip())
        parts.append(first)
        is_list = bool(re.match(r"what('s| is| are| was| were| will)\b|give\b", first, re.IGNORECASE))
        for joint, item in zip(rest[::2], rest[1::2], strict=True):
            is_question = re.match(_OPENS_QUESTION, first, re.IGNORECASE) and re.match("what|when|how", item)
            is_item = is_list and (item.startswith("the ") or _has_topic(item)) and "between" not in parts[-1]
            is_aside = re.match(r"(at|with|if|for|given|assuming|in|under|after)\b", item)
            if is_question or (_has_topic(parts[-1]) and is_item and not is_aside):
                parts.append(item)
            else:
                parts[-1] += joint + item
    return parts


def answer(solved: Solved, metrics: dict[str, float]) -> str:
    """Return the answer to each part of the run's question or, where there is none to give, its headline result."""
    question, units = solved.value("question") or "", Units(solved.ledger.values())
    parts = _parts(question)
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
    if told and named_dates(asked.question) and asked.time is None:
        return f"The run has no `schedule.start_date`, so it cannot place the date that is asked about. {told}"
    if told and (asked.time or 0.0) < 0:
        return f"The run starts after the date that is asked about. {told}"
    if told and (asked.time or 0.0) > 1.01 * asked.solved.result.times[-1]:
        return f"The run ends after {asked.duration}, before the time that is asked about. {told}"
    return told
