"""A judgement in the paper's notation."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from proofs_check.scanner.algebra.display import shown
from proofs_check.scanner.judging import assumptions
from proofs_check.scanner.judging.facts import BEYOND_REACH, Fact
from proofs_check.scanner.judging.judgement import Judgement
from proofs_check.scanner.judging.slips import Slip
from proofs_check.scanner.outcome import Outcome
from proofs_check.scanner.reading.cues import Stance
from proofs_check.scanner.reading.links import Link
from proofs_check.scanner.status import Status
from symbolic import tree as t
from symbolic.algebra.edits import Edit
from symbolic.tree import Compare, Expr

# The eye finds the difference between two formulas up to this many characters.
SHORT = 80


def outcome(judgement: Judgement) -> Outcome:
    link, reading = judgement.link, judgement.reading
    read_as = "" if link.fault else _statement(reading.left, link.relation, reading.right)
    uses = tuple((premise.link.number, _how(premise)) for premise in judgement.support.premises)
    found = Outcome(link.number, judgement.status, read_as, judgement.message, uses, hunch=judgement.hunch)
    if judgement.status == Status.CONFIRMED or judgement.slip:
        try:
            found = replace(found, assumes=tuple(assumptions.in_words(reading, judgement.support)))
        except BEYOND_REACH:
            return Outcome(link.number, Status.NEEDS_CONTEXT, read_as, "too large")
    if judgement.sibling:
        repair = f"{link.written[0]} {link.relation} {judgement.sibling.written[1]}"
        return replace(found, uses=((judgement.sibling.number, ""),), repairs=(repair,))
    found = replace(found, counterexample=judgement.counterexample)
    return _with_repair(found, judgement, judgement.slip) if judgement.slip else found


def _with_repair(found: Outcome, judgement: Judgement, slip: Slip) -> Outcome:
    link, edit, relation = judgement.link, slip.edit, slip.fact.link.relation
    basis = "from the equations before it" if slip.support.premises else "as an identity"
    starts = (node.span.start for node in t.walk(edit.old) if node.span)
    root = Compare(judgement.reading.left, "=", judgement.reading.right)  # type: ignore[arg-type]
    versions: list[Any] = [replace(edit, new=_marked(part)).applied(root) for part in (edit.old, edit.new) if edit.path]
    message = judgement.message or f"this step holds {basis} only after one edit ({edit.kind})"
    return replace(
        found,
        message=message + _pointer(root, edit) * (len(found.read_as) > SHORT),
        repairs=(_statement(slip.written[0], relation, slip.written[1]),),
        marked=tuple(_statement(version.left, relation, version.right) for version in versions),
        offset=next((start for start in starts if link.span.start <= start <= link.span.end), None),
    )


def _pointer(root: Compare, edit: Edit) -> str:
    """The least part around the edit by which it can be found in a long step."""
    part: t.Node = root
    texts: list[tuple[str, str]] = []
    for depth, at in enumerate(edit.path, 1):
        part = part.children[at]
        texts.insert(0, (shown(part), shown(replace(edit, path=edit.path[depth:]).applied(part))))
    whole = _statement(root.left, "=", root.right).replace("- ", "-")
    short = [pair for pair in texts if max(map(len, pair)) <= SHORT]
    unique = [pair for pair in short if whole.count(pair[0].replace("- ", "-")) == 1]
    return "".join(f": `{new}` in place of `{old}`" for old, new in (unique or short[::-1])[:1])


def _marked(part: t.Node) -> Expr:
    text = shown(part)
    return t.Var(rf"\mark{{\left({text}\right)}}" if isinstance(part, t.Add | t.Neg) else rf"\mark{{{text}}}")


def _statement(left: Expr | None, relation: str, right: Expr | None) -> str:
    sides = ["" if side is None else shown(side) for side in (left, right)]
    return f"{sides[0]} {relation} {sides[1]}".strip()


def _how(premise: Fact) -> str:
    link: Link = premise.link
    is_open = link.cue.stance == Stance.DERIVED and not (premise.derived or link.aside or link.explains)
    notes = [premise.how, "an approximation" * (link.relation == r"\approx"), link.qualifier, "not checked" * is_open]
    return ", ".join(filter(None, notes))
