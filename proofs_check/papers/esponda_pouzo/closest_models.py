"""The weighted divergence and its minimisers: Definition 7, Lemma 3, Claim A and identification."""

from __future__ import annotations

from fractions import Fraction

import numpy as np
from flint import arb, ctx
from hypothesis import assume

from numeric.berk_nash.conditions import correctly_specified, identified, regular
from numeric.berk_nash.divergence import closest_points, divergence
from numeric.berk_nash.families import BITS, as_ball
from proofs_check.catalogue import AtMost, Fails, instances, lemma, result
from proofs_check.models.smdp import subjective_mdp
from proofs_check.models.smdp.examples import coin
from proofs_check.papers.esponda_pouzo import _hard_cases as hard
from proofs_check.papers.esponda_pouzo._random_problems import NEAR, Case, cases, towards

BALLS = "exact and ball arithmetic"
ANY, REGULAR = {"case": cases(regular=False)}, {"case": cases()}
# Squaring NEAR adds 92 to the logarithm of a vanishing probability, and no transition here has a mass below 1/500.
_GROWTH = 0.1


def divergence_is_finite(true: Fraction, believed: Fraction) -> bool | Fails:
    problem = subjective_mdp(**coin(true, [believed]))
    value = divergence(problem, [1 - true, true], problem.family.kernel((believed,)))
    return value.is_finite() or Fails({"K": "+∞"})


def divergence_is_its_own_limit(case: Case) -> bool:
    problem, outcomes, kernel = case.problem, case.outcomes[0], case.kernels[0]
    steps = (Fraction(0), NEAR, NEAR**2)
    value, near, nearer = (divergence(problem, outcomes, towards(kernel, problem.truth, step)) for step in steps)
    with ctx.workprec(BITS):
        return abs(nearer - value) < 1e-70 if value.is_finite() else nearer > near + _GROWTH


def divergence_vanishes_just_on_a_fit(case: Case) -> bool:
    problem, used = case.problem, case.outcomes[0] != 0
    values = [divergence(problem, case.outcomes[0], kernel) for kernel in case.kernels]
    fits = [(kernel == problem.truth)[used].all() for kernel in case.kernels]
    return all(value == 0 if fit else value > 0 for value, fit in zip(values, fits, strict=True))


def minimisers_behave(case: Case) -> bool:
    assume(regular(case.problem).holds)
    outcomes, other = case.outcomes
    nearby = closest_points(case.problem, towards(outcomes, other, NEAR))
    return bool(nearby) and set(nearby) <= set(closest_points(case.problem, outcomes))


def _surprise(case: Case) -> arb:
    """-ln α, where α is the least probability that the first model gives to a transition that can occur."""
    return -as_ball(case.kernels[0][case.problem.truth != 0].min()).log()


def _at_most(value: arb, bound: arb) -> AtMost:
    """Either side may be attained, which balls can show only up to their width."""
    return AtMost(value, bound + 1e-100)


def divergence_is_bounded(case: Case) -> AtMost:
    with ctx.workprec(BITS):
        return _at_most(divergence(case.problem, case.outcomes[0], case.kernels[0]), _surprise(case))


def divergence_is_continuous(case: Case) -> AtMost:
    first, second = (divergence(case.problem, outcomes, case.kernels[0]) for outcomes in case.outcomes)
    with ctx.workprec(BITS):
        return _at_most(abs(first - second), _surprise(case) * as_ball(abs(np.subtract(*case.outcomes)).sum() / 2))


def divergence_is_lower_semicontinuous(case: Case) -> bool:
    value, near, nearer = (
        divergence(case.problem, towards(*case.outcomes, step), towards(case.kernels[0], case.kernels[1], step))
        for step in (Fraction(0), NEAR, NEAR**2)
    )
    with ctx.workprec(BITS):
        if value.is_finite():
            return nearer > value - 1e-70
        return nearer == arb.pos_inf() or nearer > near + _GROWTH


def minimisers_agree_on_the_path(case: Case) -> bool:
    assume(correctly_specified(case.problem).holds)
    closest = case.kernels[closest_points(case.problem, case.outcomes[0])]
    return bool((closest == case.problem.truth)[:, case.outcomes[0] != 0].all())


def tie_breaks_identification(points: list[Fraction]) -> bool:
    problem = subjective_mdp(**coin(Fraction(1, 2), points))
    return closest_points(problem, [Fraction(1, 2)] * 2) == [0, 1] and identified(problem)[0].holds is False


ENTRIES = [
    instances(
        "def-7-range-printed",
        "Definition 7",
        "The weighted divergence takes its values in ℝ₊.",
        divergence_is_finite,
        lambda: [{"true": Fraction(1, 2), "believed": Fraction(0)}],
        erratum="typo",
        trusts=("numeric.berk_nash.divergence",),
        note="Its range must include +∞, the value for a model that rules out something that occurs.",
    ),
    lemma(
        "def-7-range",
        "Definition 7",
        "With +∞ allowed, K at a model is the limit of K at nearby models that allow every true transition.",
        divergence_is_its_own_limit,
        ANY,
        method=BALLS,
    ),
    lemma(
        "correct-weak-id",
        "Section 3.3",
        "If the model is correctly specified, every closest parameter gives the true rows at the pairs that m uses.",
        minimisers_agree_on_the_path,
        {"case": cases(regular=False, correct=True)},
        method=BALLS,
        hard=hard.among(hard.tied_coins),
    ),
    instances(
        "fn-12-identification",
        "Footnote 12",
        "A fair coin, believed to have a bias of 1/4 or 3/4, is not weakly identified.",
        tie_breaks_identification,
        lambda: [{"points": [Fraction(1, 4), Fraction(3, 4)]}],
        method=BALLS,
        exhaustive=True,
        trusts=("FLINT", "numeric.berk_nash.divergence", "numeric.berk_nash.conditions"),
    ),
    result("Lemma 3(i) (the divergence vanishes just on a fit)"),
    lemma(
        "lemma-3-i",
        "Lemma 3(i)",
        "K ≥ 0, with equality just when Q_θ = Q at every pair that m uses.",
        divergence_vanishes_just_on_a_fit,
        {"case": cases(regular=False, correct=True)},
        method=BALLS,
    ),
    result("Lemma 3(ii) (closest parameters)"),
    lemma(
        "lemma-3-ii",
        "Lemma 3(ii)",
        "In a regular problem there are closest parameters, and they include those for a nearby m.",
        minimisers_behave,
        {"case": cases() | cases(regular=False)},
        method=BALLS,
        hard=hard.among(hard.irregular),
    ),
    result("Claim A(i) (a bound on the divergence)"),
    lemma(
        "claim-a-i",
        "Claim A(i)",
        "If Q_θ ≥ α wherever Q > 0, then K(m, θ) ≤ -ln α for every m.",
        divergence_is_bounded,
        REGULAR,
        method=BALLS,
        hard=hard.among(hard.one_bad_row),
    ),
    result("Claim A(ii) and (iii) (its continuity)"),
    lemma(
        "claim-a-ii",
        "Claim A(ii)",
        "If Q_θ ≥ α wherever Q > 0, K is continuous in m: it moves by at most -ln α times the total variation.",
        divergence_is_continuous,
        REGULAR,
        method=BALLS,
        hard=hard.among(hard.one_bad_row),
    ),
    lemma(
        "claim-a-iii",
        "Claim A(iii)",
        "K is lower semicontinuous in m and θ together.",
        divergence_is_lower_semicontinuous,
        ANY,
        method=BALLS,
    ),
]
