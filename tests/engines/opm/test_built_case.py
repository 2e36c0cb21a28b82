"""The connections, aquifers, groups and features that are read from Flow, against hand calculations."""

import numpy as np
import pytest

from jutulgpt.engines.case import Features, GroupControl
from tests.engines.small_deck import before, write
from tests.engines.solving import attempt

pytestmark = pytest.mark.opm

DAY, BAR, FOOT, MILLIDARCY = 86400.0, 1e5, 0.3048, 9.869233e-16
METRIC_TRANSMISSIBILITY = 1e-3 / DAY / BAR
"""This is one cP·m³/day/bar, in m³."""


@pytest.fixture
def build(flow, tmp_path):
    def build(*replacements):
        outcome = attempt(flow, write(tmp_path, *replacements), solve=False)
        assert outcome.simulations, (outcome.failure, outcome.findings)
        return outcome.simulations[0].case

    return build


def by_pair(case):
    return dict(zip(map(tuple, case.connections.cells.tolist()), case.connections.transmissibility, strict=True))


def in_series(area, *halves):
    """Return the transmissibility through half cells, each given by its length in m and its permeability in mD."""
    return area / sum(length / (permeability * MILLIDARCY) for length, permeability in halves)


def two_layers():
    upper = {(i, i + 1): in_series(40 * 4, (25, 300), (25, 300)) for i in range(5)}
    lower = {(i, i + 1): in_series(40 * 6, (25, 100), (25, 100)) for i in range(6, 11)}
    return upper | lower | {(i, i + 6): in_series(50 * 40, (2, 30), (3, 10)) for i in range(6)}


def close_to(expected):
    return pytest.approx(expected, rel=1e-5, abs=0)


@pytest.mark.parametrize(("units", "metres"), [("METRIC", 1.0), ("FIELD", FOOT)])
def test_a_transmissibility_is_that_of_two_half_cells_in_series(build, units, metres):
    assert by_pair(build(("METRIC", units))) == close_to({pair: t * metres for pair, t in two_layers().items()})


def test_rows_along_j_are_joined_too(build):
    turned = [("6 1 2", "1 6 2"), ("DX\n  12*50", "DX\n  12*40"), ("DY\n  12*40", "DY\n  12*50"), ("6 1 1*", "1 6 1*")]
    assert by_pair(build(*turned)) == close_to(two_layers())


def test_fault_multipliers_and_stated_connections_are_included(build):
    faults = "FAULTS\n HALF 2 2 1 1 1 1 X /\n SEAL 4 4 1 1 1 1 X /\n/\nMULTFLT\n HALF 0.5 /\n SEAL 0 /\n/"
    expected = two_layers() | {(0, 11): 3.5 * METRIC_TRANSMISSIBILITY}
    expected[1, 2] /= 2
    del expected[3, 4]
    assert by_pair(build(before("PROPS", f"{faults}\nNNC\n 6 1 2 1 1 1 3.5 /\n/"))) == close_to(expected)


def test_a_throw_joins_one_layer_to_another(build):
    found = by_pair(build(("6*1500", "3*1500 3*1504")))
    assert (2, 3) not in found
    assert found[3, 8] == close_to(in_series(40 * 4, (25, 300), (25, 100)))


def test_cells_are_joined_through_a_layer_that_is_pinched_out(build):
    three_layers = [("6 1 2", "4 1 3"), ("6*4 6*6", "4*4 4*0.1 4*6"), ("6*1500", "4*1500"), ("6 1 1*", "4 1 1*")]
    found = by_pair(
        build(*three_layers, ("6*300 6*100", "8*300 4*100"), before("PROPS", "PINCH\n 0.5 /\nMINPV\n 50 /"))
    )
    assert len(found) == 10
    assert found[1, 5] == close_to(in_series(50 * 40, (2, 30), (3, 10)))


def test_each_aquifer_has_its_kind_and_the_cells_that_it_feeds(build):
    numerical = "AQUNUM\n 3 1 1 2 1000 500 0.3 200 1508 /\n/\nAQUCON\n 3 1 1 1 1 1 1 I- /\n/"
    analytic = "AQUFETP\n 2 1510 170 1e8 1e-4 2 1 /\n/\nAQUANCON\n 2 4 6 1 1 2 2 K+ /\n/"
    case = build(before("GRID", "AQUDIMS\n 2 2 2* 3 12 /"), before("PROPS", numerical), before("SCHEDULE", analytic))
    assert [(a.name, a.kind, a.connected_cells.tolist(), a.own_cells.tolist()) for a in case.aquifers] == [
        ("2", "fetkovich", [9, 10, 11], []),
        ("3", "numerical", [0], [6]),
    ]
    assert build().aquifers == []


def test_groups_have_their_tree_and_their_controls_in_time(build):
    later = "TSTEP\n 10 /\nGCONINJE\n 'T*' WATER VREP 50 2* 0.9 /\n/"
    case = build(
        ("3 2 1 3", "3 2 2 3"), before("TSTEP", f"GRUPTREE\n G TOP /\n/\nGCONPROD\n G ORAT 15 8 /\n/\n{later}")
    )
    field, group, top = case.groups
    assert [(one.name, one.parent, one.wells) for one in case.groups] == [
        ("FIELD", None, []),
        ("G", "TOP", ["IN", "OUT"]),
        ("TOP", "FIELD", []),
    ]
    (produce,), (inject,) = group.controls, top.controls
    assert field.controls == []
    assert (produce.start, produce.target, produce.value) == (0, "oil_rate", pytest.approx(15 / DAY))
    assert produce.limits == pytest.approx({"water_rate": 8 / DAY})
    assert inject.limits == pytest.approx({"rate": 50 / DAY})
    assert inject == GroupControl(
        start=10 * DAY, kind="injector", phase="water", target="voidage_replacement", value=0.9, limits=inject.limits
    )


PLAIN = Features(**dict.fromkeys(Features.model_fields, False) | {"gravity": True, "rock_compressibility": True})
EHYSTR = before("SOLUTION", "EHYSTR\n 0.1 2 /")


@pytest.mark.parametrize(
    ("replacements", "differences"),
    [
        ([], {}),
        ([("0.9  0", "0.9  0.5")], {"capillary_pressure": True}),
        ([before("GRID", "SATOPTS\n HYSTER /"), EHYSTR], {"hysteresis": True}),
        ([EHYSTR], {}),
        ([("150 5e-5", "150 0")], {"rock_compressibility": False}),
    ],
)
def test_features_are_those_that_flow_switched_on(build, replacements, differences):
    assert build(*replacements).features == PLAIN.model_copy(update=differences)


def test_without_gravity_the_equilibrium_is_level(build):
    case = build(before("GRID", "NOGRAV"))
    assert (case.features.gravity, np.ptp(case.pressure)) == (False, 0)


def test_live_oil_has_dissolution(flow, decks):
    (simulation,) = attempt(flow, decks / "SPE1/SPE1CASE1.DATA", solve=False).simulations
    assert simulation.case.features.dissolution


def test_densities_follow_the_decks_tables_at_the_solved_pressures(flow, tmp_path):
    result = attempt(flow, write(tmp_path)).simulations[0].result
    assert result.densities.reports.tolist() == [0, 1, 2, 3]
    rise = result.fields["pressure"] / BAR - 150
    assert result.densities.phases["oil"] == pytest.approx(820 / 1.2 * np.exp(1e-4 * rise), rel=1e-6)
    assert result.densities.phases["water"] == pytest.approx(1020 / 1.01 * np.exp(4e-5 * rise), rel=1e-6)
