"""What a name stands for: a bound value, a definition, a member of a family, or something that follows other names."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache

from numeric.literal import methods
from numeric.literal.environment import By, Environment, Implicit, Point, Scope, value
from numeric.literal.reals import Real, Undefined, Unsure, whole
from symbolic import tree as t

_DATES = ("t", r"\tau")
_SUBSCRIPTED = re.compile(r"(.+?)_(?:\{(.+?)\}|(\\[a-zA-Z]+|\w))(.*)")
# Further than this from its known value, a root might lie on another branch.
_SAME_BRANCH = 0.1


@value.register
def _name(var: t.Var, env: Environment) -> Real:
    if binding := env.bound.get(var.name):
        return env.noted(binding.value)
    if (definition := env.scope.definitions.get(var.name)) and not definition.parameters:
        return value(definition.body, env.in_definition())
    if env.bound or env.indices:
        for following in (_by_subscript, _by_implicit_equations, _by_assumed_equation):
            if (number := following(var, env)) is not None:
                return number
    return env.noted(_at_the_point(var, env))


def _at_the_point(var: t.Var, env: Environment) -> Real:
    point = env.point
    if var.kind != "random":
        if var.name not in point.values:
            point.values[var.name] = point.draw(var)
        return point.values[var.name]
    if env.outcome is None:
        raise Unsure(f"{var.name} is random")
    if var.name not in point.columns:
        point.columns[var.name] = [point.draw(var) for _ in point.probabilities]
    return point.columns[var.name][env.outcome]


def _member(stem: str, labels: Sequence[str], suffix: str, kind: t.Kind) -> t.Var:
    """x_{1,11} is not x_{11,1}."""
    label = ("," if "," not in labels and any(re.fullmatch(r"-?\d\d+", x) for x in labels) else "").join(labels)
    return t.Var(f"{stem}_{label if len(label) == 1 else '{' + label + '}'}{suffix}", kind)


def _label(index: Real) -> str:
    if (number := whole(index)) is None:
        raise Unsure("an index that is no integer")
    return str(number)


@value.register
def _indexed(node: t.Indexed, env: Environment) -> Real:
    return value(_member_at(node, env), env)


def _member_at(node: t.Indexed, env: Environment) -> t.Var:
    inner = env.in_subscript()
    labels = [part if isinstance(part, str) else _label(value(part, inner)) for part in node.subscript]
    return _member(node.stem, labels, node.suffix, node.kind)


@cache
def _split(name: str) -> tuple[str, tuple[str, ...], str]:
    found = _SUBSCRIPTED.fullmatch(name)
    return (found[1], tuple(re.findall(r"\\[a-zA-Z]+|\S", found[2] or found[3])), found[4]) if found else (name, (), "")


def _by_subscript(var: t.Var, env: Environment) -> Real | None:
    """`c_t` is a member under a sum over t, and a path through its value where the date t moves."""
    stem, letters, suffix = _split(var.name)
    held = {x: binding for x in letters if (binding := env.bound.get(x) or env.indices.get(x))}
    if not held or var.name not in env.scope.labels:
        return None
    if all(binding.by is By.INDEX for binding in held.values()) and not {"+", "-"} & set(letters):
        labels = [_label(held[x].value) if x in held else x for x in letters]
        return value(_member(stem, labels, suffix, var.kind), env)
    if len(letters) == 1 and letters[0] in _DATES and held[letters[0]].by is By.MOVED:
        elapsed = held[letters[0]].value - _at_the_point(t.Var(letters[0]), env)
        return _at_the_point(var, env) * (1 + elapsed / (2 + elapsed**2))
    raise Unsure(f"the subscript of {var.name} may be a label or an index")


def _by_implicit_equations(var: t.Var, env: Environment) -> Real | None:
    for system in env.scope.implicits:
        if var in system.unknowns:
            solution = _solution(system, env.without(By.INDEX))[system.unknowns.index(var)]
            if abs(solution - _at_the_point(var, env)) > _SAME_BRANCH:
                raise Unsure(f"{var.name} is known only near the point")
            return solution
    return None


def _solution(system: Implicit, env: Environment) -> list[Real]:
    def residuals(numbers: list[Real]) -> list[Real]:
        inner = env
        for unknown, number in zip(system.unknowns, numbers, strict=True):
            inner = inner.binding(unknown.name, number, By.QUANTIFIER)
        return [value(e.left, inner) - value(e.right, inner) for e in _equations(system.equations)]

    try:
        return methods.zero(residuals, [_at_the_point(unknown, env) for unknown in system.unknowns])
    except Undefined:
        raise Unsure("the search for a root left the domain") from None


def _equations(statements: Sequence[t.Statement]) -> Iterator[t.Compare]:
    for part in (part for statement in statements for part in t.conjuncts(statement)):
        for link in part.links if isinstance(part, t.Chain) else (part,):
            if isinstance(link, t.Compare) and link.op == "=":
                yield link


def _by_assumed_equation(var: t.Var, env: Environment) -> Real | None:
    """After `assume p = a - q`, a reader takes p to move with q."""
    for equation in _equations(env.scope.assumptions):
        if equation.left == var and not isinstance(equation.right, t.Num):
            inner = env.without(By.INDEX, By.QUANTIFIER)
            if inner.bound.keys() & free_names(equation.right, env.scope):
                return value(equation.right, inner.binding(var.name, _at_the_point(var, env), By.MOVED))
    return None


def settle(env: Environment) -> None:
    for equation in _equations(env.scope.assumptions):
        if isinstance(var := equation.left, t.Var) and var.kind == "real" and var.name not in env.scope.definitions:
            env.point.values[var.name] = value(equation.right, env)
    for system in env.scope.implicits:
        env.point.values.update(zip((var.name for var in system.unknowns), _solution(system, env), strict=True))


@value.register
def _call(call: t.Call, env: Environment) -> Real:
    count = getattr(call, "index_count", 0)
    args = [value(arg, env.in_subscript() if n < count else env) for n, arg in enumerate(call.args)]
    if definition := env.scope.definitions.get(call.name):
        inner = env.in_definition(definition.parameters)
    elif definition := env.point.functions.get(call.name):
        inner = Environment(Point(), env.scope, env.tally, probing=env.probing)
    else:
        raise Unsure(f"{call.name} has no instance")
    for parameter, arg in zip(definition.parameters, args, strict=True):
        inner = inner.binding(parameter.name, arg, By.PARAMETER)
    by = [var for var, order in zip(definition.parameters, call.orders, strict=True) for _ in range(order)]
    try:
        return differentiated(definition.body, by, inner)
    except Undefined:
        if call.name in env.scope.definitions:
            raise
        raise Unsure(f"the instance of {call.name} does not reach this far") from None


@value.register
def _varied_member(var: t.VariedMember, env: Environment) -> Real:
    return value(var.member, env)


def named(var: t.Var, env: Environment) -> t.Var:
    """The plain name of a member that is varied."""
    return _member_at(var.member, env) if isinstance(var, t.VariedMember) else var


def differentiated(body: t.Expr, variables: Sequence[t.Var], env: Environment) -> Real:
    if not variables:
        return value(body, env)
    *rest, var = variables
    if var.kind == "random" or var.name in env.scope.definitions.keys() - env.bound.keys():
        raise Unsure(f"{var.name} cannot be varied")
    # An index goes on reaching only as far as its sum does.
    by = By.INDEX if var.name in env.bound and env.bound[var.name].by is By.INDEX else By.MOVED
    if by is By.INDEX and var.name in (name for used in _used(body, env.scope) for name in used):
        raise Unsure(f"{var.name} is both an index and a variable of a definition")
    here, beside = value(var, env), env._replace(probing=True)

    def at(x: Real) -> Real:
        return differentiated(body, rest, (env if x == here else beside).binding(var.name, x, by))

    return methods.derivative(at, here)


def _used(node: t.Node, scope: Scope) -> Iterator[set[str]]:
    for part in t.walk(node):
        if isinstance(part, t.Var | t.Call) and (definition := scope.definitions.get(part.name)):
            yield free_names(definition.body, scope) - {var.name for var in definition.parameters}


def free_names(node: t.Node, scope: Scope) -> set[str]:
    """Seen through definitions."""
    if isinstance(node, t.Var | t.Call) and (definition := scope.definitions.get(node.name)):
        own = free_names(definition.body, scope) - {var.name for var in definition.parameters}
    else:
        own = {node.name} if isinstance(node, t.Var) else set()
    inside = own.union(*(free_names(child, scope) for child in node.children))
    if isinstance(node, t.Shape) or not (bound := t.bound_variables(node)):
        return inside
    ends = [getattr(node, name) for name in ("lower", "upper", "point") if hasattr(node, name)]
    ends += getattr(node, "values", ())
    return (inside - {var.name for var in bound}).union(*(free_names(end, scope) for end in ends))


def is_random(node: t.Node, scope: Scope, hidden: frozenset[str] = frozenset()) -> bool:
    """Whether it varies with the outcome. A moment does not, nor an implication with a sure conclusion."""
    match node:
        case t.Moment():
            return False
        case t.Implies(_, conclusion) | t.ForAll(_, _, conclusion):
            return is_random(conclusion, scope, hidden)
        case t.Iff(left, right):
            return is_random(left, scope, hidden) and is_random(right, scope, hidden)
        case t.Var(name) | t.Call(name) if definition := scope.definitions.get(name):
            if is_random(definition.body, scope, hidden | {var.name for var in definition.parameters}):
                return True
        case t.Var(name, "random"):
            return name not in hidden
        case t.Indexed(kind="random"):
            return True
    return any(is_random(child, scope, hidden) for child in node.children)
