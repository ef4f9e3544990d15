"""Whether a link was meant to follow from just the premises that its repair uses.

The words before a formula are weak evidence, since "then" and "we have" open definitions too. So they count only beside
evidence from the formulas' own places and shapes.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.matrices import is_matrix
from proofs_check.scanner.judging import changes
from proofs_check.scanner.judging.facts import Fact
from proofs_check.scanner.judging.slips import Slip
from proofs_check.scanner.reading.cues import Stance
from proofs_check.scanner.reading.names import TIME
from proofs_check.scanner.reading.situations import Role
from symbolic import tree as t
from symbolic.tree import Expr, Node, Num

# Displays further back than this are not what a step is usually derived from, unless it cites them.
NEAR = 4
LONG = 19
_SIZE_NEEDED = {**dict.fromkeys((*changes.PLAIN, changes.INDEX), LONG), changes.LOST_FACTOR: 27, changes.BRACKETS: 27}


@dataclass
class Intent:
    target: Fact
    slip: Slip

    def is_shown(self) -> bool:
        # Formulas in prose are mostly quoted or defined, often in a notation of their own.
        if self.target.link.aside and (is_matrix(self.target.difference) or self.slip.edit.kind not in changes.PLAIN):
            return False
        if not self._premises:
            return self._is_rewriting()
        # What is posited may well give a variant a name of its own.
        is_renamed = self.slip.edit.kind in changes.RENAMING and self.slip.edit.path[:1] == (0,)
        if is_renamed and not self.target.link.rank and self.target.link.cue.stance == Stance.POSITED:
            return False
        return (
            all(map(self._serves, self._premises))
            and (self._is_anchored() or self._is_too_long_for_chance())
            and all(map(self._carries_on, filter(self._is_rival, self._premises)))
            and self._is_no_coincidence()
        )

    @property
    def _premises(self) -> tuple[Fact, ...]:
        return self.slip.support.premises

    @property
    def _is_derived(self) -> bool:
        return self.target.link.cue.stance == Stance.DERIVED

    def _age(self, fact: Fact) -> int:
        is_cited = fact.implied or not set(fact.link.labels).isdisjoint(self.target.link.cue.cited)
        return 0 if is_cited else abs(self.target.link.position - fact.link.position)

    def _is_beside(self, premise: Fact) -> bool:
        return not self._age(premise) or premise.link.situation.passage == self.target.link.situation.passage

    def _is_rewriting(self) -> bool:
        """Whether it is offered as an identity, and not as an equation to be solved or a condition."""
        link, edit, size = self.target.link, self.slip.edit, self.slip.size
        is_recursion = edit.kind == changes.INDEX and TIME in t.free_variables(edit.old)
        is_short = min(map(atoms.size, self.slip.written)) < (7 if is_recursion else 4 * (not link.rank))
        if edit.kind in changes.RENAMING and is_short:
            return False
        parts, symbols = list(t.walk(*self.slip.written)), len(self.target.quantities)
        is_worked = any(isinstance(part, t.Derivative | atoms.Binder) for part in parts)
        # Two sides that are set equal are often one edit from an identity, above all in a symbol or two.
        is_supposed = link.cue.equated or link.cue.stance == Stance.POSITED
        if is_supposed and symbols and not is_worked and (symbols <= 2 or not link.rank):
            return False
        if link.rank:
            return size >= 4
        # An equation in one unknown is mostly there to be solved, but not if it works out a moment or a derivative.
        is_evaluation = edit.kind in changes.PLAIN and (is_worked or any(map(_is_moment, parts)))
        if size < (14 if symbols == 1 and not is_evaluation else 6 if self._is_derived else 10):
            return False
        is_closed = not symbols or edit.kind == changes.SIGN and size > 12
        return is_closed or is_worked or is_evaluation or not any(map(_is_bare, (self.target.left, self.target.right)))

    def _serves(self, premise: Fact) -> bool:
        """Whether the author can have had it in mind."""
        link = self.target.link
        if premise.repaired or (link.aside and premise.link.display != link.display):
            return False
        # A rewriting that could not be checked is as likely to hold the slip.
        sides = (premise.left, premise.link.readings[0].right or premise.right)
        is_rewriting = premise.link.rank and not (premise.link.aside or any(map(_is_bare, sides)))
        if is_rewriting and not premise.derived and premise.left != premise.link.head and self._premises[1:]:
            return False
        # If the chain's own start rivals another equation, the two may be cases of one thing.
        is_own = premise.link.position == link.position and not (premise.link.aside or premise.how or premise.derived)
        if is_own and link.rank and any(p is not premise and p.link.head == link.head for p in self._premises):
            return False
        is_passing = len(premise.quantities) == 1 or (premise.link.aside and not self._is_beside(premise))
        if is_passing and self._age(premise) > NEAR:
            return False
        # Whoever puts in a value for a symbol does not go on writing the symbol.
        is_value = premise.subject is not None and not atoms.quantities(premise.right)
        return not (is_value and premise.subject in atoms.quantities(self.slip.written[1]))

    def _is_too_long_for_chance(self) -> bool:
        """A long formula that is no copy does not come within one small edit of its premises by accident."""
        needed = _SIZE_NEEDED.get(self.slip.edit.kind, math.inf)
        # Equations of two models together come near to a third: a factor may be 1 in one of them.
        is_one_model = len({premise.link.situation.passage for premise in self._premises}) == 1
        return is_one_model and not self.target.link.cue.sets_scene and self.slip.size >= needed

    def _is_anchored(self) -> bool:
        """Whether the link continues a chain, cites a premise, or stands close after one of its own model."""
        link, premises = self.target.link, self._premises
        is_tied = link.rank or any(not self._age(p) or (p.link.aside and self._age(p) <= 1) for p in premises)
        if link.cue.sets_scene and not is_tied:
            return False
        beyond = [premise for premise in premises if not self._is_beside(premise)]
        if len(beyond) == len(premises) and not link.rank and any(p.link.section != link.section for p in beyond):
            return False
        # Several distant equations at once are likely to belong to another model.
        if len(premises) > 2 and sum(self._age(p) > (NEAR if p in beyond else 3 * NEAR) for p in premises) > 1:
            return False
        is_plain = self.slip.edit.kind in changes.PLAIN
        # A symbol that is missing from another model's equation may just be 1 there.
        if not (is_plain or link.rank) and any(self._age(premise) > NEAR for premise in beyond):
            return False
        if min(map(self._age, premises)) > NEAR:
            return self.slip.size >= 8 and (bool(link.rank) or is_plain and self._is_derived and not beyond)
        return bool(link.rank) or is_plain or self._is_close_enough()

    def _is_close_enough(self) -> bool:
        """For an edit that a special case could explain."""
        link, edit, premises = self.target.link, self.slip.edit, self._premises
        reach = NEAR if edit.kind in (changes.INDEX, changes.PRIME) else 2
        lost = atoms.quantities(edit.new) - atoms.quantities(edit.old) if edit.kind == changes.LOST_FACTOR else ()
        premises = tuple(p for p in premises if all(q in p.quantities or isinstance(q, t.Var) for q in lost))
        if len(premises) > 2 and self.slip.size < 10 and all(map(self._age, premises)):
            return False
        premises = tuple(premise for premise in premises if not premise.link.aside) or premises
        is_announced = self._is_derived or (self.slip.size >= 8 and link.cue.stance == Stance.NEUTRAL)
        return is_announced and any(self._age(premise) <= reach and self._is_beside(premise) for premise in premises)

    def _is_rival(self, premise: Fact) -> bool:
        """Whether it gives the same thing another value, or is the link but for the edit, as a variant would be."""
        if _form(premise) == _form(self.slip.fact):
            return True
        return premise.left == self.target.left and not (premise.how or self.target.link.rank)

    def _carries_on(self, rival: Fact) -> bool:
        """Whether the link works on from its rival, and is not that of another model."""
        link, edit, size = self.target.link, self.slip.edit, self.slip.size
        is_copy, is_alone = _form(rival) == _form(self.slip.fact), len(self._premises) == 1
        is_same_left = rival.link.readings[0].left == link.readings[0].left and not rival.how
        is_scaled = edit.kind in (changes.LOST_FACTOR, changes.EXTRA_FACTOR) and len(edit.path) == 1
        if (edit.kind == changes.NAME and (is_copy or is_alone)) or (is_scaled and is_alone and is_same_left):
            return False
        if rival.how:
            return self._is_derived and size >= 5 or size >= 30 and link.cue.stance > Stance.POSITED
        if not self._is_beside(rival) or (self._age(rival) > NEAR and not link.rank) or (is_copy and size < 8):
            return False
        others = [premise for premise in self._premises if premise is not rival]
        if all(map(self._is_beside, others)) and others and min(map(self._age, self._premises)) <= 1 and not is_copy:
            return True
        if rival.link.aside and not link.rank:
            return False
        # Words that say anything of their own may have turned to another case.
        is_next = link.cue.connected and self._age(rival) <= 1
        is_joined = is_next or rival.link.display == link.display or not self._age(rival)
        is_recalled = rival.derived and (link.cue.connected or link.situation.role == Role.PROOF)
        return self._is_derived and (is_joined or is_recalled or bool(link.rank))

    def _is_no_coincidence(self) -> bool:
        """Among plain numbers, or in a short link, some edit will often happen to fit."""
        if self.slip.edit.kind == changes.NUMBER and self._premises[2:] and not atoms.quantities(self.target.right):
            return False
        return self._is_derived or (self.slip.size >= 5 and any(len(p.quantities) > 1 for p in self._premises))


def _is_bare(side: Expr) -> bool:
    return isinstance(side, Num) or atoms.is_symbol(side)


def may_be_opposite(slip: Slip) -> bool:
    """Whether an inequality may be the other bound, or say when the one before it fails."""
    is_turned = slip.edit.kind == changes.RELATION or (slip.edit.kind == changes.SIGN and len(slip.edit.path) == 1)
    link = slip.fact.link
    # Whoever turns it round on dividing by a symbol may know that symbol to be negative.
    if is_turned and any(map(atoms.is_symbol, slip.support.positive)):
        return True
    return is_turned and not link.cue.connected and all(p.link.display != link.display for p in slip.support.premises)


def _is_moment(node: Node) -> bool:
    name = atoms.name_of(node)
    return atoms.MEANS in name or name.startswith((atoms.EXPECTATION, atoms.VARIANCE, atoms.COVARIANCE))


def _form(fact: Fact) -> Any:
    return outline(t.Compare(fact.left, "=", fact.right))


def outline(node: Any) -> Any:
    """The same for trees that differ only in the order or grouping of their terms, factors or sides."""
    if not isinstance(node, Node) or not node.children or isinstance(node, Num):
        return repr(node)
    commutes = isinstance(node, t.Add | t.Mul | t.Compare)
    parts = [outline(child) for child in (_factors(node) if isinstance(node, t.Mul) else node.children)]
    return (
        f"{type(node).__name__}{atoms.name_of(node)}{getattr(node, 'orders', '')}{sorted(parts) if commutes else parts}"
    )


def _factors(node: Node) -> list[Node]:
    return [part for factor in node.factors for part in _factors(factor)] if isinstance(node, t.Mul) else [node]
