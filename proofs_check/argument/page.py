"""What the steps of one argument share: the author's notation, the facts in force, and the check on each step."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from proofs_check.argument.recording import RecordingLadder, subproofs
from proofs_check.claims_file import read_claims, standalone
from proofs_check.derivation.forms import Workings
from proofs_check.engine.referee import judge
from proofs_check.provers.base import FULL, NORMAL, QUICK, Goal, OutOfBudget, Proof, features
from proofs_check.provers.calculus.setting import RangeFacts
from proofs_check.provers.calculus.tidy import tidy as with_powers
from proofs_check.records.claim import Claim
from proofs_check.records.errors import InputError
from proofs_check.records.result import ArgumentStep
from proofs_check.records.verdict import Verdict
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.rational import TooLarge
from symbolic.algebra.tidy import Tidier, length
from symbolic.domain import unguarded
from symbolic.expand import ExpansionError, expand_expression
from symbolic.latex.printer import authored
from symbolic.tree import Compare, Expr, Node, Op, Statement

MAX_STEPS = 14
STEPS_FOR_A_QUESTION = 600
# In symbols: about three printed lines.
MAX_LENGTH = 220

Steps = list[ArgumentStep]


class NoArgument(Exception):
    """This way of arguing does not apply, is too long, or has a step that the referee does not prove."""


FAILURES = (NoArgument, TooLarge, OutOfBudget, ExpansionError, RecursionError)


def first_of(*ways: Callable[[], Steps]) -> Steps:
    for way in ways:
        with suppress(*FAILURES):
            if len(steps := way()) <= MAX_STEPS:
                return steps
    raise NoArgument


def optional(way: Callable[[], Steps]) -> Steps:
    return first_of(way, list)


class Page:
    def __init__(self, claim: Claim, seconds: float, seed: int) -> None:
        self.claim, self.seed = claim, seed
        self.ladder = RecordingLadder(seconds)
        self.workings = Workings(claim.scope, seconds)
        self._preamble = standalone(claim).rstrip("\n").rpartition("\n")[0]
        self._proved: dict[tuple[str, int], bool] = {}

    @property
    def start(self) -> Case:
        return Case(self, self.workings.facts)

    @cached_property
    def tidier(self) -> Tidier:
        return self.workings.tidier([self.claim.statement])

    @cached_property
    def names(self) -> dict[Expr, Expr]:
        """The value of each defined name."""
        scope = self.claim.scope
        defined = (t.Var(name) for name, definition in scope.definitions.items() if not definition.parameters)
        return {name: unguarded(expand_expression(name, scope)) for name in defined}

    @cached_property
    def plain_tidier(self) -> Tidier:
        """One that puts no defined name back."""
        return self.tidier.without_names()

    @cached_property
    def _sums(self) -> dict[Expr, Expr]:
        """The sums that the claim holds, by their values."""
        plain = {"Add", "Neg", "Mul", "Div", "Pow", "Num", "Var", "real", "integer"}
        sums = (node for node in t.walk(self.claim.statement) if isinstance(node, t.Add) and features(node) <= plain)
        return {rational.normal(t.substitute(node, self.names)): node for node in sums}

    def familiar(self, expr: Expr, whole: bool = False) -> Expr:
        """With the sums under roots and functions as the claim has them, and the `whole` too if so asked."""
        if (
            whole
            and isinstance(expr, t.Add)
            and (own := self._sums.get(rational.normal(t.substitute(expr, self.names))))
        ):
            return own
        if not isinstance(expr, t.Add | t.Neg | t.Mul | t.Div | t.Pow | t.Root | t.Apply):
            return expr
        return expr.map(lambda child: self.familiar(child, whole or isinstance(expr, t.Root | t.Apply)))

    def latex(self, node: Node) -> str:
        return authored(node, self.claim.scope.variables)

    def inline(self, node: Node) -> str:
        return f"${self.latex(node)}$"

    def is_proved(self, text: str, effort: int) -> bool:
        """As text, since that is what a reader will check."""
        if (text, effort) not in self._proved:
            self._proved[text, effort] = False
            with suppress(InputError):
                *_, step = read_claims(f"{self._preamble}\nclaim step: {text}\n")
                if isinstance(step, Claim) and (seconds := self.ladder.seconds_left()):
                    self._proved[text, effort] = judge(step, seconds / 2, self.seed, effort).verdict is Verdict.PROVED
        return self._proved[text, effort]


@dataclass(frozen=True)
class Case:
    """`facts` are all that is known here. `premises` are those beyond the assumptions, which each step must state."""

    page: Page
    facts: tuple[Statement, ...]
    premises: tuple[Statement, ...] = ()
    depth: int = 0

    def given(self, *premises: Statement) -> Case:
        return replace(self, facts=(*self.facts, *premises), premises=(*self.premises, *premises))

    def step(self, text: str, statement: Statement, always: bool = False) -> Steps:
        """If it may hold `always`, the premises are left out where it does."""
        nodes = list(t.walk(statement))
        if any(isinstance(node, t.Var) and t.is_fresh(node) for node in nodes) or length(statement) > MAX_LENGTH:
            raise NoArgument
        guarded = t.Implies(t.all_of(self.premises), statement) if self.premises else statement
        for form, effort in [(statement, QUICK)] * (always and guarded != statement) + [(guarded, FULL)]:
            if self.page.is_proved(shown := self.page.latex(form), effort):
                return [ArgumentStep(text, shown)]
        raise NoArgument

    def equality(self, text: str, *sides: Expr) -> Steps:
        """Without the sides that only reorder an earlier one, and so perhaps no step at all."""
        distinct = tuple(side for n, side in enumerate(sides) if not any(look_alike(side, s) for s in sides[:n]))
        if len(distinct) < 2:
            return []
        chain = t.Chain(distinct, ("=", "=")) if distinct[2:] else Compare(distinct[0], "=", distinct[1])
        return self.step(text, chain, always=True)

    def shows(self, statement: Statement, effort: int = QUICK) -> bool:
        ladder = self.page.ladder
        if effort > QUICK and not ladder.plausible(self.facts, statement):
            return False
        return bool(ladder.guarded(lambda: ladder.prove(self.facts, statement, effort), STEPS_FOR_A_QUESTION))

    def relation(self, expr: Expr, ops: Iterable[Op] = (">", "<", ">=", "<=")) -> Compare:
        """The first that is shown of `expr op 0`."""
        for op in ops:
            if any(self.shows(t.compare(expr, op), effort) for effort in (QUICK, NORMAL)):
                return t.compare(expr, op)
        raise NoArgument

    def proof(self, target: Statement) -> tuple[Goal, Proof]:
        for effort in (QUICK, NORMAL, FULL):
            if found := self.page.ladder.prove(self.facts, target, effort):
                return next(subproofs(found))
        raise NoArgument

    def forms(self, expr: Expr) -> list[Expr]:
        """Equal expressions, as the laws of powers and of moments rewrite it."""
        found = list(self.page.workings.variants(expr))
        if {"exp", "ln"} <= features(*found):
            found += [with_powers(form, RangeFacts(self.facts, self.page.ladder, effort=QUICK)) for form in found]
        return found

    def tidy(self, expr: Expr) -> Expr:
        return self.page.familiar(min(map(self.page.tidier, self.forms(expr)), key=length))

    def in_powers(self, expr: Expr) -> Expr:
        """With no defined name, and each base raised once."""
        return self.page.plain_tidier(self.forms(expr)[-1])

    def readable(self, statement: Statement) -> Statement:
        """A prover's statement, in the author's notation."""
        if not isinstance(statement, Compare):
            return statement.map(lambda part: self.readable(part) if isinstance(part, Statement) else part)
        left, right = (self.page.familiar(self.tidy(side), whole=True) for side in (statement.left, statement.right))
        op = statement.op
        if right == t.ZERO and isinstance(left, t.Neg):
            return Compare(left.arg, t.MIRRORED[op], right)
        return Compare(right, t.MIRRORED[op], left) if isinstance(left, t.Num) else Compare(left, op, right)


def look_alike(first: Node, second: Node) -> bool:
    """Whether equal expressions are written with the same symbols, as often each."""

    def symbols(node: Node) -> list[str]:
        own = (
            [repr(abs(node.value))]
            if isinstance(node, t.Num)
            else [getattr(node, "name", getattr(node, "function", ""))]
        )
        kind = (
            []
            if isinstance(node, t.Add | t.Mul | t.Neg)
            else [type(node).__name__, str(getattr(node, "orders", "")), *own]
        )
        return kind + [symbol for child in node.children for symbol in symbols(child)]

    return sorted(symbols(first)) == sorted(symbols(second))


def difference(comparison: Compare) -> Expr:
    """Left less right, as written."""
    left, right = comparison.left, comparison.right
    if t.ZERO in (left, right):
        return left if right == t.ZERO else -right
    return t.Add((*(left.terms if isinstance(left, t.Add) else (left,)), -right))


def upward(comparison: Compare) -> Compare:
    """With the larger side on the left, unless the other is 0."""
    turn = comparison.left == t.ZERO or (comparison.op in ("<", "<=") and comparison.right != t.ZERO)
    return Compare(comparison.right, t.MIRRORED[comparison.op], comparison.left) if turn else comparison
