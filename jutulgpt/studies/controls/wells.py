"""Moved."""

from jutulgpt.studies.optimize.controls import read_controls

__all__ = ["read_controls"]
