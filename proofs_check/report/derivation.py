"""A derivation as LaTeX, laid out as an author would."""

from __future__ import annotations

import re
from itertools import groupby
from textwrap import wrap
from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.printing.latex import LatexPrinter

from proofs_check.report.line_breaking import LINE, broken, is_tall, width, with_plain_brackets
from proofs_check.report.tex_text import escape
from symbolic.models.derivation import Derivation, DerivationError, DerivationLine

CAPTION_LETTERS, ROWS_ON_A_PAGE = 72, 24
_MARKS = {"derived": "", "primitive": " (primitive)", "definition": " (definition)", "cited": " (cited)"}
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


def _latex(expr: Any, room: float = float("inf")) -> str:
    return with_plain_brackets(_Printer(room).doprint(expr).replace(r"\int\limits", r"\int"))


def _sides(step: DerivationLine, room: float) -> str:
    remainder = f" + o({_latex(step.remainder)})" if step.remainder else ""
    return f"{_latex(step.left, room)} = {_latex(step.right, room)}{remainder}"


def _regime(step: DerivationLine) -> str:
    if step.where is None:
        return ""
    conditions = r" \text{ and } ".join(map(_latex, sympy.And.make_args(step.where)))
    otherwise = "" if step.otherwise is None else rf", \text{{ and otherwise }} {_latex(step.otherwise)}"
    return rf"\text{{{'with' if step.root else 'for'} }} {conditions}{otherwise}"


def equation_latex(step: DerivationLine, room: float = float("inf")) -> str:
    return r" \quad ".join(filter(None, [_sides(step, room), _regime(step)]))


def _text_rows(text: str, letters: int = CAPTION_LETTERS) -> list[str]:
    """Its lone letters are variables."""
    return [r"\text{" + _LONE_LETTER.sub(r"$\1$", escape(line)) + "}" for line in wrap(text, letters)]


def _names(step: DerivationLine) -> set[Any]:
    parts = [part for part in (step.left, step.right, step.where, step.otherwise) if part is not None]
    symbols = {symbol for part in parts for symbol in part.atoms(sympy.Symbol)}
    return symbols | {call.func for part in parts for call in part.atoms(AppliedUndef)}


def _notation(derivation: Derivation) -> list[str]:
    """Every name is listed here, unless it is new on the left of a line, whose caption then says what it is."""
    seen: set[Any] = set()
    for step in derivation.steps:
        introduced = step.left.func if isinstance(step.left, AppliedUndef) else step.left
        if unexplained := _names(step) - seen - {introduced, *derivation.meanings}:
            raise DerivationError(f"{step.why}: nothing explains {', '.join(sorted(map(str, unexplained)))}")
        seen |= _names(step)
    rows = []
    for name, meaning in derivation.meanings.items():
        if name in seen:
            first, *rest = _text_rows(meaning, CAPTION_LETTERS - 12)
            symbol = _latex(name if isinstance(name, sympy.Symbol) else sympy.Symbol(name.__name__))
            rows += [rf"  &\qquad {symbol}\colon {first}", *(rf"  &\qquad\qquad {row}" for row in rest)]
    return [r"  &\text{Notation:}", *rows] if rows else []


def steps_latex(derivation: Derivation) -> str:
    blocks = list(filter(None, [_notation(derivation)]))
    for (why, kind), steps in groupby(derivation.steps, key=lambda step: (step.why, step.kind)):
        rows = [f"  &{row}" for row in _text_rows(f"{why[0].upper()}{why[1:]}{_MARKS[kind]}:")]
        for step in steps:
            first, *rest = broken(_sides(step, LINE))
            rows += [rf"  &\qquad {first}", *(rf"  &\qquad\quad {line}" for line in (*rest, _regime(step)) if line)]
        blocks.append(rows)
    turn = r" \displaybreak[0]" * (sum(map(len, blocks)) > ROWS_ON_A_PAGE)
    return "\\begin{align*}\n" + f"{turn} \\\\\n".join(" \\\\\n".join(rows) for rows in blocks) + "\n\\end{align*}"
