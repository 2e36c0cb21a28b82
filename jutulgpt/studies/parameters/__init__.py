"""The values that `ensemble`, `match` and `optimize` move, and the ranges that they move in."""
