import shutil

import numpy as np
import pytest

from jutulgpt.engines.registry import engine_named
from jutulgpt.errors import UnclearError, UsageError
from jutulgpt.ledger.entries import by_key
from jutulgpt.planning.planner import plan
from jutulgpt.spec.arrays import write_arrays
from jutulgpt.spec.assignments import parse_block, write_block
from tests.engines.solving import solved, solved_plan
from tests.spec.planned import MD, grdecl, planned

PROPERTIES = """PORO
 6*0.2 6*0.1 /
PERMX
 100 120 140 160 180 200 6*10 /
COPY
 PERMX PERMY /
 PERMX PERMZ /
/
MULTIPLY
 PERMZ 0.1 /
 PERMY 0.5 1 2 1 2 1 1 /
 PORO 1.1 /
/
NTG
 3*0.5 9*0.8 /
INCLUDE
 'more/edits.inc' /
"""
EDITS = """BOX
 1 1 1 2 1 2 /
PORO
 0.3 0.31 0.32 0.33 /
ADD
 PERMX 25 /
/
MULTPV
 4*10 /
ENDBOX
EQUALS
 MULTZ 0.01 1 3 1 1 1 1 /
 MULTY 0.5 2 2 /
 'MULTX-' 0.7 2 2 1 2 2 2 /
/
FAULTS
 'THROWN' 2 2 1 2 1 2 X /
 'm east' 1 1 2 2 1 2 'Y-' /
 IDLE 1 1 1 1 1 1 I /
/
MULTFLT
 'THR*' 0.9 /
 'm east' 0 /
 THROWN 0.05 /
/
"""
DECK = """RUNSPEC
DIMENS
 3 2 2 /
WATER
{system}
GRID
INCLUDE
 'block.grdecl' /
PROPS
PVTW
 200 1 4e-5 1 0 /
DENSITY
 1* {density} 1* /
ROCK
 {pressure} 0 /
SOLUTION
PRESSURE
 12*{pressure} /
SCHEDULE
TSTEP
 1 /
END
"""
SPEC = "grid.file = block.grdecl; fluid.system = single_phase; pattern = single_well; schedule.duration = 1 day;"
SPEC += "rock.compressibility = 0 1/bar;"


def write(folder, unit="METRES", edits=EDITS):
    (folder / "more").mkdir(exist_ok=True)
    (folder / "more" / "edits.inc").write_text(edits)
    (folder / "block.grdecl").write_text(grdecl(unit, extra=PROPERTIES))


@pytest.mark.opm
@pytest.mark.parametrize(
    ("engine", "unit"),
    [("opm", "METRES"), ("opm", "FEET"), pytest.param("jutuldarcy", "METRES", marks=pytest.mark.jutuldarcy)],
)
def test_a_spec_builds_what_flow_builds_from_the_same_file_in_a_deck(engine, unit, settings, tmp_path):
    write(tmp_path, unit)
    units = {"METRES": ("METRIC", 1000, 100), "FEET": ("FIELD", 62, 450)}[unit]
    (deck := tmp_path / "OWN.DATA").write_text(
        DECK.format(**dict(zip(("system", "density", "pressure"), units, strict=True)))
    )
    theirs = solved(engine_named("opm", settings), deck).case
    ours = solved_plan(engine_named(engine, settings), planned(SPEC, tmp_path), tmp_path / "run").case
    assert ours.pore_volume == pytest.approx(theirs.pore_volume, rel=1e-5)
    assert ours.permeability / MD == pytest.approx(theirs.permeability / MD, rel=1e-5)
    assert ours.connections.cells.tolist() == theirs.connections.cells.tolist()
    ratios = ours.connections.transmissibility / theirs.connections.transmissibility
    # JutulDarcy measures to the middle of the part of a thrown face that two cells share.
    assert ratios == pytest.approx(1, rel=1e-4 if engine == "opm" else 0.1)
    assert np.median(ratios) == pytest.approx(1, rel=1e-4)


def test_the_files_faults_are_in_the_ledger_and_can_be_set(tmp_path):
    write(tmp_path)
    made = planned(SPEC, tmp_path)
    assert {name: fault.multiplier for name, fault in made.spec.faults.items()} == {
        "THROWN": 0.05,
        "m_east": 0,
        "IDLE": 1,
    }
    assert "MULTFLT" in by_key(made.ledger)["faults.THROWN.multiplier"].evidence
    changed = planned(SPEC + "--set faults.thrown.multiplier = 0.5", tmp_path)
    assert (made.arrays.multipliers[1, 1], changed.arrays.multipliers[1, 1]) == (0.05, 0.5)
    with pytest.raises(UnclearError, match="THROWN, m_east, IDLE"):
        planned(SPEC + "faults.thrwn.multiplier = 0.5", tmp_path)


@pytest.mark.parametrize(
    ("line_end", "include"),
    [
        ("\n", "INCLUDE\n 'more/edits.inc'"),
        ("\r\n", 'include "more\\edits.inc"'),
        ("\r", "INCLUDE -- Ø\n more/edits.inc"),
    ],
    ids=["unix", "windows", "old_mac"],
)
def test_a_run_keeps_the_included_files_and_replays_without_them(line_end, include, tmp_path):
    write(tmp_path)
    text = grdecl(extra=PROPERTIES.replace("INCLUDE\n 'more/edits.inc'", include)).replace("\n", line_end)
    (tmp_path / "block.grdecl").write_bytes(text.encode("latin-1"))
    made = planned(SPEC, tmp_path)
    write_arrays(made.arrays, tmp_path / "run")
    (tmp_path / "more" / "edits.inc").write_text(EDITS.replace("0.05", "0.06"))
    assert plan(made.ledger, tmp_path).spec == made.spec != planned(SPEC, tmp_path).spec
    shutil.rmtree(tmp_path / "more")
    for base in (tmp_path, tmp_path / "run"):
        again = plan(parse_block(write_block(made.spec))[0], base)
        assert again.spec == made.spec
        assert np.array_equal(again.arrays.multipliers, made.arrays.multipliers)
        assert np.array_equal(again.arrays.pore_volume, made.arrays.pore_volume)


@pytest.mark.parametrize(
    ("edits", "error", "cause"),
    [
        ("MULTREGT\n 1 2 0 /\n/", UnclearError, "edits.inc:1: 'MULTREGT'"),
        ("MINPV\n 10 /", UnclearError, "'MINPV'"),
        ("MULTIPLY\n TRANX 0.5 /\n/", UnclearError, "'TRANX'"),
        ("INCLUDE\n 'block.grdecl' /", UsageError, "includes itself"),
        ("INCLUDE\n 'gone.inc' /", UsageError, "'gone.inc', which is not a file"),
        ("BOX\n 1 4 1 1 1 1 /", UsageError, "from 1 to 3"),
        ("BOX\n 1 2 1 1 1 1 /\nNTG\n 1 /", UsageError, "the BOX needs 2"),
        ("MULTFLT\n F9 0 /\n/", UsageError, "no FAULTS defines"),
        ("FAULTS\n F 1 2 1 1 1 1 X /\n/", UsageError, "across its own face"),
        ("MULTZ\n 12*-1 /", UsageError, "below zero"),
        ("COPY\n PORO PERMZ /\n/", UsageError, "another unit"),
    ],
    ids=range(11),
)
def test_what_cannot_be_applied_is_named(edits, error, cause, tmp_path):
    write(tmp_path, edits=edits)
    with pytest.raises(error, match=cause):
        planned(SPEC, tmp_path)


@pytest.mark.opm
def test_a_cell_that_overlaps_the_one_above_is_built_as_planned(settings, tmp_path):
    text = grdecl().split("\n")
    text[text.index("ZCORN -- top first") + 3] = text[text.index("ZCORN -- top first") + 3].replace("1005", "1004")
    (tmp_path / "block.grdecl").write_text("\n".join(text))
    made = planned(SPEC, tmp_path)
    assert made.arrays.volumes == pytest.approx([1000] * 11)
    solved_plan(engine_named("opm", settings), made, tmp_path / "run")


def test_an_active_cell_without_a_value_is_named(tmp_path):
    (tmp_path / "block.grdecl").write_text(grdecl(extra="EQUALS\n PORO 0.2 1 3 1 2 1 1 /\n/"))
    with pytest.raises(UsageError, match=r"PORO without a value in the active cell \(1, 1, 2\)"):
        planned(SPEC, tmp_path)


def test_a_barrier_in_a_property_file_is_not_dropped_in_silence(tmp_path):
    (tmp_path / "k.inc").write_text("PERMX\n 6*100 /\nMULTX\n 6*0 /\n")
    with pytest.raises(UnclearError, match="MULTX"):
        planned("grid.cells = 3, 2, 1; rock.permeability_file = k.inc", tmp_path)
