"""A derivation as LaTeX, laid out as an author would."""

from __future__ import annotations

import re
from itertools import groupby
from textwrap import wrap
from typing import Any

import sympy
from sympy.printing.latex import LatexPrinter

from proofs_check.report.line_breaking import LINE, broken, is_tall, width, with_plain_brackets
from proofs_check.report.tex_text import escape
from symbolic.models.derivation import Derivation, DerivationLine

CAPTION_LETTERS, ROWS_ON_A_PAGE = 72, 24
_LONE_LETTER = re.compile(r"(?<![\w'{\\-])((?!^A )[A-Zb-z])(?![\w'\\-])")


class _Printer(LatexPrinter):
    """Writes `1 - δ` for SymPy's `-(δ - 1)`, and `x - w` for its `-w + x`. A fraction past `room` gets a slash."""

    def __init__(self, room: float) -> None:
        super().__init__({"ln_notation": True})
        self.room = room

    def _as_ordered_terms(self, expr: Any, order: Any = None) -> list[Any]:
        terms = expr.as_ordered_terms()
        if len(terms) > 2 and len(expr.free_symbols) == 1:
            return terms[::-1]
        return sorted(terms, key=lambda term: (term.could_extract_minus_sign(), not term.is_Number))

    def _print_Add(self, expr: Any, order: Any = None) -> str:
        terms = [_facing_forward(term, absorb_minus=False) for term in expr.args]
        return super()._print_Add(sympy.Add(*terms, evaluate=False))

    def _print_Mul(self, expr: Any) -> str:
        faced = _facing_forward(expr, absorb_minus=True)
        whole = super()._print_Mul(faced)
        if width(whole) <= self.room:
            return whole
        parts = [(f, sympy.S.One) if isinstance(f, sympy.exp) else sympy.fraction(f) for f in faced.args]
        above, below = ([part for part in side if part != 1] for side in zip(*parts, strict=True))
        if not below:
            return whole
        top, bottom = (self._bracketed(sympy.Mul._from_args(side)) for side in (above, below))
        return rf"{top} \big/ {bottom}"

    def _bracketed(self, expr: Any) -> str:
        return self._print(expr) if expr.is_Atom else rf"\left[{self._print(expr)}\right]"

    def _print_Function(self, expr: Any, exp: str | None = None) -> str:
        return _unbraced(super()._print_Function(expr, exp))

    def _print_log(self, expr: Any, exp: str | None = None) -> str:
        return _unbraced(super()._print_log(expr, exp))

    def _print_ExpBase(self, expr: Any, exp: str | None = None) -> str:
        exponent = self._print(expr.args[0])
        return rf"\exp\left({exponent}\right)" if is_tall(exponent) and not exp else super()._print_ExpBase(expr, exp)


def _unbraced(call: str) -> str:
    return re.sub(r"\{(\\left\(.*\\right\))\}$", r"\1", call)


def _facing_forward(term: Any, absorb_minus: bool) -> Any:
    """The product with each bracket `x - 1` turned round. A leading minus may go into a difference."""
    if not term.is_Mul:
        return term
    number, factors = term.as_coeff_mul()
    parts = [factor.as_base_exp() for factor in factors]
    # A count such as N - 1 is positive as it stands.
    turnable = [n for n, (base, power) in enumerate(parts) if base.is_Add and power.is_Integer and not base.is_integer]

    def minuses(n: int) -> float:
        terms = parts[n][0].args
        if constant := parts[n][0].as_coeff_Add()[0]:
            return 1 if constant < 0 else 0
        return sum(t.could_extract_minus_sign() for t in terms) / len(terms)

    turned = [n for n in turnable if minuses(n) > 0.5]
    number *= (-1) ** sum(parts[n][1] % 2 for n in turned)
    if absorb_minus and number < 0 and (even := [n for n in turnable if minuses(n) == 0.5 and parts[n][1] % 2]):
        turned, number = [*turned, even[0]], -number
    if not turned:
        return term
    shown = [(-base if n in turned else base) ** power for n, (base, power) in enumerate(parts)]
    return sympy.Mul._from_args([number] * (number != 1) + shown)


def equation_latex(step: DerivationLine, room: float = float("inf")) -> str:
    text = " = ".join(_Printer(room).doprint(side) for side in (step.left, step.right))
    return with_plain_brackets(text.replace(r"\int\limits", r"\int"))


def _caption(why: str) -> list[str]:
    """Its lone letters are variables."""
    lines = wrap(why[0].upper() + why[1:] + ":", CAPTION_LETTERS)
    return [r"  &\text{" + _LONE_LETTER.sub(r"$\1$", escape(line)) + "}" for line in lines]


def steps_latex(derivation: Derivation) -> str:
    blocks = []
    for why, steps in groupby(derivation.steps, key=lambda step: step.why):
        rows = _caption(why)
        for step in steps:
            first, *rest = broken(equation_latex(step, LINE))
            rows += [rf"  &\qquad {first}", *(rf"  &\qquad\quad {line}" for line in rest)]
        blocks.append(rows)
    turn = r" \displaybreak[0]" * (sum(map(len, blocks)) > ROWS_ON_A_PAGE)
    return "\\begin{align*}\n" + f"{turn} \\\\\n".join(" \\\\\n".join(rows) for rows in blocks) + "\n\\end{align*}"
