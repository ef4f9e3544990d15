"""From a root of the equations to a verified equilibrium, and to the limit of roots as trembles vanish."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from math import isqrt, prod

import numpy as np

from numeric.berk_nash.equations import Guess
from numeric.berk_nash.families import Box, centres
from numeric.berk_nash.problem import Profile, SubjectiveMDP
from numeric.berk_nash.roots import Root
from numeric.berk_nash.verify import GLOBAL_TOLERANCE, Residuals, verify

MAX_DIGITS = 100
_GUARD_DIGITS = 10
_MAX_TREMBLES = 14


@dataclass(frozen=True)
class Equilibrium:
    """The residuals are rigorous. `error` is 0 if they all are; else it is an estimate of the distance to a root.

    `isolated` is judged to first order. `perfect` is true only if trembling equilibria were seen to lead here.
    """

    profile: Profile
    residuals: Residuals
    error: Fraction
    exhaustive: bool
    isolated: bool
    perfect: bool = False


def exhausts_learning(problem: SubjectiveMDP, profile: Profile) -> bool:
    """Bayes' rule fixes a belief after every transition that it allows just when its points share one kernel."""
    first, *others = (centres(problem.family.kernel(point)) for point, _ in profile.belief)
    return all(abs(first - other).max() < Fraction(1, 10**MAX_DIGITS) for other in others)


def _error_for(digits: int) -> Fraction:
    return Fraction(1, 10 ** (min(max(digits, 20), MAX_DIGITS) + _GUARD_DIGITS))


def certified(root: Root, digits: int) -> Equilibrium | None:
    """The equilibrium at a root, if it can be refined and the verifier accepts it."""
    error, pinned = _error_for(digits), root.pinned()
    guess = pinned and pinned.refined(error)
    return _accepted(pinned, guess, error, root.equations.tremble) if pinned and guess else None


def vanishing_limit(root: Root, digits: int) -> Equilibrium | None:
    """The perfect equilibrium that a root with a small tremble ε leads to.

    Roots at ε, ε/2, ε/3, … are extrapolated to 0 by a polynomial, and the last change in that estimates its error.
    The first and the last of them must be verified equilibria with exhaustive learning.
    """
    error, start = _error_for(digits), root.pinned()
    if not start:
        return None
    latest, limit, change = start, start.guess, Fraction(1)
    guesses: list[Guess] = []
    for count in range(1, _MAX_TREMBLES + 1):
        moved = latest.trembling(root.equations.tremble / count)
        if not moved or not (guess := moved.refined(error / 10**_MAX_TREMBLES)):
            return None
        latest = moved
        guesses.append(guess)
        before, limit = limit, _extrapolated(guesses)
        if count > 1:
            change = max(abs(new - old).max(initial=0) for new, old in zip(limit, before, strict=True))
        if change < error / 10:
            break
    if change > Fraction(1, 10**15):
        return None
    for end, guess in ((start, guesses[0]), (latest, guesses[-1])):
        found = _accepted(end, guess, error, end.equations.tremble)
        if not (found and found.exhaustive):
            return None
    found = _accepted(latest, limit, max(error, 10 * change), Fraction(0))
    return replace(found, perfect=True) if found else None


def _extrapolated(guesses: list[Guess]) -> Guess:
    """The value at 0 of the polynomial that takes these values at ε, ε/2, ε/3, …, by Lagrange's formula."""
    nodes = range(1, len(guesses) + 1)
    weights = np.array([prod(Fraction(k, k - j) for j in nodes if j != k) for k in nodes], dtype=object)
    return Guess._make((np.stack(parts, axis=-1) * weights).sum(axis=-1) for parts in zip(*guesses, strict=True))


def _accepted(root: Root, guess: Guess, error: Fraction, tremble: Fraction) -> Equilibrium | None:
    problem = root.equations.problem
    family = problem.family
    if min(part.min(initial=0) for part in guess) < -error or guess.places.max(initial=0) > 1 + error:
        return None
    profile = _profile(problem, guess, error, tremble)
    drift = abs(problem.state_sums(np.array(profile.outcomes)) - guess.masses).max()
    residuals = verify(problem, profile, tremble)
    allowed = error * 10**_GUARD_DIGITS
    curved = isinstance(family, Box) and not family.affine
    if (
        drift > allowed
        or residuals.stationarity
        or residuals.optimality > allowed * max(problem.payoff_span, 1)
        or residuals.belief > (GLOBAL_TOLERANCE if curved else allowed)
    ):
        return None
    distance = (10 * error + drift) * (max(1, *family.widths) if isinstance(family, Box) else 1)
    exhaustive = exhausts_learning(problem, profile)
    return Equilibrium(profile, residuals, distance if residuals.largest else Fraction(0), exhaustive, root.isolated)


def _profile(problem: SubjectiveMDP, guess: Guess, error: Fraction, tremble: Fraction) -> Profile:
    """Exact distributions within the error of the guess. A simple fraction is preferred, as it may be the very root."""

    def simplified(value: Fraction) -> Fraction:
        simple = value.limit_denominator(isqrt(int(1 / error)) // 1000)
        return simple if abs(simple - value) <= error else round(value, len(str(int(1 / error))) + 1)

    def summing_to(total: Fraction, values: np.ndarray) -> np.ndarray:
        shares = np.array([max(simplified(Fraction(value)), Fraction(0)) for value in values], dtype=object)
        shares[shares.argmax()] += total - shares.sum()
        return shares

    groups = problem.by_state(guess.intents)
    strategy = np.concatenate([summing_to(1 - len(group) * tremble, group) + tremble for group in groups])
    laws = np.array(problem.stationary_outcomes(strategy))
    outcomes = summing_to(Fraction(1), (problem.state_sums(laws, axis=1) != 0) @ guess.masses) @ laws
    family = problem.family
    if isinstance(family, Box):
        points = tuple(family.point([min(max(simplified(u), 0), 1) for u in place]) for place in guess.places)
    else:
        points = family.points
    belief = zip(points, summing_to(Fraction(1), guess.weights), strict=True)
    return Profile(tuple(strategy), tuple(outcomes), tuple(sorted(atom for atom in belief if atom[1])))
