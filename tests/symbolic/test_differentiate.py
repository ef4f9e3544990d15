from fractions import Fraction

import mpmath
import pytest

from numeric.kernel import evaluate
from proofs_check.claims_file import read_expression
from symbolic.algebra.differentiate import derivative
from symbolic.tree import Var

X = Var("x")


@pytest.mark.parametrize(
    ("text", "function"),
    [
        (r"\frac{x^3 - 1}{1 + x^2}", lambda x: (x**3 - 1) / (1 + x**2)),
        (r"x^x + 2^{-x}", lambda x: x**x + 2**-x),
        (r"\sqrt{1+x} \sqrt[3]{x}", lambda x: mpmath.sqrt(1 + x) * mpmath.cbrt(x)),
        (r"\log_x(3) + \ln(x) \exp(2x)", lambda x: mpmath.log(3, x) + mpmath.log(x) * mpmath.exp(2 * x)),
        (r"\sin(x) + 2\cos(x) + 3\tan(x)", lambda x: mpmath.sin(x) + 2 * mpmath.cos(x) + 3 * mpmath.tan(x)),
        (r"\sinh(x) + 2\cosh(x) + 3\tanh(x)", lambda x: mpmath.sinh(x) + 2 * mpmath.cosh(x) + 3 * mpmath.tanh(x)),
        (r"\arcsin(x) + 2\arccos(x) + 3\arctan(x)", lambda x: mpmath.asin(x) + 2 * mpmath.acos(x) + 3 * mpmath.atan(x)),
        (r"|x - 1| + \max(x, 2x, 0) + \min(x^2, 1)", lambda x: abs(x - 1) + max(x, 2 * x, 0) + min(x**2, 1)),
        (r"\int_x^{x^2} \exp(x t)\,dt", lambda x: mpmath.quad(lambda t: mpmath.exp(x * t), [x, x**2])),
    ],
)
def test_derivatives_agree_with_finite_differences(text, function):
    slope = derivative(read_expression(text, ["x"]), X)
    assert float(evaluate(slope, {X: Fraction(3, 8)}, 64)) == pytest.approx(float(mpmath.diff(function, 0.375)), 1e-9)
