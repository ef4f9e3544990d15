"""Puts a claim and its assumptions together."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from symbolic import tree as t
from symbolic.algebra.members import as_member
from symbolic.chance import sure_statement
from symbolic.domain import side_conditions
from symbolic.expand import choices, lifting, shapes
from symbolic.expand.errors import ExpansionError
from symbolic.expand.expander import Expander, Simplifier
from symbolic.expand.motion import Motion
from symbolic.expand.outcomes import of_unknown_laws, under_laws
from symbolic.scope import Scope
from symbolic.tree import Expr, Problem, Statement, Var


def expand_expression(expr: Expr, scope: Scope) -> Expr:
    return expander_for(scope)(expr)


def expand(statement: Statement, scope: Scope, before_derivative: Simplifier | None = None) -> Problem:
    expander = expander_for(scope, before_derivative)
    return under_laws(_assembled(statement, scope, expander), expander.moments)


def _assembled(statement: Statement, scope: Scope, expander: Expander) -> Problem:
    motion = expander.motion
    assumed = expander.assumed(scope.assumptions)
    equations = expander.assumed((e for system in scope.implicits for e in system.equations), as_ties=False)
    target = expander(statement)
    assumed += of_unknown_laws(expander.moments, target, *assumed, *equations)
    for rate in motion.rates.values():
        if rate.by:  # The equations that determine an unknown determine its derivatives too.
            expander.dependence.add_implicit(replace(rate.system, unknowns=(rate.var,)), motion.residuals[rate.system])
    expander.dependence.refuse_ties()
    expander.members.refuse_other_ranges(target)
    target = _named_apart(target, assumed, scope)
    for node in t.walk(target):
        if isinstance(node, t.Exists):
            _refuse_no_range(node, assumed)
    for whole in filter(shapes.shapes_in, (target, *assumed)):
        shapes.refuse_free_copies(whole)

    assumed, target = _with_premises_assumed(assumed, target, equations, motion)
    plain = [s for s in assumed if not shapes.shapes_in(s)]
    assumed = [
        _where_defined(shapes.with_domains(s, shapes.range_of_assumed(n, assumed, target), equations, expander))
        if shapes.shapes_in(s)
        else _where_defined(s)
        for n, s in enumerate(assumed)
    ]
    if isinstance(target, t.Shape) and motion.moving(target.var, *equations):
        shapes.refuse_pinned(target.var, assumed)
        return shapes.shape_along_solutions(target, assumed, equations, motion)
    target = _freed(lifting.spelt_out(shapes.with_domains(target, plain, equations, expander)), assumed + equations)
    target = choices.at_their_arguments(target, scope)
    return lifting.lifted(Problem((*assumed, *equations, *motion.equations()), target))


def expander_for(scope: Scope, before_derivative: Simplifier | None = None) -> Expander:
    expander = Expander(scope, before_derivative)
    for system in scope.implicits:
        equations = filter(shapes.is_equation, expander.assumed(system.equations, as_ties=False))
        expander.motion.determine(system, [t.Add((e.left, t.Neg(e.right))) for e in equations])  # type: ignore[attr-defined]
        expander.dependence.add_implicit(system, expander.motion.residuals[system])
    return expander


def _with_premises_assumed(
    assumed: list[Statement], target: Statement, equations: list[Statement], motion: Motion
) -> tuple[list[Statement], Statement]:
    """A premise about all outcomes, or about the whole path of an implicit function, is not about one point."""
    while _has_sure_premise(target) or (
        isinstance(target, t.Implies)
        and any(motion.moving(shape.var, *motion.rates) for shape in shapes.shapes_in(target.conclusion))
    ):
        if isinstance(target, t.Implies):
            premises = [sure_statement(part) or part for part in t.conjuncts(target.premise)]
            assumed, target = assumed + premises, target.conclusion
        else:
            target = _freed(target, assumed + equations)
    return assumed, target


def _has_sure_premise(target: Statement) -> bool:
    match target:
        case t.Implies(premise, conclusion) | t.ForAll(_, premise, conclusion):
            # An assumption excludes the points where it is undefined, and a premise does not.
            parts = [sure_statement(part) or part for part in t.conjuncts(premise)]
            is_plain = not shapes.shapes_in(premise) and not any(map(side_conditions, parts))
            return is_plain and (any(map(sure_statement, t.conjuncts(premise))) or _has_sure_premise(conclusion))
    return False


def _where_defined(assumption: Statement) -> Statement:
    """An assumed shape or `for all` is not about the values of its own variables at which it has no meaning."""
    if not isinstance(assumption, t.Shape | t.ForAll):
        return assumption
    own = set(t.bound_variables(assumption))
    needed = side_conditions(assumption.expr if isinstance(assumption, t.Shape) else assumption.body)
    plain = [
        condition
        for condition, exact in needed
        if exact
        and t.free_variables(condition) <= own
        and not any(isinstance(n, t.Call | t.Indexed) for n in t.walk(condition))
    ]
    return replace(assumption, domain=t.all_of([assumption.domain, *filter(t.free_variables, plain)]))


def _named_apart(target: Statement, assumed: Sequence[Statement], scope: Scope) -> Statement:
    """An assumption may be about a name that it does not show: a member of its family, or a parameter of its law."""
    families = [node for node in t.walk(*assumed) if isinstance(node, t.Indexed)]
    in_laws = set(scope.parts_used(*(var for var in t.variables_of(*assumed) if var in scope.laws)))
    hidden = {var for node in t.walk(target) for var in t.bound_variables(node)} - set(t.variables_of(*assumed))
    hidden = {var for var in hidden if var in in_laws or any(as_member(var, family) for family in families)}
    taken = (
        {node.name for node in t.walk(target, *assumed, *in_laws) if isinstance(node, Var | t.Call)} if hidden else ()
    )

    def apart(node: t.Node) -> t.Node:
        if not isinstance(node, t.ForAll | t.Exists) or hidden.isdisjoint(node.variables):
            return node
        _refuse_no_range(node, hidden)
        names = {var: Var(t.primed(var.name, taken), var.kind) for var in hidden.intersection(node.variables)}
        return node.map(lambda part: t.substitute(part, names))

    return t.rewrite(target, apart) if hidden else target


def _refuse_no_range(quantifier: t.ForAll | t.Exists, assumptions: Iterable[t.Node]) -> None:
    taken = {var.name for var in t.variables_of(*assumptions)}
    for var in quantifier.variables:
        if var.name in taken and var not in t.free_variables(quantifier.domain):
            word = "for all" if isinstance(quantifier, t.ForAll) else "exists"
            raise ExpansionError(
                f"`{word} {var.name}` may range over what the assumptions allow, or over all numbers; give its range"
            )


def _freed(target: Statement, assumptions: Sequence[Statement]) -> Statement:
    """A claim is about all values already, so an outer `for all` only adds a premise."""
    if not isinstance(target, t.ForAll):
        return target
    _refuse_no_range(target, assumptions)
    assumed = {var.name for var in t.variables_of(*assumptions)}
    # A witness shows these names, so they are primed; and none may be one that the problem has anywhere.
    taken = {node.name for node in t.walk(target, *assumptions) if isinstance(node, Var | t.Call)}
    renamed: dict[Var, Expr] = {}
    for var in target.variables:
        if var.name in assumed:
            taken.add(name := t.primed(var.name, taken))
            renamed[var] = Var(name, var.kind)
    domain, body = t.substitute(target.domain, renamed), t.substitute(target.body, renamed)
    body = _freed(body, [*assumptions, domain])
    return body if domain == t.TRUE else t.Implies(domain, body)
