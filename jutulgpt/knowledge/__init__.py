"""The documentation index, retrieval and lessons."""
