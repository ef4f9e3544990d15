"""A claims file to carry on from: each step with the declarations and assumptions that the scan inferred."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from proofs_check.claims_file import read_claims, standalone
from proofs_check.records.claim import Claim
from proofs_check.records.verdict import Source
from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.display import printable
from proofs_check.scanner.judging.deduction import BEYOND_REACH
from proofs_check.scanner.judging.facts import prepared
from proofs_check.scanner.judging.judge import Judgement, Status
from proofs_check.scanner.steps import Step
from symbolic import tree as t
from symbolic.scope import Scope
from symbolic.tree import Compare, Expr, Node

_RELATIONS: dict[str, t.Op] = {"=": "=", r"\equiv": "=", "<": "<", ">": ">", r"\le": "<=", r"\ge": ">="}
_PARAMETERS = "xyzwvu"
_HEADER = """\
% Drafted from {file} by `proofs-check scan`. Edit it, then run `proofs-check check` on it.
% Each section is one step, with the earlier equations that it rests on as assumptions.
% A step that needs context is commented out: add what it assumes, and remove the percent signs.
% After a line `paper FILE.tex`, \\eqref{{LABEL}} stands for a formula as it is typeset.
"""


class _Inexpressible(Exception):
    pass


def draft_text(file: str, judged: Iterable[tuple[Judgement, Step]]) -> str:
    parts = [_HEADER.format(file=" ".join(file.split()))]
    for n, (judgement, step) in enumerate(judged, 1):
        if step.status not in (Status.NOT_A_CLAIM, Status.NOT_READ):
            parts.append("\n".join(_section(judgement, step, f"step-{n}")) + "\n")
    return "\n".join(parts)


def _section(judgement: Judgement, step: Step, name: str) -> Iterator[str]:
    place = " ".join(f"{step.file}:{step.line}".replace("%", "").split())
    text = _claim_text(judgement, name)
    if text is None:
        yield f"% {place} ({step.status}) is beyond the notation of claims files: {step.read_as}"
        return
    lines = [f"section {name}, {step.status}", f"place {place}", *text.splitlines()]
    yield from (f"% {line}" if step.status == Status.NEEDS_CONTEXT else line for line in lines)
    yield from (f"% It holds as {repair}" for repair in step.repairs)


def _claim_text(judgement: Judgement, name: str) -> str | None:
    """Only if it reads back as a claim."""
    reading, support = judgement.reading, judgement.support
    if reading.left is None or reading.right is None:
        return None
    try:
        sides = [_side(side, reading.moves) for side in (reading.left, reading.right)]
        assumed = [
            Compare(_plain(fact.left), _RELATIONS.get(fact.link.relation, "="), _plain(fact.right))
            for fact in support.premises
        ]
        assumed += [t.compare(_plain(part), ">") for part in support.positive if t.free_variables(part)]
        assumed += [t.compare(_plain(part), "!=") for part in support.nonzero]
        statement = Compare(sides[0], _RELATIONS[judgement.link.relation], sides[1])
        text = standalone(Claim(Source(name, ""), statement, Scope(tuple(dict.fromkeys(assumed)))))
    except (_Inexpressible, KeyError, *BEYOND_REACH):
        return None
    return text if isinstance(read_claims(text)[0], Claim) else None


def _side(written: Expr, moves: Any) -> Expr:
    try:
        return _plain(written)
    except _Inexpressible:
        return _plain(prepared(written, moves))


def _plain(expr: Expr) -> Expr:
    """With dated symbols as plain names, as a claims file has them."""
    for node in t.walk(expr):
        is_opaque = atoms.name_of(node).startswith((atoms.OPAQUE, atoms.MATRIX))
        if is_opaque or atoms.is_operator(node) or isinstance(node, t.Derivative | atoms.Binder):
            raise _Inexpressible

    def declared(node: Node) -> Node:
        if isinstance(node, t.Call):
            return t.Call(node.name, node.args, node.orders, tuple(_PARAMETERS[: len(node.args)]))
        return node

    if any(isinstance(node, t.Call) and len(node.args) > len(_PARAMETERS) for node in t.walk(expr)):
        raise _Inexpressible
    return t.rewrite(printable(expr), declared)
