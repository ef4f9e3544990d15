"""Whether a repair is one that the author could have meant.

Most links that do not follow are definitions, conditions, special cases or uses of a known fact, and an edit can often
stand in for that fact. So an alarm needs a natural edit, no innocent reading, and a sign that the link was meant to
follow from just these premises.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import pairwise

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.matrices import is_matrix
from proofs_check.scanner.judging import changes
from proofs_check.scanner.judging.deduction import Deducer, seems_zero
from proofs_check.scanner.judging.facts import BEYOND_REACH, Fact, Facts, prepared
from proofs_check.scanner.judging.intent import Intent, outline
from proofs_check.scanner.judging.slips import Slip
from proofs_check.scanner.reading.cues import Stance
from proofs_check.scanner.reading.links import Reading
from proofs_check.scanner.reading.names import TIME
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.tree import Expr, Num

MAX_PREMISES = 5
# Whoever writes a bar, a hat or a star means to.
_MARK = re.compile(r"\\(bar|underline|hat|tilde|check)|[*']")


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
    # Among numbers, a logarithm may be to the base 2 or 10.
    if not target.quantities and "\\log" in link.transcript and "\\log_" not in link.transcript:
        return False
    is_substantial = link.cue.stance > Stance.POSITED or atoms.size(target.difference) >= 14
    return is_substantial and t.INFINITY not in (target.left, target.right)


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

    def belief(self) -> Belief:
        link, premises = self.target.link, self.slip.support.premises
        if link.relation == r"\approx" and not any(premise.link.relation == r"\approx" for premise in premises):
            return Belief.NONE
        try:
            if not self._is_natural() or self._only_cancels() or self._is_slight():
                return Belief.NONE
            is_sure = not (link.cue.appeals or self._may_be_innocent()) and Intent(self.target, self.slip).is_shown()
        except BEYOND_REACH:
            return Belief.NONE
        return Belief.ALARM if is_sure else Belief.HUNCH

    @cached_property
    def _change(self) -> tuple[Expr, Expr]:
        old, new = (prepared(node, self.reading.moves) for node in (self.slip.edit.old, self.slip.edit.new))  # type: ignore[arg-type]
        return old, new

    def _is_natural(self) -> bool:
        edit, written = self.slip.edit, self.slip.written
        is_whole_side, link = len(edit.path) == 1, self.target.link
        if is_whole_side and (edit.kind in (changes.NAME, changes.INDEX) or t.ZERO in (*written, link.head)):
            return False
        is_named = not link.rank and atoms.is_symbol(self.reading.left)  # type: ignore[arg-type]
        if is_named and (edit.new == self.reading.left or (edit.path[:1] == (0,) and edit.kind != changes.PRIME)):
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
        slip, (old, new) = self.slip, self._change
        edit, premises = slip.edit, slip.support.premises
        if edit.kind != changes.SIGN and seems_zero(new, self.deducer.last_stage(premises)):
            return True
        if edit.kind == changes.LOST_TERM and not _essential(old) <= _essential(new):
            return True
        if edit.kind == changes.LOST_FACTOR and _essential(new) != atoms.quantities(new):
            return True
        side = (slip.fact.left, slip.fact.right)[edit.path[0] if edit.path else 0]
        if t.ZERO not in slip.written and seems_zero(side, self.deducer.last_stage(premises)):
            return True
        added = atoms.quantities(new) - atoms.quantities(old) - _bound_members(new, self.reading)
        if edit.kind not in (changes.INDEX, changes.CONDITION) and not added <= _essential(side):
            return True
        # Inside an argument, an edit makes another symbol of the call that holds it.
        touched = {q for q in self.target.quantities - slip.fact.quantities if q.children} | atoms.quantities(old)
        lost = _essential(self.target.difference, True) - _essential(slip.fact.difference, True)
        return bool(premises) and not lost <= touched

    def _is_slight(self) -> bool:
        """Whether the link is so short that some edit was bound to fit."""
        slip, size = self.slip, self.slip.size
        if len(slip.support.premises) > MAX_PREMISES or size < 3 or (slip.edit.cost > 2.45 and size < 9):
            return True
        sets_value = isinstance(self.reading.right, Num) and size < 6
        return sets_value or outline(slip.written[0]) == outline(slip.written[1]) and size < 16

    def _may_be_innocent(self) -> bool:
        """Whether the link as written may just use a fact, such as that some factor is 1 or two symbols are equal."""
        edit, (old, new) = self.slip.edit, self._change
        premises = self.slip.support.premises
        if outline(self.slip.written[0]) == outline(self.slip.written[1]):
            return True
        if self._is_special_case() or (edit.kind in changes.RENAMING and any("first-order" in p.how for p in premises)):
            return True
        # Which root is meant may be all that the sign says.
        if edit.kind == changes.SIGN and premises[1:] and any(map(_has_root, premises)):
            return True
        explained = self.slip.fact.quantities.union(*(premise.quantities for premise in premises))
        gone = self.target.quantities - explained - {atoms.ELLIPSIS}
        if edit.kind in changes.RENAMING:
            return not self._is_mistaken_name(gone)
        if edit.kind == changes.CONDITION:
            return len(self.slip.edit.path) == 1 or bool(premises)
        if edit.kind in (changes.TRANSPOSE, changes.FUNCTION):
            return True
        if edit.kind == changes.LOST_TRANSPOSE:
            # Whoever transposes a matrix once does not take it to be symmetric.
            sides = filter(None, (self.reading.left, self.reading.right))
            return edit.new not in t.walk(*sides) and not any(edit.new in t.walk(p.left, p.right) for p in premises[:1])
        if edit.kind == changes.LOST_TERM:
            gap = atoms.quantities(edit.new.children[-1])
            added = t.walk(edit.new.children[-1])
            if edit.path[0] == 0 or any(isinstance(part, atoms.Binder) or atoms.is_operator(part) for part in added):
                return True
            # A term that is set to 0 goes everywhere, so its symbols must still stand on the side that lost it.
            side = (self.target.left, self.target.right)[edit.path[0]]
            return not (gap and gap <= atoms.quantities(side) and self.slip.size >= 12) or len(premises) > 1
        if edit.kind in (changes.LOST_FACTOR, changes.EXTRA_FACTOR):
            if edit.kind == changes.EXTRA_FACTOR and atoms.size(edit.old) - atoms.size(edit.new) > 6:
                return True
            factors = rational.atoms(rational.normal(t.Div(old, new))) if edit.kind == changes.EXTRA_FACTOR else ()
            is_plain = all(_is_plain_factor(factor) and not is_matrix(factor) for factor in factors)
            return bool(gone) or not is_plain or self._uses_own_chain()
        # An edit inside an argument turns one value of a function into another.
        return bool(gone) and not all(q.children and self.facts.knows(q) for q in gone)

    def _is_special_case(self) -> bool:
        """Whether it holds as written if something that only the left side has is 0 or 1."""
        kind, target = self.slip.edit.kind, self.target
        for part in atoms.ordered(rational.atoms(target.left) - rational.atoms(target.right)):
            is_parameter = isinstance(part, t.Var) or not atoms.in_role(part, atoms.ARGUMENT) and atoms.is_symbol(part)
            users = [p for p in self.slip.support.premises if part in atoms.parts_of(p.difference)]
            is_lost = kind == changes.LOST_FACTOR and (
                is_parameter or users or atoms.occurrences(target.left, part) > 1
            )
            if is_lost or any(part in (p.left, p.right) or not is_parameter for p in users):
                continue
            for value in (t.ZERO, t.ONE) if part != target.left else ():
                if seems_zero(t.substitute(target.difference, {part: value}), self.deducer.start):
                    return True
        return False

    def _uses_own_chain(self) -> bool:
        return any(
            p.link.position == self.target.link.position and not p.link.aside for p in self.slip.support.premises
        )

    def _is_mistaken_name(self, gone: frozenset[Expr]) -> bool:
        edit = self.slip.edit
        names = [atoms.name_of(node) for node in (edit.old, edit.new)]
        premises, side = self.slip.support.premises, (self.reading.left, self.reading.right)[edit.path[0]]
        if _MARK.findall(names[0]) != _MARK.findall(names[1]):
            # A value that is put in for a symbol replaces it everywhere.
            is_bare = not _MARK.search(names[0]) and len(premises) <= 1 and self.slip.size >= 9
            is_stranger = is_bare and not self.facts.knows(edit.old) and self.target.link.cue.stance == Stance.DERIVED  # type: ignore[arg-type]
            is_beside = edit.new in atoms.parts_of(side) or (
                is_bare and edit.new in self.target.quantities and not self.target.link.rank
            )
            return is_stranger or (is_beside and (is_bare or bool(self.target.link.rank) and not premises))
        is_relabelled = (
            names[0] != names[1] and edit.kind == changes.INDEX and "_" in names[0] and not premises and bool(gone)
        )
        # X and x may be a random variable and its value.
        is_recased = (
            names[0] != names[1]
            and len({atoms.stem_of(name).lower() for name in names}) == 1
            and edit.kind == changes.NAME
        )
        # Two numbered values that cancel once they are equal may well be assumed so.
        is_numbered = (
            all(isinstance(index, Num) for index in atoms.in_role(edit.old, atoms.INDEX)) and edit.old.children
        )
        if (
            is_numbered
            and not premises
            and edit.new not in _essential(self.slip.fact.left) | _essential(self.slip.fact.right)
        ):
            return False
        if is_relabelled or is_recased or (self._uses_own_chain() and names[0] != names[1]):
            return False
        if edit.kind == changes.NAME:
            # Two symbols that both stay in the link are not thought equal.
            is_put_in = self.target.link.rank and premises and all(premise.subject for premise in premises)
            if is_put_in and atoms.in_role(edit.old, atoms.ARGUMENT) and edit.old.children == edit.new.children:
                return _MARK.search(names[0]) is None and self.slip.size >= 12
            is_known = all(self.facts.knows(q) for q in gone)
            return not gone or (is_known and not self.slip.support.premises and self.slip.size >= 12)
        return all(self.facts.has_met(q) for q in gone) or not self.slip.support.premises


def _has_root(fact: Fact) -> bool:
    return any(isinstance(part, t.Root) for part in atoms.parts_of(fact.difference))


def _is_plain_factor(atom: Expr) -> bool:
    at_number = any(isinstance(argument, Num) for argument in atoms.in_role(atom, atoms.ARGUMENT))
    is_power = isinstance(atom, t.Pow | t.Root) or atoms.is_exponential(atom)
    return is_power or (atoms.is_symbol(atom) and not (atoms.is_opaque(atom) or atoms.is_word(atom)) and not at_number)


def _bound(reading: Reading) -> frozenset[t.Var]:
    sides = [side for side in (reading.left, reading.right) if side is not None]
    return frozenset(node.var for node in t.walk(*sides) if isinstance(node, atoms.Binder))


def _bound_members(expr: Expr, reading: Reading) -> set[Expr]:
    return {q for q in atoms.quantities(expr) if t.free_variables(q) & _bound(reading)}


def _essential(expr: Expr, in_equation: bool = False) -> frozenset[Expr]:
    """The quantities that do not cancel. In an equation, a common factor cancels too."""
    parts = rational.factors(expr)[1]
    kept = [part for part, power in parts if not in_equation or (power > 0 and isinstance(part, t.Add))]
    return frozenset().union(*map(atoms.quantities, kept))
