"""Checks that need no algebra, and so reach definitions and formulas whose meaning is not known."""

from __future__ import annotations

from collections.abc import Sequence

from proofs_check.scanner.checks import arguments, brackets, indices, parallels, patterns, shapes, symbols
from proofs_check.scanner.checks.remark import Remark
from proofs_check.scanner.reading.notation import Notation
from proofs_check.scanner.reading.statements import Statement


def remarks(statements: Sequence[Statement], notation: Notation) -> list[Remark]:
    checks = (brackets, indices, symbols, parallels, patterns, shapes, arguments)
    return [remark for check in checks for remark in check.remarks(statements, notation)]
