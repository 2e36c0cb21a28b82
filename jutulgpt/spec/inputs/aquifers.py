"""Shorthands for an aquifer: other ways to give its size, and the rock and the shape behind its constants."""

from typing import Literal

from jutulgpt.spec.fields import Part, about
from jutulgpt.spec.ranges import between, times

_UNMAPPED = times(0.5, 2, "an aquifer that was not mapped")


class Aquifer(Part):
    volume_ratio: float = about(
        "1",
        "Its water over the model's pore volume above any water contact.",
        "positive",
        plausible=between("weak to strong water drive", 2.0, 100.0),
    )
    strength: Literal["weak", "moderate", "strong"] = about(
        "", "A size in words, for 3, 10 or 100 times the pore volume.", spellings={"active": "strong"}
    )
    radius_ratio: float = about("1", "re/ro: its outer radius over the reservoir's.", "positive", plausible=_UNMAPPED)
    radius: float = about("m", "ro: the radius of the reservoir that it surrounds.", "positive")
    outer_radius: float = about("m", "re: its outer radius.", "positive", plausible=_UNMAPPED)
    angle: float = about("rad", "The angle over which it surrounds the reservoir.", "positive")
    length: float = about("m", "How far a linear edge aquifer reaches from the model.", "positive", plausible=_UNMAPPED)
    thickness: float = about("m", "Its net thickness.", "positive", plausible=_UNMAPPED)
    porosity: float = about("1", "Its porosity.", "share")
    permeability: float = about(
        "m^2",
        "Its permeability towards the reservoir, which is vertical under the bottom.",
        "positive",
        plausible=times(0.2, 5, "an aquifer that was not tested"),
    )
