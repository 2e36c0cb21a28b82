import openpyxl
import pytest

from jutulgpt.errors import UsageError
from jutulgpt.formats.fluid_tables import read_fluid_table
from tests.spec.planned import planned

OIL = {
    "pressure": [1e5, 150e5, 300e5],
    "gas_oil_ratio": [0, 90, 90],
    "formation_volume_factor": [1.05, 1.3, 1.27],
    "viscosity": [2e-3, 0.8e-3, 0.95e-3],
}
FILES = {
    "plain.csv": "pressure (bar),Rs (Sm3/Sm3),Bo,viscosity (cP)\n1,0,1.05,2\n150,90,1.3,0.8\n300,90,1.27,0.95\n",
    "laboratory.csv": "Differential liberation\n\nP;GOR;Oil FVF;Oil viscosity;Bg\nMPa;m3/m3;-;mPa.s;rm3/Sm3\n"
    "30;;1,27;0,95;\n15;90;1,3;0,8;0,007\n0,1;0;1,05;2;1,2\n",
    "names.txt": "rs_sm3_per_sm3\tp_bar\tbo\tmu_o_cp\n0\t1\t1.05\t2\n90\t150\t1.3\t0.8\n\t300\t1.27\t0.95\n",
    "deck.inc": "METRIC\nPVTO\n-- Rs p Bo mu\n0 1 1.05 2 /\n90 150 1.3 0.8\n 300 1.27 0.95 /\n/\n",
}


def assert_is_the_oil(table):
    assert table == ({name: pytest.approx(column) for name, column in OIL.items()}, [])


@pytest.mark.parametrize("name", FILES)
def test_an_oil_is_read_as_people_save_it(tmp_path, name):
    (tmp_path / name).write_text(FILES[name])
    assert_is_the_oil(read_fluid_table(tmp_path / name, "oil"))


def test_a_workbook_is_read(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in (["Pressure [Pa]", "Rs [Sm3/Sm3]", "Bo", "Viscosity [Pa s]"], *zip(*OIL.values(), strict=True)):
        sheet.append(row)
    book.save(tmp_path / "pvt.xlsx")
    assert_is_the_oil(read_fluid_table(tmp_path / "pvt.xlsx", "oil"))


def test_one_laboratory_table_gives_the_gas_too(tmp_path):
    (tmp_path / "pvt.csv").write_text("P (bar),Bo,Bg (rm3/Sm3)\n300,1.27,\n150,1.3,0.007\n1,1.05,1.2\n")
    gas, _ = read_fluid_table(tmp_path / "pvt.csv", "gas")
    assert gas == {"pressure": [1e5, 150e5], "formation_volume_factor": [1.2, 0.007]}


def test_a_column_that_nothing_reads_is_reported(tmp_path):
    (tmp_path / "pvt.csv").write_text(FILES["plain.csv"].replace("viscosity", "thickness"))
    made = planned("fluid.oil.pvt.file = pvt.csv", tmp_path)
    assert made.spec.fluid.system == "black_oil"
    assert "'thickness (cP)'" in next(each.message for each in made.findings if each.check == "unread_column")


def test_a_whole_deck_gives_every_table(decks):
    tables = ("fluid.oil.pvt", "fluid.gas.pvt", "curves.table", "curves.gas_table")
    text = "".join(f"{table}.file = SPE1CASE2.DATA; " for table in tables)
    spec = planned(text + "fluid.oil.gas_oil_ratio = 1.27 Mscf/STB; initial.pressure = 4800 psia", decks / "SPE1").spec
    assert spec.fluid.oil.bubble_point == pytest.approx(4014.7 * 6894.757)
    assert (spec.curves.table.saturation[0], spec.curves.gas_table.gas[-1]) == (0.12, 0.984)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("pressure,Rs (scf/STB),Bo\n1,0,1\n2,1,1.1\n", "'pressure' on line 1 has no unit"),
        ("p (bar),Rs,Bo\n1,0,1\n2,1,1.1\n", "'Rs' on line 1 has no unit"),
        ("p (m),Bo\n1,1\n2,1.1\n", "takes a unit such as bar"),
        ("p (bar),Bo\n1,1\n2,\n3,1.2\n", "no formation volume factor in row 2"),
        ("p (bar),Bo\n1,1\n2,high\n", "'high' on line 3 is not a number"),
        ("p (bar),Bo\n1,1,05\n2,1,1\n", "decimal commas"),
        ("p (bar),Bo\n#DIV/0!,1\n2,1.1\n3,1.2\n", "'#DIV/0!' on line 2 is not a number"),
        ("a,b\n1,2\n", "no row of headings"),
        (FILES["deck.inc"].removeprefix("METRIC\n"), "FIELD or METRIC"),
        (FILES["deck.inc"] + "0 1 1.1 2 /\n9 50 1.2 1 /\n/\n", "several regions"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(tmp_path, text, words):
    (tmp_path / "pvt.txt").write_text(text)
    with pytest.raises(UsageError, match=words):
        read_fluid_table(tmp_path / "pvt.txt", "oil")


@pytest.mark.parametrize(
    ("stated", "density", "warns"),
    [("", 900, False), ("fluid.oil.api_gravity = 26", 897.5, False), ("fluid.oil.api_gravity = 40", 824.2, True)],
)
def test_a_laboratorys_densities_give_the_stock_tank_oil(tmp_path, stated, density, warns):
    rows = "1,0,1.05,2,0.8571\n150,90,1.3,0.8,0.7559\n300,90,1.27,0.95,0.7738\n"
    (tmp_path / "pvt.csv").write_text(f"p (bar),Rs (Sm3/Sm3),Bo,viscosity (cP),Density (g/cm3)\n{rows}")
    made = planned(f"fluid.oil.pvt.file = pvt.csv; initial.pressure = 250 bar; {stated}", tmp_path)
    assert made.spec.fluid.oil.surface_density == pytest.approx(density, abs=0.1)
    assert ("unread_column" in [finding.check for finding in made.findings]) == warns
