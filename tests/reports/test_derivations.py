import pytest
import sympy

from proofs_check import registry
from proofs_check.claims_file import read_expression
from proofs_check.report.derivation import equation_latex, steps_latex
from proofs_check.report.line_breaking import LINE, broken, width
from proofs_check.solution import formula
from symbolic.algebra.sympy_bridge import to_sympy
from symbolic.models.derivation import Derivation, DerivationError, DerivationLine
from tests.reports.viewers import compile_latex

x, y, z = sympy.symbols("x y z", real=True)
N = sympy.Symbol("N", integer=True)


@pytest.mark.parametrize(
    ("expr", "shown"),
    [
        (-y / (x - 1), r"\frac{y}{1 - x}"),
        (y * (N - 1) * (x - z), "y (N - 1) (x - z)"),
        (z - y * (x - z), "z - y (x - z)"),
        (2 * x**2 - 3 * x + 4, "4 - 3 x + 2 x^{2}"),
        (sympy.log(x) + sympy.exp(y / z), r"\exp\left(\frac{y}{z}\right) + \ln(x)"),
        (z * (x - 1) ** 2 / (y - 2) ** 3, r"- \frac{z (1 - x)^{2}}{(2 - y)^{3}}"),
    ],
)
def test_a_formula_is_laid_out_as_an_author_would_and_keeps_its_value(expr, shown):
    assert equation_latex(DerivationLine("", z, expr)) == f"z = {shown}"
    read = to_sympy(read_expression(shown, "xyzN"))
    assert sympy.simplify(_plain(read) - _plain(expr)) == 0


def _plain(expr):
    return expr.subs({symbol: sympy.Symbol(symbol.name) for symbol in expr.free_symbols})


def test_a_long_line_is_broken_with_nothing_lost():
    line = r"y = z \left(" + " + ".join(rf"\frac{{x}}{{{n} + x}}" for n in range(20)) + r"\right)"
    lines = broken(line)
    assert all(part.count(r"\left") == part.count(r"\right") and width(part) < LINE + 9 for part in lines)
    assert " ".join(lines).replace(r"\left.{} ", "").replace(r" \right.", "") == line


def test_a_fraction_too_wide_for_its_room_gets_a_slash():
    step = DerivationLine("", z, -(x + y) * sympy.exp(-x) / (4 * y * (z - 1)))
    assert equation_latex(step, room=5) == r"z = \left[(x + y) e^{- x}\right] \big/ \left[4 y (1 - z)\right]"


def test_a_caption_is_a_sentence_that_says_what_is_not_checked():
    steps = Derivation(meanings={y: "income"})
    steps.primitive("save a share x", x, y)
    assert r"\text{Save a share $x$ (primitive):}" in steps_latex(steps) and r"y\colon \text{income}" in steps_latex(
        steps
    )


def test_a_symbol_that_nothing_explains_is_not_printed():
    with pytest.raises(DerivationError, match="nothing explains y"):
        steps_latex(Derivation([DerivationLine("save", x, y)]))


def test_regimes_and_remainders_are_printed():
    assert r"\text{for } p \geq p^{*}_{1}, \text{ and otherwise } s" in formula("poisson-bandit.p_hat_equation").latex(
        True
    )
    assert formula("poisson-bandit.safe_expansion").latex().endswith(r"+ o(\Delta)")


def test_every_derivation_fits_the_page(tmp_path):
    names = [f"{model}.{name}" for model in registry.MODELS for name in registry.model(model).formulas]
    body = "\n\\newpage\n".join(formula(name).latex(steps=True) for name in names)
    path = tmp_path / "steps.tex"
    path.write_text(rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{body}\end{{document}}")
    assert "Overfull" not in compile_latex(path)
