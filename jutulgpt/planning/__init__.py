"""From what was stated to a whole spec: expand the shorthands, fill the gaps, and validate."""
