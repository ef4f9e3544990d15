"""Whether a link as written could rest on a fact that the author left unsaid.

A link that holds after an edit also holds as written if the edit changes no value: if the lost factor is 1, the lost
term 0, or the two symbols equal. Each kind of edit has its own evidence against that. A kind with none is never sure.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.matrices import is_matrix
from proofs_check.scanner.judging import changes
from proofs_check.scanner.judging.deduction import Deducer, seems_zero
from proofs_check.scanner.judging.dynamics import is_dated
from proofs_check.scanner.judging.facts import Fact, Facts, prepared
from proofs_check.scanner.judging.intent import LONG, outline
from proofs_check.scanner.judging.slips import Slip
from proofs_check.scanner.reading.cues import Stance
from proofs_check.scanner.reading.links import Reading
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.tree import Expr, Num

# Whoever writes a bar, a hat or a star means to.
_MARK = re.compile(r"\\(bar|underline|hat|tilde|check)|[*']")


@dataclass
class TacitFact:
    """`following` is the next link of the chain."""

    target: Fact
    reading: Reading
    slip: Slip
    facts: Facts
    deducer: Deducer
    following: Fact | None

    def is_ruled_out(self) -> bool:
        evidence: dict[str, Callable[[], bool]] = {
            **dict.fromkeys((*changes.PLAIN, changes.COMPLEMENT, changes.PRIME, changes.LOST_LOG), self._keeps_symbols),
            **dict.fromkeys(changes.RENAMING, self._symbols_differ),
            **dict.fromkeys((changes.LOST_FACTOR, changes.EXTRA_FACTOR), self._factor_matters),
            **dict.fromkeys((changes.BRACKETS, changes.LOST_ONE), self._keeps_symbols),
            changes.TRANSPOSE: lambda: self._is_unsymmetric(self.slip.edit.new),
            changes.ORDER: self._cannot_commute,
            changes.LOST_TERM: self._term_matters,
            changes.REVERSED: lambda: True,
            changes.REPEATED: self._keeps_symbols,
            # A term at the end may be known to vanish.
            changes.LIMIT: lambda: atoms.is_symbol(self.slip.edit.old) and atoms.is_symbol(self.slip.edit.new),
            changes.CONDITION: self._condition_matters,
            changes.LOST_TRANSPOSE: self._is_transposed_elsewhere,
        }
        # A repair that makes the sides alike only says that the link equates their two odd parts.
        if self.slip.edit.kind not in evidence or outline(self.slip.written[0]) == outline(self.slip.written[1]):
            return False
        if not evidence[self.slip.edit.kind]() or self._may_take_mean() or self._may_keep_optimum():
            return False
        return not (self._is_special_case() or self._is_other_root() or self._is_explained_next())

    @property
    def _premises(self) -> tuple[Fact, ...]:
        return self.slip.support.premises

    @cached_property
    def _gone(self) -> frozenset[Expr]:
        """What the link holds, but neither its repair nor a premise does. An unsaid fact could be about these."""
        explained = self.slip.fact.quantities.union(*(premise.quantities for premise in self._premises))
        return self.target.quantities - explained - {atoms.ELLIPSIS}

    @property
    def _uses_own_chain(self) -> bool:
        return any(p.link.position == self.target.link.position and not p.link.aside for p in self._premises)

    def _keeps_symbols(self) -> bool:
        """An edit inside an argument may turn one known value of a function into another."""
        return all(q.children and self.facts.knows(q) for q in self._gone)

    def _factor_matters(self) -> bool:
        """Whether it is a plain symbol that stays in use, unlike an integral or a value that may be known to be 1."""
        edit = self.slip.edit
        if self._gone or self._uses_own_chain:
            return False
        if edit.kind == changes.LOST_FACTOR and self._may_be_first_order():
            return False
        if edit.kind == changes.LOST_FACTOR:
            # A symbol that first appears on the right is being defined, and was not lost on the left.
            added = atoms.quantities(edit.new) - atoms.quantities(self.target.left)
            return (
                edit.path[0] == 1
                or all(map(self.facts.has_met, added))
                or not self._premises
                and not self.target.link.rank
            )
        factors = rational.atoms(rational.normal(t.Div(*change_of(self.slip, self.reading))))
        return atoms.size(edit.old) - atoms.size(edit.new) <= 6 and all(map(_is_plain_factor, factors))

    def _may_be_first_order(self) -> bool:
        """As in (1 + r)(1 + g) = 1 + r + g, which is often written for small rates."""
        brackets = (part for part in self.slip.edit.new.children if isinstance(part, t.Add) and t.ONE in part.terms)
        kept = set(t.walk(self.reading.right or t.ZERO))
        return not self._premises and any(bracket not in kept for bracket in brackets)

    def _term_matters(self) -> bool:
        """A term that is set to 0 goes everywhere, so its symbols must still stand on the side that lost it."""
        term = self.slip.edit.new.children[-1]
        if any(isinstance(part, atoms.Binder) or atoms.is_operator(part) for part in t.walk(term)):
            return False
        stays = bool(atoms.quantities(term)) and atoms.quantities(term) <= atoms.quantities(self.target.right)
        return stays and self.slip.edit.path[0] == 1 and self.slip.size >= 12 and len(self._premises) <= 1

    def _condition_matters(self) -> bool:
        """Whether it is an outcome elsewhere in the link. One that is only ever given may be taken for granted."""
        edit = self.slip.edit
        lost = set(edit.new.children) - set(edit.old.children)
        chances = [q for q in t.walk(*self.slip.written) if atoms.CHANCE in atoms.name_of(q)]
        outcomes = {arg for q in chances for arg in q.children[: _count_outcomes(q)]}
        return lost <= outcomes and len(edit.path) > 1 and not self._premises

    def _is_transposed_elsewhere(self) -> bool:
        """Whoever transposes a matrix once does not take it to be symmetric."""
        sides = [self.reading.left, self.reading.right, *(s for p in self._premises[:1] for s in (p.left, p.right))]
        if self.slip.edit.new in t.walk(*filter(None, sides)) or self._is_unsymmetric(self.slip.edit.old):
            return True
        # Nor is a map in a long step taken so without a word, under a name that custom gives no symmetric matrix.
        letter = atoms.stem_of(atoms.name_of(self.slip.edit.old)).removesuffix("}")[-1:]
        is_inverted = any(atoms.is_operator(part, atoms.INVERSE) for part in atoms.parts_of(self.target.difference))
        return letter in tuple("ABX") and not is_inverted and bool(self.target.link.rank) and self.slip.size >= LONG

    def _is_unsymmetric(self, matrix: t.Node) -> bool:
        is_large = atoms.is_symbol(matrix) and not atoms.is_small(matrix)
        return is_large and atoms.stem_of(atoms.name_of(matrix)) in self.target.link.unsymmetric

    def _cannot_commute(self) -> bool:
        """Whether both factors are surely matrices, and not made of one and the same."""
        # An earlier formula in another order may be its case in which one factor is a number.
        if any((p.left, p.right) == (self.slip.fact.left, self.slip.fact.right) for p in self._premises):
            return False
        old, new = self.slip.edit.old.children, self.slip.edit.new.children
        moved = [atoms.quantities(a) for a, b in zip(old, new, strict=True) if a != b]
        sides = [self.reading.left, self.reading.right, *(s for p in self._premises for s in (p.left, p.right))]
        turned = [part for part in t.walk(*filter(None, sides)) if atoms.name_of(part) == atoms.TRANSPOSE]
        is_oblong = any(not atoms.quantities(part).isdisjoint(moved[0] | moved[1]) for part in turned)
        are_large = not any(all(map(atoms.is_small, symbols)) for symbols in moved)
        return are_large and (is_oblong or moved[0].isdisjoint(moved[1]) and bool(self._premises))

    def _symbols_differ(self) -> bool:
        edit, premises, gone = self.slip.edit, self._premises, self._gone
        names = [atoms.name_of(node) for node in (edit.old, edit.new)]
        # In a symmetric equilibrium two players' symbols are equal, but two dates' are not.
        is_date = names[0] == names[1] and all(map(is_dated, (edit.old, edit.new)))
        if not is_date and any("first-order" in premise.how for premise in premises):
            return False
        if _MARK.findall(names[0]) != _MARK.findall(names[1]):
            return self._mark_was_forgotten(names[0])
        if names[0] != names[1] and (self._uses_own_chain or self._may_be_other_name(names)):
            return False
        # Two numbered values that cancel once they are equal may well be assumed so.
        is_numbered = edit.old.children and all(isinstance(i, Num) for i in atoms.in_role(edit.old, atoms.INDEX))
        kept = essential(self.slip.fact.left) | essential(self.slip.fact.right)
        if is_numbered and not premises and edit.new not in kept:
            return False
        if edit.kind == changes.NAME and not (self.facts.knows(edit.new) or edit.new in self.target.quantities):
            return False
        # So may two players or two draws, of which the step keeps one.
        is_other_number = all(isinstance(i, Num) for i in atoms.in_role(edit.new, atoms.INDEX))
        if (
            is_numbered
            and is_other_number
            and gone
            and edit.path[0] == 0
            and edit.new in atoms.parts_of(self.target.left)
        ):
            return False
        if edit.kind != changes.NAME:
            return not premises or all(map(self.facts.has_met, gone))
        is_put_in = self.target.link.rank and premises and all(premise.subject for premise in premises)
        if is_put_in and atoms.in_role(edit.old, atoms.ARGUMENT) and edit.old.children == edit.new.children:
            return _MARK.search(names[0]) is None and self.slip.size >= 12
        # Two symbols that both stay in the link are not thought equal.
        return not gone or (all(map(self.facts.knows, gone)) and not premises and self.slip.size >= 12)

    def _may_be_other_name(self, names: list[str]) -> bool:
        """X and x may be a random variable and its value, and a label may make a new symbol."""
        if self.slip.edit.kind == changes.NAME:
            return len({atoms.stem_of(name).lower() for name in names}) == 1
        return self.slip.edit.kind == changes.INDEX and "_" in names[0] and not self._premises and bool(self._gone)

    def _mark_was_forgotten(self, written: str) -> bool:
        """A value that is put in for a symbol replaces it everywhere."""
        edit, link = self.slip.edit, self.target.link
        is_bare = not _MARK.search(written) and len(self._premises) <= 1 and self.slip.size >= 9
        if is_bare and not self.facts.knows(edit.old) and link.cue.stance == Stance.DERIVED:
            return True
        is_beside = edit.new in atoms.parts_of((self.reading.left, self.reading.right)[edit.path[0]])
        if is_bare:
            return is_beside or (edit.new in self.target.quantities and not link.rank)
        return is_beside and bool(link.rank) and not self._premises

    def _may_take_mean(self) -> bool:
        """Where a mean is worked out, a symbol may stand for the mean of another, and a term may average to 0."""
        sides = (t.walk(side) for side in filter(None, (self.reading.left, self.reading.right)))
        left, right = (any(atoms.is_operator(part, atoms.EXPECTATION) for part in side) for side in sides)
        kind, is_on_left = self.slip.edit.kind, self.slip.edit.path[:1] == (0,)
        is_renamed_inside = kind in changes.RENAMING and is_on_left and not self._premises
        return left and (is_renamed_inside or not right and kind in (changes.NAME, changes.LOST_TERM))

    def _may_keep_optimum(self) -> bool:
        """Where a function is greatest does not change with its scale, a constant or a logarithm."""
        is_located = any(atoms.name_of(part).startswith(r"\arg") for part in t.walk(*self.slip.written))
        return is_located and self.slip.edit.kind not in (changes.SIGN, *changes.RENAMING)

    def _is_special_case(self) -> bool:
        """Whether it holds as written if something that only the left side has is 0 or 1."""
        kind, target = self.slip.edit.kind, self.target
        for part in atoms.ordered(rational.atoms(target.left) - rational.atoms(target.right)):
            is_parameter = isinstance(part, t.Var) or not atoms.in_role(part, atoms.ARGUMENT) and atoms.is_symbol(part)
            users = [p for p in self._premises if part in atoms.parts_of(p.difference)]
            is_lost = kind == changes.LOST_FACTOR and (
                is_parameter or users or atoms.occurrences(target.left, part) > 1
            )
            is_shared = is_parameter and part in atoms.quantities(target.right)
            if (
                is_lost
                or is_shared
                or isinstance(part, t.Apply)
                or any(part in (p.left, p.right) or not is_parameter for p in users)
            ):
                continue
            for value in (t.ZERO, t.ONE) if part != target.left else ():
                if seems_zero(t.substitute(target.difference, {part: value}), self.deducer.start):
                    return True
        return False

    def _is_other_root(self) -> bool:
        """Whether a sign only chooses among the premises' solutions: the link then gives one of them back."""
        premises = self._premises
        if self.slip.edit.kind != changes.SIGN:
            return False
        if premises[1:] and any(isinstance(part, t.Root) for p in premises for part in atoms.parts_of(p.difference)):
            return True
        squared = (p for p in premises if any(isinstance(part, t.Pow) for part in atoms.parts_of(p.difference)))
        return any(
            seems_zero(last.difference, self.deducer.last_stage([*(p for p in premises if p is not last), self.target]))
            for last in squared
        )

    def _is_explained_next(self) -> bool:
        """As in `a = b = 0`, where both sides vanish."""
        is_pair = all(map(atoms.is_symbol, (self.target.left, self.target.right)))
        return is_pair and self.following is not None and self.following.right == t.ZERO


def change_of(slip: Slip, reading: Reading) -> tuple[Expr, Expr]:
    old, new = (prepared(node, reading.moves) for node in (slip.edit.old, slip.edit.new))  # type: ignore[arg-type]
    return old, new


def essential(expr: Expr, in_equation: bool = False) -> frozenset[Expr]:
    """The quantities that do not cancel. In an equation, a common factor cancels too."""
    parts = rational.factors(expr)[1]
    kept = [part for part, power in parts if not in_equation or (power > 0 and isinstance(part, t.Add))]
    return frozenset().union(*map(atoms.quantities, kept))


def _count_outcomes(chance: t.Node) -> int | None:
    _, bar, count = atoms.name_of(chance).partition(atoms.GIVEN)
    return int(count) if bar and count.isdigit() else None


def _is_plain_factor(atom: Expr) -> bool:
    at_number = any(isinstance(argument, Num) for argument in atoms.in_role(atom, atoms.ARGUMENT))
    is_power = isinstance(atom, t.Pow | t.Root) or atoms.is_exponential(atom)
    is_named = atoms.is_symbol(atom) and not (atoms.is_opaque(atom) or atoms.is_word(atom) or at_number)
    return (is_power or is_named) and not is_matrix(atom)
