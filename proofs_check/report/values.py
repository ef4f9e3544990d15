"""Computed values, and what a report on them says."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from numeric.value import Number, bounded, decimal_text, right_digits
from proofs_check.models.model import Comparison, SolvedModel, Values
from proofs_check.records.verdict import Verdict
from proofs_check.report.as_text import table
from proofs_check.report.claims import SCHEMA
from proofs_check.report.document import Card, Code, Document, Row, Tone
from proofs_check.report.reportable import Reportable

_COMPARED_DIGITS = 20


@dataclass(frozen=True, repr=False)
class Evaluation(Reportable):
    """`numbers` are exact, or carry their error. `values` are their decimals, in which every digit is right.

    `printed` sets each beside the value of the printed formula in mpmath, where mpmath settles on one.
    """

    name: str
    numbers: Values
    digits: int
    printed: tuple[Comparison, ...] = field(default=(), kw_only=True)

    @property
    def comparisons(self) -> tuple[Comparison, ...]:
        return self.printed

    @property
    def method(self) -> str:
        return "mpmath, on the printed formula"

    @property
    def verdict(self) -> Verdict:
        if not self.comparisons:
            return Verdict.UNDECIDED
        return Verdict.SUPPORTED if all(pair.agrees for pair in self.comparisons) else Verdict.MISMATCH

    @property
    def mpmath(self) -> dict[str, Any]:
        """The numbers as `mpmath.mpf`, each with all the digits asked for, whatever mpmath's own precision is."""
        import mpmath

        near = {name: bounded(n).value for name, n in self.numbers.items() if not isinstance(n, str)}
        found = {name: mpmath.fdiv(*x.as_integer_ratio(), dps=self.digits + 5) for name, x in near.items()}
        return found | {name: mpmath.inf for name, n in self.numbers.items() if n == "inf"}

    @property
    def values(self) -> dict[str, str]:
        return {name: n if isinstance(n, str) else decimal_text(n, self.digits) for name, n in self.numbers.items()}

    @property
    def errors(self) -> dict[str, str]:
        """For each value with fewer digits than were asked for, its error bound or estimate."""
        short = {name: n for name, n in self.numbers.items() if not isinstance(n, str)}
        return {name: _error_text(n) for name, n in short.items() if right_digits(n, self.digits) < self.digits}

    def __getitem__(self, name: str) -> Number | str:
        return self.numbers[name]

    def document(self) -> Document:
        return _document(self)

    def data(self) -> dict[str, Any]:
        return _data(self)

    def lines(self) -> Iterable[str]:
        return _lines(self)


def _error_text(number: Number) -> str:
    near = bounded(number)
    return f"{'error at most' if near.certified else 'estimated error'} {decimal_text(near.error * 11 / 10, 2)}"


@dataclass(frozen=True, repr=False)
class Solution(Evaluation):
    outcome: SolvedModel

    @property
    def comparisons(self) -> tuple[Comparison, ...]:
        return self.outcome.comparisons

    @property
    def method(self) -> str:
        return self.outcome.method


def _shown(evaluation: Evaluation) -> list[tuple[str, str]]:
    errors = evaluation.errors
    return [(name, f"{text}  ({errors[name]})" if name in errors else text) for name, text in evaluation.values.items()]


def _comparisons(evaluation: Evaluation, digits: int) -> list[dict[str, Any]]:
    return [
        {
            "name": pair.name,
            "closed_form": decimal_text(pair.closed_form, digits),
            "solver": decimal_text(pair.solver, digits),
            "gap": decimal_text(pair.gap, 2),
            "allowed": decimal_text(pair.allowed, 2),
            "agrees": pair.agrees,
        }
        for pair in evaluation.comparisons
    ]


def _notes(evaluation: Evaluation) -> tuple[str, ...]:
    return evaluation.outcome.notes if isinstance(evaluation, Solution) else ()


def _shows_crosscheck(evaluation: Evaluation) -> bool:
    """A formula's value is printed alone, unless something is wrong with it."""
    return isinstance(evaluation, Solution) or evaluation.verdict is Verdict.MISMATCH


def _data(evaluation: Evaluation) -> dict[str, Any]:
    return {
        "schema": SCHEMA,
        "name": evaluation.name,
        "values": evaluation.values,
        "errors": evaluation.errors,
        "notes": _notes(evaluation),
        "crosscheck": {
            "verdict": evaluation.verdict,
            "method": evaluation.method,
            "comparisons": _comparisons(evaluation, evaluation.digits),
        },
    }


def _lines(evaluation: Evaluation) -> Iterator[str]:
    shown = _shown(evaluation)
    if not _shows_crosscheck(evaluation):
        yield from [shown[0][1]] if len(shown) == 1 else table(shown)
        return
    yield from table(shown)
    yield from ("", *_notes(evaluation)) if _notes(evaluation) else ()
    yield from ("", f"cross-check: {evaluation.verdict}, by {evaluation.method}")
    pairs = _comparisons(evaluation, min(evaluation.digits, _COMPARED_DIGITS))
    rows = [(*list(pair.values())[:-1], "" if pair["agrees"] else "MISMATCH") for pair in pairs]
    yield from table([("", "closed form", "solver", "gap", "allowed", ""), *rows], "  ") if rows else ()


def _document(evaluation: Evaluation) -> Document:
    rows = [Row(name, (Code(text),)) for name, text in _shown(evaluation)]
    status = "evaluated"
    if _shows_crosscheck(evaluation):
        status = evaluation.verdict
        rows += [Row("note", (note,)) for note in _notes(evaluation)]
        rows.append(Row("cross-check", (evaluation.method,)))
        for pair in _comparisons(evaluation, min(evaluation.digits, _COMPARED_DIGITS)):
            rows.append(Row("solver", (Code("{name} = {solver}".format(**pair)), "; gap {gap}".format(**pair))))
    tone: Tone = "bad" if status == "mismatch" else "neutral"
    card = Card(status, tone, evaluation.name, "", evaluation.name, "", (), tuple(rows))
    return Document(evaluation.name, f"Values to {evaluation.digits} digits", (card,), (), seed=0)
