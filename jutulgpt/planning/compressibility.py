"""A stated total compressibility, shared between the rock and the fluids."""

import numpy as np

from jutulgpt.planning.model import Model
from jutulgpt.planning.rules import rule
from jutulgpt.planning.worksheet import Worksheet, show
from jutulgpt.spec.fluids import compressibility_at

TOTAL = "fluid.total_compressibility"
_ROCK, _WATER = "rock.compressibility", "fluid.water.compressibility"


@rule()
def total_compressibility(sheet: Worksheet, model: Model) -> None:
    """Scale the assumed compressibilities alike, so that rock + Σ saturation × fluid is the stated total.

    Water varies little from field to field, so it keeps its own value where the others leave room for that.
    """
    total, fluid, initial = sheet.get(TOTAL), model.fluid, model.initial
    if total is None:
        return
    sheet.accept(TOTAL)
    water = 1.0 if initial.water_saturation is None else initial.water_saturation
    parts = {_ROCK: float(sheet.value(_ROCK))}
    for name, saturation in fluid.saturations(np.asarray(water)).items():
        own = compressibility_at(fluid, name, initial.pressure, initial.temperature)
        parts[f"fluid.{name}.compressibility"] = float(saturation) * own
    free = [key for key, part in parts.items() if part and key in sheet.ledger and not sheet.stated(key)]
    if _WATER in free and len(free) > 1 and total > 2 * parts[_WATER]:
        free.remove(_WATER)
    fixed = sum(part for key, part in parts.items() if key not in free)
    if not free and abs(fixed / total - 1) < 0.02:
        return
    if not free or fixed > total:
        rivals = [key for key, part in parts.items() if part and key not in free]
        message = (
            f"{sheet.cite(TOTAL)} contradicts {' and '.join(f'`{key}`' for key in rivals)}, which alone come to "
            f"{show(TOTAL, fixed, sheet.given[TOTAL].shown_in)} at the initial saturations. Leave one of them out."
        )
        sheet.conflict(message, TOTAL, rivals)
        return
    factor = (total - fixed) / sum(parts[key] for key in free)
    for key in free:
        formula = f"its usual value × {factor:.4g}, so that all add up to {TOTAL}"
        sheet.derive(key, factor * sheet.value(key), formula, using=[TOTAL, "initial.water_saturation", *parts])
