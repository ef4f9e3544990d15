"""Ties, infinite processes and size bounds."""

from fractions import Fraction

import mpmath
import pytest
from flint import arb

from numeric import kernel
from numeric.kernel import Algebraic, Distribution, Outcome, Undefined, Unknown
from numeric.kernel.witness import Interval, Witness, examine
from numeric.sampling import floats
from proofs_check.claims_file import read_expression
from symbolic import tree as t
from tests.support import problem

X, Y = t.Var("x"), t.Var("y")
HALF = Fraction(1, 2)


def outcome(statement):
    return examine(problem(f"constant \\pi, e, \\Phi\nclaim {statement}"), Witness({})).target


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (r"\sqrt{3 + 2\sqrt{2}}", r"1 + \sqrt{2}"),
        (r"\sqrt[3]{2 + \sqrt{5}} + \sqrt[3]{2 - \sqrt{5}}", "1"),
        (r"\ln 12", r"2\ln 2 + \ln 3"),
        (r"\ln(e + e^2)", r"1 + \ln(1 + e)"),
        (r"\frac{e}{1+e} + \frac{1}{1+e}", "1"),
        (r"2^{\sqrt{2}} \cdot 3^{\sqrt{2}}", r"6^{\sqrt{2}}"),
        (r"\log_2(8)", "3"),
        (r"\Phi(1) + \Phi(-1)", "1"),
        (r"\sin(\pi/6)", "1/2"),
        (r"\cosh^2 1 - \sinh^2 1", "1"),
        (r"\lim_{x \to \infty} (1 + 2/x)^{3x}", "e^6"),
        (r"\lim_{x \to 0} (2^x/2 + 8^x/2)^{1/x}", "4"),
        (r"\lim_{x \to 0} \frac{1 - \cos x}{x^2}", "1/2"),
        (r"\lim_{x \to 0^+} x \ln x", "0"),
        (r"\lim_{x \to \infty} \Phi(x)^{x/2}", "1"),
    ],
)
def test_a_tie_is_decided_and_a_near_tie_is_not_taken_for_one(left, right):
    assert outcome(f"{left} < {right}") is Outcome.FALSE
    assert outcome(f"{left} > {right}") is Outcome.FALSE
    assert outcome(f"{left} < {right} + 10^{{-300}}") is Outcome.TRUE


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (r"\sum_{k=0}^\infty k (1/2)^k", 2),
        (r"\sum_{k=0}^\infty k^2 (0.98)^k", 242550),
        (r"\sum_{k=0}^\infty \frac{30^k}{k!}", mpmath.exp(30)),
        (r"\sum_{k=1}^\infty \frac{1}{k^2}", mpmath.pi**2 / 6),
        (r"\sum_{k=1}^\infty \frac{1}{k(k+1)(k+2)}", 1 / 4),
        (r"\sum_{k=1}^\infty (-1/2)^k", -1 / 3),
        (r"\int_0^1 x^{-0.99}\,dx", 100),
        (r"\int_0^1 (\ln x)^2\,dx", 2),
        (r"\int_1^0 \max(x - 0.999, 0)\,dx", -5e-7),
        (r"\int_{-1}^2 |x^2 - 2|\,dx", (8 * mpmath.sqrt(2) + 1) / 3),
        (r"\int_0^1 \sqrt{1 - x^2}\,dx", mpmath.pi / 4),
        (r"\int_2^\infty x^{-1.5}\,dx", mpmath.sqrt(2)),
        (r"\int_0^\infty \frac{1}{1 + x^2}\,dx", mpmath.pi / 2),
        (r"\int_0^\infty \frac{\exp(-x)}{\sqrt{x}}\,dx", mpmath.sqrt(mpmath.pi)),
        (r"\int_{-\infty}^\infty \exp(-(x-100)^2/2)\,dx", mpmath.sqrt(2 * mpmath.pi)),
    ],
)
def test_sums_and_integrals_are_enclosed_tightly(formula, expected):
    found = kernel.evaluate(read_expression(formula, []), {})
    assert found.overlaps(arb(float(expected), 1e-13 * abs(float(expected))))
    assert found.rad() < 1e-4 * abs(found)


@pytest.mark.parametrize(
    "formula",
    [
        r"\sum_{k=0}^\infty 1.05^k",
        r"\sum_{k=1}^\infty \frac{1}{k}",
        r"\sum_{k=0}^\infty \frac{1}{(k-3) \cdot 2^k}",
        r"\int_0^1 \frac{1}{x}\,dx",
        r"\int_{-\infty}^\infty x\,dx",
        r"\int_{-1}^1 \sqrt{x}\,dx",
        r"\lim_{x \to 0} \frac{|x|}{x}",
    ],
)
def test_what_diverges_is_undefined(formula):
    with pytest.raises(Undefined):
        kernel.evaluate(read_expression(formula, []), {})


@pytest.mark.parametrize(
    "formula",
    [
        r"\sum_{k=0}^\infty (-1)^k",
        r"\sum_{k=0}^\infty \frac{1}{(k-5000) \cdot 2^k}",
        r"\int_{-1}^2 \frac{1}{x}\,dx",
        r"\int_0^\infty \sin x\,dx",
        r"\lim_{x \to \infty} (5 + \sin x)",
        r"9^{9^{9^9}}",
        r"\sum_{k=1}^{10^{12}} \frac{1}{k - 10^{11}}",
    ],
)
def test_no_value_is_given_where_there_is_none_or_it_is_out_of_reach(formula):
    with pytest.raises((Undefined, Unknown)):
        kernel.evaluate(read_expression(formula, []), {})


def test_comparisons_with_infinity():
    assert outcome(r"\lim_{x \to \infty} (x - \ln x) = \infty") is Outcome.TRUE
    assert outcome(r"\lim_{x \to 0^+} \ln x > -5") is Outcome.FALSE
    assert outcome(r"10^{400} < \infty") is Outcome.TRUE


def test_numbers_too_long_to_hold_exactly_become_balls():
    assert outcome(r"(1/2)^{10^9} > (1/3)^{10^9}") is Outcome.TRUE
    assert outcome(r"(10^6)! > 10^{5 \cdot 10^6}") is Outcome.TRUE


def test_floats_approximate_sums_and_integrals_or_decline():
    def value(formula):
        return floats.evaluate(read_expression(formula, ["y"]), {Y: [0.5, 2.0]})

    assert value(r"\int_0^\infty \exp(-xy)\,dx") == pytest.approx([2, 0.5])
    assert value(r"\sum_{k=0}^\infty y^k") == pytest.approx([2, float("nan")], nan_ok=True)


def test_an_algebraic_number_meets_its_own_equation_and_no_other():
    plastic = Witness({X: Algebraic((-1, -1, 0, 1), Fraction(1), Fraction(2))})
    assert examine(problem("assume x^5 = x^4 + 1\nclaim x > 2"), plastic).refutes
    assert examine(problem("assume x^5 = x^4 + 1 + 10^{-90}\nclaim x > 2"), plastic).assumed is Outcome.FALSE
    both_roots = Witness({X: Algebraic((-2, 0, 1), Fraction(-2), Fraction(2))})
    assert not examine(problem("assume x^2 = 2\nclaim x > 2"), both_roots).feasible


@pytest.mark.parametrize(
    ("assumption", "feasible"),
    [
        (r"x = \exp(-x)", True),
        (r"x = \exp(-x), x = \exp(-x) + 10^{-30}", False),
        (r"(x - \exp(-x))^2 + 10^{-40} = 0", False),
        (r"\frac{10^{-40}}{x - \exp(-x)} = 0", False),
        (r"x = \exp(-x), x > \exp(-x)", False),
    ],
)
def test_a_box_needs_a_certified_root_and_not_a_small_residual(assumption, feasible):
    box = Witness({X: Interval(Fraction("0.56714329"), Fraction("0.56714330"))})
    assert examine(problem(f"assume {assumption}\nclaim x > 1"), box).refutes == feasible


def test_moments_and_statements_about_outcomes():
    def at(statement, probabilities=(HALF, HALF)):
        coin = Distribution(probabilities, {t.Var("X", "random"): (Fraction(-3), Fraction(1))})
        return examine(problem(f"random X\n{statement}"), Witness({}, coin))

    assert at("claim Var(X) = 4 and E[X] = -1").target is Outcome.TRUE
    assert at("claim X < 0").refutes
    assert not at("assume X < 0\nclaim E[X] > 0").feasible
    assert not at(r"claim X > 0 \implies E[X] > 0").refutes
    assert not at("claim E[X] > 0", (HALF, Fraction(1))).refutes


def test_an_integer_variable_needs_an_integer():
    assert not examine(problem("integer n\nclaim n^2 \\ge n"), Witness({t.Var("n", "integer"): HALF})).feasible


def test_a_pole_at_an_end_does_not_undefine_an_integral_that_converges():
    body = t.Mul((X, t.apply("Gamma", X)))
    assert Outcome.TRUE in kernel.truth(t.compare(t.Integral(X, body, t.ZERO, t.ONE), ">"), {})


def test_a_polynomial_has_an_exact_integral():
    assert kernel.evaluate(read_expression(r"\int_y^1 (x - y)^2\,dx", ["y"]), {Y: HALF}) == Fraction(1, 24)
