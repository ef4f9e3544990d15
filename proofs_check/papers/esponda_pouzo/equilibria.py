"""Existence of equilibrium, correct models, and the refinements of section 6."""

from __future__ import annotations

from fractions import Fraction
from itertools import product

import numpy as np
from hypothesis import assume

from numeric.bayesian_agent import BayesianAgent
from numeric.berk_nash.conditions import correctly_specified, full_communication, identified, regular
from numeric.berk_nash.divergence import closest_points
from numeric.berk_nash.families import Points
from numeric.berk_nash.problem import Belief, Profile, SubjectiveMDP
from numeric.berk_nash.solver import one_equilibrium, perfect_equilibrium
from numeric.berk_nash.verify import verify
from numeric.value import NotConverged
from proofs_check.catalogue import AtMost, Fails, instances, lemma, result, tightest, unchecked
from proofs_check.models.smdp import subjective_mdp
from proofs_check.models.smdp.examples import coin, monopoly, untried_arm
from proofs_check.papers.esponda_pouzo import _hard_cases as hard
from proofs_check.papers.esponda_pouzo._random_problems import Case, best, cases, mixed_enough, pure

SOLVED = "the solver, and its verifier in exact and ball arithmetic"
TREMBLE = Fraction(1, 10)
_RESIDUAL = Fraction(1, 10**15)
CORRECT = {"case": cases(correct=True)}
FINITE_OR_BOX = {"case": cases() | cases(box=True) | cases(regular=False)}
FINITE = {"case": cases() | cases(correct=True)}
IDENTIFIABLE = {"case": cases() | cases(correct=True) | cases(box=True)}


def is_equilibrium(problem: SubjectiveMDP, profile: Profile) -> bool:
    return verify(problem, profile).largest < _RESIDUAL


def is_fixed_by_bayes(problem: SubjectiveMDP, belief: Belief) -> bool:
    points, weights = zip(*belief, strict=True)
    agent, prior = BayesianAgent(problem, points), np.array(weights)
    return all((agent.update(prior, *move) == prior).all() for move in np.ndindex(problem.truth.shape))


def communicates(problem: SubjectiveMDP) -> bool:
    return bool(full_communication(problem).holds)


def equilibrium_exists(case: Case) -> bool:
    assume(regular(case.problem).holds)
    return is_equilibrium(case.problem, one_equilibrium(case.problem).profile)


def _supported(case: Case, strategy: np.ndarray, outcomes: np.ndarray) -> bool:
    """Whether some single closest point supports the strategy."""
    beliefs = (case.belief_on([number]) for number in closest_points(case.problem, outcomes))
    return any(is_equilibrium(case.problem, Profile(tuple(strategy), tuple(outcomes), belief)) for belief in beliefs)


def strongly_identified(problem: SubjectiveMDP) -> bool:
    return bool(identified(problem)[1].holds)


def weakly_identified(problem: SubjectiveMDP) -> bool:
    return bool(identified(problem)[0].holds)


def equilibrium_just_if_optimal(case: Case) -> bool:
    problem = case.problem
    assume(correctly_specified(problem).holds)
    assume(strongly_identified(problem))
    worth = problem.plan(problem.truth)[1]
    for strategy in (pure(problem, worth), pure(problem, case.strategies[0]), case.strategies[1]):
        for outcomes in (*problem.stationary_outcomes(strategy), case.outcomes[0]):
            stationary = (outcomes @ problem.outcome_chain(strategy) == outcomes).all()
            if _supported(case, strategy, outcomes) != (stationary and best(problem, worth)[strategy != 0].all()):
                return False
    return True


def optimal_is_equilibrium(case: Case) -> bool:
    assume(correctly_specified(case.problem).holds)
    strategy = pure(case.problem, case.problem.plan(case.problem.truth)[1])
    return all(_supported(case, strategy, outcomes) for outcomes in case.problem.stationary_outcomes(strategy))


def _always(problem: SubjectiveMDP, action: str, *point: Fraction) -> Profile:
    strategy = tuple(Fraction(name == action) for _, name in problem.pairs)
    return Profile(strategy, tuple(problem.stationary_outcomes(strategy)[0]), ((point, Fraction(1)),))


def mistake_can_persist(believed: Fraction) -> bool:
    problem = subjective_mdp(**untried_arm())
    profile = _always(problem, "safe", believed)
    suboptimal = not best(problem, problem.plan(problem.truth)[1])[np.array(profile.strategy) != 0].any()
    return bool(correctly_specified(problem).holds) and suboptimal and verify(problem, profile).largest == 0


def low_price_is_supported(theta_L: Fraction, theta_H: Fraction) -> bool | Fails:
    problem = subjective_mdp(**monopoly())
    residuals = verify(problem, _always(problem, "L", theta_L, theta_H))
    return residuals.largest == 0 or Fails({"K above its minimum, at least": residuals.belief_at_least})


def every_pair_occurs(case: Case) -> bool:
    problem = case.problem
    assume(communicates(problem))
    return all(
        (law > 0).all() for law in problem.stationary_outcomes(mixed_enough(problem, case.strategies[0], TREMBLE))
    )


def _alternating() -> SubjectiveMDP:
    """The states alternate for sure, and the agent thinks that they are tosses of a coin of unknown bias."""
    return subjective_mdp(**coin(0, [0]) | {"transitions": [[[0, 1]], [[1, 0]]], "theta": {"p": [0, 1]}})


def power_n_is_positive(path: list[int]) -> bool | Fails:
    chain, steps = _alternating().outcome_chain([1, 1]), len(path) - 2
    chance = np.linalg.matrix_power(chain, steps)[path[0], path[-1]]
    return chance > 0 or Fails({"n": steps, "M^n": chance})


def steps_for(intermediate: int) -> int:
    return intermediate + 1


def paths_have_positive_chance(case: Case) -> AtMost:
    problem, moves = case.problem, case.problem.truth[:, case.problem.origin]
    chain = problem.outcome_chain(mixed_enough(problem, case.strategies[0], TREMBLE))
    power = np.linalg.matrix_power(chain, steps_for(1))
    paths = product(range(len(chain)), repeat=3)
    return tightest(AtMost(TREMBLE**2 * moves[a, via] * moves[via, b], power[a, b]) for a, via, b in paths)


def cycle_exhausts_learning(support: list[Fraction], prior: list[Fraction]) -> bool | Fails:
    problem, points = _alternating(), [(point,) for point in support]
    agent, start = BayesianAgent(problem, points), np.array(prior)
    middle = agent.update(start, 0, 1)
    premises = regular(problem).holds and weakly_identified(problem) and communicates(problem)
    if not (premises and (agent.update(middle, 1, 0) == start).all()):
        return True
    fixed = any(is_fixed_by_bayes(problem, tuple(zip(points, belief, strict=True))) for belief in (start, middle))
    return fixed or Fails({"the belief alternates between": [start, middle]})


def limit_beliefs_are_fixed(case: Case) -> bool:
    problem = case.problem
    assume(communicates(problem))
    assume(weakly_identified(problem))
    outcomes = problem.stationary_outcomes(mixed_enough(problem, case.strategies[0], TREMBLE))[0]
    return is_fixed_by_bayes(problem, case.belief_on(closest_points(problem, outcomes)))


def trembling_equilibrium_exhausts_learning(case: Case) -> bool:
    """The solver gives one supporting belief. Among finitely many models, any other must be fixed too."""
    problem = case.problem
    assume(communicates(problem))
    assume(weakly_identified(problem))
    found = one_equilibrium(problem, tremble=TREMBLE).profile
    finite = isinstance(problem.family, Points)
    others = [case.belief_on(closest_points(problem, found.outcomes))] if finite else []
    return all(is_fixed_by_bayes(problem, belief) for belief in (found.belief, *others))


def _perfect(case: Case) -> Profile:
    assume(communicates(case.problem) and weakly_identified(case.problem))
    if not (found := perfect_equilibrium(case.problem)):
        raise NotConverged("the trembling equilibria could not be followed to their limit")
    return found.profile


def perfect_equilibrium_exists(case: Case) -> bool:
    return trembling_equilibrium_exhausts_learning(case) and is_equilibrium(case.problem, _perfect(case))


def perfect_equilibrium_exhausts_learning(case: Case) -> bool:
    profile = _perfect(case)
    return is_equilibrium(case.problem, profile) and is_fixed_by_bayes(case.problem, profile.belief)


ENTRIES = [
    lemma(
        "prop-1-if",
        "After Proposition 1",
        "With a correct model, an optimal strategy and a stationary distribution of it are an equilibrium.",
        optimal_is_equilibrium,
        CORRECT,
        examples=30,
        hard=hard.among(hard.only_a_wrong_model),
    ),
    instances(
        "prop-1-converse",
        "After Proposition 1",
        "Some correctly specified problem has an equilibrium whose strategy is not optimal.",
        mistake_can_persist,
        lambda: [{"believed": Fraction(1, 4)}],
        exhaustive=True,
        trusts=("exact fractions", "numeric.berk_nash.verify", "numeric.mdp"),
        note="One example proves it: an agent who thinks that the better of two arms is worse, and never tries it.",
    ),
    instances(
        "sec-6-theta-l",
        "Section 6",
        "In the monopoly, always charging the low price is an equilibrium supported by θ_H = 0.",
        low_price_is_supported,
        lambda: [{"theta_L": Fraction(5, 7), "theta_H": Fraction(0)}],
    ),
    unchecked(
        "full-comm-continuous",
        "After Definition 18",
        "The search and growth examples satisfy full communication.",
        "Definition 18 is for finitely many states, and these have a continuum.",
    ),
    result("Theorem 1 (existence)"),
    lemma(
        "theorem-1",
        "Theorem 1",
        "A regular problem has a Berk-Nash equilibrium.",
        equilibrium_exists,
        FINITE_OR_BOX,
        examples=15,
        method=SOLVED,
        hard=hard.among(hard.irregular),
    ),
    result("Proposition 1 (correct, identified models)"),
    lemma(
        "prop-1",
        "Proposition 1",
        "With a correct, strongly identified model, (σ, m) is an equilibrium just if σ is optimal and m stationary.",
        equilibrium_just_if_optimal,
        CORRECT,
        examples=15,
        hard=hard.among(hard.untried_arm, hard.only_a_wrong_model),
    ),
    result("Claim C (every pair occurs)"),
    lemma(
        "claim-c",
        "Claim C",
        "Under full communication, if σ ≥ ε then every stationary distribution has full support.",
        every_pair_occurs,
        {"case": cases(regular=False)},
        hard=hard.among(hard.unreached_state),
    ),
    instances(
        "claim-c-power-printed",
        "Proof of Claim C",
        "A possible path with n intermediate states makes M^n positive between its ends.",
        power_n_is_positive,
        lambda: [{"path": [0, 1, 0]}],
        covers="step",
        erratum="typo",
        trusts=("exact fractions", "numeric.berk_nash.problem"),
        note="The power of M should be n + 1, the number of steps in a path with n intermediate states.",
    ),
    lemma(
        "claim-c-power",
        "Proof of Claim C",
        "Between the ends of a path with n intermediate states, M^(n+1) is at least ε^(n+1) times its probability.",
        paths_have_positive_chance,
        {"case": cases(regular=False)},
        examples=25,
        hard=hard.among(hard.staying_or_leaving),
    ),
    result("Proposition 2(i) (stability exhausts learning), stated for any prior"),
    instances(
        "prop-2-i-printed",
        "Proposition 2(i)",
        "In a regular, weakly identified, perturbed, communicating problem, what is stable has exhaustive learning.",
        cycle_exhausts_learning,
        lambda: [{"support": [Fraction(1, 4), Fraction(3, 4)], "prior": [Fraction(1, 2), Fraction(1, 2)]}],
        erratum="result",
        trusts=("exact fractions", "numeric.bayesian_agent", "numeric.berk_nash.conditions"),
        note="The prior needs full support, as in Lemma 5. Here two states alternate, the agent takes them for coin "
        "tosses with a bias in [0, 1], and her prior has two points. Her belief cycles for ever.",
    ),
    lemma(
        "prop-2-i",
        "Proposition 2(i)",
        "In a weakly identified, perturbed, communicating problem, Bayes' rule fixes every belief on the closest "
        "parameters, where a full prior ends up.",
        limit_beliefs_are_fixed,
        FINITE,
        examples=40,
        hard=hard.among(hard.unreached_state, hard.tied_coins),
    ),
    result("Proposition 2(ii) (so does equilibrium)"),
    lemma(
        "prop-2-ii",
        "Proposition 2(ii)",
        "In a weakly identified, perturbed, communicating problem, an equilibrium has exhaustive learning.",
        trembling_equilibrium_exhausts_learning,
        IDENTIFIABLE,
        examples=12,
        method=SOLVED,
        hard=hard.among(hard.unreached_state, hard.each_arm_disappoints),
    ),
    result("Proposition 3 (perfection refines it)"),
    lemma(
        "prop-3",
        "Proposition 3",
        "A perfect equilibrium of a regular problem is an equilibrium with exhaustive learning.",
        perfect_equilibrium_exhausts_learning,
        IDENTIFIABLE,
        examples=8,
        method=SOLVED,
    ),
    result("Theorem 3 (a perfect equilibrium exists)"),
    lemma(
        "theorem-3",
        "Theorem 3",
        "A regular, weakly identified, communicating problem has a perfect equilibrium.",
        perfect_equilibrium_exists,
        IDENTIFIABLE,
        examples=8,
        method=SOLVED,
        hard=hard.among(hard.unreached_state, hard.each_arm_disappoints),
    ),
]
