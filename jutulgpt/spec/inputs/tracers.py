"""Shorthands for tracers."""

from jutulgpt.spec.fields import Part, about


class Tracer(Part):
    end: float = about("s", "When the well stops adding the tracer.", "positive")
    start_date: str = about("", "The date on which the well starts to add the tracer.")
    end_date: str = about("", "The date on which the well stops adding the tracer.")
