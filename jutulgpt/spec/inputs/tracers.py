"""Shorthands for tracers."""

from jutulgpt.spec.fields import Part, about


class Tracer(Part):
    end: float = about("s", "When the well stops adding the tracer.", "positive")
