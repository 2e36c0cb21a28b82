"""Figures, the HTML report and descriptions."""
