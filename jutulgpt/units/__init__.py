"""Units as engineers write them, and the physical constants."""
