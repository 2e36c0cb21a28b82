import numpy as np
import pytest

from jutulgpt.engines.case import Grid
from jutulgpt.runs.doublets import analytic_breakthrough, cooled_share, front_is_resolved
from jutulgpt.spec.thermal import Thermal
from tests.checks.sound import BAR, CASE, RESULT, WATER, changed, history, well

YEAR = 365.25 * 86400
ROCK = Thermal(density=2650, heat_capacity=900, conductivity=3)
RATE = 200 / 3600


def doublet(across=11, cools_after=(0, 0, 5, 10)):
    ijk = np.array([(i, j, 0) for j in range(across) for i in range(across)])
    extents, count, middle = np.tile([1200.0, 1200.0, 100.0], (across**2, 1)), across**2, across**2 // 2
    grid = Grid(dims=(across, across, 1), ijk=ijk, centroids=ijk * extents, extents=extents, volumes=extents.prod(1))
    case = changed(
        CASE,
        grid=grid,
        porosity=np.full(count, 0.36),
        pore_volume=0.18 * grid.volumes,  # Half of the layer is net.
        permeability=np.full((count, 3), 3e-13),
        phases=[WATER],
        wells=[well("INJ", middle), well("PROD", middle + 1)],
    )
    producer = changed(history(200 * BAR, "rate", water=-RATE), temperature=348.0 - np.array(cools_after))
    wells = {"INJ": history(220 * BAR, "rate", water=RATE), "PROD": producer}
    return case, changed(RESULT, times=np.arange(1, 5) * 18 * YEAR, wells=wells)


def test_the_analytic_time_of_a_doublet():
    # π/3 × 1,200² × 100 m³ over 1.753 million m³ a year is 86.0 years, and the layer holds 0.647 of water's heat.
    assert analytic_breakthrough(*doublet(), ROCK) / YEAR == pytest.approx(55.7, rel=2e-3)
    assert analytic_breakthrough(*doublet(across=3), ROCK) is None


def test_only_an_early_breakthrough_is_a_warning():
    (finding,) = front_is_resolved(*doublet(), ROCK)
    assert "39.6 years" in finding.message and "55.6" in finding.message
    assert not list(front_is_resolved(*doublet(cools_after=(0, 0, 0, 10)), ROCK))


def test_without_beds_the_producer_cools_as_its_stream_tubes_arrive():
    # The tube that leaves at right angles has three times the straight one's area, and half of the flow inside it.
    assert cooled_share(0.999, 0.0) == 0
    assert cooled_share(3.0, 0.0) == pytest.approx(0.5, abs=1e-3)
    assert cooled_share(3.0, 0.3) < cooled_share(3.0, 0.1) < 0.5
