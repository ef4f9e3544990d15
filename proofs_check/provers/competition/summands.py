"""An inequality as a list of terms whose sum is to be positive, or nonnegative."""

from __future__ import annotations

from proofs_check.provers.polynomial.setting import is_comparison
from symbolic import tree
from symbolic.tree import Add, Compare, Div, Expr, Mul, Neg, Op, Statement


def as_sum(target: Statement) -> tuple[list[Expr], Op] | None:
    if not isinstance(target, Compare) or not is_comparison(target) or target.op in ("=", "!="):
        return None
    larger, smaller = (target.left, target.right) if ">" in target.op else (target.right, target.left)
    return _summands(larger) + _summands(Neg(smaller)), ">=" if "=" in target.op else ">"


def _summands(expr: Expr) -> list[Expr]:
    """Constant factors are multiplied in."""
    match expr:
        case Add(terms):
            return [part for term in terms for part in _summands(term)]
        case Neg(arg):
            return [-part for part in _summands(arg)]
        case Div(numerator, denominator) if not tree.free_variables(denominator):
            return [part / denominator for part in _summands(numerator)]
        case Mul((*constants, last)) if not tree.variables_of(*constants):
            return [tree.multiply(*constants, part) for part in _summands(last)]
    return [expr]
