"""What every prover is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, Protocol

from symbolic import tree
from symbolic.tree import Expr, Node, Statement

# A call to the ladder tries the rungs that cost no more than its effort.
QUICK, NORMAL, FULL = 19, 59, 99

CALCULUS = frozenset({"Sum", "Product", "Integral", "Limit"})


@dataclass(frozen=True)
class Goal:
    """To show: `target` is true wherever all `facts` are.

    The ladder has already shown that the target is defined there, has added the side conditions of facts and target
    to the facts, and has removed `Guarded` outside binders. No fact is an `And`. The target `FALSE` asks whether the
    facts are contradictory.
    """

    facts: tuple[Statement, ...]
    target: Statement

    @cached_property
    def features(self) -> frozenset[str]:
        return features(self.target, *self.facts)

    @cached_property
    def is_about_families(self) -> bool:
        """Whether it becomes a goal in plain numbers once each member and each sum has a name."""
        is_plain = not (self.features & {"Moment", "random"} or _is_quantified(self.target))
        return "Indexed" in self.features and is_plain


def _is_quantified(node: Node) -> bool:
    return isinstance(node, Statement) and (bool(tree.bound_variables(node)) or any(map(_is_quantified, node.children)))


def features(*nodes: Node) -> frozenset[str]:
    """The node classes and built-in functions that occur, and `power` for any exponent but an integer literal."""
    return frozenset().union(*map(_features_under, nodes))


@lru_cache(maxsize=1 << 12)
def _features_under(root: Node) -> frozenset[str]:
    found: set[str] = set()
    for node in tree.walk(root):
        found.add(type(node).__name__)
        if isinstance(node, tree.Var):
            found.add(node.kind)
        elif isinstance(node, tree.Apply):
            found.add(node.function)
        elif isinstance(node, tree.Const):
            found.add(node.name)
        elif isinstance(node, tree.Pow) and not (
            isinstance(node.exponent, tree.Num) and tree.is_integer(node.exponent)
        ):
            found.add("power")
    return frozenset(found)


@dataclass(frozen=True)
class Proof:
    """The methods used, outermost first, and the libraries whose answers they rest on.

    The rest only serves to write the argument out: this step's own `method`, the proofs that it joins, the formulas
    that it is `about`, and the `goal` if the ladder recorded one.
    """

    methods: tuple[str, ...] = ()
    trusts: frozenset[str] = frozenset()
    method: str = field(default="", compare=False, repr=False)
    parts: tuple[Proof, ...] = field(default=(), compare=False, repr=False)
    about: tuple[Expr, ...] = field(default=(), compare=False, repr=False)
    goal: Goal | None = field(default=None, compare=False, repr=False)


def proof(method: str, *parts: Proof, trusts: Iterable[str] = (), about: tuple[Expr, ...] = ()) -> Proof:
    """A proof by `method` from the proofs of its subgoals. A step not worth naming has the method ""."""
    methods = dict.fromkeys(name for name in (method, *(m for part in parts for m in part.methods)) if name)
    return Proof(tuple(methods), frozenset(trusts).union(*(part.trusts for part in parts)), method, parts, about)


class OutOfBudget(Exception):
    """The running rung has spent its share. Only the ladder catches this."""


class Samples(Protocol):
    def of(self, expr: Expr) -> Any:
        """The array of the expression's floating-point values at some points."""


class Ladder(Protocol):
    @property
    def effort(self) -> int:
        """The effort of the call that is being served."""

    def prove(self, facts: Iterable[Statement], target: Statement, effort: int = QUICK) -> Proof | None:
        """Shows that `target` is defined and true wherever the facts are true. Remembers its answers."""

    def plausible(self, facts: Iterable[Statement], target: Statement) -> bool:
        """False if a quick look finds the target false. It saves time, and no proof may rest on either answer."""

    def samples(self, facts: tuple[Statement, ...], target: Statement) -> Samples:
        """Points at which the facts seem to hold, for guessing what a proof then checks."""

    def spend(self, steps: int = 1) -> None:
        """Counts work, a step being about a millisecond. Raises `OutOfBudget`."""

    def seconds_left(self) -> float:
        """The backstop, for libraries that take a time limit."""


@dataclass(frozen=True)
class Rung:
    """A prover's place on the ladder. Its module is imported only for a goal that has one of the features it `needs`.

    `steps` is its budget, subgoals included.
    """

    module: str
    cost: int
    steps: int = 1000
    needs: frozenset[str] = frozenset()
