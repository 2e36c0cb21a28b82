"""Tracers: each marks the water or the gas that one well injects for a time, and changes nothing."""

from typing import Literal

from jutulgpt.spec.fields import Part, about

MOST_TRACERS = 20


class Tracer(Part):
    """An engine follows the marked fluid, and the concentration or the mass scales what it finds."""

    well: str = about("", "The well that injects the tracer.")
    phase: Literal["water", "gas"] = about("", "The phase that carries the tracer.")
    start: float = about("s", "When the well starts to add the tracer.", "not_negative")
    duration: float = about("s", "How long the well adds the tracer.", "positive")
    concentration: float | None = about("1", "Mass fraction of tracer in what is injected.", "share", shown_in="ppm")
    mass: float | None = about("kg", "Mass of tracer in all, in place of a concentration.", "positive", shown_in="kg")

    @property
    def end(self) -> float:
        return self.start + self.duration
