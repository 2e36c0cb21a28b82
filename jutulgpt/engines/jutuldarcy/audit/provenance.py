"""Who supplied a model's variables, its domain's data and its parameters."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from jutulgpt.engines.jutuldarcy.audit.capture import RESERVOIR, Capture
from jutulgpt.engines.jutuldarcy.audit.messages import Node, Numbers, floats, identity
from jutulgpt.engines.jutuldarcy.audit.trace import UNTRACED, Call, Credit, derived, inherited
from jutulgpt.ledger.origins import Line

BUILDS_A_MODEL = ("setup_reservoir_model", "SimulationModel", "setup_reservoir_model_from_blackoil_tables")
BUILDS_A_DOMAIN = ("reservoir_domain", "DataDomain", "get_1d_reservoir")
BUILDS_A_WELL = ("setup_well", "setup_vertical_well", "setup_well_from_trajectory")
BUILDS_A_STATE = ("setup_reservoir_state", "setup_state", "setup_state_and_parameters")

_FROM_TABLES = ("PhaseMassDensities", "PhaseViscosities", "ShrinkageFactors")
_ARGUMENTS: dict[str, dict[str, tuple[int | None, str]]] = {
    "BrooksCoreyRelativePermeabilities": {"exponents": (1, ""), "residuals": (2, ""), "endpoints": (3, "")},
    "ConstantCompressibilityDensities": {
        "reference_pressure": (1, "p_ref"),
        "reference_densities": (2, "density_ref"),
        "compressibility": (3, "compressibility"),
    },
    "set_rock_compressibility!": {"expansion": (None, "compressibility")},
    "ReservoirRelativePermeabilities": {f"kr{name}": (None, name) for name in ("w", "ow", "og", "g")},
}
"""A field whose argument has another name has this position and keyword. Values never come from here."""


def edited_after(call: Call | None) -> Credit:
    text = f"edited by the script after {call or 'it was built'}; the line was not traced"
    return call.place.credit.worded(text) if call else Credit("user", Line(text))


@dataclass(frozen=True)
class Supplier:
    """The credit for a variable's definition, and the means to credit each of its fields."""

    credit: Credit
    builder: Call | None = None
    """This call's arguments filled the fields, where the script made the definition."""

    def field(self, name: str, value: Any) -> Credit:
        if (call := self.builder) is None:
            return self.credit
        position, keyword = _ARGUMENTS.get(call.name, {}).get(name, (None, ""))
        credit = call.credit(name, keyword, position=position)
        if credit.source == "inherited" and position is None and not keyword and _was_passed(call, value):
            return call.place.credit
        return credit


def _was_passed(call: Call, value: Any) -> bool:
    """Return whether a field came from an argument that we do not know. A table must have, and a number may."""
    if isinstance(value, Node | list | np.ndarray):
        return bool(len(value)) and bool(call.arguments or call.keywords)
    given = [*call.arguments, *call.keywords.values()]
    return value is not None and any(isinstance(one, int | float | str) and one == value for one in given)


def _model_in(value: Any) -> Node | None:
    """Return the outline of a model, alone or as part of a case."""
    if isinstance(value, Node) and value.type == "JutulCase":
        value = value["model"]
    return value if isinstance(value, Node) and value.type == "Model" else None


class Provenance:
    def __init__(self, capture: Capture) -> None:
        self._capture, self._trace = capture, capture.trace
        self.model_builder = capture.case_reader or self._trace.maker(capture.message["model"], *BUILDS_A_MODEL)
        self.domain_builder = capture.case_reader or self._trace.maker(capture.reservoir["data"], *BUILDS_A_DOMAIN)

    def variable(self, name: str) -> Supplier:
        capture = self._capture
        definition, group = capture.variable(name), capture.group(name) or ""
        maker = self._trace.maker(definition)
        if write := self._trace.write(capture.reservoir[group], name):
            return Supplier(write.place.credit, maker)
        for call, before, after in reversed(self.model_changes):
            if call.gives(name):
                return Supplier(call.at(name).credit, self._trace.maker(call.keywords[name]))
            if before["variables"].get(name) != after["variables"].get(name):
                return Supplier(call.place.credit, call if call.keywords or len(call.arguments) == 1 else None)
        builder = self.model_builder
        if builder is None:
            return Supplier(maker.place.credit, maker) if maker else Supplier(UNTRACED)
        built = next(filter(None, map(_model_in, builder.products)), None)
        if built and built.id == capture.message["model"].id and built["variables"].get(name) != definition.id:
            return Supplier(edited_after(builder), maker)
        if builder.reads_a_case or (builder.name.endswith("tables") and name in _FROM_TABLES):
            return Supplier(builder.place.credit)
        return Supplier(inherited(f"{definition.type}, chosen by {builder}"))

    def is_left_to_the_simulator(self, name: str) -> bool:
        return not self._capture.group(name) or self.variable(name).credit.source == "inherited"

    @cached_property
    def model_changes(self) -> list[tuple[Call, Node, Node]]:
        """Each call that changed this model, or the one that it copies, with the model before and after."""
        ids, builder = {self._capture.message["model"].id}, self.model_builder
        while builder:
            models = filter(None, map(_model_in, [*builder.products, *builder.arguments]))
            ids |= {model.id for model in models}
            template = next(filter(None, map(_model_in, builder.arguments)), None)
            builder = self._trace.maker(template) if template else None
        return [
            (call, before, after)
            for call in self._trace.calls
            if (after := _model_in(call.record.get("mutated"))) and after.id in ids and "variables" in after
            if (before := _model_in(call.arguments[0]))
        ]

    def data(self, key: str) -> Credit:
        """Return the credit for an array in the reservoir's domain."""
        return self.data_in(self._capture.reservoir["data"], self.domain_builder, key)

    def data_in(self, data: Node, builder: Call | None, key: str, *keywords: str) -> Credit:
        write = self._trace.entry_write(data, key)
        # An array that was filled and then handed over is credited to the line that handed it over.
        if write and (builder is None or write.after >= builder.number):
            return write.place.credit
        if builder is None:
            return UNTRACED
        if builder.gives(key) or any(map(builder.gives, keywords)):
            return builder.credit(key, *keywords)
        then = (builder.record.get("data") or {}).get(key)
        if builder.reads_a_case or _reads_parsed_data(builder):
            return builder.place.credit
        if isinstance(then, Numbers) and isinstance(data[key], Numbers) and then.digest != data[key].digest:
            overwritten = self.model_builder and key == "fluid_thermal_conductivity"
            return inherited(f"set by {self.model_builder}") if overwritten else edited_after(builder)
        return edited_after(builder) if key not in (builder.record.get("data") or [key]) else builder.credit(key)

    @cached_property
    def parameter_sets(self) -> list["ParameterSet"]:
        sets = []
        for now in self._capture.message["parameter_sets"]:
            maker = self._trace.maker(now) or next(self._cases_with(now), None)
            then = next((one for one in maker.products if identity(one) == now.id), None) if maker else None
            if maker and maker.reads_a_case:
                then = maker.record.get("parameters")
            sets.append(ParameterSet(self._capture, now, then or None, maker))
        return sets

    def _cases_with(self, parameters: Node) -> Iterator[Call]:
        return (c for c in self._trace.named("JutulCase") if c.result and c.result["parameters"].id == parameters.id)

    @cached_property
    def handed_parameters(self) -> "ParameterSet | None":
        """The script's own set of parameters, of which the simulator holds a copy."""
        ids = [self._capture.message["parameters_id"]]
        for call in self._capture.chain:
            given = [*call.arguments, *call.keywords.values()]
            ids += [one["parameters"].id for one in given if isinstance(one, Node) and one.type == "JutulCase"]
            ids += map(identity, given)
        return next((one for number in ids for one in self.parameter_sets if one.now.id == number), None)

    @property
    def has_own_parameters(self) -> bool:
        """Whether the script passes parameters, and does not leave it to the simulator to build them."""
        maker = self.handed_parameters.maker if self.handed_parameters else None
        built = maker is not None and maker.name != "JutulCase"
        return built or any(call.gives("parameters") for call in self._capture.chain)

    def parameter(self, name: str, part: str = RESERVOIR, row: int | None = None, formula: str | None = None) -> Credit:
        """Return the credit for a parameter. `formula` names its inputs, where it has no default of its own."""
        rows = slice(None) if row is None else row
        default = self._capture.parts[part]["defaults"].get(name)
        values = self._capture.initial(name, part)
        is_default = np.shape(default) == values.shape and np.array_equal(floats(default)[rows], values[rows])
        handed = self.handed_parameters
        if handed and (credit := handed.statement(part, name, row)):
            return credit
        unchanged = handed is not None and handed.is_as_built(part, name)
        if not is_default and not unchanged and not self._capture.handover.reads_a_case:
            return edited_after(handed.maker if handed else None)
        if formula:
            return derived(formula)
        definition = self._capture.definition(name, part)
        return inherited(f"default of {definition.type if definition is not None else name}, in setup_parameters")


def _reads_parsed_data(builder: Call) -> bool:
    return bool(builder.arguments) and isinstance(first := builder.arguments[0], Node) and not first.type


@dataclass(frozen=True)
class ParameterSet:
    """A dictionary of parameters in the script, as it is now and as it was returned."""

    capture: Capture
    now: Node
    then: Node | None
    maker: Call | None

    def share(self, whole: Any, part: str) -> Node:
        own = whole.get(part) if isinstance(whole, Node) and self.capture.message["multimodel"] else whole
        return own if isinstance(own, Node) and not own.type else Node()

    def is_as_built(self, part: str, name: str) -> bool:
        then, now = (self.share(whole, part).get(name) for whole in (self.then, self.now))
        return isinstance(then, Numbers) and isinstance(now, Numbers) and then.digest == now.digest

    def statement(self, part: str, name: str, row: int | None = None) -> Credit | None:
        """Return the place where the script set this parameter, even to the value that it had."""
        trace, own = self.capture.trace, self.share(self.now, part)
        if write := trace.array_write(own.get(name), row) or trace.write(own, name):
            return write.place.credit
        if self.maker and self.maker.name.startswith("setup_") and not self.maker.reads_a_case:
            given = [self.maker.keywords, self.maker.keywords.get("parameters"), *self.maker.arguments[1:]]
            if any(name in self.share(one, part) for one in given):
                return self.maker.at(name if self.maker.gives(name) else part).credit
        return None
