"""A user's formula beside their own solver."""

from __future__ import annotations

import inspect
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from random import Random
from typing import Any

from numeric.kernel import Undefined, Unknown, evaluate
from numeric.kernel.witness import Witness, examine
from numeric.value import Bounded
from proofs_check.catalogue import crosscheck
from proofs_check.inputs.parameters import Parameter, read_parameters
from proofs_check.models.model import Comparison
from proofs_check.records.claim import Derive
from proofs_check.records.errors import InputError
from proofs_check.report.results import Result
from proofs_check.search import planner, points
from symbolic import tree as t
from symbolic.expand import ExpansionError, expand
from symbolic.latex.printer import latex
from symbolic.tree import Var

# Solvers are rarely built for the edges that the search for counterexamples aims at.
_SPREAD, _ROUNDING = 2.0, 0.01
_TRIES_PER_POINT = 50
_BITS = 256


def python_name(var: Var) -> str:
    r"""`\delta` is `delta`, `q_{0L}` is `q_0L`, `\bar{\gamma}` is `bar_gamma` and `p^*` is `p_star`."""
    spelt = var.name.replace("*", "star").replace("'", "_prime").replace("lambda", "lam")
    return "_".join(re.findall(r"[^\W_]+", spelt))


def beside_solver(
    formula: Derive,
    solver: Callable[..., Any],
    at: Iterable[Mapping[str, Any]] | int,
    tolerance: float,
    seed: int,
) -> Result:
    assert formula.expression is not None
    try:
        problem = expand(t.Defined(formula.expression), formula.scope)
    except ExpansionError as error:
        raise InputError(str(error)) from None
    variables = {python_name(var): var for var in t.variables_of(problem.target, *problem.assumptions)}
    if len(variables) < len(t.variables_of(problem.target, *problem.assumptions)):
        raise InputError("two variables would reach the solver under one name; rename one of them")
    try:
        with suppress(ValueError):  # Some built-in functions have no signature.
            inspect.signature(solver).bind(**variables)
    except TypeError:
        raise InputError(f"the solver must take the keyword arguments {', '.join(variables)}") from None
    if isinstance(at, int):
        cases = list(islice(_drawn(problem, variables, at, seed), at))
    else:
        cases = [read_parameters([Parameter(name, "a variable") for name in variables], case) for case in at]
    if not cases:
        raise InputError("no point was found that meets the assumptions; list some with at=[{…}, …]")

    def compare(**case: Fraction) -> Iterator[Comparison]:
        values = {variables[name]: value for name, value in case.items()}
        where = ", ".join(f"{name} = {value}" for name, value in case.items())
        if not examine(problem, Witness(values)).feasible:
            raise InputError(f"{where} does not meet the assumptions")
        try:
            exact = evaluate(problem.target.children[0], values, _BITS)  # type: ignore[arg-type]
        except (Undefined, Unknown):
            raise InputError(f"the formula cannot be evaluated at {where}") from None
        solved = float(solver(**{n: int(x) if variables[n].kind == "integer" else float(x) for n, x in case.items()}))
        if not math.isfinite(solved):
            raise InputError(f"the solver returned {solved} at {where}")
        closed = exact if isinstance(exact, Fraction) else Bounded.of_ball(exact)
        yield Comparison("the formula", closed, Fraction(solved), tolerance * max(1, abs(float(closed))))

    entry = crosscheck("crosscheck", "", formula.source.statement, compare, cases, method="your solver")
    assumed = tuple(map(latex, formula.scope.assumptions))
    return Result(entry.source, entry.run(seed), latex(formula.expression), assumptions=assumed)


def _drawn(problem: t.Problem, variables: Mapping[str, Var], count: int, seed: int) -> Iterator[dict[str, Fraction]]:
    region, random = planner.region(problem.assumptions, tuple(variables.values())), Random(seed)
    for _ in range(count * _TRIES_PER_POINT):
        values = points.point(region, [random.uniform(-_SPREAD, _SPREAD) for _ in region.steps], _ROUNDING)
        if values is not None and all(isinstance(value, Fraction) for value in values.values()):
            found = examine(problem, Witness(values))
            if found.feasible and not found.may_refute:
                yield {name: values[var] for name, var in variables.items()}
