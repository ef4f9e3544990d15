"""The explicit δ̄ in the proof of Theorem 2, below which the agent is meant to act as if she were myopic."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

import numpy as np
from hypothesis import assume

from numeric.bayesian_agent import BayesianAgent
from numeric.berk_nash.conditions import regular
from numeric.berk_nash.families import Points
from numeric.berk_nash.problem import SubjectiveMDP
from proofs_check.catalogue import AtMost, Fails, Outcome, instances, lemma, result, tightest
from proofs_check.models.smdp import subjective_mdp
from proofs_check.models.smdp.examples import deferred_investment
from proofs_check.papers.esponda_pouzo import _hard_cases as hard
from proofs_check.papers.esponda_pouzo._random_problems import Case, best, cases, towards

EXAMPLE = (
    "In the counterexample, every payoff of section 5's choice comes a period later, θ is 1/10 or 9/10, and each "
    "state has one more action, which costs 1."
)
_SAFE, _EVEN = 2, [Fraction(1, 2)] * 2
_DELTA = Fraction(1, 10)


def _flows(problem: SubjectiveMDP, kernels: np.ndarray) -> np.ndarray:
    return (kernels * problem.payoffs).sum(axis=-1)


def _kernels(problem: SubjectiveMDP) -> np.ndarray:
    assert isinstance(problem.family, Points)
    return problem.family.kernels


def printed_gaps(problem: SubjectiveMDP, kernel: np.ndarray) -> list[Fraction]:
    """At each state, how far the best flow is above the best of those that do not tie with it."""
    return [row.max() - row[row != row.max()].max() for row in problem.by_state(_flows(problem, kernel))]


def least_gap(problem: SubjectiveMDP) -> Fraction:
    """The corrected δ̂: the least, over states and beliefs, of the best flow less the next best, which is 0 at a tie.

    While one action stays best this is concave in the belief, so it is least at a point of Θ.
    """
    gaps = []
    for flows in problem.by_state(_flows(problem, _kernels(problem)).T):
        leader = flows[:, 0].argmax()
        gaps += [max(gap, 0) for gap in (flows[leader] - np.delete(flows, leader, axis=0)).flat]
    return Fraction(min(gaps, default=1))


def patience_bound(problem: SubjectiveMDP, gap: Fraction) -> Fraction:
    return gap / (2 * abs(problem.payoffs).max() + gap)


def _printed_bound(problem: SubjectiveMDP) -> Fraction:
    """δ̄ with δ̂ read as the least printed gap. In the example each gap is affine in the belief, so points suffice."""
    return patience_bound(problem, min(min(printed_gaps(problem, kernel)) for kernel in _kernels(problem)))


def _bayesian_choices(problem: SubjectiveMDP) -> np.ndarray:
    assert isinstance(problem.family, Points)
    worth = BayesianAgent(problem, problem.family.points).prospects(_EVEN).pair_values
    assert not any(value.error for value in worth)
    return best(problem, np.array([value.value for value in worth]))


def _never_optimal(problem: SubjectiveMDP, pair: int) -> bool:
    """Whether no belief on two points makes the action optimal. Lemma 1's bound says how far each loss carries."""
    first, second = _kernels(problem)
    slope = 2 * abs(problem.payoffs).max() * abs(first - second).sum(axis=1).max() / (1 - problem.discount) ** 2
    weight = Fraction(0)
    while weight <= 1:
        values, worth = problem.plan(towards(first, second, weight))
        if not (steps := int((values[problem.origin[pair]] - worth[pair]) / slope * 10**4)):
            return False
        weight += Fraction(steps, 10**4)
    return True


def stable_choice_is_an_equilibrium(delta: Fraction) -> bool | Fails:
    """S teaches nothing and leads to an absorbing state, so a Bayesian who takes it has a stable strategy."""
    problem = subjective_mdp(**deferred_investment(delta))
    takes_safe = np.flatnonzero(_bayesian_choices(problem)[problem.origin == 0]).tolist() == [_SAFE]
    if regular(problem).holds and delta <= _printed_bound(problem) and takes_safe and _never_optimal(problem, _SAFE):
        return Fails({"δ̄": _printed_bound(problem), "the Bayesian takes": "S", "fixed beliefs that support S": "none"})
    return True


def maximum_bounds_every_gap(safe_flow: Fraction) -> bool | Fails:
    problem = subjective_mdp(**deferred_investment(_DELTA, safe_flow))
    gaps = printed_gaps(problem, _kernels(problem)[0])
    return min(gaps) >= max(gaps) or Fails({"the gap at the start": gaps[0], "δ̂, at least": max(gaps)})


def _with_favourites(case: Case) -> Case:
    """With a bonus for one action at each state, so that δ̂ is often positive."""
    bonus = 4 * np.isin(range(len(case.problem.pairs)), case.problem.first).astype(int).astype(object)
    return replace(case, problem=replace(case.problem, payoffs=case.problem.payoffs + bonus[:, None]))


def least_gap_bounds_every_gap(case: Case) -> AtMost:
    problem = case.problem
    rows = map(np.sort, problem.by_state(_flows(problem, np.tensordot(case.beliefs[0], case.kernels, 1))))
    return tightest(AtMost(least_gap(problem), row[-1] - row[-2]) for row in rows if len(row) > 1)


def one_action_is_best(case: Case) -> bool:
    problem = case.problem
    assume(least_gap(problem) > 0)
    kernels = (np.tensordot(case.beliefs[0], case.kernels, 1), *case.kernels)
    return all(best(problem, _flows(problem, kernel)).sum() == len(problem.states) for kernel in kernels)


def _impatient(case: Case) -> tuple[SubjectiveMDP, np.ndarray]:
    """The problem with δ just below the corrected δ̄, and which actions a Bayesian may take in it."""
    problem = case.problem
    assume(least_gap(problem) > 0)
    problem = replace(problem, discount=patience_bound(problem, least_gap(problem)) * Fraction(99, 100))
    agent = BayesianAgent(problem, case.points)
    low, high = np.array([agent.pair_bounds(pair, case.beliefs[0], 0) for pair in range(len(problem.pairs))]).T
    return problem, high >= np.maximum.reduceat(low, problem.first)[problem.origin]


def three_maximisers_agree(case: Case) -> bool:
    (problem, bayesian), kernel = _impatient(case), np.tensordot(case.beliefs[0], case.kernels, 1)
    myopic = best(problem, _flows(problem, kernel))
    return (myopic == bayesian).all() and (myopic == best(problem, problem.plan(kernel)[1])).all()


def bayesian_choices_need_no_learning(case: Case) -> tuple[Outcome, ...]:
    """And the future never makes up for the myopic gap."""
    problem, bayesian = _impatient(case)
    kernels = (np.tensordot(case.beliefs[1], case.kernels, 1), *case.kernels)
    worths = [problem.plan(kernel)[1] for kernel in kernels]
    futures = (worth - _flows(problem, kernel) for worth, kernel in zip(worths, kernels, strict=True))
    spread = max(row.max() - row.min() for future in futures for row in problem.by_state(future))
    return all((bayesian <= best(problem, worth)).all() for worth in worths), AtMost(spread, least_gap(problem))


ANY = {"case": cases().map(_with_favourites)}
PLACE = "Proof of Theorem 2"

ENTRIES = [
    result("Theorem 2 (steady states are equilibria)"),
    instances(
        "delta-hat-printed",
        PLACE,
        f"With δ̂ the maximum of the myopic gap, every other action loses at least δ̂. {EXAMPLE} S also pays at once.",
        maximum_bounds_every_gap,
        lambda: [{"safe_flow": Fraction(1, 1000)}],
        covers="step",
        erratum="typo",
        trusts=("exact fractions", "the problem in models.smdp.examples"),
        note="δ̂ must be the infimum of the myopic gap, and not its maximum.",
    ),
    lemma(
        "delta-hat",
        PLACE,
        "With δ̂ the infimum of the best flow less the next best, every other action loses at least δ̂.",
        least_gap_bounds_every_gap,
        ANY,
        examples=30,
        hard=hard.among(hard.heaven_or_hell),
    ),
    instances(
        "delta-bar-printed",
        f"{PLACE}, Remark 3",
        f"For δ up to the explicit δ̄, whatever is stable is a Berk-Nash equilibrium. {EXAMPLE}",
        stable_choice_is_an_equilibrium,
        lambda: [{"delta": _DELTA}],
        erratum="proof",
        trusts=("exact fractions", "numeric.bayesian_agent", "numeric.mdp", "the bound of Lemma 1(i)"),
        note="The explicit δ̄ is too large, even with an infimum for δ̂: the gap skips actions that tie now, so the best "
        "action need not be unique and (21) fails. Count a tie as a gap of 0. The theorem stands, with δ̄ = 0.",
    ),
    lemma(
        "delta-bar",
        f"{PLACE}, Remark 3",
        "If δ < δ̂/(2M + δ̂), with ties counted as 0, a Bayesian's choices are optimal under every fixed belief.",
        bayesian_choices_need_no_learning,
        ANY,
        examples=25,
        hard=hard.among(hard.heaven_or_hell),
    ),
    lemma(
        "myopic-singleton",
        PLACE,
        "If δ̂ > 0, with ties counted as 0, then just one action is myopically best.",
        one_action_is_best,
        ANY,
        examples=30,
        hard=hard.among(hard.tied_coins),
    ),
    lemma(
        "eq-21",
        "Equation (21)",
        "For δ below the corrected δ̄, the myopic, Bayesian and fixed-belief maximisers are the same.",
        three_maximisers_agree,
        ANY,
        examples=25,
        hard=hard.among(hard.heaven_or_hell),
    ),
]
