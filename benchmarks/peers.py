"""z3 and SymPy as a user would call them on a claim: translate it directly, and ask."""

import math
import operator
from collections.abc import Iterator
from typing import Any

import sympy
import z3

from symbolic import tree as t
from symbolic.algebra.sympy_bridge import to_sympy

_RELATIONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def _z3(node: t.Node, unknowns: dict[t.Node, Any]) -> Any:
    if isinstance(node, t.Call):
        return unknowns.setdefault(node, z3.Real(f"#{len(unknowns)}"))
    parts = [_z3(child, unknowns) for child in node.children]
    match node:
        case t.Num(value):
            return z3.Q(value.numerator, value.denominator)
        case t.Var(name, "real" | "integer" as kind):
            return z3.Real(name) if kind == "real" else z3.ToReal(z3.Int(name))
        case t.Add():
            return z3.Sum(parts)
        case t.Mul():
            return math.prod(parts)
        case t.Neg():
            return -parts[0]
        case t.Div():
            return parts[0] / parts[1]
        case t.Pow():
            return parts[0] ** parts[1]
        case t.Root(_, index):
            return parts[0] ** z3.Q(1, index)
        case t.Guarded():
            return parts[0]
        case t.Apply("abs"):
            return z3.Abs(parts[0])
        case t.Apply("max" | "min" as name, (_, _)):
            return z3.If(parts[0] > parts[1] if name == "max" else parts[0] < parts[1], *parts)
        case t.Cases():
            value = parts[-1]
            for test, branch in reversed(list(zip(parts[:-2:2], parts[1:-2:2], strict=True))):
                value = z3.If(test, branch, value)
            return value
        case t.Truth(value):
            return z3.BoolVal(value)
        case t.Defined():
            return z3.BoolVal(True)
        case t.Compare(_, op, _):
            return _RELATIONS[op](*parts)
        case t.And() | t.Or() | t.Not() | t.Implies():
            return getattr(z3, type(node).__name__)(*parts)
        case t.Iff():
            return parts[0] == parts[1]
        case t.Exists(variables):
            return z3.Exists(parts[: len(variables)], z3.And(*parts[-2:]))
        case t.ForAll(variables):
            return z3.ForAll(parts[: len(variables)], z3.Implies(*parts[-2:]))
        case t.Shape():
            return _z3(node.pointwise(), unknowns)
    raise NotImplementedError(type(node).__name__)


def by_z3(problem: t.Problem) -> Iterator[str]:
    unknowns: dict[t.Node, Any] = {}
    solver = z3.Solver()
    solver.add(*(_z3(s, unknowns) for s in problem.assumptions), z3.Not(_z3(problem.target, unknowns)))
    yield {"unsat": "proved", "sat": "refuted"}.get(str(solver.check()), "undecided")


def by_sympy(problem: t.Problem) -> Iterator[str]:
    """Positive symbols where an assumption says so, then `simplify`. An equation that it does not close is "false"."""
    positive = [
        var
        for var in t.variables_of(*problem.assumptions)
        if {t.compare(var, ">"), t.compare(0, "<", var)} & set(problem.assumptions)
    ]
    answers = []
    for link in t.conjuncts(problem.target):
        if isinstance(link, t.Compare):
            gap = sympy.simplify((to_sympy(link.left, positive) - to_sympy(link.right, positive)).doit())
            answers.append(_RELATIONS[link.op](gap, 0))
        else:
            answers.append(sympy.simplify(to_sympy(link, positive)))
    yield "refuted" if False in answers else "proved" if answers == [True] * len(answers) else "undecided"
