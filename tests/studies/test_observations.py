from datetime import datetime

import numpy as np
import pytest

from jutulgpt.errors import UsageError
from jutulgpt.runs.exports import write_exports
from jutulgpt.studies.match.observations import Conventions, read_observations
from jutulgpt.studies.well_quantities import at_times
from tests.built_runs import DAY, box_grid, flood_case, flood_result

CASE = flood_case(box_grid((3, 3, 1)))
START = Conventions(start=datetime(2024, 1, 1))


def read(tmp_path, text, conventions=START):
    (path := tmp_path / "observed.csv").write_bytes(text.encode())
    return read_observations(path, CASE, conventions)


@pytest.mark.parametrize(
    "text",
    [
        "well,time (days),oil rate (m3/day),bhp (bar)\nPROD,14,1200.5,\nPROD,45,90,\nINJ,14,,250\nINJ,45,,\n",
        "\ufeffMonthly report;;\r\nDate;01.03.2024\r\n\r\nDatum;PROD oil rate [Sm³/d];INJ BHP [MPa]\r\n"
        "15.01.2024;1.200,5;25,0\r\n15.02.2024;90;n/a\r\n;;\r\nTotal;1.290,5;\r\n",
        'Date,WOPR:PROD (sm3/day),WBHP:INJ (bara)\n01/15/2024,"1,200.5",250\n02/15/2024,90,-999.25\n',
        "TIME\tWOPRH\tWBHPH\nDAYS\tSM3/DAY\tBARSA\n\tPROD\tINJ\n14\t1200.5\t250\n45\t90\t0\n",
        ",PROD,INJ\nDate,Oil production rate (m3/d),Bottom-hole pressure (kPa)\n"
        "15-Feb-24,-90,\n15-Jan-24,-1200.5,25000\n",
        "date,well,variable,value,unit\n2024-01-15 00:00,prod,oil rate,1200.5,m3/d\n2024-02-15T00:00:00Z,prod,oil rate,"
        "90,m3/d\n2024-01-15,INJ,bhp,250,bar\n",
        "# exported\ntime_days,oil_rate_m3_per_day,INJ_bhp_bar,comment\n14,1200.5,250,fine\n45,90,,gauge off\n",
        "sep=;\nWell;Date;Qo (m3/d);Pwf (bar)\nPROD;45306;1 200,5;\n;45337;90;\nINJ;45306;;250\n",
        "Time in days|Oil Rate in M3/Day|INJ BHP（bar）\n14|1200.5|250\n45|90|\n",
    ],
    ids=["long", "european", "american", "summary", "merged", "tidy", "identifiers", "spreadsheet", "words"],
)
def test_every_layout_gives_the_same_series(tmp_path, text):
    pressure, oil = read(tmp_path, text).series
    assert (pressure.name, oil.name) == ("INJ bottom-hole pressure", "PROD oil production rate")
    assert (list(pressure.times / DAY), list(oil.times / DAY)) == ([14], [14, 45])
    assert [*pressure.values / 1e5, *oil.values * DAY] == pytest.approx([250, 1200.5, 90])


def test_field_units_and_percentages_are_converted(tmp_path):
    found = read(tmp_path, "days,INJ bhp (psig),PROD oil (STB/d),PROD water cut\n1,1000,1000,40%\n").series
    assert [series.values[0] for series in found] == pytest.approx([6996082.3, 158.9873 / DAY, 0.4])


def test_our_own_export_reads_back_as_the_run(tmp_path):
    write_exports(tmp_path, CASE, result := flood_result(CASE))
    found = read_observations(tmp_path / "wells.csv", CASE, Conventions())
    assert {"INJ bottom-hole pressure", "PROD oil produced", "PROD water cut"} <= {s.name for s in found.series}
    for series in found.series:
        assert np.allclose(
            at_times(CASE, result, series.well, series.quantity, series.times), series.values, 1e-6, 1e-12
        )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("date,PROD oil rate (m3/d)\n01/02/2024,5\n01/03/2024,6\n", "'01/02/2024' on line 2.*--dates"),
        ("date,PROD oil rate (m3/d)\n13/02/2024,5\n02/14/2024,6\n", "line 3 is not a whole date"),
        ("date,PROD oil rate (m3/d)\n2024-01-31,5\n2024-02,6\n", "line 3 is not a whole date"),
        ("days;PROD oil rate (m3/d)\n1;1.234\n", "'1.234' on line 2.*--decimal"),
        ("days;PROD oil rate (m3/d)\n1;1.5\n2;2,5\n", "decimal point, but '2,5' on line 3"),
        ("days,PROD oil rate (m3/d)\n1,1,5\n", "Line 2 has 3 cells"),
        ("days,PROD oil rate\n1,5\n", "has no unit"),
        ("days,PROD oil rate (kl/shift)\n1,5\n", "unit that is not known"),
        ("days,PROD oil rate (bar)\n1,5\n", "is in bar"),
        ("time,PROD oil rate (m3/d)\n1,5\n", "time column has no unit"),
        ("days,bhp (bar)\n1,5\n", "which well"),
        ("days,PROD water cut\n1,40\n", "above 1"),
        ("days,PROD oil rate (m3/d)\n1,5\n1,6\n", "two values at one time"),
        ("days,PROD oil rate (m3/d)\n1,5\n2,about 6\n", "'about 6' on line 3"),
        ("days,PROD oil rate (m3/d)\n1,5\n,6\n", "line 3"),
        ("days,PROD oil (m3)\n30,900\n60,700\n90,600\n", "no cumulative volume"),
        ("well,days,oil rate (m3/d)\nP-7,1,5\n", "Well P-7 is not one of the run's wells"),
        ("well,rate\nPROD,5\n", "no table"),
        ("", "no table"),
    ],
)
def test_doubt_gets_a_message_that_names_its_cause(tmp_path, text, cause):
    with pytest.raises(UsageError, match=f"observed.csv: .*{cause}"):
        read(tmp_path, text)


def test_options_settle_what_the_file_leaves_open(tmp_path):
    text = "date;PROD oil rate (m3/d)\n01/02/2024;1.234\n"
    (series,) = read(tmp_path, text, Conventions(datetime(2024, 1, 1), "comma", "dmy")).series
    assert (series.times[0] / DAY, series.values[0] * DAY) == pytest.approx((31, 1234))
    with pytest.raises(UsageError, match="--start"):
        read(tmp_path, text, Conventions(None, "comma", "dmy"))


def test_lookalike_columns_are_listed_and_not_used(tmp_path):
    headings = "days,PROD oil rate (m3/d),PROD oil rate target (m3/d),PROD tubing head pressure (bar),PROD2 oil (m3/d)"
    found = read(tmp_path, f"{headings}\n1,5,6,20,7\n")
    assert [series.values[0] * DAY for series in found.series] == pytest.approx([5])
    assert len(found.left_out) == 3
