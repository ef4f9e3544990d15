"""Families of variables at a witness: sums written out, and what an assumption on all members asks of those given."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import ceil, floor, prod
from typing import Any

from numeric import kernel
from numeric.kernel.witness import Witness
from proofs_check.witness.opening import Quantifier, mapped, statements_of
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.domain import conditions
from symbolic.latex.printer import latex
from symbolic.tree import Expr, N, Node, Problem, Statement, Var

MAX_LENGTH = 40

Numbers = Mapping[Var, Fraction]


@lru_cache(maxsize=1 << 14)
def holds_family(node: Node) -> bool:
    return isinstance(node, t.Indexed) or any(map(holds_family, node.children))


def _integer(expr: Expr, values: Numbers) -> int:
    value = kernel.evaluate(expr, values)
    if not isinstance(value, Fraction) or value.denominator != 1 or abs(value) > 100 * MAX_LENGTH:
        raise kernel.Unknown("an index is not a small integer")
    return int(value)


def _terms(series: t.Sum | t.Product, values: Numbers, written: Callable[[Any], Any]) -> Expr:
    indices = range(_integer(series.lower, values), _integer(series.upper, values) + 1)
    if len(indices) > MAX_LENGTH:
        raise kernel.Unknown("a sum is too long")
    terms = tuple(written(t.substitute(series.body, {series.var: t.as_expr(k)})) for k in indices)
    return t.Add(terms or (t.ZERO,)) if isinstance(series, t.Sum) else t.Mul(terms or (t.ONE,))


def _truth(test: Statement, values: Numbers) -> bool | None:
    if holds_family(test) or not t.free_variables(test) <= values.keys():
        return None
    return {kernel.Outcome.TRUE: True, kernel.Outcome.FALSE: False}.get(kernel.truth(test, values))


@lru_cache(maxsize=1 << 14)
def _unrolled(node: Node) -> Node:
    match node:
        case t.Indexed():
            return node.member(lambda index: _integer(index, {}))
        case t.Sum() | t.Product() if holds_family(node):
            return _terms(node, {}, _unrolled)
        case t.Cases(((test, value), *rest)) if (truth := _truth(test, {})) or (truth is False and rest):
            return _unrolled(value if truth else t.Cases(tuple(rest)))
        case t.ForAll() | t.Exists() if holds_family(node):
            return node if (listed := _listed(node, {})) is None else _unrolled(listed)
    return node.map(_unrolled)


def _finite_range(index: Var, domain: Statement, values: Numbers) -> range | None:
    """A short range that holds every index of the domain, from those of its inequalities that are linear."""
    lowers: list[Fraction] = []
    uppers: list[Fraction] = []
    for part in t.conjuncts(domain):
        if isinstance(part, t.Compare) and part.op[0] in "<>":
            with suppress(kernel.Unknown, kernel.Undefined, rational.TooLarge):
                positive = part.left - part.right if part.op[0] == ">" else part.right - part.left
                match [kernel.evaluate(c, values) for c in rational.coefficients(positive, index) or ()]:
                    case [Fraction() as offset, Fraction() as slope] if slope:
                        (lowers if slope > 0 else uppers).append(-offset / slope)
    if lowers and uppers and min(uppers) - max(lowers) <= MAX_LENGTH:
        return range(ceil(max(lowers)), floor(min(uppers)) + 1)
    return None


def _listed(quantifier: Quantifier, values: Numbers) -> Statement | None:
    """A quantifier over a few integers as the conjunction, or disjunction, of all its instances."""
    variables, domain, body = quantifier.variables, quantifier.domain, quantifier.body
    is_universal = isinstance(quantifier, t.ForAll)
    # A quantifier passes over a value at which these are undefined, and a connective does not.
    if any(var.kind != "integer" for var in variables) or conditions(domain) or (not is_universal and conditions(body)):
        return None
    values = {var: value for var, value in values.items() if var not in variables}
    ranges = [_finite_range(var, domain, values) for var in variables]
    if None in ranges or prod(map(len, ranges)) > MAX_LENGTH**2:  # type: ignore[arg-type]
        return None
    found = []
    for numbers in product(*ranges):  # type: ignore[arg-type]
        at = dict(zip(variables, map(t.as_expr, numbers), strict=True))
        test, instance = t.substitute(domain, at), t.substitute(body, at)
        if (truth := _truth(test, values)) is not False:
            found.append(instance if truth else t.Implies(test, instance) if is_universal else t.And((test, instance)))
    return t.all_of(found) if is_universal else t.any_of(found)


def _without_quantifiers(node: Any, values: Numbers) -> Any:
    """With the instances in place of each quantifier over a few members, also inside a sum."""
    if not any(isinstance(part, Quantifier) and holds_family(part) for part in t.walk(node)):
        return node
    if isinstance(node, Quantifier) and (listed := _listed(node, values)) is not None:
        return _without_quantifiers(listed, values)
    if isinstance(node, t.Sum | t.Product):
        with suppress(kernel.Unknown, kernel.Undefined):
            return _terms(node, values, lambda term: _without_quantifiers(term, values))
    return node if t.bound_variables(node) else node.map(lambda child: _without_quantifiers(child, values))


def _instances(fact: Statement, present: Collection[Var]) -> Iterator[Statement]:
    if not (isinstance(fact, t.ForAll) and holds_family(fact) and [v.kind for v in fact.variables] == ["integer"]):
        yield fact
        return
    (index,) = fact.variables
    families = [node for node in t.walk(fact.body) if isinstance(node, t.Indexed) and index in t.free_variables(node)]
    if any(family.subscript != (index,) for family in families) or index in t.free_variables(
        t.substitute(fact.body, dict.fromkeys(families, t.ZERO))
    ):
        yield fact
        return
    named = {int(number) for var in present for number in re.findall(r"-?\d{1,9}", var.name)}
    given = (k for k in sorted(named) if any(f.member(lambda _, k=k: k) in present for f in families))  # type: ignore[misc]
    yield from (t.substitute(fact.body, {index: t.as_expr(k)}) for k in list(given) or [1])


def over_members(problem: Problem, values: Mapping[Var, Any], present: Collection[Var]) -> Problem:
    """The problem with each statement on all members of a family replaced by instances that are enough for it.

    Over a finite range these are all its instances. Otherwise, if it is assumed and speaks of one index at a time, they
    are those at the members that are `present`: every other member can be a copy of one of these.
    """
    numbers = {var: value for var, value in values.items() if isinstance(value, Fraction) and var.kind == "integer"}
    listed = mapped(problem, lambda statement: _without_quantifiers(statement, numbers))
    facts = (part for fact in listed.assumptions for part in t.conjuncts(fact))
    return replace(listed, assumptions=tuple(s for fact in facts for s in _instances(fact, present)))


def written_out(problem: Problem, values: Numbers) -> Problem:
    fixed = {var: t.Num(n) for var, n in values.items()}
    plain = written = mapped(problem, lambda statement: _unrolled(t.substitute(statement, fixed)))  # type: ignore[arg-type,return-value]
    # The instances of one assumption may bring in members of which another speaks.
    for _ in range(2):
        written = mapped(over_members(plain, {}, t.variables_of(*statements_of(written))), _unrolled)  # type: ignore[arg-type]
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

    def over_a_range(node: Node) -> Node:
        match node:
            case t.ForAll((index,), t.And((t.Compare(lower, "<=", a), t.Compare(b, "<=", upper))), body):
                ends = t.Compare(lower, "<=", upper)
                if a == b == index and t.is_integer(lower) and index not in t.variables_of(body, ends):
                    return node if conditions(ends) else t.Implies(ends, body)
        return node

    problem = replace(problem, assumptions=tuple(part for fact in problem.assumptions for part in parts(fact)))
    return replace(problem, target=t.rewrite(problem.target, over_a_range))
