"""How a study declares its options, once, for its command, its MCP tool and its Python function."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, ClassVar, Union, get_args, get_origin


@dataclass(frozen=True)
class Option:
    """What the interfaces need to know of one option. A `Path` is a file to read, unless it `is_run`."""

    name: str
    type: Any
    """The type of the value, without None. A list is `tuple[str, ...]`."""
    default: Any
    """None stands for an empty list too."""
    help: str
    metavar: str | None = None
    flag: str | None = None
    """The command's flag, where that is not the name with hyphens."""
    examples: tuple[str, ...] = ()
    is_required: bool = False
    is_run: bool = False
    """The value is the folder of a run."""
    has_ranges: bool = False
    """Each item is a ledger key with an optional range, which may name files."""
    sent_as: str | None = None
    """The name under which an MCP client sends the text of the file, where that is not the option's own."""

    def __post_init__(self) -> None:
        if Path in get_args(self.type):
            raise TypeError(f"{self.name} holds several paths, and the MCP tools guard only an option that is one.")

    @property
    def is_list(self) -> bool:
        return get_origin(self.type) is tuple

    @property
    def is_file(self) -> bool:
        return self.type is Path and not self.is_run

    @property
    def description(self) -> str:
        """The help, with its examples in a sentence."""
        return f"{self.help} Such as {', '.join(map(repr, self.examples))}." if self.examples else self.help


def option(default: Any, help: str, metavar: str | None = None, **traits: Any) -> Any:
    """Declare a field of a study's options. The traits are fields of `Option`, or the bounds gt, ge, lt and le."""
    bounds = {name: traits.pop(name) for name in ("gt", "ge", "lt", "le") if name in traits}
    declared = {"default": None if default == () else default, "help": help, "metavar": metavar, **traits}
    return field(default=default, metadata=bounds | {"option": declared})


@dataclass(frozen=True)
class StudyOptions:
    """The base of every study's options. They are stored as JSON, so that `resume` can read them back.

    It is a dataclass that pydantic validates when the study starts, since `--help` must not wait for that import.
    """

    __pydantic_config__ = {"extra": "forbid"}
    failure: ClassVar[str | None] = None
    """When the command exits 1, as the end of the sentence "Exits 1 …"."""
    changes_engine: ClassVar[bool] = False
    """Whether members run on another engine than the run that is studied."""

    metric: str | None = option(
        None, "The result to study, such as oil_produced or co2_in_place.above_seal [the headline result].", "NAME"
    )

    @classmethod
    def declared(cls) -> list[Option]:
        """Return the options in the order in which Python takes them by position: the required ones first."""
        options = [Option(each.name, _without_none(each.type), **each.metadata["option"]) for each in fields(cls)]
        return sorted(options, key=lambda each: not each.is_required)


def _without_none(annotation: Any) -> Any:
    if get_origin(annotation) not in (Union, UnionType):
        return annotation
    (kept,) = (member for member in get_args(annotation) if member is not NoneType)
    return kept
