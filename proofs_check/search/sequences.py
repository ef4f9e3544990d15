"""Makes plain variables of the members of a family: by giving its sums a small length, or its members one value."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import product, zip_longest

from numeric import kernel
from proofs_check.witness import families
from proofs_check.witness.families import MAX_LENGTH, holds_family, written_out
from proofs_check.witness.opening import mapped, statements_of
from symbolic import tree as t
from symbolic.algebra.members import neutral, only_where, within
from symbolic.tree import Node, Problem, Var

_MAX_LENGTHS = 3


def with_lengths(problem: Problem) -> Iterator[tuple[Problem, dict[Var, Fraction]]]:
    """The problem for each of a few small lengths, with the values that give it that length."""
    nodes = list(t.walk(*statements_of(problem)))
    if not any(isinstance(node, t.Indexed) for node in nodes):
        yield problem, {}
        return
    free = t.variables_of(*statements_of(problem))
    ranges = [end for n in nodes if isinstance(n, t.Sum | t.Product) and holds_family(n) for end in (n.lower, n.upper)]
    domains = [n.domain for n in nodes if isinstance(n, t.ForAll | t.Exists) and holds_family(n)]
    lengths = [var for var in t.variables_of(*ranges, *domains) if var in free]
    subscripts = (index for n in nodes if isinstance(n, t.Indexed) for index in n.children)
    tests = (n.branches[0][0] for n in nodes if isinstance(n, t.Cases))
    indices = [*t.variables_of(*subscripts), *(var for var in t.variables_of(*tests) if var.kind == "integer")]
    indices = [var for var in dict.fromkeys(indices) if var in free and var not in lengths]
    named = [int(n.value) + d for n in nodes if isinstance(n, t.Num) and 4 <= n.value <= MAX_LENGTH for d in (0, 1)]
    sizes = list(dict.fromkeys([2, 1, 3, 4, 0, 5, *sorted(named), 8, 12]))
    own = [s for s in problem.assumptions if t.free_variables(s) <= {*lengths, *indices} and not holds_family(s)]
    given = t.conjuncts(problem.target.premise) if isinstance(problem.target, t.Implies) else []
    own += [s for s in given if t.free_variables(s) <= {*lengths, *indices} and not holds_family(s)]
    for choice in _choices(len(lengths), len(indices), sizes):
        values = {var: Fraction(n) for var, n in zip((*lengths, *indices), choice, strict=True)}
        if all(kernel.Outcome.TRUE in kernel.truth(s, values) for s in own):
            with suppress(kernel.Unknown, kernel.Undefined):
                yield written_out(problem, values), values


def _choices(lengths: int, indices: int, sizes: list[int]) -> Iterator[tuple[int, ...]]:
    """Members are mostly alike, so at first the indices only take each pattern of being equal or not."""

    def tuples(count: int) -> list[tuple[int, ...]]:
        every = product(sizes, repeat=count) if count <= _MAX_LENGTHS else [(n,) * count for n in sizes]
        return sorted(every, key=lambda numbers: sum(map(sizes.index, numbers)))

    counted = min(indices, _MAX_LENGTHS + 1)
    patterns = [
        (*pattern, *(1,) * (indices - counted))
        for pattern in product(range(1, counted + 1), repeat=counted)
        if all(n <= 1 + max(pattern[:at], default=0) for at, n in enumerate(pattern))
    ]
    first = [(*numbers, *pattern) for numbers in tuples(lengths) for pattern in reversed(patterns)]
    rest = tuples(lengths + indices)
    # One in three is of the rest, where an index is large, or greater than the next.
    mixed = zip_longest(first[::2], first[1::2], rest)
    yield from dict.fromkeys(choice for three in mixed for choice in three if choice is not None)


def _counted(node: Node) -> Node:
    """A sum or product of equal terms, in a form that is cheap at any length."""
    if not isinstance(node, t.Sum | t.Product) or t.INFINITY in t.walk(node.lower, node.upper):
        return node
    count, term = t.apply("max", node.upper - node.lower + 1, 0) + 0, node.body
    match term:
        case t.Cases(((t.Compare(var, "!=", point), value), (t.TRUE, rest))) if (var, rest) == (
            node.var,
            neutral(node),
        ):
            count, term = count - only_where(within(point, node.lower, node.upper), t.ONE, t.Sum), value
    if node.var in t.variables_of(count, term):
        return node
    return count * term if isinstance(node, t.Sum) else term**count


def with_equal_members(problem: Problem) -> Problem | None:
    if not (common := families.common_values(problem)):
        return None
    plain = mapped(problem, lambda statement: t.rewrite(families.with_equal_members(statement, common), _counted))
    return families.without_idle_indices(plain)
