"""Gives sums and products over a family of variables a small length, so that the members become plain variables."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import Any

from numeric import kernel
from numeric.kernel.evaluator import Evaluator
from numeric.kernel.witness import Witness
from numeric.sampling.region import ends
from proofs_check.search.logic import mapped, statements_of
from proofs_check.search.planner import region
from symbolic import tree as t
from symbolic.tree import Expr, Node, Problem, Statement, Var

_MAX_LENGTH = 40
_MAX_LENGTHS = 3


def _holds_family(node: Node) -> bool:
    return any(isinstance(part, t.Indexed) for part in t.walk(node))


def _integer(expr: Expr) -> int:
    value = kernel.evaluate(expr, {})
    if not isinstance(value, Fraction) or value.denominator != 1 or abs(value) > 100 * _MAX_LENGTH:
        raise kernel.Unknown("an index is not a small integer")
    return int(value)


def _unrolled(node: Node) -> Node:
    if isinstance(node, t.Indexed):
        return node.member(_integer)
    if isinstance(node, t.Sum | t.Product) and _holds_family(node):
        indices = range(_integer(node.lower), _integer(node.upper) + 1)
        if len(indices) > _MAX_LENGTH:
            raise kernel.Unknown("a sum is too long")
        terms = tuple(_unrolled(t.substitute(node.body, {node.var: t.as_expr(k)})) for k in indices)
        return t.Add(terms or (t.ZERO,)) if isinstance(node, t.Sum) else t.Mul(terms or (t.ONE,))  # type: ignore[arg-type]
    return node.map(_unrolled) if _holds_family(node) else node


def _finite_range(fact: t.ForAll, values: Mapping[Var, Any]) -> range | None:
    with suppress(kernel.Unknown, kernel.Undefined):
        (step,) = region(
            tuple(c for c in t.conjuncts(fact.domain) if isinstance(c, t.Compare) and c.op != "="), fact.variables
        ).steps
        lower, upper = ends(step, Evaluator(values))
        if lower and upper and lower.exact and upper.exact and upper.near - lower.near <= _MAX_LENGTH:
            return range(int(lower.near.floor()), int(upper.near.ceil()) + 1)
    return None


def _instances(fact: Statement, values: Mapping[Var, Any], present: Collection[Var]) -> Iterator[Statement]:
    if not (isinstance(fact, t.ForAll) and _holds_family(fact) and [v.kind for v in fact.variables] == ["integer"]):
        yield fact
        return
    (index,) = fact.variables
    families = [node for node in t.walk(fact.body) if isinstance(node, t.Indexed) and index in t.free_variables(node)]
    indices: Iterable[int] | None = _finite_range(fact, values)
    if indices is not None:
        indices = [
            k for k in indices if kernel.Outcome.TRUE in kernel.truth(fact.domain, {**values, index: Fraction(k)})
        ]
    elif all(family.subscript == (index,) for family in families) and index not in t.free_variables(
        t.substitute(fact.body, dict.fromkeys(families, t.ZERO))
    ):
        named = {int(number) for var in present for number in re.findall(r"-?\d{1,9}", var.name)}
        given = (k for k in sorted(named) if any(f.member(lambda _, k=k: k) in present for f in families))  # type: ignore[misc]
        indices = list(given) or [1]
    yield from [fact] if indices is None else (t.substitute(fact.body, {index: t.as_expr(k)}) for k in indices)


def over_members(problem: Problem, values: Mapping[Var, Any], present: Collection[Var]) -> Problem:
    """The problem with each assumption on all members of a family replaced by instances that are enough for it.

    Over a finite range these are all its instances. Otherwise, if it speaks of one index at a time, they are those at
    the members that are `present`: every other member can be a copy of one of these.
    """
    numbers = {var: value for var, value in values.items() if isinstance(value, Fraction)}
    return replace(
        problem, assumptions=tuple(s for fact in problem.assumptions for s in _instances(fact, numbers, present))
    )


def _written_out(problem: Problem, values: Mapping[Var, Fraction]) -> Problem:
    def unrolled(statement: Statement) -> Statement:
        return statement if isinstance(statement, t.ForAll) and _holds_family(statement) else _unrolled(statement)  # type: ignore[return-value]

    fixed = {var: t.Num(n) for var, n in values.items()}
    plain = written = mapped(problem, lambda statement: unrolled(t.substitute(statement, fixed)))
    # The instances of one assumption may bring in members of which another speaks.
    for _ in range(2):
        written = mapped(over_members(plain, {}, t.variables_of(*statements_of(written))), unrolled)
    return written


def missing_member(problem: Problem, witness: Witness) -> Var | None:
    """A member of a family that the problem needs at the witness's lengths, and that has no value."""
    given = {*witness.values, *(witness.distribution.values if witness.distribution else ())}
    lengths = {var: x for var, x in witness.values.items() if var.kind == "integer" and isinstance(x, Fraction)}
    with suppress(kernel.Unknown, kernel.Undefined):
        needed = t.variables_of(*statements_of(_written_out(problem, lengths)))
        return next((var for var in needed if var not in given), None)
    return None


def with_lengths(problem: Problem) -> Iterator[tuple[Problem, dict[Var, Fraction]]]:
    """The problem for each of a few small lengths, with the values that give it that length."""
    nodes = list(t.walk(*statements_of(problem)))
    if not any(isinstance(node, t.Indexed) for node in nodes):
        yield problem, {}
        return
    parts: list[Node] = [
        bound for n in nodes if isinstance(n, t.Sum | t.Product) and _holds_family(n) for bound in (n.lower, n.upper)
    ]
    parts += [index for n in nodes if isinstance(n, t.Indexed) for index in n.subscript if isinstance(index, Expr)]
    parts += [n.domain for n in nodes if isinstance(n, t.ForAll) and _holds_family(n)]
    counts = [var for var in t.variables_of(*parts) if var in t.variables_of(*statements_of(problem))]
    named = [int(n.value) + d for n in nodes if isinstance(n, t.Num) and 4 <= n.value <= _MAX_LENGTH for d in (0, 1)]
    sizes = list(dict.fromkeys([2, 1, 3, 4, 0, 5, *sorted(named), 8]))
    choices = product(sizes, repeat=len(counts)) if len(counts) <= _MAX_LENGTHS else [(n,) * len(counts) for n in sizes]
    for choice in sorted(choices, key=lambda lengths: sum(map(sizes.index, lengths))):
        values = {var: Fraction(n) for var, n in zip(counts, choice, strict=True)}
        own = (s for s in problem.assumptions if t.free_variables(s) <= values.keys() and not _holds_family(s))
        if all(kernel.Outcome.TRUE in kernel.truth(s, values) for s in own):
            with suppress(kernel.Unknown, kernel.Undefined):
                yield _written_out(problem, values), values
