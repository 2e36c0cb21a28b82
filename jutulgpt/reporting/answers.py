"""The sentence or two that answer a run's question, or give its headline result."""

from jutulgpt.reporting.asked import Answer

ANSWERS: list[Answer] = []
"""Each answer, with the words that ask for it. Of the headlines, the first that concerns a run is given."""
