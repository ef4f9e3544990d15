"""Exact stationary laws of sparse irreducible chains, and their limits as a noise ε vanishes.

The limit needs only the leading term c ε^r of each transition. Keep each state's likeliest exits, and take a class that
is closed under these. The flows within it outweigh those that leave it, and so those that enter it. Its own balance
equations therefore fix its states' relative masses to leading order, and it can be merged into one state. This is
repeated until one state is left (the hierarchy of cycles of Freidlin and Wentzell, with the coefficients kept).
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

import numpy as np
from flint import fmpq, fmpq_mat

from numeric.markov import closed_classes

Term = tuple[int, fmpq]  # The order r and coefficient c of c ε^r.
Move = tuple[tuple[int, int], Term]  # A source and a target, and the leading term of the transition.
Key = TypeVar("Key", bound=Hashable)
_ONE: Term = 0, fmpq(1)


def balanced_law(rates: Sequence[Iterable[tuple[int, fmpq]]]) -> list[fmpq]:
    """The law under which each state's flows in and out are equal, from each state's targets and rates."""
    balance, total = fmpq_mat(len(rates), len(rates)), fmpq_mat(len(rates), 1)
    for source, exits in enumerate(rates):
        for target, rate in exits:
            balance[target, source] += rate
            balance[source, source] -= rate
        # One balance equation follows from the others, so it makes way for the total.
        balance[0, source] = total[0, 0] = 1
    return balance.solve(total).entries()


def _sums(terms: Iterable[tuple[Key, Term]]) -> dict[Key, Term]:
    """The leading term of each key's sum. All terms are positive, so none cancel."""
    sums: dict[Key, Term] = {}
    for key, (order, coefficient) in terms:
        if key not in sums or order < sums[key][0]:
            sums[key] = order, coefficient
        elif order == sums[key][0]:
            sums[key] = order, sums[key][1] + coefficient
    return sums


def _times(first: Term, second: Term) -> Term:
    return first[0] + second[0], first[1] * second[1]


def _merge(size: int, moves: dict[tuple[int, int], Term]) -> tuple[list[int], list[Term]]:
    """The number of the merged state that each state joins, and its mass relative to the others there."""
    exits = _sums((source, term) for (source, _), term in moves.items())
    likeliest, support = defaultdict(list), np.zeros((size, size), dtype=bool)
    for (source, target), (order, coefficient) in moves.items():
        if order == exits[source][0]:
            likeliest[source].append((target, coefficient))
            support[source, target] = True
    leaders, shares = list(range(size)), [_ONE] * size
    for members in closed_classes(support):
        place = {state: n for n, state in enumerate(members)}
        law = balanced_law([[(place[target], rate) for target, rate in likeliest[state]] for state in members])
        for state, mass in zip(members, law, strict=True):
            leaders[state], shares[state] = members[0], (-exits[state][0], mass)
    numbers = {leader: n for n, leader in enumerate(dict.fromkeys(leaders))}
    return [numbers[leader] for leader in leaders], shares


def limit_law(size: int, moves: Iterable[Move]) -> list[fmpq]:
    levels = []
    while size > 1:
        between = _sums(move for move in moves if move[0][0] != move[0][1])
        joins, shares = _merge(size, between)
        moves = [((joins[i], joins[j]), _times(shares[i], term)) for (i, j), term in between.items()]
        levels.append((joins, shares))
        size = max(joins) + 1
    masses = [_ONE]
    for joins, shares in reversed(levels):
        masses = [_times(masses[merged], share) for merged, share in zip(joins, shares, strict=True)]
    least, total = _sums((None, mass) for mass in masses)[None]
    return [mass / total if order == least else fmpq(0) for order, mass in masses]
