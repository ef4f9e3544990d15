"""Whether a repair is worth an alarm, a hunch, or nothing.

Most links that do not follow are definitions, conditions, special cases or uses of a known fact, and an edit can often
stand in for that fact. A natural edit makes a hunch. An alarm needs evidence on three counts besides: that the formulas
were read rightly, that the link was meant to follow (`intent`), and that no tacit fact makes it right (`tacit`).
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.matrices import expanded
from proofs_check.scanner.judging import changes
from proofs_check.scanner.judging.deduction import Deducer, Support, seems_zero
from proofs_check.scanner.judging.facts import BEYOND_REACH, Fact, Facts
from proofs_check.scanner.judging.intent import Intent, outline
from proofs_check.scanner.judging.judgement import Judgement
from proofs_check.scanner.judging.slips import Slip
from proofs_check.scanner.judging.tacit import TacitFact, change_of, essential
from proofs_check.scanner.reading.cues import Stance
from proofs_check.scanner.reading.links import Doubt, Reading
from proofs_check.scanner.reading.names import TIME
from symbolic import tree as t
from symbolic.tree import Expr, Num

MAX_PREMISES = 5


class Belief(IntEnum):
    NONE = 0
    HUNCH = 1
    ALARM = 2


def could_be_slip(target: Fact) -> bool:
    link = target.link
    if link.relation == r"\equiv" and not link.rank or link.cue.approximate or atoms.IMAGINARY in target.quantities:
        return False
    if link.cue.disowned or _has_unit(link.readings[0]):
        return False
    # `3 ± 1 = 2` names one of two values.
    if target.quantities == {atoms.PLUS_OR_MINUS}:
        return False
    if any(map(_has_vanishing_factor, filter(None, (link.readings[0].left, link.readings[0].right)))):
        return False
    # In prose, a name such as π may be the subject of the sentence rather than a number.
    if link.aside and not target.quantities and any(isinstance(part, t.Const) for part in t.walk(target.difference)):
        return False
    # Among numbers, a logarithm may be to the base 2 or 10.
    if not target.quantities and "\\log" in link.transcript and "\\log_" not in link.transcript:
        return False
    is_substantial = link.cue.stance > Stance.POSITED or atoms.size(target.difference) >= 14
    return is_substantial and t.INFINITY not in (target.left, target.right)


def is_plainly_read(found: Judgement) -> bool:
    """A repair that fits speaks for the reading that it was found in, unless that is known to be only nearly right."""
    harmless = {Doubt.TWO_READINGS} if found.slip or found.support.premises else set()
    if found.slip and _touches_guess(found.slip, found.link.readings):
        return False
    harmless |= {Doubt.SHIFT} if found.slip and found.slip.edit.kind in changes.PLAIN else set()
    return all(link.doubts <= harmless for link in (found.link, *(premise.link for premise in found.support.premises)))


def _touches_guess(slip: Slip, readings: tuple[Reading, ...]) -> bool:
    """Whether it edits a letter that is a factor in one reading and a function in the other."""
    held = [frozenset().union(*map(atoms.quantities, filter(None, (each.left, each.right)))) for each in readings]
    old, new = atoms.quantities(slip.edit.old), atoms.quantities(slip.edit.new)
    guessed = {q for q in held[0] - held[-1] if any(atoms.name_of(q) == atoms.name_of(o) for o in held[-1])}
    return not guessed.isdisjoint(old if slip.edit.kind == changes.BRACKETS else old ^ new)


def seems_false(found: Judgement) -> bool:
    """A rewriting that fails on its own is no premise, even where that is not enough for an alarm."""
    is_plain = found.slip is not None and found.slip.edit.kind in changes.PLAIN
    return (
        found.hunch and found.link.rank > 0 and not found.support.premises and (is_plain or bool(found.counterexample))
    )


def only_repeats(target: Fact, support: Support) -> bool:
    """Whether it is a rewriting whose sole reason is the same claim, made earlier and not confirmed either."""
    if len(support.premises) != 1 or (earlier := support.premises[0]).how or earlier.derived:
        return False
    # If the chain's first side equals the side after this link, the link is just as true as the chain's first.
    if target.link.rank and earlier.link.position == target.link.position and not earlier.link.aside:
        return earlier.subject is None and earlier.link.cue.stance > Stance.POSITED
    is_copy = {outline(earlier.left), outline(earlier.right)} == {outline(target.left), outline(target.right)}
    is_rewriting = atoms.quantities(target.left) == atoms.quantities(target.right)
    return (
        is_copy and is_rewriting and earlier.link.cue.stance == Stance.DERIVED and not earlier.link.situation.is_stated
    )


def _has_vanishing_factor(side: Expr) -> bool:
    """Nobody writes `x (a - a)`, so two different things were read as one."""
    factors = (factor for node in t.walk(side) if isinstance(node, t.Mul) for factor in node.factors)
    return any(isinstance(f, t.Add) and f.terms == (f.terms[0], t.Neg(f.terms[0])) for f in factors)


def _has_unit(reading: Reading) -> bool:
    """Whether a word follows a number, as in `900 dollars`."""
    products = (
        node.factors for node in t.walk(*filter(None, (reading.left, reading.right))) if isinstance(node, t.Mul)
    )
    return any(not atoms.quantities(a) and atoms.is_word(b) for factors in products for a, b in pairwise(factors))


@dataclass
class Weighing:
    target: Fact
    reading: Reading
    slip: Slip
    facts: Facts
    deducer: Deducer
    following: Fact | None = None

    def belief(self) -> Belief:
        link, premises = self.target.link, self.slip.support.premises
        if link.relation == r"\approx" and not any(premise.link.relation == r"\approx" for premise in premises):
            return Belief.NONE
        try:
            if not self._is_natural() or self._only_cancels() or self._is_slight():
                return Belief.NONE
            is_sure = self._is_borne_out() or self._is_evident()
        except BEYOND_REACH:
            return Belief.NONE
        return Belief.ALARM if is_sure else Belief.HUNCH

    def _is_evident(self) -> bool:
        tacit = TacitFact(self.target, self.reading, self.slip, self.facts, self.deducer, self.following)
        return not self.target.link.cue.appeals and Intent(self.target, self.slip).is_shown() and tacit.is_ruled_out()

    def _is_borne_out(self) -> bool:
        """Whether the chain goes on from the repaired side, and not from the written one."""
        edit, following, start = self.slip.edit, self.following, self.deducer.start
        if following is None or edit.kind not in (*changes.PLAIN, changes.INDEX) or edit.path[:1] != (1,):
            return False
        return not seems_zero(following.difference, start) and seems_zero(self.slip.fact.right - following.right, start)

    def _is_natural(self) -> bool:
        edit, written = self.slip.edit, self.slip.written
        is_whole_side, link = len(edit.path) == 1, self.target.link
        if is_whole_side and (edit.kind in (changes.NAME, changes.INDEX) or t.ZERO in (*written, link.head)):
            return False
        is_named = not link.rank and atoms.is_symbol(self.reading.left)  # type: ignore[arg-type]
        if is_named and (edit.new == self.reading.left or (edit.path[:1] == (0,) and edit.kind != changes.PRIME)):
            return False
        # The reader supplies some arguments itself, and the author cannot have mistyped those.
        if edit.old == TIME and "t" not in re.sub(r"\\[A-Za-z]+", "", link.transcript):
            return False
        if edit.new == t.ONE and any(isinstance(part, t.Pow) and part.exponent == t.ONE for part in t.walk(*written)):
            return False
        if edit.kind == changes.LOST_FACTOR and edit.new.children == (edit.old, edit.old):
            return False
        if edit.kind == changes.BRACKETS and t.ZERO in t.walk(edit.old):
            return False
        indices = (i for q in atoms.quantities(edit.new) for i in atoms.in_role(q, atoms.INDEX))
        held = frozenset().union(_bound(self.reading), t.free_variables(self.target.difference), [TIME])
        if edit.kind == changes.LOST_FACTOR and not all(t.free_variables(index) <= held for index in indices):
            return False
        if edit.kind == changes.LOST_FACTOR and link.rank and link.head in edit.new.children:
            return False
        if edit.kind == changes.LOST_FACTOR and is_whole_side and written[1 - edit.path[0]] in edit.new.children:
            return False
        if edit.kind in changes.RENAMING and t.free_variables(edit.old) & _bound(self.reading) - t.free_variables(
            edit.new
        ):
            return bool(t.free_variables(edit.new) & _bound(self.reading) - t.free_variables(edit.old))
        return atoms.ELLIPSIS not in self.slip.fact.quantities

    def _only_cancels(self) -> bool:
        """Whether the edit works by making part of the link vanish, which would mend any link."""
        slip, (old, new) = self.slip, change_of(self.slip, self.reading)
        edit, premises = slip.edit, slip.support.premises
        if edit.kind != changes.SIGN and seems_zero(new, self.deducer.last_stage(premises)):
            return True
        if edit.kind == changes.LOST_TERM and not essential(old) <= essential(new):
            return True
        if edit.kind == changes.LOST_FACTOR and essential(new) != atoms.quantities(new):
            return True
        if edit.kind == changes.ORDER and not atoms.quantities(old) <= atoms.quantities(expanded(new)):
            return True
        side = (slip.fact.left, slip.fact.right)[edit.path[0] if edit.path else 0]
        if t.ZERO not in slip.written and seems_zero(side, self.deducer.last_stage(premises)):
            return True
        added = atoms.quantities(new) - atoms.quantities(old) - _bound_members(new, self.reading)
        if edit.kind not in (changes.INDEX, changes.CONDITION, changes.REVERSED) and not added <= essential(side):
            return True
        # Inside an argument, an edit makes another symbol of the call that holds it.
        touched = {q for q in self.target.quantities - slip.fact.quantities if q.children} | atoms.quantities(old)
        lost = essential(self.target.difference, True) - essential(slip.fact.difference, True)
        return bool(premises) and not lost <= touched

    def _is_slight(self) -> bool:
        """Whether the link is so short that some edit was bound to fit."""
        slip, size = self.slip, self.slip.size
        if len(slip.support.premises) > MAX_PREMISES or size < 3 or (slip.edit.cost > 2.45 and size < 9):
            return True
        sets_value = isinstance(self.reading.right, Num) and size < 6
        return sets_value or outline(slip.written[0]) == outline(slip.written[1]) and size < 16


def _bound(reading: Reading) -> frozenset[t.Var]:
    sides = [side for side in (reading.left, reading.right) if side is not None]
    return frozenset(node.var for node in t.walk(*sides) if isinstance(node, atoms.Binder))


def _bound_members(expr: Expr, reading: Reading) -> set[Expr]:
    return {q for q in atoms.quantities(expr) if t.free_variables(q) & _bound(reading)}
