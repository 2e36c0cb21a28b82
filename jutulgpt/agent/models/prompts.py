"""The templates in prompts/."""

import functools
from typing import Any

import jinja2

from jutulgpt.bundled import PROMPTS


@functools.cache
def _templates() -> jinja2.Environment:
    loader = jinja2.FileSystemLoader(PROMPTS)
    return jinja2.Environment(loader=loader, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True)


def prompt(name: str, /, **values: Any) -> str:
    return _templates().get_template(f"{name}.md").render(**values).strip()
