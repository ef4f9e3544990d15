"""Bounds a sum of positive terms T_i, whose nth powers A_i are free of roots, by Hölder's inequality.

For any weights w_i > 0,
    (sum w_i)^(n+1) / sum (w_i^(n+1) / A_i)  <=  (sum T_i)^n  <=  (sum w_i)^(n-1) * sum (A_i / w_i^(n-1)).
With n = 1 the first is Cauchy-Schwarz for a sum of fractions. The weights are guessed from samples.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import lcm

import numpy as np

from proofs_check.provers.base import Goal, Ladder, Proof, Samples
from proofs_check.provers.competition.summands import as_sum
from proofs_check.provers.competition.weights import likely_weights
from proofs_check.provers.polynomial import AFTER_HOLDER, knowledge
from proofs_check.provers.polynomial.setting import comparisons, connected
from proofs_check.provers.polynomial.subgoals import by_any
from symbolic import tree
from symbolic.algebra import rational
from symbolic.tree import Div, Expr, Mul, Neg, Op, Pow, Root, Statement, Var, compare

MAX_INDEX = 4
MAX_VARIABLES = 8
TOLERANCE = 1e-10


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    target = knowledge.plainer(goal.target)
    if not (reading := as_sum(target)) or len(reading[0]) < 3 or not _is_algebraic(target):
        return None
    if not 2 <= len(tree.variables_of(target)) <= MAX_VARIABLES:
        return None
    samples = ladder.samples(connected(comparisons(goal.facts), target), target)
    options = (option for side in (1, -1) for option in _options(*reading, side, samples, ladder))
    return by_any("Hölder's inequality", goal.facts, options, ladder, AFTER_HOLDER)


def _options(terms: list[Expr], op: Op, side: int, samples: Samples, ladder: Ladder) -> Iterator[list[Statement]]:
    """The sum is of terms with the sign `side`: positive ones need a lower bound, and negative ones an upper."""
    signed = [term for term in terms if np.all(side * samples.of(term) > 0)]
    chosen = [term for term in signed if _variable_roots(term)]
    if not chosen and side == 1:
        chosen = [term for term in signed if any(exponent < 0 for _, exponent in rational.factors(term)[1])]
    limit = -side * tree.add(*(term for term in terms if term not in chosen))
    n = lcm(*(node.index for node in tree.walk(*chosen) if isinstance(node, Root) and tree.free_variables(node)))
    if len(chosen) < 2 or n > MAX_INDEX or len(_variable_roots(limit)) > 1:
        return
    parts = [side * term for term in chosen]
    powers = [_power(part, n) for part in parts]
    if any(map(_variable_roots, powers)):
        return
    sampled_powers, sampled_limit = np.array([samples.of(power) for power in powers]), samples.of(limit) ** n

    def look_enough(weights: np.ndarray) -> np.ndarray:
        bound = weights.sum(-2) ** (n + side) * (sampled_powers**-side * weights ** (1 + side * n)).sum(-2) ** -side
        return np.all(side * (bound - sampled_limit) >= -TOLERANCE * np.abs(bound), axis=-1)

    for weights in likely_weights(powers, n, samples, look_enough, ladder):
        total, pairs = tree.add(*weights), list(zip(weights, powers, strict=True))
        signs = [compare(x, ">") for x in weights] + [compare(part, ">" if side == 1 else ">=") for part in parts]
        if side == 1:
            bound = total ** (n + 1) / tree.add(*(w ** (n + 1) / a for w, a in pairs))
            yield [*signs, compare(bound, op, _power(limit, n))]
        else:
            bound = total ** (n - 1) * tree.add(*(a / w ** (n - 1) for w, a in pairs))
            yield [*signs, compare(limit, ">="), compare(_power(limit, n), op, bound)]


def _is_algebraic(node: tree.Node) -> bool:
    return all(isinstance(a, Var) or (isinstance(a, Root) and _is_algebraic(a.arg)) for a in rational.atoms(node))


def _variable_roots(expr: Expr) -> list[Expr]:
    return [atom for atom in rational.atoms(expr) if isinstance(atom, Root) and tree.free_variables(atom)]


def _power(expr: Expr, n: int) -> Expr:
    """expr^n, with the roots undone that this undoes."""
    match expr:
        case Root(arg, index) if n % index == 0:
            return arg ** (n // index)
        case Mul(factors):
            return tree.multiply(*(_power(factor, n) for factor in factors))
        case Div(numerator, denominator):
            return _power(numerator, n) / _power(denominator, n)
        case Neg(arg):
            return (-1) ** n * _power(arg, n)
        case Pow(base) if (exponent := rational.integer_exponent(expr)) is not None:
            return _power(base, n) ** exponent
    return expr**n
