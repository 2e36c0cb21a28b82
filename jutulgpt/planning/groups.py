"""Groups of wells, their targets, and the wells that follow those."""

from dataclasses import replace

from jutulgpt.errors import UnclearError
from jutulgpt.ledger.keys import Key
from jutulgpt.planning.conditions import refuse_missing_quantity
from jutulgpt.planning.model import Model
from jutulgpt.planning.well_periods import WellPeriod
from jutulgpt.planning.worksheet import Values, Worksheet
from jutulgpt.spec.events import FIELD
from jutulgpt.spec.groups import INJECTION_TARGETS, PRODUCTION_TARGETS
from jutulgpt.spec.selection import named_wells


def first_kinds(model: Model) -> dict[str, str]:
    """Return what each well starts as."""
    return {site.name: site.kind for site in model.sites}


def members(sheet: Values, model: Model) -> dict[str, list[str]]:
    """Return the wells of each group, the field among them."""
    kinds, groups = first_kinds(model), {}
    for name in sheet.names("groups"):
        key = f"groups.{name}.wells"
        if (name == FIELD) == sheet.stated(key):
            need = "cannot be given: the field has all wells" if name == FIELD else "is not given. List the wells"
            raise UnclearError(f"`{key}` {need}.")
        if name != FIELD:
            groups[name] = named_wells(key, sheet.get(key), kinds, {})
    return groups | {FIELD: list(kinds)}


def group_targets(sheet: Worksheet, model: Model) -> None:
    """Enter the groups, and mark the wells whose rates their targets set from the start."""
    if not sheet.mentions("groups"):
        return
    groups = members(sheet, model)
    _refuse_overlaps(groups)
    led: set[tuple[str, str]] = set()
    injected: dict[str, str] = {}
    for name, wells in groups.items():
        prefix = f"groups.{name}"
        sheet.accept(f"{prefix}.wells")
        if sheet.stated(key := f"{prefix}.gas_injection_mass_rate") and "gas" in model.phases:
            _derive_from_mass(sheet, model, key)
        stated = enter_targets(sheet, model, prefix)
        for kind, names in (("producer", PRODUCTION_TARGETS), ("injector", INJECTION_TARGETS)):
            if set(stated) & set(names):
                led |= {(well, kind) for well in wells}
        injected |= dict.fromkeys(wells if set(stated) & set(INJECTION_TARGETS) else (), prefix)
    for place, well in enumerate(model.well_periods):
        if (well.name, well.kind) in led:
            model.well_periods[place] = replace(well, is_led=True)
        if well.kind == "injector" and well.name in injected and well.lacks_amount and "phase" not in well.option_keys:
            _derive_fluid(sheet, model, well, injected[well.name])


def _derive_fluid(sheet: Worksheet, model: Model, well: WellPeriod, group: str) -> None:
    """Let an injector that is given no fluid inject the one that its group's target is of."""
    keys = [key for name in INJECTION_TARGETS if sheet.stated(key := f"{group}.{name}")]
    if len(keys) == 1 and keys[0].endswith("_injection_rate"):
        sheet.derive(well.key("phase"), Key(keys[0]).name.partition("_")[0], f"what {keys[0]} is of", using=keys)
    elif {"oil", "gas"} <= set(model.phases) and keys != [f"{group}.voidage_replacement"]:
        raise UnclearError(f"{well.name} may inject water or gas for {sheet.cite(keys[-1])}. Give its `phase`.")


def _refuse_overlaps(groups: dict[str, list[str]]) -> None:
    taken = {well.lower(): f"the well {well}" for well in groups[FIELD]}
    homes: dict[str, str] = {}
    for name, wells in groups.items():
        if (other := taken.setdefault(name.lower(), name)) != name:
            raise UnclearError(f"The group {name} has the name of {other}. Rename one of them.")
        for well in wells if name != FIELD else ():
            if (home := homes.setdefault(well, name)) != name:
                raise UnclearError(f"{well} is in the groups {home} and {name}. A well can be in one.")


def _derive_from_mass(sheet: Worksheet, model: Model, key: str) -> None:
    if model.system == "compositional":
        raise UnclearError(f"{sheet.cite(key)} needs a gas of one composition. Give a surface volume.")
    density = "fluid.gas.surface_density"
    rate = sheet.get(key) / model.fluid.phases["gas"].surface_density
    sheet.derive(key.replace("_mass_rate", "_rate"), rate, f"{key} / {density}", key, using=[density])


def enter_targets(sheet: Worksheet, model: Model, prefix: str) -> list[str]:
    """Enter the targets that are stated under the prefix, and return their names."""
    stated = [name for name in (*PRODUCTION_TARGETS, *INJECTION_TARGETS) if sheet.stated(f"{prefix}.{name}")]
    for name in stated:
        refuse_missing_quantity(sheet, model, f"{prefix}.{name}", name.replace("_injection", ""))
        sheet.accept(f"{prefix}.{name}")
    first, *others = [f"{prefix}.{name}" for name in stated if name in PRODUCTION_TARGETS] or [""]
    if others:
        sheet.conflict(f"{sheet.cite(first)} and {sheet.cite(others[0])} are both given. Keep one.", first, others)
    return stated
