"""The well index of a well that lies on a side of a symmetry element."""

import math

from jutulgpt.spec.arrays import Arrays
from jutulgpt.spec.model import Spec

_EULER = 0.5772156649015329


def index_factor(spec: Spec, arrays: Arrays, name: str) -> float:
    """Return the factor on Peaceman's index of each of the well's perforations, which is 1 for a whole well.

    Only `fraction` of the bore is in the model. The well also lies on its cell's face or corner and not at the centre,
    so the cell's pressure holds at a larger radius than Peaceman's.
    """
    well = spec.wells[name]
    if well.fraction == 1:
        return 1.0
    dx, dy, _ = arrays.extents[arrays.wells[name][0]].tolist()
    on_x_side, on_y_side = well.mirrored_sides(spec.grid)
    centred = math.log(0.14 * math.hypot(dx, dy) / well.radius) + well.skin
    if centred <= 0 or not (on_x_side or on_y_side):
        return well.fraction
    mirrored = math.log(_equivalent_radius(dx, dy, on_x_side, on_y_side) / well.radius) + well.skin
    return well.fraction * centred / mirrored


def _equivalent_radius(dx: float, dy: float, on_x_side: bool, on_y_side: bool) -> float:
    """Return the radius, in m, at which steady radial flow has the pressure of the well's cell.

    The cell and its mirror images share the well equally. Their pressure is the mean of the five-point scheme's
    response to a source in the cell itself, in its neighbours along x and y, and in the one across the corner.
    """
    along_x = 2 * dx / dy * math.atan(dy / dx)
    along_y = 2 * dy / dx * math.atan(dx / dy)
    responses = [0.0]
    if on_x_side:
        responses.append(along_x)
    if on_y_side:
        responses.append(along_y)
    if on_x_side and on_y_side:
        responses.append(2.0)
    return math.exp(-_EULER) / 4 * math.hypot(dx, dy) * math.exp(sum(responses) / len(responses))
