"""What shaped a result, and what was found wrong with it."""
