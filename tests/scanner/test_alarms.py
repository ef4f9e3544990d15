"""An alarm needs evidence that the formulas were read rightly, were meant to follow, and rest on no tacit fact."""

import pytest

FILLER = " ".join(rf"\[ w_{n} = z_{n}^2 \]" for n in range(5))

MISREADINGS = [
    r"The gap is $d$. Let \[ A = w h \] Differentiating gives \[ dA = w\,dh + h\,dw \]",
    r"Let \[ r = (a^2 + b^2)/2 \] With \[ \frac{d}{dx} x = 1 \] this gives \[ dr = a\,da + b\,db \]",
    r"With the lag operator $L$, \[ (1 - a L) y_t = c + e_t \] Thus \[ y_t = \frac{c}{1 - a} + (1 - a L)^{-1} e_t \]",
    r"\[ \prod_{k} A_k = \coprod_{k} A_k \]",
    r"\[ \sum_k w_k x_k = \operatorname{median}_k x_k \]",
    r"Thus \[ \arctan(-1) = \frac{3\pi}{4} + \sin 0 \]",
    r"Hence $[6 / (2)(3)] = 4 + 5$.",
    r"Hence we write $\pi \pi = 2 \pi \cos 0$.",
    r"Given $f(t)$, $f(t) = 1$. So \[ \frac{d}{dz}[z^a f(z)] = z^a \frac{df}{dz} + a z^{a-1} f(z) \]",
    r"So \[ -\mathbf n \times (\mathbf n \times \mathbf a) = \mathbf a - \mathbf n (\mathbf n \cdot \mathbf a) \]",
    r"\[ \sum_i p_{ij} = \sum_j p_{ij} = 1 \]",
    r"Thus \[ \sum_{k=1}^\infty \frac{1}{k^2 2^k} = \frac{\pi^2}{12} - \frac{(\ln 2)^2}{2} \]",
    r"\[ apply(x, 2 > y \]",
    r"\[ \operatorname{Var}(\frac{1}{n} \sum_{i=1}^n X_i) = \frac{\operatorname{Var}(X_i)}{n} \]",
    r"For matrices with $Q^T Q = I$, \[ A = Q R \] Let \[ A' = A + B' C \] Thus \[ A' = Q' R' \]",
    r"\[ W = \int_C F(r) \, ds \]",
    r"\[ \lim_{h \to 0} c_j = 2 h + 1 \]",
]
NO_DEDUCTIONS = [
    r"\[ W = \int_0^1 F(r) \, ds \] But this is wrong.",
    r"\[ W = \int_0^1 F(r) \, ds \] However, on a closer look this does not work.",
    r"We may use either \[ g (a + b) (y - x) = c z \] or \[ g ((a + b) y - x) = c z \]",
    rf"\[ f = \frac{{a^2 u (1 - u)}}{{x + 1}} \] {FILLER} Then \[ f = \frac{{a u (1 - u)}}{{x + 1}} \]",
    r"Up: \[ m = g((D + 1)^2) = g(D^2) + 2 g(D) + 1 \] or down: \[ m = g((D - 1)^2) = g(D^2) - 2 g(D) + 1 \]",
    r"The first model is \[ y = a + b x + c z \] Here we have \[ y = a - b x + c z \]",
    r"Take $m = 1$ and $k = 1$. Thus \[ p = \frac{m}{m + k} = \frac{m}{2 k + k} \]",
]
OTHER_CASES = [
    r"\[ X_{t+1} = \rho X_t + s Z_{t+1} \] The mean \[ (P v_u)(w) = \mathbb{E} v_u(w^\rho \exp(s Z)) \] is replaced "
    r"with \[ (P_a v_u)(w) = \frac{1}{a} \ln \left[ \mathbb{E} \exp(a v_u(w^\rho \exp(s Z))) \right] \]",
    r"Under monopoly, \[ Q = \frac{a - c}{2 b} \] Under duopoly we get \[ Q = \frac{2(a - c)}{3 b} \] "
    r"and with three firms we get \[ Q = \frac{3(a-c)}{4b} \]",
    r"The monopolist's output is \[ q = \frac{a - c}{2 b} + k \] "
    r"Repeating the calculation for Cournot competition gives \[ q = \frac{a - c}{3 b} + k \]",
    r"The larger root is \[ \lambda = \frac{a + \sqrt{a^2 - 4 b}}{2} \] "
    r"and so the smaller one is \[ \lambda = \frac{a - \sqrt{a^2 - 4 b}}{2} \]",
    r"The ask is \[ p = \mu + \frac{\alpha \sigma}{1 + \alpha} \] "
    r"The same argument for a sell order gives \[ p = \mu - \frac{\alpha \sigma}{1 + \alpha} \]",
    r"The budget is \[ c + a' = (1 + r) a + w (1 - \tau) l \] "
    r"Setting the tax to zero gives \[ c + a' = (1 + r) a + w l \]",
    r"The planner's condition is \[ u'(x) = c'(x) + n d'(x) \] "
    r"whereas the private condition gives \[ u'(x) = c'(x) + d'(x) \]",
    r"The upper bound is \[ x - a \le \frac{b + c}{1 + r} \] Likewise we obtain \[ x - a \ge -\frac{b + c}{1 + r} \]",
    r"Cooperation requires \[ \frac{a}{1 - \delta} \ge b + c \] "
    r"Thus it fails whenever \[ a - (1 - \delta) b \le (1 - \delta) c \]",
    r"Before the shock, \[ p = \frac{a + c}{2} + m \] "
    r"After it, costs double and we get \[ p = \frac{a + 2 c}{2} + m \]",
    r"The young consume \[ c = \frac{w (1 - \tau)}{1 + \beta} \] "
    r"The old therefore consume \[ c = \frac{\beta w (1 - \tau)}{1 + \beta} \]",
    r"The firm's first-order condition is \[ a - 2 b q - c = 0 \] "
    r"With two firms the condition gives \[ 3 b q = a - c \]",
    r"The bond price is \[ P = \frac{C}{1 + r} + \frac{F}{(1 + r)^2} \] "
    r"With semiannual coupons we obtain \[ P (1 + r)^2 = 2 C (1 + r) + F \]",
]
CONDITIONS_AND_CUSTOMS = [
    r"In equilibrium \[ u(A) = 2 q + (1 - q) = q + 2 (1 - q) = u(B) \] so $q = 1/2$.",
    r"Equating the payoffs yields \[ 5 p + 2 (1 - p) = 3 p + 4 \]",
    r"Setting supply equal to demand gives \[ Q = 100 - 2 P = 100 + 3 P - 5 \]",
    r"For small rates, \[ 1 + i = (1 + r)(1 + \pi) = 1 + r + \pi \]",
    r"Since $dt^2 = 0$, \[ V = (1 + r h)(1 + g h) W = (1 + r h + g h) W \]",
    r"For a binary variable, \[ v = x^2 + 2 x y + y^2 = x + 2 x y + y^2 \]",
    r"True or false: \[ \frac{d}{dx} x^3 = 2 x^2 \]",
    r"Hence \[ 0.1 + 0.2 + 0.35 = 65 \] percent.",
    r"The growth is \[ 1.05^{10} = 1.63 \] and \[ \frac{100}{3} = 33 \] and \[ \sqrt{1000} = 32 \]",
    r"In the symmetric equilibrium, \[ a - 2 q_1 - q_2 - c = a - 3 q_1 - c = 0 \]",
    r"Because returns are i.i.d., \[ m = E[r_1] + E[r_2] + E[r_3] = E[r_1] + 2 E[r_2] \]",
    r"\[ \hat b = \arg\min_b \frac{1}{2} \sum_i (y_i - b x_i)^2 = \arg\min_b \sum_i (y_i - b x_i)^2 \]",
    r"Suppose, to the contrary, that \[ (a + b)^2 - c = a^2 - 2 a b + b^2 - c \] Then $a b = 0$.",
    r"This holds if and only if \[ x (y + z) + w = x y - x z + w \]",
]
TACIT_FACTS = [
    r"Let $D$ and $P$ be matrices, with $k = b$. Here $D$ is the identity, so "
    r"\[ F = \frac{1}{k} D P D^{-1} = \frac{1}{b} P \]",
    r"So \[ v = 1.29 = 1.13^2 \]",
    r"Let $A$ be a skew-symmetric matrix. Thus \[ x^\top A y = - y^\top A x \]",
    r"\[ m (a + c) > m (b + d) + m e \] we get \[ a + c < b + d + e \]",
    r"Hence \[ p = E_t[d_{t+1} + 2 x_{t+1}] = E_t[d_{t+1}] + 2 x_t \]",
    r"\[ p(m | y, x) = \frac{p(y | m, x) p(m)}{p(y | x)} \]",
    r"\[ a + b = 0 \] So \[ a = b = 0 \]",
    r"\[ y = a^2 - b^2 \] \[ x = 2 a b \] Since \[ r^2 = x^2 + y^2 \] we get \[ r = a^2 + b^2 \]",
]


@pytest.mark.parametrize("text", [*MISREADINGS, *NO_DEDUCTIONS, *OTHER_CASES, *CONDITIONS_AND_CUSTOMS, *TACIT_FACTS])
def test_no_alarm_without_evidence(text, scan):
    assert not scan(text).suspects


@pytest.mark.parametrize(
    ("y", "x", "r"), [("a^2 - b^2", "2 a b", "a^2 + b^2"), ("(a^2 - b^2)/2", "a b", "a^2/2 + b^2/2")]
)
def test_the_negative_root_of_a_square_is_not_confirmed(y, x, r, scan):
    text = rf"\[ y = {y} \] \[ x = {x} \] Since \[ r^2 = x^2 + y^2 \] we get \[ r = -({r}) \]"
    assert scan(text).steps[-1].status != "confirmed"


@pytest.mark.parametrize(
    "text",
    [
        r"\[ P(Q) + Q P'(Q) = c \] Differentiating, \[ (2 P'(Q) + Q P'(Q)) \frac{dQ}{dc} = 1 \]",
        r"\[ \frac{p(a | y)}{p(b)} = \frac{p(a)}{p(b)} \frac{p(y | a)}{p(y | b)} \]",
        r"\[ q = \frac{a - c}{2 b} + k \] Rearranging this, we get \[ q = \frac{a + 2 b k + c}{2 b} \]",
        r"\[ W = \int_0^1 F(r) \, ds \]",
        rf"\[ y (1 + r) = (a + b)(c + k)^2 + w h \] {FILLER} \section{{Next}} "
        r"\[ \frac{y}{(c + k)^2} = \frac{a + b}{1 + r} - \frac{w h}{(1 + r)(c + k)^2} \]",
    ],
)
def test_an_alarm_with_evidence(text, scan):
    assert scan(text).steps[-1].status == "suspect"


@pytest.mark.parametrize(
    ("step", "repair"),
    [
        (r"\int_0^2 a x \, dx = \frac{4 a}{1 + 1} + \frac{b}{2} - b", r"+ b - b"),
        (r"y = a^2 - 2 a c + c^2 = (a + c)^2", "(a - c)^2"),
    ],
)
def test_a_repair_is_written_as_an_author_would(step, repair, scan):
    assert scan(rf"Thus \[ {step} \]").steps[-1].repairs[0].endswith(repair)


@pytest.mark.parametrize(
    ("formula", "old", "new", "said"),
    [
        (r"y = a_1 x_1 + a_2 x_2 + \dots + a_n x_n", "x_2", "x_1", "calls for 2"),
        (r"v = (p_1 q_1, p_2 q_2, p_3 q_3, p_4 q_4)", "p_3", "p_2", "calls for 3"),
        (
            r"A = \begin{pmatrix} a_{11} & a_{12} & a_{13} \\ a_{21} & a_{22} & a_{23} \end{pmatrix}",
            "23",
            "13",
            "for 2",
        ),
        (r"s_j = \frac{e^{d_j}}{1 + \sum_{k=1}^J \exp(d_k)}", "d_k", "d_j", "they hold j"),
        (r"D = \prod_{s=t}^u \frac{1}{1 + r_s}", "r_s", "r_v", "they hold v"),
        (r"\lambda x_I + (1 - \lambda) x_U = z", "x_U", "x_I", "miscopied"),
    ],
)
def test_a_place_that_was_copied_and_not_changed(formula, old, new, said, scan):
    assert not scan(rf"\[ {formula} \]").suspects
    (found,) = scan(rf"\[ {formula.replace(old, new)} \]").suspects
    assert said in found.message


@pytest.mark.parametrize(
    "formula",
    [
        r"q = x_1 x_1 + x_2 x_2 + x_3 x_3 + x_1 x_2",
        r"S = \begin{pmatrix} s_{11} & s_{12} & s_{13} \\ s_{12} & s_{22} & s_{23} \end{pmatrix}",
        r"\sum_{i=1}^n \mu_j = n \mu_j",
        r"\lambda x_1 + (1 - \lambda) x_1 = x_1",
    ],
)
def test_a_repetition_that_is_meant(formula, scan):
    assert not scan(rf"\[ {formula} \]").suspects


@pytest.mark.parametrize(
    ("written", "repair"),
    [
        (r"2 \mu \pi + 1 - \mu = 1 + \mu 2 \pi - 1", r"1 + \mu \cdot (2 \pi - 1)"),
        (r"a^2 b^n + a^2 c = a^2 b^n + c", r"a^2 \cdot (b^n + c)"),
        (r"\frac{a}{1 + r} + \frac{b}{1 + r} + k = a + \frac{b}{1 + r} + k", r"\frac{a + b}{1 + r} + k"),
    ],
)
def test_lost_brackets_are_put_back(written, repair, scan):
    assert scan(rf"Thus \[ y = {written} \]").steps[-1].repairs[0].endswith(repair)


def test_a_rearrangement_fails_unless_a_usual_tie_explains_it(scan):
    assert scan(r"\[ v = \frac{a_n}{b_n} + \frac{b_n}{a_n^2} = \frac{a_n (b_n + 1)}{b_n^2} \]").steps[-1].counterexample
    assert not scan(r"\[ v = p^3 + 3 p q + q^3 + p^2 = p^2 + (p + q)^2 \]").suspects


def test_a_copy_of_an_unchecked_rewriting_is_not_confirmed(scan):
    step = r"\[ \ln(a + b) + a = \ln a + \ln b + a^2 b^3 \]"
    assert scan(f"Thus {step} As we saw, {step}").steps[-1].status != "confirmed"


def test_a_link_is_not_confirmed_by_undoing_the_unchecked_one_before_it(scan):
    steps = scan(r"Thus \[ (a + b) c = g(a, b) + 1 = a c + b c \]").steps
    assert "confirmed" not in {step.status for step in steps}


def test_a_premise_that_was_not_checked_is_called_so(scan):
    result, step = r"\[ q = \frac{a - c}{3 b} \]", r"So \[ 3 b q + c = a \]"
    assert scan(f"Solving gives {result} {step}").steps[-1].uses == ("paper.tex:1, not checked",)
    assert scan(f"Let {result} {step}").steps[-1].uses == ("paper.tex:1",)


def test_the_place_of_the_edit_is_named_in_a_long_step(scan):
    terms = r"\frac{\alpha \beta}{1 + \gamma} + \frac{\delta}{1 + \rho}"
    (found,) = scan(rf"\[ y = {terms} + \theta (1 + \kappa) = \theta + {terms} + \theta \kappa^2 \]").suspects
    assert found.message.endswith(r"`\kappa` in place of `\kappa^2`")
    (found,) = scan(rf"\[ y = {terms} + x e^{{a (t - s)}} = {terms} + (x e^{{a s}}) e^{{a t}} \]").suspects
    assert found.message.endswith("`-a s` in place of `a s`")


def test_brackets_in_prose_are_judged_with_the_words_around_them(scan):
    (found,) = scan(r"The density is $p(x = e^{-x}$ for $x > 0$. \[ y = 1 \]").suspects
    assert "never closed" in found.message
    assert not scan(r"It is small (take $x = 0)$ for $y > 0$. \[ y = 1 \]").suspects
    assert not scan(r"Type $= 2]$ or $y = \mathtt{c}(1$ for $y > 0$. \[ \mathtt{par}(x = 1 \]").suspects
    assert not scan(r"The pair $z = (a$ and $b)$ has $y > 0$. \[ y = 1 \]").suspects


def test_lost_brackets_are_found_inside_a_limit(scan):
    first = r"\[ \lim_{h \to 0} \frac{f(x - h) - f(x) + b g(y + h) - b g(y)}{h} = 0 \]"
    second = r"\[ \lim_{h \to 0} \frac{f(x - h) - f(x)}{h} + \lim_{h \to 0} \frac{b g(y + h) - g(y)}{h} = 0 \]"
    (found,) = scan(f"{first} Rearranging, {second}").suspects
    assert "brackets" in found.message


def test_a_zero_with_its_size_below_is_zero(scan):
    (step,) = scan(r"Let $X$ be a matrix. Then \[ e^\top e + 0_k^\top (b - c) + (b - c)^\top 0_k = e^\top e \]").steps
    assert step.status == "confirmed"
