"""The screen withholds questions that plainly fail, and none that holds."""

import pytest

from proofs_check.choices.screen import Screen
from proofs_check.claims_file import read_claims
from proofs_check.engine.ladder import ProverLadder
from symbolic.expand import expand


def fails(facts, statement):
    [claim] = read_claims(f"assume 0 < a < 1, m > 0\nassume {facts}\nclaim {statement}")
    problem = expand(claim.statement, claim.scope)
    return Screen(problem.assumptions[:3], ProverLadder()).fails(problem.assumptions, problem.target)


@pytest.mark.parametrize(
    ("facts", "false", "true"),
    [
        ("x > 0", "a m - x > 0", "a m + x > 0"),
        ("x > 0", r"a m - x \ne 0", r"a m + x \ne 0"),
        ("x > 0", "x^a = x", r"x^a = e^{a \ln x}"),
        ("x > 0, y > 0, a x + y = m", "x < m", "y < m"),
        ("x > 0, y > 0, a x + y = m", "x + y = m", "(a x + y)^2 = m^2"),
        ("x^2 > 1", "x > 0", r"x \ne 0"),
        ("x > 0", r"x < 1 \text{ or } x > 2", "(x + 10^{20}) - 10^{20} > 0"),
        ("x > 0", r"x > 1 \implies x > 2", r"x > 2 \implies x > 1"),
    ],
)
def test_only_the_false_one_fails(facts, false, true):
    assert not fails(facts, true)
    assert fails(facts, false)


@pytest.mark.parametrize("facts", ["x > m, x < a m", "x^2 = -m", "x + y = 1, x + y = 2"])
def test_nothing_fails_in_an_empty_region(facts):
    assert not fails(facts, "x > x")
