"""Tracers: the well, the phase and the time span of each."""

from jutulgpt.errors import UnclearError
from jutulgpt.planning.model import Model
from jutulgpt.planning.rules import Assumes
from jutulgpt.planning.worksheet import Values, Worksheet
from jutulgpt.spec.tracers import MOST_TRACERS

_DURATION = "schedule.duration"


@Assumes("tracers.*.duration", needs=[_DURATION, "tracers.*.start"])
def tracers(sheet: Worksheet, model: Model) -> None:
    """Complete each tracer. Without a length or a mass it marks all that its well injects from its start on."""
    names = sheet.names("tracers")
    if len(names) > MOST_TRACERS:
        raise UnclearError(f"There are {len(names)} tracers, and the limit is {MOST_TRACERS}.")
    for prefix in (f"tracers.{name}" for name in names):
        _plan_phase(sheet, model, prefix, _plan_well(sheet, model, prefix))
        _plan_span(sheet, prefix)
        concentration, mass = f"{prefix}.concentration", f"{prefix}.mass"
        if sheet.stated(concentration) and sheet.stated(mass):
            message = f"{sheet.cite(concentration)} and {sheet.cite(mass)} are both given. Keep one of them."
            sheet.conflict(message, concentration, [mass])
        elif sheet.stated(mass):
            sheet.accept(mass)
        else:
            sheet.assume(concentration, 1e-6, "a usual dose, on which no time and no share depends")


def _plan_well(sheet: Worksheet, model: Model, prefix: str) -> str:
    key = f"{prefix}.well"
    wells = [site.name for site in model.sites]
    injectors = list(dict.fromkeys(well.name for well in model.well_periods if well.kind == "injector"))
    if not sheet.stated(key) and len(injectors) != 1:
        raise UnclearError(
            f"`{key}` is not given. Name the well that injects it: {', '.join(injectors or wells):.200}."
        )
    if not sheet.stated(key):
        return str(sheet.derive(key, injectors[0], "the only injector", using=[f"wells.{injectors[0]}.kind"]))
    if sheet.get(key) not in wells:
        raise UnclearError(f"{sheet.cite(key)} is no well of this model. The wells are {', '.join(wells):.200}.")
    sheet.accept(key)
    return str(sheet.get(key))


def _plan_phase(sheet: Worksheet, model: Model, prefix: str, well: str) -> None:
    key = f"{prefix}.phase"
    sources = [each.key("phase") for each in model.well_periods if (each.name, each.kind) == (well, "injector")]
    injected = {sheet.value(source) for source in sources} - {None}
    if not sheet.stated(key) and len(injected) > 1:
        raise UnclearError(f"`{key}` is not given, and {well} injects both water and gas. Say which carries it.")
    usual = "gas" if injected == {"gas"} else "water"
    phase = sheet.derive(key, usual, f"what {well} injects", using=sources[:1], unless_stated=True)
    if phase not in model.fluid.phases:
        raise UnclearError(f"{sheet.cite(key)} must be one of the model's phases: {', '.join(model.fluid.phases)}.")
    if (phase, model.system) == ("gas", "black_oil"):
        raise UnclearError(
            f"{sheet.cite(key)}: a tracer cannot follow gas into the oil, so black_oil has none for gas."
        )


def _plan_span(sheet: Worksheet, prefix: str) -> None:
    start, length, end = (f"{prefix}.{name}" for name in ("start", "duration", "end"))
    if sheet.stated(end) and sheet.stated(length) and not sheet.stated(start) and sheet.get(end) > sheet.get(length):
        sheet.derive(start, sheet.get(end) - sheet.get(length), f"{end} - {length}", end, using=[length])
    sheet.assume(start, 0.0, "from the start of the run")
    _refuse_late_start(sheet, start, _DURATION)
    if sheet.stated(end):
        _refuse_late_start(sheet, start, end)
        sheet.derive(length, sheet.get(end) - sheet.value(start), f"{end} - {start}", end, using=[start])
    rest = sheet.value(_DURATION) - sheet.value(start)
    if sheet.stated(f"{prefix}.mass"):
        sheet.assume(length, min(sheet.value(_DURATION) / 1000, rest), "a short pulse: a thousandth of the run")
    else:
        sheet.assume(length, rest, "until the run ends")


def _refuse_late_start(sheet: Values, start: str, end: str) -> None:
    if sheet.value(start) >= sheet.value(end):
        raise UnclearError(f"{sheet.cite(start)} is not before {sheet.cite(end)}, so no tracer would be injected.")
