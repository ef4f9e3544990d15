"""Lemma 5 and Claim B on simulated histories of an agent whose actions depend on her belief.

Along any history, the log-likelihood ratio of Q against Q_θ less t K(m_t, θ) is a martingale whose steps each lie in an
interval of some length c. By Azuma's inequality (1967) it exceeds c √(t ln(2/p) / 2) in size with probability at most
p. That is the only slack allowed, so a check raises a false alarm with a known, tiny probability.
"""

from __future__ import annotations

from fractions import Fraction
from math import log, sqrt
from typing import NamedTuple

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from numeric.bayesian_agent import BayesianAgent, simulate
from numeric.berk_nash.divergence import row_divergences
from proofs_check.catalogue import lemma, result, unchecked
from proofs_check.papers.esponda_pouzo._random_problems import Case, cases, mixed_enough

PERIODS = 4000
ALARM = 1e-12  # For each θ of each history; an entry tries fewer than 1,000 of them.
SIMULATED = "simulation; the probability of a false alarm is below 1e-9"
HISTORIES = {"case": cases(), "seed": st.integers(0, 2**32)}


class History(NamedTuple):
    """For each θ: K(m_t, θ), the mean log-likelihood ratio, how far chance may part them, and the log posterior."""

    divergences: np.ndarray
    mean_ratios: np.ndarray
    slack: np.ndarray
    log_belief: np.ndarray


def history(case: Case, seed: int) -> History:
    problem = case.problem
    first, second = (problem.by_state(mixed_enough(problem, s, Fraction(1, 10)).astype(float)) for s in case.strategies)

    def policy(state: int, belief: np.ndarray) -> np.ndarray:
        return (first if belief[0] > 0.5 else second)[state]

    path = simulate(BayesianAgent(problem, case.points, exact=False), case.beliefs[0], policy, PERIODS, seed)
    kernels, possible = case.kernels.astype(float), problem.float_truth > 0
    ratios = np.log(np.where(possible, problem.float_truth, 1) / np.where(possible, kernels, 1))
    ranges = np.where(possible, ratios, -np.inf).max(axis=2) - np.where(possible, ratios, np.inf).min(axis=2)
    frequencies = np.bincount(path.pairs, minlength=len(problem.pairs)) / PERIODS
    return History(
        row_divergences(problem, kernels) @ frequencies,
        ratios[:, path.pairs, path.states].mean(axis=1),
        ranges.max(axis=1) * sqrt(log(2 / ALARM) / (2 * PERIODS)) + 1e-9,
        path.log_beliefs[-1],
    )


def ratio_tends_to_the_divergence(case: Case, seed: int) -> bool:
    seen = history(case, seed)
    return bool((np.abs(seen.mean_ratios - seen.divergences) <= seen.slack).all())


def far_points_keep_their_margin(case: Case, seed: int) -> bool:
    seen = history(case, seed)
    least = seen.divergences.min()
    # The margin is half of a point's excess, so the claim bites once the slack is below the other half.
    far = seen.divergences - least > 2 * seen.slack
    assume(far.any())
    alpha = (seen.divergences[far].min() - least) / 3
    return bool((seen.mean_ratios[far] >= least + 3 * alpha / 2).all())


def posterior_concentrates(case: Case, seed: int) -> bool:
    seen = history(case, seed)
    closest = seen.divergences.argmin()
    rates = seen.divergences - seen.divergences[closest] - seen.slack - seen.slack[closest]
    assume((rates > 0).any())
    prior = np.log(case.beliefs[0].astype(float))
    return bool((seen.log_belief <= prior - prior[closest] - PERIODS * rates).all())


ENTRIES = [
    unchecked(
        "fn-31",
        "Footnote 31",
        "Two measures that give every bounded continuous function the same integral are equal.",
        "It is a theorem of measure theory about all Borel sets, with no finite content to check.",
    ),
    result("Lemma 5 (beliefs concentrate)"),
    lemma(
        "lemma-5",
        "Lemma 5",
        "The posterior on a point that is not closest vanishes, at the rate by which its divergence is not least.",
        posterior_concentrates,
        HISTORIES,
        examples=8,
        method=SIMULATED,
    ),
    result("Claim B (likelihood ratios converge)"),
    lemma(
        "claim-b-i",
        "Claim B(i)",
        "The mean log-likelihood ratio of the truth against θ tends to K(m, θ).",
        ratio_tends_to_the_divergence,
        HISTORIES,
        examples=10,
        method=SIMULATED,
    ),
    lemma(
        "claim-b-ii",
        "Claim B(ii)",
        "Away from the closest parameters, the mean log-likelihood ratio is in the end at least K* + 3α/2.",
        far_points_keep_their_margin,
        HISTORIES,
        examples=8,
        method=SIMULATED,
    ),
]
