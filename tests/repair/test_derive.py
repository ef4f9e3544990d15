import pytest

from proofs_check.claims_file import read_claims
from proofs_check.derivation import derivations
from proofs_check.derivation.forms import Workings
from symbolic.tree import Var
from tests.support import SECONDS, verdict

DISCOUNT = r"assume 0 < \delta < 1"
COURNOT = "assume b > 0, 0 < c_1 < c_2 < a\nlet P = a - b(q_1 + q_2)\nlet V_1 = (P - c_1) q_1\nlet V_2 = (P - c_2) q_2"
SOLOW = "assume 0 < \\alpha < 1, s, \\delta, k, K, L > 0\nlet Y = K^\\alpha L^{1-\\alpha}"
TAX = "function D(x), S(x)\nimplicit p(t): D(p+t) = S(p)\nassume D'(p+t) < 0, S'(p) > 0"

IS_LM = r"""
function C(y), I(i), M(y, i)
implicit Y(G), R(G): Y = C(Y) + I(R) + G, M(Y, R) = m
assume 0 < C'(Y) < 1, I'(R) < 0, M_y(Y,R) > 0, M_i(Y,R) < 0
derive \frac{dY}{dG}
"""


def derive(text):
    *_, last = derivations(read_claims(text)[-1], SECONDS, 0)
    return last


@pytest.mark.parametrize(
    ("scope", "request_", "ending", "sign"),
    [
        (DISCOUNT, r"\sum_{t=0}^\infty t \delta^t", r"\frac{\delta}{(1 - \delta)^2}", "positive"),
        (DISCOUNT, r"\int_0^T e^{-\delta t} dt", r"\frac{1 - e^{-\delta T}}{\delta}", ""),
        (DISCOUNT, r"\frac{d}{d\delta} \sum_{t=0}^\infty \delta^t", r"\frac{1}{(1 - \delta)^2}", "positive"),
        (SOLOW, r"\frac{\partial^2 Y}{\partial K \partial L}", r"\frac{\alpha(1 - \alpha) Y}{K L}", "positive"),
        (SOLOW, r"k from s k^\alpha = \delta k", r"\left(\frac{s}{\delta}\right)^{\frac{1}{1 - \alpha}}", "positive"),
        (TAX, r"\frac{dp}{dt}", r"\frac{D'(p + t)}{S'(p) - D'(p + t)}", "negative"),
        (r"let s = \frac{\exp(v)}{1 + \exp(v)}", r"\frac{ds}{dv}", "s(1 - s)", "positive"),
        ("assume x, c > 0", "x from x^2 + b x - c = 0", r"\frac{\sqrt{b^2 + 4 c} - b}{2}", "positive"),
        (
            COURNOT,
            r"q_1, q_2 from \frac{\partial V_1}{\partial q_1} = 0, \frac{\partial V_2}{\partial q_2} = 0",
            r"q_2 = \frac{a + c_1 - 2 c_2}{3 b}",
            "q_1 is positive",
        ),
    ],
)
def test_closed_forms_are_tidy_checked_and_signed(scope, request_, ending, sign):
    result = derive(f"{scope}\nderive {request_}")
    assert result.verdict == "proved"
    assert result.derived.endswith(ending)
    assert sign in result.finding.message if sign else not result.finding.message
    if "from" not in request_:
        assert verdict(f"{scope}\nclaim {result.derived}") == "proved"


def test_both_roots_are_given():
    assert r"\text{ or }" in derive("assume c > 0\nderive x from x^2 = c").derived


def test_a_wrong_form_is_never_given(monkeypatch):
    monkeypatch.setattr(Workings, "forms", lambda self, expr: iter([Var("x")]))
    result = derive(r"derive \frac{d}{dx} x^3")
    assert (result.verdict, result.derived) == ("undecided", "")


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("integer n\nassume n \\ge 1\nderive \\sum_{k=1}^n k^2", r"(n + 1)(2 n + 1)}{6}"),
        ("assume w > 0\nderive \\max(w, 2w) + |-w|", "= 3 w"),
        ("assume r > g\nderive \\int_0^T \\exp(-(r-g) t) dt", r"\frac{1 - e^{-T \cdot (r - g)}}{r - g}"),
        (r"derive \frac{1}{a - b p} \frac{d}{dp}(a - b p)", r"-\frac{b}{a - b p}"),
        (IS_LM, r"= \frac{M_i(Y, R)}{(1 - C'(Y)) M_i(Y, R) + M_y(Y, R) I'(R)}"),
        (r"derive \lim_{x \to \infty} (1 - x^2)", r"= -\infty"),
    ],
)
def test_a_form_is_laid_out_as_its_author_would(text, ending):
    assert derive(text).derived.endswith(ending)


@pytest.mark.parametrize(
    ("text", "status", "message"),
    [
        ("assume b > 0\nderive x from x^2 = -b", "proved", "there is no solution"),
        ("derive x, y from x + y = 1", "error", "fewer equations"),
        ("derive z from x + y = 1", "error", "no equation holds z"),
        (r"derive x from x = \exp(-x)", "undecided", "no closed form"),
        ("assume a > 0\nderive x, y from x = a, y = 2x", "proved", "x, y are positive under the assumptions"),
    ],
)
def test_a_system_says_what_became_of_it(text, status, message):
    result = derive(text)
    assert (result.verdict, message in result.finding.message) == (status, True)
