"""Inequalities such as ln x <= x - 1, which hold wherever the symbols under their logarithms are positive."""

from __future__ import annotations

from itertools import islice

from proofs_check.scanner.algebra import asking, atoms
from proofs_check.scanner.algebra.matrices import is_matrix
from proofs_check.scanner.judging.deduction import Deducer, Support
from proofs_check.scanner.judging.facts import Fact
from symbolic import tree as t

MAX_SIZE, MAX_SYMBOLS, SCREENED = 30, 4, 12


def support(target: Fact, deducer: Deducer) -> Support | None:
    gap = target.difference
    logarithms = [part for part in atoms.parts_of(gap) if isinstance(part, t.Apply) and part.function == "ln"]
    if not logarithms or atoms.size(gap) > MAX_SIZE or is_matrix(gap):
        return None
    symbols = _outermost(gap)
    if len(symbols) > MAX_SYMBOLS or not symbols <= _outermost(t.Add(tuple(logarithms))):
        return None
    if any(point.value(gap) < 0 for point in islice(deducer.start.system.points(gap), SCREENED)):
        return None
    positive = atoms.ordered(symbols)
    claim = t.compare(gap, ">" if target.link.relation in "<>" else ">=")
    is_shown = asking.proves((t.compare(symbol, ">") for symbol in positive), claim, thorough=True)
    return Support(positive=positive) if is_shown else None


def _outermost(expr: t.Expr) -> frozenset[t.Expr]:
    """What the engine takes for unknowns."""
    if isinstance(expr, (*atoms.ARITHMETIC, t.Num, t.Const)):
        return frozenset().union(*map(_outermost, expr.children))  # type: ignore[arg-type]
    return frozenset([expr])
