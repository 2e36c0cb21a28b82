"""Every key that can be set, read from the spec's fields and from the input-only ones."""

import difflib
import functools
import re
import types
import typing
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import ConfigDict, TypeAdapter

from jutulgpt.errors import UnclearError
from jutulgpt.spec.fields import NAME_PATTERN, Bounds, DataFile, Part
from jutulgpt.spec.inputs import Inputs
from jutulgpt.spec.model import Spec

_NAMED = re.compile(rf"(^wells|^regions|^schedule\.periods|\.wells)\.{NAME_PATTERN}(?=\.|$)")


@dataclass(frozen=True)
class Key:
    name: str
    """With * for the name of a well, a region or a period."""
    unit: str
    description: str
    annotation: Any
    bounds: Bounds = "any"
    input_only: bool = False

    @property
    def alternatives(self) -> tuple[Any, ...]:
        return _alternatives(self.annotation)

    @property
    def choices(self) -> tuple[str, ...]:
        first = self.alternatives[0]
        return typing.get_args(first) if typing.get_origin(first) is Literal else ()

    @property
    def optional(self) -> bool:
        return types.NoneType in self.alternatives

    @property
    def is_file(self) -> bool:
        return DataFile in self.alternatives

    @property
    def shape(self) -> str:
        """What a value looks like, in words."""
        if self.choices:
            return "one of " + ", ".join(self.choices)
        return " or ".join(_in_words(kind) for kind in self.alternatives)

    def validated(self, value: Any) -> Any:
        """The value as JSON data of this key's type. Raises pydantic's ValidationError."""
        adapter = _adapter(self.annotation)
        return adapter.dump_python(adapter.validate_python(value), mode="json")


def _alternatives(annotation: Any) -> tuple[Any, ...]:
    is_union = typing.get_origin(annotation) in (types.UnionType, typing.Union)
    return typing.get_args(annotation) if is_union else (annotation,)


def _in_words(kind: Any) -> str:
    if parts := typing.get_args(kind):
        count = len(parts) if typing.get_origin(kind) is tuple else "a list of"
        return f"{count} {'whole ' if parts[0] is int else ''}numbers"
    return {float: "a number", int: "a whole number", bool: "true or false", DataFile: "a file"}.get(kind, "none")


@functools.cache
def _adapter(annotation: Any) -> TypeAdapter[Any]:
    return TypeAdapter(annotation, config=ConfigDict(allow_inf_nan=False))


def _walk(part: type[Part], prefix: str, input_only: bool) -> Iterator[tuple[Key, bool]]:
    """Each key under a part, and whether it is a group of other keys."""
    for field_name, field in part.model_fields.items():
        name, inner = prefix + field_name, _alternatives(field.annotation)[0]
        notes: Any = field.json_schema_extra or {"unit": "", "bounds": "any"}
        if typing.get_origin(inner) is dict:
            name, inner = f"{name}.*", typing.get_args(inner)[1]
        is_group = isinstance(inner, type) and issubclass(inner, Part) and inner is not DataFile
        annotation = types.NoneType if is_group else field.annotation
        yield Key(name, notes["unit"], field.description or "", annotation, notes["bounds"], input_only), is_group
        if is_group:
            yield from _walk(inner, f"{name}.", input_only)


_EVERY = [*_walk(Spec, "", False), *_walk(Inputs, "", True)]
CATALOGUE = {key.name: key for key, is_group in _EVERY if not is_group}
GROUPS = {key.name: key for key, is_group in reversed(_EVERY) if is_group}
"""The only value that a group takes is none, which removes what was given under it."""


def generic(key: str) -> str:
    """The catalogue's name for a key: `wells.*.rate` for `wells.INJ.rate`."""
    return _NAMED.sub(r"\1.*", key)


def lookup(key: str) -> Key:
    name = generic(key)
    if "*" not in key and (found := CATALOGUE.get(name) or GROUPS.get(name)):
        return found
    raise UnclearError(f"There is no key `{key}`. {_suggestion(key, name)}")


def _suggestion(key: str, name: str) -> str:
    if re.match(r"(wells|regions|schedule\.periods)\.[^*]", name) or "*" in key:
        return "A name starts with a letter and has up to 40 letters, digits, - and _."
    endings = [known for known in CATALOGUE if known.endswith(f".{name}")]
    nearest = (endings or difflib.get_close_matches(name, CATALOGUE, n=1, cutoff=0))[0]
    for given, part in zip(key.split("."), name.split("."), strict=True):
        nearest = nearest.replace("*", given, 1) if part == "*" else nearest
    return f"The nearest is `{nearest.replace('*', 'NAME')}`."


def flatten(part: Part, prefix: str = "") -> dict[str, Any]:
    """A part's values by their keys, as JSON data."""
    return dict(_leaves(part.model_dump(mode="json"), prefix))


def _leaves(tree: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for name, value in tree.items():
        if isinstance(value, dict) and generic(prefix + name) not in CATALOGUE:
            yield from _leaves(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def nest(values: dict[str, Any]) -> dict[str, Any]:
    tree: dict[str, Any] = {}
    for key, value in values.items():
        *parents, leaf = key.split(".")
        functools.reduce(lambda branch, name: branch.setdefault(name, {}), parents, tree)[leaf] = value
    return tree
