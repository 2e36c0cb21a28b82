"""Supervised worker processes: warm, limited and, for untrusted code, confined."""
