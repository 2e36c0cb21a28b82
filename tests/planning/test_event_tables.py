from datetime import datetime

import openpyxl
import pytest

from jutulgpt.errors import UnclearError, UsageError
from jutulgpt.spec.timeline import timeline
from tests.spec.planned import BAR, DAY, planned

FLOOD = "grid.cells = 3, 3, 1; injector.rate = 100 m3/d; schedule.start_date = 2024-01-01;"
EVENTS = FLOOD + "producer.bhp = 170 bar; schedule.duration = 3 years; events = table"
HISTORY = FLOOD + "history = table"


def write(folder, content):
    if isinstance(content, list):
        book = openpyxl.Workbook()
        book.active.append(["Notes come first"])
        sheet = book.create_sheet("Plan")
        for row in content:
            sheet.append(row)
        book.save(folder / "table")
    else:
        (folder / "table").write_bytes(content if isinstance(content, bytes) else content.encode())


@pytest.mark.parametrize(
    "content",
    [
        "date,well,action,rate (m3/day),bhp (bar)\n2024-03-15,PROD,change,,160.5\n2025-01-01,PROD,convert,250,\n",
        "Plan\r\n\r\nDate;Well;Event;Rate [m³/d];BHP (bar);Comment\r\n15.03.2024;prod;;;160,5;é\r\n"
        "01.01.2025;PROD;Convert;250;;\r\n".encode("cp1252"),
        "Time (days)\tWell\tAction\tRate\tBHP\n74\tPROD\t\t\t16.05 MPa\n366\tPROD\tconvert\t250 m3/d\n".encode(
            "utf-16"
        ),
        [
            ["Drilling plan"],
            ["Date", "Well", "Action", "Rate (m3/d)", "BHP (bar)"],
            [datetime(2024, 3, 15), "PROD", None, None, 160.5],
            [datetime(2025, 1, 1), "PROD", "convert", 250],
        ],
    ],
    ids=["plain", "european", "utf-16", "xlsx"],
)
def test_a_table_of_events_reads_the_same_however_it_was_saved(tmp_path, content):
    write(tmp_path, content)
    _, second, last = timeline(planned(EVENTS, tmp_path).spec)
    assert (second.start / DAY, second.controls["PROD"].bhp / BAR) == pytest.approx((74, 160.5))
    assert (last.start / DAY, last.controls["PROD"].rate * DAY) == pytest.approx((366, 250))
    assert last.controls["PROD"].kind == "injector"


@pytest.mark.parametrize(
    "content",
    [
        "date,well,oil rate (m3/d),water rate (m3/d)\n2024-01-11,PROD,100,0\n"
        "2024-02-01,PROD,0,0\n2024-03-01,PROD,80,15\n",
        [["Days", "PROD liquid rate (m3/d)", "PROD BHP (bar)"], [10, 100, 180], [31, 0, 200], [60, 95, 170]],
    ],
    ids=["long", "wide"],
)
def test_a_producer_follows_its_recorded_liquid_rate_and_is_shut_at_zero(tmp_path, content):
    write(tmp_path, content)
    spec = planned(HISTORY, tmp_path).spec
    controls = {stage.start / DAY: stage.controls["PROD"] for stage in timeline(spec)}
    rates = {day: 0 if control.control == "shut" else control.rate * DAY for day, control in controls.items()}
    assert rates == pytest.approx({0: 0, 10: 100, 31: 0, 60: 95})
    assert (spec.wells["PROD"].phase, spec.schedule.duration / DAY) == ("liquid", 89)


@pytest.mark.parametrize(
    ("spec", "content", "cause"),
    [
        (EVENTS, "date,well,action,choke\n2024-03-15,PROD,shut,3\n", "'choke' on line 1 is no key"),
        (EVENTS, "date,well,rate\n2024-03-15,PROD,0.2\n", "has no unit"),
        (EVENTS, "date,well,action\n01/02/2025,PROD,shut\n", "day or the month first"),
        (EVENTS, "date,well,action\n2024-03-15,PROD,frack\n", "table:2"),
        (EVENTS, "date,well,bhp (bar)\n2024-03-15,PROD,160,5\n", "has no heading"),
        (EVENTS, [["date", "well", "bhp (bar)"], ["2024-03-15", "PROD", "=100+60"]], "no saved value"),
        (HISTORY, "date,well,oil rate (m3/d)\n2024-03-15,P9,5\n", "P9, which is not one of the wells"),
        (HISTORY, "days,well,qo (m3/d),qw (m3/d)\n0,PROD,5,1\n9,PROD,,1\n", "no liquid rate for PROD on day 9"),
        (HISTORY, "days,well,qo (m3/d)\n0,PROD,5\n9,PROD,n/a\n", "no oil rate for PROD on day 9"),
        (HISTORY, "date,well,oil rate\n2024-03-15,PROD,5\n", "needs the unit of a rate"),
        (HISTORY, "date,well,oil rate (m3/d)\n2023-03-15,PROD,5\n", "is before `schedule.start_date`"),
        (HISTORY, "date,well,water injection rate (m3/d)\n2024-03-15,PROD,5\n", "Convert it by an event"),
        (HISTORY, "date,well,oil rate (m3/d)\n2024-03-15,PROD,5\n2024-03-15,PROD,6\n", "two rates at one time"),
    ],
)
def test_a_table_that_is_in_doubt_is_refused_with_the_cause(tmp_path, spec, content, cause):
    write(tmp_path, content)
    with pytest.raises((UsageError, UnclearError), match=cause):
        planned(spec, tmp_path)


@pytest.mark.parametrize(("headings", "place"), [("I,J", "2,3"), ("X (m),Y (m)", "150,250")])
def test_a_drilling_schedule_as_it_is_kept_in_a_spreadsheet(tmp_path, headings, place):
    head = f"Well,Date,Action,Type,{headings},Max BHP (bar),Cost (MM$)\n"
    write(tmp_path, f"{head}WI-2,2025-01-01,Drill,Water injector,{place},300,9.5\n")
    more = "; pattern = quarter five-spot; grid.size = 300, 300, 10 m; field.voidage_replacement = 1"
    made = planned(f"{EVENTS}{more}; economics.oil_price = $70/bbl", tmp_path)
    control = timeline(made.spec)[-1].controls["WI-2"]
    assert (control.kind, control.phase, control.bhp_limit / BAR) == ("injector", "water", 300)
    assert (made.spec.wells["WI-2"].heel[:2], made.spec.events["line2"].cost) == ((2, 3), 9.5e6)


def test_every_unknown_heading_is_named_with_the_known_ones(tmp_path):
    write(tmp_path, "date,well,action,rig,choke\n2024-03-15,PROD,shut,A,3\n")
    with pytest.raises(UsageError, match=r"'rig'.*'choke'.*bhp_limit"):
        planned(EVENTS, tmp_path)


def volumes(*rows):
    return "Month,Well,Oil (m3),Water (m3),Water injected (m3)\n" + "".join(f"2024-{row}\n" for row in rows)


def test_monthly_volumes_are_spread_over_their_months_and_zeros_fill_the_other_columns(tmp_path):
    write(tmp_path, volumes("01-01,PROD,3100,0,0", "01-01,INJ,0,0,620", "02-01,PROD,2610,145,0", "02-01,INJ,0,0,290"))
    wells = planned(HISTORY.replace("injector.rate = 100 m3/d;", ""), tmp_path).spec.wells
    assert [rate * DAY for name in ("PROD", "INJ") for rate in wells[name].history.rates] == pytest.approx(
        [100, 95, 20, 10]
    )
    assert wells["PROD"].history.oil_produced == pytest.approx(3100)


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ("02-01,PROD,900,1,", "may be cumulative"),
        ("03-01,PROD,5,1,", "month after 2024-01"),
        ("01-31,PROD,5,1,", "no month"),
    ],
)
def test_volumes_that_may_not_be_monthly_are_refused(tmp_path, second, cause):
    write(tmp_path, volumes("01-01,PROD,500,0,", second))
    with pytest.raises(UsageError, match=cause):
        planned(HISTORY, tmp_path)
