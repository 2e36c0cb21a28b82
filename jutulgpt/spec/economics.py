"""The prices and costs at which a run is valued. They change nothing in the simulation."""

import re
from typing import Any, Literal

from jutulgpt.spec.fields import Part, about
from jutulgpt.spec.money import in_dollars
from jutulgpt.spec.ranges import Range, between, times
from jutulgpt.units.registry import to_si

Discounting = Literal["mid_year", "end_year", "as_earned"]
_MARKETS = times(0.6, 1.4, "weak to strong markets")


def _amount(unit: str, shown_in: str, label: str, description: str, **more: Any) -> Any:
    return about(unit, description, "not_negative", label=label, shown_in=shown_in, **more)


def _cost(label: str, description: str, shown_in: str, usual: float) -> Any:
    """Return the field of a cost for each cubic metre. Where it is left out, `impact` tries the usual amount."""
    plausible = [Range("a usual cost", lambda *_: [to_si(usual, shown_in)]).if_absent(), _MARKETS]
    return _amount("USD/m^3", shown_in, label, description, plausible=plausible)


class Economics(Part):
    oil_price: float | None = _amount("USD/m^3", "USD/bbl", "oil price", "Price of the oil that is produced.")
    gas_price: float | None = _amount("USD/m^3", "USD/Mscf", "gas price", "Price of the gas that is produced.")
    co2_price: float | None = _amount("USD/kg", "USD/t", "price for stored CO2", "Income from CO2 that stays stored.")
    heat_price: float | None = _amount("USD/J", "USD/MWh", "heat price", "Price of the heat that is produced.")
    oil_cost: float | None = _cost("cost of lifting oil", "Operating cost of produced oil.", "USD/bbl", 10.0)
    gas_cost: float | None = _cost("cost of handling gas", "Operating cost of produced gas.", "USD/Mscf", 0.5)
    water_cost: float | None = _cost("cost of handling water", "Cost of handling produced water.", "USD/bbl", 3.0)
    water_injection_cost: float | None = _cost("cost of injecting water", "Cost of injected water.", "USD/bbl", 1.5)
    gas_injection_cost: float | None = _cost(
        "cost of injecting gas", "Cost of injected gas, with its purchase.", "USD/Mscf", 3.0
    )
    co2_cost: float | None = _amount("USD/kg", "USD/t", "cost of injecting CO2", "Cost of the CO2 that is injected.")
    capex: float | None = _amount("USD", "MMUSD", "capital cost", "Capital cost at the start, besides the wells'.")
    well_cost: float | None = _amount("USD", "MMUSD", "capital cost per well", "Paid when each well first opens.")
    first_wells_paid: bool | None = about("", "Whether the wells that are open from the start are already paid for.")
    opex: float | None = _amount("USD/s", "MMUSD/year", "fixed operating cost", "Paid until the last well closes.")
    well_opex: float | None = _amount(
        "USD/s", "kUSD/year", "operating cost per well", "Paid from each well's first opening to its last closing."
    )
    abandonment_cost: float | None = _amount("USD", "MMUSD", "cost of abandonment", "Paid when the last well closes.")
    royalty: float | None = about(
        "1",
        "Share of the revenue that is paid as royalty.",
        "fraction",
        label="royalty",
        shown_in="%",
        plausible=between("usual leases", 0.125, 0.25),
    )
    tax_rate: float | None = about(
        "1",
        "Tax on each year's net cash, with losses carried forward.",
        "fraction",
        label="tax rate",
        shown_in="%",
        plausible=between("usual company taxes", 0.2, 0.4),
    )
    discount_rate: float = about(
        "1",
        "Discount rate for a year.",
        "saturation",
        label="yearly discount rate",
        shown_in="%",
        plausible=between("utilities to risky ventures", 0.05, 0.15),
    )
    valuation_date: str | None = about("", "The date to which cash is discounted. What comes before it is not counted.")
    valuation_time: float | None = about(
        "s", "The same as a time from the start of the run.", "not_negative", label="time of valuation"
    )
    discounting: Discounting = about("", "When in each year its operating cash counts as received.")


def plain_amount(key: str, text: str) -> str:
    """Return the text of an `economics` key as a number and a unit, without the words that the key implies."""
    if key.endswith(("well_cost", "well_opex")):
        text = re.sub(r"\s*(?:/|\bper\b|\ba\b)\s*well\b|\s+(?:each|apiece)$", "", text, flags=re.IGNORECASE)
    if key.endswith("discount_rate"):
        text = re.sub(r"\s*(?:(?:/|\bper\b|\ba\b)\s*(?:year|yr|y|annum)|p\.?a\.?)$", "", text, flags=re.IGNORECASE)
    return in_dollars(text)
