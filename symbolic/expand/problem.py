"""Puts a claim and its assumptions together, and says over which values each shape and `for all` ranges."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from symbolic import tree as t
from symbolic.chance import is_random
from symbolic.domain import consequences, side_conditions
from symbolic.expand.errors import ExpansionError
from symbolic.expand.expander import Expander, Simplifier
from symbolic.expand.motion import Motion
from symbolic.scope import Scope
from symbolic.tree import Expr, Problem, Statement, Var


def expand_expression(expr: Expr, scope: Scope) -> Expr:
    return expander_for(scope)(expr)


def expand(statement: Statement, scope: Scope, before_derivative: Simplifier | None = None) -> Problem:
    expander = expander_for(scope, before_derivative)
    motion = expander.motion
    assumed = expander.statements(scope.assumptions)
    equations = expander.statements(equation for system in scope.implicits for equation in system.equations)
    expander.differentiated_in.clear()
    target = expander(statement)
    _refuse_ties(expander.differentiated_in, assumed)
    for node in t.walk(target):
        if isinstance(node, t.Exists):
            _refuse_no_range(node, assumed)

    while isinstance(target, t.Implies) and _belongs_with_assumptions(target, motion):
        assumed, target = assumed + t.conjuncts(target.premise), target.conclusion
    plain = [s for s in assumed if not _shapes(s)]
    assumed = [_where_defined(_with_domains(s, plain, equations, expander)) for s in assumed]
    if isinstance(target, t.Shape) and motion.moving(target.var, *equations):
        _refuse_ties([target.var], assumed)
        return _shape_along_solutions(target, assumed, equations, motion)
    target = _freed(_with_domains(target, plain, equations, expander), assumed + equations)
    differentiated, regular = motion.equations()
    return Problem((*assumed, *equations, *differentiated), target, (*regular, *motion.existence(target)))


def expander_for(scope: Scope, before_derivative: Simplifier | None = None) -> Expander:
    expander = Expander(scope, before_derivative)
    for system in scope.implicits:
        equations = expander.statements(system.equations)
        expander.motion.residuals[system] = [t.Add((e.left, t.Neg(e.right))) for e in equations if _is_equation(e)]  # type: ignore[attr-defined]
    return expander


def _is_equation(statement: Statement) -> bool:
    return isinstance(statement, t.Compare) and statement.op == "="


def _shapes(statement: Statement) -> list[t.Shape]:
    return [node for node in t.walk(statement) if isinstance(node, t.Shape)]


def _belongs_with_assumptions(target: t.Implies, motion: Motion) -> bool:
    """A premise about all outcomes, or about the whole path of an implicit function, is not about one point."""
    if is_random(target.premise) and not is_random(target.conclusion):
        return True
    return any(motion.moving(shape.var, *motion.rates) for shape in _shapes(target.conclusion))


def _refuse_ties(varied: Iterable[Var], statements: Iterable[Statement]) -> None:
    for var in varied:
        for equation in filter(_is_equation, statements):
            others = [other.name for other in t.variables_of(equation) if other != var]
            if others and var in t.free_variables(equation):
                raise ExpansionError(
                    f"an equation ties {var.name} to {others[0]}, so {var.name} cannot vary alone; "
                    "say what moves with it by `let` or `implicit`"
                )


def _with_domains(
    node: Statement, known: Sequence[Statement], equations: list[Statement], expander: Expander
) -> Statement:
    """Gives each shape the assumptions and the premises around it that restrict its variable."""

    def inside(part: Statement, *more: Statement) -> Statement:
        added = [s for statement in more for s in t.conjuncts(statement) if not _shapes(s)]
        rebound = set(t.bound_variables(node))
        return _with_domains(part, [s for s in known if not rebound & t.free_variables(s)] + added, equations, expander)

    match node:
        case t.Shape(var):
            expander.families.refuse_varying([var], node.expr, *known)
            if expander.motion.moving(var, *equations):
                raise ExpansionError(
                    f"an implicit function moves with {var.name}, so this shape must be a claim of its own; "
                    "here, state it with derivatives"
                )
            _refuse_ties([var], [*known, *equations])
            return replace(node, domain=t.all_of([node.domain, *(s for s in known if var in t.free_variables(s))]))
        case t.Implies(premise, conclusion):
            return t.Implies(inside(premise), inside(conclusion, premise))
        case t.ForAll(_, domain, body) | t.Exists(_, domain, body):
            return replace(node, body=inside(body, domain))
        case t.And() | t.Or() | t.Not() | t.Iff():
            return node.map(inside)
    return node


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


def _refuse_no_range(quantifier: t.ForAll | t.Exists, assumptions: Sequence[Statement]) -> None:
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
    taken = {var.name for var in t.variables_of(*assumptions)}
    _refuse_no_range(target, assumptions)
    renamed = {var: t.fresh(var, target, *assumptions) for var in target.variables if var.name in taken}
    domain, body = t.substitute(target.domain, renamed), t.substitute(target.body, renamed)
    body = _freed(body, [*assumptions, domain])
    return body if domain == t.TRUE else t.Implies(domain, body)


def _shape_along_solutions(
    shape: t.Shape, assumed: list[Statement], equations: list[Statement], motion: Motion
) -> Problem:
    """The shape must hold across any solutions at two or three points, which is enough for each solution path.

    Those points could lie on different paths, so a witness must also have the wrong slope at an interior point.
    """
    var, monotone = shape.var, shape.shape in ("increasing", "decreasing")
    slope = motion.differentiated(shape.expr, [var] * (1 if monotone else 2))
    differentiated, regular = motion.equations()
    everything = [*assumed, *equations, *differentiated]
    moving = [var, *motion.moving(var, shape.expr, *everything)]
    on_path = [s for s in assumed if t.free_variables(s) & set(moving)]
    uses_rates = any(motion.rates[other].by for other in motion.moving(var, shape.expr, *on_path))
    repeated = on_path + equations + (differentiated if uses_rates else [])

    points: list[dict[Var, Expr]] = [{}]
    for n in range(2, 3 if monotone else 4):
        points.append({other: Var(f"{{{other.name}}}^{{({n})}}", other.kind) for other in moving})
    stand_in = t.Call("f", (var,), (0,), (var.name,))
    pattern = replace(shape, expr=stand_in, domain=t.TRUE).pointwise()
    values: dict[Expr, Expr] = {}
    for x, point in zip(pattern.variables, points, strict=True):
        values[replace(stand_in, args=(x,))] = t.substitute(shape.expr, point)
        values[x] = t.substitute(var, point)
    elsewhere = [t.substitute(s, point) for point in points[1:] for s in repeated]
    target = t.Implies(t.substitute(pattern.domain, values), t.substitute(pattern.body, values))
    for premise in reversed([part for statement in elsewhere for part in consequences(statement)]):
        target = t.Implies(premise, target)

    wrong_way = t.compare(slope, "<" if shape.shape in ("increasing", "convex") else ">")
    interior = [_strictly(s) for s in on_path] if var.kind == "real" else [t.FALSE]
    return Problem(tuple(everything), target, (*regular, t.Or((target, t.all_of([wrong_way, *interior])))))


def _strictly(statement: Statement) -> Statement:
    match statement:
        case t.Compare(left, op, right) if op != "=":
            return t.Compare(left, "<" if op == "<=" else ">" if op == ">=" else op, right)
    return t.FALSE
