import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jutulgpt.errors import UnclearError
from jutulgpt.ledger.entries import Entry, by_key
from jutulgpt.ledger.origins import Override
from jutulgpt.planning.planner import plan, plan_variants
from jutulgpt.spec.assignments import parse_block, write_block
from jutulgpt.spec.keys import flatten
from jutulgpt.spec.timeline import timeline
from jutulgpt.spec.yaml_files import read_spec, write_spec
from tests.spec.planned import BAR, DAY, MD, YEAR, entries, ledger, planned

STATEMENTS = [
    [f"fluid.system = {name}" for name in ("water_oil", "water_gas", "co2_brine", "geothermal", "single_phase")],
    ["grid.cells = 6, 5, 4", "grid.dimensions = 1", "grid.nx = 7", "grid.cell_size = 50, 50 m", "grid.cells = 1, 1, 6"],
    [
        "grid.size = 900, 300, 12 m",
        "grid.size = 0.3, 0.1, 0.1 m",
        "grid.area = 40 acres",
        "grid.layer_thickness = 2, 9 m",
    ],
    ["grid.structure = dome", "grid.dip = 2 deg", "grid.grading = 1.1, 1, 1", "grid.refinement = 2, 1, 1"],
    [
        "grid.top_depth = 800 m",
        "initial.pressure = 3000 psi",
        "initial.temperature = 90 degC",
        "initial.contact_depth = 1 km",
    ],
    ["rock.permeability = 5, 700 mD", "rock.lognormal = both", "rock.kv_kh = 0.1", "rock.dykstra_parsons = 0.7"],
    [
        "regions.cap.kind = caprock",
        "regions.fault.permeability = 1 mD",
        "regions.left.x = 0, 150 m",
        "regions.caprock.thickness = 3 m",
    ],
    [
        "curves.hysteresis = true",
        "curves.capillary = true",
        "fluid.mobility_ratio = 4",
        "initial.water_saturation = 0.3",
        "fluid.gas.viscosity = 0.02 cP",
    ],
    [f"pattern = {name}" for name in ("five_spot", "line_drive", "peripheral", "doublet", "single_well", "none")],
    [
        "injector.rate = 90 m3/d",
        "injector.bhp = 300 bar",
        "targets.pore_volumes_injected = 0.1",
        "injector.total_mass_rate = 1 kg/s",
        "injector.bhp_limit = 400 bar",
    ],
    ["producer.bhp = 60 bar", "producer.rate = 40 m3/d", "producer.direction = y", "producer.bhp_limit = 50 bar"],
    ["schedule.seasonal = true", "schedule.injection_time = 2 years", "schedule.snapshot_pore_volumes = [0.01]"],
    ["schedule.duration = 5 years", "boundaries.all = closed", "boundaries.xmin = open", "schedule.report_step = 30 d"],
]
requests = st.lists(st.sampled_from(range(len(STATEMENTS))), unique=True, max_size=7).flatmap(
    lambda rows: st.tuples(*(st.sampled_from(STATEMENTS[row]) for row in rows))
)


def test_most_requests_are_fully_accounted_for_and_the_others_are_refused_by_a_key(tmp_path):
    is_planned = []

    @settings(max_examples=150, derandomize=True)
    @given(requests)
    def check(statements):
        try:
            made = planned(";".join(statements))
            refusal = None if made.spec else next(f.message for f in made.findings if f.severity == "error")
        except UnclearError as error:
            refusal = str(error)
        is_planned.append(refusal is None)
        if refusal:
            assert re.search(r"`[\w.]+`", refusal)
        else:
            assert_accounted_for(statements, made, tmp_path / "spec.yaml")

    check()
    assert sum(is_planned) > 0.5 * len(is_planned)


@pytest.mark.parametrize("row", STATEMENTS, ids=lambda row: row[0].partition(" ")[0])
def test_each_statement_alone_is_planned_and_fully_accounted_for(row, tmp_path):
    for statement in row:
        assert_accounted_for([statement], planned(statement), tmp_path / "spec.yaml")


def assert_accounted_for(statements, made, path):
    values = {entry.key: entry.value for entry in made.ledger}
    assert flatten(made.spec).items() <= values.items()
    assert sorted(e.evidence for e in made.ledger if e.source == "user") == sorted(statements)
    assert all(entry.evidence for entry in made.ledger)
    path.write_text(write_spec(made.spec, made.ledger))
    for again in (made.ledger, read_spec(path)[0].entries, parse_block(write_block(made.spec))[0]):
        rebuilt = plan(again, Path())
        assert rebuilt.spec.model_dump_json() == made.spec.model_dump_json()
    assert not [entry for entry in rebuilt.ledger if entry.source == "assumed" and entry.value is not None]
    assert sum(sum(stage.steps) for stage in timeline(made.spec)) == pytest.approx(made.spec.schedule.duration)


def test_fixed_keys_have_their_shapes_and_sources():
    found = ledger("grid.cells = 15, 15, 3; rock.permeability = 500, 50, 200 mD; injector.rate = 400 STB/day")
    assert found["grid.cells"].value == [15, 15, 3]
    assert [k / MD for k in found["rock.permeability"].value] == pytest.approx([500, 50, 200])
    assert (found["wells.INJ.kind"].value, found["wells.PROD.kind"].value) == ("injector", "producer")
    assert (found["wells.INJ.rate"].source, found["wells.INJ.rate"].shown_in) == ("derived", "STB/day")
    assert found["rock.porosity"].source == "assumed"
    assert [(found[key].value, found[key].role) for key in ("curves.entry_pressure", "wells.INJ.bhp_limit")] == 2 * [
        (None, "physics")
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("fluid.system = co2_brine; fluid.oil.viscosity = 5 cP", "fluid.oil.viscosity.*no effect"),
        ("fluid.system = water_oil; injector.temperature = 20 degC", "isothermal"),
        ("injector.count = 0; injector.rate = 5 m3/d", "no injector uses it"),
        ("fluid.system = single_phase; curves.entry_pressure = 1 bar", "curves.entry_pressure"),
        ("producer.bhp = 90 bar; producer.bhp_limit = 50 bar", "limit needs a well on rate"),
        ("wells.I9.rate = 5 m3/d", "no well I9.*INJ, PROD"),
        ("injector.rate = 5 m3/d; wells.INJ.rate = 6 m3/d", "no effect, because of"),
        ("grid.cells = 9, 9, 1; grid.nx = 10", "contradicts"),
        ("grid.size = 90, 90, 1 m; grid.cells = 9, 9, 1; grid.cell_size = 20, 20 m", "contradicts"),
        ("rock.porosity = 0.1, 0.2; rock.permeability = 1, 2, 3 mD", "grid.layers"),
        ("rock.porosity = 0.1, 0.2; grid.cells = 9, 9, 1", "needs more cells"),
        ("fluid.mobility_ratio = 2; fluid.oil.viscosity = 9 cP; fluid.water.viscosity = 1 cP", "contradicts"),
        ("injector.rate = 1 m3/d; targets.pore_volumes_injected = 1; schedule.duration = 1 year", "come to"),
        ("pattern = quarter_five_spot; injector.count = 3", "injector.count"),
        ("initial.water_saturation = 0.3; initial.oil_saturation = 0.8", "contradicts"),
        ("schedule.injection_time = 9 years; schedule.duration = 5 years", "too short"),
        ("schedule.cycles = 4", "without periods"),
        ("grid.cells = 9, 9, 2; wells.INJ.heel = 1, 1, 1; wells.INJ.toe = 3, 3, 1", "one axis"),
    ],
)
def test_contradictions_and_unused_keys_are_unclear(text, cause):
    with pytest.raises(UnclearError, match=cause):
        planned(text)


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("rock.porosity = 20", "rock.porosity"),
        ("rock.permeability = -5 mD", "rock.permeability"),
        ("grid.cells = 0, 5, 1", "grid.cells"),
        ("grid.cells = 9, 9, 1; injector.cell = 10, 1", "injector.cell"),
        ("grid.size = 90, 90, 5 m; producer.position = 95, 5 m", "producer.position"),
        ("grid.cells = 9, 9, 2; producer.perforations = 1, 3", "producer.perforations"),
        ("curves.residual = 0.6", "curves.water.residual"),
        ("grid.cells = 9, 9, 1; regions.far.i = 8, 12", "regions.far.i"),
        ("grid.cells = 100000, 100000, 1000", "grid.cells"),
        ("grid.cells = 100, 100, 10; grid.refinement = 50, 50, 50", "grid.cells"),
        ("grid.size = 1, 1, 1 km; grid.cell_size = 1, 1, 1 mm", "grid.cells"),
        ("schedule.steps = 1000000", "schedule.steps"),
        ("schedule.seasonal = true; schedule.cycles = 999999999", "schedule.cycles"),
        ("injector.count = 999999999", "injector.count"),
    ],
)
def test_impossible_values_are_errors_that_name_the_key(text, key):
    made = planned(text)
    assert made.spec is None
    assert made.findings[-1].severity == "error" and f"`{key}`" in made.findings[-1].message


@pytest.mark.parametrize(
    ("text", "key", "value"),
    [
        ("rock.porosity = 0.1; --set rock.porosity=0.3", "rock.porosity", 0.3),
        ("grid.nx = 9; --set grid.cells=4, 4, 1", "grid.cells", [4, 4, 1]),
        ("grid.cells = 9, 9, 1; --set grid.nx=4", "grid.cells", [4, 9, 1]),
        ("grid.size = 90, 80, 5 m; --set grid.thickness=9 m", "grid.size", [90, 80, 9]),
        ("injector.rate = 5 m3/d; --set injector.bhp=300 bar", "wells.INJ.bhp", 300 * BAR),
        ("injector.rate = 5 m3/d; --set wells.INJ.bhp=300 bar", "wells.INJ.rate", None),
        ("wells.INJ.rate = 5 m3/d; --set injector.rate=1 m3/s", "wells.INJ.rate", 1),
        (
            "fluid.mobility_ratio = 2; fluid.water.viscosity = 1 cP; --set fluid.oil.viscosity=9 cP",
            "fluid.oil.viscosity",
            9e-3,
        ),
        ("schedule.seasonal = true; schedule.cycles = 2; --set schedule.duration=4 years", "schedule.cycles", 4),
        ("rock.heterogeneity.seed = 4; --set rock.heterogeneity=none", "rock.heterogeneity", None),
        ("rock.lognormal = both; --set rock.heterogeneity=none", "rock.heterogeneity", None),
    ],
)
def test_an_override_wins_over_every_way_of_saying_the_same(text, key, value):
    assert ledger(text)[key].value == pytest.approx(value)


def test_a_follow_up_overrides_by_its_keys():
    made = plan(entries("injector.rate = 5 m3/d; injector.bhp = 300 bar"), Path(), overriding=["injector.bhp"])
    assert (made.spec.wells["INJ"].control, made.spec.wells["INJ"].rate_limit) == ("bhp", None)
    assert "replaces `injector.rate`" in made.findings[0].message


def test_a_study_keeps_assumptions_and_recomputes_what_is_derived():
    first = planned("targets.pore_volumes_injected = 1; schedule.duration = 10 years; grid.top_depth = 1000 m")
    second = plan([*first.ledger, *entries("--set rock.porosity=0.1; --set grid.top_depth=3000 m")], Path())
    assert second.spec.wells["INJ"].rate == pytest.approx(first.spec.wells["INJ"].rate / 2)
    assert second.spec.initial.pressure == first.spec.initial.pressure
    assert second.spec.rock.permeability == first.spec.rock.permeability


@pytest.mark.parametrize("text", ["fluid.system = water_oil", "fluid.system = co2_brine", "schedule.seasonal = true"])
def test_every_assumed_number_can_be_varied_on_its_own(text):
    made = planned(f"{text}; regions.cap.kind = caprock; rock.lognormal = both")
    varied = [entry for entry in made.ledger if entry.source == "assumed" and isinstance(entry.value, float)]
    for entry in varied:
        change = entry.model_copy(update={"value": 0.95 * entry.value, "source": "user", "origin": Override("--set")})
        assert by_key(plan([*made.ledger, change], Path()).ledger)[entry.key].value == change.value
    assert len(varied) > 15


def test_a_readers_own_assumption_is_honoured():
    ratio = Entry(key="fluid.mobility_ratio", value=10.0, source="assumed", evidence="unfavourable")
    fluid = plan([ratio], Path()).spec.fluid
    assert fluid.oil.viscosity == pytest.approx(10 * fluid.water.viscosity)


def test_variants_differ_only_in_what_was_varied():
    thin, thick = plan_variants([entries(f"fluid.mobility_ratio = {ratio}") for ratio in (0.5, 20)], Path())
    first, second = flatten(thin.spec), flatten(thick.spec)
    assert [key for key in first if first[key] != second[key]] == ["fluid.oil.viscosity"]


def test_four_injectors_share_exactly_one_pore_volume():
    made = planned(
        "grid.structure = anticline; rock.lognormal = both; pattern = peripheral; injector.count = 4;"
        "targets.pore_volumes_injected = 1; schedule.duration = 10 years; fluid.water.formation_volume_factor = 1.25"
    )
    rates = [well.rate for well in made.spec.wells.values() if well.kind == "injector"]
    assert len(rates) == 4 and len(set(rates)) == 1
    assert 1.25 * sum(rates) * 10 * YEAR == pytest.approx(made.arrays.pore_volume.sum(), rel=1e-12)


def test_tonnes_become_a_surface_rate_or_a_duration():
    spec = planned("fluid.system = co2_brine; injector.mass_rate = 1 Mt/year; targets.injected_mass = 7 Mt").spec
    assert spec.wells["INJ"].rate * spec.fluid.gas.surface_density * YEAR == pytest.approx(1e9)
    assert spec.schedule.duration == pytest.approx(7 * YEAR)


def test_a_mobility_ratio_counts_the_end_points():
    fluid = planned("fluid.mobility_ratio = 2; curves.water.endpoint = 0.25; fluid.oil.viscosity = 8 cP").spec.fluid
    assert fluid.water.viscosity == pytest.approx(1e-3)


def test_a_rate_with_a_pressure_is_limited_by_it_with_a_warning():
    made = planned("injector.rate = 80 m3/d; injector.bhp = 300 bar")
    well = made.spec.wells["INJ"]
    assert (well.control, well.rate * DAY, well.bhp, well.bhp_limit) == ("rate", pytest.approx(80), None, 300 * BAR)
    assert [finding.check for finding in made.findings] == ["well_limit"]
