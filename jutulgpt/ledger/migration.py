"""The origins of entries that were stored with their evidence alone. No other code reads an evidence sentence."""

import re

from jutulgpt.ledger.origins import (
    Assumption,
    Formula,
    Inference,
    Line,
    Origin,
    Override,
    Quote,
    Simulator,
    StudyChoice,
)

_KEY = re.compile(r"\b[a-z_]+(?:\.[\w-]+)+")
_PLACE = re.compile(r"(\S+\.\w+):(\d+)")


def stored_origin(source: str, evidence: str) -> Origin:
    if evidence.startswith(("--set", "--waive")):
        return Override(evidence)
    if evidence.startswith("Varied by "):
        return StudyChoice(evidence)
    if evidence.startswith("Read from "):
        return Inference(evidence)
    if source == "derived" and evidence.startswith("= "):
        return Formula(evidence, tuple(_KEY.findall(evidence)))
    if source == "assumed":
        return Assumption(evidence, tuple(_KEY.findall(evidence)))
    if source == "inherited":
        return Simulator(evidence)
    if place := _PLACE.search(evidence):
        return Line(evidence, place[1], int(place[2]))
    return Quote(evidence)
