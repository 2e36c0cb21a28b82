"""The old place of `agent.programs`."""

from jutulgpt.agent.programs import current_ledger, with_program_of

__all__ = ["current_ledger", "with_program_of"]
