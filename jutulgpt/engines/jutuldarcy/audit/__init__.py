"""Runs in the Julia worker, and turns what our Julia package observed into a case, a ledger and a result."""
