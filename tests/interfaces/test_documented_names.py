"""Every Python name that the user docs show is there, and their examples run."""

import inspect
import re
from pkgutil import resolve_name

import pytest
import xarray

from jutulgpt.interfaces import api
from jutulgpt.knowledge.library import Library
from jutulgpt.runs.record import Header
from tests.conftest import ROOT

PAGES = {page.name: page.read_text() for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
TEXT = "\n".join(PAGES.values())
TABLE = PAGES["python_and_mcp.md"].partition("| function | returns |")[2].partition("\n\n")[0]


def examples(page):
    return re.findall(r"```python\n(.*?)```", PAGES[page], re.DOTALL)


def dotted_names():
    names = set(re.findall(r"(?<![\w/.-])jutulgpt(?:\.\w+)+", TEXT))
    names |= {f"jutulgpt.interfaces.api.{name}" for name in re.findall(r"(?<![\w/.])api\.(\w+)\(", TEXT)}
    for module, imported in re.findall(r"^from (jutulgpt[\w.]*) import (.*)", TEXT, re.MULTILINE):
        names |= {f"{module}.{name.strip()}" for name in imported.split(",")}
    return sorted(names)


def test_every_dotted_name_resolves():
    names = dotted_names()
    assert {"jutulgpt.errors.UsageError", "jutulgpt.settings.load_settings", "jutulgpt.spec.keys.CATALOGUE"} < set(
        names
    )
    for name in names:
        resolve_name(name)


def test_every_function_in_the_table_takes_the_parameters_shown():
    first_column = " ".join(row.split("|")[1] for row in TABLE.strip().splitlines())
    shown = re.findall(r"`(\w+)(?:\((.*?)\))?`", first_column)
    assert len(shown) >= 18
    for name, listed in shown:
        arguments = re.findall(r"\w+", listed)
        assert list(inspect.signature(getattr(api, name)).parameters)[: len(arguments)] == arguments


def test_the_librarys_methods_are_there():
    methods = re.findall(r"^library\.(\w+)", "".join(examples("ask.md")), re.MULTILINE)
    assert methods and all(callable(getattr(Library, name)) for name in methods)


@pytest.mark.opm
def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.setenv("JUTULGPT_OUT", str(tmp_path))
    monkeypatch.setenv("JUTULGPT_ENGINE", "opm")
    names = {"xarray": xarray}
    for example in (*examples("python_and_mcp.md"), *examples("uncertainty.md")):
        smaller = example.replace("members=200", "members=2").replace("five-spot", "five-spot on a 5 x 5 x 1 grid")
        exec(smaller, names)
    assert names["targets"].sizes["member"] == 2
    (row,) = (row for row in TABLE.splitlines() if "open_run" in row)
    for name in set(re.findall(r"`([a-z]+)`", row)):
        assert name in Header.model_fields or getattr(names["run"], name) is not None
