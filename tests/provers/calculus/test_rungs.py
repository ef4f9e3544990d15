"""Each prover has a claim that only it settles, and none proves a false neighbour, with the search off."""

from functools import partial
from pathlib import Path

import pytest

from proofs_check.engine.attempt import attempt, with_closed_forms
from proofs_check.engine.ladder import ProverLadder
from proofs_check.engine.rungs import RUNGS
from proofs_check.provers.base import FULL, NORMAL, QUICK
from symbolic.expand import expand
from tests.labelled import assert_as_labelled, each_claim
from tests.support import SECONDS, problem, rungs_of

HERE = Path(__file__).parent

ONLY_BY = {
    "convergence": r"claim \int_0^1 \frac{e^{x^2}}{\sqrt{x}}\,dx = \int_0^1 \frac{e^{x^2}}{\sqrt{x}}\,dx",
    "quantifiers": r"claim not (exists x \in (0,9): \ln x = x)",
    "shape_by_derivative": "function f(x)\n" + r"claim \int_0^z f(x)^2\,dx is increasing in z",
    "intermediate_value": "assume a > 0\n" + r"claim exists p \in (0,\infty): a e^{-p} = p",
    "binomials": "integer n, k\nassume 1 \\le k \\le n\n" + r"claim k\binom{n}{k} = n\binom{n-1}{k-1}",
    "shape_facts": "function u(c)\nassume u(z) is increasing in z\nclaim u'(1) \\ge 0",
    "witnesses": "function f(x)\nassume a > 0\n" + r"claim exists x \in (0,2a): f(x) \le f(a)",
    "closed_forms": r"claim exists y \in (0,2): \lim_{x\to\infty} \left(\sin((y-1)x) + e^{-x}\right) = 0",
    "shape_by_differences": "integer n\nassume n \\ge 1\n" + r"claim \sum_{k=1}^n \frac{1}{k} is strictly concave in n",
    "shape_by_composition": "function f(x)\nassume f''(x) > 0 for all x\n" + r"claim \max(f(z), f(-z)) is convex in z",
    "linearity": "function f(x)\n" + r"claim \int_a^b 2f(x)\,dx = -2\int_b^a f(x)\,dx",
    "termwise": "function f(x)\ninteger n\nassume n \\ge 1\n" + r"claim \sum_{k=1}^n (f(k)^2 + 1) > 0",
    "areas": "random v \\sim F on [0, 1]\nassume 0 < x < 1\n" + r"claim \int_0^x y\,dF(y) < x F(x)",
    "moving_point": "function F(x)\nlet J(x) = x F'(x) + F(x) - 1\nassume J'(x) > 0 for all x\n"
    "assume J(r) = 0, r < p\nclaim p \\cdot (1 - F(p)) < r \\cdot (1 - F(r))",
    "shape_by_definition": "assume z^2 \\ge 1\n" + r"claim \exp(z - \frac{1}{2z}) is increasing in z",
    "induction": "integer n\nassume n \\ge 1\n" + r"claim \sum_{k=1}^n k \cdot k! = (n+1)! - 1",
}


def shown(read, only=None, efforts=(QUICK, NORMAL, FULL), steps=10**6):
    ladder = ProverLadder(SECONDS, only)
    closed = with_closed_forms(read, ladder)[0]
    tries = (ladder.guarded(partial(attempt, closed, ladder, effort), steps) for effort in efforts)
    return next((found for found in tries if found and found.proof), None)


def test_every_prover_has_a_claim_of_its_own():
    assert {rung.module.rpartition(".")[2] for rung in rungs_of("calculus")} == set(ONLY_BY)


@pytest.mark.parametrize("name", ONLY_BY)
def test_a_prover_settles_what_no_other_does(name):
    read = problem(ONLY_BY[name])
    found = shown(read)
    assert found and not found.unshown
    without = shown(
        read, {rung.module for rung in RUNGS if not rung.module.endswith(f"calculus.{name}")}, (NORMAL,), 600
    )
    assert not without or without.unshown


@each_claim(HERE / "textbook.claims")
def test_textbook_claims(item):
    if item.source.id.startswith("t-") and r"\frac{d}" not in item.source.statement:
        found = shown(expand(item.statement, item.scope))
        assert found and not found.unshown
    else:
        assert_as_labelled(item)


@each_claim(HERE / "false.claims")
def test_no_false_claim_is_proved(item, monkeypatch):
    monkeypatch.setattr(ProverLadder, "plausible", lambda self, facts, target: True)
    ladder = ProverLadder(SECONDS)
    read = with_closed_forms(expand(item.statement, item.scope), ladder)[0]
    found = ladder.guarded(lambda: attempt(read, ladder, 60), 600)
    assert not (found and found.proof and (item.source.id.startswith("f-") or not found.unshown))
