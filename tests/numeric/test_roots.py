from fractions import Fraction as F
from math import prod

import pytest
from flint import arb, ctx, fmpq, fmpq_poly
from hypothesis import given, settings
from hypothesis import strategies as st

from numeric.roots import all_roots, certified_root
from numeric.value import NotConverged, right_digits


def holds(root, value):
    return abs(root.value - value) <= root.error


def polynomial(roots):
    exact_roots = [fmpq(r.numerator, r.denominator) for r in roots]
    slope = prod(fmpq_poly([-r, 1]) for r in exact_roots).derivative().coeffs()

    def horner(x):
        total = arb(0)
        for coefficient in reversed(slope):
            total = total * x + coefficient
        return total

    return (lambda x: prod(x - r for r in exact_roots)), horner


@pytest.mark.parametrize("digits", [1, 15, 50, 1000, 5000])
def test_square_root_of_two_is_bracketed_to_the_digits_asked(digits):
    root = certified_root(lambda x: x * x - 2, 0, 2, digits)
    assert (root.value - root.error) ** 2 < 2 < (root.value + root.error) ** 2
    assert right_digits(root, digits) == digits


@pytest.mark.parametrize(
    ("f", "lower", "upper", "value"),
    [
        (lambda x: x.sqrt() - fmpq(1, 10**150), 0, 1, F(1, 10**300)),
        (lambda x: x.log() - arb(10**40).log(), 1, 10**90, 10**40),
        (lambda x: x / 3 - fmpq(1, 6), 0, 1, F(1, 2)),
        (lambda x: prod([x + fmpq(1, 3)] * 3), -1, 5, F(-1, 3)),
        (lambda x: (x + 10**200) - 10**200 - fmpq(1, 7), F(1, 10), F(1, 3), F(1, 7)),
        (lambda x: (1000 * (x - fmpq(1, 3))).exp() - 1, 0, 1, F(1, 3)),
        (lambda x: (1 - x).sqrt() - fmpq(1, 10**30), 0, 1, 1 - F(1, 10**60)),
        (lambda x: x - 1, 0, 1, 1),
        (lambda x: x.sin(), -1, 2, 0),
    ],
    ids=["tiny", "huge", "dyadic", "triple", "cancelling", "steep", "near the end", "at the end", "zero"],
)
def test_awkward_roots_keep_every_digit(f, lower, upper, value):
    root = certified_root(f, lower, upper, 40)
    assert holds(root, value)
    assert right_digits(root, 40) == 40


def test_a_root_that_balls_cannot_tell_from_zero_gets_an_absolute_bound():
    root = certified_root(lambda x: x + arb.pi().sin(), -1, 2, 30)
    assert holds(root, 0)
    assert root.error < F(1, 10**30)


def test_a_function_that_only_tends_to_zero_has_no_root():
    with pytest.raises(NotConverged, match="no change of sign"):
        certified_root(lambda x: (-x).exp(), 0, 1000, 20)


def test_a_pole_is_not_a_root():
    with pytest.raises(NotConverged):
        certified_root(lambda x: 1 / (x - fmpq(1, 3)), 0, 1, 20)


def test_few_evaluations_need_the_full_precision_and_it_is_put_back():
    before, precisions = ctx.prec, []

    def f(x):
        precisions.append(ctx.prec)
        return x.exp() - 3 * x

    certified_root(f, 0, 1, 1000)
    assert sum(bits > 3000 for bits in precisions) <= 6
    assert len(precisions) < 25
    assert ctx.prec == before


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.sets(st.fractions(-2, 2, max_denominator=30), min_size=1, max_size=4))
def test_every_simple_root_of_a_polynomial_is_isolated(roots):
    found = all_roots(*polynomial(roots), -3, 3, 25)
    assert found.complete
    assert all(holds(root, value) for root, value in zip(found.values, sorted(roots), strict=True))


def test_roots_very_close_together_are_told_apart():
    found = all_roots(*polynomial([F(1, 3), F(1, 3) + F(1, 10**25)]), 0, 1, 30)
    assert found.complete
    assert len(found.values) == 2


def test_a_touching_root_is_reported_as_unresolved():
    found = all_roots(*polynomial([F(1, 3), F(1, 3), F(3, 4)]), 0, 1, 20)
    [root], [(lower, upper)] = found.values, found.unresolved
    assert holds(root, F(3, 4))
    assert lower < F(1, 3) < upper < lower + F(1, 10**20)


def test_a_spent_budget_leaves_the_list_incomplete():
    assert not all_roots(arb.sin, arb.cos, 1, 100, 10, most_pieces=5).complete
    assert len(all_roots(arb.sin, arb.cos, 1, 100, 10).values) == 31
