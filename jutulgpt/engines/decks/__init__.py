"""Eclipse-format decks, whichever engine runs them: reading, copying, their ledger and recorded edits."""
