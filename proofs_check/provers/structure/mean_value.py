"""Relates an unknown function's values at two arguments, by the mean value theorem and Taylor's theorem.

If f' > B between a and b, then (f(b) - f(a) - B(b - a))(b - a) > 0 unless a = b.
If f'' > B there, then f(b) - f(a) - f'(a)(b - a) > B(b - a)²/2 unless a = b.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations

from proofs_check.provers.base import Goal, Ladder, Proof, proof
from proofs_check.provers.structure.universal import applications, instances, still_needed
from symbolic import tree as t
from symbolic.algebra.rational import is_zero
from symbolic.domain import conditions
from symbolic.tree import Call, Expr, Op, Statement

MAX_CALLS = 12


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    universal = [fact for fact in goal.facts if isinstance(fact, t.ForAll)]
    ground = [fact for fact in goal.facts if not isinstance(fact, t.ForAll)]
    used = [call for call in applications(goal.target, *ground) if isinstance(call, Call)]
    calls = [call for call in used[:MAX_CALLS] if ladder.prove(ground, t.Defined(call))]
    calls += _corners(calls)
    slopes: list[Statement] = []
    curvature: list[Statement] = []
    for start, end in permutations(calls, 2):
        moved = [n for n, pair in enumerate(zip(start.args, end.args, strict=False)) if pair[0] != pair[1]]
        if (start.name, start.orders) == (end.name, end.orders) and len(moved) == 1:
            segment = _Segment(start, end, moved[0], ground, universal, ladder)
            slopes += segment.first_order() if calls.index(start) < calls.index(end) else ()
            curvature += segment.second_order()
    for name, learnt in (("the mean value theorem", slopes), ("Taylor's theorem", curvature and slopes + curvature)):
        if learnt:
            found = [s for fact in universal for s in instances(fact, [goal.target, *ground, *learnt])]
            if rest := ladder.prove([*ground, *learnt, *found, *still_needed(goal)], goal.target, ladder.effort):
                return proof(name, rest)
    return None


def _corners(calls: list[Call]) -> list[Call]:
    """Points by way of which a function of two arguments can be compared one argument at a time."""
    pairs = [(a, b) for a, b in permutations(calls, 2) if (a.name, a.orders) == (b.name, b.orders) and len(a.args) == 2]
    corners = dict.fromkeys(replace(a, args=(a.args[0], b.args[1])) for a, b in pairs)
    return [corner for corner in corners if corner not in calls][:4]


def _raised(call: Call, position: int, by: int) -> Call:
    return replace(call, orders=tuple(order + by * (n == position) for n, order in enumerate(call.orders)))


class _Segment:
    def __init__(
        self,
        start: Call,
        end: Call,
        position: int,
        facts: Sequence[Statement],
        universal: Sequence[t.ForAll],
        ladder: Ladder,
    ) -> None:
        self.start, self.end, self.position = start, end, position
        self.facts, self.universal, self.ladder = facts, universal, ladder
        self.step = end.args[position] - start.args[position]

    def first_order(self) -> Iterator[Statement]:
        rise = self.end - self.start
        for op, bound in self._bounds(1):
            yield t.Implies(t.compare(self.step, ">"), t.compare(rise, op, bound * self.step))
            yield t.Implies(t.compare(self.step, "<"), t.compare(rise, t.MIRRORED[op], bound * self.step))
            yield t.Implies(t.compare(self.step, "="), t.compare(rise, "="))

    def second_order(self) -> Iterator[Statement]:
        above_tangent = self.end - self.start - _raised(self.start, self.position, 1) * self.step
        for op, bound in self._bounds(2):
            yield t.Implies(t.compare(self.step, "!="), t.compare(above_tangent, op, bound * self.step**2 / 2))
            yield t.Implies(t.compare(self.step, "="), t.compare(self.end, "=", self.start))

    def _bounds(self, order: int) -> Iterator[tuple[Op, Expr]]:
        """Each (op, B) with `derivative op B` strictly between the two arguments."""
        if is_zero(self.step):
            return
        share = t.fresh(t.Var(r"\vartheta"), self.start, self.end, *self.facts, *self.universal)
        args = list(self.start.args)
        args[self.position] = (1 - share) * args[self.position] + share * self.end.args[self.position]
        inner = replace(_raised(self.start, self.position, order), args=tuple(args))
        between = [*self.facts, t.compare(share, ">"), t.compare(share, "<", 1)]
        for fact in (fact for fact in self.universal if _may_bound(fact, inner)):
            for instance in instances(fact, [t.compare(inner, "=")]):
                premises = []
                while isinstance(instance, t.Implies):
                    premises.append(instance.premise)
                    instance = instance.conclusion
                bounds = [bound for part in t.conjuncts(instance) if (bound := _bound_on(inner, part, share))]
                if bounds and all(self.ladder.prove(between, premise) for premise in premises):
                    yield from (b for b in bounds if self.ladder.prove(self.facts, t.all_of(conditions(b[1]))))


def _may_bound(fact: t.ForAll, wanted: Call) -> bool:
    """Whether it has that derivative in it, or is an identity that could be differentiated to have it."""
    own = [call for call in applications(fact.body) if isinstance(call, Call) and call.name == wanted.name]
    return any(call.orders == wanted.orders or getattr(fact.body, "op", "") == "=" for call in own)


def _bound_on(call: Call, statement: Statement, share: t.Var) -> tuple[Op, Expr] | None:
    if isinstance(statement, t.Compare) and statement.op != "!=":
        left, op, right = statement.left, statement.op, statement.right
        for side, relation, other in ((left, op, right), (right, t.MIRRORED[op], left)):
            if side == call and share not in t.free_variables(other):
                return relation, other
    return None
