"""A claims file to carry on from: each step with the declarations and assumptions that the scan inferred."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from proofs_check.claims_file import read_claims, standalone
from proofs_check.records.claim import Claim
from proofs_check.records.verdict import Source
from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.display import printable
from proofs_check.scanner.judging import assumptions
from proofs_check.scanner.judging.facts import BEYOND_REACH, prepared
from proofs_check.scanner.judging.judgement import Judgement
from proofs_check.scanner.outcome import Outcome
from proofs_check.scanner.reading.links import Link
from proofs_check.scanner.reading.situations import Role, Situation
from proofs_check.scanner.status import Status
from proofs_check.scanner.steps import Step
from symbolic import tree as t
from symbolic.scope import Scope
from symbolic.tree import Compare, Expr, Node

_NAME = "step"
_RELATIONS: dict[str, t.Op] = {"=": "=", r"\equiv": "=", "<": "<", ">": ">", r"\le": "<=", r"\ge": ">="}
_PARAMETERS = "xyzwvu"
_HEADER = """\
% Drafted from {file} by `proofs-check scan`. Edit it, then run `proofs-check check` on it.
% Each section is one step. It assumes the equations that it rests on, and the hypotheses of its proposition.
% A step that needs context is commented out: add what it assumes, and remove the percent signs.
% After a line `paper FILE.tex`, \\eqref{{LABEL}} stands for a formula as it is typeset.
"""


class _Inexpressible(Exception):
    pass


def draft_text(file: str, judged: Iterable[tuple[Situation, Outcome, Step]]) -> str:
    """A result's steps stand together, those of a proof in an appendix too."""
    groups: dict[tuple[str, int, int], list[str]] = {}
    run = 0
    for n, (situation, found, step) in enumerate(judged, 1):
        run += bool(situation.result)
        if step.status not in (Status.NOT_A_CLAIM, Status.NOT_READ):
            title = _title(situation)
            key = (title, situation.result, 0 if situation.result else run)
            group = groups.setdefault(key, [f"% ---- {title} ----\n"] * bool(title))
            group.append("\n".join(_section(found, step, f"{_NAME}-{n}", title)) + "\n")
    header = _HEADER.format(file=" ".join(file.split()))
    return "\n".join([header, *(part for group in groups.values() for part in group)])


def _title(situation: Situation) -> str:
    title = " ".join(situation.title.replace("%", "").split()) if situation.result else ""
    return title if not title or " " in title else f"{title} (result {situation.result})"


def _section(found: Outcome, step: Step, name: str, title: str) -> Iterator[str]:
    place = " ".join(step.where.replace("%", "").split())
    if found.claim is None:
        yield f"% {place} ({step.status}) is beyond the notation of claims files: {step.transcript}"
        return
    text = found.claim.replace(f"claim {_NAME}:", f"claim {name}:")
    lines = [f"section {name}, {step.status}", *[f"result {title}"] * bool(title), f"place {place}", *text.splitlines()]
    yield from (f"% {line}" if step.status == Status.NEEDS_CONTEXT else line for line in lines)
    yield from (f"% It holds as {repair}" for repair in step.repairs)


def claim_text(judgement: Judgement, links: Sequence[Link]) -> str | None:
    """Only if it reads back as a claim."""
    reading, support = judgement.reading, judgement.support
    if reading.left is None or reading.right is None or judgement.link.unknown:
        return None
    try:
        sides = [_side(side, reading.moves) for side in (reading.left, reading.right)]
        assumed: list[t.Statement] = [
            Compare(_plain(fact.left), _RELATIONS.get(fact.link.relation, "="), _plain(fact.right))
            for fact in support.premises
        ]
        assumed += map(_plain, assumptions.conditions(reading, support))
        statement = Compare(sides[0], _RELATIONS[judgement.link.relation], sides[1])
        held = frozenset().union(*map(t.free_variables, (statement, *assumed)))
        assumed += [each for each in _hypotheses(judgement.link, links) if t.free_variables(each) & held]
        text = standalone(Claim(Source(_NAME, ""), statement, Scope(tuple(dict.fromkeys(assumed)))))
    except (_Inexpressible, KeyError, *BEYOND_REACH):
        return None
    return text if isinstance(read_claims(text)[0], Claim) else None


def _hypotheses(step: Link, links: Sequence[Link]) -> Iterator[t.Statement]:
    """Those of the result that the step states or proves."""
    for link in links:
        reading = link.readings[0]
        is_own = link.situation.role == Role.HYPOTHESIS and link.situation.result == step.situation.result
        if is_own and link is not step and not link.unknown and reading.left and reading.right:
            with suppress(_Inexpressible, KeyError):
                yield Compare(_plain(reading.left), _RELATIONS[link.relation], _plain(reading.right))


def _side(written: Expr, moves: Any) -> Expr:
    try:
        return _plain(written)
    except _Inexpressible:
        return _plain(prepared(written, moves))


def _plain(expr: t.N) -> t.N:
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
