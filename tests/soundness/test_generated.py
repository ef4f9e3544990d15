from random import Random

import pytest

from proofs_check.engine import ladder
from proofs_check.witness import evidence
from symbolic import tree
from tests.soundness.examiner import Tally, examine
from tests.soundness.generators import from_a_law, from_a_point, laws, mutant

STEPS = 3


def faults(samples):
    tally = Tally()
    for sample in samples:
        examine(sample, tally, STEPS)
    return tally.faults


def of_laws(family, count):
    return (from_a_law(Random(f"{family} {seed}"), family) for seed in range(count))


@pytest.mark.parametrize("family", sorted(laws()))
def test_laws_are_never_refuted_and_never_proved_past_their_limits(family):
    assert not faults(of_laws(family, 12))


def test_no_expression_differs_from_its_own_value_or_has_one_where_it_is_undefined():
    assert not faults(from_a_point(Random(seed)) for seed in range(60))


def test_no_refuted_mutant_is_proved():
    assert not faults(mutant(Random(seed)) for seed in range(12))


def test_a_prover_that_takes_weak_for_strict_is_caught(monkeypatch):
    honest = ladder._prover

    def careless(goal, climber):
        if not isinstance(target := goal.target, tree.Compare) or target.op not in ("<", ">"):
            return None
        return climber.prove(goal.facts, tree.Compare(target.left, target.op + "=", target.right))

    monkeypatch.setattr(ladder, "_prover", lambda rung: careless if rung.module.endswith(".ideal") else honest(rung))
    assert any("proved, though false" in fault for fault in faults(of_laws("pieces", 20)))


def test_a_verifier_that_forgets_the_assumptions_is_caught(monkeypatch):
    honest = evidence.opened
    monkeypatch.setattr(evidence, "opened", lambda problem: honest(tree.Problem((), problem.target)))
    assert any("refuted, though true" in fault for fault in faults(of_laws("rational", 20)))
