"""The rule-based reader may decline, and may never misread or skip."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jutulgpt.agent.reading.rules import read_request
from jutulgpt.errors import UnclearError
from jutulgpt.interfaces import api
from jutulgpt.ledger.comparison import same_value
from jutulgpt.ledger.entries import by_key
from jutulgpt.ledger.findings import errors
from jutulgpt.planning.planner import plan

ROOT = Path(__file__).parents[3]
CASES = [
    json.loads(line)
    for file in sorted((ROOT / "tests" / "cases").glob("requests*.jsonl"))
    for line in file.read_text(encoding="utf-8").splitlines()
]
# Sound requests that the rules decline. One that they learn to read comes off this list.
DECLINED_IDS = """
alberta_kpa bhp_3 bp1 co2_field_units field_3 formal_email_field kilometres permian_field_units plain_2 r10_11 r10_2
r10_23 r10_25 r10_28 r10_29 r10_31 r10_4 r10_5 r11_16 r11_17 r11_2 r11_22 r11_24 r11_25 r11_30 r11_32 r11_33 r11_4 r11_9
r12_10 r12_11 r12_15 r12_21 r12_25 r12_27 r12_3 r12_32 r12_33 r13_12 r13_13 r13_15 r13_18 r13_21 r13_26 r13_31 r13_32
r13_6 r13_9 r14_15 r14_18 r14_20 r14_30 r14_31 r14_5 r14_8 r5_layer_4 r5_plain_3 r8_1 r8_20 r8_22 r8_23 r9_11 r9_13
r9_14 r9_18 r9_2 r9_21 r9_23 r9_26 r9_27 r9_3 r9_30 r9_31 r9_32 r9_35 r9_8 restated
"""
# They also decline two requests for a well that is wider than its cell, for the words "tank" and "pit".
DECLINED = {*DECLINED_IDS.split(), "ww1", "well_wider_than_block"}
NEVER_IMPLIED = {"rock.porosity", "rock.permeability", "fluid.oil.viscosity", "fluid.water.viscosity"}
NEVER_IMPLIED |= {"initial.pressure", "schedule.duration"}
BASE = "Quarter five-spot on a 20x20x1 grid, porosity 0.2, 100 mD. Inject 80 m3/d and hold the producer at 150 bar."


def values(text):
    reading = read_request(text)
    assert reading.clear, reading.findings
    return {entry.key: entry.value for entry in reading.entries}


def complaints(text):
    return " ".join(finding.message for finding in errors(read_request(text).findings))


def keys_for(key, ledger):
    kind, _, name = key.partition(".")
    wells = [
        k.removesuffix("kind") for k, entry in ledger.items() if re.match(r"wells\..*kind", k) and entry.value == kind
    ]
    return [well + name for well in wells] or [key]


def labelled(expect, declined=False):
    cases = [case for case in CASES if case["expect"] == expect and (case["id"] in DECLINED) == declined]
    return [pytest.param(case, id=case["id"]) for case in cases]


def test_every_request_is_run_by_one_of_these_tests():
    declined = labelled("planned", declined=True) + labelled("invalid", declined=True)
    assert len(declined) == len(DECLINED)
    assert len(declined + labelled("planned") + labelled("invalid") + labelled("unclear")) == len(CASES)


@pytest.mark.parametrize("case", labelled("planned", declined=True) + labelled("invalid", declined=True))
def test_a_request_beyond_the_rules_is_declined_in_its_own_words(case):
    refusals = errors(read_request(case["request"]).findings)
    assert refusals
    for refusal in refusals:
        quote = re.match(r"'(.+?)'(?!\w)", refusal.message)
        assert quote, refusal.message
        assert quote[1] in " ".join(case["request"].split())


@pytest.mark.opm
@pytest.mark.parametrize("case", labelled("invalid"))
def test_a_request_for_an_impossible_model_is_invalid_and_names_the_cause(case, tmp_path):
    (run,) = api.run(prompt=case["request"], engine="opm", model="none", out=tmp_path, dry_run=True)
    assert run.header.verdict == "invalid"
    assert re.search(case["names"], errors(run.findings)[0].message, re.I)


@pytest.mark.parametrize("case", labelled("planned"))
def test_sound_requests_are_read_as_labelled(case):
    reading = read_request(case["request"])
    assert reading.clear, reading.findings
    ledger = by_key(plan(reading.entries, ROOT).ledger)
    for key, wanted in case["stated"].items():
        found = [ledger[k] for k in keys_for(key, ledger) if k in ledger and ledger[k].source != "assumed"]
        assert any(same_value(entry.value, wanted, 0.005) for entry in found), key
    for entry in ledger.values():
        if entry.source == "user":
            assert entry.evidence in case["request"]
            assert entry.key in case["stated"] or entry.key not in NEVER_IMPLIED


@pytest.mark.parametrize("case", labelled("unclear"))
def test_faulty_requests_are_declined_with_their_words(case):
    said = complaints(case["request"])
    if not said:
        with pytest.raises(UnclearError) as raised:
            plan(read_request(case["request"]).entries, ROOT)
        said = str(raised.value)
    assert re.search(case["names"], said, re.I)


# A reproduction prompt is read by its block of keys, and not by the rules.
REQUESTS = sorted(path for path in (ROOT / "examples").rglob("*.txt") if path.name != "prompt.txt")


@pytest.mark.parametrize("file", REQUESTS, ids=lambda file: file.name)
def test_examples_are_understood(file):
    for request in re.split(r"(?m)^---$", file.read_text(encoding="utf-8")):
        assert complaints(request) == ""


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Waterflood at 200 bar.", "200 bar"),
        ("Waterflood. Inject 60 m3/day at one corner and keep the opposite corner at 170 bar.", "170 bar"),
        ("Waterflood. Inject 60 m3/day in one corner and hold the other well at 170 bar.", "170 bar"),
        ("Inject water into the reservoir at 300 bar.", "300 bar"),
        ("Waterflood. The producer is in the corner. Pressure 100 bar.", "100 bar"),
        ("Waterflood, a producer at 150 bar and 100 m3/d of water.", "100 m3/d"),
        ("Waterflood, and keep the reservoir pressure at 200 bar.", "200 bar"),
        ("Waterflood a box 500 m long, 200 m wide and 10 m deep.", "10 m deep"),
        ("Waterflood with 20x20x1 cells, 25 m x 25 m x 10 m.", "size of a cell"),
        ("Waterflood with a spacing of 25 m.", "25 m"),
        ("Waterflood a field that has been producing for 10 years.", "been"),
        ("CO2 storage below a caprock with porosity 0.2.", "porosity 0.2"),
        ("Waterflood with 4 injectors, 400 m3/d.", "each well"),
        ("Waterflood with injection at 100 m3 for 2 years.", "100 m3"),
        ("Waterflood with 100, 200 and 300 mD.", "several values"),
        ("Waterflood with porosity 0.2 or 0.3.", "0.2 or 0.3"),
        ("Waterflood with permeability over 100 mD.", "over"),
        ("Waterflood with 100 mD at the top.", "top"),
        ("Waterflood a reservoir whose base is at 2000 m depth.", "base"),
        ("Waterflood with a high permeability.", "high"),
        ("Waterflood a heavy oil.", "heavy"),
        ("Waterflood without gravity.", "without"),
        ("Waterflood, no water injection.", "needs an injector"),
        ("Waterflood at an initial pressure of 3.000 psi.", "3.000"),
        ("Three layers of 100,200,300 mD.", "100,200,300"),
        ("Waterflood with porosity 0,2 for 1.234 days.", "1.234"),
        ("Compare 1 and 5 cP oil, and compare 50 and 100 mD.", "vary different things"),
        ("Waterflood, with a sensitivity to permeability.", "sensitivity"),
        ("Waterflood, and find the injection rate that keeps the pressure constant.", "rate"),
        ("Waterflood with flow through the boundaries.", "boundaries"),
        ("Waterflood to steady state.", "steady state"),
        ("Inject 100 m3/d into a reservoir with a volume of 1e6 m3.", "1e6 m3"),
        ("A CO2 flood.", "flood"),
        ("CO2 storage in a 50 m thick aquifer under a caprock.", "leaves out the caprock"),
        ("Waterflood \x1b", r"'\x1b'"),
        ("Thanks!", "does not ask for a simulation"),
        ("", "does not ask for a simulation"),
    ],
)
def test_what_could_be_misread_is_declined(text, words):
    assert words in complaints(text)


@pytest.mark.parametrize(
    ("text", "key", "value"),
    [
        ("Inject CO2 for 2 years, then watch the plume for 10 days.", "schedule.monitoring_time", 864_000),
        ("Waterflood a 500 x 500 x 10 m block.", "grid.size", [500, 500, 10]),
        ("Waterflood on 20x20x1 cells. Each is 25 x 25 x 10 m.", "grid.cell_size", [25, 25, 10]),
        ("Waterflood with a hundred and fifty bar at the producer.", "producer.bhp", 150e5),
        ("Waterflood; water compressibility 4×10⁻⁵ bar⁻¹.", "fluid.water.compressibility", 4e-10),
        ("Waterflood for 1 000 days.", "schedule.duration", 864e5),
        ("Waterflood with the producer at 0 barg.", "producer.bhp", 101325),
        ("Inject 400 m3/d in total through four injectors.", "injector.total_rate", 400 / 86400),
        ("Waterflood, ignoring capillary pressure and hysteresis.", "curves.hysteresis", False),
        ("CO2 storage. Dissolution: off.", "fluid.dissolution", False),
        ("CO2 storage under a 30 m caprock with 0.001 mD.", "regions.caprock.permeability", 9.869233e-19),
        ("Waterflood for 9 years and shut the injector after 2 years.", "schedule.injection_time", 2 * 365.25 * 86400),
        (
            "Waterflood with the injector top left and the producer in the opposite corner.",
            "producer.place",
            "southeast",
        ),
        ("Inject 90 m3/d and do not let the injector exceed 330 bar.", "injector.bhp_limit", 330e5),
        ("One producer at 150 bar in an oil reservoir.", "producer.bhp", 150e5),
        ("Water (1010 kg/m3, 0.6 cP) displaces oil.", "fluid.water.viscosity", 6e-4),
        ("Water injection in 10 cP oil for 5 years.", "fluid.oil.viscosity", 0.01),
        ("Oil displaced by 2 cP water for 5 years.", "fluid.water.viscosity", 0.002),
        ("Waterflood a layered reservoir.", "grid.layers", 3),
        ("Waterflood with the injector at (50 m, 100 m).", "injector.position", [50, 100]),
        ("Waterflood with the producer perforated in layers 1 to 3.", "producer.layers", [1, 3]),
        ("Inject CO2 for 10 years and monitor for another 400 days.", "schedule.monitoring_time", 400 * 86400),
        ("Inject 86400 m3/d max at 300 bar.", "injector.rate_limit", 1),
        ("CO2 storage in a 50 m thick aquifer under a 20 m caprock.", "grid.thickness", 70),
        ("CO2 storage, 3 km by 3 km by 50 m, under a 20 m caprock.", "grid.size", [3000, 3000, 70]),
        ("CO2 storage in an aquifer under a 20 m caprock, with its top at 1400 m.", "grid.top_depth", 1380),
        ("CO2 storage under a 20 m caprock. The model is 70 m thick, top at 1400 m.", "grid.top_depth", 1400),
        ("Gas storage. Each year, inject for 180 days.", "schedule.periods.injection.duration", 180 * 86400),
        ("waterflood 400 m wide top at 1500 m", "grid.top_depth", 1500),
        ("A 2 D waterflood.", "grid.dimensions", 2),
        ("Waterflood with the east boundary open.", "boundaries.xmax", "open"),
        (
            'Waterflood with permeability from "my field.npy".',
            "rock.permeability_file",
            {"file": "my field.npy", "sha256": ""},
        ),
    ],
)
def test_wordings(text, key, value):
    assert same_value(values(text)[key], value, 1e-6)


def test_an_entry_has_the_quote_alone_and_the_users_unit():
    entry = by_key(read_request("Waterflood. The initial pressure is 3,000 psi, thanks.").entries)["initial.pressure"]
    assert (entry.evidence, entry.unit, entry.shown_in) == ("initial pressure is 3,000 psi", "Pa", "psi")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Hi Marta,\n\n{}", "Marta"),
        ("{}\n\nBest regards,\nK. Okafor", "K. Okafor"),
    ],
)
def test_a_persons_name_changes_no_value_and_is_shown(text, words):
    (finding,) = read_request(text.format(BASE)).findings
    assert (finding.severity, finding.check) == ("warning", "passed_over")
    assert words in finding.message
    assert values(text.format(BASE)) == values(BASE)


def test_listed_values_are_variants():
    reading = read_request("Quarter five-spot with an oil viscosity of 1, 5 and 20 cP.")
    assert [entry.value for (entry,) in reading.variants.values()] == pytest.approx([1e-3, 5e-3, 20e-3])
    assert "fluid.oil.viscosity" not in by_key(reading.entries)


def test_words_for_a_mobility_ratio_give_assumed_variants():
    reading = read_request(
        "A quarter five-spot, favourable against unfavourable mobility ratio, with saturations at 0.2, 0.4, 0.6 and "
        "0.8 pore volumes injected, side by side."
    )
    (low,), (high,) = reading.variants["favourable"], reading.variants["unfavourable"]
    assert reading.clear
    assert low.value < 1 < high.value
    assert low.source == high.source == "assumed"
    assert by_key(reading.entries)["schedule.snapshot_pore_volumes"].value == [0.2, 0.4, 0.6, 0.8]


def test_what_only_a_script_can_do_is_told_from_what_nothing_can():
    reading = read_request("Waterflood with fractures, a tracer and in-situ combustion.")
    assert reading.beyond_spec == ["fractures", "tracer"]
    assert [finding.check for finding in reading.findings] == ["unsupported_physics", "beyond_spec", "beyond_spec"]


PLACES = st.sampled_from([0, *(match.end() for match in re.finditer(" ", BASE))])


@given(
    PLACES,
    st.integers(3, 999).filter(lambda n: n % 10),
    st.sampled_from(["", "bar", "m", "cP", "mD", "%", "days", "°C"]),
)
def test_an_inserted_number_is_used_or_reported(at, number, unit):
    reading = read_request(f"{BASE[:at]}{number} {unit} {BASE[at:]}")
    assert not reading.clear or any(str(number) in entry.evidence for entry in reading.entries)


@given(PLACES, st.sampled_from(["zorbling", "unless it rains", "not", "except", "never", "near", "if", "twice", "§"]))
def test_inserted_words_are_reported(at, words):
    assert not read_request(f"{BASE[:at]}{words} {BASE[at:]}").clear


@given(
    st.permutations(
        [
            "porosity 0.2",
            "100 mD",
            "20x20x1 cells",
            "oil viscosity 5 cP",
            "initial pressure 200 bar",
            "producer at 150 bar",
            "injector at 80 m3/d",
            "500 x 500 x 10 m",
            "4 years",
        ]
    ),
    st.sampled_from([", ", ". ", "\n- ", "; ", " and ", "\n"]),
)
def test_order_and_punctuation_change_no_value(parts, separator):
    found = values(separator.join(["Waterflood", *parts]))
    assert same_value(found, values(". ".join(["Waterflood", *sorted(parts)])))
    assert len(found) == len(parts) + 1


WORDS = sorted({word for case in CASES for word in re.findall(r"\S+|\n", case["request"])})


@given(st.one_of(st.text(max_size=60), st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join)))
def test_any_text_gives_a_reading_with_real_quotes(text):
    assert all(entry.evidence in text for entry in read_request(text).entries if entry.source == "user")


@pytest.mark.parametrize("piece", ["porosity 0.2, ", "Porosity 0.2. ", "1,", "x" * 50, "(", "blah\n", "| 1 "])
def test_a_huge_request_gets_a_short_answer(piece):
    assert len(complaints(piece * 3000)) in range(1, 5000)


@pytest.mark.parametrize(
    ("words", "key"),
    [
        ("inject 400 m3/d for the whole field", "injector.total_rate"),
        ("field injection rate 400 m3/d", "injector.total_rate"),
        ("field-wide injection of 400 m3/d", "injector.total_rate"),
        ("field oil rate 400 m3/d", "producer.total_rate"),
        ("inject 400 m3/d", "injector.rate"),
        ("each injector in the whole field takes 400 m3/d", "injector.rate"),
    ],
)
def test_a_rate_of_the_field_is_shared_among_its_wells(words, key):
    assert values(f"Five-spot, {words}.")[key] == pytest.approx(400 / 86400)


@pytest.mark.parametrize(
    ("text", "injectors"),
    [
        ("Oil reservoir with a single producer at 100 bar.", 0),
        ("Three producers at 120 bar in an oil reservoir.", 0),
        ("Waterflood with the producer at 100 bar.", 1),
        ("Quarter five-spot with the producer at 100 bar.", 1),
        ("Two wells, the producer at 150 bar.", 1),
    ],
)
def test_no_injector_is_added_to_a_request_that_only_produces(text, injectors):
    spec = plan(read_request(text).entries, ROOT).spec
    assert [well.kind for well in spec.wells.values()].count("injector") == injectors


def test_everyday_wordings_of_perforations_and_volume_factors_are_read():
    found = values("Oil with Bo 1.25 rb/stb, 9 x 9 x 6 cells, one producer perforated in the top 2 layers.")
    assert (found["producer.layers"], found["fluid.oil.formation_volume_factor"]) == ([1, 2], 1.25)


def test_a_misspelt_word_is_declined_with_the_likely_one():
    assert "did you mean 'permeability'" in complaints("Waterflood with permeabilty 100 mD.")


def test_only_one_layer_is_not_only_one_well():
    assert "producer.count" not in values("Waterflood, 9 x 9 x 3 cells, with the injector perforated in layer 3 only.")


def test_hard_spaces_do_not_change_a_field_rate():
    text = "Five-spot with a field injection rate of 400 m3/d."
    assert values(text.replace(" ", "\xa0")) == values(text)


@pytest.mark.parametrize(
    ("words", "key"),
    [
        ("Water 0.5 cP, oil 2 cP, Corey exponents of 3", "curves.exponent"),
        ("Water 0.5 cP, oil 2 cP, Corey exponent 3", "curves.exponent"),
        ("Oil: 2 cP, Corey exponent 3", "curves.oil.exponent"),
        ("The oil has 2 cP and a Corey exponent of 3", "curves.oil.exponent"),
    ],
)
def test_an_exponent_is_one_phases_only_where_that_phase_is_the_subject(words, key):
    assert {k: v for k, v in values(f"Waterflood. {words}.").items() if k.startswith("curves.")} == {key: 3}


def test_a_buildup_test_needs_its_shut_in():
    test = "Buildup test on a single oil well: flow at 80 m3/day for 2 days"
    assert values(f"{test}, then shut in for 4 days.")["schedule.periods.shut_in.duration"] == 4 * 86400
    assert "Buildup test" in complaints(f"{test}.")


def test_injection_into_an_aquifer_gets_no_producer():
    text = "Water injection falloff test in an aquifer: inject 2000 bbl/day for 10 days, then shut in for 5 days."
    assert [well.kind for well in plan(read_request(text).entries, ROOT).spec.wells.values()] == ["injector"]
