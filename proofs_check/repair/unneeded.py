"""The assumptions that a proved claim can do without, all at once."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import replace

from proofs_check.engine.referee import judge
from proofs_check.provers.base import NORMAL
from proofs_check.records.claim import Claim
from proofs_check.records.result import Ruling
from proofs_check.records.verdict import Verdict
from symbolic import tree as t
from symbolic.latex.printer import latex


def with_unneeded(claim: Claim, proved: Ruling, seconds: float, seed: int) -> Iterator[Ruling]:
    """Drops one link after another for as long as the proof survives."""
    deadline = time.monotonic() + seconds
    parts = [part for assumption in claim.scope.assumptions for part in t.conjuncts(assumption)]
    kept = list(dict.fromkeys(link for part in parts for link in getattr(part, "links", [part])))
    proved = replace(proved, unneeded=())
    yield proved
    for remaining, assumption in zip(range(len(kept), 0, -1), kept[::-1], strict=True):
        fewer = [other for other in kept if other != assumption]
        weaker = replace(claim, scope=replace(claim.scope, assumptions=tuple(fewer)))
        if judge(weaker, (deadline - time.monotonic()) / min(remaining, 3), seed, NORMAL).verdict is Verdict.PROVED:
            kept = fewer
            proved = replace(proved, unneeded=(latex(assumption), *(proved.unneeded or ())))
            yield proved
