"""Candidate solutions of a system: by elimination where it is linear, and then by SymPy."""

from __future__ import annotations

from collections.abc import Sequence

from proofs_check.derivation.forms import Workings, eliminated
from proofs_check.provers.base import NORMAL
from symbolic import tree as t
from symbolic.algebra.tidy import length
from symbolic.expand import ExpansionError
from symbolic.tree import Expr, Statement, Var


def solutions(unknowns: Sequence[Var], system: Statement, workings: Workings) -> list[dict[Var, Expr]]:
    """Those that the assumptions do not rule out."""
    parts = t.conjuncts(workings.worked_out(system))
    zeros = [s.left - s.right for s in parts if isinstance(s, t.Compare) and s.op == "="]
    if absent := [var for var in unknowns if var not in t.variables_of(*zeros)]:
        raise ExpansionError(f"no equation holds {absent[0].name}; name only the unknowns before `from`")
    if len(zeros) < len(unknowns):
        raise ExpansionError(f"there are {len(unknowns)} unknowns and fewer equations; add one, or solve for fewer")
    linear, rest = eliminated(zeros, unknowns)
    left = [var for var in unknowns if var not in linear]
    found = [
        other | {var: t.substitute(value, other) for var, value in linear.items()}
        for other in (_by_sympy(rest, left, workings) if left else [{}])
    ]
    possible = [one for one in found if not _ruled_out(one, parts, workings)]
    tidy = workings.tidier([system])
    return [
        {var: min(map(tidy, workings.variants(value)), key=length) for var, value in one.items()} for one in possible
    ]


def _ruled_out(solution: dict[Var, Expr], parts: list[Statement], workings: Workings) -> bool:
    conditions = [s for s in parts if not (isinstance(s, t.Compare) and s.op == "=")]
    facts = [t.substitute(fact, solution) for fact in (*workings.facts, *conditions)]
    return bool(workings.ladder.prove(facts, t.FALSE, NORMAL))


def _by_sympy(zeros: list[Expr], unknowns: list[Var], workings: Workings) -> list[dict[Var, Expr]]:
    import sympy

    from symbolic.algebra.sympy_bridge import Untranslatable, from_sympy, to_sympy

    positive = [var for var in t.variables_of(*zeros) if workings.is_positive(var)]
    try:
        symbols = {var: to_sympy(var, positive) for var in unknowns}
        equations = [to_sympy(zero, positive) for zero in zeros]
        found = sympy.solve(equations, list(symbols.values()), dict=True)
        real = [one for one in found if len(one) == len(symbols) and not any(v.has(sympy.I) for v in one.values())]
        return [{var: from_sympy(one[symbol]) for var, symbol in symbols.items()} for one in real]
    except (Untranslatable, NotImplementedError):
        return []
