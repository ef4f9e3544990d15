"""An expression at the point that an `evaluate` line gives, with the assumptions that the point must meet."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from numeric.kernel import Outcome, truth
from proofs_check.choices.region import holds_any, is_equation
from proofs_check.choices.solver import Solver
from proofs_check.engine.attempt import in_closed_form
from proofs_check.engine.ladder import ProverLadder
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.expand import ExpansionError, expand_expression
from symbolic.expand.choices import Choice, has_choices
from symbolic.expand.families import may_share_a_family
from symbolic.expand.lifting import has_implied
from symbolic.expand.problem import expander_for
from symbolic.latex.printer import latex
from symbolic.scope import Scope
from symbolic.tree import Compare, Expr, Statement, Var

PLACEHOLDER = Var("#")
_NEAR = Fraction(1, 1000)


class BadPoint(ExpansionError):
    """The point leaves a name without a value, or breaks an assumption."""


class SolverAtPoint(Solver):
    """Puts in the numbers that nothing around a choice binds or moves, which often leaves an easier problem."""

    def __init__(self, scope: Scope, ladder: ProverLadder, numbers: Mapping[Var, Expr]) -> None:
        super().__init__(scope, ladder)
        self._numbers = numbers

    def __call__(self, node: Choice, bound: frozenset[str], moving: frozenset[Var]) -> Expr:
        free = (var for var in self._numbers if var.name not in bound and not may_share_a_family(var, bound))
        fixed = {var: self._numbers[var] for var in free if var not in moving}
        return super().__call__(t.substitute(node, fixed), bound, moving)


@dataclass(frozen=True)
class Placed:
    """`general` is the expanded expression. `assumed` maps each assumption at the point to its general form."""

    general: Expr
    values: dict[Var, Expr]
    assumed: dict[Statement, Statement]
    solvers: tuple[Solver, ...]


def written_out(tree: t.N, scope: Scope, ladder: ProverLadder) -> tuple[t.N, list[Statement]]:
    """It and the assumptions, in closed form if possible. A solved name without one stays a node of its own."""
    expander = expander_for(scope)
    plain, assumed = expander(tree), expander.assumed(scope.assumptions)
    if isinstance(tree, Expr) and isinstance(plain, t.Matrix):
        cells = [[written_out(cell, scope, ladder) for cell in row] for row in entries(tree, plain)]
        shared = t.all_of(s for row in cells for _, own in row for s in own)
        return t.Matrix(tuple(tuple(value for value, _ in row) for row in cells)), t.conjuncts(shared)  # type: ignore[return-value]
    statement: Any = Compare(tree, "=", PLACEHOLDER) if isinstance(tree, Expr) else tree
    problem = in_closed_form(statement, scope, ladder)[0]
    if has_implied(plain, *assumed) and not scope.implicits:
        return plain, assumed
    found: Any = problem.target if statement is tree else left_side(problem.target) or plain
    return found, list(problem.assumptions)


def left_side(closed: Statement) -> Expr | None:
    """What has become of E in `E = #`, unless the equation has been rearranged."""
    is_whole = isinstance(closed, Compare) and closed.right == PLACEHOLDER and not holds_any(closed.left, [PLACEHOLDER])
    return closed.left if is_whole else None  # type: ignore[attr-defined]


def entries(written: Expr, matrix: t.Matrix) -> list[list[Expr]]:
    rows, columns = range(1, len(matrix.rows) + 1), range(1, len(matrix.rows[0]) + 1)
    return [[t.Entry(written, (t.as_expr(i), t.as_expr(j))) for j in columns] for i in rows]


def given_numbers(point: Iterable[tuple[Var, Expr]], scope: Scope) -> dict[Var, Expr]:
    """The plain numbers that the point gives, or that an assumption such as `a = 2` does."""
    pins = [(s.left, s.right) for s in scope.assumptions if isinstance(s, Compare) and s.op == "="]
    numbers: dict[Var, Expr] = {}
    for var, value in (dict(pins) | dict(point)).items():
        is_free = isinstance(var, Var) and var.kind != "random" and var.name not in scope.definitions
        if is_free and not rational.atoms(value) and truth(t.Defined(value), {}) is Outcome.TRUE:
            numbers[var] = rational.normal(value)  # type: ignore[index]
    return numbers


def refuse_broken(numbers: Mapping[Var, Expr], scope: Scope) -> None:
    """Before anything is solved under assumptions that do not hold."""
    for var, value in numbers.items():
        if var.kind == "integer" and not t.is_integer(value):
            raise BadPoint(f"{var.name} is an integer, so it cannot be {latex(value)}")
    expander = expander_for(scope)
    for var in (var for var in numbers if var.name in scope.ranges):
        lower, upper = scope.ranges[var.name]
        if Outcome.TRUE not in truth(expander(within := t.Chain((lower, var, upper), ("<=", "<="))), numbers):
            raise broken(within, {name: numbers[name] for name in t.variables_of(within) if name in numbers})
    for written in (s for s in scope.assumptions if not has_choices(scope, s)):
        for part in expander.assumed([written]):
            if Outcome.TRUE not in truth(part, numbers) and not t.is_random(part):
                raise broken(written, {var: numbers[var] for var in t.variables_of(part) if var in numbers})


def broken(assumption: Statement, values: Mapping[Var, Expr]) -> BadPoint:
    there = ", ".join(latex(Compare(var, "=", value)) for var, value in values.items())
    return BadPoint(f"the point breaks the assumption {latex(assumption)}" + (f", with {there}" if there else ""))


def placed(expr: Expr, point: Sequence[tuple[Var, Expr]], scope: Scope, ladder: ProverLadder, early: bool) -> Placed:
    """The numbers may go into choices `early`. Otherwise each is solved as it is for a claim."""
    if random := next((var for var, _ in point if var.kind == "random"), None):
        raise BadPoint(f"{random.name} is random, so it cannot be given a value; condition on it, inside a moment")
    numbers = given_numbers(point, scope)
    refuse_broken(numbers, scope)
    unknowns = {var for system in scope.implicits for var in system.unknowns}
    unknowns |= {var for one in scope.definitions.values() for var in getattr(one.body, "variables", ())}
    numbers = {var: value for var, value in numbers.items() if var not in unknowns and early}
    near = replace(scope, assumptions=(*scope.assumptions, *(s for pair in numbers.items() for s in _around(*pair))))
    solver = SolverAtPoint(near, ladder, numbers)
    near = replace(near, solver=solver)
    general, assumed = written_out(expr, near, ladder)
    values = _closed({var: expand_expression(value, near) for var, value in point})
    rest = Solver(Scope(), ladder)
    needed = [t.substitute(part, values) for part in (general, *values.values())]
    if unknown := next((node for node in t.walk(*needed) if isinstance(node, t.Call)), None):
        raise BadPoint(f"{unknown.name} is an unknown function, so it has no value; define it by `let`")
    there = {t.substitute(s, values): s for s in assumed}
    implied, used = _determined(t.variables_of(*needed), list(there), rest)
    values = {var: t.substitute(value, implied) for var, value in values.items()} | implied
    left = {t.substitute(s, implied): original for s, original in there.items() if s not in used}
    return Placed(general, values, left, (solver, rest))


def _around(var: Var, value: Expr) -> list[Statement]:
    """Unlike an equation, these still hold when the variable moves, so a closed form under them has a derivative."""
    assert isinstance(value, t.Num)
    margin = _NEAR * (abs(value.value) or 1)
    return [t.compare(var, ">", value.value - margin), t.compare(var, "<", value.value + margin)]


def _closed(values: dict[Var, Expr]) -> dict[Var, Expr]:
    """One value may use the others."""
    for _ in values:
        values = {var: t.substitute(value, values) for var, value in values.items()}
        if circular := [var for var, value in values.items() if var in t.free_variables(value)]:
            raise BadPoint(f"the value of {circular[0].name} depends on itself")
    if matrix := next((var for var, value in values.items() if isinstance(value, t.Matrix)), None):
        raise BadPoint(f"{matrix.name} is a number, and its value is a matrix; define a matrix by `let`")
    return values


def _determined(
    missing: list[Var], assumed: list[Statement], solver: Solver
) -> tuple[dict[Var, Expr], list[Statement]]:
    """The values that assumed equations leave to these names, and the assumptions that this uses up."""
    if not missing:
        return {}, []
    if random := next((var for var in missing if var.kind == "random"), None):
        raise BadPoint(f"{random.name} is random, so it has no one value; give it a law, and take a moment")
    counts = {s: sum(map(is_equation, t.conjuncts(getattr(s, "conclusion", s)))) for s in assumed}
    equations = [s for s in assumed if counts[s]]
    unknowns = missing
    while (more := t.variables_of(*unknowns, *(s for s in equations if holds_any(s, unknowns)))) != unknowns:
        unknowns = more
    own = [s for s in equations if holds_any(s, unknowns)]
    loose = [var for var in missing if var not in t.variables_of(*own)]
    if loose or sum(counts[s] for s in own) < len(unknowns) or any(isinstance(node, t.Call) for node in t.walk(*own)):
        names = [var.name for var in loose or unknowns if not var.name.startswith(r"\frac")]
        if not names:
            raise BadPoint("the equations do not determine the derivative of the implicit function")
        verb = "have" if names[1:] else "has"
        raise BadPoint(f"{', '.join(names)} {verb} no value; give one after `at`, as in `at {names[0]} = 1`")
    used = [s for s in assumed if holds_any(s, unknowns) and t.free_variables(s) <= set(unknowns)]
    # An implicit function has a derivative only where the premise of its equation holds.
    parts = (t.And((s.premise, s.conclusion)) if isinstance(s, t.Implies) and s in own else s for s in used)
    line = t.Solution(tuple(unknowns), tuple(parts), 0, tuple(var.name for var in unknowns))
    return {var: solver(replace(line, position=n), frozenset(), frozenset()) for n, var in enumerate(unknowns)}, used
