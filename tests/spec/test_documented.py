import re
from pathlib import Path

import pytest

from jutulgpt.planning.planner import plan_variants
from jutulgpt.spec.yaml_files import read_spec

DOCS = Path(__file__).parents[2] / "docs"
PAGES = [DOCS / "spec.md", *sorted(DOCS.glob("spec/*.md"))]
SPECS = {
    f"{page.stem}-{number}": text
    for page in PAGES
    for number, text in enumerate(re.findall(r"```yaml\n(.*?)```", page.read_text("utf-8"), re.DOTALL), start=1)
}


@pytest.mark.parametrize("name", SPECS)
def test_the_specs_in_the_docs_plan(tmp_path, name):
    (path := tmp_path / "documented.yaml").write_text(SPECS[name])
    plans = plan_variants([variant.entries for variant in read_spec(path)], tmp_path)
    assert all(made.spec and not made.findings for made in plans)
