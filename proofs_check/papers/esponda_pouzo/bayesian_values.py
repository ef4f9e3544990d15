"""Section 5: the Bellman equation with beliefs, Theorem 2, and the value of experimentation."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

import numpy as np
from hypothesis import assume

from numeric.bayesian_agent import BayesianAgent, Prospects
from numeric.berk_nash.divergence import closest_points
from numeric.berk_nash.problem import Profile, SubjectiveMDP
from numeric.berk_nash.verify import verify
from proofs_check.catalogue import AtMost, Outcome, crosscheck, lemma, result, unchecked
from proofs_check.models.model import Comparison
from proofs_check.models.smdp import subjective_mdp
from proofs_check.models.smdp.examples import investment
from proofs_check.papers.esponda_pouzo import _hard_cases as hard
from proofs_check.papers.esponda_pouzo._random_problems import NEAR, Case, best, cases, pure, towards

ANY = {"case": cases(regular=False)}
STATIC = {"case": cases(regular=False, static=True)}
AGENT = "the Bellman equation with beliefs, solved exactly"
HORIZON = 2


def horizon_worth(problem: SubjectiveMDP, kernels: np.ndarray, weights: np.ndarray, periods: int) -> np.ndarray:
    """Each pair's value with so many periods left. It is homogeneous in the weights, so Bayes' rule need not divide."""
    joint = weights[:, None, None] * kernels
    worth = (joint.sum(axis=0) * problem.payoffs).sum(axis=1)
    if periods > 1:
        worth = worth + problem.discount * continuation(problem, kernels, weights, periods - 1)
    return worth


def continuation(problem: SubjectiveMDP, kernels: np.ndarray, weights: np.ndarray, periods: int) -> np.ndarray:
    """For each pair, the expected value of the state and the belief that follow it."""
    after = np.zeros(problem.truth.shape, dtype=object)
    for pair, state in np.ndindex(after.shape):
        worth = horizon_worth(problem, kernels, weights * kernels[:, pair, state], periods)
        after[pair, state] = worth[problem.origin == state].max()
    return after.sum(axis=1)


def bayes_rule_is_coherent(case: Case) -> bool:
    agent, prior = BayesianAgent(case.problem, case.points), case.beliefs[0]
    for pair, chances in enumerate(np.tensordot(prior, case.kernels, 1)):
        posteriors = np.array([agent.update(prior, pair, state) for state in range(len(chances))])
        if (posteriors.sum(axis=1) != 1).any() or (chances @ posteriors != prior).any():
            return False
        if (chances[:, None] * posteriors != (prior[:, None] * case.kernels[:, pair]).T).any():
            return False
    return True


def bounds_hold_the_limit(case: Case) -> tuple[Outcome, ...]:
    problem, prior = case.problem, case.beliefs[0]
    agent, worth = BayesianAgent(problem, case.points), horizon_worth(problem, case.kernels, prior, HORIZON)
    (low, high), (lower, higher) = (
        np.array([agent.pair_bounds(pair, prior, depth) for pair in range(len(worth))]).T for depth in (1, 0)
    )
    narrows = bool(((lower <= low) & (low <= high) & (high <= higher)).all())
    tail = problem.discount**HORIZON * case.largest_payoff / (1 - problem.discount)
    return narrows, AtMost(max(0, *(low - worth), *(worth - high)), tail)


def learning_values_behave(case: Case) -> tuple[Outcome, ...]:
    problem, (belief, other) = case.problem, case.beliefs
    here, there, near = (
        horizon_worth(problem, case.kernels, weights, HORIZON)
        for weights in (belief, other, towards(belief, other, NEAR))
    )
    shorter, most = horizon_worth(problem, case.kernels, belief, HORIZON - 1), case.largest_payoff
    converges = AtMost(abs(here - shorter).max(), problem.discount ** (HORIZON - 1) * most)
    continuous = AtMost(abs(here - there).max(), most * abs(belief - other).sum() / (1 - problem.discount))
    return converges, continuous, bool((best(problem, near) <= best(problem, here)).all())


def limit_belief(case: Case, closest: list[int]) -> list[int]:
    """The support of a limit belief that exhausts learning: closest points that share one kernel."""
    return [number for number in closest if (case.kernels[number] == case.kernels[closest[0]]).all()]


def steady_states_are_equilibria(case: Case, exhaustive: bool) -> bool:
    """Takes pure strategies that a Bayesian may follow when all but sure of the points closest to their outcomes."""
    problem = case.problem
    agent = BayesianAgent(problem, case.points)
    candidates = [pure(problem, problem.plan(kernel)[1]) for kernel in case.kernels] + [
        pure(problem, case.strategies[0])
    ]
    for strategy in candidates:
        outcomes = problem.stationary_outcomes(strategy)[0]
        closest = closest_points(problem, outcomes)
        support = limit_belief(case, closest) if exhaustive else closest
        limit = case.beliefs[0] * np.isin(range(len(case.points)), support)
        belief = towards(limit / limit.sum(), case.beliefs[1], NEAR)
        low, high = np.array([agent.pair_bounds(pair, belief, 0) for pair in range(len(strategy))]).T
        may_be_optimal = (high >= np.maximum.reduceat(low, problem.first)[problem.origin])[strategy != 0].all()
        profile = Profile(tuple(strategy), tuple(outcomes), case.belief_on(support))
        if may_be_optimal and verify(problem, profile).largest > Fraction(1, 10**100):
            return False
    return True


def is_static(case: Case) -> bool:
    tables = (case.problem.payoffs, *case.kernels)
    return all(
        np.array_equal(rows, table[case.problem.origin == 0])
        for table in tables
        for rows in case.problem.by_state(table)
    )


def experimenting_never_hurts(case: Case) -> bool:
    assume(is_static(case))
    problem, belief = case.problem, case.beliefs[0]
    fixed = np.tensordot(belief, case.kernels, 1)[None]
    learning = continuation(problem, case.kernels, belief, HORIZON)
    return bool((learning >= continuation(problem, fixed, np.array([Fraction(1)]), HORIZON)).all())


def _example(delta: Fraction, mu: Fraction) -> Prospects:
    problem = subjective_mdp(**investment(delta))
    return BayesianAgent(problem, [(Fraction(0),), (Fraction(1),)]).prospects([1 - mu, mu])


def example_values(delta: Fraction, mu: Fraction) -> Iterator[Comparison]:
    printed = {"A": 1 - mu, "B": mu, "S": Fraction(2, 3), "O": -Fraction(1, 3) + delta * Fraction(2, 3)}
    yield from map(Comparison, printed, printed.values(), _example(delta, mu).pair_values)


def example_experimentation(delta: Fraction, mu: Fraction) -> Iterator[Comparison]:
    nearer = min(mu, 1 - mu)
    formula = Fraction(2, 3) - 6 * mu * (1 - mu) if nearer >= Fraction(2, 9) else nearer * (3 * nearer - Fraction(7, 3))
    yield Comparison("ValueExp(O)", formula, _example(delta, mu).experimentation[3])


_GRID = [
    {"delta": delta, "mu": Fraction(mu, 90)}
    for delta, mu in product((Fraction(1, 2), Fraction(9, 10)), (9, 20, 45, 60, 81))
]

ENTRIES = [
    lemma(
        "eq-11",
        "Equation (11)",
        "Bayes' operator gives the distribution of θ given the transition, and the posteriors average to the prior.",
        bayes_rule_is_coherent,
        ANY,
        examples=25,
    ),
    lemma(
        "eq-12",
        "Equation (12)",
        "Iterating the Bellman equation with beliefs narrows its bounds on W, and agrees with the finite horizon.",
        bounds_hold_the_limit,
        ANY,
        examples=15,
        hard=hard.among(hard.steady_pay),
    ),
    unchecked(
        "eq-13", "Equation (13)", "Stability: σ_t and m_t converge with positive probability.", "It is a definition."
    ),
    unchecked(
        "eq-14",
        "Equation (14)",
        "Exhaustive learning: Bayes' rule fixes a limit of the beliefs.",
        "It is a definition.",
    ),
    lemma(
        "valueexp-static",
        "Section 5",
        "If the state bears on neither payoffs nor transitions, the value of experimentation is never negative.",
        experimenting_never_hurts,
        STATIC,
        examples=12,
        hard=hard.among(hard.negative_experimentation),
    ),
    result("Lemma 4 (values with learning)"),
    lemma(
        "lemma-4",
        "Lemma 4",
        "With a finite horizon, values converge at rate δ, are Lipschitz in μ, and optimal actions are upper "
        "hemicontinuous in μ.",
        learning_values_behave,
        ANY,
        examples=20,
        hard=hard.among(hard.steady_pay, hard.opposite_models),
    ),
    result("Theorem 2 (steady states are equilibria)"),
    lemma(
        "theorem-2-i",
        "Theorem 2(i)",
        "With δ̄ = 0: a strategy that stays optimal as beliefs gather on the closest parameters is an equilibrium.",
        lambda case: steady_states_are_equilibria(case, exhaustive=False),
        {"case": cases(discounts=(Fraction(0),)) | cases(correct=True, discounts=(Fraction(0),))},
        examples=30,
    ),
    lemma(
        "theorem-2-ii",
        "Theorem 2(ii)",
        "For any δ, a stable strategy is an equilibrium if the limit of the beliefs exhausts learning.",
        lambda case: steady_states_are_equilibria(case, exhaustive=True),
        {"case": cases() | cases(correct=True)},
        examples=30,
    ),
    result("Section 5 (a steady state that is no equilibrium)"),
    crosscheck(
        "ex-o-bayes",
        "Section 5, example",
        "To a Bayesian, A, B, S and O are worth 1 - μ, μ, 2/3 and -1/3 + 2δ/3.",
        example_values,
        _GRID,
        method=AGENT,
    ),
    crosscheck(
        "valueexp-solver",
        "Section 5",
        "The value of experimenting with O is 2/3 - 6μ(1 - μ) on [2/9, 7/9], and μ(3μ - 7/3) below it, symmetrically.",
        example_experimentation,
        _GRID,
        method=AGENT,
    ),
]
