"""Each form of the notation with the reading that it gets, and each ambiguous one with its refusal."""

import pytest

from proofs_check.claim import Unreadable
from proofs_check.claims_file import read_claims, standalone
from symbolic.latex.printer import latex


def last(text):
    """The last item of a text whose lines are separated by ` ;; `, and whose last line is a claim."""
    *lines, claim = text.split(" ;; ")
    return read_claims("\n".join([*lines, f"claim {claim}"]))[-1]


READINGS = [
    (r"a - b + -3 = -x^2", r"a - b - 3 = -x^2"),
    (r"2/4 + 1/2 + \tfrac12 = 0.50", r"\frac{2}{4} + \frac{1}{2} + \frac{1}{2} = 0.50"),
    (r"a b/c \cdot d = a/b/c", r"\frac{a b}{c} d = \frac{\frac{a}{b}}{c}"),
    (r"{a \over b} = {n \choose k}", r"\frac{a}{b} = \binom{n}{k}"),
    (r"\bar\gamma_1 = \bar{\gamma_1} = {\bar \gamma}_{1}", r"\bar{\gamma}_1 = \bar{\gamma}_1 = \bar{\gamma}_1"),
    (r"p^*_1 = p_1^{\ast} = {p_1}^*", r"p_1^* = p_1^* = p_1^*"),
    (r"s' = s^\prime = s′", r"s' = s' = s'"),
    (r"k^{*2} = {k^*}^2 = s'^2", r"(k^*)^2 = (k^*)^2 = (s')^2"),
    (r"b_{\text{OLS}} = b_{OLS} + c_{t + 1} + p_{\max}", r"b_{OLS} = b_{OLS} + c_{t+1} + p_{max}"),
    (r"\mathbf{x} \ne x \ne {\cal L}", r"\mathbf{x} \ne x \ne \mathcal{L}"),
    (r"\varepsilon > \epsilon", r"\varepsilon > \epsilon"),
    (r"𝛽² − 𝑥₁ ≥ √2 × x̄", r"\beta^2 - x_1 \ge \sqrt{2} \bar{x}"),
    (r"beta*x**2 <= sqrt(x) + ln(x) + x**-1 + x^(1-beta)", r"\beta x^2 \le \sqrt{x} + \ln x + x^{-1} + x^{1 - \beta}"),
    (r"x != 0 => abs(x) > 0", r"x \ne 0 \implies |x| > 0"),
    (r"$x \leqslant 1$ \land \(y \geq 0\) \Rightarrow \lvert x \rvert > 0.", r"x \le 1 \text{ and } y \ge 0 \implies |x| > 0"),
    (r"\[ x > 0 \text{ and } y > 0 \text{ if $z > 0$}, \]", r"z > 0 \implies x > 0 \text{ and } y > 0"),
    (r"\begin{align*} a &= b \label{x} \\[2pt] &\quad + c \nonumber \\ &\le d \end{align*}", r"a = b + c \le d"),
    (r"a &= b, \\ c &= d \\", r"a = b \text{ and } c = d"),
    (r"\underbrace{a b}_{\text{cost}} + \underbrace{c + f}_{=0} = \bigl(a\bigr)", r"a b + (c + f) = a"),
    (r"||x| - |y|| \le |x|\,|y|", r"\left||x| - |y|\right| \le |x| \cdot |y|"),
    (r"\ln^2 x + \ln x^2 = \log_2 x \ln y + \ln 2/\ln 3", r"(\ln x)^2 + \ln(x^2) = \log_{2}(x) \ln y + \frac{\ln 2}{\ln 3}"),
    (r"\max(a, b)^2 = \min\{0,5\} + 2n!", r"(\max\{a, b\})^2 = \min\{0, 5\} + 2 n!"),
    (r"not a > 0 and b > 0 or c > 0", r"(\text{not } (a > 0) \text{ and } b > 0) \text{ or } c > 0"),
    (r"a > 0 \implies b > 0 \iff c > 0 if f > 0", r"f > 0 \implies ((a > 0 \implies b > 0) \iff c > 0)"),
    (r"a b > 0 if a, b > 0", r"a > 0 \text{ and } b > 0 \implies a b > 0"),
    (r"x \in [a,b) and y \in (0,\infty)", r"a \le x < b \text{ and } y > 0"),
    (r"x \in \{1, 2\}", r"x = 1 \text{ or } x = 2"),
    (r"x \approx -0.340", r"x \approx -0.340"),
    (r"x \approx 1.2 \times 10^{3}", r"x \approx 12 \times 10^{2}"),
    (r"x^2 \text{ is strictly convex in } x", r"x^2 \text{ is strictly convex in } x"),
    (r"\exists x \in (0,1): x = a if a > 0", r"a > 0 \implies (\exists\, 0 < x < 1 : x = a)"),
    (r"\forall x > 0: x > a", r"x > a \text{ for all } x > 0"),
    (r"x y > 0, \forall x > 0, y > 0", r"x y > 0 \text{ for all } x, y \text{ with } x > 0 \text{ and } y > 0"),
    (r"x + y > a for all x, y", r"x + y > a \text{ for all } x, y"),
    (r"\int_0^1 \frac{dx}{1+x} = \int_0^1 \int_0^y x + 1 \,dx\,dy", r"\int_{0}^{1} \frac{1}{1 + x} \, dx = \int_{0}^{1} \int_{0}^{y} (x + 1) \, dx \, dy"),
    (r"\lim_{x \to 0^+} x = \lim_{x \uparrow a} x", r"\lim_{x \to 0^+} x = \lim_{x \to a^-} x"),
    (r"\sum_{i=1}^n i \cdot \sum_{i=1}^n i + 1 > 0", r"\left(\sum_{i=1}^{n} i\right) \sum_{i=1}^{n} i + 1 > 0"),
    (r"\begin{vmatrix} a & b \\ c & d \end{vmatrix} = 0", r"\det \begin{pmatrix} a & b \\ c & d \end{pmatrix} = 0"),
    (r"y = \left\{\begin{array}{ll} x, & x > 0, \\ 0, & \text{else}. \end{array}\right.", r"y = \begin{cases} x & \text{if } x > 0 \\ 0 & \text{otherwise} \end{cases}"),
    (r"let q = p^2 ;; dq/dp = \frac{\mathrm{d}^2 q}{\mathrm{d}p^2} = \frac{d}{dp} p q", r"\frac{dq}{dp} = \frac{d^2 q}{dp^2} = \frac{d}{dp}(p q)"),
    (r"function F(K,L), u(c) ;; F_{LK} = u''(x)^2 + u^{(4)} + F_K(1, 2)", r"F_{KL}(K, L) = (u''(x))^2 + u^{(4)}(c) + F_K(1, 2)"),
    (r"function u_1(c, l) ;; {u_1}_c > 0", r"{u_1}_c(c, l) > 0"),
    (r"implicit p(t): p^3 = t ;; p(t) p' = p''(t)", r"p \frac{dp}{dt} = \frac{d^2 p}{dt^2}"),
    (r"real a ;; a(x) = b \cdot (x)", r"a x = b x"),
    (r"assume b > 0, n > 0 ;; b(n+1) > 0", r"b \cdot (n + 1) > 0"),
    (r"integer n ;; n(n+1) > 0", r"n \cdot (n + 1) > 0"),
    (r"real M ;; w^M > 0", r"(w)^M > 0"),
    (r"real w^M ;; w^{M} > w^{\text{eq}}", r"w^M > w^{eq}"),
    (r"\text{MC} > 0 and MC > 0", r"\mathrm{MC} > 0 \text{ and } \mathrm{MC} > 0"),
    (r"let profit = p q ;; profit > 0", r"\mathrm{profit} > 0"),
    (r"assume M > 0, C > 0 ;; MC > 0", r"M C > 0"),
    (r"\Delta p q > 0", r"\Delta p q > 0"),
    (r"assume \Delta > 0 ;; \Delta p > 0", r"\Delta \cdot p > 0"),
    (r"e^x > e^2", r"e^x > \exp(2)"),
    (r"assume e \in (0,1) ;; e^2 < \exp(e)", r"e^2 < \exp(e)"),
    (r"assume \pi, x > 0 ;; \pi > \mathrm{e}", r"\pi > e"),
    (r"constant \Phi, \Gamma ;; \Phi(x)^2 < \Gamma(x)", r"(\Phi(x))^2 < \Gamma(x)"),
    (r"random X ;; E[X]^2 \le E(X^2) - \text{Var}[X]", r"(\mathbb{E}[X])^2 \le \mathbb{E}[X^2] - \operatorname{Var}(X)"),
    (r"\newcommand{\p}[2][x]{#1^{#2}} ;; \p{2} = \p[y]{3}", r"x^2 = y^3"),
    (r"\def\a{x y}\def\f#1#2{#1 - #2} ;; \frac\a\a = \f12", r"\frac{x y}{x y} = 1 - 2"),
    (r"\newcommand\a{x} ;; \renewcommand{\a}{y} ;; \a > 0", r"y > 0"),
]  # fmt: skip

REFUSALS = [
    (r"a/bc > 0", "two ways"), (r"1/2x > 0", "two ways"), (r"x^23 > 0", "one character"), (r"x_12 > 0", "one character"),
    (r"x^1/2 > 0", "one character"), (r"e^rt > 0", "one character"), (r"x_low > 0", "one character"),
    (r"\ln x y > 0", "argument of `ln`"), (r"\sin 2x > 0", "argument of `sin`"), (r"\ln x/2 > 0", "argument of `ln`"),
    (r"\ln(x)^2 > 0", "two ways"), (r"\sin^{-1} x > 0", "two ways"), (r"a^b^c > 0", "double superscript"),
    (r"a**b**c > 0", "double superscript"), (r"2\frac12 > 0", "mixed number"), (r"1\,000 > x", "no operator"),
    (r"x2 > 0", "no operator"), (r"x > 1e-3", "power of ten"), (r"x > 5%", "percentage"), (r"x > 5\%", "percentage"),
    (r"x > 0,5", "decimal comma"), (r"x > 0{,}5", "decimal comma"), (r"x > (0,5)", "comma"), (r"n!=6", "factorial"),
    (r"n!! > 0", "`!` covers"), (r"2{a+b} > 0", "braces"), (r"{a+b}^2 > 0", "braces"), (r"p* - c > 0", "sign follows"),
    (r"0 < a, b < 1", "both names"), (r"a > 0 \quad b > c", "only space"), (r"a > 0 b > 0", "only space"),
    (r"x = y \qquad (3)", "only space"), (r"a > 0, b > 0 \implies a b > 0", "condition covers"),
    (r"a b > 0 if a > 0, b > 0", "condition covers"), (r"a > 0 \iff b > 0 \iff c > 0", "two arrows"),
    (r"exists x: x > y for all y", "order of"), (r"x > y for all 0 < x < y < 1", "which names"),
    (r"\sum_{i=1}^n a + i > 0", "after the term"), (r"\prod_{i=1}^n i c > 0", "product reaches"),
    (r"\sum_i x_i > 0", "both bounds"), (r"\int_0^1 x > 0", "no differential"), (r"\int_0^1 x\,dF(x) > 0", "integral ends"),
    (r"\int_0^1 c_t\,dt > 0", "is a label"), (r"\frac{d}{dx}(x)(1+x) > 0", "derivative reaches"),
    (r"\frac{d \ln q}{d \ln p} > 0", "looks like a derivative"), (r"\infty - 1 > 0", "infinity"),
    (r"x \in \mathbb{N}", "set is not read"), (r"x \approx y", "needs a decimal"), (r"x + y", "statement is expected"),
    (r"profit > 0", "one name or a product"), (r"lnx > 0", "word or a product"), (r"x > 2 so y > 0", "word or a product"),
    (r"x \text{ very large}", "one name"), (r"x_{\input{a}} > 0", "part of a name"), (r"\foo > 0", "not known"),
    (r"u(c) > 0", "call or a product"), (r"assume p > 0 ;; p(t-1) > 0", "call or a product"),
    (r"assume p > 0 ;; p(n+1) > p(n-1)", "call or a product"), (r"assume F > 0 ;; F(a, b) > 0", "call or a product"),
    (r"assume M > 0 ;; w^M > 0", "name or a power"), (r"p^a > 0", "name or a power"), (r"p^{eq} > 0", "name or a power"),
    (r"x^{(1)} > 0", "name or a power"), (r"x^+ > 0", "name or an operation"), (r"assume M > 0 ;; MC > 0", "one name or"),
    (r"\Delta \ln p > 0", "change or a factor"), (r"e^x > e", "constant or a variable"), (r"e^2 > 1", "constant or a"),
    (r"assume 0 < x < \pi ;; x > 0", "constant or a variable"), (r"assume \epsilon > 0 ;; ε > 0", "the scope has"),
    (r"function u(c) ;; u^2(c) > 0", "two ways"), (r"function F(K,L) ;; F_1 > 0", "derivative or a name"),
    (r"function F(K,L) ;; F_K(1-a) > 0", "2 arguments"), (r"implicit p(t): p^3 = t ;; p(t+1) > 0", "its own free"),
    (r"implicit p(t): p^3 = t + c ;; \frac{dp}{dc} = 0", "not declared as a function"),
    (r"function u(c) ;; assume u'(c) > 0, u''(c) < 0 for all c > 0 ;; c > 0", "one statement or several"),
    (r"\frac{dq}{dp} = 0", "nothing here depends"), (r"q is increasing in p", "nothing here depends"),
    (r"assume q = a - p ;; \frac{\partial (p q)}{\partial p} = q", "ties `p`"),
    (r"let R = \frac{d (p q)}{dp} ;; assume q + p = 1 ;; R = q", "ties `p`"),
    (r"p q is increasing in p if q = 1 - p", "ties `p`"), (r"E[X] = X", "nothing is random"),
    (r"random X ;; Cov(X, Y) = 0", "nothing is random"), (r"random X ;; E[X - 1]^2 > 0", "inside or outside"),
    (r"let c_t = b^t ;; \sum_{t=0}^\infty c_t > t", "defined for one"), (r"assume x_i > 0 ;; \sum_{i=1}^3 x_i > 0", "is free in"),
    (r"let p_1 = 1 ;; \sum_{i=1}^n p_i > 0", "defined for one"), (r"let y = 2 x_i ;; \sum_{i=1}^3 y > 0", "no index"),
    (r"integer n_1 ;; \sum_{i=1}^2 n_i > 0", "only some members"), (r"\def\a{\a\a} ;; \a > 0", "without end"),
    ("(" * 500 + "x" + ")" * 500 + " > 0", "nested"), ("{" * 500 + "x" + "}" * 500 + " > 0", "nested"),
    (r"\ln" * 500 + " x > 0", "nested"), ("not " * 500 + "x > 0", "nested"), ("x/" * 500 + "x > 0", "nested"),
    ("x > 0" + " for all x" * 500, "nested"), ("9" * 5000 + " > 0", "digits"), ("x+" * 30_000 + "x > 0", "symbols"),
]  # fmt: skip


@pytest.mark.parametrize(("text", "reading"), READINGS)
def test_reading(text, reading):
    claim = last(text)
    assert not isinstance(claim, Unreadable), claim.message
    assert latex(claim.statement) == reading
    assert read_claims(standalone(claim))[0].statement == claim.statement


@pytest.mark.parametrize(("text", "cause"), REFUSALS, ids=[text[:50] for text, _ in REFUSALS])
def test_refusal(text, cause):
    item = last(text)
    assert isinstance(item, Unreadable), latex(item.statement)
    assert cause in item.message
