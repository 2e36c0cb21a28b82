"""The typed, simulator-neutral model, its keys, and the arrays and tables that every engine reads."""
