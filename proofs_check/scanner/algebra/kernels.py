"""What is left of a product once its factors that do not depend on some variables are dropped.

Two sides are proportional if their kernels are equal.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.matrices import is_matrix
from proofs_check.scanner.algebra.terms import apart
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.tree import ONE, Call, Expr, Var


def kernel(expr: Expr, variables: Sequence[Expr]) -> Call:
    return atoms.operator(atoms.KERNEL, [expr], variables)


def depends(expr: Expr, variables: Sequence[Expr]) -> bool:
    """On any symbol with the same letter, such as an entry or another date. What is opaque may depend on anything."""
    stems = {atoms.stem_of(atoms.name_of(variable)) for variable in variables}
    symbols = (part for part in atoms.parts_of(expr) if atoms.is_symbol(part) and part != atoms.UNSTATED)
    return any(atoms.is_opaque(symbol) or not stems.isdisjoint(_letters(atoms.name_of(symbol))) for symbol in symbols)


def _letters(name: str) -> list[str]:
    """Its stem, and the letters in its scripts."""
    scripts = "" if atoms.CHANCE in name else "".join(re.split("[_^]", name)[1:])
    return [atoms.stem_of(name), *re.findall(r"\\mathrm\{\w+\}|\\[A-Za-z]+|[A-Za-z]", scripts)]


def reduced(expr: Expr, variables: Sequence[Expr]) -> Expr:
    def varies(part: Expr) -> bool:
        return depends(part, variables)

    def of(part: Expr) -> Expr:
        return reduced(part, variables)

    match expr:
        case _ if not varies(expr):
            return ONE
        case t.Mul(factors) if not is_matrix(expr):
            return t.multiply(*map(of, factors))
        case t.Div(top, bottom):
            return of(top) / of(bottom)
        case t.Root(arg, index):
            return t.Root(of(arg), index)
        case t.Pow(base, exponent) if not varies(exponent):
            return of(base) ** exponent
        case t.Pow(base, exponent) if not varies(base):
            return base ** apart(exponent, varies)[1]
        case t.Apply("exp", (arg,)):
            return t.apply("exp", apart(arg, varies)[1])
        case Call() if expr.name != atoms.KERNEL:
            # A premise may yet give it a value, with constant factors of its own.
            return kernel(rational.canonical(expr), variables)
        case Var() if expr not in variables:
            return kernel(expr, variables)
    return expr
