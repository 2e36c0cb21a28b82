"""What the model calls of a run are likely to cost, for `--dry-run`."""

from jutulgpt.agent.models.calls import Models
from jutulgpt.agent.models.clients import tiers
from jutulgpt.agent.models.prices import cost_of
from jutulgpt.ledger.findings import Finding, note
from jutulgpt.settings import Role

ALLOWANCE: dict[Role, tuple[int, int]] = {"write": (25_000, 2_500), "review": (5_000, 400)}
"""The tokens in and out that are allowed for one round, with a few look-ups in the documentation."""


def cost_estimate(models: Models, written: bool) -> list[Finding]:
    settings = models.settings
    roles: list[Role] = ["write", "review"] if written else ["review"]
    names = {role: tiers(role, settings)[0] for role in roles if tiers(role, settings)}
    if not names and not models.calls:
        return []
    tokens = sum(sum(ALLOWANCE[role]) for role in names)
    costs = [cost_of(name, *ALLOWANCE[role], settings) for role, name in names.items()]
    if None in costs:
        message = (
            f"Estimated cost: about {tokens:,} more tokens. The model's price is not known; `prices` can state it."
        )
    else:
        total = models.spent + sum(cost or 0.0 for cost in costs)
        repairs = f" for one round, and up to {settings.rounds} times that with repairs" if written else ""
        message = (
            f"Estimated cost: ${total:.4f}{repairs}, within a budget of ${settings.budget:g}. "
            f"This dry run spent ${models.spent:.4f} on reading."
        )
    return [note("cost", message)]
