"""The facts under which a transcendental prover works, and the evidence that it gathers on the way."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Any, NamedTuple

from proofs_check.provers.base import Goal, Ladder, Proof, proof
from proofs_check.provers.known_facts import KnownFacts, by_arithmetic
from proofs_check.provers.polynomial.setting import connected
from proofs_check.provers.polynomial.signs import POSITIVE, Signs, from_parts
from proofs_check.provers.transcendental import ALGEBRAIC
from symbolic import domain, tree
from symbolic.algebra import powers, rational
from symbolic.tree import Apply, Compare, Expr, Node, Num, Op, Statement


@dataclass(frozen=True)
class AtomFacts(KnownFacts):
    _answers: dict[tuple[Statement, int], bool] = field(default_factory=dict)

    def given(self, facts: Iterable[Statement]) -> AtomFacts:
        return AtomFacts(tuple(dict.fromkeys(facts)), self.ladder, self.used)

    def assuming(self, *facts: Statement) -> AtomFacts:
        return self.given((*self.facts, *facts))

    def prove(self, target: Statement, effort: int | None = None) -> Proof | None:
        return self.ladder.prove(self.facts, target, self.ladder.effort if effort is None else effort)

    def plausible(self, target: Statement) -> bool:
        if (plain := by_arithmetic(target)) is not None:
            return plain
        self.ladder.spend(3)
        return self.ladder.plausible(self.facts, target)

    def is_worth_trying(self, target: Statement) -> bool:
        """The screen on a prover's own goal. Tests turn it off, so that it cannot hide an unsound step."""
        return self.plausible(target)

    def holds(self, statement: Statement, effort: int = ALGEBRAIC) -> bool:
        """Whether it is shown. The algebraic rungs never call back, so they may be asked even while normalising."""
        if (statement, effort) not in self._answers:
            self._answers[statement, effort] = self._is_shown(self.facts, statement, effort)
        return self._answers[statement, effort]

    def defines(self, node: Node) -> bool:
        return all(map(self.holds, domain.conditions(node)))

    def is_positive(self, expr: Expr) -> bool:
        """Of an expression that is known to be defined."""
        plain = self._plain_sign(expr)
        return plain == POSITIVE or (1 in plain and self.holds(tree.compare(expr, ">")))

    @cached_property
    def _positives(self) -> set[Expr]:
        ordered = (fact for fact in self.facts if isinstance(fact, Compare) and fact.op in ("<", ">"))
        pairs = ((fact.left, fact.right) if fact.op == ">" else (fact.right, fact.left) for fact in ordered)
        return {high for high, low in pairs if isinstance(low, Num) and low.value >= 0}

    def is_plainly_positive(self, expr: Expr) -> bool:
        return self._plain_sign(expr) == POSITIVE

    def _plain_sign(self, expr: Expr) -> Signs:
        """By its form, which answers most questions far sooner than the ladder would."""
        match expr:
            case _ if expr in self._positives:
                return POSITIVE
            case Apply("exp" | "Phi") | tree.Const():
                return POSITIVE
            case tree.Pow(base) | tree.Root(base) if self.is_plainly_positive(base):
                return POSITIVE
        return from_parts(expr, self._plain_sign)

    def sign(self, expr: Expr) -> int:
        """1 or -1 if it is shown, else 0."""
        return 1 if self.is_positive(expr) else -int(self.is_positive(-expr))

    def is_nonzero(self, expr: Expr) -> bool:
        return bool(self.sign(expr)) or self.holds(tree.compare(expr, "!="))

    def normal(self, expr: Expr) -> Expr:
        """The normal form of an expression that is known to be defined."""
        self.ladder.spend()
        return powers.reduced(powers.NormalForm(self.is_positive).of(expr)[0])

    def proof(self, method: str, *parts: Proof, about: tuple[Expr, ...] = ()) -> Proof:
        return proof(method, *parts, trusts={"FLINT"}.union(*(part.trusts for part in self.used)), about=about)


class Subgoal(NamedTuple):
    setting: AtomFacts
    target: Statement
    effort: int | None = None


def prove_all(subgoals: Iterable[Subgoal]) -> list[Proof] | None:
    found = []
    for setting, target, effort in subgoals:
        if not (part := setting.prove(target, effort)):
            return None
        found.append(part)
    return found


Reading = Callable[[Goal, Ladder], tuple[AtomFacts, Any]]


def once_per_goal(read: Reading) -> Reading:
    """Keeps a reading of the goal on the goal, so that all the rungs that see it share the work."""

    @wraps(read)
    def remembered(goal: Goal, ladder: Ladder) -> tuple[AtomFacts, Any]:
        if (key := f"_{read.__name__}") not in goal.__dict__:
            goal.__dict__[key] = read(goal, ladder)
        return goal.__dict__[key]

    return remembered


@once_per_goal
def normalised(goal: Goal, ladder: Ladder) -> tuple[AtomFacts, Any]:
    """The facts that bear on the target, and the target, in one normal form."""
    setting = AtomFacts(connected(goal.facts, goal.target), ladder)
    form = powers.NormalForm(setting.is_positive)
    ladder.spend()
    target, *facts = form.of(goal.target, *setting.facts)
    facts += [tree.compare(base, ">") for base in form.positives if not isinstance(base, Num)]
    return setting.given(facts), target


def against_zero(statement: Statement) -> tuple[Expr, Op] | None:
    """A comparison as `expr op 0`, where op is never < or <=."""
    if not isinstance(statement, Compare) or tree.INFINITY in rational.atoms(statement):
        return None
    if statement.op in ("<", "<="):
        return powers.reduced(statement.right - statement.left), tree.MIRRORED[statement.op]
    return powers.reduced(statement.left - statement.right), statement.op
