"""Expressions that vary a name: sums, products, integrals, limits, derivatives, bars and moments."""

from __future__ import annotations

from numeric.literal import methods
from numeric.literal.environment import By, Environment, value
from numeric.literal.expressions import product
from numeric.literal.names import differentiated, named
from numeric.literal.reals import Real, Undefined, Unsure, mp, total, whole
from symbolic import tree as t


def _bound(node: t.Expr, env: Environment) -> int:
    if mp.isinf(x := value(node, env)):
        raise Unsure("an infinite range")
    if (number := whole(x)) is None:
        raise Undefined
    return number


@value.register
def _sum_or_product(node: t.Sum | t.Product, env: Environment) -> Real:
    def term(index: int, inner: Environment = env) -> Real:
        return value(node.body, inner.binding(node.var.name, mp.mpf(index), By.INDEX))

    if isinstance(node, t.Sum) and node.upper == t.INFINITY:
        return methods.series(lambda index: term(index, env._replace(probing=True)), _bound(node.lower, env))
    terms = [term(index) for index in range(_bound(node.lower, env), _bound(node.upper, env) + 1)]
    return total(terms) if isinstance(node, t.Sum) else product(terms, env)


def _as_function(node: t.Integral | t.Limit, env: Environment) -> methods.Function:
    inner = env._replace(probing=True)
    return lambda x: value(node.body, inner.binding(named(node.var, env).name, x, By.MOVED))


@value.register
def _integral(node: t.Integral, env: Environment) -> Real:
    lower, upper, pieces = value(node.lower, env), value(node.upper, env), env.tally.pieces
    return env.noted(methods.integral(_as_function(node, env), lower, upper, lambda: env.tally.pieces == pieces))


@value.register
def _limit(node: t.Limit, env: Environment) -> Real:
    point, pieces = value(node.point, env), env.tally.pieces
    result = methods.limit(_as_function(node, env), point, node.side, node.var.kind == "integer")
    if env.probing and env.tally.pieces > pieces:
        raise Unsure("two methods step around one break")
    return result


@value.register
def _derivative(node: t.Derivative, env: Environment) -> Real:
    """Implicit functions move, unless it is a partial derivative in one, or in an argument of a function of them."""
    unknowns = [var for system in env.scope.implicits for var in system.unknowns if var.name not in env.bound]
    in_unknown = any(var in unknowns for var in node.variables)
    if unknowns and (isinstance(node.body, t.Derivative) if node.partial else in_unknown):
        raise Unsure("it is unclear which implicit functions move")
    if node.partial and isinstance(node.body, t.Call) and set(node.variables) <= set(node.body.args):
        held = [var for var in unknowns if var in node.body.args]
    else:
        held = [var for var in unknowns if var in node.variables]
    if held and len(held) < len(unknowns):
        raise Unsure("it is unclear which implicit functions move")
    for var, number in [(var, value(var, env)) for var in held]:
        env = env.binding(var.name, number, By.MOVED)
    return differentiated(node.body, [named(var, env) for var in node.variables], env)


@value.register
def _bar(node: t.At, env: Environment) -> Real:
    if any(var.kind == "random" for var in node.variables):
        raise Unsure("a bar on a random variable")
    for var, number in zip(
        [named(var, env) for var in node.variables], [value(given, env) for given in node.values], strict=True
    ):
        env = env.binding(var.name, number, By.PARAMETER)
    return value(node.body, env)


@value.register
def _moment(node: t.Moment, env: Environment) -> Real:
    """It averages over the random variables themselves, whatever binds their names around it."""
    point = env.point
    if not point.probabilities or any(var.kind == "random" and var.name in env.parameters for var in _names(node)):
        raise Unsure("no probability space, or a parameter that is averaged over")
    random = {var.name for d in env.scope.definitions.values() for var in d.parameters if var.kind == "random"}
    inner = env._replace(bound={name: binding for name, binding in env.bound.items() if name not in random})

    def mean(column: list[Real]) -> Real:
        return total([x * p for x, p in zip(column, point.probabilities, strict=True)])

    outcomes = [inner._replace(outcome=n) for n in range(len(point.probabilities))]
    columns = [[value(arg, outcome) for outcome in outcomes] for arg in node.args]
    if node.operator == "E":
        return mean(columns[0])
    first, last = columns[0], columns[-1]
    return total([mean([x * y for x, y in zip(first, last, strict=True)]), -mean(first) * mean(last)])


def _names(node: t.Node) -> list[t.Var]:
    return [part for part in t.walk(node) if isinstance(part, t.Var)]
