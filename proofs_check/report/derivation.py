"""A derivation as LaTeX, laid out as an author would."""

from __future__ import annotations

from typing import Any

import sympy
from sympy.printing.latex import LatexPrinter

from proofs_check.report.tex_text import escape
from symbolic.models.derivation import Derivation, Step


class _Printer(LatexPrinter):
    """Writes `1 - δ` for SymPy's `-(δ - 1)`, and `x - w` for its `-w + x`."""

    def _as_ordered_terms(self, expr: Any, order: Any = None) -> list[Any]:
        return sorted(expr.as_ordered_terms(), key=lambda term: (term.could_extract_minus_sign(), term != 1))

    def _print_Add(self, expr: Any, order: Any = None) -> str:
        return super()._print_Add(sympy.Add(*map(_facing_forward, expr.args), evaluate=False))

    def _print_Mul(self, expr: Any) -> str:
        return super()._print_Mul(_facing_forward(expr))


def _facing_forward(term: Any) -> Any:
    """The product with each bracket `x - 1` turned round, and with a leading minus taken into a difference."""
    if not term.is_Mul:
        return term
    number, factors = term.as_coeff_mul()
    parts = [factor.as_base_exp() for factor in factors]
    turnable = [n for n, (base, power) in enumerate(parts) if base.is_Add and power.is_Integer]

    def minuses(n: int) -> float:
        terms = parts[n][0].args
        return 1 if -1 in terms else 0 if 1 in terms else sum(t.could_extract_minus_sign() for t in terms) / len(terms)

    turned = [n for n in turnable if minuses(n) > 0.5]
    number *= (-1) ** sum(parts[n][1] % 2 for n in turned)
    if number < 0 and (even := [n for n in turnable if minuses(n) == 0.5 and parts[n][1] % 2]):
        turned, number = [*turned, even[0]], -number
    if not turned:
        return term
    shown = [(-base if n in turned else base) ** power for n, (base, power) in enumerate(parts)]
    return sympy.Mul._from_args([number] * (number != 1) + shown)


def equation_latex(step: Step) -> str:
    return " = ".join(_Printer({"ln_notation": True}).doprint(side) for side in (step.left, step.right))


def steps_latex(derivation: Derivation) -> str:
    rows, last = [], ""
    for step in derivation.steps:
        rows += [rf"  &\text{{{escape(step.why)}:}}"] * (step.why != last) + [rf"  &\qquad {equation_latex(step)}"]
        last = step.why
    return "\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}"
