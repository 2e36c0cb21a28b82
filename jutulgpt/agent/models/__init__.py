"""Access to language models: clients, prompts, the log of calls and the budget."""
