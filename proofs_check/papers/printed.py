"""Ties a formula in a paper's claims file to the one derived from the model's primitives."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from proofs_check.catalogue import Entry
from proofs_check.claims_file import read_claims_file
from proofs_check.records.claim import Claim
from proofs_check.records.verdict import Finding, Source, Verdict
from symbolic.algebra.rational import is_zero
from symbolic.expand import expand_expression
from symbolic.scope import Scope
from symbolic.tree import Expr


@cache
def _scopes(file: Path) -> list[Scope]:
    return [item.scope for item in read_claims_file(file) if isinstance(item, Claim)]


def defined(file: Path, name: str) -> Expr:
    """The formula that a claims file defines under this name."""
    scope = next(scope for scope in _scopes(file) if name in scope.definitions)
    return expand_expression(scope.definitions[name].body, scope)


def same_as_derived(id: str, place: str, what: str, file: Path, name: str, derive: Callable[[], Any]) -> Entry:
    """Sets the definition of `name` in the claims file beside the SymPy expression that `derive` gives."""
    method = "exact comparison of rational functions"

    def run(seed: int) -> Finding:
        from symbolic.algebra.sympy_bridge import from_sympy

        if is_zero(defined(file, name) - from_sympy(derive())):
            return Finding(Verdict.PROVED, method, trusts=("FLINT", "SymPy"))
        return Finding(Verdict.MISMATCH, method, f"{name} in {file.name} is not the derived formula")

    return Entry(Source(id, f"{what} is the one derived from the primitives", place=place, covers="step"), run)
