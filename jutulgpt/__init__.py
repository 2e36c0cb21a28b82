"""Reservoir simulations from plain words: checked, accounted for and replayable."""
