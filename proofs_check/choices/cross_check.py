"""Sets a closed form against a numerical solver at a few points. The kernel confirms any disagreement."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice

import numpy as np

from numeric.best_reply import best_replies, brackets
from numeric.kernel import Outcome, Undefined, Unknown, evaluate, truth
from proofs_check.choices.region import is_equation
from proofs_check.choices.screen import OPAQUE, tied
from proofs_check.provers.base import Ladder, features
from symbolic import tree as t
from symbolic.expand.choices import as_solution
from symbolic.latex.printer import latex
from symbolic.tree import Compare, Expr, Statement, Var

POINTS = 6
_BITS = 128
_APART = Fraction(1, 10**6)

Point = dict[Var, Fraction]


def disagreement(
    node: t.Solution | t.Extremum, values: Sequence[Expr], facts: Sequence[Statement], ladder: Ladder
) -> str:
    """Says how they differ, if they do."""
    line = as_solution(node)
    if features(line, *facts) & OPAQUE or "Implied" in features(*values):
        return ""
    usable = (p for p in _points(line, facts, ladder) if all(truth(t.Defined(v), p) is Outcome.TRUE for v in values))
    points = list(islice(usable, POINTS))
    is_value = isinstance(node, t.Extremum) and not node.operator.startswith("arg")
    closed = {} if is_value else dict(zip(line.variables, values, strict=True))
    floats = {var: [float(point[var]) for point in points] for var in (points[0] if points else ())}
    floats |= {var: [_float(value, point) for point in points] for var, value in closed.items()}
    for condition in line.conditions if points else ():
        if isinstance(condition, t.Optimal):
            payoff = values[0] if is_value else t.substitute(condition.objective, closed)
            for point, better in _better(condition, payoff, closed, points, floats):
                return f"at {_shown(point)} a numerical search finds that {_shown(better)} beats the closed form"
        needed = t.TRUE if is_value else condition.constraint if isinstance(condition, t.Optimal) else condition
        met = t.substitute(needed, closed)
        for point in points if needed != t.TRUE and "ForAll" not in features(needed) else ():
            if Outcome.TRUE not in truth(met, point, _BITS):
                return f"at {_shown(point)} the closed form does not meet {latex(needed)}"
    for point, root in _other_roots(line, closed, points[:2]):
        return f"at {_shown(point)} a numerical search finds another solution, {_shown(root)}"
    return ""


def _points(line: t.Solution, facts: Sequence[Statement], ladder: Ladder) -> Iterator[Point]:
    variables = t.variables_of(line, *facts)
    samples = ladder.samples(tuple(facts), t.all_of(t.Compare(var, "=", var) for var in variables))
    rows = np.transpose([samples.of(var) for var in variables]) if variables else np.zeros((1, 0))
    rows = rows[:: max(1, len(rows) // (3 * POINTS))]
    whole = (t.IsInteger(var) for var in variables if var.kind == "integer")
    needed = t.all_of([*facts, *whole])
    # Each third of them covers every scale.
    for row in (*rows[::3], *rows[1::3], *rows[2::3]):
        if np.isfinite(row).all():
            point = {var: Fraction(x).limit_denominator(1000) for var, x in zip(variables, row.tolist(), strict=True)}
            if truth(needed, point) is Outcome.TRUE:
                yield point


def _shown(point: Point) -> str:
    return ", ".join(f"{var.name} = {float(value):.6g}" for var, value in point.items()) or "the given values"


def _float(expr: Expr, point: Point) -> float:
    with suppress(Undefined, Unknown, OverflowError):
        return float(evaluate(expr, point))
    return float("nan")


def _better(
    choice: t.Optimal, payoff: Expr, closed: dict[Var, Expr], points: list[Point], floats: dict[Var, list[float]]
) -> Iterator[tuple[Point, Point]]:
    """The search sees the others' choices, and not the chooser's own."""
    equations = (s for s in t.conjuncts(choice.constraint) if isinstance(s, Compare) and is_equation(s))
    settled = tied(equations, choice.chosen)
    chosen = [var for var in choice.chosen if var not in settled]
    if not chosen or any(var.kind == "integer" for var in chosen):
        return
    objective, allowed = t.substitute(choice.objective, settled), t.substitute(choice.constraint, settled)
    others = {var: value for var, value in closed.items() if var not in choice.chosen}
    given = {var: floats[var] for var in t.variables_of(objective, allowed) if var not in chosen}
    bounds = t.all_of(s for s in t.conjuncts(allowed) if not is_equation(s))
    found = best_replies(chosen, objective if choice.sense == "max" else -objective, bounds, given, len(points))
    beats = t.And((allowed, t.compare(objective, ">" if choice.sense == "max" else "<", Var("#"))))
    beats = t.substitute(beats, {**others, Var("#"): payoff})
    for point, reply in zip(points, found.T.tolist(), strict=True):
        better = {var: Fraction(x) for var, x in zip(chosen, reply, strict=True)}
        if truth(beats, point | better, _BITS) is Outcome.TRUE:
            yield point, better


def _other_roots(line: t.Solution, closed: dict[Var, Expr], points: list[Point]) -> Iterator[tuple[Point, Point]]:
    """Of one equation in one unknown: the sign changes, and the sides nearly agree on both sides of the change."""
    parts = t.conjuncts(t.all_of(line.conditions))
    equations = [s for s in parts if isinstance(s, Compare) and is_equation(s)]
    if not len(closed) == len(equations) == 1 or features(line) & {"Optimal", "ForAll", "integer", "Cases"}:
        return
    ((var, value),), zero = closed.items(), t.Add((equations[0].left, t.Neg(equations[0].right)))
    rest = [s for s in parts if s != equations[0]]
    is_small, is_far = t.compare(t.apply("abs", zero), "<", _APART), t.compare(t.apply("abs", var - value), ">", _APART)
    for point in points:
        for ends in brackets(var, zero, {name: float(x) for name, x in point.items()}):
            at = [point | {var: Fraction(end)} for end in ends]
            signs = {truth(t.compare(zero, ">"), end, _BITS) for end in at}
            if signs == {Outcome.TRUE, Outcome.FALSE} and all(
                truth(t.all_of([*rest, is_small, is_far]), end, _BITS) is Outcome.TRUE for end in at
            ):
                yield point, {var: at[0][var]}
