r"""Settles `solve q_i as q_i^*: …`, one unknown for each index, where the others matter only through sums.

Given the value S of each sum, the conditions at one index are a line in plain unknowns. If that never has two
solutions, then q_i = f_i(S), and what remains is a line in S and the line's other unknowns: S = \sum_k g(f_k(S)).
Where the members are alike they must all choose alike, and one of them stands for all.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from proofs_check.choices.candidates import solutions
from proofs_check.choices.forms import Row, only_solution
from proofs_check.choices.preparation import prepared
from proofs_check.choices.region import BeyondReach, Region, holds_any
from proofs_check.choices.settling import settle
from proofs_check.choices.store import Settled
from proofs_check.provers.aggregates.family_facts import FamilyFacts, sure_totals
from proofs_check.provers.base import features
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.members import holds_member, indices, with_indices
from symbolic.domain import conditions, side_conditions
from symbolic.tree import FALSE, Compare, Expr, Indexed, Node, Statement, Var, compare

METHOD = "each member's choice given the aggregates"


@dataclass(frozen=True)
class Aggregate:
    """A sum over all members. `term` is in one member's unknowns, and `others` is the sum without that term."""

    term: Expr
    whole: Var
    others: Var


def settle_family(line: t.Solution, region: Region) -> Settled:
    """The values of a family are those at the index that its `VariedMember` has."""
    return _Family(line, region).settled()


class _Family:
    def __init__(self, line: t.Solution, region: Region) -> None:
        self.line, self.region, self._taken = line, region, [line, *region.facts]
        families = [var for var in line.variables if isinstance(var, t.VariedMember)]
        self.shared = [var for var in line.variables if var not in families]
        each = [s for s in line.conditions if isinstance(s, t.ForAll) and s.variables[0].kind == "integer"]
        ranges = {_bounds(s) for s in each}
        if len(ranges) != 1 or {len(indices(var.member)) for var in families} != {1}:
            raise BeyondReach("its families do not share one index")
        self.lower, self.upper = ranges.pop()
        self.index = self._fresh("k", "integer")
        self.own = {var: self._fresh(var.name, var.kind) for var in families}
        self.members = {with_indices(var.member, [self.index]): own for var, own in self.own.items()}
        self.inside = region.given(self._within(self.index))
        self.aggregates: dict[Expr, Aggregate] = {}
        self.single = [self._for_one(t.substitute(s.body, {s.variables[0]: self.index})) for s in each]
        self.joint = [self._in_aggregates(s, False) for s in line.conditions if s not in each]
        if any(isinstance(s, t.Optimal) for s in self.joint):
            raise BeyondReach("one of its choices is for no member")

    def _fresh(self, name: str, kind: t.Kind = "real") -> Var:
        self._taken.append(var := t.fresh(Var(name, kind), *self._taken))
        return var

    def _within(self, index: Expr) -> Statement:
        return t.And((Compare(self.lower, "<=", index), Compare(index, "<=", self.upper)))

    def _holds_unknown(self, node: Node) -> bool:
        return any(holds_member(node, member) for member in self.members)

    def _for_one(self, condition: Statement) -> Statement:
        if not isinstance(condition, t.Optimal):
            return self._in_aggregates(condition, True)
        by_name = {var.name: own for var, own in self.own.items()}
        if not all(var.name in by_name for var in condition.chosen):
            raise BeyondReach("every member chooses one and the same unknown")
        objective = self._in_aggregates(condition.objective, True)
        constraint = self._in_aggregates(condition.constraint, True)
        return t.Optimal(tuple(by_name[var.name] for var in condition.chosen), objective, constraint, condition.sense)

    def _in_aggregates(self, node: t.N, for_one: bool) -> t.N:
        if not self._holds_unknown(node):
            return node
        if for_one and isinstance(node, Indexed) and (key := with_indices(node, indices(node))) in self.members:
            return self.members[key]  # type: ignore[return-value]
        if isinstance(node, t.Sum) and (node.lower, node.upper) == (self.lower, self.upper):
            body, is_whole = node.body, True
            match body:
                case t.Cases(((test, term), (t.TRUE, t.ZERO))) if test == Compare(node.var, "!=", self.index):
                    body, is_whole = term, False
            if self.index not in t.free_variables(body):
                one = self._aggregate(t.substitute(body, {node.var: self.index}), is_whole and for_one)
                return one.whole if not for_one else one.others + one.term if is_whole else one.others  # type: ignore[return-value]
        if t.bound_variables(node) or not node.children or isinstance(node, Indexed):
            raise BeyondReach("the members affect one another otherwise than through sums")
        return node.map(lambda child: self._in_aggregates(child, for_one))

    def _aggregate(self, written: Expr, is_checked: bool) -> Aggregate:
        """A term `is_checked` if each member's own conditions are undefined wherever it is."""
        term = t.substitute(t.rewrite(written, _spelt_alike), self.members)
        if self._holds_unknown(term) or not (is_checked or all(map(self.inside.shows, conditions(term)))):
            raise BeyondReach("a term of one of its sums holds other members, or may be undefined")
        if term not in self.aggregates:
            self.aggregates[term] = Aggregate(term, self._fresh("S"), self._fresh("R"))
        return self.aggregates[term]

    def settled(self) -> Settled:
        is_alike = self.index not in t.variables_of(*self.single, *self.aggregates)
        if not (self.aggregates or self.shared or self.joint):
            alone = settle(self._line([*self.own.values()], self.single), self.inside)
            everywhere = (
                (t.ForAll((self.index,), self._within(self.index), s), exact)
                for value in alone.values
                for s, exact in side_conditions(value)
                if self.index in t.free_variables(s)
            )
            return self._result(alone, dict(zip(self.own.values(), alone.values, strict=True)), list(everywhere))
        rows = self._replies()
        return self._alike() if is_alike else self._unlike(rows)

    def _line(self, unknowns: Sequence[Var], given: Sequence[Statement]) -> t.Solution:
        return t.Solution(tuple(unknowns), tuple(given), 0, tuple(var.name for var in unknowns))

    def _signs(self) -> Iterator[Statement]:
        """The others' terms have the sign that the constraints give every term."""
        allowed = self.inside.given(*(s.constraint if isinstance(s, t.Optimal) else s for s in self.single))
        yield from (
            compare(one.others, ">=") for one in self.aggregates.values() if allowed.shows(compare(one.term, ">="))
        )

    def _replies(self) -> list[Row]:
        """One member's unknowns at given aggregates, of which there are never two sets."""
        sums = list(self.aggregates.values())
        ties = [Compare(one.others, "=", one.whole - one.term) for one in sums]
        line = self._line([*self.own.values(), *(one.others for one in sums)], [*self.single, *ties, *self._signs()])
        # A solution meets the joint conditions on the other unknowns alone.
        bounds = [s for joint in self.joint for s in t.conjuncts(joint) if getattr(s, "op", "=") != "="]
        region = self.inside.given(*bounds)
        candidates, doubt = solutions(line.variables, [prepared(s, region) for s in line.conditions], region)
        table = only_solution(line, candidates, region)
        is_implied = "Implied" in features(*(value for _, values in table.rows for value in values))
        if is_implied or not all(s == FALSE or region.given(s).is_empty() for s in (doubt, table.several)):
            raise BeyondReach("a member's choice was not shown to be determined by the aggregates")
        return table.rows

    def _alike(self) -> Settled:
        count = rational.normal(self.upper - self.lower + 1)
        values: dict[Expr, Expr] = {one.whole: count * one.term for one in self.aggregates.values()}
        ties = [Compare(one.others, "=", (count - 1) * one.term) for one in self.aggregates.values()]
        unknowns = [*self.own.values(), *self.shared, *(one.others for one in self.aggregates.values())]
        given = [*self.single, *ties, *self._signs(), *(t.substitute(s, values) for s in self.joint)]
        found = settle(self._line(unknowns, given), self.region)
        return self._result(found, dict(zip(unknowns, found.values, strict=True)), [])

    def _unlike(self, rows: list[Row]) -> Settled:
        """The solution in which every member is in the same case, where that is the only one."""
        unknowns = [*self.shared, *(one.whole for one in self.aggregates.values())]
        moving = [n for n, (_, values) in enumerate(rows) if holds_any(t.Add(values[: len(self.own)]), unknowns)]
        position = moving[0] if moving else 0
        if not rows or (len(rows) > 1 and not self._has_one_at_most(rows)):
            raise BeyondReach("its members may be in different cases, and no two solutions were ruled out")
        reply = dict(zip(self.own.values(), rows[position][1], strict=False))
        tests = self.inside.reduced([*(t.negate(test) for test, _ in rows[:position]), rows[position][0]], hard=True)
        # That the others' terms are not negative follows, once each member's own is not.
        for one in self.aggregates.values():
            term = t.substitute(one.term, reply)
            rest = [s for s in tests if s not in self.inside.simplified(compare(one.whole - term, ">="))]
            tests = rest if self.inside.given(*rest).shows(compare(term, ">=")) else tests
        common = [s for s in tests if self.index not in t.free_variables(s)]
        place = FamilyFacts(self.region.work.ladder.prepare([*self.region.facts, *common]), self.region.work.ladder)  # type: ignore[attr-defined]
        sums = [
            t.Sum(self.index, t.substitute(one.term, reply), self.lower, self.upper) for one in self.aggregates.values()
        ]
        totals = [
            Compare(one.whole, "=", place.plain(total))
            for one, total in zip(self.aggregates.values(), sums, strict=True)
        ]
        if any(holds_any(total, unknowns) for total in sure_totals(*totals)):
            raise BeyondReach("its aggregates do not come out of their sums")
        self.region.work.trusts |= place.trusts
        found = settle(self._line(unknowns, [*common, *totals, *self.joint]), self.region)
        values: dict[Var, Expr] = dict(zip(unknowns, found.values, strict=True))
        each = [*(s for s in tests if s not in common), *conditions(t.Add((*reply.values(), *(s.body for s in sums))))]
        plain = {var: _first_branch(value) for var, value in values.items()}
        needed = [s for value in plain.values() for s in conditions(value)]
        needed += [t.ForAll((self.index,), self._within(self.index), t.substitute(s, plain)) for s in each]
        needed[:0] = [
            s for value in values.values() if isinstance(value, t.Cases) for s in t.conjuncts(value.branches[0][0])
        ]
        values = plain | {own: t.substitute(value, plain) for own, value in reply.items()}
        return self._result(found, values, [(s, False) for s in dict.fromkeys(needed)])

    def _has_one_at_most(self, rows: list[Row]) -> bool:
        """Whether each member's term, or its share of the aggregate, falls as the one aggregate rises."""
        if self.shared or len(self.aggregates) != 1:
            return False
        (one,), later = self.aggregates.values(), self._fresh("S")
        cases = [
            (
                t.all_of([*(t.negate(s) for s, _ in rows[:n]), test]),
                t.substitute(one.term, dict(zip(self.own.values(), values, strict=False))),
            )
            for n, (test, values) in enumerate(rows)
        ]
        pairs = [
            (
                self.inside.given(Compare(one.whole, "<", later), low, t.substitute(high, {one.whole: later})),
                a,
                t.substitute(b, {one.whole: later}),
            )
            for low, a in cases
            for high, b in cases
        ]
        if all(there.shows(Compare(a, ">=", b), hard=True) for there, a, b in pairs):
            return True
        return all(
            there.shows(t.And((compare(one.whole, ">"), compare(a, ">="))), hard=True)
            and there.shows(t.Or((compare(b, "="), Compare(a * later, ">", b * one.whole))), hard=True)
            for there, a, b in pairs
        )

    def _result(self, found: Settled, values: dict[Var, Expr], guards: list[tuple[Statement, bool]]) -> Settled:
        if "Implied" in features(*values.values()):
            raise BeyondReach("its solution has no closed form")
        results = []
        for var in self.line.variables:
            value = values[self.own.get(var, var)]  # type: ignore[call-overload]
            if isinstance(var, t.VariedMember):
                at = indices(var.member)[0]
                value = t.Guarded(t.substitute(value, {self.index: at}), self._within(at))
            for test, exact in reversed(guards):
                value = t.Guarded(value, test, exact)
            results.append(value)
        trusts = found.trusts | self.region.work.trusts
        return replace(found, values=tuple(results), remark="", methods=(METHOD, *found.methods), trusts=trusts)


def _bounds(each: t.ForAll) -> tuple[Expr, Expr]:
    match each.variables, t.conjuncts(each.domain):
        case (index,), [Compare(lower, "<=", first), Compare(second, "<=", upper)] if first == second == index:
            return lower, upper
    raise BeyondReach("one of its conditions is not for each index in one range")


def _spelt_alike(node: Node) -> Node:
    return with_indices(node, indices(node)) if isinstance(node, Indexed) else node


def _first_branch(value: Expr) -> Expr:
    return value.branches[0][1] if isinstance(value, t.Cases) else value
