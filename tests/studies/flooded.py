"""Small valid runs to study."""

from jutulgpt.interfaces import api
from tests.conftest import ROOT

ROW = ROOT / "examples" / "buckley_leverett.yaml"


def flooded_row(out, cells=10, values=None, engine="opm"):
    """The Buckley-Leverett example, well past breakthrough."""
    small = {"grid.cells": f"{cells},1,1", "wells.PROD.cell": f"{cells},1", "schedule.duration": "3000 day"}
    (run,) = api.run(ROW, set=small | (values or {}), engine=engine, out=out)
    return run
