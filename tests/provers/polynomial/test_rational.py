import random
from fractions import Fraction

import pytest

from symbolic.algebra import rational
from symbolic.tree import ONE, Add, Div, Mul, Neg, Num, Pow, Var, apply, as_expr, substitute

x, y = Var("x"), Var("y")


def random_tree(rng, depth):
    if not depth:
        return rng.choice([x, y, Num(Fraction(rng.randint(-3, 3), rng.randint(1, 2)))])
    a, b = random_tree(rng, depth - 1), random_tree(rng, rng.randrange(depth))
    return rng.choice([Add((a, b)), Add((a, Neg(b))), Mul((a, b)), Div(a, b), Pow(a, as_expr(rng.randint(-2, 3)))])


def value(expr):
    match expr:
        case Num(number):
            return number
        case Add(terms):
            return sum(map(value, terms))
        case Mul((first, *rest)):
            return value(first) * value(Mul(tuple(rest))) if rest else value(first)
        case Neg(arg):
            return -value(arg)
        case Div(top, bottom):
            return value(top) / value(bottom)
    return value(expr.base) ** value(expr.exponent)


def test_normal_and_factored_forms_keep_the_value():
    rng, checked = random.Random(1), 0
    for _ in range(300):
        expr = random_tree(rng, 4)
        point = {v: Num(Fraction(rng.randint(-9, 9), 4)) for v in (x, y)}
        try:
            expected = value(substitute(expr, point))
        except ZeroDivisionError:
            continue
        checked += 1
        assert value(substitute(rational.normal(expr), point)) == expected
        assert value(substitute(rational.factored(expr), point)) == expected
        assert rational.normal(rational.factored(expr)) == rational.normal(expr)
    assert checked > 150


def test_atoms_with_equal_arguments_are_one():
    assert rational.is_zero(apply("ln", x + x) - apply("ln", 2 * x))
    assert not rational.is_zero(apply("ln", x + y) - apply("ln", 2 * x))


def test_factors_put_the_denominator_at_negative_powers():
    assert rational.factors((2 * x**2 - 2) / ((x + 1) * y**2)) == (2, [(x - 1, 1), (y, -2)])


def test_coefficients_refuse_a_hidden_occurrence():
    assert rational.coefficients(x**2 * y + 1, x) == [ONE, as_expr(0), y]
    assert rational.coefficients(x + apply("exp", x), x) is None
    assert rational.coefficients(1 / x, x) is None


def test_solve_linear_looks_at_the_numerator():
    assert rational.solve_linear(y - 1 / x, x) == (1 / y, y)
    assert rational.solve_linear(x**2 - y, x) is None


@pytest.mark.parametrize("expr", [Pow(Pow(Pow(as_expr(9), as_expr(999)), as_expr(999)), as_expr(999)), (x**999) ** 999])
def test_huge_powers_are_refused(expr):
    with pytest.raises(rational.TooLarge):
        rational.normal(expr)


def test_factors_in_a_ring_with_many_generators():
    total = Add(tuple(Var(f"z_{{{n}}}") for n in range(30)))
    expr = -6 * x * y**2 * (2 * total + 4) * (x - y / 3) ** 2
    constant, parts = rational.factors(expr)
    assert constant == Fraction(-4, 3)
    assert sorted(power for _, power in parts) == [1, 1, 2, 2]
    assert rational.is_zero(rational.factored(expr) - expr)
