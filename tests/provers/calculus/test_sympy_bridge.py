from fractions import Fraction

import pytest
import sympy

from symbolic import tree
from symbolic.algebra.sympy_bridge import Untranslatable, from_sympy, statement_from_sympy, to_sympy
from symbolic.tree import Var, apply

x, y, n = Var("x"), Var("q_{0L}"), Var("n", "integer")


@pytest.mark.parametrize(
    "expr",
    [
        (1 - x) / (3 * y**2),
        -(x ** (1 - y)) / tree.Root(y) + Fraction(2, 3),
        apply("exp", -x) * apply("ln", y) + tree.PI,
        apply("Phi", x - y) * apply("phi", x),
        apply("max", x, y) - apply("binom", n, 2),
        tree.Root(x, 3),
        tree.Sum(n, x**n, tree.ZERO, tree.INFINITY),
        tree.Cases(((tree.compare(x, "<", y), x), (tree.TRUE, y**2))),
    ],
)
def test_the_round_trip_keeps_the_value(expr):
    point = {to_sympy(x): sympy.Rational(-1, 3) if expr == tree.Root(x, 3) else sympy.Rational(1, 3)}
    point |= {to_sympy(y): 2, to_sympy(n): 5}
    there = to_sympy(expr)
    assert abs((there - to_sympy(from_sympy(there))).subs(point).doit().n(30)) < 1e-25


def test_a_binomial_coefficient_of_a_negative_integer_is_finite():
    assert to_sympy(apply("binom", n, y)).subs(to_sympy(n), -2).subs(to_sympy(y), 1) == -2


def test_an_odd_root_of_a_negative_number_is_real():
    assert to_sympy(tree.Root(tree.as_expr(-8), 3)) == -2


def test_a_quotient_comes_back_as_a_person_would_write_it():
    assert from_sympy(to_sympy(x / (2 * (1 - y)))) == tree.Div(x, tree.Add((tree.as_expr(2), -(2 * y))))


def test_a_statement_makes_the_round_trip():
    statement = tree.Not(tree.all_of([tree.compare(x, "<", y), tree.compare(n, ">=", 1)]))
    assert to_sympy(statement_from_sympy(to_sympy(statement))) == to_sympy(statement)


def test_a_name_is_never_executed():
    name = "__import__('os').abort()"
    assert from_sympy(to_sympy(Var(name))) == Var(name)


def test_what_is_too_large_or_not_real_is_refused():
    nine = tree.as_expr(9)
    with pytest.raises(Untranslatable):
        to_sympy(nine ** (nine ** (nine**nine)))
    with pytest.raises(Untranslatable):
        from_sympy(sympy.sqrt(-2))
