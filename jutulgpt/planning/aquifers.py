"""Each aquifer's side, size and constants, from whichever of its volume, its shape and its rock were given."""

import math
import re
from dataclasses import dataclass

import numpy as np

from jutulgpt.errors import UnclearError
from jutulgpt.planning.conflicts import ImpossibleError, TooLargeError
from jutulgpt.planning.model import Model
from jutulgpt.planning.rules import Assumes
from jutulgpt.planning.worksheet import Values, Worksheet
from jutulgpt.spec.aquifer_cells import aquifer_viscosity, outermost, sides_of_cells
from jutulgpt.spec.aquifers import SIDE_SPELLINGS, sides_of
from jutulgpt.spec.fluids import compressibility_at
from jutulgpt.spec.grid import SIDES, Side

MOST_AQUIFERS = 5
_SIZES = ("volume", "volume_ratio", "strength", "radius_ratio", "outer_radius", "length")
_STRENGTHS = {"weak": 3.0, "moderate": 10.0, "strong": 100.0}
_DOWNDIP = {"dip": "xmax", "anticline": "flanks", "dome": "sides"}


@Assumes("aquifers.*.side", "aquifers.*.kind", "aquifers.*.geometry", needs=["grid.structure"])
@Assumes("aquifers.*.volume_ratio", "aquifers.*.angle", needs=["aquifers.*.side"])
def aquifers(sheet: Worksheet, model: Model) -> None:
    """Attach each aquifer to its side, and work out the constants that an engine needs of it."""
    names, taken = sheet.names("aquifers"), dict[Side, str]()
    if len(names) > MOST_AQUIFERS:
        raise TooLargeError(f"There are {len(names)} aquifers; the limit is {MOST_AQUIFERS}.", "Give each side one.")
    if len({name.lower() for name in names}) < len(names):
        raise UnclearError(f"Two of the aquifers {', '.join(names)} have the same name, apart from case.")
    if names and "water" not in model.fluid.phases:
        raise UnclearError(
            f"`aquifers.{names[0]}` supplies water, and this model has none. Use water_oil or water_gas."
        )
    if names and model.system == "geothermal":
        raise UnclearError(f"`aquifers.{names[0]}` would carry no heat. In a geothermal model, open that side instead.")
    for name in names:
        prefix = f"aquifers.{name}"
        sides = sides_of(sheet.assume(f"{prefix}.side", *_usual_side(sheet, name, model)))
        for side in sides:
            if taken.setdefault(side, name) != name:
                raise UnclearError(f"The aquifers {taken[side]} and {name} both adjoin {side}. Give each its own side.")
            sheet.derive(f"boundaries.{side}", "closed", f"only the aquifer {name} is there", f"{prefix}.side")
        _AquiferPlan(sheet, prefix, model, _measure(sheet, prefix, model, sides)).plan()


def named_side(sheet: Values, name: str) -> str | None:
    """Return the aquifer's stated side, or the one that its name suggests, or None."""
    spellings = SIDE_SPELLINGS | {"bottom": "bottom"}
    suggested = (spellings[word] for word in re.split(r"[-_\d]+", name.lower()) if word in spellings)
    return sheet.get(f"aquifers.{name}.side") or next(suggested, None)


def _usual_side(sheet: Values, name: str, model: Model) -> tuple[str, str]:
    if side := named_side(sheet, name):
        return side, "going by its name"
    if model.grid.structure in _DOWNDIP:
        return _DOWNDIP[model.grid.structure], "water lies downdip"
    return "xmax", "an edge aquifer, and no side was given"


@dataclass(frozen=True)
class _Surroundings:
    """What an aquifer takes from the model that it adjoins, in SI units."""

    pore_volume: float
    """That above any water contact."""
    porosity: float
    thickness: float
    """The mean net thickness."""
    permeability: float
    """The mean across the aquifer's faces."""
    area: float
    """The net area of those faces."""


def _measure(sheet: Worksheet, prefix: str, model: Model, sides: tuple[Side, ...]) -> _Surroundings:
    geology, geometry, active = model.geology, model.geometry, model.geology.active
    number = np.where(active, np.arange(active.size).reshape(active.shape), -1)
    area = capacity = 0.0
    for side in sides_of_cells(geometry, sides):
        cells, axis = np.unravel_index(outermost(number, side), active.shape), SIDES.index(side) // 2
        net = geology.net_to_gross[cells] if axis < 2 else 1.0
        areas = geometry.volumes[cells] / geometry.extents[cells][:, axis] * net
        area, capacity = area + areas.sum(), capacity + float(areas @ geology.permeability[cells][:, axis])
    if not capacity:
        raise ImpossibleError(f"No water can cross {sheet.cite(f'{prefix}.side')}: the permeability across it is zero.")
    net_volumes, pores = geometry.volumes * geology.net_to_gross * active, geology.pore_volumes
    contact = model.initial.contact_depth
    above = pores[geometry.centroids[..., 2] < (math.inf if contact is None else contact)].sum()
    thickness = (geometry.extents[..., 2] * geology.net_to_gross * active).sum(axis=0)[active.any(axis=0)].mean()
    porosity = (geology.porosity * net_volumes).sum() / net_volumes.sum()
    return _Surroundings(*map(float, (above or pores.sum(), porosity, thickness, capacity / area, area)))


class _AquiferPlan:
    """The keys of one aquifer. Each method returns a value, and enters it with all that it rests on."""

    def __init__(self, sheet: Worksheet, prefix: str, model: Model, around: _Surroundings) -> None:
        self._sheet, self._prefix, self._model, self._around = sheet, prefix, model, around
        self._is_bottom = sheet.value(f"{prefix}.side") == "bottom"
        self._sizes = self._stated(*_SIZES, "thickness") if self._is_bottom else self._stated(*_SIZES)
        self._is_linear = False

    def _key(self, name: str) -> str:
        return f"{self._prefix}.{name}"

    def _stated(self, *names: str) -> list[str]:
        return [self._key(name) for name in names if self._sheet.stated(self._key(name))]

    def _derive(self, name: str, value: float, formula: str, *rivals: str, using: tuple[str, ...] = ()) -> float:
        inputs = [key if "." in key else self._key(key) for key in using]
        return float(self._sheet.derive(self._key(name), value, formula, *rivals, using=inputs, tolerance=0.01))

    def _stated_or(self, name: str, value: float, formula: str, using: list[str]) -> float:
        return float(self._sheet.derive(self._key(name), value, formula, using=using, unless_stated=True))

    def plan(self) -> None:
        sheet = self._sheet
        kind = sheet.assume(self._key("kind"), "fetkovich", "the usual model of a finite aquifer")
        if kind == "constant_pressure":
            sheet.accept(self._key("productivity_index"))
            return
        is_linear = self._is_bottom or bool(self._stated("length"))
        usual = ("linear", "its water comes from one direction") if is_linear else ("radial", "it surrounds the field")
        self._is_linear = sheet.assume(self._key("geometry"), *usual) == "linear"
        if self._is_bottom and not self._is_linear:
            raise UnclearError(f"{sheet.cite(self._key('geometry'))} is for an edge aquifer. One below is linear.")
        is_infinite = kind == "carter_tracy" and not self._sizes and not self._is_linear
        volume = math.inf if is_infinite else self._volume()
        if kind == "fetkovich":
            self._compressibility()
            self._productivity_index(volume)
        else:
            self._carter_tracy_constants(volume)

    def _volume(self) -> float:
        sheet, ratio = self._sheet, self._key("volume_ratio")
        if strength := sheet.get(self._key("strength")):
            self._derive("volume_ratio", _STRENGTHS[strength], f"a {strength} water drive", self._key("strength"))
        elif not self._sizes:
            sheet.assume(ratio, _STRENGTHS["moderate"], "a moderate water drive")
        if not self._sizes or sheet.stated(ratio):
            formula = f"{ratio} × the reservoir's pore volume"
            self._derive_volume(
                sheet.value(ratio) * self._around.pore_volume, formula, ratio, *self._stated("strength")
            )
        if self._is_linear:
            for key in self._stated("thickness" if self._is_bottom else "length"):
                self._derive_volume(sheet.get(key) * self._section(), f"{key} × porosity × the area of contact", key)
        else:
            self._volume_of_ring()
        if not sheet.value(self._key("volume")):
            raise UnclearError(f"{sheet.cite(self._sizes[0])} does not size this aquifer. Give its volume.")
        sheet.accept(self._key("volume"))
        return float(sheet.value(self._key("volume")))

    def _derive_volume(self, volume: float, formula: str, *sources: str) -> None:
        """Derive the volume. Where an earlier key has given another, an override of either replaces the other."""
        sheet, key = self._sheet, self._key("volume")
        others = [size for size in self._sizes if size in sheet.ledger and size not in (key, *sources)]
        if others and sheet.value(key) and not math.isclose(volume, sheet.value(key), rel_tol=0.01):
            sheet.conflict(f"{sheet.cite(sources[0])} contradicts {sheet.cite(others[0])}.", others[0], sources)
        self._derive(
            "volume", volume, formula, *sources, using=("porosity", "thickness", "radius", "rock.porosity", "grid.size")
        )

    def _volume_of_ring(self) -> None:
        sheet, ratio, outer = self._sheet, self._key("radius_ratio"), self._key("outer_radius")
        if sheet.stated(outer):
            self._derive("radius_ratio", sheet.get(outer) / self._radius(), "re / ro", outer, using=("radius",))
        if sheet.stated(ratio):
            if sheet.get(ratio) <= 1:
                raise ImpossibleError(f"{sheet.cite(ratio)} leaves no aquifer: its outer radius must exceed its inner.")
            volume = self._inner_volume() * (sheet.get(ratio) ** 2 - 1)
            self._derive_volume(
                volume, "porosity × thickness × angle / 2 × (re² − ro²)", ratio, *self._stated("outer_radius")
            )

    def _porosity(self) -> float:
        return self._stated_or("porosity", self._around.porosity, "the model's mean porosity", ["rock.porosity"])

    def _permeability(self) -> float:
        formula = "the model's mean permeability across that side"
        return self._stated_or("permeability", self._around.permeability, formula, ["rock.permeability", "rock.kv_kh"])

    def _thickness(self) -> float:
        return self._stated_or(
            "thickness", self._around.thickness, "the model's mean net thickness", ["rock.net_to_gross", "grid.size"]
        )

    def _angle(self) -> float:
        sides = len(sides_of(self._sheet.value(self._key("side"))))
        angle = float(self._sheet.assume(self._key("angle"), sides * math.pi / 2, "90° for each side that it adjoins"))
        if angle > 2.001 * math.pi:
            raise ImpossibleError(f"{self._sheet.cite(self._key('angle'))} is more than a full circle.")
        return angle

    def _radius(self) -> float:
        around = self._around
        radius = math.sqrt(2 * around.pore_volume / (around.porosity * around.thickness * self._angle()))
        formula = "that of a sector with the reservoir's pore volume"
        return self._stated_or("radius", radius, formula, [self._key("angle"), "grid.size"])

    def _inner_volume(self) -> float:
        """Return the pore volume that the aquifer's rock would have within its inner radius."""
        return self._porosity() * self._thickness() * self._angle() / 2 * self._radius() ** 2

    def _area(self) -> float:
        """Return the area through which a linear aquifer flows."""
        return self._around.area * (1.0 if self._is_bottom else self._thickness() / self._around.thickness)

    def _section(self) -> float:
        return self._porosity() * self._area()

    def _compressibility(self) -> float:
        model, initial = self._model, self._model.initial
        water = compressibility_at(model.reservoir.fluid, "water", initial.pressure, initial.temperature)
        inputs = ["rock.compressibility", "fluid.water.compressibility"]
        total = self._stated_or(
            "compressibility", water + model.reservoir.rock.compressibility, " + ".join(inputs), inputs
        )
        if not total:
            raise ImpossibleError(f"`{self._prefix}` yields no water, since neither its water nor its rock expands.")
        return total

    def _mobility(self) -> float:
        return self._permeability() / aquifer_viscosity(self._model.reservoir.fluid, self._model.initial.temperature)

    def _is_given(self, name: str) -> bool:
        """Accept a constant that is stated, unless the permeability that would give it is stated too."""
        is_given = bool(self._stated(name)) and not self._stated("permeability")
        if is_given:
            self._sheet.accept(self._key(name))
        return is_given

    def _productivity_index(self, volume: float) -> None:
        if self._is_given("productivity_index"):
            return
        if self._is_linear:
            index, formula = 3 * self._mobility() * self._area() * self._section() / volume, "3 k A / (μ L)"
        else:
            # Fetkovich's formula holds for a wide ring. Below re/ro = 3 it gives way to the limit for a narrow one.
            logarithm = math.log1p(volume / self._inner_volume()) / 2
            index = self._mobility() * self._thickness() * self._angle() / max(logarithm - 0.75, logarithm / 3)
            formula = "angle × k h / (μ (ln(re/ro) − 3/4))" if logarithm > 1.125 else "3 angle × k h / (μ ln(re/ro))"
        inputs = ("volume", "thickness", "angle", "radius", "porosity", "fluid.water.viscosity")
        self._derive("productivity_index", index, formula, self._key("permeability"), using=inputs)

    def _carter_tracy_constants(self, volume: float) -> None:
        compressibility, shape = self._compressibility(), self._stated("radius", "angle", "thickness", "porosity")
        if self._stated("influx_constant") and not shape:
            self._sheet.accept(self._key("influx_constant"))
        elif self._is_linear:
            formula = "volume × compressibility"
            self._derive("influx_constant", volume * compressibility, formula, using=("volume", "compressibility"))
        else:
            constant, formula = 2 * self._inner_volume() * compressibility, "angle × porosity × c h ro²"
            inputs = ("radius", "angle", "thickness", "porosity", "compressibility")
            self._derive("influx_constant", constant, formula, *shape, using=inputs)
        if not self._is_given("time_constant"):
            length = volume / self._section() if self._is_linear else self._radius()
            time = self._porosity() * compressibility * length**2 / self._mobility()
            formula = f"porosity × μ c {'L' if self._is_linear else 'ro'}² / k"
            inputs = ("radius", "volume", "porosity", "compressibility", "fluid.water.viscosity")
            self._derive("time_constant", time, formula, self._key("permeability"), using=inputs)
