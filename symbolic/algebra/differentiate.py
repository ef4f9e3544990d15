"""Differentiation of expanded trees, and the conditions under which its rules apply."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import combinations

from symbolic import tree as t
from symbolic.algebra import implied
from symbolic.chance import has_finite_moments, is_random
from symbolic.domain import unguarded
from symbolic.tree import FALSE, ONE, TRUE, ZERO, Expr, Node, Statement, Var, apply, compare

NOT_KNOWN = t.Guarded(ZERO, FALSE, exact=False)

_OUTER: dict[str, Callable[[Expr], Expr]] = {
    "exp": lambda u: apply("exp", u),
    "ln": lambda u: 1 / u,
    "abs": lambda u: u / apply("abs", u),
    "floor": lambda u: ZERO,
    "ceil": lambda u: ZERO,
    "sin": lambda u: apply("cos", u),
    "cos": lambda u: -apply("sin", u),
    "tan": lambda u: 1 / apply("cos", u) ** 2,
    "arcsin": lambda u: 1 / t.Root(1 - u**2),
    "arccos": lambda u: -1 / t.Root(1 - u**2),
    "arctan": lambda u: 1 / (1 + u**2),
    "sinh": lambda u: apply("cosh", u),
    "cosh": lambda u: apply("sinh", u),
    "tanh": lambda u: 1 / apply("cosh", u) ** 2,
    "Phi": lambda u: apply("phi", u),
    "phi": lambda u: -u * apply("phi", u),
}


def _moves(node: Node, var: Var) -> bool:
    return var in t.free_variables(node)


@lru_cache(maxsize=1 << 16)
def derivative(expr: Expr, var: Var) -> Expr:
    """The partial derivative, valid wherever `expr` is defined and `smoothness(expr, var)` holds."""

    def d(part: Expr) -> Expr:
        return derivative(part, var)

    match expr:
        case _ if not _moves(expr, var):
            return ZERO
        case Var():
            return ONE
        case t.Add(terms):
            return t.add(*map(d, terms))
        case t.Neg(arg):
            return -d(arg)
        case t.Mul(factors):
            return t.add(*(t.multiply(*factors[:n], d(f), *factors[n + 1 :]) for n, f in enumerate(factors)))
        case t.Div(top, bottom):
            return (d(top) * bottom - top * d(bottom)) / bottom**2 if _moves(bottom, var) else d(top) / bottom
        case t.Pow(base, exponent):
            return exponent * base ** (exponent - 1) * d(base) + expr * apply("ln", base) * d(exponent)
        case t.Root(arg, index):
            return d(arg) / (index * expr ** (index - 1))
        case t.Apply("log", (base, arg)):
            return d(t.Div(apply("ln", arg), apply("ln", base)))
        case t.Apply("max" | "min" as name, args):
            branches = [(t.all_of(compare(a, ">" if name == "max" else "<", b) for b in args[n + 1 :]), d(a))
                        for n, a in enumerate(args)]  # fmt: skip
            return t.Cases(tuple(branches))
        case t.Apply(name, (arg,)) if name in _OUTER:
            return _OUTER[name](arg) * d(arg)
        case t.Call(name, args, orders, parameters):
            raised = [(*orders[:n], orders[n] + 1, *orders[n + 1 :]) for n in range(len(args))]
            return t.add(*(t.Call(name, args, o, parameters) * d(arg) for o, arg in zip(raised, args, strict=True)))
        case t.Cases(branches):
            return t.Cases(tuple((test, d(value)) for test, value in branches))
        case t.Guarded(value, test, exact):
            return t.Guarded(d(value), test, exact)
        case t.Sum(index, body, lower, upper) if index != var:
            return t.Sum(index, d(body), lower, upper)
        case t.Product(index, body, lower, upper) if index != var:
            own = t.fresh(index, expr)
            others = t.Product(index, t.Cases(((compare(index, "!=", own), body), (TRUE, ONE))), lower, upper)
            return t.Sum(own, t.substitute(d(body), {index: own}) * others, lower, upper)
        case t.Integral(dummy, body, lower, upper):
            inside = t.Integral(dummy, d(body), lower, upper) if dummy != var and _moves(body, var) else ZERO
            ends = [_at_end(body, dummy, end) * d(end) for end in (upper, lower)]
            return ends[0] - ends[1] + inside
        case t.Implied() if len(implied.residuals(expr)) == len(expr.variables):
            return implied.rate(expr, var, derivative)
        case t.Moment("E", (arg,)):
            return t.Moment("E", (d(arg),))
        case t.Moment(_, args):
            return t.Moment("Cov", (d(args[0]), args[-1])) + t.Moment("Cov", (args[0], d(args[-1])))
    return NOT_KNOWN


def _at_end(body: Expr, dummy: Var, end: Expr) -> Expr:
    try:
        return t.substitute(body, {dummy: end})
    except t.Capture:
        return NOT_KNOWN


@lru_cache(maxsize=1 << 16)
def smoothness(expr: Expr, var: Var) -> Statement:
    """Where this holds and `expr` is defined, it is defined and differentiable for all nearby values of `var`."""
    return t.all_of(_smooth(expr, var)) if _moves(expr, var) else TRUE


def _smooth(expr: Expr, var: Var) -> Iterator[Statement]:
    match expr:
        case t.Cases(((test, value), *rest)):
            yield _steady(test, var)
            yield _implies(test, smoothness(value, var))
            yield _implies(t.negate(test), smoothness(t.Cases(tuple(rest)), var))
        case t.Guarded(value, test):
            yield _steady(test, var)
            yield smoothness(value, var)
        case t.Sum(index, body, lower, upper) | t.Product(index, body, lower, upper):
            finite = not (_is_infinite(lower) or _is_infinite(upper) or _moves(lower, var) or _moves(upper, var))
            inside = t.And((compare(lower, "<=", index), compare(index, "<=", upper)))
            yield _for_all(index, inside, smoothness(body, var)) if finite else FALSE
        case t.Integral():
            yield from _leibniz_applies(expr, var)
        case t.Moment(_, args):
            yield t.Truth(all(has_finite_moments(arg) and not is_random(smoothness(arg, var)) for arg in args))
            yield from (part for arg in args if not is_random(part := smoothness(arg, var)))
        case t.Implied():
            yield from implied.needed(expr, var, smoothness, _steady)
        case t.Solution() | t.Extremum():
            yield FALSE
        case t.Limit() | t.Indexed() | t.Apply("factorial" | "binom" | "Gamma"):
            yield FALSE
        case _:
            yield from (smoothness(child, var) for child in expr.children)
            yield from _away_from_kinks(expr, var)


def _away_from_kinks(expr: Expr, var: Var) -> list[Statement]:
    match expr:
        case t.Pow(base, exponent) if t.is_integer(exponent) and not _moves(exponent, var):
            return [] if isinstance(exponent, t.Num) else [t.Or((compare(base, "!="), compare(exponent, ">=", 1)))]
        case t.Pow(t.Num(base), _) if base > 0:
            return []
        case t.Pow(base, _):
            return [compare(base, ">")]
        case t.Root(arg, index):
            return [compare(arg, "!=" if index % 2 else ">")]
        case t.Apply("abs", (arg,)):
            return [compare(arg, "!=")]
        case t.Apply("max" | "min", args):
            return [compare(a, "!=", b) for a, b in combinations(args, 2) if _moves(a, var) or _moves(b, var)]
        case t.Apply("floor" | "ceil", (arg,)):
            return [t.Not(t.IsInteger(arg))]
        case t.Apply("arcsin" | "arccos", (arg,)):
            return [compare(arg, ">", -1), compare(arg, "<", 1)]
    return []


def _leibniz_applies(integral: t.Integral, var: Var) -> Iterator[Statement]:
    dummy, body, ends = integral.var, integral.body, (integral.lower, integral.upper)
    for end in ends:
        if _moves(end, var):
            yield smoothness(end, var)
            at_end = _at_end(t.Guarded(ZERO, t.all_of([t.Defined(body), smoothness(body, dummy)])), dummy, end)
            yield at_end.condition if isinstance(at_end, t.Guarded) else FALSE
    if dummy != var and _moves(body, var):
        jumps = any(isinstance(n, t.Cases) or getattr(n, "function", "") in ("floor", "ceil") for n in t.walk(body))
        if jumps or any(map(_is_infinite, ends)):
            yield FALSE
            return
        if any(dummy in t.free_variables(end) for end in ends):
            renamed = t.fresh(dummy, integral)
            dummy, body = renamed, t.substitute(body, {dummy: renamed})
        # The partial derivative is then continuous on a compact range, so it is dominated.
        for low, high in (ends, ends[::-1]):
            between = t.And((compare(low, "<=", dummy), compare(dummy, "<=", high)))
            yield _for_all(dummy, between, t.Defined(body))
            yield _for_all(dummy, between, smoothness(body, var))


def _steady(test: Statement, var: Var) -> Statement:
    """Where this holds, the test has the same truth value for all nearby values of `var`."""
    match test:
        case _ if not _moves(test, var):
            return TRUE
        case t.Compare(left, _, right):
            return t.all_of([smoothness(left, var), smoothness(right, var), compare(left, "!=", right)])
        case t.Defined(expr):
            return smoothness(expr, var)
        case t.Implies(premise, conclusion):
            return t.all_of([_steady(premise, var), _implies(premise, _steady(conclusion, var))])
        case t.And(args) | t.Or(args):
            return t.all_of(_steady(arg, var) for arg in args)
        case t.Not(arg):
            return _steady(arg, var)
        case t.ForAll((index,), t.And((t.Compare(_, "<=", low), t.Compare(high, "<=", _))) as domain, body):
            if low == high == index and index.kind == "integer" and t.INFINITY not in t.walk(domain):
                return FALSE if _moves(domain, var) else _for_all(index, domain, _steady(body, var))
    return FALSE


def _is_infinite(end: Expr) -> bool:
    return unguarded(end) in (t.INFINITY, t.Neg(t.INFINITY))


def _implies(premise: Statement, conclusion: Statement) -> Statement:
    return TRUE if premise == FALSE else conclusion if TRUE in (premise, conclusion) else t.Implies(premise, conclusion)


def _for_all(var: Var, domain: Statement, body: Statement) -> Statement:
    return TRUE if body == TRUE else t.ForAll((var,), domain, body)
