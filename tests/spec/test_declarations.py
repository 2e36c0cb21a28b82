import numpy as np
import pytest
from pydantic import ValidationError

from jutulgpt.agent.models.glossary import glossary
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.origins import Assumption
from jutulgpt.spec.fields import BOUNDS
from jutulgpt.spec.fluid_systems import FLUIDS, Fluid
from jutulgpt.spec.keys import CATALOGUE, flatten, generic, lookup
from jutulgpt.spec.model import Spec
from jutulgpt.studies.impact.ranges import plausible_range
from jutulgpt.studies.impact.surroundings import Surroundings
from tests.spec.planned import planned


def test_every_declared_assumption_is_possible_and_is_what_planning_assumes():
    made = planned(
        "fluid.system = geothermal; rock.lognormal = both; schedule.injection_time = 1 year; pattern = doublet"
    )
    entries = {generic(entry.key): entry for entry in [*planned("well_test.kind = drawdown").ledger, *made.ledger]}
    for name, key in CATALOGUE.items():
        if key.assumed and not key.input_only:
            low, high, _ = BOUNDS[key.bounds]
            assert low <= np.min(key.assumed[0]) and np.max(key.assumed[0]) <= high
            assert (entries[name].value, entries[name].evidence) == (pytest.approx(key.assumed[0]), key.assumed[1])


def test_a_group_hands_its_role_and_its_place_in_the_glossary_to_its_keys():
    assert [lookup(key).role for key in ("solver.max_step", "schedule.duration")] == ["numerical", "physics"]
    told = {key.name: key.description for key in glossary()}
    assert told["WELL.bhp_limit"] and not told["WELL.skin"]
    assert not [name for name in told if name.startswith(("solver.", "wells.", "producer."))]


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("curves.gas.residual", 0.1, "critical gas"),
        ("regions.gas.curves.water.residual", 0.1, "residual saturations"),
        ("regions.seal.curves.entry_pressure", 1e6, "seals"),
        ("curves.entry_pressure", 1e4, "sandstones"),
        ("curves.entry_pressure", None, "fair sandstone"),
        ("schedule.periods.2.wells.1A.rate", 0.01, "slow to fast"),
        ("fluid.thermal.conductivity", 0.6, "cold brine"),
    ],
)
def test_a_range_is_chosen_by_phase_by_region_and_by_absence(key, value, words):
    entry = Entry(key=key, value=value, source="assumed", origin=Assumption("a test"))
    assert words in plausible_range(entry, Surroundings.of([entry], 2e7)).reason


@pytest.mark.parametrize("system", FLUIDS)
def test_a_fluid_has_only_its_own_fields_and_the_ledger_has_the_keys_of_all(system):
    spec = planned(f"fluid.system = {system}").spec
    assert type(spec.fluid) is FLUIDS[system] and Spec.model_validate(spec.model_dump()) == spec
    assert hasattr(spec.fluid, "salinity") == spec.fluid.is_correlated
    assert list(dict.fromkeys(key.split(".")[1] for key in flatten(spec) if key.startswith("fluid."))) == [
        *("system", "reference_pressure", "composition", "water", "oil", "gas"),
        *("redissolution", "three_phase_model", "salinity", "dissolution"),
    ]
    assert sum(spec.fluid.saturations(np.array([0.3])).values()) == 1


def test_a_fluid_refuses_the_fields_of_another_system():
    with pytest.raises(ValidationError, match="salinity"):
        Fluid.model_validate(planned().spec.fluid.model_dump() | {"salinity": 0.1})
