"""What a reader proposes, and what is left of it after the grounding check."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.findings import Finding, errors


class Claim(BaseModel):
    """A reader's proposal that the words `quote` give the key this value."""

    model_config = ConfigDict(frozen=True)

    key: str
    value: Any
    """JSON data in SI units."""
    quote: str
    variant: str | None = None
    """The label of the variant that has this value; None where every case has it."""


class ParsedRequest(BaseModel):
    entries: list[Entry] = Field(default_factory=list)
    """What every case shares."""
    variants: dict[str, list[Entry]] = Field(default_factory=dict)
    """For each label, the entries that differ. Empty for one case."""
    findings: list[Finding] = Field(default_factory=list)
    beyond_spec: list[str] = Field(default_factory=list)
    """Quoted demands that JutulDarcy can meet but a spec cannot state. Each is also an error, `beyond_spec`."""

    @property
    def clear(self) -> bool:
        return not errors(self.findings)
