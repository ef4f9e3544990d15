"""Linearity of expectation: a moment of a polynomial in random atoms, in the moments of its terms."""

from __future__ import annotations

from contextlib import suppress

from symbolic import tree as t
from symbolic.algebra.rational import TooLarge, atoms, coefficients, normal, ordered
from symbolic.chance import has_finite_moments, is_random
from symbolic.domain import side_conditions
from symbolic.tree import ZERO, Expr, Node, Var

Monomial = tuple[Expr, ...]


def random_terms(expr: Expr) -> dict[Monomial, Expr] | None:
    """The expression as a polynomial in its random atoms, if it is one."""
    # Each atom hides behind a variable, so that X and |X| count as unrelated.
    hidden = {atom: Var(f"#{n}") for n, atom in enumerate(ordered(filter(is_random, atoms(expr))))}
    terms: dict[Monomial, Expr] = {(): t.substitute(normal(expr), hidden)}
    for atom, var in hidden.items():
        split: dict[Monomial, Expr] = {}
        for monomial, value in terms.items():
            if (weights := coefficients(value, var)) is None:
                return None
            split |= {monomial + (atom,) * power: weight for power, weight in enumerate(weights) if weight != ZERO}
        terms = split
    return None if any(map(is_random, terms.values())) else terms


def by_linearity(node: Node) -> Node:
    """A moment of a polynomial, in the moments of its terms, wherever all of them are defined."""
    if not isinstance(node, t.Moment):
        return node
    first, last = random_terms(node.args[0]), random_terms(node.args[-1])
    if first is None or last is None:
        return node
    if node.operator == "E":
        return t.add(*(w * t.Moment("E", (t.multiply(*m),)) if m else w for m, w in first.items()))
    pairs = [
        (ordered({t.multiply(*a), t.multiply(*b)}), v * w) for a, v in first.items() for b, w in last.items() if a and b
    ]
    return t.add(*(weight * t.Moment("Cov" if len(pair) > 1 else "Var", tuple(pair)) for pair, weight in pairs))


def constants_outside(node: Node) -> Node:
    """The same, but only for a moment that is sure to be finite and that keeps its side conditions."""
    if isinstance(node, t.Moment) and all(map(has_finite_moments, node.args)):
        with suppress(TooLarge):
            plain = by_linearity(node)
            return plain if set(side_conditions(plain)) == set(side_conditions(node)) else node
    return node
