"""Judgements in the paper's notation, at the user's own files and lines."""

from __future__ import annotations

from proofs_check.manuscript.sources import Sources
from proofs_check.scanner.algebra.display import shown
from proofs_check.scanner.judging.deduction import Support
from proofs_check.scanner.judging.facts import Fact
from proofs_check.scanner.judging.judge import Judgement
from proofs_check.scanner.steps import Step
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.tree import Expr


def step(judgement: Judgement, sources: Sources) -> Step:
    link, reading, slip = judgement.link, judgement.reading, judgement.slip
    start, end = sources.extent(link.span.start, link.span.end + 1), sources.place(link.span.end)
    end_line = end.line if end.file == start.file else start.line
    message, repairs, slip_line = judgement.message, tuple[str, ...](), None
    if slip:
        basis = "from the equations before it" if slip.support.premises else "as an identity"
        message = f"this step holds {basis} only after one edit ({slip.edit.kind})"
        repairs = (_statement(slip.written[0], slip.fact.link.relation, slip.written[1]),)
        spans = [
            node.span
            for node in t.walk(slip.edit.old)
            if node.span and link.span.start <= node.span.start <= link.span.end
        ]
        slip_line = min(sources.place(spans[0].start).line, end_line) if spans else None
    return Step(
        start.file,
        start.line,
        end_line,
        judgement.status,
        "" if link.fault else _statement(reading.left, link.relation, reading.right),
        tuple(_use(premise, sources) for premise in judgement.support.premises),
        repairs,
        _conditions(judgement.support),
        message,
        slip_line or None,
        link.transcript,
        start.page,
        start.box,
        start.part,
    )


def _statement(left: Expr | None, relation: str, right: Expr | None) -> str:
    sides = ["" if side is None else shown(side) for side in (left, right)]
    return f"{sides[0]} {relation} {sides[1]}".strip()


def _use(premise: Fact, sources: Sources) -> str:
    label = "".join(f" ({label})" for label in premise.link.labels[-1:])
    return f"{sources.place(premise.link.span.start)}{label}{', ' * bool(premise.how)}{premise.how}"


def _conditions(support: Support) -> tuple[str, ...]:
    positive = [f"{shown(part)} > 0" for part in support.positive if t.free_variables(part)]
    factors = [factor for part in support.nonzero for factor, _ in rational.factors(part)[1]]
    nonzero = [rf"{shown(factor)} \ne 0" for factor in factors if factor not in support.positive]
    return tuple(dict.fromkeys(positive + nonzero))
