"""Lints every script in a folder, such as JutulDarcy's examples/, and prints the findings and the times.

python benchmarks/lint_examples.py FOLDER
"""

import statistics
import sys
import time
from collections import Counter
from pathlib import Path

from jutulgpt.engines.jutuldarcy.engine import JutulDarcy
from jutulgpt.settings import load_settings


def main(folder: Path) -> None:
    engine = JutulDarcy(load_settings())
    engine.call("os:getpid", {})
    scripts = sorted(folder.rglob("*.jl"))
    for title in ("First pass", "Second pass"):
        seconds, findings = [], []
        for script in scripts:
            started = time.perf_counter()
            findings += engine.lint(script)
            seconds.append(time.perf_counter() - started)
        print(
            f"{title}: first {seconds[0]:.3f} s, median {statistics.median(seconds):.3f} s, most {max(seconds):.3f} s"
        )
    lines = [len(script.read_text().splitlines()) for script in scripts]
    print(f"{len(scripts)} scripts; median {statistics.median(lines)} lines, longest {max(lines)}")
    print(Counter(f"{finding.severity} {finding.check}" for finding in findings))
    print(Counter(finding.message.split(": ", 1)[-1] for finding in findings))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
