"""The observations, the smoother and the figures of `match`."""
