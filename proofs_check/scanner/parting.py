"""Cuts a paper into parts that can be judged apart, and that take about equally long.

The parts do not depend on the number of workers, so neither do the results.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.reading.links import LOOKAHEAD, Link, Part
from proofs_check.scanner.reading.situations import Role
from symbolic import tree as t

# A unit of work is about a millisecond. A paper with less than `LEAST_SHARED` is done before a second worker starts.
LEAST_SHARED, WORK = 200, 700
CONTEXT = 100


def parts(links: Sequence[Link]) -> Iterator[Part]:
    sought: defaultdict[object, list[Link]] = defaultdict(list)
    for start, end in pairwise([0, *_cuts(links), len(links)] if links else ()):
        keys = {key for link in links[start:end] for key in _seeks(link)} if start else set()
        distant = {link for key in keys for link in sought[key][-(12 if isinstance(key, int) else 3) :]}
        before = sorted(distant.union(links[max(start - CONTEXT, 0) : start]), key=lambda link: link.number)
        yield Part(tuple(before), tuple(links[start:end]), tuple(links[end : end + LOOKAHEAD]))
        for link in links[start:end] if end < len(links) else ():
            for key in _offers(link):
                sought[key].append(link)


def _cuts(links: Sequence[Link]) -> Iterator[int]:
    """Where each later part starts. A paper of few sections may not be worth a cut anywhere else."""
    done = [0.0, *accumulate(map(_work, links))]
    count = 1 if done[-1] < LEAST_SHARED else 2 * math.ceil(done[-1] / (2 * WORK))
    share = done[-1] / count
    best: dict[int, tuple[float, int]] = {}
    for at, (last, first) in enumerate(pairwise(links), 1):
        n = round(done[at] / share)
        if 0 < n < count and first.display != last.display and (count > 2 or _breach(last, first) == 0):
            option = abs(done[at] / share - n) + _breach(last, first), at
            best[n] = min(option, best.get(n, option))
    return (at for _, at in best.values())


def _work(link: Link) -> float:
    size = sum(atoms.size(side) for side in (link.readings[0].left, link.readings[0].right) if side is not None)
    return 0.3 if link.aside else (1 + min(size, 50) / 3) * (1 if link.relation == "=" else 0.4)


def _breach(last: Link, first: Link) -> float:
    """How much of an argument a cut between these would break."""
    if first.situation.result and first.situation.result == last.situation.result:
        return 1.0
    return 0.0 if first.section != last.section else 0.3 if first.situation.passage != last.situation.passage else 0.5


def _offers(link: Link) -> Iterator[object]:
    """The keys under which a later part may look for it: its labels, what it defines, and its theorem."""
    yield from ((label,) for label in link.labels)
    if link.readings[0].left is not None and atoms.is_symbol(link.readings[0].left) and link.relation:
        yield atoms.name_of(link.readings[0].left)
    if link.situation.is_stated:
        yield link.situation.result


def _seeks(link: Link) -> Iterator[object]:
    yield from ((label,) for label in link.cue.cited)
    sides = [side for side in (link.readings[0].left, link.readings[0].right) if side is not None]
    yield from (atoms.name_of(node) for node in t.walk(*sides) if atoms.is_symbol(node) and not link.aside)
    if link.situation.role == Role.PROOF:
        yield link.situation.result
