"""Where the files that ship beside the Python code are: inside the wheel, or at the top of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent
JULIA = ROOT / "julia"
PROMPTS = ROOT / "prompts"
NOTES = ROOT / "docs_index"
