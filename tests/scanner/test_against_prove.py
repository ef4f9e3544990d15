"""No step that the scan confirms is refuted by `prove` under the assumptions that the scan lists."""

import random

import pytest

import proofs_check

PARTS = ["a", "b", "2", "3", "(a - b)", "(1 - a)", "(a + b)", "(-a)", "(a b)", "(b^2)", r"\frac{1}{2}", "(-2)"]
# Laws, near-laws that need a condition, and plain mistakes. A premise stands before the semicolon.
FORMS = [
    r"\ln(A \cdot B) = \ln A + \ln B",
    r"\ln(A^2) = 2 \ln A",
    r"\sqrt{A^2 \cdot B^2} = A \cdot B",
    r"\sqrt{A \cdot B} = \sqrt{A} \sqrt{B}",
    r"(A^2)^{B} = A^{2 \cdot B}",
    r"(A \cdot B)^{C} = A^{C} \cdot B^{C}",
    r"\left|A \cdot B\right| = A \cdot B",
    r"\frac{A^2 - B^2}{A - B} = A + B",
    r"\sum_{k=0}^\infty A^k = \frac{1}{1 - A}",
    r"\sum_{k=0}^n A^k = \frac{1 - A^{n+1}}{1 - A}",
    r"\sum_{k=1}^n (A \cdot k + B) = A \cdot \frac{n (n + 1)}{2} + n \cdot B",
    r"\int_0^\infty e^{-A \cdot x} dx = \frac{1}{A}",
    r"\int_0^1 x^{A} dx = \frac{1}{A + 1}",
    r"\int_{A}^{B} \frac{1}{x^2} dx = \frac{1}{A} - \frac{1}{B}",
    r"\lim_{x \to \infty} A^x = 0",
    r"A \cdot y = A \cdot B + A ; y = B + 1",
    r"y^2 = A^2 ; y = A",
    r"y^{3} = A ; y = A^{1/3}",
    r"e^{y} = A \cdot B ; y = \ln A + \ln B",
    r"y + 1 > A ; B \cdot (y + 1) > B \cdot A",
    r"\frac{y + 1}{B} \ge A ; y + 1 \ge A \cdot B",
    r"A^2 + B^2 \ge A \cdot B",
]


def generated(seed):
    draw = random.Random(seed)
    for form in FORMS:
        for letter in "ABC":
            form = form.replace(letter, draw.choice(PARTS))
        *premises, step = (part.strip() for part in form.split(";"))
        yield premises, step


@pytest.mark.parametrize("seed", range(3))
def test_prove_refutes_no_confirmed_step(seed, scan):
    confirmed = 0
    for premises, step in generated(seed):
        found = scan("\n".join(rf"Thus \[ {formula} \]" for formula in (*premises, step)), timeout=60).steps[-1]
        if found.status == "confirmed":
            assumed = ["integer n", *premises, *(line for line in found.assumes if r"\text" not in line)]
            result = proofs_check.prove(step, assumed, repair=False, jobs=1, timeout=60)
            assert result.verdict not in ("refuted", "vacuous", "error"), (premises, step, found.assumes)
            confirmed += 1
    assert confirmed >= 8
