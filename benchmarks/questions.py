"""Scores documentation search with and without our notes: is a right symbol among the first five sources?

python benchmarks/questions.py QUESTIONS.jsonl [--misses]      each line: {"question": "...", "symbols": ["..."]}
"""

import json
import statistics
import sys
import time
from pathlib import Path

from jutulgpt.knowledge.library import open_library
from jutulgpt.settings import load_settings


def score(cases: list[dict], use_notes: bool, show_misses: bool) -> None:
    library = open_library(load_settings(use_notes=use_notes))
    library.search("Build or open the index before the clock starts.")
    hits, firsts, seconds = 0, 0, []
    for case in cases:
        started = time.perf_counter()
        found = [passage.symbol for passage in library.search(case["question"], 5)]
        seconds.append(time.perf_counter() - started)
        is_hit = bool(set(found) & set(case["symbols"]))
        hits += is_hit
        firsts += bool(set(found[:1]) & set(case["symbols"]))
        if show_misses and not is_hit:
            print(f"  missed: {case['question']} {case['symbols']} -> {found}")
    print(
        f"{'With' if use_notes else 'Without'} notes: {hits}/{len(cases)} ({hits / len(cases):.0%}) in the first five, "
        f"{firsts} first; median search {statistics.median(seconds):.3f} s.",
        *library.caveats,
    )


if __name__ == "__main__":
    lines = Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()
    for with_notes in (True, False):
        score([json.loads(line) for line in lines if line.strip()], with_notes, "--misses" in sys.argv)
