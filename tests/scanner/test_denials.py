"""False steps that would hold under an assumption which their paper denies, and true ones that look like them."""

import pytest

FALSE = {
    "independence": [
        r"Let $X$ and $Y$ be independent. \[ E[X] = 0 \] Let $Y = X^2$. \[ E[XY] = E[X] E[Y] \]",
        r"Let $X$ and $Y$ be independent of $Z$. \[ E[X Y] = E[X] E[Y] \]",
        r"Let $Z$ be independent of $X$ and $Y$. \[ \operatorname{Var}(X + Y) = \operatorname{Var}(X) + "
        r"\operatorname{Var}(Y) \]",
        r"Let $X$, $Y$ and $Z$ be pairwise independent. \[ E[X Y Z] = E[X] E[Y] E[Z] \]",
        r"If $X$ and $Y$ are independent, all is easy. In general they are correlated, and \[ E[X Y] = E[X] E[Y] "
        r"\]",
        r"Let $X$ and $Y$ be independent. \[ E[X] = 0 \] Now suppose that $X$ and $Y$ are correlated. Then \[ "
        r"\operatorname{Var}(X + Y) = \operatorname{Var}(X) + \operatorname{Var}(Y) \]",
        r"Here $X$ and $Y$ are no longer independent. Then \[ E[X Y] = E[X] E[Y] \]",
        r"We test whether $X$ and $Y$ are independent. We have \[ E[X Y] = E[X] E[Y] \]",
        r"Let the pairs $X_i$, $Y_i$ be i.i.d. over $i$. \[ E[X_i Y_i] = E[X_i] E[Y_i] \]",
        r"Let $X$ and $Y$ be independent, and $Z = X + Y$. \[ \operatorname{Cov}(X, Z) = 0 \]",
        r"Let $Y = X + U$, where $X$ and $U$ are independent. \[ \operatorname{Cov}(X, Y) = 0 \]",
        r"Let $X_i$ be independent. \[ \operatorname{Cov}(X_{(1)}, X_{(2)}) = 0 \]",
        r"The process $X_t$ has independent increments. \[ \operatorname{Cov}(X_1, X_2) = 0 \]",
        r"The variance of $X_t$ is independent of time. \[ \operatorname{Cov}(X_1, X_2) = 0 \]",
        r"Let $x_t$ be an AR(1) with i.i.d. shocks $\varepsilon_t$. \[ \operatorname{Cov}(x_1, x_2) = 0 \]",
        r"Let $x_t = \rho x_{t-1} + \varepsilon_t$ with $\varepsilon_t$ i.i.d. Then \[ "
        r"\operatorname{Var}\left(\sum_{t=1}^T x_t\right) = \sum_{t=1}^T \operatorname{Var}(x_t) \]",
        r"Let $X$ be mean independent of $Y$. \[ E[X^2 Y^2] = E[X^2] E[Y^2] \]",
    ],
    "functions": [r"\[ F(a + b) - F(a - b) = F(2 b) \]", r"\[ u(w + x) + u(w - x) = 2 u(w + 0) \]"],
    "laws": [
        r"Let $X \sim N(0, 1)$ be random under the null. Under the alternative, \[ E[X] = 0 \]",
        r"Let $X \sim U(1, 6)$ be the discrete random outcome of a die. \[ \operatorname{Var}(X) = 25/12 \]",
        r"Let $X \sim U(0, 1)$ with density $f_X$. \[ f_X(2) = 1 \]",
        r"Let $X \sim \mathrm{Exp}(\lambda)$ with distribution. \[ F_X(-1) = 1 - e^{\lambda} \]",
        r"Let $X \sim \mathrm{Bernoulli}(p)$ be random. \[ P(X = 2) = p^2 / (1-p) \]",
        r"Let $X \sim \mathrm{Exp}(\lambda)$ be random, with mean $\lambda$. \[ E[X] = 1/\lambda \]",
        r"Let $X \sim \mathrm{Poisson}(\lambda)$, with a continuous prior density on $\lambda$. \[ F_X(x) = P(X < "
        r"x) \]",
        r"Let $X$ be a count, and $u$ a continuous utility function. \[ 1 - F_X(x) = P(X \ge x) \]",
        r"Let $X \sim N(\mu, \sigma^2)$ truncated at zero be random. \[ E[X] = \mu \]",
        r"Let $X \sim N(\mu, \sigma^2)$ and $\mu \sim N(0, \tau^2)$ be random. \[ \operatorname{Var}(X) = \sigma^2"
        r" \]",
        r"Let $\mu \sim N(0, \tau^2)$ and $X \sim N(\mu, \sigma^2)$ be random. \[ \operatorname{Var}(X) = \sigma^2"
        r" \]",
        r"Let $X \sim U(0, 1)$ be random. \[ \int_0^2 f_X(x) dx = 2 \]",
        r"Let $X \sim \mathrm{Exp}(\lambda)$ be random. \[ \int_{-1}^\infty f_X(x) dx = e^\lambda \]",
        r"The distribution has \[ \int_0^2 \mathcal{U}(x; 0, 1) dx = 2 \]",
    ],
    "customary meanings": [
        r"Let $f$ be the cumulative distribution. \[ \int f(x) dx = 1 \]",
        r"Consider the unnormalised density $f$. \[ \int f(x) dx = 1 \]",
        r"Consider the spectral density $f$. \[ \int f(\omega) d\omega = 1 \]",
        r"Let $\bar{x}$ be the upper bound. \[ \sum_{i=1}^n (x_i - \bar{x}) = 0 \]",
        r"Let $\bar{x} = \sum_{i=1}^n w_i x_i$. Then \[ \sum_{i=1}^n (x_i - \bar{x}) = 0 \]",
        r"Let $\bar{c}$ be steady state consumption. Then \[ \sum_{t=0}^T (c_t - \bar{c}) = 0 \]",
        r"There are $n$ firms. \[ \sum_{j \ne i} q = n q \]",
        r"There are $n$ firms. \[ \sum_{j \in S} (q_j - c) = \sum_{j \in S} q_j - n c \]",
        r"The beta distribution. Let $B(x, y)$ be the benefit. \[ B(x, y) = B(y, x) \]",
        r"The standard normal density is $\varphi$, and $\phi$ is the production function. \[ \phi(-x) = \phi(x) "
        r"\]",
        r"Probit. Let $\Phi$ be the distribution of costs, which is exponential. \[ \Phi(-x) = 1 - \Phi(x) \]",
        r"Let $F$ be the production function and $f$ the density of types. \[ \int_0^1 f(x) dx = F(1) - F(0) \]",
        r"The density $f$. Let $H(x)$ be the cdf and $h(x)$ the hazard rate. \[ \int_a^b h(x) dx = H(b) - H(a) \]",
    ],
    "definitions": [
        r"Let $X$ and $Y$ be independent. Put $w = X + Y$. \[ E[w X] = w E[X] \]",
        r"The model is \[ y = \beta x + \varepsilon \] Thus \[ E[y \varepsilon] = y E[\varepsilon] \]",
        r"Let $\tau = 1/\sigma^2$. The posterior \[ p(\sigma \mid y) \propto \tau^{n/2} e^{-y/\sigma} \propto "
        r"e^{-y/\sigma} \]",
        r"With $p = \lambda/n$, \[ \lim_{n\to\infty} (1 - p)^n = 0 \]",
        r"With $k = 2n$, \[ \lim_{n\to\infty} \frac{k}{n} = 0 \]",
        r"With $y = x^2$, \[ \int_0^1 y dx = y \]",
        r"The monopolist faces \[ p = a - b q \] and solves \[ \max_q p q - c q^2/2 \] The first-order condition "
        r"is \[ p = c q \]",
        r"Let $Q = q_1 + q_2$. Firm 1 solves \[ \max_{q_1} (a - Q) q_1 - c q_1 \] The first-order condition is \[ "
        r"a - Q - c = 0 \]",
        r"The household solves \[ \max \sum_{t=0}^\infty \beta^t u(c_t) \] subject to \[ c_t + k_{t+1} = y_t + (1 "
        r"- \delta) k_t \] where $y_t = k_t^\alpha$. The Euler equation is \[ u'(c_t) = \beta u'(c_{t+1}) (1 - "
        r"\delta) \]",
        r"The planner has \[ y_t = k_t^\alpha \] and solves \[ \max \sum_{t=0}^\infty \beta^t u(c_t) \] subject to"
        r" \[ c_t + k_{t+1} = y_t + (1 - \delta) k_t \] The Euler equation is \[ u'(c_t) = \beta u'(c_{t+1}) (1 - "
        r"\delta) \]",
        r"Let \[ Y = a X + Z \] with $Z = b X$. Then \[ dY = a \, dX \]",
        r"Let $y = x^2$ and \[ f(x) = x + y \] Then \[ f(2) = 2 + y \]",
        r"Let $R = 1 + r$ and \[ V(r) = r / R \] Then \[ V'(r) = 1/R \]",
        r"Let \[ p = a - b q \] and \[ \pi = p q \] Then \[ \frac{d \pi}{d q} = p \]",
        r"Let $g = \beta^t$ and \[ x_t = g y_t \] Then \[ x_{t+1} = g y_{t+1} \]",
    ],
    "signs": [
        r"Let $X$ be random and $a$ negative. \[ P(a X \le b) = P(X \le b/a) \]",
        r"Let $X$ be random and $0 < p < 1$. \[ P(X \ln p \le b) = P(X \le b / \ln p) \]",
        r"Here \[ \sum_{k=0}^\infty (1+r)^k = -\frac1r \]",
        r"Here \[ \sum_{i=1}^n (x_i^2)^{1/2} = \sum_{i=1}^n x_i \]",
        r"Here \[ \int_{-1}^1 (x^2)^{1/2} dx = 0 \]",
        r"For $x > -1$, \[ \ln(1 + x) \ge 0 \]",
        r"For negative $x$, \[ \sqrt{x^2} = x \]",
        r"Here \[ \ln(1 + x) \ge x - x^2/2 \quad \text{for all } x > -1 \]",
        r"Here \[ \int_0^\infty e^{r t} dt = -\frac{1}{r} \]",
        r"For any real $x$, \[ \sqrt{x^2} = x \]",
        r"For $x \in \mathbb{R}$, \[ \sqrt{x^2} = x \]",
        r"For $x \in (-1, 0)$, \[ \sqrt{x^2} = x \]",
        r"Suppose $\gamma > 1$. \[ x = 1 \] \section{Next} Let \[ a > b \] Then \[ (1-\gamma)(a - b) > 0 \]",
        r"The elasticity $e$ is negative. Let \[ a > b \] Then \[ e(a - b) > 0 \]",
        r"Let $\beta = 1$. Then \[ \sum_{t=0}^\infty \beta^t = \frac{1}{1-\beta} \]",
        r"Let $R = 1 + r$ with $r > 0$. Then \[ \sum_{t=0}^\infty R^t = \frac{1}{1-R} \]",
        r"Let $g > r > 0$. Then \[ \sum_{t=0}^\infty \left(\frac{1+g}{1+r}\right)^t = \frac{1+r}{r-g} \]",
    ],
    "hidden arguments": [
        r"Here \[ \int f(x) dx = \int f(y) dy + \int g(x) d\mu - \int g(x) d\nu \]",
        r"Here \[ \int_\Omega X Y dP = X \int_\Omega Y dP \]",
        r"Here \[ \int f g \, d\mu = f \int g \, d\mu \]",
        r"Here \[ \int_0^1 f g \, dx = f g \]",
        r"Here \[ \operatorname{Var}(X) = 1 \] Thus \[ \operatorname{Var}(X + Y) = \operatorname{Var}(X) \]",
        r"Here \[ E[u'(c) R] = R E[u'(c)] \]",
        r"Here $\hat\beta$ is the estimator. \[ E[\hat\beta X] = \hat\beta E[X] \]",
        r"Here \[ E[\varepsilon Y] = Y E[\varepsilon] \]",
    ],
    "kinds of symbols": [
        r"Let $x$, $y$ and $z$ be vectors. \[ (x \cdot y) z = x (y \cdot z) \]",
        r"For matrices we have \[ (A+B)(A-B) = A^2 - B^2 \]",
        r"Let $a$, $b$ and $x$ be vectors. \[ \frac{\partial}{\partial x} (a^\top x) b = a b \]",
        r"Let $X_i$ be independent and $N$ a Poisson count. "
        r"\[ \operatorname{Var}\left(\sum_{i=1}^N X_i\right) = \sum_{i=1}^N \operatorname{Var}(X_i) \]",
        r"Let $X \sim N(\mu, 1)$. \[ \frac{\partial}{\partial \mu} E[\mu X] = E[X] \]",
        r"Here \[ \int P(X = x) dx = 1 \]",
        r"Here $\theta$ is drawn from $F$. \[ E[\theta X] = \theta E[X] \]",
        r"Let $\theta \sim F$. \[ E[\theta X] = \theta E[X] \]",
    ],
    "recursions": [
        r"Let \[ x_{t+1} = 2 x_t + u_t \] Iterating backward, \[ x_t = \sum_{j=0}^\infty 2^j u_{t-1-j} \]",
        r"Let \[ x_{t+1} = x_t + u_t \] Iterating backward, \[ x_t = \sum_{j=0}^\infty u_{t-1-j} \]",
        r"Let $0 < a < 1$ and \[ x_{t+1} = a x_t + u_t \] Iterating forward, \[ x_t = -\sum_{j=0}^\infty a^{-j-1} "
        r"u_{t+j} \]",
        r"Let \[ Y = X^2 \] with $X$ a Brownian motion. By Ito's lemma, \[ dY = 2 X dX \]",
    ],
    "premises": [
        r"The equilibrium solves \[ D(p) = S(p) \] Hence \[ D'(p) = S'(p) \]",
        r"The fixed point satisfies \[ f(x) = x \] Hence \[ f(y) = y \]",
        r"The fixed point satisfies \[ f(x) = x \] Hence \[ f'(x) = 1 \]",
        r"The steady state solves \[ f(k) = \delta k / s \] Hence \[ f'(k) = \delta / s \]",
        r"The cutoff type is indifferent: \[ u(\theta) = c \theta \] Hence \[ u(0) = 0 \]",
        r"For the winner $i$, \[ u_i = v_i - p \] Hence for a loser $j$, \[ u_j = v_j - p \]",
        r"For some date $s$, \[ x_s = a y_s \] Hence \[ x_{s+1} = a y_{s+1} \]",
        r"\begin{theorem} We have \[ a = b + c^2 \] \end{theorem} \begin{proof} We want to show \[ a - b = c^2 \] "
        r"Therefore \[ a = b + c^2 \] \end{proof}",
        r"We claim that \[ a = b + c^2 \] Indeed, \[ a - b = c^2 \]",
        r"Under the null, \[ \mu = a + b \] Under the alternative, \[ \mu - a = b \]",
        r"Under monopoly, \[ p = (a + c)/2 \] Under perfect competition, \[ p - c = (a - c)/2 \]",
        r"Let $x_{n-1} = m s$. Then \[ g(x_j) + a = g(x_{n-1}) + a \]",
        r"Let \[ b = a (n / m_1 - 1) \] Thus \[ b + a = a n / m \]",
        r"Output is \[ Y_t = K_t^a L_t^{1-a} \] The marginal product gives \[ w_{t+1} = (1-a) K_t^a L_t^{-a} \]",
    ],
    "ranges": [
        r"For $t \ge 1$ let \[ x_{t+1} = a x_t \] Then \[ x_1 = a x_0 \]",
        r"Let \[ c_{ij} = a b, \quad i \ne j \] Then \[ \sum_{i=1}^n \sum_{j=1}^n c_{ij} = n^2 a b \]",
        r"Let \[ f(x) = a x^2, \quad x \ge 0 \] Then \[ f(-1) = a \]",
        r"For $x \ge 0$ let \[ f(x) = a x^2 \] Then \[ f(-2) = 4 a \]",
        r"Let \[ F(x) = x^2, \quad x \in [0,1] \] Then \[ F(2) = 4 \]",
        r"Let \[ f(x) = 2 x, \quad 0 \le x \le 1 \] Then \[ \int_0^2 f(x) dx = 4 \]",
        r"Let \[ f(x) = \lambda e^{-\lambda x}, \quad x \ge 0 \] Then \[ \int_{-1}^0 f(x) dx = e^\lambda - 1 \]",
        r"Let \[ a_i = b, \quad i = 2, \dots, n \] Then \[ \sum_{i=1}^n a_i = n b \]",
        r"Let \[ a_i = b, \quad i = 1, \dots, k \] Then \[ \sum_{i=1}^n a_i = n b \]",
        r"Let \[ a_i = b, \quad i \in S \] Then \[ \sum_{i=1}^n a_i = n b \]",
        r"Thus \[ \int^a f(x) dx + c = \int^b f(x) dx + c \]",
    ],
}
TRUE = [
    r"Let $X_1, \dots, X_n$ be i.i.d. random variables. \[ \operatorname{Var}\left(\sum_{i=1}^n X_i\right) = "
    r"\sum_{i=1}^n \operatorname{Var}(X_i) \]",
    r"Since the $X_i$'s are independent, \[ \operatorname{Var}\left(\sum_{i=1}^n X_i\right) = \sum_{i=1}^n "
    r"\operatorname{Var}(X_i) \]",
    r"Consider independent random variables $X$ and $Y$. \[ E[XY] = E[X] E[Y] \]",
    r"If $X$ and $Y$ are independent, then \[ E[XY] = E[X] E[Y] \]",
    r"Let $X$ be independent of $Y$. \[ E[XY] = E[X] E[Y] \]",
    r"Let $X, Y$ be two independent variables. \[ E[XY] = E[X] E[Y] \]",
    r"Let $X \sim N(0,1)$ and $Y \sim N(0,2)$ be independent. \[ E[XY] = E[X] E[Y] \]",
    r"The shocks $\varepsilon_t$ are i.i.d. \[ \operatorname{Cov}(\varepsilon_1, \varepsilon_2) = 0 \]",
    r"Let $\{X_i\}_{i=1}^n$ be an i.i.d. sample. \[ \operatorname{Cov}(X_1, X_2) = 0 \]",
    r"Let $X_1$ and $X_2$ be independent. \[ \operatorname{Cov}(X_1, X_2) = 0 \]",
    r"For $r < 0$, \[ \int_0^\infty e^{r t} dt = -\frac{1}{r} \]",
    r"With $\beta \in (0,1)$, \[ \sum_{t=0}^\infty \beta^t = \frac{1}{1-\beta} \]",
    r"With $\rho \in (-1,1)$, \[ \sum_{t=0}^\infty \rho^t = \frac{1}{1-\rho} \]",
    r"With $-1 < \rho < 1$, \[ \sum_{t=0}^\infty \rho^{2t} = \frac{1}{1-\rho^2} \]",
    r"For $x \in \mathbb{R}$, \[ (x + 1)^2 = x^2 + 2 x + 1 \]",
    r"Let $p = \lambda/n$. \[ \sum_{i=1}^m p x_i = p \sum_{i=1}^m x_i \]",
    r"Let $\mu = E[X]$. \[ E[(X - \mu)^2] = E[X^2] - \mu^2 \]",
    r"Here \[ \int a \, dx = a x \]",
    r"Here \[ \int_0^T c \, dt = c T \]",
    r"We want to show that \[ a = b + c^2 \] which is equivalent to \[ a - b = c^2 \]",
    r"Let \[ f(x) = 2 x, \quad 0 \le x \le 1 \] Then \[ \int_0^1 f(x) dx = 1 \]",
    r"Let \[ a_i = b, \quad i = 1, \dots, n \] Then \[ \sum_{i=1}^n a_i = n b \]",
    r"Let \[ \pi = p q \] Then \[ \frac{\partial \pi}{\partial q} = p \]",
    r"Let \[ x_{t+1} = \rho x_t + u_t \] Iterating backward, \[ x_t = \sum_{j=0}^\infty \rho^j u_{t-1-j} \]",
]
UNPROVED = [
    r"For $x < 0$, thus \[ z = \sqrt{x^2 y^4} = -x y^2 \]",
    r"With $\gamma > 1$ and \[ \frac{a + c}{1 - \gamma} > \frac{b + d}{1 - \gamma} \] we get \[ a + c - b - d < 0 "
    r"\]",
    r"Let $X$ and $Y$ be independent and identically distributed. Thus \[ \operatorname{Var}(X + Y) = 2 "
    r"\operatorname{Var}(X) \]",
]


def last_step(scan, text):
    return scan(text, jobs=1).steps[-1]


@pytest.mark.parametrize("text", [pytest.param(text, id=kind) for kind, texts in FALSE.items() for text in texts])
def test_a_false_step_is_not_confirmed(scan, text):
    assert last_step(scan, text).status in ("needs-context", "not-a-claim", "suspect")


@pytest.mark.parametrize("text", TRUE)
def test_its_true_neighbour_is(scan, text):
    assert last_step(scan, text).status == "confirmed"


@pytest.mark.parametrize("text", UNPROVED)
def test_no_repair_assumes_what_the_paper_denies(scan, text):
    assert last_step(scan, text).status != "suspect"


def test_a_total_differential_names_what_it_holds_fixed(scan):
    assert last_step(scan, r"Let \[ Y = C + I + G \] Then \[ dY = dC + dI \]").assumes == (r"G \text{ constant}",)
