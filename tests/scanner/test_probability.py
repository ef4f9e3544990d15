"""Steps of probability and statistics: each is confirmed, and its false neighbour is not."""

import pytest

NORMAL = "The standard normal distribution has the distribution function $\\Phi$."
ENTROPY = "We work with entropy and divergence."
DENSITY = "The value has a distribution function and a density."

# The words before it, the step, a text and its false replacement, and whether that must raise an alarm.
STEPS = [
    ("", r"\log \left( c \prod_{i=1}^n x_i^{a} \right) = \log c + a \sum_{i=1}^n \log x_i", r"+ a", "- a", False),
    ("", r"\prod_i \lambda^{x_i} e^{-b x_i} = \lambda^{\sum_i x_i} e^{-b \sum_i x_i}", r"-b \sum", r"b \sum", True),
    ("", r"\sum_x p(x) \log_2 \frac{p(x)}{q} = \sum_x p(x) \log_2 p(x) - \sum_x p(x) \log_2 q", "- ", "+ ", True),
    ("", r"\binom{n}{k} p^k = \frac{n!}{k!(n-k)!} p^k", "n-k", "n+k", True),
    ("", r"\sum_{k=0}^m \binom{n}{k} g(k) = n! \sum_{k=0}^m \frac{g(k)}{k!(n-k)!}", "n-k", "n+k", True),
    ("By the beta function,", r"\frac{B(a+1,b)}{B(a,b)} = \frac{a}{a+b}", "{a+b}", "{a-b}", True),
    ("", r"\int_0^1 x^{a-1}(1-x)^{b-1} dx = \frac{\Gamma(a)\Gamma(b)}{\Gamma(a+b)}", r"\Gamma(a)", "1", False),
    ("", r"\sum_{i=1}^n \sum_{j=1}^m a_{ij} x_j = \sum_{j=1}^m x_j \sum_{i=1}^n a_{ij}", "^m x_j", "^n x_j", False),
    ("", r"\sum_{i=1}^n \sum_{j=1}^i a_{ij} x_i = \sum_{k=1}^n x_k \sum_{j=1}^k a_{kj}", "^k", "^n", False),
    (
        "",
        r"\sum_i \sum_j \sum_l v_{il} v_{jl} = \sum_l \left(\sum_i v_{il}\right)^2",
        r"\right)^2",
        r"^2\right)",
        False,
    ),
    ("", r"\sum_{i,j} a_{ij} (x_i + y_j) = \sum_{i,j} a_{ij} x_i + \sum_{i,j} a_{ij} y_j", r"+ \sum", r"- \sum", True),
    ("", r"\frac{x_1^2 + x_2^2 + \cdots + x_n^2}{n} = \frac{1}{n}\sum_{i=1}^n x_i^2", "x_2^2", "x_3^2", False),
    ("", r"x_1 + \dots + x_n = \sum_{i=1}^n x_i", r"+ \dots +", r"- \dots +", False),
    ("", r"f(x_1) \cdots f(x_n) = \prod_{i=1}^n f(x_i)", "i=1", "i=0", False),
    ("", r"\sum_{i=1}^n (x_i - \bar x)^2 = \sum_{i=1}^n x_i^2 - n \bar x^2", "- n", "+ n", True),
    ("", r"\int x e^{-a x} dx = -\left(\frac{x}{a} + \frac{1}{a^2}\right) e^{-a x} + C", "^2", "^3", True),
    ("", r"\int_0^\infty x e^{-x} dx = \left[-x e^{-x}\right]_0^\infty + \int_0^\infty e^{-x} dx", "+ ", "- ", False),
    ("", r"\int_a^b x f(x) dx = \int_0^{b-a} (u+a) f(u+a) du", "(u+a) f", "(u-a) f", True),
    ("", r"\int_0^x z^{a-1} e^{-bz} dz = \frac{1}{b^a} \int_0^{bx} t^{a-1} e^{-t} dt", "{bx}", "{x}", False),
    (DENSITY, r"\int_0^v x f(x) dx = v F(v) - \int_0^v F(x) dx", r"- \int", r"+ \int", True),
    (DENSITY, r"\int_a^v x n F(x)^{n-1} f(x) dx = v F(v)^n - a F(a)^n - \int_a^v F(x)^n dx", "x n", "x", False),
    ("", r"\Pr(\mu + \sigma Z \le x) = \Pr\left(Z \le \frac{x-\mu}{\sigma}\right)", r"x-\mu", r"x+\mu", False),
    ("", r"\Pr(a - 2 Z \le x) = 1 - \Pr\left(Z < \frac{a - x}{2}\right)", "Z <", r"Z \le", False),
    ("", r"\Pr(X + a > y) = 1 - F_X(y - a)", "> y", r"\ge y", False),
    ("", r"P(A \cup B) = P(A) + P(B) - P(A \cap B)", "- P", "+ P", True),
    ("", r"P(A|B) = \frac{P(B|A)P(A)}{P(B|A)P(A) + P(B|A^c)P(A^c)}", "P(A^c)}", "P(A)}", False),
    ("", r"P(Y=y) = \sum_{x} P(Y=y \mid X=x) P(X=x)", r"\sum_{x}", r"\sum_{x=1}^3", False),
    (NORMAL, r"\frac{d}{dx} \Phi(-2x) = -2 \phi(2x)", "-2 ", "2 ", False),
    (NORMAL, r"\mathcal{N}(x; m, s^2) = \frac{1}{\sqrt{2\pi} s} e^{-\frac{(x-m)^2}{2 s^2}}", "{2 s^2}", "{s^2}", True),
    (DENSITY, r"\int_{-\infty}^\infty x \, \mathrm{Exp}(x; a) dx = \frac{1}{a}", "{1}", "{2}", False),
    (r"Let $X \sim \mathrm{Poisson}(a)$ be random.", r"E[X^2] = a^2 + a", "+ a", "- a", False),
    ("Let $f$ be a density.", r"\int (c + g(x)) f(x) dx = c + \int g(x) f(x) dx", "= c +", "= -c +", True),
    ("Let $X$ and $Y$ be independent.", r"\mathrm{Var}(X - Y) = \mathrm{Var}(X) + \mathrm{Var}(Y)", "+ ", "- ", True),
    ("", r"\mathrm{Var}\left(\sum_i X_i\right) = \sum_i\sum_j \mathrm{Cov}(X_i,X_j)", r"\sum_j", "", False),
    (ENTROPY, r"I(X;Y) = H(X) - H(X|Y)", "X|Y", "Y|X", False),
    (ENTROPY, r"E_{q(z)}[\log p(z)] - \int q(z) \log q(z) dz = -KL(q(z) \| p(z))", "-KL", "KL", True),
    ("", r"\sum_x p(x) \ln\frac{p(x)}{q(x)} \ge \sum_x p(x)\left(1 - \frac{q(x)}{p(x)}\right)", r"\ge", r"\le", False),
    ("", r"p(a|y) = \frac{a^y (1-a)^{n-y} a^{b-1}}{c} \propto a^{y+b-1} (1-a)^{n-y}", "y+b", "y-b", True),
    ("", r"\log \int q(x) \frac{p(x)}{q(x)} dx \ge \int q(x) \log \frac{p(x)}{q(x)} dx", r"\ge", r"\le", True),
    ("", r"E[\sqrt{X}] \le \sqrt{E[X]}", r"\le", r"\ge", True),
    ("", r"E[X^2] \ge E[X]^2", r"\ge", "=", False),
    ("", r"E[X^2] \ge E[X]^2", r"^2] \ge E[X]^2", r"^3] \ge E[X]^3", False),
    ("The beta function is", r"\int_0^1 x^{a+s-1} (1-x)^{b+n-s-1} dx = B(a+s, b+n-s)", "n-s)", "n)", False),
    ("Wages are distributed on $[0,B]$.", r"\int_r^B (w - r) dF(w) = \int_r^B [1 - F(w)] dw", "1 -", "1 +", True),
    ("", r"p(a|y) \propto p(y|a) p(a)", r" p(a)", " p(y)", False),
]


# A slip inside a sum, an integral or a probability, what was meant, and the kind of edit.
SLIPS = [
    (r"z = \int q(x) \log\frac{f(x)}{g(x)} dx = \int q(x) \log f(x) dx - \int q(x) g(x) dx", "a lost logarithm"),
    (r"z = \sum_{i=1}^n w_i (x_i - m) y_i = \sum_{i=1}^n w_i x_i y_i - m \sum_{i=1}^n y_i", "a lost factor"),
    (r"z = \sum_{i=1}^n a (x_i - m) y_i = a \sum_{i=1}^N x_i y_i - a m \sum_{i=1}^n y_i", "a limit"),
    (r"z = \frac{1}{(n-1) s}\sum_{i=1}^n (x_i - m) y_i = \frac{1}{n}\sum_{i=1}^n \frac{x_i - m}{s} y_i", "a number"),
    (r"p(a|y,m) = \frac{p(y|a,m) p(a|m)}{p(m|y)}", "the wrong way round"),
    (r"z = \frac{(x-a)^2}{s^2} + \frac{(y-b)^2}{s^2} = (\frac{x-a}{s^2})^2 + (\frac{y-b}{s^2})^2", "several terms"),
]


def last_step(scan, words, formula):
    return scan(rf"{words} Thus \[ {formula} \]", jobs=1).steps[-1]


@pytest.mark.parametrize(("words", "step", "old", "new", "is_caught"), STEPS)
def test_a_step_is_confirmed_and_its_neighbour_is_not(words, step, old, new, is_caught, scan):
    assert last_step(scan, words, step).status == "confirmed"
    status = last_step(scan, words, new.join(step.rsplit(old, 1))).status
    assert status == "suspect" if is_caught else status != "confirmed"


@pytest.mark.parametrize(
    ("words", "step"),
    [
        ("", r"\mathrm{Var}(X + Y) = \mathrm{Var}(X) + \mathrm{Var}(Y)"),
        ("Now $X$ and $Y$ are not independent.", r"E[XY] = E[X] E[Y]"),
        ("Let $X$ and $Y$ be independent.", r"\mathrm{Var}(X + Z) = \mathrm{Var}(X) + \mathrm{Var}(Z)"),
        ("The $X_i$ are independent.", r"E[X_i X_j] = E[X_i] E[X_j]"),
        ("Wages are distributed on $[0,A]$.", r"\int_r^B (w - r) dF(w) = \int_r^B [1 - F(w)] dw"),
        ("", r"\int g(x) dx + c = 1 + c"),
        ("Let $f$ be a density.", r"\int_0^a f(x) dx + c = 1 + c"),
        (DENSITY, r"\mathcal{N}(x; m, s) = \frac{1}{\sqrt{2\pi} s} e^{-\frac{(x-m)^2}{2 s^2}}"),
        (r"Let $X \sim \mathrm{Poisson}(a)$ be random, and then $X \sim G(a)$.", r"E[X^2] = a^2 + a"),
        (r"Let $b < 0$.", r"\Pr(b Z \le x) = \Pr(Z \le x / b)"),
        ("", r"\frac{B(a+1,b)}{B(a,b)} = \frac{a}{a+b}"),
    ],
)
def test_a_custom_needs_its_words(words, step, scan):
    assert last_step(scan, words, step).status == "needs-context"


@pytest.mark.parametrize(
    ("words", "step", "said"),
    [
        ("Let $X$ and $Y$ be independent.", "E[XY] = E[X] E[Y]", "independent"),
        (r"Let $X \sim \mathrm{Gam}(a, b)$ be random.", r"E[X] = \frac{a}{b}", "shape and rate"),
        ("", r"\Pr(b Z \le x) = \Pr(Z \le x / b)", "b > 0"),
        ("", r"\int x^2 dx = \frac{x^3}{3}", "constant"),
    ],
)
def test_a_confirmation_says_what_it_assumed(words, step, said, scan):
    found = last_step(scan, words, step)
    assert found.status == "confirmed"
    assert any(said in line for line in found.assumes)


@pytest.mark.parametrize(("step", "kind"), SLIPS)
def test_a_slip_inside_a_total_is_named(step, kind, scan):
    found = last_step(scan, "", step)
    assert found.status == "suspect"
    assert kind in found.message


def test_a_first_term_that_may_vanish_raises_no_alarm(scan):
    step = r"z = \sum_{i=0}^n a (x_i - m) y_i = a \sum_{i=1}^n (x_i y_i - m y_i)"
    assert last_step(scan, "", step).status == "needs-context"


def test_closed_forms_whose_conditions_clash_confirm_nothing(scan):
    step = r"\int_0^\infty x a e^{-a x} dx = a \int_0^\infty x e^{a x} dx"
    assert last_step(scan, "", step).status != "confirmed"


def test_a_name_that_spells_out_a_primed_variable_moves_with_it(scan):
    step = r"\int g(x') I_{x' \in A} dx' = I_{x' \in A} \int g(x') dx'"
    assert last_step(scan, "", step).status != "confirmed"


def test_an_indicator_picks_one_term(scan):
    step = r"\sum_{n=0}^m g(n) \mathbb{1}\{j = n + 2\} = g(j - 2)"
    found = last_step(scan, "", step)
    assert found.status == "confirmed"
    assert any("j - 2" in line for line in found.assumes)
    assert last_step(scan, "", step.replace("j - 2", "j + 2")).status != "confirmed"


@pytest.mark.parametrize(("shapes", "status"), [("a + y, b + n - y", "confirmed"), ("a + y, b + n + y", "suspect")])
def test_a_posterior_is_the_density_that_it_is_proportional_to(shapes, status, scan):
    before = r"The density is \[ p(\theta|y) \propto \theta^{y+a-1} (1-\theta)^{n-y+b-1} \]"
    assert last_step(scan, before, rf"p(\theta|y) = \mathrm{{Beta}}(\theta; {shapes})").status == status


def test_a_premise_gives_a_bound_variable_no_value(scan):
    before = r"Let \[ f(x) = c \] and \[ f(x) = x / b \]"
    assert last_step(scan, before, r"\int g(x) f(x) dx + \int x^2 h(x) dx = b c + d").status == "needs-context"


@pytest.mark.parametrize(
    ("words", "step"),
    [
        ("", r"E[X \mid Y > 0] Y = E[X Y \mid Y > 0]"),
        ("", r"E[E[X \mid Y > 0]] = E[X]"),
        ("", r"E[E[X \mid Y = 1]] = E[X]"),
        ("", r"E[X_a \mid X_b] = X_a"),
        ("", r"E_i[E_j[x]] = E_i[x]"),
        ("Let $N$ be a random variable.", r"E\left[\sum_{i=1}^N X_i\right] = \sum_{i=1}^N E[X_i]"),
        ("", r"p(k \mid y) \propto \pi_k f(k) \propto f(k)"),
        ("Let $a < 0$.", r"\int_0^\infty f(a x) dx = \frac{1}{a} \int_0^\infty f(u) du"),
        ("", r"\int f(x) dx = \int f(x) dx + x - x + 1"),
        (r"For the poorest agent, \[ a_i \le b_i \]", r"\sum_{i=1}^n a_i \le \sum_{i=1}^n b_i"),
        ("", r"\sum_{i=1}^n \mathbb{1}(i = 0) a_i = a_0"),
        ("", r"p(z \mid \theta) \propto \pi_z e^{\theta z} \propto e^{\theta z}"),
        ("The cross entropy is", "H(A, B) = H(B, A)"),
        ("", r"\sum_{i=5}^2 a_i = -a_3 - a_4"),
    ],
)
def test_a_near_law_is_not_confirmed(words, step, scan):
    assert last_step(scan, words, step).status != "confirmed"


def test_a_side_that_lost_its_integrand_is_suspect(scan):
    chain = r"\log p(y) = \log \int \frac{q(a)}{q(a)} da = \log \int q(a) \frac{p(y, a)}{q(a)} da"
    steps = scan(rf"With $p(y \mid a)$ we get \[ {chain} \]", jobs=1).steps
    assert [step.status for step in steps] == ["suspect", "needs-context"]


@pytest.mark.parametrize(
    "text",
    [
        r"Let $X$ be negative. Thus \[ E[1/X] \le 1/E[X] \]",
        r"She prefers the gamble only if \[ E[\ln X] \ge \ln E[X] \]",
        r"Suppose, towards a contradiction, that \[ E[X^2] \le E[X]^2 \]",
        r"Thus \[ \left(\int f(x) g(x) dx\right)^2 \ge \int f(x) g(x)^2 dx \]",
    ],
)
def test_jensen_reversed_is_no_alarm_where_it_may_be_meant(text, scan):
    assert scan(text, jobs=1).steps[-1].status in ("needs-context", "not-a-claim")
