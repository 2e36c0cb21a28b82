"""The analytic solution for water that displaces oil along a row of cells, for a spec like the example's."""

import numpy as np


def fractional_flow(spec, saturation):
    water, oil = spec.curves.water, spec.curves.oil
    mobile = np.clip((saturation - water.residual) / (1 - water.residual - oil.residual), 0, 1)
    of_water = water.endpoint * mobile**water.exponent / spec.fluid.water.viscosity
    of_oil = oil.endpoint * (1 - mobile) ** oil.exponent / spec.fluid.oil.viscosity
    return of_water / (of_water + of_oil)


def pore_volumes_injected(spec, time):
    rate = sum(well.rate for well in spec.wells.values() if well.kind == "injector")
    return rate * time / (np.prod(spec.grid.size) * spec.rock.porosity)


def _saturations(spec):
    return np.linspace(spec.initial.water_saturation, 1 - spec.curves.oil.residual, 20_001)


def shock(spec):
    """The saturation behind the front, and its speed in lengths per pore volume: Welge's tangent."""
    start, *saturations = _saturations(spec)
    speeds = (fractional_flow(spec, np.array(saturations)) - fractional_flow(spec, start)) / (saturations - start)
    return saturations[speeds.argmax()], speeds.max()


def front(spec, time):
    """Metres from the inlet."""
    return shock(spec)[1] * pore_volumes_injected(spec, time) * spec.grid.size[0]


def profile(spec, time, x):
    """The water saturation at each distance from the inlet."""
    behind = _saturations(spec)[_saturations(spec) >= shock(spec)[0]]
    reach = np.gradient(fractional_flow(spec, behind), behind) * pore_volumes_injected(spec, time) * spec.grid.size[0]
    return np.where(x <= front(spec, time), np.interp(x, reach[::-1], behind[::-1]), spec.initial.water_saturation)


def simulated_front(spec, x, saturation):
    """Where a smeared profile passes halfway between the initial saturation and the one behind the shock."""
    halfway = (shock(spec)[0] + spec.initial.water_saturation) / 2
    ahead = int(np.argmax(saturation < halfway))
    return float(np.interp(halfway, saturation[[ahead, ahead - 1]], x[[ahead, ahead - 1]]))
