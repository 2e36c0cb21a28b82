"""From passages' scores to results. Symbols are ranked, since a question is answered by one, and each is shown once."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from jutulgpt.knowledge.passages import Passage

_CANDIDATES = 120
_LATER_SYMBOL = 0.93
"""A note speaks for each of its symbols this much less than for the one before."""
_MENTION = 0.85
"""A manual page or an example speaks this much for a symbol that it uses."""
_AGREEMENT = 0.15
"""What a second kind of passage adds."""
_NAMED = 1.0
_CODE_NAME = re.compile(r"\b\w+(?:_|[a-z0-9][A-Z])\w+!?")


def rank(question: str, passages: Sequence[Passage], scores: NDArray[np.float64], limit: int) -> list[Passage]:
    scores = scores * [passage.weight for passage in passages]
    named = set(_CODE_NAME.findall(question))
    rows = {int(row) for row in np.argsort(-scores)[:_CANDIDATES] if scores[row] > 0}
    rows |= {row for row, passage in enumerate(passages) if passage.kind == "docstring" and passage.symbols[0] in named}
    # A passage about no symbol stands for itself, by its row.
    votes: dict[str | int, list[tuple[float, int]]] = defaultdict(list)
    for row in sorted(rows):
        passage = passages[row]
        subjects: Sequence[str | int] = passage.symbols or [row]
        for place, subject in enumerate(subjects):
            votes[subject].append((scores[row] * _share(passage, place), row))

    def total(subject: str | int) -> float:
        by_kind = {passages[row].kind: vote for vote, row in sorted(votes[subject])}
        best, second, *_ = [*sorted(by_kind.values(), reverse=True), 0.0]
        return best + _AGREEMENT * second + _NAMED * (subject in named)

    results, shown = [], set[int]()
    for subject in sorted(votes, key=total, reverse=True)[:limit]:
        symbol = subject if isinstance(subject, str) else None
        row = _passage_for(symbol, [row for _, row in sorted(votes[subject], reverse=True)], shown, passages)
        shown.add(row)
        results.append(passages[row].model_copy(update={"symbol": symbol}))
    return results


def _share(passage: Passage, place: int) -> float:
    if passage.kind == "note":
        return _LATER_SYMBOL**place
    return 1.0 if passage.kind == "docstring" or not passage.symbols else _MENTION


def _passage_for(symbol: str | None, voters: list[int], shown: set[int], passages: Sequence[Passage]) -> int:
    """Return the passage that votes most for a symbol or, if that is shown already, the symbol's own docstring."""
    if voters[0] not in shown:
        return voters[0]
    own = (row for row in [*voters, *range(len(passages))] if passages[row].kind == "docstring")
    return next((row for row in own if passages[row].symbols == [symbol]), voters[0])
