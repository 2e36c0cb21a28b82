"""Each study's command, MCP tool and Python function come from its one options model."""

import asyncio
import inspect
import json
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from mcp import Client

from jutulgpt import studies
from jutulgpt.errors import UsageError
from jutulgpt.interfaces import api
from jutulgpt.interfaces.mcp.server import build_server
from jutulgpt.settings import load_settings
from jutulgpt.studies.catalogue import STUDIES
from jutulgpt.studies.options import Option
from jutulgpt.studies.outcome import Outcome
from tests.commands import COMMAND
from tests.interfaces.test_mcp import data
from tests.studies.flooded import flooded_row

OPTIONS = """
from dataclasses import dataclass
from pathlib import Path

from jutulgpt.studies.options import StudyOptions, option

@dataclass(frozen=True)
class Options(StudyOptions):
    scale_by: float = option(2.0, "The factor.", gt=0)
    note: Path | None = option(None, "A file to quote.")
"""
PROCEDURE = """
from jutulgpt.studies.outcome import Outcome

class Scaled(Outcome):
    value: float

def conduct(study, options) -> Scaled:
    summary = [options.note.read_text() if options.note else "Done."]
    return study.conclude(Scaled(value=options.scale_by * study.base, summary=summary), {})
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return flooded_row(tmp_path_factory.mktemp("runs"))


@pytest.fixture
def new_study(tmp_path, monkeypatch):
    (package := tmp_path / "scale").mkdir()
    (package / "__init__.py").write_text(OPTIONS)
    (package / "procedure.py").write_text(PROCEDURE)
    monkeypatch.setattr(studies, "__path__", [*studies.__path__, str(tmp_path)])
    monkeypatch.setitem(STUDIES, "scale", "Multiply a result.")
    yield
    for module in ("jutulgpt.studies.scale", "jutulgpt.studies.scale.procedure"):
        sys.modules.pop(module, None)


def through_mcp(run, conversation):
    async def main():
        async with Client(build_server(load_settings(out=run.folder.parent))) as client:
            return await conversation(client)

    return asyncio.run(main())


@pytest.mark.opm
@pytest.mark.filterwarnings("ignore:.*found in sys.modules")
def test_a_new_study_is_a_command_a_tool_and_a_function(new_study, run, tmp_path):
    oil = run.header.metrics["oil_produced"]
    (note := tmp_path / "note.txt").write_text("Planted.")
    assert (api.scale(run).value, api.scale(run, None, 3, note).summary) == (2 * oil, ["Planted."])
    with pytest.raises(UsageError, match="scale_by"):
        api.scale(run, scale_by=0)

    cli = runpy.run_module("jutulgpt.interfaces.cli")["cli"]
    assert "The factor [2.0]." in CliRunner().invoke(cli, ["scale", "--help"]).stdout
    printed = json.loads(CliRunner().invoke(cli, ["scale", str(run.folder), "--scale-by", "4", "--json"]).stdout)
    assert printed["value"] == 4 * oil

    sent = through_mcp(run, lambda client: data(client, "scale", run=run.folder.name, scale_by=5, note=str(note)))
    assert sent["value"] == 5 * oil
    assert sent["summary"] == [str(note)], "a client's text is the file's content, and never its path"


@pytest.mark.opm
def test_an_mcp_client_names_no_file_and_no_run_outside_the_servers_folder(run, tmp_path):
    outside = flooded_row(tmp_path)
    files = [f"rock.permeability_file={tmp_path}/*"]
    calls = [
        ("ensemble", {"vary": files}, "cannot name the user's files"),
        ("match", {"observations": "", "fit": files}, "cannot name the user's files"),
        ("optimize", {"controls": files}, "cannot name the user's files"),
        ("crosscheck", {"against": str(outside.folder)}, "not a run"),
        ("refine", {"run": str(outside.folder)}, "not a run"),
    ]

    async def conversation(client):
        for tool, arguments, cause in calls:
            reply = await client.call_tool(tool, {"run": run.folder.name} | arguments)
            assert reply.is_error and cause in reply.content[0].text

    through_mcp(run, conversation)


@pytest.mark.opm
@pytest.mark.parametrize(
    ("name", "options", "folder"),
    [
        ("ensemble", {"vary": [], "seed": 0}, "ensemble"),
        ("crosscheck", {"tolerance": 0.01}, "crosscheck"),
        ("impact", {"metric": "oil_produced", "keys": ["rock.kv_kh"]}, "impact-7b7c6aa3a2"),
        ("ensemble", {"members": 2, "seed": 3}, "ensemble-bab67964b6"),
    ],
)
def test_options_give_the_folders_that_stored_studies_have(run, monkeypatch, name, options, folder):
    monkeypatch.setattr("jutulgpt.studies.study.procedure", lambda _: lambda study, _: Outcome(report=study.folder))
    assert getattr(api, name)(run, **options).report.name == folder


@pytest.mark.parametrize(
    "call",
    [
        "crosscheck run metric tolerance against",
        "refine run metric only max_cells",
        "impact run metric keys",
        "ensemble run metric vary members seed",
        "match run data metric fit noise start dates decimal members iterations seed",
        "optimize run metric objective minimize controls limits prices discount max_runs",
    ],
)
def test_python_takes_the_options_in_their_released_order(call):
    name, *released = call.split()
    assert list(inspect.signature(getattr(api, name)).parameters)[: len(released)] == released


@pytest.mark.parametrize("name", STUDIES)
def test_a_studys_help_loads_nothing_slow(name):
    done = subprocess.run([COMMAND[0], "-X", "importtime", *COMMAND[1:], name, "-h"], capture_output=True, text=True)
    assert "--metric" in done.stdout
    assert "pydantic" not in done.stderr and "numpy" not in done.stderr


def test_an_option_whose_paths_mcp_would_not_guard_is_refused():
    with pytest.raises(TypeError, match="several paths"):
        Option("files", tuple[Path, ...], None, "Files to read.")
