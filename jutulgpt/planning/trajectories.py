"""The points of a deviated or horizontal well, from a list, a survey, or a length with a direction and a depth."""

import math

import numpy as np

from jutulgpt.errors import UnclearError
from jutulgpt.formats.surveys import read_survey
from jutulgpt.grids.compass import path_from_corner
from jutulgpt.grids.corner_points import Floats
from jutulgpt.grids.surveys import Survey, heading
from jutulgpt.planning.conflicts import ImpossibleError, OutsideGridError, TooLargeError
from jutulgpt.planning.model import Model
from jutulgpt.planning.patterns import Site
from jutulgpt.planning.surfaces import Surface
from jutulgpt.planning.worksheet import Values, Worksheet
from jutulgpt.spec.geology import Mask
from jutulgpt.spec.inputs.wells import DEPTHS

SURVEY = ("survey.file", "survey.measured_depth", "survey.inclination", "survey.azimuth")
SHAPES = ("path", *SURVEY, *DEPTHS, "azimuth", "inclination")
"""Any of these gives a well a path of its own, where it would otherwise run through whole cells along an axis."""
CONTACTS = {"above_contact": ("initial.contact_depth", -1), "below_gas_contact": ("initial.gas_oil_contact_depth", 1)}
_MOST_POINTS = 2000
_FLAT = math.radians(89.99)


def stated_points(sheet: Worksheet, model: Model, key: str) -> Floats:
    """Return a stated path as (n, 3) points from the grid's corner. One that is on the map is restated so."""
    values = sheet.get(key)
    if len(values) % 3 or len(values) < 6:
        raise UnclearError(f"{sheet.cite(key)} needs x, y and depth for each of two or more points.")
    if len(values) > 3 * _MOST_POINTS:
        raise TooLargeError(f"`{key}` has {len(values) // 3:,} points; the limit is {_MOST_POINTS:,}.")
    stated = np.reshape(values, (-1, 3))
    points = path_from_corner(model.geometry, stated)
    if not np.array_equal(points, stated):
        sheet.restate(key, np.round(points, 6).ravel().tolist(), "on the map, and here from the grid's corner")
    return np.reshape(sheet.get(key), (-1, 3))


def surveyed_points(sheet: Worksheet, model: Model, site: Site, wellhead: Floats) -> tuple[Floats, list[str]]:
    """Return the completed part of a surveyed well, with the keys that give it."""
    survey, keys = _survey(sheet, model, site)
    depths, own = survey.measured_depth, f"wells.{site.name}"
    sheet.copy(f"{own}.survey.start_depth", site.stated_key(sheet, "survey.start_depth"))
    if survey.inclination[0] > math.radians(5) and depths[0] and not sheet.stated(f"{own}.survey.start_depth"):
        raise UnclearError(
            f"The survey of {site.name} starts below the surface and is deviated there. Give that station's true "
            f"vertical depth as `{own}.survey.start_depth`."
        )
    formula = "the first measured depth, since the well is vertical down to there"
    start = sheet.derive(f"{own}.survey.start_depth", float(depths[0]), formula, using=keys, unless_stated=True)
    completion = site.stated_key(sheet, "completion")
    first, last = sorted(sheet.get(completion)) if completion else (depths[0], depths[-1])
    if completion and not depths[0] - 1e-6 <= first < last <= depths[-1] + 1e-6:
        span = f"{depths[0]:g} to {depths[-1]:g} m"
        raise UnclearError(f"{sheet.cite(completion)} must lie within the survey's measured depths, {span}.")
    points = survey.offsets(survey.vertices(first, last)) + np.append(wellhead, start)
    return points, [*keys, f"{own}.survey.start_depth", *filter(None, [completion])]


def _survey(sheet: Worksheet, model: Model, site: Site) -> tuple[Survey, list[str]]:
    file, *columns = (site.stated_key(sheet, name) for name in SURVEY)
    keys = [file] if file else list(filter(None, columns))
    if file:
        survey = read_survey(model.files[file])
    elif len(keys) == 3 and len({len(sheet.get(key)) for key in keys}) == 1:
        survey = Survey(*(np.array(sheet.get(key)) for key in keys))
    else:
        raise UnclearError(
            f"{sheet.cite(keys[0])} needs a measured_depth, an inclination and an azimuth of one length."
        )
    name = f"The survey of {site.name} ({sheet.cite(keys[0])})"
    if survey.measured_depth.size > _MOST_POINTS:
        raise TooLargeError(f"{name} has {survey.measured_depth.size:,} stations; the limit is {_MOST_POINTS:,}.")
    if survey.measured_depth.size < 2 or (np.diff(survey.measured_depth) <= 0).any():
        raise ImpossibleError(f"{name} needs two or more measured depths, each greater than the last.")
    if not ((survey.inclination >= 0) & (survey.inclination <= math.pi)).all():
        raise ImpossibleError(f"{name} has an inclination outside 0 to 180°.")
    if survey.doglegs.max() > math.radians(170):
        raise ImpossibleError(f"{name} turns back on itself between two stations.")
    return survey, keys


def straight_points(
    sheet: Worksheet, model: Model, site: Site, anchor: Floats, is_centred: bool, reservoir: Mask
) -> tuple[Floats, list[str]]:
    """Return a horizontal or slanted well, with the keys that give it. `anchor` is its heel or middle on the map."""
    keys = {name: site.stated_key(sheet, name) for name in ("length", "inclination", "azimuth", "direction")}
    depth_key, inclination = site.stated_key(sheet, *DEPTHS), sheet.get(keys["inclination"] or "")
    used = [*filter(None, keys.values()), *filter(None, [depth_key])]
    axis = sheet.get(keys["direction"] or "")
    if axis == "z" or (axis and keys["azimuth"]):
        raise UnclearError(f"{sheet.cite(keys['direction'] or '')} contradicts {sheet.cite(used[0])}. Keep one.")
    if inclination is not None and inclination > math.radians(120):
        raise ImpossibleError(f"{sheet.cite(keys['inclination'] or '')} is measured from the vertical, up to 120°.")
    is_level = inclination is None or abs(math.cos(inclination)) < math.cos(_FLAT)
    azimuth = sheet.get(keys["azimuth"]) if keys["azimuth"] else 0.0 if axis == "y" else math.pi / 2
    way = np.round(heading(math.pi / 2 if is_level else inclination, azimuth), 15)
    top, bottom = (Surface.of(model.geometry, reservoir, side) for side in ("top", "bottom"))
    length = sheet.get(keys["length"] or "") or _usual_length(sheet, site, model, way, anchor, (top, bottom))
    run, size = way[:2] * length, np.array(model.grid.size[:2])
    start = np.clip(anchor - run / 2, np.maximum(-run, 0), size - np.maximum(run, 0)) if is_centred else anchor
    if not keys["azimuth"] and (start + run > size * (1 + 1e-9)).any() and not is_centred:
        run = -run
    if (np.abs(run) > size * (1 + 1e-9)).any():
        raise OutsideGridError(f"{sheet.cite(keys['length'] or used[0])} takes well {site.name} outside the grid.")
    is_following = is_level and not model.grid.is_box and (depth_key or "below_top").endswith(("_top", "_bottom"))
    count = math.ceil(2 * np.abs(run / size * model.grid.unrefined[:2]).max()) + 1 if is_following else 2
    places = start + np.linspace(0, 1, min(count, _MOST_POINTS))[:, None] * run
    depths = _depths(sheet, depth_key, top.at(places), bottom.at(places), is_level)
    if not is_following:
        depths = depths[0] + np.array([0.0, way[2] * length])
    return np.column_stack([places, depths]), used


def _usual_length(
    sheet: Worksheet, site: Site, model: Model, way: Floats, anchor: Floats, bounds: tuple[Surface, Surface]
) -> float:
    """Return the length of a well that was given none: through the reservoir, or a third of the way across it."""
    key = f"wells.{site.name}.length"
    if way[2] > 0:
        thickness = float(bounds[1].at(anchor[None])[0] - bounds[0].at(anchor[None])[0])
        formula = "the reservoir's thickness over the cosine of the inclination"
        return float(sheet.derive(key, thickness / way[2], formula, using=["grid.size"]))
    across = float(np.abs(way[:2]) @ model.grid.size[:2])
    return float(sheet.derive(key, across / 3, "a third of the way across the model", using=["grid.size"]))


def _depths(sheet: Values, key: str | None, top: Floats, bottom: Floats, is_level: bool) -> Floats:
    """Return a well's depth at places where the reservoir has this top and bottom. A slanted one starts at the top."""
    if key is None:
        return (top + bottom) / 2 if is_level else top
    name, value = key.rpartition(".")[2], sheet.get(key)
    if name in CONTACTS:
        contact, sign = CONTACTS[name]
        if sheet.value(contact) is None:
            raise UnclearError(f"{sheet.cite(key)} needs `{contact}`.")
        return np.full_like(top, sheet.value(contact) + sign * value)
    return np.asarray({"depth": 0 * top + value, "below_top": top + value, "above_bottom": bottom - value}[name])
