"""Candidate bounds on one variable that say what an inequality says. The referee proves the equivalence."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cmp_to_key
from itertools import combinations, groupby, pairwise, product

from proofs_check.choices.equations import eliminated
from proofs_check.choices.pieces import where_true
from proofs_check.choices.region import is_equation
from proofs_check.derivation.answers import Answer
from proofs_check.derivation.systems import System
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.domain import conditions
from symbolic.tree import FALSE, TRUE, Compare, Expr, Statement, Var

_MOST_SIGNS = 3

# A lower end, an upper end, and whether a statement holds there: between them, or at the point if they are equal.
Cell = tuple[Expr | None, Expr | None, bool]


class Thresholds:
    def __init__(self, system: System) -> None:
        self.system, self.workings, self.region = system, system.workings, system.workings.region
        (self.var,) = system.unknowns

    def answers(self) -> Iterator[Answer]:
        written, worked = self.system.written, self.system.worked
        parts = [part for part, gap in where_true(worked, self.region) if not gap and not part.is_empty()]
        cases = [self.region.reduced(part.since(self.region), hard=True) for part in parts]
        comparisons = [s for case in cases for s in case]
        whole = self._intervals(worked, comparisons)
        one_by_one = t.any_of(t.all_of(map(self._bounds, case)) for case in cases)
        for bounds in dict.fromkeys(filter(None, [whole, one_by_one])):
            if isinstance(bounds, t.Truth):
                said = written if bounds.value else t.negate(written)
                values = "every value" if bounds.value else "no value"
                yield Answer(said, said, remark=f"it holds for {values} of {self.var.name} that the assumptions allow")
            elif self._is_solved(bounds):
                yield Answer(t.Iff(written, bounds), bounds)
        if whole is None and (split := self._by_signs(worked, comparisons)):
            yield Answer(t.Iff(written, split[0]), *split)

    def _is_solved(self, bounds: t.Node) -> bool:
        if isinstance(bounds, Compare | t.Chain):
            return all(side == self.var or self.var not in t.free_variables(side) for side in bounds.children)
        return isinstance(bounds, Statement) and all(map(self._is_solved, bounds.children))

    def _roots(self, comparison: Statement) -> list[Expr]:
        if not isinstance(comparison, Compare) or self.var not in t.free_variables(comparison):
            return []
        real = Var(self.var.name)
        ranges = (s for s in self.system.ranges if not is_equation(s))
        given = [t.substitute(s, {self.var: real}) for s in (t.compare(comparison.left, "="), *ranges)]
        cases = [case for case in eliminated(self.system.region, given, [real]) if not case.free]
        wide = [case for case in cases if not any(map(is_equation, case.conditions))]
        return [case.values[real] for case in wide or cases]

    def _intervals(
        self, statement: Statement, comparisons: Sequence[Statement], given: Sequence[Statement] = ()
    ) -> Statement | None:
        """Between neighbouring roots it holds throughout or not at all, if the roots keep their order."""
        plausible, facts = self.workings.ladder.plausible, (*self.workings.facts, *given)
        roots = list(dict.fromkeys(root for s in comparisons for root in self._roots(s)))
        is_below = {(a, b): plausible(facts, Compare(a, "<=", b)) for a in roots for b in roots if a != b}
        if not all(is_below[a, b] or is_below[b, a] for a, b in combinations(roots, 2)):
            return None
        roots.sort(key=cmp_to_key(lambda a, b: -1 if is_below[a, b] else 1))
        cells: list[Cell] = []
        for low, high in pairwise([None, *roots, None]):
            sides = [Compare(self.var, op, end) for op, end in ((">", low), ("<", high)) if end]  # type: ignore[arg-type]
            holds, fails = (plausible((*facts, *sides), s) for s in (statement, t.Not(statement)))
            if not (holds or fails):
                return None
            cells += [(low, high, holds)] * (holds != fails or not roots)
            cells += [(high, high, self._holds_at(statement, high))] if high else []
        runs = [list(run) for holds, run in groupby(cells, key=lambda cell: cell[2]) if holds]
        return t.any_of(
            self._between(run[0] if run[0] is not cells[0] else None, run[-1] if run[-1] is not cells[-1] else None)
            for run in runs
        )

    def _holds_at(self, statement: Statement, root: Expr) -> bool:
        there = self.system.region.given(
            *conditions(root), *(t.substitute(s, {self.var: root}) for s in self.system.ranges)
        )
        at_root = t.substitute(statement, {self.var: root})
        if FALSE in there.reduced(conditions(at_root)):
            return False
        if there.shows(at_root, hard=True) or there.shows(t.negate(at_root), hard=True):
            return there.shows(at_root, hard=True)
        return any(isinstance(node, Compare) and node.op in ("<=", ">=") for node in t.conjuncts(statement))

    def _between(self, first: Cell | None, last: Cell | None) -> Statement:
        low, high = (self._shown(end) if end else None for end in (first and first[0], last and last[1]))
        ops: list[t.Op] = ["<=" if cell and cell[0] == cell[1] else "<" for cell in (first, last)]
        if low and high:
            return Compare(self.var, "=", low) if low == high else t.Chain((low, self.var, high), tuple(ops))
        if low:
            return Compare(self.var, t.MIRRORED[ops[0]], low)
        return Compare(self.var, ops[1], high) if high else TRUE

    def _shown(self, root: Expr) -> Expr:
        return self.workings.layouts(root, self.system.tidy)[0]

    def _bounds(self, comparison: Statement) -> Statement:
        if self.var not in t.free_variables(comparison):
            return self.workings.condition(comparison, self.system.tidy)
        return self._intervals(comparison, [comparison]) or comparison

    def _by_signs(self, statement: Statement, comparisons: Sequence[Statement]) -> tuple[Statement, Statement] | None:
        """A case for each sign of what a slope or the order of two roots turns on; and that none of those is 0."""
        own = [s for s in comparisons if isinstance(s, Compare) and self.var in t.free_variables(s)]
        factors = (factor for s in own for factor, _ in rational.factors(s.left)[1])
        slopes = [parts[-1] for factor in factors if (parts := rational.coefficients(factor, self.var))]
        gaps = [a - b for a, b in combinations(dict.fromkeys(root for s in own for root in self._roots(s)), 2)]
        turning = dict.fromkeys(factor for value in (*slopes, *gaps) for factor, _ in rational.factors(value)[1])
        unsigned = [factor for factor in turning if not self.region.sign(factor, hard=True)]
        if not 0 < len(unsigned) <= _MOST_SIGNS:
            return None
        cases = []
        for signs in product(*([t.compare(factor, ">"), t.compare(factor, "<")] for factor in unsigned)):
            if not self.region.given(*signs).is_empty():
                if (bounds := self._intervals(statement, comparisons, signs)) is None:
                    return None
                shown = (self.workings.condition(sign, self.system.tidy) for sign in signs)
                cases += [t.all_of([bounds, *shown])] * (bounds != FALSE)
        where = (self.workings.condition(t.compare(factor, "!="), self.system.tidy) for factor in unsigned)
        return t.any_of(cases), t.all_of(where)
