"""Moved."""

from jutulgpt.studies.parameters.sampling import sample

__all__ = ["sample"]
