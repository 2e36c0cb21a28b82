"""The templates in prompts/."""

import functools
from typing import Any

import jinja2

from jutulgpt.bundled import PROMPTS


def _rounded(value: Any) -> Any:
    """Return a value with few digits and no hash, since those cost tokens and tell a model nothing."""
    if isinstance(value, dict):
        return {name: _rounded(item) for name, item in value.items() if name != "sha256"}
    if isinstance(value, list):
        return list(map(_rounded, value))
    return float(f"{value:.7g}") if isinstance(value, float) else value


@functools.cache
def _templates() -> jinja2.Environment:
    loader = jinja2.FileSystemLoader(PROMPTS)
    found = jinja2.Environment(loader=loader, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    found.filters["rounded"] = _rounded
    return found


def prompt(name: str, /, **values: Any) -> str:
    return _templates().get_template(f"{name}.md").render(**values).strip()
