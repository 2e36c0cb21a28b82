"""Settings, from flags, then JUTULGPT_* variables, then one TOML file."""

import os
import tomllib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from pydantic import AfterValidator, Field, ValidationError
from pydantic_core import PydanticKnownError
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict, TomlConfigSettingsSource

from jutulgpt.engines.registry import AUTO, ENGINES, EngineLocations
from jutulgpt.errors import UsageError
from jutulgpt.limits import MAX_THREADS


def one_of(names: Callable[[], Iterable[str]]) -> AfterValidator:
    """Return a validator that acts as a `Literal` of names which are looked up when a value is checked."""

    def check(name: str) -> str:
        if name in names():
            return name
        *others, last = map(repr, names())
        raise PydanticKnownError("literal_error", {"expected": f"{', '.join(others)} or {last}"})

    return AfterValidator(check)


EngineSetting = Annotated[str, one_of(lambda: [AUTO, *ENGINES])]
Role = Literal["read", "write", "review", "summarise"]


def settings_file() -> Path:
    """Return the file's place. It is never the working folder, where a stranger's copy could redirect API keys."""
    return Path(os.environ.get("JUTULGPT_CONFIG") or platformdirs.user_config_path("jutulgpt") / "config.toml")


class Settings(BaseSettings, EngineLocations):
    model_config = SettingsConfigDict(env_prefix="JUTULGPT_", env_nested_delimiter="__", extra="forbid")

    out: Path = Path("logs")
    """The parent of run folders."""
    engine: EngineSetting = AUTO
    cache: Path = Field(default_factory=lambda: platformdirs.user_cache_path("jutulgpt"))
    """The folder for what can be rebuilt: the Julia installation and the documentation index."""

    threads: int = Field(default=1, ge=1, le=MAX_THREADS)
    time_limit: float = Field(default=6 * 3600, gt=0)
    """The longest time for one attempt, in seconds."""
    memory_limit: float | None = Field(default=None, gt=0)
    """The most memory for one worker, in gigabytes. By default it is most of the machine's."""
    idle_time: float = Field(default=900, ge=0)
    """The time for which a warm worker outlives its last job, in seconds."""
    jobs: int | None = Field(default=None, ge=1)
    """The number of cases to run side by side. By default it is what the cores and memory allow."""
    scheduler: str | None = None
    """The address of a Dask scheduler for batches and studies."""
    rounds: int = Field(default=4, ge=1)
    """The most attempts for one case, the first included."""
    allow_unconfined: bool = False
    """Whether to run untrusted code even where the operating system cannot confine it."""
    own_record: Path = Field(default_factory=lambda: platformdirs.user_data_path("jutulgpt") / "own")
    """The folder with the hashes of this user's runs. Only those are resumed, or run again unconfined."""
    keep_outside_files: bool = False
    """Whether a run holds the files that a script read from outside its folder, and not only their hashes."""

    embedding_model: str = "all-MiniLM-L6-v2"
    """The model that searches the documentation. Others need the `embeddings` extra; `none` leaves keyword search."""
    use_notes: bool = True
    """Whether to search our own notes beside the installed documentation."""
    lessons: Path = Field(default_factory=lambda: platformdirs.user_data_path("jutulgpt") / "lessons")
    """The folder for fixes that worked."""

    model: str = "none"
    """The language model as PROVIDER:NAME, or `none`."""
    models: dict[Role, str | list[str]] = {}
    """A role's own model, or several, cheapest first: a failed attempt moves up one."""
    base_url: str | None = None
    """The address of the server behind `compatible:NAME`."""
    model_timeout: float = Field(default=180, gt=0)
    model_retries: int = Field(default=4, ge=0)
    reply_tokens: int | None = Field(default=None, ge=1)
    """The longest reply; by default, the provider's."""
    budget: float = Field(default=2.0, ge=0)
    """The most to spend on one input, in US dollars."""
    token_budget: int = Field(default=1_000_000, ge=0)
    """The most tokens for one input. This limit holds also where a model's price is not known."""
    prices: dict[str, tuple[float, float]] = {}
    """The dollars for a million tokens in and out, by PROVIDER:NAME."""
    context_tokens: int = Field(default=40_000, ge=1_000)
    """A conversation that grows beyond this is summarised."""

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return init_settings, env_settings, TomlConfigSettingsSource(settings_cls, settings_file())


def load_settings(**flags: Any) -> Settings:
    """Return the settings in force. A flag that is None was not given, and `model` as a flag holds for every role."""
    try:
        settings = Settings(**{name: value for name, value in flags.items() if value is not None})
        return settings.model_copy(update={"models": {}}) if flags.get("model") else settings
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{settings_file()} is not valid TOML: {error}") from error
    except ValidationError as error:
        faults = "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
        raise UsageError(f"Bad setting in a flag, a JUTULGPT_ variable or {settings_file()}: {faults}") from None
