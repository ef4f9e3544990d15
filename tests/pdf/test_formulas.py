"""TeX is the oracle: what it typesets must read back as it was written, or not at all."""

from collections import Counter

import pytest

from benchmarks.pdf_round_trip import outcomes, printed, sample
from benchmarks.pdf_typesetting import SETUPS

COMPUTER_MODERN = "pdfTeX, Computer Modern"


def installed(name):
    if not SETUPS[name].is_installed():
        pytest.skip(f"{name} is not installed")
    return SETUPS[name]


def read_back(formulas, setup):
    displays = [rf"\begin{{equation}} {formula} \end{{equation}}" for formula in formulas]
    return list(outcomes(displays, printed(displays, setup)))


@pytest.mark.parametrize("name", SETUPS)
def test_random_formulas(name):
    displays = sample(40, list(SETUPS).index(name))
    results = list(outcomes(displays, printed(displays, installed(name))))
    assert [result for result in results if result[0] == "misread"] == []
    assert Counter(outcome for outcome, _, _ in results)["same"] >= 38


LOOK_ALIKES = [
    r"y = \frac{\overline{x}}{y} + \frac{a}{\overline{x}} + \tfrac{a}{\overline{x}} + \tfrac{\underline{a}}{x}",
    r"y = x_{\overline{y}}^{2} + x_{b}^{\underline{a}} + \int_{\underline{\theta}}^{\overline{\theta}} f",
    r"y = \begin{bmatrix} X \\ \overline{Y} \end{bmatrix} + \left[ \frac{X}{Y} \right]",
    r"y = \begin{bmatrix} \log P_{\omega} \\ \overline{\varepsilon \delta_{t + 1}} \end{bmatrix} + K_{\tilde{d} c}",
    r"\begin{aligned} y &= f(a) \\ \frac{d u}{d C^{2}}(c) &= 1 \end{aligned}",
    r"y = a^{B^{j} \sqrt[7]{x}} + b^{2} \sqrt[n + 1]{x}",
    r"y = \binom{n}{k} + \begin{pmatrix} n \\ k \end{pmatrix}",
    r"y = \begin{bmatrix} a & b & - c \end{bmatrix} + [a b - c]",
    r"y = \widehat{x y} + \hat{x} y + \hat{\bar{x}}_{t} + \overline{\overline{z}}",
    r"y = {x^{a}}^{b} + x^{a^{b}} + x^{a b} + x_{a^{b}} c + x'_{t}",
    r"y = \underbrace{a + b}_{> 0} + \overbrace{c d}^{= 0} + \frac{\underbrace{a + b}_{z}}{c}",
    r"y \overset{d}{=} \sum_{\substack{i = 1 \\ i \ne j}}^{n} x_{i} + \ln \ln x + 1{,}000",
    r"y = \widetilde{x}_{i, t} + \widetilde{t}_{i, t}",
    r"x \not\subset y \cong z \mapsto \mathbf{A} \mathfrak{g}",
]


@pytest.mark.parametrize("name", [COMPUTER_MODERN, "pdfTeX, Times (mathptmx)"])
def test_forms_that_look_alike(name):
    assert [result for result in read_back(LOOK_ALIKES, installed(name)) if result[0] != "same"] == []


DOUBTFUL = [
    r"y = a \rlap{/}{bc} + \vcenter{\hbox{$p$}\hbox{$q$}}",
    r"y = a + \rule{3mm}{3mm} + b",
    r"y = \left[ \begin{array}{c|c} a & b \\ \hline c & d \end{array} \right]",
    r"y = a \circledcirc b",
    r"y = x \makebox[0pt][r]{$z$} + 1",
]


def test_what_is_in_doubt_is_not_read():
    results = read_back(DOUBTFUL, installed(COMPUTER_MODERN))
    assert [result for result in results if result[0] != "not-read"] == []
