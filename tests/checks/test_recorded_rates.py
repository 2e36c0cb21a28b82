"""A spec's wells against the volumes that were recorded for them."""

import pytest

from jutulgpt.checks.histories import recorded_rates_kept
from tests.built_runs import flood_case, flood_result
from tests.spec.planned import planned


@pytest.mark.parametrize(
    ("later", "found"),
    [
        ("2,2", []),
        ("3.5,0.5", [("note", "PROD (80% of the observed oil, 400% of the observed water)")]),
        ("6,6", [("warning", "PROD (50% of the observed liquid)")]),
    ],
)
def test_a_history_that_is_not_matched_is_told(tmp_path, later, found):
    """The run has 4 m³/day of oil for 50 days, and then 2 each of oil and water for 50."""
    (tmp_path / "rates.csv").write_text(f"days,well,qo (m3/d),qw (m3/d)\n0,PROD,4,0\n50,PROD,{later}\n100,PROD,1,1\n")
    spec = planned("grid.cells = 4, 4, 1; injector.rate = 4 m3/d; history = rates.csv", tmp_path).spec
    findings = list(recorded_rates_kept(spec, flood_result(flood_case())))
    assert [finding.severity for finding in findings] == [severity for severity, _ in found]
    assert all(text in finding.message for finding, (_, text) in zip(findings, found, strict=True))
