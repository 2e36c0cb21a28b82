"""The graph's nodes: each a short function from the state to an update of it."""
