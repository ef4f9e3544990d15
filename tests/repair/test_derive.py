from fractions import Fraction

import pytest

from proofs_check.claims_file import read_claims
from proofs_check.derivation import derivations
from proofs_check.derivation.forms import Workings
from proofs_check.records.options import Options
from proofs_check.running import tasks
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


DUOPOLY = r"""
assume 0 < c_1 < c_2 < a
solve q_1, q_2 as q_1^*, q_2^*: q_1 maximises (a - q_1 - q_2 - c_1) q_1 subject to q_1 \ge 0;
  q_2 maximises (a - q_1 - q_2 - c_2) q_2 subject to q_2 \ge 0
"""
MONOPOLY = r"""
function R(x)
assume R''(x) < 0 for all x \ge 0
assume c > 0, R'(0) > c, R'(1) < c
solve q as q^*: q maximises R(q) - c q subject to q \ge 0
let V = R(q^*) - c q^*
"""
FIRM = "assume p, w > 0, 0 < \\alpha < 1\nsolve L as L^*: L maximises p L^\\alpha - w L subject to L \\ge 0\n"
SHARES = "integer n\nindex i, j = 1, \\dots, n\nassume p_i > 0\nlet s_i = \\frac{p_i}{\\sum_j p_j}\n"
MATRIX = "let A = \\begin{pmatrix} a & b \\\\ c & d \\end{pmatrix}\n"


@pytest.mark.parametrize(
    ("text", "derived"),
    [
        (FIRM + "derive L^*", r"L^* = \left(\frac{\alpha p}{w}\right)^{\frac{1}{1 - \alpha}}"),
        (
            DUOPOLY + "derive q_2^*",
            r"q_2^* = \begin{cases} \frac{a + c_1 - 2 c_2}{3} & \text{if } a + c_1 \ge 2 c_2 \\"
            r" 0 & \text{if } a + c_1 < 2 c_2 \end{cases}",
        ),
        (MONOPOLY + r"derive \frac{dq^*}{dc}", r"\frac{dq^*}{dc} = \frac{1}{R''(q^*)}"),
        (MONOPOLY + r"derive \frac{dV}{dc}", r"\frac{dV}{dc} = -q^*"),
        (SHARES + r"derive \frac{\partial s_i}{\partial p_i}", r"= \frac{(1 - s_i) s_i}{p_i}"),
        (MATRIX + "derive A_{12} + A_{21}", "= b + c"),
        ("random X \\sim U[0, b]\nassume 0 < k < b\nderive E[\\max(k - X, 0)]", r"= \frac{k^2}{2 b}"),
        (
            "assume 0 < \\alpha < 1, r > 0\nderive k, c from k^\\alpha = c, c \\cdot (\\alpha k^{\\alpha-1} - r) = 0",
            r"k = \left(\frac{\alpha}{r}\right)^{\frac{1}{1 - \alpha}} \text{ and } "
            r"c = \left(\frac{\alpha}{r}\right)^{\frac{\alpha}{1 - \alpha}}",
        ),
        ("assume x > 0 or x < -5\nderive x from x^2 = 4", "x = 2"),
        ("assume c > 0\nderive x from x^2 = c, x > 0", r"x = \sqrt{c}"),
    ],
)
def test_a_model_s_quantities_are_as_an_author_would_print_them(text, derived):
    result = derive(text)
    assert (result.verdict, result.derived[-len(derived) :]) == ("proved", derived)


@pytest.mark.parametrize(
    ("text", "derived", "conditions", "message"),
    [
        ("derive x from a x = b", r"x = \frac{b}{a}", [r"a \ne 0"], "several solutions where a = 0"),
        (r"derive x from \sqrt{x} = a", "x = a^2", [r"a \ge 0"], "no solution where a < 0"),
        (
            "solve x as z: x maximises b x^2 + x\nderive z",
            r"z = -\frac{1}{2 b}",
            ["b < 0"],
            r"no solution where b \ge 0",
        ),
        (
            "assume 0 < a < 1, s, m, k > 0, \\rho > 0\nderive k from s \\cdot (a k^\\rho + 1 - a)^{1/\\rho} = m k",
            r"\left(\frac{1 - a}{m^\rho - a s^\rho}\right)^{\frac{1}{\rho}}",
            [r"a s^\rho < m^\rho"],
            "no solution where",
        ),
        (
            MATRIX + "derive A^{-1}",
            r"\frac{1}{a d - b c} \begin{pmatrix} d & -b \\ -c & a \end{pmatrix}",
            [r"a d \ne b c"],
            "",
        ),
        (DUOPOLY + r"derive \frac{\partial q_2^*}{\partial a}", r"\end{cases}", [r"a + c_1 \ne 2 c_2"], ""),
    ],
)
def test_a_result_that_holds_in_part_says_where(text, derived, conditions, message):
    result = derive(text)
    assert (result.verdict, list(result.finding.conditions)) == ("conditional", conditions)
    assert result.derived.endswith(derived) and message in result.finding.message


@pytest.mark.parametrize(
    ("scope", "name", "inequality", "bounds"),
    [
        (
            DISCOUNT + ", T > R, R > P",
            r"\delta",
            r"\frac{R}{1 - \delta} \ge T + \frac{\delta P}{1 - \delta}",
            r"\delta \ge \frac{T - R}{T - P}",
        ),
        (DISCOUNT, r"\delta", r"\delta + \delta^2 > 1", r"\delta > \frac{\sqrt{5} - 1}{2}"),
        (DISCOUNT + ", m > 0\ninteger n", "n", r"\delta^n < m", r"n > \frac{\ln m}{\ln \delta}"),
        ("assume m > 0", "x", "x^2 < m", r"-\sqrt{m} < x < \sqrt{m}"),
        ("assume m > 0", "x", r"x^2 \ge m", r"x \le -\sqrt{m} \text{ or } x \ge \sqrt{m}"),
        ("assume r > 0", "x", r"|x - m| \le r", r"m - r \le x \le m + r"),
        ("assume b < 0", "x", "b x > m", r"x < \frac{m}{b}"),
        (DUOPOLY, "c_2", "q_2^* > 0", r"c_2 < \frac{a + c_1}{2}"),
    ],
)
def test_an_inequality_becomes_a_threshold(scope, name, inequality, bounds):
    result = derive(f"{scope}\nderive {name} from {inequality}")
    assert (result.verdict, result.derived) == ("proved", bounds)
    assert verdict(f"{scope}\nclaim {inequality} \\iff {bounds}") == "proved"


def test_a_pole_is_no_part_of_the_bounds():
    assert r"\frac{b - a}{b} \le x < 1" in derive(r"derive x from \frac{a}{1 - x} \ge b").derived


def test_a_slope_of_either_sign_gives_two_cases():
    derived = derive("derive x from b x > 1").derived
    assert r"x > \frac{1}{b} \text{ and } b > 0" in derived and r"x < \frac{1}{b} \text{ and } b < 0" in derived


@pytest.mark.parametrize(
    ("text", "status", "message"),
    [
        (DISCOUNT + "\nderive \\delta from \\delta^2 < 2", "proved", "for every value"),
        (DISCOUNT + "\nderive \\delta from \\delta > 2", "proved", "for no value"),
        ("solve L as M: L maximises L^2\nderive M", "vacuous", "has no solution"),
        (MONOPOLY + "derive q^*", "undecided", "the solution of R'(q^*) = c"),
        ("assume x > 0, a > 0\nderive x from x + a = 0", "proved", "there is no solution"),
        ("assume p = a - q\nderive q from p q = q^2", "error", "ties an unknown"),
        (
            "assume a > 0\nsolve x as z: x maximises \\ln(1 + x) - a e^x subject to x \\ge 0\nderive z",
            "undecided",
            "no closed form",
        ),
        ("assume a > 0, a < 0\nderive x from x = a", "vacuous", "no values meet"),
        ("assume 0 < z < 1, z^3 + z = 1\nderive z", "undecided", "no closed form"),
        (
            "integer n\nassume n \\ge 2, Q = \\sum_{i=1}^n q_i\n"
            "derive \\frac{\\partial}{\\partial q_1}((a - Q) q_1 - c q_1)",
            "error",
            "Q",
        ),
    ],
)
def test_no_form_is_given_where_there_is_none(text, status, message):
    result = derive(text)
    assert (result.verdict, message in result.finding.message) == (status, True)
    assert " = " not in result.derived


def test_a_closed_form_that_holds_at_one_point_is_not_differentiated():
    scope = (
        "assume a = 1, b > 0\nlet V = \\int_0^\\infty \\frac{b}{(x+1)^2 (x+a)}\\,dx\n"
        "let M = \\frac{\\partial V}{\\partial b}\n"
    )
    result = derive(scope + r"derive \frac{\partial M}{\partial a}")
    assert result.verdict == "undecided" or result.expr.subs("a", 1).doit() == Fraction(-1, 3)


@pytest.mark.parametrize(
    ("text", "step"),
    [
        (DUOPOLY + "derive q_1^*", r"q_2^* > 0 \implies a - q_1^* - 2 q_2^* - c_2 = 0"),
        (MONOPOLY + r"derive \frac{dq^*}{dc}", r"R''(q^*) \frac{dq^*}{dc} - 1 = 0"),
        (
            "assume p, m > 0\nsolve x, y as x^*, y^*: x, y maximise x y subject to p x + y \\le m, x > 0, y > 0\n"
            "derive x^*",
            "p x^* + y^* = m",
        ),
    ],
)
def test_the_steps_are_claims_that_hold(text, step):
    *_, result = tasks.derive(read_claims(text)[-1], Options(SECONDS, explain=True))
    shown = [one.latex for one in result.argument]
    assert step in shown and result.derived in shown
    scope = text.rpartition("\n")[0]
    assert {verdict(f"{scope}\nclaim {one}") for one in shown} == {"proved"}


def test_an_unknown_comes_out_of_a_moment():
    found = derive("random X, Y\nderive b from E[(Y - b X) X] = 0")
    assert found.derived == r"b = \frac{\mathbb{E}[X Y]}{\mathbb{E}[X^2]}"
