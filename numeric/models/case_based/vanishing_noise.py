"""The exact limit, as ε falls to 0, of the stationary law of a chain that is irreducible for ε > 0.

State reduction (Grassmann, Taksar and Heyman, 1985) removes state k by P_ij += P_ik P_kj / Σ_{l≠k} P_kl, and then
recovers m_k = Σ_i m_i P_ik / Σ_{l≠k} P_kl. It never subtracts, so it can be run on leading terms c ε^r alone: a sum
keeps the least order r, and adds the coefficients that have it. The limit is c where r is least, and 0 elsewhere.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from flint import fmpq

Term = tuple[int, fmpq]


class Move(NamedTuple):
    """A transition whose probability is `coefficient` ε^`order`, up to higher orders."""

    source: int
    target: int
    order: int
    coefficient: fmpq


def _total(terms: Iterable[Term]) -> Term:
    listed = list(terms)
    least = min(order for order, _ in listed)
    return least, sum(coefficient for order, coefficient in listed if order == least)


def _add_paths(row: dict[int, Term], first: Term, onward: Iterable[tuple[int, Term]]) -> None:
    order, coefficient = first
    for target, (more, factor) in onward:
        known = row.get(target)
        if known is None or order + more < known[0]:
            row[target] = order + more, coefficient * factor
        elif order + more == known[0]:
            row[target] = known[0], known[1] + coefficient * factor


def limit_law(size: int, moves: Iterable[Move]) -> list[fmpq]:
    rows: dict[int, dict[int, Term]] = {state: {} for state in range(size)}
    sources: list[set[int]] = [set() for _ in range(size)]
    for source, target, order, coefficient in moves:
        if source != target:
            _add_paths(rows[source], (0, 1), [(target, (order, coefficient))])
            sources[target].add(source)
    removed = []
    while len(rows) > 1:
        # The state with the fewest paths through it fills the matrix least.
        gone = min(rows, key=lambda state: len(rows[state]) * len(sources[state]))
        exits = rows.pop(gone)
        exit_order, exit_rate = _total(exits.values())
        entries = {}
        for source in sources[gone]:
            order, coefficient = rows[source].pop(gone)
            entries[source] = order - exit_order, coefficient / exit_rate
            _add_paths(rows[source], entries[source], exits.items())
            rows[source].pop(source, None)
        for target in exits:
            sources[target] |= sources[gone]
            sources[target] -= {gone, target}
        removed.append((gone, entries))
    masses = dict.fromkeys(rows, (0, fmpq(1)))
    for gone, entries in reversed(removed):
        masses[gone] = _total((masses[i][0] + order, masses[i][1] * rate) for i, (order, rate) in entries.items())
    least, total = _total(masses.values())
    return [masses[state][1] / total if masses[state][0] == least else fmpq(0) for state in range(size)]
