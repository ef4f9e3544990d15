"""The conditions that Esponda and Pouzo's theorems put on a subjective MDP (their Definitions 6, 9, 10 and 18)."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

import numpy as np

from numeric.berk_nash.divergence import closest_points, divergence, local_minima
from numeric.berk_nash.families import Box, Point, Points, centres
from numeric.berk_nash.floor import pooled_floor, subdivided_floor, tangent_gap
from numeric.berk_nash.problem import SubjectiveMDP
from numeric.markov import reachable
from numeric.rational_matrix import rational_matrix
from symbolic import tree

_MAX_SEARCHES = 24


class Answer(NamedTuple):
    """`holds` is None where neither it nor its opposite was shown."""

    holds: bool | None
    reason: str


def _point_name(point: Point) -> str:
    return "θ = (" + ", ".join(f"{float(value):.4g}" for value in point) + ")"


def full_communication(problem: SubjectiveMDP) -> Answer:
    unreached = np.argwhere(~reachable(problem.state_sums(problem.truth) != 0))
    if not len(unreached):
        return Answer(True, "every state can be reached from every other")
    start, end = (problem.states[state] for state in unreached[0])
    return Answer(False, f"no actions lead from state {start} to state {end}")


def regular(problem: SubjectiveMDP) -> Answer:
    """Whether, on a dense subset of Θ, the model allows every transition that can occur."""
    family, possible = problem.family, problem.truth != 0

    def ruled_out(where: np.ndarray) -> str:
        pair, state = np.argwhere(where)[0]
        return f"the move from {problem.pair_name(pair)} to {problem.states[state]}, which can occur"

    if isinstance(family, Points):
        for point, kernel in zip(family.points, family.kernels, strict=True):
            if (zero := possible & (kernel == 0)).any():
                return Answer(False, f"{_point_name(point)} rules out {ruled_out(zero)}")
        if (family.kernels[:, possible] > 0).all():
            return Answer(True, "every point of Θ allows every transition that can occur")
        return Answer(None, "a probability is too near 0 to tell its sign")
    if (zero := possible & (family.coefficients == 0).all(axis=0)).any():
        return Answer(False, f"every θ rules out {ruled_out(zero)}")
    # An analytic function that is not 0 at one point is not 0 on a dense set.
    somewhere = family.point([Fraction(37 + 6 * i, 101) for i in range(family.dimension)])
    if (family.kernel(somewhere)[possible] > 0).all() and _analytic(family):
        return Answer(True, "the formulas are analytic, and none for a transition that can occur is identically 0")
    return Answer(None, "a formula might be 0 on a whole region of Θ")


def _analytic(box: Box) -> bool:
    """Inside the box, the formulas are analytic wherever they are defined, unless a root's argument reaches 0."""
    for node in tree.walk(*box.features):
        match node:
            case tree.Pow(_, exponent) if tree.is_integer(exponent):
                continue
            case tree.Root(inner) | tree.Pow(inner):
                positive_inside = isinstance(inner, tree.Var) and box.lower[box.variables.index(inner)] >= 0
                if not (positive_inside or box.clear_of_zero(inner)):
                    return False
            case tree.Apply("arcsin" | "arccos", (inner,)) if not box.clear_of_zero(1 - inner**2):
                return False
    return True


def correctly_specified(problem: SubjectiveMDP) -> Answer:
    family = problem.family
    outcomes = np.full(len(problem.pairs), Fraction(1, len(problem.pairs)))
    if isinstance(family, Points):
        candidates = list(family.points)
    else:
        best = family.point(local_minima(problem, outcomes.astype(float))[0][0])
        rounded = (tuple(value.limit_denominator(10**power) for value in best) for power in range(1, 7))
        candidates = [point for point in rounded if point in family]
    for point in candidates:
        if all(a == b for a, b in zip(centres(family.kernel(point)).flat, problem.truth.flat, strict=True)):
            return Answer(True, f"{_point_name(point)} gives the true kernel")
    if isinstance(family, Points):
        wrong = all(divergence(problem, outcomes, kernel) > 0 for kernel in family.kernels)
    elif not (wrong := pooled_floor(problem, outcomes) > 0):
        height = divergence(problem, outcomes, family.kernel(best))
        if family.affine:
            wrong = height > tangent_gap(problem, outcomes, best)
        else:
            wrong = height > 1e-8 and subdivided_floor(problem, outcomes, min(float(height), 1) / 100) > 0
    if wrong or (isinstance(family, Box) and regular(problem).holds is False):
        return Answer(False, "no θ gives the true kernel")
    return Answer(None, "some θ comes very near the true kernel, but none was found that gives it exactly")


def identified(problem: SubjectiveMDP) -> tuple[Answer, Answer]:
    """Weak and strong identification: for every m, the minimisers of K agree on the pairs that m uses, or on all."""
    weak, strong = (_finite_identification if isinstance(problem.family, Points) else _box_identification)(problem)
    if weak.holds is False:
        return weak, weak
    if weak.holds is None and correctly_specified(problem).holds:
        weak = Answer(True, "the model is correctly specified")
    return weak, strong


def _finite_identification(problem: SubjectiveMDP) -> tuple[Answer, Answer]:
    """Weak identification needs one point that is best at every pair. Else the best changes with m, through a tie."""
    family = problem.family
    assert isinstance(family, Points)
    kernels = centres(family.kernels)
    best = [closest_points(problem, unit) for unit in np.eye(len(problem.pairs), dtype=int).astype(object)]

    def disagreement(everywhere: bool) -> Answer | None:
        for pair, (first, *others) in enumerate(best):
            rows = slice(None) if everywhere else pair
            for other in others:
                if (abs(kernels[first, rows] - kernels[other, rows]) > Fraction(1, 10**100)).any():
                    names = " and ".join(_point_name(family.points[j]) for j in (first, other))
                    return Answer(False, f"{names} differ, yet both fit best if only {problem.pair_name(pair)} occurs")
        return None

    if set.intersection(*map(set, best)):
        agreed = Answer(True, "one kernel fits best whatever occurs")
    elif regular(problem).holds:
        agreed = Answer(False, "no point fits best at every pair, so for some m two different kernels tie")
    else:
        agreed = Answer(None, "no point fits best at every pair, and the problem is not regular")
    return disagreement(False) or agreed, disagreement(True) or agreed


def _box_identification(problem: SubjectiveMDP) -> tuple[Answer, Answer]:
    box = problem.family
    assert isinstance(box, Box)
    weak = strong = Answer(None, "no two different minimisers were found, which is not a proof")
    if box.affine and regular(problem).holds:
        # K is strictly convex in the probabilities of the transitions that occur, so minimisers agree on those.
        slopes, possible = box.kernel_slopes(box.lower, range(box.dimension)), problem.truth != 0
        seen = [rational_matrix(slopes[:, pair, row]).rank() for pair, row in enumerate(possible)]
        if all(rank == rational_matrix(slopes[:, pair]).rank() for pair, rank in enumerate(seen)):
            weak = Answer(True, "the model is affine in θ, so K is strictly convex in the rows that occur")
        if min(seen) == rational_matrix(slopes.reshape(box.dimension, -1)).rank():
            return weak, Answer(True, "the model is affine in θ, and any one row fixes all the others")
    for used, first, second, apart in _near_ties(problem, box):
        where = problem.pair_name(used[0]) if len(used) == 1 else "every pair equally"
        names = " and ".join(_point_name(box.point(place)) for place in (first, second))
        tie = Answer(False, f"{names} differ, yet numerically both fit best if {where} occurs")
        strong = strong if strong.holds is False else tie
        if weak.holds is None and apart[used].any():
            weak = tie
        if weak.holds is not None:
            break
    return weak, strong


def _near_ties(problem: SubjectiveMDP, box: Box) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]]:
    """The pairs that an m uses, two places that minimise K, and the pairs at which their kernels plainly differ."""
    count = len(problem.pairs)
    for outcomes in (np.full(count, 1 / count), *np.eye(count)[:_MAX_SEARCHES]):
        places, heights = local_minima(problem, outcomes)
        tied = places[heights < heights[0] + 1e-13]
        for (first, one), (second, other) in combinations(zip(tied, box.float_kernels(tied), strict=True), 2):
            if (apart := np.abs(one - other).max(axis=1) > 1e-3).any():
                yield np.flatnonzero(outcomes), first, second, apart
