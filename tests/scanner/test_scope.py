"""What may serve as a premise, and what a confirmation takes for granted."""

import pytest


@pytest.mark.parametrize(
    "text",
    [
        r"\[ \foo(x + y) = \foo x + \foo y \]",
        r"\[ \sum_{k=0}^\infty 2^k = -1 \]",
        r"\[ 1 + 2 + 4 + \dots = -1 \]",
        r"\[ \int_{-1}^1 x^{-2} dx = -2 \]",
        r"Let \[ b = 2 \] Thus \[ \sum_{k=0}^\infty b^k = -1 \]",
        r"\[ g(k) = p^k, \qquad k = 0, 1, 2, \ldots \] Thus \[ (k+1)^2 = 7k + 1 \]",
        r"For $y = 0, 1, 2$ we get \[ (y+1)^2 = 7y + 1 \]",
        r"\begin{theorem} \[ \Pi = a^2 \] \end{theorem} \begin{proof} Hence \[ 2\Pi = 2 a^2 \] \end{proof}",
        "Proposition 1. Then \\[ \\Pi = a^2 \\]\n\nProof. Hence \\[ 2\\Pi = 2 a^2 \\]",
        r"If it rains, \[ y = a + b \] If instead it snows, \[ y - a = b \]",
        r"\[ y = a + b \quad \text{if } a > 0 \] Thus \[ y - a = b \]",
        r"\[ x_t = a x_{t-1} + b, \quad t \ge 1 \] Thus \[ x_0 = a x_{-1} + b \]",
        r"\[ \sum_{i=1}^n x^{(i)} = n x^{(i)} \]",
        r"\[ \sum_x x \Pr(X = x) = \Pr(X = x) \sum_x x \]",
        r"\[ p(a | b) p(a) = p(a, b) \]",
        r"\[ p(a | b) + \sum_x p(x) \ln p(x) = p(a | b) + \sum_y p(y) \ln p(y) \]",
        r"\[ p_i = a x_i + e_i \] Thus \[ p_i - e_i = a x \]",
        r"Let \[ W = f(Y) \] Thus \[ W^\top Y^\top Y = W Y^\top Y \]",
        r"\[ g = \frac{a y}{b} \] Differentiating, \[ \frac{d}{dy}(a y^2) = 5 a y \]",
        r"Let $x < 0$. Then \[ \sqrt{x^2} = x \]",
        r"Let $\beta > 1$. Then \[ \sum_{t=0}^\infty \beta^t = \frac{1}{1 - \beta} \]",
        r"\[ a x + 1 \le b \] Dividing by $a < 0$, \[ x \le \frac{b - 1}{a} \]",
        r"Demand is \[ q = a - b p \] Hence \[ \frac{d}{dp}(p q) = q \]",
        r"Let $A$ and $B$ be $n \times n$ matrices. Then \[ (A + B)^2 = A^2 + 2AB + B^2 \]",
        r"Let $X$ and $Y$ be random variables. Hence \[ E[XY] = X E[Y] \]",
        r"\[ x \approx y + 1 \] Therefore \[ x - y = 1 \]",
        r"\[ O(n) - O(n) = 0 \]",
        r"\[ \infty - \infty = 0 \]",
        r"\[ 2\frac{1}{2} = 1 \]",
        r"At the optimum \[ f(x) = g(x) \] Therefore \[ f'(x) = g'(x) \]",
        r"Suppose that \[ x = 2y \] This is impossible. In fact, \[ x + y = 3y \]",
        r"\[ \lim_{x \to \infty} e^{x (a - b)} = y \]",
        r"Let \[ Q = q_1 + q_2 \] Then \[ \frac{\partial}{\partial q_1} [(a - Q) q_1] = a - Q \]",
        r"Let $m = \sum_{j=1}^n x_j$. Then \[ \frac{\partial}{\partial x_i} (m x_i) = m \]",
        r"If $x > 1$, \[ f(x) = x \] Therefore \[ f(0) = 0 \]",
        r"Let $q$ depend on $p$. Then \[ \frac{d}{dp}(p q) = q \]",
        r"Here $q$ is a decreasing function of $p$. Then \[ \frac{d}{dp}(p q) = q \]",
        r"Let $L$ be the lag operator. Then \[ L(x_t y_t) = x_t L y_t \]",
        r"With the backshift operator $B$, \[ (B x_t)^2 = B^2 x_t^2 \]",
        r"Then \[ T(v + w) = T v + T w \] where $T$ is the Bellman operator.",
        r"Let $u$ be a concave utility function. Then \[ u(x + y) = u x + u y \]",
        r"For the cost function $c$ we get \[ c(2 q) = 2 c q \]",
        r"A common mistake is to write \[ y = a + b \] Thus \[ y - a = b \]",
        r"So \[ X^\top X b = X^\top y \] Thus \[ b = X^\top y (X^\top X)^{-1} \]",
        r"So \[ X^\top X b = X^\top y \] Thus \[ b = (X X^\top)^{-1} X^\top y \]",
        r"\[ \sum_{x \in A} f(x) = \sum_x f(x) \]",
        r"\[ \langle f(x) \rangle_{q(x)} = \int p(x) f(x) dx \]",
        r"\begin{theorem} Given $a$, \[ y = a^2 \] \[ z \] \end{theorem} \begin{proof} \[ 2y = 2a^2 \] \end{proof}",
        r"\[ \nabla f(x) g(x) = f(x) \nabla g(x) \]",
        r"\[ \operatorname{tr}(A B C) = \operatorname{tr}(B A C) \]",
    ],
)
def test_the_last_step_is_not_confirmed(text, scan):
    assert scan(text).steps[-1].status != "confirmed"


@pytest.mark.parametrize(
    "text",
    [
        r"\[ x_t = a x_{t-1} + b, \quad t \ge 1 \] Thus \[ x_1 = a x_0 + b \]",
        r"\begin{theorem} Let $q = a/2$. Then \[ R = 0 \] \end{theorem} \begin{proof} So \[ 4q^2 = a^2 \] \end{proof}",
        r"\[ \int p(y | \theta) p(\theta) d\theta = p(y) \]",
        r"\[ \operatorname{tr}(A B C) = \operatorname{tr}(C A B) \]",
        r"\[\begin{split} f(x) &= (a+b)^2 \\ &\quad - 2ab \\ &= a^2+b^2 \end{split}\]",
        r"\[ 2v - 1 = 2(v - \tfrac12) \text{ after rearranging} \]",
        r"\[ 10 \times 100 = 1,000 \]",
        r"\[ 10 \times 100 = 1{,}000 \]",
        r"\[ (a - b)^2 + 1 > 0 \]",
        r"So \[ X^\top X b = X^\top y \] Thus \[ b = (X^\top X)^{-1} X^\top y \]",
        r"\[ \sum_{x \in \mathcal{X}} f(x) = \sum_x f(x) \]",
        r"\[ \langle f(x) + g(x) \rangle_{q(x)} = \int q(x) f(x) dx + \langle g(x) \rangle_{q(x)} \]",
        r"Take the joint probability $p(a, b)$. Then \[ \sum_b p(a, b) \ln p(a) = p(a) \ln p(a) \]",
        "Theorem 1. Given the model \\[ y = a + e \\] we find \\[ z = 1 \\]\n\nProof. \\[ e^2 = (y - a)^2 \\]",
        r"Let $L$ be the lag operator. Then \[ (1 - a L)(1 + a L) x_t = x_t - a^2 L^2 x_t \]",
        r"Here $c$ is a function of $y$. Then \[ c (1 + r) = c + r c \]",
    ],
)
def test_the_last_step_is_confirmed(text, scan):
    assert scan(text).steps[-1].status == "confirmed"


@pytest.mark.parametrize(
    ("step", "assumed"),
    [
        (r"\sum_{t=0}^\infty \beta^t = \frac{1}{1 - \beta}", r"\beta < 1"),
        (r"\sum_{t=0}^\infty (x_t + y_t) = \sum_{t=0}^\infty x_t + \sum_{t=0}^\infty y_t", "converges"),
        (r"E[a X + b] = a E[X] + b", r"a, b \text{ known"),
    ],
)
def test_what_was_assumed_is_shown(step, assumed, scan):
    (found,) = scan(rf"\[ {step} \]")
    assert found.status == "confirmed"
    assert assumed in " ".join(found.assumes)


def test_a_range_over_a_set_is_shown_as_it_was_written(scan):
    (step,) = scan(r"\[ \int_{A} f(x) dx = \sum_{j \ne i} a_j \]")
    assert r"\int_A" in step.read_as
    assert r"\ne i" in step.read_as


def test_an_unknown_command_is_named(scan):
    assert r"nothing defines `\foo`" in str(scan(r"\[ \foo x = x \foo \]"))


def test_a_result_that_was_not_checked_is_not_called_a_definition(scan):
    assert [s.status for s in scan(r"Define \[ a = f(b) \] Solving gives \[ z = g(a) \]")] == [
        "not-a-claim",
        "needs-context",
    ]


def test_results_for_different_values_of_a_symbol_are_not_combined(scan):
    general = r"Let \[ d = (m - s)(2s - 1 + 2 k (m - s)) \]"
    cases = r"For $s = 1$: \[ d = (m - 1)(1 + 2 k (m - 1)) \] For $s = 0$: \[ d = m (2 k m - 1) \]"
    last = r"For $s = 1/2$: \[ d = 2 k (m - 1/2)^2 \] \[ d = -2 k (1/2 - m)^2 \]"
    *true, false = scan(general + cases + last).steps[1:]
    assert [step.status for step in true] == ["confirmed"] * 3
    assert false.status != "confirmed"
