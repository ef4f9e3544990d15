"""Checks that need no algebra, and so reach definitions and formulas whose meaning is not known."""

from __future__ import annotations

from collections.abc import Sequence

from proofs_check.scanner.checks import arguments, brackets, indices, parallels, patterns, shapes, symbols
from proofs_check.scanner.checks.remark import Remark
from proofs_check.scanner.reading.notation import Notation
from proofs_check.scanner.reading.statements import Statement


def remarks(statements: Sequence[Statement], notation: Notation) -> list[Remark]:
    """A formula that the words call wrong may be so in any way but its brackets."""
    meant = [each for each in statements if not each.cue.disowned]
    checks = (indices, symbols, parallels, patterns, shapes, arguments)
    return [*brackets.remarks(statements, notation), *(r for check in checks for r in check.remarks(meant, notation))]
