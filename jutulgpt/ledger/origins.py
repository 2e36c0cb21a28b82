"""Where a value came from. Code acts on the type and its fields; `text` is for people alone."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self

from pydantic import Field


@dataclass(frozen=True)
class _Origin:
    text: str
    """The evidence that the ledger shows."""

    def worded(self, text: str) -> Self:
        return replace(self, text=text)


@dataclass(frozen=True)
class Quote(_Origin):
    """The user's own words. `text` is those words, where the value is the user's."""

    kind: Literal["quote"] = "quote"


@dataclass(frozen=True)
class Line(_Origin):
    """A place in a spec, a script, a deck or an attachment."""

    file: str | None = None
    line: int | None = None
    kind: Literal["line"] = "line"


@dataclass(frozen=True)
class Override(_Origin):
    """An option such as `--set`. It replaces the entries that say the same in another way."""

    kind: Literal["override"] = "override"


@dataclass(frozen=True)
class StudyChoice(_Origin):
    """A study chose the value. It counts as assumed, yet it holds against other entries as an override does."""

    kind: Literal["study"] = "study"


@dataclass(frozen=True)
class Formula(_Origin):
    """Other entries fix the value, so it is worked out afresh whenever they are planned again."""

    inputs: tuple[str, ...] = ()
    kind: Literal["formula"] = "formula"


@dataclass(frozen=True)
class Assumption(_Origin):
    """Nobody stated the value. `text` is the reason for it, and `inputs` are the keys that it was chosen to suit."""

    inputs: tuple[str, ...] = ()
    kind: Literal["assumption"] = "assumption"


@dataclass(frozen=True)
class Inference(_Origin):
    """A language model took the value from words that code cannot confirm."""

    kind: Literal["inference"] = "inference"


@dataclass(frozen=True)
class Stored(_Origin):
    """An earlier release meant this value by leaving the key out."""

    kind: Literal["stored"] = "stored"


@dataclass(frozen=True)
class Simulator(_Origin):
    """The simulator supplied the value or worked it out."""

    kind: Literal["simulator"] = "simulator"


Origin = Annotated[
    Quote | Line | Override | StudyChoice | Formula | Assumption | Inference | Stored | Simulator,
    Field(discriminator="kind"),
]
