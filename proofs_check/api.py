"""The Python interface. Its keyword options are the fields of `Options`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from numeric.precision import ONE_THREAD
from numeric.value import NotConverged as NotConverged
from proofs_check import solution
from proofs_check.claims_file.python_input import point_text, read_item
from proofs_check.records.claim import Derive
from proofs_check.records.errors import InputError
from proofs_check.records.options import Options
from proofs_check.records.verdict import Verdict as Verdict
from proofs_check.report.results import Report, Result
from proofs_check.report.values import Solution
from proofs_check.running.run import run
from proofs_check.running.targets import collect
from proofs_check.scanner.api import scan as scan
from proofs_check.solution import DEFAULT_DIGITS
from proofs_check.solution import formula as formula


def prove(statement: Any, assume: Any = (), **options: Any) -> Result:
    """Checks one statement, in LaTeX or SymPy. An assumption may also be a line such as `integer n` or `let …`."""
    return run([read_item("claim", statement, assume)], Options(**options))[0]


def derive(expression: Any, assume: Any = (), **options: Any) -> Result:
    """Works out and checks a closed form, or the solution that `x, y from …` asks for."""
    return run([read_item("derive", expression, assume)], Options(**options))[0]


def evaluate(expression: Any, assume: Any = (), at: Mapping[Any, Any] | str = "", **options: Any) -> Result:
    """The value to `digits` right digits. `at` is text such as `a = 1, b = 1/2`, or maps names to numbers."""
    return run([read_item("evaluate", expression, assume, point_text(at))], Options(**options))[0]


def crosscheck(
    formula: Any,
    solver: Callable[..., Any],
    assume: Any = (),
    *,
    at: Iterable[Mapping[str, Any]] | int = 25,
    tolerance: float = 1e-8,
    seed: int = 0,
) -> Result:
    """Compares a formula with `solver(**point)`, at the listed points or at so many that meet the assumptions."""
    from proofs_check.own_solver import beside_solver

    item = read_item("derive", formula, assume)
    if not (isinstance(item, Derive) and item.expression):
        raise InputError(getattr(item, "message", "the formula must be one expression"))
    with ONE_THREAD:
        return beside_solver(item, solver, at, tolerance, seed)


def plot(figure: str, /, **params: Any) -> Any:
    """A figure by name, as a Matplotlib figure."""
    from proofs_check import plots

    with ONE_THREAD:
        return plots.figure(figure, **params)


def check(*targets: str | Path, **options: Any) -> Report:
    """Checks claims files, folders of them, or bundled papers by name; with no target, all the papers."""
    settings = Options(**options)
    return run(collect(targets, settings.jobs, settings.only), settings)


def solve(model: str, /, digits: int = DEFAULT_DIGITS, **params: Any) -> Solution:
    """The model's closed form beside its independent solver. A float means the decimal that it prints as."""
    return solution.solve(model, params, digits)
