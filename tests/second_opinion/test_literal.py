"""The interpreter against values that were worked out on paper."""

from fractions import Fraction

import pytest

from numeric.literal import Point, answer, meets, real, settle
from tests.second_opinion.generator import instance
from tests.support import claim


def point():
    values = {name: real(Fraction(x)) for name, x in {"x": 2, "k": 3, "a": "1/2", "q": 1, "t": 0, "c_t": 1}.items()}
    values |= {"x_1": real(5), "x_2": real(7), "p": real(-1), "w": real(1)}
    columns = {"X": [real(4), real(0)], "Y": [real(-1), real(3)]}
    return Point(values, [real(Fraction(1, 4)), real(Fraction(3, 4))], columns, {"u": instance("z^3")})


ANSWERS = {
    "true": [
        r"let y = k x^2; claim \frac{dy}{dx} = 12 and \int_0^1 y \,dx = 1 and \lim_{k \to 1} y = 4",
        r"let y = x^2; let f(x) = y + k; claim f(3) = 12 and f'(3) = 6 and f''(0) = 2",
        r"claim \int_0^x x \,dx = 2 and \frac{d}{dx}(\int_0^x k x \,dk) = 6",
        r"claim \int_0^\infty e^{-x} \,dx = 1 and \int_0^1 \frac{1}{\sqrt{x}} \,dx = 2",
        r"claim \lim_{x \to 0} \frac{\sin x}{x} = 1 and \lim_{x \to \infty} (1 + 1/x)^x = \exp(1)",
        r"claim \sum_{i=1}^2 i x_i = 19 and \prod_{k=1}^k k = 6 and \sum_{i=0}^\infty a^i = 2",
        r"claim \frac{d}{dx_1}(x_1 + \sum_{i=1}^2 x_i^2) = 11",
        r"function u(c); claim u''(x) = 12 and \frac{d}{dx}(u(k x)) = 324",
        r"implicit w(x): w^3 + w = x; claim \frac{dw}{dx} = \frac14",
        r"random X, Y; claim E[X] = 1 and Var(X) = 3 and Cov(X, Y) = -3",
        r"random X, Y; let m = E[X]; let g(X) = X - m; claim E[g(Y)] = 1",
        r"random X; claim \frac{d}{dk}(\int_0^{k X} E[t X] \,dt) = k X^2 E[X]",
        r"random X; claim x > 0 \implies (X > 1 \implies x < 0)",
        r"let A = \begin{pmatrix} x & 1 \\ 0 & k \end{pmatrix}; claim \det(A A) = 36 and A_{12} = 1",
        r"claim exists x > 2: x^2 = 9",
        r"let y = x k^2; claim \left. \frac{dy}{dk} \right|_{x = k, k = a} = 3 and \operatorname{sign}(a - x) = -1",
        r"claim x^2 < a x for all sufficiently small x > 0",
        r"claim \exp(x) = 1 + x + O(x^2) as x \to 0",
        r"claim x < 2 \implies \frac{1}{x - 2} > 0",
    ],
    "false": [
        r"claim x = x' for all x > 0, x' > 0",
        r"random X, Y; claim X > 1 \implies Y > 0",
        r"assume q = 1; claim q (1 - q) is convex in q",
        r"claim \int_0^1 x \,dx = 0.500001",
        r"claim exists unique x: x^2 = 4",
        r"claim \exp(x) = 1 + x + o(x^2) as x \to 0",
    ],
    "undefined": [
        r"claim x > 0 or \frac{1}{x - 2} > 0",
        r"claim \frac{1}{3 (1/3) - 1} > 0",
        r"claim \lim_{x \to 0} \frac{|x|}{x} = 0",
        r"claim \int_{-1}^2 \ln(x) \,dx < 9",
        r"claim \sum_{i=1}^a i = 0",
    ],
    "unsure": [
        r"claim x^2 \ge 0 for all x",
        r"claim exists x: x^2 = 2",
        r"claim \frac{d}{dx}(|x - 2|) = 0",
        r"claim \int_{-1}^1 \frac{1}{x} \,dx = 0",
        r"claim \int_0^1 \max(x - 0.999, 0) \,dx = 0",
        r"claim \lim_{x \to \infty} (x - \lfloor x \rfloor) = 0",
        r"claim \sum_{i=1}^\infty \frac{1}{i} < 100",
        r"claim 1 + \exp(-500) > 1",
    ],
}


@pytest.mark.parametrize(("text", "expected"), [(text, label) for label, texts in ANSWERS.items() for text in texts])
def test_answers(text, expected):
    read = claim(text.replace("; ", "\n"))
    assert answer(read.statement, read.scope, point()) == expected


def test_a_point_settles_onto_its_equations():
    scope, at = claim("assume p = a - q\nimplicit w(k): w^3 + w = k\nclaim w > p").scope, point()
    assert meets(scope, at) == "false"
    settle(scope, at)
    assert meets(scope, at) == "true"
    assert at.values["p"] == -0.5
