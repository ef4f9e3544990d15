"""Checks what `solve` reports, against its own cross-checks and against values that were found another way.

The values in `reference/` were computed by programs that share no code with this one.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any

from numeric.value import Number, bounded
from proofs_check.catalogue import Entry, crosscheck, instances
from proofs_check.models.model import Comparison
from proofs_check.records.errors import InputError
from proofs_check.report.values import Solution
from proofs_check.solution import formula, solve

Expected = Number | float | str

REFERENCE = Path(__file__).with_name("reference")
_DIGITS = 20
# An error bar must not be what makes two values agree.
_WIDEST_ERROR = Fraction(1, 10**7)


def _beside(solution: Solution, name: str, value: Expected, tolerance: Fraction | float) -> Iterator[Comparison]:
    found = solution.numbers.get(name, "missing")
    if isinstance(value, str) or isinstance(found, str):
        yield Comparison(f"{name}, which is {found},", 1, int(found == value))
    else:
        yield Comparison(name, found, Fraction(value) if isinstance(value, float) else value, tolerance)
        yield Comparison(f"the error of {name}", 0, bounded(found).error, max(tolerance, _WIDEST_ERROR))


def reported(
    solution: Solution, expected: Mapping[str, Expected], tolerance: Fraction | float = 0
) -> Iterator[Comparison]:
    """Each expected value beside the one in the solution, and then the solution's own comparisons."""
    for name, value in expected.items():
        yield from _beside(solution, name, value, tolerance)
    yield from solution.comparisons


def domain(name: str, place: str, inside: Mapping[str, Any], allowed: str, refused: str) -> Entry:
    """The formula takes each `allowed` change to these parameters, such as `a=1,b=2`, and no `refused` one."""

    def as_it_should(change: str, takes: bool) -> bool:
        try:
            formula(name).at({**inside, **dict(pair.split("=") for pair in change.split(","))}, 3)
        except InputError:
            return not takes
        return takes

    changes = [(change, takes) for text, takes in ((allowed, True), (refused, False)) for change in text.split()]
    cases = [{"change": change, "takes": takes} for change, takes in changes]
    statement = f"`{name}` is evaluated just where the model's assumptions hold"
    return instances(
        f"domain-{name.replace('.', '-').replace('_', '-')}", place, statement, as_it_should, lambda: cases
    )


def as_in_reference(model: str, place: str, rows: Iterable[int], **precision: Any) -> Entry:
    def compare(row: int) -> Iterator[Comparison]:
        case: dict[str, Any] = json.loads((REFERENCE / f"{model}.json").read_text(encoding="utf-8"))[row]
        expected = {name: Fraction(text) for name, text in case["values"].items()}
        solution = solve(model, case["params"], _DIGITS)
        yield Comparison("whether it was cross-checked", 1, int(bool(solution.comparisons)))
        for name, value in expected.items():
            yield from _beside(solution, name, value, Fraction(case.get("tolerance", {}).get(name, "1e-30")))
        yield from solution.comparisons

    statement = f"`solve {model}` gives the values that another program found"
    cases = [{"row": row} for row in rows]
    return crosscheck(f"solve-{model}", place, statement, compare, cases, method="reference values", **precision)
