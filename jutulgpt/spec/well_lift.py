"""The lift table that each of a spec's wells has as a producer and as an injector."""

from jutulgpt.errors import UnclearError, UsageError
from jutulgpt.spec.arrays import Arrays
from jutulgpt.spec.controls import Control, Kind
from jutulgpt.spec.events import EventSchedule
from jutulgpt.spec.files import copy_name
from jutulgpt.spec.lift import LiftTable, read_lift_tables
from jutulgpt.spec.model import Spec
from jutulgpt.units.constants import BAR


def well_tables(spec: Spec, arrays: Arrays, schedule: EventSchedule) -> dict[tuple[str, Kind], LiftTable]:
    """Return the tables by well and kind, or raise UnclearError for a tubing-head pressure that none covers."""
    tables: dict[tuple[str, Kind], LiftTable] = {}
    read: dict[str, list[LiftTable]] = {}
    for name, well in spec.wells.items():
        if not well.lift_table:
            continue
        try:
            if (copy := copy_name(well.lift_table)) not in read:
                read[copy] = read_lift_tables(arrays.inputs[copy])
        except UsageError as fault:
            raise UsageError(f"`wells.{name}.lift_table` ({well.lift_table.file}): {fault}") from None
        own = {table.kind or well.kind: table for table in read[copy]}
        controls = [event.control for event in schedule.control_events if event.well == name]
        kinds = [each.kind for each in controls if each.kind in own and holds_for(own[each.kind], each)]
        if not kinds:
            raise UnclearError(f"`wells.{name}.lift_table` has no table for what {name} produces or injects.")
        tables |= {(name, kind): own[kind] for kind in kinds}
    for event in schedule.control_events:
        _require_fit(event.well, event.control, tables.get((event.well, event.control.kind)))
    return tables


def holds_for(table: LiftTable, control: Control) -> bool:
    """Return whether the table's rate is one that the well has on this control."""
    if control.kind == "producer":
        return table.flow != "WAT"
    return table.flow == control.phase[:3].upper() and table.water.size == table.gas.size == 1


def _require_fit(well: str, control: Control, table: LiftTable | None) -> None:
    pressure = control.thp if control.control == "thp" else control.thp_limit
    if pressure is None or control.control == "shut":
        return
    if table is None or not holds_for(table, control):
        needed = f"the {control.phase} injection rate" if control.kind == "injector" else "the oil, liquid or gas rate"
        raise UnclearError(
            f"Well {well} has a tubing-head pressure as {control.kind}, so it needs `wells.{well}.lift_table`, with "
            f"bottom-hole pressures by {needed}."
        )
    if not table.thp[0] * (1 - 1e-6) <= pressure <= table.thp[-1] * (1 + 1e-6):
        raise UnclearError(
            f"Well {well} has a tubing-head pressure of {pressure / BAR:.4g} bar, but its lift table covers "
            f"{table.thp[0] / BAR:.4g} to {table.thp[-1] / BAR:.4g} bar. Extend the table."
        )
