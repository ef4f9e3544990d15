"""Claims from Python, where any part may be LaTeX or a SymPy object. All of it goes through the one reader."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from proofs_check.claims_file import read_single, standalone
from proofs_check.inputs.parameters import latex_text, rational
from proofs_check.records.claim import Claim, Item
from proofs_check.records.errors import InputError
from proofs_check.records.verdict import Source
from symbolic import tree as t
from symbolic.latex.printer import latex
from symbolic.scope import Scope

_SIGNS: dict[str, t.Op] = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}


def read_item(keyword: str, subject: Any, assume: Any, point: str = "") -> Item:
    many = isinstance(assume, Iterable) and not isinstance(assume, str)
    given = [*(assume if many else [] if assume is None else [assume]), subject]
    parts = [latex_text(part) if isinstance(part, str) else part for part in given]
    if not all(isinstance(part, str) for part in parts):
        parts = _as_text(parts)
    return read_single(f"{parts[-1]} at {point}" if point else parts[-1], parts[:-1], keyword)


def point_text(point: Mapping[Any, Any] | str) -> str:
    """What follows `at`. A float means the decimal that it prints as."""
    if isinstance(point, str):
        return latex_text(point)
    if not isinstance(point, Mapping):
        raise InputError("give the point as text such as 'a = 1, b = 1/2', or as a dictionary")
    values = (value if isinstance(value, str) else latex(t.Num(rational(value))) for value in point.values())
    return latex_text(", ".join(f"{name} = {value}" for name, value in zip(point, values, strict=True)))


def _as_text(parts: list[Any]) -> list[str]:
    """Declarations, and the signs that the symbols carry, come first."""
    import sympy

    from symbolic.algebra.sympy_bridge import Untranslatable, from_sympy, statement_from_sympy

    objects = [part for part in parts if not isinstance(part, str)]
    for part in objects:
        if isinstance(part, bool) or part in (sympy.true, sympy.false):
            raise InputError(
                f"Python or SymPy has already turned a statement into {part}; use Eq(a, b, evaluate=False)"
            )
        if not isinstance(part, sympy.Basic):
            raise InputError(f"give LaTeX text or a SymPy object, not a {type(part).__name__}")
    symbols = sorted(set().union(*(part.atoms(sympy.Symbol) for part in objects)), key=str)
    named = {symbol: sympy.Symbol(sympy.latex(symbol), **symbol.assumptions0) for symbol in symbols}
    if len({new.name for new in named.values()}) < len(named):
        raise InputError("two different SymPy symbols have the same name; use one, or rename the other")
    try:
        with sympy.evaluate(False):
            renamed = [part.xreplace(named) for part in objects]
        trees = [from_sympy(part) if isinstance(part, sympy.Expr) else statement_from_sympy(part) for part in renamed]
    except Untranslatable as error:
        raise InputError(f"{error}; write that part in LaTeX") from None
    free, signs = t.variables_of(*trees), []
    for symbol in named.values():
        op = next((op for sign, op in _SIGNS.items() if getattr(symbol, f"is_{sign}")), None)
        signs += [t.compare(from_sympy(symbol), op)] if op and from_sympy(symbol) in free else []
    statements = [node if isinstance(node, t.Statement) else t.compare(node, "=") for node in trees]
    header = standalone(Claim(Source("claim", ""), t.all_of(statements), Scope(tuple(signs)))).splitlines()[:-1]
    beside, texts = [var.name for var in free], iter(trees)
    return [*header, *(part if isinstance(part, str) else latex(next(texts), beside) for part in parts)]
