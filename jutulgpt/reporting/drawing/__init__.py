"""Figures, through matplotlib's object interface alone, so that several threads can draw at once."""
