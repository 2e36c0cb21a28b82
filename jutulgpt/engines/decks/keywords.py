"""The keywords of a deck, which are those of `jutulgpt.formats.keywords`."""

from jutulgpt.formats.keywords import Item, Keyword, added, format_array, format_records

__all__ = ["Item", "Keyword", "added", "format_array", "format_records"]
