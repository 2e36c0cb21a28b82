"""Well controls for the highest net present value or recovery within limits, confirmed by a run of their own."""

from dataclasses import dataclass
from typing import Literal

from jutulgpt.limits import MAX_MEMBERS
from jutulgpt.studies.options import StudyOptions, option


@dataclass(frozen=True)
class Options(StudyOptions):
    objective: Literal["npv", "recovery"] | None = option(None, "What to raise, unless a metric is given [npv].")
    minimize: bool = option(False, "Lower the metric.")
    controls: tuple[str, ...] = option(
        (),
        "What may change [every well].",
        "KEY[=LOW..HIGH]",
        flag="--control",
        has_ranges=True,
        examples=("wells.INJ*.rate=50..400 m3/day",),
    )
    limits: tuple[str, ...] = option(
        (), "A limit on a result.", "METRIC<=VALUE", flag="--limit", examples=("water_injected<=1e6 m3",)
    )
    prices: tuple[str, ...] = option(
        (), "A price or a cost.", "NAME=AMOUNT/UNIT", flag="--price", examples=("oil=70/bbl", "water_injection=3/bbl")
    )
    discount: float | None = option(None, "The discount rate for a year [the run's, or 0.1].", "FRACTION", ge=0, lt=1)
    max_runs: int | None = option(
        None, "The most runs of the search [enough for six steps].", "N", ge=3, le=MAX_MEMBERS
    )
