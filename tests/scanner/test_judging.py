"""What is confirmed, what is suspect, and what must be neither."""

import pytest

from benchmarks.manuscripts import paper


def displays(*formulas, lead="Thus"):
    return "\n".join(rf"{lead} \[ {formula} \]" for formula in formulas)


# The premises, then a step in which the first text may be changed to the second.
STEPS = [
    ([], r"e^{a(t - s)} x = x e^{-a s} e^{a t}", "-a s", "a s"),
    ([], r"\sum_{i=1}^n (a x_i + b) = a \sum_{j=1}^n x_j + n b", "n b", "b"),
    ([], r"\sum_{t=1}^\infty t \beta^{t-1} = \frac{1}{(1-\beta)^2}", "^2", ""),
    ([], r"\sum_{k=1}^n k^2 = \frac{n(n+1)(2n+1)}{6}", "2n+1", "2n-1"),
    ([], r"1 + c + c^2 + \cdots + c^T = \frac{1 - c^{T+1}}{1-c}", "{1-c}", "{1+c}"),
    ([], r"\int_0^\infty x^2 e^{-\lambda x} dx = \frac{2}{\lambda^3}", "^3", "^2"),
    ([], r"\int_a^b f(x) dx + \int_b^c f(y) dy = 2\int_a^c f(x) dx - \int_a^c f(z) dz", "2", "3"),
    ([], r"\det\begin{pmatrix} a - z & b \\ c & d - z \end{pmatrix} = z^2 - (a+d) z + ad - bc", "- bc", "+ bc"),
    ([], r"E_t[x_t y_{t+1} + 2 E_{t+1}[z_{t+2}]] = x_t E_t[y_{t+1}] + 2E_t[z_{t+2}]", "+ 2E", "- 2E"),
    ([r"V'(m) = u'(c(m))"], r"V''(m) = u''(c(m)) c'(m)", " c'(m)", " c(m)"),
    ([r"u(c) = \frac{c^{1-\gamma}}{1-\gamma}"], r"-\frac{x u''(x)}{u'(x)} = \gamma", "-", ""),
    (
        [r"Y = K^\alpha L^{1-\alpha}"],
        r"\frac{\dot Y}{Y} = \alpha\frac{\dot K}{K} + (1-\alpha)\frac{\dot L}{L}",
        "1-",
        "1+",
    ),
    ([r"k_{t+1} = s y_t + (1-\delta) k_t"], r"k_t - k_{t-1} = s y_{t-1} - \delta k_{t-1}", "y_{t-1}", "y_t"),
    ([r"z^2 - p z - q = 0"], r"z = \frac{p \pm \sqrt{p^2 + 4q}}{2}", "+ 4q", "- 4q"),
    ([r"(Q + B^\top P B) u = -B^\top P A x"], r"u = -(Q + B^\top P B)^{-1} B^\top P A x", "= -", "= "),
    ([r"\frac{a}{1-\delta} \ge b + c"], r"a - (1-\delta) b \ge (1-\delta) c", r"\ge", r"\le"),
]


@pytest.mark.parametrize(("premises", "step", "old", "new"), STEPS)
def test_a_step_is_confirmed_and_its_typo_is_suspect(premises, step, old, new, scan):
    assert scan(displays(*premises, step)).steps[-1].status == "confirmed"
    assert scan(displays(*premises, step.replace(old, new, 1))).steps[-1].status == "suspect"


@pytest.mark.parametrize(
    "formulas",
    [
        [r"x^\top A B y = x^\top B A y"],
        [r"(A B)^\top = A^\top B^\top"],
        [r"E[XY] = E[X] E[Y]"],
        [r"E_t[x_{t+1}^2] = (E_t[x_{t+1}])^2"],
        [r"\sum_i x_i y_i = \sum_i x_i \sum_i y_i"],
        [r"\max_x f(x) g(x) = f(x) \max_x g(x)"],
        [r"\frac{1}{3} = 0.33333333333333333333"],
        [r"\sqrt{(x-y)^2} = x - y"],
        [r"\sqrt{(x-y)^2} = y - x"],
        [r"x = 1", r"x = 2", r"y + x = 7"],
        [r"x = a + b", r"x = a + b + 1", r"a = 2b"],
        [r"\mu a = 0", r"\mu = 0"],
        [r"x^2 = 4", r"x = 2"],
        [r"f'(k) = r", r"f''(k) = 0"],
        [r"x_T = 0", r"x_t + y = y"],
        [r"x > 0", r"x + y > 0"],
        [r"a + b \ge c", r"a > c - b"],
        [r"a + b > c", r"-a - b > -c"],
    ],
)
def test_what_does_not_follow_is_not_confirmed(formulas, scan):
    assert scan(displays(*formulas)).steps[-1].status != "confirmed"


@pytest.mark.parametrize(
    "text",
    [
        r"\[ y = a + b x + c z \] Suppose instead that \[ y = a - b x + c z \]",
        r"\[ (1+g)^2 (1+r) = w \] Approximately, this gives \[ (1+g) (1+r) = w \]",
        r"Thus \[ u'(c_t) = E_t[u'(c_{t+1})] \]",
        r"\[ y = a + b x + c z \] Thus \[ y = a + \theta b x + c z \]",
        r"\[ y = a + b x + c z \] So \[ w = a + b x + c z \]",
        r"Thus \[ (1 + x)^2 \approx 1 + 2x \]",
        r"Thus \[ \frac{1}{3} + \frac{1}{3} = 0.67 \]",
        r"So \[ 30 \times 30 = 900\text{dollars} \]",
        r"So \[ 900\text{ dollars} = 30 \times 30 \]",
        r"So \[ \frac{900 \text{ dollars}}{30} = 10 + 20 \]",
        r"So \[ 2 (400 + 50) = 800 + 100 = 900\,\mathrm{dollars} \]",
        r"A common mistake is to write \[ \frac{1}{2} + \frac{1}{3} = \frac{2}{5} \]",
        r"Hence \[ (a + b)^2 = a^2 - 2 a b + b^2, \] which is clearly wrong.",
        r"There $\Pr(Y \le y) = 1$. Else it follows that \[ F(y) = \Pr(Y \le y) = 1 - \Pr(Y > y) \]",
        r"In binary, \[ 1 + 1 = 10 \]",
    ],
)
def test_variants_conditions_and_approximations_raise_no_alarm(text, scan):
    assert not scan(text).suspects


def test_only_the_first_broken_link_is_blamed(scan):
    chain = scan(r"\[ 2(x+1) + 3(x-1) = 2x + 2 + 3x + 3 = 5x - 1 \]")
    assert [step.status for step in chain] == ["suspect", "needs-context"]
    carried = scan(displays("y = 2(x + a) + b", "y - b = 2x - 2a", r"x = a + \frac{y - b}{2}"))
    assert [step.line for step in carried.suspects] == [2]


def test_the_latest_definition_wins_and_is_named(scan):
    last = scan(displays("g = a + b", "g = a b", "g^2 = a^2 b^2", lead="Let")).steps[-1]
    assert (last.status, last.uses) == ("confirmed", ("paper.tex:2",))


def test_a_definition_may_follow_its_use(scan):
    assert scan(r"Thus \[ \frac{x}{1+r} = \beta x, \] where $\beta = 1/(1+r)$.").steps[0].status == "confirmed"


def test_assumed_signs_are_shown(scan):
    assert set(scan(r"\[ \ln(x y) = \ln x + \ln y \]").steps[0].assumes) == {"x > 0", "y > 0"}


def test_a_repeated_slip_is_not_confirmed_by_its_first_occurrence(scan):
    line = r"Substituting, \[ p = a - \frac{a - c}{1 + \gamma} = \frac{a \gamma - c}{1 + \gamma}. \]"
    steps = scan(f"\\section{{One}}\n{line}\n\\section{{Two}}\n{line}").steps
    assert [step.status for step in steps[1::2]] == ["suspect", "needs-context"]


def test_no_slip_is_confirmed_by_one_in_an_earlier_part(scan):
    slips = [step for step in scan(paper(20)).steps if r"\gamma - c}" in step.read_as]
    assert len(slips) == 20 and "confirmed" not in {step.status for step in slips}
