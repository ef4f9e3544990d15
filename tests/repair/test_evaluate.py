import json
from decimal import Decimal
from fractions import Fraction

import mpmath as mp
import pytest

import proofs_check as pc
from proofs_check.claims_file import read_claims
from proofs_check.cli import main
from proofs_check.derivation.evaluation import evaluations
from proofs_check.records.claim import Unreadable
from tests.support import SECONDS

TWO_STAGES = r"""
assume 0 < c < a
solve q_2 as R(q_1): q_2 maximises (a - q_1 - q_2 - c) q_2 subject to q_2 \ge 0
solve q_1 as q_1^*: q_1 maximises (a - q_1 - R(q_1) - c) q_1 subject to q_1 \ge 0
"""
LAMBERT = "assume a > 0\nsolve x as W: x e^x = a\n"
CORNER = "assume a > 0\nsolve x as x^*: x maximises \\ln(1 + x) - a e^x subject to x \\ge 0\n"
FAMILY = "integer n\nindex i = 1, \\dots, n\nassume x_i > 0\n"
NESTED = "solve y as Y(x): y + e^y = x\nsolve x as X: x + Y(x) = 3\n"


def evaluate(text, digits=30):
    item = read_claims(text)[-1]
    assert not isinstance(item, Unreadable), item.message
    *_, last = evaluations(item, SECONDS, digits)
    return last


def rounded(number, digits):
    return Decimal(mp.nstr(number, digits, strip_zeros=False))


def half():
    return mp.mpf(1) / 2


VALUES = {
    r"evaluate \sqrt{a} + \ln b at a = 2, b = a/3": lambda: mp.sqrt(2) + mp.log(mp.mpf(2) / 3),
    r"evaluate \exp(10^{-50}) - 1": lambda: mp.expm1(mp.mpf(10) ** -50),
    r"evaluate \int_0^\infty \frac{e^{-a x}}{1 + x^2} dx at a = 1/2": lambda: (
        mp.ci(half()) * mp.sin(half()) + (mp.pi / 2 - mp.si(half())) * mp.cos(half())
    ),
    r"evaluate \int_0^1 x^x dx": lambda: mp.quad(lambda x: x**x, [0, 1]),
    r"evaluate \int_0^1 \frac{e^x}{\sqrt{x}} dx": lambda: mp.sqrt(mp.pi) * mp.erfi(1),
    r"evaluate \frac{d}{da} \int_0^1 e^{a x^3} dx at a = 1": lambda: mp.quad(lambda x: x**3 * mp.exp(x**3), [0, 1]),
    r"evaluate \sum_{k=1}^\infty \frac{1}{k^2 + 1}": lambda: (mp.pi * mp.coth(mp.pi) - 1) / 2,
    r"evaluate \sum_{k=1}^\infty \frac{\ln k}{k^2}": lambda: -mp.zeta(2, derivative=1),
    r"evaluate \sum_{k=1}^{1000000} \frac{1}{\sqrt{k}}": lambda: mp.zeta(half()) - mp.zeta(half(), 10**6 + 1),
    LAMBERT + "evaluate W at a = 3": lambda: mp.lambertw(3),
    LAMBERT + r"evaluate \frac{dW}{da} at a = 3": lambda: mp.diff(mp.lambertw, 3),
    CORNER + "evaluate x^* at a = 1/2": lambda: mp.lambertw(2 * mp.e) - 1,
    "implicit p(t): e^{-(p + t)} = p\nevaluate \\frac{d^2 p}{dt^2} at t = 2": lambda: mp.diff(
        lambda t: mp.lambertw(mp.exp(-t)), 2, 2
    ),
    "assume 0 < z < 1, z^3 + z = 1, b = 2\nevaluate b z": lambda: 2 * mp.findroot(lambda z: z**3 + z - 1, 0.7),
    "solve x as h: x + \\int_0^x e^{-t^3} dt = 1\nevaluate h": lambda: mp.findroot(
        lambda x: x + mp.quad(lambda t: mp.exp(-(t**3)), [0, x]) - 1, 0.5
    ),
    "solve w as w^*: w = 1 + \\int_w^\\infty e^{-z^3} dz; w > 0\nevaluate w^*": lambda: mp.findroot(
        lambda w: 1 + mp.gammainc(mp.mpf(1) / 3, w**3) / 3 - w, 1
    ),
    "implicit p(t), q(t): q = e^{-p - t}, q = 2 p\nevaluate \\frac{dq}{dt} at t = 1": lambda: mp.diff(
        lambda t: 2 * mp.lambertw(mp.exp(-t) / 2), 1
    ),
    NESTED + "evaluate X": lambda: 3 - mp.findroot(lambda y: 2 * y + mp.exp(y) - 3, 0.6),
    "random X \\sim N(0, 4)\nevaluate E[X \\mid X > k] at k = 1": lambda: 2 * mp.npdf(half()) / mp.ncdf(-half()),
}


@pytest.mark.parametrize("text", VALUES)
def test_every_digit_agrees_with_mpmath(text):
    result = evaluate(text)
    with mp.workdps(50):
        assert (result.verdict, Decimal(result.derived)) == ("proved", rounded(VALUES[text](), 30))


@pytest.mark.parametrize("digits", [1, 7, 500])
def test_a_root_has_the_digits_asked_for(digits):
    with mp.workdps(digits + 20):
        assert Decimal(evaluate(LAMBERT + "evaluate W at a = 1", digits).derived) == rounded(mp.lambertw(1), digits)


def test_fewer_digits_are_printed_where_no_more_are_certain():
    result = evaluate(r"evaluate \sum_{k=1}^\infty \frac{(-1)^k}{k^2 + 1}")
    digits = len(Decimal(result.derived).as_tuple().digits)
    assert f"only {digits} digit" in result.finding.message
    assert Decimal(result.derived) == rounded((mp.pi / mp.sinh(mp.pi) - 1) / 2, digits)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (TWO_STAGES + "evaluate R(q_1^*) at a = 10, c = 1", Fraction(9, 4)),
        (TWO_STAGES + "evaluate R(q_1) at q_1 = 20, a = 10, c = 1", 0),
        (TWO_STAGES + "evaluate q_1 + R(q_1) at q_1 = q_1^*, a = 10, c = 1", Fraction(27, 4)),
        (TWO_STAGES + r"evaluate \frac{\partial q_1^*}{\partial c} at a = 10, c = 1", Fraction(-1, 2)),
        (CORNER + "evaluate x^* at a = 2", 0),
        (FAMILY + r"evaluate \sum_i x_i^2 at n = 2, x_1 = 1, x_2 = 3", 10),
        (r"evaluate \ln 6 - \ln 2 - \ln 3", 0),
        ("evaluate v + at at a = t = 2, v = 1", 5),
        (r"evaluate x \int_0^1 x\,dx at x = 4", 2),
    ],
)
def test_an_exact_value_is_known_as_such(text, value):
    result = evaluate(text)
    assert (result.verdict, result.value, Fraction(result.derived)) == ("proved", value, value)


def test_a_matrix_has_a_value_in_each_cell():
    result = evaluate("let A = \\begin{pmatrix} 1 & a \\\\ 0 & 3 \\end{pmatrix}\nevaluate A^{-1} at a = 6", 3)
    assert result.derived == r"\begin{pmatrix} 1 & -2 \\ 0 & 0.333 \end{pmatrix}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TWO_STAGES + "evaluate q_1^* at a = 1, c = 2", "breaks the assumption 0 < c < a, with a = 1, c = 2"),
        (TWO_STAGES + "evaluate a at a = -1", "breaks the assumptions"),
        (TWO_STAGES + "assume q_1^* > 5\nevaluate a at a = 2, c = 1", "breaks the assumption"),
        (TWO_STAGES + "evaluate q_1^* at a = 1", "c has no value"),
        (FAMILY + r"evaluate \sum_i x_i at n = 2, x_1 = 1, x_2 = -3", "breaks the assumption x_2 > 0"),
        (FAMILY + r"evaluate \sum_i x_i at n = 2, x_1 = 1", "x_2 has no value"),
        (FAMILY + "evaluate x_i at n = 2, i = 3, x_3 = 1", r"breaks the assumption 1 \le i \le n"),
        ("integer n\nevaluate n at n = 1.5", "n is an integer"),
        ("random X \\sim N(0, 1)\nevaluate E[X^2] at X = 1", "X is random"),
        ("function F(x)\nevaluate F(1)", "F is an unknown function"),
        ("evaluate a at a = b, b = a", "depends on itself"),
        (r"evaluate \frac{1}{1 - \beta} at \beta = 1", r"undefined there: it needs 1 - \beta \ne 0"),
        (r"evaluate \frac{d}{dx} |x| at x = 0", "undefined"),
        (r"evaluate \sum_{k=1}^\infty \frac{1}{k}", "undefined"),
        (r"evaluate \lim_{x \to \infty} x", "undefined"),
        ("solve x as y: e^x = a x\nevaluate y at a = 4", "several solutions"),
        ("solve x as y: e^x = a x\nevaluate y at a = 1", "no solution"),
        ("implicit p(t): p^2 = t\nevaluate p at t = 2", "several solutions"),
        ("assume a > 0\nsolve x as X(a): x e^x = a\nevaluate X(-0.2)", "several solutions"),
    ],
)
def test_a_point_without_a_value_says_why(text, cause):
    result = evaluate(text)
    assert (result.verdict, result.derived) == ("error", "")
    assert cause in result.finding.message


def test_a_root_is_not_given_unless_it_is_the_only_one():
    """The second root lies beyond 10^10, where no search looks."""
    result = evaluate("solve x as y: x e^{-x/10^9} = \\frac{1}{2}\nevaluate y")
    assert result.verdict in ("undecided", "error") and not result.derived


def test_a_root_that_is_alone_at_one_point_only_has_no_derivative():
    assert not evaluate("solve x as y: x e^x = a\nevaluate \\frac{dy}{da} at a = 0").derived


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("evaluate a at a = 1, a = 2", "two values"),
        ("let b = 2 a\nevaluate b at b = 1", "not a free variable"),
        ("evaluate a at a = 1, b > 2", "only values"),
    ],
)
def test_a_point_that_cannot_be_read(text, cause):
    assert cause in read_claims(text)[-1].message


def test_from_python_and_the_command_line(tmp_path, capsys):
    result = pc.evaluate(r"\frac{1}{1 - \beta}", r"0 < \beta < 1", at={r"\beta": 0.7}, digits=4)
    assert (result.derived, result.value, float(result)) == ("3.333", Fraction(10, 3), 10 / 3)
    assert "3.333" in result._repr_html_()
    with pytest.raises(pc.InputError, match="digits"):
        pc.evaluate("1", digits=0)
    (file := tmp_path / "a.claims").write_text("evaluate root: \\sqrt{a} at a = 2\n")
    for command in (["check", str(file)], ["evaluate", "sqrt(a) at a = 2"]):
        assert main([*command, "--digits", "5", "--format", "json"]) == 0
        assert json.loads(capsys.readouterr().out)["claims"][0]["derived"] == "1.4142"


@pytest.mark.parametrize(
    ("asked", "value"),
    [(r"\frac{\partial q^*}{\partial c_i}", 1), (r"\left. (q^* + 0 c_i) \right|_{c_i = 5}", 5)],
)
def test_a_member_that_may_move_gets_its_number_only_after_the_choice(asked, value):
    scope = "index i = 1, \\dots, n\nsolve q as q^*: q maximises -(q - c_1)^2\n"
    assert evaluate(f"{scope}evaluate {asked} at i = 1, c_1 = 2, n = 3").value == value
