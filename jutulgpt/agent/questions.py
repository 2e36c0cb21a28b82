"""The assumptions that are worth a question before a run."""

from pydantic import BaseModel

from jutulgpt.ledger.entries import Entry, by_key
from jutulgpt.ledger.keys import Key
from jutulgpt.ledger.origins import Quote
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import entry_text
from jutulgpt.spec.assignments import make_entry

MOST_QUESTIONS = 5
TOPICS = {
    "grid.size": ("Size of the model", "It sets the volume in place, and so how far a given rate gets."),
    "rock.permeability": ("Permeability", "Lower values need more pressure for the same rate."),
    "fluid.oil.viscosity": ("Oil viscosity", "Thicker oil lets water slip past: earlier breakthrough, less recovery."),
    "schedule.duration": ("Simulated time", "A longer run shows more of the late behaviour, and takes longer."),
    "injector.rate": ("Rate of each injector", "A higher rate gets there sooner, at a higher pressure."),
    "rock.porosity": ("Porosity", "More pore space holds more fluid, and slows every front."),
    "initial.pressure": ("Initial pressure", "It sets the fluids' densities and how hard the wells can be drawn."),
    "grid.cells": ("Cells", "More cells give sharper fronts, and a slower solve."),
}
"""The first five usually decide a result. The rate is recommended to suit the four before it."""


class Question(BaseModel):
    key: str
    topic: str
    recommendation: str
    trade_off: str
    assumptions: list[Entry]
    """What the recommendation stands for. Once accepted it holds, though it stays ours and not the user's."""

    def entry(self, answer: str) -> Entry:
        """Return the answer as an entry. Raises UnclearError for an answer that does not fit the key."""
        return make_entry(self.key, answer, "user", Quote(answer))


def questions_for(ledger: list[Entry]) -> list[Question]:
    """Return a question for each topic whose values are all assumed."""
    entries, units = by_key(ledger), Units(ledger)
    kinds = [key for key in map(Key, entries) if key.matches("wells.*.kind")]
    injectors = [key.owner for key in kinds if entries[key.text].value == "injector"]
    questions = []
    for key, (topic, trade_off) in TOPICS.items():
        keys = [f"{well}.rate" for well in injectors] if key == "injector.rate" else [key]
        found = [entries.get(name) for name in keys]
        assumed = [entry for entry in found if entry and entry.source == "assumed" and entry.value is not None]
        if assumed and len(assumed) == len(found):
            recommendation = entry_text(assumed[0], units)
            questions.append(
                Question(key=key, topic=topic, recommendation=recommendation, trade_off=trade_off, assumptions=assumed)
            )
    return questions
