"""Families of variables at a witness: sums written out, and what an assumption on all members asks of those given."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import ceil, floor
from typing import Any

from numeric import kernel
from numeric.kernel.witness import Witness
from proofs_check.witness.opening import mapped, statements_of
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.domain import conditions
from symbolic.latex.printer import latex
from symbolic.tree import Expr, N, Node, Problem, Statement, Var

MAX_LENGTH = 40


def holds_family(node: Node) -> bool:
    return any(isinstance(part, t.Indexed) for part in t.walk(node))


def _integer(expr: Expr) -> int:
    value = kernel.evaluate(expr, {})
    if not isinstance(value, Fraction) or value.denominator != 1 or abs(value) > 100 * MAX_LENGTH:
        raise kernel.Unknown("an index is not a small integer")
    return int(value)


def _unrolled(node: Node) -> Node:
    if isinstance(node, t.Indexed):
        return node.member(_integer)
    if isinstance(node, t.Sum | t.Product) and holds_family(node):
        indices = range(_integer(node.lower), _integer(node.upper) + 1)
        if len(indices) > MAX_LENGTH:
            raise kernel.Unknown("a sum is too long")
        terms = tuple(_unrolled(t.substitute(node.body, {node.var: t.as_expr(k)})) for k in indices)
        return t.Add(terms or (t.ZERO,)) if isinstance(node, t.Sum) else t.Mul(terms or (t.ONE,))  # type: ignore[arg-type]
    return node.map(_unrolled) if holds_family(node) else node


def _finite_range(fact: t.ForAll, values: Mapping[Var, Any]) -> range | None:
    """A short range that holds every index of the domain, from those of its inequalities that are linear."""
    (index,) = fact.variables
    lowers: list[Fraction] = []
    uppers: list[Fraction] = []
    for part in t.conjuncts(fact.domain):
        if isinstance(part, t.Compare) and part.op[0] in "<>":
            with suppress(kernel.Unknown, kernel.Undefined, rational.TooLarge):
                positive = part.left - part.right if part.op[0] == ">" else part.right - part.left
                match [kernel.evaluate(c, values) for c in rational.coefficients(positive, index) or ()]:
                    case [Fraction() as offset, Fraction() as slope] if slope:
                        (lowers if slope > 0 else uppers).append(-offset / slope)
    if lowers and uppers and min(uppers) - max(lowers) <= MAX_LENGTH:
        return range(ceil(max(lowers)), floor(min(uppers)) + 1)
    return None


def _instances(fact: Statement, values: Mapping[Var, Any], present: Collection[Var]) -> Iterator[Statement]:
    if not (isinstance(fact, t.ForAll) and holds_family(fact) and [v.kind for v in fact.variables] == ["integer"]):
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


def written_out(problem: Problem, values: Mapping[Var, Fraction]) -> Problem:
    def unrolled(statement: Statement) -> Statement:
        return statement if isinstance(statement, t.ForAll) and holds_family(statement) else _unrolled(statement)  # type: ignore[return-value]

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
        needed = t.variables_of(*statements_of(written_out(problem, lengths)))
        return next((var for var in needed if var not in given), None)
    return None


def _family_name(node: Var | t.Indexed) -> str:
    """The same for any two that could be one member."""
    return re.sub(r"[-\d,{}]", "", (node.member(lambda _: 1) if isinstance(node, t.Indexed) else node).name)


def common_values(problem: Problem) -> dict[Expr, Var]:
    """For each member of a family, the variable for the value that all its members are to share.

    It is empty if an index might not be an integer, or if a family is random or of two kinds.
    """
    nodes = list(t.walk(*statements_of(problem)))
    families = [node for node in nodes if isinstance(node, t.Indexed)]
    indices = [index for family in families for index in family.subscript if isinstance(index, Expr)]
    if not all(t.is_integer(index) and not conditions(index) for index in indices):
        return {}
    bare = [t.substitute(f, {i: Var(i.name.rstrip("'"), i.kind) for i in t.free_variables(f)}) for f in families]
    plainest_last = sorted(bare, key=lambda family: (len(latex(family)), latex(family)), reverse=True)
    shared = {_family_name(family): Var(latex(family), family.kind) for family in plainest_last}
    members = [node for node in nodes if isinstance(node, Var | t.Indexed) and _family_name(node) in shared]
    common: dict[Expr, Var] = {member: shared[_family_name(member)] for member in members}
    taken = {latex(node) for node in nodes if isinstance(node, Var)}
    bound = {var for node in nodes for var in t.bound_variables(node)}
    clash = any(
        m.kind == "random" or m.kind != common[m].kind or m in bound or common[m].name in taken for m in members
    )
    return {} if clash else common


def with_equal_members(root: N, common: Mapping[Expr, Var]) -> N:
    """`common` is from `common_values`."""
    return t.rewrite(root, lambda node: common.get(node, node)) if common else root


def without_idle_indices(problem: Problem) -> Problem:
    """An assumption for all indices that no longer speaks of them is met if its body is."""

    def parts(fact: Statement) -> list[Statement]:
        idle = isinstance(fact, t.ForAll) and t.free_variables(fact.body).isdisjoint(fact.variables)
        return [part for inner in t.conjuncts(fact.body) for part in parts(inner)] if idle else [fact]  # type: ignore[attr-defined]

    return replace(problem, assumptions=tuple(part for fact in problem.assumptions for part in parts(fact)))
