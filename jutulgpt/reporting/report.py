"""A run's report.html."""

import math
from pathlib import Path

from jutulgpt.engines.case import Case
from jutulgpt.engines.result import Result
from jutulgpt.reporting import outline, topics
from jutulgpt.reporting.drawing.views import well_role
from jutulgpt.reporting.figures import figures
from jutulgpt.reporting.page import Banner, Listing, Table, write_page
from jutulgpt.reporting.statements import statements
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import counted, metric_text, metric_unit, number
from jutulgpt.runs.flows import PHASES, Flows, breakthroughs
from jutulgpt.runs.metrics import metric
from jutulgpt.runs.record import Run
from jutulgpt.runs.storage import CO2_STATES

LONGEST_LISTING = 200_000
LONGEST_OUTPUT = 10_000
_EVIDENCE = {"inherited": "Supplied by", "assumed": "Reason", "user": "Stated in", "derived": "From"}


def write_report(run: Run) -> Path:
    """Write report.html and figures/*.png into the run's folder, whatever its verdict, and return the page's path."""
    units, header = Units(run.ledger), run.header
    banner = Banner(
        badge=header.verdict or "unfinished",
        lead=outline.verdict_meaning(run),
        facts=_facts(run),
        question=outline.question(run),
        answer=header.answer or "",
        headlines=outline.headlines(header.metrics, units) if header.verdict == "valid" else {},
        findings=run.findings,
    )
    tables, details = [], []
    sentences = statements(run)
    if solved := run.solved:
        tables = [_well_table(solved.case, solved.result, units), _region_table(header.metrics, units)]
        tables += [table for tabulate in topics.TABLES for table in tabulate(solved, units)]
        sentences += [sentence for tell in topics.SENTENCES for sentence in tell(solved, units)]
        details = [_metric_table(header.metrics, units), _balance_table(solved.result)]
    appendix: dict[str, list[Table | Listing]] = {
        "Checks": [table for table in [_check_table(run)] if table.rows],
        "Ledger": [*_ledger_tables(run, units)],
        "Record": [*_listings(run), *(table for table in [*details, _version_table(run)] if table.rows)],
    }
    return write_page(
        run.folder / "report.html",
        outline.run_name(run),
        sentences,
        [table for table in tables if table.rows],
        figures(run),
        banner=banner,
        appendix=appendix,
    )


def _facts(run: Run) -> list[str]:
    facts = [outline.engine_title(run)]
    if run.case:
        facts += [counted(run.case.porosity.size, "cell"), counted(len(run.case.wells), "well")]
    if run.result:
        facts += [f"{counted(run.result.times.size, 'solver step')}, {run.result.effort.cuts:,} cut"]
    return [fact for fact in [*facts, f"{run.header.created:%Y-%m-%d %H:%M %Z}"] if fact]


def _well_table(case: Case, result: Result, units: Units) -> Table:
    flows = [Flows.of(result, [name]) for name in result.wells]
    columns = {"Well": list(result.wells), "Starts as": [well_role(case, name) for name in result.wells]}
    for side in ("produced", "injected"):
        for phase in PHASES:
            if any(totals := [flow.total(getattr(flow, side)[phase]) for flow in flows]):
                unit = metric_unit(name := f"{phase}_{side}", units)
                columns[unit.titled(metric(name).title)] = [number(unit.of(total)) if total else "" for total in totals]
    if arrivals := breakthroughs(result, "water"):
        times = {name: number(units["time"].of(time), 3) for name, time in arrivals.items()}
        columns[units["time"].titled("Water breakthrough")] = [times.get(name, "") for name in result.wells]
    columns[units["pressure"].titled("Final BHP")] = [
        "shut" if history.control[-1] == "shut" else number(units["pressure"].of(history.bhp[-1]))
        for history in result.wells.values()
    ]
    return Table("Wells", list(columns), list(zip(*columns.values(), strict=True)), folded=len(flows) > 12)


def _region_table(metrics: dict[str, float], units: Units) -> Table:
    regions = list(dict.fromkeys(name.partition(".")[2] for name in metrics if name.startswith("pore_volume.")))
    wanted = (*CO2_STATES, "mean_pressure", "peak_pressure", "mean_temperature", "pore_volume")
    shown = {name: metric_unit(name, units) for name in wanted if all(f"{name}.{r}" in metrics for r in regions)}
    endings = {region: f".{region}" for region in regions} | ({"whole model": ""} if regions else {})
    rows = [
        [region, *(number(unit.of(metrics.get(name + ending, math.nan))) for name, unit in shown.items())]
        for region, ending in endings.items()
    ]
    columns = ["Region", *(unit.titled(metric(name).title) for name, unit in shown.items())]
    return Table("Regions", columns, rows, folded=len(rows) > 12)


def _metric_table(metrics: dict[str, float], units: Units) -> Table:
    rows = [(name, metric(name).title, metric_text(name, value, units)) for name, value in metrics.items()]
    return Table("All metrics", ("Name", "Meaning", "Value"), rows, folded=True, keyed=True)


def _balance_table(result: Result) -> Table:
    rows = []
    for name, kept in result.balances.items():
        added, removed = kept.injected + kept.inflow, kept.produced + kept.outflow
        masses = (kept.initial, added, removed, kept.final, kept.final - kept.initial - added + removed)
        rows.append([name, *map(number, masses)])
    return Table(
        "Mass balance (kg)", ("Component", "At the start", "In", "Out", "At the end", "Error"), rows, folded=True
    )


def _check_table(run: Run) -> Table:
    states = sorted(run.header.checks, key=lambda state: state.status == "passed")
    rows = [(state.check, state.status.replace("_", " ")) for state in states]
    passed = sum(state.status == "passed" for state in states)
    return Table(f"{passed} of {len(rows)} passed", ("Check", "State"), rows, folded=passed == len(rows), keyed=True)


def _version_table(run: Run) -> Table:
    return Table("Versions", ("Program", "Version"), list(run.header.versions.items()), folded=True)


def _ledger_tables(run: Run, units: Units) -> list[Table]:
    tables = []
    for group, entries in outline.grouped(run.ledger).items():
        rows = outline.ledger_rows(entries, units)
        plain = [(row.key, row.value, row.evidence) for row in rows]
        columns = ("Key", "Value", _EVIDENCE[group]) if group in _EVIDENCE else ("Key", "Value", "Source", "Evidence")
        title = f"{outline.GROUPS[group]} ({len(rows):,})"
        folded = group in ("derived", "numerical", "unused")
        tables.append(
            Table(title, columns, plain if group in _EVIDENCE else rows, "", folded, keyed=True, explained=True)
        )
    return tables


def _listings(run: Run) -> list[Listing]:
    listings = [Listing("Request", run.request, folded=False)] if run.request else []
    if program := run.program:
        rest = f"\n… The rest is in {run.header.program}." if len(program) > LONGEST_LISTING else ""
        listings.append(Listing(f"Program: {run.header.program}", program[:LONGEST_LISTING] + rest))
    if output := run.text("output.txt"):
        listings.append(
            Listing("What the simulator printed last", output[-LONGEST_OUTPUT:], run.header.verdict != "failed")
        )
    return listings
