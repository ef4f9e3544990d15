"""An `independent` line under which the claim is proved as it stands."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from proofs_check.claims_file.laws import independence_line
from proofs_check.engine.referee import judge
from proofs_check.provers.base import NORMAL
from proofs_check.records.result import Repair
from proofs_check.records.verdict import Verdict
from proofs_check.repair.checker import RepairChecker
from symbolic import tree as t
from symbolic.expand import expander_for
from symbolic.expand.context import Context
from symbolic.laws.independence import ancestors, by_name, holds_in
from symbolic.scope import Independence

_MAX_LINES = 6


def missing_independence(checker: RepairChecker, earlier: tuple[Repair, ...]) -> Iterator[Repair]:
    claim = checker.claim
    expander = expander_for(claim.scope)
    variables = {var for var in t.variables_of(expander(claim.statement)) if var.kind == "random"}
    moments = expander.moments
    parents = moments.space(Context()).independences.parents
    used = by_name(ancestors(variables | moments.met, parents) - moments.forecasts.keys())
    shared = tuple(var for var in used if any(var in parents.get(other, ()) for other in used))
    rest = tuple(var for var in used if var not in shared)
    lines = [
        *(Independence(pair, shared) for pair in combinations(rest, 2) if len(rest) < 4),
        Independence(rest, shared),
    ]
    lines = [line for line in dict.fromkeys(lines[::-1]) if len(line.members) > 1 and holds_in(line, parents)]
    for line in lines[:_MAX_LINES]:
        if line not in claim.scope.independences and checker.has_time():
            scope = replace(claim.scope, independences=(*claim.scope.independences, line))
            if judge(replace(claim, scope=scope), checker.seconds / 3, checker.seed, NORMAL).verdict is Verdict.PROVED:
                yield Repair(independence_line(line), Verdict.PROVED, "a missing `independent` line", kind="assumption")
                return
