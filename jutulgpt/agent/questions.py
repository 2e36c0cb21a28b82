"""The assumptions that are worth a question before a run."""

from pydantic import BaseModel

from jutulgpt.ledger.entries import Entry, by_key
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import entry_text
from jutulgpt.spec.assignments import make_entry

MOST_QUESTIONS = 5
TOPICS = {
    "fluid.oil.viscosity": (
        "Oil viscosity",
        "Thicker oil lets water slip past it: earlier breakthrough, less recovery.",
    ),
    "injector.rate": ("Rate of each injector", "A higher rate gets there sooner, at a higher pressure."),
    "schedule.duration": (
        "Simulated time",
        "A longer run shows more of the late behaviour, and takes longer to solve.",
    ),
    "grid.size": ("Size of the model", "It sets the volume in place, and so how far a given rate gets."),
    "rock.permeability": ("Permeability", "Lower values need more pressure for the same rate."),
    "rock.porosity": ("Porosity", "More pore space holds more fluid, and slows every front."),
    "initial.pressure": ("Initial pressure", "It sets the fluids' densities and how hard the wells can be drawn."),
    "grid.cells": ("Cells", "More cells give sharper fronts, and a slower solve."),
}
"""In the order in which they usually decide a result."""


class Question(BaseModel):
    key: str
    topic: str
    recommendation: str
    reason: str
    trade_off: str

    def entry(self, answer: str) -> Entry:
        """Raises UnclearError for an answer that does not fit the key."""
        return make_entry(self.key, answer, "user", answer)


def questions_for(ledger: list[Entry]) -> list[Question]:
    entries, units = by_key(ledger), Units(ledger)
    for key, kind in list(entries.items()):
        if (
            key.startswith("wells.")
            and kind.value == "injector"
            and (rate := key.removesuffix("kind") + "rate") in entries
        ):
            entries.setdefault("injector.rate", entries[rate])
    return [
        Question(
            key=key, topic=topic, recommendation=entry_text(entry, units), reason=entry.evidence, trade_off=trade_off
        )
        for key, (topic, trade_off) in TOPICS.items()
        if (entry := entries.get(key)) and entry.source == "assumed" and entry.value is not None
    ][:MOST_QUESTIONS]
