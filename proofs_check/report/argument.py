"""An argument as sentences, each of which ends in a displayed formula."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from proofs_check.report.document import Math, Sentence
from proofs_check.report.line_breaking import LINE, broken, width

if TYPE_CHECKING:
    from proofs_check.records.result import ArgumentStep

_JOINT = re.compile(r" (?=(?:\\implies|\\iff|\\text\{ (?:and|or|for all) \}|\\le|\\ge|<|>) )")


def sentences(steps: Sequence[ArgumentStep]) -> tuple[Sentence, ...]:
    return tuple(
        Sentence(tuple(Math(part) if n % 2 else part for n, part in enumerate(step.text.split("$"))), Math(step.latex))
        for step in steps
    )


def proof_source(argument: Sequence[Sentence]) -> Iterator[str]:
    """For a document that loads amsmath, amssymb and amsthm."""
    if argument:
        yield r"\begin{proof}"
        for opening, formula in argument:
            yield "".join(f"${piece}$" if isinstance(piece, Math) else piece for piece in opening)
            yield from display(formula)
        yield r"\end{proof}"


def display(formula: str) -> list[str]:
    lines = [formula] if r"\begin" in formula else [line for clause in _clauses(formula) for line in broken(clause)]
    if len(lines) == 1:
        return [rf"\[ {formula}. \]"]
    return [r"\begin{multline*}", *(rf"  {line} \\" for line in lines[:-1]), f"  {lines[-1]}.", r"\end{multline*}"]


def _clauses(formula: str) -> list[str]:
    """Broken before a relation or a connective wherever the line would otherwise be too long."""
    lines: list[str] = []
    for part in _JOINT.split(formula):
        last = lines[-1] if lines else ""
        is_open = last.count("{") != last.count("}") or last.count(r"\left") != last.count(r"\right")
        is_ending = width(part) < LINE / 8 and not part.startswith(r"\text")
        if lines and (is_open or is_ending or width(f"{last} {part}") <= LINE):
            lines[-1] += f" {part}"
        else:
            lines.append(part)
    return lines
