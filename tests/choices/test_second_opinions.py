"""Solved forms beside methods that share nothing with the solver."""

from fractions import Fraction

import pytest

from numeric import literal
from numeric.kernel import evaluate
from proofs_check.choices import equipped
from proofs_check.claims_file import read_claims
from proofs_check.engine.ladder import ProverLadder
from symbolic import tree as t
from symbolic.expand import expand_expression
from tests.choices import problems
from tests.support import SECONDS


@pytest.mark.parametrize("seed", [0, 2, 4, 5, 6, 7, 29])
def test_a_random_choice_agrees_with_a_grid(seed):
    compared = list(problems.faults_of_choice(problems.choice(seed)))
    assert compared and not any(compared)


@pytest.mark.parametrize("seed", range(4))
def test_a_random_game_agrees_with_a_grid(seed):
    compared = list(problems.faults_of_game(problems.game(seed)))
    assert compared and not any(compared)


DUOPOLY = r"solve x, y as x^*, y^*: x maximises (3 - x - y - 1) x subject to x \ge 0; "
DUOPOLY += r"y maximises (3 - x - y - a) y subject to y \ge 0"


@pytest.mark.parametrize(
    "lines, expression",
    [
        (DUOPOLY, "x^*"),
        (DUOPOLY, r"\left. y^* \right|_{a = 5/2}"),
        (r"solve x as X(a): x maximises a \ln x - x^2 subject to x > 0", r"X'(a) + X(2a)"),
        (r"solve x, y as x^*, y^*: x, y minimise x^2 + a y^2 subject to x + y = 1", "y^*"),
        (r"solve k as k^*: a \sqrt{k} = k; k > 0", "k^*"),
        (r"solve p as P(w): p maximises (p - w)(a - p)", r"\max_{w}(w \cdot (a - P(w)))"),
        ("real a", r"\arg\min_{x \ge 1}((x - a)^2) + \inf_{x}(x^2 - a x)"),
    ],
)
def test_the_literal_evaluation_agrees(lines, expression):
    (claim,) = read_claims(f"assume a > 0\n{lines}\nclaim {expression} = 0")
    side, a = claim.statement.left, Fraction(3, 4)
    solved = evaluate(expand_expression(side, equipped(claim.scope, ProverLadder(SECONDS))), {t.Var("a"): a})
    found = literal.evaluate(side, claim.scope, literal.Point({"a": literal.real(a)}))
    assert float(found) == pytest.approx(float(solved), abs=1e-12)
