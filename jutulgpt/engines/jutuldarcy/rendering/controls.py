"""The schedule in JutulDarcy's terms: one set of forces for each distinct period, and the order in which they run."""

from dataclasses import dataclass

from jutulgpt.engines.jutuldarcy.rendering.literals import number, repeating
from jutulgpt.engines.jutuldarcy.rendering.mixtures import composition_source
from jutulgpt.spec.controls import Control, Stream
from jutulgpt.spec.events import EventSchedule
from jutulgpt.spec.fluid_systems import Fluid

PRODUCED = {
    "total": ("TotalRateTarget", "rate"),
    "water": ("SurfaceWaterRateTarget", "wrat"),
    "oil": ("SurfaceOilRateTarget", "orat"),
    "gas": ("SurfaceGasRateTarget", "grat"),
    "liquid": ("SurfaceLiquidRateTarget", "lrat"),
}
"""The target and the limit that count each stream. JutulDarcy's CO2 model has brine in the place of oil."""
_FIRST_GUESS = 0.5
"""A well on a reservoir-volume rate starts Newton's method with this share of it as its surface rate."""


@dataclass(frozen=True)
class Forces:
    """Julia source, by well."""

    period: str
    controls: dict[str, str]
    limits: dict[str, str]
    shut: list[str]


@dataclass(frozen=True)
class Block:
    """Periods that run in turn, `times` times: the number of each one's forces, and its report steps."""

    periods: list[tuple[int, str]]
    times: int = 1


def forces_and_blocks(schedule: EventSchedule, fluid: Fluid) -> tuple[list[Forces], list[Block]]:
    distinct: list[dict[str, Control]] = []
    forces: list[Forces] = []
    periods = []
    for stage in schedule.stages():
        if stage.controls not in distinct:
            forces.append(_forces(stage.name, stage.controls, distinct, fluid))
            distinct.append(stage.controls)
        periods.append((distinct.index(stage.controls) + 1, repeating(stage.steps, "*day")))
    return forces, _blocks(periods, schedule.cycle_length)


def _blocks(periods: list[tuple[int, str]], cycle_length: int) -> list[Block]:
    """Fold the cycles that have the same report steps."""
    blocks = []
    start = 0
    while start < len(periods):
        cycle, times = periods[start : start + cycle_length], 1
        while cycle and periods[start + times * cycle_length : start + (times + 1) * cycle_length] == cycle:
            times += 1
        blocks.append(Block(cycle, times) if times > 1 else Block([periods[start]]))
        start += len(blocks[-1].periods) * times
    return blocks


def _forces(period: str, controls: dict[str, Control], earlier: list[dict[str, Control]], fluid: Fluid) -> Forces:
    return Forces(
        period=period,
        controls={name: _control(each, [other[name] for other in earlier], fluid) for name, each in controls.items()},
        limits={name: limit for name, each in controls.items() if (limit := limit_source(each, fluid))},
        shut=[name for name, each in controls.items() if each.control == "shut"],
    )


def _control(control: Control, earlier: list[Control], fluid: Fluid) -> str:
    changes = _limit_changes(control, earlier) if control.kind == "producer" else 0
    return control_source(control, fluid, limit_changes=changes)


def control_source(control: Control, fluid: Fluid, rate: str | None = None, limit_changes: int = 0) -> str:
    """Return a well's control in Julia. `rate` names a variable that stands for its surface rate."""
    if control.control == "shut":
        return "DisabledControl()"
    if control.control == "bhp":
        assert control.bhp is not None
        target, value = "BottomHolePressureTarget", number(control.bhp, "*bar")
    elif control.control == "reservoir_rate":
        assert control.reservoir_rate is not None
        guess = _FIRST_GUESS * control.reservoir_rate
        target, value = "TotalRateTarget", number(guess if control.kind == "injector" else -guess, "/day")
    else:
        assert control.rate is not None
        target, value = _stream(control, fluid)[0], _rate(control.rate, control, fluid, rate)
    if control.kind == "injector":
        heat = "" if control.temperature is None else f"; temperature = {number(control.temperature)}"
        has_blend = fluid.system == "compositional" and control.phase == "gas" and control.composition
        blend = f"; composition = {composition_source(str(control.composition))}" if has_blend else ""
        return f"inject_{control.phase}({target}({value}){heat}{blend})"
    if limit_changes:
        value = f"with_new_limit({value}, {limit_changes})"
    return f"ProducerControl({target}({value}))"


def _limit_changes(control: Control, earlier: list[Control]) -> int:
    """Return how many other limits came first with the same target."""
    unlimited = {"rate_limit": None, "bhp_limit": None, "phase": "total"}
    alike = [
        (each.rate_limit, each.bhp_limit, each.phase)
        for each in [*earlier, control]
        if each.model_copy(update=unlimited) == control.model_copy(update=unlimited)
    ]
    return alike.index(alike[-1])


def limit_source(control: Control, fluid: Fluid) -> str | None:
    if control.control in ("rate", "reservoir_rate") and control.bhp_limit is not None:
        return f"(bhp = {number(control.bhp_limit, '*bar')},)"
    if control.control == "bhp" and control.rate_limit is not None:
        return f"({_stream(control, fluid)[1]} = {_rate(control.rate_limit, control, fluid)},)"
    return None


def _stream(control: Control, fluid: Fluid) -> tuple[str, str]:
    return PRODUCED["total"] if control.kind == "injector" else produced_stream(control.phase, fluid)


def produced_stream(stream: Stream, fluid: Fluid) -> tuple[str, str]:
    """Return the target and the limit that count a producer's stream."""
    has_brine = fluid.system in ("co2_brine", "compositional") and stream == "water"
    is_black_oil_total = (fluid.system, stream) == ("black_oil", "total")
    return PRODUCED["liquid" if has_brine or is_black_oil_total else stream]


def _rate(rate: float, control: Control, fluid: Fluid, variable: str | None = None) -> str:
    """Return the mean rate over time, which is negative for a producer."""
    factor = ("-" if control.kind == "producer" else "") + (f"{number(control.uptime)}*" if control.uptime else "")
    if not variable and (fluid.system, control.kind, control.phase) == ("co2_brine", "injector", "gas"):
        # A mass-rate target would say this directly, but JutulDarcy throws on the limit that it adds for one.
        return f"{factor}{number(rate * fluid.phases['gas'].surface_density, '*tonne/year')}/surface_density.gas"
    return f"{factor}{variable or number(rate, '/day')}"
