"""What stands in or beside a display is no part of it, and a display does not pass for prose."""

import pytest

from benchmarks.pdf_formulas import tokens
from benchmarks.pdf_typesetting import SETUPS, typeset
from proofs_check.manuscript.pdf.reading import listed, read

SETUP = SETUPS["pdfTeX, Computer Modern"]
pytestmark = pytest.mark.skipif(not SETUP.is_installed(), reason="needs pdflatex")

FILLER = "The firm chooses its output to maximise profit, and takes the output of each rival as given. " * 4


def printed(body, preamble="", kind="article"):
    return typeset(body, SETUP._replace(preamble=preamble), kind)


def assert_displays(data, *expected):
    found, _ = listed(data)
    assert [one.cause or tokens(one.latex) for one in found] == [tokens(latex) for latex in expected]


def test_forms_that_came_apart():
    formulas = [
        r"\frac{\alpha(p) q}{\beta(p) q}",
        r"\frac{\partial F}{\partial \tilde{k}_{t}} \tilde{k}_{t} = 1",
        r"\frac{\pi^{2}(s^{t})}{\pi^{1}(s^{t})} \frac{(1 / c^{2}(s^{t}))}{(1 / c^{1}(s^{t}))} = 1",
        r"\int_{\underline{\theta}}^{\overline{\theta}} f = \hat{\imath}_{t}",
        r"e^{- C(f, g) T}",
    ]
    body = FILLER.join(["", *(rf"\[ {formula} \]" for formula in formulas), ""])
    assert_displays(printed(body.replace(r"\int", r"\int\limits")), *formulas)


def test_what_the_source_joins_stays_joined():
    body = rf"{FILLER} \[ 0.5, Var(x) = \boldsymbol{{x_t}} \quad \text{{if so, then}} \] {FILLER}"
    (found,), _ = listed(printed(body))
    assert r"Var(x) = \boldsymbol{x_{t}} \quad \text{ if so, then}" in found.latex


def test_wide_displays_with_words():
    share = r"\text{labor share} = \frac{\text{wage bill}}{\text{value added}}"
    share += r" \quad \text{in each sector and in every one of the years}"
    rule = r"e = 1 \quad \text{if and only if} \quad z \ge f"
    rule += r" \quad \text{and the firm has not left at an earlier date } s < t"
    body = rf"{FILLER} In words, \[ {share} \] {FILLER} It enters by the rule \[ {rule} \] {FILLER}"
    assert_displays(printed(body), share, rule)


def test_a_wide_fraction_that_opens_with_a_name():
    posterior = r"\mathrm{Prob}(q | w) = \frac{" + " + ".join(["p(w) f(w)"] * 5) + "}{1 - p(w)}"
    body = rf"{FILLER} \subsubsection{{When $\sigma = 0$}} {FILLER} The laws imply \[ {posterior} \] {FILLER}"
    assert_displays(printed(body), posterior)


def test_a_number_on_the_left_of_a_first_row():
    body = rf"{FILLER} \begin{{multline}} V = a + b + c + d \\ - e - f \end{{multline}} {FILLER}"
    (found,), _ = listed(typeset(body, SETUP._replace(preamble="", options="12pt"), "amsart"))
    assert (tokens(found.latex), found.numbers) == (tokens(r"V = a + b + c + d \\ - e - f"), ["1"])


def test_a_chain_goes_on_under_a_table():
    rows = r"\hline Name & Value \\ \hline $\beta = 0.99$ & $1$ \\ $\sigma = 2$ & $3$ \\ \hline"
    table = r"\begin{table}[t] \centering \caption{Values} \begin{tabular}{lc}" + rows + r"\end{tabular} \end{table}"
    chain = r"\begin{align*} y &= a + b \displaybreak \\ &\quad + c \\ &= d \end{align*}"
    data = printed(rf"{FILLER} \suppressfloats {table} {chain} {FILLER}")
    assert_displays(data, r"y = a + b \\ + c \\ = d")


def test_items_are_separate_formulas():
    items = r"\begin{enumerate} \item $x = 2 y$ \item $z = 3$ \item[(a)] $w = 4$ \end{enumerate}"
    latex = read(printed(rf"\section*{{1. Firms}} {FILLER} {items} So $a = b$ \\ $c = d$ {FILLER}")).latex
    assert latex.split("$")[1::2] == ["x = 2 y", "z = 3", "w = 4", "a = b", "c = d"]
    assert r"\section{Firms}" in latex


@pytest.mark.skipif(not SETUP._replace(needs="beamer.cls tikz.sty").is_installed(), reason="needs beamer")
def test_slides_with_a_footline_and_a_graph():
    body = r"""
    \begin{frame}{Sums} Then \[ \sum_{k = 0}^{\infty} m^{k} = \frac{1}{1 - m} \]
      \only<1>{Guess}\only<2>{Verify} that \[ \mathrm{Markup} = \frac{p}{c} \] \end{frame}
    \begin{frame}{Risk} \begin{columns} \column{0.5\textwidth} The variance is \[ v = p (1 - p) \]
      \column{0.5\textwidth} \begin{tikzpicture} \draw (0, 0) -- (3, 0) node[below] {$c$};
      \draw (0, 0) -- (0, 2) node[left] {$u'(c)$}; \draw (0.3, 1.8) -- (2.5, 0.3) node[right] {$q = a - b c$};
      \end{tikzpicture} \end{columns} \end{frame}
    """
    preamble = r"\usetheme{Madrid}\usepackage{tikz}\title{Lecture notes about consumption and saving}\author{Some One}"
    assert_displays(
        printed(body, preamble, "beamer"),
        r"\sum_{k = 0}^{\infty} m^{k} = \frac{1}{1 - m}",
        r"\mathrm{Markup} = \frac{p}{c}",
        "v = p (1 - p)",
    )


@pytest.mark.skipif(not SETUP._replace(needs="bbm.sty bbm10.mf").is_installed(), reason="needs bbm")
def test_the_indicator_of_bbm():
    data = printed(rf"{FILLER} \[ y = \mathbbm{{1}}_{{A}} + 1 \] {FILLER}", r"\usepackage{bbm}")
    assert_displays(data, r"y = \mathbb{1}_{A} + 1")
