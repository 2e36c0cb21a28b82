"""An answer says what the result shows, and no more."""

import numpy as np
import pytest

from jutulgpt.engines.result import WellHistory
from jutulgpt.planning.planner import plan
from jutulgpt.reporting import events
from jutulgpt.reporting.answers import answer
from jutulgpt.reporting.descriptions import describe
from jutulgpt.reporting.figures import figures
from jutulgpt.reporting.report import write_report
from jutulgpt.reporting.terminal import summary
from jutulgpt.reporting.units import Units
from jutulgpt.runs.metrics import metrics
from jutulgpt.runs.sealing import write_ledger
from jutulgpt.runs.solved import Solved
from jutulgpt.spec.assignments import parse_block
from tests.built_runs import DAY, entry, flood_case, flood_result, flood_run, history, saved_run
from tests.spec.planned import planned


def answered(question, case=None, ledger=(), **changes):
    """The steps end at 10, 50, 70 and 100 days. The oil rate halves and water arrives in the third."""
    case, ledger = case or flood_case(), [entry("question", question, ""), *ledger]
    result = flood_result(case, **changes)
    return answer(Solved.of(case, result, ledger), metrics(case, result, ledger))


@pytest.mark.parametrize(
    ("question", "said"),
    [
        (None, "The wells produce 300 m³ of oil in 100 days: a recovery factor of 46.9 %."),
        ("How long does the plateau hold?", "holds at 4 m³/day until 50 days, and is lower by 70 days"),
        ("After how many months the water comes to producer?", "at PROD after 1.66 months"),
        ("When do we reach 25 % water cut?", "reaches 25 % after 60 days"),
        ("When do we reach a 90% water cut?", "stays under 90 %"),
        ("How much oil by 30 days?", "120 m³ come in the first 30 days"),
        ("What is the recovery in year 20?", "The run ends after 100 days, before"),
        ("When does the pressure get to 102.5 bar?", "rises to 102.5 bar after 60 days"),
        ("What are the STOIIP and the peak oil rate?", "640 m³ of oil. The field's oil rate peaks at 4 m³/day"),
        ("When does the oil rate fall below 3 m3/day?", "for good after 50 days"),
        ("How much water does INJ inject?", "INJ injects 400 m³ of water"),
        ("How much oil by 2030?", "no `schedule.start_date`"),
        ("What is the NPV at $70/bbl?", "has no prices"),
        ("Which spacing gives the best recovery?", "One run cannot settle that"),
        ("Will the casing corrode?", "cannot be answered"),
        ("When does the gas break through?", "cannot be answered"),
        ("When is the bubble point reached?", "cannot be answered"),
        ("Does any CO2 get into the caprock?", "cannot be answered"),
        ("When does water break through? Will the casing corrode?", "50.4 days. The rest of the question is not"),
    ],
)
def test_questions_about_a_flood(question, said):
    assert said in answered(question)


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("How much oil in February 2027?", "94 m³ come between 31 days (2027-02-01) and 59 days (2027-03-01)"),
        ("How much oil by February 2027?", "124 m³ come in the first 31 days"),
        ("How much oil is left after January 2027?", "and 176 m³ later"),
        ("How much oil by 2025?", "The run starts after"),
        ("When does the pressure get to 2000 psi?", "does not rise to"),
    ],
)
def test_a_question_can_name_a_date(question, said):
    assert said in answered(question, flood_case().model_copy(update={"start_date": "2027-01-01"}))


def test_a_well_on_pressure_has_no_plateau():
    on_pressure = history(90, oil=[-4, -4, -2, -2]).model_copy(update={"control": ["bhp"] * 4})
    assert "no plateau" in answered("How long is the plateau?", wells={"PROD": on_pressure})


@pytest.mark.parametrize(
    ("bar", "said"), [(85, "after 30 days"), (50, "gets as far as 60 bar"), (100, "from the start")]
)
def test_the_bubble_point(bar, said):
    ledger, falling = [entry("fluid.oil.bubble_point", bar * 1e5, "Pa")], 1e5 * np.array([90, 80, 70, 60])
    assert said in answered("When does the pressure fall below the bubble point?", None, ledger, mean_pressure=falling)


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("When has the produced water cooled by 2 degrees?", "by 2 °C after 60 days"),
        ("When has it cooled by 9 °F?", "by 9 °F after 75 days"),
        ("When does the temperature fall below 73 C?", "to 73 °C after 85 days"),
        ("When has it cooled by 20 K?", "does not cool by 20 K"),
    ],
)
def test_cooling(question, said):
    producer = history(90, temperature=273.15 + np.array([80, 80, 76, 70.0]), water=[-4] * 4)
    assert said in answered(question, flood_case(thermal=True), wells={"PROD": producer})


def test_the_answer_is_on_the_screen_and_in_the_report_as_text_and_only_for_a_valid_run(tmp_path):
    run = flood_run(tmp_path / "a", ledger=[entry("question", "<b>Why</b>?", "")], answer="Because <i>.")
    page = write_report(run).read_text()
    assert "&lt;b&gt;Why" in page and "Because &lt;i&gt;." in page and run.as_json()["answer"] == "Because <i>."
    assert "Because <i>." in str(summary(run).renderables[-3].renderables[-1].renderable)
    assert "no answer" in flood_run(tmp_path / "b", verdict="invalid").as_json()["answer"]


def test_the_events_are_read_from_the_result_and_marked_on_the_curves(tmp_path):
    def well(control, water):
        return WellHistory(bhp=np.full(4, 1e7), rates={"water": np.array(water) / DAY}, control=control)

    wells = {
        "INJ": well(["rate", "rate", "bhp", "shut"], [4, 4, 3, 0]),
        "PROD": well(["shut", "bhp", "bhp", "rate"], [0, -4, -4, 2]),
        "FULL": well(["bhp", "bhp", "shut", "bhp"], [4, 1e-6, 0, 1e-6]),
    }
    case = flood_case()
    case = case.model_copy(update={"wells": [*case.wells, case.wells[0].model_copy(update={"name": "FULL"})]})
    run = saved_run(tmp_path, case, flood_result(case, wells=wells))
    assert [(occasion.time / DAY, occasion.text) for occasion in events.occasions(run.solved, Units())] == [
        (10, "PROD opens and produces"),
        (50, "INJ is now held by its bottom-hole pressure"),
        (70, "INJ is shut; PROD now injects water"),
    ]
    marked = [(text.get_position()[0], text.get_text()) for text in figures(run)["wells"].axes[0].texts]
    assert marked == [(10, "1"), (50, "2"), (70, "3")]


def test_the_prompt_describes_and_rebuilds_the_terms(tmp_path):
    terms = "economics.oil_price = $70/bbl; economics.well_cost = 8 MM$; fracture.limit = 90 %"
    first = planned(f"{terms}; footprint.threshold = 2 bar; question = What is the NPV of P1?")
    write_ledger(tmp_path, first.ledger, "plan.json")
    prompt = describe(saved_run(tmp_path, ledger=first.ledger, verdict="planned", author="renderer"), "prompt")
    assert "an oil price of 70 $/bbl" in " ".join(prompt.split())
    assert plan(parse_block(prompt)[0], tmp_path).spec == first.spec
