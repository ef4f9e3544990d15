"""A property must be able to fail: when its bound is moved either way, and when a hypothesis is dropped."""

import pytest
from hypothesis import assume
from hypothesis import strategies as st

from numeric.value import NotConverged
from proofs_check import catalogue, registry
from proofs_check.catalogue import AtMost, lemma
from proofs_check.papers.esponda_pouzo import equilibria
from tests.planted_faults import skip_shrinking

BOUNDS = {
    "esponda-pouzo": "lemma-1-i lemma-1-displays lemma-2-displays eq-12 lemma-4 claim-a-i claim-a-ii claim-c-power "
    "delta-hat delta-bar",
    "bayesian-learning": "doob-consistency berk-finite llr-slln sanov dubins dubins-one-step doob-upcrossing "
    "upcrossings-finite few-bad-periods reputation-bound-games",
    "one-arm-bandit": "rsv-lemma15 rsv-lemma18-bound",
}
HYPOTHESES = [
    ("theorem-1", "regular"),
    ("prop-1", "strongly_identified"),
    ("prop-1", "correctly_specified"),
    ("claim-c", "communicates"),
    *((id, name) for id in ("prop-2-i", "prop-2-ii", "theorem-3") for name in ("communicates", "weakly_identified")),
]


class Granted:
    holds = True


@pytest.mark.parametrize(("paper", "id"), [(paper, id) for paper, ids in BOUNDS.items() for id in ids.split()])
def test_a_halved_bound_is_refuted(paper, id, monkeypatch):
    skip_shrinking(monkeypatch)
    monkeypatch.setattr(AtMost, "__bool__", lambda self: bool(2 * self.value <= self.bound))
    assert registry.paper(paper).entries[id].run(0).verdict == "refuted"


@pytest.mark.parametrize(("id", "hypothesis"), HYPOTHESES)
def test_each_hypothesis_is_needed(id, hypothesis, monkeypatch):
    monkeypatch.setattr(catalogue, "_PHASES", ("explicit",))
    monkeypatch.setattr(equilibria, hypothesis, lambda problem: Granted)
    try:
        assert registry.paper("esponda-pouzo").entries[id].run(0).verdict == "refuted"
    except NotConverged:
        assert id == "theorem-1"  # There is no equilibrium to find.


def test_a_bound_that_no_example_nears_is_not_supported():
    def verdict(bound):
        return lemma("", "", "", lambda n: AtMost(n, bound), {"n": st.integers(0, 100)}).run(0).verdict

    assert [verdict(bound) for bound in (50, 100, 200)] == ["refuted", "supported", "undecided"]


def test_hypotheses_that_nothing_meets_are_no_evidence():
    assert lemma("", "", "", lambda n: assume(n < 0), {"n": st.integers(0, 9)}).run(0).verdict == "undecided"
