"""The signature of a function that is made from a study's options."""

from collections.abc import Callable, Iterable
from datetime import datetime
from inspect import Parameter, Signature
from pathlib import Path
from typing import Any

from jutulgpt.studies.catalogue import outcome_model
from jutulgpt.studies.options import Option


def parameter(name: str, annotation: Any, default: Any = Parameter.empty) -> Parameter:
    return Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, annotation=annotation, default=default)


def option_parameter(option: Option, name: str, path_type: Any) -> Parameter:
    """Return the parameter that takes an option. A date is taken as text, and None means that it was not given."""
    given_as = {Path: path_type, datetime: str, tuple[str, ...]: list[str]}.get(option.type, option.type)
    return parameter(name, given_as) if option.is_required else parameter(name, given_as | None, option.default)


def sign(function: Callable[..., Any], study: str, parameters: Iterable[Parameter]) -> Signature:
    """Give the function the study's name, these parameters and the study's outcome, as if it were written so."""
    signature = Signature(list(parameters), return_annotation=outcome_model(study))
    function.__name__ = function.__qualname__ = study
    function.__annotations__ = {name: each.annotation for name, each in signature.parameters.items()}
    function.__annotations__["return"] = signature.return_annotation
    function.__signature__ = signature  # type: ignore[attr-defined]
    return signature
