"""Says where some values of a few variables meet conditions, without the variables if that can be done."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

from proofs_check.choices.equations import eliminated
from proofs_check.choices.region import Region, holds_any
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.tree import FALSE, TRUE, Compare, Expr, Statement, Var


def some(variables: Sequence[Var], statements: Sequence[Statement], region: Region) -> Statement:
    """True just where some values make every statement true. It is defined throughout the region."""
    found = [_projected(case.free, list(case.conditions), region) for case in eliminated(region, statements, variables)]
    return TRUE if TRUE in found else t.any_of(found)


def exists(variables: Sequence[Var], statements: Sequence[Statement]) -> t.Exists:
    """With variables of its own, so that a witness never gives them values."""
    renamed: dict[Var, Var] = {}
    for var in variables:
        renamed[var] = t.fresh(var, *variables, *statements, *renamed.values())
    *domain, body = (t.substitute(statement, renamed) for statement in statements or [TRUE])
    return t.Exists(tuple(renamed.values()), t.all_of(domain), body)


def bound(statement: Statement, var: Var, region: Region) -> tuple[int, Expr] | None:
    """For a simplified comparison that is linear in the variable: 1 and its lower bound, or -1 and its upper bound."""
    parts = (
        rational.coefficients(statement.left, var)
        if isinstance(statement, Compare) and statement.right == t.ZERO
        else None
    )
    if parts and len(parts) == 2 and (side := region.sign(parts[1], hard=True)):
        return side, rational.factored(-parts[0] / parts[1])
    return None


def _projected(variables: Sequence[Var], statements: list[Statement], region: Region) -> Statement:
    """By the elimination of Fourier and Motzkin, one variable at a time."""
    held = [var for var in variables if var in t.variables_of(*statements)]
    if not held:
        return FALSE if FALSE in statements else region.total(statements)
    for var in (var for var in held if var.kind == "real"):
        others = [s for s in statements if var not in t.free_variables(s)]
        own = [(s, bound(s, var, region.given(*others))) for s in statements if s not in others]
        lines = [(s.op, *line) for s, line in own if line and isinstance(s, Compare)]
        ops = {op for op, _, _ in lines}
        if len(lines) == len(own) and (ops <= {">", ">="} or ops <= {">", "!="}):
            lower, upper = ([(op, end) for op, side, end in lines if side == s and op != "!="] for s in (1, -1))
            pairs = [t.compare(b, ">" if ">" in (p, q) else ">=", a) for (p, a), (q, b) in product(lower, upper)]
            return some([other for other in held if other != var], [*others, *pairs], region)
    outside = [s for s in statements if not holds_any(s, held)]
    claim = exists(held, [s for s in statements if s not in outside])
    return region.total(outside if region.given(*outside).shows(claim, hard=True) else [*outside, claim])
