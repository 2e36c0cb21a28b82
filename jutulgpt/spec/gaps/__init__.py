"""Deriving and assuming what was not given, one part of the spec at a time."""
