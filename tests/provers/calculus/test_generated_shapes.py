"""Whatever shape is proved of a random function, with the search off, holds on a grid of its domain."""

import random
from fractions import Fraction
from itertools import combinations

from numeric.kernel import Outcome, truth
from proofs_check.engine.ladder import ProverLadder
from proofs_check.provers.base import QUICK
from symbolic import tree
from symbolic.latex.printer import latex
from symbolic.tree import Root, apply, compare
from tests.provers.calculus.generated import below, exp, ln, x
from tests.support import SECONDS

GRID = [Fraction(value) for value in ("-3", "-1", "-1/2", "0", "1/4", "1", "2", "4")]
DOMAINS = [tree.TRUE, compare(x, ">="), compare(x, ">"), compare(x, "!="), compare(x**2, ">=", 1), compare(x, "<=", 1)]
FUNCTIONS = [
    *(lambda u: u, lambda u: -u, lambda u: u**2, lambda u: u**3, lambda u: 1 / u, lambda u: 1 - u, exp, ln, Root),
    *(lambda u: apply("abs", u), lambda u: apply("max", u, 1), lambda u: apply("min", u, 2 * u), lambda u: Root(u, 3)),
    *(
        lambda u: apply("floor", u),
        lambda u: below(compare(u, "<", 1), u, 2 * u - 1),
        lambda u: below(compare(u, "<"), u, u - 1),
    ),
]


def random_shape(seed):
    rng = random.Random(seed)
    outer, inner, other = (rng.choice(FUNCTIONS) for _ in range(3))
    expr = rng.choice([outer(x), outer(inner(x)), tree.Add((outer(x), other(x)))])
    name = rng.choice(["increasing", "decreasing", "convex", "concave"])
    return tree.Shape(x, expr, name, rng.random() < 0.4, rng.choice(DOMAINS))


def is_proved(shape):
    ladder = ProverLadder(SECONDS)
    return bool(ladder.guarded(lambda: ladder.prove([], shape, QUICK + 10), 150))


def fails_on_the_grid(shape):
    definition = shape.pointwise()
    points = (dict(zip(definition.variables, c, strict=True)) for c in combinations(GRID, len(definition.variables)))
    allowed = (point for point in points if truth(definition.domain, point) is Outcome.TRUE)
    return any(Outcome.TRUE not in truth(definition.body, point) for point in allowed)


def test_a_proved_shape_holds_on_a_grid():
    proved = list(filter(is_proved, map(random_shape, range(600))))
    assert len(proved) >= 60
    assert not [latex(shape) for shape in proved if fails_on_the_grid(shape)]
