"""What was stated about each well in each period, found from the most particular key to the most general."""

from dataclasses import dataclass

from jutulgpt.errors import UnclearError
from jutulgpt.ledger.findings import warning
from jutulgpt.planning.draft import ConflictError, Draft
from jutulgpt.planning.patterns import Site
from jutulgpt.planning.periods import PERIODS
from jutulgpt.spec.model import Kind

RATES = ("rate", "mass_rate", "total_rate", "total_mass_rate", "pore_volume_rate")
OPTIONS = ("phase", "rate_limit", "bhp_limit", "temperature")


@dataclass(frozen=True)
class Duty:
    """One well in one period."""

    well: str
    period: str
    prefix: str
    """Of its keys in the spec: the well's own in the first period."""
    kind: Kind
    kind_key: str | None
    is_shut: bool
    control_key: str | None
    amount_keys: list[str]
    """The keys that state its rate, or its pressure."""
    option_keys: dict[str, str]

    def key(self, name: str) -> str:
        return f"{self.prefix}.{name}"


def find_duties(draft: Draft, sites: list[Site], periods: list[str]) -> list[Duty]:
    """Only reads, so that what the first period settles is not taken as stated for the later ones."""
    _make_limits(draft)
    return [
        _duty(draft, site, period, is_first=not position)
        for position, period in enumerate(periods or ["run"])
        for site in sites
    ]


def _make_limits(draft: Draft) -> None:
    """Of a rate and a pressure for one well, one is the target and the other its limit."""
    for pressure in [key for key in draft.given if key.endswith(".bhp") and draft.stated(key)]:
        owner = pressure.removesuffix(".bhp")
        rates = [key for name in RATES if draft.stated(key := f"{owner}.{name}")]
        if not rates or (control := draft.peek(f"{owner}.control")) == "shut":
            continue
        demoted = rates[0] if control == "bhp" else pressure
        limit, both = f"{demoted}_limit", f"{draft.cite(rates[0])} and {draft.cite(pressure)} are both given"
        is_overridden = [draft.is_override(key) for key in (pressure, rates[0])]
        if sum(is_overridden) == 1 or draft.stated(limit) or not demoted.endswith((".rate", ".bhp")):
            key, rivals = (pressure, rates) if is_overridden[0] else (rates[0], [pressure])
            raise ConflictError(f"{both}. Keep one as the target.", key, [*rivals, f"{owner}.control"])
        draft.given[limit] = draft.given.pop(demoted).model_copy(update={"key": limit})
        if not control:
            draft.findings.append(warning("well_limit", f"{both}, so the pressure is taken as a limit on the rate."))


def _duty(draft: Draft, site: Site, period: str, is_first: bool) -> Duty:
    well, during = f"wells.{site.name}", f"{PERIODS}.{period}"
    kind_key = draft.first([f"{during}.{well}", during], "kind")
    kind = site.kind if draft.peek(kind_key or "") in (None, "shut") else draft.peek(kind_key or "")
    if is_first and kind != site.kind:
        raise UnclearError(
            f"{draft.cite(kind_key or '')} contradicts {site.name} being the first period's {site.kind}."
        )
    prefix = well if is_first else f"{during}.{well}"
    levels = [f"{during}.{well}", f"{during}.{kind}", *[well] * (kind == site.kind), kind]
    target = draft.first(levels, "control", *RATES, "bhp") or ""
    is_own = target.startswith(during)
    if draft.peek(kind_key or "") == "shut" and not is_own:
        return Duty(site.name, period, prefix, kind, kind_key, True, kind_key, [], {})
    control_key = target if target.endswith(".control") else None
    if control_key and draft.peek(control_key) == "shut":
        if is_own or not kind_key:
            return Duty(site.name, period, prefix, kind, kind_key, True, control_key, [], {})
        control_key = None
    names = {"rate": RATES, "bhp": ("bhp",), None: (*RATES, "bhp")}[draft.peek(control_key or "")]
    level = (draft.first(levels, *names) or "").rpartition(".")[0]
    amounts = [key for name in names if draft.stated(key := f"{level}.{name}")]
    for key in (f"{target.rpartition('.')[0]}.{name}" for name in (*RATES, "bhp") if name not in names):
        if control_key and draft.stated(key):
            raise ConflictError(f"{draft.cite(control_key)} has no use for {draft.cite(key)}.", control_key, [key])
    options = {}
    for name in OPTIONS:
        # A limit that is stated to be none hides the more general ones.
        reach = next((n for n, level in enumerate(levels) if f"{level}.{name}" in draft.absent), len(levels))
        if found := draft.first(levels[:reach], name):
            options[name] = found
    return Duty(site.name, period, prefix, kind, kind_key, False, control_key, amounts, options)
