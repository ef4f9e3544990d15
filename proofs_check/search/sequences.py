"""Makes plain variables of the members of a family: by giving its sums a small length, or its members one value."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import product

from numeric import kernel
from proofs_check.witness import families
from proofs_check.witness.families import MAX_LENGTH, holds_family, written_out
from proofs_check.witness.opening import mapped, statements_of
from symbolic import tree as t
from symbolic.tree import Expr, Node, Problem, Var

_MAX_LENGTHS = 3


def with_lengths(problem: Problem) -> Iterator[tuple[Problem, dict[Var, Fraction]]]:
    """The problem for each of a few small lengths, with the values that give it that length."""
    nodes = list(t.walk(*statements_of(problem)))
    if not any(isinstance(node, t.Indexed) for node in nodes):
        yield problem, {}
        return
    parts: list[Node] = [
        bound for n in nodes if isinstance(n, t.Sum | t.Product) and holds_family(n) for bound in (n.lower, n.upper)
    ]
    parts += [index for n in nodes if isinstance(n, t.Indexed) for index in n.subscript if isinstance(index, Expr)]
    parts += [n.domain for n in nodes if isinstance(n, t.ForAll) and holds_family(n)]
    counts = [var for var in t.variables_of(*parts) if var in t.variables_of(*statements_of(problem))]
    named = [int(n.value) + d for n in nodes if isinstance(n, t.Num) and 4 <= n.value <= MAX_LENGTH for d in (0, 1)]
    sizes = list(dict.fromkeys([2, 1, 3, 4, 0, 5, *sorted(named), 8]))
    choices = product(sizes, repeat=len(counts)) if len(counts) <= _MAX_LENGTHS else [(n,) * len(counts) for n in sizes]
    for choice in sorted(choices, key=lambda lengths: sum(map(sizes.index, lengths))):
        values = {var: Fraction(n) for var, n in zip(counts, choice, strict=True)}
        own = (s for s in problem.assumptions if t.free_variables(s) <= values.keys() and not holds_family(s))
        if all(kernel.Outcome.TRUE in kernel.truth(s, values) for s in own):
            with suppress(kernel.Unknown, kernel.Undefined):
                yield written_out(problem, values), values


def _counted(node: Node) -> Node:
    """A sum or product of equal terms, in a form that is cheap at any length."""
    if not isinstance(node, t.Sum | t.Product) or node.var in t.free_variables(node.body):
        return node
    if t.INFINITY not in t.walk(node.lower, node.upper):
        count = t.apply("max", node.upper - node.lower + 1, 0)
        return count * node.body if isinstance(node, t.Sum) else node.body**count
    return node


def with_equal_members(problem: Problem) -> Problem | None:
    if not (common := families.common_values(problem)):
        return None
    plain = mapped(problem, lambda statement: t.rewrite(families.with_equal_members(statement, common), _counted))
    return families.without_idle_indices(plain)
