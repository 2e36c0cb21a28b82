"""Every key that can be set, read from the spec's fields and from the input-only ones."""

import difflib
import functools
import re
import types
import typing
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from pydantic import ConfigDict, TypeAdapter
from pydantic.fields import FieldInfo

from jutulgpt.errors import UnclearError
from jutulgpt.spec.fields import NAME_PATTERN, DataFile, Declaration, Part
from jutulgpt.spec.inputs import Inputs
from jutulgpt.spec.model import Spec

_NAMING = ("wells", "regions", "periods", "aquifers", "events", "groups", "tracers", "faults")
"""The sections whose members the user names."""
_NAMED = re.compile(rf"((?:^|\.)(?:{'|'.join(_NAMING)}))\.{NAME_PATTERN}(?=\.|$)")
_REMEMBERED_KEYS = 8192
_USUAL_UNITS = {
    "m^2": "mD",
    "Pa": "bar",
    "1/Pa": "1/bar",
    "Pa*s": "cP",
    "m^3/s": "m^3/day",
    "kg/s": "t/day",
    "kg": "t",
    "s": "day",
    "1/s": "1/year",
    "K": "degC",
    "K/m": "K/km",
    "rad": "deg",
    "m^3/Pa": "m^3/bar",
    "m^3/s/Pa": "m^3/day/bar",
}


@dataclass(frozen=True, kw_only=True)
class SpecKey(Declaration):
    """A field's declaration, under the dotted key that leads to the field."""

    name: str
    """The key, with * for the name of a well, a region or a period."""
    annotation: Any
    input_only: bool
    is_group: bool

    @property
    def usual_unit(self) -> str:
        return self.shown_in or _USUAL_UNITS.get(self.unit, self.unit)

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
    def is_per_layer(self) -> bool:
        """Whether the key takes one number, or one for each geological layer."""
        return {float, list[float]} <= set(self.alternatives)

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
        """Return the value as JSON data of this key's type. Raises pydantic's ValidationError."""
        adapter = _adapter(self.annotation)
        return adapter.dump_python(adapter.validate_python(value), mode="json")


def _alternatives(annotation: Any) -> tuple[Any, ...]:
    is_union = typing.get_origin(annotation) in (types.UnionType, typing.Union)
    return typing.get_args(annotation) if is_union else (annotation,)


def _in_words(kind: Any) -> str:
    if str in (kind, *typing.get_args(kind)):
        return "text"
    if parts := typing.get_args(kind):
        count = len(parts) if typing.get_origin(kind) is tuple else "a list of"
        return f"{count} {'whole ' if parts[0] is int else ''}numbers"
    return {float: "a number", int: "a whole number", bool: "true or false", DataFile: "a file"}.get(kind, "none")


@functools.cache
def _adapter(annotation: Any) -> TypeAdapter[Any]:
    return TypeAdapter(annotation, config=ConfigDict(allow_inf_nan=False))


def _is_part(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Part) and kind is not DataFile


def _fields(members: list[type[Part]]) -> dict[str, list[FieldInfo]]:
    """Return the fields of a union's members by name, with the one of a base class before those that narrow it."""
    fields: dict[str, list[FieldInfo]] = {}
    for part in dict.fromkeys(base for member in members for base in reversed(member.__mro__) if _is_part(base)):
        for name, field in part.model_fields.items():  # type: ignore[attr-defined]
            fields.setdefault(name, []).append(field)
    return fields


def _walk(members: list[type[Part]], prefix: str, group: Declaration, input_only: bool) -> Iterator[SpecKey]:
    """Yield each key under a part or a union of parts. A group that is numerical or hidden makes its keys so."""
    for field_name, fields in _fields(members).items():
        name = prefix + field_name
        annotation: Any = fields[0].annotation
        declared = next((note for note in fields[0].metadata if isinstance(note, Declaration)), Declaration())
        declared = replace(
            declared,
            role="numerical" if group.role == "numerical" else declared.role,
            glossary="hidden" if group.glossary == "hidden" else declared.glossary,
        )
        kinds = [kind for field in fields for kind in _alternatives(field.annotation)]
        if typing.get_origin(annotation) is dict:
            name, kinds = f"{name}.*", [typing.get_args(annotation)[1]]
        parts = list(dict.fromkeys(filter(_is_part, kinds)))
        if parts:
            annotation = types.NoneType
        elif not all(field_name in member.model_fields for member in members):
            annotation = annotation | None
        yield SpecKey(**vars(declared), name=name, annotation=annotation, input_only=input_only, is_group=bool(parts))
        yield from _walk(parts, f"{name}.", declared, input_only)


_EVERY = [*_walk([Spec], "", Declaration(), False), *_walk([Inputs], "", Declaration(), True)]
CATALOGUE = {key.name: key for key in _EVERY if not key.is_group}
GROUPS = {key.name: key for key in reversed(_EVERY) if key.is_group}
"""The only value that a group takes is none, which removes what was given under it."""
SECTIONS = {name.partition(".")[0] for name in CATALOGUE if "." in name}


@functools.lru_cache(maxsize=_REMEMBERED_KEYS)
def generic(key: str) -> str:
    """Return the catalogue's name for a key: `wells.*.rate` for `wells.INJ.rate`."""
    return _NAMED.sub(r"\1.*", key)


def declaration(key: str) -> SpecKey | None:
    """Return what the spec declares for any ledger's key. An engine's wells and periods may have any name."""
    parts: list[str] = []
    for part in key.split("."):
        parts.append("*" if parts and parts[-1] in _NAMING else part)
    name = ".".join(parts)
    return CATALOGUE.get(name) or GROUPS.get(name)


@functools.cache
def keys_in(group: str) -> dict[str, SpecKey]:
    """Return the keys that lie directly in a group, such as `rock` or `wells.*`, by their last part."""
    return {name.rpartition(".")[2]: key for name, key in CATALOGUE.items() if name.rpartition(".")[0] == group}


def declared_assumptions(prefix: str) -> dict[str, tuple[Any, str]]:
    """Return the value and the reason of each field directly under the prefix that declares what to assume."""
    keys = keys_in(generic(prefix))
    return {f"{prefix}.{name}": key.assumed for name, key in keys.items() if key.assumed}


@functools.lru_cache(maxsize=_REMEMBERED_KEYS)
def lookup(key: str) -> SpecKey:
    name = generic(key)
    if "*" not in key and (found := CATALOGUE.get(name) or GROUPS.get(name)):
        return found
    raise UnclearError(f"There is no key `{key}`. {_suggestion(key, name)}")


def _suggestion(key: str, name: str) -> str:
    if re.match(rf"(schedule\.)?({'|'.join(_NAMING)})\.[^*]", name) or "*" in key:
        return "A name starts with a letter and has up to 40 letters, digits, - and _."
    endings = [known for known in CATALOGUE if known.endswith(f".{name}")]
    nearest = (endings or difflib.get_close_matches(name, CATALOGUE, n=1, cutoff=0))[0]
    for given, part in zip(key.split("."), name.split("."), strict=True):
        nearest = nearest.replace("*", given, 1) if part == "*" else nearest
    section = f" {name.partition('.')[0]}" if name.partition(".")[0] in SECTIONS else ""
    return f"The nearest is `{nearest.replace('*', 'NAME')}`, and `jutulgpt keys{section}` lists them."


def matching(words: Iterable[str]) -> list[SpecKey]:
    """Return the keys under a section, or else those that have all the words in their name or their meaning."""
    words = [generic(word).lower() for word in words]
    if len(words) == 1 and (inside := [key for name, key in CATALOGUE.items() if name.startswith(f"{words[0]}.")]):
        return inside
    texts = {name: f"{name} {name.replace('_', ' ')} {key.description}".lower() for name, key in CATALOGUE.items()}
    return [CATALOGUE[name] for name, text in texts.items() if all(word in text for word in words)]


def flatten(part: Part, prefix: str = "") -> dict[str, Any]:
    """Return a part's values by their keys, as JSON data."""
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
