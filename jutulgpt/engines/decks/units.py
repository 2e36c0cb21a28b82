"""The unit systems of decks."""

from jutulgpt.units.systems import SYSTEMS, Quantity, Units

__all__ = ["SYSTEMS", "Quantity", "Units"]
