"""From what was stated to a whole spec, in three passes: expand the shorthands, apply the rules, and validate."""
