"""Section 2: values, optimal strategies and stationary distributions."""

from __future__ import annotations

from fractions import Fraction
from itertools import product

import numpy as np

from numeric.berk_nash.problem import SubjectiveMDP
from numeric.mdp import MDP, solve, solve_exact
from proofs_check.catalogue import AtMost, Fails, Outcome, instances, lemma, result, unchecked
from proofs_check.papers.esponda_pouzo import _hard_cases as hard
from proofs_check.papers.esponda_pouzo._random_problems import NEAR, Case, best, cases, towards

ANY = {"case": cases(regular=False)}


def bellman(problem: SubjectiveMDP, kernel: np.ndarray, values: np.ndarray) -> np.ndarray:
    return np.maximum.reduceat((kernel * (problem.payoffs + problem.discount * values)).sum(axis=1), problem.first)


def distance(first: np.ndarray, second: np.ndarray) -> Fraction:
    """Between distributions, the sum of the absolute differences; between kernels, the largest such sum."""
    return np.max(abs(first - second).sum(axis=-1))


def solves_bellman(case: Case) -> bool:
    problem = case.problem
    values, _ = problem.plan(problem.truth)
    rewards = (problem.truth * problem.payoffs).sum(axis=1)
    found = solve(MDP(rewards, problem.truth, problem.origin, float(problem.discount)), 1e-9)
    agrees = all(abs(Fraction(near) - value) <= 2e-9 for near, value in zip(found.values, values, strict=True))
    return agrees and (bellman(problem, problem.truth, values) == values).all()


def values_are_continuous(case: Case) -> AtMost:
    problem, other = case.problem, towards(case.problem.truth, case.kernels[0], case.beliefs[0][0])
    gap = abs(problem.plan(problem.truth)[0] - problem.plan(other)[0]).max()
    return AtMost(gap, case.largest_payoff * distance(problem.truth, other) / (1 - problem.discount) ** 2)


def operator_bounds(case: Case) -> tuple[AtMost, ...]:
    problem, (first, second), other = case.problem, case.values, case.kernels[0]
    step = bellman(problem, problem.truth, first)
    moved = abs(step - bellman(problem, problem.truth, second)).max()
    values, other_values = problem.plan(problem.truth)[0], problem.plan(other)[0]
    gap, apart = abs(bellman(problem, other, values) - values).max(), abs(values - other_values).max()
    constant = case.largest_payoff + problem.discount * abs(values).max()
    return (
        AtMost(moved, problem.discount * abs(first - second).max()),
        AtMost(apart, problem.discount * apart + gap),
        AtMost(gap, constant * distance(problem.truth, other)),
    )


def optimal_mixture_attains_the_value(case: Case) -> bool:
    problem = case.problem
    values, worth = problem.plan(problem.truth)
    weights = best(problem, worth) * (1 + case.strategies[0])
    return (
        problem.strategy_values(problem.truth, weights / problem.state_sums(weights)[problem.origin]) == values
    ).all()


def optimal_strategies_behave(case: Case) -> bool:
    problem = case.problem
    optimal = best(problem, problem.plan(problem.truth)[1])
    nearby = best(problem, problem.plan(towards(problem.truth, case.kernels[0], NEAR))[1])
    return bool((nearby <= optimal).all()) and optimal_mixture_attains_the_value(case)


def a_pure_strategy_is_optimal(case: Case) -> bool:
    problem = case.problem
    units = [np.eye(len(pairs), dtype=int).astype(object) for pairs in problem.by_state(problem.origin)]
    values = np.array([problem.strategy_values(problem.truth, np.concatenate(rows)) for rows in product(*units)])
    highest = np.maximum(values.max(axis=0), problem.strategy_values(problem.truth, case.strategies[0]))
    return bool((values == highest).all(axis=1).any())


def mixture_is_an_action(payoffs: tuple[int, int], weight: Fraction) -> bool | Fails:
    optimal = solve_exact([payoffs], [[[1], [1]]], 0).optimal[0]
    return len(optimal) < 2 or weight in (0, 1) or Fails({"optimal actions": optimal, "σ(s)": [weight, 1 - weight]})


def stationary_distributions_behave(case: Case) -> bool:
    problem, (strategy, other) = case.problem, case.strategies
    laws = np.array(problem.stationary_outcomes(strategy))
    mixture = laws.sum(axis=0) / len(laws)
    if mixture.sum() != 1 or (mixture @ problem.outcome_chain(strategy) != mixture).any():
        return False
    # A nearby strategy's distribution is near the mixture that gives each class the same mass.
    nearby = problem.stationary_outcomes(towards(strategy, other, NEAR))
    return all(distance(law, ((laws != 0) @ law) @ laws) < Fraction(1, 10**20) for law in nearby)


def chain_bounds(case: Case) -> tuple[Outcome, ...]:
    problem, (law, other_law), weight = case.problem, case.outcomes, case.beliefs[0][0]
    chain, near_chain = map(problem.outcome_chain, case.strategies)
    near_law = problem.stationary_outcomes(case.strategies[1])[0]
    linear = (towards(law, other_law, weight) @ chain == towards(law @ chain, other_law @ chain, weight)).all()
    terms = (
        distance(law, near_law),
        distance(near_law @ near_chain, law @ near_chain),
        distance(law @ near_chain, law @ chain),
    )
    small = AtMost(terms[1], terms[0]), AtMost(terms[2], distance(*case.strategies))
    return linear, *small, AtMost(distance(law, law @ chain), sum(terms))


ENTRIES = [
    unchecked(
        "eq-1",
        "Equation (1)",
        "The Bellman equation with the belief as a state variable.",
        "It is a definition, over general spaces. Its finite form is checked as eq-12.",
    ),
    lemma(
        "eq-3",
        "Equation (3)",
        "The value of a finite MDP solves the Bellman equation, and iteration finds the same solution.",
        solves_bellman,
        ANY,
        examples=30,
        method="exact policy iteration beside iteration in floats",
    ),
    instances(
        "def-2-printed",
        "Definition 2",
        "A strategy has σ(s) ∈ Γ(s), and yet mixtures of optimal strategies are strategies, as Lemma 1(ii) needs.",
        mixture_is_an_action,
        lambda: [{"payoffs": (1, 1), "weight": Fraction(1, 2)}],
        erratum="typo",
        trusts=("exact fractions", "numeric.mdp"),
        note="σ(s) is a distribution, not an action. It is its support that lies in Γ(s).",
    ),
    lemma(
        "def-2",
        "Definition 2",
        "If σ(s) need only have its support in Γ(s), any mixture of optimal actions is a strategy that attains V.",
        optimal_mixture_attains_the_value,
        ANY,
        examples=30,
    ),
    lemma(
        "fn-9",
        "Footnote 9",
        "One pure strategy does at least as well as any other strategy, from every state at once.",
        a_pure_strategy_is_optimal,
        ANY,
        examples=30,
    ),
    result("Lemma 1 (values and optimal strategies)"),
    lemma(
        "lemma-1-i",
        "Lemma 1(i)",
        "V is continuous in Q: |V_Q - V_Q'| ≤ max |π| · max ‖Q - Q'‖₁ / (1 - δ)².",
        values_are_continuous,
        ANY,
        hard=hard.among(hard.leak),
    ),
    lemma(
        "lemma-1-displays",
        "Proof of Lemma 1",
        "T is a contraction of modulus δ; |V_n - V| ≤ δ |V_n - V| + |T_n V - T V|; and |T_n V - T V| ≤ C ‖Q_n - Q‖.",
        operator_bounds,
        ANY,
        hard=hard.among(hard.leak),
    ),
    lemma(
        "lemma-1-ii",
        "Lemma 1(ii)",
        "The optimal strategies are a nonempty convex set, which holds those that are optimal for a nearby Q.",
        optimal_strategies_behave,
        ANY,
    ),
    result("Lemma 2 (stationary distributions)"),
    lemma(
        "lemma-2",
        "Lemma 2",
        "The stationary distributions are a nonempty convex set, and those of a nearby strategy are near it.",
        stationary_distributions_behave,
        ANY,
    ),
    lemma(
        "lemma-2-displays",
        "Proof of Lemma 2",
        "M[·] is linear, and ‖m - M[m]‖ is at most three terms that vanish with m_n - m and σ_n - σ.",
        chain_bounds,
        ANY,
        hard=hard.among(hard.unreached_state, hard.swapping),
    ),
]
