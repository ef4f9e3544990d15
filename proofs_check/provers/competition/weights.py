"""Guesses weights for Hölder's inequality, which is the tighter the nearer each is to a common multiple of its term.

The first weight is a product of whole powers of its term's factors, perhaps times or over a linear form. The others
follow by the permutations of the variables that take the first term to theirs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, permutations, product
from math import gcd

import numpy as np

from proofs_check.provers.base import Ladder, Samples
from symbolic import tree
from symbolic.algebra import rational
from symbolic.tree import Expr, Var

MAX_PERMUTATIONS = 24
MAX_PRODUCTS = 32
MAX_FORMS = 250
MAX_GUESSES = 3


def likely_weights(
    powers: list[Expr], n: int, samples: Samples, look_enough: Callable[[np.ndarray], np.ndarray], ladder: Ladder
) -> Iterator[list[Expr]]:
    """The simplest that look good enough. `powers` are the terms' nth powers; arrays end in axes of term and point."""
    variables = tree.variables_of(*powers)
    maps = [_permutation(powers[0], power, variables) for power in powers]
    if not all(maps):
        yield [tree.ONE] * len(powers)
        return
    forms = np.array(list(islice(_linear_forms(len(variables)), MAX_FORMS)))
    points = np.array([[samples.of(moved[var]) for var in variables] for moved in maps])
    sampled_forms = np.einsum("fv,tvp->ftp", forms, points)
    found: list[tuple[tuple[int, int], Expr]] = []
    for size, base in islice(_products(powers[0], n), MAX_PRODUCTS):
        ladder.spend(10)
        sampled = np.array([samples.of(tree.substitute(base, moved)) for moved in maps])
        with np.errstate(all="ignore"):
            found += [((size, 0), base)] if look_enough(sampled) else []
            for exponent in (1, -1):
                for form in forms[look_enough(sampled * sampled_forms**exponent)][:MAX_GUESSES]:
                    linear = tree.add(*(int(c) * var for c, var in zip(form, variables, strict=True)))
                    found.append(((size + 1 + (exponent < 0), int(form.sum())), base * linear**exponent))
    for _, weight in sorted(found, key=lambda pair: pair[0])[:MAX_GUESSES]:
        yield [tree.substitute(weight, moved) for moved in maps]


def _permutation(first: Expr, other: Expr, variables: Sequence[Var]) -> dict[Var, Var]:
    """One that takes the first expression to the other, a rotation if possible; or nothing."""
    rotations = [(*variables[k:], *variables[:k]) for k in range(len(variables))]
    for images in (*rotations, *islice(permutations(variables), MAX_PERMUTATIONS)):
        moved = dict(zip(variables, images, strict=True))
        if rational.normal(tree.substitute(first, moved)) == rational.normal(other):
            return moved
    return {}


def _products(power: Expr, n: int) -> Iterator[tuple[int, Expr]]:
    """Each with a measure of how far it raises the bound's degree."""
    factors = rational.factors(power)[1]
    choices = [
        sorted({0, k // n, -(-k // n)} if n > 1 else {0, max(k, 0), (k + 1) // 2 if k > 0 else 0}) for _, k in factors
    ]
    for exponents in sorted(product(*choices), key=lambda chosen: sum(map(abs, chosen))):
        parts = list(zip((factor for factor, _ in factors), exponents, strict=True))
        size = sum(abs(k) * (1 + 2 * isinstance(factor, tree.Add)) for factor, k in parts)
        yield size, tree.multiply(*(factor**k for factor, k in parts))


def _linear_forms(count: int) -> list[tuple[int, ...]]:
    coefficients = (0, 1, 2, 3, 4, 5) if count <= 3 else (0, 1, 2) if count <= 5 else (0, 1)
    return sorted((form for form in product(coefficients, repeat=count) if gcd(*form) == 1), key=sum)
