"""The typed, simulator-neutral model, with its units, assumptions, grids and fields."""
