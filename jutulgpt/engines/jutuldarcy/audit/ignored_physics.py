"""Physical input that the simulator accepts without a word and then does not apply."""

import math
import re
from collections.abc import Iterator

import numpy as np

from jutulgpt.engines.jutuldarcy.audit.built_case import axial_permeability, face_cells
from jutulgpt.engines.jutuldarcy.audit.capture import Capture
from jutulgpt.engines.jutuldarcy.audit.controls import forces_call
from jutulgpt.engines.jutuldarcy.audit.messages import floats
from jutulgpt.engines.jutuldarcy.audit.provenance import Provenance
from jutulgpt.engines.jutuldarcy.audit.trace import Call
from jutulgpt.ledger.findings import Finding, error, not_checked

_FORCE_NAMES = {"bc": "boundary conditions", "sources": "sources"}
_RESIDUAL_IN_TEXT = re.compile(r"brooks_corey_pc\.?\((?:[^()]|\([^()]*\))*\bresidual")
_NORMALISE = "Leave it out, and pass the normalised saturation (s - residual) / (1 - residual_total) in place of s."


def capillary_residual(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report residuals given to `brooks_corey_pc`, which normalises the saturation and then uses it as given."""
    calls = capture.trace.named("brooks_corey_pc")
    for place in dict.fromkeys(call.at("residual") for call in calls if _ignores_its_residual(call)):
        message = (
            f"brooks_corey_pc ({place}) ignores the residual saturation that it is given, so the capillary pressure "
            "is that of a rock without one."
        )
        yield place.error("ignored_keyword", message, _NORMALISE)
    if not calls and _RESIDUAL_IN_TEXT.search(capture.trace.text):
        message = (
            "The script gives brooks_corey_pc a residual saturation in a call that was not seen before the solve. "
        )
        yield not_checked("ignored_keyword", f"{message}JutulDarcy 0.3.7 ignores it.", _NORMALISE)


def _ignores_its_residual(call: Call) -> bool:
    """Return whether the result is the one without residuals, so that a release that reads them is not blamed."""
    values = {"s": None, "p_entry": 2e5, "n": 2.0, "residual": 0.0, "residual_total": 0.0, "p_max": math.inf}
    values |= dict(zip(list(values), call.arguments, strict=False)) | call.keywords
    numbers = {name: value for name, value in values.items() if isinstance(value, int | float)}
    if len(numbers) < len(values) or not isinstance(call.result, float):
        return False
    if not (numbers["residual"] or numbers["residual_total"]) or not 0 < numbers["s"] < 1:
        return False
    plain = numbers["p_entry"] * numbers["s"] ** (-1 / numbers["n"])
    return bool(0 < plain < numbers["p_max"]) and math.isclose(call.result, plain, rel_tol=1e-12)


def unapplied_forces(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report forces for whose type of list the solver has no method, such as a list that began as `[]`."""
    for forces in capture.forces:
        call = forces_call(capture, forces)
        for kind in forces.unapplied:
            finding = error(
                "ignored_force",
                f"The {_FORCE_NAMES.get(kind, kind)}{f' given to {call}' if call else ''} are ignored: the simulator "
                "applies only a vector whose element type is theirs, and not a tuple or one that began as `[]`.",
                f"Pass `{kind} = [one for one in {kind}]`, with all of one type.",
            )
            yield call.at(kind).locate(finding) if call else finding


def overwritten_conductivity(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report a fluid conductivity of the script's that the geothermal model overwrites with water's."""
    key, domain, model = "fluid_thermal_conductivity", provenance.domain_builder, provenance.model_builder
    if not domain or not model or "geothermal" not in model.arguments[1:2]:
        return
    data = capture.reservoir["data"]
    write = capture.trace.entry_write(data, key)
    if model.keywords.get("update_reservoir") is False or (write and write.after >= model.number):
        return
    stated = domain.keywords.get(key)
    is_the_same = isinstance(stated, int | float) and np.allclose(stated, data[key], rtol=0.01)
    if write or (stated is not None and not is_the_same):
        place = write.place if write else domain.at(key)
        message = f"{model} replaces the {key} of {place} with water's, {np.mean(data[key]):.3g} W/m/K."
        yield place.error("ignored_keyword", message, "Give setup_reservoir_model update_reservoir = false.")


def boundary_direction(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Warn of boundary conditions that take their face's area and distance along x, but lie on another side."""
    ijk, dims = capture.grid.ijk, capture.grid.dims
    if ijk is None or not dims:
        return
    is_on_an_x_side = (ijk[:, 0] == 0) | (ijk[:, 0] == dims[0] - 1)
    is_on_another_side = np.zeros(len(ijk), dtype=bool)
    for axis in (axis for axis in (1, 2) if dims[axis] > 1):
        is_on_another_side |= (ijk[:, axis] == 0) | (ijk[:, axis] == dims[axis] - 1)
    used = {condition["cell"] for forces in capture.forces for condition in forces.on_reservoir("bc")}
    misplaced = used & set((np.flatnonzero(is_on_another_side & ~is_on_an_x_side) + 1).tolist())
    calls = capture.trace.named("flow_boundary_condition", "flow_boundary_condition!", "FlowBoundaryCondition")
    from_the_grid = [call for call in calls if any(getattr(one, "type", "") == "DataDomain" for one in call.arguments)]
    all_along_x = len(from_the_grid) == len(calls) and not any(c.gives("dir") or c.gives("trans_flow") for c in calls)
    if misplaced and calls and all_along_x:
        yield calls[0].place.warning(
            "boundary_direction",
            f"{calls[0]} computes each boundary's transmissibility for a face across x, but {len(misplaced):,} of "
            "the boundary cells lie only on the top, the bottom or a y side.",
            "Give those their own call, with dir = :y or dir = :z.",
        )


def net_to_gross_left_out(capture: Capture, provenance: Provenance) -> Iterator[Finding]:
    """Report faces of a CartesianMesh whose transmissibility is that of the gross rock.

    The values are judged, so a script that sets them itself is not blamed, nor is a release that gets them right.
    """
    data, grid = capture.reservoir["data"], capture.grid
    pairs, built = face_cells(capture), capture.reservoir["initial"].get("Transmissibilities")
    if "net_to_gross" not in data or capture.message["mesh"].type != "CartesianMesh":
        return
    if pairs is None or built is None or grid.ijk is None:
        return
    axis = np.abs(grid.ijk[pairs[:, 0]] - grid.ijk[pairs[:, 1]]).argmax(axis=1)[:, None]
    permeability = axial_permeability(floats(data["permeability"]), capture.dimensions)
    halves = 2 * permeability[pairs, axis] * grid.volumes[pairs] / grid.extents[pairs, axis] ** 2
    shares = np.where(axis == 2, 1.0, floats(data["net_to_gross"])[pairs])
    with np.errstate(divide="ignore"):
        gross, net = (1 / (1 / half).sum(axis=1) for half in (halves, halves * shares))
    multiplied = gross * floats(data.get("transmissibility_multiplier", 1.0))
    is_gross, is_net = (np.isclose(floats(built), values, rtol=1e-6, atol=0) for values in (multiplied, net))
    if (wrong := is_gross & ~is_net & (multiplied > 0) & (shares != 1).any(axis=1)).any():
        yield error(
            "ignored_net_to_gross",
            f"On a CartesianMesh the simulator leaves net_to_gross ({provenance.data('net_to_gross').evidence}) out of "
            f"the transmissibilities, so {wrong.sum():,} faces pass up to {(gross[wrong] / net[wrong]).max():.3g} "
            "times the flow that they should.",
            "Build the domain on UnstructuredMesh(mesh), if it is 3D. Or leave net_to_gross out, and multiply the "
            "porosity and the horizontal permeability by it.",
        )


CHECKS = (capillary_residual, unapplied_forces, overwritten_conductivity, boundary_direction, net_to_gross_left_out)
