"""Random trees, and an evaluator in mpmath that shares nothing with the kernel but the stated meaning."""

from fractions import Fraction

import mpmath

from symbolic import tree as t

X, Y, N, K = t.Var("x"), t.Var("y"), t.Var("n", "integer"), t.Var("k", "integer")
# Small values, so that poles, zero bases and ties are common.
VALUES = [Fraction(text) for text in ["0", "0", "1", "1", "-1", "2", "-2", "1/2", "-1/2", "3", "1/3", "4", "-8", "3/2"]]
UNARY = sorted(t.FUNCTIONS - {"log", "max", "min", "binom", "det"})
OPS = ["=", "!=", "<", "<=", ">", ">="]


def point(rng):
    return {X: rng.choice(VALUES), Y: rng.choice(VALUES), N: Fraction(rng.randint(-2, 3))}


def expression(rng, depth, algebraic=False, leaves=(X, Y, N)):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice([*leaves, t.Num(rng.choice(VALUES))])

    def part():
        return expression(rng, depth - 1, algebraic, leaves)

    def test():
        return t.Compare(part(), rng.choice(OPS), part())

    makers = [
        lambda: t.Add((part(), part())),
        lambda: t.Add((part(), t.Neg(part()))),
        lambda: t.Mul((part(), part())),
        lambda: t.Div(part(), part()),
        lambda: t.Pow(part(), t.Num(rng.choice(VALUES[:11]))),
        lambda: t.Root(part(), rng.choice([2, 3])),
        lambda: t.apply(rng.choice(["max", "min"]), part(), part()),
        lambda: t.apply("abs", part()),
        lambda: t.Cases(((test(), part()), (rng.choice([t.TRUE, test()]), part()))),
    ]
    if not algebraic:
        makers += [
            lambda: t.Pow(part(), rng.choice(leaves)),
            lambda: t.apply(rng.choice(["exp", "ln"]), part()),
            lambda: t.apply(rng.choice(UNARY), part()),
            lambda: t.apply(rng.choice(UNARY), part()),
            lambda: t.apply(rng.choice(["log", "binom"]), part(), rng.choice(leaves)),
            lambda: t.Guarded(part(), test()),
        ]
    return rng.choice(makers)()


def repeated(rng):
    body = expression(rng, 2, leaves=(X, K, K))
    return rng.choice([t.Sum, t.Product])(K, body, t.as_expr(rng.randint(-1, 2)), rng.choice([N, X]))


def statement(rng, depth, algebraic=False):
    if depth == 0:
        return t.Compare(expression(rng, 2, algebraic), rng.choice(OPS), expression(rng, 1, algebraic))
    a, b = (statement(rng, depth - 1, algebraic) for _ in range(2))
    return rng.choice([t.Not(a), t.And((a, b)), t.Or((a, b)), t.Implies(a, b), t.Iff(a, b)])


class NoValue(Exception):
    pass


class TooWild(Exception):
    """The oracle's own precision is not enough."""


def _snapped(x):
    """At 150 digits, a value within 1e-100 of an integer is that integer."""
    if x and not 1e-60 < abs(x) < 1e20 and not abs(x) < 1e-140:
        raise TooWild
    return mpmath.nint(x) if abs(x - mpmath.nint(x)) < 1e-100 else x


def _need(condition):
    if not condition:
        raise NoValue


def _applied(name, x, y=None):
    match name:
        case "ln" | "log":
            _need(x > 0 and (y is None or (x != 1 and y > 0)))
            return mpmath.log(x) if y is None else mpmath.log(y, x)
        case "max" | "min":
            return max(x, y) if name == "max" else min(x, y)
        case "binom":
            _need(mpmath.isint(y))
            return mpmath.fprod((x - k) / (k + 1) for k in range(int(y))) * (y >= 0)
        case "arcsin" | "arccos":
            _need(abs(x) <= 1)
        case "tan":
            _need(_snapped(mpmath.cos(x)))
    if abs(x) > 12:
        raise TooWild
    if name in ("Gamma", "factorial"):
        x += name == "factorial"
        _need(x > 0 or not mpmath.isint(x))
        return mpmath.gamma(x)
    return getattr(mpmath, {"abs": "fabs", "Phi": "ncdf", "phi": "npdf"}.get(name, name.replace("arc", "a")))(x)


def _value(expr, at):
    match expr:
        case t.Num() | t.Var():
            number = at[expr] if isinstance(expr, t.Var) else expr.value
            return mpmath.mpf(number.numerator) / number.denominator
        case t.Cases(branches):
            for test, branch in branches:
                if holds(test, at):
                    return value(branch, at)
            raise NoValue
        case t.Guarded(inner, test):
            _need(holds(test, at))
            return value(inner, at)
        case t.Sum(var, body, lower, upper) | t.Product(var, body, lower, upper):
            first, last = value(lower, at), value(upper, at)
            _need(mpmath.isint(first) and mpmath.isint(last))
            terms = [value(body, {**at, var: Fraction(k)}) for k in range(int(first), int(last) + 1)]
            return mpmath.fsum(terms) if isinstance(expr, t.Sum) else mpmath.fprod(terms)
    args = [value(child, at) for child in expr.children]
    match expr:
        case t.Add():
            return mpmath.fsum(args)
        case t.Mul():
            return mpmath.fprod(args)
        case t.Neg():
            return -args[0]
        case t.Div():
            _need(args[1])
            return args[0] / args[1]
        case t.Root(_, index):
            _need(args[0] >= 0 or index % 2)
            return mpmath.sign(args[0]) * mpmath.root(abs(args[0]), index)
        case t.Pow(_, exponent):
            x, y = args
            _need(x > 0 or (mpmath.isint(y) if x < 0 else y > 0 or (y == 0 and t.is_integer(exponent))))
            return x ** (int(y) if mpmath.isint(y) else y)
    return _applied(expr.function, *args)


def value(expr, at):
    with mpmath.workdps(150):
        return _snapped(mpmath.mpf(_value(expr, at)))


def holds(claim, at):
    match claim:
        case t.Truth(truth):
            return truth
        case t.Compare(left, op, right):
            with mpmath.workdps(150):
                gap = _snapped(value(left, at) - value(right, at))
            return {"=": gap == 0, "!=": gap != 0, "<": gap < 0, "<=": gap <= 0, ">": gap > 0, ">=": gap >= 0}[op]
        case t.Implies(premise, conclusion):
            return not holds(premise, at) or holds(conclusion, at)
    parts = [holds(child, at) for child in claim.children]
    return {t.Not: not parts[0], t.And: all(parts), t.Or: any(parts), t.Iff: parts[0] == parts[-1]}[type(claim)]


def judged(make, rng, count):
    """Random trees and points, each with its value or truth, which is None where it is undefined."""
    while count:
        node, at = make(rng), point(rng)
        try:
            answer = (value if isinstance(node, t.Expr) else holds)(node, at)
        except NoValue:
            answer = None
        except TooWild:
            continue
        count -= 1
        yield node, at, answer
