"""A well test as an engineer states it. Planning turns it into periods, a grid and time steps."""

from typing import Literal

from jutulgpt.spec.fields import Part, about
from jutulgpt.spec.ranges import times

_KINDS = {
    **dict.fromkeys(("buildup", "pbu", "pressure_build_up", "pressure_buildup"), "build_up"),
    **dict.fromkeys(("falloff", "pfo"), "fall_off"),
    **dict.fromkeys(("multirate", "flow_after_flow"), "multi_rate"),
    "draw_down": "drawdown",
    "injectivity": "injection",
}
_BOUNDARIES = {
    **dict.fromkeys(("infinite", "infinite_acting_reservoir"), "infinite_acting"),
    **dict.fromkeys(("closed", "sealing", "sealing_fault", "fault"), "no_flow"),
    "open": "constant_pressure",
}


class WellTest(Part):
    kind: Literal["drawdown", "build_up", "injection", "fall_off", "multi_rate"] = about(
        "", "The kind of test. A build-up and a fall-off end with a shut-in.", spellings=_KINDS
    )
    rate: float = about("m^3/s", "Surface rate of the tested well.", "positive")
    flow_time: float = about("s", "Time for which the well flows, at each rate if there are several.", "positive")
    shut_in_time: float = about("s", "Time for which the well is shut after it has flowed.", "positive")
    rates: list[float] = about(
        "m^3/s", "Surface rates of a multi-rate test, in turn. Zero is a shut-in.", "not_negative"
    )
    flow_times: list[float] = about("s", "Time for which each of the rates holds.", "positive")
    boundary_distance: float = about(
        "m",
        "Distance from the well to one straight boundary, such as a sealing fault.",
        "positive",
        plausible=times(0.5, 2, "a boundary that was not mapped"),
    )
    boundary_distances: list[float] = about(
        "m", "Distances to two to four boundaries: west, east, south and north. Two make a channel.", "positive"
    )
    boundary: Literal["infinite_acting", "no_flow", "constant_pressure"] = about(
        "", "What the well's pressure meets as it spreads.", spellings=_BOUNDARIES
    )
