"""Regions cut out by comparisons, and what plainly holds in them.

Each monomial counts as an unknown of its own, and Fourier-Motzkin elimination then finds contradictions. What it
misses only leaves an empty case, or a true condition, for the provers.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from symbolic import tree as t
from symbolic.algebra import quotient, rational
from symbolic.domain import unguarded
from symbolic.tree import Compare, Expr, Statement

INFINITIES = (t.INFINITY, t.Neg(t.INFINITY))
_MAX_ROWS = 150
_POSITIVE = frozenset({"exp", "phi", "Phi", "cosh"})

# The coefficient of each monomial, the constant's being under `ONE`; and whether their sum is above 0, or at least 0.
Row = tuple[frozenset[tuple[Expr, Fraction]], bool]


class NoRule(Exception):
    """No rule gives the value, so nothing is known of it."""


def test(left: t.Operand, op: t.Op, right: t.Operand = 0) -> Statement:
    """The comparison as `gap > 0`, `>= 0`, `= 0` or `!= 0`; or as its truth, if that is plain."""
    left, right = t.as_expr(left), t.as_expr(right)
    if left in INFINITIES or right in INFINITIES:
        return unguarded(Compare(left, op, right))
    if op in ("<", "<="):
        left, op, right = right, t.MIRRORED[op], left
    gap = rational.normal(left - right)
    if isinstance(gap, t.Num):
        return t.Truth({">": gap.value > 0, ">=": gap.value >= 0, "=": not gap.value, "!=": bool(gap.value)}[op])
    return Compare(gap, op, t.ZERO)


def opposite(statement: Statement) -> Statement:
    negated = t.negate(statement)
    return test(negated.left, negated.op, negated.right) if isinstance(negated, Compare) else negated


@lru_cache(maxsize=1 << 14)
def monomials(expr: Expr) -> tuple[tuple[Expr, Fraction], ...]:
    """The terms of a polynomial that has the sign of the expression: its numerator times its denominator."""
    ring = rational.Ring(expr)
    value = ring.quotient(expr)
    return tuple(
        (t.multiply(*(atom**k for atom, k in zip(ring.atoms, powers, strict=False))), weight)
        for powers, weight in quotient.terms(value.numerator * value.denominator).items()
    )


def _rows(fact: Statement) -> list[Row]:
    if fact == t.FALSE:
        return [(frozenset(), True)]
    if not isinstance(fact, Compare) or fact.op == "!=":
        return []
    terms = monomials(fact.left)
    mirrored = [(frozenset((key, -weight) for key, weight in terms), False)] if fact.op == "=" else []
    return [(frozenset(terms), fact.op == ">"), *mirrored]


def _range_of(key: Expr) -> list[Row]:
    name = getattr(key, "function", "")
    gaps = [key] * (name in _POSITIVE) + [1 - key] * (name == "Phi")
    return [(frozenset(monomials(gap)), True) for gap in gaps]


@lru_cache(maxsize=1 << 14)
def _may_hold(given: frozenset[Row]) -> bool:
    rows = [(dict(terms), strict) for terms, strict in given]
    while unknowns := {key for terms, _ in rows for key in terms} - {t.ONE}:
        sides = {
            key: [[row for row in rows if row[0].get(key, 0) * sign > 0] for sign in (1, -1)]
            for key in rational.ordered(unknowns)
        }
        key = min(sides, key=lambda key: len(sides[key][0]) * len(sides[key][1]))
        rows = [row for row in rows if key not in row[0]]
        for above, strict in sides[key][0]:
            for below, other in sides[key][1]:
                total = {k: above.get(k, 0) / above[key] - below.get(k, 0) / below[key] for k in {*above, *below}}
                rows.append(({k: weight for k, weight in total.items() if weight}, strict or other))
        if len(rows) > _MAX_ROWS:
            return True
    return all(terms.get(t.ONE, 0) > 0 or not (strict or terms) for terms, strict in rows)


@dataclass(frozen=True)
class Region:
    """Where all the `facts` hold. Comparisons among them are as `test` gives them."""

    facts: frozenset[Statement] = frozenset()

    def given(self, statements: Iterable[Statement]) -> Region:
        parts = (part for statement in statements for part in t.conjuncts(unguarded(statement)))
        return Region(self.facts.union(test(p.left, p.op, p.right) if isinstance(p, Compare) else p for p in parts))

    def shows(self, statement: Statement) -> bool:
        """For a statement that is defined here."""
        match statement:
            case t.And(args):
                return all(map(self.shows, args))
            case t.Or(args):
                return any(map(self.shows, args))
            case t.Implies(premise, conclusion):
                return self.shows(t.negate(premise)) or self.given([premise]).shows(conclusion)
            case t.IsInteger(expr) if t.is_integer(rational.normal(expr)):
                return True
            case Compare(left, op, right):
                try:
                    return _shows(self, test(left, op, right))
                except ZeroDivisionError:
                    return False
        return statement == t.TRUE or statement in self.facts

    def sign(self, expr: Expr) -> int:
        """1 or -1 if it is shown, else 0."""
        return 1 if self.shows(t.compare(expr, ">")) else -int(self.shows(t.compare(expr, "<")))

    def _by_elimination(self, wanted: Statement) -> bool:
        rows, rest = _rows(opposite(wanted)), [row for fact in self.facts for row in _rows(fact)]
        bounded: set[Expr] = set()
        for terms, _ in rows:
            keys = {key for key, _ in terms} - {t.ONE}
            near = [row for row in rest if any(key in keys for key, _ in row[0])]
            rest = [row for row in rest if row not in near]
            rows += near + [row for key in keys - bounded for row in _range_of(key)]
            bounded |= keys
        return not _may_hold(frozenset(rows))

    def _by_form(self, gap: Expr, op: t.Op) -> bool:
        """Whether it is positive, or not negative, because its parts are."""
        match gap:
            case t.Apply(name) if name in _POSITIVE:
                return True
            case t.Const():
                return True
            case t.Apply("abs", (arg,)) | t.Root(arg, 2):
                return op == ">=" or self.shows(t.compare(arg, "!="))
            case t.Pow(base, t.Num(power)) if power % 2 == 0:
                return op == ">=" or self.shows(t.compare(base, "!="))
            case t.Pow(arg, _) | t.Root(arg):
                return self.shows(t.compare(arg, op))
            case t.Apply("Gamma", (arg,)):
                return self.shows(t.compare(arg, ">"))
            case t.Apply("factorial", (arg,)):
                return self.shows(t.compare(arg, ">="))
            case t.Apply("binom", (above, below)):
                return self.shows(t.And((t.compare(below, ">="), t.compare(above, ">=", below))))
            case t.Add(terms) if all(self.shows(t.compare(term, ">=")) for term in terms):
                return op == ">=" or any(self.shows(t.compare(term, ">")) for term in terms)
        constant, parts = rational.factors(gap)
        if len(parts) == 1 and parts[0][1] == 1:
            return constant > 0 and parts[0][0] in rational.atoms(gap) - {gap} and self.shows(test(parts[0][0], op))
        for part, count in parts:
            if count % 2 == 0:
                if op == ">" and count > 0 and not self.shows(t.compare(part, "!=")):
                    return False
            elif not self.shows(t.compare(part, op)):
                if not self.shows(t.compare(part, t.MIRRORED[op])):
                    return False
                constant = -constant
        return constant > 0


@lru_cache(maxsize=1 << 15)
def _shows(region: Region, wanted: Statement) -> bool:
    if not isinstance(wanted, Compare) or wanted in region.facts:
        return wanted != t.FALSE
    gap = wanted.left
    if wanted.op == "=":
        return all(region._by_elimination(test(gap, op)) for op in (">=", "<="))
    if wanted.op != "!=":
        return region._by_elimination(wanted) or region._by_form(gap, wanted.op)
    parts = rational.factors(gap)[1]
    if len(parts) > 1 or parts[0][1] != 1:
        return all(power < 0 or region.shows(t.compare(part, "!=")) for part, power in parts)
    return test(-gap, "!=") in region.facts or test(gap**2, ">") in region.facts or bool(region.sign(gap))
