"""The controls, the goals and the search of `optimize`."""
