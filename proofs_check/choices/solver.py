"""Chooses the assumptions under which a choice may be solved, and remembers what has been settled."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import repeat

from proofs_check.choices.store import Budgeted, Settled, remembered
from proofs_check.provers.base import features
from symbolic import tree as t
from symbolic.algebra.differentiate import NOT_KNOWN, smoothness
from symbolic.algebra.members import indices, names_in, with_indices
from symbolic.domain import conditions, consequences
from symbolic.expand import expand
from symbolic.expand.choices import Choice, as_solution, free_names, has_choices
from symbolic.expand.families import may_share_a_family
from symbolic.expand.lifting import only_within
from symbolic.scope import Scope
from symbolic.tree import Compare, Expr, Node, Statement, Var

# For the values of a bound name that the assumptions on its namesake leave out.
_STEPS_FOR_THE_REST = 2500
_MARGIN = Fraction(1, 1000)


def equipped(scope: Scope, ladder: Budgeted) -> Scope:
    """The scope in which expansion gives the values of solved names and extrema."""
    return replace(scope, solver=Solver(scope, ladder))


class Solver:
    """`used` holds what it has settled for its claim, by the expanded line."""

    def __init__(self, scope: Scope, ladder: Budgeted) -> None:
        self._scope, self._ladder = scope, ladder
        self.used: dict[Choice, Settled] = {}
        self._known: dict[object, Settled] = {}

    @cached_property
    def _assumed(self) -> list[Statement]:
        """An assumption on a solved name is about its value, and takes no part in finding it."""
        scope = self._scope
        plain = [s for s in scope.assumptions if not has_choices(scope, s)]
        unknowns = [unknown for system in scope.implicits for unknown in system.unknowns]
        plain = [s for s in plain if free_names(scope, s).isdisjoint(unknown.name for unknown in unknowns)]
        found = expand(t.TRUE, replace(scope, assumptions=tuple(plain), implicits=())).assumptions
        return [s for s in found if not t.is_random(s)]

    def __call__(self, node: Choice, bound: frozenset[str], moving: frozenset[Var]) -> Expr:
        line = replace(node, position=0) if isinstance(node, t.Solution) else node
        if isinstance(line, t.Solution) and any(isinstance(var, t.VariedMember) for var in line.variables):
            return self._of_family(line, node.position, bound, moving)  # type: ignore[union-attr]
        own = {var.name for var in node.variables}
        varied = {*own, *bound, *(var.name for var in moving)}
        about_others = (s for s in self._assumed if own.isdisjoint(_names(s)) and not may_share_a_family(s, varied))
        facts = _bearing_on(line, about_others)
        facts = [part for s in facts for part in _lasting(s, {var.name for var in moving})]
        hints = [s for s in facts if not bound.isdisjoint(_names(s))]
        general = _bearing_on(line, (s for s in facts if s not in hints))
        moves = bool(moving)
        if not hints or not features(line) & {"power", "Root", "exp", "ln", "Call", "Sum", "Integral"}:
            settled = self._settled(line, general, moves)
            if not (hints and settled.failure):
                return self._value(node, line, settled)
        # What is assumed of a name says nothing of another that is bound, so it becomes a test on that one.
        hints = [part for s in hints for part in consequences(s) if isinstance(part, Compare) and not conditions(part)]
        rest = self._settled(line, general, moves, _STEPS_FOR_THE_REST)
        value = self._value(node, line, self._settled(line, [*general, *hints], moves))
        value = only_within(value, as_solution(line).names, t.all_of(hints))
        other = node if rest.failure else rest.values[getattr(node, "position", 0)]
        return t.Cases(((t.all_of(hints), value), (t.TRUE, other))) if hints else value

    def _of_family(self, line: t.Solution, position: int, bound: frozenset[str], moving: frozenset[Var]) -> Expr:
        """It is settled once for all indices. An assumption on a bound name becomes a test on that one."""
        index = t.fresh(Var("i", "integer"), line, *self._assumed)
        members = [var.member for var in line.variables if isinstance(var, t.VariedMember)]
        general = replace(
            line, variables=tuple(var.map(lambda m: with_indices(m, repeat(index))) for var in line.variables)
        )
        about = (s for s in self._assumed if not any(v.name in self._scope.ranges for v in t.free_variables(s)))
        facts = [part for s in _bearing_on(general, about) for part in _lasting(s, {var.name for var in moving})]
        self.used[general] = settled = self._settled(general, facts, bool(moving))
        if settled.failure:
            return NOT_KNOWN
        own = line.variables[position]
        value = t.substitute(settled.values[position], {index: indices(getattr(own, "member", members[0]))[0]})
        tests = t.all_of(s for s in facts if not bound.isdisjoint(_names(s)) or may_share_a_family(s, bound))
        return value if tests == t.TRUE else t.Guarded(value, tests, exact=False)

    def _value(self, node: Choice, line: Choice, settled: Settled) -> Expr:
        self.used[line] = settled
        return node if settled.failure else settled.values[getattr(node, "position", 0)]

    def _settled(self, line: Choice, facts: list[Statement], moves: bool, steps: int = 10**9) -> Settled:
        key = line, tuple(facts), steps
        if key not in self._known:
            self._known[key] = remembered(key, lambda: self._worked_out(line, facts, steps), self._ladder)
        settled = self._known[key]
        if moves and "Implied" in features(*settled.values):
            marked = (
                t.rewrite(v, lambda n: replace(n, moves=True) if isinstance(n, t.Implied) else n)
                for v in settled.values
            )
            return replace(settled, values=tuple(marked))
        return settled

    def _worked_out(self, line: Choice, facts: list[Statement], steps: int) -> Settled:
        from proofs_check.choices.cross_check import disagreement
        from proofs_check.choices.families import settle_family
        from proofs_check.choices.region import BeyondReach, Region, Work
        from proofs_check.choices.settling import settle

        is_family = any(isinstance(var, t.VariedMember) for var in line.variables)

        def work() -> Settled:
            try:
                return (settle_family if is_family else settle)(line, Region(facts, Work(self._ladder)))  # type: ignore[arg-type]
            except BeyondReach as cause:
                return Settled(failure=str(cause))

        settled = self._ladder.guarded(work, steps)
        settled = settled or Settled(failure="its cases were too many or too hard for the time allowed")
        return (
            settled
            if settled.failure or is_family
            else replace(settled, mismatch=disagreement(line, settled.values, facts, self._ladder))
        )


@lru_cache(maxsize=1 << 12)
def _names(node: Node) -> frozenset[str]:
    """Its free variables, families and unknown functions."""
    return frozenset(names_in(node)).union(part.name for part in t.walk(node) if isinstance(part, t.Call))


def _bearing_on(node: Node, facts: Iterable[Statement]) -> list[Statement]:
    """Those that share a name with it, at any remove."""
    facts, names = list(facts), _names(node)
    while more := set().union(*(_names(s) for s in facts if names & _names(s))) - names:
        names |= more
    return [s for s in facts if names & _names(s)]


def _lasting(fact: Statement, moving: set[str]) -> list[Statement]:
    """What follows from it and goes on holding when these variables move a little."""
    moved = [var for var in t.free_variables(fact) if var.name in moving]
    if not moved:
        return [fact]
    if not isinstance(fact, Compare) or any(
        smoothness(side, var) != t.TRUE for side in (fact.left, fact.right) for var in moved
    ):
        return []
    above, below = Compare(fact.left, ">", fact.right - _MARGIN), Compare(fact.left, "<", fact.right + _MARGIN)
    widened: dict[str, list[Statement]] = {">=": [above], "<=": [below], "=": [above, below]}
    return widened.get(fact.op, [fact])
