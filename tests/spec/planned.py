"""Plans from short text, for the tests of the spec."""

from pathlib import Path

import numpy as np

from jutulgpt.ledger.entries import by_key
from jutulgpt.ledger.origins import Quote
from jutulgpt.planning.planner import plan
from jutulgpt.spec.assignments import make_entry, parse_assignment

DAY, YEAR, BAR, MD = 86400.0, 365.25 * 86400, 1e5, 9.869232667e-16


def entries(text):
    """`key = value; key = value`, where a leading `--set` makes an override."""
    items = [item.strip() for item in text.split(";") if item.strip()]
    return [
        parse_assignment(item.removeprefix("--set "))
        if item.startswith("--set")
        else make_entry(*map(str.strip, item.split("=")), "user", Quote(item))
        for item in items
    ]


def planned(text="", base=Path()):
    return plan(entries(text), base)


def ledger(text=""):
    return by_key(planned(text).ledger)


def grdecl(unit="METRES", actnum="5*1 0 6*1", extra="PORO\n6*0.2 6*0.1 /\nPERMX\n6*100 6*10 /\n"):
    """3 × 2 × 2 cells of 10 × 20 × 5 from a depth of 1000, with the last column thrown down by 2."""
    coord = [f"{10 * i} {20 * j} 0 {10 * i} {20 * j} 2000" for j in range(3) for i in range(4)]
    throw = np.array([0, 0, 0, 0, 2, 2] * 4)
    zcorn = [" ".join(map(str, depth + throw)) for depth in (1000, 1005, 1005, 1010)]
    return (
        f"-- A faulted block\nSPECGRID\n3 2 2 1 F /\nGRIDUNIT\n'{unit}' /\nCOORD\n" + "\n".join(coord) + " /\n"
        "ZCORN -- top first\n" + "\n".join(zcorn) + f"\n/\nACTNUM\n{actnum} / the sixth is out\n{extra}"
    )
