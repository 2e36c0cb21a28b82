from types import SimpleNamespace

import numpy as np
import pytest

from jutulgpt.engines.jutuldarcy.audit.stalls import Convergence

YEAR = 3.15e7


def stalls(attempts):
    convergence = Convergence(SimpleNamespace(dt=np.full(10, YEAR)))
    for dt, done in attempts:
        convergence.add({"dt": dt, "done": done})
        if convergence.is_stalled():
            return True
    return False


@pytest.mark.parametrize(
    ("attempts", "stalled"),
    [
        pytest.param([(10.0, True), (20.0, False)] * 60, True, id="seconds at a time"),
        pytest.param([(2e3, True), (4e3, False)] * 600, True, id="half hours for ever"),
        pytest.param([(86400.0, True), (172800.0, False)] * 600, False, id="hard, but moving"),
        pytest.param([(1.0, False)] * 25 + [(2.0**n, True) for n in range(25)], False, id="a hard start"),
        pytest.param([(1.0, True)] * 2000 + [(2.0, False)], False, id="short steps that were asked for"),
    ],
)
def test_only_a_solve_that_gets_nowhere_is_stalled(attempts, stalled):
    assert stalls(attempts) == stalled
