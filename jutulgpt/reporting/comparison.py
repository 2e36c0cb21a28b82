"""Variants of one case, side by side."""

from dataclasses import replace
from pathlib import Path

from matplotlib.figure import Figure

from jutulgpt.engines.case import Case
from jutulgpt.engines.result import Result
from jutulgpt.ledger.comparison import compare
from jutulgpt.ledger.entries import by_key
from jutulgpt.reporting import figures as single
from jutulgpt.reporting.drawing.charts import chart_figure
from jutulgpt.reporting.drawing.curves import overlay_figure
from jutulgpt.reporting.drawing.maps import map_figure
from jutulgpt.reporting.drawing.style import SERIES
from jutulgpt.reporting.drawing.views import spans
from jutulgpt.reporting.moments import moments
from jutulgpt.reporting.outline import is_whole, model_entries, run_labels, run_name
from jutulgpt.reporting.page import Banner, Table, write_page
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import dollars, entry_text, listed, metric_text
from jutulgpt.runs.metrics import metric
from jutulgpt.runs.record import Run

MOST_DRAWN = len(SERIES)


def write_comparison(runs: list[Run], folder: Path) -> Path:
    """Write comparison.html and comparison/*.png into a folder, and return the page's path."""
    labels, units = run_labels(runs), Units(runs[0].ledger)
    faulty = [f"{label} is {run.header.verdict}" for label, run in _named(runs) if run.header.verdict != "valid"]
    notes = [f"Only valid runs are drawn: {'; '.join(faulty)}."] if faulty else []
    if len(runs) - len(faulty) > MOST_DRAWN:
        notes.append(f"The figures show the first {MOST_DRAWN} valid runs.")
    notes += _ranking(runs)
    return write_page(
        folder / "comparison.html",
        f"Comparison of {len(runs)} runs",
        notes,
        [_input_table(runs, labels, units), _result_table(runs, labels, units)],
        comparison_figures(runs),
        figure_folder="comparison",
        banner=Banner(facts=[f"{run_name(run)} ({run.folder.name})" for run in runs]),
    )


def _ranking(runs: list[Run]) -> list[str]:
    """Return a sentence that ranks the valid runs by net present value, where several have one."""
    valid = [(label, run.header.metrics) for label, run in _named(runs) if run.header.verdict == "valid"]
    ranked = sorted(((metrics["npv"], label) for label, metrics in valid if "npv" in metrics), reverse=True)
    if len(ranked) < 2:
        return []
    (highest, best), *others = ranked
    gaps = [f"{dollars(highest - value)} more than {label}" for value, label in others[:MOST_DRAWN]]
    return [f"The highest net present value is that of {best}: {dollars(highest)}, which is {listed(gaps)}."]


def _named(runs: list[Run]) -> list[tuple[str, Run]]:
    return list(zip(run_labels(runs), runs, strict=True))


def _input_table(runs: list[Run], labels: list[str], units: Units) -> Table:
    physics = [[entry for entry in model_entries(run) if entry.role == "physics"] for run in runs]
    keys = dict.fromkeys(difference.key for ledger in physics[1:] for difference in compare(physics[0], ledger))
    ledgers = [by_key(run.ledger) for run in runs]
    rows = [[key, *(entry_text(one[key], units) if key in one else "–" for one in ledgers)] for key in keys]
    return Table("Where the physics differs", ["Key", *labels], rows, folded=len(rows) > 15, keyed=True)


def _result_table(runs: list[Run], labels: list[str], units: Units) -> Table:
    every = [run.header.metrics for run in runs]
    names = dict.fromkeys(name for metrics in every for name, value in metrics.items() if value)
    rows = [
        [metric(name).title, *(metric_text(name, one[name], units) if name in one else "–" for one in every)]
        for name in names
        if any(is_whole(name, one) for one in every if name in one) or name.startswith("co2_in_place")
    ]
    verdicts = ["Verdict", *(run.header.verdict or "unfinished" for run in runs)]
    return Table("Metrics", ["", *labels], [verdicts, *rows])


def comparison_figures(runs: list[Run]) -> dict[str, Figure]:
    """Return the valid runs' curves overlaid, and for each field a figure with a row of moments for each run."""
    valid = [(label, run) for label, run in _named(runs) if run.header.verdict == "valid"][:MOST_DRAWN]
    solved: dict[str, tuple[Case, Result]] = {
        label: (run.case, run.result) for label, run in valid if run.case and run.result and run.result.times.size
    }
    if not solved:
        return {}
    units, until = Units(valid[0][1].ledger), min(float(result.times[-1]) for _, result in solved.values())
    times = {label: moments(run, units, until) for label, run in valid}
    drawn = {"curves": overlay_figure(solved, units)}
    fields = [single.fields_to_draw(case, result) for case, result in solved.values()]
    views = {label: single.flat_views(case) for label, (case, _) in solved.items()}
    for name in (name for name in fields[0] if all(name in others for others in fields)):
        title = single.field_style(name).title
        for key in ("maps", "section"):
            if all(key in own for own in views.values()):
                rows = {
                    label: single.panels(name, views[label][key], case, result, times[label], units)
                    for label, (case, result) in solved.items()
                }
                panels = [replace(panel, row=label) for label, row in rows.items() for panel in row]
                caption = f"{title} {panels[0].view.caption}."
                drawn[f"{name}_{key}"] = map_figure(caption, [single.sheet(name, panels, units)], units["length"])
        if all(sum(spans(case.grid)) < 2 for case, _ in solved.values()):
            charts = []
            for label, (case, result) in solved.items():
                chart = single.profile_chart(
                    name, case, single.profiles(name, case, result, times[label], units), units
                )
                charts.append(replace(chart, title=f"{chart.title}: {label}"))
            drawn[f"{name}_profiles"] = chart_figure(f"{title} along the model.", charts)
    return drawn
