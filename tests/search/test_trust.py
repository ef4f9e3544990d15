"""Whatever the search gets wrong, it refutes no true claim and verifies no false point."""

from dataclasses import replace
from fractions import Fraction

import pytest

from numeric.kernel.witness import Witness
from proofs_check.engine.ladder import ProverLadder
from proofs_check.provers.base import NORMAL
from proofs_check.search import distributions, explore, instances, reductions, sequences, trials
from proofs_check.witness.candidate import Candidate
from proofs_check.witness.evidence import Evidence
from proofs_check.witness.functions import Function
from proofs_check.witness.quantifiers import Instance
from symbolic import tree as t
from tests.planted_faults import wrap
from tests.support import SECONDS, problem, verdict

RISING = "function u(c)\nassume u'(c) > 0 for all c > 0\nassume 0 < a < b\nclaim u(a) < u(b)"
SEQUENCE = "integer n, i\nassume n \\ge 1\nassume x_i > 0 for all i\nclaim \\sum_{i=1}^n x_i > 0"
X, C = t.Var("x"), t.Var("c")


def _wrong_slopes(right, node, chosen):
    return right(t.rewrite(node, lambda n: -n if isinstance(n, t.Call) and any(n.orders) else n), chosen)


def _denied(found):
    return replace(found, target=t.Not(found.target))


@pytest.mark.parametrize(
    ("plant", "text"),
    [
        (wrap(reductions, "instantiated", _wrong_slopes), RISING.replace("> 0 for all c > 0", "> 1 for all c")),
        (wrap(reductions, "mixtures", lambda right, *a: (replace(f, body=-f.body) for f in right(*a))), RISING),
        (
            wrap(reductions, "_within", lambda right, *a: replace(right(*a), assumptions=())),
            "function u(c)\nassume u(x) > 1\nclaim u(x) > 0",
        ),
        (wrap(sequences, "written_out", lambda right, *a: replace(right(*a), assumptions=())), SEQUENCE),
        (wrap(distributions, "_over", lambda right, *a: _denied(right(*a))), "random X\nclaim E[X^2] \\ge (E[X])^2"),
    ],
    ids=["derivative", "cone", "assumptions", "members", "outcomes"],
)
def test_a_faulty_search_refutes_no_true_claim(monkeypatch, plant, text):
    plant(monkeypatch)
    misled = []
    wrap(trials.Trials, "_refute", lambda right, *a: (misled.append(a), right(*a)))(monkeypatch)
    found = explore(problem(text), ProverLadder(SECONDS), 0, NORMAL)
    assert misled and found.counterexample is None


def test_a_search_that_forgets_the_assumptions_verifies_no_point(monkeypatch):
    wrap(reductions, "_within", lambda right, *a: replace(right(*a), assumptions=()))(monkeypatch)
    found = explore(problem("assume x^2 < 0\nclaim x^2 > -1"), ProverLadder(SECONDS), 0, NORMAL)
    assert (found.feasible, found.defined, found.trials) == (False, False, 0)


def test_an_instance_cannot_move_the_witness():
    posed = problem("assume x = 1\nclaim x < 0 \\iff (exists y: y^2 + x < 0)")
    moved = Instance({X: Fraction(-5), t.Var("y"): Fraction(0)}, 2)
    found = Evidence(posed, ProverLadder(SECONDS), lambda *_: [moved])
    assert not found.weigh(Candidate(Witness({X: Fraction(1)}))).refutes


def test_a_function_may_not_hold_a_variable_of_the_claim():
    found = Evidence(problem("function u(c)\nclaim u(x) > 0"), ProverLadder(SECONDS), instances)
    assert not found.weigh(Candidate(Witness({X: Fraction(-1)}), {"u": Function((C,), X)})).refutes
    assert found.weigh(Candidate(Witness({X: Fraction(-1)}), {"u": Function((C,), C)})).refutes


@pytest.mark.parametrize(
    ("claim", "refuted"),
    [
        ("exists x < -100: u(x) \\le u(-200)", False),
        ("exists x < -5: u(x) = u(x)", False),
        ("exists x > 0: u'(x) < 0", True),
    ],
)
def test_an_exists_is_not_refuted_by_a_function_that_is_undefined_there(claim, refuted):
    text = f"function u(c)\nassume u'(c) > 0 for all c > 0\nassume u''(c) < 0 for all c > 0\nclaim {claim}"
    assert (verdict(text, NORMAL) == "refuted") == refuted
