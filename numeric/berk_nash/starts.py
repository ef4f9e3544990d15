"""Where to look for equilibria: the ends of homotopy paths, pure strategies, and between equilibria already found."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from numeric.berk_nash.divergence import local_minima, row_divergences
from numeric.berk_nash.equations import Equations, Guess
from numeric.berk_nash.families import Box
from numeric.berk_nash.homotopy import follow
from numeric.berk_nash.problem import SubjectiveMDP
from numeric.berk_nash.roots import Root, merged, settle, twins
from numeric.markov import stationary_laws

MAX_PURE_STARTS = 40
_MAX_ADDED_ATOMS = 5


def better_place(root: Root) -> np.ndarray | None:
    """A place that fits better than the root's atoms, which the equations make only locally best."""
    problem, guess = root.equations.problem, root.guess
    if not isinstance(problem.family, Box) or problem.family.affine:
        return None
    outcomes = (guess.intents + float(root.equations.tremble)) * guess.masses[problem.origin]
    places, heights = local_minima(problem, outcomes)
    held = row_divergences(problem, problem.family.float_kernels(guess.places)) @ outcomes
    return places[0] if heights[0] < held.max() - 1e-11 else None


def path_ends(problem: SubjectiveMDP, attempt: int, tremble: Fraction = Fraction(0)) -> Iterator[Root]:
    """Roots near the end of one path. Attempt 0 starts from uniform play at the centre of Θ, and the others at random.

    If a path ends at a belief that is not the best fit, the better place becomes one more anchor and it starts again.
    """
    family, random = problem.family, np.random.default_rng(attempt)
    bias = random.random(len(problem.pairs))[twins(problem)] * bool(attempt)
    if isinstance(family, Box):
        anchors = random.random((1, family.dimension)) if attempt else np.full((1, family.dimension), 0.5)
    else:
        anchors = np.empty((len(family.points), 0))
    for _ in range(_MAX_ADDED_ATOMS + 1):
        equations = Equations(problem, anchors, tremble, bias)
        for vector, t in follow(equations):
            guess = _sharpened(equations, vector, t)
            if root := settle(problem, guess, tremble) or settle(problem, _on_edges(guess, t), tremble):
                if (place := better_place(root)) is not None:
                    anchors = np.vstack([anchors, place])
                    break
                yield root
        else:
            return


def _sharpened(equations: Equations, vector: np.ndarray, t: float) -> Guess:
    """A point of the path, with nothing on the actions and atoms that it is leaving."""
    problem, smooth, unknowns = equations.problem, equations.read(vector, t), equations.split(vector)
    leading = np.maximum.reduceat(unknowns.choices, problem.first)[problem.origin] == unknowns.choices
    weights = smooth.weights * ((unknowns.shares > 0) | (unknowns.shares == unknowns.shares.max()))
    intents = smooth.intents * ((unknowns.choices > 0) | leading)
    guess = Guess(intents, smooth.masses, smooth.places, weights / weights.sum())
    return merged(guess) if isinstance(problem.family, Box) else guess


def _on_edges(guess: Guess, t: float) -> Guess:
    """A belief can near an edge that rules out a move just as its state dies out. Only the limit is a root."""
    places = np.where(np.minimum(guess.places, 1 - guess.places) < t, guess.places.round(), guess.places)
    return guess._replace(masses=guess.masses * (guess.masses > t), places=places)


def _best_policies(problem: SubjectiveMDP, kernels: np.ndarray) -> np.ndarray:
    """The pairs that are optimal under each of the kernels, by policy iteration on all of them at once."""
    rewards = (kernels * problem.unit_payoffs.astype(float)).sum(axis=2)
    each, discount = np.arange(len(kernels))[:, None], float(problem.discount)
    groups, worth, policies = problem.by_state(range(len(problem.pairs))), rewards, np.empty(0, dtype=int)
    for _ in range(50):
        before = policies
        policies = np.stack([pairs[worth[:, pairs].round(11).argmax(axis=1)] for pairs in groups], axis=1)
        if np.array_equal(before, policies):
            break
        system = np.eye(len(groups)) - discount * kernels[each, policies]
        values = np.linalg.solve(system, rewards[each, policies][..., None])
        worth = rewards + discount * (kernels @ values)[..., 0]
    return policies


def pure_starts(problem: SubjectiveMDP) -> list[Guess]:
    """Each pure strategy that is optimal at some sampled θ, with the best fit among those θ; the closest fits first."""
    family = problem.family
    rows = row_divergences(problem, family.sample)
    policies, labels = np.unique(_best_policies(problem, family.sample), axis=0, return_inverse=True)
    scored = []
    for label, pairs in enumerate(policies):
        intents, backers = np.bincount(pairs, minlength=len(problem.pairs)) * 1.0, np.flatnonzero(labels == label)
        for masses in stationary_laws(problem.float_truth[pairs]):
            heights = rows[:, pairs] @ masses
            tied = backers[heights[backers] <= heights[backers].min() + 1e-12]
            best = tied[len(tied) // 2]
            if isinstance(family, Box):
                places, weights = family.grid[[best]], np.ones(1)
            else:
                places, weights = np.empty((len(rows), 0)), np.eye(len(rows))[best]
            scored.append((heights[best] - heights.min(), Guess(intents, masses, places, weights)))
    return [guess for _, guess in sorted(scored, key=lambda pair: pair[0])[:MAX_PURE_STARTS]]


def between(problem: SubjectiveMDP, first: Guess, second: Guess) -> Iterator[Guess]:
    """Mixtures of two equilibria. Paths never end at an unstable equilibrium, which often lies between stable ones."""
    for share in (0.5, 0.2, 0.8):
        intents, masses = (share * first[part] + (1 - share) * second[part] for part in (0, 1))
        if not isinstance(problem.family, Box):
            yield Guess(intents, masses, first.places, share * first.weights + (1 - share) * second.weights)
            continue
        places = np.vstack([first.places, second.places])
        weights = np.append(share * first.weights, (1 - share) * second.weights)
        yield Guess(intents, masses, (weights @ places)[None], np.ones(1))
        if not problem.family.affine:
            yield merged(Guess(intents, masses, places, weights))
