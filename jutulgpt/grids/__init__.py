"""The geometry of grids, the connections between their cells, and random fields on them."""
