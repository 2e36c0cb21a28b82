"""Groups of wells and their targets. `events.GroupTarget` says how the wells share a target."""

from typing import Any

from jutulgpt.spec.fields import Part, about
from jutulgpt.spec.ranges import between, times

PRODUCTION_TARGETS = ("oil_rate", "water_rate", "gas_rate", "liquid_rate", "reservoir_rate")
INJECTION_TARGETS = ("water_injection_rate", "gas_injection_rate", "voidage_replacement", "reinjection")


def _rate(description: str, label: str) -> Any:
    return about("m^3/s", description, "positive", label=label, plausible=times(0.5, 2, "low to high plateaus"))


class GroupTargets(Part):
    """Rates are those of the wells' parts that are in the model."""

    oil_rate: float | None = _rate("Surface rate of oil that the producers share.", "oil target")
    water_rate: float | None = _rate("Surface rate of water that the producers share.", "water target")
    gas_rate: float | None = _rate("Surface rate of gas that the producers share.", "gas target")
    liquid_rate: float | None = _rate("Surface rate of oil and water that the producers share.", "liquid target")
    reservoir_rate: float | None = _rate("Reservoir-volume rate that the producers share.", "reservoir-volume target")
    water_injection_rate: float | None = _rate("Surface rate that the water injectors share.", "water injection target")
    gas_injection_rate: float | None = _rate("Surface rate that the gas injectors share.", "gas injection target")
    voidage_replacement: float | None = about(
        "1",
        "Reservoir volume injected for each one produced.",
        "positive",
        label="voidage replacement ratio",
        plausible=between("under- to over-injection", 0.8, 1.2),
    )
    reinjection: float | None = about(
        "1", "Share of the produced water or gas that the injectors put back.", "positive", label="share reinjected"
    )


class Group(GroupTargets):
    wells: list[str] | None = about("", "The group's wells; none for the group FIELD, which has them all.")
