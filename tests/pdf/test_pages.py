"""Typeset pages come back as the stream that their source gives."""

import re

import pytest

from benchmarks.pdf_formulas import tokens
from benchmarks.pdf_typesetting import SETUPS, typeset
from proofs_check.manuscript.pdf.reading import listed, read

SETUP = SETUPS["pdfTeX, Computer Modern"]
pytestmark = pytest.mark.skipif(not SETUP.is_installed(), reason="needs pdflatex")

FILLER = "The firm chooses its output to maximise profit, and takes the output of each rival as given. " * 3
BODY = r"""
\section{The model} FILLER Let $x_i^2 + \frac{a}{b} \ge 0$ hold\footnote{A note on $w = 2z$.} for each firm. FILLER
\begin{equation} p = a - b q \end{equation}
FILLER
\begin{align} f(x) &= (a + b)^{2} && \text{(by Lemma 2)} \\ &= a^{2} + 2 a b + b^{2} \end{align}
FILLER
\begin{itemize} \item $x = 1$ \item FILLER \[ y = \frac{x}{2} \] \end{itemize}
\begin{proposition} If $a > 0$ then we have \[ q = \sqrt{a} \] \end{proposition}
\begin{proof} By (1) and equation 3, FILLER \[ r = q^{2}. \qedhere \] \end{proof}
\begin{center} \begin{tabular}{lcc} \hline Name & $\alpha$ & $\beta$ \\ \hline One & $0.3$ & $-1$ \\ \hline
\end{tabular} \end{center}
FILLER
\begin{align*} s &= t + 1 \\ \displaybreak &= u + 2 \\ &= v + 3 \end{align*}
FILLER \newpage FILLER \newpage FILLER \newpage FILLER
""".replace("FILLER", FILLER)
PREAMBLE = r"\usepackage{amsthm}\newtheorem{proposition}{Proposition}\pagestyle{myheadings}\markright{A running head}"


@pytest.fixture(scope="module", params=["10pt", "11pt,twocolumn", "12pt,leqno,fleqn"])
def paper(request):
    return typeset(BODY, SETUP._replace(preamble=PREAMBLE, options=request.param))


def test_displays_come_in_order_with_their_numbers(paper):
    found, notices = listed(paper)
    assert [(tokens(one.latex), one.numbers) for one in found] == [
        (tokens("p = a - b q"), ["1"]),
        (tokens(r"f(x) = (a + b)^{2} \text{(by Lemma 2)} \\ = a^{2} + 2 a b + b^{2}"), ["2", "3"]),
        (tokens(r"y = \frac{x}{2}"), []),
        (tokens(r"q = \sqrt{a}"), []),
        (tokens("r = q^{2}."), []),
        (tokens(r"s = t + 1 \\ = u + 2 \\ = v + 3"), []),
    ]
    assert not notices


def test_prose_keeps_its_structure(paper):
    latex = " ".join(read(paper).latex.split())
    assert r"\section{The model}" in latex
    assert r"Let $x_{i}^{2} + \frac{a}{b} \ge 0$ hold for each firm." in latex
    assert "A note on $w = 2 z$." in latex
    assert re.search(r"\\begin\{proposition\} If \$a > 0\$ then we have .{,80} \\end\{proposition\}", latex)
    assert re.search(
        r"\\begin\{proof\} By \\eqref\{1\} and equation \\eqref\{3\},.*q\^\{2\}.{,20}\\end\{proof\}", latex
    )
    assert "running head" not in latex
    # No head, page number or footnote cuts a sentence.
    assert latex.count(FILLER[: len(FILLER) // 3].strip()) == 3 * BODY.count(FILLER)


def test_a_slide_is_read_once():
    body = r"\begin{frame} Demand is \[ p = a - b q \] \pause So profit is \[ \pi = \frac{p q}{2} \] \end{frame}"
    found, _ = listed(typeset(body, SETUP._replace(preamble=""), "beamer"))
    assert [(one.page, tokens(one.latex)) for one in found] == [
        (2, tokens("p = a - b q")),
        (2, tokens(r"\pi = \frac{p q}{2}")),
    ]


def test_notes_in_the_margin_are_no_part_of_a_row():
    body = rf"{FILLER * 2} \[ y = x + 1 \eqno \rlap{{\hspace{{1cm}}\tiny 17}} \] {FILLER}"
    (found,), _ = listed(typeset(body, SETUP))
    assert tokens(found.latex) == tokens("y = x + 1")


def test_a_gap_in_the_numbers_is_reported():
    numbered = [
        rf"{FILLER} \begin{{equation}} {row} \end{{equation}}" for row in ("a = b", r"\text{all is well}", "c = d")
    ]
    _, (notice,) = listed(typeset("".join(numbered), SETUP))
    assert "(2)" in notice.message
