"""LangChain's client for PROVIDER:NAME."""

import os
from typing import TYPE_CHECKING, Any

from jutulgpt.errors import UsageError
from jutulgpt.settings import Role, Settings

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

KEYS = {
    "openai": ("OPENAI_API_KEY",),
    "anthropic": ("ANTHROPIC_API_KEY",),
    "google": ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
    "ollama": (),
    "compatible": (),
}
COMPATIBLE_KEY = "JUTULGPT_API_KEY"
"""A server of the user's choosing gets a key of its own, and never a provider's."""


def tiers(role: Role, settings: Settings) -> list[str]:
    """Return a role's models, cheapest first. The list is empty where the role has none."""
    named = settings.models.get(role, settings.model)
    return [name for name in ([named] if isinstance(named, str) else named) if name != "none"]


def fault_in(name: str, settings: Settings) -> str | None:
    """Return why a model cannot be called, as far as can be told without calling it."""
    provider, _, model = name.partition(":")
    if provider not in KEYS or not model:
        return f"`{name}` is not PROVIDER:NAME or `none`. The providers are {', '.join(KEYS)}."
    if provider == "compatible" and not settings.base_url:
        return f"`{name}` needs its server's address: set base_url, or pass --base-url."
    if KEYS[provider] and not any(map(os.environ.get, KEYS[provider])):
        return f"`{name}` needs a key in {KEYS[provider][0]}. `--model none` works without one."
    return None


def require_usable(settings: Settings) -> None:
    for role in ("read", "write", "review", "summarise"):
        for name in tiers(role, settings):
            if fault := fault_in(name, settings):
                raise UsageError(fault)


def client_for(name: str, settings: Settings) -> "BaseChatModel":
    """Return the provider's own client, which waits and tries again on rate limits and server errors."""
    from langchain.chat_models import init_chat_model

    if fault := fault_in(name, settings):
        raise UsageError(fault)
    provider, _, model = name.partition(":")
    patience = {"timeout": settings.model_timeout, "max_retries": settings.model_retries}
    longest = settings.reply_tokens
    options: dict[str, dict[str, Any]] = {
        "openai": patience | {"stream_usage": True, "max_tokens": longest},
        "anthropic": patience | {"max_tokens": longest or 16_000},
        "google": patience | {"model_provider": "google_genai", "max_output_tokens": longest},
        "ollama": {
            "client_kwargs": {"timeout": settings.model_timeout},
            "num_ctx": settings.context_tokens + 8_000,
            "num_predict": longest,
        },
        "compatible": patience
        | {
            "model_provider": "openai",
            "base_url": settings.base_url,
            "api_key": os.environ.get(COMPATIBLE_KEY, "none"),
            "use_responses_api": False,
            # Local servers know the older name, which LangChain would replace.
            "extra_body": {"max_tokens": longest} if longest else None,
            "stream_usage": True,
        },
    }
    chosen: dict[str, Any] = {"model_provider": provider} | options[provider]
    client: BaseChatModel = init_chat_model(model, **chosen)
    return client


def without_keys(text: str) -> str:
    """Return a text with API keys hidden. Servers repeat a key that they reject, and a request may hold one."""
    for variable in (COMPATIBLE_KEY, *(name for names in KEYS.values() for name in names)):
        if len(key := os.environ.get(variable, "")) >= 8:
            text = text.replace(key, "[key]")
    return text
