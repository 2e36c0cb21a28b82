"""Many findings that say one thing about different wells, cells or keywords, as one."""

import re
from collections.abc import Iterable

from jutulgpt.ledger.findings import Finding

MOST_APART = 3
MOST_NAMES = 30
_NUMBER = r"(?<![\w.])[-+]?\d[\d,]*(?:\.\d+)?(?:e[-+]?\d+)?(?:%| (?:years|days|hours|minutes|seconds))?"
_NAME = r"\b[A-Z](?:[A-Z0-9_-]*[A-Z0-9])\b|(?<=[Ww]ell )\S+|(?<=[Ii]njector )\S+|(?<=[Pp]roducer )\S+"
_PARTICULARS = re.compile(f"(?P<name>{_NAME})|{_NUMBER}")


def grouped(findings: Iterable[Finding]) -> list[Finding]:
    """Return the findings in order, with those that differ only in names and numbers folded into their first."""
    kinds: dict[tuple[object, ...], list[Finding]] = {}
    for finding in dict.fromkeys(findings):
        shape = _PARTICULARS.sub("*", finding.message)
        kinds.setdefault((finding.check, finding.severity, finding.not_checked, shape), []).append(finding)
    return [
        finding for alike in kinds.values() for finding in (alike if len(alike) <= MOST_APART else [_folded(alike)])
    ]


def _names(finding: Finding) -> list[str]:
    return [match["name"].rstrip(".,:") for match in _PARTICULARS.finditer(finding.message) if match["name"]]


def _folded(alike: list[Finding]) -> Finding:
    first, *rest = alike
    known = set(_names(first))
    names = list(dict.fromkeys(name for finding in rest for name in _names(finding) if name not in known))
    listed = f", for {', '.join(names[:MOST_NAMES])}" if names else ""
    if len(names) > MOST_NAMES:
        listed += " and others"
    message = f"{first.message} There are {len(rest):,} more like it{listed}."
    return first.model_copy(update={"message": message, "repeats": tuple(finding.message for finding in rest)})
