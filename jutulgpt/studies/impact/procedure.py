"""Moving each unstated value over its range, and ranking the effects."""

import math
from typing import Any

from pydantic import BaseModel

from jutulgpt.errors import UsageError
from jutulgpt.ledger.edits import Scale, Value
from jutulgpt.ledger.entries import Entry, Source
from jutulgpt.reporting.page import Banner, Table
from jutulgpt.reporting.units import Units
from jutulgpt.reporting.values import counted, entry_text, listed, metric_text, metric_unit, percentage
from jutulgpt.runs.metrics import BREAKTHROUGHS, metric
from jutulgpt.studies.chosen_metric import relative_change, title_of
from jutulgpt.studies.impact import Options
from jutulgpt.studies.impact.figures import Bar, tornado_figure
from jutulgpt.studies.impact.unknowns import Unknown, surroundings_of, unknowns
from jutulgpt.studies.outcome import Member, Outcome
from jutulgpt.studies.study import Study
from jutulgpt.studies.variations import Variation, magnitude

NOTICEABLE = 1e-3
"""A smaller change can come from the solver's tolerances and its choice of time steps."""
MOST_BARS = 15
_DECIDE = ("this one decides", "these two decide", "these three decide")


class Trial(BaseModel):
    value: Value
    text: str
    result: float | None
    """The metric, or None where the member could not be used."""
    change: float | None
    """The relative change of the metric, with its sign."""
    problem: str | None = None


class Effect(BaseModel):
    key: str
    change: float
    """The largest relative change of the metric over the range, without its sign."""
    value: Value
    text: str
    source: Source
    range: str
    trials: list[Trial]


class Unvaried(BaseModel):
    key: str
    reason: str


class Impact(Outcome):
    ranking: list[Effect] = []
    """The effects, largest first."""
    not_varied: list[Unvaried] = []
    base: float

    @property
    def succeeded(self) -> bool:
        return bool(self.ranking) or not self.members

    def tables(self, units: Units) -> list[Table]:
        effects = [(e.key, e.text, "; ".join(map(_trial_text, e.trials)), _size(e.change)) for e in self.ranking]
        ranges = [(effect.key, effect.source, effect.range) for effect in self.ranking]
        left = [(value.key, value.reason) for value in self.not_varied]
        return [
            Table(f"Effect on {title_of(self.metric)}", ("Key", "Now", "Tried", "Change"), effects, keyed=True),
            Table("Why these ranges", ("Key", "Source", "Range"), ranges, folded=True, keyed=True),
            Table("Not varied", ("Key", "Reason"), left, keyed=True),
        ]


def _size(change: float) -> str:
    return f"{100 * change:,.1f} %"


def _trial_text(trial: Trial) -> str:
    return f"{trial.text} ({'no result' if trial.change is None else f'{100 * trial.change:+z,.1f} %'})"


def conduct(study: Study, options: Options) -> Impact:
    every = unknowns(study.run)
    for prefix in options.keys:
        if not any(unknown.entry.key.startswith(prefix) for unknown in every):
            keys = ", ".join(unknown.entry.key for unknown in every)
            raise UsageError(f"No assumed or inherited key starts with {prefix!r}. This run has: {keys}.")
    chosen = [unknown for unknown in every if unknown.entry.key.startswith(options.keys or "")]
    found = _rank(study, chosen)
    found.summary = _summary(found, study, " under " + listed(options.keys) if options.keys else "")
    bars = [
        Bar(e.key, f"now {e.text}", [(t.text, t.result, _is_lower(t, e)) for t in e.trials if t.result is not None])
        for e in found.ranking[:MOST_BARS]
    ]
    unit, title = metric_unit(study.metric, study.units), metric(study.metric).title
    figures = {"tornado": tornado_figure(bars, study.base, title, unit)} if bars else {}
    headlines = {title: metric_text(study.metric, study.base, study.units)}
    return study.conclude(found, figures, Banner(headlines=headlines))


def _try(study: Study, wanted: list[tuple[Unknown, Any, dict[str, Any]]]) -> list[tuple[Unknown, Trial]]:
    variations = [
        Variation(f"{unknown.entry.key}: {_text(unknown.entry, value, study.units)}", values, unknown.reason)
        for unknown, value, values in wanted
    ]
    return [
        (unknown, _trial(study, unknown.entry, value, member))
        for member, (unknown, value, _) in zip(study.run_members(variations), wanted, strict=True)
    ]


def _halfway(present: Any, tried: Any) -> Any:
    """Return the value midway between the two, or None where they have no middle."""
    if isinstance(tried, Scale):
        return Scale(round(math.sqrt(tried.times), 3))
    if not (isinstance(present, float) and isinstance(tried, float)):
        return None
    return float(f"{math.sqrt(present * tried) if present * tried > 0 else (present + tried) / 2:.3g}")


def _rank(study: Study, chosen: list[Unknown]) -> Impact:
    tried = _try(study, [(unknown, *trial) for unknown in chosen for trial in unknown.trials])
    case = surroundings_of(study.run)
    # A value that wrecks the run at the end of its range matters most of all, so it must not rank by its other end.
    nearer = [
        (unknown, middle, case.with_followers(unknown.entry.key, middle))
        for unknown, trial in tried
        if trial.problem and (middle := _halfway(unknown.entry.value, trial.value)) is not None
    ]
    tried += _try(study, nearer)
    found = Impact(base=study.base)
    for unknown in chosen:
        entry, trials = unknown.entry, [trial for owner, trial in tried if owner is unknown]
        if changes := [abs(trial.change) for trial in trials if trial.change is not None]:
            known = entry.model_dump(include={"key", "value", "source"})
            text = entry_text(entry, study.units)
            found.ranking.append(Effect(change=max(changes), text=text, range=unknown.reason, trials=trials, **known))
        else:
            reason = f"no trial gave a result. {trials[0].problem}" if trials else unknown.reason
            found.not_varied.append(Unvaried(key=entry.key, reason=reason))
    found.ranking.sort(key=lambda effect: -effect.change)
    return found


def _text(entry: Entry, value: Any, units: Units) -> str:
    if isinstance(value, Scale):
        if not isinstance(entry.value, int | float):
            return f"× {value.times:g}"
        value = entry.value * value.times
    return entry_text(entry.model_copy(update={"value": value}), units)


def _trial(study: Study, entry: Entry, value: Any, member: Member) -> Trial:
    text, result = _text(entry, value, study.units), member.metrics.get(study.metric)
    if result is None and member.usable and study.metric in BREAKTHROUGHS.values() and (case := member.open().case):
        text, result = f"{text}: none by the end", case.duration
    if result is None:
        problem = member.problem or f"The run has no {title_of(study.metric)}."
        return Trial(value=value, text=text, result=None, change=None, problem=problem)
    return Trial(value=value, text=text, result=result, change=relative_change(result, study.base))


def _is_lower(trial: Trial, effect: Effect) -> bool:
    if isinstance(trial.value, Scale):
        return bool(trial.value.times < 1)
    tried, present = magnitude(trial.value), magnitude(effect.value)
    return tried is not None and present is not None and tried < present


def _summary(found: Impact, study: Study, scope: str) -> list[str]:
    name, count = title_of(study.metric), len(found.ranking) + len(found.not_varied)
    start = f"Of {counted(count, 'value')}{scope} that you did not give"
    named = [f"`{e.key}` ({_size(e.change)})" for e in found.ranking if e.change >= NOTICEABLE]
    if not found.ranking:
        return [f"{start}, none could be varied."]
    if named:
        sentences = [f"{start}, {_DECIDE[len(named[:3]) - 1]} the answer: {listed(named[:3])}."]
    else:
        sentences = [f"{start}, none that was varied moves {name} by {percentage(NOTICEABLE)}."]
    base = metric_text(study.metric, study.base, study.units)
    sentences.append(f"Each figure is the most that {name}, now {base}, moves as that value alone spans its range.")
    if len(named) > 3:
        sentences.append(f"Next come {listed(named[3:6])}." if len(named) > 4 else f"Next comes {named[3]}.")
    if partial := [f"`{e.key}`" for e in found.ranking if any(trial.problem for trial in e.trials)]:
        sentences.append(f"An end of the range gave no result for {listed(partial)}, so the effect may be larger.")
    if found.not_varied:
        sentences.append(f"{len(found.not_varied)} of the {count} could not be varied, so their effect is not known.")
    return sentences
