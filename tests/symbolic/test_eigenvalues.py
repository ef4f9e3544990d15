from fractions import Fraction
from itertools import combinations_with_replacement

import pytest

from numeric.kernel import Outcome
from numeric.kernel.witness import Witness
from symbolic import tree as t
from symbolic.expand.eigenvalues import has_roots

# Roots on the axis and the circle, repeated, and in opposite and reciprocal pairs: all of Routh's singular cases.
REAL = [(x, 0) for x in (0, 1, -1, 2, -2, Fraction(1, 2))]
PAIRED = [(0, 1), (0, 2), (1, 1), (-1, 1), (Fraction(3, 5), Fraction(4, 5)), (Fraction(-1, 2), Fraction(1, 2))]
PLACES = {
    "negative": lambda x, y: x < 0,
    "positive": lambda x, y: x > 0,
    "inside": lambda x, y: x * x + y * y < 1,
    "outside": lambda x, y: x * x + y * y > 1,
}


def polynomials(degree):
    for pairs in range(degree // 2 + 1):
        for paired in combinations_with_replacement(PAIRED, pairs):
            for real in combinations_with_replacement(REAL, degree - 2 * pairs):
                p = [Fraction(1)]
                for factor in [*([1, -x] for x, _ in real), *([1, -2 * x, x * x + y * y] for x, y in paired)]:
                    places = range(len(p) + len(factor) - 1)
                    p = [sum(c * p[n - k] for k, c in enumerate(factor) if 0 <= n - k < len(p)) for n in places]
                yield p, [*real, *paired, *paired]


@pytest.mark.parametrize("where", PLACES)
@pytest.mark.parametrize("degree", [1, 2, 3, 4])
def test_the_criterion_in_letters_counts_known_roots(degree, where):
    letters = [t.Var(f"c_{n}") for n in range(degree)]
    criteria = [has_roots([t.ONE, *letters], number, where) for number in range(degree + 1)]
    for p, roots in list(polynomials(degree))[:: 5 if degree == 4 else 1]:
        point = Witness(dict(zip(letters, p[1:], strict=True))).evaluator()
        counted = [number for number, criterion in enumerate(criteria) if point.truth(criterion) is Outcome.TRUE]
        assert counted == [sum(PLACES[where](*root) for root in roots)], roots


@pytest.mark.parametrize("where", PLACES)
def test_roots_of_numbers_are_counted_at_degree_six(where):
    for p, roots in list(polynomials(6))[::3]:
        assert has_roots(list(map(t.as_expr, p)), sum(PLACES[where](*root) for root in roots), where) == t.TRUE, roots
