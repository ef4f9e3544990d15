"""Slips that show in a formula's form, or against its sibling; and right formulas that look like them."""

from fractions import Fraction

import pytest

THEOREM = r"""\begin{theorem} Let $g > 0$. Then \[ %s \] \end{theorem}
\begin{proof} We have \[ W = u(c) + \frac{g}{1 - g} = u(c) - 1 + \frac{1}{1 - g} \] \end{proof}"""
SIZES = r"Let $X \in \mathbb{R}^{n \times d}$ and $W \in \mathbb{R}^{d \times q}$. Define \[ O = %s \]"

# A text, what a slip puts in it, what is right there, and a word of the alarm.
SLIPS = [
    (r"\[ f(x) = %s \]", "(x + 1 (x - 1)", "(x + 1)(x - 1)", "never closed"),
    (r"\[ y = %s \]", "[(a + b]^2", "[a + b]^2", "closed by"),
    (r"\[ m_j = \sum_{%s=1}^n l_{ij} \]", "j", "i", "sums over j"),
    (r"\[ H = \sum_x f(x) \ln f(x) + \sum_y g(y) + \sum_%s g(y) \ln g(y) \]", "x", "y", "do not hold"),
    (r"\[ \sum_{k \ge 0} a_k P(k) = %s a_k Q(k) \]", "", r"\sum_{k \ge 0}", "stands free"),
    (r"Define \[ S = \sum_{i=1}^n \sum_{%s=1}^n a_{ij} \]", "i", "j", "same index"),
    (r"Define \[ P_{ij} = a_j b_%s + c \]", "k", "i", "in its place"),
    (r"Define \[ m = \int_0^1 g(x) f(x) \, d%s \]", "y", "x", "holds x instead"),
    (r"\[ S = w_1 x_1 + \dots + %s \]", "w_1 x_1", "w_n x_n", "the same"),
    (r"\[ \Delta = \ln p(m_1) - \ln p(%s) \]", "m_1", "m_2", "from itself"),
    (r"Let \begin{align} a_n &= a_0 + n x \\ %s + n y \end{align}", "a_n &= a_0", "b_n &= b_0", "two different"),
    (r"Let \begin{align} u_1 &= a_1 x_1 - x_1^2 \\ u_2 &= a_2 x_2 - %s^2 \end{align}", "x_1", "x_2", "keeps it"),
    (SIZES, "W X", "X W", "not defined"),
    (THEOREM, r"W = u(c) - \frac{g}{1 - g}", r"W = u(c) + \frac{g}{1 - g}", "its proof"),
    (r"Its density is \[ p(k) = %s \frac{\mu^k}{k!} \]", r"e^{\mu}", r"e^{-\mu}", "add up to 1"),
    (r"Thus \[ \frac{p(a | y)}{p(%s)} = \frac{p(y | a) p(a)}{p(y | b) p(b)} \]", "b", "b | y", "lost condition"),
    (r"Thus \[ \int_0^\pi \sin^2 x \, dx = %s \]", r"\pi", r"\frac{\pi}{2}", "a number"),
    (r"Thus \[ \lim_{n \to \infty} (1 + r/n)^{n t} = e^{%s} \]", "-r t", "r t", "a sign"),
    (r"\[ C = (w + t)(q + f) \] Expanding, \[ C = w q + w f + t q %s \]", "", "+ t f", "lost term"),
    (r"Thus \[ \sum_{i=1}^n e_i%s = e^\top e \]", "", "^2", "exponent"),
    (
        r"So \[ \begin{pmatrix} a & b \\ 0 & c \end{pmatrix} \begin{pmatrix} x \\ y \end{pmatrix}"
        r" = \begin{pmatrix} a x %s b y \\ c y \end{pmatrix} \]",
        "-",
        "+",
        "a sign",
    ),
    (r"So \[ (y - b)^\top P (y - b) = y^\top P y %s 2 b^\top P y + b^\top P b \]", "+", "-", "1 × 1"),
    (r"Thus \[ \ln \frac{a}{b} + c \ln(a b) = (1 + c) \ln a + (c - 1) %s b \]", "", r"\ln", "lost logarithm"),
    (r"\[ X^\top (y - X b) = 0 \] Thus \[ X^\top X b = X%s y \]", "", r"^\top", "lost transpose"),
    (r"It follows that $(a + b)^2 - (a - b)^2 = %s a b$.", "2", "4", "a number"),
]


@pytest.mark.parametrize(("text", "wrong", "right", "word"), SLIPS)
def test_the_slip_is_suspect_and_the_right_formula_is_not(text, wrong, right, word, scan):
    assert [word in step.message for step in scan(text % wrong).suspects] == [True]
    assert not scan(text % right).suspects


@pytest.mark.parametrize(
    "text",
    [
        r"\[ f(x) = \left\{ \begin{array}{ll} 1 & x > 0 \\ 0 & x \le 0 \end{array} \right. \]",
        r"\[ x = y \quad \text{for } y \in (0, 1] \]",
        r"\[ s_i = \frac{e^{u_i}}{\sum_i e^{u_i}} \]",
        r"Thus \[ \sum_{i=1}^n q_i = q_i + \sum_{j \ne i} q_j \]",
        r"\[ \sum_{i=1}^I p_i c_i = w + pension_s \]",
        r"\begin{align} p &= a - b q \\ p &= c + d q \end{align}",
        r"Thus \[ h = \frac{a}{b} \int_0^\infty g(x) dx = \frac{a}{b} \]",
        r"Its density is \[ f(x) = \frac{2}{\sqrt{2\pi}} e^{-x^2/2} \]",
        r"If the first weight is zero, then \[ g = 1 - r \] If instead the second is, it follows that \[ r = g - 1 \]",
        r"\section{A} \[ p = \frac{d}{1-\beta} \] \section{B} Now we get \[ p = \frac{\beta d}{1-\beta} \]",
        r"So \[ \frac{1}{2} = 0,5 \]",
        r"So \[ \frac{1}{3} = 0.\overline{3} \]",
        r"To first order, \[ (1 + r)(1 + g) = 1 + r + g \]",
        r"Since $P$ is idempotent, \[ (I - P)(I - P) = I - P \]",
        r"So \[ -\log\frac{1}{2^4} = 4 \]",
        r"So \[ V N_t = -D I V_t + V N_t \]",
        r"So \[ 2 \cdot 10^9 \cdot 16 \cdot 32 = 10^{12} \]",
        r"So \[ F = \frac{s_1^2/v_1^2}{s_2^2/v_2^2} = \frac{s_1^2}{s_2^2} \]",
        r"We used $f(x) = x^2 + 2 y^2$. We stretch it via \[ f(x) = 0.1 x^2 + 2 y^2 \]",
        r"So \[ c = \frac{\sum_{i=1}^n x_i - n \bar{x}}{1 + \sum_{i=1}^n x_i}"
        r" = \frac{n\bar{x} - n\bar{x}}{1 + \sum_{i=1}^n x_i} \]",
        r"So \[ \frac12 (100 - 40) \cdot 30 = 900 \text{ dollars} \text{ while rents fall} \]",
        r"A common mistake is to conclude that \[ (a + b)^2 = a^2 + b^2 \]",
        r"So \[ \frac12 (100 - 40) \cdot 30 = 900 \mathrm{dollars} \]",
        r"Thus \[ \foo (a + b)^2 = \foo (a^2 - 2ab + b^2) \]",
    ],
)
def test_what_is_right_or_unknown_raises_no_alarm(text, scan):
    result = scan(text)
    assert result.steps
    assert not result.suspects


def test_a_false_step_that_no_edit_mends_gets_a_counterexample(scan):
    (suspect,) = scan(r"\[ (x + y)^3 - x^3 = 5 x^2 y + 7 y^3 - x y = 3 x^2 y + 3 x y^2 + y^3 \]").suspects
    x, y = (float(value_of(value)) for value in sorted(suspect.counterexample))
    assert not suspect.repairs
    assert (x + y) ** 3 - x**3 != pytest.approx(5 * x**2 * y + 7 * y**3 - x * y)


def value_of(assignment):
    return Fraction(assignment.partition(" = ")[2])


def test_hunches_are_listed_only_on_request_and_leave_the_status_alone(scan):
    text = r"Thus \[ h = \ln\frac{1}{b - a} \int_0^\infty g(x) dx = -\ln(b - a) \]"
    quiet, asked = scan(text), scan(text, hunches=True)
    assert (quiet.hunches, quiet.status, asked.status) == ((), 0, 0)
    assert [bool(step.repairs) for step in asked.hunches] == [True]
    assert quiet.steps == asked.steps


def test_each_row_that_leaves_a_bracket_open_is_named(scan):
    rows = "\\begin{align}\n y &= \\frac{(1 - a (1 - b) c}{d} \\\\\n z &= \\frac{(1 - a (1 - b) c}{e}\n\\end{align}"
    assert [step.line for step in scan(rows).suspects] == [2, 3]
