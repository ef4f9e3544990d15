"""Arithmetic, built-in functions, cases and matrices."""

from __future__ import annotations

from numeric.literal import reals
from numeric.literal.environment import Environment, holds, value
from numeric.literal.reals import NOISE, Real, Undefined, Unsure, is_matrix, mp, real
from symbolic import tree as t


def _signed(node: t.Expr, env: Environment) -> Real:
    """A value whose sign decides whether something is defined."""
    x = value(node, env)
    if not env.probing and not is_matrix(x) and 0 < abs(x) < NOISE:
        raise Unsure("nearly 0")
    return x


@value.register
def _number(node: t.Num, env: Environment) -> Real:
    return env.noted(real(node.value))


@value.register
def _constant(node: t.Const, env: Environment) -> Real:
    return +getattr(mp, node.name)


@value.register
def _add(node: t.Add, env: Environment) -> Real:
    return reals.total([value(term, env) for term in node.terms])


@value.register
def _negative(node: t.Neg, env: Environment) -> Real:
    return -value(node.arg, env)


def product(factors: list[Real], env: Environment) -> Real:
    result = factors[0] if factors else mp.one
    for factor in factors[1:]:
        if is_matrix(result) and is_matrix(factor) and result.cols != factor.rows:
            raise Unsure("the sizes do not fit")
        result = result * factor
    return result[0, 0] if is_matrix(result) and result.rows == result.cols == 1 else env.noted(result)


@value.register
def _multiply(node: t.Mul, env: Environment) -> Real:
    return product([value(factor, env) for factor in node.factors], env)


@value.register
def _divide(node: t.Div, env: Environment) -> Real:
    numerator, denominator = value(node.numerator, env), _signed(node.denominator, env)
    if is_matrix(denominator):
        raise Unsure("division by a matrix")
    reals.require(denominator != 0)
    return env.noted(numerator / denominator)


@value.register
def _power(node: t.Pow, env: Environment) -> Real:
    is_integer = t.is_integer(node.exponent)
    exponent = value(node.exponent, env)
    base = value(node.base, env) if is_integer and exponent >= 0 else _signed(node.base, env)
    if is_matrix(exponent) or not (is_matrix(base) or base or exponent or is_integer):
        raise Unsure("0^0 is 1 if the exponent is an integer once its definitions are read")
    return env.noted(reals.power(base, exponent, is_integer))


@value.register
def _root(node: t.Root, env: Environment) -> Real:
    return reals.root(_signed(node.arg, env), node.index)


@value.register
def _apply(node: t.Apply, env: Environment) -> Real:
    args = [_signed(arg, env) if node.function in ("ln", "log", "sign") else value(arg, env) for arg in node.args]
    if node.function not in reals.FUNCTIONS or any(is_matrix(arg) != (node.function == "det") for arg in args):
        raise Unsure(f"{node.function} has no numerical meaning here")
    env.tally.pieces += node.function in reals.PIECEWISE
    env.tally.extremes += node.function in ("Phi", "tanh") and abs(args[0]) > 6
    return env.noted(reals.FUNCTIONS[node.function](*args))


@value.register
def _cases(node: t.Cases, env: Environment) -> Real:
    env.tally.pieces += 1
    for condition, branch in node.branches:
        if holds(condition, env):
            return value(branch, env)
    raise Undefined


@value.register
def _matrix(node: t.Matrix, env: Environment) -> Real:
    rows = [[value(entry, env) for entry in row] for row in node.rows]
    if any(is_matrix(entry) for row in rows for entry in row):
        raise Unsure("a matrix of blocks")
    return mp.matrix(rows)


@value.register
def _entry(node: t.Entry, env: Environment) -> Real:
    matrix = value(node.matrix, env)
    places = [reals.whole(value(index, env)) or 0 for index in node.indices]
    if is_matrix(matrix) and len(places) == 1 and 1 in (matrix.rows, matrix.cols):
        places = [1, *places] if matrix.rows == 1 else [*places, 1]
    if not (is_matrix(matrix) and len(places) == 2 and 0 < places[0] <= matrix.rows and 0 < places[1] <= matrix.cols):
        raise Unsure("there is no such entry")
    return matrix[places[0] - 1, places[1] - 1]
