"""False claims are refuted with witnesses that replay; true ones get a verified point and no counterexample."""

import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from numeric.kernel.witness import Interval
from numeric.sampling.region import Coordinate, Region
from proofs_check.claims_file import read_claims_file, standalone
from proofs_check.engine.ladder import ProverLadder
from proofs_check.provers.base import FULL, NORMAL, QUICK
from proofs_check.replay import replay
from proofs_check.search import explore, plausible
from proofs_check.search.points import completed
from symbolic import tree as t
from symbolic.expand import expand
from tests.kernel import oracle
from tests.support import SECONDS, problem

HARD = [claim for name in ("hard", "far") for claim in read_claims_file(Path(__file__).with_name(f"{name}.claims"))]


def explored(posed, efforts=(QUICK, NORMAL, FULL)):
    ladder = ProverLadder(SECONDS)
    for effort in efforts:
        if (found := explore(posed, ladder, 0, effort)).counterexample:
            break
    return found


@pytest.mark.parametrize("claim", HARD, ids=[claim.source.id for claim in HARD])
def test_a_hard_witness_is_found_and_replays(claim):
    posed = expand(claim.statement, claim.scope)
    found = explored(posed).counterexample
    assert found is not None
    (again,) = replay({"claims": [{"verdict": "refuted", "witness": found.witness, "script": standalone(claim)}]})
    quantified = any(isinstance(node, t.ForAll | t.Exists) for node in t.walk(posed.target, *posed.assumptions))
    assert again.status == "holds" or (quantified and again.status == "skipped")


@pytest.mark.parametrize(
    "text",
    [
        "assume x > 0\nclaim \\ln x \\le x - 1",
        "assume x > 0\nclaim \\exp(-x) > 0",
        "assume 1 < g < 1 + 10^{-15}\nclaim g > 1",
        "assume x > 0, 1 - \\exp(-x) = x/2\nclaim 2 - 2\\exp(-x) \\le x or x > 1",
        "assume x^3 = x + 1\nclaim x^5 = x^4 + 1",
        "assume x \\ge 0, y \\ge 0\nclaim \\frac{x}{x+y} \\le 1",
        "assume b > 0\nclaim \\sum_{k=0}^\\infty b^k > 1",
        "assume b > 0\nclaim exists x \\in (0,\\infty): x^2 + x = b",
        "integer n\nassume n \\ge 1\nclaim (n-1)(n-2) \\ge 0",
        "random X\nassume X = 0 or X = 1\nclaim E[X^2] = E[X]",
        "function g(x)\nassume g'(x) > 0 for all x\nassume a < b\nclaim g(a) < g(b)",
        "integer n, i\nassume n \\ge 1\nassume x_i > 0 for all i\nclaim \\sum_{i=1}^n x_i \\ge x_n",
    ],
)
def test_a_true_claim_gets_trials_and_no_counterexample(text):
    found = explored(problem(text), [NORMAL])
    assert found.counterexample is None and not found.doubt
    assert found.feasible and found.defined and found.trials


def test_witnesses_of_random_claims_are_false_by_an_independent_evaluator():
    rng, checked = Random(9), 0
    for _ in range(150):
        assumption, target = oracle.statement(rng, 0), oracle.statement(rng, rng.randint(0, 1))
        found = explore(t.Problem((assumption,), target), ProverLadder(SECONDS), 0, QUICK).counterexample
        if found and all(text.strip("-").replace("/", "").isdigit() for text in found.witness.values()):
            at = {var: Fraction(found.witness[var.name]) for var in t.variables_of(assumption, target)}
            try:
                assert oracle.holds(assumption, at) and not oracle.holds(target, at), (assumption, target, at)
            except oracle.TooWild:
                continue
            checked += 1
    assert checked > 30


def test_no_point_is_verified_for_assumptions_that_only_nearly_hold():
    assert not explored(problem("assume x^2 + 10^{-40} = 0\nclaim x > 1"), [NORMAL]).feasible


def test_a_point_where_the_claim_is_undefined_is_neither_a_trial_nor_a_counterexample():
    found = explored(problem("assume x < 0\nclaim \\ln x > 5"), [NORMAL])
    assert (found.feasible, found.defined, found.trials, found.counterexample) == (True, False, 0, None)


def test_a_violation_that_cannot_be_verified_is_a_doubt():
    tie = explored(problem("assume x = 1\nclaim \\sin^2 x + \\cos^2 x < 1"))
    assert tie.doubt and not tie.trials and not tie.counterexample


def test_a_witness_is_small_and_shows_both_sides():
    found = explored(problem("assume x > 0\nclaim \\ln(1+x) \\ge \\frac{2.0001x}{2+x}")).counterexample
    assert Fraction(found.witness["x"]).denominator <= 100
    tail = explored(problem("assume d = 1/2\nclaim 1 - d^{60} = 1")).counterexample
    assert [value for _, value in tail.sides] == ["0.99999999999999999913263826201160", "1"]


def test_the_screen_rejects_only_false_goals():
    x, y = t.Var("x"), t.Var("y")
    facts = [t.compare(x, ">"), t.compare(y, ">", x), t.compare(y, "<", 1)]
    assert plausible(facts, t.compare(x * y, "<", x))
    assert plausible(facts, t.compare(t.apply("ln", 2 * x), "<=", 2 * x - 1))
    assert not plausible(facts, t.compare(t.apply("ln", 2 * x), "<", 2 * x - 1))
    assert not plausible(facts, t.compare(x * y, "<", Fraction(9, 10)))


def test_a_quick_search_loads_no_heavy_library():
    script = (
        "import sys; from proofs_check.engine.ladder import ProverLadder; from proofs_check.search import explore;"
        "from symbolic.tree import *; x = Var('x');"
        "assert explore(Problem((compare(x, '>'),), compare(x * x, '>')), ProverLadder(), 0, 0).defined;"
        "assert not {'numpy', 'scipy', 'sympy', 'z3'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_point_is_completed_from_a_boxed_value():
    x, y = t.Var("x"), t.Var("y")
    plan = Region((Coordinate(x, ()),), solved=((y, 2 * x),))
    assert completed(plan, {x: Interval(Fraction(1), Fraction(3))}) == {x: 2, y: 4}
