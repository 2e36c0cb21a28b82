"""What a line of the chat is: a question, a new case or a change to the last one."""

import re
from typing import Literal

from jutulgpt.agent.reading.edits import named_program
from jutulgpt.agent.reading.rules import read_request
from jutulgpt.ledger.entries import by_key
from jutulgpt.runs.record import Run

_QUESTION = re.compile(r"(why|how|what|when|where|which|who|is|are|was|were|does|do|did|can i|explain|tell me)\b", re.I)
_WISH = re.compile(r"(what (happens )?if|what about|how about|(can|could|would|will) (you|we)|please)\b", re.I)
_CHANGE = re.compile(
    r"\b(instead|now|same|again|also|make|change|raise|lower|increase|reduce|double|halve|add)\b", re.I
)


def route(text: str, last: Run | None) -> Literal["question", "new", "change"]:
    if not _WISH.match(text) and (_QUESTION.match(text) or text.endswith("?")):
        return "question"
    if last is None or named_program(text):
        return "new"
    if _CHANGE.search(text):
        return "change"
    stated, known = by_key(read_request(text).entries), by_key(last.ledger)
    system = stated.get("fluid.system")
    other_fluids = system is not None and "fluid.system" in known and system.value != known["fluid.system"].value
    return "new" if "pattern" in stated or other_fluids or (system and len(stated) > 3) else "change"


def without_wish(text: str) -> str:
    """Return the line without an opening such as "what if", which the readers would take for a condition."""
    wish = _WISH.match(text)
    return text[wish.end() :].strip(" ?") if wish else text
