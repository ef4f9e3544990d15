from dataclasses import replace
from fractions import Fraction

import pytest

from numeric.value import Bounded, bounded
from proofs_check import registry, solution
from proofs_check.catalogue import crosscheck
from proofs_check.models.model import Comparison

SOLVED = [(paper, id) for paper in registry.PAPERS for id in registry.paper(paper).entries if id.startswith("solve-")]
# These set one call of `solve` beside another, so the same fault in both goes unseen.
BOTH_SIDES = ("solve-search-typed",)


@pytest.mark.parametrize(("paper", "id"), [pair for pair in SOLVED if pair[1] not in BOTH_SIDES])
def test_wrong_values_are_seen_though_the_cross_check_agrees(paper, id, monkeypatch):
    right = solution.Solution

    def shifted(*args):
        found = right(*args)
        numbers = {
            name: n if isinstance(n, str) else bounded(n).value * 999 / 1000 for name, n in found.numbers.items()
        }
        return replace(found, numbers=numbers)

    monkeypatch.setattr(solution, "Solution", shifted)
    assert registry.paper(paper).entries[id].run(0).verdict == "mismatch"


def test_a_dropped_assumption_is_seen(monkeypatch):
    monkeypatch.setattr("proofs_check.models.growth.solving.check_assumptions", lambda params: None)
    assert registry.paper("esponda-pouzo").entries["domain-growth-ols-bias"].run(0).verdict == "refuted"


def test_a_wide_error_bar_is_no_agreement():
    pair = Comparison("x", 1, Bounded(Fraction(2), Fraction(1)))
    assert pair.agrees and crosscheck("", "", "", lambda: [pair], [{}], method="").run(0).verdict == "mismatch"
