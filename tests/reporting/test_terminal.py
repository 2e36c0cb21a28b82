import re

import pytest
from rich.console import Console

from jutulgpt.ledger.findings import error, note
from jutulgpt.reporting.differences import diff
from jutulgpt.reporting.terminal import batch_table, diff_table, ledger_table, summary
from jutulgpt.runs.metrics import METRICS
from tests.built_runs import entry, flood_case, flood_result, flood_run, history, saved_run


def screen(renderable):
    console = Console(width=200, color_system=None)
    with console.capture() as capture:
        console.print(renderable)
    return capture.get()


def test_the_summary_leads_with_inherited_physics_and_ends_with_the_verdict(tmp_path):
    ledger = [
        entry("rock.kv_kh", 0.1, source="assumed", evidence="usual for sandstone"),
        entry("wells.A.radius", 0.1, "m", source="inherited"),
        entry("wells.B.radius", 0.1, "m", source="inherited"),
        entry("fluid.oil.density", 1000, "kg/m^3", source="inherited"),
        entry("solver.tolerance", 1e-3, source="inherited", role="numerical"),
        entry("rock.heat_capacity", 900, "J/kg/K", source="inherited", role="unused"),
    ]
    text = screen(summary(flood_run(tmp_path, ledger=ledger)))
    places = [text.index(words) for words in ("1,000 kg/m³", "wells.{A,B}.radius", "usual for", "valid", "300 m³")]
    assert places == sorted(places)
    assert "1 numerical and 1 unused" in text
    assert "solver.tolerance" not in text


def test_co2_above_the_seal_is_a_headline_however_many_others_there_are(tmp_path):
    metrics = dict.fromkeys(METRICS, 1.0) | {"co2_in_place.above_seal": 5000.0, "co2_leaked": 7000.0}
    assert re.search(r"past the seal +7 t", screen(summary(saved_run(tmp_path, metrics=metrics))))


def test_errors_come_first_with_their_fix(tmp_path):
    findings = [note("uniform", "One pressure."), error("narrow", "The well is too wide.", "Use wider cells.")]
    text = screen(summary(saved_run(tmp_path, findings=findings, verdict="invalid")))
    assert text.index("The well is too wide.") < text.index("Fix: Use wider cells.") < text.index("One pressure.")


def test_users_text_is_neither_markup_nor_an_escape(tmp_path):
    words = "[/bold] [red]x :smile: \x1b[2J"
    ledger = [entry(words, words, "", source="assumed", evidence=words)]
    run = saved_run(tmp_path / "a", ledger=ledger, findings=[error("bad", words, words)], verdict="failed", label=words)
    for renderable in (
        summary(run),
        ledger_table(ledger),
        batch_table([run]),
        diff_table(diff(run, saved_run(tmp_path))),
    ):
        assert "[/bold] [red]x :smile: " in (text := screen(renderable))
        assert "\x1b" not in text


def test_the_batch_table_counts_verdicts(tmp_path):
    runs = [flood_run(tmp_path / "a"), saved_run(tmp_path / "b", findings=[error("x", "No unit.")], verdict="unclear")]
    text = " ".join(screen(batch_table(runs)).split())
    assert all(words in text for words in ("Oil produced: 300 m³", "No unit.", ": 1 valid and 1 unclear"))


def test_equal_values_from_other_sources_are_no_difference(tmp_path):
    first = flood_run(tmp_path / "a", ledger=[entry("rock.porosity", 0.25)])
    second = flood_run(tmp_path / "b", ledger=[entry("rock.porosity", 0.25, source="assumed")])
    assert diff(first, second).same


def test_diff_names_ledger_metric_and_field_differences(tmp_path):
    case = flood_case()
    result = flood_result(case)
    result.wells["PROD"] = history(90, oil=[-6] * 4)
    result.fields["pressure"][-1, 3] += 2e5
    first = flood_run(tmp_path / "a", ledger=[entry("fluid.oil.viscosity", 5e-3, "Pa*s"), entry("rock.kv_kh", 1)])
    found = diff(first, saved_run(tmp_path / "b", case, result, [entry("fluid.oil.viscosity", 2e-3, "Pa*s")]))
    assert not found.same
    assert [change.key for change in found.ledger] == ["fluid.oil.viscosity", "rock.kv_kh"]
    relative = {change.name: change.relative for change in found.metrics}
    assert (relative["oil_produced"], relative["breakthrough_time"]) == (pytest.approx(1), None)
    assert found.fields == pytest.approx({"pressure": 2e5})
    assert all(words in screen(diff_table(found)) for words in ("5 cP", "2 cP", "+100 %", "2 bar"))
