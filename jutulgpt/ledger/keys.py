"""The parts of a dotted ledger key, such as `schedule.periods.winter.wells.INJ.rate`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Key:
    text: str

    @property
    def parts(self) -> list[str]:
        return self.text.split(".")

    @property
    def section(self) -> str:
        """The first part, such as `rock`."""
        return self.text.partition(".")[0]

    @property
    def name(self) -> str:
        """The last part, such as `rate`."""
        return self.text.rpartition(".")[2]

    @property
    def owner(self) -> str:
        """All but the last part, such as `wells.INJ`."""
        return self.text.rpartition(".")[0]

    @property
    def period(self) -> str | None:
        return self._named("schedule", "periods")

    @property
    def well(self) -> str | None:
        period = self.period
        return self._named("schedule", "periods", period, "wells") if period else self._named("wells")

    @property
    def region(self) -> str | None:
        return self._named("regions")

    def matches(self, *patterns: str) -> bool:
        """Return whether a pattern fits. `*` stands for one part, and a final `**` for one or more."""
        return any(_fits(self.parts, pattern.split(".")) for pattern in patterns)

    def _named(self, *start: str) -> str | None:
        parts = self.parts
        return parts[len(start)] if len(parts) > len(start) and tuple(parts[: len(start)]) == start else None


def _fits(parts: list[str], pattern: list[str]) -> bool:
    is_long_enough = len(parts) >= len(pattern) if pattern[-1] == "**" else len(parts) == len(pattern)
    return is_long_enough and all(wanted in ("*", "**", part) for part, wanted in zip(parts, pattern, strict=False))
