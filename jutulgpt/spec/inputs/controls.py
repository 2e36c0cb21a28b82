"""Shorthands for what wells are held to."""

from typing import Any

from jutulgpt.spec.fields import Part, about


def _phase_rate(phase: str) -> Any:
    return about("m^3/s", f"Target rate of {phase} at the surface.", "positive", glossary="hidden")


class Rates(Part):
    mass_rate: float = about("kg/s", "Mass rate of the well.", "positive")
    oil_rate: float = _phase_rate("oil")
    water_rate: float = _phase_rate("water")
    gas_rate: float = _phase_rate("gas")
    liquid_rate: float = _phase_rate("oil and water")
    min_bhp: float = about("Pa", "A producer's `bhp_limit`.", "positive", glossary="hidden")
    max_bhp: float = about("Pa", "An injector's `bhp_limit`.", "positive", glossary="hidden")


class Dates(Part):
    start_date: str = about("", "The date on which the well is drilled and opened.", glossary="hidden")
    stop_date: str = about("", "The date on which the well is shut for good.", glossary="hidden")


class Shared(Rates):
    total_rate: float = about("m^3/s", "Surface rate that the wells share equally.", "positive", glossary="explained")
    total_mass_rate: float = about("kg/s", "Mass rate that the wells share equally.", "positive", glossary="explained")
    pore_volume_rate: float = about(
        "1/s", "Pore volumes in unit time that the wells share equally.", "positive", glossary="explained"
    )
