"""Matrix algebra and the standard methods of economics. In each case, «right¦wrong» marks a place for a slip."""

import re

import pytest

MARK = re.compile("«(.*?)¦(.*?)»")
SAVER = r"The household solves \[ \max \sum_{t=0}^\infty \beta^t u(c_t) \] subject to "
HAMILTONIAN = r"The Hamiltonian is \[ H = u(c) + \mu (f(k) - c - \delta k) \] The costate equation is "

# Each slip here raises an alarm.
CAUGHT = [
    r"Let $P$ be a symmetric matrix. Then \[ (y - X b)^\top P (y - X b)"
    r" = y^\top P y «-¦+» «2¦» b^\top «X^\top¦X» «P¦» y + b^\top X^\top P X b \]",
    r"Let \[ S(b) = (y - X b)^\top (y - X b) \] The first-order condition is"
    r" \[ «-2¦2» X^\top y + 2 «X^\top X¦X X^\top» b = 0 \]",
    r"So \[ X^\top W X b = X^\top W y \] Thus \[ b = (X^\top W X)^{-1} X^\top «W¦» y \]",
    r"Let \[ V = A S A^\top \] and \[ g(z) = \exp(z^\top x) \] Thus \[ \exp(s^\top A x) = g(«A^\top¦A» s) \]",
    r"So \[ \| y - X b \|^2 = y^\top y - «2¦» y^\top X b + \| X b \|^2 \]",
    r"Let $V$ be a matrix. \[ \ell = -\frac{n}{2} \log \sigma^2 - \frac{1}{2\sigma^2} e^\top V e \] Then"
    r" \[ \frac{\partial \ell}{\partial \sigma^2} = -\frac{n}{2 \sigma^2} «+¦-» \frac{1}{2 \sigma^4} e^\top V e \]",
    r"So \[ \frac{\partial S}{\partial b} = -2 X^\top y + 2 X^\top X b \] Setting this to zero gives"
    r" \[ X^\top X \hat b = «¦2» X^\top y \]",
    SAVER + r"\[ c_t + k_{t+1} = f(k_t) + (1-\delta) k_t \] The Euler equation is"
    r" \[ u'(c_t) = «\beta¦» u'(c_{t+1}) (f'(k_{«t+1¦t»}) + 1 «-¦+» \delta) \]",
    r"The household solves \[ \max E_0 \sum_{t=0}^\infty \beta^t u(c_t) \] subject to"
    r" \[ a_{t+1} = R_{t+1} (a_t - c_t) \]"
    r" The first-order condition is \[ u'(c_t) = «\beta¦» E_t [R_{t+1} u'(c_{«t+1¦t»})] \]",
    r"The Lagrangian is \[ L = \sum_{t=0}^\infty \beta^t [u(c_t) + \lambda_t (w_t + R_t a_t - c_t - a_{t+1})] \]"
    r" The first-order condition is \[ \lambda_t = «\beta¦» \lambda_{t+1} R_{t+1} \]",
    r"The consumer solves \[ \max_{x, y} \alpha \ln x + (1 - \alpha) \ln y \quad \text{s.t.} \quad p x + q y \le m \]"
    r" The optimal choice is \[ x = \frac{«\alpha¦(1 - \alpha)» m}{p} \]",
    r"The firm minimizes $w L + r K$ subject to \[ Y = K^\alpha L^{1-\alpha} \] The first-order conditions imply"
    r" \[ \frac{K}{L} = \frac{\alpha}{1-\alpha} «\frac{w}{r}¦\frac{r}{w}» \]",
    r"Output is \[ Y_t = A K_t^\alpha L_t^{1-\alpha} \] Factors are paid their marginal products, so"
    r" \[ r_t = \alpha A K_t^{\alpha «- 1¦»} L_t^{1-\alpha} \]",
    HAMILTONIAN + r"\[ \dot\mu = \rho \mu «-¦+» \mu (f'(k) - \delta) \]",
    r"So \[ p_t = d_t + \beta E_t p_{t+1} \] Iterating forward gives"
    r" \[ p_t = \sum_{j=0}^\infty \beta^{«j¦j+1»} E_t d_{t+j} \]",
    r"So \[ x_{t+1} = \rho x_t + b \] Iterating gives \[ x_t = \rho^t x_0 + b \frac{1 - \rho^{«t¦t+1»}}{1 - \rho} \]",
    r"So \[ Y = C(Y) + I(r) + G \] Totally differentiating gives \[ dY = C'(Y) dY «+¦-» I'(r) dr + dG \]",
    r"So \[ 1 = \beta E_t [(C_{t+1}/C_t)^{-\sigma} R_t / \Pi_{t+1}] \] Log-linearizing gives"
    r" \[ c_t = E_t c_{t+1} «-¦+» «\frac{1}{\sigma}¦\frac{\sigma}{1}» (r_t - E_t \pi_{t+1}) \]",
]
# Each slip here is at least not confirmed.
UNCONFIRMED = [
    r"Let $A$ be a matrix. Then \[ \frac{\partial}{\partial x} x^\top A x = «(A + A^\top)¦2 A» x \]",
    r"Let $P$ be «a¦a not» symmetric matrix. Then \[ x^\top P y = y^\top P x \]",
    r"Let $P$ be a «¦skew-»symmetric matrix. Then \[ x^\top P y = y^\top P x \]",
    r"Let $P$ be the covariance matrix «¦between two samples». Then \[ x^\top P y = y^\top P x \]",
    r"So \[ «x^\top y = y^\top x¦x y^\top = y x^\top» \]",
    r"So \[ «x^\top Y x = x^\top Y^\top x¦X^\top Y X = X^\top Y^\top X» \]",
    r"Let $P$ be «¦almost» symmetric, and a matrix. Then \[ x^\top P y = y^\top P x \]",
    r"Let $P$ be a symmetric matrix. «¦\section{Next} Now let $P$ be any matrix.» Then \[ x^\top P y = y^\top P x \]",
    r"Let $a, b \in \mathbb{R}^{n «¦\times k»}$. Then \[ a^\top b = b^\top a \]",
    r"For two «numbers¦matrices» $A$ and $B$, \[ (A + B)(A - B) = A^2 - B^2 \]",
    r"Let $x$ and $y$ be random «variables¦vectors». Then \[ \mathrm{Cov}(x, y) = \mathrm{Cov}(y, x) \]",
    r"Let $A$ and $B$ be «numbers¦matrices». Then \[ e^A B = B e^A \]",
    r"Let $A$ and $B$ be «numbers¦matrices». Then \[ f(A) B = B f(A) \]",
    r"Let $A$ and $B$ be «numbers¦matrices». Then \[ \frac{d}{dt} \exp(A + t B) = B \exp(A + t B) \]",
    r"So \[ \mathrm{tr}(«X (X^\top X)^{-1} X^\top¦I» - X (X^\top X)^{-1} X^\top) = 0 \]",
    r"So \[ \frac{\partial}{\partial x_i} \sum_{j=1}^n x_i x_j = \sum_{j=1}^n x_j + «¦2» x_i \]",
    r"So \[ \frac{\partial}{\partial x_i} \sum_{j \ne i} x_i x_j = \sum_{j \ne i} x_j «¦+ x_i» \]",
    r"So \[ \dot u = s - f u \] Thus \[ u(t) = \frac{s}{f} + (u(0) - \frac{s}{f}) e^{«-¦» f t} \]",
    r"Let \[ Q = \sum_{j=1}^n q_j \] and \[ a - b Q - b q_i = 0 \] Adding up, \[ n a - «(n + 1)¦n» b Q = 0 \]",
    r"So \[ \frac{d}{d q_i} (q_i^2 + a \sum_{j \ne i} q_j) = 2 q_i «¦+ a» \]",
    r"Let $A$, $B$ be invertible matrices. Then \[ (A B)^{-1} = «B^{-1} A^{-1}¦A^{-1} B^{-1}» \]",
    r"For matrices, we have \[ (A + U C V^\top)^{-1}"
    r" = A^{-1} - A^{-1} U («C^{-1}¦C» + V^\top A^{-1} U)^{-1} «V^\top¦V» A^{-1} \]",
    r"Let $Q$ be an «orthogonal¦invertible» matrix and \[ A = Q D Q^\top \] Then \[ A^2 = Q D^2 Q^\top \]",
    r"Let $M$ be «a symmetric¦an» idempotent matrix and \[ e = M u \] Then \[ e^\top e = u^\top M u \]",
    r"So \[ U^\top U = I \] Then \[ A «U^\top U¦U U^\top» B = A B \]",
    r"Thus \[ \frac{\partial}{\partial X} \mathrm{tr}(A X B^\top) = «A^\top B¦B A^\top» \]",
    r"Let $X$ be a matrix. Thus \[ \frac{\partial}{\partial X} \log \det X = «(X^{-1})^\top¦X^{-1}» \]",
    r"So \[ \frac{d}{dx}(\mathbf A \mathbf B)"
    r" = «\frac{d\mathbf A}{dx} \mathbf B¦\mathbf B \frac{d\mathbf A}{dx}» + \mathbf A \frac{d\mathbf B}{dx} \]",
    r"So \[ (\mathbf a \times \mathbf b) \times \mathbf c + \mathbf a"
    r" = \mathbf a + «(\mathbf a \times \mathbf b) \times \mathbf c¦\mathbf a \times (\mathbf b \times \mathbf c)» \]",
    r"So \[ \mathrm{tr}((X^\top X)^{-1} X^\top X)"
    r" = \mathrm{tr}(«(X^\top X)^{-1} X^\top X¦(Z^\top Z)^{-1} Z^\top Z») \]",
    r"So \[ X^\top (I_n - I_«n¦r») X = 0 \]",
    r"So \[ \sum_{i=1}^n x_i (y_i - x_i^\top b)"
    r" = \sum_{i=1}^n x_i y_i - \left( \sum_{i=1}^n «x_i x_i^\top¦x_i^\top x_i» \right) b \]",
    r"Let \[ x_{t+1} = A x_t + C w_{t+1} \] where $A$ is a matrix. Then"
    r" \[ x_{t+2} = A^2 x_t + «A C¦C A» w_{t+1} + C w_{t+2} \]",
    r"Let $A$ and $B$ be matrices. Then \[ e^{A + B} = «e^{B + A}¦e^A e^B» \]",
    r"Let $A$ and $B$ be matrices. Then \[ \det(«A^{-1}¦A^\top» B A) = \det B \]",
    r"Let $A$ be a matrix. Then \[ \log |c A^\top A| = «\log |A^\top (c A)|¦\log c + \log |A^\top A|» \]",
    r"Let $A$, $B$, $C$ be matrices. Then \[ \mathrm{tr}(A B C) = \mathrm{tr}(«C A B¦B A C») \]",
    r"Let \[ A = \begin{pmatrix} a & b \\ c & d \end{pmatrix} \] Then"
    r" \[ \det(A - \lambda I) = \lambda^2 «-¦+» (a + d) \lambda + ad - bc \]",
    r"Let $S$ be a «covariance¦square» matrix. The investor solves \[ \max_w w^\top m - \frac{1}{2} w^\top S w \]"
    r" The first-order condition gives \[ w = «S^{-1}¦S» m \]",
    r"The Bellman equation is \[ V(a) = \max_{c, a'} \{ u(c) + \beta V(a') \} \] subject to"
    r" \[ c + a' = (1 + r) a + w \] The envelope condition is \[ V'(a) = «(1 + r)¦\beta (1 + r)» u'(c) \]",
    HAMILTONIAN + r"\[ \dot\mu = «\rho \mu¦» - \mu (f'(k) - \delta) \]",
    r"So \[ k_{t+1} = s k_t^\alpha + (1 - \delta) k_t \] In the steady state,"
    r" \[ \hat k = s \hat k«^\alpha¦» + (1 - \delta) \hat k \]",
    r"So \[ x_{t} = \rho«¦_t» x_{t-1} + e_t \] Iterating backward gives"
    r" \[ x_t = \rho^t x_0 + \sum_{j=0}^{«t-1¦t»} \rho^{j} e_{t-j} \]",
]


def last_steps(scan, case):
    """The last step of the case as it is right, and then with each slip."""
    for place in (None, *(mark.start() for mark in MARK.finditer(case))):
        text = MARK.sub(lambda mark, place=place: mark[2 if mark.start() == place else 1], case)
        yield scan(text, jobs=1).steps[-1]


@pytest.mark.parametrize("case", CAUGHT)
def test_a_true_step_is_confirmed_and_its_slips_are_caught(scan, case):
    right, *wrong = (step.status for step in last_steps(scan, case))
    assert (right, set(wrong)) == ("confirmed", {"suspect"})


@pytest.mark.parametrize("case", UNCONFIRMED)
def test_a_true_step_is_confirmed_and_no_false_neighbour_is(scan, case):
    right, *wrong = (step.status for step in last_steps(scan, case))
    assert right == "confirmed"
    assert wrong and "confirmed" not in wrong


def test_a_step_may_use_what_the_rest_of_its_display_defines(scan):
    text = r"So \[ \frac{p}{1 - a} = b q + m \] Thus \[ p = \gamma q + (1 - a) m, \qquad \gamma \equiv %s b \]"
    assert [scan(text % factor).steps[1].status == "confirmed" for factor in ("(1 - a)", "a")] == [True, False]


def test_a_constrained_choice_has_no_free_first_order_condition(scan):
    problem = r"The firm solves \[ \max_{x, y} a x - x^2 + y \] subject to \[ x + y = m \] The optimal choice is "
    found = [scan(problem + rf"\[ x = \frac{{{value}}}{{2}} \]").steps[-1].status for value in ("a - 1", "a")]
    assert found[0] == "confirmed" != found[1]


def test_columns_and_symmetry_are_listed_as_assumed(scan):
    step = scan(r"Let $P$ be a symmetric matrix. Then \[ x^\top P y = y^\top P x \]").steps[-1]
    assert step.assumes == (r"x, y \text{ of one column}", r"P \text{ symmetric}")


def test_a_matrix_of_one_section_is_a_number_where_it_is_squared_and_divided_by(scan):
    text = r"\section{One} So \[ \frac{A B}{A} = \frac{B A^2}{A^2} \] \section{Two} So \[ (A B)^\top = B^\top A^\top \]"
    assert [step.status for step in scan(text).steps] == ["confirmed"] * 2


@pytest.mark.parametrize(
    "case",
    [
        r"Here $X$ is $n \times k$ and $y$ is $n \times 1$. Define \[ b = (X^\top X)^{-1} «X^\top¦X» y \]",
        r"Here $X$ is $n \times k$ and $S$ is $k \times k$. Define \[ V = S + «X^\top X¦X X^\top» \]",
        r"Here $B$ is an $(n \times k)$ matrix and $u_t$ is a $k \times 1$ vector. Let \[ x_{t+1} = «B¦B'» u_{t} \]",
        r"Let \[ U = u(c_t) + u(c_{t+1}) + u(c_0) \] \[ R = u'(c_t) / u'(c_{t+1}) \]"
        r" \[ w = f(k_t) - k_t f'(k_t) + f(k_0) \] Define \[ q_t = \beta^t u'(«c¦k»_t) \]",
    ],
)
def test_a_definition_is_suspect_if_a_size_or_an_argument_does_not_fit(scan, case):
    assert [step.status == "suspect" for step in last_steps(scan, case)] == [False, True]
