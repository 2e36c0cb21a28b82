"""Lengths of time, as one duration or as stages that follow each other."""

from jutulgpt.agent.reading.statements import Analysis, Statement
from jutulgpt.units.constants import YEAR

SEASONS = {"injector": "injection", "producer": "withdrawal"}


def _activity(statement: Statement) -> str:
    found = (tag for tag in ("shut", "monitor", "run", "injector", "producer") if statement.has(tag))
    activity = next(found, statement.activity)
    return "monitor" if activity == "run" and statement.has("added") else activity


def settle_times(analysis: Analysis) -> None:
    times = analysis.take("_time")
    stages = [(_activity(statement), statement) for statement in times]
    is_storage = analysis.stated("fluid.system") == "water_gas" and bool(analysis.mention("cyclic_storage", "cycle"))
    if is_storage and (term := analysis.mention("cyclic_storage", "cycle")):
        analysis.state("schedule.seasonal", True, term)
        # Beside an amount, "each year" would make it a rate.
        is_amount = analysis.stated("targets.injected_volume") or analysis.stated("targets.injected_mass")
        analysis.use("cycle", *([] if is_amount else ["report_year"]))
        _settle_storage(analysis, stages)
    elif len(stages) > 1 and _is_stepped(analysis, stages):
        fix = "Give the stages as the periods of a spec, or configure a language model."
        analysis.state("schedule.duration", times[0].value, times[0])
        for later in times[1:]:
            analysis.decline(later, "starts another stage of flow, which is not read from words", fix, "no_role")
    elif not _settle_stop(analysis, stages):
        for activity, statement in stages:
            if activity in ("shut", "monitor"):
                analysis.decline(statement, "does not say what comes before it", "Say how long the wells flow first.")
            else:
                analysis.state("schedule.duration", statement.value, statement)
    if (term := analysis.mention("cyclic_storage")) and not is_storage:
        analysis.decline(term, "is understood for gas storage only")
    if analysis.stated("schedule.injection_time") and analysis.mention("monitor"):
        analysis.use("monitor")


def _is_stepped(analysis: Analysis, stages: list[tuple[str, Statement]]) -> bool:
    """As in "100 m3/d for 2 years, then 200 m3/d for 3 years"."""
    (_, first), (_, second), *_ = stages
    is_flowing = all(activity in ("flow", "injector", "producer") for activity, _ in stages)
    return is_flowing and any(term.has("then") and first.start < term.start < second.end for term in analysis.terms)


def _settle_stop(analysis: Analysis, stages: list[tuple[str, Statement]]) -> bool:
    """Flow, then a shut-in or monitoring, and perhaps the total."""
    is_co2 = analysis.stated("fluid.system") == "co2_brine"
    totals = [statement for activity, statement in stages if activity == "run"]
    parts = [(activity, statement) for activity, statement in stages if activity != "run"]
    order = [activity for activity, _ in parts]
    if is_co2 and order == ["injector"] and len(totals) == 1 and parts[0][1].value < totals[0].value:
        if analysis.mention("then"):
            return False
        analysis.state("schedule.injection_time", parts[0][1].value, parts[0][1])
    elif order == ["monitor"] and analysis.stated("schedule.injection_time"):
        analysis.state("schedule.monitoring_time", parts[0][1].value, parts[0][1])
    elif len(order) == 2 and order[0] not in ("shut", "monitor") and order[1] in ("shut", "monitor"):
        (activity, flowing), (_, resting) = parts
        stops = [term for term in analysis.terms if term.has("shut")]
        if resting.has("producer") and analysis.mention("injector", "flood", "pattern=quarter_five_spot"):
            return False
        if any(term.unused and term not in resting.terms and activity != "injector" for term in stops):
            return False
        if resting.has("injector") or (activity != "producer" and (is_co2 or order[1] == "monitor")):
            analysis.state("schedule.injection_time", flowing.value, flowing)
            analysis.state("schedule.monitoring_time", resting.value, resting)
        else:
            analysis.state("schedule.periods.flow.duration", flowing.value, flowing)
            analysis.state("schedule.periods.shut_in.duration", resting.value, resting)
            analysis.state("schedule.periods.shut_in.kind", "shut", resting)
        for term in analysis.terms:
            if flowing.start < term.start < resting.end + 20:
                term.unused -= {"then", "added", "shut", "monitor"}
    else:
        return False
    for total in totals:
        analysis.state("schedule.duration", total.value, total)
    return True


def _settle_storage(analysis: Analysis, stages: list[tuple[str, Statement]]) -> None:
    seasons = [
        (activity, s) for activity, s in stages if activity == "shut" or (activity in SEASONS and s.value < YEAR)
    ]
    order = [activity for activity, _ in seasons]
    for activity, statement in stages:
        if (activity, statement) not in seasons:
            analysis.state("schedule.duration", statement.value, statement)
    if order in ([], ["injector"], ["producer"], ["injector", "producer"]):
        for activity, statement in seasons:
            analysis.state(f"schedule.periods.{SEASONS[activity]}.duration", statement.value, statement)
        for term in analysis.terms:
            if len(seasons) == 2 and seasons[0][1].start < term.start < seasons[1][1].end:
                term.unused.discard("then")
    else:
        analysis.decline(
            seasons[0][1], "starts a cycle that is not injection, then withdrawal", "Use a spec's periods."
        )
