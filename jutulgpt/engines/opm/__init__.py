"""OPM Flow, from its wheel or from a `flow` on PATH."""
