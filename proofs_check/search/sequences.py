"""Gives sums and products over a family of variables a small length, so that the members become plain variables."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import product

from numeric import kernel
from proofs_check.search.logic import mapped, statements_of
from symbolic import tree as t
from symbolic.tree import Expr, Node, Problem, Statement, Var

_MAX_LENGTH = 40
_MAX_LENGTHS = 3
_LABELLED = re.compile(r"(?P<stem>.+?)_\{?(?P<index>[a-zA-Z])(?P<shift>[+-]\d+)?\}?(?P<suffix>(\^.*|')?)")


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


def _as_likely_meant(problem: Problem, unrolled: Problem, lengths: Mapping[Var, int]) -> Iterator[Statement]:
    """Subscripts outside a sum are labels, but `x_n` is likely meant as the last member, and `x_i > 0` of them all.

    A witness that meets these extra conditions is one on either reading.
    """
    families = {(node.stem, node.suffix) for node in t.walk(*statements_of(problem)) if isinstance(node, t.Indexed)}
    known = {var.name: length for var, length in lengths.items()}
    variables = t.variables_of(*statements_of(unrolled))
    labels = {
        var: found
        for var in variables
        if (found := _LABELLED.fullmatch(var.name)) and (found["stem"], found["suffix"]) in families
    }

    def member(var: Var, index: int) -> Var:
        label = str(index + int(labels[var]["shift"] or 0))
        return t.Indexed(labels[var]["stem"], (label,), labels[var]["suffix"], var.kind).member(_integer)

    generic = [var for var in labels if labels[var]["index"] not in known]
    yield from (t.Compare(var, "=", member(var, known[labels[var]["index"]])) for var in labels if var not in generic)
    for assumption in unrolled.assumptions:
        own = [var for var in generic if var in t.free_variables(assumption)]
        for index in range(_MAX_LENGTH + 1):
            members = {var: member(var, index) for var in own}
            if own and set(members.values()) <= set(variables):
                yield t.substitute(assumption, members)


def with_lengths(problem: Problem) -> Iterator[tuple[Problem, dict[Var, Fraction]]]:
    """The problem for each of a few small lengths, with the values that give it that length."""
    nodes = list(t.walk(*statements_of(problem)))
    if not any(isinstance(node, t.Indexed) for node in nodes):
        yield problem, {}
        return
    parts = [
        bound for n in nodes if isinstance(n, t.Sum | t.Product) and _holds_family(n) for bound in (n.lower, n.upper)
    ]
    parts += [index for n in nodes if isinstance(n, t.Indexed) for index in n.subscript if isinstance(index, Expr)]
    counts = [var for var in t.variables_of(*parts) if var in t.variables_of(*statements_of(problem))]
    named = [int(n.value) + d for n in nodes if isinstance(n, t.Num) and 4 <= n.value <= _MAX_LENGTH for d in (0, 1)]
    sizes = list(dict.fromkeys([2, 1, 3, 4, 0, 5, *sorted(named), 8]))
    choices = product(sizes, repeat=len(counts)) if len(counts) <= _MAX_LENGTHS else [(n,) * len(counts) for n in sizes]
    for choice in sorted(choices, key=lambda lengths: sum(map(sizes.index, lengths))):
        values = {var: Fraction(n) for var, n in zip(counts, choice, strict=True)}
        own = (s for s in problem.assumptions if t.free_variables(s) <= values.keys())
        if all(kernel.Outcome.TRUE in kernel.truth(s, values) for s in own):
            fixed = {var: t.Num(n) for var, n in values.items()}
            with suppress(kernel.Unknown, kernel.Undefined):
                plain = mapped(problem, lambda s, fixed=fixed: _unrolled(t.substitute(s, fixed)))  # type: ignore[misc]
                extra = _as_likely_meant(problem, plain, dict(zip(counts, choice, strict=True)))
                yield Problem((*plain.assumptions, *extra), plain.target, plain.regularity), values
