"""Solutions without a closed form in floating point, at many points at once. They guide, and are never evidence."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from numeric.sampling import floats
from numeric.sampling.floats import Array
from proofs_check.choices.region import holds_any, is_equation
from symbolic import tree as t
from symbolic.algebra.differentiate import derivative
from symbolic.domain import conditions, unguarded
from symbolic.tree import Compare, Expr, Statement, Var

_ITERATIONS = 80
_CLOSE, _APART = 1e-10, 1e-6


class System:
    """One way to meet the conditions of a solved name: some equations, and the `rest`."""

    def __init__(self, unknowns: Sequence[Var], statement: Statement) -> None:
        self.unknowns, self.parts = unknowns, list[Statement]()
        for part in t.conjuncts(statement):
            is_guard = isinstance(part, t.Implies) and set(t.conjuncts(part.premise)) <= set(t.conjuncts(statement))
            self.parts += t.conjuncts(part.conclusion) if isinstance(part, t.Implies) and is_guard else [part]
        equations = [s for s in self.parts if isinstance(s, Compare) and is_equation(s) and holds_any(s, unknowns)]
        self.zeros: list[Expr] = [t.Add((s.left, t.Neg(s.right))) for s in equations]
        self.rest = [s for s in self.parts if s not in equations]

    def roots(self, given: Mapping[Var, Array], starts: int) -> Array:
        """By Newton's method. The axes are the start, the point and the unknown; NaN where a start led to none."""
        size = max((np.size(value) for value in given.values()), default=1)
        x = np.repeat(self._starts(given, starts)[:, None, :], size, axis=1)
        if len(self.zeros) != len(self.unknowns):
            return x * np.nan
        slopes = [unguarded(derivative(zero, var)) for zero in self.zeros for var in self.unknowns]

        def named(x: Array) -> dict[Var, Array]:
            return {**given, **{var: x[..., n] for n, var in enumerate(self.unknowns)}}

        def at(exprs: Sequence[Expr], x: Array) -> Array:
            return np.stack([np.broadcast_to(floats.evaluate(e, named(x)), x.shape[:2]) for e in exprs], axis=-1)

        with np.errstate(all="ignore"):
            residual, reach = at(self.zeros, x), np.ones((*x.shape[:2], 1))
            for _ in range(_ITERATIONS):
                step = _solved(at(slopes, x).reshape(*x.shape, -1), residual)
                arrived = (abs(step) <= _CLOSE * (abs(x) + _CLOSE)).all(axis=-1, keepdims=True)
                if (arrived | np.isnan(step) | (reach < _CLOSE)).all():
                    break
                trial = np.where(np.isfinite(step), x - reach * step, x)
                there = at(self.zeros, trial)
                better = abs(there).sum(axis=-1, keepdims=True) < abs(residual).sum(axis=-1, keepdims=True)
                x, residual = np.where(better, trial, x), np.where(better, there, residual)
                reach = np.where(better, np.minimum(1, 2 * reach), reach / 4)
            x = np.where(arrived, x - step, np.nan)
            for statement in self.rest:
                x = np.where(np.asarray(floats.truth(statement, named(x)) == 0)[..., None], np.nan, x)
        return x

    def _starts(self, given: Mapping[Var, Array], count: int) -> Array:
        """Of every size and sign, and between the numbers of the problem, where narrow ranges lie."""
        random, shape = np.random.default_rng(0), (count, len(self.unknowns))
        numbers = {floats.as_float(node.value) for node in t.walk(*self.parts) if isinstance(node, t.Num)}
        numbers |= {float(np.median(value)) for value in given.values()} | {0.0, 1.0}
        between = [(a + b) / 2 for a, b in pairwise(sorted(numbers))]
        spread = np.exp(random.normal(size=shape) * random.choice([1, 5], (count, 1)))
        spread *= np.where(random.random((count, 1)) < 0.7, 1, random.choice([-1, 1], shape))
        return np.vstack([spread, np.repeat(np.array(between)[:, None], shape[1], axis=1)])


def _solved(matrices: Array, right: Array) -> Array:
    determinant = np.linalg.det(matrices)
    usable = (np.isfinite(determinant) & (determinant != 0))[..., None]
    found = np.linalg.solve(np.where(usable[..., None], matrices, np.eye(right.shape[-1])), right[..., None])[..., 0]
    return np.where(usable, found, np.nan)


def systems(unknowns: Sequence[Var], condition: Statement) -> list[System]:
    return [System(unknowns, one) for one in (condition.args if isinstance(condition, t.Or) else [condition])]


def are_close(first: Array, second: Array) -> Array:
    return (abs(first - second) <= _APART * (abs(first) + abs(second) + _APART)).all(axis=-1)


def joined(node: t.Node) -> t.Node:
    """A solution whose conditions need another one, which is unique, as a member of the solution of both."""
    if not isinstance(node, t.Implied):
        return node
    needed = (s.expr for s in conditions(node.condition) if isinstance(s, t.Defined))
    inner = next((n for n in needed if isinstance(n, t.Implied) and n.unique and holds_any(n, node.variables)), None)
    if inner is None or isinstance(inner.condition, t.Or) or isinstance(node.condition, t.Or):
        return node
    own = {var: t.fresh(var, node.condition, *node.variables) for var in inner.variables}
    both = t.all_of([t.substitute(inner.condition, own), with_members(node.condition, inner, list(own.values()))])
    variables, names = (*node.variables, *own.values()), (*node.names, *inner.names)
    return joined(replace(node, variables=variables, condition=both, names=names))


def innermost(node: t.Node, given: Sequence[Var] | Mapping[Var, object]) -> t.Implied | None:
    """A solved name in it that depends on the given variables alone, and on no other solved name."""
    bound = {var for part in t.walk(node) for var in t.bound_variables(part)}
    usable = (part for part in t.walk(node) if isinstance(part, t.Implied))
    usable = (part for part in usable if all(var in given and var not in bound for var in t.free_variables(part)))
    return next((one for one in usable if not any(isinstance(n, t.Implied) for n in t.walk(one.condition))), None)


def with_members(root: t.N, node: t.Implied, values: Sequence[Expr]) -> t.N:
    """With a value for each member of this solution."""
    same = (n for n in t.walk(root) if isinstance(n, t.Implied) and n.variables == node.variables)
    return t.substitute(root, {n: values[n.position] for n in same if n.condition == node.condition})


def with_roots(root: t.N, given: Mapping[Var, Array], starts: int = 16) -> tuple[t.N, dict[Var, Array]]:
    """With a variable for each solved name, and its values: NaN unless just one solution was found."""
    shape = np.broadcast_shapes(*map(np.shape, given.values()))
    root, values = t.rewrite(root, joined), dict(given)
    while node := innermost(root, values):
        flat = {var: np.broadcast_to(values[var], shape).ravel() for var in t.free_variables(node)}
        found = np.vstack([system.roots(flat, starts) for system in systems(node.variables, node.condition)])
        failed = np.isnan(found).any(axis=-1)
        first = found[failed.argmin(axis=0), np.arange(found.shape[1])]
        only = np.where((failed | are_close(found, first)).all(axis=0)[:, None], first, np.nan)
        own = [Var(f"#{len(values) + n}") for n in range(len(node.variables))]
        values |= {var: only[:, n].reshape(shape if flat else ()) for n, var in enumerate(own)}
        root = with_members(root, node, own)
    return root, values
