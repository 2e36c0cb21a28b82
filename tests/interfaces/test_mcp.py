"""The server over stdio, with the SDK's own client."""

import asyncio
import os

import pytest
from mcp import Client, StdioServerParameters

from jutulgpt.interfaces import api
from jutulgpt.runs.record import Run
from tests.commands import COMMAND, SMALL, checks
from tests.conftest import ROOT
from tests.engines import small_deck


def with_client(out, conversation, *flags):
    async def main():
        server = StdioServerParameters(
            command=COMMAND[0], args=[*COMMAND[1:], "mcp", "--out", str(out), *flags], env=dict(os.environ)
        )
        async with Client(server) as client:
            return await conversation(client)

    return asyncio.run(main())


async def data(client, tool, progress=None, **arguments):
    reply = await client.call_tool(tool, arguments, progress_callback=progress)
    assert not reply.is_error, reply.content
    return reply.structured_content.get("result", reply.structured_content)


@pytest.mark.opm
def test_an_agent_plans_runs_reads_and_cancels(tmp_path):
    async def conversation(client):
        heard = []

        async def progress(count, total, message):
            heard.append(message)

        (planned,) = await data(client, "plan", kind="request", content=SMALL, set={"fluid.oil.viscosity": "9 cP"})
        spec = await data(client, "read_file", run=planned["run"], part="spec")
        (run,) = await data(client, "run", progress, kind="spec", content=spec)
        assert (planned["verdict"], run["verdict"]) == ("planned", "valid")
        assert run["metrics"]["oil_produced"] > 0 and run["inherited"] and heard
        (viscosity,) = await data(client, "read_ledger", run=run["run"], prefix="fluid.oil.viscosity")
        assert viscosity["value"] == pytest.approx(0.009)
        assert "PROD" in await data(client, "read_file", run=run["run"], part="wells")
        assert (await client.call_tool("read_figures", {"run": run["run"]})).content[0].mime_type == "image/png"
        found = await data(client, "search_docs", question="horizontal well")
        assert "setup_well" in [passage["symbol"] for passage in found["sources"]]
        refused = await client.call_tool("read_ledger", {"run": "../.."})
        assert refused.is_error and "not a run" in refused.content[0].text

        heard.clear()
        long = asyncio.create_task(
            data(client, "run", progress, kind="request", content="Waterflood, 150 x 150 x 2 cells.")
        )
        while not long.done() and not any("cuts" in message for message in heard):
            await asyncio.sleep(0.05)
        long.cancel()
        (folder,) = tmp_path.glob("*waterflood*")
        for _ in range(600):
            if Run(folder).header.verdict:
                break
            await asyncio.sleep(0.1)
        assert checks(Run(folder)) == {"cancelled"}

    with_client(tmp_path, conversation, "--engine", "opm")


@pytest.mark.jutuldarcy
def test_sent_code_is_linted_and_confined(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("planted")
    sound = (ROOT / "tests/cases/scripts/sound.jl").read_text()

    async def conversation(client):
        (finding,) = await data(client, "lint", code=sound.replace("reservoir_domain(", "reservoir_domian("))
        assert "reservoir_domain" in finding["message"] + finding["fix"]
        (run,) = await data(client, "run", kind="script", content=f'{sound}\nerror(read(raw"{secret}", String))')
        assert run["metrics"]["oil_produced"] == pytest.approx(409_150, rel=5e-3)
        assert run["verdict"] == "failed" and "planted" not in str(run)

    with_client(tmp_path, conversation)


@pytest.mark.opm
def test_a_deck_with_includes_runs_confined_and_so_does_its_follow_up(tmp_path):
    (tmp_path / "rock.inc").write_text("PORO\n 12*0.2 /\n")
    deck = small_deck.write(tmp_path / "deck", ("PORO\n  12*0.2 /", "INCLUDE\n '../rock.inc' /"))
    (direct,) = api.run(deck, engine="opm", out=tmp_path / "direct")

    async def conversation(client):
        (run,) = await data(client, "run", kind="file", content=str(deck))
        return run, *await data(client, "run", kind="run", content=run["run"])

    for run in with_client(tmp_path / "runs", conversation, "--engine", "opm"):
        assert (run["verdict"], run["metrics"]) == ("valid", direct.header.metrics)
        assert run["checks"] == direct.as_json()["checks"] != []
        assert Run(tmp_path / "runs" / run["run"]).header.untrusted
