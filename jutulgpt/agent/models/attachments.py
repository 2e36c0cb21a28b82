"""Values from attached documents, each with its quote and its page."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from jutulgpt.agent.models.calls import Models
from jutulgpt.agent.models.reader import ask_reader, claims_in
from jutulgpt.agent.reading.analysis import analyse
from jutulgpt.agent.reading.claims import ParsedRequest
from jutulgpt.agent.reading.grounding import TOLERANCE, ground
from jutulgpt.errors import UsageError, read_text
from jutulgpt.ledger.comparison import same_value
from jutulgpt.ledger.entries import Entry, by_key
from jutulgpt.ledger.findings import error, note, warning
from jutulgpt.ledger.origins import Line
from jutulgpt.limits import MAX_ATTACHMENT_BYTES, MAX_PAGES, MAX_REQUEST_BYTES

LINES_A_PAGE = 120


def pages_of(path: Path) -> dict[str, str]:
    """Return a document's text by place, with names such as `report.pdf, page 3`."""
    if path.suffix.lower() != ".pdf":
        lines = read_text(path, MAX_REQUEST_BYTES).splitlines()
        parts = {start: lines[start : start + LINES_A_PAGE] for start in range(0, len(lines), LINES_A_PAGE)}
        pages = {f"{path.name}, lines {n + 1}-{n + len(part)}": "\n".join(part) for n, part in parts.items()}
    else:
        pages = _pdf_pages(path)
    if len(pages) > MAX_PAGES:
        raise UsageError(f"{path} has more than {MAX_PAGES} pages. Attach the pages that matter.")
    if not any(text.strip() for text in pages.values()):
        raise UsageError(f"{path} holds no text. A scanned document must go through OCR first.")
    return pages


def _pdf_pages(path: Path) -> dict[str, str]:
    from pypdf import PdfReader

    try:
        if path.stat().st_size > MAX_ATTACHMENT_BYTES:
            raise UsageError(f"{path} is larger than the limit of {MAX_ATTACHMENT_BYTES:,} bytes for an attachment.")
        pages = PdfReader(path).pages[: MAX_PAGES + 1]
        return {f"{path.name}, page {number}": page.extract_text() for number, page in enumerate(pages, start=1)}
    except UsageError:
        raise
    except Exception as problem:  # A damaged or encrypted file makes pypdf raise nearly anything.
        raise UsageError(f"Cannot read {path} as a PDF: {problem}") from None


def _mined(models: Models, paths: Sequence[Path]) -> Iterator[Entry]:
    """Yield the values in documents that their words bear out. A document says much else that is no demand."""
    documents = [pages_of(path) for path in paths]  # All are opened before a call is paid for.
    for number, pages in enumerate(documents, start=1):
        for place, text in pages.items():
            if not any(map(str.isdigit, text)):
                continue
            analysis = analyse(text)
            # One claim at a time, so that two values for one key both come out.
            for claim in claims_in(ask_reader(models, f"attachment {number}/{place}", text, document=True)):
                for entry in ground(text, [claim], analysis=analysis).entries:
                    if entry.source == "user":
                        yield entry.model_copy(
                            update={"origin": Line(f'{place}: "{" ".join(entry.evidence.split())}"')}
                        )


def with_attachments(models: Models, reading: ParsedRequest, paths: Sequence[Path]) -> ParsedRequest:
    """Add the documents' values to a reading. The request wins with a warning; documents that disagree are an error."""
    stated = by_key([*reading.entries, *(entry for varied in reading.variants.values() for entry in varied)])
    found: dict[str, list[Entry]] = defaultdict(list)
    for entry in _mined(models, paths):
        found[entry.key].append(entry)
    entries, findings = list(reading.entries), list(reading.findings)
    for key, sources in found.items():
        first = stated.get(key, sources[0])
        other = next((entry for entry in sources if not same_value(first.value, entry.value, TOLERANCE)), None)
        if other and key in stated:
            message = f"The request gives `{key}` as '{first.evidence}', and that is used, but see {other.evidence}."
            findings.append(warning("sources_disagree", message))
        elif other:
            message = f"Two sources disagree on `{key}`: {first.evidence} and {other.evidence}."
            findings.append(error("sources_disagree", message, "State the value in the request."))
        elif key not in stated:
            entries.append(first)
    if not found:
        findings.append(note("attachments", "No value of the model was found in the attachments."))
    return reading.model_copy(update={"entries": entries, "findings": findings})
