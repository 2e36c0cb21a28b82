"""Shorthands for what wells are held to."""

from jutulgpt.spec.fields import Part, about


class Rates(Part):
    mass_rate: float = about("kg/s", "Mass rate of the well.", "positive")


class Shared(Rates):
    total_rate: float = about("m^3/s", "Surface rate that the wells share equally.", "positive", glossary="explained")
    total_mass_rate: float = about("kg/s", "Mass rate that the wells share equally.", "positive", glossary="explained")
    pore_volume_rate: float = about(
        "1/s", "Pore volumes in unit time that the wells share equally.", "positive", glossary="explained"
    )
