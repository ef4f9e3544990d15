"""Actual distribution functions, to try for an unknown function that is assumed to rise from 0 to 1 over a range."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from proofs_check.search.functions import Template
from symbolic import tree as t
from symbolic.tree import Call, Compare, Expr, Statement, Var, compare


def distribution_functions(name: str, assumptions: Sequence[Statement]) -> Iterator[Template]:
    """Their ends are variables of the problem, whose values go in along with the coefficients'."""
    for rising in assumptions:
        match rising:
            case t.ForAll((var,), domain, Compare(Call(called, (arg,), (1,), (parameter,)), ">", t.ZERO)) if (
                called == name and arg == var
            ):
                links = [link for link in t.conjuncts(domain) if isinstance(link, Compare)]
                lower = next((link.left for link in links if link.right == var), -t.INFINITY)
                upper = next((link.right for link in links if link.left == var), t.INFINITY)
                heights = [s for s in assumptions if _is_height(s, name, lower, 0) or _is_height(s, name, upper, 1)]
                if len(heights) == 2:
                    taken = {other.name for other in t.variables_of(lower, upper)}
                    x = Var(t.primed(parameter, taken))
                    weights = [Var(f"#{name}{n}") for n in range(4)]
                    for body in _curves(x, lower, upper, weights):
                        used = [weight for weight in weights if weight in t.free_variables(body)]
                        ordered = [compare(lower, "<", upper)] if len(links) == 2 else []
                        bounds = (*ordered, *(compare(weight, ">") for weight in used))
                        yield Template((x,), body, bounds, frozenset([rising, *heights]))


def _is_height(statement: Statement, name: str, end: Expr, height: int) -> bool:
    match statement:
        case Compare(Call(called, (at,), (0,)) | t.Limit(_, Call(called, _, (0,)), at), "=", t.Num(value)):
            return (called, at, value) == (name, end, height)
    return False


def _curves(x: Var, lower: Expr, upper: Expr, weights: Sequence[Var]) -> Iterator[Expr]:
    a, b, c, d = weights
    if t.INFINITY not in t.walk(lower, upper):
        u = (x - lower) / (upper - lower)
        yield u
        hump, dip = u**2 * (3 - 2 * u), (1 + (2 * u - 1) ** 7) / 2
        yield (a * u**3 + b * (1 - (1 - u) ** 3) + c * hump + u) / (1 + a + b + c)
        yield (a * u**24 + b * (1 - (1 - u) ** 24) + c * dip + d * t.substitute(hump, {u: hump}) + u) / (
            1 + a + b + c + d
        )
        yield a * u / (1 - u + a * u)
        yield (a * u / (1 - u + a * u) + c * b * u / (1 - u + b * u)) / (1 + c)
    elif t.INFINITY not in t.walk(lower):
        u = x - lower
        yield 1 - t.apply("exp", -a * u)
        yield 1 - 1 / (1 + a * u) ** 4
        yield 1 - (t.apply("exp", -a * u) + c * t.apply("exp", -b * u)) / (1 + c)
    elif t.INFINITY not in t.walk(upper):
        yield t.apply("exp", a * (x - upper))
        yield 1 / (1 + a * (upper - x)) ** 4
    else:
        yield t.apply("Phi", a * x + b - c)
        yield 1 / (1 + t.apply("exp", b - c - a * x))
        yield (t.apply("Phi", x - a) + c * t.apply("Phi", x + b)) / (1 + c)
