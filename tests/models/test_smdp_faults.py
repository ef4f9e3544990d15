"""Each property catches a planted fault: a dropped hypothesis, a reversed bound or a wrong formula."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from numeric.bayesian_agent import BayesianAgent
from numeric.berk_nash.problem import SubjectiveMDP
from proofs_check.catalogue import Entry
from proofs_check.papers.esponda_pouzo import (
    bayesian_values,
    closest_models,
    decision_processes,
    equilibria,
    learning_paths,
    patience_bound,
)
from proofs_check.papers.esponda_pouzo._random_problems import pure
from proofs_check.records.verdict import Verdict
from tests.planted_faults import skip_shrinking

MODULES = (decision_processes, closest_models, equilibria, bayesian_values, patience_bound, learning_paths)
HOME = {one.source.id: (module, one) for module in MODULES for one in module.ENTRIES if isinstance(one, Entry)}


def setting(name, value, owner=None):
    return lambda patch, module: patch.setattr(owner or module, name, value)


def wrapping(name, change, owner=None):
    """`change` gets the right function, and then its arguments."""

    def plant(patch, module):
        right = getattr(owner or module, name)
        patch.setattr(owner or module, name, lambda *args, **more: change(right, *args, **more))

    return plant


def worst_play(right, problem, *args, **more):
    found = right(problem, *args, **more)
    strategy = pure(problem, -np.array(found.profile.strategy))
    return replace(found, profile=replace(found.profile, strategy=tuple(strategy)))


NO_HYPOTHESES = setting("assume", lambda holds: True)
FAR = setting("NEAR", Fraction(1))
NO_TREMBLE = setting("TREMBLE", Fraction(0))
NEGATED_DIVERGENCE = wrapping("divergence", lambda right, *args: -right(*args))
UNDISCOUNTED = wrapping("bellman", lambda right, problem, *args: right(replace(problem, discount=1), *args))
ANY_ACTION = setting("best", lambda problem, worth: worth == worth)
NO_STRATEGY = setting("outcome_chain", lambda problem, strategy: problem.truth[:, problem.origin], SubjectiveMDP)
SMALLER_BOUND = wrapping("_surprise", lambda right, case: right(case) / 20)
TOO_PATIENT = setting("patience_bound", lambda problem, gap: Fraction(1))
WRONG_DIVERGENCE = wrapping("row_divergences", lambda right, *args: 10 * right(*args))
ANY_POINT = setting("closest_points", lambda problem, outcomes: [1])

FAULTS = {
    "eq-3": UNDISCOUNTED,
    "def-2": ANY_ACTION,
    "lemma-1-i": wrapping("distance", lambda right, *args: right(*args) / 10),
    "lemma-1-displays": UNDISCOUNTED,
    "lemma-1-ii": FAR,
    "fn-9": wrapping("product", lambda right, *units: list(right(*units))[:1]),
    "lemma-2": FAR,
    "lemma-2-displays": wrapping(
        "stationary_outcomes", lambda right, problem, s: right(problem, pure(problem, -s)), SubjectiveMDP
    ),
    "def-7-range": NEGATED_DIVERGENCE,
    "lemma-3-i": NEGATED_DIVERGENCE,
    "lemma-3-ii": NO_HYPOTHESES,
    "claim-a-i": SMALLER_BOUND,
    "claim-a-ii": SMALLER_BOUND,
    "claim-a-iii": NEGATED_DIVERGENCE,
    "correct-weak-id": ANY_POINT,
    "theorem-1": wrapping("one_equilibrium", worst_play),
    "prop-1": setting("strongly_identified", lambda problem: True),
    "prop-1-if": NO_HYPOTHESES,
    "claim-c": setting("communicates", lambda problem: True),
    "claim-c-power": setting("steps_for", lambda intermediate: intermediate),
    "prop-2-i": NO_TREMBLE,
    "prop-2-ii": NO_TREMBLE,
    "prop-3": wrapping("perfect_equilibrium", worst_play),
    "theorem-3": wrapping("perfect_equilibrium", worst_play),
    "eq-11": setting("update", lambda agent, belief, pair, state: belief, BayesianAgent),
    "eq-12": wrapping("bounds", lambda right, *args: right(*args)[::-1], BayesianAgent),
    "lemma-4": FAR,
    "theorem-2-i": FAR,
    "theorem-2-ii": FAR,
    "valueexp-static": NO_HYPOTHESES,
    "delta-hat": wrapping("least_gap", lambda right, problem: 2 * right(problem)),
    "delta-bar": TOO_PATIENT,
    "myopic-singleton": setting("least_gap", lambda problem: 1),
    "eq-21": TOO_PATIENT,
    "lemma-5": WRONG_DIVERGENCE,
    "claim-b-i": WRONG_DIVERGENCE,
    "claim-b-ii": WRONG_DIVERGENCE,
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_planted_fault_is_caught(name, monkeypatch):
    skip_shrinking(monkeypatch)
    module, entry = HOME[name]
    FAULTS[name](monkeypatch, module)
    assert any(entry.run(seed).verdict is Verdict.REFUTED for seed in range(8))


def test_a_chain_that_ignores_the_strategy_is_caught(monkeypatch):
    skip_shrinking(monkeypatch)
    module, entry = HOME["lemma-2"]
    NO_STRATEGY(monkeypatch, module)
    assert any(entry.run(seed).verdict is Verdict.REFUTED for seed in range(8))


def test_every_property_has_a_planted_fault():
    properties = {name for name, (_, entry) in HOME.items() if entry.run.__qualname__.startswith("lemma.")}
    assert properties == set(FAULTS)


def test_the_counterexamples_depend_on_their_parameters():
    assert patience_bound.stable_choice_is_an_equilibrium(Fraction(1, 5))
    assert equilibria.cycle_exhausts_learning([Fraction(1, 2)], [Fraction(1)])
    assert closest_models.divergence_is_finite(Fraction(1, 2), Fraction(1, 4))
