import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jutulgpt.checks.verdict import before_solve
from jutulgpt.engines.case import Control
from tests.checks.sound import (
    BAR,
    CASE,
    GAS,
    IJK,
    INJECT,
    OIL,
    PRODUCE,
    WATER,
    N,
    cells,
    changed,
    entry,
    grid,
    periods,
    phase,
)

SHUT = Control(kind="shut")
INJECT_GAS = changed(INJECT, mix={"gas": 1.0}, density=1.8)
NO_WELLS = changed(periods()[0], controls={})
STORAGE = {"phases": [WATER, GAS], "components": ["water", "gas"], "periods": periods(INJECT_GAS)}


def layered(*permeability):
    return np.repeat(np.array(permeability)[IJK[:, 2], None], 3, axis=1)


def raised(**fields):
    found = before_solve(changed(CASE, **fields), {})
    return {(finding.check, finding.severity) for finding in found if finding.severity != "note"}


FAULTS = {
    "millidarcy": ("permeability_range", {"permeability": np.full((N, 3), 200.0)}),
    "one layer in darcy": ("permeability_range", {"permeability": layered(2e-13, 0.2, 2e-13)}),
    "converted twice": ("permeability_range", {"permeability": np.full((N, 3), 2e-28)}),
    "negative permeability": ("permeability_range", {"permeability": layered(1e-13, -1e-13, 1e-13)}),
    "percent": ("porosity_range", {"porosity": cells(25)}),
    "one layer in percent": ("porosity_range", {"porosity": layered(0.2, 25, 0.2)[:, 0]}),
    "centipoise": ("viscosity_range", {"phases": [phase("water", 1000, 0.2, viscosity=0.5), OIL]}),
    "grams": ("density_range", {"phases": [WATER, phase("oil", 850, 0.8, density=0.85)]}),
    "no surface density": ("density_range", {"phases": [WATER, phase("oil", 1.0, 0.8, density=850)]}),
    "per bar": ("compressibility_range", {"ledger": [entry("fluid.oil.compressibility", 1e-4)]}),
    "bar": ("pressure_range", {"pressure": cells(200)}),
    "target in psi": ("pressure_range", {"periods": periods(produce=changed(PRODUCE, value=2500))}),
    "limit in bar": ("pressure_range", {"periods": periods(changed(INJECT, limits={"bhp": 300}))}),
    "boundary in bar": ("pressure_range", {"periods": periods(boundary_pressures=[200.0])}),
    "celsius": ("temperature_range", {"temperature": cells(60)}),
    "injected celsius": ("temperature_range", {"thermal": True, "periods": periods(changed(INJECT, temperature=20))}),
    "overfull": ("saturation_range", {"phases": [WATER, phase("oil", 850, 1.0)]}),
    "upside down": ("pressure_gradient", {"pressure": 200 * BAR - 1e4 * grid(top=0).centroids[:, 2]}),
    "no steps": ("duration_range", {"report_times": []}),
    "narrow cells": (
        "well_fits_cell",
        {"grid": grid(0.6), "wells": [changed(w, radius=[0.35], well_index=None) for w in CASE.wells]},
    ),
    "default density": ("injector_density", {"periods": periods(changed(INJECT, density=1.0))}),
    "the oil's density": ("injector_density", {"periods": periods(changed(INJECT, density=850.0))}),
    "gas with water's density": ("injector_density", STORAGE | {"periods": periods(changed(INJECT_GAS, density=1000))}),
    "daily rate": ("rate_range", {"periods": periods(changed(INJECT, value=100.0))}),
    "daily rate, limited": ("rate_range", {"periods": periods(changed(INJECT, value=100.0, limits={"bhp": 3e7}))}),
    "no control": ("well_never_flows", {"periods": periods(SHUT)}),
    "producer too high": (
        "well_never_flows",
        {"periods": periods(changed(INJECT, value=1e-5), changed(PRODUCE, value=900 * BAR))},
    ),
    "pressures swapped": (
        "well_never_flows",
        {"periods": periods(changed(INJECT, target="bhp", value=150 * BAR), changed(PRODUCE, value=250 * BAR))},
    ),
    "closed box": (
        "runaway_pressure",
        {"wells": CASE.wells[:1], "periods": [changed(periods()[0], controls={"INJ": changed(INJECT, value=0.01)})]},
    ),
    "seal below": ("seal_position", STORAGE | {"permeability": layered(2e-13, 2e-13, 1e-20)}),
}
DOUBTS = {
    "water per bar as per psi": ("compressibility_range", {"ledger": [entry("fluid.water.compressibility", 6.4e-9)]}),
    "bar as psi": ("pressure_range", {"pressure": CASE.pressure / 14.5, "wells": [], "periods": [NO_WELLS]}),
    "heavy oil": ("viscosity_range", {"phases": [WATER, phase("oil", 850, 0.8, viscosity=5.0)]}),
    "days as seconds": ("duration_range", {"report_times": [200.0, 400.0]}),
    "downhole gas density": ("injector_density", STORAGE | {"periods": periods(changed(INJECT_GAS, density=650))}),
    "oil that swells on its way up": (
        "inherited_fluid",
        {"phases": [WATER, phase("oil", 850, 0.8, 1000)], "ledger": [entry("fluid.oil.density", 1000.0, "inherited")]},
    ),
    "gas as heavy as water": (
        "inherited_fluid",
        {"phases": [WATER, phase("gas", 100, 0.8, 1000)], "ledger": [entry("fluid.gas.density", 1000.0, "inherited")]},
    ),
}
SOUND = {
    "as it is": {},
    "nanodarcy caprock": STORAGE | {"permeability": layered(1e-21, 2e-13, 2e-13)},
    "caprock and base rock": STORAGE | {"permeability": layered(1e-21, 2e-13, 1e-21)},
    "tight base under a waterflood": {"permeability": layered(2e-13, 2e-13, 1e-20)},
    "no wells": {"wells": [], "periods": [NO_WELLS]},
    "depleted gas field": STORAGE | {"pressure": CASE.pressure / 14.5, "wells": [], "periods": [NO_WELLS]},
    "huge edge cells": {"porosity": np.where(IJK[:, 0] == 3, 1000, 0.25)},
    "shut-in": {"periods": [*periods(), changed(periods(SHUT, SHUT)[0], start=4e7, end=5e7)]},
    "producer waits for the pressure": {"periods": periods(produce=changed(PRODUCE, value=260 * BAR))},
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_an_error(name):
    check, fields = FAULTS[name]
    assert raised(**fields) == {(check, "error")}


@pytest.mark.parametrize("name", DOUBTS)
def test_what_may_be_meant_is_a_warning(name):
    check, fields = DOUBTS[name]
    assert raised(**fields) == {(check, "warning")}


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_case_is_quiet(name):
    assert raised(**SOUND[name]) == set()


@given(st.floats(1e-3, 5e4))
def test_permeability_passes_converted_and_never_unconverted(millidarcy):
    fault = ("permeability_range", "error")
    assert fault not in raised(permeability=np.full((N, 3), millidarcy * 9.87e-16))
    assert fault in raised(permeability=np.full((N, 3), millidarcy))
    assert fault in raised(permeability=np.full((N, 3), millidarcy / 1000))


def test_a_waiver_keeps_the_finding_with_its_reason():
    case = changed(CASE, **FAULTS["seal below"][1])
    (finding,) = before_solve(case, {"seal_position": "base rock"})
    assert (finding.check, finding.severity, finding.waived) == ("seal_position", "note", "base rock")


@pytest.mark.parametrize(("perforated", "expected"), [(0, {("seal_position", "warning")}), (32, set())])
def test_a_seal_must_lie_above_the_injected_gas(perforated, expected):
    permeability = np.full((N, 3), 2e-13)
    permeability[16:32] = 1e-19
    injector = changed(INJECT, mix={"gas": 1.0}, density=GAS.surface_density)
    wells = [changed(CASE.wells[0], cells=[perforated]), CASE.wells[1]]
    assert raised(permeability=permeability, phases=[WATER, GAS], periods=periods(injector), wells=wells) == expected


@pytest.mark.parametrize(
    ("water", "oil", "severity"),
    [(849, 1025, "error"), (1000, 1200, "warning"), (850, 800, "warning"), (1000, 1030, None), (1200, 1100, None)],
)
def test_surface_densities_are_those_of_real_water_and_oil(water, oil, severity):
    phases = [phase("water", water, 0.2), phase("oil", oil, 0.8)]
    found = raised(phases=phases, periods=periods(changed(INJECT, density=water)))
    assert found == ({("density_range", severity)} if severity else set())


def test_immobile_oil_is_reported_except_in_a_gas_field():
    stuck = changed(OIL, is_mobile=False)
    assert raised(phases=[WATER, stuck]) == {("no_oil", "warning")}
    gas_field = [WATER, changed(stuck, saturation=cells(0)), changed(GAS, is_mobile=True)]
    assert ("no_oil", "warning") not in raised(phases=gas_field)
