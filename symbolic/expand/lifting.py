"""Turns each solved name that has no closed form into a variable, with its conditions as assumptions or guards."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import filterfalse

from symbolic import tree as t
from symbolic.algebra.rational import TooLarge
from symbolic.domain import conditions, side_conditions
from symbolic.laws.settling import region_of
from symbolic.tree import FALSE, TRUE, Expr, Node, Problem, Statement, Var


def has_implied(*nodes: Node) -> bool:
    return any(isinstance(node, t.Implied) for node in t.walk(*nodes))


def only_within(value: Expr, names: tuple[str, ...], given: Statement) -> Expr:
    """What was shown of these names holds only where the statement does, so elsewhere they must have no value."""

    def narrowed(node: Node) -> Node:
        if not isinstance(node, t.Implied) or not set(node.names) <= set(names):
            return node
        exists = FALSE if node.exists == FALSE else t.all_of([given, node.exists])
        return replace(node, condition=t.all_of([given, node.condition]), exists=exists)

    return t.rewrite(value, narrowed) if has_implied(value) else value


def spelt_out(target: Statement) -> Statement:
    """A shape of such a name as its definition, and `is defined` as existence and uniqueness."""
    match target:
        case t.Shape() if has_implied(target):
            return target.pointwise()
        case t.Defined(expr) if has_implied(expr) and all(exact for _, exact in side_conditions(expr)):
            needed = (_with_existence(s) for s, _ in side_conditions(expr))
            parts: list[Statement] = []
            for part in needed:
                parts.append(t.Implies(t.all_of(parts), part) if parts else part)
            # A bare implication would pass for the claim's own premise.
            return t.And((*parts, TRUE))
        case t.And() | t.Or() | t.Not() | t.Implies() | t.Iff() | t.ForAll():
            return target.map(lambda part: spelt_out(part) if isinstance(part, Statement) else part)
    return target


def _with_existence(condition: Statement) -> Statement:
    match condition:
        case t.Defined(t.Implied() as node):
            return _exactly_one(node)
        case t.Implies(premise, conclusion):
            return t.Implies(premise, _with_existence(conclusion))
    return condition


def _exactly_one(node: t.Implied) -> Statement:
    first, second = _copy(node), _copy(node, *_copy(node).values())
    some = t.Exists(tuple(first.values()), TRUE, t.substitute(node.condition, first))
    exists = TRUE if node.exists == TRUE else some if node.exists == FALSE else t.Implies(t.negate(node.exists), some)
    both = t.all_of(t.substitute(node.condition, copy) for copy in (first, second))
    same = t.all_of(t.Compare(first[var], "=", second[var]) for var in node.variables)
    return exists if node.unique else t.all_of([exists, t.ForAll((*first.values(), *second.values()), both, same)])


def _copy(node: t.Implied, *beside: Node) -> dict[Var, Var]:
    """A witness may show these names."""
    taken = {part.name for part in t.walk(node, *beside) if isinstance(part, Var | t.Call)}
    copies = {}
    for var in node.variables:
        copies[var] = Var(t.primed(var.name, taken), var.kind)
        taken.add(copies[var].name)
    return copies


def _liftable(node: Node, bound: frozenset[Var] = frozenset()) -> Iterator[t.Implied]:
    """Those that hold no bound variable and are not random, inner ones first."""
    for child in node.children if has_implied(node) else ():
        yield from _liftable(child, bound.union(t.bound_variables(node)))
    if isinstance(node, t.Implied) and bound.isdisjoint(t.free_variables(node)) and not t.is_random(node):
        yield node


def _passed_over(node: Node) -> Iterator[Node]:
    """The parts in which being undefined is not an error, but makes a statement false or leaves a value out."""
    if isinstance(node, t.Exists | t.Defined | t.Limit | t.Integral):
        yield node
    elif isinstance(node, t.ForAll | t.Shape):
        yield node.domain
    for child in (node.value,) if isinstance(node, t.Guarded) else node.children if has_implied(node) else ():
        yield from _passed_over(child)


def lifted(problem: Problem) -> Problem:
    opaque: set[Node] = set()
    while node := next(
        (n for s in (problem.target, *problem.assumptions) for n in _liftable(s) if n not in opaque), None
    ):
        statements = (problem.target, *problem.assumptions)
        same = [
            n
            for n in t.walk(*statements)
            if isinstance(n, t.Implied) and (n.variables, n.condition) == (node.variables, node.condition)
        ]
        is_sure = node.exists == TRUE and node.unique
        if not is_sure and not set(same).isdisjoint(t.walk(*(part for s in statements for part in _passed_over(s)))):
            opaque.update(same)
        else:
            problem = _with_variables(problem, node, same)
            opaque.update(same)
    return problem


def _with_variables(problem: Problem, node: t.Implied, same: list[t.Implied]) -> Problem:
    taken = {n.name for n in t.walk(problem.target, *problem.assumptions) if isinstance(n, Var | t.Call)}
    own: dict[Var, Var] = {}
    for var, name in zip(node.variables, node.names, strict=True):
        own[var] = Var(t.primed(name, taken), var.kind)
        taken.add(own[var].name)
    met, other = t.substitute(node.condition, own), _copy(node, *own.values())
    same_tuple = t.all_of(t.Compare(other[var], "=", own[var]) for var in node.variables)
    alone = TRUE if node.unique else t.ForAll(tuple(other.values()), t.substitute(node.condition, other), same_tuple)
    guard: Statement = TRUE
    assumed, provisos = [], []
    name = ", ".join(node.names)
    if node.exists == TRUE and node.unique:
        assumed = [met]
    elif _is_needed(problem, same):
        assumed = [met, alone]
        unshown = {"exists": node.exists != TRUE, "is unique": not node.unique}
        # An assumption on the name says that it has a value.
        is_assumed = _is_needed(replace(problem, target=TRUE), same)
        provisos = [rf"{name} \text{{ {what}}}" for what, is_open in unshown.items() if is_open and not is_assumed]
    else:
        assumed, guard = [t.Implies(node.exists, met)] * (node.exists != FALSE), t.all_of([met, alone])
    guards = [(guard, True)]
    # An assumption would exclude the points at which an argument is undefined, as b = 0 is for X(1/b).
    if needed := _of_arguments(node, problem.assumptions):
        for condition in reversed(needed):
            assumed = [t.Implies(condition, part) for part in t.conjuncts(t.all_of(assumed))]
        sure = [s for s, exact in side_conditions(node.condition) if exact and s in needed]
        guards += [(t.all_of(s for s in needed if s not in sure), False), (t.all_of(sure), True)]
    values: dict[Node, Expr] = {n: list(own.values())[n.position] for n in same}
    for test, exact in (pair for pair in guards if pair[0] != TRUE):
        values = {n: t.Guarded(value, test, exact) for n, value in values.items()}
    # A solution that is the only one at a point may not be so nearby, and then it has no derivative there.
    irregular = [FALSE] * any(n.moves and not n.unique for n in same)
    return replace(
        problem,
        assumptions=(*(t.substitute(s, values) for s in problem.assumptions), *t.conjuncts(t.all_of(assumed))),
        target=t.substitute(problem.target, values),
        regularity=(*problem.regularity, *irregular),
        provisos=tuple(dict.fromkeys((*problem.provisos, *provisos))),
    )


def _of_arguments(node: t.Implied, assumptions: tuple[Statement, ...]) -> list[Statement]:
    """The side conditions of its parts that hold no unknown, but for those that the other assumptions plainly give."""

    def found(part: Node, bound: frozenset[Var]) -> Iterator[Statement]:
        if isinstance(part, Expr) and bound.isdisjoint(t.free_variables(part)):
            yield from conditions(part)
        else:
            yield from (s for child in part.children for s in found(child, bound.union(t.bound_variables(part))))

    own = frozenset(node.variables)
    needed = dict.fromkeys(s for part in (node.exists, node.condition) for s in found(part, own))
    with suppress(TooLarge):
        plain = [s for s in assumptions if needed and not has_implied(s)]
        return list(filterfalse(region_of(plain).shows, needed))
    return list(needed)


def _is_needed(problem: Problem, same: list[t.Implied]) -> bool:
    """Whether, without the solution, an assumption is undefined or the claim is undefined or has a false premise."""
    parts, target = list(problem.assumptions), problem.target
    while isinstance(target, t.Implies):
        parts.append(target.premise)
        target = target.conclusion
    needed = {condition.statement for part in (*parts, target) for condition in side_conditions(part)}
    return any(t.Defined(node) in needed for node in same)
