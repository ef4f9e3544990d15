"""Moving one variable along an interval while the others stay fixed.

The facts need not describe an interval in that variable. So a segment carries only what is true all along it: the
facts without the variable, the bounds that it cannot cross, and the other facts where they are shown to persist.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from proofs_check.provers.base import NORMAL, QUICK, features
from proofs_check.provers.calculus.limits.one_sided import Approach
from proofs_check.provers.calculus.setting import Fork, NoMethod, NoValue, RangeFacts
from proofs_check.provers.transcendental import atoms
from proofs_check.provers.transcendental.setting import AtomFacts, Subgoal, against_zero
from symbolic import tree
from symbolic.algebra import rational
from symbolic.algebra.differentiate import smoothness
from symbolic.tree import INFINITY, Expr, Node, Num, Pow, Statement, Var


def is_infinite(point: Expr) -> bool:
    return point in (INFINITY, -INFINITY)


def is_elementary(node: Node, var: Var) -> bool:
    """Whether it is built, as far as `var` goes, from functions that are continuous wherever they are defined."""
    if isinstance(node, Var) or not atoms.depends(node, var):
        return True
    if isinstance(node, Pow):
        return isinstance(node.exponent, Num) and is_elementary(node.base, var)
    allowed = isinstance(node, tree.Add | tree.Mul | tree.Neg | tree.Div | tree.Root | tree.Compare)
    return (allowed or atoms.is_call_of(node, *atoms.FUNCTIONS)) and all(is_elementary(c, var) for c in node.children)


def beyond(var: Expr, point: Expr, side: int, strict: bool = True) -> Statement:
    """That `var` lies above (side 1) or below (side -1) the point."""
    if is_infinite(point):
        return tree.Truth(point == -side * INFINITY)
    low, high = (point, var) if side > 0 else (var, point)
    return tree.compare(low, "<" if strict else "<=", high)


class Axis:
    """What the facts say of one variable. `bounds[1]` are below it and `bounds[-1]` above, with their strictness.

    `subject` is what will be evaluated along the axis.
    """

    def __init__(self, var: Var, subject: Node, setting: AtomFacts) -> None:
        self.var = var
        self.setting = setting
        # An integer is moved through the reals between, and p_1 is moved without the sums over p_i that hold it.
        is_free = var.kind == "real" and "Indexed" not in features(subject, *setting.facts)
        self.moving = var if is_free else tree.fresh(Var(var.name), var, subject, *setting.facts)
        self.bounds: dict[int, dict[Expr, bool]] = {1: {}, -1: {}}
        self.ties: list[Statement] = []
        for fact in setting.facts:
            if atoms.depends(fact, var) and isinstance(fact, tree.Compare) and is_elementary(fact, var):
                self._read(fact)
        self._drop_slack_numbers()

    def _read(self, fact: Statement) -> None:
        comparison = against_zero(fact)
        if not comparison or comparison[1] not in (">", ">="):
            return
        expr, op = comparison
        line = rational.coefficients(expr, self.var)
        if line and len(line) == 2 and (side := self.setting.sign(line[1])):
            self._bound(side, rational.normal(-line[0] / line[1]), op == ">")
            return
        self.ties.append(fact)
        for part, _ in rational.factors(expr)[1]:
            if (root := rational.solve_linear(part, self.var)) and not any(root[0] in b for b in self.bounds.values()):
                self._try_bound(root[0])

    def _try_bound(self, point: Expr) -> None:
        for side in (1, -1):
            if self.setting.holds(beyond(self.var, point, side, strict=False)):
                self._bound(side, point, self.setting.holds(beyond(self.var, point, side)))
                return

    def _bound(self, side: int, point: Expr, strict: bool) -> None:
        self.bounds[side][point] = strict or self.bounds[side].get(point, False)

    def _drop_slack_numbers(self) -> None:
        for side, bounds in self.bounds.items():
            numbers = sorted((b for b in bounds if isinstance(b, Num)), key=lambda number: side * number.value)
            for number in numbers[:-1]:
                del bounds[number]

    @cached_property
    def parameters(self) -> AtomFacts:
        """What is known of the other variables."""
        facts = [fact for fact in self.setting.facts if not atoms.depends(fact, self.var)]
        for low, strict in self.bounds[1].items():
            gaps = (beyond(high, low, 1, strict or other) for high, other in self.bounds[-1].items())
            facts += filter(tree.free_variables, gaps)
        return self.setting.given(facts)

    def moved(self, node: tree.N) -> tree.N:
        return node if self.moving == self.var else tree.substitute(node, {self.var: self.moving})

    def goal_at(self, point: Expr, expr: Expr, op: tree.Op) -> Subgoal:
        """That `expr op 0` where the variable equals the point, which is defined."""
        value = tree.substitute(expr, {self.var: point})
        if self.parameters.defines(value):
            target = tree.compare(self.parameters.normal(value), op)
            # These facts are the ones that the neighbouring segments use, so one proof may serve for all.
            if self.parameters.plausible(target):
                return Subgoal(self.parameters, target, NORMAL)
        usable = (fact for fact in self.setting.facts if self.var.kind == "real" or is_elementary(fact, self.var))
        there = self.parameters.assuming(*(tree.substitute(fact, {self.var: point}) for fact in usable))
        return Subgoal(there, tree.compare(value, op), NORMAL)

    def between(self, low: Expr, high: Expr) -> AtomFacts:
        """The open interval between two of the variable's bounds."""
        ends = tree.all_of([beyond(self.moving, low, 1), beyond(self.moving, high, -1)])
        return self.parameters.assuming(*tree.conjuncts(ends))


@dataclass
class Segment:
    """The points from an anchor, left out, to the variable's own value, which lies on the given side of it."""

    axis: Axis
    anchor: Expr
    side: int

    @cached_property
    def parameters(self) -> AtomFacts:
        far = self.axis.bounds[-self.side]
        gaps = (beyond(bound, self.anchor, self.side) for bound in far)
        return self.axis.parameters.assuming(*filter(tree.free_variables, gaps))

    @cached_property
    def closed(self) -> AtomFacts:
        return self._setting(with_end=True)

    @cached_property
    def open(self) -> AtomFacts:
        return self._setting(with_end=False)

    def _setting(self, with_end: bool) -> AtomFacts:
        moving, far = self.axis.moving, self.axis.bounds[-self.side]
        ends = [beyond(moving, bound, -self.side, strict or not with_end) for bound, strict in far.items()]
        facts = tree.conjuncts(tree.all_of([beyond(moving, self.anchor, self.side), *ends]))
        return self.parameters.assuming(*facts, *map(self.axis.moved, self._persisting))

    @cached_property
    def _persisting(self) -> list[Statement]:
        axis = self.axis
        ties = [fact for fact in axis.ties if not atoms.weight(fact, axis.var)]
        inner = tree.fresh(Var(axis.var.name), self.anchor, axis.var, *axis.setting.facts)
        order = tree.all_of([beyond(inner, self.anchor, self.side), beyond(axis.var, inner, self.side)])
        inside = axis.setting.assuming(*tree.conjuncts(order))
        return [fact for fact in ties if inside.holds(tree.substitute(fact, {axis.var: inner}))]


def is_smooth(expr: Expr, var: Var, setting: AtomFacts) -> bool:
    return setting.defines(expr) and all(map(setting.holds, tree.conjuncts(smoothness(expr, var))))


def end_value(expr: Expr, var: Var, end: Expr, side: int, parameters: AtomFacts) -> Expr | None:
    """The limit at an end of an interval on which the elementary expression is defined. It may be infinite."""
    if not is_infinite(end) and is_elementary(expr, var):
        value = tree.substitute(expr, {var: end})
        if parameters.defines(value):
            return parameters.normal(value)
    parameters.ladder.spend(5)
    setting = RangeFacts(parameters.facts, parameters.ladder, parameters.used, QUICK)
    try:
        value = Approach(var, end, side).limit(expr, setting)
    except (Fork, NoMethod, NoValue):
        return None
    return value if is_infinite(value) else parameters.normal(value)
