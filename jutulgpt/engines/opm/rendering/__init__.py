"""A spec as a deck that a modeller can read, and that plain `flow` can run."""
