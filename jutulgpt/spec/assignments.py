"""Entries from `--set KEY=VALUE`, and blocks of `key = value unit` lines that state a whole spec."""

import re
from collections.abc import Iterable
from typing import Any

from jutulgpt.errors import UnclearError, UsageError
from jutulgpt.ledger.entries import Entry, Source, by_key
from jutulgpt.ledger.origins import Origin, Override, Quote
from jutulgpt.spec.keys import SECTIONS, flatten, lookup
from jutulgpt.spec.model import Spec
from jutulgpt.spec.synonyms import meant_key
from jutulgpt.spec.values import checked, format_value, parse_value

OVERRIDE = "--set"

_LINE = re.compile(rf"\s*((?:{'|'.join(SECTIONS)})\.[\w.-]+|pattern|well_spacing|question)\s*=(.*)")


def make_entry(key: str, raw: Any, source: Source, origin: Origin) -> Entry:
    """Return an entry from SI data or text with units. Raises UnclearError for an unknown key or an unfit value."""
    key = meant_key(key, raw if isinstance(raw, str) else None)
    value, shown_in = parse_value(key, raw) if isinstance(raw, str) else (checked(key, raw), None)
    return Entry(key=key, value=value, unit=lookup(key).unit, source=source, origin=origin, shown_in=shown_in)


def parse_assignment(text: str) -> Entry:
    key, equals, value = text.partition("=")
    if not equals:
        raise UsageError(f"{OVERRIDE} {text}: write KEY=VALUE, as in 'rock.permeability=200 mD'.")
    try:
        return make_entry(key.strip(), value, "user", Override(f"{OVERRIDE} {text}"))
    except UnclearError as error:
        raise UsageError(f"{OVERRIDE} {text}: {error}") from None


def parse_block(text: str) -> tuple[list[Entry], str]:
    """Return an entry for each of the text's `key = value unit` lines, and the text without those lines."""
    entries: dict[str, Entry] = {}
    rest = []
    for line in text.splitlines():
        if not (match := _LINE.fullmatch(line)):
            rest.append(line)
            continue
        entry = make_entry(match[1], match[2], "user", Quote(line.strip()))
        if (earlier := entries.setdefault(entry.key, entry)).value != entry.value:
            raise UnclearError(f"'{earlier.evidence}' contradicts '{entry.evidence}'. Keep one of them.")
    return list(entries.values()), "\n".join(rest)


def spec_as_text(spec: Spec, ledger: Iterable[Entry] = ()) -> dict[str, str]:
    """Return the keys that plan to exactly this spec, each in the unit that the ledger says the user wrote."""
    units = {key: entry.shown_in for key, entry in by_key(ledger).items()}
    values = {key: value for key, value in flatten(spec).items() if value is not None or lookup(key).absence}
    for name, event in spec.events.items():
        if event.kind == "injector":
            # Planning may assume a limit for a new injector, unless it is told that there is none.
            values.setdefault(f"events.{name}.bhp_limit", None)
    if not spec.wells:
        values["pattern"] = "none"
    return {key: format_value(key, value, units.get(key)) for key, value in values.items()}


def write_block(spec: Spec, ledger: Iterable[Entry] = ()) -> str:
    return "".join(f"{key} = {text}\n" for key, text in spec_as_text(spec, ledger).items())
