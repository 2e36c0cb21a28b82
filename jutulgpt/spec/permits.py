"""What an injection permit states: the pressure at which the rock fractures, and the footprint's threshold."""

import re
from collections.abc import Callable
from typing import Any

from jutulgpt.spec.fields import Part, about
from jutulgpt.spec.ranges import between

FOOTPRINT_WORDS = r"footprint|area of review|pressure (front|plume)"


def asks_for_footprint(stated: Callable[[str], Any]) -> bool:
    """Return whether the stated values ask for the pressure far from the wells, which an assumed box must hold."""
    return bool(stated("footprint.threshold") or re.search(FOOTPRINT_WORDS, stated("question") or "", re.IGNORECASE))


class Fracture(Part):
    gradient: float = about(
        "Pa/m",
        "Fracture pressure over depth or, beside `pressure`, its rise with depth.",
        "positive",
        label="fracture gradient",
        shown_in="bar/m",
        plausible=between("weak to strong rock", 1.4e4, 1.9e4),
    )
    pressure: float | None = about("Pa", "A measured fracture pressure.", "positive", label="fracture pressure")
    depth: float | None = about("m", "Depth at which `pressure` holds.", "not_negative", label="depth of measurement")
    limit: float | None = about(
        "1",
        "Share of the fracture pressure that injectors may reach.",
        "share",
        label="allowed share of the fracture pressure",
        shown_in="%",
    )

    def at(self, depth: Any) -> Any:
        """Return the fracture pressure at a depth or an array of depths, in Pa."""
        return (self.pressure or 0.0) + self.gradient * (depth - (self.depth or 0.0))


class Footprint(Part):
    threshold: float = about(
        "Pa",
        "Rise of pressure above which a place lies in the pressure footprint.",
        "positive",
        label="threshold",
        role="numerical",
    )
