"""Random sums, products, integrals and limits with parameters, and values for them that use no closed form."""

import random
from fractions import Fraction

import mpmath
import sympy

from numeric.kernel import Outcome, Undefined, Unknown, evaluate, truth
from proofs_check.engine.ladder import ProverLadder
from proofs_check.provers.calculus.closed_forms import close, has_operator
from symbolic import tree
from symbolic.algebra.sympy_bridge import to_sympy
from symbolic.tree import INFINITY, PI, Div, Mul, Pow, Root, Var, apply, as_expr, compare

a, b, x = Var("a"), Var("b"), Var("x")
k, n = Var("k", "integer"), Var("n", "integer")
HALF = as_expr(Fraction(1, 2))
REALS = [Fraction(value) for value in ("-2", "-1", "-1/2", "0", "1/3", "1/2", "1", "3/2", "2", "3")]
UNDEFINED = "undefined"


def ln(arg):
    return apply("ln", arg)


def exp(arg):
    return apply("exp", arg)


def below(edge, first, second):
    return tree.Cases(((edge, as_expr(first)), (tree.TRUE, as_expr(second))))


SUMMANDS = [
    *(k, k**2 - a, b, 2 * k + 1, Pow(a, k), Pow(b, k - 1), Pow(a, 2 * k), Pow(b, n - k), Pow(-HALF, k), exp(-a * k)),
    *(Div(tree.ONE, Pow(1 + a, k)), 1 / (k * (k + 1)), 1 / (k + 1), 1 / ((k + a) * (k + a + 2)), ln((k + 1) / k)),
    *(apply("binom", n, k), apply("binom", n - 1, k - 1), apply("binom", k + n, k), 1 / apply("factorial", k)),
    *(apply("abs", k - 2), apply("min", k, n), below(compare(k, "<", a), 1, b), 1 / (k - 2), Pow(HALF, k), 1 / k**2),
]
INTEGRANDS = [
    *(x, x - a, b, Pow(x, a), Pow(1 - x, b), 1 / (x + a), 1 / (1 + b * x), 1 / (1 + x**2), 1 / (x**2 + a), 1 / x**2),
    *(exp(-a * x), exp(-x), Pow(b, x), exp(-(x**2)), apply("phi", x - a), apply("Phi", x), ln(x), ln(1 + x), Root(x)),
    *(
        apply("abs", x - a),
        apply("max", x, b),
        apply("min", x**2, a),
        below(compare(x, "<", a), 1, x),
        1 / (1 + exp(x)),
    ),
    *(
        Root(1 - x**2),
        1 / Root(x**2 + b),
        apply("sin", x),
        apply("cos", a * x),
        Root(x, 3),
        exp(-Pow(x, a)),
        1 / Root(x),
    ),
]
LIMIT_PARTS = [
    *(x, a, b, x + a, Pow(x, a), Pow(b, x), exp(a * x), exp(x) - 1, ln(x), ln(1 + a * x), Root(x**2 + a), 1 / x, x - 1),
    *(Pow(1 + a / x, x), apply("sin", x), apply("cos", x), apply("abs", x), apply("max", x, a), apply("Phi", a * x)),
    *(Pow(x, x), apply("arctan", x), apply("floor", x), Root(x, 3), apply("Gamma", x + 1), Pow(x, HALF) - b),
]
FACTS = [
    *(
        [],
        [compare(a, ">")],
        [compare(a, ">"), compare(b, ">")],
        [compare(a, ">="), compare(b, ">"), compare(b, "<", 1)],
    ),
    [compare(a, ">"), compare(a, "<", 1), compare(b, ">"), compare(n, ">=", 1)],
]


def _body(rng, parts, sizes=(1, 1, 2, 2, 2, 3)):
    product = Mul(tuple(rng.sample(parts, rng.choice(sizes))))
    return tree.Add((product, rng.choice(parts))) if rng.random() < 0.15 else product


def finite(rng):
    ends = rng.choice([(0, n), (1, n), (0, n - 1), (2, n + 1), (n, 2 * n), (-1, n)])
    return rng.choice((tree.Sum, tree.Sum, tree.Sum, tree.Product))(k, _body(rng, SUMMANDS), *map(as_expr, ends))


def series(rng):
    return tree.Sum(k, _body(rng, SUMMANDS), as_expr(rng.choice((0, 1, 1, 3, n))), INFINITY)


def integral(rng):
    ends = rng.choice(
        [(0, 1), (0, 1), (0, INFINITY), (a, b), (1, INFINITY), (-INFINITY, INFINITY), (-1, b), (2, 0), (0, PI)]
    )
    return tree.Integral(x, _body(rng, INTEGRANDS, (1, 1, 2)), *map(as_expr, ends))


def limit(rng):
    first, second, third = (rng.choice(LIMIT_PARTS) for _ in range(3))
    body = rng.choice(
        [Div(first, second), Div(first - second, third), Mul((first, second)) - third, Pow(first, second)]
    )
    point, side = rng.choice(
        [(0, "+"), (0, ""), (0, "-"), (1, ""), (a, "+"), (INFINITY, ""), (INFINITY, ""), (-INFINITY, "")]
    )
    return tree.Limit(x, body, as_expr(point), side)


def by_kernel(expr, point):
    try:
        value = evaluate(expr, point, 80)
    except Undefined:
        return UNDEFINED
    except Unknown:
        return None
    return float(value) if isinstance(value, Fraction) or value.rad() < 1e-9 else None


def by_terms(node, point):
    """A series from its first terms, if they plainly settle down or plainly do not tend to zero."""
    start = int(evaluate(node.lower, point))
    terms = [by_kernel(node.body, point | {k: Fraction(index)}) for index in range(start, start + 160)]
    if None in terms or UNDEFINED in terms:
        return None if None in terms else UNDEFINED
    if all(abs(term) < 1e-13 for term in terms[-20:]):
        return sum(terms)
    return UNDEFINED if abs(terms[-1]) >= abs(terms[-3]) >= abs(terms[79]) > 0 else None


def by_quadrature(node, point):
    """With the range cut at every point where a generated body can be singular; None unless it settles down."""
    symbols = [to_sympy(var) for var in (x, a, b)]
    body = sympy.lambdify(symbols, to_sympy(node.body), "mpmath", dummify=True)
    p, q = float(point[a]), float(point[b])
    low, high = (float(to_sympy(end).subs({symbols[1]: p, symbols[2]: q})) for end in (node.lower, node.upper))
    edges = {-1.0, 0.0, 1.0, p, -p, q, abs(p) ** 0.5, -(abs(p) ** 0.5), abs(q) ** 0.5, -(abs(q) ** 0.5), -1 / (q or 1)}
    cuts = sorted({low, high, *(edge for edge in edges if min(low, high) < edge < max(low, high))}, reverse=low > high)
    try:
        value, error = mpmath.quad(lambda t: body(t, p, q), cuts, error=True, maxdegree=6) if cuts[1:] else (0, 1)
    except (ZeroDivisionError, TypeError, ValueError, OverflowError, MemoryError):
        return None
    return float(value) if not isinstance(value, mpmath.mpc) and error < 1e-11 and abs(value) < 1e6 else None


def independent_value(node, point):
    if isinstance(node, tree.Sum) and node.upper == INFINITY:
        return by_terms(node, point)
    return by_kernel(node, point) if not isinstance(node, tree.Integral) else by_quadrature(node, point)


def comparisons(make, seed, points=5):
    """(node, point, value of the closed form, independent value), wherever both are known."""
    rng = random.Random(seed)
    node, facts = make(rng), rng.choice(FACTS)
    ladder = ProverLadder(600)
    done = ladder.guarded(lambda: close(compare(tree.Neg(node), "=", Var("y")), facts, ladder), 2500)
    if not done or has_operator(closed := -done[0].left):
        return
    drawn = ({a: rng.choice(REALS), b: rng.choice(REALS), n: Fraction(rng.randint(-1, 5))} for _ in range(60))
    for point in [point for point in drawn if truth(tree.all_of(facts), point) is Outcome.TRUE][:points]:
        ours = by_kernel(closed, point)
        if ours is not None and (theirs := independent_value(node, point)) is not None:
            yield node, point, ours, theirs


def agree(ours, theirs):
    return ours == theirs if UNDEFINED in (ours, theirs) else abs(ours - theirs) <= 1e-7 * (1 + abs(theirs))
