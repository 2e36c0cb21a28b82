"""A request's words, read by the language model where there is one and by the rules where there is none."""

from pathlib import Path

from jutulgpt.agent.models.attachments import with_attachments
from jutulgpt.agent.models.calls import ModelError, Models
from jutulgpt.agent.models.reader import read_with_model
from jutulgpt.agent.reading.claims import ParsedRequest
from jutulgpt.agent.reading.edits import read_edit
from jutulgpt.agent.reading.rules import read_request
from jutulgpt.errors import UsageError
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.findings import warning


def parse_request(words: str, attachments: list[Path], models: Models) -> ParsedRequest:
    if not models.has("read"):
        if attachments:
            raise UsageError("Reading attachments needs a language model. Give one with --model.")
        return read_request(words)
    try:
        reading = read_with_model(models, words)
    except ModelError as problem:
        if attachments or not (reading := read_request(words)).clear:
            raise
        reading.findings.append(
            warning(problem.check, f"The rules read this request, and understood it all. {problem}")
        )
    return with_attachments(models, reading, attachments) if attachments else reading


def parse_change(words: str, ledger: list[Entry], models: Models) -> ParsedRequest:
    """Return the reading of a change. The rules know the case's values, so the model reads only what they decline."""
    reading = read_edit(words, ledger)
    return reading if reading.clear or not models.has("read") else read_with_model(models, words, change=True)
