"""A follow-up changes what it names, by as much as it says, and nothing else. These runs are only planned."""

import tempfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jutulgpt.interfaces import api
from jutulgpt.ledger.comparison import compare
from tests.commands import checks, entry

DAY = 86400
WHOLE_WELLS = {"pattern_repeats": "false"}
FLOODS = [
    "Quarter five-spot on a 6 x 6 x 1 grid.",
    "Quarter five-spot on a 6 x 6 x 1 grid. Inject 150 m3/day and hold the producer at 150 bar for 5 years.",
    "Quarter five-spot, 6 x 6 x 1, 300 x 300 x 10 m, oil viscosity 10 cP, total injection rate 40 m3/day.",
]
CHANGES = {
    "double the injection rate": ("wells.INJ.rate", lambda old: 2 * old),
    "halve the rate of INJ": ("wells.INJ.rate", lambda old: old / 2),
    "increase the injection rate by 50 m3/day": ("wells.INJ.rate", lambda old: old + 50 / DAY),
    "lower the producer pressure by 20 bar": ("wells.PROD.bhp", lambda old: old - 20e5),
    "triple the oil viscosity": ("fluid.oil.viscosity", lambda old: 3 * old),
    "double the permeability": ("rock.permeability", lambda old: 2 * old),
    "run it for 2 more years": ("schedule.duration", lambda old: old + 730.5 * DAY),
}


@pytest.fixture
def plan(tmp_path):
    return lambda *inputs, **options: api.run(*inputs, dry_run=True, out=tmp_path, **options)[0]


def physics_changed(before, after):
    """Shorthands such as `injector.rate` come and go with the wording."""
    changes = compare(before.plan, after.plan)
    keys = {c.key for c in changes if c.before and c.after and c.after.role == "physics"} - {"schedule.steps"}
    return {key for key in keys if not key.startswith(("injector.", "producer."))}


@settings(max_examples=15)
@given(st.sampled_from(FLOODS), st.lists(st.sampled_from(sorted(CHANGES)), min_size=1, max_size=3, unique=True))
def test_each_of_a_chain_of_changes_moves_one_value(flood, chain):
    with tempfile.TemporaryDirectory() as out:
        (before,) = api.run(prompt=flood, dry_run=True, out=out)
        for words in chain:
            (after,) = api.run(before, prompt=words, dry_run=True, out=out)
            key, expected = CHANGES[words]
            assert entry(after, key).value == pytest.approx(expected(entry(before, key).value))
            assert physics_changed(before, after) == {key}
            before = after


def test_a_factor_multiplies_the_earlier_value_though_it_would_now_be_assumed_otherwise(plan):
    thick = plan(plan(prompt=FLOODS[0]), prompt="make the oil 200 cP")
    both = plan(thick, set={"wells.INJ.rate": "x2", "initial.pressure": "300 bar"})
    assert entry(both, "wells.INJ.rate").value == pytest.approx(2 * entry(thick, "wells.INJ.rate").value)


@pytest.mark.parametrize(
    ("request_", "key", "value"),
    [
        ("Oil reservoir with a single producer at 100 bar.", "injector.count", 0),
        ("An aquifer with one producer at 100 bar.", "fluid.system", "single_phase"),
        ("Quarter five-spot with an unfavourable mobility ratio.", "fluid.mobility_ratio", 10),
        ("Geothermal doublet in a brine aquifer, 2 km x 2 km x 50 m, 9 x 9 x 2 cells.", "fluid.salinity", 0.1),
    ],
)
def test_what_was_read_between_the_lines_outlasts_a_follow_up(plan, request_, key, value):
    first = plan(prompt=request_)
    second = plan(first, prompt="porosity 0.3")
    assert entry(first, key).value == entry(second, key).value == value
    # The box around a well in an endless aquifer follows the rock, and says so.
    box = {key for key in physics_changed(first, second) if key.startswith("grid.")}
    assert physics_changed(first, second) - box == {"rock.porosity"}
    assert bool(box) == ("`grid.margin` from" in reassumed(second))


def test_a_field_that_gains_an_injector_keeps_its_gas(plan):
    field = plan(prompt="Dry gas reservoir with one producer at 100 bar.")
    both = plan(field, prompt="inject 1000 m3/day")
    assert entry(both, "wells.INJ.rate").value == pytest.approx(1000 / DAY)
    assert entry(both, "initial.water_saturation").value == entry(field, "initial.water_saturation").value


def test_the_pressure_of_a_well_on_rate_is_its_limit(plan):
    field = plan(prompt="Dry gas reservoir at 200 bar, one producer at 10 MMscf/day with a minimum BHP of 50 bar.")
    lower = plan(field, prompt="lower the producer pressure by 20 bar")
    assert entry(lower, "wells.PROD.bhp_limit").value == pytest.approx(30e5)
    assert physics_changed(lower, plan(field, prompt="lower the minimum BHP to 30 bar")) == set()
    assert entry(lower, "wells.PROD.rate").value == entry(field, "wells.PROD.rate").value


def test_after_a_total_rate_a_new_rate_must_say_whose_it_is(plan):
    field = plan(prompt="Five-spot, 7 x 7 x 1, field injection rate 400 m3/day.", set=WHOLE_WELLS)
    assert entry(field, "wells.INJ1.rate").value == pytest.approx(100 / DAY)
    assert checks(plan(field, prompt="set the injection rate to 200 m3/day")) == {"ambiguous"}
    for words, each in (("inject 200 m3/day in total", 50), ("inject 200 m3/day each", 200)):
        assert entry(plan(field, prompt=words), "wells.INJ3.rate").value == pytest.approx(each / DAY)


@pytest.mark.parametrize(
    ("words", "key", "value"),
    [
        ("double the injection rate", "wells.INJ.rate", 300 / DAY),
        ("hold the producer at 120 bar", "wells.PROD.bhp", 120e5),
        ("Porosity is 0.3.", "rock.porosity", 0.3),
        ("make it 5 m thicker", "grid.size", [500, 500, 15]),
    ],
)
def test_words_beside_a_prompt_file_add_to_it_or_change_it(plan, tmp_path, words, key, value):
    (file := tmp_path / "flood.txt").write_text(f"{FLOODS[1]} The model is 500 x 500 x 10 m.")
    run = plan(file, prompt=words)
    assert entry(run, key).value == pytest.approx(value)
    assert run.request.endswith(words)


@pytest.mark.opm
def test_a_co2_run_on_flow_can_be_followed_up(tmp_path):
    options = {"out": tmp_path, "engine": "opm"}
    (first,) = api.run(prompt="Inject 0.1 Mt of CO2 a year into an aquifer of 5 x 5 x 2 cells for 2 years.", **options)
    (second,) = api.run(first, prompt="raise the injection rate by 10 %", **options)
    assert second.header.verdict == "valid"
    assert second.header.metrics["co2_injected"] == pytest.approx(1.1 * first.header.metrics["co2_injected"], rel=1e-3)


WELL_TEST = "Produce a single oil well at 500 STB/d for 24 hours followed by a 48 hour buildup. 9 x 9 x 1, 60 ft thick."
STORAGE = "Gas storage, 7 x 7 x 2 cells: inject 50,000 sm3/day for 6 months, then withdraw 40,000 sm3/day for 4 months."
CO2 = "Inject 0.1 Mt of CO2 a year for 10 years into a saline aquifer of 7 x 7 x 2 cells, then monitor for 40 years."
YEAR = 365.25 * DAY


@pytest.mark.parametrize(
    ("request_", "words", "period", "length"),
    [
        (WELL_TEST, "double the buildup time", "shut_in", 4 * DAY),
        (WELL_TEST, "flow for 72 hours", "flow", 3 * DAY),
        (WELL_TEST, "shut in for 10 days", "shut_in", 10 * DAY),
        (STORAGE, "halve the injection time", "injection", YEAR / 4),
        (CO2, "inject for 20 years", "injection", 20 * YEAR),
        (CO2, "stop injection after 5 years", "injection", 5 * YEAR),
        (CO2, "inject for 5 more years", "injection", 15 * YEAR),
        (CO2, "monitor for 100 years", "monitoring", 100 * YEAR),
    ],
)
def test_the_length_of_a_period_is_not_the_duration(plan, request_, words, period, length):
    second = plan(first := plan(prompt=request_), prompt=words)
    assert entry(second, f"schedule.periods.{period}.duration").value == pytest.approx(length)
    for key in ("schedule.cycles", "grid.size"):
        assert entry(second, key).value == entry(first, key).value


@pytest.mark.parametrize(
    ("request_", "words"),
    [(WELL_TEST, "run twice as long"), (STORAGE, "inject for 3 years"), (FLOODS[0], "monitor for 3 years")],
)
def test_a_time_that_fits_no_one_period_is_declined(plan, request_, words):
    assert checks(plan(plan(prompt=request_), prompt=words)) == {"ambiguous"}


def test_a_skin_calls_up_no_injector(plan):
    first = plan(prompt=WELL_TEST)
    assert physics_changed(first, plan(first, prompt="set the skin to 5")) == {"wells.PROD.skin"}
    assert physics_changed(first, plan(prompt=f"{WELL_TEST} Skin 5.")) == {"wells.PROD.skin"}


def test_wells_that_are_added_share_a_total_that_was_changed(plan):
    line_drive = "Line drive with 3 injectors and 3 producers, 9 x 9 x 1 cells. Total injection 600 m3/day."
    first = plan(prompt=line_drive, set=WHOLE_WELLS)
    more = plan(plan(first, prompt="increase the injection rate by 20 %"), prompt="use 4 injectors")
    assert [entry(more, f"wells.INJ{n}.rate").value for n in (1, 4)] == pytest.approx([180 / DAY] * 2)
    assert "assumed_control" in checks(
        plan(prompt="Five-spot, 9 x 9 x 1.", set={"wells.INJ1.rate": "9 m3/day"}), "warning"
    )


@pytest.mark.parametrize("words", ["double the thickness", "make it 16 m thicker", "make it 32 m thick"])
def test_layers_keep_their_proportions(plan, words):
    first = plan(prompt="Waterflood, 6 x 6 x 2 cells. The upper layer is 4 m thick and the lower layer is 12 m thick.")
    assert entry(plan(first, prompt=words), "grid.dz").value == pytest.approx([8, 24])


def test_a_lower_pressure_leaves_the_reservoir_where_it_is(plan):
    first = plan(prompt="Quarter five-spot on a 6 x 6 x 1 grid, initially at 3000 psi.")
    changed = physics_changed(first, plan(first, prompt="lower the initial pressure by 500 psi"))
    assert changed == {"initial.pressure", "fluid.reference_pressure", "wells.PROD.bhp"}


@pytest.mark.parametrize("words", ["make the permeability uniform at 120 mD", "make the reservoir homogeneous"])
def test_uniform_takes_back_a_random_field(plan, words):
    first = plan(prompt="Waterflood, 6 x 6 x 1 cells. Lognormal permeability with a mean of 120 mD and sigma 1.0.")
    assert entry(plan(first, prompt=words), "rock.heterogeneity.permeability").value == 0


@pytest.mark.parametrize(
    ("words", "key", "value"),
    [
        ("increase the rate to 300 m3/day", "wells.INJ.rate", 300 / DAY),
        ("change permeability to 100 mD", "rock.permeability", 9.869233e-14),
        ("run it again with porosity 0.3", "rock.porosity", 0.3),
        ("double the flow rate", "wells.INJ.rate", 300 / DAY),
        ("add a skin of 3 to the producer", "wells.PROD.skin", 3),
        ("refine the grid to 12 x 12 x 2", "grid.cells", [12, 12, 2]),
    ],
)
def test_short_wordings_are_read_from_the_case(plan, words, key, value):
    assert entry(plan(plan(prompt=FLOODS[1]), prompt=words), key).value == pytest.approx(value)


def reassumed(run):
    return " ".join(finding.message for finding in run.findings if finding.check == "assumed_anew")


@pytest.mark.parametrize(
    "change",
    [
        {"prompt": "make the reservoir 20 m thick"},
        {"prompt": "three layers with 500, 50 and 20 mD"},
        {"prompt": "porosity 0.1, and 1000 x 1000 x 20 m"},
        {"set": {"regions.west.i": "1, 3", "regions.west.permeability_multiplier": 0.1}},
        {"prompt": "porosity 0.1", "set": {"grid.top_depth": "2500 m"}},
    ],
)
def test_a_change_to_the_rock_keeps_the_assumed_rate_duration_and_oil(plan, change):
    second = plan(first := plan(prompt=FLOODS[0]), **change)
    for key in ("wells.INJ.rate", "schedule.duration", "fluid.oil.viscosity"):
        assert entry(second, key).value == entry(first, key).value


@pytest.mark.parametrize(
    ("words", "key"),
    [
        ("top at 3000 m", "initial.pressure"),
        ("make the oil 12 API", "fluid.oil.viscosity"),
        ("make it oil-wet", "curves.oil.exponent"),
    ],
)
def test_an_assumption_that_must_follow_a_change_is_named(plan, words, key):
    second = plan(first := plan(prompt=FLOODS[0]), prompt=words)
    assert entry(second, key).value != entry(first, key).value
    assert f"`{key}` from" in reassumed(second)
    assert reassumed(plan(first, prompt="porosity 0.3")) == ""


def test_a_thickness_beside_a_caprock_must_say_what_it_includes(plan):
    assert checks(plan(plan(prompt=CO2), prompt="a 20 m caprock")) == {"ambiguous"}
    sealed = plan(prompt="CO2 storage in a 50 m thick aquifer under a 20 m caprock.")
    assert checks(plan(sealed, prompt="make the aquifer 100 m thick")) == {"ambiguous"}
    assert entry(plan(sealed, prompt="make the model 100 m thick"), "grid.size").value[2] == 100


def test_words_under_a_reproduction_prompt_are_not_passed_over(plan):
    prompt = api.describe(plan(prompt=FLOODS[1]), "prompt")
    assert plan(prompt=prompt).header.verdict == "planned"
    assert plan(prompt=f"{prompt}\nThe oil is saturated.").header.verdict == "unclear"
