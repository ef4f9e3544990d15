r"""What ties the totals of one range together: facts summed over it, and the classical inequalities.

S(m) is the sum or integral of the monomial m. An inequality is stated only if its totals are in the goal already.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import combinations, permutations, product

from proofs_check.provers.aggregates.family_facts import FamilyFacts
from proofs_check.provers.aggregates.monomials import UNIT, Monomial, Terms, collected, whole
from proofs_check.provers.aggregates.normal_form import NoForm
from proofs_check.provers.aggregates.place import Extent, Operator
from proofs_check.provers.base import NORMAL, QUICK, features
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.tree import ONE, ZERO, Compare, Expr, Statement, Var, compare

MAX_MONOMIALS = 14
MAX_MULTIPLIED = 6


class Inequalities:
    """`totals` are in normal form and `written` are not. All have this extent, which is not empty, and a value."""

    def __init__(self, place: FamilyFacts, extent: Extent, totals: Sequence[Operator], written: Sequence[Operator]):
        self.place, self.extent, self.inner = place, extent, place.inside(extent)
        self.expansion = self.inner.expansion
        self.totals = [total for total in totals if not isinstance(total, t.Product) and not _has_gaps(total)]
        self.present = list(dict.fromkeys([UNIT, *map(self._monomial, self.totals)]))[:MAX_MONOMIALS]
        whole_bodies = (self._monomial(node) for node in written if not isinstance(node, t.Product))
        more = (m for m in whole_bodies if self.inner.is_defined(m.expr) and self._value({m: ONE}) is not None)
        self.monomials = list(dict.fromkeys([*self.present, *more]))[:MAX_MONOMIALS]

    def _monomial(self, node: Operator) -> Monomial:
        return self.expansion.product(self.inner.plain(self.place.opened(node)[1]))[1]

    def _value(self, terms: Terms, new: int = 0) -> Expr | None:
        """The total of terms that are defined, if it needs no more than so many `new` monomials."""
        self.place.ladder.spend()
        terms = collected(term for m, weight in terms.items() for term in self.expansion.multiplied_out(weight, m))
        absent = [monomial for monomial in terms if monomial not in self.present]
        if len(absent) > new or not all(self.place.is_integrable(monomial, self.extent) for monomial in absent):
            return None
        return t.add(*(weight * self.place.total_of(monomial, self.extent) for monomial, weight in terms.items()))

    def _total(self, monomial: Monomial) -> Expr:
        value = self._value({monomial: ONE})
        assert value is not None
        return value

    def _has_positive_bases(self, monomial: Monomial) -> bool:
        return all(self.inner.is_positive(base) for base, _ in monomial.ordered)

    def _is_defined(self, monomial: Monomial) -> bool:
        """Of one whose bases are. What divides in a total that has a value is not 0."""
        divisors = {base for m in self.present for base, power in m.powers if (whole(power) or 0) < 0}
        return all(
            (whole(power) or 0) > 0 or (whole(power) and base in divisors) or self.inner.is_positive(base)
            for base, power in monomial.ordered
        )

    @cached_property
    def _pointwise(self) -> list[Compare]:
        """The comparisons that hold at every point of the range."""
        seen = compare(t.Add(tuple(monomial.expr for monomial in self.present)), "=")
        known = (fact for fact in self.inner.known_about(seen) if isinstance(fact, Compare) and fact.op != "!=")
        return [fact for fact in known if self.expansion.moves(fact)]

    def summed_facts(self) -> Iterator[Statement]:
        """Each pointwise fact, times a monomial that turns its terms into those of the goal."""
        for terms, op in self._pointwise_terms():
            factors = dict.fromkeys([UNIT, *(m / own for m in self.present for own in terms)])
            for factor in factors:
                multiplied = {factor * monomial: weight for monomial, weight in terms.items()}
                is_shared = factor == UNIT and len(terms) > 1 and not terms.keys().isdisjoint(self.present[1:])
                if len(terms) > 1 and (value := self._value(multiplied, 2 * is_shared)) is not None:
                    is_defined = self._is_defined(factor)
                    if is_defined and op == "=" and not rational.is_zero(value):
                        yield compare(value, "=")
                    elif is_defined and op != "=" and self.inner.is_positive(factor.expr, False):
                        yield compare(value, op if self.inner.is_positive(factor.expr) else ">=")

    def _pointwise_terms(self) -> Iterator[tuple[Terms, t.Op]]:
        wholes = (m for m in self.monomials if m not in self.present and not self.extent.is_continuum)
        parts = [Compare(self._total(m), ">=", m.expr) for m in wholes if self.inner.is_positive(m.expr, False)]
        signed: list[Terms] = []
        for fact in (*self._pointwise, *parts):
            is_below = fact.op in ("<", "<=")
            gap = fact.right - fact.left if is_below else fact.left - fact.right
            yield (terms := self.expansion.terms(gap)), t.MIRRORED[fact.op] if is_below else fact.op
            signed += [terms] if len(terms) > 1 and fact.op != "=" else []
        for first, second in combinations(signed[:MAX_MULTIPLIED], 2):
            both = collected((a * b, m * n) for m, a in first.items() for n, b in second.items())
            if both.keys() <= set(self.present):
                yield both, ">="
        bases = dict.fromkeys(base for m in self.present for base, _ in m.ordered if isinstance(base, t.Add))
        for base in bases:
            yield {**self.expansion.terms(base), Monomial.of([(base, ONE)]): -ONE}, "="

    def cauchy_schwarz(self) -> Iterator[Statement]:
        """S(c)^2 <= S(a) S(b), where c^2 = ab and neither a nor b is negative."""
        roots = {monomial**2: monomial for monomial in self.monomials}
        for a, b in combinations(self.monomials, 2):
            if a * b in roots and all(self.inner.is_positive(m.expr, False) for m in (a, b)):
                yield Compare(self._total(roots[a * b]) ** 2, "<=", self._total(a) * self._total(b))

    def holder(self) -> Iterator[Statement]:
        """S(c) <= S(a)^s S(b)^(1-s), where c = a^s b^(1-s) and 0 < s < 1."""
        positive = list(filter(self._has_positive_bases, self.monomials))
        for (a, b), c in product(combinations(positive, 2), positive):
            base, span = (a / b).ordered[0]
            share = rational.normal(dict((c / b).powers).get(base, ZERO) / span)
            fits = c not in (a, b) and (a / b) ** share == c / b and self.place.is_defined(share)
            if fits and self.place.is_positive(share) and self.place.is_positive(1 - share):
                yield Compare(self._total(c), "<=", self._total(a) ** share * self._total(b) ** (1 - share))

    def log_sum(self) -> Iterator[Statement]:
        """S(w ln u) <= S(w) ln(S(wu)/S(w)), which is the weighted inequality of the arithmetic and geometric means."""
        for w, a in permutations(self.monomials, 2):
            if self._has_positive_bases(a / w) and self.inner.is_positive(w.expr, False):
                logarithm = self.expansion.terms(t.apply("ln", (a / w).expr))
                value = self._value({w * monomial: weight for monomial, weight in logarithm.items()})
                if value is not None and self.place.proves(compare(mass := self._total(w), ">")):
                    yield compare(self._total(a), ">")
                    yield Compare(value, "<=", mass * t.apply("ln", self._total(a) / mass))

    def jensen(self) -> Iterator[Statement]:
        """S(w f(x)) >= S(w) f(S(wx)/S(w)), where f is convex on an interval that holds every x."""
        for a, w in permutations(self.monomials, 2):
            if not (self._is_defined(a / w) and self.inner.is_positive(w.expr, False)):
                continue
            for x in self._arguments((a / w).expr):
                point = t.fresh(Var("#x"), *self.inner.facts)
                curve = t.substitute((a / w).expr, {x: point})
                moment = self._value({w * m: weight for m, weight in self.expansion.terms(x).items()})
                if curve == point or self.expansion.moves(curve) or moment is None:
                    continue
                if self.place.proves(compare(mass := self._total(w), ">")):
                    yield from self._at_the_mean(curve, point, x, moment / mass, self._total(a) / mass)

    def _arguments(self, expr: Expr) -> list[Expr]:
        """The moving parts of which it may be a function."""
        parts = [n for n in t.walk(expr) if isinstance(n, t.Indexed | t.Call)]
        parts += [arg for n in t.walk(expr) if isinstance(n, t.Call | t.Apply) for arg in n.args]  # type: ignore[misc]
        own = (n for n in dict.fromkeys(parts) if n != expr and t.free_variables(n) <= t.free_variables(expr))
        return [n for n in own if self.expansion.moves(n) and self.inner.is_defined(n)]

    def _at_the_mean(self, curve: Expr, point: Var, x: Expr, mean: Expr, average: Expr) -> Iterator[Statement]:
        bounds = (compare(point, ">"), compare(point, ">="), compare(point, "<", 1))
        domain = t.all_of(bound for bound in bounds if self.inner.holds(t.substitute(bound, {point: x})))
        facts = [s for s in self.place.facts if not features(s) & {"Indexed", "Sum", "Product", "Integral"}]
        efforts = (QUICK,) if "Call" in features(curve) else (QUICK, NORMAL)
        for effort, (shape, op) in product(efforts, (("convex", ">="), ("concave", "<="))):
            if self.place.asks(facts, t.Shape(point, curve, shape, False, domain), effort):  # type: ignore[arg-type]
                yield t.substitute(domain, {point: mean})
                yield Compare(average, op, t.substitute(curve, {point: mean}))  # type: ignore[arg-type]
                return

    def monotone(self) -> Iterator[Statement]:
        """Where x_k <= y_k throughout, S(m(x)) against S(m(y)), if the two are in one order at every point."""
        for fact, monomial, kept in product(self._pointwise, self.present, (0, 1)):
            for x, bound in (fact.children, fact.children[::-1]):
                if not isinstance(x, t.Indexed | t.Call) or bound == ZERO:
                    continue
                # One factor x may stay as it is, as the first does in x ln x <= x ln S(x).
                rest = monomial / Monomial.of([(x, t.as_expr(kept))])
                other = x**kept * t.substitute(rest.expr, {x: bound})  # type: ignore[dict-item]
                if x not in t.walk(monomial.expr):
                    continue
                if other == monomial.expr or not self.inner.is_defined(other):
                    continue
                if (value := self._value(self.expansion.terms(other))) is not None:
                    for op in (">", "<", ">=", "<=")[2 * (fact.op not in "<>") :]:
                        if self.inner.proves(Compare(monomial.expr, op, other), effort=NORMAL):  # type: ignore[arg-type]
                            yield Compare(self._total(monomial), op, value)  # type: ignore[arg-type]
                            break

    def exchanged(self) -> Iterator[Statement]:
        """Two finite sums may be taken in either order."""
        for monomial in self.present if not self.extent.is_continuum else ():
            for inner, power in monomial.ordered:
                extent = Extent.of(inner) if isinstance(inner, t.Sum) and power == ONE else None
                if isinstance(inner, t.Sum) and extent and not self.expansion.moves(t.Add(extent[:2])):
                    rest = (monomial / Monomial.of([(inner, ONE)])).expr
                    assert self.inner.var
                    within = t.Sum(self.inner.var, t.Mul((rest, inner.body)), *self.extent[:2])
                    with suppress(NoForm):
                        swapped = self.place.plain(t.Sum(inner.var, within, inner.lower, inner.upper))
                        yield Compare(self._total(monomial), "=", swapped)


def _has_gaps(total: Operator) -> bool:
    return isinstance(total.body, t.Cases | t.Guarded) and "integer" in features(total.body.children[0])
