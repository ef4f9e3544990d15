"""Whether a link was meant to follow from just the premises that its repair uses."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.judging import changes
from proofs_check.scanner.judging.facts import Fact
from proofs_check.scanner.judging.slips import Slip
from proofs_check.scanner.reading.cues import Stance
from proofs_check.scanner.reading.names import TIME
from symbolic import tree as t
from symbolic.tree import Expr, Node, Num

# Displays further back than this are not what a step is usually derived from, unless it cites them.
NEAR = 4


@dataclass
class Intent:
    target: Fact
    slip: Slip

    def _age(self, fact: Fact) -> int:
        is_cited = not set(fact.link.labels).isdisjoint(self.target.link.cue.cited)
        return 0 if is_cited else abs(self.target.link.position - fact.link.position)

    def is_shown(self) -> bool:
        link, premises, size = self.target.link, self.slip.support.premises, self.slip.size
        is_derived = link.cue.stance == Stance.DERIVED
        if not premises:
            is_condition = not link.rank and any(map(_is_bare, (self.target.left, self.target.right)))
            if not link.rank and len(self.target.quantities) == 1 and size < 14:
                return False
            is_closed = not self.target.quantities or self.slip.edit.kind == changes.SIGN and size > 12
            is_recursion = self.slip.edit.kind == changes.INDEX and TIME in t.free_variables(self.slip.edit.old)
            is_short = min(map(atoms.size, self.slip.written)) < (7 if is_recursion else 4 * (not link.rank))
            if self.slip.edit.kind in changes.RENAMING and is_short:
                return False
            return (
                size >= (4 if link.rank else 6)
                and (is_derived or size >= 10)
                and (is_closed or not is_condition or self._has_operator())
            )
        if not self._are_in_reach(premises):
            return False
        # Among plain numbers, some edit will often happen to fit.
        values = [premise for premise in premises if len(premise.quantities) == 1]
        if any(self._age(premise) > NEAR for premise in values) or (len(values) == len(premises) and not is_derived):
            return False
        if min(map(self._age, premises)) > NEAR and not (is_derived and size >= 8 or size >= 20):
            return False
        kind = self.slip.edit.kind
        if kind not in changes.PLAIN and not link.rank and not self._is_close_enough(premises):
            return False
        if kind == changes.NUMBER and len(premises) > 2 and not atoms.quantities(self.target.right):
            return False
        stated = [outline(t.Compare(premise.left, "=", premise.right)) for premise in premises]
        if outline(t.Compare(self.slip.fact.left, "=", self.slip.fact.right)) in stated:
            # It differs from an earlier equation in one place: a misquotation, or a variant on purpose.
            if self.slip.edit.kind == changes.NAME or not (premises[0].how or self._is_beside(premises[0])):
                return False
            return is_derived and size >= (5 if premises[0].how else 8) or size >= 30 and link.cue.stance > 0
        return is_derived or size >= 5

    def _is_close_enough(self, premises: tuple[Fact, ...]) -> bool:
        """For an edit that a special case, or a second expression for the same thing, could explain."""
        link, kind = self.target.link, self.slip.edit.kind
        is_second = len(premises) == 1 and premises[0].left == self.target.left and not premises[0].how
        is_scaled = kind in (changes.LOST_FACTOR, changes.EXTRA_FACTOR) and len(self.slip.edit.path) == 1
        if is_second and (kind == changes.NAME or is_scaled):
            return False
        reach = NEAR if kind in (changes.INDEX, changes.PRIME) else 2
        lost = (
            atoms.quantities(self.slip.edit.new) - atoms.quantities(self.slip.edit.old)
            if kind == changes.LOST_FACTOR
            else ()
        )
        premises = tuple(
            premise for premise in premises if all(q in premise.quantities or isinstance(q, t.Var) for q in lost)
        )
        if len(premises) > 2 and self.slip.size < 10 and all(map(self._age, premises)):
            return False
        premises = tuple(premise for premise in premises if not premise.link.aside) or premises
        is_announced = link.cue.stance == Stance.DERIVED or (self.slip.size >= 8 and link.cue.stance == Stance.NEUTRAL)
        return is_announced and any(self._age(premise) <= reach and self._is_beside(premise) for premise in premises)

    def _has_operator(self) -> bool:
        return any(isinstance(part, t.Derivative | atoms.Binder) for part in t.walk(*self.slip.written))

    def _is_beside(self, premise: Fact) -> bool:
        return not self._age(premise) or premise.link.situation.passage == self.target.link.situation.passage

    def _are_in_reach(self, premises: tuple[Fact, ...]) -> bool:
        """Whether they belong to the link's own model and case."""
        link = self.target.link
        if link.aside and any(premise.link.display != link.display for premise in premises):
            return False
        # Several distant equations at once are likely to belong to another model.
        if len(premises) > 2 and sum(self._age(premise) > 3 * NEAR for premise in premises) > 1:
            return False
        beyond = [premise for premise in premises if not self._is_beside(premise)]
        if any(premise.repaired for premise in premises):
            return False
        # A second value for the same thing may be that of another model, unless a value was just put into the first.
        for rival in (p for p in premises if p.left == self.target.left and not p.how and not link.rank):
            is_evaluated = not beyond and any(p is not rival and self._age(p) <= 1 for p in premises)
            is_derived = link.cue.stance == Stance.DERIVED and not rival.link.aside
            if rival in beyond or not (is_derived or is_evaluated):
                return False
        return len(beyond) < len(premises) or all(p.link.section == link.section for p in beyond) or bool(link.rank)


def _is_bare(side: Expr) -> bool:
    return isinstance(side, Num) or atoms.is_symbol(side)


def outline(node: Any) -> Any:
    """The same for trees that differ only in the order of their terms, factors or sides."""
    if not isinstance(node, Node) or not node.children or isinstance(node, Num):
        return repr(node)
    parts = [outline(child) for child in node.children]
    commutes = isinstance(node, t.Add | t.Mul | t.Compare)
    return (
        f"{type(node).__name__}{atoms.name_of(node)}{getattr(node, 'orders', '')}{sorted(parts) if commutes else parts}"
    )
