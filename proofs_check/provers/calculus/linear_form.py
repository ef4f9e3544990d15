"""Sums and integrals with no closed form, as combinations of the running totals of simple terms.

For each term f there is a function F with F(b) - F(a) its integral from a to b, or its sum from a + 1 to b. The values
of F become unknowns, which builds in linearity, the splitting and reversal of ranges, and the shifting of an index.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from proofs_check.provers.calculus.closed_forms import closed
from proofs_check.provers.calculus.continuity import continuous, is_defined
from proofs_check.provers.calculus.pieces import Range
from proofs_check.provers.calculus.setting import INFINITIES, NoMethod, RangeFacts, at, literal_integer, moves
from proofs_check.provers.calculus.term_forms import shift_between
from proofs_check.provers.calculus.terms import Term, TermExpander, polynomial
from proofs_check.provers.calculus.tidy import tidy
from proofs_check.provers.calculus.unknown_functions import reaches, values_used
from symbolic import tree
from symbolic.algebra import rational
from symbolic.algebra.differentiate import derivative, smoothness
from symbolic.tree import ONE, ZERO, Call, Expr, Integral, Statement, Sum, Var, compare

MAX_PEELED = 6
MAX_BY_PARTS = 6


@dataclass
class Totals:
    """The unknown values of one term's running total, which may start afresh wherever the term cannot be added up."""

    term: Term
    values: dict[Expr, Expr] = field(default_factory=dict)
    ranges: list[tuple[Expr, Expr]] = field(default_factory=list)


@dataclass
class LinearForms:
    """Every node given to `of` must be defined under the setting's facts."""

    setting: RangeFacts
    index: Var
    dummy: Var
    target: Statement
    sums: list[Totals] = field(default_factory=list)
    integrals: list[Totals] = field(default_factory=list)
    unknowns: int = 0

    def of(self, node: Sum | Integral) -> Expr:
        var = self.index if isinstance(node, Sum) else self.dummy
        if node.var.kind != var.kind:
            raise NoMethod
        parts = list(self._monomials(at(node.body, node.var, var), TermExpander(var, self._inside(node, var))))
        found = []
        for weight, term in parts:
            piece = type(node)(var, term.expr, node.lower, node.upper)
            alone = len(parts) == 1 and self.setting.shows(compare(weight, "!="))
            if not (alone or is_defined(piece, self.setting)):
                raise NoMethod
            value: Expr = closed(piece, self.setting, exact_only=True)
            if isinstance(value, Sum | Integral):
                total = self._summed if isinstance(node, Sum) else self._integrated
                value = total(term, node.lower, node.upper)
            found.append(weight * value)
        # Over an empty range the body need not be defined, and nor need a factor that is taken out of it.
        if not all(is_defined(weight, self.setting) for weight, _ in parts):
            raise NoMethod
        return tree.add(*found)

    def _inside(self, node: Sum | Integral, var: Var) -> RangeFacts:
        if isinstance(node, Integral) and not self._ordered(node.lower, node.upper):
            return self.setting.within(var)
        return Range(var, node.lower, node.upper, self.setting).inside

    def _ordered(self, lower: Expr, upper: Expr) -> bool:
        if lower in INFINITIES or upper in INFINITIES:
            return INFINITIES.get(lower, 0) < INFINITIES.get(upper, 0)
        return self.setting.shows(compare(lower, "<=", upper))

    def _monomials(self, body: Expr, expander: TermExpander) -> Iterator[tuple[Expr, Term]]:
        for term in expander.terms(body):
            for power, weight in enumerate(polynomial(term.coefficient, expander.var)):
                if weight != ZERO:
                    yield weight, Term(expander.var**power, term.powers)

    def _unknown(self) -> Var:
        self.unknowns += 1
        return self.setting.fresh(Var(f"\\Sigma_{{{self.unknowns}}}"), self.target)

    def _summed(self, term: Term, lower: Expr, upper: Expr) -> Expr:
        if lower in INFINITIES or not tree.is_integer(lower) or not self._ordered(lower - 1, upper):
            raise NoMethod
        expander = TermExpander(self.index, self.setting.within(self.index, compare(self.index, ">=", lower)))
        matches = ((known, shift_between(known.term, term, expander)) for known in self.sums)
        totals, (weight, shift) = next(((t, match) for t, match in matches if match), (Totals(term), (ONE, 0)))
        moved = (rational.normal(lower + shift - 1), upper if upper in INFINITIES else rational.normal(upper + shift))
        self.sums += [] if any(totals is known for known in self.sums) else [totals]
        return weight * (self._sum_up_to(moved[1], totals) - self._sum_up_to(moved[0], totals))

    def _sum_up_to(self, end: Expr, totals: Totals) -> Expr:
        for known, value in totals.values.items() if end not in INFINITIES else ():
            gap = None if known in INFINITIES else literal_integer(end - known)
            if gap is not None and abs(gap) <= MAX_PEELED and tree.is_integer(known):
                indices = (rational.normal(known + step + 1) for step in range(min(gap, 0), max(gap, 0)))
                peeled = tree.add(*(at(totals.term.expr, self.index, index) for index in indices))
                if is_defined(peeled, self.setting):
                    return value + (1 if gap > 0 else -1) * tidy(peeled, self.setting)
        if end not in totals.values:
            totals.values[end] = self._unknown()
        return totals.values[end]

    def _integrated(self, term: Term, lower: Expr, upper: Expr) -> Expr:
        totals = next((known for known in self.integrals if known.term == term), None)
        if totals is None:
            self.integrals.append(totals := Totals(term))
        ends = [end if end in INFINITIES else rational.normal(end) for end in (lower, upper)]
        for end in ends:
            if end not in totals.values:
                totals.values[end] = self._unknown()
        totals.ranges.append((ends[0], ends[1]))
        return totals.values[ends[1]] - totals.values[ends[0]]

    def by_parts(self) -> Iterator[Statement]:
        """For each integral of A g' over a compact range, the integral of (A g)' is its change between the ends."""
        var, used = self.dummy, self.setting.given(*values_used(self.target))
        wanted = [(totals.term, ends) for totals in self.integrals for ends in dict.fromkeys(totals.ranges)]
        candidates = ((whole, ends) for term, ends in wanted for whole in _primitives(term, var))
        for whole, (lower, upper) in list(dict.fromkeys(candidates))[:MAX_BY_PARTS]:
            if not all(end not in INFINITIES and reaches(whole, var, end, used) for end in (lower, upper)):
                continue
            node = Integral(var, derivative(whole, var), lower, upper)
            ends = [at(whole, var, end) for end in (lower, upper)]
            inside = self._inside(node, var)
            smooth = continuous(whole, var, inside) and inside.shows(smoothness(whole, var))
            if smooth and all(is_defined(part, self.setting) for part in (*ends, node)):
                try:
                    yield compare(self.of(node), "=", ends[1] - ends[0])
                except NoMethod:
                    continue


def _primitives(term: Term, var: Var) -> Iterator[Expr]:
    """The term with one derivative of an unknown function taken off."""
    for base, _ in term.powers:
        if isinstance(base, Call) and all(arg == var or not moves(arg, var) for arg in base.args):
            for position, order in enumerate(base.orders):
                if order and base.args[position] == var:
                    lowered = replace(base, orders=(*base.orders[:position], order - 1, *base.orders[position + 1 :]))
                    yield term.times(base, -1).times(lowered).expr
