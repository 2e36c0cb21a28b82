import pytest

from jutulgpt.errors import UnclearError
from jutulgpt.spec.tables import curve_tables
from tests.spec.planned import BAR, MD, planned

BOX = "fluid.system = co2_brine; grid.cells = 5, 3, 4; grid.size = 500, 300, 40 m; rock.permeability = 300 mD"
CAPROCK = "regions.cap.kind = caprock; regions.cap.k = 2, 2"
FAULT = "regions.f.kind = fault; regions.f.i = 2, 2"


def cell(made, i, k):
    """Return the permeability in mD and the entry pressure in bar of a cell in the first row."""
    number = (i - 1) + 15 * (k - 1)
    table = curve_tables(made.spec)[made.arrays.curve_index[number]]
    return made.arrays.permeability[number, 0] / MD, table.capillary_pressure[-1] / BAR


@pytest.mark.parametrize("kind", ["fault", "caprock", "zone"])
def test_a_multiplier_acts_on_the_rock_around_the_region(kind):
    made = planned(f"{BOX}; regions.f.kind = {kind}; regions.f.k = 2, 2; regions.f.permeability_multiplier = 0.1")
    assert cell(made, 1, 2)[0] == pytest.approx(30)


@pytest.mark.parametrize("order", [(CAPROCK, FAULT), (FAULT, CAPROCK)])
@pytest.mark.parametrize("rock", ["permeability = 10 mD", "permeability_multiplier = 100000"])
def test_a_leaky_fault_gets_leveretts_entry_pressure_whichever_is_written_first(order, rock):
    made = planned(f"{BOX}; {'; '.join(order)}; regions.cap.entry_pressure = 50 bar; regions.f.{rock}")
    assert cell(made, 1, 2) == pytest.approx((1e-4, 50))
    assert cell(made, 2, 2) == pytest.approx((10, 50 * (1e-4 / 10) ** 0.5), rel=0.02)
    assert [finding.check for finding in made.findings if finding.severity == "note"] == ["scaled_entry_pressure"]


def test_a_faults_stated_entry_pressure_holds():
    made = planned(f"{BOX}; {CAPROCK}; {FAULT}; regions.f.permeability = 10 mD; regions.f.entry_pressure = 3 bar")
    assert cell(made, 2, 2) == pytest.approx((10, 3))


@pytest.mark.parametrize("more", ["", "regions.f.k = 1, 4"])
def test_a_fault_of_assumed_rock_does_not_open_the_caprock(more):
    assert cell(planned(f"{BOX}; {CAPROCK}; {FAULT}; {more}"), 2, 2) == pytest.approx((1e-4, 20))


def test_a_sealing_multiplier_adds_no_capillary_seal():
    made = planned(f"{BOX}; {CAPROCK}; {FAULT}; regions.f.permeability_multiplier = 0.1")
    assert cell(made, 2, 4) == pytest.approx((30, 0))


def test_a_permeable_caprock_is_not_given_a_shales_entry_pressure():
    assert cell(planned(f"{BOX}; {CAPROCK}; regions.cap.permeability = 1 mD"), 1, 2) == pytest.approx((1, 0.2))


def test_a_later_zone_does_not_erase_a_fault_unless_it_is_a_window_in_it():
    text = f"{BOX}; {FAULT}; regions.f.permeability = 1 mD; regions.z.k = 3, 3; regions.z.permeability = 50 mD"
    assert cell(planned(text), 2, 3)[0] == pytest.approx(1)
    assert cell(planned(f"{text}; regions.z.i = 2, 2"), 2, 3)[0] == pytest.approx(50)


def test_a_caprocks_entry_pressure_replaces_the_models_table_of_capillary_pressure():
    table = "saturation = 0.2, 1; water = 0, 1; nonwetting = 1, 0; capillary_pressure = 1, 0.1 bar"
    made = planned(f"{BOX}; {CAPROCK}; " + "; ".join(f"curves.table.{column.strip()}" for column in table.split(";")))
    assert [cell(made, 1, k)[1] for k in (2, 3)] == pytest.approx([20, 0.1])


def test_a_fault_much_narrower_than_its_cells_is_refused():
    with pytest.raises(UnclearError, match="20 times"):
        planned(
            f"{BOX}; regions.fault.trace = 150, 0, 150, 300 m; regions.fault.width = 5 m;"
            "regions.fault.permeability = 1 mD"
        )


@pytest.mark.parametrize(
    ("more", "ends"),
    [
        ("", (3, 4)),
        ("regions.base.kind = caprock; regions.base.k = 4, 4", (3, 3)),
        ("injector.perforations = 1, 4", (1, 4)),
    ],
)
def test_a_well_is_open_only_under_the_caprock_unless_it_is_told_otherwise(more, ends):
    well = planned(f"{BOX}; {CAPROCK}; {more}").spec.wells["INJ"]
    assert (well.heel[2], well.toe[2]) == ends
