"""A stated total compressibility, shared between the rock and the fluids."""

from jutulgpt.planning.draft import ConflictError, Draft, show
from jutulgpt.spec.fluids import compressibility_at
from jutulgpt.spec.model import Fluid, Initial

TOTAL = "fluid.total_compressibility"
_ROCK, _WATER = "rock.compressibility", "fluid.water.compressibility"


def share_total(draft: Draft, fluid: Fluid, initial: Initial) -> None:
    """Scale the assumed compressibilities alike, so that rock + Σ saturation × fluid is the stated total.

    Water varies little from field to field, so it keeps its own value where the others leave room for that.
    """
    if (total := draft.take(TOTAL)) is None:
        return
    water = 1.0 if initial.water_saturation is None else initial.water_saturation
    parts = {_ROCK: float(draft.keep(_ROCK))}
    for name in fluid.phases:
        saturation = water if name == "water" or len(fluid.phases) == 1 else 1 - water
        own = compressibility_at(fluid, name, initial.pressure, initial.temperature)
        parts[f"fluid.{name}.compressibility"] = saturation * own
    free = [key for key, part in parts.items() if part and key in draft.ledger and not draft.stated(key)]
    if _WATER in free and len(free) > 1 and total > 2 * parts[_WATER]:
        free.remove(_WATER)
    fixed = sum(part for key, part in parts.items() if key not in free)
    if not free and abs(fixed / total - 1) < 0.02:
        return
    if not free or fixed > total:
        rivals = [key for key, part in parts.items() if part and key not in free]
        message = (
            f"{draft.cite(TOTAL)} contradicts {' and '.join(f'`{key}`' for key in rivals)}, which alone come to "
            f"{show(TOTAL, fixed, draft.given[TOTAL].shown_in)} at the initial saturations. Leave one of them out."
        )
        raise ConflictError(message, TOTAL, rivals)
    factor = (total - fixed) / sum(parts[key] for key in free)
    for key in free:
        draft.derive(key, factor * draft.keep(key), f"its usual value × {factor:.4g}, so that all add up to {TOTAL}")
