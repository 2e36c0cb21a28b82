"""A ledger key is a string, so only this test can tell that one is misspelt."""

import ast
import re
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

from jutulgpt.spec.keys import CATALOGUE, GROUPS

PACKAGE = Path(__file__).parents[2] / "jutulgpt"
OF_ENGINES = {
    "boundaries": "aquifers cells heat open",
    "curves": "capillary_pressure relative_permeability tables.* three_phase_oil total_residual",
    "fluid": "correlations density_model diffusion equation_of_state_form model phases salts table_temperature "
    "thermal.conductivity thermal.heat_capacity viscosity_model",
    "grid": "depths geometry mesh volumes",
    "initial": "equilibrium gas_oil_contact_depth gas_pressure",
    "rock": "compaction compressibility_regions data.* ky_kx permeability_tensor permeability_y "
    "pore_volume reference_pressure transmissibility",
    "schedule": "forecast_start period_lengths report_steps start start_date step_lengths",
    "solver": "added_phases flow.* method threads variables.*",
    "wells.*": "cells density schedule well_index",
}
"""The keys that an engine's ledger or a comparison of two engines supplies, and that a spec lacks."""
STARTS = "grid.layer_ initial.water rock.p schedule.report schedule.snapshot schedule.snapshot_pore"
"""What code compares the start of a key with."""
SUPPLIED = [f"{group}.{name}" for group, names in OF_ENGINES.items() for name in names.split()]
KNOWN = [key.split(".") for key in (*CATALOGUE, *GROUPS, *SUPPLIED)]
SECTIONS = "|".join({key.partition(".")[0] for key in CATALOGUE if "." in key})
KEY = re.compile(rf"(?<![\w./*\\-])(?:{SECTIONS})(?:\.[\w*]+)+")
FILE = re.compile(r".*\.(py|jl|j2|csv|png|json|npz|vtu|md)")


def texts(node):
    """Yield each string but the docstrings, with * for what an f-string fills in."""
    if isinstance(node, ast.JoinedStr):
        yield node.lineno, "".join(part.value if isinstance(part, ast.Constant) else "*" for part in node.values)
        for part in node.values:
            yield from texts(part.value) if isinstance(part, ast.FormattedValue) else ()
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.lineno, node.value
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from texts(child)


def fits(parts, key):
    if len(parts) <= len(key) and all(
        own == "*" or fnmatchcase(own, part) for part, own in zip(parts, key, strict=False)
    ):
        return True
    return fnmatchcase(".".join(key), ".".join(parts))


def exists(literal):
    """Return whether the literal is a key, a group of keys, or a pattern that fits one."""
    pattern = f"{literal}*" if literal in STARTS.split() else literal.replace("PHASE", "*")
    return any(fits(pattern.split("."), key) for key in KNOWN)


def unknown_keys(source):
    found = [(line, key) for line, text in texts(ast.parse(source)) for key in KEY.findall(text)]
    return [(line, key) for line, key in found if not FILE.fullmatch(key) and not exists(key)]


def test_every_key_that_the_package_names_exists():
    sources = sorted(PACKAGE.rglob("*.py"))
    assert not [f"{path}:{line}: {key}" for path in sources for line, key in unknown_keys(path.read_text("utf-8"))]


@pytest.mark.parametrize(
    "source",
    [
        'get("rock.porostiy")',
        'f"wells.{name}.bhp_limt"',
        'fix = "Give `initial.presure`."',
        'pattern = "fluid.*.viscocity"',
    ],
)
def test_a_misspelt_key_is_found(source):
    assert len(unknown_keys(source)) == 1
