"""The tables of fluids and of curves that a spec names as files."""

from jutulgpt.formats.fluid_tables import EXAMPLES, TableKind, read_fluid_table
from jutulgpt.ledger.findings import warning
from jutulgpt.planning.conflicts import ImpossibleError
from jutulgpt.planning.model import Model
from jutulgpt.planning.worksheet import Worksheet
from jutulgpt.spec.fields import BOUNDS
from jutulgpt.spec.keys import lookup

_TABLES: dict[str, TableKind] = {
    "fluid.oil.pvt": "oil",
    "fluid.gas.pvt": "gas",
    "curves.table": "water_curves",
    "curves.gas_table": "gas_curves",
}


def tables_from_files(sheet: Worksheet, model: Model) -> None:
    """State each column of a table's file as if it had been written in the spec."""
    for table, kind in _TABLES.items():
        if not (path := model.files.get(file_key := f"{table}.file")):
            continue
        columns, unread = read_fluid_table(path, kind)
        if unread:
            message = f"In {path.name}, nothing reads the column headed {', '.join(map(repr, unread)):.200}."
            sheet.report(warning("unread_column", message, f"If it matters, use headings as in `{EXAMPLES[kind]}`."))
        for name, column in columns.items():
            key = f"{table}.{name}"
            sheet.derive(key, column, f"a column of {file_key}", file_key)
            low, high, words = BOUNDS[lookup(key).bounds]
            if not low <= min(column) <= max(column) <= high:
                fix = "Put % in the heading of a column of percentages." if high <= 1 < max(column) else None
                raise ImpossibleError(f"In {path.name}, {sheet.cite(key)} is impossible: it must be {words}.", fix)
