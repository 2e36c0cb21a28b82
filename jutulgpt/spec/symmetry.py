"""Kept until engines/well_index.py is gone."""

from jutulgpt.spec.well_index import index_factor

__all__ = ["index_factor"]
