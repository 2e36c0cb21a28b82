"""From a request in plain words to ledger entries, each with its quote."""
