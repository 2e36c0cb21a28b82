"""The cash flow against sums by hand and numpy-financial, and prices as they are typed."""

import numpy as np
import pandas
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jutulgpt.engines.result import WellHistory
from jutulgpt.errors import UnclearError, UsageError
from jutulgpt.interfaces import api
from jutulgpt.planning.terms import plan_terms
from jutulgpt.reporting.comparison import write_comparison
from jutulgpt.runs.economics import cash_flow, measure
from jutulgpt.runs.solved import Solved
from jutulgpt.runs.valuation_check import prices_fit
from jutulgpt.spec.values import format_value, parse_value
from tests.built_runs import entry, flood_case, flood_result, saved_run
from tests.commands import entry as entry_of
from tests.engines.small_deck import write as write_deck
from tests.spec.planned import YEAR, entries, ledger
from tests.studies.floods import TINY, solved

BARREL = 0.158987294928


def well(oil, water=None):
    """Cubic metres a year in each step. The well is shut where nothing flows."""
    rates = {"oil": -np.array(oil) / YEAR, "water": -np.array(water or [0] * len(oil)) / YEAR}
    control = ["rate" if volume else "shut" for volume in sum(rates.values())]
    return WellHistory(bhp=np.full(len(oil), 1e7), rates=rates, control=control)


def valued(terms, years=None, more=(), **wells):
    count = len(next(iter(wells.values())).control)
    times = YEAR * np.array(years or range(1, count + 1), dtype=float)
    result = flood_result(case := flood_case(), times=times, wells=wells, mean_pressure=np.full(count, 1e7))
    given_terms = entries("; ".join(f"economics.{term.strip()}" for term in terms.split(";")))
    return Solved.of(case, result, [*plan_terms(given_terms), *more])


@pytest.mark.parametrize(
    ("oil", "npv", "rate", "payback"),
    [([500, 400, 300, 100], 78.8197527, 0.1448884, 7 / 3), ([300, 200, 100], -486.8519910, -0.2530293, None)],
)
def test_npv_and_rate_of_return_are_those_of_numpy_financial(oil, npv, rate, payback):
    found = measure(valued("oil_price = $1/m3; capex = $1000; discounting = end year", P=well(oil)))
    assert (found["npv"], found["rate_of_return"]) == (pytest.approx(npv), pytest.approx(rate, abs=1e-6))
    assert found.get("payback_time") == (payback and pytest.approx(payback * YEAR))


def test_a_step_is_shared_between_the_years_that_it_spans_and_a_short_last_year_has_its_own_middle():
    found = measure(valued("oil_price = $1/m3", years=[1.5, 2.5], P=well([100, 40])))
    assert found["npv"] == pytest.approx(100 / 1.1**0.5 + 70 / 1.1**1.5 + 20 / 1.1**2.25)
    assert "payback_time" not in found and "rate_of_return" not in found


def test_cash_as_earned_follows_the_continuous_annuity():
    years = list(np.arange(1, 121) / 12)
    found = measure(valued("oil_price = $1/m3; discounting = as earned", years, P=well([100] * 120)))
    assert found["npv"] == pytest.approx(100 * (1 - 1.1**-10) / np.log(1.1), rel=1e-5)


def test_a_well_is_paid_for_when_it_opens_in_proportion_to_its_fraction():
    wells = {"OLD": well([9, 9, 9, 0]), "NEW": well([0, 0, 9, 0]), "NEVER": well([0, 0, 0, 0])}
    terms, more = "well_cost = $100; well_opex = $4/year; opex = $10/year", [entry("wells.OLD.fraction", 0.25)]
    cash = cash_flow(valued(f"{terms}; abandonment_cost = $7", more=more, **wells))
    assert cash.dollars()["capital"] == pytest.approx([25, 0, 100, 7, 0])
    assert cash.dollars()["operating cost"] == pytest.approx([0, 11, 11, 15, 0])
    sunk = measure(valued("well_cost = $100; first_wells_paid = yes", **wells))
    assert sunk["npv"] == pytest.approx(-100 / 1.1**2)


def test_what_comes_before_the_valuation_is_sunk_and_capital_is_paid_then():
    terms = "oil_price = $1/m3; capex = $50; well_cost = $30; discounting = end year; valuation_time = 2 years"
    found = measure(valued(terms, OLD=well([900, 900, 200, 100]), NEW=well([0, 0, 0, 10])))
    assert found["npv"] == pytest.approx(-50 + (200 - 30) / 1.1 + 110 / 1.1**2)


def test_a_valuation_date_that_the_run_cannot_place_is_an_error():
    [finding] = prices_fit(valued("oil_price = $1/m3; valuation_date = 2030-01-01", P=well([9, 9])))
    assert finding.severity == "error" and "not within the run" in finding.message


def test_an_event_is_paid_for_when_it_happens_and_not_if_it_never_does():
    times = {"acid": 2 * YEAR, "late": 9 * YEAR}
    more = [entry(f"events.{name}.at", time, "s") for name, time in times.items()]
    more += [entry(f"events.{name}.cost", 40.0, "USD") for name in (*times, "unfired")]
    cash = cash_flow(valued("oil_price = $1/m3", more=more, P=well([9, 9, 9])))
    assert cash.dollars()["capital"] == pytest.approx([0, 0, 40, 0])


def test_royalty_comes_off_revenue_and_tax_waits_until_the_losses_are_made_good():
    terms = "oil_price = $1/m3; water_cost = $2/m3; capex = $1000; royalty = 20 %; tax_rate = 50 %"
    account = cash_flow(valued(terms, P=well([1000, 1000, 100, 500], [0, 50, 140, 0]))).dollars()
    assert account["tax"] == pytest.approx([0, 0, 250, 0, 100])
    assert account["net cash"] == pytest.approx([-1000, 800, 450, -200, 300])


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.tuples(st.floats(0.01, 3), st.integers(0, 1000)), min_size=1, max_size=12))
def test_without_discounting_the_value_is_the_sum_however_the_steps_fall(steps):
    lengths, rates = zip(*steps, strict=True)
    terms = "oil_price = $3/m3; oil_cost = $1/m3; capex = $500; discount_rate = 0"
    found = measure(valued(terms, list(np.cumsum(lengths)), P=well(list(rates))))
    assert found["npv"] == pytest.approx(2 * np.dot(lengths, rates) - 500, abs=1e-6) == found["net_cash"]


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("oil_price", "$70/bbl", 70 / BARREL),
        ("oil_price", "65 dollars a barrel", 65 / BARREL),
        ("oil_price", "US$ 400 per Sm3", 400),
        ("gas_price", "3.5 USD/Mscf", 3.5 / 28.316846592),
        ("gas_price", "$3.50/Mcf", 3.5 / 28.316846592),
        ("co2_price", "$85/ton", 0.085),
        ("heat_price", "$9 per MMBtu", 9 / 1.05505585262e9),
        ("heat_price", "40 $/MWh", 40 / 3.6e9),
        ("capex", "8 MM$", 8e6),
        ("capex", "$1.2 billion", 1.2e9),
        ("capex", "$5,000,000", 5e6),
        ("capex", "14 million usd", 14e6),
        ("well_cost", "$6.2M per well", 6.2e6),
        ("well_cost", "$900k", 9e5),
        ("well_opex", "$1,500/well/month", 18000 / YEAR),
        ("opex", "2 MM$/yr", 2e6 / YEAR),
        ("discount_rate", "10 % per year", 0.1),
    ],
)
def test_prices_as_they_are_typed_and_as_they_are_stored(key, text, value):
    found, unit = parse_value(f"economics.{key}", text)
    assert found == pytest.approx(value)
    assert parse_value(f"economics.{key}", format_value(f"economics.{key}", found, unit))[0] == found


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("oil_price = 70", "no unit"),
        ("oil_price = $70", "USD/bbl"),
        ("capex = 40", "no unit"),
        ("capex = 8 M$", "thousand to some"),
        ("capex = $5MM per well", "not a known unit"),
        ("heat_price = 42 €/MWh", "not in dollars"),
        ("gas_price = 3,500 $/Mscf", "ambiguous"),
        ("discount_rate = 8 %", "needs a price or a cost"),
        ("discount_rate = 10", "percentage"),
    ],
)
def test_an_unclear_amount_is_refused(text, cause):
    with pytest.raises(UnclearError, match=cause):
        plan_terms(entries(f"economics.{text}"))


def test_what_is_left_out_is_marked_as_assumed():
    known = ledger("fluid.system = water_gas; economics.gas_price = $3/Mscf")
    assumed = {key: item.value for key, item in known.items() if "economics" in key and item.source == "assumed"}
    assert assumed["economics.gas_injection_cost"] == known["economics.gas_price"].value
    assert (assumed["economics.discount_rate"], assumed["economics.capex"]) == (0.1, 0)
    assert "economics.oil_price" not in assumed


@pytest.mark.parametrize(
    ("terms", "said"),
    [
        ("oil_price = $70/bbl", []),
        ("oil_price = $70/bbl; heat_price = $40/MWh", ["`economics.heat_price` has no effect"]),
        ("water_cost = $3/bbl", ["only the costs"]),
        ("oil_price = $1/m3; water_cost = $1/m3", ["Year 1 is the last"]),
    ],
)
def test_prices_that_do_not_fit_the_run_are_named(terms, said):
    found = list(prices_fit(valued(terms, P=well([100, 10], [10, 100]))))
    assert len(found) == len(said) and all(words in one.message for one, words in zip(found, said, strict=True))


@pytest.mark.opm
def test_a_decks_value_is_that_of_its_wells_csv_and_lasts_through_a_change(tmp_path):
    prices = {"economics.oil_price": "$70/bbl", "economics.water_injection_cost": "$2/bbl"}
    (run,) = api.run(write_deck(tmp_path), set=prices, out=tmp_path / "runs", engine="opm")
    table = pandas.read_csv(run.folder / "wells.csv")
    daily = (70 * table["oil production rate (m3/day)"] - 2 * table["water injection rate (m3/day)"]) / BARREL
    daily = daily.groupby(table["time (day)"]).sum()
    days = np.append(0, daily.index)
    assert days[-1] < 365
    by_hand = daily @ np.diff(days) / 1.1 ** (days[-1] / 2 / 365.25)
    assert run.header.metrics["npv"] == pytest.approx(by_hand, rel=1e-6)
    assert pandas.read_csv(run.folder / "economics.csv")["present value (USD)"].sum() == pytest.approx(by_hand)
    assert "NPV" in run.as_json()["answer"] and entry_of(run, "economics.discount_rate").source == "assumed"
    (dearer,) = api.run(run, set={"economics.oil_price": "x2"}, out=tmp_path / "runs", engine="opm")
    assert dearer.header.metrics["revenue"] == pytest.approx(2 * run.header.metrics["revenue"])
    members = api.ensemble(run, vary=["economics.oil_price=$35, $140/bbl"]).members
    assert members[1].metrics["npv"] == pytest.approx(dearer.header.metrics["npv"])


@pytest.mark.opm
def test_optimize_raises_the_runs_own_npv(tmp_path):
    start = solved(TINY | {"economics.oil_price": "$60/bbl", "economics.capex": "$1MM"}, tmp_path)
    found = api.optimize(start, controls=["wells.INJ.rate"], max_runs=4)
    assert found.before == pytest.approx(start.header.metrics["npv"])
    assert found.before < found.after == pytest.approx(api.open_run(found.optimised_run).header.metrics["npv"])
    with pytest.raises(UsageError, match="amount for a volume"):
        api.optimize(start, prices=["oil=70"])


def test_a_comparison_ranks_the_valid_runs_by_their_value(tmp_path):
    values = {"low": (1e6, "valid"), "high": (3.5e6, "valid"), "wrong": (9e6, "invalid")}
    runs = [
        saved_run(tmp_path / label, label=label, verdict=verdict, metrics={"npv": npv})
        for label, (npv, verdict) in values.items()
    ]
    assert "of high: $3.5 million, which is $2.5 million more than low." in write_comparison(runs, tmp_path).read_text()
