"""What is known in one case of a problem, and the questions that the provers answer about it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from proofs_check.choices import evident
from proofs_check.choices.plain_powers import in_plain_powers
from proofs_check.choices.screen import OPAQUE, Screen
from proofs_check.choices.store import Budgeted
from proofs_check.provers.base import CALCULUS, NORMAL, QUICK, Proof, features
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.quotient import ZeroDenominator
from symbolic.domain import conditions, plainly_true, unguarded
from symbolic.tree import FALSE, TRUE, ZERO, Compare, Expr, Node, Statement, Var

TRANSCENDENTAL = frozenset({"power", "exp", "ln", "log", "Root", "e"})
_PLACEHOLDER = Var("#")
_STEPS_FOR_A_QUESTION = 2500
_FEW = 3


class BeyondReach(Exception):
    """Its text names the step that failed."""


@dataclass
class Work:
    """The ladder of one problem, the libraries that its proofs have rested on, and what has been worked out."""

    ladder: Budgeted
    trusts: set[str] = field(default_factory=set)
    done: dict[Any, Any] = field(default_factory=dict)

    def once(self, key: Any, work: Callable[[], Any]) -> Any:
        if key not in self.done:
            self.done[key] = work()
        return self.done[key]


def holds_any(node: Node, variables: Collection[Var]) -> bool:
    return not t.free_variables(node).isdisjoint(variables)


def is_equation(statement: Statement) -> bool:
    return isinstance(statement, Compare) and statement.op == "="


def gap(comparison: Compare) -> Expr:
    """What the comparison says is positive, not negative, zero or not zero."""
    left, right = comparison.left, comparison.right
    return right - left if comparison.op in ("<", "<=") else left - right


@lru_cache(maxsize=1 << 12)
def _is_transcendental(expr: Expr) -> bool:
    return bool(features(expr) & TRANSCENDENTAL)


_factors = lru_cache(maxsize=1 << 12)(rational.factors)


class Region:
    """The points at which every fact is defined and true."""

    def __init__(self, facts: Iterable[Statement], work: Work, wider: Region | None = None) -> None:
        self.facts = tuple(dict.fromkeys(part for fact in facts for part in t.conjuncts(fact)))
        self.work, self._wider = work, wider
        self._outermost: tuple[Statement, ...] = wider._outermost if wider else self.facts

    def given(self, *more: Statement) -> Region:
        narrower = Region((*self.facts, *more), self.work, self)
        return narrower if len(narrower.facts) > len(self.facts) else self

    def since(self, wider: Region) -> list[Statement]:
        return list(self.facts[len(wider.facts) :])

    def shows(self, statement: Statement, hard: bool = False) -> bool:
        """Whether it is proved defined and true throughout. A `hard` question is worth the costlier provers."""
        if statement in self.facts or plainly_true(statement) or self._was_shown(statement):
            return True
        if self.work.once(("fails", self.facts, statement), lambda: self._fails(statement)):
            self.work.ladder.spend()
            return False
        if self._wider and statement != FALSE and self._wider.speaks_of(statement) and self._wider.shows(statement):
            return True
        ladder = self.work.ladder
        ladder.spend()
        found = ladder.prove(self.facts, statement, QUICK)
        if not found and hard:
            found = self.work.once(("hard", self.facts, statement), lambda: self._with_effort(statement))
        if found:
            self.work.trusts |= found.trusts
            self.work.done[self.facts, statement] = True
        return bool(found)

    def _fails(self, statement: Statement) -> bool:
        screen = self.work.once(("screen", self._outermost), lambda: Screen(self._outermost, self.work.ladder))
        return bool(screen.fails(self.facts, statement))

    def _with_effort(self, statement: Statement) -> Proof | None:
        ladder = self.work.ladder
        if self._seems_false(statement) or not ladder.plausible(self.facts, statement):
            return None
        return ladder.guarded(lambda: ladder.prove(self.facts, statement, NORMAL), _STEPS_FOR_A_QUESTION)

    def _seems_false(self, statement: Statement) -> bool:
        """Floats can meet an equation that no exact point is known to."""
        is_plain = statement == FALSE or (isinstance(statement, Compare) and statement.op != "!=")
        if (
            not is_plain
            or not any(map(is_equation, self.facts))
            or features(statement, *self.facts) & {*OPAQUE, "ForAll"}
        ):
            return False
        samples = self.work.ladder.samples(self.facts, statement)
        if not isinstance(statement, Compare):
            return len(samples.of(t.ONE)) > _FEW
        values = samples.of(gap(statement))
        return int((abs(values) > 1e-6 if statement.op == "=" else values < -1e-6).sum()) > _FEW

    def _was_shown(self, statement: Statement) -> bool:
        return (self.facts, statement) in self.work.done or bool(self._wider and self._wider._was_shown(statement))

    def speaks_of(self, node: Node) -> bool:
        return t.free_variables(node) <= self.work.once(self.facts, lambda: set(t.variables_of(*self.facts)))

    def is_empty(self, hard: bool = True) -> bool:
        return self.shows(FALSE, hard)

    def sign(self, expr: Expr, hard: bool = False) -> int:
        """1 or -1 if it is shown to have that sign throughout, and otherwise 0."""
        if sign := self._evident_sign(expr):
            return sign
        if self._takes_every_value(expr):
            return 0
        for costly in (False, True)[: 1 + hard]:
            for sign, side in ((1, expr), (-1, -expr)):
                if self.shows(t.compare(side, ">"), costly):
                    return sign
        return 0

    def _evident_sign(self, expr: Expr) -> int:
        return evident.sign(expr, self.work.once(("signs", self.facts), lambda: evident.stated_signs(self.facts)))

    def _takes_every_value(self, expr: Expr) -> bool:
        return any(evident.is_a_line_in(var, expr) for var in t.free_variables(expr) if not self.speaks_of(var))

    def is_nonzero(self, expr: Expr) -> bool:
        return expr != ZERO and self.simplified(t.compare(expr, "!=")) == []

    def normal(self, expr: Expr) -> Expr:
        """Equal to it wherever it is defined in the region."""
        if _is_transcendental(expr):
            return self.work.once(("normal", self.facts, expr), lambda: in_plain_powers(expr, self._is_positive))
        return rational.normal(expr)

    def _is_positive(self, expr: Expr) -> bool:
        return (self._evident_sign(expr) or self.shows(t.compare(expr, ">"), hard=True)) == 1

    def constant_part(self, expr: Expr, variables: Sequence[Var]) -> Expr:
        """Its normal form, without the terms in these variables if their coefficients are zero throughout."""
        expr = self.normal(expr)
        for var in (var for var in variables if var in t.free_variables(expr)):
            parts = rational.coefficients(expr, var)
            expr = parts[0] if parts and all(self.shows(t.compare(p, "="), hard=True) for p in parts[1:]) else expr
        return expr

    def closed(self, node: t.N) -> t.N:
        """With the sums, products, integrals and limits that can be evaluated here."""
        if not features(node) & CALCULUS:
            return node
        from proofs_check.provers.calculus.closed_forms import close

        statement = node if isinstance(node, Statement) else Compare(node, "=", _PLACEHOLDER)  # type: ignore[arg-type]
        found, shown = close(statement, self.facts, self.work.ladder)
        self.work.trusts |= shown.trusts
        if isinstance(node, Statement):
            return found  # type: ignore[return-value]
        is_value = (
            isinstance(found, Compare) and found.right == _PLACEHOLDER and not holds_any(found.left, [_PLACEHOLDER])
        )
        return found.left if is_value else node  # type: ignore[attr-defined]

    def simplified(self, statement: Statement, hard: bool = False) -> list[Statement]:
        """Conditions that are all true just where it is, within the region; `[FALSE]` if it is nowhere.

        A comparison becomes `… > 0`, `… ≥ 0`, `… = 0` or `… ≠ 0`, without the factors whose signs are known.
        """
        return list(self.work.once((self.facts, statement, hard), lambda: self._simplified(statement, hard)))

    def _simplified(self, statement: Statement, hard: bool) -> list[Statement]:
        found: list[Statement] = []
        for part in t.conjuncts(statement):
            for needed in (*conditions(part), unguarded(part)):
                found += self.given(*found)._plainer(needed, hard)
                if FALSE in found:
                    return [FALSE]
        return found

    def _plainer(self, statement: Statement, hard: bool) -> list[Statement]:
        if statement in self.facts or statement == TRUE:
            return []
        if isinstance(statement, Compare):
            if any(isinstance(atom, t.Limit) or atom == t.INFINITY for atom in rational.atoms(statement)):
                raise BeyondReach("a limit in it has no closed form")
            try:
                return self._by_factors(statement, hard)
            except ZeroDenominator:
                return [FALSE]
        if statement == FALSE or self.shows(statement, hard):
            return [FALSE] if statement == FALSE else []
        if isinstance(statement, t.Or):
            return self._alternatives(statement, hard)
        return [FALSE] if self.shows(t.negate(statement), hard) else [statement]

    def _alternatives(self, statement: t.Or, hard: bool) -> list[Statement]:
        """Without those that never hold, or that hold only where another does."""
        options = [self.total(self.simplified(arg, hard)) for arg in statement.args]
        options = [option for option in dict.fromkeys(options) if not self.given(option).is_empty(hard)]
        for option in list(options):
            if any(self.given(option).shows(other) for other in options if other != option):
                options.remove(option)
        return t.conjuncts(t.any_of(options))

    def _by_factors(self, comparison: Compare, hard: bool) -> list[Statement]:
        op = t.MIRRORED[comparison.op] if comparison.op in ("<", "<=") else comparison.op
        zero = gap(comparison)
        constant, factors = _factors(self.normal(zero) if _is_transcendental(zero) else zero)
        if not constant:
            return [] if op in ("=", ">=") else [FALSE]
        sign, odd, even = (1 if constant > 0 else -1), [], []
        for factor, power in factors:
            if known := 1 if getattr(factor, "function", "") == "exp" else self.sign(factor, hard):
                sign *= known ** abs(power)
            elif op in (">", ">=") and power % 2:
                odd.append(factor)
            elif power > 0 and (self._takes_every_value(factor) or not self.shows(t.compare(factor, "!="))):
                even.append(factor)
        if op == "=":
            found = [t.compare(t.multiply(*even), "=") if even else FALSE]
        elif op == ">=":
            kept = [*odd, *(factor**2 for factor in even)]
            found = [t.compare(t.multiply(sign, *kept), op)] if odd or (even and sign < 0) else [t.Truth(sign > 0)]
        else:
            found = [t.compare(factor, "!=") for factor in even]
            found += [] if op == "!=" else [t.compare(t.multiply(sign, *odd), op) if odd else t.Truth(sign > 0)]
        may_hold = op in ("=", ">=") and not (len(odd + even) == 1 and self._takes_every_value(*odd, *even))
        weak = [s for s in found if s != TRUE and not (s != FALSE and may_hold and self.shows(s, hard))]
        return [FALSE] if FALSE in weak else [*weak]

    def reduced(self, statements: Iterable[Statement], hard: bool = False) -> list[Statement]:
        """The same conjunction within the region, with each part simplified by the others."""
        waiting, done = list(dict.fromkeys(part for s in statements for part in t.conjuncts(s))), list[Statement]()
        while waiting:
            statement = waiting.pop()
            # A bound such as x > 0 is worth keeping, though it follows from any statement about ln x.
            others = (s for s in (*waiting, *done) if conditions(statement) or not conditions(s))
            done = [*self.given(*others).simplified(statement, hard), *done]
            if FALSE in done:
                return [FALSE]
        holes = {s.left for s in done if isinstance(s, Compare) and s.op == "!="}
        for weak in [s for s in done if isinstance(s, Compare) and s.op == ">=" and holes & {s.left, -s.left}]:
            done = [t.compare(weak.left, ">") if s == weak else s for s in done]
            done = [s for s in done if s not in (t.compare(weak.left, "!="), t.compare(-weak.left, "!="))]
        return list(dict.fromkeys(done))

    def total(self, statements: Sequence[Statement]) -> Statement:
        """Their conjunction in a form that is false, and not undefined, where a part is undefined."""
        parts: list[Statement] = []
        for statement in statements:
            needed = [condition for condition in conditions(statement) if not self.shows(condition)]
            for part in (*needed, unguarded(statement)):
                if not any(part in (done, getattr(done, "conclusion", None)) for done in parts):
                    is_safe = all(map(self.shows, conditions(part)))
                    parts.append(part if is_safe else t.Implies(t.all_of(parts), part))
        return t.all_of(parts)

    def fork(self, test: Statement) -> Iterator[tuple[Region, bool]]:
        """Where a test that is defined is true, and where it is false, but for a part that is plainly empty."""
        if t.negate(test) in self.facts:
            yield self, False
            return
        true, false = self.simplified(test), self.simplified(t.negate(test))
        if true == [FALSE] or false == [FALSE] or not (true and false):
            yield self, not true or false == [FALSE]
        else:
            yield self.given(*true), True
            yield self.given(*false), False
