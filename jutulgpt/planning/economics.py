"""The prices and costs that were left open. Each counts as nothing, and the ledger says so."""

from collections.abc import Collection

from jutulgpt.errors import UnclearError
from jutulgpt.ledger.keys import Key
from jutulgpt.planning.dates import time_of
from jutulgpt.planning.model import Model
from jutulgpt.planning.periods import DURATION
from jutulgpt.planning.rules import Assumes
from jutulgpt.planning.worksheet import Worksheet
from jutulgpt.spec.keys import keys_in

_BY_PHASE = {
    "oil": ("oil_price", "oil_cost"),
    "gas": ("gas_price", "gas_cost"),
    "water": ("water_cost", "water_injection_cost"),
    "co2": ("co2_price", "co2_cost"),
    "heat": ("heat_price",),
}
_ALWAYS = ("capex", "well_cost", "opex", "royalty", "tax_rate")
_VALUED_FROM = ("valuation_date", "valuation_time")
_NOT_COUNTED = "it was not given, so it is not counted"


@Assumes("economics.gas_injection_cost", described_by=["economics.gas_price"])
def prices_and_costs(sheet: Worksheet, model: Model) -> None:
    """Accept the question, and complete the economics where any were stated."""
    sheet.accept("question")
    flowing: list[str] = list(model.phases)
    if model.system == "co2_brine":
        flowing = ["water", "co2"]
    if model.system == "geothermal":
        flowing.append("heat")
    complete_economics(sheet, flowing)
    for key in filter(sheet.stated, sheet.ending_in("cost")):
        if not sheet.mentions("economics"):
            raise UnclearError(f"{sheet.cite(key)} needs prices, such as `economics.oil_price`: $70/bbl.")
        sheet.accept(key)
    if start := sheet.first(["economics"], *_VALUED_FROM):
        time = time_of(sheet, sheet.get(start), sheet.cite(start)) if start.endswith("date") else sheet.get(start)
        if time >= sheet.value(DURATION):
            raise UnclearError(f"{sheet.cite(start)} is not before the end of the run, {sheet.cite(DURATION)}.")


def complete_economics(sheet: Worksheet, flowing: Collection[str]) -> None:
    """Enter the stated economics, with what is assumed of the rest for the phases, CO2 or heat that can flow."""
    if not sheet.mentions("economics"):
        return
    stated = list(filter(sheet.stated, sheet.under("economics")))
    amounts = [f"economics.{name}" for name, key in keys_in("economics").items() if "USD" in key.unit]
    if not set(stated) & set(amounts):
        raise UnclearError(f"{sheet.cite(stated[0])} needs a price or a cost, such as `economics.oil_price`: $70/bbl.")
    sheet.accept(*stated)
    date, time = (f"economics.{name}" for name in _VALUED_FROM)
    if sheet.stated(date) and sheet.stated(time):
        raise UnclearError(f"{sheet.cite(date)} and {sheet.cite(time)} are both given. Keep one.")
    for name in (*(name for what in flowing for name in _BY_PHASE[what]), *_ALWAYS):
        sheet.assume(f"economics.{name}", 0.0, _NOT_COUNTED)
    is_other_gas = any(Key(key).section != "fluid" for key in sheet.ending_in("composition"))
    if "gas" in flowing and (is_other_gas or sheet.get("economics.co2_price") or sheet.get("economics.co2_cost")):
        sheet.assume("economics.gas_injection_cost", 0.0, _NOT_COUNTED)
    elif "gas" in flowing:
        reason = "gas that is injected is bought, or is not sold, at the gas price"
        sheet.assume("economics.gas_injection_cost", sheet.value("economics.gas_price") or 0.0, reason)
    if sheet.value("economics.well_cost"):
        sheet.assume("economics.first_wells_paid", False, "every well is new")
    sheet.assume("economics.discount_rate", 0.1, "the rate at which reserves are usually reported")
    sheet.assume("economics.discounting", "mid_year", "cash comes in all through the year")
