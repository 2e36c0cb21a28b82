"""A spec as a Julia script that needs JutulDarcy alone."""
