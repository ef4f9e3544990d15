"""The equations and inequalities that a paper has stated so far, indexed by the names in them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache

from proofs_check.manuscript.chains import EQUALITIES, INEQUALITIES
from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.derivatives import carried_out
from proofs_check.scanner.algebra.normal import normalised
from proofs_check.scanner.algebra.standard import spelled
from proofs_check.scanner.reading.cues import Stance
from proofs_check.scanner.reading.links import Link, Moves, Reading
from proofs_check.scanner.reading.purposes import Purpose
from proofs_check.scanner.reading.situations import Role
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.quotient import TooLarge
from symbolic.tree import Expr, Var

RECENT, PER_NAME = 10, 4
# What exact algebra raises on a formula that is too large, or that divides by zero.
BEYOND_REACH = (TooLarge, ZeroDivisionError, OverflowError, RecursionError)
_ORDERS = ("O", "o", r"\mathcal{O}")
_COUNTERS = frozenset(map(Var, "ijt"))
_CONDITIONAL = re.compile(r"\b(if|when|whenever|unless|provided|at|as|otherwise)\b")


def prepared(side: Expr, moves: Moves) -> Expr:
    return normalised(carried_out(spelled(side), moves))


@lru_cache(maxsize=1 << 14)
def key_of(quantity: Expr) -> str:
    """What a symbol shares with its shifted, starred and differentiated forms."""
    while isinstance(quantity, t.Derivative):
        quantity = quantity.body
    stem = atoms.stem_of(atoms.name_of(quantity))
    return stem[5:-1] if stem.startswith(r"\bar{") else stem


@dataclass(frozen=True, eq=False)
class Fact:
    """`how` says what was done to the link's own statement. A `slip` is a suspect link as it was written.

    One that is `implied` was worked out for the step in hand, as a first-order condition is. `settings` are the
    numbers that were put in for symbols on the way to it. It holds where its `provisos` are positive, and was reached
    by moving the symbols `varied` while those `held` stayed fixed.
    """

    left: Expr
    right: Expr
    link: Link
    how: str = ""
    derived: bool = False
    slip: bool = False
    repaired: bool = False
    implied: bool = False
    settings: frozenset[tuple[Expr, Expr]] = frozenset()
    provisos: tuple[Expr, ...] = ()
    varied: frozenset[Expr] = frozenset()
    held: frozenset[Expr] = frozenset()

    @cached_property
    def difference(self) -> Expr:
        """Zero for an equation, and positive for an inequality."""
        larger, smaller = (self.right, self.left) if self.link.relation in ("<", r"\le") else (self.left, self.right)
        return t.Add((larger, t.Neg(smaller))) if smaller != t.ZERO else larger

    @cached_property
    def quantities(self) -> frozenset[Expr]:
        return atoms.quantities(self.difference)

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(map(key_of, self.quantities))

    @cached_property
    def lone(self) -> frozenset[Expr]:
        """The quantities that it holds only once, which therefore cannot cancel."""
        return frozenset(q for q in self.quantities if atoms.occurrences(self.difference, q) == 1)

    @property
    def sets_value(self) -> bool:
        sides = (self.left, self.right)
        return any(isinstance(side, t.Num) for side in sides) and any(map(atoms.is_symbol, sides))

    @cached_property
    def is_property(self) -> bool:
        """Whether it shortens a product of matrices, as U'U = I, MM = M and P' = P do."""
        is_short = atoms.name_of(self.left) in (atoms.WORD, atoms.TRANSPOSE) and atoms.size(self.left) <= 5
        return is_short and (isinstance(self.right, t.Num) or self.right in self.left.children)

    @cached_property
    def subject(self) -> Expr | None:
        """The symbol that it gives a value, if it has that form."""
        is_lone = atoms.is_symbol(self.left) or isinstance(self.left, t.Derivative)
        return self.left if is_lone and self.left not in atoms.quantities(self.right) else None


def settings_of(premises: Iterable[Fact]) -> frozenset[tuple[Expr, Expr]]:
    found: set[tuple[Expr, Expr]] = set()
    for premise in premises:
        found |= premise.settings
        if premise.subject is not None and not atoms.quantities(premise.right):
            found.add((premise.subject, rational.normal(premise.right)))
    return frozenset(found)


def fact_of(link: Link, reading: Reading) -> Fact | None:
    if reading.left is None or reading.right is None or link.relation not in EQUALITIES | INEQUALITIES:
        return None
    with suppress(*BEYOND_REACH):
        return Fact(prepared(reading.left, reading.moves), prepared(reading.right, reading.moves), link)
    return None


def is_indeterminate(reading: Reading) -> bool:
    """Whether it holds O(n), or infinity as a term, which need not equal themselves."""

    def holds(node: t.Node) -> bool:
        if isinstance(node, t.Call) and atoms.stem_of(node.name) in _ORDERS and atoms.in_role(node, atoms.ARGUMENT):
            return True
        if isinstance(node, t.Add | t.Mul | t.Div) and not {t.INFINITY, t.Neg(t.INFINITY)}.isdisjoint(node.children):
            return True
        return any(map(holds, [node.body] if isinstance(node, atoms.Binder) else node.children))

    return any(map(holds, filter(None, (reading.left, reading.right))))


def usable(link: Link, reading: Reading) -> Fact | None:
    """The link as a premise, if it can be one."""
    fact = None if link.unknown or link.cue.disowned or is_indeterminate(reading) else fact_of(link, reading)
    if fact is None or fact.quantities <= _COUNTERS or atoms.ELLIPSIS in fact.quantities:
        return None
    return None if t.INFINITY in (fact.left, fact.right) else fact


def is_in_scope(premise: Fact, target: Fact) -> bool:
    """Not if it belongs to a rival case, or is what the target's own proof is to show."""
    theirs, ours = premise.link.situation, target.link.situation
    if premise.link.number == target.link.number:
        return False
    is_cited = bool(premise.link.labels) and not set(premise.link.labels).isdisjoint(target.link.cue.cited)
    if premise.link.cue.goal and not (is_cited or target.link.cue.goal):
        return False
    is_result = theirs.role == Role.CONCLUSION and ours.role == Role.PROOF and not premise.link.explains
    if is_result and (theirs.result == ours.result or (premise.left == target.left and not is_cited)):
        return False
    if _CONDITIONAL.search(premise.link.qualifier) and premise.link.qualifier != target.link.qualifier:
        return premise.link.position == target.link.position
    return theirs.case not in ours.rivals


class Facts:
    def __init__(self) -> None:
        self.equations: list[Fact] = []
        self.inequalities: list[Fact] = []
        self.properties: dict[Expr, Fact] = {}
        self.objectives: list[tuple[Expr, Link]] = []
        self.constraints: list[Fact] = []
        self.labelled: defaultdict[str, list[Fact]] = defaultdict(list)
        self._redefined: dict[Expr, int] = {}
        self._mentions: defaultdict[str, list[Fact]] = defaultdict(list)
        self._definitions: defaultdict[str, list[Fact]] = defaultdict(list)

    def add(self, fact: Fact) -> None:
        if Purpose.CONSTRAINT in fact.link.purpose and len(fact.quantities) > 2 and not fact.link.rank:
            self.constraints += [fact] * (not (fact.slip or fact.derived or fact.link.explains))
        if fact.link.relation in INEQUALITIES:
            self.inequalities.append(fact)
            return
        self.equations.append(fact)
        if fact.is_property:
            self.properties[fact.left] = fact
        if self._redefines(fact):
            self._redefined[fact.left] = fact.link.position
        for label in fact.link.labels:
            self.labelled[label].append(fact)
        for key in fact.keys:
            self._mentions[key].append(fact)
        if fact.subject is not None:
            self._definitions[atoms.name_of(fact.subject) or key_of(fact.subject)].append(fact)
            if atoms.name_of(fact.subject) != key_of(fact.subject):
                self._definitions[key_of(fact.subject)].append(fact)

    def note_objectives(self, link: Link, reading: Reading) -> None:
        """What a first-order condition may later be taken of."""
        is_mean = reading.left is not None and atoms.is_operator(reading.left, atoms.EXPECTATION)
        is_payoff = reading.left is not None and (atoms.is_symbol(reading.left) or is_mean) and not link.aside
        is_alone = not link.relation and (Purpose.OBJECTIVE in link.purpose or not link.aside)
        for side in filter(None, (reading.left, reading.right)[bool(link.rank) :]) if not link.unknown else ():
            best = [p for p in t.walk(side) if atoms.is_operator(p) and atoms.name_of(p)[:4] in (r"\max", r"\min")]
            is_named = is_payoff and side is reading.right or is_alone
            if best or (is_named and atoms.size(side) > 4 and Purpose.CONSTRAINT not in link.purpose):
                self.objectives.append((best[0] if best else side, link))  # type: ignore[arg-type]

    def _redefines(self, fact: Fact) -> bool:
        link = fact.link
        is_posited = link.cue.stance == Stance.POSITED and not (fact.derived or link.aside or link.rank)
        earlier = self._definitions.get(atoms.name_of(fact.left), [])[-PER_NAME:]
        rivals = [other for other in earlier if other.subject == fact.subject and other.link.section != link.section]
        return is_posited and fact.subject is not None and bool(rivals)

    def is_stale(self, fact: Fact) -> bool:
        """Whether it speaks of a symbol that a later section has defined anew."""
        bodies = (q.body if isinstance(q, t.Derivative) else q for q in fact.quantities)
        return any(self._redefined.get(body, -1) > fact.link.position for body in bodies)

    def cited_by(self, link: Link) -> list[Fact]:
        return [fact for label in link.cue.cited for fact in self.labelled.get(label, ())[-4:]]

    def about(self, quantities: Iterable[Expr]) -> list[Fact]:
        """The latest facts that mention or define these."""
        found = []
        for quantity in quantities:
            key = key_of(quantity)
            for name in dict.fromkeys((atoms.name_of(quantity), key)):
                found += self._definitions.get(name, [])[-PER_NAME:]
            found += self._mentions.get(key, [])[-PER_NAME:]
        return found

    def properties_in(self, target: Fact) -> list[Fact]:
        """Those whose left side it holds, alone or within a longer product."""
        parts = atoms.parts_of(target.difference) if self.properties else frozenset()
        runs = [part.children for part in parts if atoms.is_operator(part, atoms.WORD)]
        held = {run[at : at + n] for run in runs for n in (2, 3) for at in range(len(run) - n + 1)}
        return [fact for left, fact in self.properties.items() if left in parts or left.children in held]

    def has_met(self, quantity: Expr) -> bool:
        return key_of(quantity) in self._mentions

    def knows(self, quantity: t.Node) -> bool:
        name = atoms.name_of(quantity)
        recent = self._mentions.get(key_of(quantity), [])[-4 * RECENT :]
        return any(atoms.name_of(known) == name for fact in recent for known in fact.quantities)
