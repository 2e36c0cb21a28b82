import pytest

from jutulgpt.errors import UnclearError, UsageError
from jutulgpt.spec.yaml_files import read_spec

SPEC = """\
rock:
  porosity: 25 %  # of the bulk
  permeability: [500, 50 mD]
grid.cells: [4, 4, 2]
wells:
  NO: &well {kind: producer, cell: [1, 1], bhp: 1e2 bar}
  P2: {<<: *well, cell: [4, 4]}
"""


def read(tmp_path, text):
    (path := tmp_path / "case.yaml").write_bytes(text.encode())
    return read_spec(path)


def test_entries_have_their_line(tmp_path):
    (variant,) = read(tmp_path, SPEC)
    found = {entry.key: (entry.value, entry.evidence) for entry in variant.entries}
    assert found["rock.porosity"] == (0.25, "case.yaml:2")
    assert found["wells.NO.bhp"] == found["wells.P2.bhp"] == (1e7, "case.yaml:6")
    assert found["wells.P2.cell"] == ([4, 4], "case.yaml:7")


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    assert read(tmp_path, "\ufeff" + SPEC.replace("\n", "\r\n")) == read(tmp_path, SPEC)


def test_variants_follow_the_common_entries(tmp_path):
    thin, thick = read(
        tmp_path, SPEC + "variants:\n  thin: {fluid.oil.viscosity: 1 cP}\n  thick:\n    rock.porosity: 0.1"
    )
    assert (thin.name, thin.entries[-1].value, thick.name, thick.entries[-1].value) == ("thin", 1e-3, "thick", 0.1)
    assert thin.entries[:-1] == thick.entries[:-1]


@pytest.mark.parametrize(
    ("text", "error", "cause"),
    [
        ("rock.poro: 0.2\ngrid.nx: many", UnclearError, r"case.yaml:1.*`jutulgpt keys rock`.*\ncase.yaml:2"),
        ("rock:\n  porosty: 0.2", UnclearError, r"case.yaml:2.*nearest is `rock.porosity`"),
        ("rock:\n  porosity: 0.2\n  porosity: 0.3", UnclearError, "case.yaml:3.*twice"),
        ("rock: {porosity: 0.2}\nrock.porosity: 0.3", UnclearError, "also given at case.yaml:1"),
        ("rock:\n  porosity:\n", UnclearError, "no value"),
        ("rock:\n  porosity: 0,2\n", UnclearError, "comma"),
        ("rock:\n  porosity: [0,2, 0,3]\n", UnclearError, "comma"),
        ("rock:\n  permeability: [1,500 mD, 200 mD]\n", UnclearError, "comma"),
        ("wells:\n  - name: A", UnclearError, "list of sections"),
        ("rock:\n\tporosity: 0.2", UsageError, "case.yaml:2.*tabs"),
        ("a: 1\n---\nb: 2", UsageError, "not valid YAML"),
        ("# nothing", UsageError, "holds no spec"),
        ("rock: " + "[" * 100_000, UsageError, "nest"),
        ("rock: &a {more: *a}", UsageError, "levels deep"),
    ],
    ids=range(14),
)
def test_mistakes_are_named(tmp_path, text, error, cause):
    with pytest.raises(error, match=cause):
        read(tmp_path, text)
