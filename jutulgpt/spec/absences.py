"""What it means that a key has no value. Absences that are not listed here do not affect the model."""

from jutulgpt.spec.keys import generic

_CONTROL = {"bhp_limit": "no pressure limit was asked for", "rate_limit": "no rate limit was asked for"}
_CURVES = {
    "entry_pressure": "no Brooks-Corey capillary pressure: none was asked for",
    "trapped_saturation": "no hysteresis: drainage curves hold in both directions",
}
_REASONS = {
    "rock.heterogeneity": "no random variation within a layer was asked for",
    "initial.contact_depth": "no fluid contact inside the model",
    "regions.*.porosity": "as the rock around the region",
    "regions.*.permeability": "as the rock around the region",
    "regions.*.curves": "as the rock around the region",
    **{f"{prefix}.{name}": why for prefix in ("curves", "regions.*.curves") for name, why in _CURVES.items()},
    **{f"{well}.{name}": why for well in ("wells.*", "schedule.periods.*.wells.*") for name, why in _CONTROL.items()},
}


def absence(key: str) -> str | None:
    return _REASONS.get(generic(key))
