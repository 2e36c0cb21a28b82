"""The duration, the stated totals, and controls for the wells that were given none."""

import math
from dataclasses import dataclass, field

import numpy as np

from jutulgpt.errors import UnclearError
from jutulgpt.planning import gases
from jutulgpt.planning.conflicts import ImpossibleError
from jutulgpt.planning.model import Model
from jutulgpt.planning.periods import CYCLES, DURATION, PERIODS, Span, plan_spans
from jutulgpt.planning.reservoir import PORE_VOLUME, Reservoir
from jutulgpt.planning.rules import Assumes, in_any_period
from jutulgpt.planning.well_controls import GAS_SYSTEMS, phase_of
from jutulgpt.planning.well_fractions import fraction, wells_worth
from jutulgpt.planning.well_periods import WellPeriod
from jutulgpt.planning.worksheet import Worksheet, rounded, show
from jutulgpt.spec.grid import SIDES
from jutulgpt.units.constants import BAR, DAY, YEAR

_SNAPSHOTS = "schedule.snapshot_pore_volumes"
_TARGETS = ["targets.pore_volumes_injected", "targets.injected_mass", "targets.injected_volume"]
_INJECTIVITY = ["rock.permeability", "rock.heterogeneity.permeability", "grid.cells", "initial.pressure"]
_INJECTIVITY += [f"wells.*.{name}" for name in ("heel", "toe", "skin", "radius", "fraction")]
_INJECTIVITY += [f"fluid.{phase}.viscosity" for phase in ("water", "oil", "gas")]
_DEPTH_OF_WELL = ["wells.*.heel", "grid.size", "grid.relief"]
_TIME_KEYS = [CYCLES, "schedule.seasonal", "schedule.injection_time", "schedule.monitoring_time", f"{PERIODS}.**"]


@Assumes(DURATION, sized_to=[*PORE_VOLUME, "wells.*.rate", *_TARGETS, _SNAPSHOTS], needs=[DURATION, *_TIME_KEYS])
@Assumes(CYCLES, needs=["schedule.seasonal"])
def duration(sheet: Worksheet, model: Model) -> None:
    """Find how long the run is, and when each period starts and ends."""
    is_closed = not sheet.mentions("aquifers") and all(sheet.value(f"boundaries.{side}") == "closed" for side in SIDES)
    model.rates = WellRates(sheet, model.reservoir, model.well_periods, is_closed)
    sheet.accept(*sheet.under("targets"))
    model.spans = plan_spans(sheet, model.periods) if model.periods else model.rates.plan_duration()


@Assumes(*in_any_period("wells.*.rate"), sized_to=[*PORE_VOLUME, *_INJECTIVITY, DURATION, _SNAPSHOTS])
@Assumes(
    *in_any_period("wells.*.bhp"),
    sized_to=["injector.bhp", "producer.bhp", "producer.rate", *_DEPTH_OF_WELL, "curves.entry_pressure"],
    needs=["initial.pressure", "grid.top_depth"],
)
@Assumes(*in_any_period("wells.*.control"), needs=["producer.rate", "producer.bhp_limit", "injector.rate_limit"])
def assumed_controls(sheet: Worksheet, model: Model) -> None:
    """Give a rate or a pressure to each flowing well that was given neither, and check the stated totals."""
    model.rates.plan_controls(model.spans)


def snapshots(sheet: Worksheet, model: Model) -> None:
    """Turn snapshots in pore volumes into times, and refuse any that lie past the end."""
    if sheet.value(_SNAPSHOTS):
        times, inputs = model.rates.times_of_snapshots(model.spans), [*PORE_VOLUME, *model.rates.rate_keys()]
        sheet.derive("schedule.snapshots", times, f"when {_SNAPSHOTS} have been injected", _SNAPSHOTS, using=inputs)
    sheet.accept(_SNAPSHOTS, "schedule.snapshots")
    if max(sheet.value("schedule.snapshots") or [0.0]) > model.spans[-1][2] * (1 + 1e-9):
        raise UnclearError(f"{sheet.cite('schedule.snapshots')} is past {sheet.cite(DURATION)}.")


@dataclass
class WellRates:
    """What the wells pass and could pass.

    Volumes and rates are those in the reservoir, at the initial density, and of the wells' parts in the model.
    """

    sheet: Worksheet
    reservoir: Reservoir
    wells: list[WellPeriod]
    is_closed: bool
    _capacities: dict[str, float] = field(default_factory=dict)

    def flowing(self, kind: str, period: str | None = None) -> list[WellPeriod]:
        return [well for well in self.wells if well.kind == kind and not well.is_shut and period in (None, well.period)]

    def scale(self, well: WellPeriod) -> float:
        """Return the whole well's surface volume for each reservoir m³ that flows in the model."""
        return self.reservoir.surface_volume(phase_of(self.sheet, well, self.reservoir)) / self._share(well)

    def _share(self, well: WellPeriod) -> float:
        """Return the share of the well's stated rate that the model gives or takes over time."""
        return fraction(self.sheet, well) * float(self.sheet.value(well.key("uptime")) or 1.0)

    def pressure(self, well: WellPeriod) -> float:
        """Return the bottom-hole pressure of a well that has no rate. Under a tubing-head pressure it is a guess."""
        start = self.reservoir.pressure_at(well.name)
        guess = start + self.allowed_rise([well]) if well.kind == "injector" else start / 2
        return float(self.sheet.value(well.key("bhp")) or guess)

    def rate(self, well: WellPeriod) -> float | None:
        """Return the well's rate, or None unless it has one by now."""
        if entry := self.sheet.ledger.get(well.key("reservoir_rate")):
            return float(entry.value * self._share(well))
        entry = self.sheet.ledger.get(well.key("rate"))
        return entry.value / self.scale(well) if entry else None

    def rate_keys(self) -> list[str]:
        """Return the keys of the injectors' rates."""
        return [well.key("rate") for well in self.flowing("injector")]

    def resistance(self, well: WellPeriod) -> float:
        bore = (self.sheet.value(f"wells.{well.name}.{name}") for name in ("radius", "skin", "fraction"))
        return self.reservoir.resistance(well.name, *bore)

    def capacity(self, period: str) -> float:
        """Return the rate that each injector can take, with all of them at the same rate."""
        if period not in self._capacities:
            injectors, producers = self.flowing("injector", period), self.flowing("producer", period)
            conductance = sum(1 / self.resistance(well) + 1e-300 for well in producers)
            outlet = len(injectors) / conductance if producers else 0.0
            self._capacities[period] = self.allowed_rise(injectors) / (max(map(self.resistance, injectors)) + outlet)
        return self._capacities[period]

    def allowed_rise(self, injectors: list[WellPeriod]) -> float:
        """Return the rise of pressure, in Pa, that keeps all these injectors short of fracturing."""
        return min(self.reservoir.allowed_rise(well.name) for well in injectors)

    def targets(self) -> dict[str, float]:
        """Return each stated total as a volume."""
        keys = [key for key in self.sheet.under("targets") if self.sheet.value(key)]
        if keys and not self.flowing("injector"):
            raise UnclearError(f"{self.sheet.cite(keys[0])} needs an injector.")
        return {key: self.sheet.value(key) * self._volume_of_one(key) for key in keys}

    def _volume_of_one(self, key: str) -> float:
        well = self.flowing("injector")[0]
        phase = phase_of(self.sheet, well, self.reservoir)
        density = gases.surface_density_of(self.sheet, well.prefix, self.reservoir.fluid.phases[phase].surface_density)
        if key == "targets.pore_volumes_injected":
            return self.reservoir.pore_volume
        return 1 / self.reservoir.surface_volume(phase) / (density if key == "targets.injected_mass" else 1)

    def throughput(self) -> float:
        """Return the pore volumes to inject where nothing says how many."""
        return float(max([self.reservoir.scenario.throughput, *(self.sheet.get(_SNAPSHOTS) or [])]))

    def _in_words(self, pore_volumes: float) -> str:
        where = " of the rock around the wells" if self.reservoir.project_share < 0.99 else ""
        return f"about {pore_volumes:g} pore volumes{where}"

    def plan_duration(self) -> list[Span]:
        """Find the duration of a schedule without periods, and return its one span."""
        sheet, scenario, targets = self.sheet, self.reservoir.scenario, self.targets()
        rates = [self.rate(well) for well in self.flowing("injector")]
        total = sum(filter(None, rates)) if all(rates) else 0.0
        sheet.derive(CYCLES, 1, "a schedule without periods")
        steps = ["schedule.steps", "schedule.report_step"]
        if targets and total and not sheet.stated(DURATION):
            key = next(iter(targets))
            inputs = [key, *self.rate_keys(), *PORE_VOLUME]
            sheet.derive(DURATION, targets[key] / total, f"{key} at the injectors' rates", using=inputs)
        elif all(map(sheet.stated, steps)) and not sheet.stated(DURATION):
            sheet.accept(*steps)
            sheet.derive(DURATION, math.prod(map(sheet.get, steps)), "steps × report_step", using=steps)
        # Time scales with the square of length, so a laboratory model takes hours where a field takes years.
        usual = scenario.years * YEAR * min(1.0, max(self.reservoir.grid.size) / 50) ** 2
        duration, reason = usual, f"usual for {scenario.title} of this size"
        wanted = self.throughput() * self.reservoir.project_volume
        if total and (total * usual > 3 * wanted or (sheet.stated(_SNAPSHOTS) and total * usual < wanted)):
            duration, reason = 1.05 * wanted / total, f"time to inject {self._in_words(self.throughput())}"
        elif rates and not total and (targets or sheet.stated(_SNAPSHOTS)) and (most := self.capacity("run")):
            needed = 1.05 * next(iter(targets.values()), wanted) / most / len(rates)
            duration, reason = max((usual, reason), (needed, "time for the rock to take what is to be injected"))
        if (last_event := max(sheet.every("at", "start", "stop"), default=0.0)) >= duration:
            duration, reason = 1.5 * last_event, "half as long again as the time of the last event"
        last = max(sheet.get("schedule.snapshots") or [0.0])
        duration = max(last, rounded(duration, YEAR if duration > YEAR else DAY))
        return [("run", 0.0, sheet.assume(DURATION, duration, reason))]

    def plan_controls(self, spans: list[Span]) -> None:
        """Give controls to the wells that lack them: first the injectors, and then the producers to suit."""
        times: dict[str, float] = {}
        for name, start, end in spans:
            times[name] = times.get(name, 0.0) + end - start
        lacking = [well for well in self.wells if well.lacks_amount and not self._carry_on(well)]
        for well in lacking:
            if (control := self.sheet.get(well.key("control"))) in ("reservoir_rate", "thp"):
                raise UnclearError(f"{self.sheet.cite(well.key('control'))} needs `{well.key(control)}`.")
        uncontrolled = [well for well in lacking if not self._follow_group(well)]
        on_rate = [well for well in uncontrolled if well.kind == "injector" and self._injects_on_rate(well)]
        if on_rate and self.targets():
            self._share_target(on_rate, times)
        elif on_rate:
            self._assume_rates(on_rate, times, spans)
        for well in uncontrolled:
            if well.kind == "injector" and well not in on_rate:
                self._assume_injector_pressure(well)
        for well in uncontrolled:
            if well.kind == "producer":
                self._assume_producer(well, times)
        self._check_targets(times)

    def _follow_group(self, well: WellPeriod) -> bool:
        """Put a well whose group sets its rate on its pressure limit, and return whether it is such a well."""
        sheet, key = self.sheet, well.key("control")
        if not well.is_led or sheet.get(key) not in (None, "bhp"):
            return False
        limit = next((name for name in ("bhp", "thp") if f"{name}_limit" in well.option_keys), None)
        sheet.derive(key, limit or "bhp", "its group's target sets its rate, as far as this pressure allows")
        if limit:
            sheet.copy(well.key(limit), well.option_keys[f"{limit}_limit"])
        else:
            reason = "short of fracturing" if well.kind == "injector" else "half the initial pressure"
            sheet.assume(well.key("bhp"), _tidy(self.pressure(well)), f"{reason}, as a limit on its group's target")
        return True

    def _carry_on(self, well: WellPeriod) -> bool:
        """Give a well the control that was last stated for it, and return whether there was one."""
        sheet, before = self.sheet, self.wells[: self.wells.index(well)]
        earlier = [
            other for other in before if (other.name, other.kind) == (well.name, well.kind) and other.amount_keys
        ]
        if not earlier or sheet.stated(well.key("control")) or (well.kind == "injector" and self.targets()):
            return False
        control, reason = sheet.value(earlier[-1].key("control")), f"as in the period {earlier[-1].period}"
        is_alike = sheet.value(well.key("phase")) == sheet.value(earlier[-1].key("phase"))
        if not is_alike or f"{control}_limit" in well.option_keys:
            return False
        if sheet.assume(well.key("control"), control, reason) != control:
            return False
        source = earlier[-1].key(control)
        sheet.assume(well.key(control), sheet.value(source), reason, using=[source])
        return True

    def _injects_on_rate(self, well: WellPeriod) -> bool:
        if not self.sheet.stated(well.key("control")) and self.targets():
            self.sheet.derive(well.key("control"), "rate", "a stated total is met by a rate", using=_TARGETS)
            return True
        producers = self.flowing("producer", well.period)
        needs_pressure = producers and all(map(self.rate, producers)) and not self.sheet.stated(_SNAPSHOTS)
        if needs_pressure or "rate_limit" in well.option_keys:
            reason = "it replaces what is produced" if needs_pressure else "a rate limit needs a well on pressure"
            return bool(self.sheet.assume(well.key("control"), "bhp", reason) == "rate")
        return bool(self.sheet.assume(well.key("control"), "rate", "usual for an injector") == "rate")

    def _share_target(self, wells: list[WellPeriod], times: dict[str, float]) -> None:
        key, volume = next(iter(self.targets().items()))
        others = [well for well in self.flowing("injector") if well not in wells]
        if not all(map(self.rate, others)):
            raise UnclearError(f"{self.sheet.cite(key)} cannot be shared with an injector on pressure. Give rates.")
        volume -= sum((self.rate(well) or 0.0) * times[well.period] for well in others)
        if volume <= 0:
            raise UnclearError(f"The injectors with stated rates already pass {self.sheet.cite(key)}.")
        rate = volume / self._well_time(wells, times)
        formula = f"{key}, {volume:.6g} m³ in the reservoir, shared evenly over the injectors and their time"
        inputs = [key, DURATION, "injector.count", "pattern", *PORE_VOLUME]
        for well in wells:
            at_surface = rate * fraction(self.sheet, well) * self.scale(well)
            self.sheet.derive(well.key("rate"), at_surface, formula, using=inputs)

    def _well_time(self, wells: list[WellPeriod], times: dict[str, float]) -> float:
        """Return the time for which the wells flow, summed over whole wells."""
        return sum(
            times[period] * wells_worth(self.sheet, [well for well in wells if well.period == period])
            for period in times
        )

    def _assume_rates(self, wells: list[WellPeriod], times: dict[str, float], spans: list[Span]) -> None:
        reservoir, cycles = self.reservoir, self.sheet.value(CYCLES)
        whole_time = self._well_time(self.flowing("injector"), times)
        is_storage = len(spans) > 1 and bool(self.flowing("producer"))
        pore_volumes = self.throughput() * (cycles if is_storage and "gas" in reservoir.fluid.phases else 1)
        for well in wells:
            well_time = whole_time / fraction(self.sheet, well)
            options = [
                (pore_volumes * reservoir.project_volume / well_time, f"{self._in_words(pore_volumes)} in all"),
                (self.capacity(well.period), "what the rock takes without nearing its fracture pressure"),
            ]
            if self.is_closed and not self.flowing("producer", well.period):
                stored = 0.5 * self.allowed_rise([well]) * reservoir.storage
                options.append((stored * (cycles if is_storage else 1) / well_time, "what the closed model can hold"))
            rate, reason = options[0] if self.sheet.stated(_SNAPSHOTS) else min(options)
            exact = rate * self.scale(well)
            self._assume_rate(well, exact if self.sheet.stated(_SNAPSHOTS) else rounded(exact, 1 / DAY), reason)

    def _stated_pressures(self, kind: str, period: str) -> list[float]:
        return [
            self.sheet.get(well.key("bhp")) for well in self.flowing(kind, period) if self.sheet.stated(well.key("bhp"))
        ]

    def _assume_injector_pressure(self, well: WellPeriod) -> None:
        base = max([self.reservoir.pressure_at(well.name), *self._stated_pressures("producer", well.period)])
        produced = sum(self.rate(other) or 0.0 for other in self.flowing("producer", well.period))
        needed = produced / len(self.flowing("injector", well.period)) * self.resistance(well) if produced else 0.0
        pressure = base + rounded(min(max(0.2 * base, needed), self.allowed_rise([well])), BAR)
        is_natural = base == self.reservoir.pressure_at(well.name)
        reason = "above the initial pressure, short of fracturing" if is_natural else "above the producers' pressures"
        self.sheet.assume(well.key("bhp"), _tidy(pressure), reason)

    def _assume_producer(self, well: WellPeriod, times: dict[str, float]) -> None:
        reservoir, sheet = self.reservoir, self.sheet
        injected = sum((self.rate(other) or 0.0) * times[other.period] for other in self.flowing("injector"))
        is_storage = reservoir.fluid.system in GAS_SYSTEMS and not self.flowing("injector", well.period)
        returns_all = injected and (reservoir.fluid.system == "geothermal" or (is_storage and not reservoir.is_aquifer))
        on_rate = "bhp_limit" in well.option_keys or (returns_all and "rate_limit" not in well.option_keys)
        why_rate = "it takes out what is put in" if injected else "a pressure limit needs a well on rate"
        usual = ("rate", why_rate) if on_rate else ("bhp", "usual for a producer")
        base = min([reservoir.pressure_at(well.name), *self._stated_pressures("injector", well.period)])
        if sheet.assume(well.key("control"), *usual) == "bhp":
            share, reason = (0.9, "a tenth") if self.flowing("injector") or not self.is_closed else (0.5, "half")
            level = "the initial pressure" if base == reservoir.pressure_at(well.name) else "the injectors' pressure"
            sheet.assume(well.key("bhp"), _tidy(share * base), f"{reason} below {level}")
            return
        well_time = self._well_time(self.flowing("producer"), times) / fraction(sheet, well)
        if injected:
            rate = injected / well_time * self.scale(well)
            sheet.derive(well.key("rate"), rate, "the volume that is injected", using=self.rate_keys())
        else:
            rate = 0.25 * base * min(reservoir.storage / well_time, 1 / self.resistance(well)) * self.scale(well)
            self._assume_rate(well, rounded(rate, 1 / DAY), "draws the pressure down by about a quarter")

    def _assume_rate(self, well: WellPeriod, rate: float, reason: str) -> None:
        if not self.sheet.assume(well.key("rate"), rate, reason) > 0:
            message = f"Well {well.name} cannot flow: `rock.permeability` is zero there, or nothing is compressible."
            raise ImpossibleError(message)

    def _check_targets(self, times: dict[str, float]) -> None:
        injectors = self.flowing("injector")
        if not all(map(self.rate, injectors)):
            return
        injected = sum((self.rate(well) or 0.0) * times[well.period] for well in injectors)
        for key, volume in self.targets().items():
            if not math.isclose(injected, volume, rel_tol=0.005):
                rivals = list(dict.fromkeys(key for well in injectors for key in well.amount_keys))
                reached = show(key, injected / self._volume_of_one(key), self.sheet.given[key].shown_in)
                cited = "".join(f"{self.sheet.cite(rival)} and " for rival in rivals[:3]) + self.sheet.cite(DURATION)
                message = f"{self.sheet.cite(key)} contradicts {cited}, which come to {reached}. Leave one of them out."
                self.sheet.conflict(message, key, rivals, causes=list(self.sheet.given))

    def times_of_snapshots(self, spans: list[Span]) -> list[float]:
        """Return the times at which the stated numbers of pore volumes have been injected."""
        injectors, pore_volume = self.flowing("injector"), self.reservoir.pore_volume
        wanted = self.sheet.value(_SNAPSHOTS)
        if not injectors or not all(map(self.rate, injectors)):
            raise UnclearError(f"{self.sheet.cite(_SNAPSHOTS)} needs injectors on rate. Give `schedule.snapshots`.")
        rates = {name: sum(self.rate(well) or 0.0 for well in self.flowing("injector", name)) for name, _, _ in spans}
        reached = np.cumsum([rates[name] * (end - start) for name, start, end in spans]) / pore_volume
        if max(wanted) > reached[-1] * (1 + 1e-9):
            raise UnclearError(f"{self.sheet.cite(_SNAPSHOTS)} is past the {reached[-1]:.4g} that the run injects.")
        times = []
        for amount in wanted:
            name, _, end = spans[index := int(np.searchsorted(reached, amount * (1 - 2e-9)))]
            times.append(min(end, end - (reached[index] - amount) * pore_volume / rates[name]))
        return times


def _tidy(pressure: float) -> float:
    return float(f"{pressure:.3g}")
