"""Over which values a shape ranges: those that the assumptions and premises around it allow its variable."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symbolic import tree as t
from symbolic.chance import is_random, surely
from symbolic.domain import consequences, plainly_true
from symbolic.expand.errors import ExpansionError
from symbolic.expand.expander import Expander
from symbolic.expand.motion import Motion
from symbolic.tree import Expr, Node, Problem, Statement, Var


def shapes_in(statement: Statement) -> list[t.Shape]:
    return [node for node in t.walk(statement) if isinstance(node, t.Shape)]


def is_equation(statement: Statement) -> bool:
    return isinstance(statement, t.Compare) and statement.op == "="


def with_domains(
    node: Statement, known: Sequence[Statement], equations: list[Statement], expander: Expander
) -> Statement:
    """`equations` are those of the implicit functions."""

    def inside(part: Statement, *more: Statement) -> Statement:
        added = [s for statement in more for s in t.conjuncts(statement) if not shapes_in(s)]
        rebound = {var.name for var in t.bound_variables(node)}
        kept = [s for s in known if rebound.isdisjoint(var.name for var in t.free_variables(s))]
        return with_domains(part, kept + added, equations, expander)

    match node:
        case t.Shape(var):
            expander.families.refuse_varying([var], node.expr, *known)
            if expander.motion.moving(var, *equations):
                raise ExpansionError(
                    f"an implicit function moves with {var.name}, so this shape must be a claim of its own; "
                    "here, state it with derivatives"
                )
            refuse_pinned(var, [*known, *equations])
            bounds = [surely(s) if is_random(s) else s for s in known if var in t.free_variables(s)]
            return replace(node, domain=t.all_of([node.domain, *bounds]))
        case t.Implies(premise, conclusion):
            return t.Implies(inside(premise), inside(conclusion, premise))
        case t.ForAll(_, domain, body) | t.Exists(_, domain, body):
            return replace(node, domain=inside(domain), body=inside(body, domain))
        case t.And() | t.Or() | t.Not() | t.Iff():
            return node.map(inside)
    return node


def refuse_pinned(var: Var, statements: Sequence[Statement]) -> None:
    for equation in filter(is_equation, statements):
        if var in t.free_variables(equation):
            others = [other.name for other in t.variables_of(equation) if other != var]
            cause = f"ties {var.name} to {others[0]}" if others else f"pins {var.name}"
            raise ExpansionError(
                f"an equation {cause}, so a shape in {var.name} has no range; "
                f"give it one, as in `… in {var.name} for all {var.name} > 0`, or say what moves by `let` or `implicit`"
            )


def refuse_free_copies(node: Statement, claimed: bool = True) -> None:
    """`f is increasing in q ⟹ q > 5` may speak of all q, or of f at q. Only a premise may give the shape its range."""
    parts = [child for child in node.children if isinstance(child, Statement)]
    for part in parts:
        refuse_free_copies(
            part, claimed and isinstance(node, t.And | t.ForAll | t.Implies) and not _is_premise(part, node)
        )
    if isinstance(node, t.ForAll | t.Exists | t.Shape) or (claimed and isinstance(node, t.And)):
        return
    for part in parts[:1] if isinstance(node, t.Implies) else parts:
        for var in _shape_variables(part):
            if any(var in t.free_variables(other) for other in parts if other is not part):
                raise ExpansionError(
                    f"a shape is about all values of {var.name}, but {var.name} also stands free beside it; "
                    "write a derivative for the shape at one point, or rename the other"
                )


def _is_premise(part: Statement, node: Statement) -> bool:
    return isinstance(node, t.Implies) and part is node.premise


def _shape_variables(node: Node) -> Iterator[Var]:
    """Of the shapes in it, but for those that a quantifier there gives a range of their own."""
    if isinstance(node, t.Shape):
        yield node.var
    elif isinstance(node, Statement):
        yield from (
            var for part in node.children for var in _shape_variables(part) if var not in t.bound_variables(node)
        )


def range_of_assumed(position: int, assumed: Sequence[Statement], target: Statement) -> list[Statement]:
    """The other assumptions that bound an assumed shape. An equation is about one point, and never does."""
    known = [(n, s) for n, s in enumerate(assumed) if not shapes_in(s) and not is_equation(s)]
    for shape in shapes_in(assumed[position]) if set(_shape_variables(assumed[position])) else ():
        own = [node for node in t.walk(shape.expr) if isinstance(node, t.Call)]
        functions, places = {call.name for call in own}, {arg for call in own for arg in call.args}
        calls = (node for node in t.walk(target, *assumed) if isinstance(node, t.Call) and node.name in functions)
        elsewhere = [arg for call in calls for arg in call.args if arg not in places]
        for n, bound in known if elsewhere else ():
            if shape.var in t.free_variables(bound) and _may_be_about_a_point(
                bound, shape.var, elsewhere, assumed, n > position
            ):
                name = shape.var.name
                raise ExpansionError(
                    f"another assumption on {name} may be the range of the assumed shape, or be about one point; "
                    f"give the shape its own range, as in `… in {name} for all {name} > 0`"
                )
    return [s for _, s in known]


def _may_be_about_a_point(
    bound: Statement, var: Var, elsewhere: list[Expr], assumed: Sequence[Statement], is_later: bool
) -> bool:
    """Whether it relates the variable to another argument of the function, or comes later and may leave one out."""
    if (t.free_variables(bound) - {var}) & set(t.variables_of(*elsewhere)):
        return True
    if any(isinstance(node, t.Call) for node in t.walk(bound)):
        return True
    there = (t.substitute(bound, {var: arg}) for arg in elsewhere)
    return is_later and not all(s in assumed or plainly_true(s) for s in there)


def shape_along_solutions(
    shape: t.Shape, assumed: list[Statement], equations: list[Statement], motion: Motion
) -> Problem:
    """The shape must hold across any solutions at two or three points, which is enough for each solution path.

    Those points could lie on different paths, so a witness must also have the wrong slope at an interior point.
    """
    var, monotone = shape.var, shape.shape in ("increasing", "decreasing")
    slope = motion.differentiated(shape.expr, [var] * (1 if monotone else 2))
    differentiated = motion.equations()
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
    return Problem(tuple(everything), target, (t.Or((target, t.all_of([wrong_way, *interior]))),))


def _strictly(statement: Statement) -> Statement:
    match statement:
        case t.Compare(left, op, right) if op != "=":
            return t.Compare(left, "<" if op == "<=" else ">" if op == ">=" else op, right)
    return t.FALSE
