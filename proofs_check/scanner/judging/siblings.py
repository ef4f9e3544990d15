"""A formula against its sibling: a theorem and its proof's last line, a restatement, and the sides around one.

They are compared sign by sign, so this reaches formulas whose meaning is not known.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import lru_cache

from proofs_check.manuscript.chains import EQUALITIES
from proofs_check.scanner.judging.judgement import AGREES, Judgement
from proofs_check.scanner.reading.links import Link
from proofs_check.scanner.reading.situations import Role
from proofs_check.scanner.status import Status
from symbolic.latex.vocabulary import ACCENTS

MAX_SIGNS, MAX_CHANGED, CLOSING_DISPLAYS = 400, 7, 2
_SIGN = re.compile(r"\\[A-Za-z]+|\\.|[^\s{}]")
_SILENT = (r"\cdot", r"\mathrm", r"\operatorname", r"\text")
_ALIKE = {"[": "(", "]": ")", r"\{": "(", r"\}": ")", r"\mid": "|", r"\log": r"\ln", r"\top": "T"}
_OPEN = (Status.NEEDS_CONTEXT, Status.NOT_A_CLAIM)

Signs = tuple[str, ...]
Difference = tuple[Signs, Signs, Signs, Signs]


@lru_cache(maxsize=1 << 12)
def _signs(latex: str) -> Signs:
    return tuple(_ALIKE.get(sign, sign) for sign in _SIGN.findall(latex) if sign not in _SILENT)


def _differences(first: str, second: str, context: int = 2) -> list[Difference]:
    """What stands before each change, the two versions, and what stands after."""
    a, b = _signs(first), _signs(second)
    blocks = SequenceMatcher(None, a, b, autojunk=False).get_opcodes() if len(a) + len(b) <= MAX_SIGNS else []
    return [
        (a[max(i - context, 0) : i], a[i:j], b[k:m], a[j : j + context])
        for kind, i, j, k, m in blocks
        if kind != "equal"
    ]


def _is_arithmetic(change: Difference) -> bool:
    """Whether it touches only signs, numbers and powers, and so cannot be a change of notation."""
    before, old, new, _ = change
    touched = (*old, *new)
    is_index = (
        before[-1:] in (("_",), ("(",), (",",), ("=",)) and all(map(str.isdigit, touched)) or before[-2:-1] == ("_",)
    )
    is_idle = "".join(touched) in ("1", "^1", "+") and before[-1:] in ((), ("(",))
    return len(touched) <= 4 and not (is_index or is_idle) and all(s in "+-^" or s.isdigit() for s in touched)


def _is_small(changes: Sequence[Difference], length: int) -> bool:
    touched = [sign for _, old, new, _ in changes for sign in (*old, *new)]
    is_grouping = set(touched) <= set("()") or sorted(s for c in changes for s in c[1]) == sorted(
        s for c in changes for s in c[2]
    )
    return 0 < len(changes) <= 2 and len(touched) <= min(MAX_CHANGED, length // 2) and not is_grouping


def _disagreement(judged: Judgement, sibling: Link, message: str, sure: bool = True) -> Judgement:
    status = Status.SUSPECT if sure else judged.status
    return Judgement(judged.link, status, judged.reading, message, hunch=not sure, sibling=sibling)


def revisions(links: Sequence[Link], judged: Mapping[int, Judgement]) -> Iterator[Judgement]:
    """A link that has no judgement here is taken to be open."""

    def of(link: Link) -> Judgement:
        return judged.get(link.number) or Judgement(link, Status.NEEDS_CONTEXT, link.readings[0])

    shown = [of(link) for link in links if not link.aside and link.relation in (*EQUALITIES, r"\sim")]
    yield from _restated([each for each in shown if not each.link.rank])
    yield from _mutated(shown)
    proofs = defaultdict[int, list[Judgement]](list)
    for each in shown:
        proofs[each.link.situation.result] += [each] * (each.link.situation.role == Role.PROOF)
    for each in shown:
        if each.link.situation.role == Role.CONCLUSION and each.status in _OPEN:
            yield from _against_proof(each, proofs[each.link.situation.result], links)


def _against_proof(stated: Judgement, proof: Sequence[Judgement], links: Sequence[Link]) -> Iterator[Judgement]:
    link = stated.link
    lines = [line for line in proof if _signs(line.link.written_head) == _signs(link.written_head)]
    lines = [line for line in lines if (line.link.relation == r"\sim") == (link.relation == r"\sim")]
    if stated.message == AGREES or any(_signs(line.link.written[1]) == _signs(link.written[1]) for line in lines):
        return
    ends = [a for a, b in zip(lines, [*lines[1:], None], strict=False) if not b or b.link.position != a.link.position]
    closing = sorted({line.link.display for line in proof})[-CLOSING_DISPLAYS:]
    for line in (
        line
        for line in ends[-1:]
        if line.link.display in closing and line.link.display != proof[0].link.display or len(closing) == 1
    ):
        changes = _differences(link.written[1], line.link.written[1])
        is_open = line.status != Status.SUSPECT and not _abbreviates(link, line.link, links)
        if is_open and _is_small(changes, len(_signs(link.written[1]))):
            yield _disagreement(stated, line.link, "this statement differs from the line at which its proof arrives")


def _abbreviates(stated: Link, proved: Link, links: Sequence[Link]) -> bool:
    """Whether only one of them holds a symbol that the theorem or its proof defines."""
    own = (link for link in links if link.situation.result == stated.situation.result and link.relation in EQUALITIES)
    names = {" ".join(("", *_signs(link.written[0]), "")) for link in own if not link.rank}
    first, second = (" ".join(("", *_signs(link.written[1]), "")) for link in (stated, proved))
    return any((name in first) != (name in second) for name in names)


def _restated(shown: Sequence[Judgement]) -> Iterator[Judgement]:
    """A long formula that is given again with one sign, number or power changed."""
    earlier = defaultdict[Signs, list[Link]](list)
    for each in shown:
        link, key = each.link, (*_signs(each.link.written[0]), each.link.relation)
        if len(_signs(link.written[1])) < 16:
            continue
        versions = earlier[key][-4:]
        if each.status in _OPEN and not any(_signs(other.written[1]) == _signs(link.written[1]) for other in versions):
            for other in versions:
                changes = _differences(link.written[1], other.written[1])
                if len(changes) == 1 and _is_arithmetic(changes[0]) and other.qualifier == link.qualifier:
                    is_cited = not set(other.labels).isdisjoint(link.cue.cited)
                    is_sure = is_cited and other.situation.passage == link.situation.passage
                    yield _disagreement(each, other, "this differs in one place from the same formula above", is_sure)
                    break
        earlier[key].append(link)


def _mutated(shown: Sequence[Judgement]) -> Iterator[Judgement]:
    """A part that the sides before and after this one share, and that it has otherwise."""
    for first, second in zip(shown, shown[1:], strict=False):
        is_chain = second.link.rank and second.link.number == first.link.number + 1
        if not is_chain or first.status != Status.NEEDS_CONTEXT or second.status != Status.NEEDS_CONTEXT:
            continue
        before, side, after = *first.link.written, second.link.written[1]
        ratios = [SequenceMatcher(None, _signs(side), _signs(other)).quick_ratio() for other in (before, after)]
        if min(ratios) < 0.7:
            continue
        shared = set(_differences(side, before, 4)) & set(_differences(side, after, 4))
        for lead, old, new, tail in sorted(shared):
            is_mark = all(sign in ACCENTS or sign in "+-^" or sign.isdigit() for sign in (*old, *new))
            if len(old) + len(new) <= 3 and len(lead) + len(tail) >= 6 and is_mark:
                said = (
                    f"`{' '.join((*lead[-2:], *old, *tail[:1]))}` is written otherwise both before and after this step"
                )
                # One step may bring in a term that the next removes.
                yield replace(_disagreement(first, second.link, said, bool(old and new)), sibling=None)
                break
