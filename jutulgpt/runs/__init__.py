"""The run record, replay and running many cases."""
