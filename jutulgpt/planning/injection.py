"""The duration, the stated totals, and controls for the wells that were given none."""

import math
from dataclasses import dataclass, field

import numpy as np

from jutulgpt.errors import UnclearError
from jutulgpt.planning.capacity import Reservoir
from jutulgpt.planning.controls import phase_of
from jutulgpt.planning.draft import ConflictError, Draft, ImpossibleError, rounded, show
from jutulgpt.planning.duties import Duty
from jutulgpt.planning.fractions import fraction, wells_worth
from jutulgpt.planning.periods import CYCLES, DURATION, Span
from jutulgpt.units.constants import BAR, DAY, YEAR

_SNAPSHOTS = "schedule.snapshot_pore_volumes"


@dataclass
class Injection:
    """Volumes and rates are those in the reservoir, at the initial density, and of the wells' parts in the model."""

    draft: Draft
    reservoir: Reservoir
    duties: list[Duty]
    is_closed: bool
    _capacities: dict[str, float] = field(default_factory=dict)

    def flowing(self, kind: str, period: str | None = None) -> list[Duty]:
        return [
            duty for duty in self.duties if duty.kind == kind and not duty.is_shut and period in (None, duty.period)
        ]

    def scale(self, duty: Duty) -> float:
        """Return the whole well's surface volume for each reservoir m³ that flows in the model."""
        return self.reservoir.surface_volume(phase_of(self.draft, duty, self.reservoir)) / fraction(self.draft, duty)

    def rate(self, duty: Duty) -> float | None:
        """None unless the duty's rate is settled."""
        entry = self.draft.ledger.get(duty.key("rate"))
        return entry.value / self.scale(duty) if entry else None

    def resistance(self, duty: Duty) -> float:
        bore = (self.draft.keep(f"wells.{duty.well}.{name}") for name in ("radius", "skin", "fraction"))
        return self.reservoir.resistance(duty.well, *bore)

    def capacity(self, period: str) -> float:
        """The rate that each injector can take, with all of them at the same rate."""
        if period not in self._capacities:
            self._capacities[period] = self._capacity(
                self.flowing("injector", period), self.flowing("producer", period)
            )
        return self._capacities[period]

    def _capacity(self, injectors: list[Duty], producers: list[Duty]) -> float:
        outlet = len(injectors) / sum(1 / self.resistance(duty) + 1e-300 for duty in producers) if producers else 0.0
        return self.allowed_rise(injectors) / (max(map(self.resistance, injectors)) + outlet)

    def allowed_rise(self, injectors: list[Duty]) -> float:
        """Return the rise of pressure, in Pa, that keeps all these injectors short of fracturing."""
        return min(self.reservoir.allowed_rise(duty.well) for duty in injectors)

    def targets(self) -> dict[str, float]:
        keys = [key for key in self.draft.under("targets") if self.draft.keep(key)]
        if keys and not self.flowing("injector"):
            raise UnclearError(f"{self.draft.cite(keys[0])} needs an injector.")
        return {key: self.draft.keep(key) * self._volume_of_one(key) for key in keys}

    def _volume_of_one(self, key: str) -> float:
        duty = self.flowing("injector")[0]
        density = self.reservoir.fluid.phases[phase_of(self.draft, duty, self.reservoir)].surface_density
        if key == "targets.pore_volumes_injected":
            return self.reservoir.pore_volume
        return 1 / (self.scale(duty) * fraction(self.draft, duty)) / (density if key == "targets.injected_mass" else 1)

    def throughput(self) -> float:
        """Pore volumes to inject where nothing says how many."""
        return float(max([self.reservoir.scenario.throughput, *(self.draft.peek(_SNAPSHOTS) or [])]))

    def _in_words(self, pore_volumes: float) -> str:
        where = " of the rock around the wells" if self.reservoir.project_share < 0.99 else ""
        return f"about {pore_volumes:g} pore volumes{where}"

    def settle_duration(self) -> list[Span]:
        """Of a schedule without periods."""
        draft, scenario, targets = self.draft, self.reservoir.scenario, self.targets()
        rates = [self.rate(duty) for duty in self.flowing("injector")]
        total = sum(filter(None, rates)) if all(rates) else 0.0
        draft.derive(CYCLES, 1, "a schedule without periods")
        if targets and total and not draft.stated(DURATION):
            key = next(iter(targets))
            draft.derive(DURATION, targets[key] / total, f"{key} at the injectors' rates")
        elif draft.stated("schedule.steps") and draft.stated("schedule.report_step") and not draft.stated(DURATION):
            draft.derive(
                DURATION, draft.take("schedule.steps") * draft.take("schedule.report_step"), "steps × report_step"
            )
        # Time scales with the square of length, so a laboratory model takes hours where a field takes years.
        usual = scenario.years * YEAR * min(1.0, max(self.reservoir.grid.size) / 50) ** 2
        duration, reason = usual, f"usual for {scenario.title} of this size"
        wanted = self.throughput() * self.reservoir.project_volume
        if total and (total * usual > 3 * wanted or (draft.stated(_SNAPSHOTS) and total * usual < wanted)):
            duration, reason = 1.05 * wanted / total, f"time to inject {self._in_words(self.throughput())}"
        elif rates and not total and (targets or draft.stated(_SNAPSHOTS)) and (most := self.capacity("run")):
            needed = 1.05 * next(iter(targets.values()), wanted) / most / len(rates)
            duration, reason = max((usual, reason), (needed, "time for the rock to take what is to be injected"))
        last = max(draft.peek("schedule.snapshots") or [0.0])
        duration = max(last, rounded(duration, YEAR if duration > YEAR else DAY))
        return [("run", 0.0, draft.assume(DURATION, duration, reason))]

    def settle_open(self, open_duties: list[Duty], spans: list[Span]) -> None:
        times: dict[str, float] = {}
        for name, start, end in spans:
            times[name] = times.get(name, 0.0) + end - start
        open_duties = [duty for duty in open_duties if not self._carry_on(duty)]
        on_rate = [duty for duty in open_duties if duty.kind == "injector" and self._injects_on_rate(duty)]
        if on_rate and self.targets():
            self._share_target(on_rate, times)
        elif on_rate:
            self._assume_rates(on_rate, times, spans)
        for duty in open_duties:
            if duty.kind == "injector" and duty not in on_rate:
                self._assume_injector_pressure(duty)
        for duty in open_duties:
            if duty.kind == "producer":
                self._assume_producer(duty, times)
        self._check_targets(times)

    def _carry_on(self, duty: Duty) -> bool:
        """Give a well the control that was last stated for it, and return whether there was one."""
        draft, before = self.draft, self.duties[: self.duties.index(duty)]
        earlier = [d for d in before if (d.well, d.kind) == (duty.well, duty.kind) and d.amount_keys]
        if not earlier or draft.stated(duty.key("control")) or (duty.kind == "injector" and self.targets()):
            return False
        control, reason = draft.keep(earlier[-1].key("control")), f"as in the period {earlier[-1].period}"
        is_alike = draft.keep(duty.key("phase")) == draft.keep(earlier[-1].key("phase"))
        if not is_alike or f"{control}_limit" in duty.option_keys:
            return False
        if draft.assume(duty.key("control"), control, reason) != control:
            return False
        draft.assume(duty.key(control), draft.keep(earlier[-1].key(control)), reason)
        return True

    def _injects_on_rate(self, duty: Duty) -> bool:
        if not self.draft.stated(duty.key("control")) and self.targets():
            return bool(self.draft.derive(duty.key("control"), "rate", "a stated total is met by a rate"))
        producers = self.flowing("producer", duty.period)
        needs_pressure = producers and all(map(self.rate, producers)) and not self.draft.stated(_SNAPSHOTS)
        if needs_pressure or "rate_limit" in duty.option_keys:
            reason = "it replaces what is produced" if needs_pressure else "a rate limit needs a well on pressure"
            return bool(self.draft.assume(duty.key("control"), "bhp", reason) == "rate")
        return bool(self.draft.assume(duty.key("control"), "rate", "usual for an injector") == "rate")

    def _share_target(self, duties: list[Duty], times: dict[str, float]) -> None:
        key, volume = next(iter(self.targets().items()))
        others = [duty for duty in self.flowing("injector") if duty not in duties]
        if not all(map(self.rate, others)):
            raise UnclearError(f"{self.draft.cite(key)} cannot be shared with an injector on pressure. Give rates.")
        volume -= sum((self.rate(duty) or 0.0) * times[duty.period] for duty in others)
        if volume <= 0:
            raise UnclearError(f"The injectors with stated rates already pass {self.draft.cite(key)}.")
        rate = volume / self._well_time(duties, times)
        formula = f"{key}, {volume:.6g} m³ in the reservoir, shared evenly over the injectors and their time"
        for duty in duties:
            self.draft.derive(duty.key("rate"), rate * fraction(self.draft, duty) * self.scale(duty), formula)

    def _well_time(self, duties: list[Duty], times: dict[str, float]) -> float:
        """Return the time for which the duties flow, summed over whole wells."""
        return sum(
            times[period] * wells_worth(self.draft, [d for d in duties if d.period == period]) for period in times
        )

    def _assume_rates(self, duties: list[Duty], times: dict[str, float], spans: list[Span]) -> None:
        reservoir, cycles = self.reservoir, self.draft.keep(CYCLES)
        whole_time = self._well_time(self.flowing("injector"), times)
        is_storage = len(spans) > 1 and bool(self.flowing("producer"))
        pore_volumes = self.throughput() * (cycles if is_storage and reservoir.fluid.gas else 1)
        for duty in duties:
            well_time = whole_time / fraction(self.draft, duty)
            options = [
                (pore_volumes * reservoir.project_volume / well_time, f"{self._in_words(pore_volumes)} in all"),
                (self.capacity(duty.period), "what the rock takes without nearing its fracture pressure"),
            ]
            if self.is_closed and not self.flowing("producer", duty.period):
                stored = 0.5 * self.allowed_rise([duty]) * reservoir.storage
                options.append((stored * (cycles if is_storage else 1) / well_time, "what the closed model can hold"))
            rate, reason = options[0] if self.draft.stated(_SNAPSHOTS) else min(options)
            exact = rate * self.scale(duty)
            self._assume_rate(duty, exact if self.draft.stated(_SNAPSHOTS) else rounded(exact, 1 / DAY), reason)

    def _settled_pressures(self, kind: str, period: str) -> list[float]:
        return [
            self.draft.peek(duty.key("bhp"))
            for duty in self.flowing(kind, period)
            if self.draft.stated(duty.key("bhp"))
        ]

    def _assume_injector_pressure(self, duty: Duty) -> None:
        base = max([self.reservoir.pressure_at(duty.well), *self._settled_pressures("producer", duty.period)])
        produced = sum(self.rate(other) or 0.0 for other in self.flowing("producer", duty.period))
        needed = produced / len(self.flowing("injector", duty.period)) * self.resistance(duty) if produced else 0.0
        pressure = base + rounded(min(max(0.2 * base, needed), self.allowed_rise([duty])), BAR)
        is_natural = base == self.reservoir.pressure_at(duty.well)
        reason = "above the initial pressure, short of fracturing" if is_natural else "above the producers' pressures"
        self.draft.assume(duty.key("bhp"), _tidy(pressure), reason)

    def _assume_producer(self, duty: Duty, times: dict[str, float]) -> None:
        reservoir, draft = self.reservoir, self.draft
        injected = sum((self.rate(other) or 0.0) * times[other.period] for other in self.flowing("injector"))
        is_storage = reservoir.fluid.system == "water_gas" and not self.flowing("injector", duty.period)
        returns_all = injected and (reservoir.fluid.system == "geothermal" or (is_storage and not reservoir.is_aquifer))
        on_rate = "bhp_limit" in duty.option_keys or (returns_all and "rate_limit" not in duty.option_keys)
        why_rate = "it takes out what is put in" if injected else "a pressure limit needs a well on rate"
        usual = ("rate", why_rate) if on_rate else ("bhp", "usual for a producer")
        base = min([reservoir.pressure_at(duty.well), *self._settled_pressures("injector", duty.period)])
        if draft.assume(duty.key("control"), *usual) == "bhp":
            share, reason = (0.9, "a tenth") if self.flowing("injector") or not self.is_closed else (0.5, "half")
            level = "the initial pressure" if base == reservoir.pressure_at(duty.well) else "the injectors' pressure"
            draft.assume(duty.key("bhp"), _tidy(share * base), f"{reason} below {level}")
            return
        well_time = self._well_time(self.flowing("producer"), times) / fraction(draft, duty)
        if injected:
            draft.derive(duty.key("rate"), injected / well_time * self.scale(duty), "the volume that is injected")
        else:
            rate = 0.25 * base * min(reservoir.storage / well_time, 1 / self.resistance(duty)) * self.scale(duty)
            self._assume_rate(duty, rounded(rate, 1 / DAY), "draws the pressure down by about a quarter")

    def _assume_rate(self, duty: Duty, rate: float, reason: str) -> None:
        if not self.draft.assume(duty.key("rate"), rate, reason) > 0:
            message = f"Well {duty.well} cannot flow: `rock.permeability` is zero there, or nothing is compressible."
            raise ImpossibleError("impossible_value", message)

    def _check_targets(self, times: dict[str, float]) -> None:
        injectors = self.flowing("injector")
        if not all(map(self.rate, injectors)):
            return
        injected = sum((self.rate(duty) or 0.0) * times[duty.period] for duty in injectors)
        for key, volume in self.targets().items():
            if not math.isclose(injected, volume, rel_tol=0.005):
                rivals = list(dict.fromkeys(key for duty in injectors for key in duty.amount_keys))
                reached = show(key, injected / self._volume_of_one(key), self.draft.given[key].shown_in)
                cited = "".join(f"{self.draft.cite(rival)} and " for rival in rivals[:3]) + self.draft.cite(DURATION)
                message = f"{self.draft.cite(key)} contradicts {cited}, which come to {reached}. Leave one of them out."
                raise ConflictError(message, key, rivals, causes=list(self.draft.given))

    def settle_snapshots(self, spans: list[Span]) -> None:
        if pore_volumes := self.draft.keep(_SNAPSHOTS):
            if not (injectors := self.flowing("injector")) or not all(map(self.rate, injectors)):
                raise UnclearError(f"{self.draft.cite(_SNAPSHOTS)} needs injectors on rate. Give `schedule.snapshots`.")
            rates = {
                name: sum(self.rate(duty) or 0.0 for duty in self.flowing("injector", name)) for name, _, _ in spans
            }
            reached = (
                np.cumsum([rates[name] * (end - start) for name, start, end in spans]) / self.reservoir.pore_volume
            )
            if max(pore_volumes) > reached[-1] * (1 + 1e-9):
                raise UnclearError(f"{self.draft.cite(_SNAPSHOTS)} is past the {reached[-1]:.4g} that the run injects.")
            times = []
            for wanted in pore_volumes:
                name, _, end = spans[index := int(np.searchsorted(reached, wanted * (1 - 2e-9)))]
                times.append(min(end, end - (reached[index] - wanted) * self.reservoir.pore_volume / rates[name]))
            self.draft.derive("schedule.snapshots", times, f"when {_SNAPSHOTS} have been injected", _SNAPSHOTS)
        if max(self.draft.keep("schedule.snapshots") or [0.0]) > spans[-1][2] * (1 + 1e-9):
            raise UnclearError(f"{self.draft.cite('schedule.snapshots')} is past {self.draft.cite(DURATION)}.")


def _tidy(pressure: float) -> float:
    return float(f"{pressure:.3g}")
