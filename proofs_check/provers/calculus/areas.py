"""Compares integrals of unknown functions, such as those against a distribution function.

Each is put in normal form by parts, and cut at every end that occurs, in each order that the ends may have. The areas
that are left become unknowns. One lies between the rectangles at its ends if its kernel is monotone.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cmp_to_key
from itertools import combinations, pairwise

from proofs_check.provers.base import NORMAL, Goal, Ladder, Proof, features
from proofs_check.provers.calculus.branching import in_every_case
from proofs_check.provers.calculus.by_parts import by_parts
from proofs_check.provers.calculus.closed_forms import closed
from proofs_check.provers.calculus.distributions import distributions, with_values_known
from proofs_check.provers.calculus.linearity import outer_operators
from proofs_check.provers.calculus.pieces import Range, has_fitting_variable
from proofs_check.provers.calculus.setting import INFINITIES, NoMethod, RangeFacts, at
from proofs_check.provers.structure.piecewise import pieces, piecewise_parts, with_piece
from symbolic import tree
from symbolic.algebra import rational
from symbolic.algebra.differentiate import derivative, smoothness
from symbolic.domain import unguarded
from symbolic.tree import ZERO, Call, Compare, Expr, Integral, Op, Statement, Var, compare

_MAX_ENDS = 5
_MAX_NESTING = 3
_SIGNS: tuple[Op, ...] = (">", "<", ">=", "<=")


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    equations = [fact for fact in goal.facts if getattr(fact, "op", "") == "=" and ladder.effort >= NORMAL]
    if not isinstance(target := goal.target, Compare) or not _integrals(target, *equations):
        return None
    comparisons = [fact for fact in goal.facts if isinstance(fact, Compare) and _integrals(fact)]
    others = tuple(fact for fact in goal.facts if fact not in comparisons)
    setting = RangeFacts(others, ladder, effort=min(ladder.effort, NORMAL))
    holds = in_every_case(lambda case: _holds(target, comparisons, case), setting)
    return setting.proof("integration by parts") if holds else None


def _integrals(*nodes: tree.Node) -> list[Integral]:
    return [
        node
        for node in outer_operators(*nodes)
        if isinstance(node, Integral)
        and has_fitting_variable(node)
        and "Call" in features(node.body)
        and INFINITIES.keys().isdisjoint((node.lower, node.upper))
        and not features(node.lower, node.upper) & {"Guarded", "Integral"}
    ]


def _holds(target: Compare, comparisons: list[Compare], setting: RangeFacts) -> bool:
    while (part := next(piecewise_parts(target), None)) is not None and (found := pieces(part)):
        (test, value), (_, otherwise) = found
        target = with_piece(target, part, value if setting.decide(test) else otherwise)
    areas = _Areas(setting, target, comparisons)
    wanted = areas.written(target)
    written = list(map(areas.written, comparisons))
    if not areas.is_changed:
        return False
    plain = [fact for fact in areas.setting.facts if "Integral" not in features(fact) or isinstance(fact, tree.ForAll)]
    facts = [*plain, *written, *(f for f in setting.facts if _is_about_others(f, areas))]

    def shows(known: list[Statement]) -> bool:
        shown = setting.ladder.prove(known, wanted, setting.effort)
        setting.used.extend([shown] if shown else [])
        return shown is not None

    if isinstance(wanted, Compare) and rational.is_zero(unguarded(wanted.left - wanted.right)):
        return target.op in ("=", "<=", ">=")
    if not areas.names or target.op == "=" and not comparisons:
        return shows(facts)
    return areas.has_one_sign(wanted) or shows([*facts, *areas.bounds()])


def _is_about_others(fact: Statement, areas: _Areas) -> bool:
    return isinstance(fact, tree.Defined) and fact.expr in areas.left


class _Areas:
    """`names` has an unknown for each kernel between two neighbouring ends. `left` has the integrals that stay."""

    def __init__(self, setting: RangeFacts, target: Statement, facts: list[Compare]) -> None:
        self.setting, self.target, self.is_changed = setting, target, False
        self.var = setting.fresh(Var("s"), target)
        self.names: dict[tuple[Expr, Expr, Expr], Var] = {}
        self.left: set[Expr] = set()
        ends = dict.fromkeys(
            rational.normal(end) for node in _integrals(target, *facts) for end in (node.lower, node.upper)
        )
        if len(ends) > _MAX_ENDS:
            raise NoMethod
        self.ends: list[Expr] = []
        self.places: dict[Expr, int] = {}
        # What is known to equal something plainer.
        self.values: dict[Expr, Expr] = {}

        def order(first: Expr, second: Expr) -> int:
            return setting.sign(first - second)

        for end in sorted(ends, key=cmp_to_key(order)):
            if not self.ends or setting.sign(end - self.ends[-1]):
                self.ends.append(end)
            elif isinstance(end, Var) and end not in tree.free_variables(self.ends[-1]):
                self.values[end] = self.ends[-1]
            elif isinstance(last := self.ends[-1], Var) and last not in tree.free_variables(end):
                self.values[last], self.ends[-1] = end, end
            self.places[end] = len(self.ends) - 1
        self.values = {var: value for var, value in self.values.items() if var.kind == "real"}  # type: ignore[attr-defined]
        self.rising = [found for found in distributions(setting.facts) if found.covers(self.ends, setting)]
        self.setting = with_values_known(self.rising, [target, *facts], self.ends, setting)
        self.heights = {
            fact.left: fact.right
            for fact in setting.facts
            if isinstance(fact, Compare) and fact.op == "=" and isinstance(fact.left, Call)
            if isinstance(fact.right, tree.Num)
        }

    def written(self, node: tree.N, depth: int = 0) -> tree.N:
        values = {}
        for integral in _integrals(node):
            try:
                values[integral] = self._value(integral, depth)
                self.is_changed = True
            except NoMethod:
                self.left.add(integral)
        return self._plainer(tree.substitute(node, values))

    def _plainer(self, node: tree.N) -> tree.N:
        kept = {integral: integral for integral in self.left}
        return tree.substitute(tree.substitute(node, self.values | kept), self.heights | kept)

    def _value(self, node: Integral, depth: int) -> Expr:
        first, last = (self.places.get(rational.normal(end)) for end in (node.lower, node.upper))
        if first is None or last is None or depth > _MAX_NESTING:
            raise NoMethod
        ends = self.ends[min(first, last) : max(first, last) + 1]
        if first == last:
            return ZERO
        body = tree.substitute(at(node.body, node.var, self.var), self.values)
        change, kernels = by_parts(body, self._span(ends[0], ends[-1]), self._between(ends[0], ends[-1], "<="))
        parts = (weight * self._area(kernel, *pair) for weight, kernel in kernels for pair in pairwise(ends))
        value = self.written(tree.add(change, *parts), depth + 1)
        return value if first < last else -value

    def _between(self, lower: Expr, upper: Expr, op: Op) -> list[Statement]:
        return [self._plainer(fact) for each in self.rising for fact in each.between(lower, self.var, upper, op)]

    def _span(self, lower: Expr, upper: Expr) -> Range:
        return Range(self.var, lower, upper, self.setting, self._between(lower, upper, "<"))

    def _area(self, kernel: Expr, lower: Expr, upper: Expr) -> Expr:
        if "Call" not in features(kernel):
            return closed(Integral(self.var, kernel, lower, upper), self.setting, exact_only=True)
        name = self.setting.fresh(Var("A"), self.target, *self.names.values())
        return self.names.setdefault((kernel, lower, upper), name)

    def _sign(self, expr: Expr, lower: Expr, upper: Expr, options: tuple[Op, ...] = _SIGNS) -> Op | None:
        inside = self._span(lower, upper).inside
        found = inside.first_shown(*(compare(expr, op) for op in options))
        return None if found is None else options[found]

    def has_one_sign(self, wanted: Compare) -> bool:
        """Whether the difference of the sides is one integral, of something with that sign."""
        ranges = {(lower, upper) for _, lower, upper in self.names}
        if len(ranges) > 1 or wanted.op in ("=", "!="):
            return False
        (lower, upper), rest, body = ranges.pop(), wanted.left - wanted.right, ZERO + ZERO
        for (kernel, _, _), name in self.names.items():
            parts = rational.coefficients(rest, name)
            if (
                parts is None
                or len(parts) > 2
                or any(tree.free_variables(p) & {*self.names.values()} for p in parts[1:])
            ):
                return False
            rest, weight = (*parts, ZERO, ZERO)[:2]
            body += weight * kernel
        body += rest / (upper - lower)
        if self._sign(rational.factored(body), lower, upper, (wanted.op,)):
            return True
        # A line through the middle has no area, and a curved body may lie on one side of its tangent there.
        middle = rational.normal((lower + upper) / 2)
        if not rational.is_zero(at(body, self.var, middle)):
            return False
        level = compare(body - at(derivative(body, self.var), self.var, middle) * (self.var - middle), wanted.op)
        return all(
            self._span(lower, upper).inside.within(self.var, compare(self.var, op, middle)).shows(level)
            for op in _SIGNS[:2]
        )

    def bounds(self) -> Iterator[Statement]:
        for (kernel, lower, upper), name in self.names.items():
            if "Integral" in features(kernel):
                continue
            heights = [self._plainer(at(kernel, self.var, end)) for end in (lower, upper)]
            is_smooth = self._span(lower, upper).inside.shows(smoothness(kernel, self.var))
            if is_smooth and (op := self._sign(derivative(kernel, self.var), lower, upper)):
                yield compare(name, op, heights[0] * (upper - lower))
                yield compare(heights[1] * (upper - lower), op, name)
                continue
            for height in dict.fromkeys([ZERO, *heights]):
                if op := self._sign(kernel - height, lower, upper):
                    yield compare(name, op, height * (upper - lower))
        for (first, a), (second, b) in combinations(self.names.items(), 2):
            if first[1:] == second[1:] and (op := self._sign(rational.factored(first[0] - second[0]), *first[1:])):
                yield compare(a, op, b)
