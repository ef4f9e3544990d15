"""Comparisons and logic, and quantifiers and shapes by sampling."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import pairwise, product

from numeric.literal.environment import By, Environment, holds, value
from numeric.literal.names import free_names, is_random
from numeric.literal.reals import CLEAR, Real, Undefined, Unsure, is_matrix, mp, order, real, size, whole
from symbolic import tree as t

_RELATIONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
# The first few serve where several variables are sampled together.
_GRID = [real(Fraction(x)) for x in "1 0 -1 2 1/2 7 -9 3 -2 -1/2 3/2 1/10 -1/10 5/2 -3 4 60 -60".split()]  # noqa: SIM905
_SHORT_GRID = 8
_NEARBY = real(Fraction(1, 100))


def surely(statement: t.Statement, env: Environment) -> bool:
    """At every outcome."""
    if not is_random(statement, env.scope):
        return holds(statement, env._replace(outcome=None))
    if not env.point.probabilities:
        raise Unsure("no probability space")
    return all(_each(partial(holds, statement, env._replace(outcome=n)) for n in range(len(env.point.probabilities))))


def _each(parts: Iterable[Callable[[], bool]]) -> list[bool]:
    """Any undefined part undefines the whole, so one that is unsure leaves the whole unsure."""
    found, doubt = [], None
    for part in parts:
        try:
            found.append(part())
        except Unsure as error:
            doubt = error
    if doubt:
        raise doubt
    return found


@holds.register
def _truth(node: t.Truth, env: Environment) -> bool:
    return node.value


@holds.register
def _compare(node: t.Compare, env: Environment) -> bool:
    extremes = env.tally.extremes
    left, right = value(node.left, env), value(node.right, env)
    if is_matrix(left) or is_matrix(right):
        if (
            node.op not in ("=", "!=")
            or len({(getattr(x, "rows", 0), getattr(x, "cols", 0)) for x in (left, right)}) > 1
        ):
            raise Unsure("matrices have no order")
        left, right = size(left - right), mp.zero
    sign = order(left, right)
    if not sign and (env.tally.extremes > extremes or (left != right and env.probing)):
        raise Unsure("a tie that may be none")
    return _RELATIONS[node.op](sign, 0)


@holds.register
def _chain(node: t.Chain, env: Environment) -> bool:
    return holds(t.And(node.links), env)


@holds.register
def _approx(node: t.Approx, env: Environment) -> bool:
    return order(abs(value(node.expr, env) - real(node.value)), mp.mpf(10) ** -node.places / 2) <= 0


@holds.register
def _is_integer(node: t.IsInteger, env: Environment) -> bool:
    return whole(value(node.expr, env)) is not None


@holds.register
def _defined(node: t.Defined, env: Environment) -> bool:
    try:
        value(node.expr, env)
    except Undefined:
        return False
    return True


@holds.register
def _not(node: t.Not, env: Environment) -> bool:
    return not holds(node.arg, env)


@holds.register
def _and_or(node: t.And | t.Or, env: Environment) -> bool:
    return (all if isinstance(node, t.And) else any)(_each(partial(holds, arg, env) for arg in node.args))


@holds.register
def _iff(node: t.Iff, env: Environment) -> bool:
    read = holds if is_random(node, env.scope) else surely
    left, right = _each(partial(read, side, env) for side in (node.left, node.right))
    return left == right


@holds.register
def _implies(node: t.Implies, env: Environment) -> bool:
    """A random conclusion is read outcome by outcome. Any other needs its premise at every outcome."""
    met = (holds if is_random(node.conclusion, env.scope) else surely)(node.premise, env)
    return not met or holds(node.conclusion, env.given(node.premise))


def _samples(var: t.Var, env: Environment, grid: Sequence[Real]) -> list[Real]:
    if var.kind == "random":
        raise Unsure("a random variable cannot be sampled")
    numbers = dict.fromkeys([*env.point.hints, *grid])
    return [x for x in numbers if var.kind == "real" or mp.isint(x)]


def _instances(node: t.ForAll | t.Exists | t.ExistsUnique, env: Environment) -> Iterator[Environment]:
    grid = _GRID if len(node.variables) == 1 else _GRID[:_SHORT_GRID]
    for numbers in product(*(_samples(var, env, grid) for var in node.variables)):
        inner = env
        for var, number in zip(node.variables, numbers, strict=True):
            inner = inner.binding(var.name, number, By.QUANTIFIER)
        yield inner


def _on_samples(env: Environment) -> bool:
    if not env.trust_samples:
        raise Unsure("it held on every sample")
    return True


@holds.register
def _for_all(node: t.ForAll, env: Environment) -> bool:
    """One instance that is false refutes it. An assumed one says nothing of values at which it has no meaning."""
    tried = 0
    trouble: Exception | None = None
    for inner in _instances(node, env):
        try:
            if _in_range(node.domain, node.body, inner):
                if not holds(node.body, inner.given(node.domain)):
                    return False
                tried += 1
        except Unsure as error:
            trouble = trouble or error
        except Undefined as error:
            trouble = Unsure("assumed, but undefined") if env.assumed else error
    if trouble or not tried:
        raise trouble or Unsure("no sample is in range")
    return _on_samples(env)


def _in_range(domain: t.Statement, body: t.Statement, env: Environment) -> bool:
    try:
        return (holds if is_random(body, env.scope) else surely)(domain, env)
    except Undefined:
        return False


@holds.register
def _exists(node: t.Exists | t.ExistsUnique, env: Environment) -> bool:
    """One instance shows that there is one, and a second that it is not the only one."""
    found, unique = 0, isinstance(node, t.ExistsUnique)
    for inner in () if is_random(t.And((node.domain, node.body)), env.scope) else _instances(node, env):
        with suppress(Undefined, Unsure):
            found += holds(node.domain, inner) and holds(node.body, inner.given(node.domain))
        if found > unique:
            return not unique
    raise Unsure("too few samples are instances")


def _restrictions(node: t.Shape, env: Environment) -> list[tuple[t.Statement, Environment]]:
    """What bounds a shape's variable. An equation does not, since every shape holds on a single point.

    An assumed shape is bounded only by what speaks of its variable alone.
    """
    name, outermost = node.var.name, Environment.at(env.point, env.scope, trust_samples=True)
    found = []
    for fact, where in (*((fact, outermost) for fact in env.scope.assumptions), *env.premises, (node.domain, env)):
        for part in t.conjuncts(fact) if where.bound.get(name) is env.bound.get(name) else ():
            names = free_names(part, env.scope)
            ignored = any(isinstance(n, t.Shape) for n in t.walk(part)) or getattr(part, "op", "") == "="
            if name in names and not ignored and (len(names) == 1 or not env.assumed):
                found.append((part, where))
    return found


@holds.register
def _shape(node: t.Shape, env: Environment) -> bool:
    if isinstance(node.var, t.VariedMember):
        raise Unsure("the range of one member of a family")
    var, restrictions = node.var, _restrictions(node, env)
    here = value(var, env)
    graph = []
    trouble: Exception | None = None
    for x in sorted(_samples(var, env, [*_GRID, here - _NEARBY, here, here + _NEARBY])):
        try:
            if all(_in_range(fact, t.TRUE, where.binding(var.name, x, By.MOVED)) for fact, where in restrictions):
                graph.append((x, value(node.expr, env.binding(var.name, x, By.MOVED))))
        except Unsure as error:
            trouble = trouble or error
        except Undefined as error:
            trouble = Unsure("assumed, but undefined") if env.assumed else error
    if any(is_matrix(y) for _, y in graph):
        raise Unsure("matrices have no order")
    if node.shape in ("convex", "concave"):
        graph = [(x, (y - before) / (x - left)) for (left, before), (x, y) in pairwise(graph) if x - left > CLEAR]
    direction = 1 if node.shape in ("increasing", "convex") else -1
    signs = [direction * order(y, before) for (left, before), (x, y) in pairwise(graph) if x - left > CLEAR]
    if -1 in signs or (node.strict and 0 in signs and not env.tally.extremes):
        return False
    if trouble or not signs or (node.strict and 0 in signs):
        raise trouble or Unsure("too few samples tell")
    return _on_samples(env)
