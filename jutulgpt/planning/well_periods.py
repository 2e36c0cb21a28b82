"""What was stated about each well in each period, found from the most particular key to the most general."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from jutulgpt.errors import UnclearError
from jutulgpt.ledger.findings import warning
from jutulgpt.ledger.keys import Key
from jutulgpt.planning.model import Model
from jutulgpt.planning.patterns import Site
from jutulgpt.planning.periods import PERIODS
from jutulgpt.planning.worksheet import Values, Worksheet
from jutulgpt.spec.controls import LIMITS, Kind

PHASE_RATES = ("oil_rate", "water_rate", "gas_rate", "liquid_rate")
RATES = ("rate", "mass_rate", "total_rate", "total_mass_rate", "pore_volume_rate", *PHASE_RATES)
AMOUNTS = (*RATES, "reservoir_rate", "bhp", "thp")
OPTIONS = ("phase", *LIMITS, "uptime", "composition", "temperature")


@dataclass(frozen=True)
class WellPeriod:
    """One well in one period, with the stated keys that hold for it."""

    name: str
    period: str
    prefix: str
    """The prefix of its keys in the spec, which in the first period is the well's own."""
    levels: list[str]
    """The prefixes under which something can be stated for it, from the most particular to the most general."""
    kind: Kind
    kind_key: str | None
    is_shut: bool = False
    control_key: str | None = None
    amount_keys: list[str] = field(default_factory=list)
    """The keys that state its rate, or its pressure."""
    option_keys: dict[str, str] = field(default_factory=dict)
    is_led: bool = False
    """Whether a group's target sets its rate from the start."""

    @property
    def is_first(self) -> bool:
        return self.prefix.startswith("wells.")

    @property
    def lacks_amount(self) -> bool:
        """Whether it flows, but was given neither a rate nor a pressure."""
        return not self.is_shut and not self.amount_keys

    def key(self, name: str) -> str:
        return f"{self.prefix}.{name}"


def targets_and_limits(sheet: Worksheet, model: Model) -> None:
    """Where a well is given both a rate and a pressure, make one the target and the other its limit."""
    for key in sheet.ending_in("min_bhp", "max_bhp"):
        sheet.expand(key, f"{Key(key).owner}.bhp_limit", sheet.get(key), key)
    for pressure in [*sheet.ending_in("bhp"), *sheet.ending_in("thp")]:
        owner, name = Key(pressure).owner, Key(pressure).name
        targets = (*RATES, "reservoir_rate", *(["thp"] if name == "bhp" else []))
        rates, control = _stated_under(sheet, owner, targets), sheet.get(f"{owner}.control")
        if not rates or control == "shut" or owner.endswith(".condition") or not sheet.stated(pressure):
            continue
        demoted = rates[0] if control == name else pressure
        limit, both = f"{demoted}_limit", f"{sheet.cite(rates[0])} and {sheet.cite(pressure)} are both given"
        is_one_override = sheet.is_override(pressure) != sheet.is_override(rates[0])
        if is_one_override or sheet.stated(limit) or Key(demoted).name not in ("rate", "bhp", "thp"):
            key, rivals = (pressure, rates) if sheet.is_override(pressure) else (rates[0], [pressure])
            sheet.conflict(f"{both}. Keep one as the target.", key, [*rivals, f"{owner}.control"])
            return
        sheet.rename(demoted, limit)
        if not control:
            sheet.report(warning("well_limit", f"{both}, so the pressure is taken as a limit on the rate."))


def keys_of_each_well(sheet: Worksheet, model: Model) -> None:
    """Find the keys for every period before any control is derived, so that none is taken as stated for a later one."""
    model.well_periods = [
        _well_period(sheet, site, period, is_first=not position)
        for position, period in enumerate(model.periods or ["run"])
        for site in model.sites
    ]


def _stated_under(sheet: Values, prefix: str, names: Iterable[str]) -> list[str]:
    return list(filter(sheet.stated, (f"{prefix}.{name}" for name in names)))


def _well_period(sheet: Worksheet, site: Site, period: str, is_first: bool) -> WellPeriod:
    own, during = f"wells.{site.name}", f"{PERIODS}.{period}"
    kind_key = sheet.first([f"{during}.{own}", during], "kind")
    stated_kind = sheet.get(kind_key or "")
    kind = site.kind if stated_kind in (None, "shut") else stated_kind
    if kind_key and is_first and kind != site.kind:
        raise UnclearError(f"{sheet.cite(kind_key)} contradicts {site.name} being the first period's {site.kind}.")
    levels = [f"{during}.{own}", f"{during}.{kind}", during, *([own, kind] if kind == site.kind else [kind])]
    well = WellPeriod(site.name, period, own if is_first else f"{during}.{own}", levels, kind, kind_key)
    target = sheet.first(levels, "control", *AMOUNTS) or ""
    is_for_period = target.startswith(during)
    if stated_kind == "shut" and not is_for_period:
        return replace(well, is_shut=True, control_key=kind_key)
    control_key = target if target.endswith(".control") else None
    if control_key and sheet.get(control_key) == "shut":
        if is_for_period or not kind_key:
            return replace(well, is_shut=True, control_key=control_key)
        control_key = None
    amounts = _amount_keys(sheet, levels, control_key)
    options = _option_keys(sheet, levels)
    refuse_wrong_side(sheet, Key(options.get("bhp_limit", "")).owner, kind)
    return replace(well, control_key=control_key, amount_keys=amounts, option_keys=options)


def refuse_wrong_side(sheet: Values, prefix: str, kind: Kind) -> None:
    """Refuse a lowest pressure for an injector, and a highest for a producer."""
    if sheet.stated(key := f"{prefix}.{'min' if kind == 'injector' else 'max'}_bhp"):
        raise UnclearError(f"{sheet.cite(key)} fits no {kind}. An injector has a max_bhp, and a producer a min_bhp.")


def _amount_keys(sheet: Worksheet, levels: list[str], control_key: str | None) -> list[str]:
    """Return the most particular keys that state an amount of the kind that the control takes."""
    names = {"rate": RATES, None: AMOUNTS}.get(control := sheet.get(control_key or ""), (control,))
    if control_key:
        for key in _stated_under(sheet, Key(control_key).owner, (name for name in AMOUNTS if name not in names)):
            sheet.conflict(f"{sheet.cite(control_key)} has no use for {sheet.cite(key)}.", control_key, [key])
    return _stated_under(sheet, Key(sheet.first(levels, *names) or "").owner, names)


def _option_keys(sheet: Values, levels: list[str]) -> dict[str, str]:
    """Return the most particular key for each option. One that is stated to be none hides the more general ones."""
    options = {}
    for name in OPTIONS:
        reach = next((n for n, level in enumerate(levels) if f"{level}.{name}" in sheet.absent), len(levels))
        if found := sheet.first(levels[:reach], name):
            options[name] = found
    return options
