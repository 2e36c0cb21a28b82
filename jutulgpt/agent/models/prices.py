"""What a call costs, in US dollars."""

from jutulgpt.settings import Settings

CHARACTERS_A_TOKEN = 3.5


def cost_of(name: str, input_tokens: int, output_tokens: int, settings: Settings) -> float | None:
    """Return a call's cost in dollars by the user's prices or the published ones, or None if neither has the model."""
    if name in settings.prices:
        price_in, price_out = settings.prices[name]
        return (input_tokens * price_in + output_tokens * price_out) / 1e6
    provider, _, model = name.partition(":")
    if provider in ("ollama", "compatible"):
        return 0.0 if provider == "ollama" else None
    from genai_prices import Usage, calc_price

    try:
        usage = Usage(input_tokens=input_tokens, output_tokens=output_tokens)
        return float(calc_price(usage, model_ref=model, provider_id=provider).total_price)
    except LookupError:
        return None


def tokens_in(text: str) -> int:
    """Return an estimate of a text's tokens, for use before a call and with servers that report no usage."""
    return round(len(text) / CHARACTERS_A_TOKEN)
