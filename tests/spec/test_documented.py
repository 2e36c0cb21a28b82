import re
from pathlib import Path

import pytest

from jutulgpt.planning.planner import plan_variants
from jutulgpt.spec.yaml_files import read_spec

PAGE = Path(__file__).parents[2] / "docs" / "spec.md"


@pytest.mark.parametrize(
    "text", re.findall(r"```yaml\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL), ids=lambda text: text[:4]
)
def test_the_specs_in_the_docs_plan(tmp_path, text):
    (path := tmp_path / "documented.yaml").write_text(text)
    plans = plan_variants([variant.entries for variant in read_spec(path)], tmp_path)
    assert all(made.spec and not made.findings for made in plans)
