"""The controls that were stated, as surface rates and pressures."""

from collections import Counter, defaultdict

from jutulgpt.errors import UnclearError
from jutulgpt.ledger.findings import Finding, note, warning
from jutulgpt.planning.capacity import Reservoir
from jutulgpt.planning.draft import ConflictError, Draft, show
from jutulgpt.planning.duties import OPTIONS, Duty
from jutulgpt.planning.fractions import fraction
from jutulgpt.spec.model import Control, PhaseName


def settle_stated(draft: Draft, duties: list[Duty], reservoir: Reservoir) -> list[Duty]:
    """Returns the duties that flow but have neither a rate nor a pressure yet."""
    sharers = Counter((duty.period, key) for duty in duties for key in duty.amount_keys)
    worth: dict[tuple[str, str], float] = defaultdict(float)
    for duty in duties:
        for key in duty.amount_keys:
            worth[duty.period, key] += fraction(draft, duty)
    flowing = Counter((duty.period, duty.kind) for duty in duties if not duty.is_shut)
    for duty in duties:
        draft.take(duty.kind_key or "")
        draft.follow(
            duty.key("kind"), duty.kind, duty.kind_key or ("pattern" if is_first(duty) else f"wells.{duty.well}.kind")
        )
        _settle_phase(draft, duty, reservoir)
        if duty.control_key:
            draft.derive(duty.key("control"), draft.take(duty.control_key), duty.control_key, duty.control_key)
        if len(newer := list(filter(draft.is_override, duty.amount_keys))) == 1 and len(duty.amount_keys) > 1:
            rivals = [key for key in duty.amount_keys if key not in newer]
            raise ConflictError(f"{draft.cite(newer[0])} and {draft.cite(rivals[0])} are both given.", newer[0], rivals)
        for key in duty.amount_keys:
            count = sharers[duty.period, key] if key.rpartition(".")[2].startswith(("total", "pore")) else None
            if count and count < flowing[duty.period, duty.kind]:
                raise UnclearError(f"{draft.cite(key)} is for all {duty.kind}s, but some have controls of their own.")
            _settle_amount(draft, duty, key, worth[duty.period, key] if count else 1.0, reservoir)
        for name in ("rate", "bhp", *OPTIONS) if duty.is_shut else ():
            draft.take(duty.key(name))
    repeated = {
        key: (count, worth[period, key])
        for (period, key), count in sharers.items()
        if count > 1 and key.endswith((".rate", ".mass_rate"))
    }
    draft.findings += [_in_all(draft, key, *counts) for key, counts in repeated.items()]
    without = [duty for duty in duties if not duty.is_shut and not duty.amount_keys]
    stated = {(duty.period, duty.kind) for duty in duties if duty.amount_keys}
    if odd := dict.fromkeys(duty.well for duty in without if (duty.period, duty.kind) in stated):
        message = f"No rate or pressure is given for {', '.join(odd):.200}, unlike the other wells, so one is assumed."
        draft.findings.append(warning("assumed_control", message, "State a control for every well."))
    return without


def _in_all(draft: Draft, key: str, count: int, worth: float) -> Finding:
    entry, (owner, _, name) = draft.given[key], key.rpartition(".")
    total = show(key, worth * entry.value, entry.shown_in)
    where = "in all" if worth == count else "in the parts of them that the model holds"
    fix = f"For one rate that they share, say 'in total' or give `{owner}.total_{name}`."
    return note("rate_of_each_well", f"{draft.cite(key)} holds for each of {count} wells: {total} {where}.", fix)


def is_first(duty: Duty) -> bool:
    return duty.prefix.startswith("wells.")


def _settle_phase(draft: Draft, duty: Duty, reservoir: Reservoir) -> None:
    key, phases = duty.key("phase"), list(reservoir.fluid.phases)
    draft.copy(key, duty.option_keys.get("phase", key))
    own = f"wells.{duty.well}"
    if duty.is_shut and not is_first(duty) and duty.kind == draft.keep(f"{own}.kind"):
        phase = draft.follow(key, draft.keep(f"{own}.phase"), f"{own}.phase")
    elif duty.kind == "injector":
        phase = draft.follow(key, "gas" if "gas" in phases else phases[0], "what fluid.system injects")
    else:
        counted = "gas" if reservoir.fluid.system == "water_gas" and not reservoir.is_aquifer else "total"
        if reservoir.fluid.system == "co2_brine":
            counted = "gas" if draft.peek("schedule.seasonal") else "water"
        phase = draft.follow(key, counted, "what a producer's rate counts in fluid.system")
    if phase not in [*phases, *["total"] * (duty.kind == "producer")]:
        raise UnclearError(f"{draft.cite(key)} must be one of the model's phases: {', '.join(phases)}.")


def phase_of(draft: Draft, duty: Duty, reservoir: Reservoir) -> PhaseName:
    """The phase that turns a duty's surface volume into mass or reservoir volume."""
    phase: PhaseName = draft.keep(duty.key("phase"))
    return (
        phase
        if phase in reservoir.fluid.phases
        else "oil"
        if reservoir.fluid.oil
        else next(iter(reservoir.fluid.phases))
    )


def _settle_amount(draft: Draft, duty: Duty, key: str, sharers: float, reservoir: Reservoir) -> None:
    """`sharers` is how many whole wells share the amount."""
    name, phase = key.rpartition(".")[2], phase_of(draft, duty, reservoir)
    control, other = ("bhp", "rate") if name == "bhp" else ("rate", "bhp")
    if is_first(duty) and draft.stated(duty.key(other)):
        message = f"{draft.cite(key)} contradicts {draft.cite(duty.key(other))}, which is the first period's too."
        raise ConflictError(message, key, [duty.key(other)])
    draft.derive(duty.key("control"), control, f"{key} is given", key)
    if name == control:
        draft.copy(duty.key(name), key)
        return
    rate, formula = draft.take(key), key
    if "mass" in name:
        if draft.keep(duty.key("phase")) == "total" and len(reservoir.fluid.phases) > 1:
            raise UnclearError(f"{draft.cite(key)} needs `{duty.key('phase')}`, to say whose mass it is.")
        rate, formula = rate / reservoir.fluid.phases[phase].surface_density, f"{key} / fluid.{phase}.surface_density"
    elif name == "pore_volume_rate":
        rate *= reservoir.pore_volume * reservoir.surface_volume(phase)
        formula = f"{key} × the pore volume of {reservoir.pore_volume:.6g} m³, at the surface"
    if sharers != 1:
        rate, formula = rate / sharers, f"{formula} / {sharers:g} wells"
    draft.derive(duty.key("rate"), rate, formula, key, tolerance=0.01)


def settle_options(draft: Draft, duties: list[Duty], reservoir: Reservoir) -> None:
    """Limits and temperatures, once each control is known."""
    for duty in duties:
        if duty.is_shut:
            continue
        limit = "bhp_limit" if draft.keep(duty.key("control")) == "rate" else "rate_limit"
        if limit in duty.option_keys:
            draft.copy(duty.key(limit), duty.option_keys[limit])
        if reservoir.fluid.system == "geothermal" and duty.kind == "injector":
            draft.copy(duty.key("temperature"), duty.option_keys.get("temperature", duty.key("temperature")))
            cooled = max(min(303.15, round(reservoir.initial.temperature - 273.15) + 253.15), 278.15)
            draft.assume(duty.key("temperature"), cooled, "water that has given up its heat")


def drop_repeats(draft: Draft, duties: list[Duty]) -> None:
    """A later period keeps only the controls that are not as in the first, or that were stated for it."""
    values: dict[str, dict[str, object]] = {}
    for duty in duties:
        keys = [key for name in Control.model_fields if (key := duty.key(name)) in draft.ledger]
        own = {key.removeprefix(duty.prefix): draft.ledger[key].value for key in keys}
        is_repeat = values.setdefault(duty.well, own) == own and not is_first(duty)
        if is_repeat and all(draft.ledger[key].source != "user" for key in keys):
            for key in keys:
                del draft.ledger[key]
                draft.given.pop(key, None)
