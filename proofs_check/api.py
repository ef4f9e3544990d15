"""The Python interface. Its keyword options are the fields of `Options`."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from numeric.value import NotConverged
from proofs_check import solution
from proofs_check.claims_file import read_single
from proofs_check.errors import InputError
from proofs_check.options import Options
from proofs_check.result import Report, Result
from proofs_check.run import run
from proofs_check.solution import DEFAULT_DIGITS, Solution, formula
from proofs_check.targets import collect
from proofs_check.verdict import Verdict

__all__ = ["InputError", "NotConverged", "Report", "Result", "Verdict", "check", "formula", "prove", "solve"]


def prove(statement: str, assume: str | Iterable[str] = (), **options: Any) -> Result:
    """Checks one statement. An assumption may also be any other line of a claims file, such as `integer n`."""
    assumptions = [assume] if isinstance(assume, str) else list(assume)
    return run([read_single(statement, assumptions)], Options(**options))[0]


def check(*targets: str | Path, **options: Any) -> Report:
    """Checks claims files, folders of them, or bundled papers by name; with no target, all the papers."""
    settings = Options(**options)
    return run(collect(targets, settings.jobs), settings)


def solve(model: str, /, digits: int = DEFAULT_DIGITS, **params: Any) -> Solution:
    """The model's closed form beside its independent solver. A float means the decimal that it prints as."""
    return solution.solve(model, params, digits)
